"""Writes records into a store and its index, skipping those that are unchanged."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from pyoxigraph import NamedNode, Quad

from kg_verify.model import LoadReport, Record
from kg_verify.store import index, rdf, record_nodes, upgrading
from kg_verify.store.canonical_venues import CanonicalVenues
from kg_verify.store.index import Stamp, StoreIndex
from kg_verify.store.queries import Triples
from kg_verify.store.shared_nodes import SharedNodes
from kg_verify.store.snapshots import MetadataWriter

# Bytes of N-Triples in one bulk load. Two batches are in memory at a time.
_BATCH_BYTES = 96_000_000
_MOST_DELETIONS = 200_000
_REMOVED = Stamp(0, 0)
_DERIVED_FROM = NamedNode(rdf.expand("prov:wasDerivedFrom"))


class PreparedRecord(Struct, gc=False, array_like=True):
    """A record ready to be written. Workers make these, since it is most of a load's work."""

    iri: str
    # The digest of the IRI.
    number: int
    triples: bytes
    document: str
    digest: int
    date: int
    # Whether the date is the record's own.
    dated: bool
    # Lines about its people and notices, which other records may have too.
    shared: list[str]


def prepare(subject: str, record: Record, as_of: str = "", *, with_nodes: bool = True) -> PreparedRecord:
    """Without nodes, a record is as format 1 stored it. So its digest differs from that of a new load of it."""
    links, shared = record_nodes.triples(subject, record) if with_nodes else ([], [])
    triples, digest = rdf.record_triples(subject, record, links)
    stamp, number = Stamp(digest, int((record.modified or as_of).replace("-", "") or 0)), rdf.digest(subject)
    document = index.document(subject, number, record, stamp)
    return PreparedRecord(subject, number, triples.encode(), document, *stamp, bool(record.modified), shared)


def twin_iri(entry: PreparedRecord) -> str:
    return f"{entry.iri}~{entry.digest % (1 << 32):08x}"


def _twin(entry: PreparedRecord) -> PreparedRecord:
    """Two undated records with one id in one load may be two works, as with a repeated BibTeX key. Both are kept."""
    subject = twin_iri(entry)
    triples = entry.triples.replace(f"<{entry.iri}> <".encode(), f"<{subject}> <".encode())
    number = rdf.digest(subject)
    document = index.renamed(entry.document, subject, number, Stamp(entry.digest, entry.date))
    return replace(entry, iri=subject, number=number, triples=triples, document=document)


def _stored(number: int, met: dict[int, Stamp], held: dict[int, Stamp]) -> Stamp | None:
    stamp = met.get(number) or held.get(number)
    return None if stamp == _REMOVED else stamp


