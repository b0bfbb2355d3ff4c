"""The finished inputs of a batch, so that a second run can start where the first one stopped."""

import sqlite3
from hashlib import blake2b, file_digest
from pathlib import Path

import msgspec

from kg_verify.model import KgVerifyError, Paper
from kg_verify.verify.papers.inputs import PaperInput

# Tells our file from any other SQLite file, which must not be written to.
_APPLICATION = 0x6B677672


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
        digest = blake2b(f"{self._context}\0{item.name}".encode(errors="replace"))
        for part in filter(Path.is_file, item.parts):
            with part.open("rb") as stream:
                digest.update(file_digest(stream, "blake2b").digest())
        return digest.digest()

    def get(self, identity: bytes) -> Paper | None:
        row = self._db.execute("SELECT paper FROM done WHERE id = ?", (identity,)).fetchone()
        return row and msgspec.msgpack.decode(row[0], type=Paper)

    def put(self, identity: bytes, paper: Paper) -> None:
        self._db.execute("REPLACE INTO done VALUES (?, ?)", (identity, msgspec.msgpack.encode(paper)))

    def close(self) -> None:
        self._db.close()
