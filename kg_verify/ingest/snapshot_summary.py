"""Works out a snapshot's date, coverage and authority, once all its records have been read."""

from datetime import date

from kg_verify.ingest.coverage import FEW, VenueTally
from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import XmlElements
from kg_verify.ingest.pipeline import SnapshotTotals
from kg_verify.store import authority
from kg_verify.store.snapshots import MetadataWriter

# A source that lost more than this share of its records to damage is not whole.
_MAX_MALFORMED_SHARE = 0.01
# So many of the dates of modification may be wrong.
_MISDATED_SHARE = 0.001


def has_ledger(format: Format) -> bool:
    """Whether a dump is always read whole, and its items can be told apart without parsing them."""
    return authority.loader(format.loader).lists_at_once and isinstance(format.framing, XmlElements)


def _stamps(part: SnapshotTotals) -> dict[str, int]:
    """How many records were last modified on each day, without the days that have not come yet."""
    days = {f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}": count for day, count in part.days.items()}
    today = str(date.today())
    return {day: count for day, count in (dict.fromkeys(part.newest_days, 0) | days).items() if day <= today}


def newest_stamp(part: SnapshotTotals) -> str:
    """The last day on which any record was modified, or nothing."""
    return max(_stamps(part), default="")


def newest(snapshot: str, part: SnapshotTotals, tally: VenueTally) -> str:
    """The newest day that the records vouch for. Its year decides the coverage, so a few records cannot set that."""
    stamps = _stamps(part)
    if not stamps:
        year = date.today().year
        return f"{tally.newest_year(snapshot, year) or year}-01-01"
    total = sum(stamps.values())
    needed = min(max(FEW + 1, _MISDATED_SHARE * total), (total + 1) / 2) if total else 0
    since = 0
    for reached in sorted(stamps, reverse=True):
        since += stamps[reached]
        if since >= needed:
            break
    return max(day for day in stamps if day[:4] <= reached[:4])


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
