"""Keeps how far a long write has got, so that the same write, started again, goes on from there."""

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from kg_verify.store.embedded import generations
from kg_verify.store.embedded.draft_writer import DraftWriter
from kg_verify.store.writer import Writer

SECONDS = 120.0
_FOLDER = "unfinished"
_SCRATCH = "scratch.sqlite"


def _last(root: Path) -> tuple[str, int, bytes]:
    file = root / _FOLDER / _SCRATCH
    if file.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(file)) as db:
            for task, number, state in db.execute("SELECT * FROM checkpoint"):
                return task, number, state
    return "", 0, b""


def interrupted(root: Path) -> str:
    """The write that can be resumed, if any."""
    return _last(root)[0]


def discard(root: Path) -> None:
    """Leaves any files that are not a checkpoint's."""
    folder = root / _FOLDER
    for file in sorted(folder.glob(f"{_SCRATCH}*")):
        file.unlink()
    for draft in folder.glob("*"):
        if draft.name.isdecimal() and (draft / generations.INDEX).is_dir():
            shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


class Checkpoints:
    """A checkpoint is a copy of the draft, and a commit of the scratch tables that names it.

    `task` must differ between any two writes that may end differently.
    """

    def __init__(self, root: Path, task: str) -> None:
        self._folder, self._task, self._due = root / _FOLDER, task, time.monotonic() + SECONDS
        last, self._number, self.state = _last(root)
        if last != task:
            self._number, self.state = 0, b""
            discard(root)
            self._folder.mkdir(exist_ok=True)
        self.scratch = sqlite3.connect(self._folder / _SCRATCH)
        self.scratch.executescript(
            "PRAGMA cache_size = -300000; CREATE TABLE IF NOT EXISTS checkpoint (task PRIMARY KEY, number, state)"
        )

    def close(self) -> None:
        self.scratch.close()

    @property
    def draft(self) -> Path | None:
        return self._folder / str(self._number) if self._number else None

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, writer: Writer, state: bytes) -> None:
        """The writer must be settled."""
        assert isinstance(writer, DraftWriter) and writer.folder
        old, new = self.draft, self._folder / str(self._number + 1)
        shutil.rmtree(new, ignore_errors=True)
        writer.store.flush()
        generations.copy(writer.folder, new, writer.store)
        with self.scratch:
            self.scratch.execute("REPLACE INTO checkpoint VALUES (?, ?, ?)", (self._task, self._number + 1, state))
        self._number, self._due = self._number + 1, time.monotonic() + SECONDS
        if old:
            shutil.rmtree(old)
