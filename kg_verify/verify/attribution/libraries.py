"""Where the texts for a sentence come from: the user's own sources, or the graph's documents and abstracts."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Protocol

from kg_verify.link.identity import Neighbourhood
from kg_verify.model import KgVerifyError, Progress, Reference, Work
from kg_verify.normalise import identifiers
from kg_verify.resolve.provenance import explain
from kg_verify.store import authority
from kg_verify.store.facts import Documents
from kg_verify.store.reader import Reader
from kg_verify.verify.attribution.retrieval import PassageIndex, Words
from kg_verify.verify.attribution.texts import SourceText, Status
from kg_verify.verify.references import checker

# The graph's texts are chosen by words, so that only those are ever encoded.
_ABSTRACTS, _DOCUMENTS = 6, 8
NO_TEXTS = (
    "There is no text to hold the answer against. Give --sources, or put some in the graph:\n"
    "documents with `kg-verify load --text`, or records with `kg-verify load --abstracts`."
)


class Library(Protocol):
    # Those that a marker may name by their place.
    given: list[SourceText]

    def near(self, claim: str) -> list[SourceText]:
        """The texts that may bear on a claim."""

    def of_entry(self, entry: Reference) -> SourceText | None:
        """The text of the work that an entry of a list names."""

    def passage_index(self, texts: Sequence[SourceText]) -> PassageIndex:
        """Holds at least these."""


class OwnTexts:
    def __init__(self, texts: list[SourceText], progress: Progress | None = None) -> None:
        self.given, self._progress = texts, progress

    @cached_property
    def _passage_index(self) -> PassageIndex:
        return PassageIndex(self.given, self._progress)

    def near(self, claim: str) -> list[SourceText]:
        return self.given

    def of_entry(self, entry: Reference) -> SourceText | None:
        return next((text for text in self.given if text.is_work(entry)), None)

    def passage_index(self, texts: Sequence[SourceText]) -> PassageIndex:
        return self._passage_index


class GraphTexts:
    def __init__(self, reader: Reader) -> None:
        self.given: list[SourceText] = []
        self._reader = reader
        self.of_record = lru_cache(1024)(self._of_record)

    @cached_property
    def _documents(self) -> list[SourceText]:
        guesses = self._reader.guessed_encodings
        return [
            SourceText(
                one.name,
                text,
                one.genre,
                one.authority,
                int(one.date[:4]) if one.date else None,
                voice=one.voice,
                source=one.source,
                guessed_encoding=guesses.get(one.source, ""),
            )
            for one, text in Documents(self._reader.store, self._reader.snapshots).texts()
        ]

    @cached_property
    def _words(self) -> Words:
        return Words(enumerate(text.content for text in self._documents))

    def _of_record(self, iri: str) -> SourceText:
        """With the abstract of any version of the work, and with no content if there is none."""
        near, snapshots = Neighbourhood(self._reader), self._reader.snapshots
        near.fetch([iri])
        cluster = near.cluster(iri)
        known, record = explain(cluster, snapshots), cluster.records[iri]
        record = record if record.abstract else max(cluster.records.values(), key=lambda one: len(one.abstract))
        reviewed = [one.work for one in known.versions if one.work.type in ("article", "paper")]
        work: Work = [*reviewed, known.versions[0].work][0]
        codes = {notice.code for notice in known.notices}
        status: Status = "retracted" if codes & {"retracted", "withdrawn"} else "concern" if "concern" in codes else ""
        genre, snapshot = "peer-reviewed" if reviewed else "document", snapshots[record.snapshot]
        return SourceText(
            work.doi or (work.arxiv and f"arXiv:{work.arxiv}") or (work.pmid and f"PMID:{work.pmid}") or record.id,
            record.abstract,
            genre,
            min(authority.loader(genre).authority, authority.of(snapshot, "title")),
            work.year,
            status,
            title=work.title or "",
            url=identifiers.doi_url(work.doi) if work.doi else work.sources[0].url,
            byline=f"{'; '.join(work.authors[:1])} {' '.join(str(one.work.year) for one in known.versions)}",
            source=snapshot.source,
            guessed_encoding=snapshot.guessed_encoding,
        )

    def near(self, claim: str) -> list[SourceText]:
        documents = self._documents
        if len(documents) > _DOCUMENTS:
            documents = [documents[place] for place in self._words.search(claim, _DOCUMENTS)]
        works = map(self.of_record, self._reader.index.with_abstract_like(claim, _ABSTRACTS))
        return documents + list({text.name: text for text in works}.values())

    def of_entry(self, entry: Reference) -> SourceText | None:
        [result] = checker.check([entry], self._reader)
        found = result.work and self.of_record(result.work.sources[0].record)
        return found if found and found.content else next((t for t in self._documents if t.is_work(entry)), None)

    def passage_index(self, texts: Sequence[SourceText]) -> PassageIndex:
        return PassageIndex({text.name: text for text in texts}.values())

    def required(self) -> "GraphTexts":
        if not self._reader.has_texts:
            raise KgVerifyError(NO_TEXTS)
        return self
