"""One person's name, in any order and any degree of abbreviation."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import partial_ratio

from kg_verify.normalise.text import fills_gaps, fold

if TYPE_CHECKING:
    from nicknames import NickNamer

SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "2nd", "3rd", "phd"})
PARTICLES = frozenset(
    {"al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "le", "ten",
     "ter", "van", "von"}
)  # fmt: skip
# Any one of them, for the patterns of other modules.
PARTICLE = rf"(?:{'|'.join(sorted(PARTICLES))})\b"
_GROUP_WORDS = frozenset(
    {"academy", "agency", "alliance", "association", "authors", "center", "centre", "collaboration", "collaborators",
     "committee", "community", "consortium", "contributors", "corporation", "council", "department", "foundation",
     "group", "inc", "initiative", "institute", "investigators", "lab", "laboratory", "labs", "network", "organisation",
     "organization", "project", "research", "society", "study", "team", "university", "workshop"}
)  # fmt: skip
_RUN_OF_INITIALS = re.compile(r"(?<![^\s,.])[A-Z]{2,3}(?![^\s,.])")
_PINYIN = re.compile(r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:a[io]?|ei?|ou?)|[iu]{1,2})(?:ng?)?")
_ROMANISATIONS = [
    (re.compile(pattern), common)
    for pattern, common in (
        (r"(?<=[ou])e|(?<=a)e(?!l$)", ""),  # An umlaut, which "Michael" has not.
        (r"aa", "a"),
        (r"[yj]", "i"),
        (r"ii$", "i"),
        (r"ks", "x"),
        (r"kh", "h"),
        (r"(?:w|ff)$", "v"),
        (r"t?sch|tch", "ch"),
    )
]

# Forms of one given name that the nicknames package, which is American, lacks.
_FORMS = [
    frozenset(forms.split())
    for forms in (
        "md mohammad mohammed muhammad mohamed", "misha mikhail michael", "sasha alexander aleksandr alexandra",
        "dima dmitry dmitri dmitriy", "zhenya evgeny eugene evgenia", "kolya nikolai nikolay", "katya ekaterina",
        "masha maria", "pasha pavel", "kostas konstantinos", "yannis ioannis giannis", "nikos nikolaos", "pepe jose",
        "paco francisco", "nacho ignacio", "yossi yosef joseph", "kuba jakub", "yura yuri",
    )
]  # fmt: skip


class Match(IntEnum):
    DIFFERENT = 0
    # The same family name with another given name.
    NAMESAKE = 1
    MISSPELT = 2
    SAME = 3


class Name(NamedTuple):
    # Given names first, where the order is known.
    words: tuple[str, ...]
    family: str
    group: bool


@lru_cache(maxsize=1 << 15)
def parse(name: str) -> Name:
    # "JA" is two initials, unless the whole name is in capitals and it comes first, as "LI" does in "LI X".
    def initials(run: re.Match[str]) -> str:
        keep = run[0] in ("II", "III") or (name.isupper() and (run.start() == 0 or len(run[0]) > 2 or "." in name))
        return run[0] if keep else " ".join(run[0])

    head, comma, tail = _RUN_OF_INITIALS.sub(initials, name).partition(",")
    every = fold(f"{tail} {head}" if comma else head, romanise=True).split()
    words = tuple(word for word in every if word not in SUFFIXES and not word.isdigit()) or tuple(every)
    family = next((word for word in reversed(words) if len(word) > 1), "".join(words))
    group = name.startswith("{") or name.endswith(" AI") or "@" in name or not _GROUP_WORDS.isdisjoint(words)
    return Name(words, family, group)


@lru_cache(maxsize=1 << 15)
def family_name(name: str) -> str:
    """The last word of the family name: `parse(name).family`, with a short cut for the usual case."""
    last = name.partition(",")[0].rpartition(" ")[2]
    if len(last) > 1 and last.isascii() and last.isalpha() and last.istitle() and last not in ("Jr", "Sr"):
        return last.lower()
    return parse(name).family


@lru_cache(maxsize=1 << 15)
def spelling(name: str) -> str:
    """The first and last word of a name. It is the same with or without middle names, but not with initials."""
    words = parse(name).words
    return f"{words[0]} {words[-1]}" if words else ""


def proper_name(group: str) -> str:
    """A group's name without the words that say it is one: "gemini" for "Gemini Team"."""
    return " ".join(word for word in parse(group).words if word not in _GROUP_WORDS) or fold(group)


def _lost_letters(cited: str, known: str) -> bool:
    """Whether a source has dropped a name's letters outside ASCII: "Termhlen"."""
    if cited.isascii() or not known.isascii():
        return False
    bare = unicodedata.normalize("NFC", cited).encode("ascii", "ignore").decode()
    return _same_letters(parse(bare), parse(known))


def display(name: str) -> str:
    """The name as it is read aloud."""
    if name.startswith("{"):
        return name.strip("{}")
    if "," not in name:
        return name.strip()
    family, *rest = (part.strip() for part in name.split(","))
    return " ".join(filter(None, [*rest[-1:], family, *rest[:-1]]))


@cache
def _nicknamer() -> "NickNamer":
    from nicknames import NickNamer

    return NickNamer()


