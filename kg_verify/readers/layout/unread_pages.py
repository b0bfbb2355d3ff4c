"""A document's pages while its lists are read: which lines are still free, and what entries begin at one."""

import re
from collections.abc import Iterator
from itertools import islice

from kg_verify.readers.layout import entry_signs, lists, runs
from kg_verify.readers.layout.entry_signs import AUTHOR_LINE, share_of_works
from kg_verify.readers.layout.lines import NAME_FIRST, Line
from kg_verify.readers.layout.list_entry import ListEntry, is_above
from kg_verify.readers.layout.page_bodies import PageBodies, Pages

# So many lines show whether a list begins, and so many lines of a page are tried as its first.
TRIAL = 30
_MOST_TRIES = 8
# In a page's text, a line may still have its number from the margin.
LINE_START = r"(?m)^[ ]*(?:\d{1,4}[ ]+)?"


def _may_begin(body: list[Line], i: int) -> bool:
    """Whether a reference may begin at a line, which is then not in the middle of a paragraph's sentence."""
    above, line = body[i - 1], body[i]
    flush = i > 0 and is_above(above, line) and abs(above.left - line.left) < line.size / 2
    if flush and re.search(r" [a-z]+,?$|[a-z],$", above.text):
        return False
    return entry_signs.may_begin_work(body[i : i + 5])


class UnreadPages(PageBodies):
    def __init__(self, pages: Pages) -> None:
        super().__init__(pages)
        # The ids of the lines that are in a list's entries.
        self._taken: set[int] = set()

    def is_free(self, line: Line) -> bool:
        return id(line) not in self._taken

    def take(self, entries: list[ListEntry]) -> None:
        self._taken.update(id(line) for entry in entries for line in entry.lines)

    def free_lines(self, page: int) -> Iterator[tuple[int, Line]]:
        return ((i, line) for i, line in enumerate(self.body(page)) if self.is_free(line))

    def entries_from(self, page: int, start: int, *, headed: bool, most: int | None = None) -> list[ListEntry]:
        return lists.entries(runs.run_from(self, page, start, self._taken, most), headed=headed)

    def entries_at(self, page: int, start: int, *, headed: bool) -> list[ListEntry]:
        """The entries from a line on, if one begins there. A few lines are tried first, as most begin none."""
        trial = self.entries_from(page, start, headed=headed, most=TRIAL)
        if not trial or trial[0].lines[0] is not self.body(page)[start] or not share_of_works(trial[:4]):
            return []
        return self.entries_from(page, start, headed=headed)

    def possible_starts(self, page: int, after: int = -1) -> Iterator[tuple[int, Line]]:
        """The first few free lines of a page that could begin an entry without a number."""
        body = self.body(page)
        named = (
            (i, line)
            for i, line in self.free_lines(page)
            if i > after and (AUTHOR_LINE.match(line.text) or (line.text[0].isalpha() and NAME_FIRST.match(line.text)))
        )
        return islice(((i, line) for i, line in named if _may_begin(body, i)), _MOST_TRIES)
