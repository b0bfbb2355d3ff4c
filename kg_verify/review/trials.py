"""Judges the decided references and claims again, under other weights and without their decisions."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

from kg_verify.model import FLAGGED, Claim, Decision, Result, Weights
from kg_verify.readers import entry_works
from kg_verify.review.settling import is_same_claim
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.checking import Claims
from kg_verify.verify.references import checker

# By (source, field or "all").
Figures = dict[tuple[str, str], float]
_SIDES = {"verified": 1, "supported": 1, "refuted": -1} | dict.fromkeys(FLAGGED, -1)


class TrialResult(NamedTuple):
    verdict: str
    confidence: float
    # 0 if it is as decided, 1 if it is the opposite, and a half if it is left open.
    error: float


def nested(figures: Figures) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    for (source, field), figure in sorted(figures.items()):
        found.setdefault(source, {})[field] = figure
    return found


class Trials:
    def __init__(self, reader: Reader, decisions: Sequence[Decision]) -> None:
        self._reader = reader
        taken = [one for one in decisions if one.verdict in _SIDES]
        pairs = zip(taken, self._judged(taken, {}), strict=True)
        # A claim with a pronoun or a label cannot be judged again without the lines before it.
        kept = [(one, shown) for one, shown in pairs if one.result or is_same_claim(one.shown, shown)]
        self.decisions = [one for one, _ in kept]
        # The sources and fields that each one's verdict may turn on.
        self.turns_on = [self._turns_on(shown) for _, shown in kept]
        self._sources = [{source for source, _ in keys} for keys in self.turns_on]
        self._known: dict[tuple[int, frozenset[object]], TrialResult] = {}

    @staticmethod
    def _turns_on(shown: Result | Claim) -> set[tuple[str, str]]:
        if isinstance(shown, Claim):
            return {(one.source, "all") for one in shown.evidence}
        named = [*(shown.work.sources if shown.work else ()), *(s for found in shown.findings for s in found.sources)]
        return {(source.name, field) for source in named for field in ("all", *shown.compared)}

    def _judged(self, decisions: Sequence[Decision], figures: Figures) -> list[Result | Claim]:
        reader = self._reader.reweighed(Weights(nested(figures)))
        shown = [one.result.reference for one in decisions if one.result]
        results = checker.check(
            (copy.copy(cited) if cited.type else entry_works.read_one(cited.raw) for cited in shown), reader
        )
        claims = Claims(reader)
        return [claims.again(one.claim) if one.claim else next(results) for one in decisions]

    def outcomes(self, places: Sequence[int], figures: Figures) -> list[TrialResult]:
        keys = {
            place: (place, frozenset[object](item for item in figures.items() if item[0][0] in self._sources[place]))
            for place in places
        }
        fresh = [place for place in places if keys[place] not in self._known]
        for place, shown in zip(fresh, self._judged([self.decisions[place] for place in fresh], figures), strict=True):
            error = (1 - _SIDES.get(shown.verdict, 0) * _SIDES[self.decisions[place].verdict]) / 2
            self._known[keys[place]] = TrialResult(shown.verdict, shown.confidence, error)
        return [self._known[keys[place]] for place in places]
