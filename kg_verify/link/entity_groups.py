"""Which IRIs are one entity: those that owl:sameAs links, and a bare name with the one entity that it can mean."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from pyoxigraph import NamedNode

from kg_verify.normalise import name_variants, quantities, wikidata_terms
from kg_verify.normalise.entity_names import SHORT, WHOLE, key
from kg_verify.normalise.quantities import Value
from kg_verify.store import facts
from kg_verify.store.facts import SAME_AS, Documents
from kg_verify.store.live_facts import LiveDocuments

MOST_SAME = 50
# A name of so few letters is a code, in which case matters: "Cl" is not "CL".
LONGEST_CODE = 3
_CACHED = 1 << 15
# The ends of these IRIs are never names.
_NAMELESS_IRIS = (wikidata_terms.ENTITY, *facts.UNNAMED)
# From this rank on, a stated name is an alias.
_ALIAS = 2
# So many entities are looked up together.
_BATCH = 16

Group = frozenset[str]


def written_alike(ours: str, theirs: str) -> bool:
    """Whether two names have one key and, if they are codes, the same case."""
    if key(ours) != key(theirs):
        return False
    if len(key(ours)) > LONGEST_CODE:
        return True
    letters = [re.sub(r"\W", "", name) for name in (ours, theirs)]
    is_word = len(key(ours)) == LONGEST_CODE and not any(map(str.isupper, letters))
    return is_word or letters[0] == letters[1]


def _are_forms(ours: str, theirs: str) -> bool:
    """Whether they may be a shorter and a longer form of one person's name."""
    return bool(name_variants.likeness(ours, theirs) or name_variants.likeness(theirs, ours))


@lru_cache(_CACHED)
def family_keys(name: str) -> tuple[str, ...]:
    """The keys under which a longer or a shorter form of a person's name is filed."""
    person = name_variants.person(name)
    if not person:
        return ()
    short = [person.given[0] + family for family in person.family_keys]
    return *(SHORT + one for one in (*person.family_keys, *short)), *(WHOLE + one for one in short)


def _keys_to_join_by(names: tuple[str, ...]) -> list[str]:
    """Those that the bare names of an entity with these names may be filed under."""
    return [*family_keys(names[0]), *(WHOLE + key(name) for name in names)] if names else []


