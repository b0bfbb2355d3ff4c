"""The finished inputs of a batch, so that a second run can start where the first one stopped."""

import os
import sqlite3
from contextlib import suppress
from hashlib import blake2b, file_digest
from pathlib import Path

import msgspec

from kg_verify.model import KgVerifyError
from kg_verify.readers.folder import InputFolder
from kg_verify.verify.papers.projects import InputReading, PaperInput

# Tells our file from any other SQLite file, which must not be written to.
_APPLICATION = 0x6B677672
# Part of every row's id, so that rows of another layout are never found.
_LAYOUT = 3


class ResumeFile:
    """`context` names the graph's state. A result is reused only for the same bytes in the same context."""

    def __init__(self, file: Path, context: str) -> None:
        self._context = context
        fresh = not file.exists() or not file.stat().st_size
        try:
            self._db = sqlite3.connect(file, isolation_level=None)
            if fresh:
                self._db.executescript(
                    f"PRAGMA application_id = {_APPLICATION}; CREATE TABLE done (id PRIMARY KEY, paper)"
                )
            elif self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise sqlite3.DatabaseError("it holds something else")
        except sqlite3.DatabaseError as error:
            raise KgVerifyError(f"{file} cannot be used to resume a batch: {error}.") from error

    def identify(self, item: PaperInput) -> bytes:
        within = item.path.relative_to(item.root) if item.root else ""
        digest = blake2b(os.fsencode(f"{_LAYOUT}\0{self._context}\0{item.name}\0{within}"))
        with item.path.open("rb") as stream:
            digest.update(file_digest(stream, "blake2b").digest())
        return digest.digest()

    def get(self, identity: bytes, item: PaperInput) -> InputReading | None:
        """Nothing if a file that the paper read or looked for has changed, come or gone."""
        row = self._db.execute("SELECT paper FROM done WHERE id = ?", (identity,)).fetchone()
        reading = msgspec.msgpack.decode(row[0], type=InputReading) if row else None
        folder = InputFolder(item.root or item.path.parent, item.name, None)
        return reading if reading and reading.use and folder.is_as_in(reading.use) else None

    def put(self, identity: bytes, reading: InputReading) -> None:
        with suppress(UnicodeEncodeError):  # A file whose name is in no encoding is read again next time.
            self._db.execute("REPLACE INTO done VALUES (?, ?)", (identity, msgspec.msgpack.encode(reading)))

    def close(self) -> None:
        self._db.close()
