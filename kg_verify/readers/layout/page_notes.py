"""Finds the numbered notes on a document's pages: in small type below the body, or under a heading such as "Notes"."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import pairwise, takewhile
from statistics import median_low

from kg_verify.readers.layout import columns
from kg_verify.readers.layout.entry_signs import may_begin_work
from kg_verify.readers.layout.lines import Line, dated, heads_list, heads_other
from kg_verify.readers.layout.list_entry import ListEntry
from kg_verify.readers.layout.page_bodies import PageBodies

# Body text is more than this many times the size of the footnotes, and a heading that of the endnotes.
_LARGER = 1.04
_LARGEST_IN_ENDNOTES = 1.15
# A line with fewer characters may be a label in a figure.
_SHORTEST_BODY_LINE = 25
# A note's number, in "12 See", "12. See" and "12See", but not in "12, 45 (1990)" or "12.5 percent".
_LABEL = re.compile(r"(\d{1,3})(?:[.)]?\s+|\.?(?=[A-Z“‘\"]))(?=\S)")
# A number before a sentence or a name, in a page's plain text.
_NOTE_START = re.compile(r"\n ?(\d{1,3})[.)]?\s?(?=[^\W\d_a-z][^\W\d]*[.,]? |[“‘])")
_HEADING = re.compile(r"(?m)^ ?(?:(?:End|Foot) ?[Nn]otes|Notes|(?:END|FOOT)? ?NOTES|Anmerkungen|Notas):? *$")
# A citation's date is at most so many characters from the start of its note.
_REACH = 300
# So many numbered lines are searched for the next note's number.
_LOOKED_AHEAD = 8
# A few numbers are always lost, with notes such as "Id." that pass for a running foot.
_LEAST_FOUND = 0.7


def _dated_numbers(text: str) -> Iterator[int]:
    """The numbers on a page that may be those of notes with a citation. Its words cost less than its lines."""
    for start in _NOTE_START.finditer(text):
        if dated(text[start.end() : start.end() + _REACH]):
            yield int(start[1])


def _is_in_right_half(line: Line) -> bool:
    return bool(line.box and line.box[0] > 0.45)


def _body(lines: list[Line], size: float) -> list[Line]:
    """The lines of paragraphs in larger type. One such line by itself is a slip in a note."""
    return [
        line
        for above, line in pairwise(lines)
        if min(above.size, line.size) > _LARGER * size and max(len(above.text), len(line.text)) >= _SHORTEST_BODY_LINE
    ]


def _foot(lines: list[Line], size: float) -> list[Line]:
    """A page's lines that stand below all body text of their column."""
    body = _body(lines, size)
    left = max((line.baseline for line in body if not _is_in_right_half(line)), default=0)
    right = max((line.baseline for line in body if _is_in_right_half(line)), default=left)
    return [line for line in lines if line.baseline > (right if _is_in_right_half(line) else left)]


def _size_of_footnotes(lines: list[Line]) -> float | None:
    """The size of a page's last numbered line, if it stands at the foot and below body text."""
    last = max((line for line in lines if _LABEL.match(line.text)), key=lambda line: line.baseline, default=None)
    return last.size if last and len(_body(lines, last.size)) > 1 and last in _foot(lines, last.size) else None


def _begins_note(number: int, last: int, later: list[int], *, mid_sentence: bool) -> bool:
    """A volume or a page may begin a line too. Only a note's number counts on."""
    if number == last + 1:
        return not (mid_sentence and number in later)
    # The count begins anew in a chapter, or a number was lost.
    return last + 1 not in later and (number + 1 in later or not last)


