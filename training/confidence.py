"""Fits data/confidence.json on HALLMARK and on generated references. CiteAudit is left out, to measure it on."""

import json

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import kg_verify
from benchmarks import datasets, synthetic
from kg_verify.files import bundled

# Few generated references, since their labels are never wrong and would make every verdict look certain.
GENERATED = 500
# Over half of these references are wrong, which would make a flag look surer than it is in a real list.
WRONG_SHARE = 0.2


def main():
    labelled = datasets.citations("hallmark-dev") + datasets.citations("hallmark-other-fields")
    labelled += [(text, kind != "restyled") for text, kind, _ in synthetic.references(GENERATED, seed=2)]
    with kg_verify.open_graph(datasets.graph()) as graph:
        results = list(graph.check_references(text for text, _ in labelled))
    share = sum(wrong for _, wrong in labelled) / len(labelled)
    wrong_weight = WRONG_SHARE / (1 - WRONG_SHARE) * (1 - share) / share
    models = {}
    for name, verdicts in (("verified", {"verified"}), ("flagged", kg_verify.FLAGGED)):
        rows = [(r, wrong) for r, (_, wrong) in zip(results, labelled, strict=True) if r.verdict in verdicts]
        vectorizer = DictVectorizer(sparse=False)
        features = vectorizer.fit_transform([result.features for result, _ in rows])
        right = [wrong == (name == "flagged") for _, wrong in rows]
        fitted = LogisticRegression().fit(features, right, [wrong_weight if wrong else 1 for _, wrong in rows])
        weights = zip(["base", *vectorizer.feature_names_], [*fitted.intercept_, *fitted.coef_[0]], strict=True)
        models[name] = {feature: round(float(weight), 2) for feature, weight in weights}
    bundled.path("data", "confidence.json").write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
