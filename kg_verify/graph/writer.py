"""Writes records and the facts about them into a draft generation."""

import sqlite3
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kg_verify.graph import index, queries, rdf
from kg_verify.graph.index import Index, Stamp
from kg_verify.graph.queries import Term
from kg_verify.model import LoadReport, Record, Snapshot, Venue

# Bytes of N-Triples in one bulk load. Two batches are in memory at a time.
_BATCH_BYTES = 96_000_000
_DELETIONS = 2000
# Compacting rewrites every file, so it is only worth it when a load has added this share of the records.
_COMPACT_SHARE = 0.25


class Entry(Struct, gc=False, array_like=True):
    """A record ready to be written. Workers make these, since it is most of a load's work."""

    iri: str
    triples: bytes
    document: str
    digest: int
    date: int
    # Whether the date is the record's own.
    dated: bool


class CoveredYear(NamedTuple):
    venue: Venue
    keys: tuple[str, ...]
    year: int
    records: int
    doi_prefix: str | None


def prepare(subject: str, record: Record, as_of: str = "") -> Entry:
    triples, digest = rdf.record_triples(subject, record)
    stamp = Stamp(digest, int((record.modified or as_of).replace("-", "") or 0))
    return Entry(subject, triples.encode(), index.document(subject, record, stamp), *stamp, bool(record.modified))


def _twin(entry: Entry) -> Entry:
    """Two undated records with one id in one load may be two works, as with a repeated BibTeX key. Both are kept."""
    subject = f"{entry.iri}~{entry.digest % (1 << 32):08x}"
    triples = entry.triples.replace(f"<{entry.iri}> <".encode(), f"<{subject}> <".encode())
    return replace(entry, iri=subject, triples=triples, document=index.renamed(entry.document, subject))


def _typed(value: object, datatype: str) -> Literal:
    return Literal(str(value), datatype=NamedNode(rdf.expand(datatype)))


