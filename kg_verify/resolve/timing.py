"""Which statements speak for the present, for the past, or for the time that a claim names."""

from collections.abc import Iterable
from datetime import date
from math import inf
from typing import Literal, NamedTuple

from kg_verify.language.logic import Period
from kg_verify.normalise import quantities
from kg_verify.normalise.measures import Day
from kg_verify.resolve.stated import Stated, changing, single
from kg_verify.resolve.votes import Vote
from kg_verify.store.authority import TO_VERIFY
from kg_verify.store.qualifiers import Qualifiers

# A count that is older than this is the latest that is known, but no ground for calling another one wrong.
_YEARS_FRESH = 10
_ALWAYS: Day = (-inf,)
_FOREVER: Day = (inf,)

# `unsure` is a term that starts or ends in the present year or month, on a day that is not known.
Phase = Literal["current", "unsure", "future", "former"]
Votes = list[Vote[Stated]]


class When(NamedTuple):
    """The time that a claim is about. With neither field, it is the present."""

    past: bool = False
    period: Period | None = None


PRESENT = When()


class Stretch(NamedTuple):
    first: Day
    last: Day

    def overlaps(self, other: "Stretch") -> bool:
        return max(self.first, other.first) <= min(self.last, other.last)

    def covers(self, other: "Stretch") -> bool:
        return self.first <= other.first and other.last <= self.last


_UNKNOWN = Stretch(_ALWAYS, _FOREVER)


class Sifted(NamedTuple):
    # The votes that bear their value out at the time.
    holding: Votes
    # Those whose value may be right at the time, so that no other value refutes it.
    possible: Votes
    # Those that can rule another value out.
    excluding: Votes


def _days(text: str) -> Stretch:
    """The days that a date may mean: all of them if it is missing, or only a bound such as "before 2010"."""
    value = quantities.parse(text) if text else None
    return Stretch(*value.days) if value and value.dated and not value.bound else _UNKNOWN


def _today() -> Day:
    return date.today().timetuple()[:3]


def _timed(term: Qualifiers) -> bool:
    return bool(term.start or term.end or term.at or term.ended)


def has_time(vote: Vote[Stated]) -> bool:
    return any(map(_timed, vote.witness.terms))


def _single_terms(votes: Iterable[Vote[Stated]]) -> Votes:
    """A vote for each term."""
    return [
        vote._replace(witness=vote.witness._replace(terms=(term,))) for vote in votes for term in vote.witness.terms
    ]


def _term(vote: Vote[Stated]) -> Qualifiers:
    return vote.witness.terms[0]


def _is_count(vote: Vote[Stated]) -> bool:
    """Whether its value is a number, of which a later one takes the place."""
    value = vote.value.value
    return bool(value) and value.kind == "number" and vote.witness.relation.range != "Date"


def _replaceable(vote: Vote[Stated]) -> bool:
    """A prize that was won in some year is still won. A population that was counted in some year has changed."""
    return changing(vote.witness.relation) or (_is_count(vote) and bool(_term(vote).at))


def _by_own_dates(term: Qualifiers) -> Phase:
    today, start, end = _today(), _days(term.start or term.at), _days(term.end)
    if start.first > today:
        return "future"
    if end.last < today or (term.ended and not term.end):
        return "former"
    undecided = (term.start and start.last > today) or (term.end and end.first <= today)
    return "unsure" if undecided else "current"


class _Later(NamedTuple):
    """What credible sources say that can put another of a relation's statements in the past."""

    # For each voice, the first day of its latest count, of its latest word on the present, and of its latest term.
    counted: dict[str, Day]
    spoken: dict[str, Day]
    begun: dict[str, Day]
    # The voices that give a value as the preferred one.
    preferring: set[str]
    # For each value, when a term of it last ended, and who says so.
    ended: dict[object, tuple[Day, str]]


def _later(votes: Votes) -> _Later:
    found = _Later({}, {}, {}, set(), {})
    for vote in votes:
        term, document = _term(vote), vote.witness.document
        phase = _by_own_dates(term)
        if vote.authority < TO_VERIFY:
            continue
        if phase == "former" and term.end:
            ending = (_days(term.end).first, document.voice)
            found.ended[vote.value] = max(found.ended.get(vote.value, ending), ending)
        if phase == "current":
            times = [(found.counted, term.at), (found.spoken, term.at or document.date), (found.begun, term.start)]
            for latest, text in times:
                latest[document.voice] = max(latest.get(document.voice, _ALWAYS), _days(text).first)
            if term.rank == "preferred":
                found.preferring.add(document.voice)
    return found


