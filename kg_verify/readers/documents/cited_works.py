"""Holds a document's citations against its list: what is cited but not listed, and what is listed but never cited.

Each is said only where it is clear. A citation has to be plain to count as missing from the list, while any trace of
an entry in the text counts as citing it.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.normalise import names, titles
from kg_verify.readers.documents import markers

# With more than this share of the entries uncited, it is the citations that were not recognised.
_MOST_UNCITED = 0.2
# Numbers that go on beyond the list's last skip at most so many.
_LARGEST_STEP = 3
_LONGEST_RANGE = 100
# A first author's name is among so many of an entry's first letters.
_LONGEST_BYLINE = 60
_MOST_SHOWN = 10
_NUMBER_OR_RANGE = re.compile(r"(\d{1,4})(?:\s?[–—−‐-]{1,2}\s?(\d{1,4}))?")
_IN_BRACKETS = re.compile(r"\[[^\[\]]{1,300}\]")
_BEFORE_NO_WORK = re.compile(r"(?:[A-Z](?:[a-z]+|\.) [a-z]{3,}(?:us|um|a|ae|is|i|es|x|ns|or) | of [A-Z]\w+ )$")
_SPLIT_RANGE = re.compile(r"\] ?[–—−-] ?\[|\}[–—−-]\^\{")
# Where the file says what is raised, the text has "^{12}". After a number, such a style writes "ref. 12".
_SUPERSCRIPT_TRACE = re.compile(r"\^\{[^{}]{1,300}\}|\b[Rr]ef(?:erence)?s?\b[\d\s.,–-]*(?:and \d+)?")
_SUPERSCRIPT = re.compile(
    rf"""
    \b(?!and\b|{names.PARTICLE}[ ][A-Z]) [a-z]{{2}} [^^]{{0,60}}+  # In a sentence, and not in a line of authors
    (?<!\b\d)(?<!\b10)                                # No power
    (?! (?<=[ ])\^\{{\d+[ ]?\}}[ ]?[A-Z] )            # No affiliation
    \^\{{ [ ]? (?P<numbers> [1-9]\d{{0,2}} (?:[ ]?[,;–-][ ]?[1-9]\d{{0,2}}){{0,30}} ) [).,]?[ ]? \}}
    (?![A-Za-z])                                      # No isotope
    """,
    re.VERBOSE,
)


class CitationCheck(NamedTuple):
    # How many different works the text cites.
    cited: int
    # The citations without an entry, as "[12]" or "Smith 2019".
    unlisted: list[str]
    uncited: list[Reference]
    # Whether so many are missing that the list cannot have been read whole.
    short: bool = False

    def shown(self) -> str:
        return ", ".join(self.unlisted[:_MOST_SHOWN]) + (", …" if len(self.unlisted) > _MOST_SHOWN else "")

    def why_short(self) -> str:
        return f"the text cites {self.cited:,} works, and no entry was found for {self.shown()}"


def number_of(cited: Reference) -> int | None:
    """The number of its entry: 12 for the key "12", and for "12b", the second work there."""
    label = re.fullmatch(r"(\d{1,4})[a-z]?", cited.key)
    return int(label[1]) if label else None


def _every_number(text: str) -> set[int]:
    found: set[int] = set()
    for first, last in _NUMBER_OR_RANGE.findall(text):
        found.update((int(first), int(last or first)))
        found.update(range(int(first), int(last or first))[:_LONGEST_RANGE])
    return found


def _beyond(cited: set[int], last: int) -> list[int]:
    """The cited numbers that count on from the list's last. One far beyond it is some other number."""
    found = [last]
    for number in sorted(number for number in cited if number > last):
        if number > found[-1] + _LARGEST_STEP:
            break
        found.append(number)
    return found[1:]


def _by_numbers(text: str, references: list[Reference]) -> CitationCheck | None:
    listed = {number for cited in references if (number := number_of(cited)) is not None}
    text = _SPLIT_RANGE.sub("–", text)
    # A paper has one style of numbers. The others would take equations and gene names for citations.
    for style in (markers.BRACKETS, _SUPERSCRIPT, markers.RAISED, markers.ROUND):
        cited = {int(marker.label) for marker in markers.numbered(text, style)}
        if len(cited & listed) > len(listed) / 2:
            break
    else:
        return None
    beyond = _beyond(cited, max(listed))
    if style in (markers.BRACKETS, _SUPERSCRIPT):
        trace = _IN_BRACKETS if style is markers.BRACKETS else _SUPERSCRIPT_TRACE
        traces = _every_number(" ".join(trace.findall(text)))
        short = len(beyond) >= 3
    else:
        traces = _every_number(text)
        short = len(beyond) >= 5
        beyond = beyond if short else []
    gaps = [number for number in cited - listed if min(listed) < number < max(listed)]
    unlisted = [f"[{number}]" for number in sorted(gaps + beyond)]
    uncited = [entry for entry in references if number_of(entry) not in {*traces, None}]
    return CitationCheck(len(cited & listed) + len(unlisted), unlisted, uncited, short)