class EntityGroups:
    def __init__(self, store: Documents) -> None:
        self._store = store
        self._stated: dict[str, list[tuple[int, str]]] = {}
        # For each entity that is likely to be asked about, the batch that it is in.
        self._expected: dict[str, list[str]] = {}
        self._named = lru_cache(_CACHED)(self._read_names)
        self._declared = lru_cache(_CACHED)(self._same_as)
        self.spellings = lru_cache(_CACHED)(self._spellings)
        self.bearer = lru_cache(_CACHED)(self._bearer)
        self._stating = lru_cache(_CACHED)(self._properties_of)
        self._born = lru_cache(_CACHED)(self._by_birthday)
        self._whole = lru_cache(_CACHED)(self._with_bare_names)

    def with_keys(self, keys: Collection[str]) -> list[str]:
        return sorted({iri for iris in self._store.with_keys(keys).values() for iri in iris})

    @cached_property
    def _linked(self) -> set[str] | None:
        """The IRIs that owl:sameAs links, so that no others need be asked about. None if they cannot be listed."""
        if isinstance(self._store, LiveDocuments):
            return None
        quads = list(islice(self._store.store.quads_for_pattern(None, NamedNode(SAME_AS), None), facts.MOST))
        ends = {end.value for quad in quads for end in (quad.subject, quad.object) if isinstance(end, NamedNode)}
        return ends if len(quads) < facts.MOST else None

    def _same_as(self, iri: str) -> Group:
        if not self._store.has_same_as or (self._linked is not None and iri not in self._linked):
            return frozenset({iri})
        found, fresh = {iri}, {iri}
        while fresh and len(found) < MOST_SAME:
            onward = self._store.facts("facts-from", subject=fresh, property=[SAME_AS])[0]
            back = self._store.facts("facts-to", object=fresh, property=[SAME_AS])[0]
            fresh = {end for fact in onward + back if not fact.literal for end in (fact.subject, fact.object)} - found
            found |= fresh
        return frozenset(found)

    def fetch_names(self, iris: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        """The stated names of at least these IRIs. One query for many costs far less than one for each."""
        if len(self._stated) > _CACHED:
            self._stated = {}
        stated = self._stated
        if missing := [iri for iri in iris if iri not in stated]:
            stated.update(self._store.names(missing))
        return stated

    def expect(self, iris: list[str]) -> None:
        """Once one of these entities is looked up, those next to it are as well."""
        if len(self._expected) > _CACHED:
            self._expected.clear()
        for at in range(0, len(iris), _BATCH):
            batch = iris[at : at + _BATCH]
            self._expected.update(dict.fromkeys(batch, batch))

    def _fetch_batch(self, iri: str) -> None:
        batch = [one for one in self._expected.get(iri, ()) if self._expected.pop(one, None)]
        if len(batch) > 1:
            self.fetch_names(batch)
            filed = self._store.with_keys({filed for one in batch for filed in _keys_to_join_by(self.names([one]))})
            shared = (iris for one, iris in filed.items() if one[0] == WHOLE and any(map(facts.only_named, iris)))
            self.fetch_names({one for iris in shared for one in iris[:MOST_SAME]})

    def _read_names(self, iris: Group) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The main names, and all."""
        stated = self.fetch_names(iris)
        ranked = sorted(one for iri in iris for one in stated[iri])
        own = [facts.local_name(iri) for iri in iris if not iri.startswith(_NAMELESS_IRIS)]
        own.sort(key=lambda name: (name.islower() or name.isupper(), name[-1:] in ",.", -len(name), name))
        main = *(name for rank, name in ranked if rank < _ALIAS), *own
        return main, tuple(dict.fromkeys([*main, *(name for _, name in ranked)]))

    def main_names(self, iris: Collection[str]) -> tuple[str, ...]:
        """The labels, and then the ends of the IRIs. An id is no name."""
        return self._named(frozenset(iris))[0]

    def names(self, iris: Collection[str]) -> tuple[str, ...]:
        """The best first."""
        return self._named(frozenset(iris))[1]

    def _spellings(self, name: str) -> tuple[Group, set[Group]]:
        """The IRIs that are only this name, and the other entities that are filed under it."""
        iris = self.with_keys([WHOLE + key(name)])
        bare = [iri for iri in iris if facts.only_named(iri) and key(facts.local_name(iri)) == key(name)]
        alike = frozenset(iri for iri in bare if written_alike(name, facts.local_name(iri)))
        return alike, {self._declared(iri) for iri in iris[:MOST_SAME] if iri not in bare}

    def _labelled(self, name: str) -> list[Group]:
        others = self.spellings(name)[1]
        self.fetch_names([iri for group in others for iri in group])
        return [group for group in others if any(written_alike(name, main) for main in self.main_names(group))]

    def _has_alias(self, group: Group, alias: str) -> bool:
        """Not if it is too little to go by: a table's "Ford" need not be Gerald Ford, nor its "UA" Ukraine."""
        names = self.names(group)
        if len(key(alias)) < LONGEST_CODE or any(name_variants.is_part_of_person(alias, name) for name in names[:1]):
            return False
        if alias.isupper() and names and name_variants.person(names[0]) and self._birthdays(group):
            return False  # A row called "JFK" may be the film or the airport.
        return any(written_alike(alias, name) for name in names)

    def _with_alias(self, alias: str) -> list[Group]:
        """A table's row with the alias counts as the entity that the row's own name means."""
        found = set()
        for group in self.spellings(alias)[1]:
            if self._has_alias(group, alias):
                meant = self._labelled(facts.local_name(min(group))) if all(map(facts.only_named, group)) else []
                found.add(meant[0] if len(meant) == 1 else group)
        return list(found)

    def _properties_of(self, relation: str) -> list[str]:
        return [iri for iri, backward in self._store.sides(relation, False) if not backward]

    def values(self, iris: Collection[str], relation: str) -> Iterator[tuple[str, Value]]:
        """The numbers and dates that are stated of the IRIs, each with its subject."""
        for fact in self._store.facts("facts-from", subject=iris, property=self._stating(relation))[0]:
            if value := quantities.parse(fact.object):
                yield fact.subject, value

    def _birthdays(self, iris: Collection[str]) -> dict[str, set[tuple[float, ...]]]:
        found: dict[str, set[tuple[float, ...]]] = defaultdict(set)
        for iri, value in self.values(iris, "birth-date"):
            if value.kind == "date" and len(value.parts) == 3 and not value.padded:
                found[iri].add(value.parts)
        return found

    def _by_birthday(self, filed: str, bare: bool) -> dict[tuple[float, ...], list[str]]:
        """The bare names or the identified people that are filed under a key."""
        iris = [iri for iri in self.with_keys([filed]) if facts.only_named(iri) == bare]
        found = defaultdict(list)
        for iri, days in self._birthdays(iris).items() if iris else ():
            for day in days:
                found[day].append(iri)
        return found

    def of_family(self, name: str) -> list[str]:
        """The IRIs that may be a person with a longer or a shorter form of this name."""
        return self.with_keys(family_keys(name))

    def _twins(self, iris: Group, name: str, *, bare: bool) -> list[str]:
        """The bare names or the identified people that were born on the same day, and have a form of the name."""
        keys = self._store.with_keys(family_keys(name)) if iris and self._stating("birth-date") else {}
        families = [born for born in (self._born(filed, bare) for filed in keys) if born]
        days = set().union(*self._birthdays(iris).values()) if families else set()
        same_day = sorted({iri for born in families for day in days for iri in born.get(day, ())} - iris)
        return [iri for iri in same_day if any(_are_forms(name, one) for one in self.names([iri]))]

    def _bearer(self, name: str) -> Group:
        """The one entity that a bare name means, if there is one: by its label, else an alias, else a birthday."""
        found = self._labelled(name) or self._with_alias(name)
        if len(found) != 1:
            twins = self._twins(self.spellings(name)[0], name, bare=False)
            found = list({self._declared(iri) for iri in twins})
        return found[0] if len(found) == 1 else frozenset()

    def _core(self, iri: str) -> Group:
        """The IRIs by which the entity is known, without the bare names that mean it."""
        declared = self._declared(iri)
        if not all(map(facts.only_named, declared)):
            return declared
        name = facts.local_name(iri)
        return self.bearer(name) or declared.union(*map(self._declared, self.spellings(name)[0]))

    def _with_bare_names(self, core: Group) -> Group:
        group, seen = set(core), set[str]()
        names, twins = self.names(core), []
        if names and not all(map(facts.only_named, core)):
            # One look-up fetches all that is needed below.
            self._store.with_keys(_keys_to_join_by(names))
            twins = self._twins(core, names[0], bare=True)
        while len(seen) < MOST_SAME and (fresh := [name for name in self.names(group) if name not in seen]):
            seen.update(fresh)
            bare = [iri for iri in self.with_keys({WHOLE + key(name) for name in fresh}) if facts.only_named(iri)]
            group.update(iri for iri in bare + twins if iri not in group and not self._core(iri).isdisjoint(group))
        return frozenset(group)

    def of(self, iri: str) -> Group:
        """All of an entity's IRIs."""
        self._fetch_batch(iri)
        return self._whole(self._core(iri)) | {iri}

    def identity(self, iri: str) -> str:
        """One IRI that stands for the entity whichever is asked for."""
        if facts.only_named(iri):
            self._fetch_batch(iri)
        core = self._core(iri)
        return min([one for one in core if not facts.only_named(one)] or self._whole(core))
