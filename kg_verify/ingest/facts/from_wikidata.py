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
from kg_verify.normalise.wikidata_terms import ENTITY

_SHOWN_IDS = 3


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


def _unnamed(items: ItemSet) -> Remark:
    ids = "|".join(islice(items, _SHOWN_IDS))
    return Remark(
        f"{len(items):,} of the items that are values have no name in this file. Until a loaded file names them, they"
        " show as ids and decide nothing. To get names, load replies such as"
        f" https://www.wikidata.org/w/api.php?action=wbgetentities&format=json&props=labels|aliases&ids={ids}"
    )


def read(file: FactFile) -> Reading:
    named, values = ItemSet(), ItemSet()
    any_kept = False
    for found in _found(file):
        if not isinstance(found, WikiEntity):
            yield found
            continue
        any_kept |= found.id.startswith("Q")
        if found.labels:
            named.add(found.id)
        for fact in conversion.facts_of(found, file.options.languages):
            if fact.qualifiers and isinstance(fact.value, NamedNode) and fact.value.value.startswith(ENTITY):
                values.add(fact.value.value.removeprefix(ENTITY))
            yield fact
    if unnamed := values - named:
        yield _unnamed(unnamed)
    if file.options.classes and not any_kept:
        yield Remark(f"No item is an instance of {' or '.join(file.options.classes)}. Subclasses do not count.")
