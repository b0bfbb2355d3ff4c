"""Every cited field is compared or listed as not compared, and only a real difference is flagged."""

import json
import random
import sqlite3
import time

import pytest

import kg_verify
from tests.conftest import Workspace, arxiv, cli, codes, crossref, dblp, entry, paper, rows

TIDES = "Learning tidal rhythms from sparse harbour gauges"
LICHEN = "Seasonal drift of lichen pigments on coastal basalt"
VACUA = "Braided defects in six-dimensional lattice vacua"
GRIP = "Gripping wet rope with underactuated hands"
KELP = "Counting kelp fronds with few labelled dives"
DUNES = "Segmenting dunes under moving shadows"
GULLS = "Parsing the calls of herring gulls"
FOAM = "Scaling laws of sea foam in shallow basins"
REEF = "Mapping reef noise with drifting hydrophones"
BOTANY = "Journal of Coastal Botany"
OTHERS = "Ines Orlo, Piet Varga"


def listed(title, venue, year, url, **fields):
    people = [{"given": "Mara", "family": "Quill"}, {"given": "Tobias", "family": "Renn"}]
    item = {"id": title, "type": "paper-conference", "title": title, "author": people, "container-title": venue}
    return item | {"issued": {"date-parts": [[year]]}, "URL": url} | fields


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("fields"))
    space.load(
        dblp(
            paper("conf/icse/Q21", TIDES, pages="770-778", ee="https://doi.org/10.1145/111.222"),
            paper("conf/nips/Q23", KELP, venue="NeurIPS", year=2023),
            paper("conf/eccv/Q18", DUNES, venue="ECCV", year=2018, ee="https://doi.org/10.1007/978-3-000-1_2"),
            paper("journals/tacl/Q19", GULLS, venue="TACL", year=2019, journal=True, volume="7", pages="249-266"),
            paper("conf/acl/O19", "Spelling in tide tables", OTHERS, "ACL", ee="https://doi.org/10.18653/v1/P19-1423"),
        )
    )
    space.load(
        crossref("10.5000/jcb.1", LICHEN, venue=BOTANY, volume="41", issue="3", page="211-229")
        + crossref("10.5000/v.2", VACUA, venue="JHEP", year=2016, volume="2016", issue="7", article_number="93")
        + crossref("10.5000/jcb.3", REEF, venue=BOTANY, volume="42", article_number="104512")
    )
    space.load(arxiv("2101.00001", FOAM) + arxiv("2101.00002", "A census of barnacles", OTHERS))
    stranger = {"author": [{"given": "Ines", "family": "Orlo"}]}
    items = [
        listed(GRIP, "CoRL", 2019, "https://proceedings.mlr.press/v100/quill20a.html", volume="100"),
        listed("Sorting shells by sound", "ICLR", 2020, "https://openreview.net/forum?id=Sh3ll") | stranger,
        listed("Timing ebb with clams", "ICML", 2018, "https://proceedings.mlr.press/v80/orlo18a.html") | stranger,
        listed("Weighing sand in flight", "IJCAI", 2020, "https://example.org/accepted-2020") | stranger,
        listed("Folding sails by wire", "IJCAI", 2020, "https://example.org/accepted-2020") | stranger,
    ]
    space.load(json.dumps(items), authority=0.9)
    with space.open() as graph:
        yield graph


def check(graph, text):
    [result] = graph.check_references([text])
    return result


def assert_outcome(result, verdict, code):
    assert result.verdict == verdict, result.findings
    assert code in codes(result) if code else not result.findings


