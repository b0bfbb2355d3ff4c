"""Cuts a list's lines into entries: by labels, else by indents, else by gaps, else by their words."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference

_NUMBERED = [
    re.compile(pattern)
    for pattern in (
        r"(?:[-*•] )?\**[\[［]\^?[A-Z]?\s?(\d{1,4})\s?[\]］]\**:?\s*",
        r"\**(\d{1,4})\s?\\?[.)]\**(?:\s+|$|(?=[^\d\s]))",
        r"\((\d{1,4})\)\s*",
        r"(\d{1,4})(?:\s+|$|(?=[A-Z][a-z.]))",
    )
]
_MARKED = [re.compile(r"\[([^\W\d][^\]]{0,40})\]\s+(?!\()"), re.compile(r"[-*•+]()\s+")]
_MISREAD_LABEL = re.compile(r"[\[({|]?(\d{1,3}|[\dlLItOS]{2}|(?=\.))\s?[\])}|.,]+\s+")
_IDENTIFIERS = ("10.", "http", "doi", "arXiv")
# How far a number may jump ahead.
_LARGEST_GAP = 5


class ListEntry(NamedTuple):
    label: str
    lines: list[Line]


def _step(lines: list[Line]) -> float:
    """The least shift that counts as an indent."""
    return 0.35 * lines[0].size or 0.5


def _numbered(lines: list[Line], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """The lines that carry the list's numbers, which count upwards."""
    marks = [(i, match) for i, line in enumerate(lines) if (match := pattern.match(line.text))]
    found: dict[int, re.Match[str]] = {}
    last, previous = None, lines[0]
    for at, (i, match) in enumerate(marks):
        number, line = int(match[1]), lines[i]
        # A wrapped line may begin with a number too, but it is indented, or the true one follows.
        indented = last is not None and line.column == previous.column and line.left > previous.left + 2 * _step(lines)
        ahead = [int(other[1]) for _, other in marks[at + 1 : at + 4]]
        if last is None:
            fits = number <= 1 or (i == 0 and number < 1500)
        elif number == last + 1:
            fits = not indented or number not in ahead
        else:
            jumps = last < number <= last + _LARGEST_GAP or (number < 1500 and number + 1 in ahead[:1])
            repeats = number in (1, last) and not lines[0].page and line.text != previous.text
            fits = (jumps or repeats) and not indented and last + 1 not in ahead
        if fits:
            found[i], last, previous = match, number, line
    return found


def _labels(lines: list[Line]) -> dict[int, re.Match[str]]:
    options = [_numbered(lines, pattern) for pattern in _NUMBERED]
    margin = min(line.left for line in lines) + 1 if not lines[0].page else float("inf")
    options += [
        {i: m for i, line in enumerate(lines) if line.left < margin and (m := p.match(line.text))} for p in _MARKED
    ]
    early = [found for found in options if found and (min(found) == 0 or (min(found) < 12 and len(found) > 2))]
    return max(early, key=len, default={})


def _follows(previous: Line, line: Line, width: float) -> bool:
    """Whether the words alone suggest that a new entry begins."""
    finished = previous.text.rstrip(")]").endswith(".") or previous.right - previous.left < 0.8 * width
    ends_in_initial = re.search(r"(?:\b[A-Z]\.|,|\band|&|\bIn)$", previous.text)
    return (
        bool(NAME_FIRST.match(line.text))
        and not line.text.startswith("In ")
        and not ends_in_initial
        and (finished or dated(previous.text[-60:]))
    )


def _by_indent(lines: list[Line]) -> list[bool] | None:
    """Which lines stand where the first one does, if the list has two margins."""
    step = _step(lines)
    shifts = Counter(
        round((b.left - a.left) / step)
        for a, b in pairwise(lines[:60])
        if a.column == b.column and step < abs(b.left - a.left) < 16 * step
    )
    if shifts.total() < min(len(lines), 60) / 8:
        return None
    first = next(
        b.left - a.left for a, b in pairwise(lines) if a.column == b.column and step < abs(b.left - a.left) < 16 * step
    )
    sizes = Counter[int]()
    for shift, count in shifts.items():
        sizes[abs(shift)] += count
    depth = sizes.most_common(1)[0][0] * step * (1 if first > 0 else -1)
    # The margin of a column is the one that has lines at the indent from it.
    margins = Counter[tuple[int, int]]()
    for a, b in pairwise(lines):
        if a.column == b.column and abs(abs(b.left - a.left) - abs(depth)) <= step:
            margins[a.column, round(a.left if (b.left - a.left) * depth > 0 else b.left)] += 1
    starts: list[bool] = []
    for column, group in groupby(lines, key=lambda line: line.column):
        block = list(group)
        own = [left for (other, left), _ in margins.most_common() if other == column][:1]
        lefts = own or [left for _, left in margins]
        known = any(
            min(abs(line.left - left), abs(line.left - left - depth)) <= step for line in block for left in lefts
        )
        lefts = lefts if known else [round(min(line.left for line in block))]
        # A line at neither margin is no part of the entry before it.
        starts += [not any(abs(line.left - left - depth) < abs(depth) / 2 for left in lefts) for line in block]
    return starts


