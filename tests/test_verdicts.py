"""What each kind of difference between a citation and the records leads to."""

import datetime
import re

import pytest

from kg_verify.verify.references import codes as registry
from tests.conftest import ROOT, Workspace, arxiv, codes, crossref, dblp, entry, openalex, paper

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
JOURNAL = {"kind": "article", "journal": "Journal of Coastal Computing"}


def against(tmp_path, record, citation, **options):
    space = Workspace(tmp_path)
    space.load(record.encode("ascii", "xmlcharrefreplace"), **options)
    return space.check(citation)


@pytest.mark.parametrize(
    ("known", "cited", "code"),
    [
        ("Mara Quill", "Quill, M.", None),
        ("Mara Quill", "Quill Mara", None),
        ("Ronald R. Coifman", "R. R. Coifman", None),
        ("John A. Walker-Smith", "JA Walker-Smith", None),
        ("Jörg Müller", "Joerg Mueller", None),
        ("Sergey Ivanov", "Сергей Иванов", None),
        ("Xiaoming Wang", "王小明", None),
        ("Xiaoming Wang", "Xiao-Ming Wang", None),
        ("William Hart", "Bill Hart", None),
        ("Misha Orlov", "Mikhail Orlov", None),
        ("Mara Quill", "Monica Quill", "authors-differ"),
        ("Wei Zhang", "Wei Li", "authors-differ"),
        ("Jindong Wang", "Jindon Wang", "authors-misspelt"),
        ("Ada Hofmann", "Ada Hofman", "authors-misspelt"),
        ("William B. Lang", "B. William Lang", "authors-misspelt"),
    ],
)
def test_names(tmp_path, known, cited, code):
    result = against(tmp_path, dblp(paper("a", TIDE, f"{known}, Tobias Renn")), entry(TIDE, f"{cited} and Tobias Renn"))
    assert codes(result) == ({code} if code else set())


@pytest.mark.parametrize(
    ("cited", "code"),
    [
        ("Mara Quill and others", None),
        ("Mara Quill, Tobias Renn, Ines Valcor", None),
        ("Quill, M. et al.", None),
        ("Tobias Renn and others", "authors-missing"),
        ("Mara Quill and Ines Valcor", "authors-missing"),
        ("Tobias Renn and Mara Quill and Ines Valcor", "authors-reordered"),
        ("Mara Quill and Tobias Renn and Ines Valcor and Paul Anders", "authors-differ"),
        ("Mara Quill and Paul Anders and others", "authors-differ"),
    ],
)
def test_author_lists(hard, cited, code):
    assert codes(hard.check(entry(TIDE, cited))) == ({code} if code else set())


@pytest.mark.parametrize(
    ("known", "cited", "code"),
    [
        ("Modelling Colour Optimisation in Fibre Networks", "modeling color optimization in fiber networks", None),
        ("Signal &amp; Noise in <i>Salmo</i> Counts", r"Signal and Noise in \emph{Salmo} Counts", None),
        ("Bounds for α-Stable Tide Models", r"Bounds for $\alpha$-Stable Tide Models", None),
        ("潮汐传感器固件的漏洞检测方法", "潮汐传感器固件的漏洞检测方法", None),
        ("潮汐传感器固件的漏洞检测方法", "潮汐传感器软件的漏洞修复方法", "title-differs"),
        ("Обнаружение уязвимостей в датчиках прилива", "Обнаружение ошибок в датчиках прилива", "title-differs"),
        (
            "Brief Announcement: Leader Election among Drifting Buoys",
            "Leader Election among Drifting Buoys",
            "title-shortened",
        ),
        ("Erratum to: Thermal Drift in Buoy Clocks", "Thermal Drift in Buoy Clocks", "title-differs"),
        (TIDE, "Detecting Vulnerabilities in Tidal Sensor Firmwar", "title-misspelt"),
        (TIDE, "Finding Flaws in the Firmware of Tidal Sensors", "title-differs"),
    ],
)
def test_titles(tmp_path, known, cited, code):
    assert codes(against(tmp_path, dblp(paper("a", known)), entry(cited))) == ({code} if code else set())


