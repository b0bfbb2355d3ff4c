"""Entities that were fetched from Wikidata, and the searches that found them. They share the live records' file."""

import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import msgspec

from kg_verify.store import rdf

SOURCE = "wikidata-live"
# All that comes from Wikidata, loaded or fetched, speaks with this voice.
VOICE = "Wikidata"
_TABLES = ("entities", "entity_terms", "entity_properties", "entity_searches")
# They are made by the first write, so that an older file still opens where it cannot be written to.
_SCHEMA = """
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entities (iri PRIMARY KEY, time, whole, edited, links, quads);
    CREATE INDEX IF NOT EXISTS entities_by_time ON entities (time);
    CREATE TABLE IF NOT EXISTS entity_terms (term, iri, PRIMARY KEY (term, iri)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS terms_by_entity ON entity_terms (iri);
    CREATE TABLE IF NOT EXISTS entity_properties (iri PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS entity_searches (name PRIMARY KEY, time, iris, complete);
    CREATE INDEX IF NOT EXISTS searches_by_time ON entity_searches (time);
    COMMIT;
"""
# So many of the entities that have a name or a value are read for it.
_MOST_FILED = 200


class EntityCopy(NamedTuple):
    """What is known of a kept entity without reading its facts."""

    time: float
    # Whether its statements were fetched, and not only its names.
    whole: bool
    # The day of its last edit, if known.
    edited: str
    # For each property that it has, the entities among the values and their qualifiers.
    links: dict[str, list[str]]


class FetchedEntity(NamedTuple):
    copy: EntityCopy
    # Its document and the keys of its names, in N-Quads. Empty if Wikidata has no such entity.
    quads: bytes
    # The keys and values that it is found by, as a query writes them.
    terms: frozenset[str]
    properties: frozenset[str]


class Namesakes(NamedTuple):
    """The answer to a search for a name."""

    time: float
    iris: list[str]
    # Whether no other entity has the name.
    complete: bool


class LiveEntities:
    def __init__(self, db: sqlite3.Connection, explained: Callable[[], AbstractContextManager[None]]) -> None:
        self._db, self._explained = db, explained

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            made = self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'entities'").fetchall()
            return self._db.execute(query, values).fetchall() if made else []

    @property
    def version(self) -> tuple[float, ...]:
        """Changes with every write. Empty if nothing is kept."""
        rows = self._rows("SELECT max(time) FROM entities UNION ALL SELECT max(time) FROM entity_searches")
        return tuple(latest for [latest] in rows if latest)

    def days(self) -> list[str]:
        """Those on which something was fetched."""
        day = "SELECT date(time, 'unixepoch') FROM"
        return [found for [found] in self._rows(f"{day} entities UNION {day} entity_searches")]

    def count(self) -> int:
        return sum(count for [count] in self._rows("SELECT count(*) FROM entities WHERE length(quads)"))

    def search(self, name: str) -> Namesakes | None:
        query = "SELECT time, iris, complete FROM entity_searches WHERE name = ?"
        for when, iris, complete in self._rows(query, rdf.digest(name.casefold())):
            return Namesakes(when, iris.split(), bool(complete))
        return None

    def copy(self, iri: str) -> EntityCopy | None:
        for when, whole, edited, links in self._rows(
            "SELECT time, whole, edited, links FROM entities WHERE iri = ?", iri
        ):
            return EntityCopy(when, bool(whole), edited, msgspec.json.decode(links))
        return None

    def quads(self, iri: str) -> bytes:
        rows = self._rows("SELECT quads FROM entities WHERE iri = ? AND length(quads)", iri)
        return b"".join(zlib.decompress(packed) for [packed] in rows)

    def filed_under(self, terms: Iterable[str]) -> list[str]:
        query = "SELECT iri FROM entity_terms WHERE term = ? LIMIT ?"
        return [iri for term in terms for [iri] in self._rows(query, term, _MOST_FILED)]

    def properties(self) -> Collection[str]:
        return [iri for [iri] in self._rows("SELECT iri FROM entity_properties")]

    def remember(self, entities: Mapping[str, FetchedEntity], searches: Mapping[str, Namesakes]) -> None:
        """All of it or none."""
        with self._explained(), self._db as db:
            db.executescript(_SCHEMA)
            for iri, (copy, quads, terms, properties) in entities.items():
                links, packed = msgspec.json.encode(copy.links), quads and zlib.compress(quads)
                row = iri, copy.time, copy.whole, copy.edited, links, packed
                db.execute("REPLACE INTO entities VALUES (?, ?, ?, ?, ?, ?)", row)
                db.execute("DELETE FROM entity_terms WHERE iri = ?", (iri,))
                db.executemany("INSERT INTO entity_terms VALUES (?, ?)", ((term, iri) for term in terms))
                db.executemany("REPLACE INTO entity_properties VALUES (?)", ((one,) for one in properties))
            for name, found in searches.items():
                answer = rdf.digest(name.casefold()), found.time, " ".join(found.iris), found.complete
                db.execute("REPLACE INTO entity_searches VALUES (?, ?, ?, ?)", answer)

    def forget(self) -> None:
        with self._explained(), self._db as db:
            db.executescript(_SCHEMA)
            for table in _TABLES:
                db.execute(f"DELETE FROM {table}")
