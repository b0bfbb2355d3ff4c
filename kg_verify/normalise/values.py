"""Single values out of JSON and XML, for loaders and readers."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from kg_verify.model import Signature, Venue
from kg_verify.normalise import identifiers
from kg_verify.normalise.text import plain

if TYPE_CHECKING:
    from lxml.etree import _Element

_ISSN = re.compile(r"(\d{4})-?(\d{3}[\dX])")


def dig(value: Any, *path: str | int) -> Any:
    """A value deep in JSON, or None if any step is missing or null."""
    for step in path:
        try:
            value = value[step]
        except (KeyError, IndexError, TypeError):
            return None
    return value


def text(value: Any) -> str:
    """A JSON string or number, or the first of a list of them, without markup."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        raise ValueError("an object stands where text is expected")
    return "" if value is None else plain(str(value))


def content(element: "_Element | None") -> str:
    """The text in an XML element and all below it."""
    if element is None:
        return ""
    return " ".join(("".join(map(str, element.itertext())) if len(element) else element.text or "").split())


def person(family: str, given: str = "") -> str:
    return f"{family}, {given}" if family and given else family or given


def signature(orcid: str, affiliations: Iterable[str], own_id: str = "", openalex: str = "") -> Signature:
    """In a source that has no ids of its own for people, the ORCID tells who someone is."""
    orcid = orcid and identifiers.orcid(orcid)
    return Signature(own_id or orcid, orcid, "", openalex, tuple(sorted(set(filter(None, affiliations)))))


def day(value: str | None) -> str:
    """The ISO date that a timestamp starts with, or nothing."""
    try:
        return date.fromisoformat((value or "")[:10]).isoformat()
    except ValueError:
        return ""


@lru_cache(maxsize=4096)
def _venue(names: tuple[str, ...], issns: tuple[str, ...]) -> Venue | None:
    name, *aliases = [*dict.fromkeys(filter(None, names))] or [""]
    found = {f"{match[1]}-{match[2]}" for issn in issns if (match := _ISSN.search(issn.upper()))}
    return Venue(name, tuple(sorted(aliases)), tuple(sorted(found))) if name else None


def venue(*names: str, issns: Iterable[str] = ()) -> Venue | None:
    """A venue with the first of its names as the main one."""
    return _venue(names, tuple(issns))
