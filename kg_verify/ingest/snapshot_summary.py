"""Works out a snapshot's date, coverage and authority, once all its records have been read."""

from datetime import date

from kg_verify.ingest.coverage import VenueTally
from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import XmlElements
from kg_verify.ingest.pipeline import SnapshotTotals
from kg_verify.store import authority
from kg_verify.store.snapshots import MetadataWriter

# A source that lost more than this share of its records to damage is not whole.
_MAX_MALFORMED_SHARE = 0.01


def has_ledger(format: Format) -> bool:
    """Whether a dump is always read whole, and its items can be told apart without parsing them."""
    return authority.loader(format.loader).lists_at_once and isinstance(format.framing, XmlElements)


def newest(snapshot: str, part: SnapshotTotals, tally: VenueTally) -> str:
    """The newest day that the records vouch for."""
    today = date.today()
    return min(part.modified or f"{tally.newest_year(snapshot, today.year) or today.year}-01-01", str(today))


def is_dump(part: SnapshotTotals) -> bool:
    return part.seen >= authority.loader(part.loader).whole_dump_size


def state_coverage(
    metadata: MetadataWriter,
    snapshot: str,
    part: SnapshotTotals,
    tally: VenueTally,
    day: str,
    *,
    complete: bool,
    only: bool,
) -> int:
    """Returns how many venue-years the snapshot lists in full."""
    loader = authority.loader(part.loader)
    whole = complete or (is_dump(part) and loader.authority >= authority.TO_CONTRADICT)
    sound = whole and part.malformed <= _MAX_MALFORMED_SHARE * part.seen
    years = tally.covered(snapshot, int(day[:4]), loader.lists_in_part) if sound else ()
    return metadata.state_coverage(snapshot, years, only=only)


def state_source(metadata: MetadataWriter, part: SnapshotTotals, given: float | None, *, complete: bool) -> None:
    vouched = any(held.authority is not None for held in metadata.snapshots(part.source).values())
    default = authority.loader(part.loader).complete_authority if complete and not vouched else None
    metadata.state_source(part.source, default if given is None else given)
