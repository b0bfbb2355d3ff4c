"""Which relation a noun or a verb names, and which of a graph's properties state it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from kg_verify.files import bundled
from kg_verify.files.bundled import Description
from kg_verify.language.senses import DIRECT, PREPOSITIONS, Sense, declared_senses, noun_sense, phrase_sense
from kg_verify.language.word_forms import is_irregular, singular, stem, words_of
from kg_verify.normalise import wikidata_terms

# What the IRIs of the ontology's relations begin with.
RELATION = "urn:kg-verify:relation:"
_PADDING = {"name", "total", "current", "main", "m", "km", "cm", "kg"}
_SHORTEST_PART = 4


def _senses_as_noun(words: list[str]) -> Iterator[tuple[Sense, bool]]:
    lexicon = built_in()
    # "has author" and "is part of" are named by what follows the first word.
    opening = stem(words[0]) if len(words) > 1 else ""
    bare = words[1:] if opening in ("be", "have") else words
    if bare[-1] == "of" and not lexicon.is_verb(bare[:-1]):
        yield noun_sense(bare), True
        return
    only_verb = lexicon.is_verb(bare) and not lexicon.is_noun(bare)
    if only_verb or bare[-1] in PREPOSITIONS or opening == "be":
        return
    yield noun_sense(bare), False
    # A "director" is who "directed" it.
    doer = re.fullmatch(r"(.{3,})[eo]r", singular(bare[0]))
    if doer and len(bare) == 1:
        yield (stem(f"{doer[1]}ed"), ""), True


def _cut(word: str) -> list[str]:
    """A noun of the ontology's that ends a longer word is cut off: "homeground", "primeminister"."""
    lexicon = built_in()
    for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if not lexicon.is_noun([word]) else ():
        if lexicon.is_noun([word[:at], word[at:]]) or (
            lexicon.is_noun([word[at:]]) and len(word[at:]) > _SHORTEST_PART
        ):
            return [word[:at], word[at:]]
    return [word]


@lru_cache(maxsize=1 << 12)
def plain_words(name: str) -> list[str]:
    """A property's name without the words that leave its meaning as it is: "leaderName", "elevation_m"."""
    return [word for written in words_of(name).split() for word in _cut(written) if word not in _PADDING]


def _may_be_verb(words: list[str]) -> bool:
    return (
        words[-1] in PREPOSITIONS
        or stem(words[0]) == "be"
        or is_irregular(words[0])
        or words[0].endswith(("ed", "s"))
        or (len(words) == 1 and not built_in().is_noun(words))
    )


def _senses_of_name(name: str) -> Iterator[tuple[Sense, bool]]:
    """A property's own name may be a noun or a verb."""
    words = words_of(name).split()
    if not words:
        return
    yield from _senses_as_noun(words)
    if _may_be_verb(words):
        yield phrase_sense(" ".join(words))


class Relation(NamedTuple):
    name: str
    label: str
    # Its classes in the ontology, such as FunctionalProperty.
    traits: frozenset[str]
    # Place, Date, Number or nothing.
    range: str
    # The level of place that its values are, if they have one.
    level: str
    # What has this relation is one of these.
    subjects: tuple[str, ...]
    # The sex that its values have, as a daughter does.
    sex: str = ""

    @property
    def iri(self) -> str:
        return self.name if ":" in self.name else RELATION + self.name


class Use(NamedTuple):
    """How a property states a relation: which way round, and as which of the relation's kinds."""

    backward: bool
    relation: Relation


@cache
def ontology() -> dict[str, Description]:
    return bundled.descriptions("relations.ttl")


