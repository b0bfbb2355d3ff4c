"""Which records describe one work. It is decided when reading, so the order of loading cannot matter."""

from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.model import Link, Record
from kg_verify.normalise import authors
from kg_verify.store import authority, keys
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

_STATED = 0.95
_SAME_TITLE = 0.9
_SHARED_AUTHORS = 0.5
# Some datasets have thousands of versions that all name each other.
_MOST_RECORDS = 60


class Cluster(NamedTuple):
    """The records of one work, each with the confidence of the best path to it, and the links of those paths."""

    records: dict[str, Record]
    confidence: dict[str, float]
    links: list[Link]


class Neighbourhood:
    """The part of the graph around a batch of citations. Records are fetched a hop at a time, for the whole batch."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.records: dict[str, Record] = {}
        self._hits: dict[str, list[Hit]] = {}
        self._near: dict[str, list[tuple[str, str]]] = {}

    def with_key(self, key: str, families: list[str]) -> list[Hit]:
        hits = self._hits.get(key)
        if hits is None:
            hits = self.reader.with_key(key, families)
            if len(hits) < self.reader.index.PER_KEY:  # Otherwise they were chosen by their authors.
                self._hits[key] = hits
        return hits

    def trusted(self, record: Record) -> bool:
        return authority.of(self.reader.snapshots[record.snapshot], "title") >= authority.TO_VERIFY

    def _neighbours(self, iri: str) -> list[tuple[str, str]]:
        """(key, IRI) of the records that share a key with this one."""
        # An unvouched record with one work's title and another's DOI must not join the two.
        if not self.trusted(record := self.records[iri]):
            return []
        families = keys.families(record.people)
        return [
            (key, hit.iri)
            for key in keys.of_identity(record)
            for hit in self.with_key(key, families)
            if hit.iri != iri and not (key.startswith("title:") and set(families).isdisjoint(hit.families))
        ]

    def fetch(self, iris: Iterable[str], hops: int = 4) -> None:
        """Fetches records, and what is linked to them."""
        wanted = set(iris)
        for hop in range(hops, -1, -1):
            if missing := wanted - self.records.keys():
                self.records.update(self.reader.records(missing))
            new = list(wanted - self._near.keys()) if hop else []
            near = dict(zip(new, self.reader.each(self._neighbours, new), strict=True))
            self._near.update(near)
            wanted = {other for found in near.values() for _, other in found}

    def _link(self, start: str, key: str, end: str) -> Link | None:
        ours, theirs = self.records[start], self.records[end]
        scheme, _, value = key.partition(":")
        if scheme == "title":
            alike = authors.align(ours.people, theirs.people).overlap >= _SHARED_AUTHORS
            return Link(start, end, "same title and authors", _SAME_TITLE) if alike else None
        if key in ours.versions or key in theirs.versions:
            return Link(start, end, f"stated version {key}", _STATED)
        return Link(start, end, f"same {scheme} {value}", 1.0)

    def cluster(self, seed: str) -> Cluster:
        """The work that a fetched record describes."""
        confidence, reached_by = {seed: 1.0}, {}
        queue = [seed]
        for start in queue:
            for key, end in self._near.get(start, ()):
                known = confidence.get(end, 0)
                at_most = confidence[start] * (_SAME_TITLE if key.startswith("title:") else 1)
                if known < at_most and len(confidence) < _MOST_RECORDS:
                    link = self._link(start, key, end)
                    if link and confidence[start] * link.confidence > known:
                        confidence[end], reached_by[end] = confidence[start] * link.confidence, link
                        queue.append(end)
        return Cluster({iri: self.records[iri] for iri in confidence}, confidence, list(reached_by.values()))
