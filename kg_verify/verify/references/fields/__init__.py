"""Compares a citation with one version of its work. A check is one function, and one row of `CHECKS`."""

from collections.abc import Callable
from typing import NamedTuple

from kg_verify.model import Finding, Reference
from kg_verify.resolve.work_versions import FIELDS
from kg_verify.store import authority
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields import authors, identifiers, locators, places, title, url, venue, year
from kg_verify.verify.references.pairing import FieldFindings, Pairing


def _venue(pair: Pairing) -> FieldFindings:
    return year.in_venue(pair) or venue.venue(pair)


def _uncheckable(pair: Pairing) -> FieldFindings:
    """The graph keeps no such value."""
    return None


# A row a field: its check, and whether that needs the version to have a value.
CHECKS: dict[str, tuple[Callable[[Pairing], FieldFindings], bool]] = {
    "title": (title.title, True),
    "authors": (authors.author_list, True),
    "year": (year.year, True),
    "venue": (_venue, False),
    "volume": (locators.volume, False),
    "issue": (locators.issue, True),
    "pages": (locators.pages, True),
    "article_number": (locators.article_number, False),
    "doi": (identifiers.doi, False),
    "arxiv": (identifiers.arxiv, False),
    "pmid": (identifiers.pmid, False),
    "pmcid": (_uncheckable, False),
    "url": (url.url, False),
}
# One of these that is `unconfirmed` has met no value of a source.
_IDENTIFIERS = ("doi", "arxiv", "pmid", "url")


class FieldComparison(NamedTuple):
    pair: Pairing
    findings: list[Finding]
    compared: list[str]


def _within_authority(found: Finding, pair: Pairing) -> Finding:
    """A source that is too weak to contradict a citation can only raise a doubt."""
    field = "pages" if found.field == "article_number" else found.field
    pools = pair.version.pools(field) if field in FIELDS else []
    if found.severity == "note" or not pools or pools[0].authority >= authority.TO_CONTRADICT:
        return found
    message = f"{found.message} Only a source that is often wrong says so. Load Crossref, DBLP or PubMed to settle it."
    return finding(found.field, "weak-source", message, found.cited, found.expected, found.sources)


def _cited_fields(cited: Reference) -> list[str]:
    main = [field for field in CHECKS if getattr(cited, field) or (field == "year" and cited.unread_year)]
    return [*main, *cited.other_fields]


def _check(pair: Pairing, field: str) -> FieldFindings:
    if field not in CHECKS:
        return places.other_field(pair, field)
    check, needs_value = CHECKS[field]
    return check(pair) if not needs_value or pair.version.credible(field) else None


def compare(pair: Pairing) -> FieldComparison:
    findings, compared = [], []
    for field in _cited_fields(pair.cited):
        outcome = _check(pair, field)
        if outcome is None:
            continue
        findings += [_within_authority(found, pair) for found in outcome]
        if field not in _IDENTIFIERS or all(found.code != "unconfirmed" for found in outcome):
            compared.append(field)
    return FieldComparison(pair, findings, compared)


def not_compared(cited: Reference, compared: list[str]) -> list[str]:
    return [field for field in _cited_fields(cited) if field not in compared]
