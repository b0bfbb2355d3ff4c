"""The values that a thing has for a relation at some time."""

from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.timing import When
from kg_verify.store.authority import TO_VERIFY
from kg_verify.verify.claims.solving.graph_questions import Meaning


class HeldValues(NamedTuple):
    # A vote for each term that holds at the time, from credible sources that are not outweighed.
    votes: Votes
    # Whether the graph has no more than these.
    whole: bool
    queries: tuple[str, ...]

    def by_value(self) -> dict[Referent, Votes]:
        grouped: dict[Referent, Votes] = {}
        for vote in self.votes:
            grouped.setdefault(vote.value, []).append(vote)
        return grouped


def of(
    knowledge: Knowledge, thing: Referent, meanings: Iterable[Meaning], when: When, *, onward: bool = False
) -> HeldValues:
    """With `onward`, also the values that follow from them, such as the places that a place lies in."""
    found: Votes = []
    whole = True
    queries: list[str] = []
    for relation, swapped in meanings:
        gathered = knowledge.gather(thing, relation.name, swapped)
        votes = timing.sift(gathered.votes, when, swapped=swapped).holding
        if not swapped:
            votes = knowledge.implied(fact_votes.credible(votes), knowledge.along(relation) if onward else None, when)
        found += [vote for vote in votes if vote.authority >= TO_VERIFY]
        whole = whole and not gathered.cut
        queries += gathered.queries
    return HeldValues(found, whole, tuple(queries))