@lru_cache(maxsize=4096)
def _romanised(word: str) -> str:
    for pattern, common in _ROMANISATIONS:
        word = pattern.sub(common, word)
    return word


def _rejoined(words: tuple[str, ...], other: tuple[str, ...]) -> list[str]:
    """The words, with neighbours joined where the other name writes them as one: "Xiao Ming", "Xiaoming"."""
    joined, start = [], 0
    while start < len(words):
        end = next((e for e in (start + 3, start + 2) if "".join(words[start:e]) in other), start + 1)
        joined.append("".join(words[start:end]))
        start = end
    return joined


def _abbreviates(first: str, second: str) -> bool:
    short, full = sorted((first, second), key=len)
    if len(short) == 1 or not full.startswith(short):
        return full.startswith(short)
    # "Alex" is short for "Alexander", but "Xing" and "Xinglong" are two names.
    two_syllables = _PINYIN.fullmatch(short) and _PINYIN.fullmatch(full.removeprefix(short))
    return 2 < len(short) < len(full) - 1 and not two_syllables


def same_given_name(first: str, second: str) -> bool:
    ours, theirs = parse(first).words, parse(second).words
    return min(len(ours), len(theirs)) > 1 and (ours[0] == theirs[0] or _abbreviates(ours[0], theirs[0]))


def _respells(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 3 and _romanised(first) == _romanised(second)


def _nickname(first: str, second: str) -> bool:
    short, full = sorted((first, second), key=len)
    if len(short) < 2:
        return False
    if len(short) > 4 and len(full) > len(short) + 1 and short in full[2:]:
        return True
    pet_form = short[:3] == full[:3] and re.fullmatch(".?(?:ie|y)", short[3:])
    if pet_form or any(short in forms and full in forms for forms in _FORMS):
        return True
    return second in _nicknamer().nicknames_of(first) or first in _nicknamer().nicknames_of(second)


def is_slip(first: str, second: str) -> bool:
    """Whether one word is the other with a letter wrong, or two if it is long."""
    size = min(len(first), len(second))
    return size > 2 and OSA.distance(first, second) <= (1 if size < 7 else 2)


def _same_letters(first: Name, second: Name) -> bool:
    ours, theirs = "".join(first.words), "".join(second.words)
    # Chinese characters are romanised as one word, with the family name first.
    unspaced = 1 in (len(first.words), len(second.words)) and len(ours) == len(theirs) > 3
    return ours == theirs or (unspaced and ours in theirs + theirs)


class _Pairing:
    """Two names' words, paired off by ever looser tests."""

    def __init__(self, first: Name, second: Name) -> None:
        self.left = dict(enumerate(_rejoined(first.words, second.words)))
        self.right = dict(enumerate(_rejoined(second.words, first.words)))
        self.places: dict[int, int] = {}
        self._words = list(self.left.values())
        self._families = (first.family, second.family)
        self.same_family = False

    def pair(self, alike: Callable[[str, str], bool]) -> bool:
        """Says whether any words were paired."""
        before = len(self.places)
        for i, word in list(self.left.items()):
            for j, other in self.right.items():
                if alike(word, other):
                    self.places[i] = j
                    del self.left[i], self.right[j]
                    family = word.endswith(self._families) or other.endswith(self._families)
                    self.same_family |= family and len(word) > 1
                    break
        return len(self.places) > before

    @property
    def scrambled(self) -> bool:
        """Either order is fine, which moves words from one end to the other. Any other move is a slip."""
        ours, theirs = sorted(self.places), sorted(self.places, key=self.places.__getitem__)
        rotations = (theirs[at:] + theirs[:at] for at in range(len(theirs)))
        return not any(all(map(self._may_change_places, ours, rotation)) for rotation in rotations)

    def _may_change_places(self, i: int, j: int) -> bool:
        """An initial may have been paired with either of two words that begin with it."""
        return _abbreviates(self._words[i], self._words[j]) or self._words[i] == self._words[j]


@lru_cache(maxsize=1 << 15)
def match(cited: str, known: str) -> Match:
    """Whether two names can be one person's. Words that only one of them has do not count against it."""
    first, second = parse(cited), parse(known)
    if _same_letters(first, second) or _lost_letters(cited, known) or fills_gaps(display(cited), display(known)):
        return Match.SAME
    # Most pairs are strangers, whose family names are nowhere in the other's.
    near = (
        partial_ratio(one.family, "".join(other.words), score_cutoff=65)
        for one, other in ((first, second), (second, first))
    )
    if not any(near):
        return Match.DIFFERENT
    words = _Pairing(first, second)
    words.pair(str.__eq__)
    if not words.same_family:
        words.pair(_respells)
    misspelt = not words.same_family and words.pair(is_slip)
    if not words.same_family:
        return Match.DIFFERENT
    for alike in (_abbreviates, _respells, _nickname):
        words.pair(alike)
    misspelt = words.pair(is_slip) or misspelt
    if not set(words.left.values()) - PARTICLES or not set(words.right.values()) - PARTICLES:
        return Match.MISSPELT if misspelt or words.scrambled else Match.SAME
    if misspelt:
        return Match.DIFFERENT
    # With the first given name matched, what is left is a middle name or a second family name.
    return Match.NAMESAKE if 0 in words.left or 0 in words.right else Match.MISSPELT
