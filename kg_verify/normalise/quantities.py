"""Numbers, dates and times of day, as sentences and tables write them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
# A row a unit: its spellings, what it measures, and its size.
_UNITS = [
    (r"(?:square|sq\.?) (?:kilomet(?:re|er)s?|kms?)|km[²2]", "area", 1e6),
    (r"(?:square|sq\.?) (?:met(?:re|er)s?|m)|m[²2]", "area", 1),
    (r"(?:square|sq\.?) mi(?:les?)?", "area", 2_589_988.11),
    (r"km/h|kph|kilomet(?:re|er)s per hour", "speed", 1),
    (r"mph|miles per hour", "speed", 1.609344),
    (r"kilomet(?:re|er)s?|kms?", "length", 1e3),
    (r"centimet(?:re|er)s?|cms?", "length", 1e-2),
    (r"millimet(?:re|er)s?|mms?", "length", 1e-3),
    (r"met(?:re|er)s?|m", "length", 1),
    (r"miles?", "length", 1609.344),
    (r"feet|foot|ft", "length", 0.3048),
    (r"kilograms?|kgs?", "mass", 1e3),
    (r"milligrams?|mg", "mass", 1e-3),
    (r"micrograms?|[µμ]g|mcg", "mass", 1e-6),
    (r"grams?|g", "mass", 1),
    (r"tonnes?", "mass", 1e6),
    (r"lbs?", "mass", 453.59237),
    (r"seconds?", "time", 1),
    (r"minutes?|mins?", "time", 60),
    (r"hours?", "time", 3600),
    (r"days?", "time", 86400),
    (r"%|percent|per cent", "percent", 1),
    (r"\$|dollars?|USD", "dollars", 1),
    (r"€|euros?|EUR", "euros", 1),
    (r"£|GBP", "pounds", 1),
]
_BOUNDS = {
    ">": "more than|over|above|greater than|after|later than",
    "<": "less than|fewer than|under|below|before|earlier than",
    ">=": "at least",
    "<=": "at most|up to",
    "~": "about|around|approximately|roughly|nearly|almost|circa",
}
_MONTH_NAMES = (
    "Jan(?:uary)?", "Feb(?:ruary)?", "Mar(?:ch)?", "Apr(?:il)?", "May", "June?", "July?", "Aug(?:ust)?",
    "Sep(?:t|tember)?", "Oct(?:ober)?", "Nov(?:ember)?", "Dec(?:ember)?",
)  # fmt: skip
# Case matters even in a pattern that otherwise ignores it, since "may" and "march" are verbs.
MONTH = rf"(?-i:{'|'.join(_MONTH_NAMES)})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# A verbose pattern ignores a space unless it is in brackets.
_ANY_BOUND = "|".join(_BOUNDS.values()).replace(" ", "[ ]")
_ANY_UNIT = "|".join(spellings for spellings, _, _ in _UNITS).replace(" ", "[ ]")
_ANY_WORD = "|".join(_WORDS)
_ANY_SCALE = "|".join(_SCALES)
_VALUE = re.compile(
    rf"""
    (?<![\w./:-])                                                           # Not the end of something longer
    (?: (?P<bound>{_ANY_BOUND}) [ ] )?                                      # "more than "
    (?:
        (?P<iso> \d{{4}}-\d\d?(?:-\d\d?)? | \d{{4}}[/.]\d\d?[/.]\d\d? )     # "2020-03", "2020/3/14"
        (?: T[\d:.+Z-]+ | [ ]00:00(?::00)? )?                               # "T09:30Z", which is ignored
      | (?P<digits> \d\d?[/.-]\d\d?[/.-]\d{{4}} )                           # "14.3.2020"
      | (?P<spelt>
          (?: (?:the[ ])? {_DAY} [ -] (?:of[ ])? )?                         # "the 14th of "
          {MONTH}                                                           # "March"
          (?: [ ] (?:the[ ])? {_DAY} )?                                     # " 14"
          (?:,[ ]?|[ -]) (?:of[ ]|in[ ])? \d{{4}}                           # ", 2020"
        )
      | (?P<hour>\d\d?) : (?P<minute>\d\d)                                  # "9:30"
        (?: [ ]? (?P<half>[ap]) \.? [ ]? m?\b \.? )?                        # " p.m."
      | (?P<sign>[$€£])?
        (?P<number>
            [-−+]? (?:\d{{1,3}}(?:,\d{{3}})+|\d+) (?:\.\d+)?                # "-1,200.5"
            (?:e[-+]?\d{{1,2}})?                                            # "e-3"
          | (?:{_ANY_WORD}) (?![ ]of\b)                                     # "twelve", but not "one of"
        )
        (?: [ ] (?P<scale>{_ANY_SCALE}) )?                                  # " million"
        (?: [ -]? (?P<open>\()? (?P<unit>(?-i:{_ANY_UNIT})) (?(open)\)) )?  # " km", " (km)"
    )
    (?! [\w/] | [.,:-]\d )                                                  # Not the start of something longer
    """,
    re.I | re.VERBOSE,
)
# "9:30 p.m.", "9:30p"
_TWELVE_HOUR_TIME = re.compile(r"\d\d?:\d\d ?(?:[apAP]\.? ?[mM]\b|[ap](?![a-z]))")
# How far off "about" allows a value to be: as a share of a number, and in years.
_ABOUT = 0.05
_ABOUT_YEARS = 2
# The share by which equal numbers may differ after floating-point arithmetic.
_FLOAT_ERROR = 1e-9


class Value(NamedTuple):
    kind: Literal["number", "date", "time"]
    # A number as written; year, month and day as far as given; or minutes after midnight.
    parts: tuple[float, ...]
    # What the unit measures, and its size.
    unit: tuple[str, float] = ("", 1)
    # How far a number may be off, by rounding.
    slack: float = 0
    bound: str = ""
    # Whether a date's day and month may be the other way round.
    swappable: bool = False

    @property
    def dated(self) -> bool:
        """Whether it is a date, or a number that can be a year."""
        plain = self.kind == "number" and not self.unit[0] and self.parts[0] % 1 == 0
        return self.kind == "date" or (plain and 100 <= self.parts[0] < 3000)

    @property
    def canonical(self) -> tuple[object, ...]:
        return self.kind == "time", self.unit[0], *(float(f"{part * self.unit[1]:.12g}") for part in self.parts)


def unit(text: str) -> tuple[str, float] | None:
    return next(((measure, size) for spellings, measure, size in _UNITS if re.fullmatch(spellings, text)), None)


def _date(match: re.Match[str]) -> Value | None:
    numbers = [int(n) for n in re.findall(r"\d+", match["iso"] or match["digits"] or match["spelt"])]
    swappable = False
    if match["spelt"]:
        *days, year = numbers
        month = _MONTHS.index(re.findall(MONTH, match["spelt"])[0][:3].lower()) + 1
        numbers = [year, month, *days]
    elif match["digits"]:
        first, second, year = numbers
        # With dots the day always comes first. With slashes or hyphens it may be either.
        day_first = first > 12 or "." in match["digits"]
        swappable = not day_first and second <= 12 and first != second
        numbers = [year, second, first] if day_first else [year, first, second]
    valid = 0 < numbers[1] <= 12 and numbers[-1] <= 31 and len(numbers) <= 3
    return Value("date", tuple(numbers), swappable=swappable) if valid else None


def _time(match: re.Match[str]) -> Value:
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
        if match["half"].lower() == "p":
            hour += 12
    return Value("time", (60 * hour + int(match["minute"]),))


def _number(match: re.Match[str]) -> Value:
    written = match["number"].lower()
    scale = _SCALES.get((match["scale"] or "").lower(), 1)
    number = _WORDS[written] if written in _WORDS else float(written.replace(",", "").replace("−", "-"))
    # "2.5" and "3 million" are rounded to their last digit, but "250" and "3 thousand" are taken as exact.
    decimals = written.partition(".")[2]
    rounded = (decimals or scale > 1e3) and "e" not in decimals
    slack = 0.5 * scale / 10 ** len(decimals) if rounded else 0
    measure = unit(match["unit"] or match["sign"] or "") or ("", 1)
    return Value("number", (round(number * scale, 12),), measure, slack)


def _value(match: re.Match[str]) -> Value | None:
    found: Value | None
    if match["hour"]:
        found = _time(match)
    elif match["number"]:
        found = _number(match)
    else:
        found = _date(match)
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


def _ordered(bound: str, known: tuple[float, ...], claimed: tuple[float, ...]) -> bool:
    return (
        (known > claimed and ">" in bound) or (known < claimed and "<" in bound) or (known == claimed and "=" in bound)
    )


def _dates_agree(claimed: Value, known: Value) -> bool | None:
    """They are compared as far as both go. A known year cannot settle a claim about a day in it."""
    ours, theirs = claimed.parts[: len(known.parts)], known.parts[: len(claimed.parts)]
    claim_is_finer = len(claimed.parts) > len(known.parts)
    if claimed.bound == "~":
        return abs(ours[0] - theirs[0]) <= _ABOUT_YEARS
    if ours == theirs and claim_is_finer:
        return None
    if claimed.bound:
        return _ordered(claimed.bound, theirs, ours)
    if ours == theirs:
        return True
    if len(ours) == 3 and (claimed.swappable or known.swappable):
        year, month, day = ours
        return (year, day, month) == theirs
    return False


def _tolerance(claimed: Value, converted: bool) -> float:
    """How far the known number may be from the claimed one, in the claim's unit."""
    number = claimed.parts[0]
    if not claimed.bound:
        allowed = _FLOAT_ERROR * abs(number)
    elif claimed.dated and number > 1500:  # "about 1900" is a year.
        allowed = _ABOUT_YEARS
    else:
        allowed = _ABOUT * abs(number)
    # Who converts a unit rounds to a whole number, unless it is small.
    conversion = 0.5 if converted and abs(number) >= 10 else 0
    return max(claimed.slack, allowed, conversion)