def _cut(lines: list[Line]) -> list[ListEntry]:
    labels = [_LABEL.match(line.text) for line in lines]
    numbers = [int(label[1]) for label in labels if label]
    # What stands before the first number is a note on the title or the authors.
    notes, last, seen, above = [ListEntry("", [])], 0, 0, ""
    for line, label in zip(lines, labels, strict=True):
        if label:
            seen += 1
            first = line.text[label.end()]
            mid_sentence = above.endswith(",") or first.islower() or first == "("
            if _begins_note(int(label[1]), last, numbers[seen : seen + _LOOKED_AHEAD], mid_sentence=mid_sentence):
                notes.append(ListEntry(label[1], [], label.end()))
                last = int(label[1])
        notes[-1].lines.append(line)
        above = line.text
    return notes[1:]


def _goes_on(first: Line, line: Line) -> bool:
    """Whether a line belongs to the endnotes that begin with `first`."""
    return line.size < _LARGEST_IN_ENDNOTES * first.size and not heads_list(line.text) and not heads_other(line.text)


def place_of(line: Line) -> tuple[int | None, int, bool]:
    """The notes hold copies of a page's lines, which are told by where they stand."""
    return line.page, round(line.baseline), _is_in_right_half(line)


def places(notes: list[ListEntry]) -> set[tuple[int | None, int, bool]]:
    return {place_of(line) for note in notes for line in note.lines}


def count_by_words(text: str) -> int:
    """Roughly how many notes with a date there are. It needs no sizes of type, which a scan lacks."""
    return sum(0 < after - before <= _LOOKED_AHEAD for before, after in pairwise(_dated_numbers(text)))


class NoteFinder:
    """Looks among the lines that are not in the given lists."""

    def __init__(self, pages: PageBodies, lists: list[list[ListEntry]]) -> None:
        self._pages = pages
        self._listed = {id(line) for entries in lists for entry in entries for line in entry.lines}

    def _lines(self, page: int) -> list[Line]:
        return [line for line in self._pages.body(page) if id(line) not in self._listed]

    def footnotes(self, fewest_pages: int) -> list[ListEntry]:
        """All of them, if so many pages have one that may cite a work."""
        likely = [page for page, text in enumerate(self._pages.texts) if any(_dated_numbers(text))]
        if len(likely) < fewest_pages:
            return []
        sizes = [size for page in likely if (size := _size_of_footnotes(self._lines(page)))]
        if len(sizes) < fewest_pages:
            return []
        size, lines = median_low(sizes), []
        for page in range(len(self._pages.texts)):
            # Some programs store each note with the paragraph that refers to it.
            lines += columns.by_position([copy(line) for line in _foot(self._lines(page), size)])
        return _cut(lines)

    def _under_heading(self, page: int) -> Iterator[Line]:
        lines = self._lines(page)
        for place, (heading, first) in enumerate(pairwise(lines), 1):
            label = _LABEL.match(first.text)
            if label and label[1] == "1" and _HEADING.match(heading.text):
                yield from lines[place:]
                for later in range(page + 1, len(self._pages.texts)):
                    yield from self._lines(later)
                return

    def endnotes(self) -> list[ListEntry]:
        """Those under the first heading that the number 1 follows, as far as the next heading or body text."""
        for page, text in enumerate(self._pages.texts):
            if _HEADING.search(text) and any(_dated_numbers(text)):
                lines = self._under_heading(page)
                if first := next(lines, None):
                    return _cut([first, *takewhile(lambda line: _goes_on(first, line), lines)])
        return []

    def signs_of_loss(self, notes: list[ListEntry]) -> Iterator[str]:
        """What the notes' numbers show about notes that were not found."""
        numbers = {int(note.label) for note in notes}
        if len(numbers) < _LEAST_FOUND * max(numbers):
            yield f"only {len(numbers)} of its {max(numbers)} notes were found"
        missing, taken = set(range(1, max(numbers) + 2)) - numbers, places(notes)
        for page in range((notes[0].lines[0].page or 1) - 1, min(notes[-1].page + 2, len(self._pages.texts))):
            free = [line for line in self._lines(page) if place_of(line) not in taken]
            for at, line in enumerate(free):
                label = _LABEL.match(line.text)
                if label and int(label[1]) in missing and may_begin_work(free[at : at + 5]):
                    yield f"note {label[1]} on page {page + 1} could not be read"
