"""Numbers, dates and times of day, as sentences and tables write them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kg_verify.normalise import dates, number_words, units
from kg_verify.normalise.dates import MONTH
from kg_verify.normalise.measures import BETWEEN, Value
from kg_verify.normalise.value_agreement import agrees

__all__ = ["BETWEEN", "MONTH", "Value", "agrees", "find", "parse"]

# What these letters mean after a sum of money: "$5m".
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9}
_BOUNDS = {
    ">": "more than|over|above|greater than|after|later than|well over|well above|far more than|in excess of|>",
    "<": "less than|fewer than|under|below|before|earlier than|well under|well below|far less than|prior to|<",
    ">=": "at least|upwards of|upward of|no less than|no fewer than|≥|>=",
    "<=": "at most|up to|no more than|≤|<=",
    "~": "about|around|approximately|approx.|roughly|nearly|almost|circa|ca.|c.|close to|an estimated|some|~|≈",
    ">~": "just over|just above|a little over|a bit over|slightly over|slightly more than|a little more than",
    "<~": "just under|just below|just short of|just shy of|a little under|slightly under|slightly less than",
}
_BOUND_OF = {words: sign for sign, each in _BOUNDS.items() for words in each.split("|")}
_BOUND_OF |= {"+": ">=", "or more": ">=", "or less": "<=", "or fewer": "<=", "or so": "~"}
# A verbose pattern ignores a space unless it is in brackets.
_ANY_BOUND = "|".join(_BOUNDS.values()).replace(" ", "[ ]").replace(".", r"\.")
_ANY_UNIT = units.PATTERN.replace("[ -]", r"[\x20-]").replace(" ", r"\x20")
_ANY_SCALE = "|".join(number_words.SCALES)
# These are said of a rough number of years.
_YEARS_IN = {"decade": 10, "decades": 10, "century": 100, "centuries": 100}
_VALUE = re.compile(
    rf"""
    (?<![\w./:-])                                                           # Not the end of something longer
    (?! some[ ](?:\d{{4}}(?:s|\b)|one\b) | (?-i:C\.) )                      # No bounds: "some 1990s films", "C. 5"
    (?: (?P<bound>{_ANY_BOUND}) (?:[ ]|(?<![a-z])) )?                       # "more than ", "~"
    (?:
        {dates.PATTERN}
      | (?P<hour>\d\d?) : (?P<minute>\d\d)                                  # "9:30"
        (?: [ ]? (?P<half>[ap]) \.? [ ]? m?\b \.? )?                        # " p.m."
      | (?P<sign>(?:US)?\$|[€£])?
        (?P<number>
            [-−+]? (?:\d{{1,3}}(?:,\d{{3}})+|\d+) (?:\.\d+)?                # "-1,200.5"
            (?:e[-+]?\d{{1,2}})?                                            # "e-3"
          | (?P<words> {number_words.PATTERN} )
        )
        (?: [ ] (?P<scale>{_ANY_SCALE}) )?                                  # " million"
        (?(sign) (?P<short>bn|[kmb])? )                                     # The "m" of "$5m"
        (?: [ -]? (?P<open>\()? (?P<unit>(?-i:{_ANY_UNIT})) (?(open)\)) )?  # " km", " (km)"
        (?(unit) | (?: [ -] (?P<years>(?-i:{"|".join(_YEARS_IN)})) )? )     # " decades"
        (?: (?P<plus>\+) | [ ] (?P<after>or[ ](?:more|less|fewer|so)) (?![ ]than) )?
    )
    (?! [\w/] | [.,:-]\d )                                                  # Not the start of something longer
    """,
    re.I | re.VERBOSE,
)
# "9:30 p.m.", "9:30p"
_TWELVE_HOUR_TIME = re.compile(r"\d\d?:\d\d ?(?:[apAP]\.? ?[mM]\b|[ap](?![a-z]))")
_HYPHEN_OF_RANGE = re.compile(
    rf"""
    (?<![\w.,/:-]) (?P<low> \d{{1,3}} (?:,\d{{3}})* (?:\.\d+)? ) -
    (?= \d{{1,3}} (?:,\d{{3}})+ \b                                          # "10,000-15,000"
      | [\d.]+ [ ]? (?:{_ANY_SCALE}|{_ANY_UNIT}) (?!\w)                     # "5-7 km", but not "3-1" or "555-1234"
    )
    """,
    re.VERBOSE,
)
_RANGE_OPENING = re.compile(r"(?i)\b(?:between|from) $")
_PLURAL = re.compile(r" (?:[a-z]{4,}s|people|staff|men|women|children)\b")
_LONGEST = 80

_Found = tuple[int, int, Value]


def _time(match: re.Match[str]) -> Value:
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
        if match["half"].lower() == "p":
            hour += 12
    return Value("time", (60 * hour + int(match["minute"]),))


def _scale(match: re.Match[str]) -> float:
    named = number_words.SCALES.get((match["scale"] or "").casefold())
    return named or _MONEY_SCALES.get((match["short"] or "").lower(), 1)


def _number(match: re.Match[str]) -> Value | None:
    written, scale = match["number"].lower(), _scale(match)
    if match["words"]:
        number = number_words.read(written)
        written = f"{number:g}"
    else:
        number = float(written.replace(",", "").replace("−", "-"))
    # "2.5" and "3 million" are rounded to their last digit, but "250" and "3 thousand" are taken as exact.
    decimals = written.partition(".")[2]
    rounded = (decimals or scale > 1e3) and "e" not in written
    slack = 0.5 * scale / 10 ** len(decimals) if rounded else 0
    written_unit = (match["sign"] or "").upper() or match["unit"]
    if match["years"]:
        written_unit, scale, slack = "years", scale * _YEARS_IN[match["years"]], 0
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
    written = (match["bound"] or match["plus"] or match["after"] or "").casefold()
    return found and found._replace(bound=_BOUND_OF.get(written, "~" if match["years"] else ""))


def _sum(larger: Value, between: str, smaller: Value) -> Value | None:
    """Of "2 hours and 15 minutes" or "6 feet 5 inches", in the smaller unit."""
    if between not in (" ", " and ", ", ") or smaller.bound or larger.until or larger.slack:
        return None
    if larger.unit[0] not in ("second", "meter", "gram") or larger.unit[0] != smaller.unit[0]:
        return None
    ratio = round(larger.unit[1] / smaller.unit[1], 6)
    # Metric units are not mixed, so "5 km and 300 m" are two lengths.
    if ratio % 10 == 0 and ratio != 60:
        return None
    if not 0 < smaller.parts[0] < ratio or ratio % 1:
        return None
    return smaller._replace(parts=(larger.parts[0] * ratio + smaller.parts[0],), bound=larger.bound)


def _range(low: Value, high: Value, scale: float) -> Value | None:
    """The first end may leave its scale and its unit to the second, as in "5 to 7 million km"."""
    if high.bound or low.bound not in ("", "~") or "time" in (low.kind, high.kind):
        return None
    if low.kind != "number" or high.kind != "number":
        fit = low.dated and high.dated and low.days[0] < high.days[1]
        return low._replace(bound=BETWEEN, until=high.days[1], span=1) if fit else None
    if low.unit[0] and low.unit != high.unit and high.unit[0]:
        return None
    first = low.parts[0] * scale if low.parts[0] * scale < high.parts[0] else low.parts[0]
    with_unit = high if high.unit[0] else low
    found = with_unit._replace(parts=(first,), bound=BETWEEN, until=high.parts, slack=0)
    return found if first < high.parts[0] else None


def _is_period(value: Value, written: str, following: str) -> bool:
    """Whether a range is one of dates or years, unlike "between 200 and 300 employees"."""
    if not value.dated or re.search(r"\d,\d{3}", written):
        return False
    ends = (value.parts[0], value.until[0])
    may_count = value.kind == "number" and all(end < 1000 or end % 100 == 0 for end in ends)
    return not (may_count and _PLURAL.match(following))


def _joined(text: str, first: _Found, match: re.Match[str], second: Value, periods: bool) -> _Found | None:
    """The one value that two neighbours are, if they are."""
    start, end, value = first
    between = text[end : match.start()]
    opening = _RANGE_OPENING.search(text, max(0, start - len("between ")), start)
    opened_by = opening[0].lower() if opening else ""
    if between in (" to ", "–", " – ") or (between == " and " and opened_by == "between "):
        whole = _range(value, second, _scale(match))
        if whole and (periods or not _is_period(whole, text[start : match.end()], text[match.end() :][:_LONGEST])):
            return start - len(opened_by), match.end(), whole
        return None
    whole = _sum(value, between, second)
    return whole and (start, match.end(), whole)


def _found(text: str, *, periods: bool) -> list[_Found]:
    if "-" in text:
        text = _HYPHEN_OF_RANGE.sub(r"\g<low>–", text)
    found: list[_Found] = []
    for match in _VALUE.finditer(text):
        value = _value(match)
        joined = _joined(text, found[-1], match, value, periods) if value and found else None
        if joined:
            found[-1] = joined
        elif value:
            found.append((match.start(), match.end(), value))
    return found


def find(text: str) -> Iterator[_Found]:
    """Each value with its offsets. The two ends of a period, as in "from 2000 to 2014", are two values."""
    return iter(_found(text, periods=False))


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Value | None:
    """The value that a whole cell or literal is. A time of day may have a date or a remark beside it."""
    if len(text) >= _LONGEST:
        return None
    text = text.strip()
    opening = _VALUE.match(text)
    match = opening and _VALUE.fullmatch(text)
    if match:
        return _value(match)
    clock = _TWELVE_HOUR_TIME.search(text) if len(text) < 50 else None
    if clock:
        return parse(clock[0]) if clock[0] != text else None
    # Most cells are names, which need not be searched.
    if not (opening or text[:1].isdigit() or text.lower().startswith(("between ", "from "))):
        return None
    return next((value for start, end, value in _found(text, periods=True) if end - start == len(text)), None)
