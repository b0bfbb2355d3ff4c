"""Finds the reference lists on a document's pages, and takes each up again after whatever interrupts it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from kg_verify.model import Reference
from kg_verify.normalise.text import fold
from kg_verify.readers.layout import lists, runs, segments
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, like_reference
from kg_verify.readers.layout.page_bodies import PageBodies, Pages
from kg_verify.readers.layout.segments import ListEntry

# Without a heading, fewer entries than this are no list.
_FEWEST_UNHEADED = 3
# Up to this many pages may be nothing but a list.
_BARE_LIST_PAGES = 10
# So many lines show whether a list begins.
_TRIAL = 30
# So many lines of a page are tried as a list's beginning.
_MOST_TRIES = 8
# So many numbers may be missing where a list goes on.
_LARGEST_JUMP = 3
# A list without numbers goes on within so many pages, or not at all.
_LONGEST_BREAK = 12
# In a page's text, a line may still have its number from the margin.
_LINE_START = r"(?m)^[ ]*(?:\d{1,4}[ ]+)?"
_FIRST_LABEL = r"(?:\[S?1\]|\(1\)|1[.)]?(?=\s?[^\W\d_]))"
_FIRST_ENTRY = re.compile(rf"{_FIRST_LABEL}\s*\S")
# What publishers print around a paper: lists of other papers, which it does not cite.
_OTHER_PAPERS = re.compile(
    r"cited by|citing articles|may (?:also )?be interested in|(?:related|recommended|similar) (?:articles|content)",
    re.I,
)
# A heading that says more than that: "Cited and General References", "REFERENCES FOR THE APPENDIX".
_LOOSE_HEADING = re.compile(
    r"""
    [\d.IVX ]* (?=[A-Z]) (?:[^\W\d]+[ ]|&[ ]){0,3}
    (?i: references | bibliography )
    (?: [ ](?i:and|&|for|to|of|from|cited|in) (?:[ ][\w.]+){1,4} | [ ]\([\w ]+\) )? :?
    """,
    re.VERBOSE,
)
# The start of an entry in a list without numbers.
_AUTHOR_LINE = re.compile(
    r"""
    ^[ ]* (?: \[[A-Z][\w+]{0,12}\d\d[a-z]?\][ ]             # "[Smi20] "
            | (?:[a-z]{2,3}[ ])* [^\W\d_a-z][\w'’-]+ ,?[ ]  # "van Dijk, ", and then
              [A-Z] (?: \. | [A-Z]{0,2}[,. ] | \w+[,.][ ] ) # "J.", "JK," or "Jan, "
          )
    """,
    re.M | re.VERBOSE,
)


def _is_work(entry: ListEntry) -> bool:
    """Whether an entry reads as a reference by itself. A table's row has names and years too, but no punctuation."""
    text = entry.text
    marks = len(re.findall(r"[^\W\d][.,:] |\d\)[.,:]? [^\W\d]", text))
    return like_reference(text) and marks >= 2 and sum(map(str.isalpha, text)) > 0.35 * len(text)


def _share_of_works(entries: list[ListEntry]) -> float:
    return sum(map(_is_work, entries)) / len(entries) if entries else 0


def _begins_with_name(entry: ListEntry) -> bool:
    return bool(NAME_FIRST.match(entry.text)) and _is_work(entry)


def _is_alphabetical(entries: list[ListEntry]) -> bool:
    initials = [fold(entry.text[:4])[:1] for entry in entries]
    return sum(a > b for a, b in pairwise(initials)) <= len(entries) / 8


class ListFinder:
    def __init__(self, pages: Pages) -> None:
        self._bodies = PageBodies(pages)
        self._texts = pages.texts
        # The ids of the lines that are in a list's entries.
        self._taken: set[int] = set()
        self._lists: list[list[ListEntry]] = []
        # What follows a heading but hardly reads as references. It counts if there is nothing better.
        self._doubtful: list[ListEntry] = []

    def _entries_from(self, page: int, start: int, *, headed: bool) -> list[ListEntry]:
        return lists.entries(runs.run_from(self._bodies, page, start, self._taken), headed=headed)

    def _entries_at(self, page: int, start: int, *, headed: bool) -> list[ListEntry]:
        """The entries from a line on, if one begins there. The first few lines are tried first, as most begin none."""
        first = self._bodies.body(page)[start]
        trial = lists.entries(runs.run_from(self._bodies, page, start, self._taken, _TRIAL), headed=headed)
        if not trial or trial[0].lines[0] is not first or not any(map(_is_work, trial[:4])):
            return []
        return self._entries_from(page, start, headed=headed)

    def _may_be_work(self, page: int, start: int) -> bool:
        lines = self._bodies.body(page)[start : start + 5]
        return any(_is_work(ListEntry("", lines[:count])) for count in (1, 2, 3, 5))

    def _take(self, entries: list[ListEntry]) -> None:
        self._taken.update(id(line) for entry in entries for line in entry.lines)

    def _free_lines(self, page: int) -> Iterator[tuple[int, Line]]:
        return ((i, line) for i, line in enumerate(self._bodies.body(page)) if id(line) not in self._taken)

    def _by_next_number(self, entries: list[ListEntry], size: float) -> tuple[int, int, list[ListEntry]] | None:
        """Where the numbering goes on, however much later, and the entries there."""
        last = entries[-1]
        numbers = [str(int(last.label) + step) for step in range(1, _LARGEST_JUMP + 2)]
        label = rf"[\[(]?S?(?:{'|'.join(numbers)})(?!\d)"
        for page in range(last.page, len(self._texts)):
            if not re.search(_LINE_START + label, self._texts[page]):
                continue
            for i, line in self._free_lines(page):
                if not re.match(label, line.text) or segments.label_style(line) != segments.label_style(last.lines[0]):
                    continue
                more = self._entries_at(page, i, headed=True)
                if not more or more[0].label not in numbers:
                    continue
                follows = more[0].label == numbers[0] and runs.has_size(line, size)
                if (follows and any(map(_begins_with_name, more))) or (len(more) > 1 and _share_of_works(more) > 0.6):
                    return page, i, more
        return None

    def _by_next_name(self, entries: list[ListEntry], size: float) -> tuple[int, int, list[ListEntry]] | None:
        """Where a list without numbers goes on: in its type, and in the order of the alphabet if it has that."""
        last = entries[-1]
        earliest = min(fold(entry.text[:4])[:1] for entry in entries[-3:]) if _is_alphabetical(entries) else None
        for page in range(last.page, min(len(self._texts), last.page + _LONGEST_BREAK + 1)):
            if not _AUTHOR_LINE.search(self._texts[page]):
                continue
            tried = 0
            for i, line in self._free_lines(page):
                if not runs.has_size(line, size) or not NAME_FIRST.match(line.text) or not line.text[0].isalpha():
                    continue
                if earliest and fold(line.text[:4])[:1] < earliest:
                    continue
                if not self._may_be_work(page, i):
                    continue
                if (tried := tried + 1) > _MOST_TRIES:
                    break
                more = self._entries_at(page, i, headed=True)
                if not more or more[0].label or not _begins_with_name(more[0]):
                    continue
                in_order = earliest is not None and _is_alphabetical([*entries[-8:], *more])
                if len(more) >= (1 if in_order else 2) and sum(map(_begins_with_name, more)) > 0.7 * len(more):
                    return page, i, more
        return None

    def _lines_above(self, page: int, start: int) -> list[Line]:
        """The lines that stand directly above an entry, and so end the one before it."""
        body = self._bodies.body(page)
        first = start
        while first > 0 and id(body[first - 1]) not in self._taken and segments.is_above(body[first - 1], body[first]):
            first -= 1
        return body[first:start]

    def _add(self, entries: list[ListEntry]) -> None:
        """Keeps a list, with all that continues it."""
        self._take(entries)
        size = median(line.size for entry in entries for line in entry.lines)
        resumption = self._by_next_number if entries[-1].label.isdecimal() else self._by_next_name
        while resumed := resumption(entries, size):
            page, start, more = resumed
            entries[-1].lines.extend(self._lines_above(page, start))
            self._take([entries[-1], *more])
            entries += more
        self._lists.append(entries)

    def _find_headed(self) -> None:
        doubtful = []
        for page, text in enumerate(self._texts):
            if not _may_have_heading(text):
                continue
            for i, line in self._free_lines(page):
                if _may_head_list(line.text) and (entries := self._entries_from(page, i + 1, headed=True)):
                    if _share_of_works(entries) >= 0.4 or (entries[0].label and len(entries) >= _FEWEST_UNHEADED):
                        self._add(entries)
                    else:
                        doubtful.append(entries)
        # The heading may be that of a table's column, or a line of the contents.
        self._doubtful = max(doubtful, key=len, default=[])

    def _find_numbered(self) -> None:
        """Lists without a heading that begin with the number 1."""
        for page, text in enumerate(self._texts):
            starts = (text[start.end() : start.end() + 600] for start in re.finditer(_LINE_START + _FIRST_LABEL, text))
            if not any(dated(start) and (not self._lists or NAME_FIRST.match(start)) for start in starts):
                continue
            for i, line in self._free_lines(page):
                if not _FIRST_ENTRY.match(line.text) or self._lists_other_papers(page, i):
                    continue
                entries = self._entries_at(page, i, headed=False)
                named = sum(map(_begins_with_name, entries))
                # Beside a list that has a heading, numbered text is more likely to be notes or steps.
                if (
                    len(entries) >= _FEWEST_UNHEADED
                    and entries[0].label
                    and named >= 0.6 * len(entries) * bool(self._lists)
                ):
                    self._add(entries)

    def _lists_other_papers(self, page: int, start: int) -> bool:
        above = self._bodies.body(page)[max(0, start - 3) : start]
        return any(_OTHER_PAPERS.search(line.text) for line in above)

    def _find_by_author(self) -> None:
        """A list without a heading or numbers."""
        for page, text in enumerate(self._texts):
            if len(_AUTHOR_LINE.findall(text)) < _FEWEST_UNHEADED:
                continue
            starts = [i for i, line in self._free_lines(page) if _AUTHOR_LINE.match(line.text)]
            starts = [i for i in starts if self._may_be_work(page, i)]
            for i in starts[:_MOST_TRIES]:
                entries = self._entries_at(page, i, headed=False)
                if len(entries) >= 5 and sum(map(_begins_with_name, entries)) > 0.7 * len(entries):
                    self._add(entries)
                    break

    def _bare_list(self) -> list[Reference]:
        """A screenshot, or a few pages that are nothing but a list."""
        first = next((i for i, line in enumerate(self._bodies.body(0)) if NAME_FIRST.search(line.text)), 0)
        found = lists.references_in(self._entries_from(0, first, headed=False), self._bodies.join)
        covered = sum(len(cited.raw) for cited in found if cited.authors)
        return found if covered > 0.6 * sum(map(len, self._texts)) else []

    def lists(self) -> list[list[Reference]]:
        """Each list's references."""
        self._find_headed()
        self._find_numbered()
        if not self._lists and len(self._texts) <= _BARE_LIST_PAGES and (bare := self._bare_list()):
            return [bare]
        if not self._lists:
            self._find_by_author()
        if not self._lists and self._doubtful:
            self._add(self._doubtful)
        self._lists.sort(key=lambda entries: entries[0].page)
        return [lists.references_in(entries, self._bodies.join) for entries in self._lists]

    def left_over(self) -> list[Line]:
        """Where text begins that reads as references and is in no list, from a list's start to the page after it."""
        found: dict[int, Line] = {}
        for entries in self._lists:
            first = entries[0].lines[0]
            size = median(entry.lines[0].size for entry in entries)
            for page in range((first.page or 1) - 1, min(entries[-1].page + 2, len(self._texts))):
                if page > entries[-1].page and not _AUTHOR_LINE.search(self._texts[page]):
                    continue
                body = self._bodies.body(page)
                start = body.index(first) if first.page == page + 1 else 0
                for i, line in self._free_lines(page):
                    if i > start - 1 and runs.has_size(line, size) and self._begins_work(page, i):
                        found[id(line)] = line
        return list(found.values())

    def _begins_work(self, page: int, start: int) -> bool:
        body = self._bodies.body(page)
        text = body[start].text
        if not NAME_FIRST.match(text, re.match(r"\W?\d*\W*", text).end()) or self._lists_other_papers(page, start):
            return False
        opens = start == 0 or body[start - 1].column != body[start].column or not body[start - 1].text.endswith((",", "-", ";"))
        return opens and self._may_be_work(page, start)

    def other_text(self) -> str:
        """The document's text without its lists."""
        texts = [self._bodies.plain_text(page) for page in range(len(self._texts))]
        for page in {(line.page or 1) - 1 for found in self._lists for entry in found for line in entry.lines}:
            texts[page] = "\n".join(line.text for _, line in self._free_lines(page))
        return "\n".join(texts)


def _may_head_list(text: str) -> bool:
    return heads_list(text) or (len(text) < 60 and bool(_LOOSE_HEADING.fullmatch(text)))


def _may_have_heading(page_text: str) -> bool:
    """Judged by a page's words alone, among which a line may still have its number from the margin."""
    lines = (line.strip() for line in page_text.split("\n") if 3 < len(line) < 60)
    return any(_may_head_list(line.lstrip("0123456789 ")) for line in lines)
