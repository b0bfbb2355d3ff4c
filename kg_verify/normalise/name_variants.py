"""The ways in which one name is written: without a middle name, without "University of", or in another spelling."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kg_verify.normalise import entity_names, names
from kg_verify.normalise.entity_names import key
from kg_verify.normalise.names import PARTICLES
from kg_verify.normalise.text import STOP_WORDS, fold

# "King Philippe" may be Philippe of Belgium.
TITLES = frozenset(
    {"king", "queen", "prince", "princess", "emperor", "empress", "pope", "president", "sir", "dame", "lord", "lady",
     "saint", "baron", "baroness", "count", "countess", "dr", "prof", "professor", "mr", "mrs", "ms"}
)  # fmt: skip
# A name with one of these words is no person's.
_OF_THINGS = frozenset(
    {"academy", "agency", "airlines", "airport", "airways", "association", "avenue", "award", "bank", "bay", "bridge",
     "building", "cathedral", "center", "centre", "city", "club", "college", "company", "corporation", "council",
     "county", "cup", "district", "empire", "entertainment", "festival", "films", "foundation", "games", "group",
     "hospital", "hotel", "house", "inc", "institute", "international", "island", "islands", "league", "library", "ltd",
     "medal", "museum", "music", "national", "party", "pictures", "prize", "province", "railway", "records", "republic",
     "river", "road", "school", "society", "stadium", "state", "states", "station", "street", "studios", "team",
     "theatre", "times", "tower", "township", "union", "united", "university", "war"}
)  # fmt: skip
# Words that tell a father from his son, a king from his namesakes, and a film from its sequel.
_ORDINAL = re.compile(r"\d+|\b(?:[JS]r|Junior|Senior|X{0,2}(?:I[IVX]|III|VI{1,3})|X{1,2}[IVX])\b")
# Maiden names and other remarks after a name.
_REMARK = re.compile(r"(?:,? \(?n[ée]e .*| \([^()]*\))$")
_UMLAUT = re.compile(r"(?<=[aou])e")
_CACHED = 1 << 15

# The full names that a short one may stand for.
PLACE_FORMS = ("River {}", "{} River", "Mount {}", "Lake {}")
INSTITUTION_FORMS = ("{} University", "University of {}", "{} College", "{} Party", "{}ic Party", "{} Records")
_TURNED = (
    (re.compile(r"(?:[Tt]he )?University of (.+)"), ["{} University"]),
    (re.compile(r"(.+) University"), ["University of {}"]),
    (re.compile(r"(?:[Tt]he )?(?:River (.+)|(.+) River)"), ["River {}", "{} River"]),
    (re.compile(r"(.+) (?:F\.? ?C\.?|Football Club)"), ["{} FC", "{} Football Club"]),
    (re.compile(r"Mt\.? (.+)"), ["Mount {}"]),
)
# How long two words must be to count as spellings of one with one letter changed, with other vowels, and with two.
_ONE_SLIP, _OTHER_VOWELS, _TWO_SLIPS = 4, 5, 8
_SOUNDS = str.maketrans("ckqwzy", "kkkvsi")


class PersonName(NamedTuple):
    # Folded, without titles and particles.
    given: tuple[str, ...]
    family: str
    # The keys that its family name may be filed under.
    family_keys: frozenset[str]


class NameVariant(IntEnum):
    """How well a written name fits a person's known one."""

    NONE = 0
    # The written one adds a middle name, or has only an initial, a middle name or a nickname for the first.
    LOOSE = 1
    # It leaves out or shortens middle names.
    CLOSE = 2


@lru_cache(_CACHED)
def ordinals(name: str) -> frozenset[str]:
    """Such as "Jr", "VIII" and "2"."""
    return frozenset(found.replace("unio", "").replace("enio", "") for found in _ORDINAL.findall(name))


