"""Finds the unlisted snapshots that a load's files were stored in, and describes those files as the list would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kg_verify.ingest import dumps, formats
from kg_verify.ingest.loaded_files import FileList, LoadedFile, OfferedFile, address, within
from kg_verify.ingest.options import LoadOptions
from kg_verify.model import KgVerifyError, Record, Snapshot
from kg_verify.normalise import titles
from kg_verify.store import authority, facts, rdf, reader
from kg_verify.store.writer import Writer

# A file that has a snapshot's name, and more than this share of its records, is taken to be the file that it came from.
_SAME_FILE_SHARE = 0.5
# Of a larger dump, the share is estimated from so many records.
_SAMPLE = 20_000


class _Place(NamedTuple):
    """A file or folder of the load, and the files in it."""

    path: Path
    files: list[OfferedFile]


def _places(offered: Sequence[OfferedFile]) -> dict[str, _Place]:
    """By address: each file, and each folder from its own up to the one that the user named."""
    found: dict[str, _Place] = {}
    for one in offered:
        depth = len(one.file.parts) - len(one.given.parts)
        found[one.path] = _Place(one.file, [one])
        for folder in islice(one.file.parents, depth):
            found.setdefault(address(folder), _Place(folder, [])).files.append(one)
    return found


def _records(file: Path, loader: str, encoding: str | None, read: list[int]) -> Iterator[Record]:
    """Notes the bytes that it reads in `read`. What cannot be read is left for the load to report."""
    for member in dumps.members(file, encoding, read.append):
        format = formats.recognise(member)
        if not format or format.loader != loader:
            continue
        for chunk in format.framing.split(member):
            for _, item in format.framing.items(chunk):
                try:
                    stated = [] if isinstance(item, formats.Malformed) else list(format.convert(item))
                except formats.BAD_ITEM:
                    continue
                yield from (one for one in stated if isinstance(one, Record))


class UnlistedSnapshots:
    def __init__(self, writer: Writer, listed: FileList, offered: Sequence[OfferedFile], options: LoadOptions) -> None:
        self._writer, self._offered, self._options = writer, offered, options
        self._listed_paths = {file.path for file in listed.files}
        known = {file.snapshot for file in listed.files}
        self._snapshots = {iri: one for iri, one in listed.snapshots.items() if iri not in known and one.kind != "live"}
        self._places = _places(offered) if self._snapshots else {}
        self._named: dict[str, list[_Place]] = defaultdict(list)
        for path, place in self._places.items():
            if path not in self._listed_paths:
                for name in {place.path.name.removesuffix(".gz"), Path(path).name.removesuffix(".gz")}:
                    self._named[name].append(place)

    def files(self) -> Iterator[LoadedFile]:
        if not self._snapshots:
            return
        folders = (str(folder) for one in self._offered for folder in Path(one.path).parents)
        digests = {rdf.hex_digest(path): path for path in {*self._places, *folders}}
        for iri, snapshot in self._snapshots.items():
            if snapshot.loader == authority.FACTS:
                yield from self._of_facts(iri, snapshot, digests)
            # A stream of changes, such as Crossref's, has added records that no file has.
            elif snapshot.kind != "dump" or authority.loader(snapshot.loader).lists_at_once:
                yield from self._of_records(iri, snapshot)

    def _of_facts(self, iri: str, snapshot: Snapshot, digests: dict[str, str]) -> Iterator[LoadedFile]:
        """Their release starts with a digest of their path, and one of their bytes."""
        place, contents, *_ = snapshot.release.split()
        same = (one.files[0] for one in self._named[snapshot.file.removesuffix(".gz")])
        path = digests.get(place) or next((one.path for one in same if one.digest == contents), None)
        if not path:
            return
        store, is_folder = facts.Documents(self._writer.store, {}), Path(path).is_dir()
        for name in sorted({store.described(one)["label"] for one in facts.of_snapshots(store.store, [iri])}):
            file = path
            if is_folder:
                # A document's name starts with the folder's, unless that was given as ".".
                inner = Path(path, name.partition("/")[2] or name)
                file = address(Path(path, name) if Path(path, name).exists() and not inner.exists() else inner)
            is_named = snapshot.source != snapshot.file.removesuffix(".gz")
            voice = snapshot.source if is_named else name
            shared = is_folder or is_named
            yield LoadedFile(
                file, file, path, "", authority.FACTS, snapshot.source, iri, shared, name=name, voice=voice
            )

    def _of_records(self, iri: str, snapshot: Snapshot) -> Iterator[LoadedFile]:
        place = self._places.get(snapshot.path) if snapshot.path else self._by_contents(iri, snapshot)
        if not place:
            if not snapshot.path or any(within(one.path, snapshot.path) for one in self._offered):
                self._name_folder(snapshot)
            return
        unchanged = self._is_unchanged(place, snapshot)
        shared = snapshot.source not in (snapshot.loader, place.path.name.removesuffix(".gz"))
        for one in place.files:
            digest, as_of = (one.digest, snapshot.date) if unchanged else ("", "")
            via = address(place.path)
            yield LoadedFile(
                one.path, one.path, via, digest, snapshot.loader, snapshot.source, iri, shared, as_of=as_of
            )

    def _name_folder(self, snapshot: Snapshot) -> None:
        is_one_file = snapshot.loader == "own" and bool(Path(snapshot.source).suffix)
        for one in self._offered:
            if one.file == one.given and snapshot.file in Path(one.path).parent.parts and not is_one_file:
                self._writer.report.remarks.append(
                    f"{one.file}: {snapshot.source} also has records from a folder {snapshot.file}, and it is not known"
                    " which of them came from this file. Load the whole folder to replace them."
                )
                return

    @staticmethod
    def _is_unchanged(place: _Place, snapshot: Snapshot) -> bool:
        return dumps.fingerprint([one.file for one in place.files]) == snapshot.release

    def _by_contents(self, iri: str, snapshot: Snapshot) -> _Place | None:
        """Format 1 kept a file's name and not its path, and other files may have that name."""
        places = self._named[snapshot.file.removesuffix(".gz")]
        if snapshot.loader == "own":
            # In a folder, each of the user's files was a source of its own.
            places = [one for one in self._named[snapshot.source] if one.path.is_file()] or places
        for place in places:
            if self._is_unchanged(place, snapshot):
                return place
        shares = [(self._share(place, iri, snapshot), at) for at, place in enumerate(places)]
        share, best = max(shares, default=(0.0, 0))
        if not share:
            return None
        stored = f"the records that {snapshot.source} got from {snapshot.file}"
        said = f"{places[best].path} has {min(share, 1):.0%} of {stored}"
        if self._is_same_file(share, snapshot):
            self._writer.report.remarks.append(f"{said}, and replaces them.")
            return places[best]
        remark = f"{said}, whose path is not known. Both are kept."
        if snapshot.loader == "own" and share > _SAME_FILE_SHARE:
            remark += f" If they are one file, run `rollback`, and load it with --source {snapshot.source}."
        self._writer.report.remarks.append(remark)
        return None

    def _is_same_file(self, share: float, snapshot: Snapshot) -> bool:
        options = self._options
        if share <= _SAME_FILE_SHARE:
            return False
        # Any two dumps of a source are alike, so another name for this one shows that both are wanted.
        if snapshot.loader != "own" or options.source:
            return options.source in (None, snapshot.source)
        # Two papers' lists may be much alike. So a guess neither removes a record, nor passes the user's trust on.
        is_trusted_anyway = snapshot.authority is None or options.authority is not None or options.complete
        return share >= 1 and is_trusted_anyway

    def _share(self, place: _Place, iri: str, snapshot: Snapshot) -> float:
        """How much of a snapshot a place has. The user's ids, such as ITEM-1, tell nothing, so their titles count."""
        graph, read = reader.Reader(self._writer.store, self._writer.index), list[int]()
        encoding = self._options.encoding
        records = (record for one in place.files for record in _records(one.file, snapshot.loader, encoding, read))
        try:
            if snapshot.loader == "own":
                stored = {titles.key(record.title) or record.doi for _, record in graph.records_of(iri)}
                common = stored & {titles.key(record.title) or record.doi for record in records}
                return len(common) / len(stored) if stored else 1.0
            sample = [rdf.iri("record", snapshot.source, record.id) for record in islice(records, _SAMPLE)]
        except KgVerifyError:
            return 0.0
        found = sum(record.snapshot == iri for record in reader.without_venues(graph.store, sample).values())
        size = sum(one.file.stat().st_size for one in place.files)
        scale = size / max(sum(read), 1) if len(sample) == _SAMPLE else 1
        return found * scale / max(reader.count_of(graph.store, iri), 1)
