"""The verdict on a count, an age, a length of time, or a place among the holders of an office."""

from collections.abc import Iterable
from math import floor, inf

from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities, units
from kg_verify.normalise.measures import Value
from kg_verify.resolve import terms, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.terms import Votes
from kg_verify.verify.claims.solving import counts, figures, offices
from kg_verify.verify.claims.solving.figures import Figure
from kg_verify.verify.claims.solving.graph_questions import Asked
from kg_verify.verify.claims.solving.judged import Judged, borne_out, contradicted
from kg_verify.verify.claims.solving.measuring import Measurer

# The share by which "about" lets a length of time be off.
_ABOUT = 0.1
_MOST_BESIDE = 5


def read(text: str) -> Value | None:
    """The number in words such as "46 years old"."""
    return next((value for _, _, value in quantities.find(text) if value.kind == "number"), None)


def _year() -> units.Unit:
    """It is not a constant, since the first unit that is read loads a slow library."""
    return units.read("years") or units.Unit()


def same_outcome(outcomes: Iterable[bool | None]) -> bool | None:
    distinct = set(outcomes)
    return distinct.pop() if len(distinct) == 1 else None


def by_outcome(outcome: bool | None, found: list[Figure], expected: str) -> Judged:
    votes = list({(vote.witness.fact, vote.witness.terms): vote for one in found for vote in one.votes}.values())
    if outcome is None:
        return Judged(beside=tuple(votes[:_MOST_BESIDE]), reason="The figures do not settle it." if votes else "")
    return borne_out(votes) if outcome else contradicted(votes, expected=expected)


def is_number(claimed: Value, number: float) -> bool | None:
    """The claim's unit is left aside."""
    return quantities.agrees(claimed._replace(unit=("", 1)), Value("number", (number,)))


def lasts(claimed: Value, low: float, high: float) -> bool | None:
    """Whether a length of time that lies between so many years is the claimed one. People round it, or cut it off."""
    measure, size = claimed.unit
    if measure and measure != _year().measure:
        return None
    in_unit = _year().size / size if measure else 1
    low, high, number = low * in_unit, high * in_unit, claimed.parts[0]
    if claimed.until or claimed.bound not in ("", "~"):
        return same_outcome(is_number(claimed, end) for end in (low, high, round(low), round(high)))
    middle = (low + high) / 2
    margin = max(0.5, _ABOUT * number) if claimed.bound else 0.5
    if abs(middle - number) <= (claimed.slack or margin) or (floor(middle) == number and not claimed.slack):
        return True
    return None if low - 2 * margin < number < high + 2 * margin else False


def _is_age(claimed: Value, age: Figure) -> bool | None:
    if claimed.unit[0] and claimed.unit[1] != _year().size:
        return lasts(claimed, age.low, age.high)
    if claimed.bound == "~":
        return lasts(claimed, floor(age.low), floor(age.high))
    # Who is "over 40" may be so by a day.
    years = [*range(floor(age.low), floor(age.high) + 1), *([age.high] if claimed.bound == ">" else [])]
    return same_outcome(is_number(claimed, one) for one in years)


def _is_count(claimed: Value, found: list[Figure]) -> bool | None:
    """The longest list counts. One that may lack some is evidence only against a smaller number."""
    if any(one.value for one in found):
        return same_outcome(quantities.agrees(claimed, one.value) for one in found if one.value)
    listed, limit = max(one.low for one in found), min(one.high for one in found)
    outcome = is_number(claimed, listed)
    if outcome is False:
        could_grow_into = ">" in claimed.bound or (claimed.parts[0] > listed and "<" not in claimed.bound)
        other_source_agrees = any(is_number(claimed, one.low) for one in found)
        return None if other_source_agrees or (could_grow_into and limit != listed) else False
    return None if "<" in claimed.bound and limit == inf else outcome


def judge(knowledge: Knowledge, measurer: Measurer, thing: Referent, asked: Asked, amount: str) -> Judged:
    claimed, measure = read(amount), asked.statement.measure
    if not claimed:
        return Judged(reason=f"“{amount}” is not a number.")
    found = measurer.figures(thing)
    if not found:
        return Judged()
    if measure == "count":
        outcome = _is_count(claimed, found)
        whole = counts.whole_table(knowledge, found) if outcome is None else None
        if whole and is_number(claimed, whole.low):
            return by_outcome(True, [whole], "")
        found = [max(found, key=lambda one: one.low)]
    elif measure == "duration":
        outcome = same_outcome(lasts(claimed, one.low, one.high) for one in found)
        # It may be said of one of several terms.
        single = figures.of_durations(measurer.stated(thing))[1]
        if outcome is False and any(lasts(claimed, one.low, one.high) is not False for one in single):
            outcome = None
    else:
        outcome = same_outcome(_is_age(claimed, one) for one in found)
        # It may be said of a later time that it happened.
        times = {term.at or term.start for vote in measurer.stated(thing) for term in vote.witness.terms} - {""}
        if outcome is False and len(times) > 1:
            outcome = None
    return by_outcome(outcome, found, found[0].text)


def position(knowledge: Knowledge, stated: Votes, asked: Asked) -> Judged:
    """`stated` are the votes for the holder's terms."""
    claimed = str(asked.statement.position)
    each = [vote for vote, _ in terms.phases(stated)]
    numbered = [(vote, offices.ordinals(knowledge, vote)) for vote in each]
    counting = {vote.witness.document.iri for vote, found in numbered if found}
    for vote, found in numbered:
        # "The 44th president" stays so when the term is over.
        holds = not asked.when.period or timing.sift([vote], asked.when).holding
        for number, cells in found:
            if number == claimed:
                return borne_out([vote, *cells]) if holds else Judged(beside=(vote,))
    unnumbered = any(vote.witness.document.iri in counting and not found for vote, found in numbered)
    numbers = sorted({number for _, found in numbered for number, _ in found})
    if unnumbered or not numbers or claimed.startswith("-") or not all(map(str.isdecimal, numbers)):
        return Judged(
            beside=tuple(each[:_MOST_BESIDE]), reason="The graph does not number its holders." if each else ""
        )
    against = [one for vote, found in numbered for _, cells in found for one in (vote, *cells)]
    return contradicted(against, expected=" and ".join(numbers))
