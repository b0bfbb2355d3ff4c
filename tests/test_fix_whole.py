"""An edit corrects an entry wholly, and loses nothing of the author's."""

import json

import pytest

from kg_verify import Ruling
from tests.conftest import Workspace, arxiv, crossref, dblp, entry, paper

TIDE = "Tidal Memory of Recurrent Networks in Coastal Sensors"
SALT = "Salt Tolerance of Sparse Compilers at Sea"
MEETING = "43rd International Conference on Software Engineering, ICSE 2021, Madrid, May 22-30"
NAME = "International Conference on Software Engineering"
DOI, CODE = "10.5001/icse.77", "https://code.example/arxiv-tides"


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("whole"))
    space.load(dblp(paper("a", TIDE, venue=MEETING, pages="11-22", ee=f"https://doi.org/{DOI}")), complete=True)
    space.load(crossref("10.5001/jcc.12", SALT, volume="17", issue="8", page="101-119"))
    space.load(arxiv("2003.01234", TIDE))
    return space


def fixed(space, text, name="refs.bib", **options):
    with space.open() as graph:
        return graph.fix(space.write(text, name), **options)


def article(author="Mara Quill and Tobias Renn", **fields):
    return entry(SALT, author, kind="article", journal="Journal of Coastal Computing", **fields)


@pytest.mark.parametrize("proof", [{"doi": DOI}, {"pages": "11--22"}])
@pytest.mark.parametrize(
    "wrong",
    [
        {"booktitle": f"37th {NAME}"},
        {"booktitle": f"{NAME} 30"},
        {"booktitle": f"{NAME}, Florence"},
        {"booktitle": NAME, "address": "Florence, Italy"},
    ],
)
def test_nothing_of_another_years_meeting_stays(held, wrong, proof):
    assert fixed(held, entry(TIDE, year=2015, **wrong, **proof)).after == entry(
        TIDE, booktitle=MEETING, year=2021, **proof
    )


@pytest.mark.parametrize(
    "right", [{"booktitle": f"43rd {NAME}", "editor": "Lior Venn"}, {"address": "Madrid, Spain"}, {"urldate": "2015"}]
)
def test_what_describes_the_right_meeting_stays(held, right):
    assert fixed(held, entry(TIDE, year=2015, **right)).after == entry(TIDE, year=2021, **right)


@pytest.mark.parametrize("name", ["ICSE '15", "ICSE'15", "ICSE15"])
def test_a_short_year_in_the_name_changes(held, name):
    after = fixed(held, entry(TIDE, booktitle=name, year=2015)).after
    assert after == entry(TIDE, booktitle=name.replace("15", "21"), year=2021)


@pytest.mark.parametrize(
    ("cited", "reason"),
    [
        (entry(TIDE, year=2015, url="https://papers.example/ICSE_2015/tide.html"), "`url`"),
        (entry(TIDE, year=2015, note="ICSE 2015 oral"), "`note`"),
        (entry(TIDE, year=2015, eventdate="2015-05-16"), "`eventdate`"),
        (entry(TIDE, year=2015, YEAR=2015), "more than once"),
        (entry(TIDE, "Tobias Renn and others", **{"author+an": "1=highlight"}), "`author+an`"),
        (entry(TIDE, booktitle="AAAI", doi=DOI, url=CODE), "link"),
        (entry(TIDE, booktitle="AAAI", doi=DOI, publisher=f"See \\url{{{CODE}}}"), "link"),
    ],
)
def test_no_half_correction(held, cited, reason):
    correction = fixed(held, cited)
    assert correction.after == cited and reason in correction.reasons[0]


def test_a_mark_on_a_name_that_keeps_its_place(held):
    mark = {"author+an": "1=highlight"}
    assert fixed(held, entry(TIDE, "Mara Quill", **mark)).after == entry(TIDE, **mark)


@pytest.mark.parametrize(("before", "after"), [("17(3)", "17(8)"), ("71(8)", "17(8)"), ("71, no. 3", "17, no. 8")])
def test_an_issue_inside_the_volume(held, before, after):
    assert fixed(held, article(volume=before)).after == article(volume=after)


