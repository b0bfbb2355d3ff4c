"""A work is accused only if the listing is its venue's, and would have held it."""

import random

import pytest

from tests.conftest import arxiv, codes, crossref, dblp, entry, paper

INVENTED = "Counting moths with borrowed lanterns"
STRANGERS = "Una Pell and Rik Sandor"
FIRMWARE = "Detecting vulnerabilities in tidal sensor firmware"


def listing(venue, year, size=30, without=(), **fields):
    """Papers of ten pages each."""
    return [
        paper(
            f"{venue}/{year}/{n}", f"Study {n} of kelp {year}", venue=venue, year=year, pages=f"{n}1-{n + 1}0", **fields
        )
        for n in range(1, size + 1)
        if n not in without
    ]


def listed(space, *records):
    space.load(dblp(*records), complete=True)
    return space


def verdict(space, title=INVENTED, author=STRANGERS, **fields):
    return space.check(entry(title, author, **fields)).verdict


@pytest.mark.parametrize(
    ("meeting", "namesake"),
    [
        ("Conference on Tidal Translation", "Tidal Translation, 32(4), 309-324."),
        ("Proceedings of Translating and the Compass", "IEEE Trans. Compasses, 56(2), 138-140."),
        ("IEEE International Conference on Big Data", "Big Data, 5(2), 153-163."),
        (
            "IEEE International Conference on Big Data",
            "In Privacy, Big Data, and the Shore (pp. 15-43). Quillon Press.",
        ),
        ("International Conference on World Wide Web", "World Wide Web, 22(3), 169-172."),
        ("ACM Multimedia", "IEEE MultiMedia, 25(2), 53-63."),
        ("SC", "S.C., 73, 109."),
        ("ICML", "In International Conference on Machine Learning, Tides, and Data Science."),
        ("AAAI", "In AAAI Conference on AI, Ethics, and Society."),
        ("ICSE", "In International Conference on Software Engineering: Software Engineering in Harbours."),
        (
            "International Conference on Tidal Computing (ICTC)",
            "In International Conference on Tidal Computing (TIDE).",
        ),
        ("NeurIPS", "In NIPS-W."),
    ],
)
def test_a_namesake_is_not_the_listed_meeting(space, meeting, namesake):
    listed(space, *listing(meeting, 2019))
    assert space.check(f"Pell, U., & Sandor, R. (2019). {INVENTED}. {namesake}").verdict == "unverifiable"
    assert verdict(space, booktitle=meeting, year=2019) == "not_found"


def test_a_newspaper_is_not_cut_to_an_acronym(space):
    listed(space, *listing("CHI", 2017))
    assert space.check(f"Una Pell, {INVENTED.title()}, CHI. TRIB., Mar. 3, 2017.").verdict == "unverifiable"
    assert space.check(f"Una Pell and Rik Sandor. {INVENTED}. In CHI. ACM, 2017.").verdict == "not_found"


def test_a_journal_does_not_cover_a_meeting_or_a_sister_journal(space):
    journals = ("World Wide Web", "Journal of Tides: Oceans", "Training for Care")
    listed(space, *(record for name in journals for record in listing(name, 2021, journal=True)))
    assert verdict(space, booktitle="WWW") == "unverifiable"
    assert [verdict(space, kind="article", journal=name) for name in journals] == ["not_found"] * 3
    for sister in ("Journal of Tides: Atmospheres", "Training and Care"):
        assert verdict(space, kind="article", journal=sister) == "unverifiable"


@pytest.mark.parametrize(
    ("venue", "year", "part", "cited"),
    [
        ("NeurIPS", 2021, "NeurIPS Datasets and Benchmarks", {"title": "A dataset of moths near lanterns"}),
        ("ECML", 2003, "PKDD", {"booktitle": "Knowledge Discovery in Databases: PKDD 2003"}),
        ("SIGGRAPH", 2023, "ACM Trans. Graph.", {}),
        ("WWW", 2015, "WWW (Companion Volume)", {}),
    ],
)
def test_a_part_that_is_published_apart_has_to_be_loaded(space, venue, year, part, cited):
    cited = {"booktitle": venue, "year": year} | cited
    listed(space, *listing(venue, year))
    result = space.check(entry(**{"title": INVENTED, "author": STRANGERS} | cited))
    assert result.verdict == "unverifiable"
    assert "is not loaded" in result.findings[0].message
    # The other two parts have papers on any subject, which are cited by the meeting's name.
    assert (verdict(space, booktitle=venue, year=year) == "not_found") == (venue in ("NeurIPS", "ECML"))
    listed(space, *listing(venue, year), *listing(part, year))
    assert verdict(space, **cited) == "not_found"


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ({}, "not_found"),
        ({"pages": "71--80"}, "unverifiable"),
        ({"pages": "65--76"}, "not_found"),
        ({"pages": "311--318"}, "unverifiable"),
        ({"pages": "9001--9010"}, "not_found"),
        ({"volume": "28"}, "not_found"),
        ({"volume": "30"}, "unverifiable"),
        ({"volume": "95"}, "not_found"),
        ({"url": "https://example.org/content/ICML2021W/papers/moths.pdf"}, "unverifiable"),
        ({"url": "https://example.org/2021/a-workshop-of-moths"}, "not_found"),
        ({"doi": "10.5001/2021.icml-demo.3"}, "unverifiable"),
        ({"booktitle": "ICML (under review)"}, "unverifiable"),
        ({"note": "Workshop on Moths"}, "unverifiable"),
        ({"series": "JMLR Workshop and Conference Proceedings"}, "not_found"),
        ({"booktitle": "ICML 2020"}, "unverifiable"),
        ({"booktitle": "ICML: MOTHs"}, "unverifiable"),
        ({"number": "ISSTA"}, "unverifiable"),
        ({"number": "II"}, "not_found"),
        ({"title": "Editorial: moths and borrowed lanterns"}, "unverifiable"),
        ({"title": "Demonstrating a workshop for student moths"}, "not_found"),
    ],
)
def test_a_citation_that_points_outside_the_listing(space, cited, expected):
    listed(space, *listing("ICML", 2021, without=[7], volume=28))
    assert verdict(space, **{"booktitle": "ICML"} | cited) == expected


