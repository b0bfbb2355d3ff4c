"""Keeps the nodes that records share, people and notices, equal to what the stored records say of them."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from pyoxigraph import RdfFormat, parse

from kg_verify.store import queries, reader, record_nodes
from kg_verify.store.queries import Triples
from kg_verify.store.snapshots import MetadataWriter, batches

_BATCH = 2000
_MOST_REMEMBERED = 2_000_000


def _node(line: str) -> str:
    return line[1 : line.index(">")]


class SharedNodes:
    def __init__(self, store: Triples, metadata: MetadataWriter) -> None:
        self._store, self._metadata = store, metadata
        # The nodes of records that have gone, and the lines that an identified person's other records may not state.
        self._bereft: set[str] = set()
        self._in_doubt: set[str] = set()
        # The hashes of lines that this write has stored. Most people have several records.
        self._written: set[int] = set()

    def _lines(self, iris: Iterable[str]) -> Mapping[str, bool]:
        """What stored records say of their nodes, and whether other records can say otherwise of the same node."""
        found: dict[str, bool] = {}
        remaining = iter(iris)
        while batch := list(islice(remaining, _BATCH)):
            for iri, record in reader.without_venues(self._store, batch).items():
                identified = {one.node for one in record_nodes.people(iri, record) if one.signature.id}
                for line in record_nodes.triples(iri, record).shared:
                    found[line] = found.get(line, False) or _node(line) in identified
        return found

    def unwritten(self, lines: list[str]) -> bytes:
        """Those of a record's lines that still have to be stored."""
        fresh = [line for line in lines if hash(line) not in self._written]
        self._written.update(map(hash, fresh))
        return "".join(fresh).encode()

    def before_removing(self, iris: Collection[str], restated: Iterable[str]) -> None:
        """`restated` are the lines of the records that are added in the same step."""
        if iris or len(self._written) > _MOST_REMEMBERED:
            self._written.clear()
        kept = set(restated) if iris else set()
        for line, variable in self._lines(iris).items():
            if line not in kept:
                self._bereft.add(_node(line))
                if variable:
                    self._in_doubt.add(line)

    def sweep(self) -> None:
        """Removes the nodes that no record leads to any more, and the lines that none states."""
        for nodes in batches(self._bereft):
            self._metadata.delete([node for [node] in queries.select(self._store, "unused-nodes", node=nodes)])
        for nodes in batches({_node(line) for line in self._in_doubt}):
            records = [record for [record] in queries.select(self._store, "records-of-people", person=nodes)]
            self._in_doubt -= self._lines(records).keys()
        for quad in parse("".join(self._in_doubt), RdfFormat.N_TRIPLES, lenient=True):
            self._store.remove(quad)
        self._bereft, self._in_doubt = set(), set()
