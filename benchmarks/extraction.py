"""How many of the papers' true references are read with the right title, and how many entries are spurious."""

import json
from collections import Counter

from rapidfuzz import fuzz

import kg_verify
from benchmarks import datasets, peers
from kg_verify.normalise import tex, titles


def _likeness(true, title, raw):
    """A title is right if 90% of its letters are. A reference without one is known by its first author and year."""
    if true["title"]:
        return fuzz.ratio(titles.key(tex.detex(true["title"])), titles.key(title or ""))
    parts = (titles.key(str(true[field] or "")) for field in ("first_author_family", "year"))
    return 90 * all(part in titles.key(raw) for part in parts)


def compare(gold, found):
    """(true references that were missed, entries that are no true reference). `found` has pairs of (title, raw)."""
    left, missed = list(found), []
    for true in sorted(gold, key=lambda true: not true["title"]):
        best = max(left, key=lambda entry: _likeness(true, *entry), default=None)
        if best and _likeness(true, *best) >= 90:
            left.remove(best)
        else:
            missed.append(true)
    # An entry whose title was misread is a miss, and is not spurious as well.
    for true in missed:
        key = titles.key(tex.detex(true["title"] or ""))
        if misread := next((entry for entry in left if fuzz.partial_ratio(key, titles.key(entry[1])) >= 85), None):
            left.remove(misread)
    return missed, left


def papers():
    """Triples of (PDF, whether it is the publisher's or authors' own, true references)."""
    for file in sorted((datasets.DATA / "papers").glob("*.pdf")):
        gold = json.loads(file.with_suffix(".gold.json").read_text(encoding="utf-8"))
        yield file, gold["pdf"] == "original", gold["references"]


def _report(name, extracted):
    counts, worst = Counter(), (1, "")
    for (file, original, gold), found in zip(papers(), extracted, strict=True):
        missed, spurious = compare(gold, found)
        worst = min(worst, (1 - len(missed) / len(gold), file.stem))
        for group in ("all", "original")[: 1 + original]:
            counts.update({(group, "gold"): len(gold), (group, "missed"): len(missed)})
            counts.update({(group, "found"): len(found), (group, "spurious"): len(spurious)})
    for group in ("all", "original"):
        recovered, spurious = (
            1 - counts[group, "missed"] / counts[group, "gold"],
            counts[group, "spurious"] / counts[group, "found"],
        )
        print(f"{name:13} {group:9} recovered {recovered:.1%} of {counts[group, 'gold']}, spurious {spurious:.1%}")
    print(f"{name:13} worst paper {worst[0]:.1%} ({worst[1]})")


def main():
    interpreter, files = peers.python(__doc__), [file for file, _, _ in papers()]
    _report("kg-verify", ([(cited.title, cited.raw) for cited in kg_verify.extract(file)] for file in files))
    _report("hallucinator", peers.run(interpreter, "hallucinator-extract", *files))


if __name__ == "__main__":
    main()
