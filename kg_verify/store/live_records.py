"""Live records: what look-ups brought. They are kept beside the generations, so they outlast a rollback.

Their file needs no write lock. It holds records and which questions were answered, never verdicts.
Questions are kept as digests only.
"""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from kg_verify.model import KgVerifyError, Record, Snapshot
from kg_verify.store import authority, index, live_entities, rdf
from kg_verify.store.index import Hit, Index
from kg_verify.store.live_entities import LiveEntities

FILE = "journal.sqlite"
# A work that was absent may have appeared since, and one that was present may have been retracted.
EXPIRY = 30 * 86400
# Live records are a source of their own, which a refresh of the dump leaves alone.
_LIVE = "-live"
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS records (number INTEGER PRIMARY KEY AUTOINCREMENT, iri UNIQUE, snapshot, record);
    CREATE INDEX IF NOT EXISTS by_snapshot ON records (snapshot);
    CREATE TABLE IF NOT EXISTS keys (key, number, PRIMARY KEY (key, number)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text);
    CREATE TABLE IF NOT EXISTS answers (question, service, time, found, PRIMARY KEY (question, service)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS spending (service, day, cost, PRIMARY KEY (service, day)) WITHOUT ROWID;
"""
_HITS = "SELECT iri, text FROM records JOIN words ON words.rowid = number"


def loader_of(source: str) -> str:
    return source.removesuffix(_LIVE)


def snapshot(iri: str) -> Snapshot:
    """A live snapshot is one service's replies of one day, as its IRI spells out."""
    source, day = iri.split(":")[-2:]
    loader = authority.FACTS if source == live_entities.SOURCE else loader_of(source)
    return Snapshot(source, loader, "live look-ups", day, f"{day}T00:00:00Z", kind="live")


def today() -> str:
    return time.strftime("%Y-%m-%d", time.gmtime())


def is_expired(when: float) -> bool:
    return when <= time.time() - EXPIRY


def _phrase(word: str) -> str:
    """A word as FTS5 takes it for text, and never for an operator."""
    return '"' + word.replace('"', '""') + '"'


class LiveRecords(Index):
    """A graph's live records, whose file is made if need be. With no folder, they are kept in memory."""

    def __init__(self, root: Path | None) -> None:
        self._file = root / FILE if root else ":memory:"
        with self._explained():
            self._db = sqlite3.connect(self._file, timeout=60, check_same_thread=False)
            self._db.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA}")
        self.entities = LiveEntities(self._db, self._explained)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise KgVerifyError(f"The live records in {self._file} cannot be used: {error}.") from error

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def _find(self, must: Sequence[int | str], should: Sequence[str], limit: int) -> list[Hit]:
        if must and isinstance(must[0], int):
            rows = self._rows(f"{_HITS} JOIN keys USING (number) WHERE key = ?", must[0])
            rows.sort(key=lambda row: -len(set(should).intersection(row[1].split())))
        else:
            words = (" AND " if must else " OR ").join(_phrase(str(word)) for word in must or should)
            rows = self._rows(f"{_HITS} WHERE words MATCH ? ORDER BY rank LIMIT ?", words, limit)
        return [index.hit(*row) for row in rows[:limit]]

    def frequencies(self, words: Collection[str]) -> Mapping[str, int]:
        query = "SELECT count(*) FROM words WHERE words MATCH ?"
        return {word: self._rows(query, _phrase(word))[0][0] for word in words}

    def records(self, iris: Iterable[str]) -> dict[str, Record]:
        query = "SELECT iri, record FROM records WHERE iri IN (SELECT value FROM json_each(?))"
        rows = self._rows(query, msgspec.json.encode(list(iris)).decode())
        return {iri: msgspec.msgpack.decode(record, type=Record) for iri, record in rows}

    def after(self, number: int) -> Iterator[tuple[int, dict[str, Record]]]:
        """The records written after the one with this number, in batches, each with the number of its last."""
        while rows := self._rows("SELECT number, iri FROM records WHERE number > ? ORDER BY 1 LIMIT 2000", number):
            number = rows[-1][0]
            yield number, self.records(iri for _, iri in rows)

    def counts(self) -> dict[str, int]:
        """How many records each snapshot holds. Those of fetched entities hold none."""
        of_entities = {rdf.iri("snapshot", live_entities.SOURCE, day): 0 for day in self.entities.days()}
        return dict(self._rows("SELECT snapshot, count(*) FROM records GROUP BY 1")) | of_entities

    def answers(self, question: str) -> dict[str, bool]:
        """The services that answered a question lately, and whether each had anything."""
        query = "SELECT service, found FROM answers WHERE question = ? AND time > ?"
        return {name: bool(found) for name, found in self._rows(query, rdf.digest(question), time.time() - EXPIRY)}

    @property
    def state(self) -> str:
        return repr(self._rows("SELECT count(*), max(time) FROM answers WHERE time > ?", time.time() - EXPIRY))

    def _forget(self, where: str, value: str) -> None:
        # Numbers are never used again, so a key that is left behind leads nowhere.
        self._db.execute(f"DELETE FROM words WHERE rowid IN (SELECT number FROM records WHERE {where})", (value,))
        self._db.execute(f"DELETE FROM records WHERE {where}", (value,))

    def remember(self, loader: str, records: Sequence[Record], service: str, answers: dict[str, bool]) -> None:
        source = loader + _LIVE
        with self._explained(), self._db as db:
            for record in records:
                iri, record.snapshot = rdf.iri("record", source, record.id), rdf.iri("snapshot", source, today())
                self._forget("iri = ?", iri)
                row = iri, record.snapshot, msgspec.msgpack.encode(record)
                number = db.execute("INSERT INTO records VALUES (NULL, ?, ?, ?)", row).lastrowid
                keys, words = index.filing(record)
                db.executemany("REPLACE INTO keys VALUES (?, ?)", ((key, number) for key in keys))
                db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, words))
            rows = ((rdf.digest(question), service, time.time(), found) for question, found in answers.items())
            db.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    def forget(self, source: str) -> None:
        if source == live_entities.SOURCE:
            self.entities.forget()
        elif source.endswith(_LIVE):
            with self._explained(), self._db as db:
                self._forget("instr(snapshot, ?) = 1", rdf.iri("snapshot", source, ""))
                # Without its records, any answer would read as a miss.
                db.execute("DELETE FROM answers")
                db.execute("INSERT INTO words (words) VALUES ('rebuild')")

    def spend(self, service: str, cost: int) -> int:
        """Adds to what all runs have spent of a service's budget today, and returns that."""
        query = "INSERT INTO spending VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET cost = cost + excluded.cost"
        with self._explained(), self._db as db:
            db.execute(query, (service, today(), cost))
        return int(self._rows("SELECT cost FROM spending WHERE service = ? AND day = ?", service, today())[0][0])


def existing(root: Path) -> LiveRecords | None:
    return LiveRecords(root) if (root / FILE).exists() else None
