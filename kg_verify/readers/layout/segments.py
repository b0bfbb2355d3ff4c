"""Cuts a list's lines into entries: by labels, else by indents, else by gaps, else by their words."""

import re
from collections import Counter
from itertools import groupby, pairwise

from kg_verify.readers.layout import labels
from kg_verify.readers.layout.entry_signs import PLAIN_START
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference
from kg_verify.readers.layout.list_entry import ListEntry, cut, indent_step, is_above

# A line that ends with a word, a comma or an open bracket, and not with an address.
_MID_SENTENCE = re.compile(r"(?:^| )(?:[^\W\d_]+[,:-]?|\(\w+)$")
# How an entry begins that has a rule for its authors, be it text or drawn: "———. 2019", ", “Title".
_RULE_FIRST = re.compile(r"[—―⸺⸻_–-]{2}|—[.,]|[,.] [“\"(\w]")
# In a style that has "Smith, J. (2019). Title", such an entry may begin with its year.
_DATE_AFTER_NAMES = re.compile(r"(?:(?:[^\sa-z\d]\S*|[a-z]{1,3}\.?) ){2,40}\(?\d{4}[a-z]?[).]")
_DATE_FIRST = re.compile(r"(?:\(\d{4}[a-z]?\)[.,:]?|\d{4}[a-z]?\.) [“\"‘A-Z]\S* [a-z]")
_CLOSING_NUMBERS = re.compile(r"(?:\d[-–]\d+|, \d{4}\))\.$")
_IDENTIFIERS = ("10.", "http", "doi", "arXiv")
# How many of a list's first lines show whether it has indents.
_SAMPLE = 60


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


def _indent(lines: list[Line], step: float) -> float | None:
    """How far right of an entry's first line its others begin: negative if the first is the indented one."""
    sample = lines[:_SAMPLE]
    shifted = [(a, b) for a, b in pairwise(sample) if a.column == b.column and step < abs(b.left - a.left) < 16 * step]
    if len(shifted) < len(sample) / 8:
        return None
    [(steps, _)] = Counter(round(abs(b.left - a.left) / step) for a, b in shifted).most_common(1)
    # Entries begin at the margin where the names are. Failing that, the list's first line shows it.
    pairs = [sorted(pair, key=lambda line: line.left) for pair in shifted]
    names = sum(bool(NAME_FIRST.match(outer.text)) - bool(NAME_FIRST.match(inner.text)) for outer, inner in pairs)
    hangs = names > 0 if abs(names) > len(pairs) / 4 else pairs[0][0] is shifted[0][0]
    return steps * step if hangs else -steps * step


def _margins(lines: list[Line], indent: float, step: float) -> Counter[tuple[int, int]]:
    """Votes for (column, where its entries begin), from neighbouring lines that are one indent apart."""
    votes = Counter[tuple[int, int]]()
    for a, b in pairwise(lines):
        shift = b.left - a.left
        if a.column == b.column and abs(abs(shift) - abs(indent)) <= step:
            first_line = a if shift * indent > 0 else b
            votes[a.column, round(first_line.left)] += 1
    return votes


def _margins_of_column(block: list[Line], margins: Counter[tuple[int, int]], indent: float, step: float) -> list[int]:
    """The column's own margin, or else those of the others. If no line fits them, its leftmost line gives one."""
    own = [left for (column, left), _ in margins.most_common() if column == block[0].column]
    lefts = own[:1] or [left for _, left in margins]
    offsets = (line.left - left for line in block for left in lefts)
    if any(min(abs(offset), abs(offset - indent)) <= step for offset in offsets):
        return lefts
    return [round(min(line.left for line in block))]


def _by_indent(lines: list[Line]) -> list[bool] | None:
    """Which lines begin an entry, if the list has two margins."""
    step = indent_step(lines)
    indent = _indent(lines, step)
    if indent is None:
        return None
    margins = _margins(lines, indent, step)
    starts = []
    for _, group in groupby(lines, key=lambda line: line.column):
        block = list(group)
        lefts = _margins_of_column(block, margins, indent, step)
        for line in block:
            # Only a line at the indent goes on with the entry before it. One at neither margin does not.
            wrapped = any(abs(line.left - left - indent) < abs(indent) / 2 for left in lefts)
            starts.append(not wrapped)
    return _with_gaps(lines, starts)


def _with_gaps(lines: list[Line], starts: list[bool]) -> list[bool]:
    """Where gaps part the entries, one at the indent is an entry too. A drawn rule stands for its authors."""
    marked = sum(line.gap and start for line, start in zip(lines, starts, strict=True))
    if not lines[0].page or marked < 0.7 * sum(starts) or marked < 0.6 * sum(line.gap for line in lines):
        return starts
    ended = [False, *(line.text.endswith(".") for line in lines)]
    return [start or (line.gap and after_stop) for line, start, after_stop in zip(lines, starts, ended, strict=False)]


