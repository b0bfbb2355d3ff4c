"""Finds the reference lists on a document's pages, among running heads, line numbers, figures and appendices."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Protocol

from kg_verify.model import Reference
from kg_verify.readers.layout import lists
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, heads_other

# The share of a page, at its top and bottom, where running heads are.
_MARGIN = 0.13
# The usual distance between lines is at most this many times their size of type.
_LINE_SPACING = 1.4
# The share by which a list's type may seem larger than it is. OCR measures it roughly.
_SIZE_TOLERANCE = 0.07
_SIZE_TOLERANCE_OCR = 0.25
# A line that is this many times the usual distance below the one before has a gap above it.
_GAP = 1.12
_GAP_OCR = 1.3
# A list has ended after more pages than this in a row without a date.
_MOST_UNDATED_PAGES = 2
# Without a heading, fewer entries than this are no list.
_FEWEST_UNHEADED = 3
_FIRST_ENTRY = re.compile(r"(?:\[1\]|1\.)\s*\S")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_LABEL = re.compile(r"[\[(]?\d{1,4}[\]).]?|\w\w\.")
_MOST_LABELS = 400
_CAPTION = re.compile(r"(?:Figure|Fig\.|FIG\.|Table|TABLE) [A-Z]?\d+[.:]")


class Pages(Protocol):
    """Words are cheap and positions are not, so positions are asked for only where a list is."""

    texts: list[str]

    def lines(self, page: int) -> list[Line]: ...


def _signature(text: str) -> str:
    return re.sub(r"[\d\s]+", "", text)


def _text_beside(label: Line, texts: list[Line]) -> Line | None:
    """The line that begins just to the right of a label."""
    reach = (2 if label.text.isdigit() else 5) * label.size
    for text in texts:
        if abs(text.baseline - label.baseline) < text.size / 2 and -2 < text.left - label.right < reach:
            return text
    return None


def _with_labels(lines: list[Line]) -> list[Line]:
    """Puts labels that were set, or recognised, as a column of their own back before their entries."""
    labels = [line for line in lines if _LABEL.fullmatch(line.text)]
    texts = [line for line in lines if not _LABEL.fullmatch(line.text)]
    used = set()
    for label in labels[:_MOST_LABELS]:
        text = _text_beside(label, texts)
        if text and label.box and text.box:
            text.text = f"{label.text} {text.text}"
            text.left = label.left
            text.box = (label.box[0], *text.box[1:])
        # What is left over on a scan is the numbers of its lines, or specks.
        if text or label.ocr is not None:
            used.add(id(label))
    return [line for line in lines if id(line) not in used]


class _Finder:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        signed = [list(filter(None, re.sub(r"[\d ]+", "", text).split("\n"))) for text in pages.texts]
        times = Counter(s for page in signed for s in page)
        spread = Counter(s for page in signed for s in set(page))
        # On how many pages each line stands, digits aside. One that stands often on a page is no running head.
        self._repeats = Counter({s: count for s, count in spread.items() if times[s] < 2 * count})
        self._text = "\n".join(pages.texts).lower()
        self._body: dict[int, list[Line]] = {}

    def _keeps_its_place(self, line: Line, page: int) -> bool:
        """Whether nearly every page has the line, and the nearest ones at the same height."""
        signature = _signature(line.text)
        count = len(self._pages.texts)
        if self._repeats[signature] < max(3, 0.8 * count):
            return False
        return all(
            any(
                abs(o.baseline - line.baseline) < 1 and _signature(o.text) == signature for o in self._pages.lines(near)
            )
            for near in sorted(range(count), key=lambda other: abs(other - page))[1:3]
        )

    def _without_furniture(self, lines: list[Line], page: int) -> list[Line]:
        """Running heads and page numbers are in the margin, recur on other pages, and have no text further out."""

        def recurs(line: Line) -> bool:
            assert line.box
            if line.box[1] > _MARGIN and line.box[3] < 1 - _MARGIN:
                return False
            signature = _signature(line.text)
            often = self._repeats[signature] >= min(3, max(2, len(self._pages.texts) // 2))
            return often and len(signature) > 5 and not heads_list(line.text)

        def numbers_page(line: Line) -> bool:
            return bool(_PAGE_NUMBER.fullmatch(line.text)) and line.text[-1] not in ".]"

        text = [line.baseline for line in lines if not recurs(line) and not numbers_page(line)]
        top, bottom = min(text, default=0), max(text, default=-1)
        # A line that follows the text at the usual distance is text, unless it keeps its place from page to page.
        for line in sorted(filter(recurs, lines), key=lambda line: abs(line.baseline - (top + bottom) / 2)):
            reach = _LINE_SPACING * line.size
            if top - reach < line.baseline < bottom + reach and not self._keeps_its_place(line, page):
                top, bottom = min(top, line.baseline), max(bottom, line.baseline)
        return [line for line in lines if top - 1 <= line.baseline <= bottom + 1]

    def body(self, page: int) -> list[Line]:
        """A page's lines without running heads and page numbers, with their columns."""
        if page not in self._body:
            lines = self._without_furniture(_with_labels(self._pages.lines(page)), page)
            column = page * 1000  # No two pages share a column's number.
            for i, line in enumerate(lines):
                if i > 0 and _starts_column(lines[i - 1], line):
                    column += 1
                line.column = column
            self._body[page] = lines
        return self._body[page]

    def _after(self, page: int, start: int) -> Iterator[Line]:
        """The lines from a place on, until the pages stop holding dates."""
        yield from self.body(page)[start:]
        undated_pages = 0
        for later in range(page + 1, len(self._pages.texts)):
            lines = self.body(later)
            has_date = any(dated(line.text) for line in lines)
            undated_pages = 0 if has_date else undated_pages + 1
            if undated_pages > _MOST_UNDATED_PAGES:
                return
            # A few lines without a date may be the end of an entry. More are a figure or a table.
            if has_date or len(lines) <= 4:
                yield from lines

    def section(self, page: int, start: int) -> list[Line]:
        """The lines of the list that starts here: those in its size of type, up to the next heading."""
        lines: list[Line] = []
        size = 0.0
        for line in self._after(page, start):
            assert line.box
            if heads_list(line.text):
                if line.box[1] < _MARGIN and line.size <= 1.05 * size:  # A running head.
                    continue
                break
            if len(lines) in (1, 2, 3, 5, 8):  # The first lines settle the list's size of type.
                size = median(other.size for other in lines)
            tolerance = _SIZE_TOLERANCE if line.ocr is None else _SIZE_TOLERANCE_OCR
            larger = size and line.size > (1 + tolerance) * size
            if heads_other(line.text) or (larger and _is_title(line)):
                break
            if len(lines) < 3 or abs(line.size - size) <= 2 * tolerance * size:
                lines.append(line)
        _mark_gaps(lines)
        return list(_without_captions(lines))

    def join(self, texts: list[str]) -> str:
        """Lines as one text. A hyphen at a line's end stays if the document uses it elsewhere, or in an address."""

        def mend(match: re.Match[str]) -> str:
            before, after = match[1].lower(), match[2].lower()
            stem = re.split(r"\W", before)[-1]
            own = "/" in before or f"{stem}-{after}" in self._text
            compound = (
                stem + after not in self._text
                and min(len(stem), len(after)) > 3
                and f" {stem} " in self._text
                and f" {after} " in self._text
            )
            hyphen = "-" if own or compound else ""
            return match[1] + hyphen + match[2]

        text = "\n".join(texts)
        return re.sub(r"(?<!\S)(\S*[^\W\d_])[-‐]\n([a-z]+)", mend, text) if "-\n" in text or "‐\n" in text else text

    def lists(self, headed: bool) -> Iterator[Reference]:
        """The lists that follow a heading, or if not `headed` those that begin with the number 1."""
        begins = heads_list if headed else _FIRST_ENTRY.match
        fewest = 1 if headed else _FEWEST_UNHEADED
        read_to = (-1, -1)
        for page, text in enumerate(self._pages.texts):
            if not _may_begin_list(text, headed):
                continue
            for i, line in enumerate(self.body(page)):
                if (page, i) > read_to and begins(line.text):
                    lines = self.section(page, i + 1 if headed else i)
                    found = lists.references(lines, headed=headed, join=self.join)
                    if len(found) >= fewest:
                        yield from found
                        last = (lines[-1].page or 1) - 1
                        read_to = last, self.body(last).index(lines[-1])


