"""The check of the venue."""

from functools import partial

from kg_verify.normalise import venues
from kg_verify.normalise.text import one_in_latin
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.references.fields import locators
from kg_verify.verify.references.pairing import FieldFindings, Pairing


def _may_be_of_any_track(version: Version) -> bool:
    """A list of accepted papers has no pages or DOIs, and files every track under the meeting's name."""
    unplaced = not (version.credible("pages") or version.credible("doi"))
    return unplaced and not venues.identify_venue(version.value("venue")).track


def _is_other_server(pair: Pairing) -> bool:
    ours, named = pair.case.venue, pair.version.value("venue")
    if not (ours and named and pair.case.preprint and pair.version.preprint) or pair.case.identifies(pair.version):
        return False
    servers = [set(one.ids) - {"preprint"} for one in (ours, venues.identify_venue(named))]
    return all(servers) and servers[0].isdisjoint(servers[1])


def _may_be_sister_journal(pair: Pairing) -> bool:
    """As "Nature Climate Change" is to "Nature", and "Machine Learning: Science and Technology" to its first words."""
    ours, named = pair.case.venue, pair.version.value("venue")
    if not (ours and named and locators.in_journal(pair)) or pair.cited.type is None:
        return False
    if pair.relation is VenueRelation.SAME:
        return not (pair.cited.volume or pair.cited.doi) and bool(venues.unexplained(pair.cited.venue or "", named))
    theirs = venues.identify_venue(named)
    if pair.relation is not VenueRelation.UNSURE or not (ours.phrases and theirs.phrases):
        return False
    words, known = ours.phrases[0].words, theirs.phrases[0].words
    return len(words) > len(known) and words[: len(known)] == known


def _why_open(pair: Pairing) -> str:
    """What to say of a venue that is neither confirmed nor ruled out."""
    case = pair.case
    if pair.in_cited_meeting:
        return "The work was published apart from the meeting's proceedings. Name the workshop or journal."
    if pair.relation is VenueRelation.OTHER_TRACK and _may_be_of_any_track(pair.version):
        return "The source does not say which track the work is in. Load the meeting's proceedings."
    if pair.version.preprint and pair.relation is VenueRelation.DIFFERENT:
        if case.gap:
            return f"Only a preprint is known. {case.outlet} is listed without it, but {case.gap}."
        if case.coverage and pair.retitled:
            return f"Only a preprint has this title. The same people have “{pair.retitled.title}” in {case.outlet}."
    return "The work was found, but not in this venue. Load a source that lists the venue."


def venue(pair: Pairing) -> FieldFindings:
    case, version, say = pair.case, pair.version, partial(pair.say, "venue")
    if _is_other_server(pair):
        return say("unconfirmed", "The preprint is known only on another server.")
    if _may_be_sister_journal(pair):
        return say("unconfirmed", "The cited name goes on from the journal's, and may be another journal's.")
    if pair.relation is VenueRelation.SAME:
        return []
    if not case.venue or (not version.preprint and (case.preprint or not version.credible("venue"))):
        return None
    # Workshops are never listed in full, and a paper may have been at one as well.
    other_track = pair.relation is VenueRelation.OTHER_TRACK and case.venue.track != "workshop"
    if other_track and not (pair.in_cited_meeting or _may_be_of_any_track(version)):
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
    return say("unconfirmed", _why_open(pair))