def _describe(subject: str, kind: str, facts: Iterable[tuple[str, Term]]) -> list[Quad]:
    node = NamedNode(subject)
    return [
        Quad(node, NamedNode(rdf.expand(name)), value)
        for name, value in [("rdf:type", NamedNode(rdf.expand(kind))), *facts]
    ]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Writer:
    """Changes a store and its index together. With no folder, both are in memory."""

    def __init__(self, folder: Path | None, scratch: sqlite3.Connection, report: LoadReport) -> None:
        self.store = Store(folder / "store") if folder else Store()
        self.index = Index(folder / "index" if folder else None)
        self.changed = False
        self._report = report
        self._held_before = len(self.index)
        # What this load has met so far is kept on disk, so that memory does not grow with the dump.
        self._scratch = scratch
        scratch.execute("CREATE TABLE met (id INTEGER PRIMARY KEY, digest INTEGER, date INTEGER)")
        self._batch: dict[str, Entry] = {}
        self._batch_bytes = 0
        self._replaced: set[str] = set()
        self._thread = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None

    def _met(self, subjects: Iterable[str]) -> dict[int, Stamp]:
        ids = str([rdf.digest(subject) for subject in subjects])
        rows = self._scratch.execute("SELECT * FROM met WHERE id IN (SELECT value FROM json_each(?))", (ids,))
        return {row[0]: Stamp(*row[1:]) for row in rows}

    def add(self, entries: Sequence[Entry]) -> int:
        """Adds records, each replacing an older one with its IRI. Returns how many were written."""
        report, met = self._report, self._met(entry.iri for entry in entries)
        before = report.added + report.replaced
        twins = []
        for entry in entries:
            number = rdf.digest(entry.iri)
            old = met.get(number) or (self.index.stamp(entry.iri) if self._held_before else None)
            if old and old.digest == entry.digest:
                report.unchanged += 1
            elif number in met and not entry.dated:
                twins.append(_twin(entry))
                continue
            elif old and (0 < entry.date < old.date or (number in met and entry.date == old.date)):
                report.outdated += 1
                continue
            else:
                if old:
                    report.replaced += 1
                    self._replaced.add(entry.iri)
                else:
                    report.added += 1
                self._batch[entry.iri] = entry
                self._batch_bytes += len(entry.triples)
            met[number] = Stamp(entry.digest, entry.date)
        self._scratch.executemany(
            "REPLACE INTO met VALUES (?, ?, ?)", ((number, *stamp) for number, stamp in met.items())
        )
        if twins:
            self.add(twins)
        if self._batch_bytes > _BATCH_BYTES:
            self._flush()
        self.changed |= report.added + report.replaced > 0
        return report.added + report.replaced - before

    def _wait(self) -> None:
        if self._loading:
            self._loading.result()

    def _flush(self) -> None:
        self._wait()
        if not self._batch:
            return
        replaced = list(self._replaced)
        for start in range(0, len(replaced), _DELETIONS):
            self.store.update(
                queries.text("delete-records", record=map(NamedNode, replaced[start : start + _DELETIONS]))
            )
        triples = b"".join(entry.triples for entry in self._batch.values())
        self._loading = self._thread.submit(self.store.bulk_load, triples, RdfFormat.N_TRIPLES, lenient=True)
        self.index.write(replaced, (entry.document for entry in self._batch.values()))
        self._batch, self._batch_bytes, self._replaced = {}, 0, set()

    def state(self, quads: Iterable[Quad]) -> None:
        """Adds facts that are not part of a record."""
        if new := [quad for quad in quads if quad not in self.store]:
            self.store.extend(new)
            self.changed = True

    def _set(self, subject: str, name: str, value: Term) -> None:
        quad = Quad(NamedNode(subject), NamedNode(rdf.expand(name)), value)
        if quad not in self.store:
            for old in list(self.store.quads_for_pattern(quad.subject, quad.predicate, None)):
                self.store.remove(old)
            self.state([quad])

    def has(self, subject: str, name: str) -> bool:
        return any(self.store.quads_for_pattern(NamedNode(subject), NamedNode(rdf.expand(name)), None))

    def state_venues(self, venues: Iterable[Venue]) -> None:
        quads = []
        for venue in venues:
            facts = [("skos:prefLabel", Literal(venue.name))]
            facts += [("skos:altLabel", Literal(alias)) for alias in venue.aliases]
            facts += [("bibo:issn", Literal(issn)) for issn in venue.issns]
            quads += _describe(rdf.venue_iri(venue), "kgv:Venue", facts)
        self.state(quads)

    def state_source(self, name: str, authority: float | None) -> None:
        source = rdf.iri("source", name)
        self.state(_describe(source, "kgv:Source", [("rdfs:label", Literal(name))]))
        if authority is not None:
            self._set(source, "kgv:authority", _typed(f"{authority:.4f}", "xsd:decimal"))

    def state_snapshot(self, iri: str, snapshot: Snapshot, *, redate: bool) -> None:
        """Describes a snapshot. One that is known keeps its description, and its date unless the user gave another."""
        if not self.has(iri, "kgv:asOf"):
            facts: list[tuple[str, Term]] = [
                ("prov:wasAttributedTo", NamedNode(rdf.iri("source", snapshot.source))),
                ("kgv:loader", NamedNode(rdf.iri("loader", snapshot.loader))),
                ("rdfs:label", Literal(snapshot.file)),
                ("prov:generatedAtTime", _typed(snapshot.retrieved, "xsd:dateTime")),
            ]
            self.state(_describe(iri, "kgv:Snapshot", facts))
            redate = True
        if redate:
            self._set(iri, "kgv:asOf", _typed(snapshot.date, "xsd:date"))

    def state_coverage(self, snapshot: str, years: Sequence[CoveredYear]) -> None:
        quads = []
        for venue, keys, year, count, prefix in years:
            facts: list[tuple[str, Term]] = [
                ("prov:wasDerivedFrom", NamedNode(snapshot)),
                ("kgv:venue", NamedNode(rdf.venue_iri(venue))),
                ("kgv:year", Literal(year)),
                ("kgv:records", Literal(count)),
            ]
            facts += [("kgv:venueKey", Literal(f"{key} {year}")) for key in keys]
            facts += [("kgv:doiPrefix", Literal(prefix))] if prefix else []
            subject = rdf.iri("coverage", rdf.last_name(snapshot), rdf.last_name(rdf.venue_iri(venue)), str(year))
            if not self.has(subject, "kgv:records"):
                quads += _describe(subject, "kgv:Coverage", facts)
        self.state(quads)

    def commit(self) -> None:
        self._flush()
        self.index.commit()
        self._wait()
        self.store.flush()
        if self._report.added + self._report.replaced > _COMPACT_SHARE * len(self.index):
            self.store.optimize()

    def close(self) -> None:
        """Lets go of the files. pyoxigraph closes a store when the last reference to it ends."""
        self._thread.shutdown()
        self._loading = None
        del self.store, self.index
