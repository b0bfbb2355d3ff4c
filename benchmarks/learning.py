"""What `learn` gains from simulated decisions, when a trusted source has been corrupted. The citations are synthetic."""

import json
import random
import tempfile
from pathlib import Path

import kg_verify
from benchmarks import datasets

WORKS, DECISIONS, CORRUPTED = 2200, 200, 0.4


def _spoilt(item, field, rng):
    if field == "year":
        return item | {"issued": {"date-parts": [[item["issued"]["date-parts"][0][0] - rng.randrange(3, 9)]]}}
    return item | {
        "author": [{"given": "Orla", "family": rng.choice(["Venmark", "Tessaly", "Drumlow"])}, *item["author"][1:]]
    }


def _cited(item):
    people = " and ".join(name.get("literal") or f"{name['family']}, {name['given']}" for name in item["author"])
    fields = {"title": item["title"], "author": people, "year": item["issued"]["date-parts"][0][0], "doi": item["DOI"]}
    return datasets.bibtex({"bibtex_type": "misc", "bibtex_key": "k", "fields": fields})


def _errors(folder, labelled):
    """Wrong verdicts, and verdicts left open."""
    with kg_verify.open_graph(folder) as graph:
        pairs = list(zip(graph.check_references(text for text, _ in labelled), labelled, strict=True))
    undecided = sum(result.verdict == "unverifiable" for result, _ in pairs)
    return sum(result.verdict != truth for result, (_, truth) in pairs) - undecided, undecided


def _trial(items, field, seed, *, at_random):
    """A good source has four works in five, and the corrupted one all. A third of the citations repeat its error."""
    rng = random.Random(seed)
    items = rng.sample(items, WORKS)
    wrong = [_spoilt(item, field, rng) for item in items]
    sources = {
        "good": [item for item in items if rng.random() < 0.8],
        "corrupted": [bad if rng.random() < CORRUPTED else item for item, bad in zip(items, wrong, strict=True)],
    }
    labelled = [
        (_cited(bad), "mismatch") if rng.random() < 1 / 3 else (_cited(item), "verified")
        for item, bad in zip(items, wrong, strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "graph")
        for name, records in sources.items():
            (file := Path(scratch, f"{name}.json")).write_text(json.dumps(records), encoding="utf-8")
            kg_verify.load(file, graph=folder, options=kg_verify.LoadOptions(source=name, authority=0.9))
        before = _errors(folder, labelled[DECISIONS:])
        with kg_verify.open_graph(folder) as graph:
            for text, truth in labelled[:DECISIONS]:
                [result], verdict = (
                    graph.check_references([text]),
                    rng.choice(["verified", "mismatch"]) if at_random else truth,
                )
                graph.decide(
                    result,
                    kg_verify.Ruling(
                        right=result.verdict == verdict, reason="simulated", by="benchmark", verdict=verdict
                    ),
                )
            learned = graph.learn()
        return learned, before, _errors(folder, labelled[DECISIONS:])


def main():
    with datasets.exported().open(encoding="utf-8") as lines:
        every = (
            json.loads(line.rstrip(",\n")) for number, line in enumerate(lines) if number % 20 == 1 and '"DOI"' in line
        )
        items = [item for item in every if {"author", "issued", "title", "DOI"} <= item.keys()]
    for field in ("year", "authors"):
        for seed in range(3):
            learned, before, after = _trial(items, field, seed, at_random=False)
            print(
                f"{field}: (wrong, open) of {WORKS - DECISIONS} other references {before} → {after}; {learned.weights}"
            )
    adopted = sum(_trial(items, "year", seed, at_random=True)[0].adopted for seed in range(10))
    print(f"random decisions: adopted in {adopted} of 10 trials")


if __name__ == "__main__":
    main()
