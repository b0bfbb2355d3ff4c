"""The one way that statements are weighed against each other, for works and for any other facts."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

# A value that has this share of the winner's weight is not outweighed.
CLOSE_TO_WINNER = 0.75


class Voter(Protocol):
    @property
    def confidence(self) -> float:
        """What its authority is multiplied by: for the links that led to it, and for its age and its record."""

    @property
    def origin(self) -> str:
        """Voters with one origin count once."""


V = TypeVar("V", bound=Voter)


class Vote(NamedTuple, Generic[V]):
    value: Any
    witness: V
    authority: float

    @property
    def weight(self) -> float:
        return self.authority * self.witness.confidence


class Pool(NamedTuple, Generic[V]):
    """Votes for one value in any spelling, the heaviest first."""

    votes: list[Vote[V]]
    weight: float

    @property
    def authority(self) -> float:
        return max((vote.authority for vote in self.votes), default=0)


def pooled(votes: list[Vote[V]]) -> Pool[V]:
    if len(votes) == 1:
        return Pool(votes, votes[0].weight)
    votes.sort(key=lambda vote: -vote.weight)
    by_origin: dict[str, float] = {}
    for vote in votes:
        by_origin.setdefault(vote.witness.origin, vote.weight)
    return Pool(votes, sum(by_origin.values()))


def pools(votes: Iterable[Vote[V]], same: Callable[[Any, Any], bool] | None = None) -> list[Pool[V]]:
    """A pool for each distinct value, in the order of their first votes."""
    groups: dict[Any, list[Vote[V]]] = {}
    for vote in votes:
        value = vote.value
        if same and value not in groups:
            value = next((other for other in groups if same(other, value)), value)
        groups.setdefault(value, []).append(vote)
    return [pooled(group) for group in groups.values()]
