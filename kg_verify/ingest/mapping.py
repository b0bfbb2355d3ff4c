"""What loaders share in turning a source's values into a Record's."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Any

from lxml.etree import _Element as Element

from kg_verify.model import Notice, Record, Venue
from kg_verify.normalise import identifiers, titles, venues
from kg_verify.normalise.text import plain

__all__ = ["Element", "content", "day", "dig", "finish", "person", "text", "venue"]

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


def content(element: Element | None) -> str:
    """The text in an XML element and all below it."""
    if element is None:
        return ""
    return " ".join(("".join(map(str, element.itertext())) if len(element) else element.text or "").split())


def person(family: str, given: str = "") -> str:
    return f"{family}, {given}" if family and given else family or given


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


def _listable(people: tuple[str, ...]) -> tuple[str, ...]:
    """Semicolons part the names in the store."""
    if all(people) and ";" not in "".join(people):
        return people
    return tuple(clean for name in people if (clean := name.replace(";", ",").strip(", ")))


def finish(record: Record) -> Record:
    """Brings any loader's record into the one spelling that the graph holds."""
    if not record.id:
        raise ValueError("the record has no id")
    record.title, status = titles.split_status(record.title)
    if status:
        record.notices += (Notice("", "withdrawal" if status == "withdrawn" else "retraction"),)
    if record.doi:
        record.doi, arxiv = identifiers.split_doi(identifiers.doi(record.doi))
        record.arxiv = record.arxiv or arxiv
    if not (record.title or record.doi or record.arxiv or record.pmid):
        raise ValueError("the record has neither a title nor an identifier")
    if record.venue and venues.identify_venue(record.venue).kind == "Repository":
        record.type = "preprint"
    if record.year is not None and not 1000 <= record.year < 3000:
        record.year = None
    if record.other_years:
        record.other_years = tuple(year for year in record.other_years if year != record.year)
    if record.other_titles:
        record.other_titles = tuple(title for title in record.other_titles if title and title != record.title)
    record.authors = _listable(record.authors)
    record.editors = () if record.authors else _listable(record.editors)
    record.pages = record.pages and identifiers.pages(record.pages)
    # An address that only repeats an identifier is not worth a triple.
    if record.url and (identifiers.doi_in_url(record.url) or "arxiv.org/" in record.url):
        record.url = ""
    return record
