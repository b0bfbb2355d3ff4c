"""Attribution against people's labels. A set that was in the fit is judged by weights fitted without each item's fold.

For `targets`, run `python -m training.attribution` first, which writes those weights.
"""

import argparse
import json
import time
from collections import Counter
from unittest import mock

from sklearn.metrics import balanced_accuracy_score, f1_score

import kg_verify
from benchmarks import passages
from kg_verify.verify import logistic
from kg_verify.verify.attribution import answers, neural
from kg_verify.verify.attribution.libraries import OwnTexts
from kg_verify.verify.attribution.texts import SourceText


def _library(sources):
    return OwnTexts([SourceText(name, text) for name, text in sources.items()])


def _judged(items, *, in_fit=False, library=None):
    """As a row of JSON Lines is. Also returns the passes of entailment a sentence."""
    folds = json.loads(passages.FOLD_WEIGHTS.read_text(encoding="utf-8")) if in_fit else None
    found, sentences = [], 0
    with mock.patch.object(neural, "entail", wraps=neural.entail) as entail:
        for item in items:
            with mock.patch.dict(logistic.models("attribution"), folds[item.fold] if folds else {}):
                answer = answers.attribute(item.claim, library or _library(item.sources))
            found.append(answers.as_one(answer, item.claim))
            sentences += len(answer.sentences)
    return found, sum(len(call.args[0]) for call in entail.call_args_list) / sentences


def _right(item, result):
    return result.verdict != "supported" if item.label == "other" else result.verdict == item.label


def _calibration_error(pairs):
    gaps = Counter()
    for item, result in pairs:
        gaps[min(int(result.confidence * 10), 9)] += result.confidence - _right(item, result)
    return sum(map(abs, gaps.values())) / len(pairs)


def _report(name, items, **options):
    found, passes = _judged(items, **options)
    labels, verdicts, pairs = (
        [item.label for item in items],
        [one.verdict for one in found],
        list(zip(items, found, strict=True)),
    )
    two_way = [[one == "supported" for one in side] for side in (labels, verdicts)]
    line = f"{name} ({len(items)}): supported or not, balanced accuracy {balanced_accuracy_score(*two_way):.3f}, macro-F1 {f1_score(*two_way, average='macro'):.3f}"
    if "other" not in labels:
        line += f"; three-way macro-F1 {f1_score(labels, verdicts, labels=sorted({*labels}), average='macro'):.3f}"
    if gold := [(item, one.evidence[:1]) for item, one in pairs if item.gold]:
        hits = sum(
            first.source in item.sources and item.is_gold(first.start, first.end)
            for item, shown in gold
            for first in shown
        )
        line += f"; first sentence gold {hits / len(gold):.3f}"
    accused = [one.confidence for item, one in pairs if item.label == "supported" and one.verdict == "refuted"]
    line += f"; true ones refuted {len(accused) / sum(two_way[0]):.1%}, at 0.8 or more {sum(sure >= 0.8 for sure in accused) / sum(two_way[0]):.1%}"
    print(f"{line}; calibration error {_calibration_error(pairs):.3f}; {passes:.2f} passes a sentence", flush=True)
    return pairs


def targets():
    pairs = _report("SciFact", passages.scifact("dev"))
    pairs += _report("WiCE", passages.wice(), in_fit=True)
    pairs += _report("AttributionBench", passages.attributionbench(), in_fit=True)
    print(f"together: calibration error {_calibration_error(pairs):.3f}")


def integrity():
    _report("Citation-Integrity", passages.citation_integrity("dev"))


def retrieval():
    """A claim counts once, with the label of an abstract that settles it, if one does."""
    by_claim = {item.claim: item for item in sorted(passages.scifact("dev"), key=lambda item: item.label != "unknown")}
    library = _library({name: " ".join(sentences) for name, sentences in passages.abstracts().items()})
    _report("SciFact among all abstracts", list(by_claim.values()), library=library)


def lengths():
    corpus, items = passages.abstracts(), passages.scifact("dev")[:30]
    cited, answer = (
        {name: text for item in items for name, text in item.sources.items()},
        "\n\n".join(item.claim for item in items),
    )
    seconds = []
    for size in (100, 1000):
        sources = cited | {
            name: " ".join(corpus[name]) for name in [name for name in corpus if name not in cited][: size - len(cited)]
        }
        kg_verify.attribute(items[0].claim, sources)
        start = time.perf_counter()
        kg_verify.attribute(answer, sources)
        seconds.append(time.perf_counter() - start)
    print(f"30 sentences against 100 abstracts: {seconds[0]:.1f} s; against 1,000: {seconds[1] / seconds[0]:.2f}× that")


def main():
    every = {run.__name__: run for run in (targets, integrity, retrieval, lengths)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(every))
    for part in parser.parse_args().parts:
        every[part]()


if __name__ == "__main__":
    main()
