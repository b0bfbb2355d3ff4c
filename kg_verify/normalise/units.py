"""Units of measurement. A pattern says which words are units, and pint says what they are worth.

Pint alone would read nearly any word as one: "pm" as picometres, "in" as inches and "a" as years.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

_PREFIX = "(?:tera|giga|mega|kilo|hecto|deci|centi|milli|micro|nano|pico)"
_METRIC_NAMES = (
    "met(?:re|er)|lit(?:re|er)|gram(?:me)?|second|tonne|watt(?:[ -]hour)?|joule|volt|electronvolt|ampere|ohm|hertz|"
    "pascal|newton|kelvin|mole|byte|parsec"
)
_OTHER_NAMES = (
    "(?:nautical )?mile|feet|foot|inch(?:es)?|yard|acre|hectare|pound|ounce|minute|min|hour|day|week|month|year|knot|"
    "light[ -]year|astronomical unit|horsepower|kilocalorie|millibar|dalton|degrees? (?:Celsius|Fahrenheit)"
)
_SYMBOLS = (
    "[kcmµμn]m|kms|cms|mms|m|[kmµμn]g|kgs|mcg|g|[mcdµμ][lL]|cc|ft|yd|mi|ha|lbs?|oz|ms|hrs?|kph|mph|[kMGT]?Hz|"
    "[kMGT]Wh?|[kMG]J|[km]V|mAh?|[kMGT]?eV|[hkMG]?Pa|mbar|psi|mmHg|[mµμn]?mol|k?Da|kcal|hp|ppm|[kMGT]B|[°º] ?[CF]|℃|℉"
)
# These are units only when they stand apart from the number and from any name: not "1990s", "4K" or "5 W Main St".
_LETTERS = "[lLshKWVJ]"
_NAME = f"(?:{_PREFIX}?(?:{_METRIC_NAMES})|{_OTHER_NAMES})s?"
_POWERS = {"square ": 2, "sq ": 2, "sq. ": 2, "cubic ": 3, "²": 2, "2": 2, "³": 3, "3": 3}
_BEFORE, _AFTER = r"square |sq\.? |cubic ", "[²³]|(?<=[mts])[23]"
_FACTOR = f"(?:{_BEFORE})?(?:{_NAME}|{_SYMBOLS}|{_LETTERS})(?:{_AFTER})?"
_PER = "/| per "
# Spellings that pint does not know, or takes for something else.
_FOR_PINT = [
    (r"degrees? Celsius|[°º] ?C|℃", "degC"),
    (r"degrees? Fahrenheit|[°º] ?F|℉", "degF"),
    (r"gramme", "gram"),
    (r"^mcg$", "microgram"),
    (r"^(km|cm|mm|kg|lb|hr|min)s$", r"\1"),
    (r"[ -]", "_"),
]
# A row a unit that cannot be converted, being money or having several sizes: its spellings, and its name.
_UNCONVERTED = [
    (r"%|percent|per cent", "percent"),
    (r"(?:US)?\$|(?:United States |US |U\.S\. )?dollars?|USD", "dollars"),
    (r"€|euros?|EUR", "euros"),
    (r"£|pounds? sterling|GBP", "pounds"),
    (r"(?:Japanese )?yen|JPY", "yen"),
    (r"Swiss francs?|CHF", "Swiss francs"),
    (r"Canadian dollars?|CAD", "Canadian dollars"),
    (r"Australian dollars?|AUD", "Australian dollars"),
    (r"Indian rupees?|INR", "Indian rupees"),
    (r"renminbi|yuan|CNY", "yuan"),
    (r"Swedish kron(?:a|or)|SEK", "Swedish kronor"),
    (r"tons?", "tons"),
    (r"gallons?", "gallons"),
    (r"calories?", "calories"),
    (r"degrees?(?! (?:Celsius|Fahrenheit))|°(?! ?[A-Z])", "degrees"),
]
PATTERN = "|".join(
    [
        *(spellings for spellings, _ in _UNCONVERTED),
        f"(?:(?<= )|(?!{_LETTERS}\\b))(?!{_LETTERS}\\.? [A-Z]){_FACTOR}(?:(?:{_PER}){_FACTOR}){{0,2}}",
    ]
)
_PARTS = re.compile(f"(?P<before>{_BEFORE})?(?P<name>.+?)(?P<after>{_AFTER})?")
# The units that a table's bare numbers may be in, by what they measure.
_USUAL = {
    "meter": "nm, mm, cm, m, km, inch, ft, yd, mi, nautical mile, astronomical unit, light year, parsec",
    "meter ** 2": "cm², m², km², ha, acre, square feet, square mile",
    "meter ** 3": "ml, cl, litre, m³, km³, cubic inch, cubic feet",
    "gram": "dalton, µg, mg, g, kg, tonne, oz, lb",
    "second": "ms, second, minute, hour, day, week, month, year",
    "kelvin": "kelvin, °C, °F",
    "meter / second": "m/s, km/s, km/h, mph, knot",
    "gram / meter ** 3": "g/cm³, kg/m³, mg/l, mg/dl, lb/ft³",
}
# The units that a bare number is plainly in, by a word for what it measures. A length may be in metres or kilometres,
# and a temperature on any scale.
_PLAIN = {
    "elevation": "m",
    "altitude": "m",
    "depth": "m",
    "height": "m, cm",
    "distance": "km",
    "area": "km²",
    "weight": "kg",
    "mass": "kg",
    "density": "g/cm³",
    "speed": "km/h",
    "runtime": "minute",
    "running": "minute",
    "age": "year",
    "expectancy": "year",
}
_ALWAYS_PLAIN = {"percent", "degrees", "dollars", "calories"}
# The commonest units do not wait for pint: their spellings, and what it says of them.
_COMMONEST = [
    (r"m|met(?:re|er)s?", "meter", 1.0),
    (r"cm|centimet(?:re|er)s?", "meter", 0.01),
    (r"km|kilomet(?:re|er)s?", "meter", 1e3),
    (r"km[²2]|square kilomet(?:re|er)s?", "meter ** 2", 1e6),
    (r"kg|kilograms?", "gram", 1e3),
    (r"minutes?", "second", 60.0),
    (r"years?", "second", 365.25 * 24 * 3600),
]
# Equal sizes that pint reaches by different ways may differ in the digits after these.
_DIGITS = 12


class Unit(NamedTuple):
    # Equal for units that can be converted into each other.
    measure: str = ""
    size: float = 1
    # Where its scale starts, as that of °C does at 273.15 K.
    zero: float = 0


@cache
def _registry() -> Any:
    """Takes half a second, so it waits until a number has a unit."""
    import pint

    return pint.UnitRegistry()


def _for_pint(factor: str) -> str:
    parts = _PARTS.fullmatch(factor)
    assert parts
    name = parts["name"]
    for spelling, known in _FOR_PINT:
        name = re.sub(spelling, known, name)
    power = _POWERS.get(parts["before"] or parts["after"])
    return f"{name}**{power}" if power else name


@lru_cache(maxsize=1024)
def read(text: str) -> Unit | None:
    """The unit that a match of `PATTERN` is. None if it makes no sense, as "square °C" does not."""
    for spellings, name in _UNCONVERTED:
        if re.fullmatch(spellings, text):
            return Unit(name)
    for spellings, measure, size in _COMMONEST:
        if re.fullmatch(spellings, text):
            return Unit(measure, size)
    registry = _registry()
    from pint import PintError

    try:
        unit = registry.parse_units("/".join(map(_for_pint, re.split(_PER, text))))
        zero, one = (registry.Quantity(number, unit).to_root_units() for number in (0.0, 1.0))
    except PintError:
        return None
    return Unit(str(one.units), float(f"{one.magnitude - zero.magnitude:.{_DIGITS}g}"), zero.magnitude)


def is_plain(unit: tuple[str, float], words: Collection[str]) -> bool:
    """Whether a bare number is plainly in a unit, given as its measure and size, if these words say what it is."""
    named = [word for word in words if re.fullmatch(PATTERN, word)]  # "elevation in feet"
    written = named or [one for word in words if word in _PLAIN for one in _PLAIN[word].split(", ")]
    return unit[0] in _ALWAYS_PLAIN or any(plain and plain[:2] == unit for plain in map(read, written))


def usual(measure: str) -> list[Unit]:
    """Empty for a measure that may be in any unit, as money may."""
    found = map(read, _USUAL[measure].split(", ")) if measure in _USUAL else ()
    return [unit for unit in found if unit]
