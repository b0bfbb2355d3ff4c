"""The checks of fields that may say where a work appeared, such as `howpublished`, `note` and `institution`.

They are free text, and a paper may be a report as well. So they can leave a verdict open, and never flag.
"""

import re

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version, show
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields import url, year
from kg_verify.verify.references.pairing import FieldFindings, Pairing

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_PUBLISHED_IN = re.compile(
    r"""
    (?:\A|[.;,:][ ]) (?:(?:this[ ])?(?:paper|article)[ ](?:(?:was|is)[ ])?)?
    (?: (?:to[ ]be[ ])? (?:published|presented) | (?:to[ ])?appear(?:s|ed)? | accepted | forthcoming | in[ ]press )
    (?:[ ](?:as|for)[ ](?:[\w-]+[ ]){0,3}?[\w-]+)?  # "as a conference paper", "for publication"
    [ ](?:in|at|to|by):?[ ](?:the[ ])?
    | \A in:?[ ](?=(?-i:[A-Z]))                     # "In Proceedings of"
    """,
    re.I | re.VERBOSE,
)
# Words that speak of a copy, of the work's state, of another version or of the kind of talk, and not of a place.
_REMARK = re.compile(
    r"""
    \b(?: access\w* | retrieved | visited | available | online | url | web\w* | internet | electronic | print | pdf
      | e-?prints? | pre-?prints? | arxiv | manuscript | draft | unpublished | submi\w+ | under[ ]review | preparation
      | to[ ]appear | in[ ]press | forthcoming | accepted | published | version | revised | reprint\w* | translat\w+
      | also | see | errat\w+ | oral | poster | spotlight | talk | award | code | software | github | data(?:set)?
    )\b
    """,
    re.I | re.VERBOSE,
)
_REPORT = re.compile(r"\A\W*(?:tech(?:nical|\.)? ?rep|(?:ph\.? ?d\.?|master'?s|doctoral) (?:thesis|diss))", re.I)
# "Cell 12(3), 45-67"
_JOURNAL_AND_PAGES = re.compile(r"[A-Z][A-Za-z.& ]{2,80},? \d{1,4} ?(?:\(\d+\))?[,:] ?(?:pp\. ?)?\d+ ?[-–]+ ?\d")
# Reference managers keep what they have no field for as "Publisher: …".
_LABELLED = re.compile(r"[\w -]{1,25}:")
# The rest of a sentence after the name of a venue: "ICLR 2021 as an oral".
_AFTER_NAME = re.compile(r" (?:as|with|for (?:an? |oral|poster|publ))\b|[.;] (?=[A-Z][a-z]+ [a-z])")
_NOTES = ("howpublished", "note", "addendum")
_ISSUERS = ("institution", "school")


def _is_venue(text: str) -> bool:
    return venues.identify(text).kind in ("Conference", "Journal")


def _claimed_venue(field: str, text: str, has_venue: bool) -> str | None:
    """The venue that a field's text gives as the work's, if it gives one."""
    if field in ("publisher", "organization", "series"):
        identity = venues.identify(text)
        # A society that publishes papers often has the name of one of its meetings, as the ACL has.
        kinds = ("Conference", "Journal") if field == "series" else ("Journal",)
        return text if not has_venue and identity.ids and identity.kind in kinds else None
    if announced := _PUBLISHED_IN.search(text):
        name = _AFTER_NAME.split(text[announced.end() :])[0]
        is_name = _is_venue(name) or (name[:1].isupper() and not _REMARK.match(name) and not year.is_date(name))
        return name if is_name else None
    if _REMARK.search(text) and not (venues.identify(text).ids and _is_venue(text) and field == "howpublished"):
        return None
    if field == "howpublished":
        return text if any(map(str.isupper, text)) else None
    is_name = not _LABELLED.match(text) and (_is_venue(text) or _JOURNAL_AND_PAGES.match(text))
    return text if is_name and text[:1].isupper() else None


def _version_in(pair: Pairing, name: str) -> Version | None:
    case = CitationCase(replace(pair.cited, venue=name), pair.case.reader)
    return next((version for version in pair.versions if case.relation(version) is VenueRelation.SAME), None)


def _unconfirmed(pair: Pairing, field: str, text: str, message: str) -> FieldFindings:
    known = pair.version.value("venue")
    return [finding(field, "unconfirmed", message, text, known and show(known), pair.version.sources("venue"))]


def _issuer(pair: Pairing, field: str, text: str) -> FieldFindings:
    """A report or a thesis is placed by who issued it, unless a venue or an identifier places it."""
    if pair.case.venue or pair.case.identifies(pair.version):
        return None
    if pair.version.witnesses[0].record.type not in ("article", "paper", "chapter", "preprint"):
        return [] if _version_in(pair, text) else None
    message = (
        "The work was found as a paper, but not as this report or thesis. Cite the paper, or see the issuer's list."
    )
    return _unconfirmed(pair, field, text, message)


def _venue(pair: Pairing, field: str, name: str) -> FieldFindings:
    if version := _version_in(pair, name):
        if version.preprint or not year.is_misdated(name, version):
            return []
        return _unconfirmed(pair, field, name, "The work appeared in this venue, but in another year.")
    # Beside a venue that agrees, a lesser meeting may be one where the work was shown as well.
    identity = venues.identify(name)
    if pair.relation is VenueRelation.SAME and not pair.version.preprint and (identity.track or not identity.ids):
        return None
    return _unconfirmed(pair, field, name, "The work was found, but not in this place. Load a source that lists it.")


def _names_issuer(cited: Reference, field: str) -> bool:
    if field in ("publisher", "organization"):
        return cited.type in ("report", "thesis")
    return field in _ISSUERS or (field in _NOTES and bool(_REPORT.match(cited.other_fields[field])))


def cites_report(cited: Reference) -> bool:
    """Whether it has the type of a report, or names one's issuer in place of a venue."""
    named = not cited.venue and any(_names_issuer(cited, field) for field in cited.other_fields)
    return cited.type == "report" or named


def other_field(pair: Pairing, field: str) -> FieldFindings:
    """The check of one of a reference's `other_fields`."""
    written = pair.cited.other_fields[field]
    if _names_issuer(pair.cited, field):
        return _issuer(pair, field, written)
    if field not in (*_NOTES, "publisher", "organization", "series"):
        return None
    if _ADDRESS.fullmatch(written):
        return url.address(pair, field, written) if field == "howpublished" else None
    text = _ADDRESS.sub("", written).strip()
    name = _claimed_venue(field, text, bool(pair.case.venue) and not pair.case.preprint)
    return _venue(pair, field, name) if name else None
