"""BibTeX entries that BibTeX itself would pass over."""

import pytest

from tests.conftest import cli, dblp, entry, paper, rows

GOOD = entry("Tidal memory of recurrent networks", key="good")
OTHER = entry("Salt tolerance of sparse compilers", "Ada Lisk", key="other")
FIELDS = OTHER.partition("\n")[2]


@pytest.mark.parametrize(
    "text",
    [
        GOOD + OTHER[1:],
        OTHER[1:] + GOOD,
        GOOD.rstrip() + OTHER[1:].replace("\n", " "),
        GOOD + "@{other,\n" + FIELDS,
        GOOD + "{other,\n" + FIELDS,
        GOOD + "@inproceedings other,\n" + FIELDS,
        GOOD + FIELDS,
        GOOD.removesuffix("}\n") + OTHER[1:],
        '@string{a = "b"}\n' + OTHER[1:] + GOOD,
        "% @article{old, title={Old}}\n@comment{a remark}\n" + OTHER[1:] + GOOD,
    ],
)
def test_an_entry_without_its_header_is_reported(space, text):
    found = rows(cli("extract", space.write(text, "a.bib"), status=2))
    [lost] = [row for row in found if row["title"].startswith("Salt")]
    assert len(found) == 2 and lost["problem"] and "Tidal" not in lost["raw"]


@pytest.mark.parametrize(
    "text", [GOOD.removesuffix("}\n") + FIELDS, GOOD.replace("networks},", "networks}},")], ids=["merged", "cut"]
)
def test_an_entry_with_too_many_or_too_few_fields_is_reported(space, text):
    [row] = rows(cli("extract", space.write(text, "a.bib"), status=2))
    assert row["problem"]


@pytest.mark.parametrize(
    "comment",
    [
        "".join(f"% {line}\n" for line in OTHER.splitlines()),
        "%" + OTHER,
        "@comment{\n" + OTHER[1:] + "}\n",
        "@Comment{other,\n" + FIELDS,
        "@comment " + OTHER[1:],
        "Write to mara@example.org {soon, please}. The title = {a field}.\n",
    ],
)
def test_an_entry_that_was_commented_out_is_not(space, comment):
    assert [row["key"] for row in rows(cli("extract", space.write(GOOD + comment, "a.bib")))] == ["good"]


def test_an_entry_after_other_text_is_read_as_bibtex_reads_it(space):
    found = rows(cli("extract", space.write(f"{GOOD.rstrip()}, {OTHER}", "a.bib")))
    assert [row["key"] for row in found] == ["good", "other"]


def test_a_key_may_hold_a_tex_accent(space):
    [row] = rows(cli("extract", space.write(entry("Grazing geese", key='\nt{\\o}nnes{\\"{u}}2017'), "a.bib")))
    assert (row["key"], row["title"]) == ('t{\\o}nnes{\\"{u}}2017', "Grazing geese")


def test_fix_leaves_an_entry_without_its_header_as_it_is(space):
    records = paper("a", "Tidal memory of recurrent networks"), paper("b", "Salt tolerance of sparse compilers")
    space.load(dblp(*records), complete=True)
    path = space.write(OTHER[1:] + GOOD.replace("2021", "2019"), "a.bib")
    cli("fix", "--graph", space.graph, "--write", path, status=2)
    assert path.read_text() == OTHER[1:] + GOOD


def test_braces_in_a_lost_entry_are_not_taken_for_another(space):
    lost = entry("{Salt} {Tolerance}", key="other")[1:]
    assert [row["key"] for row in rows(cli("extract", space.write(GOOD + lost, "a.bib"), status=2))] == [
        "good",
        "other",
    ]
