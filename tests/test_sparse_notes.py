"""Footnotes that cite a work without a date, or a web page without an author."""

import pytest

import kg_verify
from tests.documents import references
from tests.office_files import docx, paragraph

TITLE = "Tide Tables of the North"
PAGE = "https://tides.example/north"
QUILL = ["Mara Quill"]
CITING = {
    f"Mara Quill, {TITLE} (London: Gull Press, n.d.), 12.": QUILL,
    f"Mara Quill, {TITLE} (Gull Press, forthcoming).": QUILL,
    f"Mara Quill, {TITLE} (London: Gull).": QUILL,
    f"Mara Quill, “{TITLE},” Shore Letters 12, no. 4: 104.": QUILL,
    f"See Mara Quill, ‘{TITLE}’ (working paper, Gull University).": QUILL,
    f"Quill, M. (n.d.). {TITLE}. Gull Press.": ["Quill, M."],
    f"M. Quill and T. Renn, {TITLE}, Shore Letters 12, 101-109.": ["M. Quill", "T. Renn"],
    f"Harbour Trust, “{TITLE},” {PAGE}.": ["Harbour Trust"],
    f"This is disputed. See “{TITLE},” Harbour Trust, accessed May 3, 2021, {PAGE}.": [],
    f"‘{TITLE}’ (Harbour Trust) <{PAGE}> accessed 4 June 2021.": [],
    f"{TITLE}, {PAGE} (last visited May 3, 2021).": [],
    f"{TITLE}. (n.d.). Retrieved May 3, 2021, from {PAGE}": [],
}
NOT_CITING = [
    PAGE,
    f"Our code is available at {PAGE}.",
    f"We used the “{TITLE}” data set, which is at {PAGE}.",
    f"Mara Quill, “{TITLE},” 107.",
    f"Quill, {TITLE}, 12.",
    f"Mara Quill, ‘{TITLE}’ (n 4) 107.",
    "Mara Quill, personal communication.",
    f"Mara Quill, Department of Oceanography, Gull University, {PAGE}",
    "Quill, Renn, & Orlo (2021).",
]


def noted(space, *notes):
    content = docx(paragraph("References"), paragraph(references(1)[0]), footnotes=notes)
    return list(kg_verify.extract(space.write(content)))[1:]


@pytest.mark.parametrize("note", CITING)
def test_it_gives_a_row_without_a_year(space, note):
    assert [(cited.title, cited.authors, cited.year) for cited in noted(space, note)] == [(TITLE, CITING[note], None)]


def test_remarks_links_and_short_forms_give_none(space):
    assert noted(space, *NOT_CITING) == []


def test_beside_other_works_in_one_note(space):
    book = "Tobias Renn, Tidal Memory (London: Gull, 2001), 4."
    note = f"“{TITLE},” Harbour Trust, {PAGE}. “Fog Signals,” Harbour Trust, {PAGE}/fog. {book}"
    assert [cited.title for cited in noted(space, note)] == [TITLE, "Fog Signals", "Tidal Memory"]
