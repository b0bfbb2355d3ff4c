"""The one rule that turns the weights for and against something into a verdict."""

from typing import Any, NamedTuple

from kg_verify.model import ClaimVerdict
from kg_verify.resolve.votes import CLOSE_TO_WINNER, Pool
from kg_verify.store.authority import TO_CONTRADICT, TO_VERIFY

# The weight from which several weak sources that agree can contradict, as one alone cannot.
_TO_CONTRADICT_TOGETHER = 0.9


class Weighed(NamedTuple):
    verdict: ClaimVerdict
    reason: str = ""


def by_weight(ours: Pool[Any], theirs: Pool[Any]) -> ClaimVerdict:
    """Which way the weights lean, whatever the authority of those who vote."""
    if not (ours.votes or theirs.votes):
        return "unknown"
    lighter, heavier = sorted((ours.weight, theirs.weight))
    if ours.votes and theirs.votes and lighter >= CLOSE_TO_WINNER * heavier:
        return "disputed"
    return "supported" if ours.votes and ours.weight >= theirs.weight else "refuted"


def decide(ours: Pool[Any], theirs: Pool[Any]) -> Weighed:
    """`ours` are the votes for it, and `theirs` those for its strongest rival."""
    leaning, winner = by_weight(ours, theirs), ours if ours.weight >= theirs.weight else theirs
    if leaning == "unknown":
        return Weighed("unknown")
    if leaning == "disputed" and min(ours.authority, theirs.authority) >= TO_VERIFY:
        return Weighed("disputed", "Credible sources disagree.")
    enough = winner.authority >= TO_VERIFY
    if winner is not ours:
        enough = winner.authority >= TO_CONTRADICT or (enough and winner.weight >= _TO_CONTRADICT_TOGETHER)
    if not enough:
        return Weighed("unknown", "Only a source of little authority speaks of it.")
    return Weighed("supported" if winner is ours else "refuted")
