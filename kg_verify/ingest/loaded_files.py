"""The list of files that a graph was loaded from, with the records that each gave.

It lies beside the store, since only loads read it. A snapshot that it does not list is *unlisted*: one from format 1,
from a refresh, or from another machine of a shared graph.
"""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from kg_verify.ingest import dumps
from kg_verify.model import KgVerifyError, Snapshot
from kg_verify.store import reader
from kg_verify.store.embedded import generations
from kg_verify.store.writer import Writer

# Ends the name of a file that stands for a database. Wherever it lies, it is the same file.
DATABASE = ".neo4j"
_LIST = "list.json"
_NUMBERS = ".numbers"


def address(path: Path) -> str:
    """What tells a file or folder from all others, however it was spelled."""
    return path.name if path.name.endswith(DATABASE) else str(path.resolve())


def within(path: str, place: str) -> bool:
    """Whether an address is that of `place`, or lies in it."""
    return path == place or path.startswith((place.rstrip("/") + "/", place + os.sep))


class OfferedFile(NamedTuple):
    """A file of this load."""

    file: Path
    # The file or folder that the user named.
    given: Path
    path: str
    # The path with its symbolic links left in, since they may point elsewhere next time.
    spelled: str
    digest: str

    @classmethod
    def of(cls, file: Path, given: Path) -> "OfferedFile":
        path = address(file)
        return cls(file, given, path, os.path.abspath(file) if os.path.isabs(path) else path, dumps.digest([file]))


class LoadedFile(msgspec.Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """What one loader took from one file."""

    path: str
    spelled: str
    # The folder that it was loaded with, or else its own path.
    via: str
    # Of its bytes. Empty if they are not known.
    digest: str
    loader: str
    source: str
    snapshot: str
    # Whether its source is for other files too, because the user named it or it is named after the folder.
    shares_source: bool = False
    # Of records: the file with the digests of their IRIs. With none, they may be any of the snapshot's.
    numbers: str = ""
    # Of records: what ends their ids, where another of the user's files in the source may have the same ones.
    suffix: str = ""
    # Of records: the date that the user gave.
    as_of: str = ""
    # Of facts: the name and the voice of their document, and the options that they were read with.
    name: str = ""
    voice: str = ""
    options: str = ""

    @property
    def is_missing(self) -> bool:
        """Only a local file can be known to be."""
        return os.path.isabs(self.path) and not os.path.exists(self.path)


class _Stored(msgspec.Struct):
    files: list[LoadedFile] = []
    # The release of each snapshot. If it has another now, something else has written to it.
    releases: dict[str, str] = {}


class FileList:
    """In the draft generation, or in `root` for a shared graph. With neither, nothing is kept."""

    def __init__(self, writer: Writer, root: Path | None) -> None:
        home = writer.folder or root
        self._writer, self._folder = writer, home / generations.FILES if home else None
        self._stored = _Stored()
        if self._folder and (file := self._folder / _LIST).exists():
            try:
                self._stored = msgspec.json.decode(file.read_bytes(), type=_Stored)
            except msgspec.DecodeError as error:
                raise KgVerifyError(f"{file} is damaged ({error}). Delete it, and load the files again.") from error
        self.snapshots: dict[str, Snapshot] = dict(reader.snapshots_in(writer.store))
        current = {iri for iri, held in self.snapshots.items() if self._stored.releases.get(iri) == held.release}
        self.files = [file for file in self._stored.files if file.snapshot in current]

    def numbers(self, file: LoadedFile) -> bytes:
        """Eight bytes for each of its records."""
        assert self._folder
        stored = self._folder / (file.numbers + _NUMBERS)
        return stored.read_bytes() if stored.exists() else b""

    def keep_numbers(self, name: str, numbers: bytes) -> None:
        """`name` must differ between any two lists, since generations share these files."""
        if numbers and self._folder and not (file := self._folder / (name + _NUMBERS)).exists():
            self._folder.mkdir(exist_ok=True)
            _write(file, numbers)

    def save(self, files: Iterable[LoadedFile]) -> None:
        """To be called once the snapshots are stated."""
        if not self._folder:
            return
        held = reader.snapshots_in(self._writer.store)
        listed = sorted((file for file in files if file.snapshot in held), key=lambda file: (file.path, file.loader))
        stored = _Stored(listed, {file.snapshot: held[file.snapshot].release for file in listed})
        if stored == self._stored:
            return
        self._folder.mkdir(exist_ok=True)
        _write(self._folder / _LIST, msgspec.json.encode(stored))
        used = {file.numbers for file in listed}
        for file in self._folder.glob(f"*{_NUMBERS}"):
            if file.stem not in used:
                file.unlink()
        self._writer.metadata.changed = True

    def forget(self, snapshots: Collection[str]) -> None:
        self.save(file for file in self.files if file.snapshot not in snapshots)


def _write(file: Path, data: bytes) -> None:
    """Never in place, since another generation may have a link to the file."""
    draft = file.with_suffix(".new")
    draft.write_bytes(data)
    draft.replace(file)
