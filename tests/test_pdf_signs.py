"""A PDF's list is read past whatever interrupts it, and held against its numbering, links and citations."""

import io
import textwrap

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

import kg_verify
from kg_verify.files.decoding import InputFile
from kg_verify.readers import dispatch
from tests.conftest import cli, dblp, paper, rows
from tests.documents import PROSE, TITLES, Typesetter, references

FAMILIES = ["Abeln", "Brandvold", "Corrow", "Dunmer", "Eskel", "Farrin", "Gault", "Holvane", "Iberg", "Jorvik", "Kestin", "Lorne"]  # fmt: skip
BY_AUTHOR = [
    f"{family}, M., and Renn, T. ({2000 + n}). {TITLES[n]}. Journal of Coastal Computing and Harbour Engineering, {n + 1}, 10-19."
    for n, family in enumerate(FAMILIES)
]
STYLES = pytest.mark.parametrize(("texts", "label"), [(references(12), "[{}] "), (BY_AUTHOR, "")], ids=["numbered", "by author"])  # fmt: skip


def read(space, document):
    return dispatch.read(InputFile(document, "paper.pdf"), space.write(document))


def raw(found):
    return [" ".join(cited.raw.split()) for cited in found.references]


def citing(*citations):
    return " ".join(f"Tides were studied there {citation}." for citation in citations)


def started(text=PROSE):
    return Typesetter(height=800).paragraph(text).heading("References")


def inserted_pages(setter):
    for number in range(4):
        setter.new_page().paragraph(f"Plate {'ABCD'[number]} shows the harbour at low tide. " * 30)
    return setter.new_page()


INTERRUPTIONS = {
    "margin note": lambda setter: setter.drawn("Valid", 500, 300, 20).new_page(),
    "box": lambda setter: setter.heading("Main messages").paragraph(PROSE, size=11).new_page(),
    "appendix": lambda setter: setter.heading("Methods").paragraph(PROSE * 3, size=11, space=20),
    "figure": lambda setter: setter.paragraph("", space=20).paragraph("FIGURE 2 Tides, as in Renn (2001).").new_page(),
    "inserted pages": inserted_pages,
}


@STYLES
@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_a_list_goes_on_after_an_interruption(space, texts, label, interruption):
    setter = INTERRUPTIONS[interruption](started().entries(texts[:7], label))
    found = read(space, setter.entries(texts[7:], label, first=8).done())
    assert (raw(found), found.shortfall) == (texts, None)


def test_a_very_long_list_goes_on_at_numbers_that_look_like_years(space):
    setter = INTERRUPTIONS["box"](started().entries(references(5), "[{}] ", first=1497))
    assert raw(read(space, setter.entries(references(9)[5:], "[{}] ", first=1502).done())) == references(9)


def test_a_supplement_has_a_list_of_its_own_without_a_heading(space):
    setter = started().entries(references(5), "[{}] ").new_page().heading("Supplementary Material")
    found = read(space, setter.paragraph(PROSE, size=11).entries(references(9)[5:], "[{}] ").done())
    assert raw(found) == references(9)


def test_raised_numbers_without_a_heading(space):
    setter = Typesetter(height=800).paragraph(PROSE, size=11)
    texts = [f"M. Quill and T. Renn, Phys. Tides {n + 10}, {n + 100} ({1990 + n})." for n in range(11)]
    texts[4] = "1000 Buoys Project Consortium, Phys. Tides 3, 12 (2015)."
    for number, text in enumerate(texts, 1):
        y = 600 - 11 * number
        setter.drawn(str(number), 66 - 3.4 * len(str(number)), y + 3.5, 6).drawn(text, 66, y)
    found = read(space, setter.done())
    assert [(cited.key, cited.raw) for cited in found.references] == [(str(n), t) for n, t in enumerate(texts, 1)]


