"""A graph's folder: whole generations, a pointer to the current one, and the locks that keep them apart.

Locks are SQLite's, which are shared or exclusive on every platform and end with their process.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from pyoxigraph import Store

from kg_verify.model import KgVerifyError

# What a write publishes. Every older format opens as it is.
FORMAT = 2
_POINTER = "current.json"
_WRITE_LOCK = "write.lock"
_READ_LOCK = "readers.lock"
_GENERATION = "generation-"
# In a generation: what is derived from its inputs, and only saves time.
NOTES = "notes"
# In a generation: the list of the files that it was loaded from.
FILES = "files"
# In place of generations: where a shared graph's servers are.
SHARED = "shared.toml"


class _Pointer(msgspec.Struct):
    """Generation 0 is no graph."""

    format: int = FORMAT
    generation: int = 0
    previous: int | None = None


def _pointer(root: Path) -> _Pointer:
    try:
        pointer = msgspec.json.decode((root / _POINTER).read_bytes(), type=_Pointer)
    except (FileNotFoundError, NotADirectoryError):
        return _Pointer()
    except msgspec.DecodeError as error:
        raise KgVerifyError(f"{root / _POINTER} is damaged: {error}") from error
    if pointer.format > FORMAT:
        raise KgVerifyError(
            f"The graph at {root} has format {pointer.format}, and this kg-verify reads up to {FORMAT}. Upgrade it."
        )
    return pointer


def _folder(root: Path, number: int) -> Path:
    return root / f"{_GENERATION}{number}"


def current(root: Path) -> Path | None:
    number = _pointer(root).generation
    return _folder(root, number) if number else None


def _lock(file: Path, mode: str, statement: str) -> sqlite3.Connection | None:
    """A connection that holds the lock until it is closed, or None if another holds it."""
    connection = sqlite3.connect(
        f"{file.resolve().as_uri()}?mode={mode}", uri=True, timeout=0, isolation_level=None, check_same_thread=False
    )
    try:
        connection.executescript(statement)
    except sqlite3.OperationalError as error:
        connection.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return connection


def _being_read(generation: Path) -> bool:
    if not (generation / _READ_LOCK).exists():
        return False
    if lock := _lock(generation / _READ_LOCK, "rw", "BEGIN EXCLUSIVE"):
        lock.close()
    return not lock


def claim(root: Path) -> None:
    """Makes a folder a graph's, unless it is somebody else's."""
    root.mkdir(parents=True, exist_ok=True)
    if not {_WRITE_LOCK, _POINTER, SHARED} & (names := set(os.listdir(root))):
        if names:
            raise KgVerifyError(f"{root} holds other files and no graph. Name an empty or new folder for the graph.")
        (root / _WRITE_LOCK).touch()


@contextmanager
def pinned(root: Path) -> Iterator[Path | None]:
    """The current generation, if there is one. It stays on disk until the block ends."""
    while number := _pointer(root).generation:
        folder = _folder(root, number)
        try:
            lock = _lock(folder / _READ_LOCK, "ro", "BEGIN; SELECT * FROM sqlite_master")
        except sqlite3.OperationalError:
            lock = None
        # The current generation is never removed, so one that is still current once locked is whole.
        if _pointer(root).generation == number:
            if not lock:
                raise KgVerifyError(f"The graph at {root} cannot be read: {folder} is missing or not readable.")
            with closing(lock):
                yield folder
            return
        if lock:
            lock.close()
    yield None


def share(source: Path, target: Path) -> None:
    """Links the files of one folder into another. Nothing that uses them changes a file in place."""
    target.mkdir(parents=True, exist_ok=True)
    for file in source.iterdir() if source.is_dir() else ():
        if file.suffix != ".lock":
            try:
                os.link(file, target / file.name)
            except OSError:  # FAT and some network drives have no hard links.
                shutil.copy(file, target)


def copy(source: Path, target: Path, store: Store | None = None) -> None:
    """Copies a generation at next to no cost. `store` is its store, if that is open for writing."""
    for name in ("index", NOTES, FILES):
        share(source / name, target / name)
    (Store.read_only(str(source / "store")) if store is None else store).backup(target / "store")


class Locked:
    """A graph's folder, while no one else writes to it. All that is published through it is one write."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._before = _pointer(root).generation

    @property
    def current(self) -> Path | None:
        return current(self.root)

    def sweep(self) -> None:
        """Removes the generations that nothing points to or reads, which includes what a killed write left."""
        pointer = _pointer(self.root)
        for folder in self.root.glob(f"{_GENERATION}*"):
            kept = folder.name in (f"{_GENERATION}{pointer.generation}", f"{_GENERATION}{pointer.previous}")
            if not kept and not _being_read(folder):
                shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def draft(self, start: Path | None) -> Iterator[Path]:
        """A copy of a generation to change. It is thrown away unless it is passed to `publish`."""
        names = (folder.name.removeprefix(_GENERATION) for folder in self.root.glob(f"{_GENERATION}*"))
        folder = _folder(self.root, max((int(name) for name in names if name.isdecimal()), default=0) + 1)
        try:
            for name in ("index", NOTES):
                (folder / name).mkdir(parents=True)
            (folder / _READ_LOCK).touch()
            if start:
                copy(start, folder)
            yield folder
        finally:
            self.sweep()

    def _point(self, pointer: _Pointer) -> None:
        draft = self.root / f"{_POINTER}.new"
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(pointer))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.root / _POINTER)

    def publish(self, folder: Path, *, final: bool = False) -> None:
        """Makes a draft current. Its store and index must be flushed and closed. A final one cannot be rolled back."""
        self._point(_Pointer(FORMAT, int(folder.name.removeprefix(_GENERATION)), None if final else self._before))

    def roll_back(self) -> None:
        """Swaps the current generation and the previous one, so that nothing is lost by a mistaken rollback."""
        pointer = _pointer(self.root)
        if pointer.previous is None:
            raise KgVerifyError(f"The graph at {self.root} has no write to roll back.")
        self._point(_Pointer(FORMAT, pointer.previous, pointer.generation))


@contextmanager
def locked(root: Path) -> Iterator[Locked]:
    claim(root)
    lock = _lock(root / _WRITE_LOCK, "rwc", "BEGIN EXCLUSIVE")
    if not lock:
        raise KgVerifyError(f"Another process is writing to the graph at {root}. Try again when it has finished.")
    with closing(lock):
        folder = Locked(root)
        folder.sweep()
        yield folder
