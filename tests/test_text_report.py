"""What the report of a check counts, lists and advises, and what fails the check."""

import csv
import io

import pytest
import requests

from tests.conftest import ROOT, arxiv, cli, crossref, dblp, entry, paper, serving
from tests.standins import indexes
from tests.standins.indexes import Work

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
GULLS = "Quantum Estuary Routing with Sparse Gulls"
JOURNAL = "Journal of Coastal Computing"
NOT_CHECKED = "Retractions were not checked"


def study(number):
    return f"Measuring Harbour Currents at Station {number}"


def right(number):
    return entry(study(number), key=f"right{number}")


def uncovered(size):
    return "".join(article(f"Notes on Dune {n}", "Ada Marsh", key=f"dune{n}") for n in range(size))


def article(title, author="Mara Quill and Tobias Renn", **fields):
    return entry(title, author, "article", **{"journal": JOURNAL} | fields)


def without_venue(title, kind, **fields):
    return entry(title, "Ida Stone", kind, booktitle="", **fields)


WARNING = entry(study(0), "Tobias Renn and Mara Quill", key="slip")
ERROR = entry(study(1), "Mara Quill and Tobias Renn and Edith Marlow", key="wrong")
UNREADABLE = "@article{broken, title = {Never closed\n"


@pytest.fixture
def check(space):
    space.load(dblp(*(paper(f"p{number}", study(number)) for number in range(130))))

    def run(text, *options, status=0):
        return cli("check", "--graph", space.graph, space.write(text, "refs.bib"), *options, status=status).stdout

    return run


def thesis():
    entries = [WARNING, ERROR, *map(right, range(2, 120)), uncovered(50)]
    for n in range(10):
        entries.append(without_venue(f"Gullkit {n}", "misc", key=f"web{n}", url=f"https://example.org/{n}"))
        entries.append(without_venue(f"Shores, Book {n}", "book", key=f"book{n}"))
    entries += [
        article(f"Kelp {n}", "Ida Stone", key=f"pre{n}", journal="arXiv", eprint=f"2106.9000{n}") for n in range(7)
    ]
    entries += [entry(study(n), key=f"doi{n}", doi=f"10.99999/{n}") for n in range(120, 123)]
    return "".join(entries)


def test_a_thesis_fits_a_screen_and_ends_with_its_flags(check):
    report = check(thesis(), status=1)
    lines = [line.strip() for line in report.splitlines()]
    assert len(lines) < 30 and lines[-1] == "200 references: 2 mismatch, 80 unverifiable, 118 verified"
    assert [line.partition(":")[0] for line in lines[1:6]] == [
        "50 in venues that no source lists in full",
        "10 web pages and software",
        "10 books and chapters",
        "7 preprints that no source has",
        "3 found but for one field (doi 3)",
    ]
    assert "`--online`" in lines[6] and "70 of the 80" in lines[6]
    assert report.index("Next step") < report.index("mismatch: slip") < report.index("mismatch: wrong")
    assert "right7" not in report and "dune49" not in report


def test_all_lists_everything(check):
    report = check(thesis(), "--all", status=1)
    assert sum("refs.bib:" in line for line in report.splitlines()) == 200


def test_a_few_references_are_each_listed(check):
    report = check(right(3) + uncovered(2))
    assert all(shown in report for shown in ("verified: right3", "unverifiable: dune0", "unverifiable: dune1"))


def test_what_was_not_read_and_duplicates_are_never_only_counted(check):
    report = check(uncovered(30) + article("Notes on Dune 29", "Ada Marsh", key="again") + UNREADABLE, status=2)
    assert "again: note[duplicate] The same work is cited as dune29." in report
    assert "unverifiable: broken" in report and "(1 could not be read)" in report


def test_notes_are_counted_but_a_concern_is_listed(space, check):
    concern = "Title,RetractionDate,OriginalPaperDOI,RetractionNature\n,2022-01-01,10.99999/a,Expression of concern\n"
    space.load(crossref("10.99999/a", TIDE), concern, arxiv("2106.90001", study(0)))
    early = article(study(0), key="early", journal="arXiv", eprint="2106.90001")
    report = check(early + article(TIDE, key="doubted") + "".join(map(right, range(1, 20))))
    assert "Preprints that have been published: 1." in report and "fix --upgrade" in report and "early" not in report
    assert "verified: doubted" in report and "note[concern]" in report


def test_a_long_author_list_is_cut_to_its_differences(space, check):
    people = [
        f"Ann {first}{second}ley" for first in "BCDFGHJKLMNPRSTVW" for second in ("ar", "ess", "ond", "ul", "imp")
    ]
    space.load(dblp(paper("big", TIDE, ", ".join(people))))
    report = check(
        entry(TIDE, " and ".join([*people[:5], "Edith Marlow", *people[5:70], "Otto Fenn", *people[70:]])), status=1
    )
    assert "[Edith Marlow,]" in report and "[Otto Fenn,]" in report and max(map(len, report.splitlines())) < 250


