"""Refits authority and calibration to the decisions, and tells whether the new weights are better on unseen ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from kg_verify.model import Change, Decision, Learned, Weights
from kg_verify.review.trials import Figures, TrialResult, Trials, nested
from kg_verify.store.reader import Reader
from kg_verify.store.reviews import text_of
from kg_verify.verify.logistic import shifted

_FEWEST = 20
_FOLDS = 3
# One figure for each thing that a source may be trusted to do: nothing, to verify, and to contradict.
_LEVELS = (0.6, 0.3, 0.9)
# A change has to put right at least so many errors.
_WORTH = 2
# Where the best weights get fewer of the decided verdicts right, it is the decisions that are in doubt.
_CONSISTENT = 0.75
# In standard errors.
_CLEARLY = 2.2


def _errors(outcomes: Sequence[TrialResult]) -> float:
    return sum(outcome.error for outcome in outcomes)


def _authority(trials: Trials, places: list[int], figures: Figures) -> Figures:
    """Makes the one change that helps most, until none does. Of equal ones, it takes the narrowest."""
    while True:
        outcomes = trials.outcomes(places, figures)
        blame = Counter(
            key for place, one in zip(places, outcomes, strict=True) if one.error for key in trials.turns_on[place]
        )
        suspects = sorted(
            (key for key, count in blame.items() if count >= _WORTH), key=lambda key: (key[1] == "all", key)
        )
        options = [{k: v for k, v in figures.items() if k != key} for key in figures]
        options += [figures | {key: level} for key in suspects for level in _LEVELS]
        best = min(options, key=lambda option: _errors(trials.outcomes(places, option)), default=figures)
        if _errors(trials.outcomes(places, best)) > _errors(outcomes) - _WORTH:
            return figures
        figures = best


def _surprise(outcome: TrialResult, calibration: dict[str, float]) -> float:
    if outcome.error == 0.5:
        return 0
    confidence = shifted(outcome.confidence, calibration.get(outcome.verdict, 0))
    return -math.log(max(0.001, 1 - confidence if outcome.error else confidence))


def _calibration(outcomes: Sequence[TrialResult]) -> dict[str, float]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.verdict].append(outcome)

    def best(verdict: str) -> float:
        shifts = (tenths / 10 for tenths in range(-30, 31))
        return min(
            shifts, key=lambda shift: shift**2 + sum(_surprise(one, {verdict: shift}) for one in groups[verdict])
        )

    return {verdict: shift for verdict in sorted(groups) if (shift := best(verdict))}


def _clearly(gains: list[float]) -> bool:
    return sum(gains) > _CLEARLY * math.sqrt(sum(gain**2 for gain in gains))


def _left_out(trials: Trials, start: Figures, *, refit: bool) -> list[tuple[TrialResult, dict[str, float]]]:
    """Each decision's outcome and calibration, under weights that were fitted without it."""
    every, found = range(len(trials.decisions)), dict[int, tuple[TrialResult, dict[str, float]]]()
    for fold in range(_FOLDS):
        seen, unseen = ([place for place in every if (place % _FOLDS == fold) == out] for out in (False, True))
        figures = _authority(trials, seen, start) if refit else start
        calibration = _calibration(trials.outcomes(seen, figures))
        found |= {
            place: (one, calibration) for place, one in zip(unseen, trials.outcomes(unseen, figures), strict=True)
        }
    return [found[place] for place in every]


def learn(reader: Reader, decisions: Sequence[Decision]) -> Learned:
    current, trials = reader.weights, Trials(reader, decisions)
    figures = {(source, field): figure for source, own in current.authority.items() for field, figure in own.items()}
    every = list(range(len(trials.decisions)))
    before = trials.outcomes(every, figures)
    learned = Learned(len(every), _errors(before), _errors(before), current, [], False, False, "")
    if len(every) < _FEWEST:
        learned.reason = f"It takes {_FEWEST} decisions that say what is right or wrong."
        return learned
    unseen = _left_out(trials, figures, refit=True)
    learned.errors_after = _errors([one for one, _ in unseen])
    if refit := _clearly([old.error - new.error for old, (new, _) in zip(before, unseen, strict=True)]):
        figures = _authority(trials, every, figures)
    else:
        unseen = _left_out(trials, figures, refit=False)
    recalibrate = _clearly([_surprise(one, current.calibration) - _surprise(one, own) for one, own in unseen])
    counts = Counter(one.error for one, _ in unseen)
    if counts[0] < _CONSISTENT * (counts[0] + counts[1]) or counts[0] < _FEWEST / 2:
        learned.reason = "No weights agree with enough of the decisions. Look for mistakes among them."
    elif not (refit or recalibrate):
        learned.reason = "New weights are not clearly better on the decisions that were left out of their fit."
    else:
        after = trials.outcomes(every, figures)
        learned.weights = Weights(nested(figures), _calibration(after) if recalibrate else current.calibration)
        learned.changes = [
            Change(text_of(decision.shown), old.verdict, new.verdict, decision.verdict)
            for decision, old, new in zip(trials.decisions, before, after, strict=True)
            if old.verdict != new.verdict
        ]
        learned.better = True
        learned.reason = (
            f"The new weights {'make fewer errors' if refit else 'are better calibrated'} on unseen decisions."
        )
    return learned
