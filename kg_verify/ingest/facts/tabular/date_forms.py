"""Dates as tables write them, and what spreadsheets make of values that they take for dates."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from kg_verify.normalise import quantities

DAY_FIRST, MONTH_FIRST = "day first", "month first"
_CLOCK = r"(?:[ T,]+\d\d?:\d\d[\d:.]*(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|GMT|[-+][\d:]+))?)?"
_IN_DIGITS = re.compile(rf"(\d\d?)([/.-])(\d\d?)\2(\d{{4}}){_CLOCK}")
_YEAR_FIRST = re.compile(rf"(\d{{4}})([/.-])(\d\d?)\2(\d\d?){_CLOCK}")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_SHORT_YEAR = re.compile(rf"(?i)\d\d?([/-])(?:\d\d?|{_MONTH})\1\d\d{_CLOCK}")
# What a spreadsheet saves for 1/2, 3-4 or MARCH1.
_SPOILED = re.compile(rf"(?i)\d\d?-{_MONTH}|{_MONTH}-\d\d")
_DAY_COUNT = re.compile(r"[1-6]\d{4}")
_DAY_ZERO = date(1899, 12, 30)
_PACKED = re.compile(r"([12]\d{3})(0[1-9]|1[0-2])([0-3]\d)")
_YEAR = re.compile(r"(\d{3}|[12]\d{3})(?:\.0)?")
# A year in a column that a spreadsheet formats as numbers.
_GROUPED_YEAR = re.compile(r"1,[5-9]\d\d|2,0\d\d")
_SPAN = re.compile(r"(?i)(.*?\d{4}.*?)(?: ?[–—] ?| - | to |(?<=\d{4})-(?=\d{4}|[a-z]|$))(.*)")
_MONTHS_IN_YEAR = 12


class UnclearValue(ValueError):
    """A cell that cannot be read without guessing. The message goes on from the cell and its column."""


def is_time(text: str, *, counts_days: bool) -> bool:
    if any(form.fullmatch(text) for form in (_YEAR, _IN_DIGITS, _YEAR_FIRST, _SHORT_YEAR)):
        return True
    if counts_days and any(form.fullmatch(text) for form in (_DAY_COUNT, _PACKED, _GROUPED_YEAR)):
        return True
    value = quantities.parse(text)
    return value is not None and value.kind == "date"


def orders_shown(values: Iterable[str]) -> dict[str, set[str]]:
    """For dates with slashes and for those with hyphens, the orders that a number over 12 shows.

    They are kept apart since a spreadsheet rewrites the dates that it can read in its own order, and leaves the rest.
    """
    found: dict[str, set[str]] = defaultdict(set)
    for match in filter(None, map(_IN_DIGITS.fullmatch, values)):
        first, second = int(match[1]), int(match[3])
        if match[2] != ".":
            shown = found[match[2]]
            if second <= _MONTHS_IN_YEAR < first:
                shown.add(DAY_FIRST)
            elif first <= _MONTHS_IN_YEAR < second:
                shown.add(MONTH_FIRST)
    return found


def _iso(year: str, month: str, day: str) -> str:
    """A month or a day of 00 is one that is not known."""
    if not int(month):
        return year
    try:
        whole = date(int(year), int(month), int(day) or 1).isoformat()
    except ValueError:
        raise UnclearValue("is no day of the calendar") from None
    return whole if int(day) else whole[:7]


def _from_digits(match: re.Match[str], order: str) -> str:
    first, mark, second, year = match.groups()
    if int(first) > _MONTHS_IN_YEAR or int(first) == int(second):
        order = DAY_FIRST
    elif int(second) > _MONTHS_IN_YEAR:
        order = MONTH_FIRST
    elif mark == ".":
        order = order or DAY_FIRST
    if not order:
        raise UnclearValue(
            f'may have its day or its month first. Write it as YYYY-MM-DD, or put dates = "{DAY_FIRST}" or'
            f' "{MONTH_FIRST}" in a mapping'
        )
    return _iso(year, second, first) if order == DAY_FIRST else _iso(year, first, second)


def standard(text: str, order: str, *, counts_days: bool) -> str:
    """A date in ISO form, and anything else as it is. `order` may also be a pattern for `strptime`."""
    if "%" in order:
        try:
            return datetime.strptime(text, order).date().isoformat()
        except ValueError:
            order = ""
    if match := _IN_DIGITS.fullmatch(text):
        return _from_digits(match, order)
    if match := _YEAR_FIRST.fullmatch(text):
        return _iso(match[1], match[3], match[4])
    if _SPOILED.fullmatch(text):
        raise UnclearValue("looks like a value that a spreadsheet turned into a date. Write it as it was meant")
    if _SHORT_YEAR.fullmatch(text):
        raise UnclearValue(
            'has no century. Write it as YYYY-MM-DD, or put a pattern such as dates = "%d/%m/%y" in a mapping'
        )
    if counts_days and _DAY_COUNT.fullmatch(text):
        return str(_DAY_ZERO + timedelta(int(text)))
    if counts_days and _GROUPED_YEAR.fullmatch(text):
        return text.replace(",", "")
    if counts_days and (match := _PACKED.fullmatch(text)):
        return _iso(*match.groups())
    return text


def moment(text: str) -> str:
    """A year, a month or a day in ISO form. Empty if the text is none of these."""
    if year := _YEAR.fullmatch(text):
        return year[1].zfill(4)
    value = quantities.parse(text)
    if not value or value.kind != "date" or value.bound or value.swappable:
        return ""
    return "-".join(f"{int(part):02}" for part in value.parts)


def span(text: str) -> tuple[str, str] | None:
    """The two ends of "1990–1994" or "May 2001 to present"."""
    match = _SPAN.fullmatch(text)
    if not match or not is_time(match[1], counts_days=False):
        return None
    start, end = match.groups()
    if re.fullmatch(r"\d{4}", start) and re.fullmatch(r"\d\d", end):
        century = int(start[:2]) + (end < start[2:])
        end = f"{century}{end}"
    return start, end
