"""A load: files are cut into chunks here, parsed by workers, and written in their order."""

import re
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from datetime import date
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from kg_verify import workers
from kg_verify.graph import authority, rdf
from kg_verify.graph.writer import Writer, now
from kg_verify.ingest import files, formats
from kg_verify.ingest.coverage import Tally
from kg_verify.ingest.options import LoadOptions, Progress
from kg_verify.ingest.parsing import Job, Outcome, process
from kg_verify.model import KgVerifyError, LoadReport, Skipped, Snapshot
from kg_verify.readers.archives import reading

MAX_LOCATED = 1000
# Below this many bytes on disk, starting workers costs more than it saves.
_PARALLEL_BYTES = 1 << 20
# The one writer cannot keep up with more.
_MAX_WORKERS = 6
# A source that lost more than this share of its records to damage is not whole.
_MAX_MALFORMED_SHARE = 0.01
_DATA_FILE = re.compile(r"\.(?:jsonl?|ndjson|xml|bib|csv|ttl|gz|tgz|tar|zip)$", re.I)
_COMPANION = re.compile(r"(?:^|[/\\])(?:manifest(?:\.json)?|(?:deleted|merged)_ids\.csv\.gz)$")


class _Part(msgspec.Struct):
    """The running totals of one snapshot."""

    source: str
    loader: str
    file: str
    seen: int = 0
    written: int = 0
    malformed: int = 0
    modified: str = ""


