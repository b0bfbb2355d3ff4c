"""The paragraphs of a Word, ODT or HTML file, and the lines of typed text that they amount to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kg_verify.normalise import identifiers
from kg_verify.readers.layout import markdown_lines
from kg_verify.readers.layout.lines import Line, heads_list, is_prose

LABEL = re.compile(r"\s*(?:\[([^\[\]]{1,40})\]|\(?(\d{1,3})[.)]?(?=\s|$))\s*")
_ADDRESS = re.compile(rf"https?://|www\.|{identifiers.DOI_PREFIX}/")
_PUBMED = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(\d+)/?$")
# How a line begins that only finishes the one above it.
_TRAILING = re.compile(r"(?:doi|available|retrieved|accessed|url|pmid|https?)\b", re.I)
# How far each level of a list is indented.
_INDENT = 4
_MOST_STRESSED = 20
_LONGEST_ENTRY = 2000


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
    # Its phrases in bold or italics, which mark the titles in an informal list.
    stressed: Sequence[str] = ()
    # For a row of a table, whose text is theirs joined.
    cells: Sequence[str] = ()
    # Its text with superscripts as "^{12}", if it has any.
    marked: str = ""


class Footnote(NamedTuple):
    label: str
    paragraph: Paragraph


def is_label(text: str) -> bool:
    return bool(LABEL.fullmatch(text))


def raised(pieces: Iterable[str]) -> str:
    """A superscript, between characters that no XML text has. `with_superscripts` takes them out."""
    return f"\1{''.join(pieces)}\2"


def with_superscripts(text: str) -> Paragraph:
    if "\1" not in text:
        return Paragraph(text)
    marked = text.replace("\2\1", "").replace("\1", "^{").replace("\2", "}")
    return Paragraph(text.replace("\1", "").replace("\2", ""), marked=marked)


def joined(paragraphs: Sequence[Paragraph], between: str = " ") -> Paragraph:
    if not paragraphs:
        return Paragraph("")
    return paragraphs[0]._replace(
        text=between.join(" ".join(paragraph.text.split()) for paragraph in paragraphs),
        links=[link for paragraph in paragraphs for link in paragraph.links],
        marked=" ".join(paragraph.marked or paragraph.text for paragraph in paragraphs),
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


def with_identifiers(text: str, links: Sequence[str]) -> str:
    """Spells out the identifier that only a link holds."""
    for link in links:
        if (doi := identifiers.doi_in_url(link)) and not identifiers.doi(text):
            return f"{text} {identifiers.doi_url(doi)}"
    for link in links if not identifiers.doi(text) else ():
        if "//arxiv.org/" in link and identifiers.arxiv(link) and not identifiers.arxiv(text):
            return f"{text} {link}"
        if (pubmed := _PUBMED.search(link)) and pubmed[1] not in text:
            return f"{text} PMID: {pubmed[1]}"
    return text


def _with_links(text: str, links: Sequence[str], in_list: bool) -> str:
    """Outside a list of references, an ordinary link would make any words look like one."""
    if not in_list and len(set(links)) > 1 and is_prose(text):
        return text
    spelt = with_identifiers(text, links)
    addresses = [link for link in links if link.startswith(("http://", "https://")) and not _PUBMED.search(link)]
    return f"{text} {addresses[0]}" if in_list and addresses and spelt == text and not _ADDRESS.search(text) else spelt


def _with_stress(text: str, phrases: Sequence[str]) -> str:
    """With Markdown's marks round the phrases that are long enough to be titles."""
    for words in dict.fromkeys(tuple(phrase.split()) for phrase in phrases[:_MOST_STRESSED]):
        if len(words) > 2:
            text = text.replace(" ".join(words), f"**{' '.join(words)}**", 1)
    return text


def _broken(text: str) -> list[str]:
    """The lines of a paragraph. An address below an entry is put back on its line."""
    found: list[str] = []
    for line in filter(None, (" ".join(part.split()) for part in text.split("\n"))):
        if found and _TRAILING.match(line) and not _TRAILING.match(found[-1]) and len(found[-1]) < _LONGEST_ENTRY:
            found[-1] += f" {line}"
        else:
            found.append(line)
    return found


def _row(header: Sequence[str], cells: Sequence[str]) -> str:
    """As the row of a table in typed text, where a column's name tells what a cell is."""
    written = "\n".join("\t".join(row) for row in (header, cells))
    rows = [line.text for line in markdown_lines.read(written)]
    return rows[0] if len(rows) == 1 and rows[0].startswith("|") else " | ".join(filter(None, cells))


def _own_lines(paragraph: Paragraph, header: Sequence[str], in_list: bool) -> Iterator[Line]:
    texts = [_row(header, paragraph.cells)] if paragraph.cells else _broken(paragraph.text)
    if not in_list and not paragraph.heading and not paragraph.cells:
        texts = [_with_stress(text, paragraph.stressed) for text in texts]
    # Of several lines, it is unknown which one a link belongs to, unless they are one item.
    if not paragraph.heading and (len(texts) == 1 or paragraph.marker) and not heads_list(texts[0]):
        texts[-1] = _with_links(texts[-1], paragraph.links, in_list)
    if paragraph.marker and not paragraph.heading and not LABEL.match(texts[0]) and not heads_list(texts[0]):
        texts[0] = f"{paragraph.marker} {texts[0]}"
    for place, text in enumerate(texts):
        left = _INDENT * (paragraph.depth + bool(place and paragraph.marker))
        yield Line(text, left, left + len(text), gap=not place, heading=paragraph.heading)


def under_list_heading(paragraphs: Sequence[Paragraph]) -> list[bool]:
    """For each paragraph, whether the nearest heading above it is one such as "References"."""
    found, under = [], False
    for paragraph in paragraphs:
        under = heads_list(paragraph.text.strip()) or (under and not paragraph.heading)
        found.append(under)
    return found


def in_lists(paragraphs: Sequence[Paragraph]) -> list[bool]:
    """For each paragraph, whether a heading or the markup makes it part of a list of references."""
    return [under or one.listed for one, under in zip(paragraphs, under_list_heading(paragraphs), strict=True)]


def lines(paragraphs: Sequence[Paragraph]) -> list[list[Line]]:
    """The lines of each paragraph, which have its place as their number."""
    found = []
    header: Sequence[str] = ()
    inside = in_lists(paragraphs)
    has_list = any(inside)
    for number, (paragraph, in_list) in enumerate(zip(paragraphs, inside, strict=True)):
        # Where there is a list, the body links to the works in it, and its own words are not their titles.
        if has_list and not in_list:
            paragraph = paragraph._replace(links=())
        header = header if paragraph.cells and len(paragraph.cells) == len(header) else paragraph.cells
        own = _own_lines(paragraph, header, in_list)
        found.append([replace(line, number=number) for line in own])
    return found
