"""Which entities a name refers to, and which IRIs are one entity. It is decided when reading."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from kg_verify.normalise import entity_names, quantities, wikidata_terms
from kg_verify.normalise.entity_names import ACRONYM, SHORT, WHOLE
from kg_verify.normalise.quantities import Value
from kg_verify.store import facts
from kg_verify.store.facts import SAME_AS, Documents

_MOST_SAME = 50
# From so many entities with a similar spelling on, they are sifted by their IRIs before any is fetched.
_MANY_SIMILAR = 20
_CACHED = 1 << 15
_LONGEST_CODE = 3
# The ends of these IRIs are never names.
_NAMELESS_IRIS = (wikidata_terms.ENTITY, *facts.UNNAMED)


@dataclass(frozen=True)
class Referent:
    """An entity with all its IRIs, a value, or a name that the graph has no entity for."""

    identity: object
    name: str = field(compare=False)
    iris: frozenset[str] = field(default=frozenset(), compare=False)
    value: Value | None = field(default=None, compare=False)
    # The keys of its whole names.
    keys: frozenset[str] = field(default=frozenset(), compare=False)


def unlinked(text: str, value: Value | None = None) -> Referent:
    key = entity_names.key(text)
    return Referent(value.canonical if value else key, text, frozenset(), value, frozenset({key}))


def _best_known_first(iri: str) -> tuple[int, str]:
    """Wikidata's best-known things have its lowest numbers."""
    return len(iri) if iri.startswith(wikidata_terms.ENTITY) else 0, iri


