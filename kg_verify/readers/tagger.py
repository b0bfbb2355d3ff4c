"""Labels each word of a reference with its field: a conditional random field, fitted by training/tagger.py."""

import re
from functools import cache, lru_cache
from typing import Any

from kg_verify.files import bundled

OUTSIDE = "-"
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['’](?=\w))*|\d+")
_CLOSING = re.compile(r"[?!]|\++|(?<=\b[A-Z])\.")


# Where a word starts and ends.
TaggerWord = tuple[int, int]


def tokens(text: str) -> list[TaggerWord]:
    return [match.span() for match in _WORD.finditer(text)]


@lru_cache(maxsize=1 << 15)
def _describe(word: str) -> tuple[str, str]:
    """(word, shape), with numbers reduced to their kind."""
    if word.isdigit():
        kind = "year" if len(word) == 4 and "15" <= word[:2] <= "20" else "0" * min(len(word), 5)
        return kind, kind
    if word[0] >= "\u2e80":
        shape = f"cjk{min(len(word), 4)}"
    else:
        shape = (
            ("A" * min(len(word), 4)) if word.isupper() else "a" if word.islower() else "Aa" if word.istitle() else "aA"
        )
    return word.lower(), shape


def features(text: str, found: list[TaggerWord]) -> list[list[str]]:
    """A list of features for each word. Punctuation is a feature of the words beside it, which halves the work."""
    described = [("^", "^"), ("^", "^"), *(_describe(text[start:end]) for start, end in found), ("$", "$"), ("$", "$")]
    edges = [0, *(edge for token in found for edge in token), len(text)]
    gaps = [text[edges[i] : edges[i + 1]].replace(" ", "")[:3] for i in range(0, len(edges), 2)] + ["$"]
    rows, stops, quoted, dated, inside = [], 0, False, False, False
    for i in range(len(found)):
        (_, shape_2), (word_1, shape_1), (word, shape), (word1, shape1), (_, shape2) = described[i : i + 5]
        before, after = gaps[i], gaps[i + 1]
        if before:
            stops += "." in before and len(word_1) > 1
            quoted = "“" in before or ('"' in before) != (quoted and "”" not in before)
        rows.append(
            [
                f"w{word}",
                f"e{word[-3:]}",
                f"p{word_1}|{before}",
                f"n{after}|{word1}",
                f"s{before}|{shape}|{after}",
                f"l{shape_1}|{before}|{shape}",
                f"r{shape}|{after}|{shape1}",
                f"L{shape_2}|{gaps[i - 1]}|{shape_1}|{before}",
                f"R{after}|{shape1}|{gaps[i + 2]}|{shape2}",
                f"c{min(stops, 3)}{quoted:d}{dated:d}{inside:d}{before[:1]}",
                f"t{min(len(found) - i, 8)}|{5 * i // len(found)}",
            ]
        )
        dated |= shape == "year"
        inside |= word == "in" and bool(before)
    return rows


@cache
def model() -> Any:
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(str(bundled.path("data", "tagger.crfsuite")))
    return tagger


def tag(text: str) -> dict[str, str]:
    """The text of each field: its first run of words, or for a title or venue its longest."""
    found = tokens(text)
    runs: list[tuple[str, int, int]] = []
    for label, (start, end) in zip(model().tag(features(text, found)) if found else (), found, strict=True):
        if runs and runs[-1][0] == label:
            start = runs.pop()[1]
        runs.append((label, start, end))
    fields: dict[str, str] = {}
    for label, start, end in runs:
        if label not in fields or (label in ("title", "venue") and end - start > len(fields[label])):
            while start and text[start - 1].isalnum() and label in ("title", "venue"):  # The 3 of "3rd".
                start -= 1
            closing = _CLOSING.match(text, end)
            unclosed = text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end)
            fields[label] = text[start : closing.end() if closing else end + unclosed]
    fields.pop(OUTSIDE, None)
    return fields
