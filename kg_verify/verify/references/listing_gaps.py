"""Reasons to think that a venue's listing, though loaded as whole, would not have held the cited work."""

import re
from collections.abc import Callable, Iterator

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.text import fold
from kg_verify.normalise.venues import MeetingPart
from kg_verify.store import keys
from kg_verify.verify.references import cited_venue
from kg_verify.verify.references.listings import VenueListings

# A year with less than this share of the years around it lacks a volume: 94 papers, between 148 and 140.
_USUAL_SHARE = 0.7
# Counts and page numbers of a smaller listing vary too much to tell anything.
_FEWEST_RECORDS = 20
# Pages show a gap only where the listed papers fill this share of them.
_FILLED_SHARE = 0.7
# A last section, such as demonstrations, may add this much: pages up to 1150, after 1000 listed ones.
_LAST_SECTION = 1.15
# A volume this near to a listed one may be the same year's: 30, where 28 is listed.
_NEAR_VOLUMES = 2
_NOT_A_PAPER = re.compile(
    r"""
    (?: (?:guest\ )? editor(?:ial|s?['’]s?) | preface | foreword | introduction\ to\ the\ special | glossary
      | (?:book\ review|keynote|invited\ talk|panel|tutorial) (?=:) | erratum | corrigendum | obituary | in\ memoriam )
    \W
    """,
    re.I | re.VERBOSE,
)
# A title that begins with the name of what it presents: "Tidepool: …".
_NAMED_THING = re.compile(r"\S+(?: \S+)?(?::| -) ")


def _not_claimed(case: VenueListings) -> str | None:
    if cited_venue.is_submission(case.cited):
        return "the reference only says that it was submitted"
    if cited_venue.track_elsewhere(case.cited):
        return "the reference points to a workshop or another track"
    return None


def _not_a_paper(case: VenueListings) -> str | None:
    return "listings often leave out editorials and talks" if _NOT_A_PAPER.match(f"{case.cited.title} ") else None


def _longer_name(case: VenueListings) -> str | None:
    if not (case.venue and case.venue.ids and case.cites_meeting):
        return None
    name = cited_venue.whole_name(case.cited)
    if not venues.same_name(case.venue, venues.identify(name)):
        return f"“{name}” may be another meeting"
    additions = [venues.unexplained(name, named) for named, _ in case.in_year]
    return f"“{additions[0]}” may be another track or meeting" if all(additions) else None


def _meeting_issue(case: VenueListings) -> str | None:
    """Some journals print each meeting's papers as an issue of that name, and listings are often of one meeting."""
    issue = case.cited.issue or ""
    named = issue.isupper() and venues.identify(issue).kind == "Conference"
    return f"the listing may lack the issue for {issue}" if named else None


def _other_year(case: VenueListings) -> str | None:
    """The meeting may be the one that the name or volume gives, and a journal's volume may run into the next year."""
    assert case.venue and case.cited.year
    year = case.cited.year
    for named in map(int, identifiers.WHOLE_YEAR.findall(case.cited.venue or "")):
        if abs(named - year) == 1 and not case.listings(named):
            return f"the venue's name says {named}, which is not listed in full"
    if case.cited.volume == str(venues.seeds().yearly_volume(case.venue.ids, year - 1)) and not case.listings(year - 1):
        return f"the volume is that of {year - 1}, which is not listed in full"
    if case.venue.kind == "Journal" and not case.listings(year + 1) and case.listings(year + 2):
        return f"it may have been printed in {year + 1}, which is not listed in full"
    return None


def _size(case: VenueListings, *years: int) -> int:
    """The size of the fullest listing, in the first of the years that has one."""
    sizes = (max((fact.records for _, fact in case.listings(year)), default=0) for year in years)
    return next(filter(None, sizes), 0)


def _too_small(case: VenueListings) -> str | None:
    """Venues grow, so a later year alone says nothing."""
    year = case.cited.year or 0
    size, before = _size(case, year), _size(case, year - 1, year - 2)
    if before < _FEWEST_RECORDS or size >= _USUAL_SHARE * before:
        return None
    usual = min(before, _size(case, year + 1, year + 2) or before)
    if size >= _USUAL_SHARE * usual:
        return None
    return f"the listing may lack a volume: it has {size:,} records, and the years around it {usual:,} or more"


