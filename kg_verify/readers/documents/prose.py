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
    ".txt",
    ".text",
    ".md",
    ".markdown",
    ".rst",
    ".html",
    ".htm",
    ".xhtml",
    ".pdf",
    ".docx",
    ".png",
    ".jpg",
    ".jpeg",
)
_HTML = re.compile(r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|p>|div|h1|article)")
_BLOCKS = {
    "p",
    "div",
    "li",
    "br",
    "tr",
    "td",
    "th",
    "dd",
    "dt",
    "blockquote",
    "section",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
}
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


def _from_html(text: str) -> Prose:
    from lxml import etree

    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    dates = [
        day(meta.get("content"))
        for meta in root.iter("meta")
        if re.search(r"(?i)date$|_time$", meta.get("name") or meta.get("property") or "")
    ]
    etree.strip_elements(root, "head", "script", "style", "nav", "footer", "template", "sup", with_tail=False)
    for element in root.iter():
        edge = "\n\n" if element.tag in _BLOCKS else ""
        element.text, element.tail = (edge + re.sub(r"\s+", " ", part or "") for part in (element.text, element.tail))
    return Prose(
        re.sub(r"\s*\n\s*", "\n\n", "".join(map(str, root.itertext()))).strip(), "web-page", max(dates, default="")
    )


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
        from kg_verify.readers.documents import word

        with archives.office(data, name) as archive:
            if "word/document.xml" not in archive.namelist():
                raise KgVerifyError(f"{name}: it is an archive, and not a Word file. Unpack it.")
            return Prose(_joined(word.paragraphs(archive, name)))
    text = file.text
    return _from_html(text) if _HTML.match(text) else Prose(text if markup else without_markup(text))
