"""Finds the entries of one list that cite the same work, whether the graph has that work or not."""

from collections import defaultdict
from typing import NamedTuple

from kg_verify.model import Finding, Reference, Result
from kg_verify.normalise import authors, identifiers, titles, venues
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding

# How many entries are kept under one key. It keeps a list of a thousand "Editorial"s linear.
_MOST_PER_KEY = 8
# One author may give a shorter title to several works: "Introduction", "Annual report".
_TELLING_WORDS = 4
# The overlap from which two bylines are one team's: four names of five, but not one of two.
_SAME_TEAM = 0.6
# The overlap from which two titles with one identifier are one work's, as after a misread word.
_ALIKE_TITLE = 0.7


class _Listed(NamedTuple):
    """What is kept of an entry."""

    cited: Reference
    position: int
    verified: bool
    # The graph's records of its work.
    records: list[str]


def _records(result: Result) -> list[str]:
    """Those of the version that was compared, and of its publication if it is a preprint."""
    if not result.work:
        return []
    published = [source for found in result.findings if found.code == "published" for source in found.sources]
    return [source.record for source in (*result.work.sources, *published)]


def _keys(entry: _Listed) -> list[str]:
    """Two entries are compared only if they share one of these."""
    cited = entry.cited
    found = [*entry.records, *keys.of_identifiers(cited.doi, cited.arxiv, cited.pmid)]
    if not cited.title:
        return [*found, f"place:{cited.year} {cited.volume} {cited.pages}" if cited.pages else f"url:{cited.url}"]
    main_title, colon, _ = cited.title.partition(":")
    return [*found, keys.of_title(cited.title), *([keys.of_title(main_title)] if colon else [])]


def _both_differ(ours: object, theirs: object) -> bool:
    return bool(ours and theirs and ours != theirs)


def _address(cited: Reference) -> str:
    return (cited.url or "").split("://")[-1].removeprefix("www.").rstrip("/")


def _first_page(cited: Reference) -> str:
    return identifiers.first_page(cited.pages or "")


def _same_team(ours: Reference, theirs: Reference) -> bool:
    if not (ours.authors and theirs.authors):
        return False
    # Either list may be the one that "et al." cuts short.
    orders = ((ours.authors, theirs.authors), (theirs.authors, ours.authors))
    return any(authors.align(first, second).overlap >= _SAME_TEAM for first, second in orders)


def _same_title(ours: Reference, theirs: Reference) -> bool:
    """But for a subtitle or a letter. A missing title is like any."""
    return not (ours.title and theirs.title) or titles.compare(ours.title, theirs.title) > Likeness.DIFFERENT


def _alike_titles(ours: str, theirs: str) -> bool:
    """Parts I and II are not alike."""
    overlap = titles.overlap(titles.words(ours), titles.words(theirs))
    return overlap >= _ALIKE_TITLE and titles.numbers(ours) == titles.numbers(theirs)


def _shared_identifier(ours: Reference, theirs: Reference) -> str | None:
    for field, name in identifiers.SCHEMES.items():
        value = getattr(ours, field)
        # A DOI field may hold anything, such as "n/a".
        if value and value == getattr(theirs, field) and (field != "doi" or identifiers.doi(value)):
            return name
    return None


def _published_apart(first: CitationCase, second: CitationCase) -> bool:
    """Whether they are two publications, such as two editions, or a conference paper and its journal version."""
    ours, theirs = first.cited, second.cited
    if _both_differ(ours.arxiv, theirs.arxiv):
        return True
    if first.preprint or second.preprint:
        return False
    if _both_differ(ours.doi, theirs.doi):
        return True
    if first.web_page and second.web_page and _both_differ(_address(ours), _address(theirs)):
        return True
    if _both_differ(ours.volume, theirs.volume) or _both_differ(_first_page(ours), _first_page(theirs)):
        return True
    relation = venues.relate(first.venue, second.venue) if first.venue and second.venue else VenueRelation.UNSURE
    if not (ours.year and theirs.year) or ours.year == theirs.year:
        return relation is VenueRelation.DIFFERENT and not (ours.pages and theirs.pages)
    # Exports of one paper often differ by a year: that of the submission, the meeting or the printed volume.
    same_volume = bool(ours.volume and theirs.volume)
    near_year = abs(ours.year - theirs.year) == 1
    return first.monograph or relation is not VenueRelation.SAME or not (same_volume or near_year)


