"""What can be told without a model: which of a claim's words, names and numbers a passage has, and its polarity."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kg_verify.language.senses import PREPOSITIONS
from kg_verify.language.word_forms import stem
from kg_verify.normalise import quantities
from kg_verify.normalise.quantities import Value
from kg_verify.normalise.text import STOP_WORDS, fold, terms

_EMPTY = STOP_WORDS.union(
    PREPOSITIONS,
    re.findall(
        r"\w+",
        """also although be because been being both but can could did do does each had has have he her here him his how
        however if it its may might or other our she should so some such than that their them then there these they this
        those thus was we were what when where whereas which while who whom whose will would you your additionally
        furthermore moreover overall finally including include includes example""",
    ),
)
# Words that deny something, outright or by their meaning.
_NEGATING_WORDS = (
    "not(?! only)", "no", "never", "neither", "nor", "none", "cannot", "without", "unable", "fail(?:s|ed)?",
    "lack(?:s|ed)?", "un(?:related|affected|changed)", "independent(?:ly)? of",
)  # fmt: skip
_NEGATION = re.compile(
    rf"\b(?:{'|'.join(_NEGATING_WORDS)})\b"
    r"|n['’]t\b"  # "doesn't"
    r"|[不没未无]",  # Chinese
    re.I,
)
# How words begin that speak of more of something, and of less: "increas" stands for "increased" and "increasing".
_UP_STEMS = (
    "increas", "rais", "ris[ei]", r"rose\b", "higher", "greater", r"more\b", "enhanc", "promot", "improv", "elevat",
    "up-?regulat", "activat", "induc", "stimulat", "accelerat", "better", "longer", "larger", "faster", "positive",
    "boost", "gain",
)  # fmt: skip
_DOWN_STEMS = (
    "decreas", "reduc", "lower", r"less\b", "fewer", "inhibit", "suppress", "impair", "down-?regulat", "attenuat",
    "diminish", "prevent", "block", "worse", "shorte[rn]", "smaller", "slow", "negative", "declin", r"fell\b",
    "protect", "limit", "abolish", "repress", "drop",
)  # fmt: skip
_UP = re.compile(rf"\b(?:{'|'.join(_UP_STEMS)})", re.I)
_DOWN = re.compile(rf"\b(?:{'|'.join(_DOWN_STEMS)})", re.I)
_CAPITALISED = r"[^\W\d_a-z\u0e00-\ud7af][\w'’&-]*"
_NAME = re.compile(rf"(?<![\w-]){_CAPITALISED}(?: {_CAPITALISED})*")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


class Number(NamedTuple):
    written: str
    value: Value


class LexicalMatch(NamedTuple):
    # Each word that carries meaning, by its stem.
    words: dict[str, str]
    pairs: frozenset[tuple[str, str]]
    numbers: tuple[Number, ...]
    digits: frozenset[str]
    negated: bool
    # 1 if it speaks only of more of something, -1 if only of less.
    direction: int


@lru_cache(maxsize=1 << 12)
def of(text: str) -> LexicalMatch:
    words = [(stem(word), word) for word in terms(fold(text)) if word not in _EMPTY]
    # The reader of quantities wants them apart from their neighbours: in ranges, and in scripts without spaces.
    spaced = re.sub(r"(?<=\d)(?=[\u0e00-\ud7af])|(?<=[\u0e00-\ud7af])(?=\d)", " ", text)
    return LexicalMatch(
        dict(words),
        frozenset(pairwise(root for root, _ in words)),
        tuple(Number(spaced[start:end], value) for start, end, value in quantities.find(spaced)),
        frozenset(digits.replace(",", "") for digits in _DIGITS.findall(text)),
        bool(_NEGATION.search(text)),
        bool(_UP.search(text)) - bool(_DOWN.search(text)),
    )


def missing_words(claim: str, passages: Iterable[str]) -> list[str]:
    known = {root for passage in passages for root in of(passage).words}
    return [word for root, word in of(claim).words.items() if root not in known]


def coverage(claim: str, passages: Iterable[str]) -> float:
    return 1 - len(missing_words(claim, passages)) / (len(of(claim).words) or 1)


def pair_coverage(claim: str, passages: Iterable[str]) -> float:
    pairs = of(claim).pairs
    return len(pairs & {pair for passage in passages for pair in of(passage).pairs}) / (len(pairs) or 1)


def names(claim: str) -> list[str]:
    """A lone capital at the start of a sentence makes no name."""
    found = (name[0] for name in _NAME.finditer(claim) if name.start() or not name[0].istitle() or " " in name[0])
    return [name for name in found if of(name).words]


def missing_names(claim: str, passages: list[str]) -> list[str]:
    """Those with no word in the passages, and no acronym that stands for them or that they stand for."""
    initials = " ".join("".join(word[0] for word in fold(passage).split()) for passage in passages)

    def abbreviated(name: str) -> bool:
        short = "".join(word[0] for word in name.split())
        spelt_out = len(name) > 1 and name.rstrip("s").isupper() and name.rstrip("s").lower() in initials
        return spelt_out or (len(short) > 1 and coverage(short, passages) == 1)

    return [name for name in names(claim) if not coverage(name, passages) and not abbreviated(name)]


def missing_numbers(claim: str, passages: list[str]) -> list[Number]:
    known = [number.value for passage in passages for number in of(passage).numbers]
    digits = {digits for passage in passages for digits in of(passage).digits}

    def found(number: Number) -> bool:
        answers = [quantities.agrees(number.value, value) for value in known]
        same = [value for value in known if value.parts == number.value.parts]
        other_unit = bool(same) and all(quantities.agrees(number.value, value) is False for value in same)
        own = of(number.written).digits
        return any(answers) or (bool(own) and own <= digits and not other_unit and not number.value.slack >= 1)

    return [number for number in of(claim).numbers if number.written.lower() != "one" and not found(number)]


def _kind(number: Number, text: str) -> str:
    """A date, what its unit measures, or else the word that it counts."""
    counted = re.search(rf"(?<!\w){re.escape(number.written)} ?([^\W\d]*)", text)
    return "date" if number.value.dated else number.value.unit[0] or (stem(counted[1].lower()) if counted else "")


def rival_number(number: Number, claim: str, passage: str) -> Number | None:
    """Another value of the same kind, which the passage has and the claim has not."""
    spare = missing_numbers(passage, [claim])
    kind = _kind(number, claim)
    alike = (one for one in spare if _kind(one, passage) == kind)
    return next((one for one in alike if quantities.agrees(number.value, one.value) is False), None)
