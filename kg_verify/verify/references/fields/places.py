"""The checks of fields that may say where a work appeared, such as `howpublished`, `note` and `institution`.

They are free text, and a paper may be a report as well. So another place leaves a verdict open, and never flags.
"""

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import notes, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version, show
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields import url, year
from kg_verify.verify.references.pairing import FieldFindings, Pairing

_NOTES = ("howpublished", "note", "addendum")
_PUBLISHERS = ("publisher", "organization")


def _names_issuer(cited: Reference, field: str) -> bool:
    if field in _PUBLISHERS:
        return cited.type in ("report", "thesis")
    return field in ("institution", "school") or (field in _NOTES and notes.names_report(cited.other_fields[field]))


def cites_report(cited: Reference) -> bool:
    """Whether it has the type of a report, or names one's issuer in place of a venue."""
    named = not cited.venue and any(_names_issuer(cited, field) for field in cited.other_fields)
    return cited.type == "report" or named


def _claimed_venue(field: str, text: str, has_venue: bool) -> str | None:
    if field in _NOTES:
        return notes.announced_venue(text) if has_venue else notes.named_venue(text, any_name=field == "howpublished")
    if field in ("series", "booktitle"):
        return text if venues.identify(text).kind == "Conference" and venues.identify(text).ids else None
    # A society that publishes papers often has the name of one of its meetings, as the ACL has.
    if field in _PUBLISHERS and not has_venue:
        return text if venues.identify(text).kind == "Journal" and venues.identify(text).ids else None
    return None


def _version_in(pair: Pairing, name: str) -> Version | None:
    case = CitationCase(replace(pair.cited, venue=name), pair.case.reader)
    agreeing = (VenueRelation.SAME, VenueRelation.OTHER_TRACK)
    return next((version for version in pair.versions if case.relation(version) in agreeing), None)


def _unconfirmed(pair: Pairing, field: str, text: str, message: str) -> FieldFindings:
    known = pair.version.value("venue")
    return [finding(field, "unconfirmed", message, text, known and show(known), pair.version.sources("venue"))]


def _issuer(pair: Pairing, field: str, text: str) -> FieldFindings:
    """A report or a thesis is placed by who issued it, unless a venue or an identifier places it."""
    if pair.case.venue or pair.case.identifies(pair.version):
        return None
    if pair.version.witnesses[0].record.type not in ("article", "paper", "chapter", "preprint"):
        if not pair.version.credible("venue"):
            return None
        if _version_in(pair, text):
            return []
    message = "The work was found, but not as issued here. Cite the paper, or see the issuer's own list."
    return _unconfirmed(pair, field, text, message)


def _venue(pair: Pairing, field: str, name: str) -> FieldFindings:
    if version := _version_in(pair, name):
        if version.preprint or not year.is_misdated(name, version):
            return []
        # The year's own check speaks of a year that is merely repeated here.
        if str(pair.cited.year) in name and pair.case.venue:
            return None
        return _unconfirmed(pair, field, name, "The work appeared in this venue, but in another year.")
    # Beside a venue that agrees, a lesser meeting may be one where the work was shown as well.
    identity = venues.identify(name)
    if pair.relation is VenueRelation.SAME and not pair.version.preprint and (identity.track or not identity.ids):
        return None
    return _unconfirmed(pair, field, name, "The work was found, but not in this place. Load a source that lists it.")


def other_field(pair: Pairing, field: str) -> FieldFindings:
    """The check of one of a reference's `other_fields`."""
    text = pair.cited.other_fields[field]
    if _names_issuer(pair.cited, field):
        return _issuer(pair, field, text)
    if field in _NOTES and (address := notes.own_address(text)):
        return url.address(pair, field, address)
    name = _claimed_venue(field, text, bool(pair.case.venue) and not pair.case.preprint)
    return _venue(pair, field, name) if name else None
