"""A load of records: each file or folder becomes a snapshot of each source in it, in place of what it gave before."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from hashlib import blake2b
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from kg_verify.ingest import dumps, snapshot_summary
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.ingest.formats import Format, source_name
from kg_verify.ingest.loaded_files import FileList, LoadedFile, OfferedFile, address
from kg_verify.ingest.options import LoadOptions, Selection, recalled, remembered
from kg_verify.ingest.parsing import ParseJob
from kg_verify.ingest.pipeline import DumpInput, Pipeline, SnapshotTotals, forget_ledger, ledger_file
from kg_verify.ingest.placing import Placement
from kg_verify.model import Deleted, Progress, Record, Snapshot, Venue
from kg_verify.store import authority, queries
from kg_verify.store.embedded.draft_writer import DraftWriter
from kg_verify.store.facts import nodes
from kg_verify.store.rdf import now
from kg_verify.store.reader import Reader
from kg_verify.store.writer import Writer

_Stated = Record | Venue | Deleted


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


def offered_files(paths: Sequence[Path]) -> list[OfferedFile]:
    """Each file once, however often it is named."""
    found: dict[str, OfferedFile] = {}
    # A file goes with the outermost folder that is named.
    for path in sorted(paths, key=lambda path: len(address(path)) if path.is_dir() else float("inf")):
        for file in dumps.listing(path):
            if address(file) not in found:
                found[address(file)] = OfferedFile.of(file, path)
    order = {path: at for at, path in enumerate(dict.fromkeys(paths))}
    return sorted(found.values(), key=lambda one: order[one.given])


def _suffixed(convert: Callable[[Any], Iterable[_Stated]], suffix: str, item: Any) -> Iterator[_Stated]:
    for stated in convert(item):
        yield replace(stated, id=stated.id + suffix) if isinstance(stated, Record) else stated


class Load:
    def __init__(
        self,
        writer: Writer,
        checkpoints: Checkpoints | None,
        options: LoadOptions,
        progress: Progress | None,
        placement: Placement,
    ) -> None:
        self._writer, self._options, self._placement = writer, options, placement
        self._held = placement.listed.snapshots
        self._pipeline = Pipeline(writer, checkpoints, progress)
        self._parts = self._pipeline.parts
        self._outgoing = [file for file in placement.outgoing if file.loader != authority.FACTS]
        self._alone = False
        self._selections: dict[tuple[Path, str], Selection] = {}

    def run(self, given: Sequence[GivenPath], facts: Collection[Path] = ()) -> list[str]:
        """Returns the snapshots. `facts` are the files that are loaded in another way."""
        placement, encoding = self._placement, self._options.encoding
        self._alone = len(given) == 1 and given[0].path.is_file()
        if self._outgoing:
            from kg_verify.ingest.replacing import Replacement

            replacement = Replacement(self._writer, placement)
            for file in () if self._writer.report.resumed else self._leaving_a_folder():
                replacement.uncover(file)
        inputs, read_with = [], {one.file: one.given for one in placement.offered.values() if one.file not in facts}
        for item in {item.path: item for item in given}.values():
            without = {file for file in dumps.listing(item.path) if read_with.get(file) != item.path}
            inputs.append(DumpInput(item.fetch, item.size, partial(self._job, item), "", without, encoding))
        self._pipeline.run(inputs)
        self._keep_numbers()
        written = self._writer.written
        if self._outgoing:
            replacement.remove_absent()
        for snapshot, part in self._parts.items():
            self._describe(snapshot, part)
        if self._writer.written > written and self._writer.folder:
            for source in {file.source for file in self._outgoing}:
                forget_ledger(self._writer.folder, source)
        return list(self._parts)

    def _leaving_a_folder(self) -> Iterator[LoadedFile]:
        """The files that have changed, or change their source, while others of their snapshot are not read again."""
        digests = {one.digest for one in self._placement.offered.values()}
        for file in self._outgoing:
            is_same = file.digest in digests and self._options.source in (None, file.source)
            if file.snapshot in self._placement.kept_snapshots and not is_same:
                yield file

    def _source(self, one: OfferedFile, format: Format, before: LoadedFile | None) -> tuple[str, bool]:
        """The source, and whether it is for other files too."""
        if before and not self._options.source:
            return before.source, before.shares_source
        if shared := self._placement.shared_source(one.given, format.loader):
            return shared, True
        name = source_name(format, one.file)
        return self._placement.new_source(one.file, name) if format.loader == "own" else name, False

    def _snapshot(self, given: GivenPath, loader: str, source: str, before: LoadedFile | None) -> str:
        """A path keeps its snapshot, so that the records which have not changed need not be written."""
        placement, path = self._placement, address(given.path)
        if before and before.source == source and before.snapshot in placement.kept_snapshots:
            return before.snapshot
        for iri, part in self._parts.items():
            if (part.source, part.loader, part.path) == (source, loader, path) and iri not in placement.kept_snapshots:
                return iri
        for file in placement.replaced_by(given.path, loader):
            if file.source == source and file.snapshot not in placement.kept_snapshots:
                return file.snapshot
        return placement.new_snapshot(source)

    def _suffix(self, source: str, before: LoadedFile | None) -> str:
        """The ids in one of the user's files mean nothing in another, so those of a source's later files are marked."""
        placement = self._placement
        if before and before.numbers and before.source == source:
            return before.suffix
        files = [file for file in chain(placement.staying, placement.outgoing) if file.source == source]
        taken = {file.suffix for file in files if file.numbers}
        taken |= {file.suffix for file in placement.fresh.values() if file.source == source}
        listed = {file.snapshot for file in files}
        if any(held.source == source and iri not in listed for iri, held in self._held.items()):
            taken.add("")
        return next(suffix for suffix in chain([""], (f"~{number}" for number in count(2))) if suffix not in taken)

    def _place(self, given: GivenPath, format: Format, one: OfferedFile) -> LoadedFile:
        placement, loader = self._placement, format.loader
        before = placement.earlier(one, loader)
        source, is_shared = self._source(one, format, before)
        snapshot = self._snapshot(given, loader, source, before)
        path = one.path if loader == "own" and not is_shared else address(given.path)
        totals = SnapshotTotals(source, loader, given.path.resolve().name, given.fingerprint, path)
        self._parts.setdefault(snapshot, totals)
        as_of = self._options.as_of or (before.as_of if before and before.digest == one.digest else "")
        suffix = self._suffix(source, before) if loader == "own" else ""
        placed = placement.described(one, loader, source, snapshot)
        placement.add(placed := replace(placed, shares_source=is_shared, suffix=suffix, as_of=str(as_of)))
        return placed

    def _selection(self, snapshot: str, before: Iterable[LoadedFile]) -> Selection:
        """Filters add up. A load with none keeps everything, and so takes the place of the earlier ones."""
        if not self._options.filtered:
            return (self._options,)
        source = self._parts[snapshot].source
        earlier = {self._held[file.snapshot].selection for file in before if file.source == source}
        return self._options, *(options for text in sorted(earlier) for options in recalled(text))

    def _job(self, given: GivenPath, format: Format, file: Path) -> ParseJob:
        placement, folder = self._placement, self._writer.folder
        one = placement.offered[file]
        placed = placement.fresh.get((one.path, format.loader)) or self._place(given, format, one)
        source, snapshot = placed.source, placed.snapshot
        if (given.path, snapshot) not in self._selections:
            before = placement.replaced_by(given.path, format.loader)
            self._selections[given.path, snapshot] = self._selection(snapshot, before)
        siblings = {iri for iri, held in self._held.items() if held.source == source}
        # A ledger stands for all of a source's records.
        first = self._alone and snapshot_summary.has_ledger(format) and not siblings
        ledger = ledger_file(folder, source) if folder and first and not self._writer.cluster else None
        # A stored record that looks newer wins only if another path may have given it.
        overrule = format.loader == "own" or (siblings == {snapshot} and snapshot not in placement.kept_snapshots)
        if placed.suffix:
            format = format._replace(convert=partial(_suffixed, format.convert, placed.suffix))
        selection = self._selections[given.path, snapshot]
        return ParseJob(format, source, snapshot, selection, placed.as_of, overrule=overrule, ledger=ledger)

    def _keep_numbers(self) -> None:
        placement = self._placement
        files = {one.path: one.file for one in placement.offered.values()}
        for key, file in placement.fresh.items():
            numbers = self._pipeline.numbers(files[file.path], file.snapshot)
            name = blake2b(numbers, digest_size=16).hexdigest()
            placement.listed.keep_numbers(name, numbers)
            placement.fresh[key] = replace(file, numbers=name)

    def _describe(self, snapshot: str, part: SnapshotTotals) -> None:
        options, writer, placement = self._options, self._writer, self._placement
        held = self._held.get(snapshot)
        files = [file for file in placement.fresh.values() if file.snapshot == snapshot]
        before = [file for file in self._outgoing if file.snapshot == snapshot]
        is_same = sorted(file.digest for file in files) == sorted(file.digest for file in before)
        if held and snapshot in placement.kept_snapshots:
            selection = remembered([*recalled(held.selection), options])
            described = replace(held, selection=selection)
            day = min(str(options.as_of or held.date), held.date)
        else:
            given_days = {file.as_of for file in files}
            day = given_days.pop() if len(given_days) == 1 else ""
            chosen = [one for (_, iri), each in self._selections.items() if iri == snapshot for one in each]
            described = Snapshot(
                part.source, part.loader, part.file,
                day or snapshot_summary.newest(snapshot, part, self._pipeline.tally),
                held.retrieved if held and is_same else now(),
                kind="dump" if snapshot_summary.is_dump(part) else "file", release=part.release,
                selection=remembered(chosen or self._selection(snapshot, before)),
                guessed_encoding=part.guessed_encoding, path=part.path,
            )  # fmt: skip
            day = described.date
        # Another filter on the same data adds to the coverage, and so does one file of a folder.
        adds = snapshot in placement.kept_snapshots or (is_same and options.filtered and not options.complete)
        had_coverage = any(queries.select(writer.store, "coverage-of-snapshot", snapshot=nodes([snapshot])))
        covered = snapshot_summary.state_coverage(
            writer.metadata, snapshot, part, self._pipeline.tally, day, complete=options.complete, only=not adds
        )
        writer.report.covered += covered
        if had_coverage and not (covered or adds or options.complete):
            placement.remark(f"{part.file} no longer lists any venue in full. If it does, load it with --complete.")
        if options.complete and not options.as_of and self._pipeline.tally.later_than(snapshot, int(day[:4])):
            placement.remark(
                f"{part.file} is taken to be as of {day}, and its later records to be forthcoming."
                " If it is newer, give its date with --as-of."
            )
        writer.metadata.state_snapshot(snapshot, described)
        snapshot_summary.state_source(writer.metadata, part, options.authority, complete=options.complete)
        if ledger := self._pipeline.ledgers.get(snapshot):
            ledger.save(part.written)
        elif part.written and writer.folder:
            forget_ledger(writer.folder, part.source)


def in_memory(paths: Sequence[Path], options: LoadOptions) -> Reader:
    with closing(sqlite3.connect(":memory:")) as scratch, closing(DraftWriter(None, scratch)) as writer:
        placement = Placement(writer, FileList(writer, None), offered_files(paths), options)
        Load(writer, None, options, None, placement).run([GivenPath.of(path) for path in paths])
        writer.commit()
        return Reader(writer.store, writer.index)
