"""A Word or ODT file's citations are held against its list."""

import re

import pytest

import kg_verify
from tests.documents import PROSE, TITLES, references
from tests.office_files import citation, docx, field, odt, odt_paragraph, paragraph, run

UNCITED = "It is listed but never cited."
FAMILIES = ["Dunmer", "Orlo", "Ostrav", "Quill", "Renn", "Skarn", "Tressel", "Valcor", "Wendrow", "Yarrin"]
BY_NAME = [
    f"{name}, M. (2019). {title}. Shore Letters, 12, 1-9." for name, title in zip(FAMILIES, TITLES, strict=False)
]
BY_NUMBER = [f"{n}. {text}" for n, text in enumerate(references(10), 1)]
RAISED = r"\^\{(.*?)\}"


def as_word(texts, notes=()):
    raised = r'</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>\1</w:t></w:r><w:r><w:t>'
    return docx(*(re.sub(RAISED, raised, paragraph(text)) for text in texts), footnotes=notes)


def as_odt(texts):
    style = '<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/></style:style>'
    raised = r'<text:span text:style-name="T1">\1</text:span>'
    return odt(*(re.sub(RAISED, raised, odt_paragraph(text)) for text in texts), styles=style)


def said(space, content):
    """The notes on the paper, the places of its uncited entries, and its shortfall."""
    [paper] = kg_verify.extract_papers(space.write(content))
    return paper.notes, [n for n, cited in enumerate(paper.references, 1) if UNCITED in cited.remarks], paper.shortfall


def citing(mark, cited):
    return " ".join(f"The tide is measured with GPS{mark % one}." for one in cited)


@pytest.mark.parametrize("form", [as_word, as_odt])
@pytest.mark.parametrize("mark", [" [%s]", "^{%s}"])
def test_numbers(space, form, mark):
    def citing_only(*cited):
        return said(space, form([citing(mark, cited), "References", *BY_NUMBER]))

    assert citing_only("1–4", "5,6", 7, 8, 9, 10) == ([], [], None)
    assert citing_only("1–4", "6,7", 8, 9, 10, 11) == (["Cited but not listed: [11]."], [5], None)
    assert "no entry was found for [11], [12], [13], [14]" in citing_only("1–14")[2]


@pytest.mark.parametrize("form", [as_word, as_odt])
def test_names(space, form):
    body = citing(" (%s, 2019)", [*FAMILIES[1:], "Marrick"])
    assert said(space, form([body, "References", *BY_NAME])) == (["Cited but not listed: Marrick 2019."], [1], None)


def test_affiliations_powers_and_isotopes_cite_nothing(space):
    front = ["Mara Quill^{11}, Tobias Renn^{12} and Nadia Orlo^{13}", "^{11} School for tides, ^{12} Harbour Trust"]
    body = citing("^{%s}", ["1–9"]) + " There are 10^{12} atoms of ^{13}C in each m^{2} (ref. 10)."
    assert said(space, as_word([*front, body, "References", *BY_NUMBER])) == ([], [], None)


def test_a_note_cites_too_and_what_it_gives_in_full_needs_no_entry(space):
    notes = ["But see Dunmer (2019).", "Ines Marrick, Tide Tables of the North (London: Gull, 2001), 4."]
    body = citing(" (%s, 2019)", FAMILIES[1:])
    assert said(space, as_word([body, "References", *BY_NAME], notes)) == ([], [], None)


def test_fields_that_the_list_lacks_are_checked_and_so_no_shortfall(space):
    fields = [field(citation({"title": TITLES[n]}), f"[{n}]") for n in range(11, 16)]
    body = [run(citing(" [%s]", ["1–10"])) + " ".join(fields), "References", *BY_NUMBER]
    assert said(space, docx(*map(paragraph, body))) == (
        ["Cited but not listed: [11], [12], [13], [14], [15]."],
        [],
        None,
    )


def test_nothing_is_said_of_a_list_alone_or_of_a_web_page(space):
    assert said(space, as_word([PROSE, "References", *BY_NAME])) == ([], [], None)
    items = "".join(f"<p>{text}</p>" for text in BY_NUMBER)
    page = f"<html><body><p>{citing(' [%s]', ['2–14'])}</p><h2>References</h2>{items}</body></html>"
    assert said(space, page) == ([], [], None)
