"""The command line, run as users run it."""

import json
import subprocess
import sys

import pyoxigraph
import pytest

from kg_verify.cli import app
from tests.conftest import ROOT, cli, crossref, dblp, entry, paper, rows

EXAMPLE = ROOT / "data/example.bib"
TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"


def test_report_on_the_example():
    report = cli("check", "--sample", EXAMPLE, status=1).stdout
    assert f"{EXAMPLE}:19: mismatch: kipf2017" in report
    assert "cited:    [Unsupervised] Classification" in report
    assert "expected: [Semi-Supervised] Classification" in report
    assert "source:   sample https://doi.org/10.1109/cvpr.2016.90" in report
    assert report.endswith("6 references: 1 retracted, 2 mismatch, 1 unverifiable, 2 verified\n")
    assert cli("check", "--sample", "--exit-zero", EXAMPLE).stdout == report


def test_jsonl_contract():
    found = rows(cli("check", "--sample", "--format", "jsonl", EXAMPLE, status=1))
    assert [row["verdict"] for row in found] == [
        "verified",
        "verified",
        "mismatch",
        "mismatch",
        "retracted",
        "unverifiable",
    ]
    assert {"file", "key", "verdict", "confidence", "reference", "work", "findings"} <= set(found[2])
    assert {"field", "severity", "cited", "expected", "sources"} <= set(found[2]["findings"][0])
    assert found[5]["work"] is None
    assert rows(cli("extract", EXAMPLE)) == [row["reference"] for row in found]


def test_each_jsonl_row_gives_one_row():
    given = '{"id": 7, "text": "Breiman, L. (2001). Random forests. Machine Learning."}\n{"id": "b", "txt": 1}\n{"id": "c", "text": ""}\n'
    found = rows(cli("check", "--sample", "--format", "jsonl", "-", input=given, status=2))
    assert [(row["key"], row["verdict"]) for row in found] == [
        ("7", "verified"),
        ("b", "unverifiable"),
        ("c", "unverifiable"),
    ]


def test_without_a_graph_the_ways_forward_are_named(tmp_path):
    message = cli("check", EXAMPLE, status=2).stderr
    assert "kg-verify load" in message and "--sample" in message
    cli("check", "--sample", "--exit-zero", EXAMPLE)
    assert not (tmp_path / "default-graph").exists()


def test_unreadable_files_are_reported_and_the_rest_checked(space):
    done = cli("check", "--sample", "--exit-zero", "absent.bib", space.write("\n"), EXAMPLE, status=2)
    assert "absent.bib: No such file" in done.stderr and "found no references" in done.stderr
    assert "6 references" in done.stdout


def test_a_run_that_decides_little_says_so_first(hard):
    assert cli("check", "--graph", hard.graph, EXAMPLE).stdout.startswith("Only 0 of 6 checked")


def test_text_from_a_file_cannot_steer_the_terminal(space):
    assert "\x1b" not in cli("check", "--sample", space.write(entry("Tides \x1b]0;title\x07", key="k\x1bc"))).stdout


def test_load_status_why_drop(space):
    graph = ("--graph", space.graph)
    files = (
        space.write(dblp(paper("a", TIDE, ee="https://doi.org/10.99999/a"))),
        space.write(crossref("10.99999/a", TIDE, year=2022)),
    )
    assert "2 records added" in cli("load", *graph, "--complete", "--year", "2020-", *files).stdout
    assert "International Conference on Software Engineering: 2021" in cli("status", *graph, "--coverage").stdout
    for query in ("https://doi.org/10.99999/A", TIDE.upper()):
        answer = cli("why", *graph, query, "year").stdout
        assert "2021  (resolved" in answer and "2022  (also credible" in answer and "same doi 10.99999/a" in answer
    cli("drop", *graph, "dblp")
    assert [source["name"] for source in rows(cli("status", *graph, "--format", "jsonl"))[0]["sources"]] == ["crossref"]
    cli("why", *graph, "10.99999/absent", status=1)


def test_why_by_arxiv_id_and_by_citation():
    assert "paper: NeurIPS 2017" in cli("why", "--sample", "arXiv:1706.03762v5").stdout
    answer = cli("why", "--sample", "Breiman, L. (2003). Random forests. Machine Learning, 45, 5-32.").stdout
    assert "warning[year-differs]" in answer and "log-odds" in answer


@pytest.mark.parametrize(
    ("format", "expected"),
    [("tsv", '?t\n"Random Forests"\n'), ("csv", "t\nRandom Forests\n"), ("json", '"Random Forests"')],
)
def test_sparql_formats(format, expected):
    query = 'SELECT ?t { ?r bibo:doi "10.1023/a:1010933404324" ; dcterms:title ?t FILTER(?t != "a SERVICE") }'
    assert expected in cli("sparql", "--sample", "--format", format, query).stdout


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { SERVICE <urn:nowhere> { ?s ?p ?o } }", "SERVICE"),
        ("SELECT * { # comment\r service silent <urn:nowhere> { ?s ?p ?o } }", "SERVICE"),
        ("SELECT * { \\u0053ERVICE <urn:nowhere> { ?s ?p ?o } }", "SERVICE"),
        ("DELETE WHERE { ?s ?p ?o }", "Not a valid"),
        ("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }", "stopped after 2 seconds"),
    ],
)
def test_sparql_refusals(hard, query, message):
    assert message in cli("sparql", "--graph", hard.graph, "--timeout", 2, query, status=2).stderr


@pytest.mark.parametrize("file", sorted((ROOT / "queries").glob("*.rq")), ids=lambda file: file.name)
def test_query_files_run_as_they_are(file):
    text, store = file.read_text(encoding="utf-8"), pyoxigraph.Store()
    (store.update if "DELETE" in text else store.query)(text)
    assert text.startswith("# ") and text.splitlines()[0].endswith("?")


def test_exports_parse_and_csl_loads_again(space, hard):
    quads, turtle = (cli("export", "--graph", hard.graph, "--format", name).stdout for name in ("nquads", "turtle"))
    formats = pyoxigraph.RdfFormat
    assert set(pyoxigraph.parse(quads, formats.N_QUADS)) == set(pyoxigraph.parse(turtle, formats.TURTLE))
    csl = cli("export", "--sample", "--format", "csl-json").stdout
    assert space.load(csl, authority=0.9).added == len(json.loads(csl)) > 100
    assert space.check("S. Weinberg, Phys. Rev. Lett. 19, 1264 (1967).").verdict == "verified"


@pytest.mark.parametrize("command", sorted(app.commands))
def test_help_has_an_example(command):
    assert f"Example: kg-verify {command}" in cli(command, "--help").stdout


def test_installed_from_a_wheel_it_runs_outside_the_checkout(tmp_path):
    def run(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    run("-m", "build", "--outdir", "dist", ROOT)
    run("-m", "pip", "install", "--no-deps", "--target", "site", *(tmp_path / "dist").glob("*.whl"))
    script = """import sys; sys.path.insert(0, "site"); import kg_verify, kg_verify.loaders as loaders
print(loaders.__file__, next(kg_verify.open_sample().check_references(["Breiman L. Random forests. Mach Learn. 2001."])).verdict)"""
    place, verdict = run("-c", script).split()
    assert (str(tmp_path) in place, verdict) == (True, "verified")
