"""Verdicts on a seeded slice of the labelled citations, against a slice of the real records.

The bounds are the present counts. A change that improves one should tighten its bound.
"""

import random
from collections import Counter

import pytest

import kg_verify
from benchmarks import datasets
from tests.conftest import needs_data

pytestmark = [needs_data, pytest.mark.xdist_group("accuracy")]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slice")
    listed = [datasets.CORPUS / name for name in ("ml-proceedings.csl.jsonl.gz", "dblp-converted.xml.gz")]
    kg_verify.load(*listed, graph=folder, options=kg_verify.LoadOptions(complete=True, years=(2020, 2023)))
    kg_verify.load(datasets.CORPUS / "arxiv-2025.jsonl.gz", graph=folder)
    with kg_verify.open_graph(folder) as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "detected", "found", "verified", "false_alarms", "passed"),
    [
        ("hallmark-dev", 206, 221, 212, 7, 0),
        ("citeaudit-generated", 191, 177, 173, 2, 1),
        ("citeaudit-realworld", 16, 68, 46, 2, 0),
    ],
)
def test_verdicts_are_no_worse(graph, name, detected, found, verified, false_alarms, passed):
    references, wrong = zip(*random.Random(0).sample(datasets.citations(name), 600), strict=True)
    results = list(graph.check_references(references))
    assert sum(bool(result.work) for result, bad in zip(results, wrong, strict=True) if not bad) >= found
    verdicts = ("flagged" if result.flagged else result.verdict for result in results)
    counts = Counter(zip(verdicts, wrong, strict=True))
    assert counts["flagged", True] >= detected and counts["verified", False] >= verified, counts
    assert counts["flagged", False] <= false_alarms and counts["verified", True] <= passed, counts
