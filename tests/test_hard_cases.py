"""Faults that reference checkers are known to have. The cases are invented, and their right results model-labelled."""

import json

import pytest

from tests.conftest import CASES, arxiv, codes, crossref, dblp, entry, openalex, paper

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
FLOW = "Efficient Workflow Profiling for Offline Caches"
JOURNAL = {"kind": "article", "journal": "Journal of Coastal Computing"}
RUNNABLE = [json.loads(line) for line in (CASES / "hard-cases.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", RUNNABLE, ids=lambda case: case["kind"])
def test_case(hard, case):
    result = hard.check(case.get("text") or case["bibtex"])
    assert result.verdict in case["verdicts"]
    if "field" in case:
        assert case["field"] in [finding.field for finding in result.findings if finding.severity != "note"]


def test_doi_of_another_work_shows_both_records(space):
    space.load(
        dblp(
            paper("a", TIDE, ee="https://doi.org/10.99999/a"),
            paper("b", FLOW, "Nadia Orlo", ee="https://doi.org/10.99999/b"),
        )
    )
    result = space.check(entry(TIDE, doi="10.99999/b"))
    [finding] = result.findings
    assert (result.verdict, result.work.title) == ("mismatch", TIDE)
    assert (finding.field, finding.cited, finding.expected) == ("doi", "10.99999/b", "10.99999/a")
    assert FLOW in finding.message
    assert finding.sources[0].url == "https://dblp.org/rec/b"


def test_arxiv_doi_is_not_looked_for_in_crossref(space):
    space.load(crossref("10.99999/a", TIDE), complete=True)
    result = space.check(entry(TIDE, doi="10.48550/arXiv.2001.00001", **JOURNAL))
    assert (result.verdict, result.not_compared, codes(result)) == ("unverifiable", ["arxiv"], {"unconfirmed"})


def test_unregistered_acm_doi(hard):
    result = hard.check(entry(TIDE, "Mara Quill and Tobias Renn and Ines Valcor", doi="10.5555/1111111.2222222"))
    assert (result.verdict, codes(result)) == ("verified", {"identifier-form"})


def test_tex_escapes_in_a_doi(space):
    space.load(crossref("10.99999/tide_a_0017", TIDE))
    result = space.check(entry(TIDE, doi=r"10.99999/tide\_a\_0017", **JOURNAL))
    assert (result.verdict, result.findings[0].expected) == ("verified", "10.99999/tide_a_0017")


def test_doi_digits_are_no_arxiv_id(space):
    space.load(crossref("10.99999/1908.9012", TIDE))
    result = space.check(entry(TIDE, doi="10.99999/1908.9012", **JOURNAL))
    assert (result.verdict, result.reference.arxiv) == ("verified", None)


@pytest.mark.parametrize(("versions", "verdict"), [(0, "verified"), (2, "verified"), (1, "mismatch")])
def test_retitled_preprint(space, versions, verdict):
    history = [{"created": "Mon, 6 Apr 2020 10:00:00 GMT"}] * versions
    space.load(arxiv("2004.00001", "Scaling Laws for Glacier Segmentation", versions=history))
    result = space.check(
        entry("Glaciers at Scale", kind="article", journal="arXiv preprint arXiv:2004.00001", year=2020)
    )
    assert (result.verdict, result.findings[0].expected) == (verdict, "Scaling Laws for Glacier Segmentation")


@pytest.mark.parametrize("title", ["MossBridge: Over-the-Air Updates for Soil Probes", "MossBridge"])
def test_subtitle_in_its_own_field(space, title):
    space.load(crossref("10.99999/a", "MossBridge", subtitle=["Over-the-Air Updates for Soil Probes"]))
    assert space.check(entry(title, **JOURNAL)).verdict == "verified"


@pytest.mark.parametrize(("year", "verdict"), [(2018, "verified"), (2020, "verified"), (2024, "mismatch")])
def test_online_first_and_print_years_but_never_the_deposit(space, year, verdict):
    dates = {"published_online": {"date-parts": [[2018, 12]]}, "published_print": {"date-parts": [[2020]]}}
    space.load(crossref("10.99999/a", TIDE, year=2018, **dates))
    assert space.check(entry(TIDE, year=year, **JOURNAL)).verdict == verdict


def test_book_edition(space):
    space.load(crossref("10.99999/a", "Principles of Lock Keeping", venue="", year=2005, type="book"))
    assert space.check(entry("Principles of Lock Keeping", kind="book", booktitle="", year=2008)).verdict == "verified"


def test_one_source_cuts_the_author_list(space):
    five = "Alma Reyk, Boris Tann, Cleo Varn, Dario Weld, Edda Yorn"
    space.load(dblp(paper("a", TIDE, five, ee="https://doi.org/10.99999/a")))
    space.load(crossref("10.99999/a", TIDE, "Alma Reyk, Boris Tann", "ICSE"))
    assert space.check(entry(TIDE, five.replace(",", " and"))).verdict == "verified"


def test_corrupt_index_record_neither_accuses_nor_excuses(space):
    space.load(
        dblp(paper("a", TIDE, ee="https://doi.org/10.99999/a")), openalex(1, FLOW, doi="https://doi.org/10.99999/a")
    )
    assert space.check(entry(TIDE, doi="10.99999/a")).verdict == "verified"
    assert space.check(entry(FLOW, doi="10.99999/a")).verdict == "mismatch"


def test_retraction_from_another_source_than_the_match(space):
    update = [{"DOI": "10.99999/a", "type": "retraction", "updated": {"date-time": "2023-05-01T00:00:00Z"}}]
    space.load(
        dblp(paper("a", TIDE, ee="https://doi.org/10.99999/a")), crossref("10.99999/n", "Retraction", update_to=update)
    )
    result = space.check(entry(TIDE, year=2019))
    assert (result.verdict, codes(result)) == ("retracted", {"retracted", "year-differs"})


def test_work_of_a_field_that_the_graph_lacks(hard):
    result = hard.check("Okafor N, Lind P. Ribosome stalling in marsh lichens. J Mol Biol. 2019;431:100-110.")
    assert (result.verdict, codes(result)) == ("unverifiable", {"not-covered"})


def test_editors_stand_for_authors(space):
    space.load(
        dblp(
            '<proceedings key="p"><editor>Mara Quill</editor><title>Coastal Computing 2021</title><year>2021</year></proceedings>'
        )
    )
    assert space.check("@proceedings{k, editor={Quill, Mara}, title={Coastal Computing 2021}}").verdict == "verified"


def test_one_bad_entry_hides_no_other(hard, space):
    good = entry("Moss Networks", "Una Pell and Rik Sandor", booktitle="ICLR", year=2016, key="good")
    path = space.write(
        "@online{site, title={A Page}, url={https://example.org}}\n@article{broken, title={Lost {brace},\n" + good
    )
    with hard.open() as graph:
        found = [(r.key, r.verdict, r.reference.line, bool(r.reference.problem)) for r in graph.check(path)]
    assert found == [
        ("site", "unverifiable", 1, False),
        ("broken", "unverifiable", 2, True),
        ("good", "verified", 3, False),
    ]
