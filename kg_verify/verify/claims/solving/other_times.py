"""Refutes the time that is claimed for a fact by the times that the sources give for that very fact."""

from math import inf

from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities
from kg_verify.normalise.measures import Value
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import UNKNOWN, Stretch, Votes, days, term_of
from kg_verify.resolve.timing import Timespan
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.verify.claims.solving.judged import Judged, contradicted

_JANUARY, _DECEMBER = 1, 12
# The share by which a population may change within a year.
_IN_A_YEAR = 0.1
# And that by which it may change each year in the long run.
_EACH_YEAR = 0.015


def _years_around(stretch: Stretch) -> Stretch:
    """The prize for one year is often handed over in the next."""
    return Stretch((stretch.first[0] - 1,), (stretch.last[0] + 1, inf))


def _may_be(claimed: str, known: str) -> bool:
    """Whether a claimed start or end may be the known one. What is agreed in December takes effect in January."""
    ours, theirs = days(claimed), days(known)
    if ours.overlaps(theirs):
        return True
    whole_year = ours.first[1:2] != ours.last[1:2]
    turn_of_year = theirs.first[1] == theirs.last[1] and (
        (theirs.first[1] == _JANUARY and ours.last[0] + 1 == theirs.first[0])
        or (theirs.first[1] == _DECEMBER and ours.first[0] - 1 == theirs.first[0])
    )
    return whole_year and turn_of_year


def _ends(period: Timespan) -> tuple[str, str]:
    return (period.at if period.event == "start" else period.start, period.at if period.event == "end" else period.end)


def _claimed(period: Timespan) -> Stretch:
    return Stretch(days(period.at or period.start or period.end).first, days(period.at or period.end).last)


def _span(vote: Vote[Stated]) -> Stretch:
    return Stretch(days(term_of(vote).start).first, days(term_of(vote).end).last)


def _may_fit(vote: Vote[Stated], period: Timespan) -> bool:
    term = term_of(vote)
    if not (term.start or term.end):
        # That Ann was the mayor in 2010 does not say that she was not in 2012.
        is_event = bool(term.at and period.at) and not terms.replaceable(vote)
        return not is_event or _years_around(days(term.at)).overlaps(days(period.at))
    start, end = _ends(period)
    if not (start or end):
        return _span(vote).overlaps(days(period.at))
    # Who held office from 2000 to 2014 also did from 2003 to 2010.
    if start and end and _span(vote).covers(_claimed(period)):
        return True
    # An end that is not given may be any time, but none before the start.
    starts = not start or (_may_be(start, term.start) if term.start else _span(vote).overlaps(days(start)))
    ends = not end or (_may_be(end, term.end) if term.end else _span(vote).overlaps(days(end)))
    return starts and ends


def may_fit(votes: Votes, period: Timespan) -> bool:
    return any(_may_fit(vote, period) for vote, _ in terms.phases(votes))


def _would_know(knowledge: Knowledge, vote: Vote[Stated], period: Timespan) -> bool:
    """Whether the source would have another term at the claimed time. A list that ends in 2016 lacks a win of 2022."""
    term, document, claimed = term_of(vote), vote.witness.document, _claimed(period)
    is_table = facts.is_heading(vote.witness.fact.property)
    if period.start and period.end and not (is_table or document.complete or _span(vote).overlaps(claimed)):
        return False  # It may be a further term.
    if (term.start or term.end) and claimed.first <= _span(vote).last:
        return True
    if vote.witness.sentence:
        return False
    if document.complete or vote.witness.listed_in_full:
        return not document.date or claimed.last <= days(document.date).last
    given = [one for one in map(days, knowledge.store.times(document.iri)) if one != UNKNOWN]
    if not given:
        return False
    latest = days(document.date).last if document.date else max(one.last for one in given)
    # A table may begin at some year. What describes one entity begins with it.
    earliest = min(one.first for one in given) if is_table else UNKNOWN.first
    return earliest[0] <= claimed.first[0] and claimed.last[0] <= latest[0]


def _is_dated(period: Timespan) -> bool:
    written = [text for text in (period.start, period.end, period.at) if text]
    return bool(written) and all(days(text) != UNKNOWN for text in written)


def _in_words(vote: Vote[Stated], period: Timespan) -> str:
    term = term_of(vote)
    if term.at or period.event:
        return term.at or (term.start if period.event == "start" else term.end)
    return " ".join(f"{word} {day}" for word, day in (("from", term.start), ("until", term.end)) if day)


