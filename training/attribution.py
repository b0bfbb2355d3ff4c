"""Fits data/attribution.json, and for the benchmark the same models with each fold left out."""

import json

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks import datasets, passages
from kg_verify import bundled
from kg_verify.attribution import fitted, judge, reading
from kg_verify.attribution.shelf import Shelf
from kg_verify.attribution.texts import Text

VERDICTS = ("supported", "refuted", "unknown")
_ALLOWED = {"other": VERDICTS[1:]}


def fit(examples, outcomes):
    """Logistic regression on (features, the outcomes that the label allows, weight), against the last outcome."""
    names = list(examples[0][0])
    values = np.array([[1, *(features[name] for name in names)] for features, _, _ in examples], float)
    allowed = np.array([[outcome in label for outcome in outcomes] for _, label, _ in examples])
    weights = np.array([weight for _, _, weight in examples])

    def loss(flat):
        slopes = flat.reshape(-1, len(outcomes))
        chances, penalised = softmax(values @ slopes, axis=1), np.vstack([0 * slopes[0], slopes[1:]])
        right = (chances * allowed).sum(axis=1)
        gradient = values.T @ (weights[:, None] * (chances - chances * allowed / right[:, None])) + penalised
        return (penalised**2).sum() / 2 - weights @ np.log(right), gradient.ravel()

    slopes = minimize(loss, np.zeros(values.shape[1] * len(outcomes)), jac=True, method="L-BFGS-B").x.reshape(
        -1, len(outcomes)
    )
    rows = (slopes - slopes[:, -1:]).round(2).T.tolist()
    return {
        outcome: dict(zip(["base", *names], row, strict=True)) for outcome, row in zip(outcomes, rows, strict=True)
    } | {outcomes[-1]: {"base": 0}}


def _shelf(item):
    return Shelf(Text(name, text) for name, text in item.sources.items())


def _by_fold(examples, outcomes):
    """The last has no fold left out."""
    return [fit([one for fold, one in examples if fold != out], outcomes) for out in range(passages.FOLDS + 1)]


def main():
    # AttributionBench counts half, since its labels are the noisiest.
    items = [(item, 1) for item in passages.scifact("train") + passages.wice()]
    items += [(item, 0.5) for item in passages.attributionbench()]
    ranked = [
        (item.fold, (one.features, ["evidence" if item.is_gold(one.span.start, one.span.end) else "other"], weight))
        for item, weight in items
        if item.gold
        for one in reading.ranked(item.claim, _shelf(item))
    ]
    rankers = _by_fold(ranked, ("evidence", "other"))
    fitted.weights()["passage"] = rankers[-1]
    readings = [(item, weight, read) for item, weight in items if (read := reading.read(item.claim, _shelf(item)))]
    models = {"passage": rankers}
    for name, finish in (("verdict", lambda read: read), ("refereed", reading.refereed)):
        judged = [
            (item.fold, (judge.features(finish(read)), _ALLOWED.get(item.label, [item.label]), weight))
            for item, weight, read in readings
        ]
        models[name] = _by_fold(judged, VERDICTS)
    *folds, whole = [dict(zip(models, each, strict=True)) for each in zip(*models.values(), strict=True)]
    bundled.path("data", "attribution.json").write_text(json.dumps(whole, indent=2) + "\n", encoding="utf-8")
    datasets.WORK.mkdir(parents=True, exist_ok=True)
    passages.FOLD_WEIGHTS.write_text(json.dumps(folds), encoding="utf-8")


if __name__ == "__main__":
    main()
