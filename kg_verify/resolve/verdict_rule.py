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


def decide(ours: Pool[Any], theirs: Pool[Any]) -> Weighed:
    """`ours` are the votes for it, and `theirs` those for its strongest rival."""
    winner, loser = (ours, theirs) if ours.weight >= theirs.weight else (theirs, ours)
    if not winner.votes:
        return Weighed("unknown")
    if loser.weight >= CLOSE_TO_WINNER * winner.weight and min(ours.authority, theirs.authority) >= TO_VERIFY:
        return Weighed("disputed", "Credible sources disagree.")
    enough = winner.authority >= TO_VERIFY
    if winner is not ours:
        enough = winner.authority >= TO_CONTRADICT or (enough and winner.weight >= _TO_CONTRADICT_TOGETHER)
    if not enough:
        return Weighed("unknown", "Only a source of little authority speaks of it.")
    return Weighed("supported" if winner is ours else "refuted")
