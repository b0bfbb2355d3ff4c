"""Citation markers in running text, and the sentences that they belong to."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from kg_verify.language import splitting
from kg_verify.normalise import quantities
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers.documents import prose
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
_NARRATIVE = re.compile(rf"\b{_PEOPLE}(?:['’]s)? (?P<mark>[(\[]{_YEARS}(?:, pp?\. ?[\d–-]+)?[)\]])")


class Marker(NamedTuple):
    """Names one source: by its number or key, or by its first author and year."""

    start: int
    end: int
    label: str = ""
    family: str = ""
    year: str = ""

    def __str__(self) -> str:
        return f"[{self.label}]" if self.label else f"{self.family} {self.year}"


class MarkedSentence(NamedTuple):
    start: int
    end: int
    # On one line, without markers or markup. The markers' offsets are into the whole text.
    words: str
    markers: list[Marker]


def _numbered(text: str, style: re.Pattern[str]) -> Iterator[Marker]:
    for found in style.finditer(text):
        for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", found["numbers"]):
            yield from (Marker(*found.span(), str(n)) for n in range(int(first), int(last or first) + 1)[:50])


def _keyed(text: str, labels: Collection[str]) -> Iterator[Marker]:
    for found in _KEYS.finditer(text):
        for key in map(str.strip, re.split("[,;]", found["keys"])):
            if key.startswith("@") or (key.lstrip("^") in labels and not BRACKETS.match(found[0])):
                yield Marker(*found.span(), key.lstrip("@^"))


def _by_author(text: str) -> Iterator[Marker]:
    flat = re.sub(r"\s", " ", text)
    found = [(one.span("mark"), one) for one in _NARRATIVE.finditer(flat)]
    for outer in _PARENTHESIS.finditer(flat):
        found += [(outer.span(), one) for one in _AUTHOR_YEAR.finditer(outer[0])]
    for span, one in found:
        yield from (Marker(*span, "", one["family"], year) for year in re.findall(_CITED_YEAR, one["years"]))


def find(text: str, labels: Collection[str], style: re.Pattern[str] = BRACKETS) -> list[Marker]:
    """`labels` are the keys that may stand in brackets."""
    return sorted([*_numbered(text, style), *_keyed(text, labels), *_by_author(text)], key=lambda one: one.start)


def blanked(text: str, markers: Sequence[Marker]) -> str:
    letters = list(text)
    for start, end in {marker[:2] for marker in markers}:
        letters[start:end] = " " * (end - start)
    return prose.without_markup("".join(letters))


def tidy(words: str) -> str:
    """Closes the gaps that markers and emphasis leave."""
    return re.sub(r"(?: ,)* (?=[.,;:!?](?: |$)|[。，])", "", " ".join(re.sub(r"\*+|`|\0", "", words).split()))


def sentences(text: str, markers: Sequence[Marker]) -> list[MarkedSentence]:
    """A marker after a full stop belongs to the sentence before."""
    bare = blanked(text, markers)
    spans = list(splitting.sentences(bare))
    starts, owned = [start for start, _ in spans], [list[Marker]() for _ in spans]
    for marker in markers if spans else ():
        place = bisect_right(starts, marker.start) - 1
        opens_next = place + 1 < len(spans) and (place < 0 or "\n" in text[spans[place][1] : marker.start])
        owned[place + opens_next].append(marker)
    return [
        MarkedSentence(
            min([start, *(m.start for m in own)]), max([end, *(m.end for m in own)]), tidy(bare[start:end]), own
        )
        for (start, end), own in zip(spans, owned, strict=True)
    ]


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
