"""From a document's lines to the references in its lists."""

import re
from collections.abc import Callable

from kg_verify.model import Reference
from kg_verify.readers import entry_works
from kg_verify.readers.layout import segments
from kg_verify.readers.layout.entry_signs import plainly_begins_work
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, is_prose, like_reference
from kg_verify.readers.layout.list_entry import ListEntry, is_above, is_set_otherwise
from kg_verify.readers.layout.page_bodies import MARGIN

# How an entry begins whose authors are a rule that is drawn, and so no text: ", “Title", "and Tom Lee".
_AFTER_DRAWN_RULE = re.compile(r"[,.] |and [A-Z]|\(?\d{4}[a-z]?\b")
# A line of a paper's own history: "Handling Editor: Jane Smith", "Accepted 8 May 2025".
_NOTICE = re.compile(
    r"""
      [^\W\d_a-z][a-z]+ (?:[ ][A-Za-z][a-z]+){0,4} :[ ]
    | \W* (?:Manuscript|Revised|Accepted|Submitted|Published|Reprint|(?i:Department[ ]of)) \b
    """,
    re.VERBOSE,
)
# A key after an entry's number: "[Smith and Lee, 2019] ".
_SECOND_LABEL = re.compile(r"\[[^\W\d][^\[\]]{0,60}\d\d[a-z]?\]\s+(?=\w)")
# So many other entries in a row break a list off.
_LONG_INTERRUPTION = 3
_MID_SENTENCE = re.compile(r"[a-z]{3,},? [a-z]{2}")
# A word that is not part of an address, or a Chinese or Japanese character.
_WORD = re.compile(r"(?<![^\s(“])[^\W\d_]+(?=[.,:;]*(?:\s|$))|[\u2e80-\ud7af]")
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


def _in_the_midst(entries: list[ListEntry], at: int, likely: list[bool]) -> bool:
    """Whether an entry stands between two references: in one column, or in the order of the alphabet."""
    if not (0 < at < len(entries) - 1 and likely[at - 1] and likely[at + 1]):
        return False
    before, entry, after = entries[at - 1 : at + 2]
    if before.text[:2].lower() <= entry.text[:2].lower() <= after.text[:2].lower() and "." in entry.text:
        return True
    # Anything shorter may be a heading.
    return before.lines[-1].column == after.lines[0].column and len(entry.text) > 30


def _has_its_place(entries: list[ListEntry], at: int, likely: list[bool], strays: int) -> bool:
    """Whether an entry on a page is one by where it stands and how it is set, whatever its words."""
    before, entry = entries[at - 1], entries[at]
    first, size = entry.lines[0], entry.lines[0].size
    if (
        at > 0
        and not strays
        and is_above(before.lines[-1], first)
        and abs(first.left - before.lines[0].left) < size / 2
    ):
        indents = [other.hanging or 0 for other in entries[max(0, at - 3) : at]]
        if any(indent > size / 2 and abs((entry.hanging or 0) - indent) < size / 3 for indent in indents):
            return True
    return _in_the_midst(entries, at, likely)


def _is_undated_reference(text: str) -> bool:
    """Whether what begins with a name goes on as a reference does, though it may lack a year."""
    return text.count(".") > 1 and len(text) > 30 and not is_prose(text)


def _without_prose(entries: list[ListEntry], likely: list[bool], *, on_page: bool) -> list[ListEntry]:
    """`likely` says which entries read like references. Others are kept for how they begin or where they stand."""
    kept, strays = [], 0
    last_named = max((at for at, entry in enumerate(entries) if likely[at] and NAME_FIRST.match(entry.text)), default=0)
    for at, entry in enumerate(entries):
        text = entry.text
        # After a run of other text, only what begins as references do takes the list up again.
        if NAME_FIRST.match(text):
            belongs = likely[at] or (not strays and _is_undated_reference(text))
        else:
            interruption = 1 if on_page and at > last_named else _LONG_INTERRUPTION
            mid_sentence = on_page and not entry.start and _MID_SENTENCE.match(text)
            belongs = likely[at] and strays < interruption and not mid_sentence
        if belongs or (on_page and _has_its_place(entries, at, likely, strays)):
            kept.append(entry)
            strays = 0
        else:
            strays += 1
    return kept


