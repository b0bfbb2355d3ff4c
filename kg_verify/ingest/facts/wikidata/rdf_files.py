"""The entities in a file of Wikidata's RDF, full or truthy."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import lru_cache

from pyoxigraph import parse

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts import rdf_triples
from kg_verify.ingest.facts.rdf_triples import RdfTriple, TripleReader
from kg_verify.ingest.facts.read_facts import FilteredOut, Problem, ReadFact
from kg_verify.ingest.facts.wikidata import naming_languages, rdf_rows
from kg_verify.ingest.facts.wikidata.rdf_nodes import NodeRow, NodeStore
from kg_verify.ingest.facts.wikidata.slices import ItemSet
from kg_verify.ingest.facts.wikidata.wikibase import INSTANCE_OF, WikiEntity
from kg_verify.normalise.wikidata_terms import ENTITY, PROPERTY, is_id
from kg_verify.store import rdf

_BATCH = 10_000
_NAMES = ("label", "altLabel")
# "statement/Q42-F078E5B3" is a statement of Q42.
_OWNER = re.compile(r"(?:statement/)?([QqPp]\d{1,12})(?:-|$)")


def recognises(member: Member) -> bool:
    """Whether its first triples describe Wikidata's entities in Wikidata's terms, and do not just point to them."""
    format = rdf_triples.syntax(member) if "wikidata.org/" in member.start else None
    if not format:
        return False
    with suppress(SyntaxError):
        for subject, predicate, value, _ in parse(member.start, format, base_iri=rdf.BASE, lenient=True):
            if rdf_rows.is_sign(str(subject)[1:-1], predicate.value, str(value)[1:-1]):
                return True
    return False


class RdfEntities:
    """Reads one file. With `classes` it takes three passes: to find the instances, their triples, and their values."""

    def __init__(
        self, opened: Callable[[], Iterator[Member]], scope: str, classes: frozenset[str], languages: list[str]
    ) -> None:
        self._opened, self._classes, self._languages = opened, classes, languages
        self._reader = TripleReader(scope, any_tag=True)
        self._kept, self._seen = ItemSet(), ItemSet()
        # The best label in an unwanted language that the latest entity has had.
        self._fallback = "", (0, "")

    def _triples(self, wanted: Callable[[bytes], bool] | None = None) -> Iterator[RdfTriple | Problem]:
        for member in self._opened():
            yield from self._reader.triples(member, wanted)

    def _of_nodes(self, wanted: Callable[[str], bool]) -> Iterator[RdfTriple | Problem]:
        """The triples whose subjects are wanted nodes, or are not Wikidata's."""

        @lru_cache(64)
        def is_wanted(subject: str) -> bool:
            node = rdf_rows.node_of(subject)
            return not node or wanted(node)

        def line_is_wanted(line: bytes) -> bool:
            return is_wanted(line[1 : line.find(b">")].decode(errors="replace"))

        return (
            found for found in self._triples(line_is_wanted) if isinstance(found, Problem) or is_wanted(found[0].value)
        )

    def _find_instances(self) -> None:
        instance_of = PROPERTY + INSTANCE_OF
        mark = f"{instance_of}>".encode()
        for found in self._triples(lambda line: mark in line):
            if not isinstance(found, Problem) and found[1].value == instance_of:
                item = rdf_rows.node_of(found[0].value)
                if is_id(item) and found[2].value.removeprefix(ENTITY) in self._classes:
                    self._kept.add(item)

    def _belongs_to_kept(self, node: str) -> bool:
        if is_id(node):
            self._seen.add(node)
        owner = _OWNER.match(node)
        return owner is not None and (owner[1][0] in "Pp" or owner[1].upper() in self._kept)

    def _is_needed(self, row: NodeRow) -> bool:
        """Names in unwanted languages are most of a dump."""
        if row.term not in _NAMES or row.kind[1:] in self._languages:
            return True
        order = naming_languages.fallback_order(row.kind[1:])
        if row.term != "label" or (row.node == self._fallback[0] and order >= self._fallback[1]):
            return False
        self._fallback = row.node, order
        return True

    def _store(self, store: NodeStore, triples: Iterator[RdfTriple | Problem]) -> Iterator[ReadFact | Problem]:
        """Gives back what is not Wikidata's."""
        rows: list[NodeRow] = []
        for found in triples:
            row = found if isinstance(found, Problem) else rdf_rows.row_of(found)
            if isinstance(row, NodeRow):
                if self._is_needed(row):
                    rows.append(row)
            elif row:
                yield row
            if len(rows) >= _BATCH:
                store.add(rows)
                rows = []
        store.add(rows)

    def _pointed_to(self, store: NodeStore) -> Iterator[RdfTriple]:
        """The values and references of the kept statements, and the names of the items in them."""
        store.note_values()
        for found in self._of_nodes(lambda node: not self._belongs_to_kept(node) and store.is_value(node)):
            if isinstance(found, Problem):
                continue
            row = rdf_rows.row_of(found)
            if isinstance(row, NodeRow) and (row.term in _NAMES or not is_id(row.node)):
                yield found

    def __iter__(self) -> Iterator[WikiEntity | ReadFact | Problem | FilteredOut]:
        with closing(NodeStore()) as store:
            if self._classes:
                self._find_instances()
                yield from self._store(store, self._of_nodes(self._belongs_to_kept))
                yield from self._store(store, self._pointed_to(store))
                yield FilteredOut(len(self._seen - self._kept))
            else:
                yield from self._store(store, self._triples())
            for entity, faults in store.entities():
                yield from (Problem(1, fault) for fault in faults)
                yield entity