@pytest.mark.parametrize(
    ("fields", "verdict", "code"),
    [
        ({"year": "20211"}, "mismatch", "year-malformed"),
        ({"year": "2O21"}, "mismatch", "year-malformed"),
        ({"year": "202X"}, "unverifiable", "unconfirmed"),
        ({"year": "19"}, "unverifiable", "unconfirmed"),
        *[({"year": year}, "verified", None) for year in ("in press", "n.d.", "2021a", "'21", "20210603")],
        ({"booktitle": "ICSE 2016"}, "mismatch", "venue-year"),
        ({"booktitle": "ICSE '98", "year": ""}, "mismatch", "venue-year"),
        ({"booktitle": "ICSE 2022", "year": 2022}, "mismatch", "venue-year"),
        ({"booktitle": "ICSE 2020"}, "unverifiable", "unconfirmed"),
        *[({"booktitle": name}, "verified", None) for name in ("ICSE'21", "ICSE, vol. 2034", "ICSE 43", "ICSE 2021")],
        ({"pages": "4120--4188"}, "mismatch", "pages-differ"),
        ({"pages": "4120--4131"}, "mismatch", "pages-differ"),
        ({"pages": "4120--4130"}, "unverifiable", "unconfirmed"),
        ({"pages": "770--999"}, "unverifiable", "unconfirmed"),
        ({"pages": "4120--4128"}, "verified", "renumbered"),
        *[({"pages": pages}, "verified", None) for pages in ("1--9", "0--0", "12:1--12:9", "770--779")],
        ({"pages": "4120"}, "unverifiable", "unconfirmed"),
        ({"series": "ICSE '16"}, "unverifiable", "unconfirmed"),
        ({"howpublished": "Available at https://aclanthology.org/P19-1423"}, "mismatch", "identifier-of-other-work"),
        ({"pmid": "99999123"}, "unverifiable", "unconfirmed"),
        ({"eprint": "2009.99999"}, "unverifiable", "unconfirmed"),
        ({"doi": "10/zq9x"}, "unverifiable", "unconfirmed"),
        ({"doi": "10.1109/icse.2021.7"}, "unverifiable", "unconfirmed"),
        ({"doi": "10.1145/111.223"}, "mismatch", "identifier-differs"),
        ({"doi": "N/A"}, "verified", None),
        ({"note": "Published in Nature 521, 436-444"}, "unverifiable", "unconfirmed"),
    ],
)
def test_a_paper_at_a_meeting(shelf, fields, verdict, code):
    result = check(shelf, entry(TIDES, **fields))
    assert_outcome(result, verdict, code)
    assert result.work


@pytest.mark.parametrize(
    ("url", "verdict"),
    [
        ("https://aclanthology.org/P19-1423.pdf", "mismatch"),
        ("https://www.aclweb.org/anthology/P19-1423", "mismatch"),
        ("https://dblp.org/rec/conf/acl/O19.html", "mismatch"),
        ("http://openreview.net/pdf?id=Sh3ll", "mismatch"),
        ("https://arxiv.org/abs/2101.00002", "mismatch"),
        ("https://dl.example.org/doi/10.18653/v1/P19-1423/abstract", "mismatch"),
        ("http://proceedings.mlr.press/v80/orlo18a/orlo18a.pdf", "mismatch"),
        ("https://pubmed.ncbi.nlm.nih.gov/99999123/", "unverifiable"),
        ("https://dl.acm.org/doi/pdf/10.1145/111.222", "verified"),
        ("https://dblp.org/rec/conf/icse/Q21", "verified"),
        ("https://example.org/accepted-2020", "verified"),
        ("https://example.org/~quill/<tides 1>.pdf", "verified"),
    ],
)
def test_an_address(shelf, url, verdict):
    assert check(shelf, entry(TIDES, url=url)).verdict == verdict


@pytest.mark.parametrize(
    "fields",
    [
        {"howpublished": "Nature"},
        {"howpublished": "Harbour Gazette"},
        {"howpublished": "ICSE 2016"},
        {"note": "Published in Nature 521, 436-444"},
        {"note": "Comment: Accepted at CVPR 2021 as an oral"},
        {"note": "Harbour Gazette 12(3), 45-67"},
        {"note": "Technical report, Tide Office"},
        {"note": "Oral presentation at ICML 2021"},
        {"note": "ICML 2021. Accessed 2024-01-01"},
        {"note": "PMID: 99999123"},
        {"howpublished": "Published online in The Lancet"},
        {"publisher": "Nature"},
        {"kind": "techreport", "institution": "Tide Office"},
        {"kind": "techreport", "institution": "Tide Office", "year": 2017, "author": "Mara Quill"},
    ],
)
def test_another_place_of_publication_is_left_open(shelf, fields):
    result = check(shelf, entry(TIDES, **{"kind": "misc", "booktitle": ""} | fields))
    assert result.verdict != "verified" and not result.flagged


