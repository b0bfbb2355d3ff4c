"""Fits data/confidence.json. CiteAudit and the real bibliographies are left out, to measure it on.

Wrong references come from HALLMARK and the generator. Labelled sets have hardly any false flags, so these come from
real records: each catalogue's are cited against a graph without it, where a flag means only that two sources differ.
"""

import json
import random

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import kg_verify
from benchmarks import datasets, synthetic
from kg_verify.files import bundled

# Few generated references, since their labels are never wrong and would make every verdict look certain.
GENERATED = 200
CATALOGUES = ("ml-proceedings.csl.jsonl.gz", "accepted-lists.csl.jsonl.gz")
CITED_OF_EACH = 10_000
# On real files, about this share of the flags are true errors. Verified references are wrong more rarely.
RIGHT_SHARE = {"flagged": 0.85, "verified": 0.998}
# The data is only like real input, so the weights are kept small.
INVERSE_PENALTY = 0.1


def labelled_results():
    labelled = datasets.citations("hallmark-dev") + datasets.citations("hallmark-other-fields")
    labelled += [(text, kind != "restyled") for text, kind, _ in synthetic.references(GENERATED, seed=2)]
    with kg_verify.open_graph(datasets.graph()) as graph:
        results = list(graph.check_references(text for text, _ in labelled))
    return [(result, wrong) for result, (_, wrong) in zip(results, labelled, strict=True)]


def catalogue_results(name):
    cited = random.Random(0).sample(list(kg_verify.extract(datasets.CORPUS / name)), CITED_OF_EACH)
    with kg_verify.open_graph(datasets.graph(without=name)) as graph:
        return [(result, False) for result in graph.check_references(cited)]


def main():
    rows = labelled_results() + [row for name in CATALOGUES for row in catalogue_results(name)]
    models = {}
    for name, verdicts in (("verified", {"verified"}), ("flagged", kg_verify.FLAGGED)):
        own = [(result, wrong) for result, wrong in rows if result.verdict in verdicts]
        vectorizer = DictVectorizer(sparse=False)
        features = vectorizer.fit_transform([result.features for result, _ in own])
        right = [wrong == (name == "flagged") for _, wrong in own]
        # Each mistaken verdict counts once, and the right ones together as much as their share says.
        weight = right.count(False) / right.count(True) * RIGHT_SHARE[name] / (1 - RIGHT_SHARE[name])
        fitted = LogisticRegression(C=INVERSE_PENALTY, class_weight={True: weight, False: 1}).fit(features, right)
        weights = zip(["base", *vectorizer.feature_names_], [*fitted.intercept_, *fitted.coef_[0]], strict=True)
        models[name] = {feature: round(float(weight), 2) for feature, weight in weights}
    bundled.path("data", "confidence.json").write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
