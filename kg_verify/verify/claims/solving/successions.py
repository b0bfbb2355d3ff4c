"""Who followed whom, by a table of the terms of an office that has one holder at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.link.entities import Referent
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes, term_of
from kg_verify.resolve.timing import When
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.verify.claims.solving import figures
from kg_verify.verify.claims.solving.figures import Figure
from kg_verify.verify.claims.solving.graph_questions import Meaning
from kg_verify.verify.claims.solving.judged import Judged, borne_out, contradicted

# In years. After a longer vacancy, the table may have left someone out.
_LONGEST_VACANCY = 0.1


class _Tenure(NamedTuple):
    # Its value is the holder.
    vote: Vote[Stated]
    start: Figure
    end: Figure

    def overlaps(self, other: "_Tenure") -> bool:
        return self.start.high < other.end.low and other.start.high < self.end.low

    def leads_to(self, other: "_Tenure") -> bool:
        gap = max(other.start.low - self.end.high, self.end.low - other.start.high)
        return gap <= _LONGEST_VACANCY and self.vote.value != other.vote.value


def _tenures(stated: Votes) -> Iterator[_Tenure]:
    for vote, _ in terms.phases(stated):
        start, end = (figures.of_date(day, []) for day in (term_of(vote).start, term_of(vote).end))
        if start:
            yield _Tenure(vote, start, end or figures.today())


def _tables(knowledge: Knowledge, person: Referent) -> Iterator[list[_Tenure]]:
    """All the terms of each office that a table gives the person."""
    file_of = knowledge.store.file_of
    own = [vote for vote in knowledge.gather(person, "office").votes if facts.is_heading(vote.witness.fact.property)]
    for office, file in dict.fromkeys((vote.value, file_of(vote.witness.document)) for vote in own):
        holders = knowledge.gather(office, "office", True)
        if not holders.cut:
            yield list(_tenures([vote for vote in holders.votes if file_of(vote.witness.document) == file]))


def _handovers(table: list[_Tenure], person: Referent, *, backward: bool) -> Iterator[tuple[_Tenure, _Tenure]]:
    """Each of the person's terms with the one after it, or if `backward` the one before it."""
    for own in (tenure for tenure in table if tenure.vote.value == person):
        others = [tenure for tenure in table if tenure is not own]
        beside = [other for other in others if (other.leads_to(own) if backward else own.leads_to(other))]
        if len(beside) == 1 and not any(map(own.overlaps, others)):
            yield own, beside[0]


def neighbours(knowledge: Knowledge, person: Referent, meaning: Meaning) -> Votes:
    """A vote for each successor, or if the meaning is swapped, for each predecessor."""
    tables = _tables(knowledge, person) if meaning.relation.name == "successor" else ()
    return [other.vote for table in tables for _, other in _handovers(table, person, backward=meaning.swapped)]


def judge(knowledge: Knowledge, earlier: Referent, later: Referent, when: When) -> Judged:
    """It is refuted only if both held the office, and others took over after each of the first one's terms."""
    day = when.period.at if when.period else ""
    for table in _tables(knowledge, earlier) if day or not when.period else ():
        handovers = list(_handovers(table, earlier, backward=False))
        for own, other in handovers:
            if other.vote.value == later:
                began = term_of(other.vote).start
                if day and not terms.days(day).overlaps(terms.days(began)):
                    return Judged(beside=(other.vote,), reason=f"The term of {later.name} began on {began}.")
                return borne_out([own.vote, other.vote])
        holders = [tenure.vote.value for tenure in table]
        if later in holders and handovers and len(handovers) == holders.count(earlier):
            return contradicted([other.vote for _, other in handovers], "The table has another as the next in office.")
    return Judged()