def test_own_links_and_remarks_stay(held):
    own = {"howpublished": f"Code at \\url{{{CODE}}}", "note": "[read again]"}
    link = {"url": CODE, "urldate": "2020-05-01"}
    upgraded = fixed(held, entry(TIDE, kind="misc", booktitle="", eprint="2003.01234", **own, **link), upgrade=True)
    moved = fixed(held, entry(TIDE, booktitle="AAAI", doi=DOI, **own))
    for correction, kept in ((upgraded, own | link), (moved, own)):
        assert MEETING in correction.after
        assert all(f"{name} = {{{value}}}" in correction.after for name, value in kept.items())


def test_what_only_names_the_preprint_goes(held):
    cited = entry(TIDE, kind="misc", booktitle="", howpublished="Available at \\url{https://arxiv.org/abs/2003.01234}")
    assert "arxiv" not in fixed(held, cited, upgrade=True).after


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_link_in_ris_stays(held, order):
    links = [f"UR  - {link}\n" for link in ("http://arxiv.org/abs/2003.01234", CODE)[::order]]
    head = f"TY  - JOUR\nAU  - Quill, Mara\nAU  - Renn, Tobias\nTI  - {TIDE}\nT2  - arXiv:2003.01234\nPY  - 2020\n"
    after = fixed(held, "".join([head, *links, "ER  - \n"]), "refs.ris", upgrade=True).after
    assert MEETING in after and CODE in after and "2003.01234" not in after


def test_an_own_link_in_csl_stays(held):
    item = {"id": "k", "type": "article", "title": TIDE, "container-title": "arXiv:2003.01234", "URL": CODE}
    item["author"] = [{"family": "Quill", "given": "Mara"}, {"family": "Renn", "given": "Tobias"}]
    [after] = json.loads(fixed(held, json.dumps([item]), "refs.json", upgrade=True).after)
    assert (after["container-title"], after["URL"]) == (MEETING, CODE)


def test_a_slip_that_others_made_too(space):
    slip = "Counting Crabs with Buried Netowrks of Microphones"
    others = [paper(f"n{at}", f"Networks of Buoy {at}", "Lior Venn") for at in range(110)]
    space.load(dblp(*others, paper("s", slip)))
    space.load(crossref("10.5001/jcc.13", TIDE, venue="ICSE"))
    right = entry(slip.replace("Netowrks", "Networks"), key="right")
    assert fixed(space, entry(TIDE.replace("Networks", "Netowrks")) + right).after == entry(TIDE) + right


@pytest.mark.parametrize(
    "values", [{"year": "1999"}, {"authors": "Mara Quill; Odile Fenn"}, {"pages": "5--9", "volume": "3"}]
)
def test_an_entry_with_a_reviewers_values_is_verified(space, values):
    space.load(crossref("10.5001/jcc.12", SALT, volume="17", page="101-119"))
    path = space.write(article("Quill, M. and Renn, T.", volume=17, pages="101--119"), "refs.bib")
    with space.open() as graph:
        [shown] = graph.check(path)
        decision = graph.decide(shown, Ruling(right=False, reason="As printed", by="Ines", values=values))
        assert graph.fix(path, write=True).fixed == ["k"]
        [result] = graph.check(path)
        assert (result.verdict, result.review.by) == ("verified", "Ines")
        assert all(found.severity == "note" for found in result.findings)
        [other] = graph.check_text(path.read_text().replace("Quill", "Oakenshaw"))
        assert other.flagged
        graph.withdraw(decision.id)
        assert not next(iter(graph.check(path))).review


def test_a_reviewers_value_does_not_excuse_another_field(space):
    space.load(crossref("10.5001/jcc.12", SALT, volume="17"))
    with space.open() as graph:
        [shown] = graph.check_text(article(volume=71, year=2012))
        graph.decide(shown, Ruling(right=True, reason="As printed", by="Ines", values={"year": "1999"}))
        [result] = graph.check_text(article(volume=71, year=1999))
    assert result.flagged
