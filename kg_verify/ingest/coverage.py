"""Counts a load's records by venue and year, and decides which of those it lists in full."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from statistics import median

import msgspec

from kg_verify.model import Venue
from kg_verify.normalise import venues
from kg_verify.store.snapshots import CoveredYear

# A year with less than this share of the usual count in its nearest years is taken to be listed in part.
_PLAUSIBLE_SHARE = 0.5
_NEIGHBOURS = 4
# Fewer records than this never date a snapshot, if it has others.
FEW = 3
# So many records of a year show that it has begun, however large the other years are.
_MANY = 50


class Count(msgspec.Struct, array_like=True, gc=False):
    """The records of one venue, year and DOI prefix. Year 0 stands for none."""

    venue: Venue
    year: int
    doi_prefix: str
    seen: int = 0
    kept: int = 0


def _entity(encoded: bytes) -> str | None:
    """What a venue's spellings are counted together under; None for what is never listed in full."""
    identity = venues.identify_venue(msgspec.msgpack.decode(encoded, type=Venue))
    if identity.track or identity.kind in ("Repository", "Series") or not identity.phrases:
        return None
    return identity.ids[0] if identity.ids else f"~{identity.phrases[0]}"


class VenueTally:
    """Kept on disk, since Crossref has millions of venues."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._db = scratch
        scratch.create_function("entity", 1, _entity)
        scratch.execute(
            "CREATE TABLE IF NOT EXISTS tally (snapshot, venue, year, prefix, seen, kept,"
            " PRIMARY KEY (snapshot, venue, year, prefix)) WITHOUT ROWID"
        )

    def add(self, snapshot: str, counts: Iterable[Count]) -> None:
        self._db.executemany(
            "INSERT INTO tally VALUES (?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET seen = seen + excluded.seen, kept = kept + excluded.kept",
            ((snapshot, msgspec.msgpack.encode(c.venue), c.year, c.doi_prefix, c.seen, c.kept) for c in counts),
        )

    def newest_year(self, snapshot: str, limit: int) -> int | None:
        """The newest year that the records have reached. Any listing has some that are forthcoming or misdated."""
        query = "SELECT year, sum(seen) FROM tally WHERE snapshot = ? AND year BETWEEN 1 AND ? GROUP BY 1 ORDER BY 1"
        years: list[tuple[int, int]] = self._db.execute(query, (snapshot, limit)).fetchall()
        since = 0
        while len(years) > 1:
            year, records = years.pop()
            since += records
            usual = max(count for _, count in years[-_NEIGHBOURS:])
            if since >= max(FEW, min(_PLAUSIBLE_SHARE * usual, _MANY)):
                return year
        return years[0][0] if years else None

    def later_than(self, snapshot: str, year: int) -> int:
        query = "SELECT total(seen) FROM tally WHERE snapshot = ? AND year > ?"
        return int(self._db.execute(query, (snapshot, year)).fetchone()[0])

    def venues(self) -> Iterator[list[Venue]]:
        """The venues of the records that were kept, in batches."""
        rows = self._db.execute("SELECT DISTINCT venue FROM tally WHERE kept")
        while batch := [msgspec.msgpack.decode(row[0], type=Venue) for row in islice(rows, 5000)]:
            yield [venue for venue in batch if venue.name]

    def covered(self, snapshot: str, open_year: int, in_part: Iterable[str]) -> Iterator[CoveredYear]:
        """The years that are closed, plausibly whole, and that no filter cut into."""
        rows = self._db.execute(
            # With max(), SQLite takes the other columns from the same row: the commonest spelling.
            "SELECT entity(venue) AS name, year, sum(seen), sum(kept), venue, max(seen),"
            " group_concat(DISTINCT nullif(prefix, '')) FROM tally"
            " WHERE snapshot = ? AND year BETWEEN 1 AND ? GROUP BY name, year ORDER BY name, year",
            (snapshot, open_year - 1),
        )
        for name, group in groupby(rows, key=lambda row: row[0]):
            if name is None or name in in_part:
                continue
            years = list(group)
            for _, year, seen, kept, encoded, _, prefixes in years:
                others = sorted((abs(row[1] - year), row[2]) for row in years if row[1] != year)[:_NEIGHBOURS]
                if kept == seen >= _PLAUSIBLE_SHARE * median([count for _, count in others] or [0]):
                    venue = msgspec.msgpack.decode(encoded, type=Venue)
                    prefix = prefixes if prefixes and "," not in prefixes else None
                    yield CoveredYear(venue, venues.identify_venue(venue).keys, year, seen, prefix)
