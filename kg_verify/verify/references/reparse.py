"""Reads free text again with a candidate in hand, so that a slip in the first reading cannot become an accusation."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from kg_verify.model import Reference, Venue
from kg_verify.normalise import author_text, authors, identifiers, titles, venues
from kg_verify.normalise.identifiers import LONE_YEAR, YEAR
from kg_verify.normalise.text import fold_char
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.readers import freetext
from kg_verify.resolve.work_versions import Version

_DATE = re.compile(
    rf"""
      [(\[]? \b{YEAR}[a-z]?\b                        # "2019", "(2019a"
      (?: ,?[ ][A-Z][a-z]+\.? (?:[ ]\d+)? (?=\)) )?  # ", March 14", before a closing bracket
      [)\]]?
    | \(n\.d\.\)                                     # "(n.d.)"
    """,
    re.VERBOSE,
)
# What may stand on either side of a title. A word there would be part of it, as "Un" is of "Unsupervised".
_BEFORE = re.compile(r"(?:\A|[.,:;)\]\"“”'‘’«*_，。：]|\d{4}[a-z]?)[\s\"“'‘«*_(\[$]*\Z")
_AFTER = re.compile(rf"\s*(?:\Z|[.,;?!\"”'’»*_(\[，。]|\)\s*[.,]|[)$]?\s*(?:[.,]|In\b|arXiv|{YEAR}\b))")
# After a title that comes first: " by Jane", " – Jane".
_BY = re.compile(r" (?:by|[–—-]) [A-Z]")
_MOST_LINES = 12
_MOST_TITLES = 5
# The same for an informal citation, whose title may also stand in a sentence.
_OPENS_PART = re.compile(
    r"(?:\A|[^\w\s-]|\s-|_|\d{4}|\b(?:in|paper|[Rr]ead|[Ss]ee|is|with|and|titled|[Ff]rom)|, [a-z]+)\s*\Z"
)
_CLOSES_PART = re.compile(r"\s*(?:\Z|[^\w\s:-]|_|- |(?:by|from|at|is|was|in (?=\d)|[a-z]+ed)\b)|:(?=\W*\Z| [a-z])")
_INFORMAL_FIELDS = ("title", "year", "venue", "volume", "pages")


def _offsets(text: str) -> list[int]:
    """For each letter of the text's title key, the position in the text that it comes from."""
    offsets = []
    for i, char in enumerate(text):
        letters = "and" if char == "&" else fold_char(char).strip()
        for _ in letters:
            offsets.append(i)
    return offsets


def _stands_apart(text: str, start: int, end: int) -> bool:
    if not _BEFORE.search(text, max(0, start - 12), start):
        return False
    return bool(_AFTER.match(text, end) or (start < 3 and _BY.match(text, end)))


def _spans(text: str, wanted: set[str]) -> Iterator[tuple[int, int]]:
    """Where the text spells out one of the title keys, whatever its spacing and hyphens. The longest come first."""
    squashed = titles.key(text)
    for key in sorted(wanted, key=len, reverse=True):
        if not key or key not in squashed:
            continue
        offsets = _offsets(text)
        if len(offsets) != len(squashed):  # Letters that combine, as Korean's can.
            return
        for found in re.finditer(re.escape(key), squashed):
            yield offsets[found.start()], offsets[found.end() - 1] + 1


def _texts(raw: str) -> Iterator[str]:
    """The text, and then the text without each inner line, which may be a running head."""
    yield freetext.prepare(raw).text
    lines = raw.splitlines()
    if len(lines) <= _MOST_LINES:
        for i in range(1, len(lines) - 1):
            yield freetext.prepare("\n".join(lines[:i] + lines[i + 1 :])).text


def _cut_at_title(cited: Reference, known: set[str], alike: bool) -> tuple[str, str, str] | None:
    """The text before the title, the title, and the text after it."""
    wanted = {titles.key(title) for title in known}
    for text in _texts(cited.raw):
        for start, end in _spans(text, wanted):
            if _stands_apart(text, start, end):
                return text[:start], text[start:end], text[end:]
    text = freetext.prepare(cited.raw).text
    if alike and cited.title and cited.title in text:
        return text.partition(cited.title)
    return None


def _first_reading_holds(cited: Reference, title: str, after: str, known: set[str]) -> bool:
    """Whether the first reading had the title, or near enough to it that the venue was still read after it."""
    if titles.key(title) == titles.key(cited.title or ""):
        return True
    if not (cited.title and cited.venue and cited.venue in after):
        return False
    return any(titles.compare(cited.title, other) > Likeness.DIFFERENT for other in known)


def _nearest_authors(first: list[str], text: str, known: set[tuple[str, ...]]) -> list[str]:
    def distance(option: list[str]) -> tuple[int, int]:
        alignments = (authors.align(option, people) for people in known)
        return min((-alignment.matched, alignment.differences) for alignment in alignments)

    options = [option for option in (first, *author_text.readings(_DATE.sub("", text).strip(" .,:;"))) if option]
    if not known or not options:
        return first
    return min(options, key=distance)


