"""What the parts of all kinds of claim share."""

from collections.abc import Iterable

from kg_verify.model import ClaimPart, ClaimVerdict

# `unknown` claims nothing, so it leans neither way.
UNDECIDED = 0.5
UNCHECKED = "These words were not checked."
UNCLEAR_DENIAL = "It is not clear what is denied."
OTHER_TIME = "The graph has this value, but does not show it for the time that the claim is about."


def worst(verdicts: Iterable[ClaimVerdict]) -> ClaimVerdict:
    """The verdict on a whole, given those on its parts."""
    return min(verdicts, key=("refuted", "disputed", "unknown", "supported").index)


def chance(weight: float) -> float:
    """That a statement is right. One with no weight is a toss of a coin."""
    return min(0.98, (1 + weight) / 2)


def not_understood(text: str, reason: str = "This was not understood.") -> ClaimPart:
    return ClaimPart(text, "unknown", UNDECIDED, reason=reason)


def leave_open(part: ClaimPart, reason: str) -> None:
    part.verdict, part.confidence, part.expected, part.reason = "unknown", UNDECIDED, None, reason


def withdraw(parts: Iterable[ClaimPart], reason: str) -> None:
    """Takes back the accusations that a doubt about the sentence leaves without ground."""
    for part in parts:
        if part.verdict in ("refuted", "disputed"):
            leave_open(part, reason)
