"""A thing's number, date, age or length of term, as the range that the sources leave open."""

from collections.abc import Iterator
from datetime import date
from math import floor
from typing import NamedTuple

from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities
from kg_verify.normalise.measures import Day, Value
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes, term_of
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.resolve.votes import Vote
from kg_verify.verify.claims.solving import held_values
from kg_verify.verify.claims.solving.graph_questions import Meaning

# The scales of dates and of lengths of time, both in years, and that of counts.
DATE, YEARS, COUNT = "date", "years", "count"
# Their bare numbers count heads or things, and so compare between sources.
_COUNTING = {"population", "employees", "students", "academic-staff", "members", "floors", "pages"}
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
DAYS_IN_YEAR = sum(_DAYS_IN_MONTH)


class Figure(NamedTuple):
    low: float
    high: float
    # Only figures with the same scale compare. A bare number's is its column, since its unit is not known.
    scale: object
    text: str
    votes: Votes
    value: Value | None = None


def _in_years(day: Day) -> float:
    """Every year is taken for a leap year, so that an anniversary is a whole number of years later."""
    year, month, day_of_month = day[0], int(day[1]), day[2]
    passed = sum(_DAYS_IN_MONTH[: month - 1]) + min(day_of_month, _DAYS_IN_MONTH[month - 1]) - 1
    return year + passed / DAYS_IN_YEAR


def of_date(text: str, votes: Votes) -> Figure | None:
    value = quantities.parse(text)
    if not value or not value.dated or value.bound:
        return None
    if value.padded and value.parts[2:] == (1,):
        value = value._replace(parts=value.parts[: 1 if value.parts[1] == 1 else 2])
    first, last = map(_in_years, value.days)
    return Figure(first - value.slack, last + value.slack, DATE, text, votes, value)


def of_vote(vote: Vote[Stated]) -> Figure | None:
    value, witness = vote.value.value, vote.witness
    if not value or value.bound or value.kind == "time":
        return None
    if value.kind != "number" or witness.relation.range == "Date":
        return of_date(vote.value.name, [vote])
    measure, size = value.unit
    scale: object = measure
    if witness.relation.name in _COUNTING and not measure:
        scale = COUNT
    elif not measure:
        # Truthy data has dropped the units, so that its numbers compare with nothing.
        unsure = witness.sentence or term_of(vote).rank == "best"
        scale = witness.fact if unsure else witness.column
    low, high = (number * size + value.zero for number in (value.parts[0], (value.until or value.parts)[0]))
    # Numbers that were rounded to millions may lie either way round.
    slack = value.slack * size if value.slack >= 1 else 0
    return Figure(low - slack, high + slack, scale, vote.value.name, [vote], value)


def of_values(knowledge: Knowledge, thing: Referent, meaning: Meaning, when: When) -> list[Figure]:
    """A figure that changes is the latest one, unless a time is named."""
    votes = held_values.of(knowledge, thing, [meaning], when if when.period else PRESENT).votes
    return [figure for figure in map(of_vote, votes) if figure]


def of_starts(stated: Votes) -> list[Figure]:
    """When it first happened or began, by each source that says so."""
    first: dict[str, Figure] = {}
    for vote, _ in terms.phases(stated):
        figure = of_date(term_of(vote).at or term_of(vote).start, [vote])
        voice = vote.witness.document.voice
        if figure and not (term_of(vote).at and terms.replaceable(vote)):
            first[voice] = min(first.get(voice, figure), figure, key=lambda one: one.low)
    return list(first.values())


def today() -> Figure:
    now = _in_years(terms.today())
    return Figure(now, now, DATE, date.today().isoformat(), [])


def between(start: Figure, end: Figure) -> Figure:
    low, high = round(end.low - start.high, 9), round(end.high - start.low, 9)
    least, most = floor(low), floor(high)
    text = f"{least} years" if least == most else f"{least} to {most} years"
    return Figure(low, high, YEARS, text, start.votes + end.votes)


def _lengths(stated: Votes) -> Iterator[tuple[str, Figure | None]]:
    for vote, phase in terms.phases(stated):
        term = term_of(vote)
        start, end = of_date(term.start, [vote]), of_date(term.end, [])
        if phase == "current":
            end = today()
        if terms.has_time(vote):
            yield vote.witness.document.iri, between(start, end) if start and end else None


def of_durations(stated: Votes) -> tuple[list[Figure], list[Figure]]:
    """How long it held in all, by each document that dates all its terms, and how long each term was."""
    by_document: dict[str, list[Figure | None]] = {}
    for document, length in _lengths(stated):
        by_document.setdefault(document, []).append(length)
    totals, single = [], []
    for lengths in by_document.values():
        known = [length for length in lengths if length]
        if len(known) == len(lengths):
            low, high = sum(one.low for one in known), sum(one.high for one in known)
            votes = [vote for one in known for vote in one.votes]
            totals.append(Figure(low, high, YEARS, f"{(low + high) / 2:.1f} years", votes))
            single += known
    return totals, single
