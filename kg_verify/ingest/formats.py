"""What a loader offers, and how a file finds its loader."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from kg_verify.ingest.dumps import Member
from kg_verify.model import Deleted, KgVerifyError, Record, Venue

# What reading an item raises when it lacks a field, or has a value of another shape. Any other error is a bug.
BAD_ITEM = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Malformed(NamedTuple):
    """Stands for an item that could not be parsed."""

    reason: str


class Framing(Protocol):
    """A file syntax. `split` runs in the loading process and must be quick; `items` runs in the workers."""

    def split(self, member: Member) -> Iterator[Any]:
        """Picklable chunks of whole items. Raises KgVerifyError if the file is cut short."""

    def items(self, chunk: Any) -> Iterator[tuple[int, Any]]:
        """Each item, or `Malformed`, with the line that it starts on."""


class Format(NamedTuple):
    """One shape that a source's records come in."""

    # The loader's name in ontology/authority.ttl, and the default name of the source.
    loader: str
    # Patterns that the start of a file must all match. Of the formats that fit, the one with the most patterns wins.
    signs: tuple[str, ...]
    framing: Framing
    # What an item states; nothing if it is no work. One of BAD_ITEM marks the item as malformed.
    convert: Callable[[Any], Iterable[Record | Venue | Deleted]]


@cache
def loaders() -> dict[str, ModuleType]:
    """Each source's module. It may have FORMATS, a FEED to refresh from, and a SERVICE to look works up in."""
    points = sorted(entry_points(group="kg_verify.sources"), key=lambda point: point.name)
    return {point.name: point.load() for point in points}


@cache
def installed() -> list[Format]:
    found = (format for module in loaders().values() for format in getattr(module, "FORMATS", ()))
    return sorted(found, key=lambda format: -len(format.signs))


def recognise(member: Member) -> Format | None:
    start = member.start
    return next((f for f in installed() if all(re.search(sign, start) for sign in f.signs)), None)


def source_name(format: Format, file: Path) -> str:
    """What a source is called unless the user names it."""
    return file.name.removesuffix(".gz") if format.loader == "own" else format.loader


def is_page(member: Member) -> bool:
    return bool(re.search(rb"(?i)<html|<!doctype html", member.head[:1000]))


def unknown(member: Member) -> KgVerifyError:
    """The error for a file that no loader recognises."""
    what = "in no known form" if member.head else "empty"
    if is_page(member):
        what = "a web page, such as a failed download leaves"
    known = ", ".join(sorted({format.loader for format in installed()} - {"own"}))
    return KgVerifyError(
        f"{member.name}: the file is {what}. Expected BibTeX, CSL-JSON, RDF, a table or records from {known}."
        " Prose is loaded with --text."
    )