@pytest.mark.parametrize(
    ("known", "cited", "code"),
    [
        ("NIPS", "Advances in Neural Information Processing Systems 34", None),
        ("CVPR", "Proc. IEEE Conf. Comput. Vis. Pattern Recognit.", None),
        ("ECCV (3)", "Computer Vision -- ECCV 2021: 16th European Conference, Glasgow, UK", None),
        ("ICML", "International Confe- rence on Machine Learning", None),
        ("MobiSys", "19th Annual International Conference on Mobile Systems, Applications, and Services", None),
        ("Int. J. Satell. Commun. Netw.", "International Journal of Satellite Communications and Networking", None),
        ("CVPR Workshops", "CVPR", "venue-track"),
        ("EMNLP (Findings)", "Conference on Empirical Methods in Natural Language Processing", "venue-track"),
        ("ICML", "ICLR", "venue-differs"),
        ("ICML", "Machine Learning", "venue-differs"),
        ("ICML", "NeurIPS Workshop on Tidal Learning", "unconfirmed"),
        ("ICML", "Workshop on Tidal Learning", "venue-differs"),
    ],
)
def test_venues(tmp_path, known, cited, code):
    result = against(tmp_path, dblp(paper("a", TIDE, venue=known)), entry(TIDE, booktitle=cited))
    assert codes(result) == ({code} if code else set())


def test_alias_learned_from_an_issn(space):
    space.load(crossref("10.99999/a", TIDE, venue="Annals of the Shore", ISSN=["1234-5678"]))
    assert space.check(entry(TIDE, **JOURNAL)).verdict != "verified"
    space.load(crossref("10.99999/b", "Another Paper", ISSN=["1234-5678"]))
    assert space.check(entry(TIDE, **JOURNAL)).verdict == "verified"


def test_alias_learned_from_linked_records(space):
    linked = [paper(n, f"Paper {n}", venue="Littoral", journal=True, ee=f"https://doi.org/10.99999/{n}") for n in "bc"]
    space.load(dblp(paper("a", TIDE, venue="Littoral", journal=True), *linked))
    assert space.check(entry(TIDE, **JOURNAL)).verdict == "unverifiable"
    space.load(crossref("10.99999/b", "Paper b") + crossref("10.99999/c", "Paper c"))
    assert space.check(entry(TIDE, **JOURNAL)).verdict == "verified"


def test_cited_preprint_has_been_published(hard):
    result = hard.check(
        entry("Scaling Laws for Glacier Segmentation", "Iris Koll and Jon Ambry", journal="CoRR", year=2020)
    )
    assert (result.verdict, result.work.type, codes(result)) == ("verified", "preprint", {"published"})


def test_preprint_year_does_not_excuse_the_publication(hard):
    result = hard.check(
        entry("Scaling Laws for Glacier Segmentation", "Iris Koll and Jon Ambry", booktitle="ICML", year=2020)
    )
    assert [(f.field, f.expected) for f in result.findings] == [("year", "2022")]


def test_preprint_cited_as_published_once_the_venue_is_covered(space):
    space.load(arxiv("2104.00001", TIDE))
    assert space.check(entry(TIDE)).verdict == "unverifiable"
    space.load(dblp(paper("b", "Moss Networks", "Una Pell")), complete=True)
    assert codes(space.check(entry(TIDE))) == {"venue-differs"}


def test_versions_linked_over_several_hops(space):
    space.load(arxiv("2004.00001", "An Early Look at Tides", doi="10.99999/a"))
    space.load(crossref("10.99999/a", TIDE, updated_by=[{"DOI": "10.99999/n", "type": "retraction"}]))
    space.load(dblp(paper("c", "An Early Look at Tides", venue="CoRR", year=2020, journal=True)))
    assert space.check(entry("An Early Look at Tides", journal="CoRR", year=2020)).verdict == "retracted"


def test_late_december_preprint(space):
    space.load(arxiv("2101.00001", TIDE) + arxiv("2102.00001", "Moss Networks Revisited"))
    assert space.check(entry(TIDE, journal="arXiv", year=2020)).verdict == "verified"
    assert space.check(entry("Moss Networks Revisited", journal="arXiv", year=2020)).verdict == "mismatch"


def test_another_paper_by_the_same_people_is_not_accused(space):
    space.load(arxiv("2504.00001", "Tide Prize 2025: Technical Report"))
    cited = entry("Tide Prize 2024: Technical Report", journal="arXiv preprint arXiv:2412.00002", year=2024)
    assert space.check(cited).verdict == "unverifiable"


def test_a_venue_is_not_swallowed_as_a_subtitle(sample):
    assert next(sample.check_references(["L. Breiman. Random Forests. Coast. Learn., 2001."])).verdict != "verified"


