"""All that the graph says of an entity, as `why` and `context` give it."""

from kg_verify.language import word_forms
from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.link.graph_linker import RecordReferent
from kg_verify.model import ClaimVerdict, EntityProvenance, EntityValue
from kg_verify.model.explanations import ValueStanding
from kg_verify.resolve import fact_votes, reliability, terms, verdict_rule
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Pool, Vote, pooled
from kg_verify.store import facts
from kg_verify.verify.claims import fact_evidence

_MOST_VALUES = 100
_MOST_ENTITIES = 12

_OTHER_TIMES: tuple[ValueStanding, ...] = ("future", "former")
_STANDINGS: dict[ClaimVerdict, ValueStanding] = {
    "supported": "resolved",
    "disputed": "disputed",
    "refuted": "outweighed",
    "unknown": "weak",
}


def relations_of(knowledge: Knowledge, thing: Referent) -> list[tuple[Relation, bool]]:
    """Those that it has, and then those that it is a value of."""
    found: dict[tuple[Relation, bool], None] = {}
    for iri, outward in knowledge.store.properties(thing.iris):
        for relation, backward in knowledge.lexicon.homes(iri) if iri not in facts.LABELS else ():
            found[relation, outward == backward and "SymmetricProperty" not in relation.traits] = None
    return sorted(found, key=lambda pair: (pair[1], pair[0].label))


def _credible(votes: list[Vote[Stated]], relation: Relation, swapped: bool) -> set[Referent]:
    found = {vote.value for vote in (votes if swapped else fact_votes.credible(votes))}
    if "ListProperty" not in relation.traits or swapped:
        return found
    # One spelling stands for each person.
    lightest_first = (pool.votes[0].value for pool in reversed(fact_votes.rivals(votes)))
    return set({reliability.member(value): value for value in lightest_first if value in found}.values())


def _voices(pool: Pool[Stated]) -> set[str]:
    return {vote.witness.document.voice for vote in pool.votes}


def _current(votes: list[Vote[Stated]], relation: Relation, swapped: bool) -> list[tuple[Pool[Stated], ValueStanding]]:
    """The heaviest first, and those that are outweighed last."""
    credible, pools = _credible(votes, relation, swapped), fact_votes.rivals(votes)
    winning = [pool for pool in pools if pool.votes[0].value in credible]
    found: list[tuple[Pool[Stated], ValueStanding]] = []
    for pool in winning:
        # No voice is its own rival.
        rivals = [other for other in winning if _voices(other) != _voices(pool)]
        rival = rivals[0] if rivals and fact_votes.single(relation) and not swapped else pooled([])
        found.append((pool, _STANDINGS[verdict_rule.decide(pool, rival).verdict]))
    return found + [(pool, "outweighed") for pool in pools if pool.votes[0].value not in credible]


def values(
    knowledge: Knowledge, thing: Referent, relation: Relation, swapped: bool, *, narrow: bool = False
) -> list[EntityValue]:
    """The current ones first. With `narrow`, without the values of the relations that only imply this one."""
    gathered = knowledge.gather(thing, relation.name, swapped)
    votes = [vote for vote in gathered.votes if not narrow or vote.witness.relation.name == relation.name]
    phased = terms.phases(votes, swapped=swapped)
    found = _current([vote for vote, phase in phased if phase in ("current", "unsure")], relation, swapped)
    for standing in _OTHER_TIMES:
        pools = fact_votes.rivals(terms.latest_first([vote for vote, phase in phased if phase == standing]))
        found += [(pool, standing) for pool in pools]
    return [
        EntityValue(
            pool.votes[0].value.name,
            standing,
            round(pool.weight, 3),
            list(fact_evidence.evidence(knowledge, pool.votes, "for")),
        )
        for pool, standing in found[:_MOST_VALUES]
    ]


def label(relation: Relation, swapped: bool) -> str:
    return f"{relation.label} of" if swapped else relation.label


def meant(knowledge: Knowledge, name: str) -> list[Referent]:
    """The entities of the facts that a name or an IRI may mean."""
    if not word_forms.words_of(name):
        return []
    found = knowledge.linker.by_iri(name) or knowledge.linker.candidates(name)
    return [thing for thing in found if not isinstance(thing, RecordReferent)][:_MOST_ENTITIES]


def explain(knowledge: Knowledge, thing: Referent, only: str | None) -> EntityProvenance:
    wanted = knowledge.lexicon.named(only) if only else relations_of(knowledge, thing)
    found = {label(*pair): each for pair in wanted if (each := values(knowledge, thing, *pair, narrow=not only))}
    return EntityProvenance(thing.name, sorted(thing.iris), found)
