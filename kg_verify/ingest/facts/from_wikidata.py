"""Wikidata's entities, as JSON or as RDF."""

from collections.abc import Iterable, Iterator
from itertools import islice

from pyoxigraph import NamedNode

from kg_verify.ingest import dumps
from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts.read_facts import FactFile, FilteredOut, Problem, ReadFact, Reading, Remark
from kg_verify.ingest.facts.wikidata import conversion, json_files, naming_languages, rdf_files, slices
from kg_verify.ingest.facts.wikidata.slices import ItemSet
from kg_verify.ingest.facts.wikidata.wikibase import WikiEntity
from kg_verify.normalise.wikidata_terms import ENTITY, PROPERTY, last_part

_SHOWN_IDS = 3
_NAMES_ADDRESS = "https://www.wikidata.org/w/api.php?action=wbgetentities&format=json&props=labels|aliases&ids="


def recognises(member: Member) -> bool:
    return json_files.recognises(member) or rdf_files.recognises(member)


def _found(file: FactFile) -> Iterable[WikiEntity | ReadFact | Problem | FilteredOut]:
    def opened() -> Iterator[Member]:
        for member in dumps.members(file.path, file.options.encoding):
            yield member
            file.guessed_encoding = member.guessed_encoding

    classes = slices.class_ids(file.options.classes)
    if any(json_files.recognises(member) for member in islice(opened(), 1)):
        return json_files.entities(opened, classes)
    return rdf_files.RdfEntities(opened, file.scope, classes, naming_languages.wanted(file.options.languages))


class _Gaps:
    """What a file's entities lack in the graph."""

    def __init__(self) -> None:
        self._named, self._values = ItemSet(), ItemSet()
        self._left_out = 0

    def note(self, entity: WikiEntity, facts: list[ReadFact]) -> None:
        if entity.labels:
            self._named.add(entity.id)
        stated = [fact for fact in facts if fact.predicate.value.startswith(PROPERTY)]
        for fact in stated:
            if isinstance(fact.value, NamedNode) and fact.value.value.startswith(ENTITY):
                self._values.add(last_part(fact.value.value))
        loaded = {last_part(fact.predicate.value) for fact in stated}
        self._left_out += sum(statement.property not in loaded for statement in entity.statements)

    def sentences(self) -> Iterator[str]:
        if self._left_out:
            yield f"Statements left out, such as identifiers, pictures and coordinates: {self._left_out:,}."
        if unnamed := self._values - self._named:
            yield (
                f"Values with no name in this file: {len(unnamed):,}. They decide nothing until a file names them,"
                f" such as {_NAMES_ADDRESS}{'|'.join(islice(unnamed, _SHOWN_IDS))}"
            )


def read(file: FactFile) -> Reading:
    gaps, any_kept = _Gaps(), False
    for found in _found(file):
        if isinstance(found, WikiEntity):
            any_kept |= found.id.startswith("Q")
            facts = conversion.facts_of(found, file.options.languages)
            gaps.note(found, facts)
            yield from facts
        else:
            yield found
    if remark := " ".join(gaps.sentences()):
        yield Remark(remark)
    if file.options.classes and not any_kept:
        yield Remark(f"No item is an instance of {' or '.join(file.options.classes)}. Subclasses do not count.")
