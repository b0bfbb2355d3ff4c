"""Reads a file of facts as a load would, and sums it up without writing anything."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from kg_verify.ingest import dumps
from kg_verify.ingest.facts import fact_files, from_prose
from kg_verify.ingest.facts.read_facts import FactFile, Problem, ReadFact, Reading, Remark
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.pipeline import MAX_LOCATED
from kg_verify.model import KgVerifyError, Skipped
from kg_verify.model.previews import LoadPreview, PreviewedEntity, PreviewedFact
from kg_verify.readers.documents import prose
from kg_verify.store import facts
from kg_verify.store.facts import Qualifiers
from kg_verify.store.queries import Term

_MOST_FACTS_OF_ONE = 200


def _of_prose(given: FactFile) -> Reading:
    for _, found in from_prose.extract([(prose.read(given.whole()).text, None)]):
        if not isinstance(found, int) and found[3].modality == "stated":
            yield ReadFact(*found[:3])


class _Summary:
    def __init__(self, most_entities: int) -> None:
        self._most = most_entities
        self.subjects: set[str] = set()
        self.predicates: Counter[NamedNode] = Counter()
        self._labels: dict[str, str] = {}
        self._shown: dict[NamedNode, list[ReadFact]] = {}

    def add(self, fact: ReadFact) -> None:
        self.subjects.add(fact.subject.value)
        self.predicates[fact.predicate] += 1
        if fact.predicate.value in facts.LABELS:
            self._labels.setdefault(fact.subject.value, fact.value.value)
        if fact.subject in self._shown or len(self._shown) < self._most:
            shown = self._shown.setdefault(fact.subject, [])
            if len(shown) < _MOST_FACTS_OF_ONE:
                shown.append(fact)

    def name(self, term: Term) -> str:
        if not isinstance(term, NamedNode):
            return term.value
        return self._labels.get(term.value) or facts.local_name(term.value)

    def _qualifiers(self, given: Qualifiers) -> dict[str, str]:
        times = {"start": given.start, "end": given.end or "unknown" * given.ended, "at": given.at}
        others = {self.name(predicate): self.name(value) for predicate, value in given.others}
        return {key: time for key, time in times.items() if time} | others

    def entities(self) -> Iterator[PreviewedEntity]:
        for subject, said in self._shown.items():
            listed = [
                PreviewedFact(
                    self.name(fact.predicate), self.name(fact.value), self._qualifiers(fact.qualifiers or Qualifiers())
                )
                for fact in said
            ]
            yield PreviewedEntity(self.name(subject), subject.value, listed)


def _preview(given: FactFile, kind: str, most_entities: int) -> LoadPreview:
    summary, remarks, skipped = _Summary(most_entities), [], list[Skipped]()
    for found in _of_prose(given) if kind == "prose" else fact_files.READERS[kind](given):
        if isinstance(found, ReadFact):
            summary.add(found)
        elif isinstance(found, Remark):
            remarks.append(found.text)
        elif isinstance(found, Problem) and len(skipped) < MAX_LOCATED:
            skipped.append(Skipped(f"{given.path}:{found.line}", found.reason))
    relations: Counter[str] = Counter()
    for predicate, count in summary.predicates.items():
        relations[summary.name(predicate)] += count
    return LoadPreview(
        file=str(given.path),
        kind=kind,
        mapping="\n\n".join(given.mappings),
        entity_count=len(summary.subjects),
        fact_count=relations.total(),
        relations=dict(relations),
        entities=list(summary.entities()),
        remarks=remarks,
        skipped=skipped,
    )


def previews(path: Path, options: LoadOptions, most_entities: int) -> list[LoadPreview]:
    """One for each file of facts at the path."""
    source = options.source or path.resolve().name.removesuffix(".gz")
    found = [
        _preview(FactFile(file, source, "preview", options), kind, most_entities)
        for file in dumps.listing(path)
        if (kind := fact_files.kind_of(file, text=options.text, named=file == path))
    ]
    if not found:
        raise KgVerifyError(f"{path}: there are no facts to preview. Records have no preview, and prose needs --text.")
    return found
