"""Decides, for each file of a load, which earlier load it replaces and which source it belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

import msgspec

from kg_verify.ingest.loaded_files import FileList, LoadedFile, OfferedFile, address, within
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.unlisted import UnlistedSnapshots
from kg_verify.store import rdf
from kg_verify.store.writer import Writer

# A moved folder would else have a remark for each of its files.
_MOST_REMARKS = 20


class Placement:
    """`fresh` are the files as this load leaves them, `outgoing` what they replace, and `staying` all the rest."""

    def __init__(self, writer: Writer, listed: FileList, offered: Sequence[OfferedFile], options: LoadOptions) -> None:
        self._writer, self._options, self.listed = writer, options, listed
        self.offered = {one.file: one for one in offered}
        known = [*listed.files, *self._unlisted(offered)]
        self._earlier = _earlier_loads(offered, known)
        self._by_given: dict[Path, list[LoadedFile]] = defaultdict(list)
        for one in offered:
            self._by_given[one.given] += self._earlier[one.file]
        met = {file for found in self._earlier.values() for file in found}
        for given in [path for path in self._by_given if path.is_dir()]:
            place = address(given)
            self._by_given[given] += [file for file in known if file not in met and within(file.via, place)]
        self.outgoing = list(dict.fromkeys(chain(*self._by_given.values())))
        leaving = set(self.outgoing)
        self.staying = [file for file in known if file not in leaving]
        # The snapshots that hold files which this load leaves alone.
        self.kept_snapshots = {file.snapshot for file in self.staying}
        self._missing = {Path(file.path).name: file for file in self.staying if file.is_missing}
        self._sources = {snapshot.source for snapshot in listed.snapshots.values()}
        self._snapshots = set(listed.snapshots)
        self._shared_sources: dict[tuple[Path, str], str | None] = {}
        self.fresh: dict[tuple[str, str], LoadedFile] = {}
        # An interrupted load does not read again the files that it got past.
        writer.scratch.execute("CREATE TABLE IF NOT EXISTS fresh_files (file)")
        for (encoded,) in writer.scratch.execute("SELECT file FROM fresh_files"):
            self._note(msgspec.json.decode(encoded, type=LoadedFile))

    def _unlisted(self, offered: Sequence[OfferedFile]) -> list[LoadedFile]:
        """Found only once, since they are told by stored records, which an interrupted load has begun to change."""
        scratch = self._writer.scratch
        scratch.execute("CREATE TABLE IF NOT EXISTS unlisted_files (files)")
        for (encoded,) in scratch.execute("SELECT files FROM unlisted_files"):
            return msgspec.json.decode(encoded, type=list[LoadedFile])
        found = list(UnlistedSnapshots(self._writer, self.listed, offered, self._options).files())
        scratch.execute("INSERT INTO unlisted_files VALUES (?)", (msgspec.json.encode(found),))
        return found

    def remark(self, text: str) -> None:
        remarks = self._writer.report.remarks
        if len(remarks) < _MOST_REMARKS and text not in remarks:
            remarks.append(text)

    def earlier(self, one: OfferedFile, loader: str) -> LoadedFile | None:
        return next((file for file in self._earlier[one.file] if file.loader == loader), None)

    def replaced_by(self, given: Path, loader: str) -> list[LoadedFile]:
        """With the files that a folder no longer has."""
        return [file for file in self._by_given[given] if file.loader == loader]

    def shared_source(self, given: Path, loader: str) -> str | None:
        """The source that a folder's new files join."""
        if (given, loader) not in self._shared_sources:
            self._shared_sources[given, loader] = self._options.source or self._earlier_source(given, loader)
        return self._shared_sources[given, loader]

    def _earlier_source(self, given: Path, loader: str) -> str | None:
        place = address(given)
        # A file that was loaded by itself says nothing of its folder.
        of_folder = [file for file in self.replaced_by(given, loader) if file.shares_source and file.via != file.path]
        whole = (file for file in of_folder if within(place, file.via) or not Path(file.via).exists())
        return next((file.source for file in whole), None)

    def new_source(self, path: Path, name: str) -> str:
        """The plain name if it is free, and else that with as many of the folders above it as it takes."""
        folders = Path(address(path)).parts[1:-1]
        longer = ("/".join((*folders[-depth:], name)) for depth in range(1, len(folders) + 1))
        numbered = (f"{name} ({number})" for number in count(2))
        source = next(found for found in chain([name], longer, numbered) if found not in self._sources)
        if source != name:
            holders = (
                file.path for file in chain(self.fresh.values(), self.staying, self.outgoing) if file.source == name
            )
            stated = (held.path for held in self.listed.snapshots.values() if held.source == name and held.path)
            holder = next(chain(holders, stated), None)
            if holder:
                self.remark(f"{path} is the source {source}, since {name} is the source of {holder}.")
            else:
                self.remark(
                    f"{path} is the source {source}, since {name} was loaded from a path that is not known."
                    f" If that was this file, `kg-verify drop` the source {name}."
                )
        self._sources.add(source)
        return source

    def new_snapshot(self, source: str) -> str:
        iri = rdf.snapshot_iri(source, self._snapshots)
        self._snapshots.add(iri)
        return iri

    def described(self, one: OfferedFile, loader: str, source: str, snapshot: str) -> LoadedFile:
        """What is the same for records and facts. The result is to be completed and passed to `add`."""
        spelled, via = one.spelled, address(one.given)
        if before := self.earlier(one, loader):
            if before.path == one.path and before.spelled != one.spelled:
                spelled = one.path
            if within(via, before.via):
                via = before.via
            if one.path != before.path and one.spelled != before.spelled:
                self.remark(f"{one.file} was loaded as {before.path}, and has moved.")
            if before.source != source:
                self.remark(f"{one.file} was in the source {before.source}, and is now in {source}.")
        elif gone := self._missing.get(one.file.name):
            self.remark(
                f"{one.path} differs from {gone.path}, which was loaded and is no longer there, so both are kept."
                f" If it is out of date, `kg-verify drop` its source {gone.source}."
            )
        return LoadedFile(one.path, spelled, via, one.digest, loader, source, snapshot)

    def _note(self, file: LoadedFile) -> None:
        self.fresh[file.path, file.loader] = file
        self._sources.add(file.source)
        self._snapshots.add(file.snapshot)

    def add(self, file: LoadedFile) -> None:
        self._note(file)
        self._writer.scratch.execute("INSERT INTO fresh_files VALUES (?)", (msgspec.json.encode(file),))

    def finish(self) -> None:
        """Withdraws the snapshots and sources that have no files left, and saves the list."""
        metadata, files = self._writer.metadata, [*self.staying, *self.fresh.values()]
        for snapshot in {file.snapshot for file in self.outgoing} - {file.snapshot for file in files}:
            metadata.withdraw(snapshot)
        for source in {file.source for file in self.outgoing} - {file.source for file in files}:
            if not metadata.snapshots(source):
                metadata.delete([rdf.iri("source", source)])
        met = {file for found in self._earlier.values() for file in found}
        read = {path for path, _ in self.fresh}
        for file in self.outgoing:
            if file.digest and file.path not in read and (file not in met or not file.is_missing):
                self.remark(f"{file.path} is not among the files that were read, so what came from it is removed.")
        self.listed.save(files)


def _earlier_loads(offered: Sequence[OfferedFile], known: Sequence[LoadedFile]) -> dict[Path, list[LoadedFile]]:
    """What each file was loaded as: at its path, through the same link, or where it has moved from."""
    by_path: dict[str, list[LoadedFile]] = defaultdict(list)
    by_digest: dict[str, list[str]] = defaultdict(list)
    for file in known:
        by_path[file.path].append(file)
        by_digest[file.digest].append(file.path)
    by_link = {file.spelled: file.path for file in known if file.spelled != file.path}
    found = {one.file: by_path.pop(one.path, []) for one in offered}
    for one in offered:
        found[one.file] += by_path.pop(by_link.get(one.spelled, ""), [])
    for one in offered:
        if not found[one.file]:
            left = (path for path in by_digest[one.digest] if path in by_path and by_path[path][0].is_missing)
            found[one.file] = by_path.pop(next(left, ""), [])
    return found
