"""Corrects identifiers and links, and adds DOIs."""

import re

from kg_verify.model import Finding
from kg_verify.normalise import identifiers
from kg_verify.verify.fixing.amendments import Amendment, CannotFix
from kg_verify.verify.fixing.plans.grounds import Grounds


def _shape(doi: str) -> tuple[str, str]:
    registrant, _, suffix = doi.partition("/")
    return registrant, re.sub(r"\d+", "0", suffix)


def replace(change: Amendment, field: str, wrong: str, right: str) -> None:
    """A DOI or an arXiv id is replaced in links too. A bare number or a word could be anything elsewhere."""
    if field == "arxiv" or identifiers.doi(wrong) == wrong:
        change.identifiers.append((wrong, right))
    else:
        change.values[field] = right


def correct(grounds: Grounds, change: Amendment, found: Finding) -> None:
    field = found.field
    if field == "arxiv":  # All versions of a work share it.
        owner = next((version for version in grounds.versions if version.value(field)), grounds.version)
        grounds = Grounds(grounds.cited, owner, grounds.versions, grounds.reader)
    change.doubts += grounds.doubts(field)
    wrong, right = getattr(grounds.cited, field) or found.cited, getattr(grounds.work, field)
    if not wrong or re.search(r"[\\{}\"\s]", right):
        raise CannotFix(f"Its {field} cannot be replaced as it is written.")
    replace(change, field, wrong, right)
    # A DOI that differs only in its numbers is a slip. One of another form may be a second publisher's.
    if field == "doi" and found.code == "identifier-differs" and _shape(wrong) != _shape(right):
        change.doubts.append("A work may have two DOIs. With --online, doi.org says whether this one exists.")


def correct_link(grounds: Grounds, change: Amendment) -> None:
    """For a link that leads to another work."""
    doi = grounds.work.doi
    url = grounds.url or (doi and identifiers.doi_url(doi))
    if not url:
        raise CannotFix("No source gives a link to the work.")
    change.values["url"] = url


def with_doi(grounds: Grounds) -> Amendment | None:
    """A preprint does not get its publication's DOI, nor an entry that does not say which version it cites."""
    if not grounds.work.doi or not grounds.is_cited_version or grounds.doubts("doi"):
        return None
    return Amendment(values={"doi": grounds.work.doi})
