"""Word files: their paragraphs, notes, citation fields and Word's own sources. Tracked changes count as accepted."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby

from lxml import etree
from lxml.etree import _Element as Element

from kg_verify.files import xml
from kg_verify.files.xml import attribute
from kg_verify.model import Reference
from kg_verify.readers.bibliography import xml_lists
from kg_verify.readers.documents import citation_fields, citation_keys
from kg_verify.readers.documents.manuscript import Manuscript
from kg_verify.readers.documents.paragraphs import Footnote, Paragraph, joined, raised, table_row, with_superscripts
from kg_verify.readers.documents.word_styles import WordStyles

MAIN_PART = "word/document.xml"
_MARKS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Deleted text, settings, and the second copy of a text box that is kept for old programs.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
# "CITATION Qui21 \l 1033 \m Ren19" cites two sources.
_SOURCE_TAG = re.compile(r'(?:\A\s*CITATION|\\m)\s+(?:"([^"]+)"|(\S+))')
_DEEPEST_FIELD = 20


def _part(archive: zipfile.ZipFile, part: str, name: str) -> Element:
    try:
        return xml.parse_bare(archive.read(part), f"{name}/{part}")
    except KeyError:
        return etree.Element("absent")


def _is_stressed(run: Element) -> bool:
    return any(
        mark.tag in ("b", "i") and attribute(mark, "val") not in ("0", "false") for mark in run.iterfind("rPr/*")
    )


def _stressed(paragraph: Element) -> list[str]:
    """The phrases in bold or italics."""
    groups = groupby(paragraph.iter("r"), _is_stressed)
    return ["".join(run.findtext("t", "") for run in runs) for stressed, runs in groups if stressed]


class _Story:
    """The text of one part: the body, the footnotes or the endnotes."""

    def __init__(self, styles: WordStyles, relationships: Element) -> None:
        self._styles = styles
        self._addresses = {link.get("Id"): link.get("Target", "") for link in relationships}
        # The code of each finished field, and the pieces of those that are open.
        self.codes: list[str] = []
        self._open: list[list[str]] = []
        # For each open field or content control, whether it holds a bibliography.
        self._in_field: list[bool] = []
        self._in_control = False

    def _finish(self, code: str, links: list[str]) -> None:
        self.codes.append(code)
        if link := _HYPERLINK.match(code):
            links.append(link[1])

    def _field_mark(self, mark: Element, links: list[str]) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._open.append([])
            self._in_field.append(False)
            # EndNote keeps a long citation's records here.
            if data := mark.findtext("fldData"):
                self.codes.append("EN.CITE " + citation_fields.decoded(data))
        elif self._open and kind == "separate":
            self._in_field[-1] = bool(citation_fields.BIBLIOGRAPHY.search("".join(self._open[-1][:20])))
        elif self._open and kind == "end":
            self._in_field.pop()
            self._finish("".join(self._open.pop()), links)

    def _words(self, parent: Element, links: list[str], boxes: list[Element]) -> Iterator[str]:
        for element in parent:
            if element.tag == "t":
                yield element.text or ""
            elif element.tag in _MARKS:
                yield _MARKS[element.tag]
            elif element.tag == "fldChar":
                self._field_mark(element, links)
            elif element.tag == "instrText" and self._open:
                self._open[-1].append(element.text or "")
            elif element.tag == "txbxContent":
                boxes.append(element)
            elif element.tag == "r" and self._styles.is_raised(element):
                yield raised(self._words(element, links, boxes))
            elif element.tag not in _UNSEEN:
                if element.tag == "hyperlink":
                    links.append(self._addresses.get(attribute(element, "id"), ""))
                elif element.tag == "fldSimple":
                    self._finish(attribute(element, "instr"), links)
                elif element.tag == "sdt":
                    self.codes.append(attribute(element.find("sdtPr/tag"), "val"))
                yield from self._words(element, links, boxes)

    def _in_bibliography(self) -> bool:
        return self._in_control or any(self._in_field[-_DEEPEST_FIELD:])

    def _paragraph(self, element: Element) -> Iterator[Paragraph]:
        """The paragraph, and then those of its text boxes."""
        links: list[str] = []
        boxes: list[Element] = []
        began_inside = self._in_bibliography()
        paragraph = with_superscripts("".join(self._words(element, links, boxes)))
        if paragraph.text.strip() and not self._styles.is_contents(element):
            marker, depth = self._styles.next_marker(element)
            listed = began_inside or self._in_bibliography() or self._styles.is_bibliography(element)
            heading, stressed = self._styles.is_heading(element), _stressed(element)
            yield paragraph._replace(
                heading=heading, marker=marker, depth=depth, links=links, listed=listed, stressed=stressed
            )
        for box in boxes:
            yield from self.paragraphs(box)

    def _control(self, control: Element) -> list[Paragraph]:
        self.codes.append(tag := attribute(control.find("sdtPr/tag"), "val"))
        before = self._in_control
        self._in_control = before or bool(citation_fields.BIBLIOGRAPHY.search(tag))
        found = list(self.paragraphs(control))
        self._in_control = before
        return found

    def paragraphs(self, parent: Iterable[Element]) -> Iterator[Paragraph]:
        for element in parent:
            if element.tag == "p":
                yield from self._paragraph(element)
            elif element.tag == "tr" and element.find("trPr/del") is None:
                yield from table_row(
                    [list(self.paragraphs([cell])) for cell in element if not cell.tag.endswith(("Pr", "PrEx"))]
                )
            elif element.tag == "sdt":
                yield from self._control(element)
            elif element.tag not in _UNSEEN and element.tag != "tr":
                yield from self.paragraphs(element)

    def all_codes(self) -> list[str]:
        """With those of fields that were never closed."""
        return [*self.codes, *map("".join, self._open)]


def _notes(story: _Story, root: Element, body: Element, kind: str) -> list[Footnote]:
    """In the order of their marks in the text. A note whose mark is deleted is gone."""
    marks = list(body.iter(f"{kind}Reference"))
    deleted = {attribute(mark, "id") for change in body.iter("del") for mark in change.iter(f"{kind}Reference")}
    places = {attribute(mark, "id"): place for place, mark in enumerate(marks)}
    # Those with a type are the rules above the notes.
    notes = [note for note in root if attribute(note, "type") in ("", "normal")]
    notes = [note for note in notes if attribute(note, "id") not in deleted]
    notes.sort(key=lambda note: places.get(attribute(note, "id"), len(marks)))
    return [Footnote(f"{kind} {n}", joined(list(story.paragraphs(note)))) for n, note in enumerate(notes, 1)]


def _add_sources(manuscript: Manuscript, sources: list[Reference], codes: list[str]) -> None:
    """Word's own. Its bibliography prints them all, whether they are cited or not."""
    citations = {
        tag[1] or tag[2]: Reference(key=tag[1] or tag[2], raw=code.strip(), type="other")
        for code in codes
        if code.lstrip().startswith("CITATION ")
        for tag in _SOURCE_TAG.finditer(code)
    }
    # A source without content is a placeholder.
    defined = citation_keys.by_key(source for source in sources if source.raw)
    prints_all = any(code.split()[:1] == ["BIBLIOGRAPHY"] for code in codes)
    found = citation_keys.cited_entries([citation_keys.EVERY_ENTRY] if prints_all else citations, defined)
    for cited in found:
        cited.line = None
    manuscript.stored += found + citation_keys.undefined(citations, defined)
    manuscript.remarks += citation_keys.uncited_notes(found, defined)


