"""What tells the entries of a reference list from the other text on a page."""

import re
from itertools import pairwise

from kg_verify.normalise.text import fold
from kg_verify.readers.layout.lines import BIOGRAPHY, NAME_FIRST, Line, heads_list, like_reference
from kg_verify.readers.layout.list_entry import ListEntry

# A heading that says more than the usual ones: "Cited and General References", "REFERENCES FOR THE APPENDIX".
_LOOSE_HEADING = re.compile(
    r"""
    [\d.IVX ]* (?=[A-Z]) (?:[^\W\d]+[ ]|&[ ]){0,3}
    (?i: references | bibliography )
    (?: [ ](?i:and|&|for|to|of|from|cited|in) (?:[ ][\w.]+){1,4} | [ ]\([\w ]+\) )? :?
    """,
    re.VERBOSE,
)
# What publishers print around a paper: lists of other papers, which it does not cite.
OTHER_PAPERS = re.compile(
    r"""
    ^[ ]* (?: (?:This[ ](?:article|paper)[ ]has[ ]been[ ])? cited[ ]by | citing[ ]articles | linked[ ]citations
            | articles[ ]you[ ]may[ ]be[ ]interested[ ]in | you[ ]may[ ]also[ ](?:like|be[ ]interested[ ]in)
            | (?:related|recommended|similar)[ ](?:articles|content)
          ) [ :]*$
    """,
    re.I | re.M | re.VERBOSE,
)
# A line of a few words, with no number among them.
_SHORT_LINE = re.compile(r"(?m)^[\d ]*+((?:[^\n]{0,12}\d)?[^\d\n,=]{2,58}\d{0,4} *)$")
_FAMILY = r"(?:[a-z]{2,3}[ ])* [^\W\d_a-z][\w'’-]+"
# The start of an entry in a list without numbers.
AUTHOR_LINE = re.compile(
    rf"""
    ^[ ]* (?: \[[A-Z][\w+]{{0,12}}\d\d[a-z]?\][ ]                                  # "[Smi20] "
            | {_FAMILY} ,?[ ] [A-Z] (?: \. | [A-Z]{{0,2}}[,. ] | \w+[,.][ ] )  # "van Dijk, J.", "Lee JK,"
            | \W?\d{{0,2}} (?:[A-Z]\.[ ]){{1,3}} [A-Z][a-z]+ (?:,|[ ]and)[ ]       # "J. Lee, ", after a raised number
          )
    """,
    re.M | re.VERBOSE,
)
# A start that hardly any other text has: a label, even a misread one, and then names.
PLAIN_START = re.compile(
    rf"""
    (?: \W?[\dIlO]{{1,4}}[\].)]?[ ] )?
    (?: {_FAMILY} (?: ,[ ][A-Z]\. | [ ][A-Z]{{1,3}}[,.][ ] | ,[ ][A-Z]\w+[:,.][ ]\(?\d{{4}} )  # "Lee, J.", "Lee JK, "
      | (?:[A-Z]\.[ -]?){{1,3}} [A-Z][a-z][\w'’-]+ (?:,|[ ]and)[ ]                                   # "J. K. Lee, "
      | (?: [A-Z][a-z]+[ ](?:[A-Z]\.[ ])?[A-Z][a-z][\w'’-]+ (?:,[ ]|[ ]and[ ]|\.[ ]) ){{2}}    # "Jo Lee and Al Kim. "
    )
    """,
    re.VERBOSE,
)


def may_head_list(text: str) -> bool:
    if text[:1].islower() and text.endswith((".", ",")):  # A sentence's last word.
        return False
    return heads_list(text) or (len(text) < 60 and bool(_LOOSE_HEADING.fullmatch(text)))


def may_have_heading(page_text: str) -> bool:
    """Judged by a page's words alone, among which a line may still have its number from the margin."""
    return any(may_head_list(line.rstrip()) for line in _SHORT_LINE.findall(page_text))


def is_work(entry: ListEntry) -> bool:
    """Whether an entry reads as a reference by itself. A table's row has names and years too, but no punctuation."""
    text = entry.text
    if BIOGRAPHY.match(text):
        return False
    marks = len(re.findall(r"[^\W\d][.,:] |\d\)[.,:]? [^\W\d]", text))
    return like_reference(text) and marks >= 2 and sum(map(str.isalpha, text)) > 0.35 * len(text)


def is_named_work(entry: ListEntry) -> bool:
    return bool(NAME_FIRST.match(entry.text)) and is_work(entry)


def share_of_works(entries: list[ListEntry]) -> float:
    return sum(map(is_work, entries)) / len(entries) if entries else 0


def share_of_named_works(entries: list[ListEntry]) -> float:
    return sum(map(is_named_work, entries)) / len(entries) if entries else 0


def is_plainly_a_list(entries: list[ListEntry]) -> bool:
    """A few notes in a row may all begin with a work, but hardly ten."""
    return len(entries) >= 10 and share_of_named_works(entries) >= 0.8


def are_works(entries: list[ListEntry]) -> bool:
    """Whether they are a list, and no prose that cites much. Its lines have years too, but begin anyhow."""
    begun = sum(not entry.text[:1].islower() for entry in entries) / len(entries)
    return share_of_named_works(entries) >= 0.25 or (begun > 0.8 and share_of_works(entries) >= 0.5)


def may_begin_work(lines: list[Line]) -> bool:
    """Whether the first of the lines, with some of the next, reads as a reference."""
    return any(is_work(ListEntry("", lines[:count])) for count in (1, 2, 3, 5))


def plainly_begins_work(lines: list[Line]) -> bool:
    return bool(PLAIN_START.match(lines[0].text)) and may_begin_work(lines)


def initial(text: str) -> str:
    return fold(text[:4])[:1]


def is_alphabetical(entries: list[ListEntry]) -> bool:
    initials = [initial(entry.text) for entry in entries]
    return sum(a > b for a, b in pairwise(initials)) <= len(entries) / 8
