"""Corrects the year, volume, issue and pages of an entry whose venue is the right one."""

import re

from kg_verify.model import Finding, Reference
from kg_verify.normalise.identifiers import WHOLE_YEAR
from kg_verify.normalise.text import STOP_WORDS, fold
from kg_verify.normalise.venues import venue_words
from kg_verify.store import authority
from kg_verify.verify.fixing import old_year
from kg_verify.verify.fixing.amendments import Amendment, CannotFix
from kg_verify.verify.fixing.plans.grounds import Grounds
from kg_verify.verify.fixing.plans.place_plan import LOCATORS, has_own_url, move
from kg_verify.verify.references.fields import locators

# What a publisher's export has, and what tells one year's meeting from the next.
_OF_THE_PRINT = ("publisher", "isbn", "series")
_OF_ONE_MEETING = ("address", "editor", "isbn")
_ON_ITS_FACE = ("year-impossible", "year-malformed")
# The days in a meeting's name, which are not its number: "December 4-9", "18-24 July".
_DAYS = re.compile(r"\b\d\d? ?[-–]+ ?\d\d?\b")
# "17", "vol. 17 Suppl", "17(3)", "17, no. 3".
_VOLUME = re.compile(r"(\D*+)(\d++)(?:(\D++)(\d++(?:[–/-]\d++)?))?(.*)", re.S)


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
    if str(grounds.cited.year) in WHOLE_YEAR.findall(_known_names(grounds)):
        return "The venue's own name has the cited year."
    if not locators.in_journal(grounds.pair):
        return "Proceedings may be printed later than the meeting." if _may_cite_the_print(grounds, late) else None
    # The agency that registers an article knows both of its dates.
    registered = any(authority.loader(witness.snapshot.loader).registers for witness in grounds.version.witnesses)
    if abs(late) == 1 and not registered:
        return "An article may be online in one year, and in print in the next."
    return None


def _numbers(name: str) -> set[str]:
    return set(filter(venue_words.is_number, fold(_DAYS.sub(" ", WHOLE_YEAR.sub(" ", name))).split()))


def _has_unknown_details(grounds: Grounds, name: str) -> bool:
    """Whether the entry has a place, editors or the like that the sources' names of the meeting do not bear out."""
    details = [grounds.cited.other_fields.get(field, "").partition(",")[0] for field in _OF_ONE_MEETING]
    # A place follows the name, as in "ICSE, Florence".
    details += re.split(r"[,(]", name)[1:]
    return not set(fold(" ".join(details)).split()) <= {*fold(_known_names(grounds)).split(), *STOP_WORDS}


def _is_this_meeting(grounds: Grounds, redated: str) -> bool | None:
    """Whether the meeting's number, place, volume and editors are those of the right year. None if nothing tells."""
    cited, pair, right = grounds.cited, grounds.pair, old_year.copies(grounds.work.year or 0)
    volume = locators.volume(pair) if cited.volume else None
    # A place and a date follow the year of a long name.
    if volume or (redated != (cited.venue or "") and "," in redated):
        return False
    name = right.sub(" ", redated)
    numbers, known = _numbers(name), _numbers(_known_names(grounds))
    if numbers and numbers <= known:
        return True
    dated = redated == (cited.venue or "") and right.search(f"{redated} {cited.other_fields.get('series', '')}")
    if (dated or volume == []) and not (numbers and known):
        return True
    if not (numbers or cited.volume or _has_unknown_details(grounds, name)):
        return True
    # Right pages or a right DOI show which meeting is meant, but not that the rest describes it.
    identified = (cited.doi and grounds.case.identifies(grounds.version)) or (cited.url and has_own_url(grounds))
    return False if dated or volume == [] or identified or (cited.pages and locators.pages(pair) == []) else None


def _redate_meeting(grounds: Grounds, change: Amendment, misdated: Finding | None) -> None:
    cited, year = grounds.cited, str(grounds.work.year)
    name = WHOLE_YEAR.sub(year, (misdated and misdated.expected) or cited.venue or "")
    if cited.year:
        name = old_year.copies(cited.year).sub(lambda copy: year[-len(copy[0]) :], name)
    same = _is_this_meeting(grounds, name)
    if same is None:
        change.doubts.append("The meeting's number, place or editors may be those of the wrong year too.")
    if not same:
        move(grounds, change)
    elif name != (cited.venue or ""):
        change.values["venue"] = name


def keep_form_of_volume(cited: Reference, change: Amendment) -> None:
    """A volume such as "17(3)" holds the issue too. Each number is corrected where it stands."""
    values, written = change.values, _VOLUME.fullmatch(cited.volume or "")
    if not written or change.moved_to or values.keys().isdisjoint(("volume", "issue")):
        return
    before, volume, between, issue, after = written.groups("")
    right = values.get("volume", volume)
    if not (right and right.isdecimal()):
        return
    if issue and issue != cited.issue:
        raise CannotFix("Its volume has several numbers in it.")
    if issue and values.get("issue", issue) is None:
        values["volume"] = right
    elif issue or "volume" in values:
        values["volume"] = f"{before}{right}{between}{issue and values.pop('issue', issue)}{after}"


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
        _redate_meeting(grounds, change, wrong.get("venue"))
