"""The part of a load that runs side by side: from a chunk of a file to entries for the writer."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from kg_verify.ingest import dumps
from kg_verify.ingest.chunks import FILTERED, KEPT, NOT_A_WORK, ParsedChunk
from kg_verify.ingest.coverage import Count
from kg_verify.ingest.formats import BAD_ITEM, Format, Malformed
from kg_verify.ingest.framing import XmlElements
from kg_verify.ingest.options import Selection
from kg_verify.ingest.tidy import finish
from kg_verify.model import KgVerifyError, Record, Venue
from kg_verify.store import rdf
from kg_verify.store.writer import prepare

NO_VENUE = Venue("")
_log = logging.getLogger(__name__)


class ParseJob(NamedTuple):
    format: Format
    source: str
    snapshot: str
    selection: Selection
    as_of: str = ""
    # Deletions before this day were applied by an earlier run.
    since: str = ""
    # Whether stored records that no longer pass the filters are to go.
    prune: bool = False
    # Whether the dump replaces what is stored, even records that look newer.
    overrule: bool = False
    # The ledger's file, if one is kept. Items that it already has are not parsed.
    ledger: Path | None = None
    # The encoding that the user named, and the one that was guessed for the chunk's file.
    encoding: str | None = None
    guessed_encoding: str = ""


class Whole(NamedTuple):
    """In place of a chunk: a file that the worker reads itself."""

    file: Path


class _Chunk:
    def __init__(self, job: ParseJob) -> None:
        self._job, self.outcome = job, ParsedChunk(guessed_encoding=job.guessed_encoding)
        self._slots: dict[tuple[Venue, int, str], int] = {}
        self._prefix = rdf.iri("record", job.source) + ":"
        self._citations = any(options.citations for options in job.selection)
        self._abstracts = any(options.abstracts or options.text for options in job.selection)
        self._filters = job.selection if all(options.filtered for options in job.selection) else ()

    def _count(self, key: tuple[Venue, int, str], seen: int, kept: int) -> int:
        tally = self.outcome.tally
        if (slot := self._slots.setdefault(key, len(tally))) == len(tally):
            tally.append(Count(*key))
        tally[slot].seen += seen
        tally[slot].kept += kept
        return slot

    def _record(self, record: Record) -> tuple[int, int, int, int]:
        job, outcome, subject = self._job, self.outcome, self._prefix + rdf.encoded(record.id)
        kept = not self._filters or any(options.keeps(record) for options in self._filters)
        slot = self._count((record.venue or NO_VENUE, record.year or 0, record.doi.partition("/")[0]), 1, kept)
        outcome.modified = max(outcome.modified, record.modified)
        date = int(record.modified.replace("-", "") or 0)
        if not kept:
            outcome.filtered += 1
            outcome.unwanted += [subject] if job.prune else ()
            return 0, slot, date, FILTERED
        record.snapshot = job.snapshot
        record.cites = record.cites if self._citations else ()
        record.abstract = record.abstract if self._abstracts else ""
        outcome.entries.append(entry := prepare(subject, record, job.as_of))
        return entry.number, slot, date, KEPT

    def take(self, line: int, item: Any) -> tuple[int, int, int, int] | None:
        """Returns the item's row in a ledger, unless it is more than one record or less than sound."""
        outcome = self.outcome
        if isinstance(item, Malformed):
            outcome.malformed.append((line, item.reason))
            return None
        try:
            found = [finish(one) if isinstance(one, Record) else one for one in self._job.format.convert(item)]
        except BAD_ITEM as error:
            _log.debug("The item on line %d cannot be read", line, exc_info=True)
            plain = type(error) is ValueError
            outcome.malformed.append(
                (line, str(error) if plain else f"unexpected content ({type(error).__name__}: {error})")
            )
            return None
        row = None if found else (0, 0, 0, NOT_A_WORK)
        for stated in found:
            if isinstance(stated, Record):
                row = self._record(stated)
            elif isinstance(stated, Venue):
                self._count((stated, 0, ""), 0, 1)
            elif not stated.date or stated.date >= self._job.since:
                outcome.deleted.append(self._prefix + rdf.encoded(stated.id))
        outcome.not_works += not found or isinstance(found[0], Venue)
        return row if len(found) < 2 else None


def split(job: ParseJob, member: dumps.Member) -> Iterator[tuple[ParseJob, Any]]:
    """A file's chunks, each with its job."""
    for chunk in job.format.framing.split(member):
        yield job._replace(guessed_encoding=member.guessed_encoding), chunk


def process(job: ParseJob, chunk: Any) -> list[bytes]:
    """One `ParsedChunk` in MessagePack, which crosses between processes several times faster than a pickle."""
    work, framing = _Chunk(job), job.format.framing
    if job.ledger and isinstance(framing, XmlElements):
        from kg_verify.ingest import ledger

        work.outcome.known, fresh = ledger.sort_out(job.ledger, framing.pieces(chunk))
        items = framing.parsed(chunk, (piece for _, piece in fresh))
        rows = [(mark, *row) for (mark, _), item in zip(fresh, items, strict=True) if (row := work.take(*item))]
        work.outcome.rows = ledger.packed(rows)
    else:
        for line, item in framing.items(chunk):
            work.take(line, item)
    return [msgspec.msgpack.encode(work.outcome)]


def process_file(job: ParseJob, whole: Whole) -> list[bytes]:
    if not whole.file.is_file():
        raise KgVerifyError(f"{whole.file}: a worker cannot see it. Put the dump at a path that all of them share.")
    members = dumps.members(whole.file, job.encoding)
    return [parsed for member in members for work in split(job, member) for parsed in process(*work)]