def _may_begin_list(page_text: str, headed: bool) -> bool:
    """Judged by a page's words alone, among which a line may still have its number from the margin."""
    begins = heads_list if headed else _FIRST_ENTRY.match
    for written in page_text.split("\n"):
        if headed and not 3 < len(written) < 60:
            continue
        line = written.strip()
        if begins(line) or (line[:1].isdigit() and begins(line.lstrip("0123456789 "))):
            return True
    return False


def _starts_column(previous: Line, line: Line) -> bool:
    """Whether a line is higher up than the one before, or far to its right."""
    return line.baseline < previous.baseline - line.size or line.left > previous.right + 20 * line.size


def _mark_gaps(lines: list[Line]) -> None:
    steps = [
        b.baseline - a.baseline for a, b in pairwise(lines) if a.column == b.column and b.baseline > a.baseline + 1
    ]
    # The distance within an entry is one of the smaller steps, since many steps are between entries.
    pitch = sorted(steps)[len(steps) // 5] if steps else 0
    for previous, line in pairwise(lines):
        factor = _GAP if line.ocr is None else _GAP_OCR
        line.gap = line.column == previous.column and line.baseline - previous.baseline > factor * pitch + 0.2


def _without_captions(lines: list[Line]) -> Iterator[Line]:
    caption = None
    for line in lines:
        if _CAPTION.match(line.text):
            caption = line
        elif not caption or line.gap or line.column != caption.column:
            caption = None
            yield line


def _is_title(line: Line) -> bool:
    """Whether a line in larger type is a heading. It may also be a figure's label or caption, inside the list."""
    has_word = re.search(r"[^\W\d_]{4}", line.text)
    if not has_word or re.match(r"Fig|Table|[a-z(]", line.text):
        return False
    return (line.heading or len(line.text) < 60) and not dated(line.text)


def references(pages: Pages) -> list[Reference]:
    finder = _Finder(pages)
    found = list(finder.lists(headed=True)) or list(finder.lists(headed=False))
    if not found and len(pages.texts) <= 10:  # A screenshot, or a few pages that are nothing but a list.
        first = next((i for i, line in enumerate(finder.body(0)) if NAME_FIRST.search(line.text)), 0)
        lines = finder.section(0, first)
        found = lists.references(lines, headed=False, join=finder.join)
        covered = sum(len(cited.raw) for cited in found if cited.authors)
        return found if covered > 0.6 * sum(map(len, pages.texts)) else []
    return found
