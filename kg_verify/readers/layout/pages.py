"""Finds the reference lists on a document's pages, and takes each up again after whatever interrupts it."""

import re
from collections.abc import Iterator
from itertools import islice
from statistics import median
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.readers.layout import entry_signs, lists, runs, segments
from kg_verify.readers.layout.entry_signs import AUTHOR_LINE, OTHER_PAPERS, share_of_named_works, share_of_works
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference
from kg_verify.readers.layout.page_bodies import PageBodies, Pages
from kg_verify.readers.layout.segments import ListEntry

# Without a heading, fewer entries than this are no list.
_FEWEST_UNHEADED = 3
# Up to this many pages may be nothing but a list.
_BARE_LIST_PAGES = 10
# So many lines show whether a list begins, and so many lines of a page are tried as its first.
_TRIAL = 30
_MOST_TRIES = 8
# So many numbers may be missing where a list goes on.
_LARGEST_JUMP = 3
# A list without numbers goes on within so many pages, or not at all.
_LONGEST_BREAK = 12
# In a page's text, a line may still have its number from the margin.
_LINE_START = r"(?m)^[ ]*(?:\d{1,4}[ ]+)?"
_FIRST_LABEL = r"(?:\[S?1\]|\(1\)|1[.)]?(?=\s?[^\W\d_]))"
_UNFINISHED = re.compile(r"[a-z,;-]$")


class Resumption(NamedTuple):
    """Where a list goes on: the page, the line's place on it, and the entries from there."""

    page: int
    start: int
    entries: list[ListEntry]


def _size(entries: list[ListEntry]) -> float:
    return median(line.size for entry in entries for line in entry.lines)


