"""Flags and corrections on real .bib files, against a model's labels of which flagged entries have an error.

With no arguments, it takes the files of the public data and the labels beside this script. Flags without a label are listed.
"""

import argparse
import csv
import json
from itertools import product
from pathlib import Path

import kg_verify
from benchmarks import datasets

BIBS = datasets.DATA / "wild" / "bibs"
LABELS = Path(__file__).with_name("bibliography_labels.tsv")


def labels(path):
    """For each (file, key), whether the entry has an error."""
    with path.open(encoding="utf-8", newline="") as lines:
        return {(row["file"], row["key"]): row["entry"] == "wrong" for row in csv.DictReader(lines, delimiter="\t")}


def exported(folder):
    """The entries that are untouched exports of an index."""
    index = folder / "index.jsonl"
    rows = map(json.loads, index.read_text(encoding="utf-8").splitlines()) if index.exists() else ()
    return {(row["name"], key) for row in rows for key in row["exported_keys"]}


def separation(true_flags, false_flags):
    """How often a true flag has more confidence than a false one: the area under the ROC curve."""
    pairs = [(true.confidence, false.confidence) for true, false in product(true_flags, false_flags)]
    return sum((true > false) + (true == false) / 2 for true, false in pairs) / len(pairs)


def name(result):
    return Path(result.file).name, result.key


def report_flags(results, wrong, exports):
    flags = [result for result in results if result.flagged]
    for result in flags:
        if name(result) not in wrong:
            print("no label:", *name(result))
    true = [result for result in flags if wrong.get(name(result))]
    false = [result for result in flags if not wrong.get(name(result))]
    known_errors = [result for result in results if wrong.get(name(result))]
    print(f"{len(results):,} references, {len(flags)} flags, {len(true) / len(flags):.0%} of them true")
    print(f"{100 * len(false) / len(results):.2f} false alarms per 100 references")
    print(f"{sum(result.verdict == 'not_found' for result in false)} right entries are not_found")
    print(f"{len(true)} of the {len(known_errors)} entries labelled wrong are flagged")
    if false:
        print(f"confidence separates true flags from false ones with an AUC of {separation(true, false):.2f}")
    if exports:
        print(f"{sum(name(result) in exports for result in flags)} of {len(exports):,} exported entries are flagged")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=BIBS)
    parser.add_argument("labels", nargs="?", type=Path, default=LABELS)
    arguments = parser.parse_args()
    files, wrong = sorted(arguments.folder.glob("*.bib")), labels(arguments.labels)
    with kg_verify.open_graph(datasets.graph()) as graph:
        report_flags([result for file in files for result in graph.check(file)], wrong, exported(arguments.folder))
        fixed = [(file.name, key) for file in files for key in graph.fix(file).fixed]
    harmed = [entry for entry in fixed if not wrong.get(entry)]
    print(f"fix changes {len(fixed)} entries, and {len(harmed)} of them are not labelled wrong", *harmed)


if __name__ == "__main__":
    main()