def test_fields_that_were_not_compared_are_shown(check):
    cited = entry(study(0), "Tobias Renn and Mara Quill", pages="1--9") + entry(study(1), key="b", pages="1--9")
    assert check(cited, "--all", status=1).count("not compared: pages") == 2
    assert check(cited, "--format", "html", status=1).count("Not compared: pages") == 2
    table = csv.DictReader(io.StringIO(check(cited, "--format", "csv", status=1)))
    assert [row["not_compared"] for row in table] == ["pages", "pages"]


def test_a_batch_is_counted_once_and_its_ranking_keeps_every_problem(space, check):
    for number in range(50):
        space.write((ERROR if number < 23 else right(5)) + uncovered(1), f"batch/{number}.bib")
    space.write(right(5) + UNREADABLE, "batch/unread.bib")
    command = ["check", "--graph", space.graph, space.folder / "batch"]
    report = cli(*command, status=2).stdout
    assert report.count("Next step") == 1 and "50 in venues" in report and "unverifiable: dune0" not in report
    ranking = report.partition("by how much needs a look:")[2]
    assert ranking.count(".bib: ") == 24 and "unread.bib" in ranking and "and 27 more" in ranking
    assert cli(*command, "--all", status=2).stdout.partition("by how much needs a look:")[2].count(".bib: ") == 51


def next_step(report):
    return next(line for line in report.splitlines() if line.startswith("Next step"))


def test_the_next_step_depends_on_what_was_tried(server, check):
    assert "`--online`" in next_step(check(uncovered(2)))
    assert "run the check again" in next_step(check(uncovered(2), "--online"))
    indexes.serve(server, [])
    assert "by hand" in next_step(check(uncovered(2), "--online"))
    assert "by hand" in next_step(check(uncovered(2)))


def test_a_dump_is_suggested_until_it_is_loaded(space, check):
    cited = entry(GULLS, "Ada Marsh", booktitle="CVPR", year=2019)
    assert "`kg-verify refresh dblp` may settle" in check(cited)
    space.refresh("dblp", dump=dblp(*(paper(f"p{number}", study(number)) for number in range(130))))
    assert "refresh dblp" not in check(cited)


def test_web_pages_are_left_to_the_reader(check):
    assert "by hand" in next_step(check(without_venue("Gullkit", "misc", url="https://example.org")))


@pytest.mark.parametrize("format", ["text", "html", "sarif"])
def test_unchecked_retractions_are_named(space, check, format):
    cited = right(0) + article(TIDE)
    assert f"{NOT_CHECKED}: no source" in check(cited, "--format", format)
    space.load(crossref("10.99999/a", TIDE))
    assert f"{NOT_CHECKED} for 1 of the 2 works found" in check(cited, "--format", format)
    assert NOT_CHECKED not in check(article(TIDE), "--format", format)
    space.load(ROOT / "data/sample-notices.csv")
    assert NOT_CHECKED not in check(cited, "--format", format)


def test_a_look_up_checks_retractions_only_of_what_it_finds(server, check):
    indexes.serve(server, [Work(TIDE, "crossref", doi="10.99999/a")])
    assert NOT_CHECKED not in check(article(TIDE), "--online")
    assert f"{NOT_CHECKED} for 1 of the 2" in check(article(TIDE) + right(0), "--online")


@pytest.mark.parametrize(
    ("cited", "statuses"),
    [
        (right(0), (0, 0, 0)),
        (uncovered(1), (0, 0, 1)),
        (WARNING, (0, 1, 1)),
        (ERROR, (1, 1, 1)),
        (UNREADABLE, (2, 2, 2)),
    ],
    ids=["verified", "unverifiable", "warning", "error", "unreadable"],
)
def test_fail_on(check, cited, statuses):
    for level, status in zip(("error", "warning", "unverifiable"), statuses, strict=True):
        check(cited, "--fail-on", level, status=status)
    check(cited, status=statuses[1])
    check(cited, "--fail-on", "unverifiable", "--exit-zero", status=2 if 2 in statuses else 0)


def test_what_fails_is_listed(check):
    assert "unverifiable: dune29" in check(uncovered(30), "--fail-on", "unverifiable", status=1)


@pytest.mark.parametrize(
    ("cited", "key", "codes", "status"),
    [
        (uncovered(1), "dune0", [], 0),
        (uncovered(1), "dune0", ["not-covered"], 0),
        (uncovered(1), "dune0", ["year-differs"], 1),
        (ERROR, "wrong", ["not-covered"], 1),
        (UNREADABLE, "broken", [], 2),
    ],
    ids=["any", "its code", "another code", "flagged since", "unreadable"],
)
def test_an_unverifiable_entry_can_be_accepted(space, check, cited, key, codes, status):
    config = space.write(f'[[accept]]\nkey = "{key}"\nreason = "Seen in print"\ncodes = {codes}\n')
    options = ["--config", config, "--fail-on", "unverifiable"]
    assert ("1 accepted" in check(cited, *options, status=status)) == (status == 0)


def test_the_web_app_gives_the_same_summary(space, check):
    with serving("--graph", space.graph) as url:
        page = requests.post(url, data={"text": right(0) + uncovered(2)}, timeout=60)
        while "Reference check" not in page.text:
            page.raise_for_status()
            page = requests.get(page.url, timeout=60)
    assert all(said in page.text for said in (NOT_CHECKED, "2 in venues that no source lists", "Next step"))
