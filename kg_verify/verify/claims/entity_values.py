"""All that the graph says of an entity, as `why` and `context` give it."""

from collections.abc import Iterator

from kg_verify.language import relations
from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.model import EntityProvenance, EntityValue
from kg_verify.resolve import fact_votes, reliability
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store import facts
from kg_verify.verify.claims import general

_MOST_VALUES = 100
_MOST_ENTITIES = 12


def relations_of(knowledge: Knowledge, thing: Referent) -> list[tuple[Relation, bool]]:
    """Those that it has, and then those that it is a value of."""
    found: dict[tuple[Relation, bool], None] = {}
    for iri, outward in knowledge.store.properties(thing.iris):
        for relation, backward in knowledge.lexicon.homes(iri) if iri not in facts.LABELS else ():
            found[relation, outward == backward and "SymmetricProperty" not in relation.traits] = None
    return sorted(found, key=lambda pair: (pair[1], pair[0].label))


def values(
    knowledge: Knowledge, thing: Referent, relation: Relation, swapped: bool, *, narrow: bool = False
) -> list[EntityValue]:
    """The heaviest first. With `narrow`, without the values of the relations that only imply this one."""
    gathered = knowledge.gather(thing, relation.name, swapped)
    votes = [vote for vote in gathered.votes if not narrow or vote.witness.relation.name == relation.name]
    standing = {vote.value for vote in (votes if swapped else fact_votes.credible(votes))}
    pools = fact_votes.rivals(votes)
    if "ListProperty" in relation.traits and not swapped:
        # One spelling stands for each person.
        standing = set(
            {
                reliability.member(pool.votes[0].value): pool.votes[0].value
                for pool in reversed(pools)
                if pool.votes[0].value in standing
            }.values()
        )
    contested = (
        fact_votes.single(relation)
        and not swapped
        and len(
            {
                frozenset(v.witness.document.voice for v in pool.votes)
                for pool in pools
                if pool.votes[0].value in standing
            }
        )
        > 1
    )
    return [
        EntityValue(
            pool.votes[0].value.name,
            "outweighed"
            if pool.votes[0].value not in standing
            else "weak"
            if pool.authority < 0.5
            else "disputed"
            if contested
            else "resolved",
            round(pool.weight, 3),
            list(general.evidence(knowledge, pool.votes, "for")),
        )
        for pool in sorted(pools, key=lambda pool: pool.votes[0].value not in standing)[:_MOST_VALUES]
    ]


def label(relation: Relation, swapped: bool) -> str:
    return f"{relation.label} of" if swapped else relation.label


def explain(knowledge: Knowledge, name: str, only: str | None) -> Iterator[EntityProvenance]:
    """For each entity that a name or an IRI may mean."""
    linker = knowledge.linker
    for thing in (linker.by_iri(name) or linker.candidates(name))[:_MOST_ENTITIES] if relations.words_of(name) else ():
        wanted = knowledge.lexicon.named(only) if only else relations_of(knowledge, thing)
        found = {label(*pair): each for pair in wanted if (each := values(knowledge, thing, *pair, narrow=not only))}
        yield EntityProvenance(thing.name, sorted(thing.iris), found)
