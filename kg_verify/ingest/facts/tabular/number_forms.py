"""Numbers with a decimal point or a decimal comma, and which of the two a column has."""

import re
from collections.abc import Iterable
from decimal import Decimal

# "€ 1.234,5", "-12,5 %", "3 400 km2"
_NUMBER = re.compile(
    r"(?P<before>[-−+]?[$€£]? ?[-−]?)(?P<digits>\d(?:[\d.,]|[ '’\u00a0\u202f](?=\d{3}))*(?<=\d)|\.\d+)"
    r"(?P<after>[eE][-+]?\d+|[ \u00a0]?[%€$£]|[ \u00a0]?[a-zµ°][a-zA-Z/²³]{0,8}[23]?|[ \u00a0][A-Z]{1,3}|)"
)
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_SCALED_SUM = re.compile(rf"(?i)([$€£]\d+(?:\.\d+)?) ?({'|'.join(_SCALES)})")
# How a spreadsheet shows a long number, of which it then saves only these digits.
_SHORTENED = re.compile(r"-?\d[.,]\d{1,5}E\+1[1-4]")
_SPACING = re.compile(r"[ '’\u00a0\u202f]")
_BY_MARK = {
    # Lakhs are grouped in twos: 12,34,567.
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}


def _marks(text: str) -> list[str]:
    """The decimal marks with which it is a number."""
    number = _NUMBER.fullmatch(text)
    if not number:
        return []
    digits = _SPACING.sub("", number["digits"])
    return [mark for mark, pattern in _BY_MARK.items() if pattern.fullmatch(digits)]


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(_marks(text))


def is_ambiguous(text: str) -> bool:
    """Whether it is one number with a decimal point and another with a decimal comma, as 12.500 is."""
    return ("." in text or "," in text) and len(_marks(text)) > 1


def marks_shown(values: Iterable[str]) -> set[str]:
    """The decimal marks of those values that can be read in only one way."""
    each = (_marks(value) for value in values if "." in value or "," in value)
    return {marks[0] for marks in each if len(marks) == 1}


def looks_grouped(values: list[str]) -> bool:
    """Whether 12.500 stands beside 340. Whoever pads decimals with zeros would have written 340.000."""
    padded = any(value.endswith("0") and "." in value and is_ambiguous(value) for value in values)
    return padded and any(value.isdecimal() and int(value[:9]) for value in values)


def with_scale_spelt(text: str) -> str:
    """Gives "$5.7M" as "$5.7 million", and 1.23E+12 as "1.23 trillion", which shows that it is rounded."""
    if _SHORTENED.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        zeros, word = (12, "trillion") if abs(number) >= 10**12 else (9, "billion")
        return f"{number.scaleb(-zeros):f} {word}"
    match = _SCALED_SUM.fullmatch(text)
    return f"{match[1]} {_SCALES[match[2].lower()]}" if match else text


def standard(text: str, mark: str) -> str:
    """With a decimal point and no grouping. `mark` decides only where the number could be read in both ways."""
    number, marks = _NUMBER.fullmatch(text), _marks(text)
    if not number or not marks:
        return text
    digits = _SPACING.sub("", number["digits"])
    if marks == [","] or (mark == "," and mark in marks):
        digits = digits.replace(".", "").replace(",", ".")
    else:
        digits = digits.replace(",", "")
    zero = "0" if digits.startswith(".") else ""
    return number["before"].replace(" ", "") + zero + digits + number["after"].replace("\u00a0", " ")
