"""Whether a known number, date or time of day bears a claimed one out."""

from math import isclose, log10

from kg_verify.normalise import units
from kg_verify.normalise.measures import Value

# How far off "about" allows a value to be: as a share of a number, and in years.
_ABOUT = 0.05
_ABOUT_YEARS = 2
# The share by which equal numbers may differ after floating-point arithmetic.
_FLOAT_ERROR = 1e-9
# From here on, a whole number with a unit may be rounded. A smaller one may be so only roughly, by this share.
_LEAST_ROUNDED = 10
_ROUGHLY = 0.2
_YEARS_IN_CENTURY = 100
# The share by which a number is "just under" another, and the share from which it plainly is not.
_JUST, _FAR = 0.1, 0.3
# The share within which a number such as 12,000 is borne out by one that rounds to it.
_CLOSELY = 0.01
# A table may count in thousands or millions, and say so only in its heading or not at all.
_TABLE_SCALES = (1e3, 1e6, 1e9)
_MOST_SCALED = 10_000


def _ordered(bound: str, known: tuple[float, ...], claimed: tuple[float, ...]) -> bool:
    return (
        (known > claimed and ">" in bound) or (known < claimed and "<" in bound) or (known == claimed and "=" in bound)
    )


def _widest(value: Value) -> tuple[float, float]:
    """The first and the last year that may be meant. "The 1800s" may be a century, and a century may start at 1800."""
    first = value.parts[0]
    if value.span > 1 and not value.slack and first % _YEARS_IN_CENTURY <= 1:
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


def _last_place(number: float) -> float:
    """What its last digit other than 0 is worth: 1000 for 12,000."""
    digits = f"{number:.0f}"
    return float(10 ** (len(digits) - len(digits.rstrip("0")))) if number else 1


def _is_year(number: Value) -> bool:
    return number.dated and number.parts[0] > 1500


def _leeway(claimed: Value) -> tuple[float, float]:
    """How far off the known number may be to bear the claimed one out, and how far not to contradict it."""
    size = abs(claimed.parts[0])
    place = 2 * claimed.slack or _last_place(size)
    if claimed.bound:
        if _is_year(claimed):
            return _ABOUT_YEARS, _ABOUT * size
        near = max(claimed.slack, _ABOUT * size, min(place / 2, 2 * _ABOUT * size))
        return near, max(2 * _ABOUT * size, min(place / 2, _FAR * size))
    if claimed.slack:
        # Digits are cut off as well as rounded: 8.5 for 8.58.
        return claimed.slack, min(place * (1 - _CLOSELY), _ABOUT * size)
    # Who measures or converts rounds to a whole number. A small one is then only roughly right.
    half = 0.5 - _FLOAT_ERROR if size % 1 == 0 else 0
    near = half if size >= _LEAST_ROUNDED else min(half, _CLOSELY * size)
    if place < 100 or claimed.dated:
        return near, min(half, _ABOUT * size)
    if 1000 <= place < size / _LEAST_ROUNDED:
        near = min(place / 2, _CLOSELY * size)
    return near, min(place / 2, _ABOUT * size)


def _just(claimed: Value, known: float) -> bool | None:
    """For "just under" and "just over"."""
    number = claimed.parts[0]
    gap = abs(known - number)
    if not _ordered(claimed.bound, (known,), (number,)):
        return None if gap <= _CLOSELY * abs(number) else False
    if gap <= _JUST * abs(number):
        return True
    return None if gap <= _FAR * abs(number) else False


def _lost_in_conversion(claimed: Value, known: Value, difference: float) -> bool:
    """Whether rounding on either side explains a difference between two systems of units: 3 miles and 5 km."""
    scale = known.unit[1] / claimed.unit[1]
    if isclose(log10(scale), round(log10(scale)), abs_tol=_FLOAT_ERROR) and claimed.zero == known.zero:
        return False
    rounding = (claimed.slack or 0.5) + (known.slack or 0.5) * scale
    return difference < rounding and (difference <= _ROUGHLY * abs(claimed.parts[0]) or claimed.zero != known.zero)


