"""Finds the reference lists in typed text: plain text, Markdown, and the paragraphs of a Word file."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from kg_verify.model import Paper, Reference
from kg_verify.readers import freetext
from kg_verify.readers.layout import lists
from kg_verify.readers.layout.lines import NAME_FIRST, Line, heads_list, heads_other, is_prose, like_reference


def _sections(lines: list[Line]) -> Iterator[list[Line]]:
    for i, line in enumerate(lines):
        if heads_list(line.text):
            rest = (lines[j] for j in range(i + 1, len(lines)))
            # A heading inside the list, such as "Books", is one that more references follow.
            section: list[Line] = []
            for other in takewhile(lambda other: not heads_list(other.text) and not heads_other(other.text), rest):
                if section and section[-1].heading and not other.heading and is_prose(other.text):
                    break
                section.append(other)
            yield [other for other in section if not other.heading]


def _blocks(lines: list[Line]) -> Iterable[list[Line]]:
    """Runs of lines between paragraphs of prose."""
    blocks: list[list[Line]] = [[]]
    for line in lines:
        own_paragraph = line.gap or not blocks[-1]
        labelled = re.match(r"\W{0,3}\d|[-*•+] ", line.text)
        introduces = line.text.rstrip("*_").endswith(":") and not NAME_FIRST.match(line.text)
        if line.heading or (own_paragraph and not line.left and not labelled and (introduces or is_prose(line.text))):
            blocks.append([])
        else:
            blocks[-1].append(line)
    return filter(None, blocks)


def in_text(lines: list[Line], *, unheaded: bool = True) -> list[Reference]:
    """The lists under headings such as "References", or failing that whatever reads as one."""
    found = [cited for section in _sections(lines) for cited in lists.references(section, headed=True)]
    if found or not unheaded:
        return found
    found = [cited for block in _blocks(lines) for cited in lists.references(block, headed=False)]
    return [
        cited for cited in found if cited.key or cited.authors or cited.doi or cited.arxiv or cited.url or cited.pmid
    ]


def from_text(text: str, name: str) -> Paper:
    """Plain text or Markdown."""
    lines, gap = [], False
    # Numbers on every line are the margin's, unless every line is a whole reference.
    if sum(map(like_reference, text.split("\n"))) < 0.7 * text.count("\n"):
        text = freetext.without_line_numbers(text)
    for number, written in enumerate(text.expandtabs().split("\n"), 1):
        content = written.strip().removeprefix("> ")
        # Rules, fences and a page number on a line of its own.
        if re.fullmatch(r"[\s=_*-]*|```\w*|\d{1,3}", content):
            gap = gap or not content.isdigit()
            continue
        heading = bool(re.fullmatch(r"#{1,6} .*|\*\*[^*]{1,60}\*\*:?", content))
        left = len(written) - len(written.lstrip())
        lines.append(Line(content, left, left + len(content), gap=gap, heading=heading, number=number))
        gap = False
    return Paper(name, in_text(lines))
