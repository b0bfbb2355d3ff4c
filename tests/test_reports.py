"""HTML, CSV and SARIF, and entries that a project accepts."""

import csv
import io
import json
import shutil

import pytest

from tests.conftest import ROOT, cli, entry, rows

EXAMPLE = ROOT / "data/example.bib"
HOSTILE = entry('=HYPERLINK("x") <script>document.title="run"</script> &lt;h1&gt;', key="@cmd")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_html_in_a_browser(space):
    from playwright.sync_api import sync_playwright

    report = space.write(
        cli("check", "--sample", "--format", "html", space.write(HOSTILE), EXAMPLE, status=1).stdout, "report.html"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert (page.title(), requests, page.locator("h1").count()) == ("Reference check", [report.as_uri()], 1)
        assert "<script>" in page.locator("article").last.inner_text()
        first = page.locator("article").first
        assert (first.locator("del").inner_text(), first.locator("ins").inner_text()) == (
            "Unsupervised",
            "Semi-Supervised",
        )
        assert page.locator("a[href='https://doi.org/10.1109/cvpr.2016.90']").count() > 0
        page.get_by_label("mismatch").uncheck()
        assert page.locator("article:visible").count() == 5


def test_csv_holds_no_formula(space):
    output = cli("check", "--sample", "--format", "csv", space.write(HOSTILE), EXAMPLE, "absent.bib", status=2).stdout
    table = list(csv.DictReader(io.StringIO(output.removeprefix("\ufeff"))))
    assert (table[0]["key"], table[0]["title"][:4], len(table)) == ("'@cmd", "'=HY", 8)
    assert (table[3]["verdict"], table[3]["line"]) == ("mismatch", "19")
    assert "No such file" in table[7]["findings"]


def test_sarif(space, monkeypatch):
    monkeypatch.chdir(space.folder)
    shutil.copy(EXAMPLE, "my refs.bib")
    log = json.loads(cli("check", "--sample", "--format", "sarif", "my refs.bib", "absent.bib", status=2).stdout)
    [run] = log["runs"]
    assert (log["version"], run["invocations"][0]["executionSuccessful"]) == ("2.1.0", False)
    assert {result["ruleId"] for result in run["results"]} == {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert run["results"][0]["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "my%20refs.bib"}, "region": {"startLine": 19}}}
    ]


def accept(key, table="accept", more=""):
    return f'[[{table}]]\nkey = "{key}"\nreason = "Reviewed"\n{more}\n'


@pytest.mark.parametrize(("name", "table"), [("kg-verify.toml", "accept"), ("pyproject.toml", "tool.kg-verify.accept")])
def test_accepted_entries(space, monkeypatch, name, table):
    (space.folder / "below").mkdir()
    monkeypatch.chdir(space.folder / "below")
    mismatches = accept("kipf2017", table) + accept("he2016", table, 'file = "example.bib"')
    space.write(mismatches + accept("wakefield1998", table), name)
    found = rows(cli("check", "--sample", "--format", "jsonl", EXAMPLE, status=1))
    assert [row["accepted"] for row in found[2:5]] == ["Reviewed", "Reviewed", None]
    space.write(mismatches + accept("wakefield1998", table, 'codes = ["retracted"]'), name)
    assert "3 accepted" in cli("check", "--sample", EXAMPLE).stdout


def test_a_submission_cannot_accept_its_own_references(space):
    space.write(accept("k"), "submission/kg-verify.toml")
    space.write(entry("Random Forests", "Leo Breiman", journal="Machine Learning", year=1990), "submission/refs.bib")
    cli("check", "--sample", space.folder / "submission", status=1)


def test_a_bad_config_names_its_fault(space):
    config = space.write('[[accept]]\nkey = "k"\n')
    assert "`accept[0].reason`: it is missing" in cli("check", "--sample", "--config", config, EXAMPLE, status=2).stderr
