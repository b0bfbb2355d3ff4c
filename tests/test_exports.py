"""Exports in YAML and with tags, and what becomes of a damaged record in any export."""

import json

import pytest

import kg_verify
from tests.documents import TITLES, references
from tests.test_readers import TITLE, assert_is_the_work, read

WHOLE = {
    "enw": f"%0 Journal Article\n%T {TITLE}\n%A Müller, Jörg\n%A Renn, Tobias\n%J Shore Letters\n%V 12\n%P 101-109\n%D 2021\n%X One.\n\nTwo.\n%R 10.99999/a\n",
    "ovid": f"<1>\n1. \nTY  -  JOUR\nT1  - {TITLE}.\nA1  - Müller, Jörg\nA1  - Renn, Tobias\nY1  - 2021//\nJF  - Shore Letters\nVL  - 12\nIS  -\nSP  - 101\nEP  - 109\n"
    "DO  - https://dx.doi.org/10.99999/a\nER  -  \n\nLink to the full text: https://a.example/\n\nC1  - Database: Tides <1980 to 2024>\n\nSearch Strategy:\n1 salt (12)\n",
    "hayagriva": """a:\n  type: Article\n  title: {value: "{Salt} in Tidal Sensors, Revisited"}\n  author: ["Müller, Jörg", {name: Renn, given-name: Tobias}]
  date: 2021-03-01\n  page-range: 101-109\n  serial-number: {doi: 10.99999/a}\n  parent:\n    - type: periodical\n      title: Shore Letters\n      volume: 12\n""",
    "csl yaml": """---\nreferences:\n- id: a\n  title: "[Salt]{.nocase} in Tidal Sensors, Revisited"\n  author:\n  - {family: Müller, given: Jörg}\n  - Renn, Tobias
  issued:\n  - year: 2021\n  container-title: Shore Letters\n  volume: 12\n  page: 101-109\n  doi: 10.99999/a\n...\n""",
}  # fmt: skip


@pytest.mark.parametrize("text", WHOLE.values(), ids=WHOLE)
def test_export(space, text):
    assert_is_the_work(read(space, text))


RECORDS = {
    "ris": "TY  - NOVEL\nAU  - Quill, Mara\nTI  - {}\nPY  - 2021\nER  - \n\n",
    "enw": "%0 Novel\n%A Quill, Mara\n%T {}\n%D 2021\n\n",
    "nbib": "PMID- 7\nDP  - 2021\nTI  - {}\nFAU - Quill, Mara\n\n",
    "wos": "PT J\nAU Quill, M\nTI {}\nPY 2021\nER\n\n",
}


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_no_record_is_lost_with_the_lines_round_it(space, record, count):
    lines = "".join(map(record.format, TITLES[:3])).split("\n")
    for start in range(len(lines)):
        text = "\n".join(lines[:start] + lines[start + count :])
        found = read(space, text)
        for title in filter(text.__contains__, TITLES[:3]):
            assert any(title in cited.raw for cited in found), text


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
def test_a_typed_reference_between_records(space, record):
    text = f"{record.format(TITLES[0])}{references(2)[1]}\n\n{record.format(TITLES[2])}"
    assert [cited.title for cited in read(space, text)] == TITLES[:3]


def test_exports_that_are_joined(space):
    text = "".join(record.format(title) for record, title in zip(RECORDS.values(), TITLES, strict=False))
    assert [cited.title for cited in read(space, text)] == TITLES[:4]
    glued = "".join(RECORDS["ris"].format(title).rstrip("\n") for title in TITLES[:2])
    assert [cited.title for cited in read(space, glued)] == TITLES[:2]


FIRST, SECOND = references(2)
TWO_WORKS = {
    "jats": f"<ref-list><ref><mixed-citation>{FIRST}</mixed-citation><mixed-citation>{SECOND}</mixed-citation></ref></ref-list>",
    "tei": f"<listBibl><biblStruct><monogr><title>{TITLES[0]}</title></monogr></biblStruct><bibl>{SECOND}</bibl></listBibl>",
    "json": json.dumps({"items": [{"title": TITLES[0]}], "references": [SECOND]}),
    "a repeated key": "".join(f"a:\n  type: book\n  title: {title}\n" for title in TITLES[:2]),
    "aliases": f"a: &a\n  type: book\n  title: {TITLES[0]}\nb:\n  <<: *a\n  title: {TITLES[1]}\n",
}


@pytest.mark.parametrize("text", TWO_WORKS.values(), ids=TWO_WORKS)
def test_a_second_work_is_not_lost(space, text):
    assert [cited.title for cited in read(space, text)] == TITLES[:2]


def test_rows_that_an_open_quotation_mark_swallows(space):
    text = f'Title,Author,Year\n"{TITLES[0]},Quill,2021\n{TITLES[1]},Renn,2020\n"{TITLES[2]}",Orlo,2019\n'
    assert "ran together" in read(space, text)[0].problem


ENTRY = "a:\n  type: book\n  title: Tides\n"
BAD_YAML = {
    "aliases stand for too much": ENTRY + "b0: &b0 [x, x]\n" + "".join(f"b{n + 1}: &b{n + 1} [*b{n}, *b{n}]\n" for n in range(40)),
    "part of itself": ENTRY + "b: &b [*b, *b]\n",
    "nested more than": ENTRY + "b: " + "[" * 60,
    "yml:3: not valid YAML": "a:\n  type: book\n  title: Tides: a history\n",
}  # fmt: skip


@pytest.mark.parametrize(("message", "text"), BAD_YAML.items(), ids=BAD_YAML)
def test_bad_yaml(space, message, text):
    with pytest.raises(kg_verify.KgVerifyError, match=message):
        read(space, text, "works.yml")