def _numbers_agree(claimed: Value, known: Value) -> bool | None:
    """For two of one measure."""
    ours, scale = claimed.parts[0], known.unit[1] / claimed.unit[1]
    theirs = known.parts[0] * scale + (known.zero - claimed.zero) / claimed.unit[1]
    # After a conversion, 500 mg is neither more nor less than 0.5 g.
    if isclose(ours, theirs, rel_tol=_FLOAT_ERROR, abs_tol=_FLOAT_ERROR * abs(claimed.zero)):
        theirs = ours
    if claimed.bound in ("<~", ">~"):
        return _just(claimed, theirs)
    if claimed.bound in ("<", ">") and ours == theirs and _last_place(ours) >= 100 and not _is_year(claimed):
        return None  # A source's 600 may itself stand for "over 600".
    if claimed.bound not in ("", "~"):
        return _ordered(claimed.bound, (theirs,), (ours,))
    difference = abs(ours - theirs)
    near, doubtful = _leeway(claimed)
    if difference <= near:
        return True
    if difference < doubtful or difference <= known.slack * scale:
        return None
    return None if _lost_in_conversion(claimed, known, difference) else False


def _in_unit(bare: Value, unit: units.Unit) -> Value:
    return bare._replace(unit=(unit.measure, unit.size), zero=unit.zero)


def _agree_without_unit(claimed: Value, known: Value) -> bool | None:
    """One has a unit, and the other none. They differ only if they do in every unit that the bare one may be in."""
    measured, bare = (claimed, known) if claimed.unit[0] else (known, claimed)

    def agree_in(unit: units.Unit) -> bool | None:
        if bare is known:
            return _numbers_agree(claimed, _in_unit(known, unit))
        return _numbers_agree(_in_unit(claimed, unit), known)

    own = units.Unit(*measured.unit, measured.zero)
    if agree_in(own):
        # "More than 5 km" is not borne out by 9000, which may well be metres.
        low, high = sorted((abs(claimed.parts[0]), abs(known.parts[0])))
        return True if high <= 2 * low else None
    usual = units.usual(own.measure)
    may_be_year = own.measure == "second" and bare.dated and bare.parts[0] >= 1000
    if not usual or may_be_year:
        return None
    scaled = [own._replace(size=own.size * scale) for scale in (1, *_TABLE_SCALES)]
    return False if all(agree_in(unit) is False for unit in usual + scaled) else None


def _may_be_scaled(claimed: Value, known: Value) -> bool:
    """Whether a bare 83.2 may stand for the claimed "83 million"."""
    if known.unit[0] or claimed.parts[0] < _TABLE_SCALES[1] or not 0 < known.parts[0] < _MOST_SCALED:
        return False
    return any(isclose(claimed.parts[0], known.parts[0] * scale, rel_tol=_FAR) for scale in _TABLE_SCALES)


def _within(claimed: Value, known: Value) -> bool | None:
    """A range is two bounds."""
    low = claimed._replace(bound=">=", until=())
    high = low._replace(bound="<=", parts=claimed.until)
    if claimed.dated and known.dated and {claimed.kind, known.kind} != {"number"}:
        (first, last), (earliest, latest) = claimed.days, known.days
        if first <= earliest and latest <= last:
            return True
        return False if latest < first or last < earliest else None
    if claimed.unit[0] and known.kind == "number" and not known.unit[0]:
        known = known._replace(unit=claimed.unit, zero=claimed.zero)
        return True if agrees(low, known) and agrees(high, known) else None
    answers = (agrees(low, known), agrees(high, known))
    if False in answers:
        return False
    return True if all(answers) else None


def agrees(claimed: Value, known: Value) -> bool | None:
    """Whether the known value bears the claimed one out; None if it cannot say."""
    if known.bound:
        return True if claimed == known else None
    if claimed.until:
        return _within(claimed, known)
    if not {"date", "years"}.isdisjoint((claimed.kind, known.kind)):
        if claimed.dated and known.dated:
            return _dates_agree(claimed, known)
        # A plain number that is too small to be taken for a year may still be this one.
        plain = not (claimed.unit[0] or known.unit[0] or claimed.bound) and "time" not in (claimed.kind, known.kind)
        return True if plain and _dates_agree(claimed, known) else None
    measures = {claimed.unit[0], known.unit[0]} - {""}
    if claimed.kind != known.kind or len(measures) > 1:
        return None
    if claimed.unit[0] != known.unit[0]:
        return _agree_without_unit(claimed, known)
    agreed = _numbers_agree(claimed, known)
    return None if agreed is False and _may_be_scaled(claimed, known) else agreed