class Writer(ABC):
    """Decides which records are new, and has a store and its index changed together."""

    # The draft generation, if it writes one.
    folder: Path | None = None
    # Workers on other machines, if there are any.
    cluster: Executor | None = None

    def __init__(self, store: Triples, within: StoreIndex, scratch: sqlite3.Connection) -> None:
        self.store, self.index = store, within
        self.metadata = MetadataWriter(self.store)
        self._nodes = SharedNodes(self.store, self.metadata)
        self.report = LoadReport()
        # If not, no record has to be looked for in the index.
        self.had_records = len(self.index) > 0
        # What this load has met so far is kept on disk, so that memory does not grow with the dump.
        self.scratch = scratch
        scratch.execute("CREATE TABLE IF NOT EXISTS met (id INTEGER PRIMARY KEY, digest INTEGER, date INTEGER)")
        self._batch: dict[int, PreparedRecord] = {}
        self._batch_bytes = 0
        self._outdated: dict[int, str] = {}
        self._pending: list[Future[None]] = []
        self._thread = ThreadPoolExecutor(1)

    @property
    def written(self) -> int:
        return self.report.added + self.report.replaced + self.report.removed

    def met(self, numbers: Iterable[int]) -> dict[int, Stamp]:
        """Those of the records that this load has met."""
        query = "SELECT * FROM met WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0]: Stamp(*row[1:]) for row in self.scratch.execute(query, (str(list(numbers)),))}

    def _stamps(self, numbers: Collection[int]) -> tuple[dict[int, Stamp], dict[int, Stamp]]:
        """Of the records that this load has met, and of the others that are stored."""
        met = self.met(numbers)
        held = self.index.held(number for number in numbers if number not in met) if self.had_records else {}
        return met, {number: stamp for number, (_, stamp) in held.items()}

    def _note(self, met: dict[int, Stamp]) -> None:
        self.scratch.executemany("REPLACE INTO met VALUES (?, ?, ?)", ((key, *stamp) for key, stamp in met.items()))
        if self._batch_bytes > _BATCH_BYTES or len(self._outdated) > _MOST_DELETIONS:
            self._flush()

    def add(self, entries: Sequence[PreparedRecord], *, overrule: bool = False) -> None:
        """Adds records. Each replaces a stored one with its IRI, unless that is newer and not to be overruled."""
        report, (met, held) = self.report, self._stamps([entry.number for entry in entries])
        twins = []
        for entry in entries:
            old, again = _stored(entry.number, met, held), entry.number in met
            if old and old.digest == entry.digest:
                report.unchanged += 1
            elif old and again and not entry.dated:
                twins.append(_twin(entry))
                continue
            elif old and (entry.date <= old.date if again else 0 < entry.date < old.date and not overrule):
                report.outdated += 1
                continue
            else:
                if old:
                    report.replaced += 1
                    self._outdated[entry.number] = entry.iri
                else:
                    report.added += 1
                self._batch[entry.number] = entry
                self._batch_bytes += len(entry.triples)
            met[entry.number] = Stamp(entry.digest, entry.date)
        self._note(met)
        if twins:
            self.add(twins, overrule=overrule)

    def remove(self, subjects: Iterable[str], only_from: str | None = None) -> None:
        """Removes the records that are held; with `only_from`, those of that snapshot."""
        numbered = {rdf.digest(subject): subject for subject in subjects}
        met, held = self._stamps(numbered)
        for number, subject in numbered.items():
            if _stored(number, met, held) and (
                not only_from or Quad(NamedNode(subject), _DERIVED_FROM, NamedNode(only_from)) in self.store
            ):
                self.report.removed += 1
                self._batch.pop(number, None)
                self._outdated[number], met[number] = subject, _REMOVED
        self._note(met)

    def _wait(self) -> None:
        while self._pending:
            self._pending.pop().result()
        self._nodes.sweep()

    @abstractmethod
    def _send(self, outdated: dict[int, str], entries: list[PreparedRecord]) -> list[Future[None]]:
        """Removes some records and then adds others. What it returns is waited for before the next call."""

    def _flush(self) -> None:
        self._wait()
        if self._batch or self._outdated:
            entries = list(self._batch.values())
            self._nodes.before_removing(self._outdated.values(), (line for entry in entries for line in entry.shared))
            for entry in entries:
                entry.triples += self._nodes.unwritten(entry.shared)
            self._pending = self._send(self._outdated, entries)
            self._batch, self._batch_bytes, self._outdated = {}, 0, {}

    def settle(self) -> None:
        """Puts all that was added so far into the store and the index."""
        self._flush()
        self._wait()
        self.index.commit()

    def commit(self) -> None:
        self.settle()
        venues, is_current = CanonicalVenues(self.store, self.metadata), upgrading.is_current(self.store)
        venues.delete_unused(self.metadata.bereft)
        if self.metadata.venues_stated or not is_current:
            venues.link_new()
        if not is_current:
            upgrading.state_ontology(self.store, self.metadata)
        if self.written:
            upgrading.note_people(self.store, self.metadata)

    def close(self) -> None:
        self._thread.shutdown()
        del self._nodes  # It holds the store open.
