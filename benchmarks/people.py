"""How long questions about people and venues take on the benchmark graph, each through the library."""

import time

import kg_verify
from benchmarks import datasets

_QUERIES = [
    "works-of-person",
    "co-authors",
    "authors-in-order",
    "canonical-venue-by-name",
    "citing-retracted",
    "prolific-authors",
]
_NAMES = ["Kaiming He", "Wei Wang"]
_ASKED = [*_NAMES, "CVPR", "BERT", "residual learning"]


def _timed(label, ask, *arguments):
    start = time.perf_counter()
    ask(*arguments)
    print(f"{label}: {time.perf_counter() - start:.2f} s", flush=True)


def main():
    with kg_verify.open_graph(datasets.graph()) as graph:
        for name in _QUERIES:
            query = (datasets.ROOT / "queries" / f"{name}.rq").read_text(encoding="utf-8")
            for text in dict.fromkeys(query.replace(_NAMES[0], person) for person in _NAMES):
                _timed(f"{name}.rq" + " for the commonest name" * (text != query), graph.select, text)
        for query in _ASKED:
            _timed(f"why {query}", graph.why, query)


if __name__ == "__main__":
    main()
