"""A table's row as words that can be read without the table."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from kg_verify.language import answer_headings, inline_marks

# Over a first column that names attributes, and over the column of their values.
_ATTRIBUTES = re.compile(r"(?i)(?:attribute|property|field|fact|feature|aspect|category|item|detail|metric|key|)s?")
_VALUES = re.compile(r"(?i)(?:value|detail|information|info|description|data|answer|fact|)s?")
_COUNTER = re.compile(r"(?i)#|no\.?|nr\.?")
_EMPTY = re.compile(r"(?i)\W*(?:n/a|unknown)?\W*")


class RowWords(NamedTuple):
    start: int
    end: int
    words: str
    # Its column's header, if that is what it is about.
    subject: str = ""


def header(text: str, cells: list[tuple[int, int]]) -> list[str]:
    return [inline_marks.words(text[start:end]).strip("*: ") for start, end in cells]


def _labelled(label: str, value: str) -> str:
    return f"{label.strip('*: ')}: {value}" if label else value


def read(
    text: str, row: tuple[int, int], cells: list[tuple[int, int]], names: list[str], has_heading: bool
) -> Iterator[RowWords]:
    """`names` are the headers, if the table has any. Where each column is a subject, each cell stands alone."""
    values = [inline_marks.words(text[start:end]) for start, end in cells]
    if len(values) > 1 and names and _COUNTER.fullmatch(names[0]):
        values, cells, names = values[1:], cells[1:], names[1:]
    first = values[0] if values else ""
    lists_attributes = len(names) > 1 and _ATTRIBUTES.fullmatch(names[0])
    if len(values) == 2 and ((lists_attributes and _VALUES.fullmatch(names[1])) or (has_heading and not names)):
        yield RowWords(*row, _labelled(first, values[1]))
    elif lists_attributes and len(values) <= len(names) and (names[0] or answer_headings.is_attribute(first)):
        for cell, name, value in zip(cells[1:], names[1:], values[1:], strict=False):
            if not _EMPTY.fullmatch(value):
                yield RowWords(*cell, _labelled(first, value), name)
    else:
        pairs = zip_longest(names[1:], values[1:], fillvalue="")
        rest = "; ".join(_labelled(name, value) for name, value in pairs if not _EMPTY.fullmatch(value))
        yield RowWords(*row, " — ".join(filter(None, (first, rest))))
