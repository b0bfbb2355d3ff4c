"""The checks of where a work appeared: venue, volume and pages."""

import re
from collections.abc import Callable
from functools import partial

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.text import one_in_latin
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# Not an article number, nor a count from page 1, which are two other ways to say where an article is.
_PAGE_RANGE = re.compile(r"(?!1-)\d+-\d+")


def venue(pair: Pairing) -> FieldFindings:
    case, version, say = pair.case, pair.version, partial(pair.say, "venue")
    if pair.relation is VenueRelation.SAME:
        return []
    if not case.venue or (not version.preprint and (case.preprint or not version.credible("venue"))):
        return None
    # Workshops are never listed in full, and a paper may have been at one as well.
    if pair.relation is VenueRelation.OTHER_TRACK and case.venue.track != "workshop":
        return say("venue-track", "The work appeared in another track of the meeting.")
    known = version.credible("venue")
    if known and all(one_in_latin(pair.cited.venue or "", vote.value.name) for vote in known):
        return say("unconfirmed", "The source has the venue's name in another script. See the work itself.")
    if pair.ruled_out:
        message = "Only a preprint is known." if version.preprint else "The work appeared elsewhere."
        if sources := " and ".join(sorted({fact.source for fact in case.coverage})):
            message += f" It is not in the cited venue's {pair.cited.year} listing, which is whole in {sources}."
        return say("venue-differs", message)
    if pair.relation is VenueRelation.UNSURE and (case.identifies(version) or (pair.cited.pages and pages(pair) == [])):
        return None
    return say("unconfirmed", "The work was found, but not in this venue. Load a source that lists the venue.")


def _locator(pair: Pairing, field: str, code: str, message: str, essence: Callable[[str], str]) -> FieldFindings:
    version, cited = pair.version, essence(getattr(pair.cited, field))
    if version.preprint or pair.case.preprint or pair.relation in (VenueRelation.DIFFERENT, VenueRelation.OTHER_TRACK):
        return None
    found = pair.agrees(field, lambda known: essence(known) == cited)
    if found is not None or pair.relation is not VenueRelation.SAME or not version.credible(field):
        return found
    # Proceedings are often numbered twice: by the publisher, and in the open copy or the series.
    meeting = venues.identify_venue(version.value("venue")).kind == "Conference"
    if meeting or version.witnesses[0].record.type != "article":
        return pair.say(field, "renumbered", f"{message} Proceedings are often numbered in more than one way.")
    return pair.say(field, code, message)


def volume(pair: Pairing) -> FieldFindings:
    return _locator(pair, "volume", "volume-differs", "The volume differs.", identifiers.number)


def pages(pair: Pairing) -> FieldFindings:
    found = _locator(pair, "pages", "pages-differ", "The pages differ.", identifiers.first_page)
    cited, known = pair.cited.pages or "", pair.version.value("pages") or ""
    comparable = _PAGE_RANGE.fullmatch(cited) and _PAGE_RANGE.fullmatch(known)
    # Sources disagree on whether a cover page counts, so the same last page is enough.
    return found if not found or (comparable and cited.split("-")[1] != known.split("-")[1]) else None
