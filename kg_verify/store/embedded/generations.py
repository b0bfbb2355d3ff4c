"""A graph's folder: whole generations, a pointer to the current one, and the locks that keep them apart.

Locks are SQLite's, which are shared or exclusive on every platform and end with their process.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
from pyoxigraph import Store

from kg_verify.model import KgVerifyError
from kg_verify.store.embedded import seals

# What a write publishes. Every older format opens as it is.
FORMAT = 2
_POINTER = "current.json"
# A second copy, since after a rollback the newest generation is not the current one.
_SPARE_POINTER = "current.spare"
WRITE_LOCK = "write.lock"
# In place of generations: where a shared graph's servers are.
SHARED = "shared.toml"
_GENERATION = "generation-"
# In a generation. The notes only save time, and the files are the list of those that it was loaded from.
PARTS = STORE, INDEX, NOTES, FILES = "store", "index", "notes", "files"
READ_LOCK = "readers.lock"
# Marks a draft, or a generation that a write has retired. No other is ever deleted.
_DISPOSABLE = "disposable"


class Damaged(KgVerifyError):
    """The graph's own files are at fault."""

    def __init__(self, root: Path, fault: str) -> None:
        super().__init__(f"The graph at {root} is damaged: {fault}. Run `kg-verify repair`.")
        self.root, self.fault = root, fault

    def __reduce__(self) -> tuple[type["Damaged"], tuple[Path, str]]:
        """So that it can come from a worker."""
        return Damaged, (self.root, self.fault)


class Pointer(msgspec.Struct):
    """Generation 0 is no graph."""

    format: int
    generation: int
    previous: int | None = None


class _Versioned(msgspec.Struct):
    format: int


def folder_of(root: Path, number: int) -> Path:
    return root / f"{_GENERATION}{number}"


def _numbers(root: Path) -> list[int]:
    names = (folder.name.removeprefix(_GENERATION) for folder in root.glob(f"{_GENERATION}*"))
    return sorted(int(name) for name in names if name.isdecimal() and name == str(int(name)))


def _has_store(folder: Path) -> bool:
    return (folder / STORE).is_dir() or (folder / seals.SEAL).exists()


def published(root: Path) -> list[int]:
    """The generations that are neither drafts nor retired, oldest first."""
    folders = ((number, folder_of(root, number)) for number in _numbers(root))
    return [number for number, folder in folders if _has_store(folder) and not (folder / _DISPOSABLE).exists()]


