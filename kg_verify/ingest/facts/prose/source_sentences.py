"""Cuts a document into the sentences that are read for triples."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kg_verify.language import splitting

# Text with a longer line than this is not wrapped.
_LONG_LINE = re.compile(r"(?m)^.{141}")
_LINE_END = re.compile(r"(?<=\S)[ \t]*\n\s*(?=[A-Z=])")
_LONGEST_HEADING = 40
_WRAPPED_LINE = re.compile(r"(?m)^[^#\n].*\n(?=[^\W\d])")
# A line is full from this share of the widest one, and this many characters.
_FULL, _NARROWEST = 0.8, 50
# Copied text may have footnote marks after a full stop, or no space.
_HIDDEN_END = re.compile(r"(?<=\.)(?:\[\w+\])+\s*(?=[A-Z])|(?<=[a-z\d]{3}\.)(?=[A-Z][a-z]* )")
# A line that ends so, or a short one with a verb or a full stop, is part of a sentence.
_OPEN_END = re.compile(r"(?:,|\b[a-z]{1,4})$")
_RUNS_ON = re.compile(rf"{_OPEN_END.pattern}|\b(?:is|are|was|were|has|had|[a-z]+ed)\b|\. ")
_FIRST_WORD = re.compile(r"[A-Z]\w+")
# In characters.
_NEARBY = 3000


def _unwrapped(text: str) -> str:
    """With a space for each line end that is only there because the line was full."""
    width = max((len(line[0]) for line in _WRAPPED_LINE.finditer(text)), default=0)
    least = max(_FULL * width, _NARROWEST)
    return _WRAPPED_LINE.sub(lambda line: f"{line[0][:-1]} " if len(line[0]) >= least else line[0], text)


def _by_full_stops(text: str) -> Iterator[tuple[int, int]]:
    for start, end in splitting.sentences(text):
        for gap in _HIDDEN_END.finditer(text, start, end):
            yield start, gap.start()
            start = gap.end()
        yield start, end


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """With headings and the items of lists apart. In text that is wrapped, only a short line is one of those."""
    wrapped = not _LONG_LINE.search(text)
    text = _unwrapped(text) if wrapped else text
    for start, end in _by_full_stops(text):
        for gap in _LINE_END.finditer(text, start, end):
            line = text[max(0, gap.start() - _LONGEST_HEADING - 1) : gap.start()].rpartition("\n")[2]
            is_heading = len(line) <= _LONGEST_HEADING and not _RUNS_ON.search(line)
            if is_heading or not (wrapped or _OPEN_END.search(line)):
                yield start, gap.start()
                start = gap.end()
        yield start, end


def opens_with_name(text: str, start: int) -> bool:
    """Whether a sentence's first word also has its capital inside a sentence nearby."""
    word = _FIRST_WORD.match(text, start)
    if word is None:
        return False
    nearby = text[max(0, start - _NEARBY) : start + _NEARBY]
    parts = pairwise(nearby.split(f" {word[0]}"))
    return any(before[-1:].islower() and not after[:1].isalnum() for before, after in parts)
