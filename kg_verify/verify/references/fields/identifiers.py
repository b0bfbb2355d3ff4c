"""The checks of identifiers against the cited work. One that is another work's is for the judge to find."""

from functools import partial

from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# ACM's library shows these for works that it did not publish, and never registered them.
UNREGISTERED = "10.5555/"


def _known(pair: Pairing, field: str, name: str) -> FieldFindings:
    """What the records' own identifiers say of the cited one."""
    cited = getattr(pair.cited, field)
    if (found := pair.agrees(field, lambda known: known == cited)) is not None:
        return found
    stated = (key for version in pair.versions for witness in version.witnesses for key in witness.record.versions)
    if cited in pair.elsewhere(field) or f"{field}:{cited}" in stated:
        return []
    # All versions of a work share one arXiv id, and each has a DOI of its own.
    if (pair.version.credible(field) and not pair.stand_in) or (field == "arxiv" and any(pair.elsewhere(field))):
        return pair.say(field, "identifier-differs", f"The work has another {name}.")
    return None


def _ends_alike(doi: str, url: str) -> bool:
    """Publishers end a DOI with what ends the address of the work's page."""
    number = url.lower().rstrip("/").rpartition("/")[2]
    return len(number) > 3 and doi.endswith((f".{number}", f"/{number}"))


def doi(pair: Pairing) -> FieldFindings:
    case, cited, say = pair.case, pair.cited.doi or "", partial(pair.say, "doi")
    owners = [version for version in pair.versions if any(vote.value == cited for vote in version.credible("doi"))]
    if not owners and cited.startswith(UNREGISTERED):
        return say("identifier-form", "DOIs under 10.5555 are ACM's own labels, and do not resolve.")
    if owners and pair.version not in owners and not case.preprint and not owners[0].preprint:
        return say("identifier-inconsistent", "The DOI is that of the work's version in another venue.")
    if (found := _known(pair, "doi", "DOI")) is not None:
        return found
    if pair.relation is VenueRelation.SAME and not case.doi_fits_venue and case.doi_prefix:
        return say("identifier-inconsistent", f"The venue's DOIs begin with {case.doi_prefix}.")
    numbered = any(_ends_alike(cited, witness.record.url) for witness in pair.version.witnesses)
    if pair.relation is VenueRelation.SAME and case.doi_fits_venue and numbered:
        return say("identifier-form", "No source lists the DOI, but it has the venue's prefix and the work's number.")
    return say("unconfirmed", "The work was found, but no source knows this DOI. Try --online, or doi.org.")


def arxiv(pair: Pairing) -> FieldFindings:
    return _known(pair, "arxiv", "arXiv id")


def pmid(pair: Pairing) -> FieldFindings:
    return _known(pair, "pmid", "PubMed id")
