"""Finds the references in typed text: plain text, Markdown, and the paragraphs of a Word file.

Lists in a bibliography's style are read first. Every other line is then searched for works that it cites informally.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.readers import freetext, second_mentions
from kg_verify.readers.layout import item_works, markdown_lines, outline, outline_item, styled_entries
from kg_verify.readers.layout.lines import NAME_FIRST, Line, heads_list, heads_other, is_prose, leads_in
from kg_verify.readers.layout.outline_item import OutlineItem, heading_level


def _sections(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """All lines in stretches, each with whether it stands under a heading such as "References"."""
    headed, level, section = False, 0, list[Line]()
    for line in lines:
        opens = heads_list(line.text)
        # A heading inside the list, such as "Books", is one that more references follow.
        moves_on = bool(section) and section[-1].heading and not line.heading and is_prose(line.text)
        if opens or (headed and (moves_on or heads_other(line.text) or 0 < heading_level(line) <= level)):
            carried = [section.pop()] if moves_on and not opens else []
            yield headed, section
            headed, level, section = opens, heading_level(line), carried
        if not opens:
            section.append(line)
    yield headed, section


def _blocks(lines: list[Line]) -> Iterable[list[Line]]:
    """Runs of lines between paragraphs of prose."""
    blocks: list[list[Line]] = [[]]
    for line in lines:
        own_paragraph = line.gap or not blocks[-1]
        labelled = re.match(r"\W{0,3}\d|[-*•+] ", line.text)
        introduces = leads_in(line.text) and not NAME_FIRST.match(line.text)
        if line.heading or (own_paragraph and not line.left and not labelled and (introduces or is_prose(line.text))):
            blocks.append([])
        else:
            blocks[-1].append(line)
    return filter(None, blocks)


def _key_unnumbered(found: list[Reference], lines: list[Line]) -> None:
    """Among numbered references, a place is no key. One that lost its number is keyed after that above it: 2, 2b."""
    for place, (previous, cited) in enumerate(pairwise([Reference(), *found]), 1):
        if cited.key:
            continue
        between = lines[(previous.line or 0) + 1 : (cited.line or 0) + 1] if previous.key.isdecimal() else []
        if between and all(line.text[0].isalnum() and not line.gap for line in between):
            cited.key = previous.key + "b"
        else:
            cited.key = f"unnumbered-{place}"


def _outline(section: list[Line], headed: bool) -> list[OutlineItem]:
    """The items of a section, among them the entries of its lists in a bibliography's style."""
    blocks = [[line for line in section if not line.heading]] if headed else _blocks(section)
    entries = [entry for block in blocks for entry in styled_entries.in_list(block, headed=headed)]
    return outline.joined(list(outline_item.unwrapped(section, entries)))


def in_text(lines: list[Line], *, unheaded: bool = True) -> list[Reference]:
    """The references in order. Without `unheaded`, only those under a heading such as "References"."""
    # Lines are numbered by their place, since those of a Word file have no number.
    lines = [line for line in lines if line.text.strip()]
    placed = [replace(line, number=at) for at, line in enumerate(lines)]
    listed: list[Reference] = []
    others: list[Reference] = []
    for headed, section in _sections(placed):
        if not headed and not unheaded:
            continue
        items = _outline(section, headed)
        listed += styled_entries.references([item.entry for item in items if item.entry])
        for cited in item_works.read(items, headed=headed):
            in_list = headed and (cited.key or freetext.is_styled(cited.raw))
            (listed if in_list else others).append(cited)
    found = sorted([*listed, *second_mentions.new(others, listed)], key=lambda cited: cited.line or 0)
    if any(cited.key for cited in found):
        _key_unnumbered(found, placed)
    for cited in found:
        cited.line = lines[cited.line or 0].number
    return found


def from_text(text: str, name: str) -> Paper:
    """Plain text or Markdown."""
    return Paper(name, in_text(list(markdown_lines.read(text))))