def _may_be_rounded(claimed: Value, difference: float) -> bool:
    """Whether a round number such as 12,000 is near enough to stand for the known one."""
    number = claimed.parts[0]
    digits = f"{number:.0f}"
    zeros = len(digits) - len(digits.rstrip("0"))
    return zeros > 1 and not claimed.dated and difference < min(0.5 * 10**zeros, _ABOUT * abs(number))


def _numbers_agree(claimed: Value, known: Value) -> bool | None:
    ours, theirs = claimed.parts[0], known.parts[0]
    # With a unit on one side only, the bare number may be in another unit, so a difference shows nothing.
    comparable = claimed.unit[0] == known.unit[0]
    if comparable:
        theirs *= known.unit[1] / claimed.unit[1]
    if claimed.bound not in ("", "~"):
        return _ordered(claimed.bound, (theirs,), (ours,)) if comparable else None
    difference = abs(ours - theirs)
    if difference <= _tolerance(claimed, converted=comparable and claimed.unit != known.unit):
        return True
    if not comparable or _may_be_rounded(claimed, difference) or difference <= known.slack:
        return None
    return False


def agrees(claimed: Value, known: Value) -> bool | None:
    """Whether the known value bears the claimed one out; None if it cannot say."""
    if known.bound:
        return True if claimed == known else None
    if "date" in (claimed.kind, known.kind):
        return _dates_agree(claimed, known) if claimed.dated and known.dated else None
    measures = {claimed.unit[0], known.unit[0]} - {""}
    if claimed.kind != known.kind or len(measures) > 1:
        return None
    return _numbers_agree(claimed, known)
