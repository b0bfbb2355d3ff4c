"""Reads a list of authors from text."""

import re
from collections.abc import Callable
from functools import lru_cache

from kg_verify.model import OTHERS
from kg_verify.normalise import names
from kg_verify.normalise.text import fold

# What cuts a list short.
_ET_AL = re.compile(
    r"""
      \bet\.?\s*al\b\.?                                    # "et al."
    | (?:\band|&) \s+ (?:\d+\s+)? (?:others|colleagues)\b  # "and 12 others"
    | \bu\.\s?a\.                                          # German "u. a."
    | \b(?:и[ ]др|та[ ]ін)\b\.?                            # Russian and Ukrainian
    | (?:\.\s?){3} | …                                     # An ellipsis
    | 等\.?\s*$                                            # Chinese for "et al."
    """,
    re.I | re.VERBOSE,
)
_ROLE = re.compile(r"\((?:eds?|editors?|hrsg|hgg?)\.?\)|,\s*(?:eds?\.|editors?\b)", re.I)
# What parts two names for certain, as a comma does not.
_SEPARATOR = re.compile(r"\s*(?:[;；，、&·/]|(?<![^\s,.])(?:and|AND|et|und|и)\s)\s*")
# "J. K.", "JK", "Yu.", "J.-p."
_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:[a-z]?\.|\b|(?=[A-Z]))[\s.‐-]*(?:-[a-z]\.?)?){1,4}")
# "J. Smith", "Smith JK"
_HAS_INITIAL = re.compile(r"(?<![^\s.-])[^\W\d_a-z](?![^\s.-])|(?<=[a-z] )[A-Z]{2,3}$")
_STOPPED = re.compile(r"\w\w\.")
_AROUND = ' :()[]*"“”'
# Chinese, Japanese and Korean script begin at this character.
_FIRST_CJK = "\u2e80"


@lru_cache(maxsize=1 << 14)
def _only_initials(part: str) -> bool:
    bare = " ".join(word for word in part.split() if word not in names.PARTICLES)
    if " " in bare and re.search(r"[A-Z]{2}", bare):  # "KIM R"
        return False
    if not bare.isascii() and "." not in bare:  # "明" is a name, and no initial.
        return False
    return bool(_INITIALS.fullmatch(bare)) and sum(map(str.isalpha, bare)) <= 4


@lru_cache(maxsize=1 << 14)
def _one_word(part: str) -> bool:
    return sum(word.lower() not in names.PARTICLES and len(word.strip(".")) > 1 for word in part.split()) == 1


def _names(parts: list[str], inverted: Callable[[int], bool]) -> list[str]:
    """Names from comma-separated parts. `inverted` says, by position, which names may be "Family, Given"."""
    found: list[str] = []
    open_family = False
    for part in parts:
        if found and fold(part) in names.SUFFIXES:
            continue
        family = open_family and inverted(len(found)) and not _HAS_INITIAL.search(found[-1])
        halves = family and (_one_word(found[-1]) or _one_word(part))
        if halves or (open_family and _only_initials(part)):
            found[-1] += f", {part}"
            open_family = False
        else:
            found.append(part)
            open_family = True
    return found


def _runs(text: str) -> list[list[str]]:
    """The text cut at separators such as "and", and each piece cut again at its commas."""
    runs = []
    for piece in _SEPARATOR.split(text):
        parts = [part.strip(_AROUND) for part in piece.split(",")]
        if run := [part for part in parts if fold(part)]:
            runs.append(run)
    return runs


def _groupings(runs: list[list[str]]) -> list[list[str]]:
    """The names that the parts make in each style: none inverted, only the first, or all."""
    later = [name for run in runs[1:] for name in _names(run, lambda _: False)]
    none_inverted = _names(runs[0], lambda _: False) + later
    first_inverted = _names(runs[0], lambda at: at == 1) + later
    options = [none_inverted, first_inverted]
    all_inverted = [name for run in runs for name in _names(run, lambda _: True)]
    # That style is plausible only if at most a quarter of the names are left without a given name.
    if 4 * sum("," not in name for name in all_inverted) <= len(all_inverted):
        options.append(all_inverted)
    if len(runs) > 1 and all(len(run) == 2 for run in runs):  # "García López, Ana María; Smith, John"
        options.append([", ".join(run) for run in runs])
    return options


def _lone_words(people: list[str]) -> int:
    return sum("," not in name and " " not in name and "." not in name[:-1] for name in people)


def readings(text: str) -> list[list[str]]:
    """The ways to read a list of names, the likeliest first. A comma may part two names, or the halves of one."""
    text, cut = _ET_AL.subn(";", _ROLE.sub("", text))
    runs = _runs(text)
    if not runs:
        return []
    options = _groupings(runs)
    # Few people have one name, except in Chinese, Japanese and Korean script.
    if runs[0][0][:1] < _FIRST_CJK:
        options.sort(key=_lone_words)
    unique = dict.fromkeys(tuple(map(_without_stop, option)) for option in options)
    return [[*option, OTHERS] if cut else list(option) for option in unique]


def _without_stop(name: str) -> str:
    return name[:-1] if _STOPPED.match(name[-3:]) else name


def split(text: str) -> list[str]:
    """The likeliest reading of a list of names."""
    return next(iter(readings(text)), [])


def tidied(people: tuple[str, ...]) -> tuple[str, ...]:
    """A record's people, where its source ran them all into one name, or took "et al." for the last."""
    if people and _ET_AL.fullmatch(people[-1]):
        return (*people[:-1], OTHERS)
    if len(people) == 1 and people[0].count(",") > 2 and not people[0].startswith("{"):
        return tuple(split(people[0]))
    return people
