"""Cuts an answer into sentences, with no model."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 1500
QUOTED = re.compile(
    r'"[^"\n]+"|“[^“”\n]+”|(?<!\w)[‘\'](?:[^\n‘’\']|(?<=\w)[’\'](?=\w))+[’\'](?!\w)|\*{1,2}[^*\s][^*\n]*\*{1,2}'
)
_BLOCK = re.compile(
    r"(?m)^[ \t]*(?:(?:[-*•>]|#+|\d{1,3}[.)])[ \t]+)?(\S.*(?:\n(?![ \t]*(?:[-*•#>|]|\d{1,3}[.)] |$)).*)*)"
)
# "[1, 2]", "[^3]", "【3†source】"
CITATION_MARK = r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,20}\]|【[^【】\n]{1,80}】|\[citation needed\]"
_END = re.compile(
    rf"""
      (?<![.!?]) (?P<stop>[.!?]++) (?P<closing>["”’')\]*_]*+) (?:[ ]?(?-x:{CITATION_MARK})){{0,20}}+
      (?= \s++ (?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]{{1,4}}\s*+)? ["“‘'*_(\[]*+
          (?:[^\W_a-z] | [a-z]{{1,12}}[A-Z\d][a-z]) )                # Also "fastText" and "word2vec"
    | [。！？]
    | (?<=[^\s,]) \n (?=[A-Z][a-z]*[ ](?:\w+[ ]){{0,3}}(?:is|was|has)[ ])
    """,
    re.VERBOSE,
)
# Abbreviations that stand before a name, before a number, and at a name's end, where the sentence may end too.
_BEFORE_NAME = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|Mt|Gen|Sen|Gov|Rev|Lt|Col|Capt|vs?|cf|e\.g|i\.e)$")
_BEFORE_NUMBER = re.compile(r"\b(?:[Nn]o|[Vv]ol|pp?|ca?|[bd]|approx|est|Fig|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)$")
_NAME_END = re.compile(r"\b(?:Jr|Sr|Inc|Ltd|Co|Corp|Bros|U\.S|U\.K|U\.S\.A|D\.C|War I)$|(?<=[a-z] )[A-Z]$")
_UNIT_END = re.compile(r"(?:°|\d )[CFK]$")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|St|al|Proc|Conf|Int|Vol)$")
_LONGEST_ABBREVIATION = 7
_NUMBER = re.compile(r"\s+\d")
_OPENER = re.compile(
    r"""\s+(?: (?:The|It|Its|She|They|His|Her|Their|This|These|That|There|In|An?|After|During|When|Since|But)[ ]
             | He[ ](?!and\b|et\b|[&(]) | It['’]s | (?:However|Today|Later|Also|Meanwhile), )""",
    re.VERBOSE,
)
_NAME_AND_VERB = re.compile(r"\s+(?:[A-Z][\w-]{1,30} ){1,3}(?:is|was|are|were|has|had|died) ")
_VERB = re.compile(r" (?:is|was|are|were|has|had|[a-z]{2,20}ed) ")
_CLAUSE_LINK = re.compile(r"(?i)\b(?:who|which|that|when|while|after|before|because|and|but|said)\b")
_LINE, _LONG_LINE = re.compile(r".+"), re.compile(r"(?m)^.{141}")
_PIECE = re.compile(r"(?s)\S(?:.{0,700}\S(?=\s*\Z)|.{200,700}[.;](?=\s)|.{0,700}\S(?=\s)|.{0,700})")


def _ends_sentence(text: str, start: int, end: re.Match[str]) -> bool:
    """Whether the mark ends the sentence that began at `start`, and not an abbreviation or a title in it."""
    stop, after = end.start(), end.end()
    if end["closing"] and end["stop"] != "." and text.startswith(" (", after):
        return False
    if end[0] != ".":
        return True
    word_start = max(0, stop - _LONGEST_ABBREVIATION)
    if _BEFORE_NAME.search(text, word_start, stop):
        return False
    if _BEFORE_NUMBER.search(text, word_start, stop) and _NUMBER.match(text, after):
        return False
    if _UNIT_END.search(text, word_start, stop):
        return True
    if _NAME_END.search(text, word_start, stop):
        # "She moved to the U.S. Acme was founded later", but not "The man who led the U.S. Army was born here".
        before = text[max(start, stop - LONGEST_SENTENCE) : stop]
        is_whole = _NAME_AND_VERB.match(text, after) and _VERB.search(before) and not _CLAUSE_LINK.search(before)
        return bool(is_whole or _OPENER.match(text, after))
    return not _ABBREVIATION.search(text, word_start, stop) or bool(_OPENER.match(text, after))


def in_paragraph(text: str, start: int, limit: int) -> Iterator[tuple[int, int]]:
    """The offsets of the sentences between two offsets."""
    quoted = {at for quote in QUOTED.finditer(text, start, limit) for at in range(quote.start(), quote.end() - 1)}
    for end in _END.finditer(text, start, limit):
        last = max(end.end("closing"), end.start() + 1) - 1
        if end.end() > start and last not in quoted and _ends_sentence(text, start, end):
            yield start, start + len(text[start : end.end()].rstrip())
            start = end.end()
            while start < limit and text[start].isspace():
                start += 1
    if rest := text[start:limit].rstrip():
        yield start, start + len(rest)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence's offsets, without the marks of Markdown's lists and headings."""
    for block in _BLOCK.finditer(text):
        yield from in_paragraph(text, *block.span(1))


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
