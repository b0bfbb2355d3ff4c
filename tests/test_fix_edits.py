"""What `fix` changes in an entry, and what it leaves."""

import pytest

from kg_verify import KgVerifyError, Ruling
from tests.conftest import Workspace, arxiv, cli, crossref, dblp, entry, paper

TIDE = "Tidal Memory of Recurrent Networks in Coastal Sensors"
SALT = "Salt Tolerance of Sparse Compilers at Sea"
KNOTS = "A Multilingual Graph of Fishing Knots"
MATHS = "Sorting Driftwood in O(n) Time with Tidal Networks"
TEAM = "Mara Quill, Tobias Renn, Ines van Dorp, Kasimir Holt"
CITED = TEAM.replace(",", " and")
JOURNAL = "Journal of Coastal Computing"


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("fix"))
    records = [
        paper("a", TIDE, TEAM.replace("Renn", "Renn 0002"), pages="11-22", ee="https://doi.org/10.5001/icse.77"),
        paper("b", KNOTS, "Wren Sallow, Joshua Tarn", "AAAI", 2017),
        paper("c", MATHS),
        paper("d", "Harbour Fog Forecasts from Gull Calls", "Kasimir Holt, Mara Quill, Odile Fenn", "AAAI"),
        paper("e", "Dune Drift Seen by Kites and Cheap Cameras", "ada marsh, PAVEL ONDRAK, Lior Venn"),
        paper("f", "Counting Crabs with Buried Netowrks of Microphones"),
    ]
    space.load(dblp(*records), complete=True)
    space.load(crossref("10.5001/jcc.12", SALT, volume="12", issue="3", page="101-119"))
    space.load(
        arxiv("2003.01234", TIDE, TEAM.rpartition(",")[0]) + arxiv("2004.04321", "Kelp Forests as Slow Computers")
    )
    return space


def fixed(space, text, **options):
    with space.open() as graph:
        return graph.fix(space.write(text), **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "Quill, Mara and van Dorp, Ines and Holt, Kasimir",
            "Quill, Mara and Renn, Tobias and van Dorp, Ines and Holt, Kasimir",
        ),
        ("M. Quill and T. Renn and K. Holt", "M. Quill and T. Renn and I. van Dorp and K. Holt"),
        ("Quill, M. and Renn, T.", "Quill, M. and Renn, T. and van Dorp, I. and Holt, K."),
        ("M. {Q}uill and\n    Zelda Oakenshaw and\n    others", "M. {Q}uill and\n    Tobias Renn and\n    others"),
        ("Renn, Tobias and others", "Quill, Mara and Renn, Tobias and others"),
        (CITED.replace("Holt", "Hollt"), CITED),
        (CITED.replace("Kasimir", "Kasmir"), CITED),
        (CITED.replace("Ines", "Zelda Oakenshaw and Ines"), CITED),
        (CITED.replace("Quill and", "Quill"), CITED),
    ],
)
def test_only_the_wrong_name_changes(held, before, after):
    correction = fixed(held, entry(TIDE, before))
    assert (correction.reasons, correction.after) == ([], entry(TIDE, after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{T}idal memory of {\\em spectral} networks in coastal sensors", None),
        (
            "Tidal memory of spectral networks in {C}oastal sensors",
            "Tidal memory of recurrent networks in {C}oastal sensors",
        ),
        ("Tidal memory of {S}pectral networks in coastal sensors", TIDE.capitalize().replace("rec", "{R}ec")),
        ("{Tidal Memory of Recurrent Networks in Coastal Buoys}", f"{{{TIDE}}}"),
        (
            "Tidal Memory of \\emph{Spectral} Networks in Coastal Sensors.",
            "Tidal Memory of \\emph{Recurrent} Networks in Coastal Sensors.",
        ),
        ("Tidal Memory of Networks in\n  Coastal Sensors", "Tidal Memory of Recurrent Networks in\n  Coastal Sensors"),
    ],
)
def test_only_the_wrong_word_changes(held, before, after):
    after = after or before.replace("spectral", "recurrent")
    assert fixed(held, entry(before, CITED)).after == entry(after, CITED)


def test_maths_stays(held):
    cited = entry("Sorting Driftwood in $O(n)$ Time with Modular Networks")
    assert fixed(held, cited).after == cited.replace("Modular", "Tidal")


def test_a_sources_habits_are_not_written(held):
    cited = entry("Dune Drift Seen by Kites and Cheap Cameras", "Venn, Lior")
    assert "{Marsh, Ada and Ondrak, Pavel and Venn, Lior}" in fixed(held, cited).after


