"""The one scorer for the logistic models in data/, which the scripts in training/ fit."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec

from kg_verify.files import bundled

# Log-odds by feature, with the intercept as `base`.
Coefficients = Mapping[str, float]


@cache
def models(name: str) -> dict[str, Any]:
    """The models in data/NAME.json."""
    return msgspec.json.decode(bundled.path("data", f"{name}.json").read_bytes(), type=dict[str, Any])


def log_odds(coefficients: Coefficients, features: Mapping[str, float]) -> float:
    return coefficients["base"] + sum(coefficients.get(name, 0) * value for name, value in features.items())


def probability(score: float) -> float:
    """From log-odds."""
    return 1 / (1 + math.exp(-score))


def chances(outcomes: Mapping[str, Coefficients], features: Mapping[str, float]) -> dict[str, float]:
    """The probability of each of several outcomes."""
    odds = {outcome: math.exp(log_odds(coefficients, features)) for outcome, coefficients in outcomes.items()}
    return {outcome: value / sum(odds.values()) for outcome, value in odds.items()}


def shifted(confidence: float, shift: float) -> float:
    """A confidence with `shift` added to its log-odds."""
    sure = min(0.999, max(0.001, confidence))
    return round(probability(math.log(sure / (1 - sure)) + shift), 3)