@lru_cache(_CACHED)
def person(name: str) -> PersonName | None:
    """None unless it has the shape of a person's full name."""
    bare = entity_names.SUFFIX.sub("", _REMARK.sub("", name))
    written = [word.strip('()"“”') for word in re.sub(r"\.(?=\w)", ". ", bare).split()]
    if not 1 < len(written) <= 2 * entity_names.MOST_WORDS or re.search(r"[\d,:&/]", bare):
        return None
    if any(one.islower() and one not in PARTICLES and "'" not in one for one in written) or entity_names.region(bare):
        return None
    words = [fold(word).replace(" ", "") for word in written]
    named = [word for word, one in zip(words, written, strict=True) if word not in PARTICLES and one[:1] != "'"]
    if not all(words) or not _OF_THINGS.isdisjoint(words) or words[0] in entity_names.NOT_GIVEN:
        return None
    while named and named[0] in TITLES:
        named.pop(0)
    if len(named) < 2 or len(named[-1]) < 2 or (named[0] in STOP_WORDS and len(named[0]) > 1):
        return None
    family = named[-1]
    spelt_out = key(written[-1].lower().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"))
    plain = _UMLAUT.sub("", family)
    return PersonName(tuple(named[:-1]), plain, frozenset({family, plain, spelt_out}))


def is_plain(name: str) -> bool:
    """Whether it has no title and no remark, which a sentence may be claiming: "President Ann Lee (1901–1980)"."""
    return not re.search(r"[(),]", entity_names.SUFFIX.sub("", name)) and fold(name).partition(" ")[0] not in TITLES


def _in_order(some: tuple[str, ...], every: tuple[str, ...]) -> bool:
    """Whether each of some given names is among all of them, in full or as an initial on either side."""
    rest = iter(every)
    return all(any(one == other or other == one[0] or one == other[0] for other in rest) for one in some)


def _is_form_of(written: str, known: str, family: str) -> bool:
    """Whether a given name is short for another, as "Abe" is for "Abraham", or is another transliteration of it."""
    # A final "a" or "ine" makes a woman's name of a man's.
    if len(known) == 1 or len(written) > len(known) or known in (f"{written}a", f"{written}ine", f"{written[:-2]}ra"):
        return False
    return names.match(f"{written} {family}".title(), f"{known} {family}".title()) is names.Match.SAME


def likeness(written: str, known: str) -> NameVariant:
    ours, theirs = person(written), person(known)
    if not ours or not theirs or ours.family != theirs.family or not ordinals(written) <= ordinals(known):
        return NameVariant.NONE
    same_first = ours.given[0] == theirs.given[0]
    if same_first and _in_order(ours.given, theirs.given):
        return NameVariant.CLOSE
    by_initials = len(ours.given[0]) == 1 and ours.given[0] == theirs.given[0][0]
    by_middle_name = len(ours.given[0]) > 1 and ours.given[0] in theirs.given
    if (by_initials or by_middle_name) and _in_order(ours.given, theirs.given):
        return NameVariant.LOOSE
    if same_first:
        return NameVariant.LOOSE if _in_order(theirs.given, ours.given) else NameVariant.NONE
    is_nickname = len(ours.given) == 1 and _is_form_of(ours.given[0], theirs.given[0], ours.family)
    return NameVariant.LOOSE if is_nickname else NameVariant.NONE


def is_part_of_person(part: str, name: str) -> bool:
    """Whether it is just one word of a person's name, as "Ford" is of "Gerald Ford"."""
    return " " not in part and person(name) is not None and key(part) in map(key, name.split())


def lengthened(name: str, forms: tuple[str, ...]) -> list[str]:
    """Such as "Eton College" for "Eton", and "Democratic Party" for "Democrats"."""
    found = [form.format(name) for form in forms]
    if name.endswith("s"):
        found += [form.format(name[:-1]) for form in forms if form.endswith("Party")]
    return found


def turned(name: str) -> list[str]:
    """The same name in its other usual order, or without the word that only says what it is."""
    for pattern, others in _TURNED:
        if match := pattern.fullmatch(name):
            return [other.format(match[match.lastindex or 1]) for other in others]
    return []


@lru_cache(_CACHED)
def _consonants(word: str) -> str:
    sounds = word.replace("ph", "f").replace("kh", "h").translate(_SOUNDS)
    return re.sub(r"(.)\1", r"\1", re.sub("[aeiouj]", "", sounds))


def _near(ours: str, theirs: str) -> bool:
    shortest = min(len(ours), len(theirs))
    if ours == theirs or shortest < _ONE_SLIP:
        return ours == theirs
    if shortest >= _OTHER_VOWELS and _consonants(ours) == _consonants(theirs):
        return True
    slips = 2 if shortest >= _TWO_SLIPS and ours[0] == theirs[0] else 1
    return OSA.distance(ours, theirs, score_cutoff=slips) <= slips


@lru_cache(_CACHED)
def _words(name: str) -> tuple[str, ...]:
    return tuple(fold(name).split())


def spelt_alike(ours: str, theirs: str) -> bool:
    """Whether they may be two transliterations of one name, or one a misspelling of the other."""
    words, others = _words(ours), _words(theirs)
    return len(words) == len(others) and ordinals(ours) == ordinals(theirs) and all(map(_near, words, others))
