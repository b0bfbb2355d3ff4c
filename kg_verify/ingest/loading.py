"""A load: each file or folder becomes a snapshot of each source in it."""

import sqlite3
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kg_verify.ingest import dumps, snapshot_summary
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.ingest.formats import Format, source_name
from kg_verify.ingest.options import LoadOptions, recalled, remembered
from kg_verify.ingest.parsing import ParseJob
from kg_verify.ingest.pipeline import DumpInput, Pipeline, SnapshotTotals, forget_ledger, ledger_file
from kg_verify.model import Progress, Snapshot
from kg_verify.store import rdf
from kg_verify.store.embedded.draft_writer import DraftWriter
from kg_verify.store.rdf import now
from kg_verify.store.reader import Reader
from kg_verify.store.writer import Writer


class GivenPath(NamedTuple):
    """A file or folder that the user named."""

    path: Path
    size: int
    fingerprint: str
    # Tells it from what it was when a write was interrupted.
    modified: int

    def fetch(self) -> Path:
        return self.path

    @classmethod
    def of(cls, path: Path) -> "GivenPath":
        listed = dumps.listing(path)
        sizes, times = [file.stat().st_size for file in listed], [int(file.stat().st_mtime * 1e6) for file in listed]
        return cls(path, sum(sizes), dumps.fingerprint(listed), max(times, default=0))


class Load:
    def __init__(
        self, writer: Writer, checkpoints: Checkpoints | None, options: LoadOptions, progress: Progress | None
    ) -> None:
        self._writer, self._options = writer, options
        self._pipeline = Pipeline(writer, checkpoints, progress)
        self._parts = self._pipeline.parts
        self._alone = False

    def run(self, given: Sequence[GivenPath], without: Collection[Path] = ()) -> list[str]:
        """Returns the snapshots."""
        self._alone = len(given) == 1 and given[0].path.is_file()
        self._pipeline.run(
            [
                DumpInput(
                    item.fetch, item.size, partial(self._job, item), without=without, encoding=self._options.encoding
                )
                for item in given
            ]
        )
        for snapshot, part in self._parts.items():
            self._describe(snapshot, part)
        return list(self._parts)

    def _snapshot(self, source: str, loader: str, given: GivenPath) -> str:
        """The same data is the same snapshot."""
        wanted = source, loader, given.fingerprint
        held = self._writer.metadata.snapshots(source)
        for known in (self._parts, held):
            for iri, other in known.items():
                if (other.source, other.loader, other.release) == wanted:
                    return iri
        return rdf.snapshot_iri(source, {*self._parts, *held})

    def _job(self, given: GivenPath, format: Format, file: Path) -> ParseJob:
        options, folder = self._options, self._writer.folder
        source = options.source or source_name(format, file)
        snapshot = self._snapshot(source, format.loader, given)
        self._parts.setdefault(
            snapshot, SnapshotTotals(source, format.loader, given.path.resolve().name, given.fingerprint)
        )
        # A ledger stands for all of a source's records.
        first = self._alone and snapshot_summary.has_ledger(format) and not self._writer.metadata.snapshots(source)
        ledger = ledger_file(folder, source) if folder and first and not self._writer.cluster else None
        return ParseJob(format, source, snapshot, (options,), str(options.as_of or ""), ledger=ledger)

    def _describe(self, snapshot: str, part: SnapshotTotals) -> None:
        options, writer, metadata, tally = self._options, self._writer, self._writer.metadata, self._pipeline.tally
        others = metadata.snapshots(part.source)
        held = others.get(snapshot)
        day = str(options.as_of or (held.date if held else snapshot_summary.newest(snapshot, part, tally)))
        covered = snapshot_summary.state_coverage(
            metadata, snapshot, part, tally, day, complete=options.complete, only=False
        )
        writer.report.covered += covered
        if part.written or covered or held or not others:
            found = held or Snapshot(part.source, part.loader, part.file, day, now(), release=part.release)
            kind = "dump" if snapshot_summary.is_dump(part) else found.kind
            needed = [options] if part.written or covered or not held else []
            selection = remembered([*recalled(found.selection), *needed])
            metadata.state_snapshot(
                snapshot,
                replace(found, date=day, selection=selection, kind=kind, guessed_encoding=part.guessed_encoding),
            )
        snapshot_summary.state_source(metadata, part, options.authority, complete=options.complete)
        if ledger := self._pipeline.ledgers.get(snapshot):
            ledger.save(part.written)
        elif part.written and writer.folder:
            forget_ledger(writer.folder, part.source)


def in_memory(paths: Sequence[Path], options: LoadOptions) -> Reader:
    with closing(sqlite3.connect(":memory:")) as scratch, closing(DraftWriter(None, scratch)) as writer:
        Load(writer, None, options, None).run([GivenPath.of(path) for path in paths])
        writer.commit()
        return Reader(writer.store, writer.index)
