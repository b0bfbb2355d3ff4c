"""Lets code that looks things up one at a time share its round trips.

Each item is tried until it needs an answer that is not at hand. What all of them need is then fetched at once, and
they are tried again. So the round trips follow the longest chain of look-ups, and not the number of items.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
# Gives an answer for each question.
Fetch = Callable[[list[str]], list[Any]]


class _Later(BaseException):
    """No handler of errors may catch it."""


class Gathering:
    def __init__(self) -> None:
        self.active = False
        self._answers: dict[str, Any] = {}
        self._wanted: dict[Fetch, dict[str, None]] = defaultdict(dict)

    def ask(self, fetch: Fetch, questions: Sequence[str]) -> list[Any]:
        if not self.active:
            return fetch(list(questions)) if questions else []
        if missing := [question for question in questions if question not in self._answers]:
            self._wanted[fetch].update(dict.fromkeys(missing))
            raise _Later
        return [self._answers[question] for question in questions]

    @staticmethod
    def _attempt(function: Callable[[T], R], items: list[T], done: dict[int, R]) -> bool:
        for place in (place for place in range(len(items)) if place not in done):
            try:
                done[place] = function(items[place])
            except _Later:
                continue
        return len(done) == len(items)

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        listed, done, nested = list(items), dict[int, R](), self.active
        self.active = True
        try:
            while not self._attempt(function, listed, done):
                if nested:
                    raise _Later
                while self._wanted:
                    fetch, questions = self._wanted.popitem()
                    self._answers.update(zip(questions, fetch(list(questions)), strict=True))
        finally:
            if not nested:
                self.active, self._answers = False, {}
                self._wanted.clear()
        return [done[place] for place in range(len(listed))]
