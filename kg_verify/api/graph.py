"""A graph that is open for reading, and what can be asked of it."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, Unpack

from kg_verify.api import fixing
from kg_verify.api.configuration import StrPath, graph_folder
from kg_verify.api.extracting import readable
from kg_verify.api.fixing import FixOptions
from kg_verify.api.source_texts import own_texts
from kg_verify.api.writing import load
from kg_verify.files import bundled, decoding
from kg_verify.files.decoding import InputFile
from kg_verify.ingest.options import LoadOptions
from kg_verify.model import (
    Answer,
    Claim,
    ClaimPart,
    Connection,
    Context,
    Correction,
    Decision,
    Estimate,
    Explanation,
    Found,
    KgVerifyError,
    Learned,
    Mirrored,
    Paper,
    Progress,
    Reference,
    Result,
    Ruling,
    SourceStatus,
    Status,
    Validation,
    Violation,
)
from kg_verify.readers import dispatch
from kg_verify.review.settling import Settler
from kg_verify.store import live_entities, live_records
from kg_verify.store.embedded import generations
from kg_verify.store.live_records import LiveRecords
from kg_verify.store.opening import is_shared, opened
from kg_verify.store.rdf import now
from kg_verify.store.reader import Reader
from kg_verify.store.reviews import Reviews
from kg_verify.verify.papers import runner
from kg_verify.verify.references import checker
from kg_verify.verify.references.left_open import GapFinder

if TYPE_CHECKING:
    import networkx
    import rdflib

    from kg_verify.link.graph_nodes import GraphNodes
    from kg_verify.reports.export import ExportFormat
    from kg_verify.verify.attribution.libraries import GraphTexts
    from kg_verify.verify.claims.checking import Claims
    from kg_verify.verify.claims.given_statements import GivenStatements


_SAMPLE = LoadOptions(source="sample", authority=0.8)


class Graph:
    """A graph as it was when it was opened. Get one from `open_graph` or `open_sample`, and close it or use `with`."""

    def __init__(self, source: AbstractContextManager[Reader], root: Path | None, *, online: bool) -> None:
        self._root, self._cascade, self._fetch = root, None, None
        with ExitStack() as held:
            self._reader = held.enter_context(source)
            if online:
                from kg_verify.net import settings
                from kg_verify.online import wikidata_claims
                from kg_verify.online.asking import Asker
                from kg_verify.online.cascade import Cascade

                live = self._reader.live = self._reader.live or LiveRecords(None)
                asker = held.enter_context(closing(Asker(live, settings.read())))
                self._cascade = Cascade(self._reader, asker)
                self._fetch = partial(wikidata_claims.look_up, asker, live.entities)
            self._held = held.pop_all()
        self._reviews = Reviews(root)
        self._settler = Settler(self._reviews, self._reader.weights)

    @property
    def stale(self) -> bool:
        """Whether opening the graph again would show a later load or `learn`."""
        reader, root = self._reader, self._root
        if not root:
            return False
        beside = self._reviews.weights(), (root / live_records.FILE).exists()
        return reader.outdated(root) or beside != (reader.weights, bool(reader.live))

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self, path: StrPath, *, encoding: str | None = None) -> Iterator[Result]:
        """A result for each reference in a paper, a list, a folder or an archive. Raises at one that cannot be read."""
        papers = readable(self.check_papers(path, encoding=encoding))
        return (result for paper in papers for result in (*paper.results, *self._check(paper.unread_rest())))

    def check_papers(
        self,
        *paths: StrPath,
        config: StrPath | None = None,
        timeout: float = runner.TIMEOUT,
        resume: StrPath | None = None,
        progress: Progress | None = None,
        estimated: Callable[[Estimate], None] | None = None,
        support: bool = False,
        full_texts: Iterable[StrPath] = (),
        encoding: str | None = None,
    ) -> Iterator[Paper]:
        """A `Paper` for each input in the paths, with its results or its error.

        `config` lists accepted entries. `resume` names a file that keeps finished papers for the next run.
        Online, all inputs are read first, and `estimated` hears what looking them up will take.
        `support` holds each citing sentence against the work's abstract, or its text among `full_texts`.
        `encoding` is that of the files that are not in UTF-8 or UTF-16. Without it, theirs is guessed.
        """
        inputs, supplied = [Path(path) for path in paths], list(full_texts)
        support = support or bool(supplied)
        options = runner.ReadOptions(timeout, decoding.checked(encoding), with_text=support)
        if self._cascade:
            from kg_verify.online import batches

            read = runner.papers(inputs, None, options, None, progress)
            papers = batches.checked(read, self._cascade, estimated, progress)
        else:
            kept = Path(resume) if resume else None
            papers = runner.papers(inputs, self._reader, options, kept, progress)
        papers = map(self._settler.paper, papers)
        if support:
            from kg_verify.verify.attribution import neural
            from kg_verify.verify.attribution import support as citing

            neural.require()
            papers = citing.applied(
                papers, self._texts, own_texts(supplied, encoding=encoding).given if supplied else [], progress
            )
        if config:
            from kg_verify.verify.references import accepted

            papers = accepted.applied(Path(config), papers)
        return map(GapFinder(self._reader, online=bool(self._cascade)).paper, papers)

    def check_references(self, references: Iterable[Reference | str]) -> Iterator[Result]:
        """A result for each reference. A string is one reference, written out or as a BibTeX entry."""
        given = [references] if isinstance(references, str) else references
        return self._check(dispatch.read_one(item) if isinstance(item, str) else item for item in given)

    def check_text(self, text: str) -> Iterator[Result]:
        """A result for each reference in a text, such as a model's answer or the contents of a .bib file."""
        return self._check(dispatch.read_text(text, "the text"))

    def _check(self, references: Iterable[Reference]) -> Iterator[Result]:
        if not self._cascade:
            return self._settler.results(checker.check(references, self._reader))
        self._cascade.look_up(listed := list(references))
        return self._settler.results(self._cascade.check(listed))

    def fix(self, path: StrPath, **options: Unpack[FixOptions]) -> Correction:
        """The corrected text of a BibTeX, RIS or CSL-JSON file, or of a LaTeX project's one bibliography."""
        return self._fix([path], options, single=True)[0]

    def fix_files(self, *paths: StrPath, **options: Unpack[FixOptions]) -> list[Correction]:
        """A `Correction` for each list in the paths, which may be folders and LaTeX projects."""
        return self._fix(paths, options, single=False)

    def _fix(self, paths: Iterable[StrPath], options: FixOptions, *, single: bool) -> list[Correction]:
        decisions = list(self._reviews.standing().values())
        return fixing.corrections(paths, options, self._reader, self._check, decisions, single=single)

    def cite(self, query: str) -> Found:
        """A checked entry for the one work that a title, an identifier or a citation names. Raises if there is none."""
        from kg_verify.verify.fixing import cite

        if self._cascade:
            self._cascade.look_up([cite.to_look_up(query)])
        return cite.cite(query, self._reader, self._check)

    @cached_property
    def _claims(self) -> "Claims":
        from kg_verify.verify.claims.checking import Claims

        return Claims(self._reader, self._settler.claim, self._fetch)

    @cached_property
    def _texts(self) -> "GraphTexts":
        from kg_verify.verify.attribution.libraries import GraphTexts

        return GraphTexts(self._reader)

    def _by_passages(self, sentence: str, parts: list[ClaimPart]) -> list[ClaimPart]:
        from kg_verify.verify.attribution import fallback

        return fallback.revised(sentence, parts, self._texts)

    def _claiming(self, passages: bool) -> "Claims":
        return self._claims.with_fallback(self._by_passages) if passages and self._reader.has_texts else self._claims

    def claim(self, text: "str | GivenStatements", *, passages: bool = True) -> Iterator[Claim]:
        """A verdict for each sentence of a text, or one for statements.

        With `passages`, the graph's texts decide the sentences that its triples do not.
        """
        if not isinstance(text, str):
            return iter([self.claim_whole(text)])
        if not any(map(str.isalnum, text)):
            raise KgVerifyError("There is no claim in the text.")
        return self._claiming(passages).sentences(text)

    def claim_whole(self, text: "str | GivenStatements", *, passages: bool = True) -> Claim:
        """One verdict for all of a text, or for statements that are made together."""
        from kg_verify.verify.claims import given_statements

        if isinstance(text, str):
            return self._claiming(passages).whole(text, "1")
        return self._claims.statements(given_statements.checked(text, "The claim"), "1")

    def claim_file(self, path: StrPath, *, passages: bool = True, encoding: str | None = None) -> Iterator[Claim]:
        """A verdict for each sentence of a document, or for each row of JSON that has a text or statements."""
        return self._claiming(passages).in_file(InputFile.read(Path(path), encoding=encoding))

    def attribute(self, text: str) -> Answer:
        """The passages of the graph's documents and abstracts behind each sentence of a text."""
        from kg_verify.verify.attribution import answers

        return answers.attribute(text, self._texts.required())

    def context(self, question: str, *, budget: int = 2000) -> Context:
        """The resolved facts that bear on a question, in at most `budget` characters."""
        from kg_verify.verify.claims.context import context

        return context(self._reader, self._claims.knowledge, question, budget)

    def why(self, query: str, relation: str | None = None) -> Explanation:
        """The provenance of works, of a person, a venue or an entity, or of the verdict on a citation.

        `relation` picks one of an entity's.
        """
        from kg_verify.verify.looking_up import look_up

        explanation = look_up(query, relation, self._reader, self._claims.knowledge)
        explanation.result = explanation.result and next(self._settler.results([explanation.result]))
        return explanation

    def find(self, query: str) -> list[Found]:
        """The works with an identifier or a title, or the one that a citation means. Publications come first."""
        from kg_verify.verify.fixing import cite
        from kg_verify.verify.references.why import why

        return cite.find(why(query, self._reader), self._reader)

    def sparql(
        self,
        query: str,
        output: BinaryIO,
        *,
        format: str = "",
        timeout: float = 60,
        limit: int | None = None,
        graphs: Iterable[str] = (),
    ) -> str:
        """Writes a query's answer, of at most `limit` bytes, and returns its format. `graphs` replace the default one.

        `format` lists the wanted ones: tsv, csv, json or xml for a table; turtle, ntriples or rdfxml for triples.
        """
        from kg_verify.store import user_query

        root, folder = self._root, self._reader.folder
        asked = user_query.UserQuery(query, format.split(","), limit, list(graphs))
        place = root if root and is_shared(root) else folder and folder / "store"
        return user_query.run(place or self._reader.store, asked, timeout, output)

    def select(
        self, query: str, values: Mapping[str, object] | None = None, *, timeout: float = 60, limit: int | None = None
    ) -> list[dict[str, Any]]:
        """The rows of a SELECT query, as Python values. Each `$name` in it is replaced by that one of the `values`."""
        from kg_verify.store import query_values

        answer = io.BytesIO()
        self.sparql(query_values.filled(query, values or {}), answer, format="json,", timeout=timeout, limit=limit)
        return query_values.rows(answer.getvalue())

    def validate(
        self, *shapes: StrPath, sources: Iterable[str] = (), found: Callable[[Violation], None] | None = None
    ) -> Validation:
        """Holds the graph, or some of its sources, against files of SHACL shapes; with none, against its own shapes.

        If `found` is given, it gets each violation as it comes, and the result keeps none.
        """
        from kg_verify.verify import shacl

        names = [sources] if isinstance(sources, str) else list(sources)
        return shacl.validate(self._reader, [Path(path) for path in shapes], names, found)

    def _nodes(self) -> "GraphNodes":
        from kg_verify.link.graph_nodes import GraphNodes

        return GraphNodes(self._reader, self._claims.knowledge.store, self._claims.knowledge.linker)

    def path(self, start: str, end: str, *, hops: int = 4, limit: int = 3) -> Connection:
        """Up to `limit` shortest paths between two names, IRIs, DOIs or titles. Raises unless each means one node."""
        from kg_verify.verify import path_search

        return path_search.connection(self._nodes(), start, end, hops, limit)

    def to_networkx(self, centre: str, *, hops: int = 1, limit: int = 200) -> "networkx.MultiDiGraph[str]":
        """The neighbourhood of an entity, a work, a person or a venue, with at most `limit` nodes."""
        from kg_verify.reports import library_graphs
        from kg_verify.verify.surroundings import Surroundings

        return library_graphs.for_networkx(Surroundings(self._nodes(), centre, hops, limit))

    def to_rdflib(self, centre: str, *, hops: int = 1, limit: int = 200) -> "rdflib.Graph":
        """The same neighbourhood as `to_networkx` gives."""
        from kg_verify.reports import library_graphs
        from kg_verify.verify.surroundings import Surroundings

        return library_graphs.for_rdflib(Surroundings(self._nodes(), centre, hops, limit))

    def decide(self, shown: Result | Claim, ruling: Ruling) -> Decision:
        """Stores a person's word on a verdict. It settles that reference or claim from now on."""
        from kg_verify.review import deciding

        decision = deciding.decide(shown, ruling, lambda query: [found.work for found in self.find(query)])
        self._reviews.add([decision])
        return decision

    def decisions(self) -> list[Decision]:
        """All of them, oldest first, the withdrawn ones too."""
        return self._reviews.decisions()

    def withdraw(self, id: str) -> None:
        self._reviews.withdraw(id, now())

    def import_decisions(self, text: str, name: str = "decisions") -> tuple[int, list[str]]:
        """Takes in JSON Lines of decisions. Returns how many were new, and what is wrong with the other lines."""
        from kg_verify.review import deciding

        found, problems = deciding.read(text, name)
        return self._reviews.add(found), problems

    def learn(self, *, adopt: bool = True) -> Learned:
        """Refits authority and calibration to the decisions. Better weights hold for graphs opened afterwards."""
        from kg_verify.review import learning

        learned = learning.learn(self._reader, list(self._reviews.standing().values()))
        if adopt and learned.better:
            self._reviews.adopt(learned.weights)
            learned.adopted = True
        return learned

    def unlearn(self) -> None:
        """Goes back to the weights before the last that were adopted."""
        self._reviews.undo()

    def status(self) -> Status:
        from kg_verify.store.facts import of_snapshots

        reader = self._reader
        held, counts, coverage = reader.held(), reader.counts(), reader.all_coverage()
        fetched = {live_entities.SOURCE: reader.live.entities.count()} if reader.live else {}
        sources = [
            SourceStatus(
                name,
                sum(counts[iri] for iri, snapshot in held.items() if snapshot.source == name),
                [snapshot for snapshot in held.values() if snapshot.source == name],
                [fact for fact in coverage if fact.source == name],
                fetched.get(name)
                or len(of_snapshots(reader.store, (iri for iri, snapshot in held.items() if snapshot.source == name))),
            )
            for name in sorted({snapshot.source for snapshot in held.values()})
        ]
        return Status(
            str(self._root) if self._root else None,
            sum(counts.values()),
            sources,
            len(self._reviews.standing()),
            reader.unfinished,
        )

    def dates(self) -> dict[str, str]:
        """The date of each source's newest snapshot."""
        return dict(sorted((snapshot.source, snapshot.date) for snapshot in self._reader.held().values()))

    def export(self, output: BinaryIO, format: "ExportFormat" = "nquads") -> None:
        from kg_verify.reports.export import export

        export(self._reader, output, format)

    def mirror(self, address: str, progress: Progress | None = None) -> Mirrored:
        """Brings the copy of the graph in a Neo4j database up to date."""
        from kg_verify.reports import mirror

        return mirror.mirror(self._reader, self._claims.knowledge.store, address, progress)


def open_graph(folder: StrPath | None = None, *, online: bool = False) -> Graph:
    """Opens a graph for reading. It never waits for a load, and never sees half of one.

    With `online`, checks send the fields of unsettled references to live services, claims send names to Wikidata,
    and the graph need not exist.
    """
    root = graph_folder(folder)
    if online:
        generations.claim(root)
        LiveRecords(root).close()
    return Graph(opened(root), root, online=online)


def save_sample(folder: StrPath) -> None:
    """Loads the bundled sample into a graph on disk."""
    load(*_sample(), graph=folder, options=_SAMPLE)


def _sample() -> list[Path]:
    return [bundled.path("data", name) for name in ("sample.bib", "sample-notices.csv")]


def open_sample(*, online: bool = False) -> Graph:
    """Opens the bundled sample, which is built in memory and touches no graph of the user's."""
    from kg_verify.ingest.loading import in_memory

    return Graph(nullcontext(in_memory(_sample(), _SAMPLE)), None, online=online)
