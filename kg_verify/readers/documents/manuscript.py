"""What Word, ODT and HTML files have in common: paragraphs, notes, and the works that citation fields store."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.normalise import identifiers
from kg_verify.readers import entry_works, repeats
from kg_verify.readers.layout import typed
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, is_prose

_LABEL = re.compile(r"\s*(?:\[([^\[\]]{1,40})\]|\(?(\d{1,3})[.)]?(?=\s|$))\s*")
_ADDRESS = re.compile(rf"https?://|www\.|{identifiers.DOI_PREFIX}/")
_PUBMED = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(\d+)/?$")
# How far each level of a list is indented.
_INDENT = 4


class Paragraph(NamedTuple):
    # With "\n" where a line is broken by hand.
    text: str
    heading: bool = False
    # A list item's automatic number or bullet, and how many lists lie around its own.
    marker: str = ""
    depth: int = 0
    # The addresses that its words link to.
    links: Sequence[str] = ()
    # Whether the markup says that it is part of a bibliography.
    listed: bool = False
    # In a file of text.
    line: int | None = None
    # For a row of a table, whose text is theirs joined.
    cells: Sequence[str] = ()


class Footnote(NamedTuple):
    label: str
    paragraph: Paragraph


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def joined(paragraphs: Sequence[Paragraph], between: str = " ") -> Paragraph:
    if not paragraphs:
        return Paragraph("")
    return paragraphs[0]._replace(
        text=between.join(" ".join(paragraph.text.split()) for paragraph in paragraphs),
        links=[link for paragraph in paragraphs for link in paragraph.links],
    )


def table_row(cells: list[list[Paragraph]]) -> list[Paragraph]:
    """A table may hold data, lay out a page, or only set a list's numbers beside its entries."""
    filled = [cell for cell in cells if cell]
    paragraphs = [paragraph for cell in filled for paragraph in cell]
    if len(filled) == 2 and is_label(joined(filled[0]).text):
        return [joined(paragraphs)._replace(heading=False)]
    if len(filled) < 2 or any(len(cell) > 3 or any(one.listed or one.cells for one in cell) for cell in filled):
        return paragraphs
    return [joined(paragraphs, "\n")._replace(heading=False, cells=[joined(cell).text for cell in cells])]


def _with_links(text: str, links: Sequence[str]) -> str:
    """Spells out the identifiers that only a link holds, or failing those its address."""
    links = [link for link in links if link.startswith(("http://", "https://"))]
    dois = [identifiers.doi_url(doi) for link in links if (doi := identifiers.doi_in_url(link))]
    preprints = [f"arXiv:{arxiv}" for link in links if "//arxiv.org/" in link and (arxiv := identifiers.arxiv(link))]
    pmids = [f"PMID: {found[1]}" for link in links if (found := _PUBMED.search(link))]
    added = [
        *([] if identifiers.arxiv(text) else preprints[:1]),
        *([] if "PMID" in text or dois else pmids[:1]),
        *([] if identifiers.doi(text) else dois[:1]),
    ]
    if not (dois or preprints or pmids or _ADDRESS.search(text)):
        added = links[:1]
    return " ".join([text, *added])


def _lines(paragraph: Paragraph, number: int) -> list[Line]:
    if paragraph.cells:
        texts = [f"| {_with_links(' | '.join(paragraph.cells), paragraph.links)} |"]
    else:
        texts = [" ".join(text.split()) for text in paragraph.text.split("\n") if text.strip()]
        # Of several lines, it is unknown which one a link belongs to, unless they are one item.
        if not paragraph.heading and (len(texts) == 1 or paragraph.marker):
            texts[-1] = _with_links(texts[-1], paragraph.links)
    if paragraph.marker and not paragraph.heading and not _LABEL.match(texts[0]):
        texts[0] = f"{paragraph.marker} {texts[0]}"
    found = []
    for place, text in enumerate(texts):
        left = _INDENT * (paragraph.depth + bool(place and paragraph.marker))
        found.append(Line(text, left, left + len(text), gap=not place, heading=paragraph.heading, number=number))
    return found


def is_full(cited: Reference) -> bool:
    """Whether text that no heading declares a reference is one beyond doubt."""
    if cited.problem or cited.type:
        return True
    named = cited.authors and cited.year and (cited.title or cited.volume) and not is_prose(cited.raw)
    return bool(named and (cited.venue or NAME_FIRST.match(cited.raw))) or bool(
        cited.title and (cited.authors or cited.year) and (cited.doi or cited.arxiv)
    )


