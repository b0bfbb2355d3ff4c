"""Which entities a name refers to, and how surely. It is decided when reading."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from kg_verify.language import word_forms
from kg_verify.link.entity_groups import LONGEST_CODE, MOST_SAME, EntityGroups, family_keys, written_alike
from kg_verify.normalise import entity_names, general_names, name_variants, quantities, wikidata_terms
from kg_verify.normalise.entity_names import ACRONYM, SHORT, WHOLE
from kg_verify.normalise.name_variants import NameVariant
from kg_verify.normalise.quantities import Value
from kg_verify.store import facts
from kg_verify.store.facts import Documents

# From so many entities with a similar name on, they are sifted by their IRIs before any is fetched.
_MANY_SIMILAR = 20
# A family name alone stands for so many of its bearers.
_MOST_BEARERS = 12
_CACHED = 1 << 15
# What tells a work or a person from its namesakes, as an encyclopedia writes it.
_REMARK = re.compile(
    r""" [ ] \( (?: (?P<year>\d{4}) [ ] )? (?:[^()]*[ ])?
    (?: film | movie | novel | book | play | song | album | band | series | musical | opera | game | franchise | company
      | actor | actress | singer | musician | writer | politician | footballer | planet | element ) \) $""",
    re.VERBOSE,
)
# Only a person has one of these.
_PERSONAL = {"birth-date", "birth-place", "death-date", "death-place", "sex", "spouse", "occupation", "nationality"}
_PERSONAL |= {"party", "education", "employer", "office"}


@dataclass(frozen=True)
class Referent:
    """An entity with all its IRIs, a value, or a name that the graph has no entity for."""

    identity: object
    name: str = field(compare=False)
    iris: frozenset[str] = field(default=frozenset(), compare=False)
    value: Value | None = field(default=None, compare=False)
    # The keys of its whole names.
    keys: frozenset[str] = field(default=frozenset(), compare=False)
    # An entity's names as they are written, the best first.
    names: tuple[str, ...] = field(default=(), compare=False, kw_only=True)

    @cached_property
    def identified(self) -> bool:
        """Whether the graph has more than a name for it, so that it is no other entity of the graph."""
        return not all(map(facts.only_named, self.iris))


class _Entity(Referent):
    """Nothing of it is looked up until it is wanted, since most of a relation's values are only counted or sifted."""

    def __init__(self, iri: str, groups: EntityGroups) -> None:
        self._iri, self._groups = iri, groups

    @cached_property
    def identity(self) -> str:
        return self._groups.identity(self._iri)

    @cached_property
    def iris(self) -> frozenset[str]:
        return self._groups.of(self._iri)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self._groups.names(self.iris)

    @cached_property
    def name(self) -> str:
        return self.names[0] if self.names else facts.local_name(self.identity)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(entity_names.key, self.names))


def unlinked(text: str, value: Value | None = None) -> Referent:
    key = entity_names.key(text)
    return Referent(value.canonical if value else key, text, frozenset(), value, frozenset({key}))


def _best_known_first(iri: str) -> tuple[int, str]:
    """Wikidata's best-known things have its lowest numbers."""
    return len(iri) if iri.startswith(wikidata_terms.ENTITY) else 0, iri


def _famous_first(iri: str) -> tuple[bool, int, str]:
    return not iri.startswith(wikidata_terms.ENTITY), *_best_known_first(iri)


def _other_forms(name: str) -> list[str]:
    """Names that plainly mean the same: "Kyiv" for "Kiev", and "guitar" for "guitars"."""
    singular = [word_forms.singular(name)] if name.islower() and len(name) > LONGEST_CODE + 1 else []
    return [*general_names.other_names(name), general_names.usual(name), *name_variants.turned(name), *singular]


def _longer_forms(name: str) -> list[str]:
    if not name[:1].isupper() or name.count(" ") > 1 or len(name) <= LONGEST_CODE or name.split()[-1].islower():
        return []
    return name_variants.lengthened(name, name_variants.PLACE_FORMS + name_variants.INSTITUTION_FORMS)


def _whole_keys(names: Collection[str]) -> set[str]:
    return {WHOLE + key for key in map(entity_names.key, names) if key}


@lru_cache(_CACHED)
def _keys_of_forms(text: str) -> tuple[str, ...]:
    return tuple(_whole_keys([*_other_forms(text), *_longer_forms(text), *general_names.with_code(text)]))


