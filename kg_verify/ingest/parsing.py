"""The part of a load that runs side by side: from a chunk of a file to entries for the writer."""

from typing import Any, NamedTuple

import msgspec

from kg_verify.graph import rdf
from kg_verify.graph.writer import Entry, prepare
from kg_verify.ingest.coverage import Count
from kg_verify.ingest.formats import Format, Malformed
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.tidy import finish
from kg_verify.model import Venue

NO_VENUE = Venue("")


class Job(NamedTuple):
    format: Format
    source: str
    snapshot: str
    options: LoadOptions


class Outcome(msgspec.Struct):
    entries: list[Entry] = []
    tally: list[Count] = []
    malformed: list[tuple[int, str]] = []
    filtered: int = 0
    not_works: int = 0
    modified: str = ""


def process(job: Job, chunk: Any) -> bytes:
    """An `Outcome` in MessagePack, which crosses between processes several times faster than a pickle."""
    outcome, options = Outcome(), job.options
    tally: dict[tuple[Venue, int, str], Count] = {}

    def count(*key: Any) -> Count:
        return tally.get(key) or tally.setdefault(key, Count(*key))

    as_of, prefix = str(options.as_of or ""), rdf.iri("record", job.source)
    for line, item in job.format.framing.items(chunk):
        if isinstance(item, Malformed):
            outcome.malformed.append((line, item.reason))
            continue
        try:
            found = [stated if isinstance(stated, Venue) else finish(stated) for stated in job.format.convert(item)]
        except Exception as error:  # Whatever one record does to a loader, the others are still wanted.
            reason = (
                str(error) if type(error) is ValueError else f"unexpected content ({type(error).__name__}: {error})"
            )
            outcome.malformed.append((line, reason))
            continue
        outcome.not_works += all(isinstance(stated, Venue) for stated in found)
        for record in found:
            if isinstance(record, Venue):
                count(record, 0, "").kept += 1
                continue
            kept = options.keeps(record)
            outcome.modified = max(outcome.modified, record.modified)
            counts = count(record.venue or NO_VENUE, record.year or 0, record.doi.partition("/")[0])
            counts.seen += 1
            counts.kept += kept
            if not kept:
                outcome.filtered += 1
                continue
            record.snapshot = job.snapshot
            record.cites = record.cites if options.citations else ()
            record.abstract = record.abstract if options.abstracts else ""
            outcome.entries.append(prepare(f"{prefix}:{rdf.encoded(record.id)}", record, as_of))
    outcome.tally = list(tally.values())
    return msgspec.msgpack.encode(outcome)
