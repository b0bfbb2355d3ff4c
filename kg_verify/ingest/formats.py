"""What a loader offers, and how a file finds its loader."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.metadata import entry_points
from typing import Any, NamedTuple, Protocol

from kg_verify.ingest.files import Member
from kg_verify.model import Record, Venue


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
    # What an item states; nothing if it is no work. Any exception marks the item as malformed.
    convert: Callable[[Any], Iterable[Record | Venue]]


@cache
def installed() -> list[Format]:
    points = sorted(entry_points(group="kg_verify.sources"), key=lambda point: point.name)
    return sorted((format for point in points for format in point.load()), key=lambda format: -len(format.signs))


def recognise(head: bytes) -> Format | None:
    # Signs are ASCII, so they show in any encoding once UTF-16's zero bytes are gone.
    text = head.replace(b"\0", b"").decode("ascii", "ignore")
    return next((f for f in installed() if all(re.search(sign, text) for sign in f.signs)), None)
