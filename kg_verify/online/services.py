"""What a source offers as its SERVICE, and the way from its replies to records."""

import io
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.formats import BAD_ITEM, Format, Malformed
from kg_verify.ingest.tidy import finish
from kg_verify.model import OTHERS, KgVerifyError, Record, Reference
from kg_verify.net.endpoints import Endpoint
from kg_verify.normalise import names

if TYPE_CHECKING:
    from kg_verify.net.client import Client

# How many of a search's best hits are kept.
HITS = 5
_LONGEST_QUERY = 400
_log = logging.getLogger(__name__)


class Reply(NamedTuple):
    records: list[Record]
    # The identifiers that exist, where the records do not show it.
    existing: frozenset[str] = frozenset()


class ById(NamedTuple):
    batch: int
    ask: "Callable[[Client, list[str]], Reply]"


class Service(NamedTuple):
    endpoint: Endpoint
    # By scheme: doi, arxiv, pmid, or arxiv-version for ids such as 1706.03762v2.
    by_id: Mapping[str, ById] = {}
    search: "Callable[[Client, Reference], list[Record]] | None" = None
    # Some works from venues with names like the given one.
    venues: "Callable[[Client, str], list[Record]] | None" = None
    # The addresses of a web search's best results.
    pages: "Callable[[Client, Reference], list[str]] | None" = None
    # Whose records it brings, if not its own.
    loader: str = ""


def records(client: "Client", convert: Callable[[Any], Iterable[object]], items: Iterable[Any]) -> list[Record]:
    """Items as a loader reads them. One that it cannot read is left out, unless that would make an empty answer."""
    found, damaged = [], False
    for item in items:
        try:
            found += [finish(stated) for stated in convert(item) if isinstance(stated, Record)]
        except BAD_ITEM:
            _log.debug("An item from %s cannot be read", client.name, exc_info=True)
            damaged = True
    client.understood(found or not damaged)
    for record in found:
        record.cites = ()
    return found


def items(client: "Client", format: Format, body: bytes) -> list[Any]:
    """The items of a reply that is a document in one of the loaders' formats."""
    found = None
    try:
        chunks = format.framing.split(Member("the reply", io.BytesIO(body), body))
        found = [item for chunk in chunks for _, item in format.framing.items(chunk)]
    except KgVerifyError as error:
        _log.debug("%s: %s", client.name, error)
    client.understood(found is not None and not any(isinstance(item, Malformed) for item in found))
    return found or []


def title(cited: Reference) -> str:
    """The title as plain words, none of which a search reads as an operator."""
    kept = (letter if letter.isalnum() or letter in "'’" else " " for letter in (cited.title or "").lower())
    return " ".join("".join(kept).split())[:_LONGEST_QUERY]


def first_author(cited: Reference) -> str:
    return next((names.family_name(name) for name in cited.authors if name != OTHERS), "")


def citation(cited: Reference) -> str:
    """The reference's own fields. Its raw text is never sent, since a reader may have taken in more than it."""
    people = [names.display(name) for name in cited.authors[:3] if name != OTHERS]
    place = () if cited.title else (cited.volume, cited.pages)
    return ", ".join(
        str(part)[:_LONGEST_QUERY] for part in (cited.title, *people, cited.venue, cited.year, *place) if part
    )
