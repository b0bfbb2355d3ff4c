"""Numbers, dates and times of day, as sentences and tables write them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kg_verify.normalise import dates, units
from kg_verify.normalise.dates import MONTH
from kg_verify.normalise.measures import Value, agrees

__all__ = ["MONTH", "Value", "agrees", "find", "parse"]

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
# What these letters mean after a sum of money: "$5m".
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9}
_BOUNDS = {
    ">": "more than|over|above|greater than|after|later than",
    "<": "less than|fewer than|under|below|before|earlier than",
    ">=": "at least",
    "<=": "at most|up to",
    "~": "about|around|approximately|roughly|nearly|almost|circa",
}
# A verbose pattern ignores a space unless it is in brackets.
_ANY_BOUND = "|".join(_BOUNDS.values()).replace(" ", "[ ]")
_ANY_UNIT = units.PATTERN.replace("[ -]", r"[\x20-]").replace(" ", r"\x20")
_ANY_WORD = "|".join(_WORDS)
_ANY_SCALE = "|".join(_SCALES)
_VALUE = re.compile(
    rf"""
    (?<![\w./:-])                                                           # Not the end of something longer
    (?: (?P<bound>{_ANY_BOUND}) [ ] )?                                      # "more than "
    (?:
        {dates.PATTERN}
      | (?P<hour>\d\d?) : (?P<minute>\d\d)                                  # "9:30"
        (?: [ ]? (?P<half>[ap]) \.? [ ]? m?\b \.? )?                        # " p.m."
      | (?P<sign>(?:US)?\$|[€£])?
        (?P<number>
            [-−+]? (?:\d{{1,3}}(?:,\d{{3}})+|\d+) (?:\.\d+)?                # "-1,200.5"
            (?:e[-+]?\d{{1,2}})?                                            # "e-3"
          | (?:{_ANY_WORD}) (?![ ]of\b)                                     # "twelve", but not "one of"
        )
        (?: [ ] (?P<scale>{_ANY_SCALE}) )?                                  # " million"
        (?(sign) (?P<short>bn|[kmb])? )                                     # The "m" of "$5m"
        (?: [ -]? (?P<open>\()? (?P<unit>(?-i:{_ANY_UNIT})) (?(open)\)) )?  # " km", " (km)"
    )
    (?! [\w/] | [.,:-]\d )                                                  # Not the start of something longer
    """,
    re.I | re.VERBOSE,
)
# "9:30 p.m.", "9:30p"
_TWELVE_HOUR_TIME = re.compile(r"\d\d?:\d\d ?(?:[apAP]\.? ?[mM]\b|[ap](?![a-z]))")


def _time(match: re.Match[str]) -> Value:
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
        if match["half"].lower() == "p":
            hour += 12
    return Value("time", (60 * hour + int(match["minute"]),))


def _number(match: re.Match[str]) -> Value | None:
    written = match["number"].lower()
    scale = _SCALES.get((match["scale"] or "").lower()) or _MONEY_SCALES.get((match["short"] or "").lower(), 1)
    number = _WORDS[written] if written in _WORDS else float(written.replace(",", "").replace("−", "-"))
    # "2.5" and "3 million" are rounded to their last digit, but "250" and "3 thousand" are taken as exact.
    decimals = written.partition(".")[2]
    rounded = (decimals or scale > 1e3) and "e" not in decimals
    slack = 0.5 * scale / 10 ** len(decimals) if rounded else 0
    written_unit = (match["sign"] or "").upper() or match["unit"]
    unit = units.read(written_unit) if written_unit else units.Unit()
    if unit is None:
        return None
    return Value("number", (round(number * scale, 12),), (unit.measure, unit.size), slack, zero=unit.zero)


def _value(match: re.Match[str]) -> Value | None:
    found: Value | None
    if match["hour"]:
        found = _time(match)
    elif match["number"]:
        found = _number(match)
    else:
        found = dates.read(match)
    if found is None:
        return None
    written = (match["bound"] or "").lower()
    bound = next((sign for sign, words in _BOUNDS.items() if written in words.split("|")), "")
    return found._replace(bound=bound)


def find(text: str) -> Iterator[tuple[int, int, Value]]:
    for match in _VALUE.finditer(text):
        if value := _value(match):
            yield match.start(), match.end(), value


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Value | None:
    """The value that a whole cell or literal is. A time of day may have a date or a remark beside it."""
    match = _VALUE.fullmatch(text.strip()) if len(text) < 80 else None
    if not match and len(text) < 50:
        clock = _TWELVE_HOUR_TIME.search(text)
        match = _VALUE.fullmatch(clock[0]) if clock else None
    return _value(match) if match else None