class ListFinder:
    def __init__(self, pages: Pages) -> None:
        self._bodies = PageBodies(pages)
        self._texts = pages.texts
        # The ids of the lines that are in a list's entries.
        self._taken: set[int] = set()
        self._lists: list[list[ListEntry]] = []
        # From this page on, the publisher lists other papers.
        self._end = len(pages.texts)

    def _entries_from(self, page: int, start: int, *, headed: bool, most: int | None = None) -> list[ListEntry]:
        return lists.entries(runs.run_from(self._bodies, page, start, self._taken, most), headed=headed)

    def _entries_at(self, page: int, start: int, *, headed: bool) -> list[ListEntry]:
        """The entries from a line on, if one begins there. A few lines are tried first, as most begin none."""
        trial = self._entries_from(page, start, headed=headed, most=_TRIAL)
        if not trial or trial[0].lines[0] is not self._bodies.body(page)[start] or not share_of_works(trial[:4]):
            return []
        return self._entries_from(page, start, headed=headed)

    def _free_lines(self, page: int) -> Iterator[tuple[int, Line]]:
        return ((i, line) for i, line in enumerate(self._bodies.body(page)) if id(line) not in self._taken)

    def _possible_starts(self, page: int, after: int = -1) -> Iterator[tuple[int, Line]]:
        """The first few free lines of a page that could begin an entry without a number."""
        body = self._bodies.body(page)
        named = (
            (i, line)
            for i, line in self._free_lines(page)
            if i > after and (AUTHOR_LINE.match(line.text) or (line.text[0].isalpha() and NAME_FIRST.match(line.text)))
        )
        return islice(((i, line) for i, line in named if entry_signs.may_begin_work(body[i : i + 5])), _MOST_TRIES)

    def _by_next_number(self, entries: list[ListEntry], size: float, end: int) -> Resumption | None:
        """Where the numbering goes on, however much later."""
        last = entries[-1]
        style = segments.label_style(next(entry for entry in entries if entry.start).lines[0])
        numbers = [str(int(last.label) + step) for step in range(1, _LARGEST_JUMP + 2)]
        label = rf"[\[(]?S?(?:{'|'.join(numbers)})(?!\d)"
        for page in range(last.page, end):
            if not re.search(_LINE_START + label, self._texts[page]):
                continue
            for i, line in self._free_lines(page):
                if not re.match(label, line.text) or segments.label_style(line) != style:
                    continue
                more = self._entries_at(page, i, headed=True)
                if not more or more[0].label not in numbers:
                    continue
                follows = more[0].label == numbers[0] and runs.has_size(line, size)
                if (follows and share_of_named_works(more)) or (len(more) > 1 and share_of_works(more) > 0.6):
                    return Resumption(page, i, more)
        return None

    def _by_next_name(self, entries: list[ListEntry], size: float, end: int) -> Resumption | None:
        """Where a list without numbers goes on: in its type, and in the order of the alphabet if it has that."""
        last = entries[-1]
        earliest = min(entry_signs.initial(entry.text) for entry in entries[-3:])
        in_order = entry_signs.is_alphabetical(entries)
        for page in range(last.page, min(end, last.page + _LONGEST_BREAK + 1)):
            if page > last.page + 1 and not AUTHOR_LINE.search(self._texts[page]):
                continue
            after = self._bodies.body(page).index(last.lines[-1]) if page == last.page else -1
            for i, line in self._possible_starts(page, after):
                if not runs.has_size(line, size) or (in_order and entry_signs.initial(line.text) < earliest):
                    continue
                more = self._entries_at(page, i, headed=True)
                if not more or more[0].label or share_of_named_works(more) < 0.7:
                    continue
                # One entry by itself has to open the next page.
                if len(more) > 1 or (page == last.page + 1 and i < 4):
                    return Resumption(page, i, more)
        return None

    def _resumption(self, entries: list[ListEntry], size: float, end: int) -> Resumption | None:
        if entries[-1].label.isdecimal():
            return self._by_next_number(entries, size, end)
        return self._by_next_name(entries, size, end)

    def _lines_above(self, page: int, start: int) -> list[Line]:
        """The lines that stand directly above an entry, and so end the one before it."""
        body = self._bodies.body(page)
        first = start
        while first > 0 and id(body[first - 1]) not in self._taken and segments.is_above(body[first - 1], body[first]):
            first -= 1
        # Whatever begins a work of its own is not swallowed. It stays free, to be read or reported.
        if any(
            entry_signs.plainly_begins_work(body[i:start])
            for i in range(first, start)
            if body[i].left < body[start].left + 1
        ):
            return []
        return body[first:start]

    def _take(self, entries: list[ListEntry]) -> None:
        self._taken.update(id(line) for entry in entries for line in entry.lines)

    def _add(self, entries: list[ListEntry]) -> None:
        self._take(entries)
        if not self._lists:
            later = range(entries[-1].page + 1, self._end)
            self._end = next((page for page in later if OTHER_PAPERS.search(self._texts[page])), self._end)
        self._lists.append(entries)

    def _extend(self) -> None:
        """Adds to each list all that continues it, as far as the page where the next one begins."""
        self._lists.sort(key=lambda entries: entries[0].lines[0].page or 0)
        end = self._end
        for entries in reversed(self._lists):
            size = _size(entries)
            while resumed := self._resumption(entries, size, end):
                entries[-1].lines.extend(self._lines_above(resumed.page, resumed.start))
                self._take([entries[-1], *resumed.entries])
                entries += resumed.entries
            end = min(end, entries[0].lines[0].page or end)

    def _under_heading(self, page: int, heading: int) -> list[ListEntry]:
        """The entries that follow a heading, at once or after some words of introduction."""
        entries = self._entries_from(page, heading + 1, headed=True)
        if len(entries) < _FEWEST_UNHEADED:
            for i, _ in self._possible_starts(page, heading + 1):
                later = self._entries_at(page, i, headed=False) if i < heading + _TRIAL else []
                if len(later) >= _FEWEST_UNHEADED and share_of_named_works(later) > 0.7:
                    shared = {id(line) for entry in later for line in entry.lines}
                    before = [entry for entry in entries if shared.isdisjoint(map(id, entry.lines))]
                    return [entry for entry in before if like_reference(entry.text)] + later
        return entries

    def _find_headed(self) -> list[ListEntry]:
        """Returns the most that follows a heading and hardly reads as references. It counts for want of better."""
        doubtful = []
        for page, text in enumerate(self._texts):
            if page >= self._end or not entry_signs.may_have_heading(text):
                continue
            for i, line in self._free_lines(page):
                if entry_signs.may_head_list(line.text) and (entries := self._under_heading(page, i)):
                    # The heading may be that of a table's column, a line of the contents, or a sentence's last word.
                    if len(entries) < _FEWEST_UNHEADED:
                        is_list = any(entry_signs.is_named_work(entry) and len(entry.text) < 500 for entry in entries)
                    else:
                        is_list = bool(entries[0].label) or entry_signs.are_works(entries[:12])
                    if is_list:
                        self._add(entries)
                    elif entries[0].label or not any(entry.text[:1].islower() for entry in entries):
                        doubtful.append(entries)
        return max(doubtful, key=len, default=[])

    def _find_numbered(self) -> None:
        """Lists without a heading that begin with the number 1."""
        for page, text in enumerate(self._texts):
            starts = (text[start.end() : start.end() + 600] for start in re.finditer(_LINE_START + _FIRST_LABEL, text))
            if page >= self._end or not any(dated(s) and (not self._lists or NAME_FIRST.match(s)) for s in starts):
                continue
            body = self._bodies.body(page)
            for i, line in self._free_lines(page):
                above = body[max(0, i - 3) : i]
                if not re.match(_FIRST_LABEL, line.text) or any(OTHER_PAPERS.match(other.text) for other in above):
                    continue
                entries = self._entries_at(page, i, headed=False)
                # Beside another list, numbered text is more likely to be notes or steps.
                is_list = share_of_named_works(entries) >= 0.6 or not self._lists
                if is_list and len(entries) >= _FEWEST_UNHEADED and entries[0].label:
                    self._add(entries)

    def _find_by_author(self) -> None:
        """Lists without a heading or numbers. Beside another list, only what is near it or after it counts."""
        first = min(((entries[0].lines[0].page or 1) - 2 for entries in self._lists), default=0)
        for page in range(max(0, first), self._end):
            if len(AUTHOR_LINE.findall(self._texts[page])) < _FEWEST_UNHEADED:
                continue
            for i, _ in self._possible_starts(page):
                entries = self._entries_at(page, i, headed=False)
                by_author = sum(bool(AUTHOR_LINE.match(entry.lines[0].text)) for entry in entries)
                if by_author >= max(_FEWEST_UNHEADED, len(entries) / 2) and share_of_works(entries) > 0.8:
                    self._add(entries)
                    break

    def _bare_list(self) -> list[ListEntry]:
        """A screenshot, or a few pages that are nothing but a list."""
        first = next((i for i, line in enumerate(self._bodies.body(0)) if NAME_FIRST.search(line.text)), 0)
        entries = self._entries_from(0, first, headed=False)
        covered = sum(len(entry.text) for entry in entries if NAME_FIRST.match(entry.text))
        return entries if covered > 0.6 * sum(map(len, self._texts)) else []

    def lists(self) -> list[list[Reference]]:
        """Each list's references."""
        doubtful = self._find_headed()
        self._find_numbered()
        if not self._lists and 0 < len(self._texts) <= _BARE_LIST_PAGES and (bare := self._bare_list()):
            self._add(bare)
        self._extend()
        self._find_by_author()
        if not self._lists and doubtful:
            self._add(doubtful)
        self._extend()
        return [lists.references_in(entries, self._bodies.join) for entries in self._lists]

    def left_over(self) -> list[Line]:
        """Where text begins that reads as references and is in no list, from a list's start to the page after it."""
        found: dict[int, Line] = {}
        for entries in self._lists:
            first = entries[0].lines[0]
            for page in range((first.page or 1) - 1, min(entries[-1].page + 2, self._end)):
                body = self._bodies.body(page)
                start = body.index(first) if first.page == page + 1 else 0
                for i, line in self._free_lines(page):
                    mid_sentence = (
                        i > 0 and segments.is_above(body[i - 1], line) and _UNFINISHED.search(body[i - 1].text)
                    )
                    if i >= start and not mid_sentence and entry_signs.plainly_begins_work(body[i : i + 5]):
                        found[id(line)] = line
        return list(found.values())

    def ends_within_a_column(self) -> bool:
        """Whether other text follows the last entry in its column, so that no later page should hold more of it."""
        last = self._lists[-1][-1]
        body = self._bodies.body(last.page)
        return any(line.column == last.lines[-1].column for line in body[body.index(last.lines[-1]) + 1 :])

    def other_text(self) -> str:
        """The document's text without its lists."""
        texts = [self._bodies.plain_text(page) for page in range(self._end)]
        for page in {(line.page or 1) - 1 for found in self._lists for entry in found for line in entry.lines}:
            texts[page : page + 1] = ["\n".join(line.text for _, line in self._free_lines(page))]
        return "\n".join(texts)