@pytest.mark.parametrize("field", ["note", "howpublished"])
@pytest.mark.parametrize(
    "text",
    [
        "Accessed: 2024-03-01",
        "Oral",
        "To appear",
        "To appear in ICSE",
        "In Proceedings of ICSE 2021",
        "[Online]",
        r"\url{https://example.org/tides}",
        "Published in March 2021",
        "Submitted to Nature",
        "An extended version is in the Journal of Coastal Botany",
        "Best paper award",
        "Conference paper",
        "Published by IEEE",
        "CD-ROM",
        "Preprint",
        "Code at https://aclanthology.org/P19-1423",
    ],
)
def test_a_remark_costs_nothing(shelf, field, text):
    result = check(shelf, entry(TIDES, kind="misc", booktitle="", **{field: text}))
    assert_outcome(result, "verified", None)
    assert field in result.compared + result.not_compared


def test_a_misdated_venue_is_expected_as_cited_but_for_the_year(shelf):
    [found] = check(shelf, entry(TIDES, booktitle="ICSE '16, vol. 2016")).findings
    assert found.expected == "ICSE '21, vol. 2016"


def test_a_report_that_its_identifier_places_is_verified(shelf):
    cited = entry(FOAM, kind="techreport", booktitle="", institution="Tide Office", eprint="2101.00001")
    assert check(shelf, cited).not_compared == ["institution"]


@pytest.mark.parametrize(
    ("title", "fields", "verdict", "code"),
    [
        (LICHEN, {"journal": BOTANY, "volume": 41, "number": 41}, "mismatch", "issue-differs"),
        (LICHEN, {"journal": BOTANY, "volume": "41(5)"}, "mismatch", "issue-differs"),
        (LICHEN, {"journal": BOTANY, "number": 1}, "unverifiable", "unconfirmed"),
        *[(LICHEN, {"journal": BOTANY, "number": issue}, "verified", None) for issue in ("03", "3--4", "Mar")],
        (VACUA, {"journal": "JHEP", "year": 2016, "volume": "07", "pages": "093"}, "verified", None),
        (VACUA, {"journal": "JHEP", "year": 2016, "volume": "1607"}, "verified", None),
        (VACUA, {"journal": "JHEP", "year": 2016, "volume": "08"}, "mismatch", "volume-differs"),
        (REEF, {"journal": BOTANY, "pages": "104513"}, "mismatch", "pages-differ"),
        (REEF, {"journal": BOTANY, "eid": "104513"}, "mismatch", "pages-differ"),
        (REEF, {"journal": BOTANY, "eid": "104512", "pages": "1--14"}, "verified", None),
        (GULLS, {"journal": "TACL", "year": 2018}, "unverifiable", "unconfirmed"),
        (GULLS, {"journal": "TACL", "year": 2017}, "mismatch", "year-differs"),
        (GRIP, {"booktitle": "CoRL", "year": 2020}, "verified", "other-version"),
        (GRIP, {"booktitle": "CoRL", "year": 2021}, "mismatch", "year-differs"),
        (KELP, {"booktitle": "NeurIPS", "year": 2024, "volume": 36}, "verified", "other-version"),
        (KELP, {"booktitle": "NeurIPS 2024", "year": 2024, "volume": 37}, "unverifiable", "unconfirmed"),
        (DUNES, {"booktitle": "ECCV 2018", "year": 2019}, "verified", "other-version"),
        (DUNES, {"booktitle": "ECCV", "year": 2019}, "unverifiable", "unconfirmed"),
        (DUNES, {"booktitle": "ECCV", "year": 2017}, "mismatch", "year-differs"),
        (TIDES, {"year": 2022}, "mismatch", "year-differs"),
        (TIDES, {"journal": "arXiv", "year": 2025}, "unverifiable", "unconfirmed"),
    ],
)
def test_years_and_locators(shelf, title, fields, verdict, code):
    assert_outcome(check(shelf, entry(title, **fields)), verdict, code)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"M. Quill and T. Renn. {TIDES}. In ICSE, 20211.", "unverifiable"),
        (f"Quill, M., & Renn, T. (2O21). {TIDES}. In ICSE.", "unverifiable"),
        (f"M. Quill and T. Renn. {TIDES}. In ICSE 2016, 2021.", "mismatch"),
        (f"M. Quill and T. Renn. {TIDES}. Technical report, Tide Office, 2021.", "unverifiable"),
        (f"M. Quill and T. Renn. {TIDES}. In ICSE, 2021. https://aclanthology.org/P19-1423", "mismatch"),
        (f"Quill M, Renn T. {LICHEN}. J Coast Bot. 2021;41(5):211-229.", "mismatch"),
        (f"Quill M, Renn T. {LICHEN}. J Coast Bot. 2021;41(3):211-229. PMCID: PMC12345", "verified"),
        (f"M. Quill and T. Renn, {LICHEN}, J. Coast. Bot. 41 (2021) 211.", "verified"),
        ("M. Quill and T. Renn. Population projections for coastal towns, 2092. Tide Office, 2021.", "unverifiable"),
        ("Quill, M., & Renn, T. (2092). Population projections for coastal towns. Tide Office, 2021.", "mismatch"),
    ],
)
def test_free_text(shelf, text, verdict):
    assert check(shelf, text).verdict == verdict


