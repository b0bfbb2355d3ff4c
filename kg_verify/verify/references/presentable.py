"""A source's values without its habits, such as DBLP's numbers after names, ready to be written into a user's file."""

import re
from typing import Any, NamedTuple

import msgspec

from kg_verify.model import OTHERS, Work
from kg_verify.normalise import names
from kg_verify.normalise.text import fold
from kg_verify.resolve.work_versions import Version

_NAMESAKE_NUMBER = re.compile(r" \d{4}\b")
# Markup that lost its meaning, a letter that was lost, or UTF-8 that was read as Latin-1.
_GARBLED = re.compile(r"[\\$^{}\ufffd]|\w\?\w|[ÃÂ][\x80-\xbf]|&#?\w+;")
# "21:1-21:30" is DBLP's way to write article 21, of 30 pages.
_ARTICLE_PAGES = re.compile(r"\w+:\d+-\w+:\d+")


class NameParts(NamedTuple):
    family: str
    given: str


def is_garbled(text: str) -> bool:
    return bool(_GARBLED.search(text))


def is_group(name: str) -> bool:
    return name != OTHERS and (names.parse(name).group or " and " in name)


def _capitalised(word: str) -> str:
    if word.lower() in names.PARTICLES or fold(word) in names.SUFFIXES:
        return word
    # Up to three capitals may be initials.
    shouted = word.isupper() and sum(map(str.isalpha, word)) > 3
    return word.title() if word.islower() or shouted else word


def person(name: str) -> str:
    if name == OTHERS or is_group(name):
        return name
    name = _NAMESAKE_NUMBER.sub("", name)
    return name.title() if name.isupper() and " " in name else " ".join(map(_capitalised, name.split()))


def parts(name: str) -> NameParts:
    """A person's family name, with its particles and suffix, and given names."""
    if "," in name:
        *family, given = (part.strip() for part in name.split(","))
        if fold(given) not in names.SUFFIXES:
            return NameParts(" ".join(family), given)
    words = name.replace(",", "").split()
    last = len(words) - 1 - (len(words) > 2 and fold(words[-1]) in names.SUFFIXES)
    # With a capital, a particle may be a given name, as in "Di He".
    start = next((at for at in range(1, last) if words[at].lower() in names.PARTICLES), last)
    return NameParts(" ".join(words[start:]), " ".join(words[:start]))


def title(text: str) -> str:
    """Without a closing full stop, unless that ends an abbreviation such as "U.S."."""
    return text[:-1] if re.search(r"[^\s.]{2}\.\Z", text[-3:]) else text


def _spellings(version: Version, field: str) -> list[Any]:
    return [vote.value for pool in version.pools(field)[:1] for vote in pool.votes] if version.value(field) else []


def _faults(people: tuple[str, ...]) -> int:
    return sum(person(name) != name or is_garbled(name.strip("{}")) for name in people)


def work(version: Version) -> Work:
    """The resolved values, each in the cleanest spelling that a source has."""
    found = version.work()
    best_title = min(_spellings(version, "title"), key=lambda text: is_garbled(text) or text.isupper(), default=None)
    people = min(_spellings(version, "authors"), key=_faults, default=())
    pages = None if _ARTICLE_PAGES.fullmatch(found.pages or "") else found.pages
    return msgspec.structs.replace(
        found, title=best_title and title(best_title), authors=list(map(person, people)), pages=pages
    )