def _fingerprint(listed: Sequence[Path]) -> str:
    """Tells a second load of the same files from a new snapshot, without reading a whole dump twice."""
    digest = blake2b(digest_size=16)
    for file in listed:
        with file.open("rb") as stream:
            digest.update(b"%d" % file.stat().st_size + stream.read(max(4096, (8 << 20) // len(listed))))
    return digest.hexdigest()


@contextmanager
def _executor(size: int) -> Iterator[Executor | None]:
    if size < _PARALLEL_BYTES:
        yield None
        return
    pool = workers.pool(workers.count(_MAX_WORKERS))
    try:
        yield pool
    except BrokenExecutor as error:
        raise KgVerifyError("A worker process died, perhaps for lack of memory. The graph is unchanged.") from error
    finally:
        pool.shutdown(kill_workers=True)


class Load:
    def __init__(
        self,
        writer: Writer,
        scratch: sqlite3.Connection,
        report: LoadReport,
        options: LoadOptions,
        progress: Progress | None,
    ) -> None:
        self._writer, self._report, self._options, self._progress = writer, report, options, progress
        self._tally = Tally(scratch)
        self._parts: dict[str, _Part] = {}
        self._read = self._size = 0

    def run(self, paths: Sequence[Path]) -> None:
        listings = [(path, files.listing(path)) for path in paths]
        self._size = sum(file.stat().st_size for _, listed in listings for file in listed)
        pending: deque[tuple[str, Job, Future[bytes]]] = deque()
        with _executor(self._size) as executor:
            for path, listed in listings:
                for name, job, chunk in self._chunks(path, listed):
                    if executor is None:
                        self._take(name, job, process(job, chunk))
                        continue
                    pending.append((name, job, executor.submit(process, job, chunk)))
                    if len(pending) > 2 * _MAX_WORKERS:
                        name, job, future = pending.popleft()
                        self._take(name, job, future.result())
            for name, job, future in pending:
                self._take(name, job, future.result())
        for batch in self._tally.venues():
            self._writer.state_venues(batch)
        for snapshot, part in self._parts.items():
            self._describe(snapshot, part)
        self._report.sources = sorted({part.source for part in self._parts.values()})

    def _count(self, size: int) -> None:
        self._read += size

    def _chunks(self, path: Path, listed: Sequence[Path]) -> Iterator[tuple[str, Job, Any]]:
        fingerprint, recognised = _fingerprint(listed), False
        for file in listed:
            for member in files.members(file, self._count):
                format = None if _COMPANION.search(member.name) else formats.recognise(member.head)
                if format is None:
                    self._pass_over(member, named=member.name == str(path))
                    continue
                recognised = True
                source = self._options.source or (
                    file.name.removesuffix(".gz") if format.loader == "own" else format.loader
                )
                snapshot = rdf.iri(
                    "snapshot", f"{rdf.digest(f'{source} {format.loader} {fingerprint}') % (1 << 64):016x}"
                )
                self._parts.setdefault(snapshot, _Part(source, format.loader, path.resolve().name))
                job = Job(format, source, snapshot, self._options)
                with reading(member.name):
                    yield from ((member.name, job, chunk) for chunk in format.framing.split(member))
        if not recognised:
            raise KgVerifyError(f"{path}: holds no records in a known form.")

    def _pass_over(self, member: files.Member, *, named: bool) -> None:
        """Notes a README or a DTD among the data. Anything that should have held records fails the load."""
        if named or (_DATA_FILE.search(member.name) and not _COMPANION.search(member.name)):
            page = re.search(rb"(?i)<html|<!doctype html", member.head[:1000])
            what = (
                "a web page, such as a failed download leaves"
                if page
                else "in no known form"
                if member.head
                else "empty"
            )
            known = ", ".join(sorted({format.loader for format in formats.installed()} - {"own"}))
            raise KgVerifyError(
                f"{member.name}: the file is {what}. Expected BibTeX, CSL-JSON or records from {known}."
            )
        self._report.passed_over.append(member.name)

    def _take(self, name: str, job: Job, encoded: bytes) -> None:
        outcome = msgspec.msgpack.decode(encoded, type=Outcome)
        part, report = self._parts[job.snapshot], self._report
        part.written += self._writer.add(outcome.entries)
        part.seen += len(outcome.entries) + outcome.filtered + outcome.not_works
        part.malformed += len(outcome.malformed)
        part.modified = max(part.modified, outcome.modified)
        self._tally.add(job.snapshot, outcome.tally)
        report.filtered += outcome.filtered
        report.not_works += outcome.not_works
        report.malformed += len(outcome.malformed)
        room = MAX_LOCATED - len(report.skipped)
        report.skipped += [Skipped(f"{name}:{line}", reason) for line, reason in outcome.malformed[:room]]
        if self._progress:
            self._progress(min(self._read, self._size), self._size, sum(part.seen for part in self._parts.values()))

    def _date(self, snapshot: str, part: _Part) -> str:
        """The day that a snapshot speaks for: as given, or else the newest that its records vouch for."""
        today = date.today()
        newest = part.modified or f"{self._tally.newest_year(snapshot, today.year) or today.year}-01-01"
        return str(self._options.as_of or min(newest, str(today)))

    def _describe(self, snapshot: str, part: _Part) -> None:
        options, writer, loader = self._options, self._writer, authority.loader(part.loader)
        if part.malformed and not part.seen:
            first = self._report.skipped[0]
            raise KgVerifyError(f"{part.file}: none of its records could be read. {first.place}: {first.reason}")
        day = self._date(snapshot, part)
        whole = options.complete or part.seen >= loader.whole_dump_size
        covered = 0
        if whole and part.malformed <= _MAX_MALFORMED_SHARE * part.seen:
            for years in self._tally.covered(snapshot, int(day[:4]), loader.lists_in_part):
                writer.state_coverage(snapshot, years)
                covered += len(years)
        self._report.covered += covered
        source = rdf.iri("source", part.source)
        if part.written or covered or writer.has(snapshot, "kgv:asOf") or not writer.has(source, "rdfs:label"):
            writer.state_snapshot(
                snapshot, Snapshot(part.source, part.loader, part.file, day, now()), redate=bool(options.as_of)
            )
        vouched = loader.complete_authority if options.complete and not writer.has(source, "kgv:authority") else None
        writer.state_source(part.source, vouched if options.authority is None else options.authority)
