"""How whole chatbot answers are read and judged. Each row has a `text`, and `references` with a `title` and a `label`."""

import argparse
import json
from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz

import kg_verify
from benchmarks import datasets
from kg_verify.normalise import titles


def _likeness(title, cited):
    """A row stands for a reference if it has the title: best as its own, else anywhere in its text."""
    wanted = titles.key(title)
    own = fuzz.ratio(wanted, titles.key(cited.title or ""), score_cutoff=85)
    return own + 85 * (wanted in titles.key(cited.raw))


def paired(references, results):
    """(a result or None for each reference, the results that stand for none). No result counts twice."""
    scored = [(_likeness(true["title"], result.reference), i, j) for i, true in enumerate(references) for j, result in enumerate(results)]  # fmt: skip
    places = {}
    for likeness, i, j in sorted(scored, key=lambda entry: -entry[0]):
        if likeness and i not in places and j not in places.values():
            places[i] = j
    spurious = [result for j, result in enumerate(results) if j not in places.values()]
    return [results[places[i]] if i in places else None for i in range(len(references))], spurious


def _results(graph, text):
    try:
        return list(graph.check_text(text))
    except kg_verify.KgVerifyError:
        return []


def _outcome(result):
    if result is None:
        return "lost"
    return "flagged" if result.verdict in kg_verify.FLAGGED else result.verdict


def _show(answer, what, result):
    print(f"{answer['id']}: {what}")
    if result:
        cited = result.reference
        print(f"    {cited.raw!r}\n    {cited.title!r} {cited.authors} {cited.venue!r} {cited.year}")
        print("".join(f"    {found.code}: {found.message}\n" for found in result.findings), end="")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=datasets.DATA / "wild" / "answers.jsonl")
    parser.add_argument("--show", action="store_true", help="list what was lost, spurious or misjudged")
    arguments = parser.parse_args()
    answers = [json.loads(line) for line in arguments.path.read_text(encoding="utf-8").splitlines()]
    counts = Counter()
    with kg_verify.open_graph(datasets.graph()) as graph:
        for answer in answers:
            found, spurious = paired(answer["references"], _results(graph, answer["text"]))
            counts.update(whole=all(found) and not spurious, spurious=len(spurious), lost=found.count(None))
            for true, result in zip(answer["references"], found, strict=True):
                right, outcome = true["label"] == "right", _outcome(result)
                counts.update([right, (right, outcome)])
                if arguments.show and outcome != ("verified" if right else "flagged"):
                    _show(answer, f"{true['label']}, {outcome}: {true['title']}", result)
            if arguments.show:
                for result in spurious:
                    _show(answer, "spurious", result)
    right, wrong = counts[True] or 1, counts[False] or 1
    print(
        f"{counts['whole']} of {len(answers)} answers read whole: {counts['lost']} lost, {counts['spurious']} spurious"
    )
    print(
        f"{counts[True]} right: {counts[True, 'verified'] / right:.1%} verified, {counts[True, 'flagged'] / right:.1%} flagged"
    )
    print(
        f"{counts[False]} wrong or invented: {counts[False, 'flagged'] / wrong:.1%} flagged, {counts[False, 'verified'] / wrong:.1%} verified"
    )


if __name__ == "__main__":
    main()
