"""The keys that an entity's names are filed under, and what is known of large places."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kg_verify.files import bundled
from kg_verify.normalise.names import PARTICLES
from kg_verify.normalise.text import STOP_WORDS, fold

# What a key begins with: a whole name, a shortened one, an acronym, or a part of one that a misspelling leaves whole.
WHOLE, SHORT, ACRONYM, SPELLING = "=-^~"
_QUALIFIER = re.compile(r"\s*\(.*\)$|, .*")
_FORM = re.compile(r"(?i),? (?:inc|ltd|llc|plc|corp|corporation|limited|gmbh|ag|s\.?a|co|f\.?c|language|people)\.?$")
# A last word after one of these is not a family name.
NOT_GIVEN = {
    "new",
    "north",
    "south",
    "east",
    "west",
    "northern",
    "southern",
    "san",
    "santa",
    "saint",
    "st",
    "los",
    "fc",
}
_LEAST_MISSPELT = 8
SUFFIX = re.compile(r",? (?:[JS]r\.?|II|III|IV)$")
# The most words that a person's name has.
MOST_WORDS = 7


class Region(NamedTuple):
    key: str
    # continent, country, state or region.
    level: str


@lru_cache(maxsize=1 << 16)
def _squashed(name: str) -> str:
    return fold(name.replace("&", " and ")).removeprefix("the ").replace(" ", "")


@cache
def _regions() -> tuple[dict[str, Region], dict[str, str]]:
    regions, demonyms = {}, dict[str, str]()
    for facts in bundled.descriptions("places.ttl").values():
        if facts["level"][0] in ("city", "district"):
            continue
        for name in facts["prefLabel"] + facts["altLabel"] + facts["each"]:
            regions[_squashed(name)] = Region(_squashed((facts["prefLabel"] or [name])[0]), facts["level"][0])
        demonyms |= {
            _squashed(word) + plural: facts["prefLabel"][0] for word in facts["demonym"] for plural in ("", "s")
        }
    return regions, demonyms


def region(name: str) -> Region | None:
    return _regions()[0].get(_squashed(name))


@cache
def countries() -> frozenset[Region]:
    return frozenset(one for one in _regions()[0].values() if one.level == "country")


def country_of(demonym: str) -> str | None:
    return _regions()[1].get(_squashed(demonym))


def is_region_or_demonym(name: str) -> bool:
    return bool(country_of(name) or region(name))


@lru_cache(maxsize=1 << 16)
def key(name: str) -> str:
    """Equal for names that differ in case, accents, punctuation or spacing, and for a country's names."""
    squashed = _squashed(name)
    found = _regions()[0].get(squashed)
    return found.key if found else squashed + "".join(re.findall(r"[+#]+$", name))


def short_forms(name: str) -> set[str]:
    """Keys of the name without what tells namesakes apart, and without a legal form."""
    bare = _QUALIFIER.sub("", name)
    return {key(bare), key(_FORM.sub("", bare))} - {key(name), ""}


def has_remark(name: str) -> bool:
    """Whether it ends in words that tell it from its namesakes, as "Paris, Texas" and "Heat (film)" do."""
    return bool(_QUALIFIER.search(_FORM.sub("", name))) and not re.search(r"\bn[ée]e\b", name)


def qualifiers(name: str) -> list[str]:
    """The places that a name such as "Wheeler, Texas" lies in."""
    return re.sub(r"\s*\(.*\)$", "", name).split(", ")[1:]


def family_name(name: str) -> str | None:
    """The key of its last word, if the name has the shape of a person's."""
    words = SUFFIX.sub("", name).split()
    shaped = 1 < len(words) <= 4 and all(
        word[0].isupper() and re.sub(r"[-'’]", "", word.strip(".")).isalpha() for word in words
    )
    return key(words[-1]) if shaped and fold(words[0]) not in NOT_GIVEN and not region(words[-1]) else None


def _family_of_long_name(name: str) -> str | None:
    """For a name with a particle, a suffix or many given names, such as "Jan Willem van der Berg Jr."."""
    # Brackets inside it hold a name that the person went by.
    bare = SUFFIX.sub("", name if name.endswith(")") else re.sub("[()]", "", name))
    words = [word for word in bare.split() if word not in PARTICLES and not word.startswith("'")]
    is_shaped = 1 < len(words) <= MOST_WORDS and all(word[0].isupper() for word in words)
    return family_name(f"{words[0]} {words[-1]}") if is_shaped and not _QUALIFIER.search(" ".join(words)) else None


def spelling_keys(whole: str, length: int) -> list[str]:
    """One slip leaves a name's start or its end as it was. `length` is that of the name that is filed."""
    size = 4 if length < 14 else 6 if length < 22 else 10
    return [f"{SPELLING}{whole[:size]}…", f"{SPELLING}…{whole[-size:]}"] if len(whole) >= _LEAST_MISSPELT else []


def misspelt(written: str, known: str) -> bool:
    """Whether two keys differ by one letter. Names that differ in a number or in their first letter are two names."""
    same_marks = written[0] == known[0] and re.sub(r"\D", "", written) == re.sub(r"\D", "", known)
    return same_marks and OSA.distance(written, known, score_cutoff=1) == 1


def keys_of(name: str) -> set[str]:
    if not (whole := key(name)) or len(name) > 200:
        return set()
    found = {WHOLE + whole, *(SHORT + short for short in short_forms(name)), *spelling_keys(whole, len(whole))}
    if family := family_name(name) or _family_of_long_name(name):
        found.add(SHORT + family)
    initials = [word[0] for word in _QUALIFIER.sub("", name).split() if word.lower() not in STOP_WORDS]
    if len(initials) > 2 and all(map(str.isupper, initials)):
        found.add(ACRONYM + fold("".join(initials)))
    return found
