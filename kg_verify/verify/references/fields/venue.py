"""The check of the venue."""

from functools import partial

from kg_verify.normalise.text import one_in_latin
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.fields import locators
from kg_verify.verify.references.pairing import FieldFindings, Pairing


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
    if pair.relation is VenueRelation.UNSURE and (
        case.identifies(version) or (pair.cited.pages and locators.pages(pair) == [])
    ):
        return None
    return say("unconfirmed", "The work was found, but not in this venue. Load a source that lists the venue.")
