"""What the ontology knows of the nouns and verbs that prose uses."""

from functools import lru_cache

from kg_verify.language import generic_nouns, relations, senses
from kg_verify.language.relations import Relation

_CACHED = 1 << 12


@lru_cache(_CACHED)
def of_wording(wording: str) -> list[tuple[Relation, bool]]:
    """The relations that a property of this name would state, each with whether its sides are swapped."""
    return relations.built_in().named(wording)


@lru_cache(_CACHED)
def of_noun(noun: str) -> list[Relation]:
    """The relations whose value is called so."""
    meanings = relations.built_in().meanings(senses.noun_sense(noun.lower().split()))
    return [relation for relation, swapped in meanings if not swapped]


def is_relation(noun: str) -> bool:
    return relations.built_in().is_noun(noun.lower().split())


def is_role(noun: str) -> bool:
    """Whether a noun names a relation and no kind of thing: "founder", but not "city"."""
    return is_relation(noun) and noun not in generic_nouns.all_nouns()


def is_kind_of(relation: Relation, name: str) -> bool:
    return name in (relation.name, *relations.built_in().wider(relation.name))


def is_office(noun: str) -> bool:
    return any(is_kind_of(relation, "leader") for relation in of_noun(noun))


def has_range(noun: str, name: str) -> bool:
    return any(relation.range == name for relation in of_noun(noun))
