"""Cuts a list's lines into entries at their numbers, keys or bullets, also where some are lost or misread."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference
from kg_verify.readers.layout.list_entry import ListEntry, cut, indent_step, is_above, unbroken

_NUMBERED = [
    re.compile(pattern)
    for pattern in (
        r"(?:[-*•] )?\**[\[［]\^?[A-Z]?\s?(\d{1,4})\s?[\]］]\**:?\s*",  # "[12]", "- **[S12]**", "[^12]:"
        r"\**(\d{1,4})\s?\\?[.)]\**(?:\s+|$|(?=[^\d\s]))",  # "12.", "12)"
        r"[(<](\d{1,4})[)>]\s*",  # "(12)", "<12>"
        r"(\d{1,4})(?:\s+|$|(?=[A-Z][a-z.]|\(a\)))",  # "12 Smith", "12Smith", "12(a)"
    )
]
# Labels that do not count: a key such as "[Smi20]", a bullet, and an endnote's "iv".
_MARKED = [
    re.compile(r"\[([^\W\d][^\]]{0,40})\]\s+(?!\()"),
    re.compile(r"[-*•+]()\s+"),
    re.compile(r"([ivx]{1,6}) (?=[A-Z])"),
]
# A number as OCR may read it: "[12]", "{12|", "lO.".
_MISREAD_LABEL = re.compile(r"[\[({|]?(\d{1,3}|[\dlLItOS]{2}|(?=\.))\s?[\])}|.,]+\s+")
# How far a number may jump ahead.
_LARGEST_GAP = 5
# A number from here on is a year, and no label.
_EARLIEST_YEAR = 1500


def style(line: Line) -> int | None:
    """Which way of writing a number a line begins with."""
    return next((style for style, pattern in enumerate(_NUMBERED) if pattern.match(line.text)), None)


def _matching(lines: list[Line], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    matches = (pattern.match(line.text) for line in lines)
    return {i: match for i, match in enumerate(matches) if match}


def _continues(number: int, last: int, ahead: list[int], *, indented: bool, may_repeat: bool) -> bool:
    """Whether a number is the list's next label. `ahead` are the next few numbers that begin a line."""
    # A wrapped line may begin with a number too, but it is indented, or the true one follows.
    if number == last + 1:
        return not indented or number not in ahead
    if indented or last + 1 in ahead:
        return False
    small_jump = last < number <= last + _LARGEST_GAP
    counts_on = number < _EARLIEST_YEAR and number + 1 in ahead[:1]
    return small_jump or counts_on or (may_repeat and number in (1, last))


