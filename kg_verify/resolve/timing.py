"""Which statements speak for the present, for the past, or for the time that a claim names."""

from typing import Literal, NamedTuple

from kg_verify.normalise import quantities
from kg_verify.resolve.stated import Stated, changing
from kg_verify.resolve.terms import (
    UNKNOWN,
    Phase,
    Stretch,
    Votes,
    days,
    has_time,
    is_count,
    phases,
    replaceable,
    term_of,
    today,
)
from kg_verify.resolve.votes import Vote

# A count that is older than this is the latest that is known, but no ground for calling another one wrong.
_YEARS_FRESH = 10


class Timespan(NamedTuple):
    """When something is said to be so, with dates as they are written."""

    start: str = ""
    end: str = ""
    at: str = ""
    # Whether it is said to be over, as "former" says.
    ended: bool = False
    # Which end of the term `at` is: "became" gives its start.
    event: Literal["", "start", "end"] = ""


class When(NamedTuple):
    """The time that a claim is about. With neither field, it is the present."""

    past: bool = False
    period: Timespan | None = None


PRESENT = When()


class Sifted(NamedTuple):
    # The votes that bear their value out at the time.
    holding: Votes
    # Those whose value may be right at the time, so that no other value refutes it.
    possible: Votes
    # Those that can rule another value out.
    excluding: Votes


def _stale(vote: Vote[Stated]) -> bool:
    term = term_of(vote)
    old = days(term.at).last[0] < today()[0] - _YEARS_FRESH
    return old and replaceable(vote) and term.rank != "preferred"


def _at_present(phased: list[tuple[Vote[Stated], Phase]]) -> Sifted:
    current = [vote for vote, phase in phased if phase == "current"]
    # Two measurements of a height differ without either being out of date.
    remeasured = [vote for vote, _ in phased if is_count(vote) and not changing(vote.witness.relation)]
    possible = [vote for vote, phase in phased if phase == "unsure"] + [vote for vote in remeasured if term_of(vote).at]
    return Sifted(current, possible, [vote for vote in current if not _stale(vote)])


def _ever(phased: list[tuple[Vote[Stated], Phase]]) -> Sifted:
    """A value that has changed since does not refute a claim about the past."""
    begun = [vote for vote, phase in phased if phase != "future"]
    terms = [term_of(vote) for vote, _ in phased]
    changes = any(term.start or term.end or term.ended for term in terms) or any(map(replaceable, begun))
    return Sifted(begun, [], [] if changes else begun)


def _certain(vote: Vote[Stated], phase: Phase) -> Stretch:
    """From the day by which a term had surely begun to the one until which it surely lasted. They may be crossed."""
    term = term_of(vote)
    start, end = days(term.start or term.end), days(term.end or term.start)
    if term.start and not term.end and phase == "current":
        # The source knows nothing of the time after its own date.
        return Stretch(start.last, max(start.first, min(today(), days(vote.witness.document.date).last)))
    return Stretch(start.last, end.first)


def _outer(vote: Vote[Stated]) -> Stretch:
    """The days on which it may have held."""
    term = term_of(vote)
    if term.at and is_count(vote):
        return days(term.at)
    return Stretch(days(term.start).first, days(term.end).last)


def _at_point(phased: list[tuple[Vote[Stated], Phase]], asked: Stretch) -> Sifted:
    """A term bears out "in 2006" if it takes in any day of that year, and rules out others if it takes in all."""
    found = Sifted([], [], [])
    for vote, phase in phased:
        term, certain = term_of(vote), _certain(vote, phase)
        point = days(term.at)
        if not has_time(vote) and changing(vote.witness.relation):
            point = days(vote.witness.document.date)
        if asked.covers(point) or (certain.first <= asked.last and certain.last >= asked.first):
            found.holding.append(vote)
        if _outer(vote).overlaps(asked):
            found.possible.append(vote)
        if certain.covers(asked) or (is_count(vote) and days(term.at) == asked):
            found.excluding.append(vote)
    return found


def _same_day(claimed: str, known: str) -> bool:
    ours, theirs = quantities.parse(claimed), quantities.parse(known)
    return not claimed or bool(ours and theirs and quantities.agrees(ours, theirs))


def _at_event(phased: list[tuple[Vote[Stated], Phase]], period: Timespan) -> Sifted:
    """One may join twice, so another date refutes nothing."""
    holding = []
    for vote, phase in phased:
        term = term_of(vote)
        day = term.start if period.event == "start" else term.end
        # Who was the CEO in 2021 need not have become it then.
        if phase != "future" and _same_day(period.at, day or ("" if replaceable(vote) else term.at)):
            holding.append(vote)
    return Sifted(holding, [], [])


def _throughout(phased: list[tuple[Vote[Stated], Phase]], period: Timespan, past: bool) -> Sifted:
    """A term bears out "from 2000 to 2014" if those are its ends. Another's term between them speaks against it."""
    start, end = days(period.start), days(period.end)
    asked = Stretch(start.last, end.first if period.end else today())
    found = Sifted([], [], [])
    reach: dict[object, Stretch] = {}
    for vote, _ in phased:
        outer = _outer(vote)
        first, last = reach.get(vote.value, outer)
        reach[vote.value] = Stretch(min(first, outer.first), max(last, outer.last))
    for vote, phase in phased:
        term, certain = term_of(vote), _certain(vote, phase)
        # "Since 2019" says that it still holds, and so does "is its mayor until 2030".
        lasting = phase == "current" or (past and bool(period.end) and phase != "future")
        if lasting and _same_day(period.start, term.start) and _same_day(period.end, term.end):
            found.holding.append(vote)
        if reach[vote.value].covers(asked):
            found.possible.append(vote)
        # On the day of a handover, both hold.
        if max(certain.first, asked.first) < min(certain.last, asked.last):
            found.excluding.append(vote)
    return found


def sift(votes: Votes, when: When, *, swapped: bool = False) -> Sifted:
    """Each vote that is given back has only the one term that counts."""
    phased, period = phases(votes, swapped=swapped), when.period
    if period is None:
        return _ever(phased) if when.past else _at_present(phased)
    if any(text and days(text) == UNKNOWN for text in (period.start, period.end, period.at)):
        return Sifted([], [], [])
    if period.event:
        return _at_event(phased, period)
    if period.at:
        return _at_point(phased, days(period.at))
    if period.start or period.end:
        return _throughout(phased, period, when.past or period.ended)
    still = {vote.value for vote, phase in phased if phase == "current" and term_of(vote).at}
    return Sifted([vote for vote, phase in phased if phase == "former" and vote.value not in still], [], [])