def test_a_journal_version_of_a_conference_paper_is_not_accused(space):
    space.load(dblp(paper("a", "Two Faces of Tidal Learning", "Mara Quill", "ALT", 2009)))
    result = space.check(
        "Mara Quill. 2011. Two faces of tidal learning. Theoretical computer science, 412(19):1767–1781."
    )
    assert (result.verdict, result.reference.venue) == ("unverifiable", "Theoretical computer science")


@pytest.mark.parametrize(
    ("cited", "verdict"),
    [
        ("王小明, 李华. 潮汐传感器固件的漏洞检测方法[J]. 海岸计算学报, 2021, 12(3): 101-109.", "verified"),
        ("王小明，李华．潮汐传感器固件的漏洞检测方法［J］．海岸计算学报，2021，12（3）：101-109．", "verified"),
        ("王小明, 等. 潮汐传感器固件的漏洞修复方法[J]. 海岸计算学报, 2021.", "mismatch"),
        ("王小明, 张伟. 潮汐传感器固件的漏洞检测方法[J]. 海岸计算学报, 2021.", "mismatch"),
    ],
)
def test_chinese_free_text(space, cited, verdict):
    people = [{"family": "王", "given": "小明"}, {"family": "李", "given": "华"}]
    space.load(crossref("10.99999/a", "潮汐传感器固件的漏洞检测方法", venue="海岸计算学报", author=people))
    assert space.check(cited).verdict == verdict


@pytest.mark.parametrize(
    "style",
    [
        "**{}** ({} et al., CVPR 2016)",
        '"{}" by {} et al., CVPR 2016',
        "**{}** by {} et al., CVPR 2016",
        "{}, {} et al., CVPR 2016",
        "**{}** – {} et al., 2016",
    ],
)
@pytest.mark.parametrize(("name", "verdict"), [("Kaiming He", "verified"), ("John Smith", "mismatch")])
def test_authors_after_the_title(sample, style, name, verdict):
    [result] = sample.check_references([style.format("Deep Residual Learning for Image Recognition", name)])
    assert (result.verdict, result.reference.authors) == (verdict, [name, "others"])


def test_a_thesis_is_not_its_paper(hard):
    assert hard.check(f"Mara Quill. {TIDE}. PhD thesis, University of Northmoor, 2022.").verdict == "unverifiable"


def test_a_record_without_a_venue_still_has_its_year_compared(space):
    space.load(crossref("10.99999/a", TIDE, venue=""))
    assert codes(space.check(entry(TIDE, year=2015))) == {"year-differs"}


def test_a_recurring_column_is_told_apart_by_year(space):
    space.load(
        dblp(*(paper(f"c{year}", "Book Review Column", year=year, pages=f"{year}-2030") for year in (2020, 2021)))
    )
    assert [space.check(entry("Book Review Column", year=year)).work.year for year in (2020, 2021)] == [2020, 2021]


def test_common_title_is_found_by_its_authors(space):
    space.load(
        dblp(*(paper(n, "Introduction", f"Ada Other{'x' * n}") for n in range(60)), paper("ours", "Introduction"))
    )
    assert space.check(entry("Introduction")).verdict == "verified"


def test_thousands_of_authors(space):
    people = [f"Given{chr(97 + n % 26)} Family{''.join(chr(97 + int(d) * 2) * 2 for d in str(n))}" for n in range(3000)]
    space.load(dblp(paper("a", TIDE, ", ".join(people))))
    [finding] = space.check(entry(TIDE, " and ".join([*people[:5], "Paul Anders", *people[5:]]))).findings
    assert finding.message == "Not among the work's authors: Paul Anders."


@pytest.mark.parametrize(
    ("fields", "verdict", "code"),
    [
        ({"doi": "not-a-doi"}, "mismatch", "identifier-malformed"),
        ({"doi": "10.99999/other"}, "mismatch", "identifier-differs"),
        ({"doi": "https://doi.org/10.99999/A"}, "verified", None),
        ({"eprint": "2104.001"}, "verified", None),
        ({"eprint": "2104.0001"}, "mismatch", "identifier-malformed"),
        ({"volume": "13"}, "mismatch", "volume-differs"),
        ({"pages": "200--210"}, "mismatch", "pages-differ"),
        ({"pages": "101--09", "volume": "12"}, "verified", None),
    ],
)
def test_identifiers_and_locators(tmp_path, fields, verdict, code):
    result = against(
        tmp_path, crossref("10.99999/a", TIDE, volume="12", page="101-109"), entry(TIDE, **JOURNAL, **fields)
    )
    assert (result.verdict, codes(result)) == (verdict, {code} if code else set())