def _numbered(lines: list[Line], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """The lines that carry the list's numbers, which count upwards."""
    marks = list(_matching(lines, pattern).items())
    found: dict[int, re.Match[str]] = {}
    last = None
    previous = lines[0]
    for at, (i, match) in enumerate(marks):
        number, line = int(match[1]), lines[i]
        if last is None:
            # A year is no label, unless it has square brackets.
            fits = number <= 1 or (i == 0 and (number < _EARLIEST_YEAR or line.text.startswith("[")))
        else:
            ahead = [int(other[1]) for _, other in marks[at + 1 : at + 4]]
            indented = line.column == previous.column and line.left > previous.left + 2 * indent_step(lines)
            # Typed text may repeat a number, as Markdown does with "1.".
            may_repeat = not lines[0].page and line.text != previous.text
            fits = _continues(number, last, ahead, indented=indented, may_repeat=may_repeat)
        if fits:
            found[i] = match
            last, previous = number, line
    return found


def _labels(lines: list[Line]) -> dict[int, re.Match[str]]:
    """The labels by line, in the style that finds the most and begins near the list's start."""
    options = [_numbered(lines, pattern) for pattern in _NUMBERED]
    # In typed text, an indented bullet belongs to the entry above it.
    margin = float("inf") if lines[0].page else min(line.left for line in lines) + 1
    for pattern in _MARKED:
        options.append({i: match for i, match in _matching(lines, pattern).items() if lines[i].left < margin})
    early = [found for found in options if found and (min(found) == 0 or (min(found) < 12 and len(found) > 2))]
    return max(early, key=len, default={})


def _names_first(group: list[Line]) -> bool:
    text = " ".join(line.text for line in group)
    return bool(NAME_FIRST.match(text)) and like_reference(text)


def _outdented(lines: list[Line]) -> list[bool]:
    """Which lines begin further left than one of the two above or below them."""
    step = indent_step(lines)
    found = []
    for i, line in enumerate(lines):
        around = lines[max(0, i - 2) : i + 3]
        found.append(any(line.left < other.left - step for other in around if other.column == line.column))
    return found


def _starts_on_scan(lines: list[Line], labelled: list[bool]) -> list[bool]:
    """An entry begins at a label, which in a list with indents must stand out to the left, or after a gap."""
    spaced = sum(line.gap for line in lines) > len(lines) / 8
    outdented = _outdented(lines)
    flush = not any(outdented)
    return [
        (has_label and (stands_out or flush)) or (spaced and line.gap)
        for line, has_label, stands_out in zip(lines, labelled, outdented, strict=True)
    ]


def _counted(labels: list[re.Match[str] | None]) -> list[int]:
    """A number for each entry: its label's where that is plausible, and otherwise the next."""
    read = {i: int(label[1]) for i, label in enumerate(labels) if label and label[1].isdecimal()}
    # Each of the first labels votes for the number of the first entry.
    votes = Counter(stated - i for i, stated in read.items() if i < 8)
    first = max(votes, key=votes.__getitem__, default=1)
    number = max(0, first - 1)
    numbers = []
    for i in range(len(labels)):
        stated = read.get(i, 0)
        number = stated if number <= stated <= number + 3 else number + 1
        numbers.append(number)
    return numbers


def _recognised(lines: list[Line]) -> list[ListEntry]:
    """A numbered list on a scan. OCR misreads or loses many labels, so layout cuts it and the numbers are counted."""
    labelled = [bool(_MISREAD_LABEL.match(line.text)) for line in lines]
    if sum(labelled[:20]) < min(3, len(lines)):
        return []
    groups = cut(lines, _starts_on_scan(lines, labelled))
    groups[-1] = unbroken(groups[-1])
    # What has no label and does not begin with a name is a running head, or specks.
    groups = [group for group in groups if _MISREAD_LABEL.match(group[0].text) or (group[1:] and _names_first(group))]
    labels = [_MISREAD_LABEL.match(group[0].text) for group in groups]
    return [
        ListEntry(str(number), group, label.end() if label else 0)
        for number, label, group in zip(_counted(labels), labels, groups, strict=True)
    ]


def _without_foreign_columns(group: list[Line], following: Line) -> list[Line]:
    """An entry that goes on elsewhere, without what lies between: only the lines above the next label are its own."""
    own = list(takewhile(lambda line: line.column == group[0].column, group))
    start = len(group)
    while start > len(own) and is_above(group[start - 1], group[start] if start < len(group) else following):
        start -= 1
    between = group[len(own) : start]
    # The entry may end at the top of a column that holds nothing else of the list.
    unfinished = start == len(group) and not (own[-1].text.endswith(".") and any(dated(line.text) for line in own))
    return [*unbroken(own + between if unfinished else own), *group[start:]]


def _unlabelled_starts(group: list[Line], indent: float) -> list[int]:
    """The lines of an entry on a page that stand at its label's margin, where the list's other lines are indented."""
    margin = group[0]
    return [
        i
        for i, line in enumerate(group)
        if i and indent and line.column == margin.column and abs(line.left - margin.left) < indent / 2
    ]


def _usual_indent(groups: list[list[Line]]) -> float:
    """How far right of their label nearly all the entries' second lines begin, or 0."""
    shifts = sorted(b.left - a.left for a, b, *_ in filter(lambda g: len(g) > 1, groups) if a.column == b.column)
    least = shifts[len(shifts) // 4] if shifts else 0
    return least if least > 0.5 * groups[0][0].size else 0


def _is_whole(lines: list[Line]) -> bool:
    return any(dated(line.text) for line in lines) and not lines[-1].text.endswith((",", ";", "-"))


def _with_lost_labels(entries: list[ListEntry]) -> list[ListEntry]:
    """Parts the entries on a page that have swallowed another, whose number is lost or misread."""
    indent = _usual_indent([entry.lines for entry in entries])
    found = []
    for entry, following in zip(entries, [*entries[1:], None], strict=True):
        starts = _unlabelled_starts(entry.lines, indent)
        labels = [""] * len(starts)
        counted = following and entry.label.isdecimal() and following.label.isdecimal()
        if following and counted and int(following.label) == int(entry.label) + len(starts) + 1:
            labels = [str(int(entry.label) + step) for step in range(1, len(starts) + 1)]
        else:
            starts = [i for i in starts if _is_whole(entry.lines[:i]) and _names_first(entry.lines[i:])]
        parts = [entry.lines[start:end] for start, end in pairwise([0, *starts, len(entry.lines)])]
        found.append(entry._replace(lines=parts[0]))
        for label, part in zip(labels, parts[1:], strict=False):
            misread = _MISREAD_LABEL.match(part[0].text) if label else None
            found.append(ListEntry(label, part, misread.end() if misread else 0))
    return found


def _by_labels(lines: list[Line]) -> list[ListEntry]:
    labels = _labels(lines)
    found = []
    for start, end in pairwise([*labels, len(lines)]):
        group = lines[start:end]
        # On a page, other text follows only the last entry of a column. In typed text it may follow any.
        if end == len(lines) or not lines[0].page:
            group = unbroken(group)
        elif lines[end].column != group[0].column:
            group = _without_foreign_columns(group, lines[end])
        found.append(ListEntry(labels[start][1], group, labels[start].end()))
    return _with_lost_labels(found) if found and lines[0].page else found


def labelled_entries(lines: list[Line]) -> list[ListEntry]:
    """None if the list has no labels."""
    scanned = lines[0].ocr is not None
    return max(_by_labels(lines), _recognised(lines) if scanned else [], key=len)
