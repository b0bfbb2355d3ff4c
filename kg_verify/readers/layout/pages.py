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


def _with_labels(lines: list[Line]) -> list[Line]:
    """Puts labels that were set, or recognised, as a column of their own back before their entries."""
    labels = [line for line in lines if _LABEL.fullmatch(line.text)]
    texts = [line for line in lines if not _LABEL.fullmatch(line.text)]
    used = set()
    for label in labels[:_MOST_LABELS]:
        reach = (2 if label.text.isdigit() else 5) * label.size
        beside = (
            t for t in texts if abs(t.baseline - label.baseline) < t.size / 2 and -2 < t.left - label.right < reach
        )
        if (text := next(beside, None)) and label.box and text.box:
            text.text, text.left, text.box = f"{label.text} {text.text}", label.left, (label.box[0], *text.box[1:])
        # What is left over on a scan is the numbers of its lines, or specks.
        if text or label.ocr is not None:
            used.add(id(label))
    return [line for line in lines if id(line) not in used]


class _Finder:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        signed = [list(filter(None, re.sub(r"[\d ]+", "", text).split("\n"))) for text in pages.texts]
        times, spread = Counter(s for page in signed for s in page), Counter(s for page in signed for s in set(page))
        # On how many pages each line stands, digits aside. One that stands often on a page is no running head.
        self._repeats = Counter({s: count for s, count in spread.items() if times[s] < 2 * count})
        self._text = "\n".join(pages.texts).lower()
        self._body: dict[int, list[Line]] = {}

    def _keeps_its_place(self, line: Line, page: int) -> bool:
        """Whether nearly every page has the line, and the nearest ones at the same height."""
        signature, count = _signature(line.text), len(self._pages.texts)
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
            if top - 1.4 * line.size < line.baseline < bottom + 1.4 * line.size and not self._keeps_its_place(
                line, page
            ):
                top, bottom = min(top, line.baseline), max(bottom, line.baseline)
        return [line for line in lines if top - 1 <= line.baseline <= bottom + 1]

    def body(self, page: int) -> list[Line]:
        """A page's lines without running heads and page numbers, with their columns and gaps."""
        if page not in self._body:
            lines = self._without_furniture(_with_labels(self._pages.lines(page)), page)
            column = page * 1000
            for previous, line in zip([None, *lines], lines, strict=False):
                column += bool(
                    previous
                    and (line.baseline < previous.baseline - line.size or line.left > previous.right + 20 * line.size)
                )
                line.column = column
            self._body[page] = lines
        return self._body[page]

    def _after(self, page: int, start: int) -> Iterator[Line]:
        """The lines from a place on, until the pages stop holding dates."""
        yield from self.body(page)[start:]
        barren = 0
        for later in range(page + 1, len(self._pages.texts)):
            barren = 0 if any(dated(line.text) for line in self.body(later)) else barren + 1
            if barren > 2:
                return
            yield from () if barren and len(self.body(later)) > 4 else self.body(later)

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
            if len(lines) in (1, 2, 3, 5, 8):
                size = median(other.size for other in lines)
            tolerance = 0.25 if line.ocr is not None else 0.07
            larger = size and line.size > (1 + tolerance) * size and re.search(r"[^\W\d_]{4}", line.text)
            if heads_other(line.text) or (larger and _is_title(line)):
                break
            if len(lines) < 3 or abs(line.size - size) <= 2 * tolerance * size:
                lines.append(line)
        steps = [
            b.baseline - a.baseline for a, b in pairwise(lines) if a.column == b.column and b.baseline > a.baseline + 1
        ]
        pitch = sorted(steps)[len(steps) // 5] if steps else 0
        for previous, line in pairwise(lines):
            line.gap = (
                line.column == previous.column
                and line.baseline - previous.baseline > (1.12 if line.ocr is None else 1.3) * pitch + 0.2
            )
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
            return f"{match[1]}{'-' * (own or compound)}{match[2]}"

        text = "\n".join(texts)
        return re.sub(r"(?<!\S)(\S*[^\W\d_])[-‐]\n([a-z]+)", mend, text) if "-\n" in text or "‐\n" in text else text

    def lists(self, headed: bool) -> Iterator[Reference]:
        read_to = (-1, -1)
        for page, text in enumerate(self._pages.texts):
            begins = heads_list if headed else _FIRST_ENTRY.match
            short = (line.strip() for line in text.split("\n") if not headed or 3 < len(line) < 60)
            if not any(begins(line) or (line[:1].isdigit() and begins(line.lstrip("0123456789 "))) for line in short):
                continue
            for i, line in enumerate(self.body(page)):
                if (page, i) > read_to and begins(line.text):
                    lines = self.section(page, i + headed)
                    found = lists.references(lines, headed=headed, join=self.join)
                    if len(found) > (0 if headed else 2):
                        yield from found
                        last = (lines[-1].page or 1) - 1
                        read_to = last, self.body(last).index(lines[-1])


def _without_captions(lines: list[Line]) -> Iterator[Line]:
    caption = None
    for line in lines:
        if _CAPTION.match(line.text):
            caption = line
        elif not caption or line.gap or line.column != caption.column:
            caption = None
            yield line


def _is_title(line: Line) -> bool:
    """Larger type may also be a figure's label or caption, which the list goes on after."""
    return (
        not re.match(r"Fig|Table|[a-z(]", line.text) and (line.heading or len(line.text) < 60) and not dated(line.text)
    )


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
