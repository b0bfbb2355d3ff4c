"""Keeps the misreadings of OCR from being charged to the author."""

from rapidfuzz import fuzz

from kg_verify.model import OCR_SURE, Finding
from kg_verify.normalise import titles
from kg_verify.normalise.text import fold
from kg_verify.verify.references.codes import finding

# A word with a misread letter or two still has this share of its letters right, in per cent.
_RECOGNISABLE = 65
_SHORTEST_WORD = 4
# Digits that are taken for one another.
_ALIKE_DIGITS = ("0689", "147", "27", "3589", "56", "49")


def _has_foreign_word(text: str, other: str) -> bool:
    """Whether a text has a word that is like nothing in the other, wherever its spaces are."""
    letters = titles.key(other)
    words = (word for word in fold(text).split() if len(word) >= _SHORTEST_WORD)
    return any(fuzz.partial_ratio(word, letters) < _RECOGNISABLE for word in words)


def _could_be_misread(cited: str, expected: str) -> bool:
    pairs = [pair for pair in zip(cited, expected, strict=False) if pair[0] != pair[1]]
    return all(any(a in group and b in group for group in _ALIKE_DIGITS) for a, b in pairs)


def _stands(found: Finding, findings: list[Finding]) -> bool:
    cited, expected = found.cited or "", found.expected or ""
    if found.code == "not-listed":
        return all(other.code != "similar-work" for other in findings)
    if found.code == "year-differs":
        return not _could_be_misread(cited, expected)
    if found.code == "title-differs":
        return _has_foreign_word(cited, expected) or _has_foreign_word(expected, cited)
    # A source spells out what a reference may shorten, so only the reference's words count.
    return found.code in ("authors-differ", "venue-differs") and _has_foreign_word(cited, expected)


def discount(findings: list[Finding], ocr: float) -> list[Finding]:
    """A difference stands only where OCR was sure of every word, and only if no misread letters could make it."""
    advice = "This was read by OCR, which may be at fault: look at the page."
    kept = []
    for found in findings:
        if found.severity == "note" or found.field == "status" or (ocr >= OCR_SURE and _stands(found, findings)):
            kept.append(found)
        else:
            message = f"{found.message} {advice}"
            kept.append(finding(found.field, "unconfirmed", message, found.cited, found.expected, found.sources))
    return kept
