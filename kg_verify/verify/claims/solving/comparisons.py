"""The verdict on how one thing's figure stands to another's."""

from kg_verify.language.statements import Comparison
from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities
from kg_verify.normalise.measures import Value
from kg_verify.resolve.terms import term_of
from kg_verify.verify.claims.solving import amounts
from kg_verify.verify.claims.solving.figures import DATE, YEARS, Figure
from kg_verify.verify.claims.solving.judged import Judged
from kg_verify.verify.claims.solving.measuring import Measurer

_PARTS_OF_DATE = {"year": 1, "month": 2, "day": 3}
# Counts of different years that are closer than this share may lie either way round at any one time.
_CLOSE = 0.05
# The share by which a difference may be rounded.
_ROUNDED = 0.1
_MOST_FIGURES = 30


def _counted_apart(ours: Figure, theirs: Figure) -> bool:
    years = {term_of(vote).at[:4] for one in (ours, theirs) for vote in one.votes if one.value}
    return ours.scale != DATE and len(years) > 1 and abs(ours.low - theirs.low) < _CLOSE * abs(ours.low)


def exceeds(ours: Figure, theirs: Figure) -> bool | None:
    if _counted_apart(ours, theirs):
        return None
    if ours.low > theirs.high:
        return True
    # Two equal measurements may differ in a digit that is not given. Two equal counts do not.
    return False if ours.high < theirs.low or (ours.high == theirs.low and not ours.value) else None


def _same(ours: Figure, theirs: Figure, precision: str) -> bool | None:
    if ours.scale == DATE and ours.value and theirs.value and ours.value.span == theirs.value.span == 1:
        given = min(len(ours.value.parts), len(theirs.value.parts))
        wanted = _PARTS_OF_DATE.get(precision, given)
        if ours.value.parts[: min(given, wanted)] == theirs.value.parts[: min(given, wanted)]:
            return True if given >= wanted else None
        # "At the same time" may mean within a year.
        return False if precision or abs(ours.low - theirs.low) > 1 else None
    if ours.scale == YEARS:
        return amounts.same_outcome(int(a) == int(b) for a in (ours.low, ours.high) for b in (theirs.low, theirs.high))
    if ours.low == ours.high == theirs.low == theirs.high:
        return True
    return False if exceeds(ours, theirs) or exceeds(theirs, ours) else None


def _differs_by(larger: Figure, smaller: Figure, claimed: Value) -> bool | None:
    low, high = larger.low - smaller.high, larger.high - smaller.low
    if larger.scale in (DATE, YEARS):
        return amounts.lasts(claimed, low, high)
    measure = larger.value.unit[0] if larger.value else ""
    if claimed.unit[0] != measure or claimed.zero:
        return None
    outcome = amounts.same_outcome(
        quantities.agrees(claimed, Value("number", (end,), (measure, 1))) for end in (low, high)
    )
    number = claimed.parts[0] * claimed.unit[1]
    return None if outcome is False and abs(low - number) <= _ROUNDED * number else outcome


def _holds(ours: Figure, theirs: Figure, comparison: Comparison) -> bool | None:
    if comparison.order == "same":
        return _same(ours, theirs, comparison.precision)
    larger, smaller = (ours, theirs) if comparison.order == "more" else (theirs, ours)
    outcome = exceeds(larger, smaller)
    if not (outcome and comparison.by):
        return outcome
    difference = amounts.read(comparison.by)
    return _differs_by(larger, smaller, difference) if difference else None


def _narrowest(found: list[Figure]) -> list[Figure]:
    """A day says more than the year that it lies in, and a whole list more than a part of it."""
    return [
        one
        for one in found
        if not any(
            other.scale == one.scale and other[:2] != one[:2] and one.low <= other.low and other.high <= one.high
            for other in found
        )
    ]


def judge(measurer: Measurer, subject: Referent, other: Referent, comparison: Comparison) -> Judged:
    """It is decided only if all the sources' figures give the same outcome."""
    ours, theirs = (_narrowest(measurer.figures(thing)[:_MOST_FIGURES]) for thing in (subject, other))
    pairs = [(one, rival) for one in ours for rival in theirs if one.scale == rival.scale]
    if not pairs:
        found = amounts.by_outcome(None, ours + theirs, "")
        if ours and theirs:
            return found._replace(reason="The figures are not known to be in the same unit.")
        return found._replace(reason=f"The graph has no such figure for {(other if ours else subject).name}.")
    outcome = amounts.same_outcome(_holds(one, rival, comparison) for one, rival in pairs)
    found = amounts.by_outcome(outcome, [figure for pair in pairs for figure in pair], "")
    if found.verdict == "unknown":
        return found
    return found._replace(reason=f"{subject.name}: {pairs[0][0].text}. {other.name}: {pairs[0][1].text}.")
