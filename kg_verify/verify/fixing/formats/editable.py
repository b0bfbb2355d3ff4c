"""What the formats share: an entry that can be edited, and edits to a text."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.verify.fixing.amendments import Amendment


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class EditableEntry(NamedTuple):
    reference: Reference
    # Its offsets in the file's text.
    start: int
    end: int
    # Its text with a change made. Raises `CannotFix`.
    edited: Callable[[Amendment], str]
    # The name of each of its fields, with the value as it is written.
    fields: Callable[[], Iterable[tuple[str, str]]]


def applied(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text from `start` to `end`, with edits that do not overlap."""
    pieces = []
    for edit in sorted(edits):
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*pieces, text[start:end]])


def with_identifiers(value: str, change: Amendment, escaped: Callable[[str], str] = str) -> str:
    """A field's value with the right identifiers. The number of a version goes with a wrong arXiv id."""
    for wrong, right in change.identifiers:
        written = r"\\?_".join(map(re.escape, wrong.split("_")))
        value = re.sub(rf"(?i)(?<!\w){written}(?:v\d+)?(?!\w)", escaped(right).replace("\\", r"\\"), value)
    return value


def with_year(date: str, year: str) -> str:
    """A date such as "2015/06/01" in another year."""
    return re.sub(r"\d{4,}", year, date, count=1) if re.search(r"\d{4}", date) else year


def indent_before(text: str, at: int) -> str | None:
    """The line end and the indent that stand just before a position. None if it is not at the start of a line."""
    found = re.search(r"(?:\r\n|\r|\n)[ \t\xa0]*\Z", text[max(0, at - 100) : at])
    return found[0] if found else None
