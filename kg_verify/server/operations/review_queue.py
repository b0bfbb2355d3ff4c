"""The results that wait for a review. They are only in memory, since the papers that they are from are not kept."""

from collections.abc import Iterable

from kg_verify.api import subject_of
from kg_verify.model import Claim, Result

MOST = 1000


class ReviewQueue:
    def __init__(self) -> None:
        self._waiting: dict[str, Result | Claim] = {}

    def add(self, doubtful: Iterable[Result | Claim]) -> None:
        self._waiting.update((subject_of(shown), shown) for shown in doubtful)
        while len(self._waiting) > MOST:
            del self._waiting[next(iter(self._waiting))]

    def remove(self, shown: Result | Claim) -> None:
        self._waiting.pop(subject_of(shown), None)

    def listed(self) -> list[Result | Claim]:
        """The least sure first."""
        return sorted(self._waiting.values(), key=lambda shown: shown.confidence)