@pytest.mark.parametrize(
    "cited",
    [
        entry(KNOTS, "Sallow, Marian and Tarn, Joshua", booktitle="AAAI", year=2017),
        entry(KNOTS, "Sallow, Marian and Tarn, Joshua", booktitle="AAAI", year=2012),
        entry(KNOTS, "Wren Ashgrove and Joshua Tarn", booktitle="AAAI", year=2017),
        entry(KNOTS, "W. Ashgrove and J. Tarn", booktitle="AAAI", year=2017),
        entry(TIDE, CITED.replace("Kasimir", "Kasimira")),
        entry(TIDE, CITED + " and Odile Fenn"),
        entry(TIDE, "Mara Quill and Ines van Dorp and Tobias Renn and Kasimir Holt"),
        entry("Counting Crabs with Buried Networks of Microphones"),
        entry(TIDE, CITED, year=2022, publisher="Shore Press"),
        entry(TIDE, CITED, booktitle="37th ICSE", year=2015, address="Florence"),
        entry(TIDE, CITED, doi="10.7007/123456"),
        entry(TIDE, CITED, booktitle="Northern Symposium on Buoys"),
        entry("Kelp Forests as Slow Computers", "Mara Quill", journal="arXiv:2004.04321", year=2020),
        entry(SALT, kind="article", journal=JOURNAL, doi="10.5001/jcc.12").replace(
            "Renn", "Renn and Al Bo and Cy Dunn"
        ),
    ],
)
def test_what_may_be_right_is_left(held, cited):
    correction = fixed(held, cited)
    assert correction.after == cited
    assert len(correction.reasons) == len(correction.left) and all(correction.reasons)


def test_a_venue_moves_with_all_that_belongs_to_it(held):
    cited = f"""@ARTICLE{{k,
  title     = "{TIDE}",
  author    = "Quill, M. and others",
  journal   = "AAAI", volume = 521, % as on the cover
  number    = 7553,
  pages     = "436--444",
  publisher = "Shore Press",
  keywords  = "tides",
  year      = 2021
}}
"""
    assert (
        fixed(held, cited).after
        == f"""@INPROCEEDINGS{{k,
  title     = "{TIDE}",
  author    = "Quill, M. and others",
  booktitle   = "ICSE", % as on the cover
  pages     = "11--22",
  keywords  = "tides",
  year      = 2021
}}
"""
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"booktitle": "ICSE 2015", "year": 2021}, {"booktitle": "ICSE 2021", "year": 2021}),
        ({"booktitle": "ICSE 2015", "year": 2015}, {"booktitle": "ICSE 2021", "year": 2021}),
        ({"booktitle": "ICSE 2015, Florence", "year": 2015, "month": "May"}, {"booktitle": "ICSE", "year": 2021}),
        ({"year": 2015, "address": "Madrid", "pages": "11--22"}, {"year": 2021, "pages": "11--22"}),
        ({"year": 20211, "address": "Madrid"}, {"year": 2021, "address": "Madrid"}),
    ],
)
def test_a_meetings_year_changes_with_what_depends_on_it(held, before, after):
    assert fixed(held, entry(TIDE, CITED, **before)).after == entry(TIDE, CITED, **after)


def test_volume_issue_and_pages_change_together(held):
    cited = entry(SALT, kind="article", journal=JOURNAL, volume=9, number=1, pages="5-8")
    assert fixed(held, cited).after == entry(
        SALT, kind="article", journal=JOURNAL, volume=12, number=3, pages="101-119"
    )


def test_a_doi_changes_in_its_link_too_and_nowhere_else(held):
    cited = entry(TIDE, CITED, doi="10.5001/icse.78", url="https://doi.org/10.5001/icse.78")
    assert fixed(held, cited).after == cited.replace(".78", ".77")
    assert fixed(held, entry(TIDE, CITED, doi="ICSE")).after == entry(TIDE, CITED, doi="10.5001/icse.77")


def test_shared_fields_stay(held):
    text = "@proceedings{p, title={ICSE}, year={2015}}\n" + entry(TIDE, CITED, booktitle="", year="", crossref="p")
    correction = fixed(held, text)
    assert correction.after == text and "another entry" in correction.reasons[0]


def test_an_entry_without_a_key_may_move_up(held):
    keyless = entry(MATHS, key="")
    assert fixed(held, PREPRINT + keyless, upgrade=True).after.endswith(f"icse.77}},\n}}\n{keyless}")
    assert fixed(held, entry(TIDE, CITED, booktitle="AAAI", publisher="Shore Press") + keyless).fixed == ["k"]