def read_pointer(root: Path) -> Pointer:
    file = root / _POINTER
    try:
        text = file.read_bytes()
        if (format := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise KgVerifyError(
                f"The graph at {root} has format {format}, and this kg-verify reads up to {FORMAT}. Upgrade it."
            )
        return msgspec.json.decode(text, type=Pointer)
    except (FileNotFoundError, NotADirectoryError):
        if not published(root):
            return Pointer(FORMAT, 0)
        if file.exists():  # The first write has just ended.
            return read_pointer(root)
        raise Damaged(root, f"{_POINTER} is missing") from None
    except msgspec.DecodeError as error:
        raise Damaged(root, f"{_POINTER} cannot be read ({error})") from error


def spare_pointer(root: Path) -> Pointer | None:
    try:
        return msgspec.json.decode((root / _SPARE_POINTER).read_bytes(), type=Pointer)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def current(root: Path) -> Path | None:
    number = read_pointer(root).generation
    return folder_of(root, number) if number else None


def is_lock(file: Path) -> bool:
    return file.is_file() and not file.stat().st_size


def _lock(file: Path, mode: str, statement: str) -> sqlite3.Connection | None:
    """A connection that holds the lock until it is closed, or None if another holds it."""
    connection = sqlite3.connect(
        f"{file.resolve().as_uri()}?mode={mode}", uri=True, timeout=0, isolation_level=None, check_same_thread=False
    )
    try:
        connection.executescript(statement)
    except sqlite3.DatabaseError as error:
        connection.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return connection


def _being_read(generation: Path) -> bool:
    if not is_lock(generation / READ_LOCK):
        return False
    if lock := _lock(generation / READ_LOCK, "rw", "BEGIN EXCLUSIVE"):
        lock.close()
    return not lock


def holds_graph(root: Path) -> bool:
    return any((root / name).exists() for name in (WRITE_LOCK, _POINTER, SHARED)) or bool(published(root))


def claim(root: Path) -> None:
    """Makes a folder a graph's, unless it is somebody else's."""
    root.mkdir(parents=True, exist_ok=True)
    if not holds_graph(root):
        # Another process may have claimed it meanwhile.
        if set(os.listdir(root)) - {WRITE_LOCK}:
            raise KgVerifyError(f"{root} holds other files and no graph. Name an empty or new folder for the graph.")
        (root / WRITE_LOCK).touch()


def _unlockable(folder: Path) -> Damaged:
    if not folder.is_dir():
        return Damaged(folder.parent, f"{_POINTER} points to {folder.name}, which is missing")
    return Damaged(folder.parent, f"{folder.name}/{READ_LOCK} is missing or cannot be read")


@contextmanager
def pinned(root: Path) -> Iterator[Path | None]:
    """The current generation, if there is one. It stays on disk until the block ends."""
    while number := read_pointer(root).generation:
        folder = folder_of(root, number)
        try:
            lock = _lock(folder / READ_LOCK, "ro", "BEGIN; SELECT * FROM sqlite_master")
        except sqlite3.DatabaseError:
            lock = None
        # The current generation is never removed, so one that is still current once locked is whole.
        if read_pointer(root).generation == number:
            if not lock:
                raise _unlockable(folder)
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


def share_bookkeeping(source: Path, target: Path) -> None:
    """Damaged notes are left behind, since they only save time."""
    seal = seals.read(source)
    if seal and (fault := seals.broken(source, FILES, seal)):
        raise Damaged(source.parent, f"{source.name}/{fault}")
    share(source / FILES, target / FILES)
    if not (seal and seals.broken(source, NOTES, seal)):
        share(source / NOTES, target / NOTES)


def copy(source: Path, target: Path, store: Store | None = None) -> None:
    """Copies a generation at next to no cost. `store` is its store, if that is open for writing."""
    share(source / INDEX, target / INDEX)
    share_bookkeeping(source, target)
    (Store.read_only(str(source / STORE)) if store is None else store).backup(target / STORE)


def _delete(generation: Path) -> None:
    """Only what a write puts there. The mark goes last, so that a later sweep ends what this one could not."""
    for name in (*PARTS, f"{INDEX}.new"):
        shutil.rmtree(generation / name, ignore_errors=True)
    with suppress(OSError):
        for name in (READ_LOCK, seals.SEAL, f"{seals.SEAL}.new"):
            (generation / name).unlink(missing_ok=True)
        if not _has_store(generation):
            (generation / _DISPOSABLE).unlink()
            generation.rmdir()


class Locked:
    """A graph's folder, while no one else writes to it. All that is published through it is one write."""

    def __init__(self, root: Path, before: int) -> None:
        self.root = root
        self._before = before

    @property
    def current(self) -> Path | None:
        return current(self.root)

    def sweep(self) -> None:
        """Removes the drafts and the retired generations that nobody reads, which includes what a killed write left."""
        pointer = read_pointer(self.root)
        for number in _numbers(self.root):
            folder = folder_of(self.root, number)
            if not (folder / _DISPOSABLE).exists():
                continue
            if number in (pointer.generation, pointer.previous):
                (folder / _DISPOSABLE).unlink()
            elif not _being_read(folder):
                _delete(folder)

    @contextmanager
    def draft(self, start: Path | None) -> Iterator[Path]:
        """A copy of a generation to change. It is thrown away unless it is passed to `publish`."""
        folder = folder_of(self.root, max(_numbers(self.root), default=0) + 1)
        try:
            folder.mkdir()
            for name in (_DISPOSABLE, READ_LOCK):
                (folder / name).touch()
            for name in (INDEX, NOTES):
                (folder / name).mkdir()
            if start:
                copy(start, folder)
            yield folder
        finally:
            self.sweep()

    def _write(self, name: str, pointer: Pointer) -> None:
        draft = self.root / f"{name}.new"
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(pointer))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.root / name)

    def point(self, generation: int, previous: int | None) -> None:
        pointer = Pointer(FORMAT, generation, previous)
        self._write(_POINTER, pointer)
        # The write has happened, so a full disk must not make it look as if it had not.
        with suppress(OSError):
            (self.root / _SPARE_POINTER).unlink(missing_ok=True)
            self._write(_SPARE_POINTER, pointer)

    def publish(self, folder: Path, *, final: bool = False) -> None:
        """Makes a draft current. Its store and index must be flushed and closed. A final one cannot be rolled back."""
        old, previous = read_pointer(self.root), None if final else self._before
        seals.write(folder, PARTS, seals.read(folder_of(self.root, old.generation)))
        for number in _numbers(self.root):
            if number in (old.generation, old.previous) and number != previous:
                (folder_of(self.root, number) / _DISPOSABLE).touch()
        self.point(int(folder.name.removeprefix(_GENERATION)), previous)

    def roll_back(self) -> None:
        """Swaps the current generation and the previous one, so that nothing is lost by a mistaken rollback."""
        pointer = read_pointer(self.root)
        if pointer.previous is None:
            raise KgVerifyError(f"The graph at {self.root} has no write to roll back.")
        if pointer.previous and not folder_of(self.root, pointer.previous).is_dir():
            raise _unlockable(folder_of(self.root, pointer.previous))
        self.point(pointer.previous, pointer.generation)


@contextmanager
def write_lock(root: Path) -> Iterator[None]:
    file = root / WRITE_LOCK
    if file.exists() and not is_lock(file):
        raise Damaged(root, f"{WRITE_LOCK} is not an empty file")
    lock = _lock(file, "rwc", "BEGIN EXCLUSIVE")
    if not lock:
        raise KgVerifyError(f"Another process is writing to the graph at {root}. Try again when it has finished.")
    with closing(lock):
        yield


@contextmanager
def locked(root: Path) -> Iterator[Locked]:
    claim(root)
    with write_lock(root):
        graph = Locked(root, read_pointer(root).generation)
        if graph.current and not is_lock(graph.current / READ_LOCK):
            raise _unlockable(graph.current)
        graph.sweep()
        yield graph
