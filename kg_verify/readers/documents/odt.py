"""OpenDocument text: its paragraphs, notes and citation marks. Tracked changes count as accepted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from kg_verify.files.xml import attribute
from kg_verify.model import Reference
from kg_verify.normalise import author_text
from kg_verify.readers import details, entries
from kg_verify.readers.documents import citation_fields
from kg_verify.readers.documents.manuscript import Manuscript
from kg_verify.readers.documents.paragraphs import Footnote, Paragraph, joined, raised, table_row, with_superscripts

_MARKS = {"line-break": "\n", "tab": " ", "s": " "}
_UNSEEN = {"tracked-changes", "annotation", "table-of-content", "bibliography-source", "binary-data", "desc"}


def _bibliography_mark(mark: Element) -> Reference:
    """LibreOffice's own citation."""
    people = attribute(mark, "author") or attribute(mark, "editor")
    return entries.reference(
        key=attribute(mark, "identifier").strip(),
        kind=attribute(mark, "bibliography-type").replace("inbook", "chapter").replace("incollection", "chapter"),
        title=attribute(mark, "title"),
        people=people.split(";") if ";" in people else author_text.split(people),
        date=attribute(mark, "year"),
        venue=attribute(mark, "journal") or attribute(mark, "booktitle"),
        volume=attribute(mark, "volume"),
        pages=attribute(mark, "pages"),
        url=attribute(mark, "url"),
        issue=attribute(mark, "number"),
        **{name: attribute(mark, name) for name in details.OTHER_FIELDS},
    )


class _OdtText:
    def __init__(self, roots: list[Element]) -> None:
        # The levels of each list style that count in figures, with their first numbers.
        self._numbered = {
            (attribute(style, "name"), attribute(level, "level")): attribute(level, "start-value") or "1"
            for root in roots
            for style in root.iter("list-style")
            for level in style.iter("list-level-style-number")
            if attribute(level, "num-format") == "1"
        }
        # The styles of superscripts, whose position is "super" or a percentage above the line.
        self._raised = {
            attribute(style, "name")
            for root in roots
            for style in root.iter("style")
            if re.match("super|[1-9]", attribute(style.find("text-properties"), "text-position"))
        }
        self._counts = Counter[tuple[str, int]]()
        self.notes: dict[str, list[Footnote]] = {"footnote": [], "endnote": []}
        self.stored: list[Reference] = []
        self.bookmarks: set[str] = set()

    def _note(self, note: Element) -> None:
        kind = "endnote" if attribute(note, "note-class") == "endnote" else "footnote"
        text = joined(list(self.paragraphs(note.iterfind("note-body"))))
        self.notes[kind].append(Footnote(f"{kind} {len(self.notes[kind]) + 1}", text))

    def _words(self, parent: Element, links: list[str], boxes: list[Element]) -> Iterator[str]:
        yield re.sub(r"\s", " ", parent.text or "")
        for element in parent:
            if element.tag in _MARKS:
                yield _MARKS[element.tag]
            elif element.tag == "span" and attribute(element, "style-name") in self._raised:
                yield raised(self._words(element, links, boxes))
            elif element.tag == "note":
                self._note(element)
            elif element.tag in ("frame", "custom-shape", "text-box", "p"):
                boxes.append(element)
            elif element.tag in ("reference-mark-start", "reference-mark"):
                self.stored += citation_fields.cited_works(attribute(element, "name"))
            elif element.tag in ("bookmark-start", "bookmark"):
                self.bookmarks.add(attribute(element, "name"))
            elif element.tag not in _UNSEEN:
                if element.tag == "a":
                    links.append(attribute(element, "href"))
                elif element.tag == "bibliography-mark":
                    self.stored.append(_bibliography_mark(element))
                yield from self._words(element, links, boxes)
            yield re.sub(r"\s", " ", element.tail or "")

    def _paragraph(self, element: Element) -> Iterator[Paragraph]:
        """The paragraph, and then those of its text boxes."""
        links: list[str] = []
        boxes: list[Element] = []
        paragraph = with_superscripts("".join(self._words(element, links, boxes)))
        if paragraph.text.strip():
            style = attribute(element, "style-name")
            heading = element.tag == "h" or "Heading" in style
            yield paragraph._replace(heading=heading, links=links, listed=style.startswith("Bibliography"))
        yield from self.paragraphs(boxes)

    def _list(self, listing: Element, style: str, depth: int) -> Iterator[Paragraph]:
        style = attribute(listing, "style-name") or style
        first = self._numbered.get((style, str(depth + 1)))
        continues = attribute(listing, "continue-numbering") == "true" or attribute(listing, "continue-list")
        for place, item in enumerate(listing):
            start = attribute(item, "start-value") or ("" if place or continues else first or "")
            self._counts[style, depth] = (
                int(start) if re.fullmatch("[0-9]{1,6}", start) else self._counts[style, depth] + 1
            )
            marker = f"{self._counts[style, depth]}." if first else "-"
            for child in item:
                if child.tag == "list":
                    yield from self._list(child, style, depth + 1)
                    continue
                for paragraph in self.paragraphs([child]):
                    yield paragraph._replace(marker=marker, depth=depth + (not marker))
                    marker = ""

    def paragraphs(self, elements: Iterable[Element]) -> Iterator[Paragraph]:
        for element in elements:
            if element.tag in ("p", "h"):
                yield from self._paragraph(element)
            elif element.tag == "list":
                yield from self._list(element, "", 0)
            elif element.tag == "table-row":
                yield from table_row([list(self.paragraphs(cell)) for cell in element])
            elif element.tag == "bibliography" or citation_fields.BIBLIOGRAPHY.search(attribute(element, "name")):
                yield from (paragraph._replace(listed=True) for paragraph in self.paragraphs(element))
            elif element.tag not in _UNSEEN:
                yield from self.paragraphs(element)


def read(roots: list[Element]) -> Manuscript:
    """`roots` are the file's content, styles and properties, with tags without namespaces."""
    text, manuscript = _OdtText(roots), Manuscript()
    manuscript.paragraphs = list(text.paragraphs(body for root in roots for body in root.iterfind("body")))
    manuscript.notes = text.notes["footnote"]
    manuscript.add_endnotes(text.notes["endnote"])
    properties = ((attribute(one, "name"), one.text or "") for root in roots for one in root.iter("user-defined"))
    manuscript.stored = [*text.stored, *citation_fields.in_properties(properties, text.bookmarks)]
    return manuscript