def _nearest_year(first: int | None, text: str, known: set[int], numbers: set[str]) -> int | None:
    """`numbers` are the work's pages and volumes."""
    if first in known:
        return first
    years = [int(year) for year in LONE_YEAR.findall(text)]
    # A meeting's year may stand beside its volume's, and a page may pass for a year. Any other year is as written.
    if first and not any(str(first) in number for number in numbers):
        years = [year for year in years if abs(year - first) <= 1]
    return next((year for year in years if year in known), first)


def _nearest_venue(first: str | None, after: str, known: set[Venue]) -> str | None:
    """The whole of what follows the title may name the venue, where the part that was read as one does not."""
    read = venues.identify(first or "")
    if read.ids and read.kind == "Conference":
        return first
    theirs = [venues.identify_venue(venue) for venue in known]
    for name in (first, after.strip(' .,;"”')):
        if name and any(venues.relate(venues.identify(name), other) is VenueRelation.SAME for other in theirs):
            return name
    return first


def _nearest_pages(first: str, words: set[str], known: set[str]) -> str:
    """A first page of the work that is among the words, though another was read."""
    read = identifiers.first_page(first)
    for page in map(identifiers.first_page, sorted(known)):
        if page != read and page in words:
            return page
    return first


def _nearest_doi(cited: Reference, known: set[str]) -> str | None:
    """A DOI of the work that is in the text, though line breaks may have cut it."""
    unwrapped = "".join(cited.raw.lower().split())
    present = sorted(doi for doi in known if doi in unwrapped)
    return next((doi for doi in present if re.search(rf"{re.escape(doi)}(?![\d/-])", unwrapped)), cited.doi)


def _is_in_remark(cited: Reference, text: str, start: int, end: int) -> bool:
    """Whether a sentence stands between a span and a title that is set off beyond doubt."""
    first, at = freetext.mention_of(cited), text.find(cited.title or "\0")
    if not (first and first.mark and first.has("title")) or at < 0:
        return False
    between = text[at + len(first.title) : start] or text[end:at]
    return bool(re.search(r"\b[a-z]{2,}\b(?<!\bet)(?<!\bal)", between.replace(first.authors, "")))


def _informal_reading(cited: Reference, known: set[str], teams: set[tuple[str, ...]]) -> Reference:
    """An informal citation, read around the work's title. A title that is only part of the cited one is another's."""
    from kg_verify.readers.informal import name_lists, work_mentions

    text, read = freetext.passage(cited.raw), titles.key(cited.title or "")
    for start, end in _spans(text, set(map(titles.key, known))):
        if not (_OPENS_PART.search(text[:start]) and _CLOSES_PART.match(text, end)):
            continue
        mention = work_mentions.around_known(text, (start, end))
        revised = freetext.from_mention(cited.raw, mention)
        # A remark may name another work, which has none of the citation's fields.
        if titles.key(mention.title) != read and any(
            getattr(cited, field) and not getattr(revised, field) for field in ("year", "venue")
        ):
            continue
        if _is_in_remark(cited, text, start, end):
            continue
        people = _nearest_authors(revised.authors, name_lists.as_cited(mention.authors), teams)
        return replace(cited, authors=people, **{field: getattr(revised, field) for field in _INFORMAL_FIELDS})
    return cited


def other_readings(cited: Reference) -> Iterator[Reference]:
    """An informal citation, read around each other span that could be its title."""
    if not freetext.mention_of(cited):
        return
    from kg_verify.readers.informal import work_mentions

    for title in work_mentions.possible_titles(freetext.passage(cited.raw))[:_MOST_TITLES]:
        reading = _informal_reading(cited, {title}, set())
        if reading.title != cited.title:
            yield reading


def revise(cited: Reference, versions: list[Version], *, alike: bool) -> Reference:
    """The reading of the text that is nearest to the work. Every value in it is still the text's own.

    Unless the titles are `alike` in the first reading, there is another only if the work's title is in the text.
    """

    def values(field: str) -> set[Any]:
        return {vote.value for version in versions for vote in version.credible(field)}

    known_titles = values("title")
    if freetext.mention_of(cited):
        return _informal_reading(cited, known_titles, values("authors"))
    pieces = _cut_at_title(cited, known_titles, alike)
    if not pieces:
        return cited
    before, title, after = pieces
    if _first_reading_holds(cited, title, after, known_titles):
        revised = replace(cited, title=title)
    else:
        revised = replace(freetext.around_title(cited, before, after), title=title)
    volumes, pages = values("volume"), values("pages")
    revised.authors = _nearest_authors(revised.authors, before, values("authors"))
    revised.year = _nearest_year(revised.year, f"{before} {after}", values("year"), pages | volumes)
    revised.venue = _nearest_venue(revised.venue, after, values("venue"))
    words = set(re.findall(r"\w+", after))
    if revised.volume:
        revised.volume = min(volumes & words, default=revised.volume)
    if revised.pages:
        revised.pages = _nearest_pages(revised.pages, words, pages)
    revised.doi = _nearest_doi(cited, values("doi"))
    return revised