def test_the_first_authors_works_are_searched_before_a_work_is_missed(space):
    decoys = [paper(f"d{n}", f"Moth lantern borrowing {'I' * n}", "Ada Other", "ICML") for n in range(1, 9)]
    listed(
        space, *decoys, paper("a", "Counts of moths at borrowed lanterns", "Una Pell, Lea Winter, Rik Sandor", "ICML")
    )
    result = space.check(
        entry("Count of moth at borrowing lantern", "Una Pell and Lea Winter and Rik Sandorr", booktitle="ICML")
    )
    assert (result.verdict, result.work.authors[0]) == ("mismatch", "Una Pell")


def test_a_series_under_its_former_name(space):
    listed(space, paper("a", FIRMWARE, venue="Asian Conference on Tidal Learning"))
    cited = {"kind": "article", "journal": "Journal of Machine Learning Research - Proceedings Track"}
    assert space.check(entry(FIRMWARE, **cited)).verdict == "verified"


@pytest.mark.parametrize(("authority", "expected"), [(0.8, "unverifiable"), (0.95, "mismatch")])
def test_a_journal_that_one_list_numbers_otherwise(space, authority, expected):
    space.load(dblp(paper("a", FIRMWARE, venue="JMLR", journal=True, pages="301-331")), authority=authority)
    assert space.check(entry(FIRMWARE, kind="article", journal="JMLR", pages="121--151")).verdict == expected


@pytest.mark.parametrize(("size", "expected"), [(26, "unverifiable"), (30, "not_found")])
def test_a_year_that_is_much_smaller_than_its_neighbours(space, size, expected):
    preprint = arxiv("2101.00001", FIRMWARE, "Ines Valcor, Lotte Verhage")
    space.load(preprint)
    listed(space, *listing("ECML", 2020, 40), *listing("ECML", 2021, size), *listing("ECML", 2022, 50))
    assert verdict(space, booktitle="ECML") == expected
    published = verdict(space, FIRMWARE, "Ines Valcor and Lotte Verhage", booktitle="ECML")
    assert published == {"not_found": "mismatch"}.get(expected, expected)


def test_a_journal_whose_next_year_is_a_hole(space):
    years = (2016, 2017, 2019)
    listed(space, *(record for year in years for record in listing("JMLR", year, journal=True)))
    found = [verdict(space, kind="article", journal="JMLR", year=year) for year in years]
    assert found == ["not_found", "unverifiable", "not_found"]


def test_a_volume_that_runs_into_a_year_that_lacks_it(space):
    listed(space, *listing("JMLR", 2002, journal=True, volume=3), *listing("JMLR", 2003, journal=True, volume=4))
    cited = {"kind": "article", "journal": "JMLR", "year": 2003, "volume": 3}
    assert [verdict(space, pages=pages, **cited) for pages in ("45--62", "889--905")] == ["not_found", "unverifiable"]


def test_a_preprint_may_be_in_the_listing_under_another_title(space):
    space.load(arxiv("2101.00001", FIRMWARE, "Ines Valcor, Lotte Verhage"))
    listed(space, paper("a", "Brine: auditing buoys at scale", "Ines Valcor, Lotte Verhage"), *listing("ICSE", 2021))
    result = space.check(entry(FIRMWARE, "Ines Valcor and Lotte Verhage"))
    assert result.verdict == "unverifiable"
    assert "Brine" in result.findings[0].message


