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
# Common units do not wait for pint. By what they measure: their names as it spells them, and its sizes for them.
_SIZES = {
    "meter": {
        "nm": 1e-9, "mm millimetre millimeter": 1e-3, "cm centimetre centimeter": 0.01, "m metre meter": 1.0,
        "km kilometre kilometer": 1e3, "inch inches": 0.0254, "ft foot feet": 0.3048, "yd yard": 0.9144,
        "mi mile": 1609.344, "nautical_mile": 1852.0, "astronomical_unit": 149597870700.0,
        "light_year": 9460730472580800.0, "parsec": 3.0856775814671916e16,
    },
    "meter ** 2": {"ha hectare": 1e4, "acre": 4046.872609874252},
    "meter ** 3": {"dl": 1e-4, "l litre liter": 1e-3},
    "gram": {
        "dalton": 1.66053906892e-24, "µg": 1e-6, "mg": 1e-3, "g gram": 1.0, "kg kilogram": 1e3, "tonne": 1e6,
        "oz ounce": 28.349523125, "lb pound": 453.59237,
    },
    "second": {
        "ms": 1e-3, "s second": 1.0, "min minute": 60.0, "h hr hour": 3600.0, "day": 86400.0, "week": 604800.0,
        "month": 2629800.0, "year": 31557600.0,
    },
    "kelvin": {"K kelvin": 1.0, "degC": 1.0, "degF": 5 / 9},
    "meter / second": {"mph": 0.44704, "knot": 1852 / 3600},
}  # fmt: skip
_ZEROS = {"degC": 273.15, "degF": 233.15 + 200 / 9}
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
    """Takes half a second, so it waits until a number has an unusual unit."""
    import pint

    return pint.UnitRegistry()


def _factor(text: str) -> tuple[str, int]:
    """Its name as pint spells it, and its power."""
    parts = _PARTS.fullmatch(text)
    assert parts
    name = parts["name"]
    for spelling, known in _FOR_PINT:
        name = re.sub(spelling, known, name)
    return name, _POWERS.get(parts["before"] or parts["after"], 1)


def _listed(name: str, power: int) -> Unit | None:
    # "ms" is no plural.
    forms = {name, name.removesuffix("s") if len(name) > 3 else name}
    for measure, sizes in _SIZES.items():
        for spellings, size in sizes.items():
            if not forms.isdisjoint(spellings.split()):
                return Unit(measure if power == 1 else f"{measure} ** {power}", size**power, _ZEROS.get(name, 0))
    return None


def _without_pint(factors: list[tuple[str, int]]) -> Unit | None:
    """None unless it is made of listed units, and has one of the usual measures."""
    parts = [unit for factor in factors if (unit := _listed(*factor))]
    measure = " / ".join(part.measure for part in parts)
    if len(parts) < len(factors) or measure not in _USUAL:
        return None
    return parts[0] if len(parts) == 1 else Unit(measure, parts[0].size / parts[1].size)


def _by_pint(factors: list[tuple[str, int]]) -> Unit | None:
    registry = _registry()
    from pint import PintError

    try:
        unit = registry.parse_units("/".join(name if power == 1 else f"{name}**{power}" for name, power in factors))
        zero, one = (registry.Quantity(number, unit).to_root_units() for number in (0.0, 1.0))
    except PintError:
        return None
    return Unit(str(one.units), one.magnitude - zero.magnitude, zero.magnitude)


@lru_cache(maxsize=1024)
def read(text: str) -> Unit | None:
    """The unit that a match of `PATTERN` is. None if it makes no sense, as "square °C" does not."""
    for spellings, name in _UNCONVERTED:
        if re.fullmatch(spellings, text):
            return Unit(name)
    factors = [_factor(one) for one in re.split(_PER, text)]
    unit = _without_pint(factors) or _by_pint(factors)
    return unit and unit._replace(size=float(f"{unit.size:.{_DIGITS}g}"))


def is_plain(unit: tuple[str, float], words: Collection[str]) -> bool:
    """Whether a bare number is plainly in a unit, given as its measure and size, if these words say what it is."""
    named = [word for word in words if re.fullmatch(PATTERN, word)]  # "elevation in feet"
    written = named or [one for word in words if word in _PLAIN for one in _PLAIN[word].split(", ")]
    return unit[0] in _ALWAYS_PLAIN or any(plain and plain[:2] == unit for plain in map(read, written))


def usual(measure: str) -> list[Unit]:
    """Empty for a measure that may be in any unit, as money may."""
    found = map(read, _USUAL[measure].split(", ")) if measure in _USUAL else ()
    return [unit for unit in found if unit]
