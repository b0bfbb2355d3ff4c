"""The accuracy figures with one part of the design taken out at a time."""

from contextlib import ExitStack
from unittest.mock import patch

import kg_verify
from benchmarks import accuracy, datasets
from kg_verify.link import candidates
from kg_verify.link.identity import Neighbourhood
from kg_verify.normalise import authors
from kg_verify.store.reader import Reader


def _without_coverage():
    return [patch.object(Reader, "_coverage", lambda *_: [])]


def _without_resolution():
    """The first record found stands for the work, with no other source or version beside it."""
    clusters = candidates.clusters
    return [
        patch.object(Neighbourhood, "_neighbours", lambda *_: []),
        patch.object(candidates, "clusters", lambda near, iris: clusters(near, iris[:1])),
    ]


def _as_judged(result):
    return result.verdict


def _by_exact_strings(result):
    """The linked work's fields must equal the cited ones, case aside."""
    if not result.work:
        return result.verdict

    def text(side, field):
        value = getattr(side, field)
        return (authors.display(value) if field == "authors" else str(value or "")).lower().removesuffix(".")

    pairs = [(text(result.reference, f), text(result.work, f)) for f in ("title", "authors", "year", "venue", "doi")]
    return "verified" if all(cited == known for cited, known in pairs if cited and known) else "mismatch"


VARIANTS = {
    "whole": (list, _as_judged),
    "no coverage": (_without_coverage, _as_judged),
    "no resolution": (_without_resolution, _as_judged),
    "exact strings": (list, _by_exact_strings),
}


def main():
    for name in datasets.SETS:
        references, labels = zip(*datasets.citations(name), strict=True)
        for variant, (patches, verdict) in VARIANTS.items():
            with ExitStack() as stack:
                for change in patches():
                    stack.enter_context(change)
                results = stack.enter_context(kg_verify.open_graph(datasets.graph())).check_references(references)
                print(f"{name:22} {variant:14} {accuracy.scores(list(map(verdict, results)), labels)}")


if __name__ == "__main__":
    main()
