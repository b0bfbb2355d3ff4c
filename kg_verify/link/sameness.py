"""Whether a claimed value and a stated one are the same, are known to differ, or may be either."""

import re

from kg_verify.language import relations
from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names, quantities
from kg_verify.normalise.text import fold
from kg_verify.store import facts

# "King Philippe" may be Philippe of Belgium.
_TITLES = {
    "king",
    "queen",
    "prince",
    "princess",
    "emperor",
    "empress",
    "pope",
    "president",
    "sir",
    "dame",
    "lord",
    "saint",
}


def words(name: str) -> set[str]:
    return set(map(relations.singular, relations.words_of(name).split()))


def same_name(goal: Referent, value: Referent) -> bool:
    """Whether the two are the same by their names. That cannot make two of the graph's entities one."""
    ours = entity_names.country_of(goal.name) or goal.name
    theirs = entity_names.country_of(value.name) or value.name
    same_key = entity_names.key(ours) == entity_names.key(theirs)
    if goal.iris and value.iris:
        # Except that "French" stands for France, even if both are entities.
        return same_key and (ours, theirs) != (goal.name, value.name)
    plural = ours.islower() and words(ours) == words(theirs)
    if same_key or plural:
        return True
    keys: set[str | None] = {*value.keys, *entity_names.short_forms(theirs)}
    if not value.iris:  # A text may list several: "Ann, Bob and Cy".
        keys.update(map(entity_names.key, re.split(r", (?:and )?| and |; ?", value.name)))
    if not goal.iris:
        keys.add(entity_names.family_name(theirs))
    return not goal.keys.isdisjoint(keys)


def placed_in(place: Referent, wider: Referent) -> bool:
    """Whether a place's name says that it lies in the other, as "Wheeler, Texas" does."""
    return not wider.keys.isdisjoint(map(entity_names.key, entity_names.qualifiers(place.name)))


def _may_be_same(goal: Referent, value: Referent) -> bool:
    """Whether one name is part of the other, or a misspelling of it. Two entities need the very same words."""
    ours, theirs = set(fold(goal.name).split()), set(fold(value.name).split())
    if goal.iris and value.iris:
        return ours == theirs
    if (ours - _TITLES or ours) <= theirs or theirs <= ours:
        return True
    return any(entity_names.misspelt(a, b) for a in goal.keys for b in value.keys if a and b)


def is_unnamed(thing: Referent) -> bool:
    """Whether it is known only by an identifier, so that it may have any name."""
    return any(thing.name == facts.local_name(iri) and facts.is_identifier(iri) for iri in thing.iris)


def matches(goal: Referent, value: Referent, relation: Relation) -> bool | None:
    """None where the two cannot be compared, or may be the same thing. That is no ground for a refutation."""
    if goal.value and value.value:
        return quantities.agrees(goal.value, value.value)
    if not goal.iris.isdisjoint(value.iris) or same_name(goal, value):
        return True
    if relation.range == "Place" and placed_in(value, goal):
        return True
    if goal.value or value.value or _may_be_same(goal, value) or is_unnamed(value):
        return None
    return False
