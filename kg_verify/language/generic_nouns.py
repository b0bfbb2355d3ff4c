"""Nouns that name a kind of thing, such as "city", and no relation."""

from collections.abc import Iterable
from functools import cache

from kg_verify.files.bundled import Description
from kg_verify.language import relations
from kg_verify.language.word_forms import singular


@cache
def _listed() -> Description:
    return relations.ontology()["Generic"]


@cache
def all_nouns() -> frozenset[str]:
    return frozenset(_listed()["altLabel"] + _listed()["placeNoun"])


def is_generic(words: Iterable[str]) -> bool:
    return " ".join(map(singular, words)) in all_nouns()


def is_kind_of_place(words: Iterable[str]) -> bool:
    return " ".join(words) in _listed()["placeNoun"]


def family_of(words: Iterable[str]) -> str | None:
    """The nouns that may be said of the same things as this one."""
    noun = " ".join(map(singular, words))
    return next((family for family in _listed()["nounFamily"] if noun in family.split()), None)


def is_time(words: Iterable[str]) -> bool:
    return " ".join(words) in ("year", "month", "day", "date")
