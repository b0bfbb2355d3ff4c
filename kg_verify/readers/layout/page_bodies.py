"""A document's pages without running heads and page numbers, and with their columns."""

import re
from collections import Counter
from typing import Protocol

from kg_verify.readers.layout.lines import Line, dated, heads_list

# The share of a page, at its top and bottom, where running heads are.
MARGIN = 0.13
# A small page that is printed on a large one has them further in.
_WIDE_MARGIN = 0.18
# The usual distance between lines is at most this many times their size of type.
_LINE_SPACING = 1.4
# A word that is on most pages and in larger type than this, in points, is stamped across them.
_WATERMARK_SIZE = 18
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_LABEL = re.compile(r"[\[(]?\d{1,4}[\]).]?|\w\w\.")
_MOST_LABELS = 400


class Pages(Protocol):
    """Words are cheap and positions are not, so positions are asked for only where a list is."""

    texts: list[str]

    def lines(self, page: int) -> list[Line]: ...


def _signature(text: str) -> str:
    """The text without digits and spaces. Bytes are the quickest way."""
    return text.encode().translate(None, b"0123456789 \t").decode()


def _text_beside(label: Line, texts: list[Line]) -> Line | None:
    """The line that begins just to the right of a label."""
    reach = (2 if label.text.isdigit() else 5) * label.size
    for text in texts:
        if abs(text.baseline - label.baseline) < text.size / 2 and -2 < text.left - label.right < reach:
            # The number of an equation in the other column is in larger type, or stands before another label.
            foreign = label.size > 1.1 * text.size or re.match(r"\[\d+\]|\d+\. ", text.text)
            return None if foreign and label.text.startswith("(") else text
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


class PageBodies:
    def __init__(self, pages: Pages) -> None:
        self._pages, self.texts = pages, pages.texts
        self._signatures = [_signature(text).split("\n") for text in pages.texts]
        signed = [list(filter(None, page)) for page in self._signatures]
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

    def _is_watermark(self, line: Line) -> bool:
        return line.size > _WATERMARK_SIZE and self._repeats[_signature(line.text)] >= max(2, len(self.texts) / 2)

    def _without_furniture(self, lines: list[Line], page: int) -> list[Line]:
        """Running heads and page numbers are in the margin, recur on other pages, and have no text further out."""

        def recurs(line: Line) -> bool:
            assert line.box
            if line.box[1] > _WIDE_MARGIN and line.box[3] < 1 - _WIDE_MARGIN:
                return False
            signature = _signature(line.text)
            # Two references may begin or end in the same words.
            of_entry = len(self.texts) > 5 and re.search(r"\.$|[A-Z]\.[,;] ", line.text)
            often = self._repeats[signature] >= (3 if of_entry else 2)
            return often and len(signature) > 5 and not heads_list(line.text)

        def numbers_page(line: Line) -> bool:
            return bool(_PAGE_NUMBER.fullmatch(line.text)) and line.text[-1] not in ".]"

        lines = [line for line in lines if not self._is_watermark(line)]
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

    def may_have(self, page: int, start: re.Pattern[str]) -> bool:
        """Whether a page is worth its lines, if one that starts so is looked for. Its words tell that more cheaply."""
        if page in self._body:
            return True
        lines = self.texts[page].split("\n")
        return any(
            start.match(line.lstrip("0123456789 ")) and dated(" ".join(lines[i : i + 5]))
            for i, line in enumerate(lines)
        )

    def plain_text(self, page: int) -> str:
        """A page's words without running heads, which costs less than its lines."""
        lines = zip(self.texts[page].split("\n"), self._signatures[page], strict=True)
        return "\n".join(line for line, signature in lines if self._repeats[signature] < 3 or len(signature) < 20)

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


def _starts_column(previous: Line, line: Line) -> bool:
    """Whether a line is higher up than the one before, or far to its right."""
    return line.baseline < previous.baseline - line.size or line.left > previous.right + 20 * line.size
