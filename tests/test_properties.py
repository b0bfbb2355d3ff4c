"""Seeded properties, over references generated from the sample graph."""

import random

import pytest

import kg_verify
from benchmarks import generator


@pytest.fixture(scope="module")
def works(sample):
    # The one retracted work is flagged however it is cited, and a cut list cannot show an invented name.
    found = generator.works(generator.export(sample), 200, seed=0)
    return [work for work in found if work.authors[0][1] not in ("Wakefield", "Abbott", "Jumper")]


@pytest.mark.parametrize("seed", range(4))
def test_restyling_is_never_flagged(sample, works, seed):
    rng = random.Random(seed)
    results = list(sample.check_references(generator.restyled(work, rng) for work in works))
    assert [r.reference.raw for r in results if r.verdict in kg_verify.FLAGGED] == []
    assert sum(r.verdict == "verified" for r in results) >= 0.97 * len(works)


@pytest.mark.parametrize("seed", range(4))
def test_an_error_is_never_verified_and_is_found_in_its_field(sample, works, seed):
    rng = random.Random(seed)
    spoiled = [generator.spoiled(work, rng) for work in works]
    results = list(sample.check_references(text for text, _, _ in spoiled))
    assert [r.reference.raw for r in results if r.verdict == "verified"] == []
    located = [field in {f.field for f in r.findings} for (_, _, field), r in zip(spoiled, results, strict=True)]
    assert sum(located) >= 0.95 * len(works)


def test_a_verdict_does_not_depend_on_the_batch(sample, works):
    rng = random.Random(0)
    texts = [generator.spoiled(work, rng)[0] for work in works]
    alone = [next(sample.check_references([text])).verdict for text in texts]
    assert [result.verdict for result in sample.check_references(texts)] == alone


def test_damaged_input_always_gets_one_result(sample, works):
    rng = random.Random(0)
    texts = []
    for work in works * 5:
        text = list(generator.restyled(work, rng))
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 12)] = rng.choice(
                ["{", "}", "\\", '"', "$", ",", "\n", "²", "等", "@", "(", " ", "#"]
            )
        texts.append("".join(text))
    assert len(list(sample.check_references([*texts, "", ".", "et al."]))) == len(texts) + 3
