"""The checks of identifiers against the cited work. One that is another work's is for the judge to find."""

import re
from functools import partial

from kg_verify.normalise import identifiers
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# ACM's library shows these for works that it did not publish, and never registered them.
UNREGISTERED = "10.5555/"
# ACM and IEEE each register the papers of the meetings that they hold together.
_ACM, _IEEE = "10.1145", "10.1109"
# Archives that give a DOI to their copy of a work: JSTOR, Zenodo, figshare, ResearchGate and SSRN.
_ARCHIVES = {"10.2307", "10.5281", "10.6084", "10.13140", "10.2139"}
# What ACM registered for its copies of the ACL's papers.
_ACM_COPY = re.compile(r"10\.3115/\d+\.\d+")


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


def _may_be_second_doi(pair: Pairing, cited: str) -> bool:
    known: str = pair.version.value("doi")
    prefixes = {cited.partition("/")[0], known.partition("/")[0]}
    if len(prefixes) == 1:
        # IEEE has registered some papers under two names of the meeting, with one document number.
        if prefixes == {_IEEE} and re.search(r"\.\d{6,}\Z", known):
            return cited.rpartition(".")[2] == known.rpartition(".")[2]
        return bool(_ACM_COPY.fullmatch(cited)) != bool(_ACM_COPY.fullmatch(known))
    return pair.case.doi_fits_venue or prefixes == {_ACM, _IEEE} or any(map(_is_of_copy, (cited, known)))


def _is_of_copy(doi: str) -> bool:
    return doi.partition("/")[0] in _ARCHIVES or bool(_ACM_COPY.fullmatch(doi))


def doi(pair: Pairing) -> FieldFindings:
    case, cited, say = pair.case, pair.cited.doi or "", partial(pair.say, "doi")
    if identifiers.is_short_doi(cited):
        return say("unconfirmed", "The work was found, but no source lists short DOIs. Give the full one.")
    if identifiers.doi(cited) != cited:
        return None
    owners = [version for version in pair.versions if any(vote.value == cited for vote in version.credible("doi"))]
    if not owners and cited.startswith(UNREGISTERED):
        return say("identifier-form", "DOIs under 10.5555 are ACM's own labels, and do not resolve.")
    if owners and pair.version not in owners and not case.preprint and not owners[0].preprint:
        return say("identifier-inconsistent", "The DOI is that of the work's version in another venue.")
    if (found := _known(pair, "doi", "DOI")) is not None:
        if found and found[0].code == "identifier-differs" and _may_be_second_doi(pair, cited):
            return say("unconfirmed", "The work has another DOI, but may have two. Try --online, or doi.org.")
        return found
    if pair.relation is VenueRelation.SAME and not case.doi_fits_venue and case.doi_prefix:
        return say("identifier-inconsistent", f"The venue's DOIs begin with {case.doi_prefix}.")
    numbered = any(_ends_alike(cited, witness.record.url) for witness in pair.version.witnesses)
    if pair.relation is VenueRelation.SAME and case.doi_fits_venue and numbered:
        return say("identifier-form", "No source lists the DOI, but it has the venue's prefix and the work's number.")
    return say("unconfirmed", "The work was found, but no source knows this DOI. Try --online, or doi.org.")


def _confirmed(pair: Pairing, field: str, name: str, advice: str) -> FieldFindings:
    if (found := _known(pair, field, name)) is not None:
        return found
    return pair.say(field, "unconfirmed", f"The work was found, but no source knows this {name}. {advice}")


def arxiv(pair: Pairing) -> FieldFindings:
    return _confirmed(pair, "arxiv", "arXiv id", "Load arXiv's dump, or use --online.")


def pmid(pair: Pairing) -> FieldFindings:
    return _confirmed(pair, "pmid", "PubMed id", "Load PubMed, or use --online.")
