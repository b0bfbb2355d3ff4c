"""Claims that were collected without regard to how well they are read."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import kg_verify
from benchmarks import datasets, facts

WILD = datasets.DATA / "wild"


def rows(name):
    return [json.loads(line) for line in (WILD / name).read_text(encoding="utf-8").splitlines()]


def claims(name, graph):
    listed = rows(name)
    found, _ = facts.judged(graph, [row["text"] for row in listed])
    counts = Counter((claim.verdict, row["truth"]) for claim, row in zip(found, listed, strict=True))
    true = sum(row["truth"] for row in listed)
    print(
        f"{name}: {counts['refuted', False] / (len(listed) - true):.1%} of the false ones refuted,"
        f" {counts['supported', True] / true:.1%} of the true ones supported,"
        f" {counts['refuted', True] + counts['supported', False]} of {len(listed)} judged wrongly"
    )


def load_facts(graph):
    files, failed = sorted(filter(Path.is_file, (WILD / "facts").rglob("*"))), 0
    for file in files:
        try:
            kg_verify.load(file, graph=graph)
        except kg_verify.KgVerifyError:
            failed += 1
    print(f"{failed} of {len(files)} files of facts do not load")


def main():
    claims("publication-claims.jsonl", datasets.graph())
    with tempfile.TemporaryDirectory() as graph:
        load_facts(graph)
        claims("world-claims.jsonl", graph)


if __name__ == "__main__":
    main()
