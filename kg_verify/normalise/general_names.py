"""What is generally known of names: the other names of places and currencies, and which places lie in which."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from kg_verify.files import bundled
from kg_verify.normalise.entity_names import key, qualifiers

_SAINT = re.compile(r"^St\.? ")
_BRACKETED = re.compile(r"(.+?) \((.+)\)")
_CACHED = 1 << 14


class _Names(NamedTuple):
    # By the key of each name, all the names of its bearer. The usual one is first.
    others: dict[str, tuple[str, ...]]
    # By its code, a currency's usual name.
    currencies: dict[str, str]


class _Places(NamedTuple):
    # By a place's key, the names of those that it lies in.
    within: dict[str, list[str]]
    # By a district's key, its cities.
    cities: dict[str, list[str]]
    # By a postal code such as "NJ", the states that have it.
    coded: dict[str, list[str]]


@cache
def _names() -> _Names:
    found = _Names({}, {})
    for facts in bundled.descriptions("names.ttl").values():
        names = (*facts["prefLabel"], *facts["altLabel"])
        found.others.update(dict.fromkeys(map(key, names), names))
        found.currencies.update(dict.fromkeys(facts["code"], names[0]))
    return found


@cache
def _places() -> _Places:
    found = _Places(defaultdict(list), defaultdict(list), defaultdict(list))
    for facts in bundled.descriptions("places.ttl").values():
        wider = found.cities if facts["level"] == ["district"] else found.within
        for name in facts["prefLabel"] + facts["each"]:
            wider[key(name)] += facts["within"]
            for code in facts["code"]:
                found.coded[code].append(name)
    return found


@lru_cache(_CACHED)
def other_names(name: str) -> tuple[str, ...]:
    """All the names of what has this name or code, the usual one first. Empty if it is not known."""
    name = _names().currencies.get(name) or _SAINT.sub("Saint ", name)
    return _names().others.get(key(name), ())


@lru_cache(_CACHED)
def usual(name: str) -> str:
    """Such as "Mumbai" for "Bombay". Any other name only has "St." and a state's code spelt out."""
    town, comma, last = _SAINT.sub("Saint ", name).rpartition(", ")
    states = states_with_code(last) if town else []
    return (*other_names(name), town + comma + (states[0] if len(states) == 1 else last))[0]


def with_code(name: str) -> list[str]:
    """Such as "Wheeler, TX" for "Wheeler, Texas"."""
    town, _, last = name.rpartition(", ")
    return [f"{town}, {code}" for code, states in _places().coded.items() if last in states] if town else []


@cache
def _currencies() -> set[str]:
    return set(_names().currencies.values())


def is_currency(name: str) -> bool:
    return usual(name) in _currencies()


def states_with_code(text: str) -> list[str]:
    return _places().coded.get(text.replace(".", ""), [])


def cities_with_district(name: str) -> list[str]:
    return _places().cities.get(key(name), [])


def enclosing(names: Iterable[str]) -> list[str]:
    """The places themselves, and all that they lie in. A country on two continents is given both."""
    found = list(map(usual, names))
    for name in found:  # It grows.
        found += [wider for wider in _places().within.get(key(name), ()) if wider not in found]
    return found


def old_and_new(name: str) -> list[str]:
    """The two names of a place that is written as "Breslau (Wrocław)" or "Prussia (Poland)"."""
    match = _BRACKETED.fullmatch(html.unescape(name))
    return [match[1], match[2]] if match and match[2][0].isupper() else []


def named_around(name: str) -> list[str]:
    """What a place's own name says that it is or lies in: Texas for "Wheeler, Texas"."""
    parts = name.split(", ")
    shorter = [", ".join(parts[:count]) for count in range(2, len(parts))]
    return [name, *old_and_new(name), *shorter, *qualifiers(name)]
