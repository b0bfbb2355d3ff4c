"""PDFs that cite in footnotes or endnotes, and the legal citations in notes."""

import pytest

import kg_verify
from tests.conftest import cli, dblp, paper, rows
from tests.documents import PROSE, TITLES, Typesetter, page_of_prose, references, with_footnotes
from tests.office_files import docx, paragraph

REMARK = "This is a point that we have made before, and it is not one that we repeat here."
CITED = [title.title() for title in TITLES[:8]]
STYLES = {
    "Chicago": "Mara Quill, “{title},” Journal of Coastal Computing {n}, no. 2 (2001): 45.",
    "Bluebook": "See Mara Quill, {title}, {n} Coastal L. Rev. 100, 120-22, 131 n.4 (2001) (arguing for it).",
    "OSCOLA": "M Quill, ‘{title}’ (2001) {n} CLQ 45.",
}


def notes_in(style):
    """Each citation is followed by a note that cites nothing new."""
    cited = [STYLES[style].format(title=title, n=n) for n, title in enumerate(CITED, 1)]
    return [note for n, text in enumerate(cited) for note in (text, REMARK if n % 2 else "Ibid., 47.")]


def read(space, setter):
    [found] = kg_verify.extract_papers(space.write(setter.done()))
    return found


@pytest.mark.parametrize("label", ["{} ", "{}. "])
@pytest.mark.parametrize("style", STYLES)
def test_each_work_in_the_footnotes_gets_a_row(space, style, label):
    found = read(space, with_footnotes(notes_in(style), label))
    expected = [(f"footnote {2 * n + 1}", title, 2001, 2 * n // 3 + 1) for n, title in enumerate(CITED)]
    assert [(cited.key, cited.title, cited.year, cited.page) for cited in found.references] == expected
    assert not found.shortfall


def test_a_bibliography_comes_first_and_its_works_are_not_repeated(space):
    listed = [f"Quill, Mara. “{title}.” Journal of Coastal Computing {n}, no. 2 (2001): 40-60." for n, title in enumerate(CITED[:5], 1)]  # fmt: skip
    found = read(space, with_footnotes(notes_in("Chicago")).heading("Bibliography").entries(listed))
    assert [cited.title for cited in found.references] == CITED
    assert [cited.key for cited in found.references[4:]] == ["5", "footnote 11", "footnote 13", "footnote 15"]


def test_a_note_goes_on_at_the_next_page_and_a_volume_is_no_notes_number(space):
    setter = with_footnotes(notes_in("Bluebook")[:6]).paragraph(page_of_prose(20), size=10, space=100)
    setter.paragraph("7 See Tobias Renn, The Law of the", size=8).new_page().paragraph(
        page_of_prose(21), size=10, space=100
    )
    setter.paragraph("Harbour Wall,", size=8).paragraph("9 Shore L.J. 33 (1999).", size=8).paragraph("8 Id.", size=8)
    last = read(space, setter).references[-1]
    assert (last.key, last.title, last.volume) == ("footnote 7", "The Law of the Harbour Wall", "9")


def test_endnotes(space):
    setter = Typesetter().paragraph(PROSE).heading("Notes").entries(notes_in("Chicago"), "{}. ")
    found = read(space, setter.heading("Appendix").paragraph(PROSE))
    assert [(cited.key, cited.title) for cited in found.references] == [(f"endnote {2 * n + 1}", title) for n, title in enumerate(CITED)]  # fmt: skip


def test_a_page_whose_notes_were_missed_is_named(space):
    notes = notes_in("Bluebook")
    setter = (
        with_footnotes(notes[:9]).paragraph(page_of_prose(22), size=10).paragraph(f"10 {notes[10]}", size=10).new_page()
    )
    setter.paragraph(page_of_prose(23), size=10, space=100).paragraph(f"11 {notes[12]}", size=8).paragraph(
        "12 Id.", size=8
    )
    assert "note 10 on page 4 could not be read" in cli("extract", space.write(setter.done()), status=2).stderr


def test_notes_that_cannot_be_told_from_the_body_are_not_passed_over_in_silence(space):
    setter = Typesetter(height=800).heading("References").entries(references(3), "[{}] ").new_page()
    for n, title in enumerate(TITLES, 4):
        setter.paragraph(page_of_prose(n)).paragraph(f"{2 * n} But we doubt that it is so, as {title} (2001) has it.")
    assert "notes that seem to cite works could not be read" in read(space, setter).shortfall


def test_notes_of_which_most_numbers_are_missing_look_short(space):
    setter = Typesetter(height=800)
    for n, note in zip([1, 20, 21], notes_in("Bluebook")[::2], strict=False):
        setter.paragraph(page_of_prose(n), size=10, space=100).paragraph(f"{n} {note}", size=8).new_page()
    assert "notes were found" in read(space, setter).shortfall


def test_a_short_list_is_said_to_be_beside_notes_too(space):
    setter = with_footnotes(notes_in("Chicago")).paragraph(" ".join(f"So it is [{n}]." for n in range(1, 13)), size=10)
    found = read(space, setter.heading("References").entries(references(20)[13:], "[{}] "))
    assert len(found.references) == 7 + len(CITED)
    assert "no entry was found for [8]" in found.shortfall


def test_remarks_in_footnotes_add_nothing_to_a_list(space):
    remarks = ["We thank a reader for the point that was also made by Quill, Renn and Orlo (2019)."] * 12
    found = read(space, with_footnotes(remarks).heading("References").entries(references(5), "[{}] "))
    assert [cited.title for cited in found.references] == TITLES[:5]


def test_a_wrong_citation_in_a_footnote_is_flagged(space):
    space.load(dblp(paper("a", TITLES[20])))
    wrong = f"Paul Anders and Rita Boll, “{TITLES[20]},” in Proceedings of ICSE (New York: ACM, 2021), 12."
    document = space.write(with_footnotes([*notes_in("Chicago"), wrong]).done())
    last = rows(cli("check", "--graph", space.graph, "--format", "jsonl", document, status=1))[-1]
    assert (last["reference"]["key"], last["verdict"]) == ("footnote 17", "mismatch")


QUILL = ["Mara Quill"]
LEGAL = {
    "Mara Quill, Tides and Walls, 90 B.U. L.Rev. 109, 121-23 & nn.4-5 (2010).": [(QUILL, "Tides and Walls", 2010)],
    "Mara Quill, Tides (Again) After Renn v. Orlo, 2023 Sup. Ct. Rev. 343, 350.": [(QUILL, "Tides (Again) After Renn v. Orlo", 2023)],
    "Mara Quill, “Dry Land” in the Law of Tides, 7 Shore L.J. 9 (2024).": [(QUILL, "“Dry Land” in the Law of Tides", 2024)],
    "Karl Dunmer Jr. & Mara Quill, Sea Walls, 7 Shore L.J. 9 (2024).": [(["Karl Dunmer Jr", *QUILL], "Sea Walls", 2024)],
    "Karl Dunmer, Fog, 3 Shore L.J. 1 (2020). Id. at 15 (citing Mara Quill, Sea Walls, 7 Shore L.J. 9 (2004)).": [
        (["Karl Dunmer"], "Fog", 2020), (QUILL, "Sea Walls", 2004),
    ],
    "Compare Karl Dunmer, Fog, 3 Shore L.J. 1 (2020), with Mara Quill, Sea Walls, 7 Shore L.J. 9 (2004).": [
        (["Karl Dunmer"], "Fog", 2020), (QUILL, "Sea Walls", 2004),
    ],
    "In Renn v. Gull Harbour Co., 39 F.4th 1063, 1069 (8th Cir. 2022), it was not.": [([], "Renn v. Gull Harbour Co.", 2022)],
    "Mara Quill, Fog Lifts at Last, CHI. TRIB. (Feb. 20, 2015, 4:18 PM).": [(QUILL, "Fog Lifts at Last", 2015)],
    "Mara Quill, Sea Walls, PROCS. 22ND CONF. ON COASTS 1529, 1530 (2013).": [(QUILL, "Sea Walls", 2013)],
    "Mara Quill, Sea Walls Revisited 1, 1-2 (June 13, 2019).": [(QUILL, "Sea Walls Revisited", 2019)],
    "Renn v. Orlo, 144 S. Ct. 2040.": [([], "Renn v. Orlo", None)],
    "Harbour Act, Justice Orlo called it wholly impractical. Renn v. Orlo, 139 S. Ct. 2041, 2051 (2019).": [([], "Renn v. Orlo", 2019)],
    "Definitions of sea walls from scholarship and agencies tend to vary between regions. Renn et. al., in particular, consider when “what a storm costs.” "
    "Mara Quill, Sea (Dry) Walls, in CHI ’18: PROCEEDINGS OF THE 2018 CHI CONFERENCE ON HUMAN FACTORS IN COMPUTING SYSTEMS 1, 1 (2018), https://doi.org/10.99999/a.": [(QUILL, "Sea (Dry) Walls", 2018)],
    "Gull Point, 141 S. Ct. at 2072-73.": [],
}  # fmt: skip


def noted(space, note):
    content = docx(paragraph("References"), paragraph(references(1)[0]), footnotes=[note])
    return list(kg_verify.extract(space.write(content)))[1:]


@pytest.mark.parametrize("note", LEGAL)
def test_legal_citations(space, note):
    assert [(cited.authors, cited.title, cited.year) for cited in noted(space, note)] == LEGAL[note]


@pytest.mark.parametrize(
    ("note", "venue"),
    [
        ("Mara Quill, Fog Lifts at Last, Chi. Maroon (Mar. 1, 2013), https://a.example/fog.", "Chi. Maroon"),
        ("Renn v. Orlo, 666 S.E.2d 912, 914 (S.C. 2008).", None),
    ],
)
def test_a_newspaper_or_a_reporter_is_not_taken_for_a_conference(space, note, venue):
    assert [cited.venue for cited in noted(space, note)] == [venue]


def test_an_address_is_no_venue(space):
    [cited] = noted(space, "Mara Quill, “Tides of the North” (2022), https://www.tides.example/north.")
    assert (cited.title, cited.venue, cited.year) == ("Tides of the North", None, 2022)