def read(archive: zipfile.ZipFile, name: str) -> Manuscript:
    styles = WordStyles(_part(archive, "word/styles.xml", name), _part(archive, "word/numbering.xml", name))
    roots = {part: _part(archive, f"word/{part}.xml", name) for part in ("document", "footnotes", "endnotes")}
    stories = {part: _Story(styles, _part(archive, f"word/_rels/{part}.xml.rels", name)) for part in roots}
    body, manuscript = roots["document"], Manuscript()
    manuscript.paragraphs = list(stories["document"].paragraphs(body))
    manuscript.notes = _notes(stories["footnotes"], roots["footnotes"], body, "footnote")
    manuscript.add_endnotes(_notes(stories["endnotes"], roots["endnotes"], body, "endnote"))

    codes = [code for story in stories.values() for code in story.all_codes()]
    manuscript.stored = [cited for code in codes for cited in citation_fields.cited_works(code)]
    bookmarks = {attribute(mark, "name") for root in roots.values() for mark in root.iter("bookmarkStart")}
    properties = (
        (one.get("name", ""), "".join(map(str, one.itertext()))) for one in _part(archive, "docProps/custom.xml", name)
    )
    manuscript.stored += citation_fields.in_properties(properties, bookmarks)
    # Other programs keep their own data in these parts too, which need not be valid.
    items = [item for item in archive.namelist() if re.fullmatch(r"customXml/item\d*\.xml", item)]
    items = [item for item in items if b"Sources" in archive.read(item)[:1000].replace(b"\0", b"")]
    _add_sources(manuscript, [one for item in items for one in xml_lists.read(_part(archive, item, name))], codes)
    if body.find(".//altChunk") is not None:
        manuscript.shortfall = "it embeds another document, which is not read. Open it in Word, and save it again"
    return manuscript
