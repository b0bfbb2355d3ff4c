"""People's decisions and the weights learned from them, kept beside the generations.

The file needs no write lock, and outlasts a rollback. No decision is ever deleted from it.
"""

import hashlib
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from kg_verify.model import Claim, Decision, KgVerifyError, Result, Weights

FILE = "reviews.sqlite"
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS decisions (id PRIMARY KEY, subject, time, withdrawn, decision);
    CREATE INDEX IF NOT EXISTS by_subject ON decisions (subject);
    CREATE TABLE IF NOT EXISTS weights (number INTEGER PRIMARY KEY, weights);
"""
_FIELDS = ("title", "authors", "year", "venue", "volume", "pages", "doi", "arxiv", "pmid", "url")
_DETAILS = ("unread_year", "issue", "article_number", "pmcid")
_PRONOUN = re.compile(r"(?i)\b(?:it|its|he|his|she|her|they|their|this|these)\b")


def text_of(shown: Result | Claim) -> str:
    return shown.text if isinstance(shown, Claim) else shown.reference.raw or shown.reference.title or ""


def subject_of(shown: Result | Claim) -> str:
    """The same only for the same reference or claim: case, spacing, a last full stop and an entry's key aside."""
    if isinstance(shown, Claim):
        # With a pronoun or a label, the same words are another claim in another place.
        meant = _PRONOUN.search(shown.text) or (shown.heading and ":" in shown.text)
        words = ["claim", shown.text, *sorted({part.subject or "" for part in shown.parts if meant})]
    elif (cited := shown.reference).type and (cited.title or cited.doi):
        words = ["entry", *(str(getattr(cited, field)) for field in _FIELDS)]
    else:
        words = ["text", cited.raw]
    plain = (" ".join(unicodedata.normalize("NFC", word).lower().split()).rstrip(".") for word in words)
    return hashlib.sha256("\n".join(plain).encode(errors="replace")).hexdigest()[:32]


def has_changed(decided: Result | Claim, shown: Result | Claim) -> bool:
    """Whether an entry no longer has a detail that it had when it was decided on. A subject leaves details out."""
    if isinstance(decided, Claim) or isinstance(shown, Claim) or not shown.reference.type:
        return False
    then, now = (
        {field: getattr(one.reference, field) for field in _DETAILS} | one.reference.other_fields
        for one in (decided, shown)
    )
    return any(value and value != now.get(field) for field, value in then.items())


class Reviews:
    """Each call opens the file anew, so it sees what any process has decided."""

    def __init__(self, root: Path | None) -> None:
        self._file = root / FILE if root else None

    @property
    def exist(self) -> bool:
        return bool(self._file and self._file.exists() and self._file.stat().st_size)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        if not self._file:
            raise KgVerifyError("The sample graph keeps no decisions.")
        try:
            with closing(sqlite3.connect(self._file, timeout=60)) as db, db:
                db.executescript(_SCHEMA)
                yield db
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise KgVerifyError(f"The decisions in {self._file} cannot be used: {error}.") from error

    def _select(self, where: str, *values: str) -> list[tuple[str, Decision]]:
        if not self.exist:
            return []
        with self._opened() as db:
            query = f"SELECT subject, withdrawn, decision FROM decisions WHERE {where} ORDER BY time, rowid"
            return [
                (subject, msgspec.structs.replace(msgspec.json.decode(decision, type=Decision), withdrawn=withdrawn))
                for subject, withdrawn, decision in db.execute(query, values)
            ]

    def decisions(self) -> list[Decision]:
        return [decision for _, decision in self._select("true")]

    def standing(self, subjects: Iterable[str] | None = None) -> dict[str, Decision]:
        """The latest decision on each subject that is not withdrawn."""
        if subjects is None:
            return dict(self._select("withdrawn IS NULL"))
        among = "withdrawn IS NULL AND subject IN (SELECT value FROM json_each(?))"
        return dict(self._select(among, msgspec.json.encode(list(subjects)).decode()))

    def with_values(self) -> list[Decision]:
        """The standing decisions that give a field's right value, oldest first."""
        valued = "withdrawn IS NULL AND json_extract(CAST(decision AS TEXT), '$.ruling.values') != '{}'"
        found = self._select(valued)
        standing = self.standing(subject for subject, _ in found) if found else {}
        return [decision for subject, decision in found if standing.get(subject) == decision]

    def add(self, decisions: Iterable[Decision]) -> int:
        """Returns how many were new, or newly withdrawn."""
        query = """INSERT INTO decisions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET withdrawn = excluded.withdrawn
            WHERE withdrawn IS NULL AND excluded.withdrawn NOT NULL"""
        rows = [(one.id, subject_of(one.shown), one.when, one.withdrawn, msgspec.json.encode(one)) for one in decisions]
        with self._opened() as db:
            return db.executemany(query, rows).rowcount

    def withdraw(self, id: str, when: str) -> None:
        if not (found := self._select("id = ?", id)):
            raise KgVerifyError(f"There is no decision {id!r}.")
        self.add([msgspec.structs.replace(found[0][1], withdrawn=when)])

    def weights(self) -> Weights:
        if not self.exist:
            return Weights()
        with self._opened() as db:
            row = db.execute("SELECT weights FROM weights ORDER BY number DESC").fetchone()
            return msgspec.json.decode(row[0], type=Weights) if row else Weights()

    def adopt(self, weights: Weights) -> None:
        with self._opened() as db:
            db.execute("INSERT INTO weights VALUES (NULL, ?)", (msgspec.json.encode(weights),))

    def undo(self) -> None:
        with self._opened() as db:
            if not db.execute("DELETE FROM weights WHERE number = (SELECT max(number) FROM weights)").rowcount:
                raise KgVerifyError("Nothing has been learned, so there is nothing to undo.")
