"""Finds the reference lists on a document's pages: under a heading, from the number 1, or by their authors' names."""

import re
from itertools import chain
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.readers.layout import entry_signs, lists, resuming
from kg_verify.readers.layout.entry_signs import AUTHOR_LINE, OTHER_PAPERS, share_of_named_works, share_of_works
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference
from kg_verify.readers.layout.list_entry import ListEntry
from kg_verify.readers.layout.unread_pages import LINE_START, TRIAL, UnreadPages

# Without a heading, fewer entries than this are no list.
_FEWEST_UNHEADED = 3
# Up to this many pages may be nothing but a list.
_BARE_LIST_PAGES = 10
# "[1]", "(1)", or "1." before a word.
_FIRST_LABEL = r"(?:\[S?1\]|\(1\)|1[.)]?(?=[•*]*\s?[^\W\d_]))"


class FoundList(NamedTuple):
    entries: list[ListEntry]
    references: list[Reference]
    # Whether it has a heading, or is plainly a list without one. Another may be a run of notes.
    is_sure: bool


class ListFinder:
    def __init__(self, pages: UnreadPages) -> None:
        self._pages, self._texts = pages, pages.texts
        self._lists: list[list[ListEntry]] = []
        # From this page on, the publisher lists other papers.
        self._end = len(pages.texts)

    def _add(self, entries: list[ListEntry]) -> None:
        self._pages.take(entries)
        if not self._lists:
            later = range(entries[-1].page + 1, self._end)
            self._end = next((page for page in later if OTHER_PAPERS.search(self._texts[page])), self._end)
        self._lists.append(entries)

    def _extend(self) -> None:
        """Adds to each list all that continues it, as far as the page where the next one begins."""
        self._lists.sort(key=lambda entries: entries[0].lines[0].page or 0)
        end = self._end
        for entries in reversed(self._lists):
            resuming.extend(self._pages, entries, end)
            end = min(end, entries[0].lines[0].page or end)

    def _under_heading(self, page: int, heading: int) -> list[ListEntry]:
        """The entries that follow a heading, at once or after some words of introduction."""
        entries = self._pages.entries_from(page, heading + 1, headed=True)
        if len(entries) < _FEWEST_UNHEADED:
            for i, line in self._pages.free_lines(page):
                if heading + 1 < i < heading + TRIAL and re.match(_FIRST_LABEL, line.text):
                    return max(entries, self._pages.entries_at(page, i, headed=True), key=len)
            for i, _ in self._pages.possible_starts(page, heading + 1):
                later = self._pages.entries_at(page, i, headed=False) if i < heading + TRIAL else []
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
            for i, line in self._pages.free_lines(page):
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
            starts = (text[start.end() : start.end() + 600] for start in re.finditer(LINE_START + _FIRST_LABEL, text))
            if page >= self._end or not any(dated(s) and (not self._lists or NAME_FIRST.match(s)) for s in starts):
                continue
            body = self._pages.body(page)
            for i, line in self._pages.free_lines(page):
                above = body[max(0, i - 3) : i]
                if not re.match(_FIRST_LABEL, line.text) or any(OTHER_PAPERS.match(other.text) for other in above):
                    continue
                entries = self._pages.entries_at(page, i, headed=False)
                # Beside another list, numbered text is more likely to be notes or steps.
                is_list = share_of_named_works(entries) >= 0.6 or not self._lists
                if is_list and entries and entries[0].label and self._is_long_enough(entries):
                    self._add(entries)

    def _is_long_enough(self, entries: list[ListEntry]) -> bool:
        """A numbered list may begin at the very end of a page, and then it has to go on at the next."""
        if len(entries) < _FEWEST_UNHEADED and share_of_named_works(entries):
            resumed = resuming.find(self._pages, entries, min(self._end, entries[-1].page + 2))
            if resumed and share_of_named_works(resumed.entries) >= 0.6:
                entries = resumed.entries
        return len(entries) >= _FEWEST_UNHEADED

    def _find_by_author(self) -> None:
        """Lists without a heading or numbers. Beside another list, only what is near it or after it counts."""
        first = min(((entries[0].lines[0].page or 1) - 2 for entries in self._lists), default=0)
        for page in range(max(0, first), self._end):
            if len(AUTHOR_LINE.findall(self._texts[page])) < _FEWEST_UNHEADED:
                continue
            for i, _ in self._pages.possible_starts(page):
                entries = self._pages.entries_at(page, i, headed=False)
                by_author = sum(bool(AUTHOR_LINE.match(entry.lines[0].text)) for entry in entries)
                if by_author >= max(_FEWEST_UNHEADED, len(entries) / 2) and share_of_works(entries) > 0.8:
                    self._add(entries)
                    break

    def _bare_list(self) -> list[ListEntry]:
        """A screenshot, or a few pages that are nothing but a list."""
        first = next((i for i, line in enumerate(self._pages.body(0)) if NAME_FIRST.search(line.text)), 0)
        entries = self._pages.entries_from(0, first, headed=False)
        covered = sum(len(entry.text) for entry in entries if NAME_FIRST.match(entry.text))
        return entries if covered > 0.6 * sum(map(len, self._texts)) else []

    def lists(self) -> list[FoundList]:
        doubtful = self._find_headed()
        headed = set(map(id, self._lists))
        self._find_numbered()
        if not self._lists and 0 < len(self._texts) <= _BARE_LIST_PAGES and (bare := self._bare_list()):
            self._add(bare)
        self._extend()
        known = len(self._lists)
        self._find_by_author()
        if not self._lists and doubtful:
            self._add(doubtful)
        if len(self._lists) > known:
            self._extend()
        for entries in self._lists:
            resuming.take_strays(self._pages, entries)
        return [
            FoundList(
                entries,
                lists.references_in(entries, self._pages.join),
                is_sure=id(entries) in headed or entry_signs.is_plainly_a_list(entries),
            )
            for entries in self._lists
        ]

    def left_over(self) -> list[Line]:
        """Where text begins that reads as references and is in no list, from a list's start to the page after it."""
        strays = (
            resuming.strays(self._pages, entries, min(entries[-1].page + 2, self._end)) for entries in self._lists
        )
        return list({id(line): line for _, _, line in chain.from_iterable(strays)}.values())

    def ends_within_a_column(self) -> bool:
        """Whether other text follows the last entry in its column, so that no later page should hold more of it."""
        last = self._lists[-1][-1]
        body = self._pages.body(last.page)
        return any(line.column == last.lines[-1].column for line in body[body.index(last.lines[-1]) + 1 :])

    def other_text(self) -> str:
        """The document's text without its lists."""
        texts = [self._pages.plain_text(page) for page in range(self._end)]
        for page in {(line.page or 1) - 1 for found in self._lists for entry in found for line in entry.lines}:
            texts[page : page + 1] = ["\n".join(line.text for _, line in self._pages.free_lines(page))]
        return "\n".join(texts)
