"""A digest of each item in a source's last dump, with what became of it, so that a refresh parses only what changed.

It is a shortcut and holds no facts: without one, a refresh reads every item and gives the same graph.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from kg_verify.ingest.chunks import FILTERED, KEPT, NOT_A_WORK, ParsedChunk
from kg_verify.ingest.coverage import Count
from kg_verify.ingest.framing import Block
from kg_verify.model import Venue
from kg_verify.store.embedded.generations import FORMAT

# The digests of the item's text and of its record's IRI, its place in the tally, its date, and what became of it.
_ROW = np.dtype([("mark", "<i8"), ("number", "<i8"), ("slot", "<i4"), ("date", "<i4"), ("fate", "i1")])
_Slot = tuple[Venue, int, str]


def _column(file: Path, name: str) -> Any:
    return np.load(file.with_suffix(f".{name}.npy"), mmap_mode="r")


def sort_out(file: Path, pieces: Sequence[Block]) -> tuple[bytes, list[tuple[int, Block]]]:
    """The rows of the pieces that the ledger has, and the other pieces with their digests."""
    marks = np.frombuffer(b"".join([blake2b(text, digest_size=8).digest() for _, text in pieces]), "<i8")
    if not file.exists():
        return b"", list(zip(marks.tolist(), pieces, strict=True))
    held = _column(file, "mark")
    rows = np.searchsorted(held, marks).clip(max=len(held) - 1)
    known = held[rows] == marks
    return rows[known].astype("<i8").tobytes(), [(int(marks[i]), pieces[i]) for i in np.flatnonzero(~known).tolist()]


def packed(rows: Sequence[tuple[int, ...]]) -> bytes:
    return np.array(rows, _ROW).tobytes()


def discard(file: Path) -> None:
    for part in file.parent.glob(f"{file.name}*"):
        part.unlink()


class Ledger:
    """Carries a ledger over one load. One of other options, another version or another format is discarded."""

    def __init__(self, file: Path, scratch: sqlite3.Connection, selection: str) -> None:
        self._file, self._db = file, scratch
        self._context = f"{version('kg-verify')} {FORMAT} {selection}"
        scratch.execute("CREATE TABLE IF NOT EXISTS ledger (known, rows, slots)")
        context, _, slots = file.read_bytes().partition(b"\n") if file.exists() else (b"", b"", b"")
        self._old = msgspec.msgpack.decode(slots, type=list[_Slot]) if context.decode() == self._context else None
        if self._old is None:
            discard(file)
        self._known = np.zeros(0 if self._old is None else len(_column(file, "mark")), bool)

    def note(self, outcome: ParsedChunk) -> int:
        """Returns how many items the chunk had that were not parsed."""
        slots = msgspec.msgpack.encode([(count.venue, count.year, count.doi_prefix) for count in outcome.tally])
        self._db.execute("INSERT INTO ledger VALUES (?, ?, ?)", (outcome.known, outcome.rows, slots))
        return len(outcome.known) // 8

    def _kept(self, name: str) -> Any:
        return _column(self._file, name)[self._known] if self._old is not None else np.zeros(0, _ROW[name])

    def unparsed(self) -> tuple[ParsedChunk, int]:
        """What the items that were not parsed would have given, with the number of their records for the entries."""
        for (known,) in self._db.execute("SELECT known FROM ledger"):
            self._known[np.frombuffer(known, "<i8")] = True
        slots, fates, old = self._kept("slot"), self._kept("fate"), self._old or []
        seen, kept = (np.bincount(slots[fates >= fate], minlength=len(old)).tolist() for fate in (FILTERED, KEPT))
        today = int(date.today().strftime("%Y%m%d"))
        newest = str(self._kept("date").max(initial=0, where=self._kept("date") <= today))
        outcome = ParsedChunk(
            tally=[Count(*slot, seen[at], kept[at]) for at, slot in enumerate(old) if seen[at]],
            filtered=sum(seen) - sum(kept),
            not_works=int((fates == NOT_A_WORK).sum()),
            modified=f"{newest[:4]}-{newest[4:6]}-{newest[6:]}" if len(newest) == 8 else "",
        )
        return outcome, sum(kept)

    def unparsed_days(self) -> dict[int, int]:
        """How many of the kept records that were not parsed have each date. To be called after `unparsed`."""
        dates = self._kept("date")
        days, counts = np.unique(dates[(self._kept("fate") == KEPT) & (dates > 0)], return_counts=True)
        return dict(zip(days.tolist(), counts.tolist(), strict=True))

    def missed(self) -> Iterable[int] | None:
        """The stored records whose text was not met again; None if there was no ledger to tell."""
        if self._old is None:
            return None
        return map(int, _column(self._file, "number")[~self._known & (_column(self._file, "fate") == KEPT)])

    def save(self, records: int) -> None:
        """Keeps the ledger if it accounts for each of the source's records, and else discards it."""
        slots = {slot: at for at, slot in enumerate(self._old or [])}
        fresh = []
        for rows, encoded in self._db.execute("SELECT rows, slots FROM ledger"):
            places = [slots.setdefault(slot, len(slots)) for slot in msgspec.msgpack.decode(encoded, type=list[_Slot])]
            fresh.append(np.frombuffer(rows, _ROW).copy())
            fresh[-1]["slot"] = np.array(places or [0])[fresh[-1]["slot"]]

        def column(name: str) -> Any:
            return np.concatenate([self._kept(name), *(rows[name] for rows in fresh)])

        numbers = np.sort(column("number")[column("fate") == KEPT])
        if not records or len(numbers) != records or (numbers[1:] == numbers[:-1]).any():
            discard(self._file)
            return
        order = column("mark").argsort(kind="stable")
        for name in _ROW.names or ():
            values, file = column(name)[order], self._file.with_suffix(f".{name}.npy")
            file.unlink(missing_ok=True)
            np.save(file, values)
        self._file.unlink(missing_ok=True)
        self._file.write_bytes(f"{self._context}\n".encode() + msgspec.msgpack.encode(list(slots)))
