"""What tables write where they have no value."""

import re
from collections import Counter
from collections.abc import Collection

_MARKER = re.compile(
    r"""
    [-–—−?.*_/\#]*                                                          # "-", "..", "####"
    | n[/.]\ ?[ad]\.? | na | nan | nat | <na> | \\n | null | none | nil | undefined | \(blank\) | \(null\)
    | t\.?b\.?[acd]\.? | to\ be\ (?:announced|confirmed|decided|determined)
    | unknown | missing | undisclosed | no\ data
    | not\ (?:applicable|available|known|specified|stated|given|reported)
    | \#(?:n/a|value!|ref!|div/0!|name\?|num!|null!)                        # A formula that failed
    | 0000-00-00
    """,
    re.I | re.VERBOSE,
)
# Instruments and surveys write these, in a column that has no other number below zero.
_SENTINEL = re.compile(r"-99(?:9+(?:\.[09]+)?|\.9+)")
_LONGEST_CODE = 3
# Under these headings, "NA" is Namibia or North America even with no other code beside it.
_PLACE_CODES = re.compile(r"\b(?:iso|(?:country|continent|region) code)")
# These are also a symbol and names.
_NAMES = ("Na", "Nan", "Nat", "Nil")


def is_marker(text: str) -> bool:
    return text not in _NAMES and bool(_MARKER.fullmatch(text))


def _is_code_among(marker: str, others: Collection[str]) -> bool:
    """Whether it looks like the column's values, as "NA" does beside "DE" and "FR"."""
    if not (marker.isalpha() and len(marker) <= _LONGEST_CODE):
        return False
    alike = sum(
        len(other) == len(marker) and other.isalpha() and other.isupper() == marker.isupper() for other in others
    )
    return alike > len(others) / 2


def writes_na(cells: list[str]) -> bool:
    """Whether the column has an "NA" that cannot be a code."""
    return "NA" in cells and not _is_code_among("NA", set(cells) - {"NA", ""})


def among(counts: Counter[str], heading: str, *, na_is_missing: bool) -> set[str]:
    """Those of a column's cells that are no value."""
    markers = set(filter(is_marker, counts))
    others = counts.keys() - markers
    codes = {marker for marker in markers if _is_code_among(marker, others)}
    if not others and _PLACE_CODES.search(heading):
        codes.add("NA")
    if na_is_missing and counts["NA"] > 1:
        codes.discard("NA")
    if not any(other[0].isalpha() for other in others.difference(_NAMES)) and others.difference(_NAMES):
        markers.update(_NAMES)
    negative = {other for other in others if other.startswith("-")}
    if all(map(_SENTINEL.fullmatch, negative)):
        markers |= negative
    return markers - codes