def test_only(held):
    first, second = entry(TIDE, CITED, year=2015, key="a"), entry(MATHS, year=2015, key="b")
    assert fixed(held, first + second, only=["b"]).after == first + second.replace("2015", "2021")
    with pytest.raises(KgVerifyError, match="no entry has the key 'c'"):
        fixed(held, first, only=["a", "c"])


def test_accepted_entries_stay(held):
    config = held.write('[[accept]]\nkey = "k"\nreason = "As printed"\n', "accepted.toml")
    path = held.write(cited := entry(TIDE, CITED, year=2015))
    cli("fix", "--graph", held.graph, "--write", "--config", config, path)
    assert path.read_text() == cited


def test_decisions_hold_before_and_after_their_value_is_written(space):
    space.load(dblp(paper("a", TIDE), paper("c", MATHS)))
    early, path = entry(MATHS, year=2015, key="early"), space.folder / "refs.bib"
    path.write_text(entry(TIDE) + early)
    with space.open() as graph:
        right, wrong = graph.check(path)
        graph.decide(right, Ruling(right=False, reason="As printed", by="Ines", values={"year": "2018"}))
        graph.decide(wrong, Ruling(right=False, reason="An early printing", by="Ines"))
        for _ in range(2):
            graph.fix(path, write=True, add_ids=True)
            assert path.read_text() == entry(TIDE, year=2018) + early


@pytest.mark.parametrize(
    ("answers", "changed"), [("y\nn\nn\n", "a"), ("\n\n\n", "ab"), ("n\nn\ny\n", "c"), ("y\nq\n", "a")]
)
def test_interactive(held, answers, changed):
    wrong = [entry(TIDE, CITED, year=2015, key="a"), entry(MATHS, year=2015, key="b")]
    wrong.append(entry(TIDE, CITED.replace("Tobias", "Xavier"), key="c"))
    path = held.write("".join(wrong))
    done = cli("fix", "--graph", held.graph, "--interactive", path, input=answers, status=1)
    assert "".join(key for key, text in zip("abc", wrong, strict=True) if text not in path.read_text()) == changed
    assert "q" in answers or "present name" in done.stderr


PREPRINT = f"""@misc{{mine,
  title = {{{TIDE.lower()}}},
  author = {{Quill, M. and Renn, T. and van Dorp, I.}},
  year = {{2020}},
  eprint = {{2003.01234}},
  archivePrefix = {{arXiv}},
  note = {{Number: arXiv:2003.01234 [cs] version: 1}},
  url = {{https://arxiv.org/abs/2003.01234}},
}}
"""


def test_upgrade(held):
    unpublished = entry("Kelp Forests as Slow Computers", journal="arXiv:2004.04321", year=2020)
    assert fixed(held, PREPRINT).after == PREPRINT
    correction = fixed(held, PREPRINT + unpublished, upgrade=True)
    assert correction.upgraded == ["mine"]
    assert correction.after == (
        f"""@inproceedings{{mine,
  title = {{{TIDE.lower()}}},
  author = {{Quill, M. and Renn, T. and van Dorp, I. and Holt, K.}},
  year = {{2021}},
  url = {{https://doi.org/10.5001/icse.77}},
  booktitle = {{ICSE}},
  pages = {{11--22}},
  doi = {{10.5001/icse.77}},
}}
"""
        + unpublished
    )


@pytest.mark.parametrize(
    "publication",
    [
        paper("a", TIDE, TEAM, "ICSE Workshops"),
        paper("a", TIDE, TEAM, pages="412"),
        paper("a", TIDE, "Mara Quill, Al Bo, Tobias Renn, Cy Dunn"),
        paper("a", TIDE, TEAM) + paper("b", TIDE, TEAM, JOURNAL, 2023, journal=True),
    ],
)
def test_no_upgrade_to_what_may_be_another_work(space, publication):
    space.load(dblp(publication), arxiv("2003.01234", TIDE, TEAM.rpartition(",")[0]))
    assert fixed(space, PREPRINT, upgrade=True).after == PREPRINT


def test_add_ids_gives_a_version_only_its_own_doi(held):
    others = PREPRINT + entry(TIDE, CITED, booktitle="", year="", key="vague")
    correction = fixed(held, entry(TIDE, CITED, year=2015) + others, add_ids=True)
    assert correction.after == entry(TIDE, CITED, year=2021, doi="10.5001/icse.77") + others
    assert (correction.fixed, correction.with_ids) == (["k"], ["k"])