class Linker:
    def __init__(self, store: Documents) -> None:
        self._store, self._groups = store, EntityGroups(store)
        self.expect = self._groups.expect
        self.entity = lru_cache(_CACHED)(self._entity)
        self.literal = lru_cache(_CACHED)(self._literal)
        self.candidates = lru_cache(_CACHED)(self._candidates)
        self._as_person = lru_cache(_CACHED)(self._people_like)

    def _entity(self, iri: str) -> Referent:
        return _Entity(iri, self._groups)

    def _literal(self, text: str) -> Referent:
        if value := quantities.parse(text):
            return unlinked(text, value)
        iris = self._groups.bearer(text) or self._groups.spellings(text)[0]
        return self.entity(min(iris)) if iris else unlinked(text)

    def _with(self, keys: Collection[str]) -> list[Referent]:
        iris = sorted(self._groups.with_keys(keys), key=_best_known_first)[:MOST_SAME]
        self.expect(iris)
        return list(dict.fromkeys(map(self.entity, iris)))

    def by_iri(self, text: str) -> list[Referent]:
        with suppress(ValueError):
            if ":" in text and self._store.properties([text.strip("<>")]):
                return [self.entity(text.strip("<>"))]
        return []

    def _is_ordinary_words(self, text: str, key: str) -> bool:
        """Whether it is only an alias, and a short word ("up" for Uttar Pradesh) or a role ("capital of Portugal")."""
        short_word = text.islower() and len(text) <= LONGEST_CODE
        role = text.removeprefix("The ")[:1].islower() and " of " in text
        if not (short_word or role):
            return False
        if short_word and len(key) > LONGEST_CODE:  # "us"
            return True
        return all(entity_names.key(thing.name) != key for thing in self._with([WHOLE + key]))

    def known(self, texts: Collection[str]) -> list[str]:
        """Those of the texts that are an entity's whole name, or a usual form of one."""
        keys = {text: entity_names.key(text) for text in texts}
        # Two look-ups fetch all that the tests below need.
        found = self._store.with_keys({mark + key for key in keys.values() if key for mark in (WHOLE, SHORT)})
        others = [text for text, key in keys.items() if WHOLE + key not in found]
        found |= self._store.with_keys(set().union(*map(_keys_of_forms, others), *map(family_keys, others)))

        def is_known(text: str, key: str) -> bool:
            if SHORT + key in found and len(key) > 2 and not text.islower():
                return True
            if WHOLE + key in found:
                return not self._is_ordinary_words(text, key)
            if _REMARK.search(text):
                return bool(self._store.with_keys(_whole_keys([_REMARK.sub("", text)])))
            if any(form in found for form in _keys_of_forms(text)):
                return True
            return name_variants.is_plain(text) and bool(self._as_person(text))

        return [text for text, key in keys.items() if is_known(text, key)]

    def _by_whole_name(self, name: str, key: str) -> list[Referent]:
        whole = self._with([WHOLE + key])
        if len(key) <= LONGEST_CODE:
            # "EU" is not europium's "Eu", while anything is written just so.
            written = name.removeprefix("the ").removeprefix("The ")
            whole = [thing for thing in whole if any(written_alike(written, one) for one in thing.names)] or whole
        # Massachusetts comes before the old province that has this as an alias.
        return sorted(whole, key=lambda thing: entity_names.key(thing.name) != key)

    def _is_bare_value(self, thing: Referent) -> bool:
        """Whether it is a name of which nothing is said, such as a cell in a column of first names."""
        return not thing.identified and not any(outward for _, outward in self._store.properties(thing.iris))

    def _by_name(self, name: str, key: str) -> list[Referent]:
        """The entities that have this name, or a longer one that it is short for."""
        whole = self._by_whole_name(name, key) or self._with(_whole_keys(_other_forms(name)))
        if ", " in name:
            spelt = _whole_keys([general_names.usual(name), *general_names.with_code(name)])
            whole = list(dict.fromkeys(whole + self._with(spelt)))
        region = entity_names.region(name)
        if whole and region:
            # A country's name is not meant for the states that came before it.
            called_so = [thing for thing in whole if entity_names.key(thing.name) == key]
            return called_so if called_so and region.level == "country" else whole
        iris = sorted(self._groups.with_keys([SHORT + key]), key=_famous_first)
        self._groups.fetch_names(iris[:MOST_SAME])
        qualified = [
            self.entity(iri)
            for iri in iris[:MOST_SAME]
            if any(key in entity_names.short_forms(one) for one in self._groups.main_names([iri])[:1])
        ]
        found = whole + qualified
        if not iris or region or name.islower():
            return list(dict.fromkeys(found))
        # "Paris" may be "Paris, Texas", but is not Anne Paris while anything that the graph describes is called so.
        if all(name_variants.is_part_of_person(name, one.name) or self._is_bare_value(one) for one in found):
            bearers = map(self.entity, iris[:_MOST_BEARERS])
            found += [one for one in bearers if not found or name_variants.is_part_of_person(name, one.name)]
        return list(dict.fromkeys(found))

    def _people_like(self, name: str) -> dict[str, NameVariant]:
        """The IRIs of those whose name this is, but for middle names and initials. Only the best fits are kept."""
        fits: dict[str, int] = {}
        iris = sorted(self._groups.of_family(name), key=_famous_first)
        numbered = [iri for iri in iris if facts.is_identifier(iri)][:MOST_SAME]
        self._groups.fetch_names(numbered)
        for iri in numbered:
            # Who is labelled Christopher does not go by the Jonathan of his full name.
            each = [name_variants.likeness(name, one) for one in self._groups.names([iri])]
            fits[iri] = NameVariant.CLOSE if NameVariant.CLOSE in each else max(each[:1], default=0)
        fits |= {iri: name_variants.likeness(name, facts.local_name(iri)) for iri in iris if iri not in fits}
        best = max(fits.values(), default=NameVariant.NONE)
        return {iri: NameVariant(best) for iri, fit in fits.items() if fit and fit == best}

    def _by_spelling(self, name: str, key: str) -> list[Referent]:
        """The entities with a name that is one letter off. "Sr." for "Jr." is no slip, nor "VII" for "VIII"."""

        def one_off(known: str) -> bool:
            is_near = bool(entity_names.key(known)) and entity_names.misspelt(key, entity_names.key(known))
            return is_near and name_variants.ordinals(name) == name_variants.ordinals(known)

        # The known name may be a letter longer or shorter, and so be filed under longer or shorter parts.
        lengths = range(len(key) - 1, len(key) + 2)
        iris = self._groups.with_keys({one for length in lengths for one in entity_names.spelling_keys(key, length)})
        if len(iris) >= _MANY_SIMILAR:
            return list(dict.fromkeys(self.entity(iri) for iri in iris if one_off(facts.local_name(iri))))
        self._groups.fetch_names(iris)
        return list(dict.fromkeys(self.entity(iri) for iri in iris if any(map(one_off, self._groups.names([iri])))))

    def _without_remark(self, name: str) -> list[Referent]:
        """The entities with the name less its legal form or qualifier, unless they are told apart by another."""
        found = self._with([WHOLE + form for form in entity_names.short_forms(name)])
        if name_variants.ordinals(name) & {"Sr", "Jr"}:
            return [one for one in found if name_variants.ordinals(name) in map(name_variants.ordinals, one.names)]
        remark = _REMARK.search(name)
        if not remark:
            return found
        # "Victoria (1982 song)" is neither the queen who has that alias, nor a film of another year.
        called_so = [one for one in found if entity_names.key(one.name) in entity_names.short_forms(name)]
        return [one for one in called_so if not remark["year"] or self._may_be_of(one, int(remark["year"]))]

    def _may_be_of(self, work: Referent, year: int) -> bool:
        years = [value.parts[0] for _, value in self._groups.values(work.iris, "release-date") if value.dated]
        return not years or abs(min(years) - year) <= 1

    def _candidates(self, name: str) -> list[Referent]:
        """By the best kind of match that there is: a name or a form of one, an acronym, a spelling."""
        key = entity_names.key(name)
        found = self._by_name(name, key)
        if not found or (" " in name and all(map(self._is_bare_value, found))):
            found = list(dict.fromkeys([*found, *map(self.entity, self._as_person(name))]))
        if not found and name.isupper():
            found = self._with([ACRONYM + key])
        found = found or self._without_remark(name)
        if not found and not entity_names.region(name):
            found = self._with(_whole_keys(_longer_forms(name))) or self._by_spelling(name, key)
        return found

    def _is_person(self, thing: Referent) -> bool:
        own = [iri for iri, outward in self._store.properties(thing.iris) if outward]
        return any(relation.name in _PERSONAL for iri in own for relation, _ in self._store.lexicon.homes(iri))

    def is_secure(self, name: str, thing: Referent) -> bool:
        """Whether a name surely means one of its candidates, even if the graph lacks others that it might mean.

        A whole name does. A family name, an acronym, a misspelling, or a name without its qualifier does not.
        """
        key = entity_names.key(name)
        if key in thing.keys and name_variants.is_part_of_person(name, thing.name):
            # A family name that is someone's alias, as "Einstein" is, will do unless another has it too.
            return sum(name_variants.is_part_of_person(name, one.name) for one in self.candidates(name)) == 1
        forms = [name, entity_names.country_of(name) or name, *_other_forms(name), *general_names.with_code(name)]
        if not thing.names or not thing.keys.isdisjoint(map(entity_names.key, forms)) or thing in self.by_iri(name):
            return True
        # A legal form or a maiden name tells nothing apart.
        if any(key in entity_names.short_forms(one) and not entity_names.has_remark(one) for one in thing.names):
            return True
        if not entity_names.has_remark(name) and not thing.keys.isdisjoint(entity_names.short_forms(name)):
            return True
        return self._is_only_fit(name, thing)

    def _is_only_fit(self, name: str, thing: Referent) -> bool:
        """Whether it is the one person whose name this is, less middle names. A large family is not searched whole."""
        fits = self._as_person(name)
        if NameVariant.CLOSE not in fits.values() or not thing.iris.issuperset(fits):
            return False
        same_generation = name_variants.ordinals(name) == name_variants.ordinals(thing.name)
        return same_generation and len(self._groups.of_family(name)) <= MOST_SAME and self._is_person(thing)
