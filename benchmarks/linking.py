"""Linking F1: one side of each labelled pair is loaded as records, and the other checked as a citation."""

import json
import tempfile
from pathlib import Path

import kg_verify
from benchmarks import datasets
from kg_verify.normalise import identifiers


def _people(side):
    return [name.strip() for name in side["authors"].split(",") if name.strip()]


def _item(number, side):
    return {
        "id": number,
        "type": "paper-conference",
        "title": side["title"],
        "author": [{"literal": name} for name in _people(side)],
        "container-title": side["venue"],
        "issued": {"raw": side["year"]},
    }


def _reference(side):
    return kg_verify.Reference(
        type="other",
        title=side["title"],
        authors=_people(side),
        venue=side["venue"],
        year=identifiers.year(side["year"]),
    )


def linked(pairs):
    """For each pair, whether its citation was linked to its record, among all the set's records."""
    records, citations = ({json.dumps(pair[side]): pair[side] for pair in pairs} for side in "ab")
    numbers = {key: str(number) for number, key in enumerate(records)}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "records.json")
        file.write_text(json.dumps([_item(numbers[key], side) for key, side in records.items()]), encoding="utf-8")
        kg_verify.load(file, graph=Path(folder, "graph"), options=kg_verify.LoadOptions(authority=0.9))
        with kg_verify.open_graph(Path(folder, "graph")) as graph:
            results = graph.check_references(map(_reference, citations.values()))
            found = {
                key: {source.record.rpartition(":")[2] for source in result.work.sources} if result.work else set()
                for key, result in zip(citations, results, strict=True)
            }
    return [numbers[json.dumps(pair["a"])] in found[json.dumps(pair["b"])] for pair in pairs]


def main():
    for name in ("dblp-acm", "dblp-scholar"):
        pairs = datasets.rows(f"linkage/{name}")
        outcomes = [
            (link, pair["match"]) for link, pair in zip(linked(pairs), pairs, strict=True) if pair["split"] == "test"
        ]
        right, links, matches = (sum(column) for column in zip(*((a and b, a, b) for a, b in outcomes), strict=True))
        f1 = 2 * right / (links + matches)
        print(f"{name:13} test split: precision {right / links:.3f}, recall {right / matches:.3f}, F1 {f1:.3f}")


if __name__ == "__main__":
    main()
