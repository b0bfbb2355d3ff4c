"""From a document's lines to the references in its lists."""

import re
from collections.abc import Callable

from kg_verify.model import Reference
from kg_verify.readers import entry_works
from kg_verify.readers.layout import segments
from kg_verify.readers.layout.lines import NAME_FIRST, Line, is_prose, like_reference
from kg_verify.readers.layout.segments import ListEntry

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


def _kept(entries: list[ListEntry], headed: bool) -> list[ListEntry]:
    """A list's entries without the prose around them; none if this is no list of references."""
    likely = [like_reference(entry.text) for entry in entries]
    if entries and entries[0].label + "".join(e.label for e in entries[:3]):
        return entries if sum(likely) >= len(entries) / (3 if headed else 1.5) else []
    if headed and not any(likely[:4]):
        return []
    kept, strays = [], 0
    for entry, plausible in zip(entries, likely, strict=True):
        named = bool(NAME_FIRST.match(text := entry.text))
        undated = named and not strays and text.count(".") > 1 and len(text) > 30 and not is_prose(text)
        # After a run of other text, only what begins as references do takes the list up again.
        if (plausible and (named or strays < 3)) or undated:
            kept.append(entry)
            strays = 0
        else:
            strays += 1
    return kept


def _place(cited: Reference, lines: list[Line]) -> None:
    first = lines[0]
    cited.line, cited.page = first.number, first.page
    if boxes := [line.box for line in lines if line.box and line.column == first.column]:
        left, top, right, bottom = zip(*boxes, strict=True)
        cited.box = round(min(left), 4), round(min(top), 4), round(max(right), 4), round(max(bottom), 4)
    cited.ocr = min((line.ocr for line in lines if line.ocr is not None), default=None)


def entries(lines: list[Line], *, headed: bool) -> list[ListEntry]:
    """The entries in the lines of one list."""
    return _kept(segments.entries(lines), headed)


def references(lines: list[Line], *, headed: bool) -> list[Reference]:
    """The references in the lines of one typed list."""
    return references_in(entries(lines, headed=headed), "\n".join)


def references_in(listed: list[ListEntry], join: Callable[[list[str]], str]) -> list[Reference]:
    found: list[Reference] = []
    last = None
    for entry in listed:
        raw = join([text for text in entry.texts if text])
        if tail := _BACK_REFERENCES.search(raw, max(0, len(raw) - 100)):
            raw = raw[: tail.start()]
        works = entry_works.read(raw, entry.label, found[-1] if found else None)
        for cited in works:
            _place(cited, entry.lines)
        if entry.label.isdecimal():
            if last is not None and int(entry.label) > last + 1:
                works[0].remarks.append(f"The list's numbering jumps from {last} to {entry.label}.")
            last = int(entry.label)
        found += works
    return found
