"""The logistic models of data/attribution.json, which training/attribution.py fits."""

import math
from functools import cache

import msgspec

from kg_verify.files import bundled

# Log-odds by outcome and feature, with the intercept as `base`.
Weights = dict[str, dict[str, float]]


@cache
def weights() -> dict[str, Weights]:
    return msgspec.json.decode(bundled.path("data", "attribution.json").read_bytes(), type=dict[str, Weights])


def chances(model: str, features: dict[str, float]) -> dict[str, float]:
    odds = {
        outcome: math.exp(row["base"] + sum(row.get(name, 0) * value for name, value in features.items()))
        for outcome, row in weights()[model].items()
    }
    return {outcome: value / sum(odds.values()) for outcome, value in odds.items()}
