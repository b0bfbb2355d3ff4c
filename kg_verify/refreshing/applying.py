"""Writes one release of one source into a draft: what changed, and what is gone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kg_verify.ingest import snapshot_summary
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.ingest.formats import Format
from kg_verify.ingest.options import LoadOptions, Selection, remembered
from kg_verify.ingest.parsing import ParseJob
from kg_verify.ingest.pipeline import DumpInput, Pipeline, SnapshotTotals, forget_ledger, ledger_file
from kg_verify.model import KgVerifyError, Progress, Snapshot
from kg_verify.refreshing.feeds import Release
from kg_verify.store import authority, rdf, reader
from kg_verify.store.rdf import now
from kg_verify.store.writer import Writer

# A source may lose this share of its records at once, and two more.
_PLAUSIBLE_LOSS = 0.05
# A deletion may be dated some time before the release that first lists it.
_OVERLAP = timedelta(45)
_FORCE = "The graph is unchanged. If this is right, run it again with --force."


class Target(NamedTuple):
    """The snapshot that a refresh brings up to date."""

    source: str
    loader: str
    snapshot: str
    held: Snapshot | None
    # Other snapshots, which it takes over.
    absorbed: list[str]
    selection: Selection
    # The day up to which the graph has every change, if it follows a stream of them.
    since: str

    @property
    def listing(self) -> bool:
        return authority.loader(self.loader).lists_at_once


class Update:
    def __init__(self, writer: Writer, target: Target, release: Release, options: LoadOptions, *, force: bool) -> None:
        self._writer, self._target, self._release, self._options, self._force = writer, target, release, options, force
        self._day = str(options.as_of or release.day or "")

    def _forget_ledger(self) -> None:
        if self._writer.folder:
            forget_ledger(self._writer.folder, self._target.source)

    def _job(self, format: Format, file: Path) -> ParseJob:
        target = self._target
        if format.loader != target.loader:
            raise KgVerifyError(f"{file}: holds records of {format.loader}, and not of {target.loader}.")
        # Workers on other machines could not read a ledger.
        folder = None if self._writer.cluster else self._writer.folder
        ledger = ledger_file(folder, target.source) if folder and snapshot_summary.has_ledger(format) else None
        since = target.since and str(date.fromisoformat(target.since) - _OVERLAP)
        return ParseJob(
            format, target.source, target.snapshot, target.selection, self._day, since,
            prune=bool(target.held), overrule=target.listing, ledger=ledger,
        )  # fmt: skip

    def run(self, fetchers: Sequence[Callable[[], Path]], saved: Checkpoints, progress: Progress | None) -> str:
        """Returns the snapshot's new date."""
        writer, target, release = self._writer, self._target, self._release
        if target.absorbed and not saved.state:
            self._forget_ledger()
            for other in target.absorbed:
                writer.metadata.withdraw(other, target.snapshot)
        pipeline = Pipeline(writer, saved, progress)
        part = pipeline.parts.setdefault(target.snapshot, SnapshotTotals(target.source, target.loader, "", ""))
        make = partial(DumpInput, job=self._job, only=release.only, encoding=self._options.encoding)
        pipeline.run([make(fetch, piece.size or 0) for fetch, piece in zip(fetchers, release.pieces, strict=True)])
        if release.confirm:
            release.confirm()
        ledger = pipeline.ledgers.get(target.snapshot)
        if target.listing:
            self._remove_absent(part, ledger.missed() if ledger else None)
        if ledger:
            ledger.save(writer.report.added + writer.report.replaced + writer.report.unchanged)
        else:
            self._forget_ledger()
        return self._describe(part, pipeline)

    def _unmet(self, numbers: Iterable[int]) -> Iterator[str]:
        writer, remaining = self._writer, iter(numbers)
        while batch := list(islice(remaining, 2000)):
            met = writer.met(batch)
            yield from (iri for iri, _ in writer.index.held(number for number in batch if number not in met).values())

    def _remove_absent(self, part: SnapshotTotals, candidates: Iterable[int] | None) -> None:
        writer, target, report = self._writer, self._target, self._writer.report
        if not (part.seen or self._force):
            raise KgVerifyError(f"The dump holds no records. {_FORCE}")
        if not target.held:
            return
        if candidates is None:
            writer.settle()
            candidates = (
                rdf.digest(iri) for batch in reader.subjects_of(writer.store, target.snapshot) for iri in batch
            )
        absent = list(self._unmet(candidates))
        before = len(absent) + report.unchanged + report.replaced + report.removed
        if len(absent) > _PLAUSIBLE_LOSS * before + 2 and not self._force:
            raise KgVerifyError(f"The dump lacks {len(absent):,} of the {before:,} records that are stored. {_FORCE}")
        for start in range(0, len(absent), 2000):
            writer.remove(absent[start : start + 2000])

    def _date(self, part: SnapshotTotals, pipeline: Pipeline, whole: bool) -> str:
        held, report = self._target.held, self._writer.report
        day = self._day or snapshot_summary.newest(self._target.snapshot, part, pipeline.tally)
        if not held:
            return day
        stamp = snapshot_summary.newest_stamp(part)
        # Where stored records have changed, the dump is newer than the stored one, however few they are.
        if report.replaced and not self._day:
            day = max(day, stamp)
        # Some changes, of unknown extent, do not make the rest any newer.
        if not (whole or self._day):
            return held.date
        is_older = max(day, "" if self._day else stamp) < held.date
        if not is_older or not (self._day or stamp) or not (report.replaced or report.removed):
            return max(day, held.date)
        if not self._force:
            raise KgVerifyError(f"The dump is of {day}, and older than the stored one of {held.date}. {_FORCE}")
        return day

    def _describe(self, part: SnapshotTotals, pipeline: Pipeline) -> str:
        target, release, metadata = self._target, self._release, self._writer.metadata
        whole = target.listing or not target.held or snapshot_summary.is_dump(part)
        day = self._date(part, pipeline, whole)
        complete = release.complete or any(options.complete for options in target.selection)
        if whole:
            # A year is closed only by the date that the source, the user or many of the records give.
            vouched = self._day or snapshot_summary.newest(target.snapshot, part, pipeline.tally)
            closing = max(vouched, min(day, target.held.date)) if target.held else day
            self._writer.report.covered = snapshot_summary.state_coverage(
                metadata, target.snapshot, part, pipeline.tally, closing, complete=complete, only=True
            )
        elif target.held and target.held.selection != remembered(target.selection):
            # A narrower filter may have cut into a venue.
            metadata.state_coverage(target.snapshot, (), only=True)
        described = Snapshot(
            target.source, target.loader, release.label, day, now(), None, "dump", release.name,
            remembered(target.selection), guessed_encoding=part.guessed_encoding, path=release.path,
        )  # fmt: skip
        metadata.state_snapshot(target.snapshot, described)
        snapshot_summary.state_source(metadata, part, self._options.authority, complete=complete)
        return day