def _with_wikidata_terms(iri: str, loaded: Description) -> Description:
    """Adds what the ontology says of one of Wikidata's properties. Its loaded aliases become `loose` names."""
    if not iri.startswith(wikidata_terms.PROPERTY):
        return loaded
    listed = wikidata_terms.properties().get(iri.removeprefix(wikidata_terms.PROPERTY), {})
    facts = {key: [*listed.get(key, ()), *loaded.get(key, ())] for key in {*listed, *loaded}}
    facts["altLabel"], facts["loose"] = listed.get("altLabel", []), loaded.get("altLabel", [])
    if listed.get("label"):
        facts["label"] = listed["label"]
        facts["loose"] = [*loaded.get("label", ()), *facts["loose"]]
    if listed.get("equivalentProperty") or listed.get("inverseOf"):
        # A constraint of Wikidata's must not change a relation that other sources state too.
        facts["type"] = []
    else:
        # With no trait at all, a number would be taken for its only value.
        facts["type"] = [*facts.get("type", ()), "Property"]
    return facts


class Lexicon:
    """The ontology's relations, and a graph's properties by IRI, each with what the graph declares and its `name`.

    `loose` words serve to read claims, and never to align a property: a film "runs" 90 minutes, but a column
    called "runs" is no running time.
    """

    def __init__(self, properties: Mapping[str, Description], *, loose: bool = True) -> None:
        self._described = {name: facts for name, facts in ontology().items() if name != "Generic"}
        self._senses: dict[Sense, set[tuple[str, bool]]] = defaultdict(set)
        # For each relation, those that imply it, and which way round.
        self._below: dict[str, set[tuple[str, bool]]] = defaultdict(set)
        self._same: dict[str, set[tuple[str, bool]]] = defaultdict(set)
        properties = {iri: _with_wikidata_terms(iri, facts) for iri, facts in properties.items()}
        self._properties = properties
        self.uses = lru_cache(None)(self._uses)
        self.relation = lru_cache(None)(self._relation)
        self.homes = lru_cache(None)(self._homes)
        for name, facts in properties.items():
            old = self._described.get(name, {})
            self._described[name] = {key: [*old.get(key, ()), *facts.get(key, ())] for key in {*old, *facts}}
        for name in [name for name in self._described if name in ontology()]:
            self._add(name, declared_senses(self._described[name]))
        known = {sense: set(named) for sense, named in self._senses.items()}
        for iri in [iri for iri in properties if iri not in ontology()]:
            if iri.startswith(wikidata_terms.PROPERTY):
                self._align_as_listed(iri, known)
            else:
                self._align(iri, known)
        for name, facts in self._described.items() if loose else ():
            for sense, swapped in declared_senses(
                {"altLabel": facts.get("looseLabel", []), "phrase": facts.get("loosePhrase", [])}
            ):
                self._senses[sense].add((name, swapped))

    def _add(self, name: str, senses: Iterable[tuple[Sense, bool]]) -> None:
        for sense, swapped in senses:
            self._senses[sense].add((name, swapped))
        facts = self._described[name]
        for parent in facts.get("subPropertyOf", ()):
            self._below[parent].add((name, False))
        for link, swapped in (("equivalentProperty", False), ("inverseOf", True)):
            for other in facts.get(link, ()):
                self._same[other].add((name, swapped))
                self._same[name].add((other, swapped))

    def _align(self, iri: str, known: dict[Sense, set[tuple[str, bool]]]) -> None:
        """A property states the ontology's relations that have its name, and is otherwise a relation of its own."""
        facts = self._described[iri]
        names = [label for key in ("name", "label", "altLabel") for label in facts.get(key, ())]
        own = [sense for name in names for sense in _senses_of_name(name)]
        if not any(sense in known for sense, _ in own):
            plain = (sense for name in names for sense in _senses_as_noun(plain_words(name) or [""]))
            own += [(sense, swapped) for sense, swapped in plain if sense in known]
        shared = [(sense, swapped) for sense, swapped in own if sense in known]
        unshared = [(sense, swapped) for sense, swapped in own if sense not in known]
        if shared:
            # Only the first counts, which is the noun where there is one: "stars" and "plays" are also verbs.
            sense, swapped = shared[0]
            for relation, other in known[sense]:
                self._same[relation].add((iri, swapped != other))
        self._align_participles(iri, names, {"Date"} if shared else {"Date", "Place"}, known)
        declared = declared_senses({key: facts[key] for key in facts if key not in ("label", "altLabel")})
        self._add(iri, [*unshared, *declared])

    def _align_as_listed(self, iri: str, known: dict[Sense, set[tuple[str, bool]]]) -> None:
        """One of Wikidata's states only the relations that it is declared to, since its aliases are loose.

        "country" is an alias of the country of citizenship, and "height" one of the elevation.
        """
        facts = self._described[iri]
        links = {"equivalentProperty": False, "inverseOf": True}
        same = [(other, swapped) for link, swapped in links.items() for other in facts.get(link, ())]
        for relation, swapped in same:
            self._same[relation].add((iri, swapped))
        senses = list(declared_senses({key: facts[key] for key in facts if key != "label"}))
        if not same:
            senses += [sense for label in facts.get("label", ()) for sense in _senses_of_name(label)]
        for name in (*facts.get("label", ()), *facts.get("loose", ())):
            senses += [(sense, swapped) for sense, swapped in _senses_of_name(name) if sense not in known]
        self._described[iri] = {key: facts[key] for key in facts if key not in links}
        self._add(iri, senses)

    def _align_participles(
        self, iri: str, names: list[str], ranges: set[str], known: dict[Sense, set[tuple[str, bool]]]
    ) -> None:
        """A column called "founded" or "born" means "founded in" or "born in", with a value of one of the `ranges`."""
        for name in map(words_of, names):
            if " " not in name and (name.endswith("ed") or name == "born"):
                for relation, swapped in known.get((stem(name), "in"), ()):
                    if ranges.intersection(self._described[relation].get("range", ())):
                        self._same[relation].add((iri, swapped))

    def _relation(self, name: str) -> Relation:
        facts = self._described.get(name, {})
        twins = [other for other, swapped in self._equals.get(name, ()) if not swapped]
        equals = [self._described.get(other, {}) for other, swapped in self._same.get(name, ()) if not swapped]
        traits = frozenset(trait for one in (facts, *equals) for trait in one.get("type", ()))
        if len(twins) == 1 and name not in ontology():
            return self.relation(twins[0])._replace(name=name)
        label = [*facts.get("label", ()), *map(words_of, facts.get("name", ())), name][0]
        range_ = next((kind for kind in facts.get("range", ()) if kind in ("Place", "Date", "Number")), "")
        level, sex = "".join(facts.get("valueIs", ())), "".join(facts.get("valueSex", ()))
        return Relation(name, label, traits, range_, level, tuple(facts.get("subjectIs", ())), sex)

    def _uses(self, name: str) -> dict[str, list[Use]]:
        """The graph's properties that state a relation."""
        found: dict[str, list[Use]] = defaultdict(list)
        queue = [(name, False, name)]
        for current, backward, kind in queue:
            if current in self._properties and current not in ontology():
                found[current].append(Use(backward, self.relation(kind)))
            following = [(other, backward != swapped, kind) for other, swapped in self._same.get(current, ())]
            following += [(other, backward, other) for other, _ in self._below.get(current, ())]
            if "SymmetricProperty" in self.relation(current).traits:
                following.append((current, not backward, kind))
            queue += [one for one in sorted(following) if one not in queue]
        return dict(found)

    def meanings(self, sense: Sense) -> list[tuple[Relation, bool]]:
        """The relations that a sense names, each with whether its sides are swapped."""
        return [(self.relation(name), swapped) for name, swapped in sorted(self._senses.get(sense, ()))]

    def named(self, name: str) -> list[tuple[Relation, bool]]:
        """The relations that a property's name may mean, or the one with this IRI."""
        if ":" in name and name.removeprefix(RELATION) in self._described:
            return [(self.relation(name.removeprefix(RELATION)), False)]
        for sense, swapped in _senses_of_name(name):
            if found := self.meanings(sense):
                return [(relation, swapped != other) for relation, other in found]
        return []

    def evoked(self, word: str) -> list[Relation]:
        """The relations that a word is the noun or the verb of."""
        senses = [noun_sense([word]), *((stem(word), preposition) for preposition in ("", DIRECT, *PREPOSITIONS))]
        return [relation for sense in senses for relation, _ in self.meanings(sense)]

    @cached_property
    def _nouns(self) -> dict[tuple[str, bool], list[str]]:
        found = defaultdict(list)
        for (words, preposition), named in self._senses.items():
            if preposition is None:
                for meaning in named:
                    found[meaning].append(words)
        return found

    def nouns(self, name: str, *, swapped: bool) -> list[str]:
        """The nouns for a relation's value, or if `swapped` for its subject, with those of the wider relations."""
        return [
            *self._nouns.get((name, swapped), ()),
            *(noun for wider in self.wider(name) if wider != name for noun in self._nouns.get((wider, swapped), ())),
        ]

    def label(self, iri: str) -> str:
        facts = self._properties.get(iri, {})
        return "".join(facts.get("label", ())[:1]) or words_of("".join(facts.get("name", ())))

    def stated(self) -> set[Relation]:
        """The relations that the graph's properties are."""
        return {relation for iri in self._properties for relation, _ in self.homes(iri)}

    def is_noun(self, words: Iterable[str]) -> bool:
        return noun_sense(words) in self._senses

    @cached_property
    def _verbs(self) -> set[str]:
        return {verb for verb, preposition in self._senses if preposition is not None}

    def is_verb(self, words: Iterable[str]) -> bool:
        return " ".join(map(stem, words)) in self._verbs

    @cached_property
    def _with_prepositions(self) -> set[tuple[str, str]]:
        """Each verb with each relation that it and a preposition state."""
        phrases = ((verb, named) for (verb, preposition), named in self._senses.items() if preposition in PREPOSITIONS)
        return {(verb, name) for verb, named in phrases for name, swapped in named if not swapped}

    def has_verb(self, relation: Relation, words: Iterable[str]) -> bool:
        """Whether the verb states the relation with some preposition."""
        verb = " ".join(map(stem, words))
        return (verb, relation.name) in self._with_prepositions

    @cached_property
    def _graded(self) -> dict[str, list[tuple[Relation, bool]]]:
        found = defaultdict(list)
        for name, facts in self._described.items():
            for term, opposite in (("adjective", False), ("oppositeAdjective", True)):
                for adjective in facts.get(term, ()):
                    found[adjective].append((self.relation(name), opposite))
        return found

    def graded(self, adjective: str) -> list[tuple[Relation, bool]]:
        """The relations that an adjective measures, each with whether more of it means a lower value."""
        return self._graded.get(adjective, [])

    def office_of(self, noun: str) -> str:
        """ "President" for "presidency"."""
        return self._offices.get(noun, "")

    @cached_property
    def _offices(self) -> dict[str, str]:
        return {term: facts["label"][0] for facts in ontology().values() for term in facts.get("termLabel", ())}

    def wider(self, name: str) -> list[str]:
        return self._described.get(name, {}).get("subPropertyOf", [])

    @cached_property
    def _equals(self) -> dict[str, list[tuple[str, bool]]]:
        """For each property, the ontology's relations that it is the same as."""
        found = defaultdict(list)
        for name in ontology():
            for iri, swapped in sorted(self._same.get(name, ())):
                found[iri].append((name, swapped))
        return found

    def _homes(self, iri: str) -> list[tuple[Relation, bool]]:
        """The relations that a property is the same as, with whether it runs backward."""
        return [(self.relation(name), swapped) for name, swapped in self._equals.get(iri, [(iri, False)])]


@cache
def built_in() -> Lexicon:
    return Lexicon({}, loose=False)