EXPORTS = {
    "a.ris": "TY  - JOUR\nTI  - Tides\nPY  - 20211\nIS  - 5\nN1  - Oral\nER  - \n",
    "a.enw": "%0 Journal Article\n%T Tides\n%D 20211\n%N 5\n%Z Oral\n",
    "a.json": '[{"id": "a", "type": "article-journal", "title": "Tides", "issued": {"date-parts": [[20211]]},'
    ' "issue": 5, "note": "Oral"}]',
    "a.csv": "Title,Year,Issue,Notes\nTides,20211,5,Oral\n",
    "a.yml": "a:\n  type: article\n  title: Tides\n  date: 20211\n  issue: 5\n  note: Oral\n",
    "endnote.xml": "<xml><records><record><titles><title>Tides</title></titles><dates><year>20211</year></dates>"
    "<number>5</number><notes>Oral</notes></record></records></xml>",
    "jats.xml": "<article><ref-list><ref><element-citation><article-title>Tides</article-title><year>20211</year>"
    "<issue>5</issue><comment>Oral</comment></element-citation></ref></ref-list></article>",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_keeps_the_details(space, name):
    [cited] = rows(cli("extract", space.write(EXPORTS[name], name)))
    assert (cited["unread_year"], cited["issue"], cited["other_fields"]) == ("20211", "5", {"note": "Oral"})


def test_every_cited_field_is_accounted_for(shelf):
    chance = random.Random(1)
    names = ["volume", "pages", "url", "pmid", "pmcid", "note", "howpublished", "institution", "publisher", "month"]
    values = ["7", "12--19", "Nature", "in 1999", "https://example.org/1", "9" * 5000, "²", "0", "Published in ?"]
    for _ in range(200):
        fields = {name: chance.choice(values) for name in chance.sample(names, 4)}
        result = check(shelf, entry(LICHEN, journal=BOTANY, number=chance.choice(values), **fields))
        accounted = result.compared + result.not_compared
        assert len(accounted) == len(set(accounted))
        assert {"issue", *fields} - {"pmid"} <= set(accounted)


def test_long_fields_take_little_time(shelf):
    start = time.process_time()
    for filler in ("1/", "published as a ", "A ", "a", "/full"):
        check(shelf, entry(TIDES, url="https://doi.org/10.1000/" + filler * 50_000, note=filler * 50_000))
    assert time.process_time() - start < 5


def test_a_decision_applies_until_a_detail_that_it_saw_changes(space):
    space.load(crossref("10.5000/jcb.1", LICHEN, venue=BOTANY, volume="41", issue="3"))
    wrong, right = (entry(LICHEN, journal=BOTANY, number=issue) for issue in (5, 3))
    with space.open() as graph:
        graph.decide(check(graph, wrong), kg_verify.Ruling(right=True, reason="Seen", by="Ines"))
    assert space.check(wrong).review
    assert space.check(right).verdict == "verified"

    # As it was stored before references had details.
    with sqlite3.connect(space.graph / "reviews.sqlite") as db:
        stored = json.loads(db.execute("SELECT decision FROM decisions").fetchone()[0])
        for field in ("unread_year", "issue", "article_number", "pmcid", "other_fields"):
            del stored["result"]["reference"][field]
        del stored["result"]["work"]["issue"]
        db.execute("UPDATE decisions SET decision = ?", [json.dumps(stored).encode()])
    assert space.check(wrong).review
