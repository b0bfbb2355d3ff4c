"""Verdicts on generated references: restyled ones, which are right, and spoiled ones. They are synthetic."""

import random
from collections import Counter

import kg_verify
from benchmarks import datasets, generator


def references(count, seed):
    """Triples of (text, kind of error or "restyled", spoiled field)."""
    rng = random.Random(seed)
    for work in generator.works(datasets.exported().read_bytes(), count, seed):
        yield generator.restyled(work, rng), "restyled", None
        yield generator.spoiled(work, rng)


def main():
    texts, kinds, _ = zip(*references(2000, seed=3), strict=True)
    with kg_verify.open_graph(datasets.graph()) as graph:
        counts = Counter(zip(kinds, (result.verdict for result in graph.check_references(texts)), strict=True))
    for kind in sorted(set(kinds)):
        shares = (f"{verdict} {n / kinds.count(kind):.1%}" for (k, verdict), n in counts.most_common() if k == kind)
        print(f"{kind:18} {', '.join(shares)}")


if __name__ == "__main__":
    main()
