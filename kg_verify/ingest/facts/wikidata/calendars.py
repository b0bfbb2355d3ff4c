"""Wikidata's times: their two calendars, and the precision that truthy data has lost."""

import re

from kg_verify.ingest.facts.wikidata.wikibase import CENTURY, DAY, MONTH, YEAR, WikiTime

FIRST_GREGORIAN_YEAR = 1583
# Until then much of the world, Britain and its colonies included, went by the Julian calendar.
_LAST_JULIAN_YEAR = 1752
# From then on, a bare 1 January of a round year is taken for that year and not for a century.
_FIRST_WELL_DATED_YEAR = 1800
_TIME = re.compile(r"([-+]?\d{1,16})-(\d\d)-(\d\d)(?!\d)")


def _parts(text: str) -> tuple[int, int, int]:
    match = _TIME.match(text)
    if not match or int(match[2]) > 12 or int(match[3]) > 31:
        raise ValueError(f"{text[:40]!r} is no time")
    return int(match[1]), int(match[2]), int(match[3])


def _day_number(year: int, month: int, day: int, *, julian: bool) -> int:
    """The Julian day number. Years are counted from March, so that a leap day comes last."""
    years, months = divmod(12 * (year + 4800) + month - 3, 12)
    days = day + (153 * months + 2) // 5 + 365 * years + years // 4
    return days - 32083 if julian else days - years // 100 + years // 400 - 32045


def _calendar_day(number: int, *, julian: bool) -> tuple[int, int, int]:
    centuries, days = 0, number + 32082
    if not julian:
        centuries = (4 * (number + 32044) + 3) // 146097
        days = number + 32044 - 146097 * centuries // 4
    years = (4 * days + 3) // 1461
    days -= 1461 * years // 4
    months = (5 * days + 2) // 153
    return 100 * centuries + years - 4800 + months // 10, (months + 2) % 12 + 1, days - (153 * months + 2) // 5 + 1


def _converted(year: int, month: int, day: int, *, to_julian: bool) -> tuple[int, int, int]:
    return _calendar_day(_day_number(year, month, day, julian=not to_julian), julian=to_julian)


def in_gregorian(time: WikiTime) -> WikiTime:
    """Of a Julian day after the year 0."""
    return WikiTime(*_converted(time.year, time.month, time.day, to_julian=False), DAY)


def of_json(text: str, precision: int, *, julian: bool) -> WikiTime:
    year, month, day = _parts(text)
    if not month:
        precision = min(precision, YEAR)
    elif not day:
        precision = min(precision, MONTH)
    return WikiTime(year, month, day, min(precision, DAY), julian)


def of_rdf(text: str, precision: int, *, julian: bool) -> WikiTime:
    """RDF gives every day in the Gregorian calendar, and has a year 0 wherever years are known."""
    year, month, day = _parts(text)
    if julian and precision >= DAY:
        year, month, day = _converted(year, month, day, to_julian=True)
    if year <= 0 and precision >= YEAR:
        year -= 1
    return WikiTime(year, month, day, min(precision, DAY), julian)


def of_truthy(text: str) -> WikiTime:
    """As much of a time as is sure without its precision and calendar. A year is written as its 1 January."""
    year, month, day = _parts(text)
    if month <= 1 and day <= 1:
        precision = CENTURY if year % 100 == 0 and 0 < year < _FIRST_WELL_DATED_YEAR else YEAR
    elif day <= 1:
        precision = MONTH
    else:
        precision = DAY
    if precision == DAY and year <= _LAST_JULIAN_YEAR:
        julian_month = _converted(year, month, day, to_julian=True)[1]
        precision = MONTH if julian_month == month else YEAR
    return of_rdf(text, precision, julian=False)
