"""Compares a citation with one version of its work. A check is one function, and one row of `CHECKS`."""

from collections.abc import Callable
from typing import NamedTuple

from kg_verify.model import Finding
from kg_verify.store import authority
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields import authors, identifiers, locators, title, venue, year
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# A row a field: its check, and whether that needs the version to have a value.
CHECKS: dict[str, tuple[Callable[[Pairing], FieldFindings], bool]] = {
    "title": (title.title, True),
    "authors": (authors.author_list, True),
    "year": (year.year, True),
    "venue": (venue.venue, False),
    "volume": (locators.volume, True),
    "pages": (locators.pages, True),
    "doi": (identifiers.doi, False),
    "arxiv": (identifiers.arxiv, False),
    "pmid": (identifiers.pmid, False),
}


class Comparison(NamedTuple):
    pair: Pairing
    findings: list[Finding]
    compared: list[str]


def _within_authority(found: Finding, pair: Pairing) -> Finding:
    """A source that is too weak to contradict a citation can only raise a doubt."""
    pools = pair.version.pools(found.field)
    if found.severity == "note" or not pools or pools[0].authority >= authority.TO_CONTRADICT:
        return found
    message = f"{found.message} Only a source that is often wrong says so. Load Crossref, DBLP or PubMed to settle it."
    return finding(found.field, "weak-source", message, found.cited, found.expected, found.sources)


def compare(pair: Pairing) -> Comparison:
    findings, compared = [], []
    for field, (check, needs_value) in CHECKS.items():
        if getattr(pair.cited, field) and (not needs_value or pair.version.credible(field)):
            outcome = check(pair)
            if outcome is not None:
                compared.append(field)
                findings += [_within_authority(found, pair) for found in outcome]
    return Comparison(pair, findings, compared)
