"""Word and ODT files: fields, notes and typed lists, wherever in the document they stand."""

import base64

import pytest

import kg_verify
from tests import documents
from tests.conftest import cli, rows
from tests.documents import PROSE, TITLES, references
from tests.office_files import citation, docx, field, odt, odt_mark, odt_note, odt_paragraph, paragraph, run

TITLE = "Salt in Tidal Sensors"
ITEM = {
    "type": "article-journal", "title": TITLE, "container-title": "Shore Letters", "volume": "12", "page": "101-109",
    "author": [{"family": "Quill", "given": "Mara"}, {"family": "Renn", "given": "Tobias"}], "issued": {"date-parts": [[2021]]},
}  # fmt: skip
TYPED = f"Quill, M., & Renn, T. (2021). {TITLE}. Shore Letters, 12, 101-109."
NOTE = f"Mara Quill and Tobias Renn, “{TITLE},” Shore Letters 12, no. 4 (2021): 104."
CITED = paragraph(field("ADDIN ZOTERO_ITEM " + citation(ITEM), "(Quill & Renn, 2021)"))
HEADING = paragraph("References")
THREE = references(3)


def read(space, content, name=None):
    return list(kg_verify.extract(space.write(content, name)))


def titles(space, content):
    return [cited.title for cited in read(space, content)]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_cites_beside_a_list_and_its_remarks_and_short_forms_do_not(space, kind):
    notes = ["We thank the harbour master, who was there in 2019.", NOTE, "Ibid., 105.", "Quill and Renn, “Salt,” 107."]
    found = read(space, docx(HEADING, *map(paragraph, THREE), **{f"{kind}s": notes}))
    assert [(cited.key, cited.title) for cited in found[3:]] == [(f"{kind} 2", TITLE)]


def test_a_note_may_cite_a_work_without_a_publisher(space):
    assert len(read(space, docx(footnotes=["Mara Quill, Tide Tables of the North, https://tides.example/, n.d."]))) == 1


def test_endnotes_under_a_closing_heading_are_the_list(space):
    found = read(space, docx(paragraph(PROSE), HEADING, endnotes=THREE))
    assert [(cited.key, cited.title) for cited in found] == list(zip("123", TITLES, strict=False))


def test_a_field_the_list_and_a_note_give_one_row(space):
    [cited] = read(space, docx(CITED, CITED, HEADING, paragraph(f"[7] {TYPED}"), footnotes=[NOTE]))
    assert (cited.key, cited.type, cited.authors) == ("7", "article", ["Quill, Mara", "Renn, Tobias"])


@pytest.mark.parametrize(
    "change",
    [
        (TITLE, f"{TITLE} of the Northern Estuaries"),
        (TITLE, f"{TITLE}: A Fresh Look"),
        ("2021", "2018"),
        ("Renn, T.", "Orlo, N."),
        (", & Renn, T.", ""),
        ("Shore Letters", "Journal of Harbour Studies"),
        ("12, 101-109", "14, 101-109"),
        ("101-109", "301-309"),
        ("109.", "109. https://doi.org/10.99999/other"),
    ],
    ids=lambda change: change[1] or "dropped",
)
def test_a_field_does_not_hide_an_entry_that_says_something_else(space, change):
    typed = TYPED.replace(*change)
    assert [cited.raw for cited in read(space, docx(CITED, HEADING, paragraph(typed))) if not cited.type] == [typed]


def test_two_fields_with_one_title_and_other_authors_are_two_works(space):
    other = ITEM | {"author": [{"family": "Orlo", "given": "Nadia"}]}
    assert len(read(space, docx(paragraph(field(citation(ITEM, other)))))) == 2


def test_what_is_typed_without_a_heading_counts_beside_fields(space):
    assert titles(space, docx(CITED, paragraph(PROSE), paragraph(THREE[0]))) == [TITLES[0], TITLE]


def test_a_book_that_is_cited_in_full_in_the_body_counts_beside_a_list(space):
    book = paragraph("Orlo, Nadia. Tide Tables of the North. London: Gull Press, 2009.")
    found = titles(space, docx(paragraph(PROSE), book, paragraph(PROSE), HEADING, paragraph(TYPED)))
    assert found == ["Tide Tables of the North", TITLE]


def in_box(text):
    box = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return f"<w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"


PLACES = {
    "text box": in_box,
    "content control": lambda text: f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph(text)}</w:sdtContent></w:sdt>",
    "inserted": lambda text: paragraph(f"<w:ins>{run(text)}</w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"),
    "moved": lambda text: paragraph(f"<w:moveFrom>{run(text)}</w:moveFrom>") + paragraph(f"<w:moveTo>{run(text)}</w:moveTo>"),
    "table": lambda text: f"<w:tbl><w:tr><w:trPr/><w:tc>{paragraph(text)}</w:tc></w:tr></w:tbl>",
}  # fmt: skip


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_an_entry_is_read_once_wherever_it_stands(space, place):
    assert titles(space, docx(HEADING, paragraph(THREE[0]), place(THREE[1]), paragraph(THREE[2]))) == TITLES[:3]


def test_deleted_fields_and_notes_are_gone(space):
    deleted = paragraph(f'<w:del>{field(citation(ITEM))}<w:r><w:footnoteReference w:id="1"/></w:r></w:del>')
    assert titles(space, docx(deleted, HEADING, paragraph(THREE[0]), footnotes=[NOTE])) == TITLES[:1]


