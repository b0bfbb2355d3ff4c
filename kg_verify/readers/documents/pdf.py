"""A PDF: its references, its running text, and pictures of its entries."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from copy import copy
from functools import partial
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.readers.documents import completeness, ocr, pdf_anchors
from kg_verify.readers.documents.pdf_page import PdfPage, has_numbered_lines
from kg_verify.readers.layout.lines import Line, heads_list

MAX_PAGES = 3000
# A page with less text than this is a picture, but for a stamp or a running head.
_FEW_CHARACTERS = 200
_KEPT_PAGES = 10
_HEADING = re.compile(r"(?:References|REFERENCES|Bibliography)\s*\n")


class _Document:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._known: dict[int, list[Line]] = {}
        self.texts: list[str] = []
        # Opening a page is most of the cost, so the first pages of what looks like the list stay open.
        self._kept: dict[int, PdfPage] = {}
        for number in range(len(document)):
            page = PdfPage(document[number], number)
            self.texts.append(page.text())
            if len(self._kept) < _KEPT_PAGES and (self._kept or _HEADING.search(self.texts[-1])):
                self._kept[number] = page
            else:
                page.close()
        self._is_review_copy = has_numbered_lines(self.texts)

    def lines(self, page: int) -> list[Line]:
        if page in self._known:
            # Copies, since reading a list changes its lines.
            return [copy(line) for line in self._known[page]]
        with closing(self._kept.pop(page) if page in self._kept else PdfPage(self._document[page], page)) as opened:
            return opened.lines(is_review_copy=self._is_review_copy)

    def rearrange(self) -> None:
        """From now on, gives each page's lines by where they stand, whatever order the PDF stores them in."""
        for number in range(len(self.texts)):
            with closing(PdfPage(self._document[number], number)) as page:
                self._know(number, page.lines(is_review_copy=self._is_review_copy, by_position=True))

    def _know(self, page: int, lines: list[Line]) -> None:
        self._known[page], self.texts[page] = lines, "\n".join(line.text for line in lines)

    def anchors(self) -> list[Counter[int]]:
        return pdf_anchors.pages_of_entries(self._document)

    def recognise(self, name: str, *, every: bool = False) -> bool:
        """Reads scanned pages, from the last back to the list's heading. Says whether there were any."""
        found = False
        for number in reversed(range(len(self.texts))):
            with closing(self._document[number]) as page:
                if len(self.texts[number]) >= _FEW_CHARACTERS or not any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                    continue
                ocr.require(name)
                picture = page.render(ocr.SIDE / max(page.get_size()), grayscale=True).to_pil()
            self._know(number, lines := ocr.lines(picture, number + 1, name))
            found = True
            if not every and any(heads_list(line.text) for line in lines):
                break
        return found


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[_Document]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as opened:
            if len(opened) > MAX_PAGES:
                raise KgVerifyError(f"{name}: the PDF has more than {MAX_PAGES:,} pages. Split it.")
            yield _Document(opened)
    except pypdfium2.PdfiumError as error:
        reason = "is encrypted" if "password" in str(error) else f"is damaged ({error})"
        raise KgVerifyError(f"{name}: the PDF {reason}.") from error


def _better(first: Paper, second: Paper) -> Paper:
    more = len(second.references) - len(first.references)
    return second if more > 0 or (more == 0 and not second.shortfall) else first


def read(data: bytes, name: str) -> Paper:
    """If the list is not found, or looks short, the pages are read again by position, and then by OCR."""
    with _opened(data, name) as document:
        reading = partial(completeness.checked_reading, document, name, document.anchors())
        paper = reading()
        if not paper.references or paper.shortfall:
            document.rearrange()
            paper = _better(paper, reading())
        wanting = not paper.references or (paper.shortfall and ocr.is_installed())
        if wanting and document.recognise(name):
            paper = _better(paper, reading())
        return paper


def all_lines(data: bytes, name: str) -> list[Line]:
    """Every page's lines, with a gap before each that starts a paragraph or changes the size of type."""
    with _opened(data, name) as document:
        document.recognise(name, every=True)
        found = [line for page in range(len(document.texts)) for line in document.lines(page)]
    for before, line in pairwise(found):
        line.gap = line.baseline - before.baseline > 1.7 * line.size or abs(line.size - before.size) > 0.15 * line.size
        line.heading = False
    return found


def cuttings(data: bytes, references: list[Reference]) -> Iterator[bytes | None]:
    """Each reference as it stands on its page, as a PNG."""
    with closing(pypdfium2.PdfDocument(data)) as document:
        for cited in references:
            if not (cited.page and cited.box):
                yield None
                continue
            with closing(document[cited.page - 1]) as page:
                (width, height), (left, top, right, bottom) = page.get_size(), cited.box
                edges = (left * width, (1 - bottom) * height, (1 - right) * width, top * height)
                crop = [max(0, edge - margin) for edge, margin in zip(edges, (4, 1, 4, 1), strict=True)]
                if crop[0] + crop[2] >= width - 1 or crop[1] + crop[3] >= height - 1:
                    yield None
                    continue
                picture = io.BytesIO()
                page.render(scale=1400 / max(width, height / 2), crop=crop, grayscale=True).to_pil().save(
                    picture, "PNG"
                )
                yield picture.getvalue()
