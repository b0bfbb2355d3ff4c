"""Whether a sentence's words mean a property that the ontology does not know by them, going by its own name."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from kg_verify.language import generic_nouns, relations, senses, word_forms
from kg_verify.language.relations import Lexicon, Relation
from kg_verify.language.wordings import Wording
from kg_verify.normalise import wikidata_terms

# They say what sort of value it is, and nothing of what it is the value of.
_BLAND = {"point", "value", "figure", "level", "total", "date", "year", "name", "site", "no"}
_BLAND |= {"of", "in", "from", "is", "has", "the"}
_WRITTEN_OUT = {"max": "maximum", "min": "minimum", "avg": "average", "num": "number", "pop": "population"}
# After a whole name, they add nothing: "ticker symbol", "ISSN number".
_LABELLING = ("symbol", "code", "number")
_SHORTEST_ROOT = 4


class NameLikeness(NamedTuple):
    # The wording's words that the name lacks.
    unmatched: tuple[str, ...]
    # Whether it is so alike that another value of the property speaks against the claim.
    close: bool
    # Whether the verb's object has the property: who "supplies" Acme is its "main supplier".
    swapped: bool = False


@lru_cache(maxsize=1 << 15)
def root(word: str) -> str:
    """The same for "operates", "operator" and "operating"."""
    stem = word_forms.stem(word_forms.singular(word))
    shorter = re.sub(r"(?:er|or|e)$", "", stem)
    return shorter if len(shorter) >= _SHORTEST_ROOT - 1 else stem


@cache
def _set_phrases() -> frozenset[tuple[str, ...]]:
    """Nouns of several words that name one property, such as "atomic number"."""
    labels = (label for facts in wikidata_terms.properties().values() for label in facts.get("label", ()))
    return frozenset(tuple(label.lower().split()) for label in labels)


@lru_cache(maxsize=1 << 12)
def _synonyms(word: str) -> frozenset[str]:
    """Its root, and the relations that it is a noun for."""
    meanings = relations.built_in().meanings(senses.noun_sense([word]))
    return frozenset({root(word), *(relation.iri for relation, swapped in meanings if not swapped)})


def _alike(word: str, others: list[str]) -> bool:
    written_out = [_WRITTEN_OUT.get(other, other) for other in others]
    return any(not _synonyms(_WRITTEN_OUT.get(word, word)).isdisjoint(_synonyms(other)) for other in written_out)


def _is_doer(word: str) -> bool:
    meanings = relations.built_in().meanings(senses.noun_sense([word]))
    return word.endswith(("er", "or", "ist")) and any(not (relation.range or swapped) for relation, swapped in meanings)


def _direction(wording: Wording, last_word: str) -> bool | None:
    """Whether a verb has the sides of a property of its root swapped. None for "moved from" and "moved to"."""
    if last_word == "by" or word_forms.singular(last_word).endswith(("er", "or")):
        return {"": True, "by": False}.get(wording.preposition or "")
    if last_word in senses.PREPOSITIONS:
        same = senses.verb_sense((), last_word) == senses.verb_sense((), wording.preposition or "")
        return False if same else None
    return wording.preposition == "by"


def _of_verb(wording: Wording, relation: Relation, name: list[str], lexicon: Lexicon) -> NameLikeness | None:
    meanings = wording.meanings(lexicon)
    if wording.words[0] != "is" and root(wording.words[0]) in map(root, name):
        swapped = _direction(wording, word_forms.words_of(relation.label).split()[-1])
        return None if swapped is None else NameLikeness((), len(name) == 1 and not meanings, swapped)
    # Who "plays for" a club does so for a "youth club".
    if ":" in relation.name and set(meanings) & set(lexicon.meanings(senses.noun_sense(name[-1:]))):
        return NameLikeness((), close=False)
    is_open = not meanings and wording.preposition not in ("", "by") and wording.words != ("is",)
    if is_open and lexicon.has_verb(relation, wording.words):
        return NameLikeness((), close=False)
    return None


@lru_cache(maxsize=1 << 15)
def compare(wording: Wording, relation: Relation, lexicon: Lexicon) -> NameLikeness | None:
    said = [word for word in wording.words if word not in _BLAND]
    name = [word for word in relations.plain_words(relation.label) if word not in _BLAND and len(word) > 1]
    if not name or "not" in name or (wording.is_noun and not said) or not wording.words:
        return None
    if len(name) > 1 and name[0] not in wording.words and _is_doer(name[0]):
        return None  # An "author birth place" is the author's.
    if not wording.is_noun:
        return _of_verb(wording, relation, name, lexicon)
    if said[-1] in _LABELLING and said[:-1] == name:
        return NameLikeness((), close=True)
    if not _alike(said[-1], name) and "".join(said) != "".join(name):
        return None
    more_in_name = [word for word in name if not _alike(word, said)]
    # The "element" of "element number" adds nothing.
    unmatched = tuple(word for word in said if not (_alike(word, name) or generic_nouns.is_generic([word])))
    # A column "number" may be short for "atomic number". The ontology's "president" is no "vice president".
    is_set_phrase = wording.words in _set_phrases() or relations.built_in().is_noun(wording.words)
    if "".join(said) == "".join(name) or (is_set_phrase and ":" in relation.name and not more_in_name):
        unmatched = ()
    if (unmatched or (more_in_name and not _alike(name[-1], said))) and wording.meanings(lexicon):
        return None  # A population density is no population.
    return NameLikeness(unmatched, close=not unmatched and not (more_in_name and wording.meanings(lexicon)))


def belongs_to(words: str, relation: Relation, lexicon: Lexicon) -> bool:
    """Whether words after a number only repeat what the relation counts: "500 people", "2 m tall"."""
    name = word_forms.words_of(relation.label).split()
    own = any(meant == relation for meant, _ in lexicon.meanings(senses.noun_sense(words.split())))
    return own or words in ("people", "persons") or all(word in _BLAND or _alike(word, name) for word in words.split())
