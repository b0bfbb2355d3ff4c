"""Fits data/claim_confidence.json, on the project's model-labelled claims and two thirds of the found claims.

Wrong verdicts are rare, and the sources of these graphs weigh much alike. So each weight starts from a value that we
set, the data moves it only as far as it has evidence, and its sign is kept.
"""

import json
import tempfile

import numpy as np
from scipy.optimize import minimize

import kg_verify
from benchmarks import datasets, wild
from kg_verify.files import bundled
from kg_verify.verify import logistic
from kg_verify.verify.claims import verdict_confidence

START = {
    "base": 3.5,
    "weight": 10,
    "opposing_weight": -2,
    "several_sources": 0.3,
    "steps": -0.2,
    "from_prose": -0.7,
    "of_work": 0,
    "refuted": -0.3,
    "negated": -0.3,
    "ambiguous_name": -0.3,
    "named_otherwise": -0.2,
    "joined_by_name": -0.7,
    "unchecked_words": -0.5,
    "open_parts": -0.3,
    "more_parts": -0.3,
}
# How far a weight is expected to lie from its start. The rules were mended on these claims, so they flatter them.
SPREAD = 0.3


def of_claim(claim):
    """The features of the part that decides it."""
    deciding = [part for part in claim.parts if part.verdict == claim.verdict]
    each = [verdict_confidence.features(part, claim.text, claim.parts) for part in deciding]
    each.sort(key=lambda found: logistic.log_odds(START, found))
    return each[-1] if claim.verdict == "refuted" else each[0] | verdict_confidence.of_number(len(each))


def decided(folder, rows):
    """Pairs of (features, whether the verdict is right)."""
    with kg_verify.open_graph(folder) as graph:
        for row in rows:
            claim = graph.claim_whole(row["text"], passages=False)
            if claim.verdict in ("supported", "refuted"):
                yield of_claim(claim), row["truth"] == (claim.verdict == "supported")


def labelled(records, facts):
    found = [row for index, row in enumerate(wild.rows(wild.WILD / "found-claims.jsonl")) if index % 3 != 2]
    of_works, of_facts = (wild.rows(wild.OWN / f"{name}-1.jsonl") for name in ("publication", "world"))
    return [*decided(records, of_works), *decided(facts, of_facts + found)]


def fit(rows):
    features = np.array([[(found | {"base": 1}).get(name, 0) for name in START] for found, _ in rows])
    signs = np.array([1 if right else -1 for _, right in rows])
    start = np.array(list(START.values()), dtype=float)

    def loss(weights):
        misfit = np.logaddexp(0, -signs * (features @ weights)).sum()
        return misfit + ((weights - start) ** 2).sum() / (2 * SPREAD**2)

    bounds = [(0 if value > 0 else None, 0 if value < 0 else None) for value in start]
    weights = minimize(loss, start, bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(START, weights, strict=True)}


def main():
    with tempfile.TemporaryDirectory() as facts:
        wild.load_facts(facts)
        rows = labelled(datasets.graph(), facts)
    print(f"{sum(not right for _, right in rows)} of {len(rows)} verdicts are wrong")
    bundled.path("data", "claim_confidence.json").write_text(json.dumps(fit(rows), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
