"""Corrects where and when a work appeared. Venue, volume, issue, pages, year and links belong together."""

import re

from kg_verify.model import Finding
from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.store import authority
from kg_verify.verify.fixing.changes import CannotFix, Change
from kg_verify.verify.fixing.plans.grounds import Grounds

LOCATORS = ("volume", "issue", "pages")
_PUBLICATION_TYPES = ("article", "paper", "chapter")
_PUBLISHER = re.compile(r"\b(?:publisher|isbn|series)\s*=", re.I)


def is_publication(version: Version) -> bool:
    venue = version.value("venue")
    if version.witnesses[0].record.type not in _PUBLICATION_TYPES or not venue or not version.value("year"):
        return False
    return venues.identify_venue(venue).kind != "Repository"


def _address(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|(?:\.pdf|/)$", "", url.lower())


def _has_own_url(grounds: Grounds) -> bool:
    """Whether the cited link is known to lead to the version that the entry is to cite."""
    url = grounds.cited.url or ""
    if doi := identifiers.doi_in_url(url):
        return doi == grounds.work.doi
    return any(_address(url) == _address(witness.source.url or "") for witness in grounds.version.witnesses)


def move(grounds: Grounds, change: Change) -> None:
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
    preprint_link = identifiers.arxiv(cited.url or "") and not change.leaves_preprint
    if cited.url and not preprint_link and not _has_own_url(grounds):
        change.values["url"] = grounds.url or (work.doi and identifiers.doi_url(work.doi))


def _venue_doubt(grounds: Grounds) -> str | None:
    case, cited, version = grounds.case, grounds.cited, grounds.version
    known = venues.identify_venue(version.value("venue"))
    if sum(map(is_publication, grounds.versions)) > 1:
        return "The work has several publications, and any of them may be meant."
    if grounds.pair.relation is VenueRelation.OTHER_TRACK and not known.track:
        return "Sources often list the papers of all tracks under the meeting's name."
    if any(fact.venue == grounds.work.venue for fact in case.coverage):
        return "The two names may be those of one venue."
    if cited.doi and case.identifies(version):
        return None
    if cited.doi or (cited.url and not identifiers.arxiv(cited.url) and not _has_own_url(grounds)):
        return "Its DOI or link may be that of a second publication."
    both_well_known = bool(case.venue and case.venue.ids and not case.venue.track and known.ids)
    if not case.coverage and not (both_well_known and cited.year == grounds.work.year):
        return "The work may also have appeared in the cited venue, which no source lists in full."
    return None


def correct_venue(grounds: Grounds, change: Change) -> None:
    move(grounds, change)
    if doubt := _venue_doubt(grounds):
        change.doubts.append(doubt)


def _years_in(name: str | None) -> set[int]:
    return set(map(int, identifiers.LONE_YEAR.findall(name or "")))


def _may_cite_the_print(grounds: Grounds, late: int) -> bool:
    """A publisher's export dates a paper by its volume, and names the publisher. A DOI may show the volume's year."""
    cited, work = grounds.cited, grounds.work
    if late not in (1, 2) or str(work.year) in (work.doi or ""):
        return False
    return bool(_PUBLISHER.search(cited.raw)) or (late == 1 and bool(cited.volume or cited.pages or cited.doi))


def _year_doubt(grounds: Grounds) -> str | None:
    cited, work = grounds.cited, grounds.work
    if not cited.year or not work.year:
        return None
    late = cited.year - work.year
    if grounds.version.preprint:
        return "A later revision of the preprint may have that year." if late > 0 and grounds.pair.revised else None
    if any(cited.year in _years_in(vote.value.name) for vote in grounds.version.credible("venue")):
        return "The venue's own name has the cited year."
    if work.type != "article":
        return "Proceedings may be printed later than the meeting." if _may_cite_the_print(grounds, late) else None
    # The agency that registers an article knows both of its dates.
    registered = any(authority.loader(witness.snapshot.loader).registers for witness in grounds.version.witnesses)
    if abs(late) == 1 and not registered:
        return "An article may be online in one year, and in print in the next."
    return None


def _differs(field: str, grounds: Grounds) -> bool:
    cited, known = getattr(grounds.cited, field), getattr(grounds.work, field)
    essence = identifiers.first_page if field == "pages" else identifiers.number
    return bool(cited and known) and essence(cited) != essence(known)


def correct_within_venue(grounds: Grounds, change: Change, wrong: dict[str, Finding]) -> None:
    """Corrects those of the year, the volume, the issue and the pages that are `wrong`."""
    cited, work = grounds.cited, grounds.work
    for field in wrong:
        change.doubts += grounds.doubts(field)
        change.values[field] = str(getattr(work, field))
    if "year" in wrong and wrong["year"].code != "year-impossible" and (doubt := _year_doubt(grounds)):
        change.doubts.append(doubt)
    if grounds.version.preprint:
        return
    if work.type != "article" and wrong.keys() - {"year"}:
        change.doubts.append("Proceedings are often numbered in more than one way.")
    if work.type != "article" and "year" in wrong:
        # The name, the place and the volume of a meeting are those of one year.
        if _years_in(cited.venue) - {work.year} or _differs("volume", grounds):
            move(grounds, change)
    elif len(wrong.keys() & {"year", "volume", "pages"}) > 1:
        # It describes another article, so a number that no source can confirm is likely to be that one's too.
        change.values |= {field: getattr(work, field) for field in LOCATORS if getattr(cited, field)}
