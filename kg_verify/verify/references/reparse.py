"""Reads free text again with a candidate in hand, so that a slip in the first reading cannot become an accusation."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import authors, identifiers, titles, venues
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import fold_char
from kg_verify.normalise.titles import Likeness
from kg_verify.readers import freetext
from kg_verify.resolve.work_versions import Version

_DATE = re.compile(rf"[(\[]?\b{YEAR}[a-z]?\b(?:,? [A-Z][a-z]+\.?(?: \d+)?(?=\)))?[)\]]?|\(n\.d\.\)")
# What may stand on either side of a title. A word there would be part of it, as "Un" is of "Unsupervised".
_BEFORE = re.compile(r"(?:\A|[.,:;)\]\"“”'‘’«*_，。：]|\d{4}[a-z]?)[\s\"“'‘«*_(\[$]*\Z")
_AFTER = re.compile(rf"\s*(?:\Z|[.,;?!\"”'’»*_(\[，。]|\)\s*[.,]|[)$]?\s*(?:[.,]|In\b|arXiv|{YEAR}\b))")
_BY = re.compile(r" (?:by|[–—-]) [A-Z]")
_MOST_LINES = 12


def _spans(text: str, wanted: set[str]) -> Iterator[tuple[int, int]]:
    """Where the text spells out one of the title keys, whatever its spacing and hyphens."""
    squashed = titles.key(text)
    for key in sorted(wanted, key=len, reverse=True):
        if key and (at := squashed.find(key)) >= 0:
            offsets = [i for i, char in enumerate(text) for _ in ("and" if char == "&" else fold_char(char).strip())]
            if len(offsets) != len(squashed):  # Letters that combine, as Korean's can.
                return
            start, end = offsets[at], offsets[at + len(key) - 1] + 1
            if _BEFORE.search(text, max(0, start - 12), start) and (
                _AFTER.match(text, end) or (start < 3 and _BY.match(text, end))
            ):
                yield start, end


def _texts(raw: str) -> Iterator[str]:
    """The text, and then the text without each inner line, which may be a running head."""
    yield freetext.prepare(raw).text
    lines = raw.splitlines()
    if len(lines) <= _MOST_LINES:
        for i in range(1, len(lines) - 1):
            yield freetext.prepare("\n".join(lines[:i] + lines[i + 1 :])).text


def _nearest_authors(first: list[str], text: str, known: set[tuple[str, ...]]) -> list[str]:
    options = [option for option in (first, *authors.readings(_DATE.sub("", text).strip(" .,:;"))) if option]
    if not known or not options:
        return first
    return min(
        options, key=lambda option: min((-(a := authors.align(option, p)).matched, a.differences) for p in known)
    )


def revise(cited: Reference, versions: list[Version], *, alike: bool) -> Reference:
    """The reading of the text that is nearest to the work. Every value in it is still the text's own.

    Unless the titles are `alike` in the first reading, there is another only if the work's title is in the text.
    """

    def values(field: str) -> set[Any]:
        return {vote.value for version in versions for vote in version.credible(field)}

    known = values("title")
    wanted = {titles.key(title) for title in known}
    same = cited.title and any(titles.compare(cited.title, title) > Likeness.DIFFERENT for title in known)
    found = next(((text, span) for text in _texts(cited.raw) for span in _spans(text, wanted)), None)
    text = freetext.prepare(cited.raw).text
    if not found and alike and cited.title and (at := text.find(cited.title)) >= 0:
        found = text, (at, at + len(cited.title))
    if not found:
        return cited
    text, (start, end) = found
    before, title, after = text[:start], text[start:end], text[end:]
    moved = titles.key(title) != titles.key(cited.title or "")
    revised = replace(cited, title=title)
    if moved and not (same and cited.venue and cited.venue in after):
        revised = replace(freetext.around_title(cited, before, after), title=title)
    revised.authors = _nearest_authors(revised.authors, before, values("authors"))
    rest = f"{before} {after}"
    years = [int(year) for year in re.findall(rf"(?<![\d–-]){YEAR}(?![\d–-])", rest)]
    # A meeting's year may stand beside its volume's, and a page may pass for a year. Any other year is as written.
    first = revised.year
    if first and str(first) not in " ".join(values("pages") | values("volume")):
        years = [year for year in years if abs(year - first) <= 1]
    revised.year = next((year for year in (first, *years) if year in values("year")), first)
    # The whole of what follows the title may name the venue, where the part that was read as one does not.
    options = [name for name in (revised.venue, after.strip(' .,;"”')) if name]
    theirs = [venues.identify_venue(venue) for venue in values("venue")]
    agreeing = (
        n
        for n in options
        if any(venues.relate(venues.identify(n), other) is venues.VenueRelation.SAME for other in theirs)
    )
    read = venues.identify(revised.venue or "")
    if not (read.ids and read.kind == "Conference"):
        revised.venue = next(agreeing, revised.venue)
    numbers = set(re.findall(r"\w+", after))
    revised.volume = next((v for v in sorted(values("volume")) if revised.volume and v in numbers), revised.volume)
    revised.pages = next(
        (
            identifiers.first_page(p)
            for p in sorted(values("pages"))
            if revised.pages and identifiers.first_page(revised.pages) != identifiers.first_page(p) in numbers
        ),
        revised.pages,
    )
    unwrapped = "".join(cited.raw.lower().split())
    revised.doi = next(
        (doi for doi in sorted(values("doi")) if re.search(rf"{re.escape(doi)}(?![\d/-])", unwrapped)), cited.doi
    )
    return revised
