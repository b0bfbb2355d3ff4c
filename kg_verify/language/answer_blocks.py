"""The paragraphs, bullets, headings and table rows of an answer, with their offsets.

A CommonMark parser gives no offsets within a line, and does not see what chatbots and pasted text have: "•" for a
bullet, a list nested by two spaces under "1.", a table row on its own, or one "Label: value" to a line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_MARKS = re.compile(
    r"""
    (?:[ ]{0,3}>[ ]?)*+ (?P<indent>[ \t\ufeff\xa0]*+)
    (?: (?P<hashes>\#{1,6})(?:[ \t]+|$)
      | (?: (?P<number>\d{1,3}[.)] | \[\^?\d{1,3}\]:?) | (?P<bullet>[-*+•◦▪‣–·]) ) [ \t]+ (?:\[[ xX]\][ ])?
    )?
    """,
    re.VERBOSE,
)
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_RULE = re.compile(r"[-*_=][-*_= ]{2,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]+")
_LINK_TARGET = re.compile(r"\[[^\]]{1,80}\]: +<?https?://\S+")
_CELL = re.compile(r"(?:\\\||[^|])*+(?:\||$)")
# A line that begins or ends so was not merely wrapped.
_OWN_START = re.compile(r"\*\*|__|[A-Z][\w ()/'’-]{0,30}: |[\u2600-\u27bf\U0001f300-\U0001faff]")
_OWN_END = re.compile(r"(?::|\*\*|__|  |\\)$")


@dataclass
class AnswerBlock:
    # A header is a table's first row. A rule is a line across the page, or under a header.
    kind: Literal["paragraph", "bullet", "heading", "row", "header", "rule", "code"]
    start: int
    end: int
    # A heading's level, or how far anything else is indented.
    depth: int = 0
    numbered: bool = False


def cells(text: str, row: AnswerBlock) -> list[tuple[int, int]]:
    """Their offsets, without the bars and spaces around them."""
    found = []
    for cell in _CELL.finditer(text, row.start + text.startswith("|", row.start), row.end):
        if cell[0]:
            inside = cell[0].removesuffix("|")
            start = cell.start() + len(inside) - len(inside.lstrip())
            found.append((start, start + len(inside.strip())))
    return found


def _block(text: str, line_start: int, line_end: int) -> AnswerBlock:
    """What a line is, when seen alone."""
    marks = _MARKS.match(text, line_start, line_end)
    assert marks
    indent = len(marks["indent"].expandtabs(4))
    if _RULE.fullmatch(text, marks.end("indent"), line_end):
        return AnswerBlock("rule", marks.end("indent"), line_end)
    if marks["hashes"]:
        return AnswerBlock("heading", marks.end(), line_end, len(marks["hashes"]))
    if marks["number"] or marks["bullet"]:
        return AnswerBlock("bullet", marks.end(), line_end, indent, bool(marks["number"]))
    is_row = text.startswith("|", marks.end()) and text.count("|", marks.end(), line_end) > 1
    return AnswerBlock("row" if is_row else "paragraph", marks.end(), line_end, indent)


def _goes_on(text: str, before: AnswerBlock, line: AnswerBlock) -> bool:
    """Whether the line is more of the block on the line before."""
    if line.kind != "paragraph" or before.kind not in ("paragraph", "bullet"):
        return False
    if text[line.start].islower():
        return True
    if before.kind == "bullet" and line.depth <= before.depth:
        return False
    ending = text[max(before.start, before.end - 2) : before.end + 2].partition("\n")[0].rstrip("\r")
    return not (_OWN_END.search(ending) or _OWN_START.match(text, line.start) or "|" in text[line.start : line.end])


def _lines(text: str) -> Iterator[AnswerBlock | None]:
    """A block for each line, one for all the lines of a piece of code, and None for a blank line."""
    code, fence = None, ""
    for line in _LINE.finditer(text):
        block = _block(text, line.start(), line.start() + len(line[0].rstrip()))
        written = text[block.start : block.end]
        if code:
            code.end = block.end if written else code.end
            if written.startswith(fence) and not written.strip(fence[0]):
                yield code
                code = None
        elif opening := _FENCE.match(written):
            code, fence = AnswerBlock("code", block.start, block.end, block.depth), opening[0]
        else:
            yield block if written not in ("", "-", "*") and not _LINK_TARGET.fullmatch(written) else None
    if code:
        yield code


def blocks(text: str) -> list[AnswerBlock]:
    found: list[AnswerBlock] = []
    before = None
    in_table = False
    for line in _lines(text):
        if line is None:
            before, in_table = None, False
            continue
        written = text[line.start : line.end]
        if line.kind != "code" and _TABLE_RULE.fullmatch(written):
            if before and not in_table and "|" in text[before.start : before.end]:
                before.kind = "header"
            in_table = True
            continue
        if in_table and line.kind == "paragraph" and "|" in written:
            line.kind = "row"
        if before and before.kind == "paragraph" and line.kind == "rule" and _is_underlined(text, before, written):
            before.kind, before.depth = "heading", 1 if written[0] == "=" else 2
        elif before and _goes_on(text, before, line):
            before.end = line.end
        else:
            found.append(line)
            before = line
    return found


def _is_underlined(text: str, paragraph: AnswerBlock, rule: str) -> bool:
    return rule[0] in "=-" and text[paragraph.end - 1] not in ".!" and "\n" not in text[paragraph.start : paragraph.end]