def _superseded(vote: Vote[Stated], later: _Later) -> bool:
    """Whether a statement that gives no end has been overtaken by another."""
    term, document = _term(vote), vote.witness.document

    def by_others(latest: dict[str, Day], text: str) -> bool:
        return any(day > _days(text).last for voice, day in latest.items() if voice != document.voice)

    end, ender = later.ended.get(vote.value, (_ALWAYS, document.voice))
    known_since = _days(term.start or term.at or document.date)
    if ender != document.voice and not term.end and (known_since == _UNKNOWN or known_since.last < end):
        return True
    if not _replaceable(vote):
        return False
    only_one = single(vote.witness.relation) or _is_count(vote)
    if only_one and document.voice in later.preferring and term.rank != "preferred":
        return True
    if term.at:
        recounted = later.counted.get(document.voice, _ALWAYS) > _days(term.at).last and term.rank != "preferred"
        return recounted or by_others(later.spoken, term.at)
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
            phase = _by_own_dates(_term(vote))
            found.append((vote, "former" if phase == "current" and _superseded(vote, later) else phase))
    return found


def latest_first(votes: Votes) -> Votes:
    return sorted(votes, key=lambda vote: _days(_term(vote).end or _term(vote).at or _term(vote).start), reverse=True)


def _stale(vote: Vote[Stated]) -> bool:
    term = _term(vote)
    old = _days(term.at).last[0] < _today()[0] - _YEARS_FRESH
    return old and _replaceable(vote) and term.rank != "preferred"


def _at_present(phased: list[tuple[Vote[Stated], Phase]]) -> Sifted:
    current = [vote for vote, phase in phased if phase == "current"]
    # Two measurements of a height differ without either being out of date.
    remeasured = [vote for vote, _ in phased if _is_count(vote) and not changing(vote.witness.relation)]
    possible = [vote for vote, phase in phased if phase == "unsure"] + [vote for vote in remeasured if _term(vote).at]
    return Sifted(current, possible, [vote for vote in current if not _stale(vote)])


def _ever(phased: list[tuple[Vote[Stated], Phase]]) -> Sifted:
    """A value that has changed since does not refute a claim about the past."""
    begun = [vote for vote, phase in phased if phase != "future"]
    terms = [_term(vote) for vote, _ in phased]
    changes = any(term.start or term.end or term.ended for term in terms) or any(map(_replaceable, begun))
    return Sifted(begun, [], [] if changes else begun)


def _certain(vote: Vote[Stated], phase: Phase) -> Stretch:
    """From the day by which a term had surely begun to the one until which it surely lasted. They may be crossed."""
    term = _term(vote)
    start, end = _days(term.start or term.end), _days(term.end or term.start)
    if term.start and not term.end and phase == "current":
        # The source knows nothing of the time after its own date.
        return Stretch(start.last, max(start.first, min(_today(), _days(vote.witness.document.date).last)))
    return Stretch(start.last, end.first)


def _outer(vote: Vote[Stated]) -> Stretch:
    """The days on which it may have held."""
    term = _term(vote)
    if term.at and _is_count(vote):
        return _days(term.at)
    return Stretch(_days(term.start).first, _days(term.end).last)


def _at_point(phased: list[tuple[Vote[Stated], Phase]], asked: Stretch) -> Sifted:
    """A term bears out "in 2006" if it takes in any day of that year, and rules out others if it takes in all."""
    found = Sifted([], [], [])
    for vote, phase in phased:
        term, certain = _term(vote), _certain(vote, phase)
        point = _days(term.at)
        if not _timed(term) and changing(vote.witness.relation):
            point = _days(vote.witness.document.date)
        if asked.covers(point) or (certain.first <= asked.last and certain.last >= asked.first):
            found.holding.append(vote)
        if _outer(vote).overlaps(asked):
            found.possible.append(vote)
        if certain.covers(asked) or (_is_count(vote) and _days(term.at) == asked):
            found.excluding.append(vote)
    return found


def _same_day(claimed: str, known: str) -> bool:
    ours, theirs = quantities.parse(claimed), quantities.parse(known)
    return not claimed or bool(ours and theirs and quantities.agrees(ours, theirs))


def _at_event(phased: list[tuple[Vote[Stated], Phase]], period: Period) -> Sifted:
    """One may join twice, so another date refutes nothing."""
    holding = []
    for vote, phase in phased:
        term = _term(vote)
        day = term.start if period.event == "start" else term.end
        if phase != "future" and _same_day(period.at, day or term.at):
            holding.append(vote)
    return Sifted(holding, [], [])


def _throughout(phased: list[tuple[Vote[Stated], Phase]], period: Period, past: bool) -> Sifted:
    """A term bears out "from 2000 to 2014" if those are its ends. Another's term between them speaks against it."""
    start, end = _days(period.start), _days(period.end)
    asked = Stretch(start.last, end.first if period.end else _today())
    found = Sifted([], [], [])
    reach: dict[object, Stretch] = {}
    for vote, _ in phased:
        outer = _outer(vote)
        first, last = reach.get(vote.value, outer)
        reach[vote.value] = Stretch(min(first, outer.first), max(last, outer.last))
    for vote, phase in phased:
        term, certain = _term(vote), _certain(vote, phase)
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
    if any(text and _days(text) == _UNKNOWN for text in (period.start, period.end, period.at)):
        return Sifted([], [], [])
    if period.event:
        return _at_event(phased, period)
    if period.at:
        return _at_point(phased, _days(period.at))
    if period.start or period.end:
        return _throughout(phased, period, when.past or period.ended)
    return Sifted([vote for vote, phase in phased if phase == "former"], [], [])
