"""The resolver on booksellers' author lists and on sites' flight times, beside plain voting. It never sees the gold."""

import csv
import gzip
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import kg_verify
from benchmarks import datasets
from kg_verify.normalise import author_text, names, quantities

CLAIMS = datasets.DATA / "claims"
_TIMES = ("sched_dep_time", "act_dep_time", "sched_arr_time", "act_arr_time")


def _resolved(opened, subject, relation):
    known = opened.why(subject, relation).entities
    return [
        value.value
        for each in known[:1]
        for values in each.properties.values()
        for value in values
        if value.standing != "outweighed"
    ]


def _families(people):
    return frozenset(names.family_name(name) for name in people if name != "others")


def books(folder):
    rows, table = datasets.rows("claims/book_authors/claims"), Path(folder, "books.csv")
    with table.open("w", newline="", encoding="utf-8") as output:
        csv.writer(output).writerows(
            [("name", "source", "authors"), *((f"ISBN {r['isbn']}", r["source"], r["authors"]) for r in rows)]
        )
    kg_verify.load(table, graph=Path(folder, "books"))
    votes = defaultdict(Counter)
    for row in rows:
        votes[row["isbn"]][_families(author_text.split(row["authors"].replace("/", ";")))] += 1
    gold = {row["isbn"]: _families(row["authors"]) for row in datasets.rows("claims/book_authors/gold")}
    with kg_verify.open_graph(Path(folder, "books")) as opened:
        ours = {isbn: _families(_resolved(opened, f"ISBN {isbn}", "author")) for isbn in gold}
    return gold, ours, {isbn: votes[isbn].most_common(1)[0][0] for isbn in gold}


def _minutes(text):
    return (value := quantities.parse(text)) and value.parts


def _table(name):
    with gzip.open(CLAIMS / "flights" / name, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def flights(folder):
    schema = Path(folder, "schema.ttl")
    schema.write_text(
        "".join(
            f"<urn:kg-verify:property:{name.replace('_', '-')}> a <http://www.w3.org/2002/07/owl#FunctionalProperty> .\n"
            for name in _TIMES
        )
    )
    kg_verify.load(schema, CLAIMS / "flights/claims.csv.gz", graph=Path(folder, "flights"))
    votes = defaultdict(Counter)
    for row in _table("claims.csv.gz"):
        for name in filter(row.get, _TIMES):
            votes[row["flight"], name][_minutes(row[name])] += 1
    gold = {(row["flight"], name): _minutes(row[name]) for row in _table("gold.csv.gz") for name in _TIMES}
    with kg_verify.open_graph(Path(folder, "flights")) as opened:
        ours = {key: next(map(_minutes, _resolved(opened, *key)), None) for key in gold}
    return gold, ours, {key: next((value for value, _ in votes[key].most_common() if value), None) for key in gold}


def main():
    for measure in (books, flights):
        with tempfile.TemporaryDirectory() as folder:
            gold, *answers = measure(folder)
        ours, voted = (sum(found[key] == gold[key] for key in gold) / len(gold) for found in answers)
        print(f"{measure.__name__}: resolver {ours:.3f}, plain voting {voted:.3f}, on {len(gold)}")


if __name__ == "__main__":
    main()