def _may_be_in(case: VenueListings, part: MeetingPart) -> bool:
    cited = case.cited
    if part.acronyms:
        return any(fold(acronym) in fold(cited.venue or "") for acronym in part.acronyms)
    if not part.subject or _NAMED_THING.match(cited.title or ""):
        return True
    return any(word.startswith(tuple(part.subject)) for word in fold(cited.title or "").split())


def _missing_part(case: VenueListings) -> str | None:
    year = case.cited.year or 0
    for part in case.parts:
        if _may_be_in(case, part) and not any(case.reader.venues_named(name, year) for name in part.names):
            return f"some of the meeting's papers are in {part.names[0]}, which is not loaded"
    return None


def _own_doi(case: VenueListings) -> str | None:
    """A DOI of the venue's own that no record has may be a tutorial's, or a companion volume's."""
    prefixes = {fact.doi_prefix for _, fact in case.in_year}
    if (case.cited.doi or "").partition("/")[0] not in prefixes or case.denying_registry("doi"):
        return None
    if case.reader.with_key(keys.of_identifiers(case.cited.doi, None, None)[0], ()):
        return None
    return "the DOI has the venue's prefix, and may be in a volume that the listing lacks. Try it at doi.org"


def _places(case: VenueListings, year: int) -> Iterator[list[tuple[str, str]]]:
    """The volume number and pages of each record, for each listing that is large enough to show a gap."""
    for venue, fact in case.listings(year):
        if fact.records >= _FEWEST_RECORDS:
            yield [(identifiers.number(volume), pages) for volume, pages in case.reader.places(venue, fact)]


def _overlaps(ours: range, theirs: range) -> bool:
    """Two papers may share a page."""
    return theirs.start < ours.stop - 1 and ours.start < theirs.stop - 1


def _other_volume(case: VenueListings) -> str | None:
    year, cited = case.cited.year or 0, identifiers.number(case.cited.volume or "")
    if not cited.isdecimal():
        return None
    listed = {volume for places in _places(case, year) for volume, _ in places}
    near = {str(int(cited[:6]) + step) for step in range(-_NEAR_VOLUMES, _NEAR_VOLUMES + 1)}
    if cited in listed or near.isdisjoint(listed):
        return None
    # The volume may be that of the year before or after, with another paper on the cited pages.
    span = cited_venue.page_span(case.cited.pages or "")
    around = (place for other in (year - 1, year + 1) for places in _places(case, other) for place in places)
    if any(volume == cited and _overlaps(span, cited_venue.page_span(pages)) for volume, pages in around):
        return None
    return f"the listing has nothing of volume {cited}"


def _is_gap(cited: range, listed: list[range]) -> bool:
    """Whether no listed paper is on the cited pages, though they are among or just after pages that are well filled."""
    if len(listed) < _FEWEST_RECORDS:
        return False
    first, end = min(span.start for span in listed), max(span.stop for span in listed)
    if sum(map(len, listed)) < _FILLED_SHARE * (end - first) or cited.start > _LAST_SECTION * end:
        return False
    return not any(_overlaps(cited, span) for span in listed)


def _empty_pages(case: VenueListings) -> str | None:
    cited, volume = cited_venue.page_span(case.cited.pages or ""), identifiers.number(case.cited.volume or "")
    if len(cited) < 2:  # One number may be an article's.
        return None
    in_gap = False
    for places in _places(case, case.cited.year or 0):
        in_volume = [place for place in places if volume and place[0] in (volume, "")] or places
        if listed := [span for _, pages in in_volume if (span := cited_venue.page_span(pages))]:
            if not _is_gap(cited, listed):
                return None
            in_gap = True
    return f"the listing has nothing on pages {case.cited.pages}" if in_gap else None


def _first(case: VenueListings, *reasons: Callable[[VenueListings], str | None]) -> str | None:
    return next(filter(None, (find(case) for find in reasons)), None)


def evident(case: VenueListings) -> str | None:
    """Why the listings of the cited venue and year may lack the work, as a clause, if a glance at them tells."""
    of_citation = (_not_claimed, _not_a_paper, _longer_name, _meeting_issue, _own_doi)
    return _first(case, *of_citation, _other_year, _too_small, _missing_part)


def in_records(case: VenueListings) -> str | None:
    """The same from all the listed records' volumes and pages. It is slow, so ask only before accusing."""
    return _first(case, _other_volume, _empty_pages)
