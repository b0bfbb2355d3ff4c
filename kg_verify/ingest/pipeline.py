"""The middle of a load or a refresh: files are cut into chunks here, parsed by workers, and written in their order."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from kg_verify import workers
from kg_verify.ingest import dumps, formats
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.ingest.chunks import ParsedChunk
from kg_verify.ingest.coverage import VenueTally
from kg_verify.ingest.options import remembered
from kg_verify.ingest.parsing import ParseJob, Whole, process, process_file, split
from kg_verify.model import KgVerifyError, LoadReport, Progress, Skipped
from kg_verify.store import rdf
from kg_verify.store.embedded import generations
from kg_verify.store.writer import PreparedRecord, Writer, twin_iri

if TYPE_CHECKING:
    from kg_verify.ingest.ledger import Ledger

MAX_LOCATED = 1000
# Below this many bytes on disk, starting workers costs more than it saves.
_PARALLEL_BYTES = 1 << 20
# The one writer cannot keep up with more.
_MAX_WORKERS = 6
_PART_BYTES = 256 << 20
_DATA_FILE = re.compile(r"\.(?:jsonl?|ndjson|xml|bib|csv|ttl|gz|tgz|tar|zip)$", re.I)
_COMPANION = re.compile(r"(?:^|[/\\])manifest(?:\.json)?$")

# An input, a file in it, and a chunk of that.
_Position = tuple[int, int, int]


class DumpInput(NamedTuple):
    """A file or folder. `fetch` is called only when its turn comes, and not at all if an earlier run got past it."""

    fetch: Callable[[], Path]
    size: int
    # Gives the job for a file in a format, and puts its snapshot among the pipeline's parts.
    job: Callable[[formats.Format, Path], ParseJob]
    # A pattern for the names wanted from a tar file.
    only: str = ""
    # Files that are loaded in another way.
    without: Collection[Path] = ()
    encoding: str | None = None


class SnapshotTotals(msgspec.Struct):
    """The running totals of one snapshot."""

    source: str
    loader: str
    file: str
    release: str
    path: str = ""
    seen: int = 0
    written: int = 0
    malformed: int = 0
    # How many of the kept records were last modified on each day, as 20240131.
    days: dict[int, int] = {}
    # The newest such day of each chunk, which takes in the records that were not kept.
    newest_days: set[str] = set()
    guessed_encoding: str = ""

    def count_days(self, days: Mapping[int, int]) -> None:
        for day, records in days.items():
            self.days[day] = self.days.get(day, 0) + records


class _State(msgspec.Struct):
    done: _Position
    parts: dict[str, SnapshotTotals]
    report: LoadReport
    had_records: bool
    bereft: set[str]
    seen: int


def ledger_file(generation: Path, source: str) -> Path:
    return generation / generations.NOTES / f"ledger-{rdf.hex_digest(source)}"


def forget_ledger(generation: Path, source: str) -> None:
    if (file := ledger_file(generation, source)).exists():
        from kg_verify.ingest import ledger

        ledger.discard(file)


def _stored_numbers(entries: Sequence[PreparedRecord], writer: Writer) -> list[int]:
    """With those of the undated records that got another IRI, since their id was taken."""
    undated = [entry for entry in entries if not entry.dated]
    met = writer.met(entry.number for entry in undated) if undated else {}
    displaced = (entry for entry in undated if entry.number in met and met[entry.number].digest != entry.digest)
    twins = [rdf.digest(twin_iri(entry)) for entry in displaced]
    return [entry.number for entry in entries] + twins


class Pipeline:
    def __init__(self, writer: Writer, checkpoints: Checkpoints | None, progress: Progress | None) -> None:
        self._writer, self._checkpoints, self._progress = writer, checkpoints, progress
        self.tally = VenueTally(writer.scratch)
        writer.scratch.execute("CREATE TABLE IF NOT EXISTS file_records (file, snapshot, numbers)")
        writer.scratch.execute("CREATE INDEX IF NOT EXISTS by_file ON file_records (file)")
        self.parts: dict[str, SnapshotTotals] = {}
        self.ledgers: dict[str, Ledger] = {}
        self._done: _Position = (0, 0, -1)
        self._read = self._size = self._seen = 0
        self._pool: Executor | None = writer.cluster
        if checkpoints and checkpoints.state:
            state = msgspec.msgpack.decode(checkpoints.state, type=_State)
            self._done, self.parts, self._seen = state.done, state.parts, state.seen
            writer.report, writer.had_records, writer.metadata.bereft = state.report, state.had_records, state.bereft
            writer.report.resumed = True

    def run(self, inputs: Sequence[DumpInput]) -> None:
        self._size = sum(item.size for item in inputs)
        pending: deque[tuple[_Position, Path, str, ParseJob, Callable[[], list[bytes]]]] = deque()
        with ExitStack() as stack:
            try:
                for position, file, name, job, chunk in self._chunks(inputs):
                    if not self._pool and max(self._size, self._read) >= _PARALLEL_BYTES:
                        self._pool = pool = workers.pool(workers.worker_count(_MAX_WORKERS))
                        stack.callback(pool.shutdown, kill_workers=True)
                    work = partial(process_file if isinstance(chunk, Whole) else process, job, chunk)
                    result = self._pool.submit(work).result if self._pool else work
                    pending.append((position, file, name, job, result))
                    if len(pending) > 2 * getattr(self._pool, "size", _MAX_WORKERS):
                        self._take(*pending.popleft())
                while pending:
                    self._take(*pending.popleft())
            except BrokenExecutor as error:
                raise KgVerifyError("A worker died, perhaps for lack of memory. The graph is unchanged.") from error
        self._finish()

    def numbers(self, file: Path, snapshot: str) -> bytes:
        """The digests of the IRIs of the records that a file gave, in eight bytes each."""
        query = "SELECT numbers FROM file_records WHERE file = ? AND snapshot = ? ORDER BY rowid"
        return b"".join(row[0] for row in self._writer.scratch.execute(query, (str(file), snapshot)))

    def _finish(self) -> None:
        report = self._writer.report
        for snapshot, ledger in self.ledgers.items():
            outcome, unchanged = ledger.unparsed()
            self._add_up(snapshot, outcome, unchanged)
            self.parts[snapshot].count_days(ledger.unparsed_days())
            report.unchanged += unchanged
        for part in self.parts.values():
            if part.malformed and not part.seen:
                first = report.skipped[0]
                raise KgVerifyError(f"None of the {part.source} records could be read. {first.place}: {first.reason}")
        for batch in self.tally.venues():
            self._writer.metadata.state_venues(batch)
        report.sources = sorted({part.source for part in self.parts.values()})

    def _count(self, size: int) -> None:
        self._read += size

    def _chunks(self, inputs: Sequence[DumpInput]) -> Iterator[tuple[_Position, Path, str, ParseJob, Any]]:
        start, first_file, last_chunk = self._done
        self._count(sum(item.size for item in inputs[:start]))
        for number, item in enumerate(inputs[start:], start):
            path, recognised = item.fetch(), set[str]()
            for at, file in enumerate(file for file in dumps.listing(path) if file not in item.without):
                if (number, at) < (start, first_file):
                    self._count(file.stat().st_size)
                    continue
                chunks = enumerate(self._chunks_of(item, file, recognised, named=file == path))
                skipped = last_chunk + 1 if (number, at) == (start, first_file) else 0
                yield from (((number, at, count), file, *rest) for count, rest in islice(chunks, skipped, None))
            if not (recognised or item.without or (number == start and self._writer.report.resumed)):
                raise KgVerifyError(f"{path}: holds no records in a known form.")

    def _chunks_of(
        self, item: DumpInput, file: Path, recognised: set[str], *, named: bool
    ) -> Iterator[tuple[str, ParseJob, Any]]:
        for member in dumps.members(file, item.encoding, self._count, item.only):
            format = None if _COMPANION.search(member.name) else formats.recognise(member)
            if format is None:
                self._pass_over(member, named=named and member.name == str(file))
                continue
            recognised.add(format.loader)
            job = item.job(format, file)._replace(encoding=item.encoding)
            if job.ledger and job.snapshot not in self.ledgers:
                from kg_verify.ingest.ledger import Ledger

                self.ledgers[job.snapshot] = Ledger(job.ledger, self._writer.scratch, remembered(job.selection))
            # A cluster's workers read a dump's parts themselves. One large file has to be cut up here.
            if (
                self._writer.cluster
                and member.name == str(file)
                and (size := file.stat().st_size) <= _PART_BYTES
                and not named
            ):
                self._count(size)
                yield member.name, job, Whole(file.resolve())
                return
            yield from ((member.name, *work) for work in split(job, member))

    def _pass_over(self, member: dumps.Member, *, named: bool) -> None:
        """Notes a README or a DTD among the data. Anything that should have held records fails the load."""
        if named or (_DATA_FILE.search(member.name) and not _COMPANION.search(member.name)):
            raise formats.unknown(member)
        if member.name not in self._writer.report.passed_over:
            self._writer.report.passed_over.append(member.name)

    def _add_up(self, snapshot: str, outcome: ParsedChunk, records: int) -> None:
        part, report = self.parts[snapshot], self._writer.report
        part.seen += records + outcome.filtered + outcome.not_works
        part.malformed += len(outcome.malformed)
        if outcome.modified:
            part.newest_days.add(outcome.modified)
        part.count_days(Counter(entry.date for entry in outcome.entries if entry.dated))
        part.guessed_encoding = part.guessed_encoding or outcome.guessed_encoding
        self.tally.add(snapshot, outcome.tally)
        report.filtered += outcome.filtered
        report.not_works += outcome.not_works
        report.malformed += len(outcome.malformed)

    def _take(
        self, position: _Position, file: Path, name: str, job: ParseJob, result: Callable[[], list[bytes]]
    ) -> None:
        writer = self._writer
        for outcome in result():
            self._write(file, name, job, msgspec.msgpack.decode(outcome, type=ParsedChunk))
        if self._checkpoints and self._checkpoints.due and writer.folder:
            writer.settle()
            state = _State(position, self.parts, writer.report, writer.had_records, writer.metadata.bereft, self._seen)
            self._checkpoints.save(writer, msgspec.msgpack.encode(state))
        if self._progress:
            self._progress(self._read, max(self._read, self._size) if self._size else None, f"{self._seen:,} records")

    def _write(self, file: Path, name: str, job: ParseJob, outcome: ParsedChunk) -> None:
        writer = self._writer
        before, report = writer.written, writer.report
        writer.add(outcome.entries, overrule=job.overrule)
        row = str(file), job.snapshot, array("q", _stored_numbers(outcome.entries, writer)).tobytes()
        writer.scratch.execute("INSERT INTO file_records VALUES (?, ?, ?)", row)
        writer.remove(outcome.deleted)
        writer.remove(outcome.unwanted, job.snapshot)
        self.parts[job.snapshot].written += writer.written - before
        self._add_up(job.snapshot, outcome, len(outcome.entries))
        room = MAX_LOCATED - len(report.skipped)
        report.skipped += [Skipped(f"{name}:{line}", reason) for line, reason in outcome.malformed[:room]]
        self._seen += len(outcome.entries) + outcome.filtered + outcome.not_works
        self._seen += self.ledgers[job.snapshot].note(outcome) if job.ledger else 0
