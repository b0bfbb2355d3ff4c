"""The text of one page of a PDF, and where each line of it stands."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pypdfium2 import raw as pdfium

from kg_verify.readers.documents import ocr
from kg_verify.readers.layout.lines import Line

# PDFium marks a hyphen at a line's end with one of these, and leaves the line break out.
_FRAGMENT = re.compile(r"[^\r\n\x02\ufffe]*[\x02\ufffe]|[^\r\n\x02\ufffe]+")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_EDGE_NUMBER = re.compile(r"^ *[0-9]{1,4}(?: +|$)| [0-9]{1,4} *$")
_WORD_START = re.compile(r"(?<= )\S|(?<=[a-z.)])[A-Z]")
_INVISIBLE = 3
_BOLD = 600


def _clean(units: str) -> str:
    text = units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _CONTROL.sub("", text.replace("\x02", "-\n").replace("\ufffe", "-\n"))


def _continues(last: Line, line: Line) -> bool:
    """Whether a run of text is part of the line before. Accents, superscripts and labels come as runs of their own."""
    size = max(line.size, last.size)
    return abs(line.baseline - last.baseline) < 0.6 * size and -2 * size < line.left - last.right < 4 * last.size


def _append(last: Line, line: Line) -> None:
    apart = line.left - last.right > 0.1 * line.size or (last.text.isdigit() and last.size < 0.9 * line.size)
    if len(line.text) > len(last.text):
        last.size, last.baseline, last.heading = line.size, line.baseline, line.heading
    last.text += " " * apart + line.text
    last.right = line.right


class PdfPage:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        self._handle, self._count = self._text.raw, self._text.count_chars()
        buffer = (ctypes.c_ushort * (self._count + 1))()
        size = pdfium.FPDFText_GetText(self._handle, 0, self._count, buffer) - 1 if self._count else 0
        self._words = bytes(buffer)[: 2 * size].decode("utf-16-le", "surrogatepass")
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()

    @cached_property
    def _units(self) -> str:
        """One character for each that PDFium counts. Its quick way to the text leaves some out, or joins them."""
        if len(self._words) == self._count:
            return self._words
        codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(self._count))
        return "".join(chr(code) if code <= sys.maxunicode else " " for code in codes)

    def text(self) -> str:
        return _clean(self._words)

    def close(self) -> None:
        self._page.close()

    @cached_property
    def _box(self) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._page.get_cropbox()
        return left, bottom, right, top

    def _origin(self, offset: int) -> tuple[float, float]:
        """Where a character stands, in points from the left and from the top."""
        pdfium.FPDFText_GetCharOrigin(self._handle, offset, self._x, self._y)
        return self._x.value - self._box[0], self._box[3] - self._y.value

    def _size(self, offset: int) -> float:
        """A character's size of type, or 0 if it is sideways."""
        matrix = self._matrix
        if not pdfium.FPDFText_GetMatrix(self._handle, offset, matrix) or abs(matrix.b) > abs(matrix.a):
            return 0
        return float(pdfium.FPDFText_GetFontSize(self._handle, offset) * math.hypot(matrix.c, matrix.d))

    def _line_starts(self, start: int, end: int, size: float) -> list[int]:
        """Where new lines begin inside a run. PDFium misses the break before one that begins with a superscript."""
        starts = []
        last_x, last_y = self._origin(start)
        for word in _WORD_START.finditer(self._units, start, end):
            x, y = self._origin(word.start())
            if x < last_x + size and y > last_y + 0.5 * size:
                starts.append(word.start())
            last_x, last_y = x, y
        return starts

    def _raised_label(self, start: int, end: int, size: float) -> int:
        """The length of the number in small type that a line begins with."""
        at = start
        while at < end and self._units[at].isdigit() and 0 < self._size(at) < 0.85 * size:
            at += 1
        return at - start

    def _runs(self, start: int, end: int, *, whole: bool = False) -> Iterator[Line]:
        """The lines in a run of text. `whole` says that it is known to be one."""
        units = self._units[start:end]
        start, end = start + len(units) - len(units.lstrip()), start + len(units.rstrip())
        if not (text := _clean(self._units[start:end]).strip()):
            return
        # Letters from the middle stand for the line, since its ends may be labels or superscripts.
        first = _LETTERS.search(self._units, start, end)
        letters = _LETTERS.search(self._units, (start + end) // 2, end) or first
        middle = letters.start() if letters else start
        if not (size := self._size(middle)):
            return  # Sideways text is a stamp or a figure's label.
        # Small capitals and addresses are in smaller type than the line's first letter.
        if first:
            size = min(max(size, self._size(first.start())), 1.45 * size)
        (left, top), (right, bottom) = self._origin(start), self._origin(end - 1)
        if not whole and bottom - top > 0.5 * size and (breaks := self._line_starts(start, end, size)):
            for span in zip([start, *breaks], [*breaks, end], strict=True):
                yield from self._runs(*span, whole=True)
            return
        if label := self._raised_label(start, end, size):
            text = f"{text[:label]} {text[label:].lstrip()}"
        line = Line(text, left, right + size / 2, page=self._number + 1, size=size, baseline=self._origin(middle)[1])
        line.heading = pdfium.FPDFText_GetFontWeight(self._handle, middle) >= _BOLD
        # Text that is not painted lies over a scan, and came from someone's OCR.
        if pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._handle, middle)) == _INVISIBLE:
            line.ocr = ocr.confidence_in_layer(text)
        yield line

    def _spans(self) -> Iterator[tuple[int, int]]:
        """The runs of text, without the numbers of a review copy's lines."""
        spans = [match.span() for match in _FRAGMENT.finditer(self._units)]
        marks = [list(_EDGE_NUMBER.finditer(self._units[start:end])) for start, end in spans]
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
        found: list[Line] = []
        for line in (line for span in self._spans() for line in self._runs(*span)):
            if found and _continues(found[-1], line):
                _append(found[-1], line)
            else:
                found.append(line)
        width, height = max(1, self._box[2] - self._box[0]), max(1, self._box[3] - self._box[1])
        for line in found:
            top, bottom = line.baseline - 0.8 * line.size, line.baseline + 0.25 * line.size
            line.box = line.left / width, top / height, line.right / width, bottom / height
        return found
