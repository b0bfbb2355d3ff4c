"""A number, a date or a time of day, and whether one bears another out."""

from math import isclose, log10
from typing import Literal, NamedTuple

# How far off "about" allows a value to be: as a share of a number, and in years.
_ABOUT = 0.05
_ABOUT_YEARS = 2
# The share by which equal numbers may differ after floating-point arithmetic.
_FLOAT_ERROR = 1e-9
# From here on, a whole number with a unit may be rounded. A smaller one may be so only roughly, by this share.
_LEAST_ROUNDED = 10
_ROUGHLY = 0.2
_YEARS_IN_CENTURY = 100

# Year, month and day. The year before 1 is 0, as in ISO 8601.
Day = tuple[float, ...]


class Value(NamedTuple):
    kind: Literal["number", "date", "years", "time"]
    # A number as written; year, month and day as far as given; the first of the years; or minutes after midnight.
    parts: tuple[float, ...]
    # What the unit measures, and its size.
    unit: tuple[str, float] = ("", 1)
    # How far a number may be off, by rounding, or a year, by the way of counting.
    slack: float = 0
    bound: str = ""
    # Whether a date's day and month may be the other way round.
    swappable: bool = False
    # Where the unit's scale starts, in the terms of its size.
    zero: float = 0
    # How many years it takes in: 10 for a decade.
    span: int = 1
    # Whether a date's first month or day may only fill the place of an unknown one, as in 1952-01-01T00:00:00Z.
    padded: bool = False

    @property
    def dated(self) -> bool:
        """Whether it is a date, or a number that can be a year."""
        plain = self.kind == "number" and not self.unit[0] and self.parts[0] % 1 == 0
        return self.kind in ("date", "years") or (plain and 100 <= self.parts[0] < 3000)

    @property
    def canonical(self) -> tuple[object, ...]:
        sizes = (float(f"{part * self.unit[1] + self.zero:.12g}") for part in self.parts)
        return self.kind == "time", self.unit[0], self.span, *sizes

    @property
    def days(self) -> tuple[Day, Day]:
        """The first and the last day of a date or of years. Every month is taken to have 31."""
        year, *rest = self.parts
        first = (year, *rest, 1, 1)[:3]
        last = (year + self.span - 1, *rest, *(12, 31)[len(rest) :])
        return first, last


def _ordered(bound: str, known: tuple[float, ...], claimed: tuple[float, ...]) -> bool:
    return (
        (known > claimed and ">" in bound) or (known < claimed and "<" in bound) or (known == claimed and "=" in bound)
    )


def _widest(value: Value) -> tuple[float, float]:
    """The first and the last year that may be meant. "The 1800s" may be a century, and a century may start at 1800."""
    first = value.parts[0]
    if value.span > 1 and first % _YEARS_IN_CENTURY <= 1:
        start = first - first % _YEARS_IN_CENTURY
        return start, start + _YEARS_IN_CENTURY - (value.span < _YEARS_IN_CENTURY)
    return first - value.slack, first + value.span - 1 + value.slack


def _years_agree(claimed: Value, known: Value) -> bool | None:
    """For where one is a decade or a century."""
    (first, last), (earliest, latest) = _widest(claimed), _widest(known)
    if (claimed.parts, claimed.span) == (known.parts, known.span):
        return None if claimed.bound else True
    if latest < first or earliest > last:
        return None if claimed.bound == "~" else _ordered(claimed.bound, (earliest,), (first,))
    within = claimed.parts[0] <= earliest and latest < claimed.parts[0] + claimed.span
    return True if within and claimed.bound in ("", "~") else None


def _dates_agree(claimed: Value, known: Value) -> bool | None:
    if claimed.span > 1 or known.span > 1:
        return _years_agree(claimed, known)
    agreed = _days_agree(claimed, known)
    if agreed is False and not claimed.bound:
        years_apart = abs(claimed.parts[0] - known.parts[0])
        filled = 1 if known.parts[1:] == (1, 1) else 2
        if 0 < years_apart <= max(claimed.slack, known.slack):
            return None
        if known.padded and claimed.parts[:filled] == known.parts[:filled]:
            return None
    return agreed


def _days_agree(claimed: Value, known: Value) -> bool | None:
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


def _tolerance(claimed: Value) -> float:
    """How far the known number may be from the claimed one, in the claim's unit."""
    number = claimed.parts[0]
    if not claimed.bound:
        allowed = _FLOAT_ERROR * abs(number)
    elif claimed.dated and number > 1500:  # "about 1900" is a year.
        allowed = _ABOUT_YEARS
    else:
        allowed = _ABOUT * abs(number)
    # Who measures or converts rounds to a whole number, unless it is small.
    whole = bool(claimed.unit[0]) and not claimed.slack and abs(number) >= _LEAST_ROUNDED
    return max(claimed.slack, allowed, 0.5 - _FLOAT_ERROR if whole else 0) + _FLOAT_ERROR * abs(claimed.zero)


def _may_be_rounded(claimed: Value, difference: float) -> bool:
    """Whether a round number such as 12,000 is near enough to stand for the known one."""
    number = claimed.parts[0]
    digits = f"{number:.0f}"
    zeros = len(digits) - len(digits.rstrip("0"))
    return zeros > 1 and not claimed.dated and difference < min(0.5 * 10**zeros, _ABOUT * abs(number))


def _lost_in_conversion(claimed: Value, known: Value, difference: float) -> bool:
    """Whether rounding on either side explains a difference between two systems of units: 3 miles and 5 km."""
    scale = known.unit[1] / claimed.unit[1]
    if isclose(log10(scale), round(log10(scale)), abs_tol=_FLOAT_ERROR) and claimed.zero == known.zero:
        return False
    rounding = (claimed.slack or 0.5) + (known.slack or 0.5) * scale
    return difference < rounding and (difference <= _ROUGHLY * abs(claimed.parts[0]) or claimed.zero != known.zero)


def _numbers_agree(claimed: Value, known: Value) -> bool | None:
    ours, theirs = claimed.parts[0], known.parts[0]
    # With a unit on one side only, the bare number may be in another unit, so a difference shows nothing.
    comparable = claimed.unit[0] == known.unit[0]
    scale = known.unit[1] / claimed.unit[1]
    if comparable:
        theirs = theirs * scale + (known.zero - claimed.zero) / claimed.unit[1]
        # After a conversion, 500 mg is neither more nor less than 0.5 g.
        theirs = ours if isclose(ours, theirs, rel_tol=_FLOAT_ERROR) else theirs
    if claimed.bound not in ("", "~"):
        return _ordered(claimed.bound, (theirs,), (ours,)) if comparable else None
    difference = abs(ours - theirs)
    if difference <= _tolerance(claimed):
        return True
    if not comparable or _may_be_rounded(claimed, difference) or difference <= known.slack * scale:
        return None
    return None if _lost_in_conversion(claimed, known, difference) else False


def agrees(claimed: Value, known: Value) -> bool | None:
    """Whether the known value bears the claimed one out; None if it cannot say."""
    if known.bound:
        return True if claimed == known else None
    if not {"date", "years"}.isdisjoint((claimed.kind, known.kind)):
        if claimed.dated and known.dated:
            return _dates_agree(claimed, known)
        # A plain number that is too small to be taken for a year may still be this one.
        plain = not (claimed.unit[0] or known.unit[0] or claimed.bound) and "time" not in (claimed.kind, known.kind)
        return True if plain and _dates_agree(claimed, known) else None
    measures = {claimed.unit[0], known.unit[0]} - {""}
    if claimed.kind != known.kind or len(measures) > 1:
        return None
    return _numbers_agree(claimed, known)