def _one_a_line(lines: list[Line]) -> list[bool] | None:
    """A list in which hardly any reference is wrapped. In typed text, none is."""
    begun = (line.text for line in lines if NAME_FIRST.match(line.text) or line.text.startswith(_IDENTIFIERS))
    mostly_whole = sum(map(like_reference, begun)) >= 0.7 * len(lines)
    if lines[0].page:
        finished = [line.text.endswith(".") and dated(line.text) for line in lines]
        is_so = mostly_whole and len(lines) > 5 and sum(finished) >= 0.7 * len(lines)
        return [True, *finished[:-1]] if is_so else None
    unwrapped = sum(len(line.text) > 200 for line in lines) > len(lines) / 10
    return [True] * len(lines) if unwrapped or mostly_whole else None


def _by_gaps_or_words(lines: list[Line]) -> list[bool]:
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    spaced = sum(line.gap for line in lines[1:]) >= len(lines) / 10
    starts = [True]
    # Whether the entry so far has its date, without which it is not complete.
    seen_date = dated(lines[0].text)
    for previous, line in pairwise(lines):
        if spaced and line.column == previous.column:
            # The gap may have been forgotten.
            after_short = line.page and previous.right - previous.left < 0.6 * width
            plain_start = seen_date and after_short and _follows(previous, line, width) and dated(line.text)
            starts.append(line.gap or bool(plain_start))
        else:
            starts.append(seen_date and (line.gap or _follows(previous, line, width)))
        seen_date = dated(line.text) or (seen_date and not starts[-1])
    return starts


def _runs_on(previous: Line, line: Line) -> bool:
    """Whether a line on a page goes on with the sentence above it, though its place suggests a new entry."""
    if not is_above(previous, line) or NAME_FIRST.match(line.text) or not _MID_SENTENCE.search(previous.text):
        return False
    if line.text[0].islower() or line.text[0] == ")":
        return True
    # An organisation's name is followed by the year.
    return not line.gap and not dated(line.text[:80])


def _hangs_deeper(line: Line, first: Line) -> bool:
    """Whether a line goes on with the entry that `first` begins, though at another indent than the list's usual one."""
    indented = line.column == first.column and first.size < line.left - first.left < 5 * first.size
    # After a drawn rule, an entry begins with its co-authors, its year or its title.
    return (
        indented
        and not line.gap
        and not re.match(r"\W{1,5} |[“\"]|and |\d{4} |.{0,40}\b\d{4}[a-z]?[).]", line.text, re.I)
    )


def _is_next_author(previous: Line, line: Line, first: Line) -> bool:
    """Whether names follow an entry's last pages, at the margin of its `first` line. A column may lose its indents."""
    at_margin = line.column == first.column and abs(line.left - first.left) < line.size / 3
    return at_margin and bool(_CLOSING_NUMBERS.search(previous.text) and PLAIN_START.match(line.text))


def _mended_on_page(lines: list[Line], starts: list[bool]) -> list[bool]:
    """The starts, corrected where a line's words or a wide gap are surer than its indent."""
    has_date_after_names = _DATE_AFTER_NAMES.match(" ".join(line.text for line in lines[:3]))
    mended, first = starts[:1], lines[0]
    # Whether the entry so far has its date, without which it is not complete.
    seen_date = dated(lines[0].text)
    for (previous, line), start in zip(pairwise(lines), starts[1:], strict=True):
        far_below = line.gap and line.baseline - previous.baseline > 3 * line.size and previous.text[-1] not in ",-"
        without_authors = _RULE_FIRST.match(line.text) or (has_date_after_names and _DATE_FIRST.match(line.text))
        with_coauthor = line.text.startswith("and ") and _CLOSING_NUMBERS.search(previous.text)
        same_authors = (without_authors or with_coauthor) and seen_date and previous.text.endswith(".")
        runs_on = _runs_on(previous, line) or _hangs_deeper(line, first)
        mended.append(
            bool(far_below or same_authors or _is_next_author(previous, line, first)) or (start and not runs_on)
        )
        first = line if mended[-1] else first
        seen_date = dated(line.text) or (seen_date and not mended[-1])
    return mended


def entries(lines: list[Line]) -> list[ListEntry]:
    if not lines:
        return []
    if labelled := labels.labelled_entries(lines):
        return labelled
    if lines[0].page:
        starts = _mended_on_page(lines, _by_indent(lines) or _one_a_line(lines) or _by_gaps_or_words(lines))
    else:
        starts = _one_a_line(lines) or _by_indent(lines) or _by_gaps_or_words(lines)
    return [ListEntry("", group) for group in cut(lines, starts)]
