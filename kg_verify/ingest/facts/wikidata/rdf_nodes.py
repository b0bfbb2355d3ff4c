"""Wikidata's RDF, held on disk until an entity's nodes can be put together.

A dump gives each value and reference once, at the first entity that has it, and other tools sort the triples anew.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kg_verify.ingest.facts.wikidata import calendars, wikibase
from kg_verify.ingest.facts.wikidata.wikibase import Rank, Snak, WikiEntity, WikiStatement, WikiValue
from kg_verify.normalise.wikidata_terms import is_id

# The kinds of value that a row may have, besides "@" and a language.
NODE, ADDRESS, BLANK = "node", "address", "blank"
_RANKS: dict[str, Rank] = {"PreferredRank": "preferred", "DeprecatedRank": "deprecated"}
_CACHED_NODES = 1 << 12


class NodeRow(NamedTuple):
    """A triple, shortened. A node is an entity's id or a path such as "value/1f2f", and a term is like "ps:P31"."""

    node: str
    term: str
    value: str
    # For a literal with no language, the end of its datatype.
    kind: str


_Rows = dict[str, list[NodeRow]]


def _simple_value(row: NodeRow) -> WikiValue:
    if row.kind == NODE:
        return wikibase.EntityId(row.value) if is_id(row.value) else wikibase.UNSUPPORTED
    if row.kind == BLANK:
        return wikibase.UNKNOWN
    if row.kind in ("dateTime", "date"):
        return calendars.of_truthy(row.value)
    if row.kind in ("decimal", "integer"):
        return wikibase.WikiQuantity.of(row.value)
    if row.kind.startswith("@"):
        return wikibase.WikiText(row.value, row.kind[1:])
    return wikibase.WikiText(row.value) if row.kind in ("string", ADDRESS) else wikibase.UNSUPPORTED


def _one(rows: _Rows, term: str) -> str:
    return rows[term][0].value if term in rows else ""


class NodeStore:
    def __init__(self) -> None:
        # With no name, SQLite uses a temporary file, and deletes it when it is closed.
        self._db = sqlite3.connect("")
        self._db.execute("PRAGMA journal_mode = OFF")
        self._db.execute("CREATE TABLE rows (node, term, value, kind)")
        self._full_value = lru_cache(_CACHED_NODES)(self._read_full_value)
        self._reference = lru_cache(_CACHED_NODES)(self._read_reference)

    def close(self) -> None:
        self._db.close()

    def add(self, rows: Iterable[NodeRow]) -> None:
        self._db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", rows)

    def note_values(self) -> None:
        """Fixes the nodes that `is_value` is true of."""
        self._db.execute("CREATE TABLE pointed_to (node PRIMARY KEY) WITHOUT ROWID")
        self._db.execute("INSERT OR IGNORE INTO pointed_to SELECT value FROM rows WHERE kind = ?", [NODE])

    def is_value(self, node: str) -> bool:
        return self._db.execute("SELECT 1 FROM pointed_to WHERE node = ?", [node]).fetchone() is not None

    def _rows(self, node: str) -> _Rows:
        found = defaultdict(list)
        for row in dict.fromkeys(map(NodeRow._make, self._db.execute("SELECT * FROM rows WHERE node = ?", [node]))):
            found[row.term].append(row)
        return dict(found)

    def _read_full_value(self, node: str) -> WikiValue | None:
        rows = self._rows(node)
        if "timeValue" in rows and "timePrecision" in rows:
            julian = _one(rows, "timeCalendarModel") == wikibase.JULIAN_CALENDAR
            return calendars.of_rdf(_one(rows, "timeValue"), int(_one(rows, "timePrecision")), julian=julian)
        if "quantityAmount" in rows:
            unit, upper_bound = _one(rows, "quantityUnit"), _one(rows, "quantityUpperBound")
            return wikibase.WikiQuantity.of(_one(rows, "quantityAmount"), unit, upper_bound)
        return None

    def _snaks(self, rows: _Rows, prefix: str) -> Iterator[Snak]:
        """The values under a prefix such as "pq". The node of a time or a quantity, under "pqv", says more."""
        for term, simple in rows.items():
            if term.startswith(f"{prefix}:"):
                property_id = term.partition(":")[2]
                nodes = [self._full_value(row.value) for row in rows.get(f"{prefix}v:{property_id}", ())]
                full = [value for value in nodes if value]
                rest = [_simple_value(row) for row in simple if not full or row.kind == BLANK]
                yield from ((property_id, value) for value in (*full, *rest))

    def _read_reference(self, node: str) -> list[Snak]:
        return list(self._snaks(self._rows(node), "pr"))

    def _statement(self, property_id: str, node: str) -> WikiStatement | None:
        rows = self._rows(node)
        lacking = [row.value for row in rows.get("novalue", ())]
        value = next(
            (value for _, value in self._snaks(rows, "ps")), wikibase.NO_VALUE if property_id in lacking else None
        )
        if value is None:
            return None
        qualifiers = [
            *self._snaks(rows, "pq"),
            *((other, wikibase.NO_VALUE) for other in lacking if other != property_id),
        ]
        references = [snak for row in rows.get("wasDerivedFrom", ()) for snak in self._reference(row.value)]
        rank = _RANKS.get(_one(rows, "rank"), "normal")
        return WikiStatement(property_id, value, rank, tuple(qualifiers), tuple(references))

    def _statements(self, rows: _Rows, property_id: str) -> list[WikiStatement]:
        """The truthy triples repeat the best statements, and count only where those are not given."""
        full = [self._statement(property_id, row.value) for row in rows.get(f"p:{property_id}", ())]
        return [statement for statement in full if statement] or [
            WikiStatement(property_id, _simple_value(row), truthy=True) for row in rows.get(f"wdt:{property_id}", ())
        ]

    def _entity(self, entity_id: str) -> tuple[WikiEntity, list[str]]:
        rows, faults = self._rows(entity_id), []
        entity = WikiEntity(entity_id, modified=_one(rows, "dateModified"))
        entity.is_identifier = _one(rows, "propertyType") == "ExternalId"
        entity.same = [row.value for row in rows.get("sameAs", ())]
        entity.labels = {row.kind[1:]: row.value for row in rows.get("label", ())}
        for row in rows.get("altLabel", ()):
            entity.aliases.setdefault(row.kind[1:], []).append(row.value)
        for property_id in dict.fromkeys(term.partition(":")[2] for term in rows if term.startswith(("p:", "wdt:"))):
            try:
                entity.statements += self._statements(rows, property_id)
            except ValueError as error:
                faults.append(f"the statements of {property_id} on {entity_id} cannot be read ({error})")
        return entity, faults

    def entities(self) -> Iterator[tuple[WikiEntity, list[str]]]:
        """Each with what is wrong with the statements that are left out."""
        self._db.execute("CREATE INDEX by_node ON rows (node)")
        for (node,) in self._db.execute("SELECT DISTINCT node FROM rows WHERE node >= 'P' AND node < 'R'"):
            yield self._entity(node)
