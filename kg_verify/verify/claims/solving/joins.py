"""The joins between the records and the facts that a verdict rests on."""

from kg_verify.link.entity_joins import BY_NAME, EntityLink
from kg_verify.link.graph_linker import RecordReferent
from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import RECORD
from kg_verify.verify.claims import fact_evidence
from kg_verify.verify.claims.parts import leave_open
from kg_verify.verify.claims.solving.outcomes import Outcome


def _links(outcome: Outcome) -> list[EntityLink]:
    votes = [*outcome.judged.backing, *outcome.judged.against]
    ends = [outcome.bound.get(term) for term in outcome.asked.terms]
    things = [thing for thing in (*ends, *(vote.value for vote in votes)) if isinstance(thing, RecordReferent)]
    stated = {iri for vote in votes for iri in (vote.witness.fact.subject, vote.witness.fact.object)}
    named = {iri for thing in ends if thing and not isinstance(thing, RecordReferent) for iri in thing.iris}
    used = [link for thing in things for link in thing.links if not link.entity.iris.isdisjoint(stated | named)]
    return list(dict.fromkeys([*used, *(link for vote in votes for link in vote.witness.links)]))


def show(part: ClaimPart, outcome: Outcome) -> None:
    """A join by name may be wrong, and records may lack a value, so neither is a ground for a refutation."""
    links = _links(outcome)
    if part.verdict == "unknown":
        return
    part.evidence[:0] = [
        fact_evidence.of_link(link, "for" if part.verdict == "supported" else "related") for link in links
    ]
    if part.verdict == "refuted" or part.negated:
        if any(link.by == BY_NAME for link in links):
            leave_open(part, "The records and the facts are joined only by a name.")
        elif any(vote.witness.document.genre == RECORD for vote in outcome.judged.against + outcome.judged.backing):
            leave_open(part, "The records have other values, which do not rule this one out.")
