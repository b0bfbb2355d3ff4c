"""Writes what is not part of a record: venues, sources, snapshots and coverage."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Store

from kg_verify.model import Snapshot, Venue
from kg_verify.store import facts, queries, rdf, reader
from kg_verify.store.queries import Term, Triples

_BATCH = 2000
HAS_PEOPLE = NamedNode(rdf.expand("kgv:hasPeople"))


class CoveredYear(NamedTuple):
    venue: Venue
    keys: tuple[str, ...]
    year: int
    records: int
    doi_prefix: str | None


@cache
def _term(name: str) -> NamedNode:
    return NamedNode(rdf.expand(name))


def typed(value: object, datatype: str) -> Literal:
    return Literal(str(value), datatype=NamedNode(rdf.expand(datatype)))


def describe(subject: str, kind: str, facts: Iterable[tuple[str, Term]], graph: NamedNode | None = None) -> list[Quad]:
    node = NamedNode(subject)
    return [Quad(node, _term(name), value, graph) for name, value in [("rdf:type", _term(kind)), *facts]]


def batches(subjects: Iterable[str]) -> Iterator[list[NamedNode]]:
    nodes = map(NamedNode, subjects)
    while batch := list(islice(nodes, _BATCH)):
        yield batch


class MetadataWriter:
    def __init__(self, store: Triples) -> None:
        self._store = store
        self.changed = self.venues_stated = False
        # Venues that have lost a record, and may have none left.
        self.bereft: set[str] = set()

    def snapshots(self, source: str) -> dict[str, Snapshot]:
        return {iri: held for iri, held in reader.snapshots_in(self._store).items() if held.source == source}

    def state(self, quads: Iterable[Quad]) -> None:
        # Only a local store is asked for each, since a write that changes nothing there is not published.
        if new := [quad for quad in quads if not isinstance(self._store, Store) or quad not in self._store]:
            self._store.extend(new)
            self.changed = True

    def delete(self, subjects: Iterable[str]) -> None:
        """Removes all that is said of them, records included."""
        for batch in batches(subjects):
            self.bereft.update(row[0] for row in queries.select(self._store, "venues-of-records", record=batch))
            self._store.update(queries.text("delete", subject=batch))
            self.changed = True

    def delete_documents(self, iris: list[str]) -> None:
        for iri in iris:
            self._store.remove_graph(NamedNode(iri))
        self.delete(iris)

    def delete_records(self, iris: Collection[str]) -> None:
        """With what was read from their abstracts."""
        self.delete(iris)
        if self.has_documents:
            for batch in batches(map(facts.of_record, iris)):
                self.delete_documents(sorted({row[0] for row in queries.select(self._store, "records", record=batch)}))

    @property
    def has_documents(self) -> bool:
        return facts.uses(self._store, rdf.expand("kgv:inSnapshot"))

    def _remove(self, subject: object, predicate: NamedNode) -> None:
        for old in list(self._store.quads_for_pattern(subject, predicate, None)):
            self._store.remove(old)
            self.changed = True

    def _replace(self, quads: Iterable[Quad]) -> None:
        for quad in quads:
            if quad not in self._store:
                self._remove(quad.subject, quad.predicate)
                self.state([quad])

    def has(self, subject: str, name: str) -> bool:
        return any(self._store.quads_for_pattern(NamedNode(subject), NamedNode(rdf.expand(name)), None))

    def state_venues(self, venues: Iterable[Venue]) -> None:
        quads = []
        for venue in venues:
            facts = [("skos:prefLabel", Literal(venue.name))]
            facts += [("skos:altLabel", Literal(alias)) for alias in venue.aliases]
            facts += [("bibo:issn", Literal(issn)) for issn in venue.issns]
            quads += describe(rdf.venue_iri(venue), "kgv:Venue", facts)
        self.state(quads)
        self.venues_stated |= bool(quads)

    def state_source(self, name: str, authority: float | None) -> None:
        facts = [("rdfs:label", Literal(name))]
        if authority is not None:
            facts.append(("kgv:authority", typed(f"{authority:.4f}", "xsd:decimal")))
        self._replace(describe(rdf.iri("source", name), "kgv:Source", facts))

    def state_snapshot(self, iri: str, snapshot: Snapshot) -> None:
        facts: list[tuple[str, Term]] = [
            ("prov:wasAttributedTo", NamedNode(rdf.iri("source", snapshot.source))),
            ("kgv:loader", NamedNode(rdf.iri("loader", snapshot.loader))),
            ("rdfs:label", Literal(snapshot.file)),
            ("prov:generatedAtTime", typed(snapshot.retrieved, "xsd:dateTime")),
            ("kgv:asOf", typed(snapshot.date, "xsd:date")),
            ("kgv:kind", Literal(snapshot.kind)),
            ("kgv:release", Literal(snapshot.release)),
            ("kgv:selection", Literal(snapshot.selection)),
        ]
        if not self.has(iri, "kgv:loader"):
            facts.append(("kgv:hasPeople", Literal("true")))
        for name, value in (("kgv:guessedEncoding", snapshot.guessed_encoding), ("kgv:path", snapshot.path)):
            if value:
                facts.append((name, Literal(value)))
            else:
                self._remove(NamedNode(iri), _term(name))
        self._replace(describe(iri, "kgv:Snapshot", facts))

    def state_coverage(self, snapshot: str, years: Iterable[CoveredYear], *, only: bool) -> int:
        """Returns how many there are. With `only`, the snapshot's other coverage is withdrawn."""
        rows = queries.select(self._store, "coverage-of-snapshot", snapshot=[NamedNode(snapshot)])
        held = {fact: (int(records), prefix) for fact, records, prefix in rows}
        stated, remaining = 0, iter(years)
        stem = rdf.iri("coverage") + snapshot.removeprefix(rdf.iri("snapshot"))
        while batch := list(islice(remaining, _BATCH)):
            quads, outdated = [], []
            for venue, keys, year, records, prefix in batch:
                subject = f"{stem}:{rdf.last_name(rdf.venue_iri(venue))}:{year}"
                if (old := held.pop(subject, None)) == (records, prefix):
                    continue
                outdated += [subject] if old else []
                facts: list[tuple[str, Term]] = [
                    ("prov:wasDerivedFrom", NamedNode(snapshot)),
                    ("kgv:venue", NamedNode(rdf.venue_iri(venue))),
                    ("kgv:year", Literal(year)),
                    ("kgv:records", Literal(records)),
                    *(("kgv:venueKey", Literal(f"{key} {year}")) for key in keys),
                ]
                facts += [("kgv:doiPrefix", Literal(prefix))] if prefix else []
                quads += describe(subject, "kgv:Coverage", facts)
            self.delete(outdated)
            self.state(quads)
            stated += len(batch)
        if only:
            self.delete(held)
        return stated

    def withdraw(self, snapshot: str, heir: str | None = None) -> None:
        """Removes a snapshot with its coverage. Any records that it still has pass to the heir."""
        self.state_coverage(snapshot, (), only=True)
        if heir and not self.has(snapshot, "kgv:hasPeople"):
            self._remove(NamedNode(heir), HAS_PEOPLE)
        for subjects in reader.subjects_of(self._store, snapshot) if heir else ():
            values = {"record": map(NamedNode, subjects), "snapshot": [NamedNode(str(heir))]}
            self._store.update(queries.text("move-records", **values))
        self.delete_documents([*facts.of_snapshots(self._store, [snapshot]), snapshot])
