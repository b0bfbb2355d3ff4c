"""From a document's lines to the references in its lists."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from kg_verify.model import Reference
from kg_verify.readers import freetext
from kg_verify.readers.layout import segments
from kg_verify.readers.layout.lines import NAME_FIRST, Line, heads_list, heads_other, is_prose, like_reference
from kg_verify.readers.layout.segments import ListEntry

_SAME_AUTHORS = re.compile(r"\s*(?:[—―⸺⸻]+|[–_-]{2,})[\s.,]*")
# What follows a reference and is no part of it: the pages that cite it, or a publisher's links.
_BACK_REFERENCES = re.compile(
    r"""
    \s*
    (?: \( (?:[Cc]it(?:ed|\.)[ ]on[ ])? (?:pages?|pp?\.) \s [\d\s,and–-]+ \) \.?    # "(cit. on pp. 3, 7)"
      | [Cc]ited[ ]on[ ]pages? \s [\d\s,and–-]+ \.?                                 # "Cited on pages 3 and 7."
      | (?<=\d{4}\.) \s\d{1,3} (?:,\s\d{1,3})* ,?                                   # The pages in "2019. 3, 7"
      | (?: \[ (?:CrossRef|PubMed|Google[ ]Scholar|PMC[ ]free[ ]article) \] \s* )+  # "[CrossRef] [PubMed]"
      | (?: (?:PubMed[ ]Abstract|Publisher[ ]Full[ ]Text|Free[ ]Full[ ]Text|Reference[ ]Source)
            [\s|]*
        )+                                                                          # "PubMed Abstract | Free Full Text"
    )
    $
    """,
    re.VERBOSE,
)


def with_same_authors(raw: str, previous: Reference | None) -> str:
    """Writes out a dash that stands for the authors of the entry before."""
    if previous and previous.authors and (dash := _SAME_AUTHORS.match(raw)):
        people = "; ".join(previous.authors).replace("; others", " et al")
        return f"{people.rstrip('.')}. {raw[dash.end() :]}"
    return raw


def _text(entry: ListEntry) -> str:
    return " ".join(line.text for line in entry.lines)


def _kept(entries: list[ListEntry], headed: bool) -> list[ListEntry]:
    """A list's entries without the prose around them; none if this is no list of references."""
    likely = [like_reference(_text(entry)) for entry in entries]
    if entries and entries[0].label + "".join(e.label for e in entries[:3]):
        return entries if sum(likely) >= len(entries) / (3 if headed else 1.5) else []
    if headed and not any(likely[:4]):
        return []
    kept, strays = [], 0
    for entry, plausible in zip(entries, likely, strict=True):
        named = bool(NAME_FIRST.match(text := _text(entry)))
        undated = named and not strays and text.count(".") > 1 and len(text) > 30 and not is_prose(text)
        # After a run of other text, only what begins as references do takes the list up again.
        if (plausible and (named or strays < 3)) or undated:
            kept.append(entry)
            strays = 0
        else:
            strays += 1
    return kept


def references(lines: list[Line], *, headed: bool, join: Callable[[list[str]], str] = "\n".join) -> list[Reference]:
    """The references in the lines of one list."""
    found: list[Reference] = []
    last = None
    for entry in _kept(segments.entries(lines), headed):
        raw = join([line.text for line in entry.lines if line.text])
        if tail := _BACK_REFERENCES.search(raw, max(0, len(raw) - 100)):
            raw = raw[: tail.start()]
        cited = freetext.read(with_same_authors(raw, found[-1] if found else None))
        first = entry.lines[0]
        cited.key, cited.line, cited.page = entry.label, first.number, first.page
        if boxes := [line.box for line in entry.lines if line.box and line.column == first.column]:
            left, top, right, bottom = zip(*boxes, strict=True)
            cited.box = round(min(left), 4), round(min(top), 4), round(max(right), 4), round(max(bottom), 4)
        cited.ocr = min((line.ocr for line in entry.lines if line.ocr is not None), default=None)
        if entry.label.isdecimal():
            if last is not None and int(entry.label) > last + 1:
                cited.remarks.append(f"The list's numbering jumps from {last} to {entry.label}.")
            last = int(entry.label)
        found.append(cited)
    return found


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
    found = [cited for section in _sections(lines) for cited in references(section, headed=True)]
    if found or not unheaded:
        return found
    found = [cited for block in _blocks(lines) for cited in references(block, headed=False)]
    return [
        cited for cited in found if cited.key or cited.authors or cited.doi or cited.arxiv or cited.url or cited.pmid
    ]


def from_text(text: str) -> list[Reference]:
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
    return in_text(lines)
