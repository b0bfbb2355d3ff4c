"""The lines on a document's pages that belong together as one stretch of a list."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice, pairwise
from statistics import median

from kg_verify.readers.layout.entry_signs import OTHER_PAPERS, may_head_list, plainly_begins_work
from kg_verify.readers.layout.lines import BIOGRAPHY, Line, dated, heads_list, heads_other
from kg_verify.readers.layout.page_bodies import MARGIN, PageBodies

# The share by which a list's type may seem larger than it is. OCR measures it roughly.
_SIZE_TOLERANCE = 0.07
_SIZE_TOLERANCE_OCR = 0.25
# A line that is this many times the usual distance below the one before has a gap above it.
_GAP = 1.12
_GAP_OCR = 1.3
# A list has ended after more pages than this in a row without a date.
_MOST_UNDATED_PAGES = 2
# What a paper says of itself below its list.
_OWN_RECORD = re.compile(
    r"(?i:(?:how to )?cite this \w+)\b|(?:Manuscript r|R)eceived:? (?:\d\d? [A-Z]|[A-Z][a-z]+\.? \d)"
)
# An author's address: "J. Smith, Department of Physics,".
_ADDRESS = re.compile(r"(?:[A-Z]\. )+[A-Z][\w-]+(?: and [^,]+)?, (?:Department|School|Institute|Faculty) of ")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|F I G U R E|Table|TABLE|TA B L E) [A-Z]?\d+(?:[.:]| [A-Z|(])")


def _after(bodies: PageBodies, page: int, start: int) -> Iterator[Line]:
    """The lines from a place on, until the pages stop holding dates."""
    yield from bodies.body(page)[start:]
    undated_pages = 0
    for later in range(page + 1, len(bodies.texts)):
        lines = bodies.body(later)
        has_date = any(dated(line.text) for line in lines)
        undated_pages = 0 if has_date else undated_pages + 1
        if undated_pages > _MOST_UNDATED_PAGES:
            return
        # A few lines without a date may be the end of an entry. More are a figure or a table.
        if has_date or len(lines) <= 4:
            yield from lines


def _tolerance(line: Line) -> float:
    return _SIZE_TOLERANCE if line.ocr is None else _SIZE_TOLERANCE_OCR


def has_size(line: Line, size: float) -> bool:
    return abs(line.size - size) <= 2 * _tolerance(line) * size


def _is_next_line(last: Line, line: Line, size: float) -> bool:
    """Whether a line in other type, such as an address, follows on in the list."""
    reach = 3 if plainly_begins_work([line]) else 1.6
    directly_below = line.column == last.column and 0 < line.baseline - last.baseline < reach * size
    return directly_below and abs(line.left - last.left) < 4 * size and 0.65 * size < line.size < 1.4 * size


def _ends_lists(text: str) -> bool:
    return heads_other(text) or any(sign.match(text) for sign in (OTHER_PAPERS, BIOGRAPHY, _ADDRESS, _OWN_RECORD))


def run_from(bodies: PageBodies, page: int, start: int, taken: Container[int], most: int | None = None) -> list[Line]:
    """The lines from a place on that are in one size of type, up to a heading or a line whose id is `taken`.

    No more than `most` lines are looked at.
    """
    lines: list[Line] = []
    size = 0.0
    for line in islice(_after(bodies, page, start), most):
        assert line.box
        if id(line) in taken:
            break
        if heads_list(line.text) and may_head_list(line.text):
            if line.box[1] < MARGIN and line.size <= 1.05 * size:  # A running head.
                continue
            break
        if len(lines) in (1, 2, 3, 5, 8):  # The first lines settle the list's size of type.
            size = median(other.size for other in lines)
        larger = size and line.size > (1 + _tolerance(line)) * size
        if _ends_lists(line.text) or (larger and _is_title(line) and not _is_next_line(lines[-1], line, size)):
            break
        if len(lines) < 3 or has_size(line, size) or _is_next_line(lines[-1], line, size):
            lines.append(line)
    _mark_gaps(lines)
    return list(_without_margins(list(_without_captions(lines))))


def _mark_gaps(lines: list[Line]) -> None:
    # The first lines set the measure, since the last may be a table's.
    steps = [
        b.baseline - a.baseline
        for a, b in pairwise(lines[:100])
        if a.column == b.column and b.baseline > a.baseline + 1
    ]
    # The distance within an entry is one of the smaller steps, since many steps are between entries.
    pitch = sorted(steps)[len(steps) // 5] if steps else 0
    # Word processors vary that distance, so a gap is nearer to the usual one between entries.
    wide = min(sorted(steps)[len(steps) * 17 // 20], 2.2 * pitch) if steps else 0
    for previous, line in pairwise(lines):
        factor = _GAP if line.ocr is None else _GAP_OCR
        least = max(factor * pitch + 0.2, pitch + 0.4 * (wide - pitch))
        line.gap = line.column == previous.column and line.baseline - previous.baseline > least


def _without_captions(lines: list[Line]) -> Iterator[Line]:
    caption = None
    for line in lines:
        if _CAPTION.match(line.text):
            caption = line
        elif not caption or line.gap or line.column != caption.column:
            caption = None
            yield line


def _is_in_margin(line: Line, before: Line) -> bool:
    """Whether a line is at the foot of its page, or at the head of the column that the line before it is in."""
    assert line.box
    goes_back_up = line.page == before.page and line.left < before.right
    return line.box[1] > 1 - MARGIN or (line.box[1] < MARGIN and goes_back_up)


def _without_margins(lines: list[Line]) -> Iterator[Line]:
    """A line that is by itself in a margin is no part of the list, even if no other page repeats it."""
    per_column = Counter(line.column for line in lines)
    yield from lines[:1]
    for before, line in pairwise(lines):
        if per_column[line.column] > 1 or not _is_in_margin(line, before) or plainly_begins_work([line]):
            yield line


def _is_title(line: Line) -> bool:
    """Whether a line in larger type is a heading. It may also be a figure's label or caption, inside the list."""
    has_word = re.search(r"[^\W\d_]{4}", line.text)
    if not has_word or re.match(r"Fig|Table|[a-z(]", line.text):
        return False
    return (line.heading or len(line.text) < 60) and not dated(line.text)