@pytest.mark.parametrize("label", ["{}. ", "{} "])
def test_a_name_that_begins_with_a_number(space, label):
    texts = references(6)
    texts[2] = "1000 Buoys Project Consortium. A map of the tides of the northern seas. Tides, 12, 1-9, 2015."
    assert raw(read(space, started().entries(texts, label).done())) == texts


def test_small_capitals(space):
    setter = started()
    for number, title in enumerate(TITLES[:6], 1):
        y = 650 - 24 * number
        setter.drawn(f"[{number}] Q", 60, y).drawn("UILL, M., RENN, T., VALCOR, I., AND DUNMER, K.", 80, y, 7.2)
        setter.drawn(f"{title}. In Proc. Tides ({1990 + number}).", 75, y - 11)
    assert [cited.title for cited in read(space, setter.done()).references] == TITLES[:6]


def test_biographies_contents_and_papers_that_cite_it_are_no_references(space):
    setter = (
        Typesetter(height=800).heading("Contents").paragraph("References 14").paragraph("A Tides of 2019 . . . . 15")
    )
    setter.new_page().paragraph(PROSE).heading("References").entries(BY_AUTHOR).paragraph("", space=12)
    setter.paragraph("Mara Quill received the Ph.D. degree from Northmoor University, Eskholm, in 2003. " * 2)
    setter.new_page().paragraph("This article has been cited by:").entries(references(5), "{}. ")
    found = read(space, setter.done())
    assert (raw(found), found.shortfall) == (BY_AUTHOR, None)


def test_a_heading_that_is_stored_with_the_line_before(space):
    setter = Typesetter(height=800).drawn("We thank the harbour master.", 60, 700).drawn("References", 320, 700)
    for number, text in enumerate(BY_AUTHOR[:4]):
        for row, line in enumerate(textwrap.wrap(text, 55)):
            setter.drawn(line, 320 + 10 * bool(row), 680 - 33 * number - 11 * row)
    assert raw(read(space, setter.done())) == BY_AUTHOR[:4]


def test_two_columns_that_are_stored_row_by_row(space):
    lines = ["References"]
    for number, text in enumerate(references(16), 1):
        lines += textwrap.wrap(f"[{number}] {text}", 52)
    setter, half = Typesetter(height=800), len(lines) // 2 + 1
    for row in range(half):
        for x, line in zip((50, 310), lines[row::half], strict=False):
            setter.drawn(line, x + 10 * (line[0] not in "[R"), 700 - 11 * row)
    assert raw(read(space, setter.done())) == references(16)


def test_a_page_that_is_stored_sideways_and_shown_upright(space):
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(400, 900))
    canvas.rotate(90)
    for row, line in enumerate(["References", *(f"[{n}] {text}" for n, text in enumerate(references(4), 1))]):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(50, -60 - 12 * row, line)
    canvas.save()
    turned, output = pypdfium2.PdfDocument(output.getvalue()), io.BytesIO()
    turned[0].set_rotation(90)
    turned.save(output)
    assert raw(read(space, output.getvalue())) == references(4)


