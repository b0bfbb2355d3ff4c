"""Citation markers in running text."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kg_verify.normalise import quantities
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers.layout.lines import heads_list, like_reference

_NUMBERS = r"(?P<numbers>[1-9]\d{0,2}(?: ?[,;，–-] ?[1-9]\d{0,2}){0,30})"
BRACKETS = re.compile(rf"[\[【](?:\^|(?i:source|doc|ref)\.? ?)?{_NUMBERS}(?:†[^】\]]{{0,80}})?[\]】](?:\([^()\s]*\))?")
# Raised numbers lose their height in a paper's text, and stick to the word before.
RAISED = re.compile(rf"(?:(?<=[a-z)]{{3}})|(?<=[a-z)]{{3}}[.,;])){_NUMBERS}(?=[\s.,;]|$)(?!\.\d)")
ROUND = re.compile(rf"(?<= )\({_NUMBERS}\)")
_KEYS = re.compile(r"\[(?P<keys>[^\[\]\n]{1,400})\](?:\([^()\s]*\))?")
_NAME = rf"(?:{PARTICLE} )*[^\W\d_a-z][\w'’-]+"
_PEOPLE = rf"(?P<family>{_NAME})(?: {_NAME})??(?: et al\.?|(?:, {_NAME})*,? (?:and|&) {_NAME}| and colleagues)?"
_CITED_YEAR = rf"{YEAR}[a-z]?\b"
_YEARS = rf"(?P<years>{_CITED_YEAR}(?:, ?{_CITED_YEAR})*)"
_AUTHOR_YEAR = re.compile(rf"\b(?!(?:In|Since|From|See|{quantities.MONTH})\b){_PEOPLE},? {_YEARS}")
_PARENTHESIS = re.compile(r"[(\[（][^()\[\]（）]{6,600}[)\]）]")
_NARRATIVE_MARK = re.compile(rf"[(\[]{_YEARS}(?:, pp?\. ?[\d–-]+)?[)\]]")
_NARRATIVE_NAMES = re.compile(rf"\b{_PEOPLE}(?:['’]s)? {_NARRATIVE_MARK.pattern}$")
_LONGEST_NAMES = 100


class Marker(NamedTuple):
    """Names one source: by its number or key, or by its first author and year."""

    start: int
    end: int
    label: str = ""
    family: str = ""
    year: str = ""

    def __str__(self) -> str:
        return f"[{self.label}]" if self.label else f"{self.family} {self.year}"


def numbered(text: str, style: re.Pattern[str]) -> Iterator[Marker]:
    for found in style.finditer(text):
        for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", found["numbers"]):
            yield from (Marker(*found.span(), str(n)) for n in range(int(first), int(last or first) + 1)[:50])


def _keyed(text: str, labels: Collection[str]) -> Iterator[Marker]:
    for found in _KEYS.finditer(text):
        for key in map(str.strip, re.split("[,;]", found["keys"])):
            if key.startswith("@") or (key.lstrip("^") in labels and not BRACKETS.match(found[0])):
                yield Marker(*found.span(), key.lstrip("@^"))


def author_year_citations(text: str) -> Iterator[tuple[tuple[int, int], re.Match[str]]]:
    """Each "Smith et al. (2019)" or "(Smith 2019)", after the span of its brackets. Its groups are family and years."""
    flat = re.sub(r"[^\S ]", " ", text)
    # The names are looked for only before a year, since most capitals begin no citation.
    for mark in _NARRATIVE_MARK.finditer(flat):
        if one := _NARRATIVE_NAMES.search(flat, max(0, mark.start() - _LONGEST_NAMES), mark.end()):
            yield mark.span(), one
    for outer in _PARENTHESIS.finditer(flat):
        if re.search(YEAR, outer[0]):
            yield from ((outer.span(), one) for one in _AUTHOR_YEAR.finditer(outer[0]))


def _by_author(text: str) -> Iterator[Marker]:
    for span, one in author_year_citations(text):
        yield from (Marker(*span, "", one["family"], year) for year in re.findall(_CITED_YEAR, one["years"]))


def find(text: str, labels: Collection[str], style: re.Pattern[str] = BRACKETS) -> list[Marker]:
    """`labels` are the keys that may stand in brackets."""
    return sorted([*numbered(text, style), *_keyed(text, labels), *_by_author(text)], key=lambda one: one.start)


def list_start(text: str) -> int:
    """Where a closing list of references begins, or else the text's length."""
    headings = (line.start() for line in re.finditer(r"(?m)^.{1,60}$", text) if line.start() and heads_list(line[0]))
    unheaded = re.search(r"\n\[\^?1\]:? .*(?:\s*\n\[\^?\d+\]:? .*)*+\s*\Z", text)
    return next(headings, unheaded.start() + 1 if unheaded else len(text))


def list_span(text: str) -> tuple[int, int]:
    """From that list's heading to its last entry. It is empty, at the text's end, if there is none."""
    lines = re.compile(r".+").finditer(text, start := list_start(text))
    end = max((line.end() for line in lines if like_reference(line[0])), default=0)
    return (start, end) if end else (len(text), len(text))
