"""The key that all wordings of one noun or verb share."""

from collections.abc import Iterable, Iterator

from kg_verify.files.bundled import Description
from kg_verify.language.word_forms import singular, stem
from kg_verify.normalise.text import fold

_PREPOSITIONS = "in on at by to for from of with as into within inside under since during through near about against"
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
# Where a passive verb takes its value directly, as in "is called X".
DIRECT = "="
_EMPTY = {"the", "a", "an", "of", "its", "his", "her", "their"}

# A noun's words, sorted, and None; or a verb's words, and its preposition.
Sense = tuple[str, str | None]


def noun_sense(words: Iterable[str]) -> Sense:
    return " ".join(sorted(singular(word) for word in words if word not in _EMPTY)), None


def verb_sense(words: Iterable[str], preposition: str) -> tuple[Sense, bool]:
    """The sense, and whether its two sides are swapped: "founded by" is "founded" the other way round."""
    verb = " ".join(map(stem, words))
    if preposition == "by" and verb != "be":
        return (verb, ""), True
    return (verb, "in" if preposition in ("on", "at", "during") else preposition), False


def phrase_sense(phrase: str) -> tuple[Sense, bool]:
    words = fold(phrase).split() or [""]
    preposition = words.pop() if len(words) > 1 and words[-1] in PREPOSITIONS else ""
    if len(words) > 1 and stem(words[0]) == "be":
        return verb_sense(words[1:], preposition or DIRECT)
    return verb_sense(words, preposition)


def declared_senses(facts: Description) -> Iterator[tuple[Sense, bool]]:
    for name, swapped in (("label", False), ("altLabel", False), ("inverseLabel", True)):
        yield from ((noun_sense(fold(label).split()), swapped) for label in facts.get(name, ()))
    for name, swapped in (("phrase", False), ("inversePhrase", True)):
        yield from ((sense, swapped != passive) for sense, passive in map(phrase_sense, facts.get(name, ())))