def _names_people(citation: str, words: list[str], text: str) -> bool:
    """Whether it is plainly a work's authors that stand before a year, and not a law, a place or a data set."""
    if any(word.isupper() or f" {word.lower()} " in text for word in words[-1:]):
        return False
    return bool(re.search(r" et al| & ", citation)) or (len(words) == 1 + (" and " in citation) and words[0].isascii())


def _is_no_work(citation: str, text: str, start: int) -> bool:
    """Whether the words before it make it a species' authority, or part of a name: "Declaration of Helsinki (2008)"."""
    return " et al" not in citation and bool(_BEFORE_NO_WORK.search(text, max(0, start - 80), start))


def _has_trace(entry: Reference, text: str, letters: Callable[[], str]) -> bool:
    """The second author counts too, since the first one's accents may be lost in one place and not the other."""
    if entry.authors[0].partition(",")[0] in text:
        return True
    return any(titles.key(names.family_name(person)) in letters() for person in entry.authors[:2])


def _without_trace(text: str, references: list[Reference]) -> list[Reference]:
    """The dated entries by people whom the text never names."""
    letters = cache(lambda: titles.key(text))
    people = (entry for entry in references if entry.authors and entry.year and "," in entry.authors[0])
    return [entry for entry in people if not _has_trace(entry, text, letters)]


def _are_many(citations: set[str], total: int) -> bool:
    """Whether they are too many to be the author's slips."""
    return len(citations) >= max(5, total / 4)


def _by_authors(text: str, references: list[Reference]) -> CitationCheck | None:
    entries = [titles.key(entry.raw) for entry in references]
    of_year = cache(lambda year: "\n".join(entry for entry in entries if year in entry))
    bylines = "\n".join(entry[:_LONGEST_BYLINE] for entry in entries)
    cited, unlisted, buried = set(), set(), set()
    for (start, _), citation in markers.author_year_citations(text):
        # The sentence's first word may have been taken for a name: "Following Smith (2019)".
        words = re.findall(r"[^\W\d_a-z][\w-]+", citation[0])
        keys = [titles.key(word) for word in words]
        for year in re.findall(r"\d{4}", citation["years"]):
            if any(key in of_year(year) for key in keys):
                cited.add(name := f"{citation['family']} {year}")
                if not any(key in bylines for key in keys):
                    buried.add(name)
            elif _names_people(citation[0], words, text) and not _is_no_work(citation[0], text, start):
                unlisted.add(f"{words[0]} {year}")
    total = len(cited) + len(unlisted)
    # Many first authors that stand only deep inside other entries show that entries have run together.
    if _are_many(buried, total):
        unlisted |= buried
    if total < len(references) / 3:
        return None
    short = _are_many(unlisted, total) or _are_after_the_end(unlisted, references)
    return CitationCheck(total, sorted(unlisted), _without_trace(text, references), short)


def _are_after_the_end(unlisted: set[str], references: list[Reference]) -> bool:
    """Whether the alphabet puts the missing works after the list's last entry, as if it had been cut off."""
    last = max(titles.key(entry.raw[:20]) for entry in references[-3:])
    later = sum(titles.key(citation) > last for citation in unlisted)
    return later >= max(3, 0.6 * len(unlisted))


def compare(body: str, references: list[Reference]) -> CitationCheck:
    """`body` is the document's text without the list."""
    text = " ".join(body.replace("-\n", "-").split())
    numbered = any(number_of(cited) is not None for cited in references)
    found = _by_numbers(text, references) if numbered else _by_authors(text, references)
    if not found:
        return CitationCheck(0, [], [])
    return found._replace(uncited=[]) if len(found.uncited) > max(1, _MOST_UNCITED * len(references)) else found


def noted(check: CitationCheck) -> list[str]:
    """Remarks on each uncited entry, and gives the notes on the whole paper."""
    for entry in check.uncited:
        entry.remarks.append("It is listed but never cited.")
    return [f"Cited but not listed: {check.shown()}."] if check.unlisted else []
