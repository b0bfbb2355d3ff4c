"""The public data sets, read in place, and the graph that is built from them."""

import gzip
import json
import os
from pathlib import Path

import kg_verify

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("KG_VERIFY_DATA", ROOT.parent / "shared" / "data"))
WORK = Path(os.environ.get("KG_VERIFY_BENCHMARKS", ROOT / "build" / "benchmarks"))
CORPUS = DATA / "records" / "corpus"
SETS = ("hallmark-dev", "citeaudit-generated", "citeaudit-realworld", "hallmark-other-fields")


def rows(name):
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def bibtex(row):
    """A HALLMARK row as an entry. A few have lost a brace, which no BibTeX file could hold."""

    def balanced(value):
        return value if value.count("{") == value.count("}") else value.replace("{", "").replace("}", "")

    fields = "".join(f"  {name} = {{{balanced(str(value))}}},\n" for name, value in row["fields"].items())
    return f"@{row['bibtex_type']}{{{row['bibtex_key']},\n{fields}}}\n"


def citations(name):
    """Pairs of (reference as text, whether it is wrong)."""
    if name.startswith("hallmark"):
        return [(bibtex(row), row["label"] != "VALID") for row in rows(f"citations/{name}")]
    return [(row["text"], not row["real"]) for row in rows(f"citations/{name}")]


def graph(without=""):
    """The benchmark graph's folder, or one `without` a file. arXiv is loaded plainly, and all else as complete."""
    folder = WORK / (f"graph-without-{without}" if without else "graph")
    if not (folder / "built").exists():
        files = [file for file in sorted(CORPUS.glob("*.gz")) if file.name != without]
        preprints = [file for file in files if file.name.startswith("arxiv-")]
        kg_verify.load(*preprints, graph=folder)
        complete = [file for file in files if file not in preprints]
        kg_verify.load(*complete, graph=folder, options=kg_verify.LoadOptions(complete=True))
        (folder / "built").touch()
    return folder


def made_once(name, make):
    path = WORK / name
    if not path.exists():
        draft = path.with_name(f"draft-{name}")
        draft.unlink(missing_ok=True)
        make(draft)
        draft.rename(path)
    return path


def exported():
    """The benchmark graph's records as CSL-JSON, one a line."""

    def write(path):
        with kg_verify.open_graph(graph()) as opened, path.open("wb") as output:
            opened.export(output, "csl-json")

    graph()
    return made_once("records.json", write)