def in_notes(notes: Iterable[Footnote]) -> list[Reference]:
    found: list[Reference] = []
    for label, paragraph in notes:
        # Any other link is as likely to belong to a remark as to a citation.
        links = [link for link in paragraph.links if identifiers.doi_in_url(link)]
        works = entry_works.read_note(_with_links(paragraph.text, links if len(links) == 1 else ()), label, found)
        for cited in works:
            cited.line = paragraph.line
        found += works
    return found


class Manuscript:
    def __init__(self, *, web_page: bool = False) -> None:
        self.paragraphs: list[Paragraph] = []
        self.notes: list[Footnote] = []
        self.stored: list[Reference] = []
        # Sentences on the document as a whole, and why some of it could not be read.
        self.remarks: list[str] = []
        self.shortfall: str | None = None
        # A page is full of lists and links that cite nothing.
        self._web_page = web_page

    def add_endnotes(self, notes: list[Footnote]) -> None:
        """Under a closing heading such as "References", they are the list itself."""
        if self.paragraphs and heads_list(self.paragraphs[-1].text.strip()):
            self.paragraphs += [note._replace(marker=f"{n}.") for n, (_, note) in enumerate(notes, 1) if note.text]
        else:
            self.notes += notes

    def body(self) -> list[Line]:
        """The running text and the typed list, without notes, links' addresses and automatic numbers."""
        return [
            Line(text.strip(), gap=not place or bool(paragraph.cells), heading=paragraph.heading)
            for paragraph in self.paragraphs
            for place, text in enumerate(filter(str.strip, paragraph.text.split("\n")))
        ]

    def _parts(self) -> list[list[Line]]:
        """The lines, numbered by paragraph. A marked bibliography gets a heading, and ends at the next."""
        parts: list[list[Line]] = [[]]
        inside = False
        for number, paragraph in enumerate(self.paragraphs):
            if inside and paragraph.heading and not paragraph.listed and self._web_page:
                parts.append([])
                inside = False
            if paragraph.listed and not inside:
                parts[-1].append(Line("References", gap=True, heading=True))
                inside = True
            parts[-1] += _lines(paragraph, number)
        return parts

    def _overlooked(self, found: list[Reference]) -> list[Reference]:
        """The entries of a marked bibliography that did not read as references, for want of a date perhaps."""
        starts = {cited.line: cited for cited in found}
        overlooked, previous = [], None
        for number, paragraph in enumerate(self.paragraphs):
            previous = starts.get(number, previous)
            if number in starts or not paragraph.listed or paragraph.heading:
                continue
            text = " ".join(line.text for line in _lines(paragraph, number)).removeprefix("- ")
            label = _LABEL.match(text)
            text = text[label.end() :] if label else text
            continues = previous and text[:40] in previous.raw and not label
            if not continues and len(text) > 20 and (label or dated(text) or NAME_FIRST.match(text)):
                works = entry_works.read(text, label[1] or label[2] if label else "", previous)
                overlooked += [replace(cited, line=number) for cited in works]
        return overlooked

    def typed_list(self, *, has_others: bool) -> list[Reference]:
        """The references among the paragraphs. Beside other citations, a list without a heading has to be plain."""
        parts = self._parts()
        found = [cited for part in parts for cited in typed.in_text(part, unheaded=False)]
        found += self._overlooked(found)
        if not found:
            found = typed.in_text([line for part in parts for line in part])
            if has_others or self._web_page:
                found = list(filter(is_full, found))
        # A page may show its list a second time, in a side panel.
        found = repeats.distinct(found) if self._web_page else found
        found.sort(key=lambda cited: cited.line or 0)
        for cited in found:
            cited.line = self.paragraphs[cited.line or 0].line
        return found

    def paper(self, name: str) -> Paper:
        """The list in its order, with a field's better copy where they agree. Then what only fields and notes cite."""
        stored, noted = repeats.distinct(self.stored), in_notes(self.notes)
        known, printed = repeats.KnownWorks(stored), set()
        found = []
        for cited in self.typed_list(has_others=bool(stored or noted)):
            if original := known.original(cited):
                printed.add(id(original))
                cited = replace(original, key=cited.key or original.key, remarks=cited.remarks)
            found.append(cited)
        found += [cited for cited in stored if id(cited) not in printed]
        found += repeats.distinct(noted, found)
        return Paper(name, found, shortfall=self.shortfall, notes=self.remarks)
