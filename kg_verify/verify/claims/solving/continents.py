"""Refutes that a country lies in a continent, or in a part of one such as "Southern Africa"."""

from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names
from kg_verify.resolve import places
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.timing import PRESENT
from kg_verify.store import facts
from kg_verify.verify.claims.solving import held_values
from kg_verify.verify.claims.solving.graph_questions import Meaning
from kg_verify.verify.claims.solving.judged import Judged, contradicted

# The labels of the relations that say where a country lies.
_LYING_IN = {"continent", "region", "subregion", "location"}


def _continent(place: Referent) -> str:
    """The key of the continent that it is, or is named as a part of."""
    large = entity_names.region(place.name) or entity_names.region(place.name.partition(" ")[2])
    return large.key if large and large.level == "continent" else ""


def _is_country(thing: Referent) -> bool:
    return any(large and large.level == "country" for large in map(entity_names.region, (thing.name, *thing.names)))


def judge(knowledge: Knowledge, start: Referent, relation: Relation, goal: Referent) -> Judged:
    """Only of a country is it known whether it lies in two continents, as a river or a range of mountains may."""
    if relation.label not in _LYING_IN or not _continent(goal) or not _is_country(start):
        return Judged()
    lexicon = knowledge.lexicon
    own = [iri for iri, outward in knowledge.store.properties(start.iris) if outward and facts.is_heading(iri)]
    lying_in = [relation, lexicon.relation("location")]
    lying_in += [lexicon.relation(iri) for iri in own if lexicon.label(iri) in _LYING_IN]
    found = held_values.of(knowledge, start, [Meaning(one, False) for one in dict.fromkeys(lying_in)], PRESENT)
    stated = list({vote.witness.fact: vote for vote in found.votes if _continent(vote.value)}.values())
    against = [vote for vote in stated if places.apart(knowledge, goal, vote.value)]
    if len(against) < len(stated) or not places.apart(knowledge, goal, start):
        # It lies in that continent, at least in part. The opposite end of it still rules the claimed one out.
        against = [vote for vote in against if _continent(vote.value) == _continent(goal)]
    return contradicted(against)
