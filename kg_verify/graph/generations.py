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

FORMAT = 1
_POINTER = "current.json"
_WRITE_LOCK = "write.lock"
_READ_LOCK = "readers.lock"
_GENERATION = "generation-"


class _Pointer(msgspec.Struct):
    format: int
    generation: int = 0


def _current(root: Path) -> int | None:
    try:
        pointer = msgspec.json.decode((root / _POINTER).read_bytes(), type=_Pointer)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        raise KgVerifyError(f"{root / _POINTER} is damaged: {error}") from error
    if pointer.format != FORMAT:
        raise KgVerifyError(
            f"The graph at {root} has format {pointer.format}, and this kg-verify reads {FORMAT}. Upgrade it."
        )
    return pointer.generation


def _folder(root: Path, number: int) -> Path:
    return root / f"{_GENERATION}{number}"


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


def exists(root: Path) -> bool:
    return _current(root) is not None


def pin(root: Path) -> tuple[Path, sqlite3.Connection]:
    """The current generation, and a lock that keeps it on disk until closed."""
    while (number := _current(root)) is not None:
        folder = _folder(root, number)
        try:
            lock = _lock(folder / _READ_LOCK, "ro", "BEGIN; SELECT * FROM sqlite_master")
        except sqlite3.OperationalError:
            lock = None
        # The current generation is never removed, so one that is still current once locked is whole.
        if _current(root) == number:
            if not lock:
                raise KgVerifyError(f"The graph at {root} cannot be read: {folder} is missing or not readable.")
            return folder, lock
        if lock:
            lock.close()
    raise KgVerifyError(
        f"There is no graph at {root}. Either build one with `kg-verify load PATH…`,\n"
        "or try the bundled sample with `--sample`."
    )


def _sweep(root: Path) -> None:
    """Removes generations that are neither current nor being read, which includes what a killed write left."""
    current = _current(root)
    for folder in root.glob(f"{_GENERATION}*"):
        if folder.name != f"{_GENERATION}{current}" and (lock := _lock(folder / _READ_LOCK, "rwc", "BEGIN EXCLUSIVE")):
            lock.close()
            shutil.rmtree(folder, ignore_errors=True)


def _link(source: Path, target: Path) -> None:
    """Shares a generation's files, which neither engine changes in place."""
    Store.read_only(str(source / "store")).backup(target / "store")
    for file in (source / "index").iterdir():
        if file.suffix != ".lock":
            try:
                os.link(file, target / "index" / file.name)
            except OSError:  # FAT and some network drives have no hard links.
                shutil.copy(file, target / "index")


@contextmanager
def draft(root: Path, *, empty: bool = False) -> Iterator[Path]:
    """A copy of the current generation to change. It is thrown away unless it is passed to `publish`."""
    root.mkdir(parents=True, exist_ok=True)
    if not (root / _WRITE_LOCK).exists() and not exists(root) and any(root.iterdir()):
        raise KgVerifyError(f"{root} holds other files and no graph. Name an empty or new folder for the graph.")
    lock = _lock(root / _WRITE_LOCK, "rwc", "BEGIN EXCLUSIVE")
    if not lock:
        raise KgVerifyError(f"Another process is writing to the graph at {root}. Try again when it has finished.")
    with closing(lock):
        _sweep(root)
        current = _current(root)
        folder = _folder(root, (current or 0) + 1)
        try:
            (folder / "index").mkdir(parents=True)
            (folder / _READ_LOCK).touch()
            if current and not empty:
                _link(_folder(root, current), folder)
            yield folder
        finally:
            _sweep(root)


def publish(folder: Path) -> None:
    """Makes a draft current. Its store and index must be flushed and closed."""
    pointer = folder.parent / f"{_POINTER}.new"
    with pointer.open("wb") as file:
        file.write(msgspec.json.encode(_Pointer(FORMAT, int(folder.name.removeprefix(_GENERATION)))))
        file.flush()
        os.fsync(file.fileno())
    pointer.replace(folder.parent / _POINTER)