def test_doi_that_no_source_knows(space):
    listed = paper("b", "Moss Networks", "Una Pell", ee="https://doi.org/10.99999/b")
    space.load(dblp(paper("a", TIDE)))
    assert space.check(entry(TIDE, doi="10.88888/a")).verdict == "unverifiable"
    space.load(dblp(paper("a", TIDE), listed), complete=True)
    assert space.check(entry(TIDE, doi="10.99999/a")).verdict == "unverifiable"
    assert codes(space.check(entry(TIDE, doi="10.88888/a"))) == {"identifier-inconsistent"}


def test_openalex_alone_confirms_but_never_contradicts(space):
    space.load(openalex(1, TIDE))
    assert space.check(entry(TIDE)).verdict == "verified"
    result = space.check(entry(TIDE, year=2019))
    assert (result.verdict, codes(result)) == ("unverifiable", {"weak-source"})


def test_credible_sources_that_differ_are_not_charged_to_the_author(space):
    space.load(
        dblp(paper("a", TIDE, ee="https://doi.org/10.99999/a")), crossref("10.99999/a", TIDE, venue="ICSE", year=2022)
    )
    result = space.check(entry(TIDE, year=2022))
    assert (result.verdict, codes(result), result.work.year) == ("verified", {"sources-differ"}, 2021)


def test_a_copy_counts_once(space):
    space.load(crossref("10.99999/a", TIDE, venue="ICSE"), openalex(1, TIDE, doi="10.99999/a"))
    with space.open() as graph:
        [year] = graph.why("10.99999/a").works[0].versions[0].fields["year"]
    assert (len(year.statements), year.weight) == (2, 0.9)


def test_loading_a_bibliography_does_not_make_it_pass(space):
    wrong, invented = entry(TIDE, year=2019), entry("Lichen Transformers for Canal Locks", "Paul Anders")
    space.load(dblp(paper("a", TIDE)), complete=True)
    space.load(wrong + invented, wrong + invented)
    assert [space.check(cited).verdict for cited in (wrong, invented)] == ["mismatch", "not_found"]
    space.load(invented, authority=0.9)
    assert space.check(invented).verdict == "verified"


@pytest.mark.parametrize(
    ("events", "verdict", "code"),
    [
        (["Retraction"], "retracted", "retracted"),
        (["Correction"], "verified", "corrected"),
        (["Expression of concern"], "verified", "concern"),
        (["Retraction", "Reinstatement"], "verified", "reinstated"),
        (["Retraction", "Reinstatement", "Retraction"], "retracted", "retracted"),
    ],
)
def test_notices(space, events, verdict, code):
    table = "".join(f"1/2/{2022 + n} 0:00,10.99999/a,{nature}\n" for n, nature in enumerate(events))
    space.load(crossref("10.99999/a", TIDE), "RetractionDate,OriginalPaperDOI,RetractionNature\n" + table)
    result = space.check(entry(TIDE, **JOURNAL))
    assert (result.verdict, result.findings[0].code) == (verdict, code)


def test_a_notice_alone_flags_the_doi(space):
    space.load("RetractionDate,OriginalPaperDOI,RetractionNature\n1/2/2022 0:00,10.99999/a,Retraction\n")
    assert space.check(entry(TIDE, doi="10.99999/a")).verdict == "retracted"


def test_same_work_cited_twice(sample):
    cited = [
        "Breiman, L. (2001). Random forests. Machine Learning, 45, 5-32.",
        "L. Breiman. Random Forests. Mach. Learn., 2001.",
    ]
    assert [codes(result) for result in sample.check_references(cited)] == [set(), {"duplicate"}]


def test_physics_style_without_a_title(sample):
    right, wrong = (
        next(sample.check_references([f"S. Weinberg, Phys. Rev. Lett. 19, 1264 ({year})."])) for year in (1967, 1976)
    )
    assert (right.verdict, right.work.title, codes(wrong)) == ("verified", "A Model of Leptons", {"year-differs"})


def test_next_year_is_not_impossible(hard):
    assert hard.check(entry("Patching Firmware at Sea", year=datetime.date.today().year + 1)).verdict == "unverifiable"


def test_every_code_is_documented():
    documented = set(
        re.findall(
            r"^\| `([a-z-]+)` \| (?:error|warning|note)", (ROOT / "docs/verdicts.md").read_text(encoding="utf-8"), re.M
        )
    )
    notices = {"retracted", "withdrawn", "concern", "corrected", "reinstated"}
    assert documented == {*registry.SEVERITIES, *registry.UNSETTLED, *registry.NOTES, *notices}
