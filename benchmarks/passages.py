"""The public sets of claims and passages, each as rows for `attribute` with their labels."""

import re
import zlib
from typing import NamedTuple

from benchmarks import datasets

FOLDS = 5
FOLD_WEIGHTS = datasets.WORK / "attribution-folds.json"
_LABELS = {"SUPPORT": "supported", "CONTRADICT": "refuted", "ACCURATE": "supported"}


class Item(NamedTuple):
    claim: str
    # Each source's id and text.
    sources: dict[str, str]
    # `other` where the set does not say whether a claim that is not supported is refuted.
    label: str
    # The gold sentences' offsets in the first source.
    gold: list[tuple[int, int]]
    # Items of one group share their source or their question, and stay in one fold.
    group: str

    @property
    def fold(self):
        return zlib.crc32(self.group.encode()) % FOLDS

    def is_gold(self, start, end):
        """Whether most of a passage lies in gold sentences."""
        return 2 * sum(max(0, min(end, last) - max(start, first)) for first, last in self.gold) > end - start


def _joined(sentences, gold, between):
    spans, start = [], 0
    for sentence in sentences:
        spans.append((start, start + len(sentence)))
        start += len(sentence) + len(between)
    return between.join(sentences), [spans[number] for number in sorted(gold)]


def abstracts(name="scifact"):
    return {str(row["doc_id"]): row["abstract"] for row in datasets.rows(f"claims/{name}/corpus")}


def _cited(name, split):
    corpus = abstracts(name)
    for row in datasets.rows(f"claims/{name}/claims_{split}"):
        claim = re.sub(r"\s*[\[(]?(?:[,;\s]*<\|\w+\|>)+[\])]?", "", row["claim"])
        for cited in map(str, row["cited_doc_ids"]):
            evidence = row["evidence"].get(cited, [])
            text, gold = _joined(corpus[cited], {n for one in evidence for n in one["sentences"]}, " ")
            label = _LABELS.get(evidence[0]["label"], "other") if evidence else "unknown"
            # Citation-Integrity marks no sentence of its own choosing.
            yield Item(claim, {cited: text}, label, gold if name == "scifact" else [], cited)


def scifact(split):
    return list(_cited("scifact", split))


def citation_integrity(split):
    return list(_cited("citation_integrity", split))


def wice():
    items = []
    for row in datasets.rows("claims/wice/dev"):
        text, gold = _joined(row["evidence"], {n for one in row["supporting_sentences"] for n in one}, "\n")
        label = "supported" if row["label"] == "supported" else "other"
        items.append(Item(row["claim"], {"page": text}, label, gold, text[:200]))
    return items


def attributionbench():
    return [
        Item(
            re.sub(r"\s*\[\d+(?:, ?\d+)*\]", "", row["claim"]),
            {str(number): text for number, text in enumerate(row["references"], 1)},
            "supported" if row["attribution_label"] == "attributable" else "other",
            [],
            row["question"] or row["claim"],
        )
        for row in datasets.rows("claims/attributionbench/dev")
    ]