def in_a_bitmap_font(lines):
    """A PDF whose font, as TeX's Type 3 fonts do, has no name and says nothing of what its glyphs mean."""
    shown = "".join(f"<{line.encode('latin-1').hex()}> Tj 0 -12 Td " for line in lines)
    names = " ".join(f"/a{code}" for code in range(128))
    glyphs = " ".join(f"/a{code} 6 0 R" for code in range(128))
    streams = f"BT /F 10 Tf 50 700 Td {shown} ET", "500 0 0 0 400 700 d1 0 0 400 700 re f"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Resources << /Font << /F 4 0 R >> >> /Contents 5 0 R >>",
        f"<< /Type /Font /Subtype /Type3 /FontBBox [0 0 400 700] /FontMatrix [.001 0 0 .001 0 0] /FirstChar 0 /LastChar 127"
        f" /Widths [{'500 ' * 128}] /Encoding << /Differences [0 {names}] >> /CharProcs << {glyphs} >> >>",
        *(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


@pytest.mark.parametrize("codes", ["\x0e\x0c\r{", "\x1e\x1c\x1d\x15"], ids=["OT1", "T1"])
def test_ligatures_and_dashes_of_bitmap_fonts(space, codes):
    ffi, fi, fl, dash = codes
    entry = f"[1] M. Quill and T. Renn. E{ffi}cient classi{fi}cation of tidal {fl}ows. In Proc. Tides, pages 12{dash}19, 1995."
    [cited] = read(space, in_a_bitmap_font(["References", entry])).references
    assert (cited.title, cited.pages) == ("Efficient classification of tidal flows", "12-19")


def test_an_entry_that_lost_its_number_gets_a_row(space):
    texts = references(8)
    setter = started().entries(texts[:3], "[{}] ").entries(texts[3:4]).entries(texts[4:6], "[{}] ", first=5)
    found = read(space, setter.entries(texts[6:7]).entries(texts[7:], "[{}] ", first=7).done())
    assert (raw(found), found.shortfall) == (texts, None)


def cut_short():
    return started(citing(*(f"[{number}]" for number in range(1, 13)))).entries(references(7), "[{}] ").done()


def with_links():
    setter = started()
    for family in FAMILIES:
        setter.anchor(f"cite.{family}")
    return setter.entries(BY_AUTHOR[:9]).done()


SHORT = {
    "citations by number": (cut_short, "cites 12 works, and no entry was found for [8], [9], [10], [11], [12]"),
    "citations by author": (
        lambda: started(citing(*(f"({family} et al., {2000 + n})" for n, family in enumerate(FAMILIES)))).entries(BY_AUTHOR[:9]).done(),
        "no entry was found for Jorvik 2009, Kestin 2010, Lorne 2011",
    ),
    "links": (with_links, "links lead to 12 entries"),
    "numbering": (
        lambda: started().entries(references(4), "[{}] ").entries(references(9)[6:], "[{}] ", first=7).done(),
        "the numbering jumps from 4 to 7",
    ),
    "labels that OCR garbled": (
        lambda: started().entries([f"{label} {text}" for label, text in zip(["Ill", "I21", "131", "[a]", "[7]", "[8]"], BY_AUTHOR, strict=False)]).done(),
        "its numbers go up to 8",
    ),
    "text left over": (
        lambda: started().entries(references(4), "[{}] ").heading("Notes").entries([text for entry in BY_AUTHOR[:3] for text in (entry, PROSE)]).done(),
        "page 1 has more that reads as references, such as “Abeln, M.",
    ),
}  # fmt: skip


@pytest.mark.parametrize("sign", SHORT)
def test_a_list_that_looks_short_says_why_and_where_reading_stopped(space, sign):
    make, expected = SHORT[sign]
    shortfall = read(space, make()).shortfall
    assert expected in shortfall
    assert "reading stopped on page 1 after" in shortfall


def test_a_short_list_is_never_all_clear(space):
    space.load(dblp(paper("a", TITLES[0])))
    wrong = space.write(f"Paul Anders and Rita Boll. {TITLES[0]}. In ICSE, 2021.")
    short = space.write(cut_short())
    check = ["check", "--graph", space.graph, "--exit-zero", wrong, short]
    done = cli(*check, status=2)
    assert "no entry was found for [8]" in done.stderr
    assert done.stdout.split("by how much needs a look:\n")[1].strip().startswith(str(short))
    for format in ("html", "csv", "sarif"):
        assert "looks longer than what was read" in cli(*check, "--format", format, status=2).stdout
    assert len(rows(cli("extract", short, status=2))) == 7
    with space.open() as graph:
        assert "looks longer" in list(graph.check(short))[-1].reference.problem
    assert "looks longer" in list(kg_verify.extract(short))[-1].problem


def test_numbers_that_a_separate_supplement_lists_are_only_a_note(space):
    setter = started(citing(*(f"[{number}]" for number in range(1, 13)))).entries(references(7), "[{}] ")
    found = read(space, setter.heading("Acknowledgments").paragraph("We thank the harbour master.").done())
    assert (found.shortfall, found.notes) == (None, ["Cited but not listed: [8], [9], [10], [11], [12]."])


@pytest.mark.parametrize(
    ("citations", "texts", "label", "missing"),
    [
        (["[1]–[3]", "[5, 6]", "[7-12]", "[13]"], references(12), "[{}] ", "[13]"),
        ([f"({family} and Renn, {2000 + n})" for n, family in enumerate(FAMILIES) if n != 3] + ["by Orlo et al. (2020)"], BY_AUTHOR, "", "Orlo 2020"),
    ],
    ids=["numbered", "by author"],
)  # fmt: skip
def test_cited_but_not_listed_and_listed_but_never_cited(space, citations, texts, label, missing):
    texts = [text.replace(", and Renn, T.", ", and Skarn, P.") if n == 3 else text for n, text in enumerate(texts)]
    found = read(space, started(citing(*citations)).entries(texts, label).done())
    assert (found.shortfall, found.notes) == (None, [f"Cited but not listed: {missing}."])
    assert [n for n, cited in enumerate(found.references) if cited.remarks == ["It is listed but never cited."]] == [3]


def test_a_hidden_text_layer_excuses_only_what_misread_letters_explain(space):
    space.load(dblp(*(paper(f"p{n}", title) for n, title in enumerate(TITLES[:6]))), complete=True)
    good = "Mara Quill and Tobias Renn"
    entries = {
        f"{good}. {TITLES[0]}. In ICSE, 2021.": "verified",
        f"{good}. {TITLES[1].replace('offline', 'offhne')}. In ICSE, 2021.": "unverifiable",
        f"{good}. {TITLES[2]}. In ICSE, 2027.": "unverifiable",
        f"{good}. {TITLES[3]}. In ICSE, 2015.": "mismatch",
        f"Paul Anders and Rita Boll. {TITLES[4]}. In ICSE, 2021.": "mismatch",
        f"{good}. Estuary gradients for sparse decoding. In ICSE, 2021.": "not_found",
        f"{good}. Lun~ar pretr4ining of vis|on. In ICSE, 2021.": "unverifiable",
    }
    setter = Typesetter(height=800).drawn("References", 40, 700, mode=3)
    for number, text in enumerate(entries, 1):
        setter.drawn(f"[{number}] {text}", 40, 700 - 12 * number, mode=3)
    with space.open() as graph:
        assert [result.verdict for result in graph.check(space.write(setter.done()))] == list(entries.values())


@pytest.mark.parametrize("rule", ["———. ", ". ", ""])
def test_a_rule_for_the_same_authors_at_the_indent(space, rule):
    setter = started().entries(BY_AUTHOR[:6])
    setter.drawn(f"{rule}(2010). {TITLES[20]}. Shore Letters, 3, 1-9.", 72, setter.y)
    last = read(space, setter.done()).references[-1]
    assert (last.authors, last.year, last.title) == (["Farrin, M.", "Renn, T."], 2010, TITLES[20])


def test_justified_text_with_wide_spaces_and_no_indents(space):
    texts = [f"{family} M, Renn T. {2000 + n}. {TITLES[n]}. Journal of Coastal Computing and Harbour Engineering, 3: 10-19." for n, family in enumerate(FAMILIES)]  # fmt: skip
    setter, lines = started(), [line for text in texts for line in textwrap.wrap(text, 70)]
    for row, line in enumerate(lines):
        setter.drawn(line.replace(" ", "\xa0 "), 60, setter.y - 11 * row)
    assert raw(read(space, setter.done())) == texts


def test_an_entry_with_no_date_and_odd_words_is_kept_for_how_it_is_set(space):
    odd = "zotero and others who have kept the tide tables. for the harbour of the north, through all of the years that it was open."
    assert raw(read(space, started().entries([*BY_AUTHOR, odd]).done())) == [*BY_AUTHOR, odd]
