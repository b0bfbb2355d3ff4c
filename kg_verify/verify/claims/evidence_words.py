"""Words that no statement accounts for, and that a part's evidence has: "for the discovery of tides", "on IMDb"."""

import re
from collections.abc import Iterator

from kg_verify.language.word_classes import CLASS_OF
from kg_verify.model import Evidence
from kg_verify.normalise import quantities
from kg_verify.normalise.text import fold

_SMALL = ("a", "the", "preposition", "possessive")
_BEFORE_SOURCE = re.compile(r"\b(?:on|an?|its|(?:on|in|of) the) $", re.I)
_BEFORE_SCALE = re.compile(r"(?:/|\bout of )$")
# For each scale, the highest rating on the next smaller one that is in common use.
_SCALES = {"10": 5, "100": 10}
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


def content_words(text: str) -> list[str]:
    return [word for word in fold(_WORD_BREAK.sub(" ", text)).split() if CLASS_OF.get(word) not in _SMALL]


def _has(text: str, words: str) -> bool:
    """Whether they are in it in a row, however they are spaced: "Metascore" is in "meta score"."""
    wanted, found = "".join(content_words(words)), content_words(text)

    def runs(first: int) -> Iterator[str]:
        return ("".join(found[first:end]) for end in range(first + 1, min(first + len(wanted), len(found)) + 1))

    return any(wanted in runs(first) for first, word in enumerate(found) if wanted.startswith(word))


def frames(one: Evidence, words: str, before: str) -> bool:
    """Whether the words only name its source, its property or the scale of its rating. `before` leads up to them."""
    if words in _SCALES and _BEFORE_SCALE.search(before):
        rating = quantities.parse(one.object)
        return rating is not None and _SCALES[words] < rating.parts[0] <= int(words)
    if _BEFORE_SOURCE.search(before):
        return _has(one.source, words) or _has(one.predicate, words)
    return "".join(content_words(words)) == "".join(content_words(one.predicate))


def states(one: Evidence, words: str) -> bool:
    """Whether its value's name or one of its qualifiers has the words."""
    return any(_has(text, words) for text in (one.object, *(value for _, value in one.qualifiers)))
