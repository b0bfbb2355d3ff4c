"""Moves an entry to another venue. Venue, volume, issue, pages, year and links belong together."""

import re

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.fixing import preprint_mentions
from kg_verify.verify.fixing.amendments import Amendment, CannotFix
from kg_verify.verify.fixing.plans.grounds import Grounds

LOCATORS = ("volume", "issue", "pages")
SEVERAL_PUBLICATIONS = "The work has several publications, and any of them may be meant."
_PUBLICATION_TYPES = ("article", "paper", "chapter")


def is_publication(version: Version) -> bool:
    venue = version.value("venue")
    if version.witnesses[0].record.type not in _PUBLICATION_TYPES or not venue or not version.value("year"):
        return False
    return venues.identify_venue(venue).kind != "Repository"


def _address(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|(?:\.pdf|/)$", "", url.lower())


def has_own_url(grounds: Grounds) -> bool:
    """Whether the cited link is known to lead to the version that the entry is to cite."""
    url = grounds.cited.url or ""
    if doi := identifiers.doi_in_url(url):
        return doi == grounds.work.doi
    if grounds.work.doi and _address(url).endswith(f"/{grounds.work.doi}"):
        return True
    return any(_address(url) == _address(witness.source.url or "") for witness in grounds.version.witnesses)


def _move_link(grounds: Grounds, change: Amendment, url: str) -> None:
    """Only a link to what the entry no longer cites is replaced. Any other may be the author's, to code or slides."""
    doi, of_preprint = grounds.cited.doi, preprint_mentions.is_only_mention(url)
    if (of_preprint and change.leaves_preprint) or (doi and doi != grounds.work.doi and doi in url.lower()):
        change.values["url"] = grounds.url or (grounds.work.doi and identifiers.doi_url(grounds.work.doi))
    elif not (of_preprint or change.leaves_preprint):
        change.doubts.append("Its link may be your own, or belong to the cited venue. The edit would keep it.")


def move(grounds: Grounds, change: Amendment) -> None:
    """Gives the entry the version's venue, with all that belongs to it. What no source gives is removed."""
    if not is_publication(grounds.version):
        raise CannotFix("The graph has no publication of the work to cite instead.")
    cited, work = grounds.cited, grounds.work
    change.doubts += grounds.doubts("venue") + grounds.doubts("year")
    change.moved_to = work.type
    change.values |= {"venue": work.venue, "year": str(work.year)}
    fields = [field for field in (*LOCATORS, "doi") if getattr(cited, field) or change.leaves_preprint]
    for field in dict.fromkeys([*fields, *LOCATORS] if work.type == "article" else fields):
        value = getattr(work, field)
        change.values[field] = value if value and not grounds.doubts(field) else None
    if cited.pmid:
        change.values["pmid"] = work.pmid
    if cited.url and not has_own_url(grounds):
        _move_link(grounds, change, cited.url)


def _venue_doubt(grounds: Grounds) -> str | None:
    case, cited, version = grounds.case, grounds.cited, grounds.version
    known = venues.identify_venue(version.value("venue"))
    if sum(map(is_publication, grounds.versions)) > 1:
        return SEVERAL_PUBLICATIONS
    if grounds.pair.relation is VenueRelation.OTHER_TRACK and not known.track:
        return "Sources often list the papers of all tracks under the meeting's name."
    if any(fact.venue == grounds.work.venue for fact in case.coverage):
        return "The two names may be those of one venue."
    if cited.doi and case.identifies(version):
        return None
    if cited.doi or (cited.url and not identifiers.arxiv(cited.url) and not has_own_url(grounds)):
        return "Its DOI or link may be that of a second publication."
    # Only a listing of the main track shows that there was one: a conference may have begun as a workshop.
    both_well_known = bool(case.venue and case.venue.ids and not case.venue.track and known.ids and not known.track)
    if not case.coverage and not (both_well_known and cited.year == grounds.work.year):
        return "The work may also have appeared in the cited venue, which no source lists in full."
    return None


def correct_venue(grounds: Grounds, change: Amendment) -> None:
    move(grounds, change)
    if doubt := _venue_doubt(grounds):
        change.doubts.insert(0, doubt)
