"""A verdict with the votes that it rests on."""

from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.model import ClaimVerdict
from kg_verify.resolve import verdict_rule
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Pool, Vote, pooled
from kg_verify.store.authority import TO_VERIFY

_RANK = ("unknown", "refuted", "disputed", "supported")


class Judged(NamedTuple):
    verdict: ClaimVerdict = "unknown"
    backing: tuple[Vote[Stated], ...] = ()
    against: tuple[Vote[Stated], ...] = ()
    # What the graph has instead, where that does not contradict the claim.
    beside: tuple[Vote[Stated], ...] = ()
    queries: tuple[str, ...] = ()
    reason: str = ""
    # What would be right, where that is not the value of the first vote against: a count, an age or a date.
    expected: str | None = None

    def left_open(self, reason: str) -> "Judged":
        return self._replace(verdict="unknown", reason=reason)

    def denied(self) -> "Judged":
        """The verdict on the opposite claim."""
        if self.verdict not in ("supported", "refuted"):
            return self
        opposite: ClaimVerdict = "refuted" if self.verdict == "supported" else "supported"
        return self._replace(verdict=opposite, backing=self.against, against=self.backing)


def best(each: list[Judged]) -> Judged:
    """Of several meanings of the same words, the one that the graph says most for."""
    found = max(each, key=lambda one: (_RANK.index(one.verdict), bool(one.backing), bool(one.beside)), default=Judged())
    return found._replace(queries=found.queries or next((one.queries for one in each if one.queries), ()))


def weighed(ours: Pool[Stated], theirs: Pool[Stated]) -> Judged:
    """`ours` are the votes for the claim, and `theirs` those for its strongest rival."""
    verdict, reason = verdict_rule.decide(ours, theirs)
    return Judged(verdict, tuple(ours.votes), tuple(theirs.votes), reason=reason)


def weighed_votes(ours: list[Vote[Stated]], theirs: list[Vote[Stated]]) -> Judged:
    return weighed(pooled(ours), pooled(theirs))


def borne_out(votes: Iterable[Vote[Stated]]) -> Judged:
    """Supported, if a credible source is among the votes."""
    return weighed_votes([vote for vote in votes if vote.authority >= TO_VERIFY], [])


def contradicted(votes: Iterable[Vote[Stated]], reason: str = "", expected: str | None = None) -> Judged:
    """Refuted, if the votes have the authority for it."""
    found = weighed_votes([], list(votes))
    return found._replace(reason=found.reason or (reason if found.against else ""), expected=expected)
