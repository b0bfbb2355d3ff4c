"""What can be said of a snapshot once all its records have been read."""

from datetime import date

from kg_verify.graph import authority
from kg_verify.graph.facts import Facts
from kg_verify.ingest.coverage import Tally
from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import XmlElements
from kg_verify.ingest.pipeline import Part

# A source that lost more than this share of its records to damage is not whole.
_MAX_MALFORMED_SHARE = 0.01


def has_ledger(format: Format) -> bool:
    """Whether a dump is always read whole, and its items can be told apart without parsing them."""
    return authority.loader(format.loader).lists_at_once and isinstance(format.framing, XmlElements)


def newest(snapshot: str, part: Part, tally: Tally) -> str:
    """The newest day that the records vouch for."""
    today = date.today()
    return min(part.modified or f"{tally.newest_year(snapshot, today.year) or today.year}-01-01", str(today))


def is_dump(part: Part) -> bool:
    return part.seen >= authority.loader(part.loader).whole_dump_size


def state_coverage(
    facts: Facts, snapshot: str, part: Part, tally: Tally, day: str, *, complete: bool, only: bool
) -> int:
    """Returns how many venue-years the snapshot lists in full."""
    loader = authority.loader(part.loader)
    whole = complete or (is_dump(part) and loader.authority >= authority.TO_CONTRADICT)
    sound = whole and part.malformed <= _MAX_MALFORMED_SHARE * part.seen
    years = tally.covered(snapshot, int(day[:4]), loader.lists_in_part) if sound else ()
    return facts.state_coverage(snapshot, years, only=only)


def state_source(facts: Facts, part: Part, given: float | None, *, complete: bool) -> None:
    vouched = any(held.authority is not None for held in facts.snapshots(part.source).values())
    default = authority.loader(part.loader).complete_authority if complete and not vouched else None
    facts.state_source(part.source, default if given is None else given)
