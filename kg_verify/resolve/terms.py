"""How a statement's term stands today: current, former or still to come."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple

from kg_verify.normalise import quantities
from kg_verify.normalise.measures import Day
from kg_verify.resolve.stated import Stated, changing, single
from kg_verify.resolve.votes import Vote
from kg_verify.store.authority import TO_VERIFY
from kg_verify.store.qualifiers import Qualifiers

_ALWAYS: Day = (-inf,)
_FOREVER: Day = (inf,)

# `unsure` is a term that starts or ends in the present year or month, on a day that is not known.
Phase = Literal["current", "unsure", "future", "former"]
Votes = list[Vote[Stated]]


class Stretch(NamedTuple):
    first: Day
    last: Day

    def overlaps(self, other: "Stretch") -> bool:
        return max(self.first, other.first) <= min(self.last, other.last)

    def covers(self, other: "Stretch") -> bool:
        return self.first <= other.first and other.last <= self.last


UNKNOWN = Stretch(_ALWAYS, _FOREVER)


@lru_cache(maxsize=1 << 14)
def days(text: str) -> Stretch:
    """The days that a date may mean: all of them if it is missing, or only a bound such as "before 2010"."""
    value = quantities.parse(text) if text else None
    return Stretch(*value.days) if value and value.dated and not value.bound else UNKNOWN


def today() -> Day:
    return date.today().timetuple()[:3]


def _timed(term: Qualifiers) -> bool:
    return bool(term.start or term.end or term.at or term.ended)


def has_time(vote: Vote[Stated]) -> bool:
    return any(map(_timed, vote.witness.terms))


def _single_terms(votes: Iterable[Vote[Stated]]) -> Votes:
    """A vote for each term."""
    return [
        vote if len(vote.witness.terms) == 1 else vote._replace(witness=vote.witness._replace(terms=(term,)))
        for vote in votes
        for term in vote.witness.terms
    ]


def term_of(vote: Vote[Stated]) -> Qualifiers:
    return vote.witness.terms[0]


def is_count(vote: Vote[Stated]) -> bool:
    """Whether its value is a number, of which a later one takes the place."""
    value = vote.value.value
    return bool(value) and value.kind == "number" and vote.witness.relation.range != "Date"


def replaceable(vote: Vote[Stated]) -> bool:
    """A prize that was won in some year is still won. A population that was counted in some year has changed."""
    return changing(vote.witness.relation) or (is_count(vote) and bool(term_of(vote).at))


def _by_own_dates(term: Qualifiers) -> Phase:
    now, start, end = today(), days(term.start or term.at), days(term.end)
    if start.first > now:
        return "future"
    if end.last < now or (term.ended and not term.end):
        return "former"
    undecided = (term.start and start.last > now) or (term.end and end.first <= now)
    return "unsure" if undecided else "current"


class _LaterWord(NamedTuple):
    """What credible sources say that can put another of a relation's statements in the past."""

    # For each voice, the first day of its latest count, of its latest word on the present, and of its latest term.
    counted: dict[str, Day]
    spoken: dict[str, Day]
    begun: dict[str, Day]
    # For each voice that has a preferred value, the first day of its latest count of one.
    preferred: dict[str, Day]
    # For each value, when a term of it last ended, and in which document.
    ended: dict[object, tuple[Day, str]]


def _later(votes: Votes) -> _LaterWord:
    found = _LaterWord({}, {}, {}, {}, {})
    for vote in votes:
        term, document = term_of(vote), vote.witness.document
        phase = _by_own_dates(term)
        if vote.authority < TO_VERIFY:
            continue
        if phase == "former" and term.end:
            ending = (days(term.end).first, document.iri)
            found.ended[vote.value] = max(found.ended.get(vote.value, ending), ending)
        if phase == "current":
            times = [(found.counted, term.at), (found.spoken, term.at or document.date), (found.begun, term.start)]
            if term.rank == "preferred":
                times.append((found.preferred, term.at))
            for latest, text in times:
                latest[document.voice] = max(latest.get(document.voice, _ALWAYS), days(text).first)
    return found


def _ended_elsewhere(vote: Vote[Stated], later: _LaterWord) -> bool:
    """Whether another document gives the end of a term that this one leaves open."""
    term, document = term_of(vote), vote.witness.document
    end, where = later.ended.get(vote.value, (_ALWAYS, document.iri))
    known_since = days(term.start or term.at or document.date)
    return where != document.iri and not term.end and (known_since == UNKNOWN or known_since.last < end)


def _superseded(vote: Vote[Stated], later: _LaterWord) -> bool:
    """Whether a statement that gives no end has been overtaken by another."""
    term, document = term_of(vote), vote.witness.document

    def by_others(latest: dict[str, Day], text: str) -> bool:
        return any(day > days(text).last for voice, day in latest.items() if voice != document.voice)

    if _ended_elsewhere(vote, later):
        return True
    if not replaceable(vote):
        return False
    only_one = single(vote.witness.relation) or is_count(vote)
    if only_one and document.voice in later.preferred and term.rank != "preferred":
        return True
    if term.at:
        own = later.preferred if term.rank == "preferred" else later.counted
        return own.get(document.voice, _ALWAYS) > days(term.at).last or by_others(later.spoken, term.at)
    # One source that gives two open terms means both: a company may have two heads.
    return only_one and bool(term.start) and by_others(later.begun, document.date or term.start)


def phases(votes: Votes, *, swapped: bool = False) -> list[tuple[Vote[Stated], Phase]]:
    """A vote for each term, with how it stands today. The votes are on one thing's values, unless `swapped`."""
    if not any(_timed(term) or term.rank != "normal" for vote in votes for term in vote.witness.terms):
        return [(vote, "current") for vote in _single_terms(votes)]
    groups: dict[tuple[str, object], Votes] = {}
    for vote in _single_terms(votes):
        groups.setdefault((vote.witness.relation.name, vote.value if swapped else None), []).append(vote)
    found: list[tuple[Vote[Stated], Phase]] = []
    for group in groups.values():
        later = _later(group)
        for vote in group:
            phase = _by_own_dates(term_of(vote))
            found.append((vote, "former" if phase == "current" and _superseded(vote, later) else phase))
    return found


def latest_first(votes: Votes) -> Votes:
    return sorted(
        votes, key=lambda vote: days(term_of(vote).end or term_of(vote).at or term_of(vote).start), reverse=True
    )
