"""The check of the year."""

from functools import partial

from kg_verify.normalise import venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.fields import locators
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# When a preprint may be dated, in years from its publication.
_PREPRINT_YEARS = range(-4, 2)


def _of_preprint(pair: Pairing, cited: int, known: int) -> FieldFindings:
    version = pair.version
    # What is submitted in late December gets an id of January.
    if cited == known - 1 and (version.value("arxiv") or "")[2:5] == "01.":
        return []
    if cited > known and cited in pair.elsewhere("year"):
        return []
    if cited > known and all(witness.record.revisions is None for witness in version.witnesses):
        message = "The preprint first appeared earlier, and its later versions are undated here. See them."
        return pair.say("year", "unconfirmed", message)
    return pair.say("year", "year-differs", "The year is not the preprint's.")


def year(pair: Pairing) -> FieldFindings:
    case, say = pair.case, partial(pair.say, "year")
    cited, known = pair.cited.year or 0, pair.version.value("year")
    if (found := pair.agrees("year", lambda other: other == cited)) is not None:
        return found
    if pair.stand_in and (not case.preprint or cited - known in _PREPRINT_YEARS):
        return None
    if pair.version.preprint:
        return _of_preprint(pair, cited, known)
    if pair.version.witnesses[0].record.type == "book":
        return say("other-version", "The graph holds another edition of the book.")
    if not case.venue and not pair.cited.doi and abs(known - cited) == 1:
        return say("unconfirmed", "The publication is a year off. Add the venue, or the id of the preprint.")
    shifts = map(venues.seeds().year_shift, case.venue.ids if case.venue else ())
    if pair.relation is VenueRelation.SAME and cited - known in shifts:
        code = "other-version" if pair.cited.volume and locators.volume(pair) == [] else "unconfirmed"
        return say(code, "The meeting was in another year, but its papers also bear the cited one. Cite the meeting's.")
    return say("year-differs", "The year is not the work's.")