class Linker:
    def __init__(self, store: Documents) -> None:
        self._store = store
        self.entity = lru_cache(_CACHED)(self._entity)
        self.literal = lru_cache(_CACHED)(self._literal)
        self.candidates = lru_cache(_CACHED)(self._candidates)
        self._declared = lru_cache(_CACHED)(self._same_as)

    def _filed_under(self, keys: Collection[str]) -> dict[str, list[str]]:
        """Wikidata's properties have names too, such as "mother", and are no entities."""
        found = {
            key: [iri for iri in iris if not iri.startswith(wikidata_terms.PROPERTY)]
            for key, iris in self._store.with_keys(keys).items()
        }
        return {key: iris for key, iris in found.items() if iris}

    def _same_as(self, iri: str) -> frozenset[str]:
        found, fresh = {iri}, {iri}
        while fresh and len(found) < _MOST_SAME and self._store.has_same_as:
            onward = self._store.facts("facts-from", subject=fresh, property=[SAME_AS])[0]
            back = self._store.facts("facts-to", object=fresh, property=[SAME_AS])[0]
            fresh = {end for fact in onward + back if not fact.literal for end in (fact.subject, fact.object)} - found
            found |= fresh
        return frozenset(found)

    def _names(self, iris: frozenset[str]) -> list[str]:
        """The best first. An id is no name."""
        stated = sorted(self._store.names(iris)) if self._store.has_labels else []
        own = [facts.local_name(iri) for iri in iris if not iri.startswith(_NAMELESS_IRIS)]
        own.sort(key=lambda name: (name.islower() or name.isupper(), -len(name), name))
        labels = [name for rank, name in stated if rank < 2]
        return list(dict.fromkeys([*labels, *own, *(name for _, name in stated)]))

    def _bearers(self, name: str) -> tuple[set[str], set[frozenset[str]]]:
        """The IRIs that are only this name, and the identified entities that have it."""
        key = WHOLE + entity_names.key(name)
        iris = self._filed_under([key]).get(key, [])
        bare = {iri for iri in iris if facts.only_named(iri) and WHOLE + entity_names.key(facts.local_name(iri)) == key}
        return bare, {self._declared(iri) for iri in iris if iri not in bare}

    def _entity(self, iri: str) -> Referent:
        """An IRI that is only a name joins the identified entity with that name, if there is just one."""
        group = self._declared(iri)
        if facts.only_named(iri):
            bare, others = self._bearers(facts.local_name(iri))
            group |= bare
            if len(others) == 1:
                group = group.union(*others)
        names = self._names(group)
        if not names:
            return Referent(min(group), facts.local_name(min(group)), group)
        for name in names[:8]:
            bare, others = self._bearers(name)
            if all(other <= group for other in others):
                group |= bare
        return Referent(min(group), names[0], group, None, frozenset(map(entity_names.key, names)))

    def _literal(self, text: str) -> Referent:
        if value := quantities.parse(text):
            return unlinked(text, value)
        found = self._with(WHOLE + entity_names.key(text))
        return found[0] if len(found) == 1 else unlinked(text)

    def _with(self, *keys: str) -> list[Referent]:
        iris = sorted({iri for found in self._filed_under(keys).values() for iri in found}, key=_best_known_first)
        return list(dict.fromkeys(map(self.entity, iris[:_MOST_SAME])))

    def by_iri(self, text: str) -> list[Referent]:
        with suppress(ValueError):
            if ":" in text and self._store.properties([text.strip("<>")]):
                return [self.entity(text.strip("<>"))]
        return []

    def _is_ordinary_words(self, text: str, key: str) -> bool:
        """Whether it is only an alias, and a short word ("up" for Uttar Pradesh) or a role ("capital of Portugal")."""
        short_word = text.islower() and len(key) <= _LONGEST_CODE
        role = text.removeprefix("The ")[:1].islower() and " of " in text
        if not (short_word or role):
            return False
        return all(entity_names.key(thing.name) != key for thing in self._with(WHOLE + key))

    def known(self, texts: Collection[str]) -> list[str]:
        """Those of the texts that are an entity's whole or shortened name."""
        keys = {text: entity_names.key(text) for text in texts}
        found = self._filed_under([mark + key for key in set(keys.values()) if key for mark in (WHOLE, SHORT)])
        return [
            text
            for text, key in keys.items()
            if (WHOLE + key in found and not self._is_ordinary_words(text, key))
            or (SHORT + key in found and len(key) > 2 and not text.islower())
        ]

    def _by_name(self, name: str, key: str) -> list[Referent]:
        """The entities that have this name, or a longer one that it is short for."""
        # Massachusetts comes before the old province that has this as an alias.
        whole = sorted(self._with(WHOLE + key), key=lambda thing: entity_names.key(thing.name) != key)
        region = entity_names.region(name)
        if whole and region:
            return whole
        # "Paris" may be "Paris, Texas", but is not Anne Paris while anything is called just that.
        short = self._with(SHORT + key)
        qualified = [thing for thing in short if key in entity_names.short_forms(thing.name)]
        if whole or qualified:
            return list(dict.fromkeys([*whole, *qualified]))
        return [] if region or name.islower() else short

    def _by_spelling(self, key: str) -> list[Referent]:
        """The entities with a name that is one letter off."""

        def one_off(known: str) -> bool:
            return bool(known) and entity_names.misspelt(key, known)

        near = self._filed_under(entity_names.spelling_keys(key))
        iris = sorted({iri for found in near.values() for iri in found})
        if len(iris) >= _MANY_SIMILAR:
            iris = [iri for iri in iris if one_off(entity_names.key(facts.local_name(iri)))]
        return list(dict.fromkeys(thing for thing in map(self.entity, iris) if any(map(one_off, thing.keys))))

    def _candidates(self, name: str) -> list[Referent]:
        """By the best kind of match that there is: a name or a short form of one, an acronym, a spelling."""
        key = entity_names.key(name)
        found = self._by_name(name, key)
        if not found and name.isupper():
            found = self._with(ACRONYM + key)
        if not found:
            found = self._with(*(WHOLE + form for form in entity_names.short_forms(name)))
        if not found and not entity_names.region(name):
            found = self._by_spelling(key)
        return found
