"""How many PDFs are read with the right number of entries, and whether a short reading says so.

The folder has an index.jsonl with each PDF's `name` and true `count`. An entry that holds several works counts once.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import kg_verify
from benchmarks import datasets
from kg_verify.readers.documents.completeness import entry_count


def tally(folder):
    index = [json.loads(line) for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()]
    counts = Counter(papers=len(index))
    for paper, row in zip(kg_verify.extract_papers(*(folder / row["name"] for row in index)), index, strict=True):
        found, true = entry_count(paper.references), row["count"]
        is_short, warned = len(paper.references) < true, bool(paper.shortfall or paper.error)
        counts.update(exact=found == true, near=abs(found - true) <= 0.05 * true, parted=len(paper.references) > found)
        counts.update(silent=is_short and not warned, whole=not is_short, doubted=warned and not is_short)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=datasets.DATA / "wild" / "papers")
    counts = tally(parser.parse_args().folder)
    print(
        f"{counts['papers']} PDFs: {counts['exact'] / counts['papers']:.1%} exact, {counts['near'] / counts['papers']:.1%} within 5%"
    )
    print(f"{counts['silent']} short in silence; {counts['doubted']} of {counts['whole']} whole lists called short")
    print(f"{counts['parted']} have more rows than entries")


if __name__ == "__main__":
    main()
