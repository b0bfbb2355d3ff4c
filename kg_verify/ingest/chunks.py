"""What a worker sends back for one chunk of a dump."""

import msgspec

from kg_verify.ingest.coverage import Count
from kg_verify.store.writer import PreparedRecord

# What became of an item, in a ledger's rows.
NOT_A_WORK, FILTERED, KEPT = range(3)


class ParsedChunk(msgspec.Struct):
    entries: list[PreparedRecord] = []
    deleted: list[str] = []
    unwanted: list[str] = []
    tally: list[Count] = []
    malformed: list[tuple[int, str]] = []
    filtered: int = 0
    not_works: int = 0
    modified: str = ""
    guessed_encoding: str = ""
    # For the ledger: the rows that were met again, and the new ones.
    known: bytes = b""
    rows: bytes = b""
