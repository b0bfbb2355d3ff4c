"""The text of one page of a PDF, and where each line of it stands."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from string import ascii_lowercase, digits
from typing import Any

from pypdfium2 import raw as pdfium

from kg_verify.normalise import tex_fonts
from kg_verify.readers.documents import ocr
from kg_verify.readers.layout import columns
from kg_verify.readers.layout.lines import Line

# PDFium marks a hyphen at a line's end with one of these, and leaves the line break out.
_FRAGMENT = re.compile(r"[^\r\n\x02\ufffe]*[\x02\ufffe]|[^\r\n\x02\ufffe]+")
_LETTERS = re.compile(r"[^\W\d_]{2}")
# Some publishers' fonts do not say which glyphs are the brackets. Those around a year can be told.
_UNNAMED_BRACKETS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f](\d{4})[\x00-\x08\x0b\x0c\x0e-\x1f]")
# What stands for other text: control codes, odd spaces, PDFium's marks for a hyphen, ligatures, and Adobe's private
# codes for old-style figures and small capitals.
_PLAIN_FORMS = {
    **dict.fromkeys(map(chr, [*range(0x09), *range(0x0B, 0x20)]), ""),
    **dict.fromkeys(map(chr, [0x09, 0xA0, *range(0x2000, 0x200B), 0x202F]), " "),
    **dict.fromkeys("\x02\ufffe", "-\n"),
    **dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    **{chr(first + place): digit for first in (0xF643, 0xF730) for place, digit in enumerate(digits)},
    **{chr(0xF761 + place): letter for place, letter in enumerate(ascii_lowercase)},
}
_SPECIAL_FORM = re.compile(f"[{''.join(_PLAIN_FORMS)}]")
_EDGE_NUMBER = re.compile(r"^ *[0-9]{1,4}(?: +|$)| [0-9]{1,4} *$")
_WORD_START = re.compile(r"(?<= )\S|(?<=[a-z.)])[A-Z]|(?<=[.)\]])\d")
_MARKS = re.compile(r"[.´`¨˜ˆˇ˘˙˚¸ ]+(?=\S)")
_INVISIBLE = 3
_BOLD = 600
# Bitmap fonts may state a size that is far smaller than any type.
_SMALLEST_SIZE = 2
# From one word's last letter to the next word is more than this many times the size of type only across a gutter.
_GUTTER = 2
# So many of a page's longest lines show whether its rows run across two columns.
_SAMPLE = 4


def _clean(units: str) -> str:
    text = units.replace("\r", "")
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _SPECIAL_FORM.sub(lambda found: _PLAIN_FORMS[found[0]], text)
    # Justified text may have several spaces between its words.
    return re.sub("  +", " ", text) if "  " in text else text


def has_numbered_lines(texts: list[str]) -> bool:
    """Whether most lines of the second and third pages have a number that counts on, as those of a review copy do."""
    lines = "\n".join(texts[1:3] or texts).split("\n")
    numbers = [int(found[0]) for line in lines if (found := _EDGE_NUMBER.search(line))]
    return sum(after == before + 1 for before, after in pairwise(numbers)) > max(20, len(lines) / 2)


class PdfPage:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        self._handle, self._count = self._text.raw, self._text.count_chars()
        buffer = (ctypes.c_ushort * (self._count + 1))()
        size = pdfium.FPDFText_GetText(self._handle, 0, self._count, buffer) - 1 if self._count else 0
        self._words = bytes(buffer)[: 2 * size].decode("utf-16-le", "surrogatepass")
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        # How many pieces of text have a size that had to be estimated.
        self._estimated = 0

    def text(self) -> str:
        return _clean(self._with_lost_signs(self._words))

    def close(self) -> None:
        self._page.close()

    def _with_lost_signs(self, text: str) -> str:
        # A bitmap font has no name, which leaves only the closing zero. The page's middle stands for all of it.
        samples = range(self._count // 2, min(self._count, self._count // 2 + 4))
        named = any(pdfium.FPDFText_GetFontInfo(self._handle, index, None, 0, None) > 1 for index in samples)
        return _UNNAMED_BRACKETS.sub(r"(\1)", text) if named else tex_fonts.restored(text)

    @cached_property
    def _units(self) -> str:
        """One character for each that PDFium counts. Its quick way to the text leaves some out, or joins them."""
        if len(self._words) == self._count:
            return self._with_lost_signs(self._words)
        codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(self._count))
        return self._with_lost_signs("".join(chr(code) if code <= sys.maxunicode else " " for code in codes))

    @cached_property
    def _frame(self) -> tuple[int, float, float, float, float]:
        """How many quarter turns the page is shown with, and its left, bottom, right and top edges before those."""
        left, bottom, right, top = self._page.get_cropbox()
        return self._page.get_rotation() // 90, left, bottom, right, top

    @cached_property
    def _is_scan(self) -> bool:
        """Whether a picture covers the page, so that its text came from someone's OCR."""
        _, left, bottom, right, top = self._frame
        count = pdfium.FPDFPage_CountObjects(self._page)
        for index in {0, count - 1}:
            drawn, edges = pdfium.FPDFPage_GetObject(self._page, index), [ctypes.c_float() for _ in range(4)]
            if drawn and pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_IMAGE:
                pdfium.FPDFPageObj_GetBounds(drawn, *edges)
                area = (edges[2].value - edges[0].value) * (edges[3].value - edges[1].value)
                if area > 0.8 * (right - left) * (top - bottom):
                    return True
        return False

    def _origin(self, offset: int) -> tuple[float, float]:
        """Where a character stands, in points from the left and from the top."""
        pdfium.FPDFText_GetCharOrigin(self._handle, offset, self._x, self._y)
        turns, left, bottom, right, top = self._frame
        x, y = self._x.value, self._y.value
        if not turns:
            return x - left, top - y
        return ((y - bottom, x - left), (right - x, y - bottom), (top - y, right - x))[turns - 1]

    def _size(self, offset: int) -> float:
        """A character's size of type, or 0 if it is sideways."""
        matrix = self._matrix
        if not pdfium.FPDFText_GetMatrix(self._handle, offset, matrix):
            return 0
        if (abs(matrix.b) > abs(matrix.a)) != self._frame[0] % 2:
            return 0
        return float(pdfium.FPDFText_GetFontSize(self._handle, offset) * math.hypot(matrix.c, matrix.d))

    def _breaks(self, start: int, end: int, size: float, *, at_gutter: bool) -> list[int]:
        """Where a run goes on in another line, or another column. PDFium misses the break before a superscript."""
        found = []
        last_x, last_y = self._origin(start)
        for word in _WORD_START.finditer(self._units, start + 1, end):
            x, y = self._origin(word.start())
            new_line = x < last_x + size and y > last_y + 0.5 * size
            if new_line or (at_gutter and x - self._origin(max(start, word.start() - 2))[0] > _GUTTER * size):
                found.append(word.start())
            last_x, last_y = x, y
        return found

    def _raised_label(self, start: int, end: int, size: float) -> int:
        """The length of the number in small type that a line begins with."""
        at = start
        while at < end and self._units[at].isdigit() and _SMALLEST_SIZE < self._size(at) < 0.85 * size:
            at += 1
        return at - start

    def _pieces(self, start: int, end: int, *, at_gutter: bool = False, whole: bool = False) -> Iterator[Line]:
        """A run of text, cut into lines unless it is known to be `whole`, and if asked at gutters too."""
        units = self._units[start:end]
        start, end = start + len(units) - len(units.lstrip()), start + len(units.rstrip())
        # A loose accent, or a dot of a rule, may be stored before a line that begins further left.
        marks = _MARKS.match(self._units, start, end)
        if marks and self._origin(marks.end())[0] < self._origin(start)[0]:
            start = marks.end()
        if not (text := _clean(self._units[start:end]).strip()):
            return
        # Letters from the middle stand for the line, since its ends may be labels or superscripts.
        first = _LETTERS.search(self._units, start, end)
        letters = _LETTERS.search(self._units, (start + end) // 2, end) or first
        middle = letters.start() if letters else start
        if not (size := self._size(middle)):
            return  # Sideways text is a stamp or a figure's label.
        (left, top), (right, bottom) = self._origin(start), self._origin(end - 1)
        if size < _SMALLEST_SIZE:
            # A letter is about half as wide as its type is large.
            size, self._estimated = max(size, 2.2 * abs(right - left) / len(text)), self._estimated + 1
        elif first:
            # Small capitals and addresses are in smaller type than the line's first letter.
            size = min(max(size, self._size(first.start())), 1.45 * size)
        if not whole and (at_gutter or bottom - top > 0.5 * size):
            for span in pairwise([start, *self._breaks(start, end, size, at_gutter=at_gutter), end]):
                yield from self._pieces(*span, whole=True)
            return
        if label := self._raised_label(start, end, size):
            text = f"{text[:label]} {text[label:].lstrip()}"
        line = Line(text, left, right + size / 2, page=self._number + 1, size=size, baseline=self._origin(middle)[1])
        line.heading = pdfium.FPDFText_GetFontWeight(self._handle, middle) >= _BOLD
        painting = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._handle, middle))
        if painting == _INVISIBLE or self._is_scan:
            line.ocr = ocr.confidence_in_layer(text)
        yield line

    def _spans(self, is_review_copy: bool) -> Iterator[tuple[int, int]]:
        """The runs of text, without the numbers of a review copy's lines."""
        spans = [match.span() for match in _FRAGMENT.finditer(self._units)]
        marks = [list(_EDGE_NUMBER.finditer(self._units[start:end])) for start, end in spans]
        present = {int(mark[0]) for found in marks for mark in found}
        counted = [[mark for mark in found if {int(mark[0]) - 1, int(mark[0]) + 1} & present] for found in marks]
        alone = sum(bool(found) and found[0][0] == found[0].string for found in counted)
        # A list's labels count on too, but stand before only some of its lines.
        numbered = alone >= 10 or sum(map(bool, counted)) >= (3 if is_review_copy else max(10, 0.75 * len(spans)))
        for (start, end), found in zip(spans, counted, strict=True):
            if numbered and found:
                start, end = (start, start + found[0].start()) if found[0].start() else (start + found[0].end(), end)
            yield start, end

    def _is_stored_by_rows(self, spans: list[tuple[int, int]], width: float) -> bool:
        """Whether each run of text goes across two columns, as some programs store them."""
        long = [(start, end) for start, end in spans if end - start > 90]
        if len(long) < 3 * _SAMPLE:
            return False
        whole = 0
        for span in long[:: len(long) // _SAMPLE][:_SAMPLE]:
            pieces = list(self._pieces(*span, at_gutter=True))
            whole += len(pieces) > 4 or not any(0.45 < piece.left / width < 0.62 for piece in pieces)
            if whole > 1:
                return False
        return True

    def lines(self, *, is_review_copy: bool, by_position: bool = False) -> list[Line]:
        """In the order that they are stored, unless that is plainly wrong or `by_position` is asked for."""
        width, height = (max(1, side) for side in self._page.get_size())
        spans = list(self._spans(is_review_copy))
        by_position = by_position or self._is_stored_by_rows(spans, width)
        pieces = [piece for span in spans for piece in self._pieces(*span, at_gutter=by_position)]
        if self._estimated + sum(piece.ocr is not None for piece in pieces) > len(pieces) / 2:
            columns.even_out_sizes(pieces)
        found = columns.by_position(pieces) if by_position else columns.as_stored(pieces)
        for line in found:
            top, bottom = line.baseline - 0.8 * line.size, line.baseline + 0.25 * line.size
            line.box = line.left / width, top / height, line.right / width, bottom / height
        return found