def test_automatic_numbers_and_numbers_in_a_column_are_keys(space):
    numbering = """<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="5"/><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"""
    items = [paragraph(text, '<w:numPr><w:numId w:val="1"/></w:numPr>') for text in THREE]
    cells = [
        f"<w:tr><w:tc>{paragraph(f'[{n}]')}</w:tc><w:tc>{paragraph(text)}</w:tc></w:tr>"
        for n, text in enumerate(THREE, 5)
    ]
    for body in (items, ["<w:tbl>", *cells, "</w:tbl>"]):
        found = read(space, docx(HEADING, *body, parts={"word/numbering.xml": numbering}))
        assert [(cited.key, cited.title) for cited in found] == list(zip("567", TITLES, strict=False))


def test_a_declared_bibliography_needs_no_heading_and_no_dates(space):
    entries = [*THREE, "Harbour Trust. Tide tables for the northern coast. Gull Press."]
    body = [paragraph(text, '<w:pStyle w:val="Bibliography"/>') for text in entries]
    assert [cited.raw for cited in read(space, docx(paragraph(PROSE), *body))] == entries


def test_a_link_gives_its_doi(space):
    links = '<Relationships><Relationship Id="a" Target="https://doi.org/10.99999/a"/></Relationships>'
    entry = paragraph(f'<w:hyperlink r:id="a">{run(TYPED)}</w:hyperlink>')
    [cited] = read(space, docx(HEADING, entry, parts={"word/_rels/document.xml.rels": links}))
    assert cited.doi == "10.99999/a"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_citations_whose_data_is_encoded_or_kept_elsewhere(space):
    record = f"<EndNote><record><titles><title>{TITLES[0]}</title></titles></record></EndNote>"
    tag = "MENDELEY_CITATION_v3_" + encoded(citation(ITEM | {"title": TITLES[1]}).removeprefix("CSL_CITATION "))
    code = "ZOTERO_ITEM " + citation(ITEM | {"title": TITLES[2]})
    pieces = "".join(
        f'<property name="ZOTERO_BREF_a_{n}"><v>{part}</v></property>' for n, part in ((2, code[50:]), (1, code[:50]))
    )
    body = (
        paragraph(field("ADDIN EN.CITE.DATA", data=encoded(record))),
        paragraph(f'<w:sdt><w:sdtPr><w:tag w:val="{tag}"/></w:sdtPr></w:sdt><w:bookmarkStart w:name="ZOTERO_BREF_a"/>'),
    )
    assert titles(space, docx(*body, parts={"docProps/custom.xml": f"<Properties>{pieces}</Properties>"})) == TITLES[:3]


def sources(*tags):
    people = "<b:Author><b:Author><b:NameList><b:Person><b:Last>Quill</b:Last><b:First>Mara</b:First></b:Person></b:NameList></b:Author></b:Author>"
    each = (
        f"<b:Source><b:Tag>{tag}</b:Tag><b:SourceType>JournalArticle</b:SourceType><b:Title>{title}</b:Title><b:Year>2021</b:Year>{people}</b:Source>"
        for tag, title in zip(tags, TITLES, strict=False)
    )
    return f'<b:Sources xmlns:b="urn:b">{"".join(each)}</b:Sources>'


def test_words_own_sources(space):
    parts = {"customXml/item1.xml": sources("A", "B", "C")}
    cited = paragraph(field(r" CITATION A \l 1033 \m C \m Gone"))
    found = read(space, docx(cited, parts=parts))
    assert [(one.key, one.title) for one in found] == [("A", TITLES[0]), ("C", TITLES[2]), ("Gone", None)]
    assert titles(space, docx(paragraph(field(" BIBLIOGRAPHY ")), parts=parts)) == TITLES[:3]
    assert [(one.title, one.authors) for one in read(space, sources("A"))] == [(TITLES[0], ["Quill, Mara"])]


def test_an_embedded_document_is_not_passed_in_silence(space):
    done = cli("extract", space.write(docx(HEADING, paragraph(TYPED), '<w:altChunk r:id="a"/>')), status=2)
    assert "embeds another document" in done.stdout + done.stderr


def test_odt(space):
    own = f'<text:p><text:bibliography-mark text:identifier="Orl20" text:author="Orlo, Nadia" text:title="{TITLES[4]}" text:year="2020">[1]</text:bibliography-mark></text:p>'
    deleted = (
        f"<text:tracked-changes><text:deletion>{odt_paragraph(references(9)[8])}</text:deletion></text:tracked-changes>"
    )
    items = "".join(f"<text:list-item>{odt_paragraph(text)}</text:list-item>" for text in (*THREE[:2], TYPED))
    document = odt(
        odt_mark(f"ZOTERO_ITEM {citation(ITEM)} RNDa1"),
        own,
        odt_note(f"See {THREE[2]}"),
        "<text:h>References</text:h>",
        deleted,
        f'<text:list text:style-name="L">{items}</text:list>',
        styles='<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>',
    )
    found = rows(
        cli("extract", space.write(documents.zipped({"paper.odt": document, "other.odt": document}), "all.zip"))
    )
    assert [(row["key"], row["title"]) for row in found] == 2 * [
        ("1", TITLES[0]), ("2", TITLES[1]), ("3", TITLE), ("Orl20", TITLES[4]), ("footnote 1", TITLES[2]),
    ]  # fmt: skip


def test_the_claims_of_an_odt_file_are_read(space):
    path = space.write(odt(odt_paragraph("BERT was published in 2019.")), "claims.odt")
    assert "BERT was published" in cli("claim", "--sample", "--exit-zero", "--format", "jsonl", "--file", path).stdout