def judge(knowledge: Knowledge, stated: Votes, period: Timespan) -> Judged:
    """`stated` are all votes for the fact. A source that gives no times says nothing of them."""
    each = [vote for vote, _ in terms.phases(stated) if not vote.value.value]
    timing = {vote.witness.document.iri for vote in each if terms.has_time(vote)}
    timed = [vote for vote in each if vote.witness.document.iri in timing]
    if not _is_dated(period) or may_fit(timed, period):
        return Judged()
    if not any(_would_know(knowledge, vote, period) for vote in timed):
        return Judged()
    times = sorted({_in_words(vote, period) for vote in timed} - {""})
    return contradicted(timed, "The sources give other times for it.", ", and ".join(times))


def of_some_term(knowledge: Knowledge, stated: Votes, period: Timespan) -> Judged:
    """For a term whose office is not named. It may be one that the graph lacks, unless one of its two ends fits."""
    if not (period.start and period.end):
        return Judged()
    given = [term_of(vote) for vote, _ in terms.phases(stated)]
    ends = [pair for term in given for pair in ((period.start, term.start), (period.end, term.end))]
    one_fits = any(known and days(claimed).overlaps(days(known)) for claimed, known in ends)
    # Several terms in a row may be spoken of as one.
    return judge(knowledge, stated, period) if one_fits and len({term[:2] for term in given}) == 1 else Judged()


def _is_far_from(claimed: Value, counted: Value, margin: float = _IN_A_YEAR) -> bool:
    low, high = (counted.parts[0] * share for share in (1 - margin, 1 + margin))
    ends = (quantities.agrees(claimed, counted._replace(parts=(end,))) for end in (low, counted.parts[0], high))
    return all(agrees is False for agrees in ends) and not low <= claimed.parts[0] <= high


def may_have_become(claimed: Value | None, vote: Vote[Stated]) -> bool:
    """Whether a population that was counted years ago may have grown or shrunk to the claimed one."""
    counted, day = vote.value.value, days(term_of(vote).at)
    if not (claimed and counted) or day == UNKNOWN or vote.witness.relation.name != "population":
        return False
    return not _is_far_from(claimed, counted, _EACH_YEAR * (terms.today()[0] - day.last[0]))


def by_count_in_year(own: Votes, claimed: Value, period: Timespan) -> Judged:
    """A population that was counted on one day of a year rules out a far different one for the rest of it."""
    year = days(period.at)
    counts = [vote for vote, _ in terms.phases(own) if terms.is_count(vote) and year.covers(days(term_of(vote).at))]
    far = all(vote.value.value and _is_far_from(claimed, vote.value.value) for vote in counts)
    return contradicted(counts) if far and year.first[0] == year.last[0] else Judged()


def _at(votes: Votes, time: Stretch) -> Votes:
    return [vote for vote, _ in terms.phases(votes) if term_of(vote).at and days(term_of(vote).at) == time]


def _winners(knowledge: Knowledge, prize: Referent, time: Stretch) -> Votes:
    """A prize has many winners, so only those of the time are linked to their entities."""
    award = knowledge.lexicon.relation("award")
    properties = [iri for iri, backward in knowledge.store.sides(award.name, False) if not backward]
    found = knowledge.store.facts("facts-to", object=prize.iris, property=properties)[0]
    added = knowledge.store.qualified(found)
    return _at([knowledge.vote(fact, prize, award, added) for fact in found], time)


def by_other_winners(knowledge: Knowledge, own: Votes, prize: Referent, period: Timespan) -> Judged:
    """A list that gives the claimed prize of that year to others, and to this winner another, has mixed nothing up.

    `own` are the subject's prizes.
    """
    time = days(period.at)
    instead = _at(own, time)
    winners = _winners(knowledge, prize, time) if instead and prize.iris else []
    listing = {vote.witness.document.iri for vote in instead} & {vote.witness.document.iri for vote in winners}
    against = [vote for vote in instead if vote.witness.document.iri in listing]
    if not against or any(vote.witness.sentence for vote in against):
        return Judged()
    others = [vote for vote in winners if vote.witness.document.iri in listing]
    return contradicted(against, "The source gives it to others at that time.")._replace(beside=tuple(others))