def _one_a_line(lines: list[Line]) -> list[bool] | None:
    """Typed text in which no reference is wrapped."""
    if lines[0].page:
        return None
    begun = (line.text for line in lines if NAME_FIRST.match(line.text) or line.text.startswith(_IDENTIFIERS))
    unwrapped = sum(len(line.text) > 200 for line in lines) > len(lines) / 10
    return [True] * len(lines) if unwrapped or sum(map(like_reference, begun)) >= 0.7 * len(lines) else None


def _by_gaps_or_words(lines: list[Line]) -> list[bool]:
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    spaced = sum(line.gap for line in lines[1:]) >= len(lines) / 10
    starts, seen_date = [True], dated(lines[0].text)
    for previous, line in pairwise(lines):
        by_gap = spaced and line.column == previous.column
        starts.append(line.gap if by_gap else seen_date and (line.gap or _follows(previous, line, width)))
        seen_date = dated(line.text) or (seen_date and not starts[-1])
    return starts


def _unbroken(lines: list[Line]) -> list[Line]:
    """A labelled entry without the text that merely follows it."""
    for i, (previous, line) in enumerate(pairwise(lines), 1):
        moved_on = line.column != previous.column and previous.text.endswith(".") and dated(previous.text)
        if moved_on or (line.gap and len(previous.text) > 6 and (line.page or line.left <= lines[0].left)):
            return lines[:i]
    return lines


def _cut(lines: list[Line], starts: list[bool]) -> list[list[Line]]:
    cuts = [i for i, start in enumerate(starts) if start or i == 0]
    return [lines[start:end] for start, end in pairwise([*cuts, len(lines)])]


def _names_first(group: list[Line]) -> bool:
    text = " ".join(line.text for line in group)
    return len(group) > 1 and bool(NAME_FIRST.match(text)) and like_reference(text)


def _recognised(lines: list[Line]) -> list[ListEntry]:
    """A numbered list on a scan. OCR misreads or loses many labels, so layout cuts it and the numbers are counted."""
    marks = [_MISREAD_LABEL.match(line.text) for line in lines]
    if sum(map(bool, marks[:20])) < min(3, len(lines)):
        return []
    spaced = sum(line.gap for line in lines) > len(lines) / 8
    outdented = [
        any(line.left < o.left - _step(lines) for o in lines[max(0, i - 2) : i + 3] if o.column == line.column)
        for i, line in enumerate(lines)
    ]
    starts = [
        (bool(mark) and (out or not any(outdented))) or (spaced and line.gap)
        for line, mark, out in zip(lines, marks, outdented, strict=True)
    ]
    groups = _cut(lines, starts)
    groups[-1] = _unbroken(groups[-1])
    # What has no label and does not begin with a name is a running head, or specks.
    groups = [group for group in groups if _MISREAD_LABEL.match(group[0].text) or _names_first(group)]
    read = [_MISREAD_LABEL.match(group[0].text) for group in groups]
    # Each label that was read votes for the number of the first entry.
    votes = Counter(int(mark[1]) - i for i, mark in enumerate(read) if mark and mark[1].isdecimal() and i < 8)
    number, found = max(0, max(votes, key=votes.__getitem__, default=1) - 1), []
    for mark, (first, *rest) in zip(read, groups, strict=True):
        stated = int(mark[1]) if mark and mark[1].isdecimal() else 0
        number = stated if number <= stated <= number + 3 else number + 1
        found.append(ListEntry(str(number), [replace(first, text=first.text[mark.end() :]) if mark else first, *rest]))
    return found


def entries(lines: list[Line]) -> list[ListEntry]:
    if not lines:
        return []
    if lines[0].ocr is not None and (found := _recognised(lines)):
        return found
    if labels := _labels(lines):
        found = []
        for start, end in pairwise([*labels, len(lines)]):
            first, *rest = _unbroken(lines[start:end]) if end == len(lines) or not lines[0].page else lines[start:end]
            found.append(ListEntry(labels[start][1], [replace(first, text=first.text[labels[start].end() :]), *rest]))
        return found
    return [
        ListEntry("", group)
        for group in _cut(lines, _one_a_line(lines) or _by_indent(lines) or _by_gaps_or_words(lines))
    ]
