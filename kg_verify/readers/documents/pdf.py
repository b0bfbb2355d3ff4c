"""The text of a PDF's pages, and where each line of it stands."""

import ctypes
import io
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.readers.documents import ocr
from kg_verify.readers.layout import pages
from kg_verify.readers.layout.lines import Line, heads_list

MAX_PAGES = 3000
# A page with less text than this is a picture, but for a stamp or a running head.
_FEW_CHARACTERS = 200
# PDFium marks a hyphen at a line's end with one of these, and leaves the line break out.
_FRAGMENT = re.compile(r"[^\r\n\x02\ufffe]*[\x02\ufffe]|[^\r\n\x02\ufffe]+")
_KEPT_PAGES = 6
_HEADING = re.compile(r"(?:References|REFERENCES|Bibliography)\s*\n")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_EDGE_NUMBER = re.compile(r"^ *[0-9]{1,4}(?: +|$)| [0-9]{1,4} *$")


def _clean(units: str) -> str:
    text = units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _CONTROL.sub("", text.replace("\x02", "-\n").replace("\ufffe", "-\n"))


class _Page:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        count = self._text.count_chars()
        buffer = (ctypes.c_ushort * (count + 1))()
        size = pdfium.FPDFText_GetText(self._text, 0, count, buffer) - 1 if count else 0
        # One character for each UTF-16 unit, since that is what PDFium counts.
        self.units = bytes(buffer)[: 2 * size].decode("utf-16-le", "surrogatepass")
        if len(self.units) != size:
            self.units = "".join(map(chr, buffer[:size]))

    def _index(self, offset: int) -> int:
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._text, offset))

    def _fragment(self, start: int, end: int) -> Line | None:
        units = self.units[start:end]
        start, end = start + len(units) - len(units.lstrip()), start + len(units.rstrip())
        if not (text := _clean(self.units[start:end]).strip()):
            return None
        # Letters from the middle stand for the line, since its ends may be labels or superscripts.
        letters = _LETTERS.search(self.units, (start + end) // 2, end) or _LETTERS.search(self.units, start, end)
        middle, matrix = self._index(letters.start() if letters else start), pdfium.FS_MATRIX()
        if middle < 0 or not pdfium.FPDFText_GetMatrix(self._text, middle, matrix) or abs(matrix.b) > abs(matrix.a):
            return None  # Sideways text is a stamp or a figure's label.
        size = pdfium.FPDFText_GetFontSize(self._text, middle) * math.hypot(matrix.c, matrix.d)
        x, y = ctypes.c_double(), ctypes.c_double()

        def origin(index: int) -> tuple[float, float]:
            pdfium.FPDFText_GetCharOrigin(self._text, index, x, y)
            return x.value - self._box[0], self._box[3] - y.value

        left, right, baseline = (
            origin(self._index(start))[0],
            origin(self._index(end - 1))[0] + size / 2,
            origin(middle)[1],
        )
        # Text that is not painted lies over a scan, and came from someone's OCR.
        hidden = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._text, middle)) == 3
        bold = pdfium.FPDFText_GetFontWeight(self._text, middle) >= 600
        return Line(
            text,
            left,
            right,
            heading=bold,
            page=self._number + 1,
            size=size,
            baseline=baseline,
            ocr=0.0 if hidden else None,
        )

    def _spans(self) -> Iterator[tuple[int, int]]:
        """The runs of text, without the numbers of a review copy's lines."""
        spans = [match.span() for match in _FRAGMENT.finditer(self.units)]
        marks = [list(_EDGE_NUMBER.finditer(self.units[start:end])) for start, end in spans]
        present = {int(mark[0]) for found in marks for mark in found}
        counted = [[mark for mark in found if {int(mark[0]) - 1, int(mark[0]) + 1} & present] for found in marks]
        alone = sum(bool(found) and found[0][0] == found[0].string for found in counted)
        # A list's labels count on too, but stand before only some of its lines.
        numbered = alone >= 10 or sum(map(bool, counted)) >= max(10, 0.75 * len(spans))
        for (start, end), found in zip(spans, counted, strict=True):
            if numbered and found:
                start, end = (start, start + found[0].start()) if found[0].start() else (start + found[0].end(), end)
            yield start, end

    def lines(self) -> list[Line]:
        self._box = self._page.get_cropbox()
        found: list[Line] = []
        for line in filter(None, (self._fragment(*span) for span in self._spans())):
            last = found[-1] if found else None
            # Accents, superscripts and labels come as runs of their own.
            if (
                last
                and abs(line.baseline - last.baseline) < 0.6 * max(line.size, last.size)
                and -2 * last.size < line.left - last.right < 4 * last.size
            ):
                if len(line.text) > len(last.text):
                    last.size, last.baseline, last.heading = line.size, line.baseline, line.heading
                last.text += " " * (line.left - last.right > 0.1 * line.size) + line.text
                last.right = line.right
            else:
                found.append(line)
        width, height = max(1, self._box[2] - self._box[0]), max(1, self._box[3] - self._box[1])
        for line in found:
            line.box = (
                line.left / width,
                (line.baseline - 0.8 * line.size) / height,
                line.right / width,
                (line.baseline + 0.25 * line.size) / height,
            )
        return found

    def close(self) -> None:
        self._page.close()


class _Document:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._recognised: dict[int, list[Line]] = {}
        self.texts: list[str] = []
        # Opening a page is most of the cost, so the first pages of what looks like the list stay open.
        self._kept: dict[int, _Page] = {}
        for number in range(len(document)):
            page = _Page(document[number], number)
            self.texts.append(_clean(page.units))
            if len(self._kept) < _KEPT_PAGES and (self._kept or _HEADING.search(self.texts[-1])):
                self._kept[number] = page
            else:
                page.close()

    def lines(self, page: int) -> list[Line]:
        if page in self._recognised:
            return self._recognised[page]
        with closing(self._kept.pop(page) if page in self._kept else _Page(self._document[page], page)) as opened:
            return opened.lines()

    def recognise(self, name: str, *, every: bool = False) -> bool:
        """Reads scanned pages, from the last back to the list's heading. Says whether there were any."""
        for number in reversed(range(len(self.texts))):
            with closing(self._document[number]) as page:
                if len(self.texts[number]) >= _FEW_CHARACTERS or not any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                    continue
                ocr.require(name)
                picture = page.render(ocr.SIDE / max(page.get_size()), grayscale=True).to_pil()
            lines = self._recognised[number] = ocr.lines(picture, number + 1, name)
            self.texts[number] = "\n".join(line.text for line in lines)
            if not every and any(heads_list(line.text) for line in lines):
                break
        return bool(self._recognised)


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


def read(data: bytes, name: str) -> Paper:
    with _opened(data, name) as document:
        return Paper(
            name, pages.references(document) or (pages.references(document) if document.recognise(name) else [])
        )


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
                page.set_rotation(0)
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
