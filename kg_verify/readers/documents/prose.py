"""A document's running text, with a blank line between its paragraphs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.files import archives
from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError
from kg_verify.normalise.identifiers import DOI_PREFIX
from kg_verify.normalise.values import day
from kg_verify.readers import signatures
from kg_verify.readers.layout.lines import Line, heads_list

EXTENSIONS = (
    ".txt", ".text", ".md", ".markdown", ".rst", ".pdf", ".docx", ".odt",
    *sorted(signatures.HTML_SUFFIXES | signatures.PICTURE_SUFFIXES),
)  # fmt: skip
_OWN_DOI = re.compile(rf"(?i)\bdoi\b.{{0,8}}{DOI_PREFIX}")
_MARKDOWN = re.compile(r"(?s)```.*?```|\]\([^()\s]*\)|!?\[(?=[^\[\]\n]*\]\()|</?[a-zA-Z][^<>\n]{0,200}>")


class Prose(NamedTuple):
    text: str
    # peer-reviewed, web-page or document.
    genre: str = "document"
    date: str = ""


def _joined(lines: Iterable[Line]) -> str:
    """Without the reference list, whose titles are not statements."""
    text = ""
    for line in lines:
        if heads_list(line.text) and len(text) > 2000:
            break
        apart = line.gap or line.heading
        text = (
            text[:-1]
            if text.endswith("-") and not apart and line.text[:1].islower()
            else text + ("\n\n" if apart else " ")
        )
        text += line.text + "\n\n" * line.heading
    return text.strip()


def _from_html(text: str, name: str) -> Prose:
    from lxml import etree

    from kg_verify.readers.documents import web_page

    root = web_page.parse(text, name)
    dates = [
        day(meta.get("content"))
        for meta in root.iter("meta")
        if re.search(r"(?i)date$|_time$", meta.get("name") or meta.get("property") or "")
    ]
    etree.strip_elements(root, "footer", "sup", with_tail=False)
    page = web_page.manuscript(root)
    parts = [line.text for line in page.body()] + [note.paragraph.text for note in page.notes]
    return Prose("\n\n".join(" ".join(part.split()) for part in parts if part), "web-page", max(dates, default=""))


def without_markup(text: str) -> str:
    """Blanks Markdown's code, tags and links' addresses, so that offsets stay as they are."""
    return _MARKDOWN.sub(lambda mark: re.sub(r".", " ", mark[0]), text)


def read(file: InputFile, *, markup: bool = False) -> Prose:
    """Offsets into the text of a plain or Markdown file are offsets into the file."""
    data, name = file.data, file.name
    if data.startswith(signatures.PICTURES):
        from kg_verify.readers.documents import ocr

        return Prose(_joined(ocr.picture_lines(data, name)))
    if signatures.is_pdf(data):
        from kg_verify.readers.documents import pdf

        text = _joined(pdf.all_lines(data, name))
        return Prose(text, "peer-reviewed" if _OWN_DOI.search(text[:4000]) else "document")
    if signatures.is_office(data):
        from kg_verify.readers.documents import office

        with archives.office(data, name) as archive:
            manuscript = office.read(archive, name)
        if not manuscript:
            raise KgVerifyError(f"{name}: it is an archive, and not a Word file or an ODT file. Unpack it.")
        return Prose(_joined(manuscript.body()))
    text = file.text
    if signatures.is_html(text, name):
        return _from_html(text, name)
    return Prose(text if markup else without_markup(text))