def test_pages_are_a_gap_only_where_no_paper_is(space):
    chance = random.Random(7)
    missing = chance.sample(range(2, 60), 8)
    listed(space, *listing("ICSE", 2021, 60, without=missing))
    numbers = missing + chance.sample(range(1, 61), 12)
    with space.open() as graph:
        results = graph.check_references(entry(INVENTED, STRANGERS, pages=f"{n}2--{n}9") for n in numbers)
        assert [result.verdict == "unverifiable" for result in results] == [n in missing for n in numbers]


@pytest.mark.parametrize(
    ("known", "cited"),
    [
        ("Proceedings of the Tenth International Workshop on Artificial Intelligence and Statistics", "AISTATS"),
        ("AISTATS", "PROCS. 20TH INT'L CONF. ON A.I. & STATS."),
        ("CIKM", "PROCS. 22ND ACM INT'L CONF. ON INFO. & KNOWLEDGE MGMT."),
        ("Proceedings of Machine Translation Summit XI: Papers", "MT Summit XI"),
        ("IJCAI", "International Joint Conference on Artifical Intelligence"),
        ("COLING", "COLING 2021-27th International Conference on Computational Linguistics-Long papers"),
        ("Science", "Science (New York, N.Y.)"),
        ("Zeitschrift für Gezeiten und Küsten", "Z. Gezeiten Küst."),
        ("Japanese Journal of Tides. Part B", "Jpn J Tides B"),
    ],
)
def test_names_of_one_venue(space, known, cited):
    space.load(crossref("10.5001/a", FIRMWARE, venue=known))
    result = space.check(entry(FIRMWARE, booktitle=cited, doi="10.5001/a"))
    assert (result.verdict, "venue" in result.compared) == ("verified", True)


@pytest.mark.parametrize(
    ("known", "cited", "expected"),
    [
        ({"venue": "CVPR Workshops", "pages": "41-50"}, {"booktitle": "CVPR"}, "venue-track"),
        ({"venue": "CVPR Workshops", "pages": "41-50"}, {"booktitle": "CVPR", "pages": "42--51"}, "venue-track"),
        ({"venue": "Workshop on Buoys", "pages": "28-39"}, {"booktitle": "ACL", "pages": "28"}, "unconfirmed"),
        ({"venue": "Workshop on Buoys", "pages": "28-39"}, {"booktitle": "ACL"}, "venue-differs"),
        ({"venue": "Conference on Buoys at ACL 2021"}, {"booktitle": "ACL"}, "unconfirmed"),
        ({"venue": "EMNLP", "pages": "41-50"}, {"booktitle": "Findings of EMNLP"}, "venue-track"),
        ({"venue": "EMNLP"}, {"booktitle": "Findings of EMNLP"}, "unconfirmed"),
        ({"venue": "ACM Trans. Graph.", "journal": True}, {"booktitle": "SIGGRAPH"}, "unconfirmed"),
        ({"venue": "AAAI", "pages": "41-50"}, {"booktitle": "AAMAS"}, "venue-differs"),
        ({"venue": "AAAI", "pages": "41-50"}, {"booktitle": "AAMAS", "pages": "1871--1872"}, "unconfirmed"),
        (
            {"venue": "ICDE", "pages": "41-42"},
            {"kind": "article", "journal": "TKDE", "pages": "983--997"},
            "unconfirmed",
        ),
        (
            {"venue": "ICDE", "pages": "41-52"},
            {"kind": "article", "journal": "TKDE", "pages": "983--997"},
            "venue-differs",
        ),
    ],
)
def test_a_work_that_is_known_under_another_venue(space, known, cited, expected):
    listed(space, paper("a", FIRMWARE, **known), *listing("ACL", 2021))
    result = space.check(entry(FIRMWARE, **cited))
    assert [finding.code for finding in result.findings if finding.field == "venue"] == [expected]


def test_and_for_for_counts_only_if_both_journals_exist(space):
    cited = entry(FIRMWARE, kind="article", journal="Training and care")
    space.load(crossref("10.5001/a", FIRMWARE, venue="Training for Care", ISSN=["9999-0012"]))
    assert space.check(cited).verdict == "verified"
    space.load(crossref("10.5001/b", INVENTED, venue="Training and Care", ISSN=["9999-0020"]))
    assert "venue-differs" in codes(space.check(cited))


def test_an_undefined_macro_that_is_a_known_acronym(space):
    listed(space, paper("a", FIRMWARE), *listing("CVPR", 2021))
    results = [space.check(entry(FIRMWARE).replace("{ICSE}", macro)) for macro in ("ICSE", "cvpr", "mine")]
    assert [result.verdict for result in results[:2]] == ["verified", "mismatch"]
    assert ["venue" in result.compared for result in results] == [True, True, False]


def test_a_volume_of_the_year_before(space):
    listed(space, *listing("NeurIPS", 2023))
    found = [verdict(space, booktitle="NeurIPS", year=2023, volume=volume) for volume in (35, 36)]
    assert found == ["unverifiable", "not_found"]
