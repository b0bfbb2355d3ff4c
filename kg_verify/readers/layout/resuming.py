"""Takes a list up again after whatever interrupts it: a figure, a margin note, a section, an inserted page."""

import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from kg_verify.readers.layout import entry_signs, labels, runs
from kg_verify.readers.layout.entry_signs import AUTHOR_LINE, PLAIN_START, share_of_named_works, share_of_works
from kg_verify.readers.layout.lines import NAME_FIRST, Line
from kg_verify.readers.layout.list_entry import ListEntry, is_above, is_set_otherwise
from kg_verify.readers.layout.unread_pages import LINE_START, UnreadPages

# So many numbers may be missing where a list goes on.
_LARGEST_JUMP = 3
# A list without numbers goes on within so many pages, or not at all.
_LONGEST_BREAK = 12
_UNFINISHED = re.compile(r"[a-z,;-]$")


class Resumption(NamedTuple):
    """Where a list goes on: the page, the line's place on it, and the entries from there."""

    page: int
    start: int
    entries: list[ListEntry]


def _size(entries: list[ListEntry]) -> float:
    return median(line.size for entry in entries for line in entry.lines)


def _by_next_number(pages: UnreadPages, entries: list[ListEntry], size: float, end: int) -> Resumption | None:
    """Where the numbering goes on, however much later."""
    last = entries[-1]
    style = labels.style(next((entry for entry in entries if entry.start), last).lines[0])
    numbers = [str(int(last.label) + step) for step in range(1, _LARGEST_JUMP + 2)]
    label = rf"[\[(]?S?(?:{'|'.join(numbers)})(?!\d)"
    for page in range(last.page, end):
        if not re.search(LINE_START + label, pages.texts[page]):
            continue
        for i, line in pages.free_lines(page):
            if not re.match(label, line.text) or labels.style(line) != style:
                continue
            more = pages.entries_at(page, i, headed=True)
            if not more or more[0].label not in numbers:
                continue
            follows = more[0].label == numbers[0] and runs.has_size(line, size)
            if (follows and share_of_named_works(more)) or (len(more) > 1 and share_of_works(more) > 0.6):
                return Resumption(page, i, more)
    return None


def _by_next_name(pages: UnreadPages, entries: list[ListEntry], size: float, end: int) -> Resumption | None:
    """Where a list without numbers goes on, in its type. The fewer entries there are, the better they have to fit."""
    last = entries[-1]
    in_order = entry_signs.is_alphabetical(entries)
    earliest = min(entry_signs.initial(entry.text) for entry in entries[-3:]) if in_order else ""
    for page in range(last.page, min(end, last.page + _LONGEST_BREAK + 1)):
        if not pages.may_have(page, NAME_FIRST if page == last.page + 1 else AUTHOR_LINE):
            continue
        after = pages.body(page).index(last.lines[-1]) if page == last.page else -1
        for i, line in pages.possible_starts(page, after):
            more = pages.entries_at(page, i, headed=True) if runs.has_size(line, size) else []
            if not more or more[0].label or share_of_named_works(more) < 0.7 or is_set_otherwise(more[0], entries):
                continue
            opens_next_page = page == last.page + 1 and i < 4
            follows = entry_signs.initial(line.text) >= earliest or len(entries) < 8
            if len(more) > 2 or (follows and (len(more) > 1 or opens_next_page)):
                return Resumption(page, i, more)
    return None


def find(pages: UnreadPages, entries: list[ListEntry], end: int) -> Resumption | None:
    """Where a list goes on, before the page `end`."""
    search = _by_next_number if entries[-1].label.isdecimal() else _by_next_name
    return search(pages, entries, _size(entries[-20:]), end)


def _lines_above(pages: UnreadPages, page: int, start: int) -> list[Line]:
    """The lines that stand directly above an entry, and so end the one before it."""
    body = pages.body(page)
    first = start
    while first > 0 and pages.is_free(body[first - 1]) and is_above(body[first - 1], body[first]):
        first -= 1
    # Whatever begins a work of its own is not swallowed. It stays free, to be read or reported.
    if any(
        entry_signs.plainly_begins_work(body[i:start])
        for i in range(first, start)
        if body[i].left < body[start].left + 1
    ):
        return []
    return body[first:start]


def extend(pages: UnreadPages, entries: list[ListEntry], end: int) -> None:
    """Adds to a list all that continues it before the page `end`."""
    while resumed := find(pages, entries, end):
        entries[-1].lines.extend(_lines_above(pages, resumed.page, resumed.start))
        pages.take([entries[-1], *resumed.entries])
        entries += resumed.entries


def strays(pages: UnreadPages, entries: list[ListEntry], end: int) -> Iterator[tuple[int, int, Line]]:
    """The page, place and first line of each reference in a list's type that is in no list, up to the page `end`."""
    first, size = entries[0].lines[0], _size(entries)
    for page in range((first.page or 1) - 1, end):
        if not pages.may_have(page, PLAIN_START):
            continue
        body = pages.body(page)
        start = body.index(first) if first.page == page + 1 else 0
        for i, line in pages.free_lines(page):
            if i < start or not runs.has_size(line, size):
                continue
            mid_sentence = i > 0 and is_above(body[i - 1], line) and _UNFINISHED.search(body[i - 1].text)
            if not mid_sentence and entry_signs.plainly_begins_work(body[i : i + 5]):
                yield page, i, line


def _place_for(entries: list[ListEntry], stray: ListEntry) -> int | None:
    """Where an entry belongs in a list, by its number or else by its page. None if its label does not fit."""
    if not entries[0].label.isdecimal():
        return None if stray.label else sum(entry.page < stray.page for entry in entries)
    numbers = [int(entry.label) if entry.label.isdecimal() else 0 for entry in entries]
    if not stray.label.isdecimal() or int(stray.label) in numbers:
        return None
    return sum(number < int(stray.label) for number in numbers)


def take_strays(pages: UnreadPages, entries: list[ListEntry]) -> None:
    """Adds what was skipped amid a list."""
    for page, i, _ in strays(pages, entries, entries[-1].page + 1):
        more = pages.entries_at(page, i, headed=True)
        if more and (at := _place_for(entries, more[0])) is not None:
            pages.take(more)
            entries[at:at] = more
