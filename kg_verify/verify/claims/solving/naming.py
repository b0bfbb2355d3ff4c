"""What a name in a statement may stand for."""

from kg_verify.language.statements import Term, name_of
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names, quantities
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store import facts

_NAMING = {*facts.LABELS, *facts.ALIASES}
# With so many properties, a thing would show what kind it is.
_DESCRIBED = 3
# How many times as many properties the one bearer of a name has that everyone means by it.
_FAR_BETTER_KNOWN = 4


def candidates(knowledge: Knowledge, term: Term) -> list[Referent]:
    """A value, the entities with the name, the country of a word such as "French", or else the bare text."""
    name, linker = name_of(term), knowledge.linker
    value = quantities.parse(name) if isinstance(term, str) else None
    if value:
        return [unlinked(name, value)]
    found = linker.by_iri(name) or linker.candidates(name)
    country = entity_names.country_of(name)
    if country:
        found = list(dict.fromkeys([*linker.candidates(country), *found]))
    return found or [unlinked(name)]


def _outward(knowledge: Knowledge, thing: Referent) -> list[str]:
    return [iri for iri, outward in knowledge.store.properties(thing.iris) if outward and iri not in _NAMING]


def _kinds(knowledge: Knowledge, thing: Referent) -> tuple[set[str], set[str]]:
    """Its types, and what its relations show it to be."""
    typed = knowledge.gather(thing, "type").votes
    homes = [
        relation for iri in _outward(knowledge, thing) for relation, back in knowledge.lexicon.homes(iri) if not back
    ]
    return {vote.value.name.lower() for vote in typed}, {noun for relation in homes for noun in relation.subjects}


def overshadows(knowledge: Knowledge, name: str, meant: Referent, other: Referent) -> bool:
    """Whether a bearer of a name that has a relation is plainly meant, and not a namesake that lacks it."""
    key = entity_names.key(name)
    called, other_called = (entity_names.key(thing.name) == key for thing in (meant, other))
    if called != other_called:
        return called
    own, others = len(_outward(knowledge, meant)), len(_outward(knowledge, other))
    if entity_names.region(name) or own >= _FAR_BETTER_KNOWN * max(others, _DESCRIBED):
        return True
    (types, shown), (other_types, other_shown) = _kinds(knowledge, meant), _kinds(knowledge, other)
    other_kind = bool(types and other_types) and types.isdisjoint(other_types) and shown.isdisjoint(other_shown)
    return other_kind and others >= _DESCRIBED
