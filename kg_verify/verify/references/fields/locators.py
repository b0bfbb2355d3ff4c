"""The checks of where in its venue a work is: volume and pages."""

import re
from collections.abc import Callable

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# Not an article number, nor a count from page 1, which are two other ways to say where an article is.
_PAGE_RANGE = re.compile(r"(?!1-)\d+-\d+")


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
