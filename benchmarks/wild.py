"""Claims that were collected without regard to how well they are read."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import kg_verify
from benchmarks import datasets, facts

WILD = datasets.DATA / "wild"
# Written and labelled by a model that had seen the data, and not the code.
OWN = Path(__file__).parent / "claims"


def rows(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def claims(file, graph):
    listed = rows(file)
    found, rate = facts.judged(graph, [row["text"] for row in listed])
    counts = Counter((claim.verdict, row["truth"]) for claim, row in zip(found, listed, strict=True))
    true = [claim for claim, row in zip(found, listed, strict=True) if row["truth"]]
    unflagged = (claim for claim in true if claim.verdict in ("supported", "unknown"))
    backed = sum(any(part.verdict == "supported" for part in claim.parts) for claim in unflagged)
    print(
        f"{file.name}: {counts['refuted', False] / (len(listed) - len(true)):.1%} of the false ones caught;"
        f" {counts['supported', True] / len(true):.1%} of the true ones supported, {backed / len(true):.1%} backed;"
        f" {counts['refuted', True]} true ones refuted and {counts['supported', False]} false ones supported,"
        f" of {len(listed)}; {rate:.0f} claims a CPU-second"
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
    for file in (WILD / "publication-claims.jsonl", *sorted(OWN.glob("publication-*"))):
        claims(file, datasets.graph())
    with tempfile.TemporaryDirectory() as graph:
        load_facts(graph)
        for file in (WILD / "world-claims.jsonl", WILD / "found-claims.jsonl", *sorted(OWN.glob("world-*"))):
            claims(file, graph)


if __name__ == "__main__":
    main()
