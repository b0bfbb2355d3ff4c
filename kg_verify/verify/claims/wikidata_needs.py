"""The names and the properties of Wikidata's that a sentence needs. They depend on its words, and not on the graph."""

import re
from collections.abc import Sequence
from functools import cache

from kg_verify.language import senses
from kg_verify.language.relations import Lexicon, Relation
from kg_verify.language.word_classes import CLASS_OF
from kg_verify.normalise import entity_names, wikidata_terms
from kg_verify.normalise.text import fold
from kg_verify.verify.claims.reading import name_spans

MOST_NAMES = 8
# In words.
_LONGEST_NAME, _LONGEST_NOUN = 12, 4
# What may stand between two parts of one name: "Lord of the Rings", "Hitchhiker's Guide to the Galaxy".
_WITHIN_NAME = re.compile(r"(?:['’]s|:)? (?:(?:of|to|for|on|and|&) )?(?:the )?")
_ARTICLE = re.compile(r"\b[Tt]he $")
# Administrative area, country, location, physical feature and continent.
_ENCLOSING = ("P131", "P17", "P276", "P706", "P30")


@cache
def lexicon() -> Lexicon:
    """Of a graph that has all the listed properties."""
    return Lexicon({wikidata_terms.PROPERTY + name: {} for name in wikidata_terms.properties()})


def _spans(sentence: str) -> list[tuple[int, int]]:
    """Of each name, and then of each run of capitalised words that may be one, such as "Song of the Marsh"."""
    found = name_spans.of_text(sentence, lexicon())
    spans = [(token.start, token.end) for token in found if token.kind == "name"]
    runs: list[tuple[int, int]] = []
    for token in found:
        if token.kind != "name" and not (token.kind == "word" and token.text[0].isupper()):
            continue
        if runs and _WITHIN_NAME.fullmatch(sentence, runs[-1][1], token.start):
            runs[-1] = runs[-1][0], token.end
        else:
            runs.append((token.start, token.end))
    # One capitalised noun is an office, such as "CEO", unless it opens the sentence.
    return list(dict.fromkeys(spans + [(start, end) for start, end in runs if not start or " " in sentence[start:end]]))


def _names(sentence: str) -> list[list[str]]:
    """The forms of each name: "the Hague" may be "The Hague". A word such as "French" needs no entity."""
    found = {}
    for start, end in _spans(sentence):
        name = sentence[start:end]
        # A sentence in capitals or in quotation marks looks like one name.
        is_all = entity_names.key(name) == entity_names.key(sentence)
        if not (is_all or len(name.split()) > _LONGEST_NAME or entity_names.country_of(name)):
            with_article = _ARTICLE.search(sentence, 0, start) and not entity_names.region(name)
            found[name] = [name, f"The {name}"] if with_article else [name]
    return list(found.values())[:MOST_NAMES]


def _has_pronoun(sentence: str) -> bool:
    return any(CLASS_OF.get(word) in ("pronoun", "possessive") for word in fold(sentence).split())


def names(sentences: Sequence[str]) -> list[list[str]]:
    """Those of the last sentence, each with its forms. A pronoun adds the first of the last sentence without one."""
    found = _names(sentences[-1])
    if _has_pronoun(sentences[-1]):
        earlier = next((one for one in reversed(sentences) if not _has_pronoun(one)), "")
        found += [forms for forms in _names(earlier)[:1] if forms not in found]
    return found


def properties(sentence: str) -> list[str]:
    """Those that its words may mean. The ones of "is" and "has", which mean many, come last.

    The order is the same in every run, so that a budget cuts their values at the same place.
    """
    listed, words = lexicon(), fold(sentence).split()
    meant: list[Relation] = []
    for size in range(_LONGEST_NOUN, 1, -1):
        for start in range(len(words) - size + 1):
            phrase = words[start : start + size]
            possible = [senses.noun_sense(phrase), senses.verb_sense(phrase[:-1], phrase[-1])[0]]
            if phrase[0] not in CLASS_OF:
                meant += [relation for sense in possible for relation, _ in listed.meanings(sense)]
    for word in sorted(words, key=lambda word: word in CLASS_OF):
        meant += sorted(listed.evoked(word), key=lambda relation: relation.name)
    return list(dict.fromkeys(iri for relation in meant for iri in sorted(listed.uses(relation.name))))


def enclosing() -> list[str]:
    """The properties that give what a place lies in."""
    return [wikidata_terms.PROPERTY + name for name in _ENCLOSING]
