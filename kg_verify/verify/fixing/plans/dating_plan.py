"""Corrects the year, volume, issue and pages of an entry whose venue is the right one."""

import re

from kg_verify.model import Finding
from kg_verify.normalise import identifiers
from kg_verify.normalise.text import fold
from kg_verify.normalise.venues import venue_words
from kg_verify.store import authority
from kg_verify.verify.fixing.amendments import Amendment
from kg_verify.verify.fixing.plans.grounds import Grounds
from kg_verify.verify.fixing.plans.place_plan import LOCATORS, has_own_url, move
from kg_verify.verify.references.fields import locators

# What a publisher's export has, and what tells one year's meeting from the next.
_OF_THE_PRINT = ("publisher", "isbn", "series")
_OF_ONE_MEETING = ("address", "editor", "isbn")
_ON_ITS_FACE = ("year-impossible", "year-malformed")
_YEAR = re.compile(rf"(?<!\d){identifiers.YEAR}(?!\d)")


def _known_names(grounds: Grounds) -> str:
    names = (name for vote in grounds.version.credible("venue") for name in (vote.value.name, *vote.value.aliases))
    return " ".join(names)


def _may_cite_the_print(grounds: Grounds, late: int) -> bool:
    """A publisher's export dates a paper by its volume. A DOI may show the volume's year."""
    cited, work = grounds.cited, grounds.work
    if late not in (1, 2) or str(work.year) in (work.doi or ""):
        return False
    exported = any(name in cited.other_fields for name in _OF_THE_PRINT)
    return exported or (late == 1 and bool(cited.volume or cited.pages or cited.doi))


def _year_doubt(grounds: Grounds) -> str | None:
    late = (grounds.cited.year or 0) - (grounds.work.year or 0)
    if grounds.version.preprint:
        return "A later revision of the preprint may have that year." if late > 0 and grounds.pair.revised else None
    if str(grounds.cited.year) in _YEAR.findall(_known_names(grounds)):
        return "The venue's own name has the cited year."
    if not locators.in_journal(grounds.pair):
        return "Proceedings may be printed later than the meeting." if _may_cite_the_print(grounds, late) else None
    # The agency that registers an article knows both of its dates.
    registered = any(authority.loader(witness.snapshot.loader).registers for witness in grounds.version.witnesses)
    if abs(late) == 1 and not registered:
        return "An article may be online in one year, and in print in the next."
    return None


def _is_this_meeting(grounds: Grounds) -> bool | None:
    """Whether the meeting's number, place, volume and editors are those of the right year. None if nothing tells."""
    cited, pair = grounds.cited, grounds.pair
    named = set(_YEAR.findall(cited.venue or ""))
    volume = locators.volume(pair) if cited.volume else None
    # A place and a date follow the year of a long name.
    if volume or (named - {str(grounds.work.year)} and "," in (cited.venue or "")):
        return False
    if named == {str(grounds.work.year)} or volume == [] or (cited.pages and locators.pages(pair) == []):
        return True
    if (cited.doi and grounds.case.identifies(grounds.version)) or (cited.url and has_own_url(grounds)):
        return True
    if numbers := set(filter(venue_words.is_number, fold(_YEAR.sub(" ", cited.venue or "")).split())):
        return numbers <= set(fold(_known_names(grounds)).split()) or None
    return None if cited.volume or any(name in cited.other_fields for name in _OF_ONE_MEETING) else True


def _redate_meeting(grounds: Grounds, change: Amendment) -> None:
    name, same = grounds.cited.venue or "", _is_this_meeting(grounds)
    if same is None:
        change.doubts.append("The meeting's number, place or editors may be those of the wrong year too.")
    if not same:
        move(grounds, change)
    elif (renamed := _YEAR.sub(str(grounds.work.year), name)) != name:
        change.values["venue"] = renamed


def correct(grounds: Grounds, change: Amendment, wrong: dict[str, Finding]) -> None:
    """`wrong` may also have the venue, for a year in its name."""
    cited, work = grounds.cited, grounds.work
    for field in (field for field in ("year", *LOCATORS) if field in wrong):
        change.doubts += grounds.doubts(field)
        change.values[field] = str(getattr(work, field))
    if "year" in wrong and wrong["year"].code not in _ON_ITS_FACE and (doubt := _year_doubt(grounds)):
        change.doubts.append(doubt)
    if grounds.version.preprint:
        return
    if locators.in_journal(grounds.pair):
        if len(wrong.keys() & {"year", "volume", "pages"}) > 1:
            # It describes another article, so a number that no source can confirm is likely to be that one's too.
            change.values |= {field: getattr(work, field) for field in LOCATORS if getattr(cited, field)}
        return
    if "pages" in wrong and not (grounds.is_corroborated("pages") or grounds.version.is_curated("pages")):
        change.doubts.append("Proceedings are often numbered in more than one way.")
    # A slip of the fingers says nothing against the entry's other fields.
    if "venue" in wrong or ("year" in wrong and wrong["year"].code not in _ON_ITS_FACE):
        _redate_meeting(grounds, change)
