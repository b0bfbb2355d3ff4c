"""Fits data/attribution.json, and for the benchmark the same models with each fold left out."""

import json

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import datasets, passages
from kg_verify.files import bundled
from kg_verify.verify import logistic
from kg_verify.verify.attribution import classifier, entailment
from kg_verify.verify.attribution.retrieval import PassageIndex
from kg_verify.verify.attribution.texts import SourceText

# Where a set only says that a claim is not supported, the source is nearly always silent on it.
_VERDICT = {"other": "unknown"}


def fit(examples):
    """Logistic regression on (features, outcome, weight)."""
    features, outcomes, weights = zip(*examples, strict=True)
    vectorizer = DictVectorizer(sparse=False)
    model = LogisticRegression(max_iter=1000).fit(vectorizer.fit_transform(features), outcomes, weights)
    rows = [
        {
            name: round(float(weight), 2)
            for name, weight in zip(["base", *vectorizer.feature_names_], [base, *slopes], strict=True)
        }
        for base, slopes in zip(model.intercept_, model.coef_, strict=True)
    ]
    # Of two outcomes, the first is the base line.
    return dict(zip(model.classes_.tolist(), [{"base": 0}, *rows][-len(model.classes_) :], strict=True))


def _passage_index(item):
    return PassageIndex(SourceText(name, text) for name, text in item.sources.items())


def _by_fold(examples):
    """The last has no fold left out."""
    return [fit([one for fold, one in examples if fold != out]) for out in range(passages.FOLDS + 1)]


def main():
    # AttributionBench counts half, since its labels are the noisiest.
    items = [(item, 1) for item in passages.scifact("train") + passages.wice()]
    items += [(item, 0.5) for item in passages.attributionbench()]
    ranked = [
        (item.fold, (one.features, "evidence" if item.is_gold(one.span.start, one.span.end) else "other", weight))
        for item, weight in items
        if item.gold
        for one in entailment.ranked(item.claim, _passage_index(item))
    ]
    rankers = _by_fold(ranked)
    logistic.models("attribution")["passage"] = rankers[-1]
    readings = [
        (item, weight, read) for item, weight in items if (read := entailment.read(item.claim, _passage_index(item)))
    ]
    models = {"passage": rankers}
    for name, finish in (("verdict", lambda read: read), ("refereed", entailment.refereed)):
        judged = [
            (item.fold, (classifier.features(finish(read)), _VERDICT.get(item.label, item.label), weight))
            for item, weight, read in readings
        ]
        models[name] = _by_fold(judged)
    *folds, whole = [dict(zip(models, each, strict=True)) for each in zip(*models.values(), strict=True)]
    bundled.path("data", "attribution.json").write_text(json.dumps(whole, indent=2) + "\n", encoding="utf-8")
    datasets.WORK.mkdir(parents=True, exist_ok=True)
    passages.FOLD_WEIGHTS.write_text(json.dumps(folds), encoding="utf-8")


if __name__ == "__main__":
    main()
