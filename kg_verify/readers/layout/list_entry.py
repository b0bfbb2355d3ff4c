"""An entry of a list as its lines, and how lines stand to one another."""

from itertools import pairwise
from typing import NamedTuple

from kg_verify.readers.layout.lines import Line, dated


class ListEntry(NamedTuple):
    label: str
    lines: list[Line]
    # How many characters of the first line the label takes.
    start: int = 0

    @property
    def texts(self) -> list[str]:
        return [self.lines[0].text[self.start :], *(line.text for line in self.lines[1:])]

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def hanging(self) -> float | None:
        """How far its second line is indented, if it has one in the same column."""
        first, *rest = self.lines
        return rest[0].left - first.left if rest and rest[0].column == first.column else None

    @property
    def page(self) -> int:
        """The page that it ends on, from 0."""
        return (self.lines[-1].page or 1) - 1


def is_set_otherwise(entry: ListEntry, listed: list[ListEntry]) -> bool:
    """Whether an entry's lines are flush, as a paragraph's are, though those of a list's last entries hang."""
    least = entry.lines[0].size / 2
    indents = [other.hanging for other in listed[-8:] if other.hanging is not None]
    hangs = len(indents) > 2 and sum(indent > least for indent in indents) > 0.7 * len(indents)
    return hangs and entry.hanging is not None and abs(entry.hanging) < least


def indent_step(lines: list[Line]) -> float:
    """The least shift that counts as an indent."""
    return 0.35 * lines[0].size or 0.5


def is_above(line: Line, below: Line) -> bool:
    """Whether a line on a page stands directly above another, in the same type and at its margin or indent."""
    return (
        line.column == below.column
        and 0 < below.baseline - line.baseline < 2.6 * below.size
        and abs(line.size - below.size) < 0.1 * below.size
        and abs(line.left - below.left) < 5 * below.size
    )


def cut(lines: list[Line], starts: list[bool]) -> list[list[Line]]:
    cuts = [i for i, start in enumerate(starts) if start or i == 0]
    return [lines[start:end] for start, end in pairwise([*cuts, len(lines)])]


def unbroken(lines: list[Line]) -> list[Line]:
    """A labelled entry without the text that merely follows it."""
    for i, (previous, line) in enumerate(pairwise(lines), 1):
        moved_on = line.column != previous.column and previous.text.endswith(".") and dated(previous.text)
        if moved_on or (line.gap and len(previous.text) > 6 and (line.page or line.left <= lines[0].left)):
            return lines[:i]
    return lines