def _kept(entries: list[ListEntry], headed: bool) -> list[ListEntry]:
    """A list's entries without the prose around them; none if this is no list of references."""
    likely = [like_reference(entry.text) for entry in entries]
    if any(entry.label for entry in entries[:3]):
        return entries if sum(likely) >= len(entries) / (3 if headed else 1.5) else []
    if headed and not any(likely[:4]):
        return []
    on_page = bool(entries and entries[0].lines[0].page)
    kept = _without_prose(entries, likely, on_page=on_page)
    return _without_imprint(kept) if kept and on_page else kept


def _is_afterthought(entry: ListEntry, before: list[ListEntry], spaced: bool) -> bool:
    """Whether what ends a list on a page is something else: a notice, a table's first row, or text set apart."""
    out_of_order = any(entry.text[:1] < other.text[:1] for other in before)
    if (_NOTICE.match(entry.text) and out_of_order) or not re.search(r"[.,，．]", entry.text):
        return True
    if plainly_begins_work(entry.lines):
        return False
    elsewhere = entry.lines[0].column != before[-1].lines[-1].column and out_of_order
    set_apart = (entry.lines[0].gap and not spaced) or (elsewhere and not entry.text.endswith("."))
    return is_set_otherwise(entry, before) or (set_apart and not NAME_FIRST.match(entry.text))


def _is_footer(entry: ListEntry, before: ListEntry, spaced: bool) -> bool:
    """Whether an entry is one line at the foot of a page, apart from the list."""
    line, above = entry.lines[0], before.lines[-1]
    if entry.lines[1:] or not line.box or line.box[1] < 1 - MARGIN or plainly_begins_work(entry.lines):
        return False
    distance = line.baseline - above.baseline
    return line.column != above.column or distance > (4 if spaced else 1.9) * line.size


def _without_imprint(entries: list[ListEntry]) -> list[ListEntry]:
    """Without what a publisher prints in the list's type: at the edge of a column, or after the last entry."""
    spaced = sum(entry.lines[0].gap for entry in entries) > len(entries) / 4
    kept: list[ListEntry] = []
    for at, entry in enumerate(entries):
        if kept and _is_footer(entry, kept[-1], spaced):
            continue
        around = entries[max(0, at - 1) : at + 2]
        at_edge = len(around) < 3 or around[0].lines[-1].column != around[-1].lines[0].column
        begins_as_entry = entry.start or (NAME_FIRST.match(entry.text) and dated(entry.text))
        if not at_edge or begins_as_entry or len(_WORD.findall(entry.text)) >= 3:
            kept.append(entry)
    while len(kept) > 1 and _is_afterthought(kept[-1], kept[-9:-1], spaced):
        kept.pop()
    return kept


def place(cited: Reference, lines: list[Line]) -> None:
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


def _is_indented(entry: ListEntry, neighbours: list[ListEntry]) -> bool:
    first = entry.lines[0]
    margin = min(other.lines[0].left for other in neighbours if other.lines[0].column == first.column)
    return bool(first.page) and not entry.start and first.left > margin + first.size / 2


def references_in(listed: list[ListEntry], join: Callable[[list[str]], str]) -> list[Reference]:
    found: list[Reference] = []
    last = None
    for at, entry in enumerate(listed):
        raw = join([text for text in entry.texts if text])
        if entry.label and (key := _SECOND_LABEL.match(raw)):
            raw = raw[key.end() :]
        if tail := _BACK_REFERENCES.search(raw, max(0, len(raw) - 100)):
            raw = raw[: tail.start()]
        if _AFTER_DRAWN_RULE.match(raw) and _is_indented(entry, listed[max(0, at - 5) : at + 5]):
            raw = f"——— {raw}"
        works = entry_works.read(raw, entry.label, found[-1] if found else None, printed=bool(entry.lines[0].page))
        for cited in works:
            place(cited, entry.lines)
        if entry.label.isdecimal():
            if last is not None and int(entry.label) > last + 1:
                works[0].remarks.append(f"The list's numbering jumps from {last} to {entry.label}.")
            last = int(entry.label)
        found += works
    return found