def _described_alike(first: CitationCase, second: CitationCase) -> bool:
    """Whether two entries name one work, going by their own words."""
    ours, theirs = first.cited, second.cited
    same_address = bool(ours.url) and _address(ours) == _address(theirs)
    if not (ours.title and theirs.title):
        same_place = bool(ours.volume and ours.pages) and (ours.volume, ours.pages) == (theirs.volume, theirs.pages)
        return ours.raw == theirs.raw if same_address else same_place and _same_team(ours, theirs)
    likeness = titles.compare(ours.title, theirs.title)
    if likeness < Likeness.SHORTENED:
        return False
    telling = min(len(titles.words(title).split()) for title in (ours.title, theirs.title)) >= _TELLING_WORDS
    same_year = bool(ours.year) and ours.year == theirs.year
    if likeness is Likeness.SHORTENED:
        return telling and same_year and _same_team(ours, theirs)
    if not (ours.authors and theirs.authors):
        return same_address or (telling and same_year)
    one_preprint = first.preprint != second.preprint
    return _same_team(ours, theirs) and (telling or same_year or same_address or one_preprint)


def _same_work(entry: _Listed, earlier: _Listed, first: CitationCase, second: CitationCase) -> bool:
    ours, theirs = entry.cited, earlier.cited
    same_record = not set(entry.records).isdisjoint(earlier.records)
    if same_record and entry.verified and earlier.verified:
        return True
    if _shared_identifier(ours, theirs):
        # The chapters of a book may all give the book's DOI.
        if "chapter" in (ours.type, theirs.type):
            return _same_title(ours, theirs) and not _both_differ(_first_page(ours), _first_page(theirs))
        retitled = bool(ours.arxiv) and ours.arxiv == theirs.arxiv and _same_team(ours, theirs)
        return retitled or _same_title(ours, theirs) or _alike_titles(ours.title or "", theirs.title or "")
    # An entry that is not verified may have been matched with a sibling of its work.
    named_alike = (same_record and _same_title(ours, theirs)) or _described_alike(first, second)
    return named_alike and not _published_apart(first, second)


def _name(earlier: _Listed, key: str) -> str:
    """What to call the earlier entry, in a message on the entry with this key."""
    cited = earlier.cited
    if cited.key and cited.key != key:
        return f"[{cited.key}]" if cited.key.isdigit() else cited.key
    return f"the entry on line {cited.line}" if cited.line else f"entry {earlier.position} of the list"


class DuplicateFinder:
    """Takes the results of one list in order."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._filed: dict[str, list[_Listed]] = defaultdict(list)
        self._count = 0

    def _message(self, entry: _Listed, near: list[_Listed]) -> str | None:
        cited = entry.cited
        first = CitationCase(cited, self._reader)
        for earlier in near:
            second = CitationCase(earlier.cited, self._reader)
            if _same_work(entry, earlier, first, second):
                published = any(case.venue and not case.preprint for case in (first, second))
                versions = ", once as a preprint" if published and (first.preprint or second.preprint) else ""
                return f"The same work is cited as {_name(earlier, cited.key)}{versions}."
        # In free text, a line break can cut two identifiers down to one stump.
        if cited.type not in (None, "chapter"):
            for earlier in near:
                if earlier.cited.type != "chapter" and (shared := _shared_identifier(cited, earlier.cited)):
                    return f"The same {shared} is cited as {_name(earlier, cited.key)}, under another title."
        return None

    def findings(self, result: Result) -> list[Finding]:
        """A note if an earlier entry cites the same work."""
        self._count += 1
        if result.reference.problem and not result.work:
            return []
        entry = _Listed(result.reference, self._count, result.verdict == "verified", _records(result))
        near: dict[int, _Listed] = {}
        for key in set(_keys(entry)):
            filed = self._filed[key]
            for earlier in filed:
                near[earlier.position] = earlier
            if len(filed) < _MOST_PER_KEY:
                filed.append(entry)
        message = self._message(entry, [near[position] for position in sorted(near)]) if near else None
        return [finding("entry", "duplicate", message)] if message else []
