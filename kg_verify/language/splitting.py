"""Cuts an answer into sentences, with no model."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 1500
QUOTED = re.compile(
    r'"[^"\n]+"|“[^”\n]+”|(?<!\w)[‘\'](?:[^\n’\']|(?<=\w)[’\'](?=\w))+[’\'](?!\w)|\*{1,2}[^*\s][^*\n]*\*{1,2}'
)
_BLOCK = re.compile(
    r"(?m)^[ \t]*(?:(?:[-*•>]|#+|\d{1,3}[.)])[ \t]+)?(\S.*(?:\n(?![ \t]*(?:[-*•#>|]|\d{1,3}[.)] |$)).*)*)"
)
_END = re.compile(
    r"[.!?]+[\"”’')\]]*(?=\s+[\"“‘'*(]*[^\W_a-z])|[。！？]|(?<=[^\s,])\n(?=[A-Z][a-z]* (?:\w+ ){0,3}(?:is|was|has) )"
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|No|vs|al|e\.g|i\.e|Proc|Vol))$"
)
_LINE, _LONG_LINE = re.compile(r".+"), re.compile(r"(?m)^.{141}")
_PIECE = re.compile(r"(?s)\S(?:.{0,700}\S(?=\s*\Z)|.{200,700}[.;](?=\s)|.{0,700}\S(?=\s)|.{0,700})")
_OPENER = re.compile(r"\s+(?:The|It|Its|He|She|They|His|Her|Their|This|In|An?) ")


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence's offsets, without the marks of Markdown's lists and headings."""
    for block in _BLOCK.finditer(text):
        start, limit = block.span(1)
        quoted = {at for quote in QUOTED.finditer(text, start, limit) for at in range(quote.start(), quote.end() - 1)}
        for end in _END.finditer(text, start, limit):
            shortened = end[0] == "." and _ABBREVIATION.search(text, max(0, end.start() - 6), end.start())
            if end.end() > start and end.end() - 1 not in quoted and (not shortened or _OPENER.match(text, end.end())):
                yield start, start + len(text[start : end.end()].rstrip())
                start = end.end()
                while start < limit and text[start].isspace():
                    start += 1
        if rest := text[start:limit].rstrip():
            yield start, start + len(rest)


def _lines(text: str, start: int, end: int, wrapped: bool) -> Iterator[tuple[int, int]]:
    """A sentence's lines, but for those that were only wrapped."""
    for line in _LINE.finditer(text, start, end):
        goes_on = text[line.end() : line.end() + 20].lstrip()[:1].islower() or (wrapped and len(line[0]) > 40)
        if line.end() == end or not goes_on:
            yield start, line.end()
            start = line.end() + 1


def passages(text: str) -> Iterator[tuple[int, int]]:
    """A source's sentences, with its headings and its tables' rows apart, and none too long for a model."""
    wrapped = not _LONG_LINE.search(text)
    for sentence in sentences(text):
        for start, end in _lines(text, *sentence, wrapped):
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end) if re.search(r"\w", piece[0]))
