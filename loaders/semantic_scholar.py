"""Semantic Scholar's graph API."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from kg_verify.model import Record, Reference
from kg_verify.net.endpoints import Endpoint
from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.values import dig, text, venue
from kg_verify.online import services
from kg_verify.online.services import ById, Reply, Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client

_FIELDS = {"fields": "title,authors,year,venue,externalIds"}


def convert(item: dict[str, Any]) -> Iterator[Record]:
    place, arxiv = (
        venue(text(item.get("venue"))),
        identifiers.arxiv(text(dig(item, "externalIds", "ArXiv")), labelled=False),
    )
    meeting = place and venues.identify_venue(place).kind == "Conference"
    yield Record(
        text(item["paperId"]),
        "paper" if meeting else "article" if place else "other",
        text(item.get("title")),
        authors=tuple(text(author.get("name")) for author in item.get("authors") or ()),
        year=identifiers.year(text(item.get("year"))),
        venue=place or (venue("arXiv") if arxiv else None),
        doi=text(dig(item, "externalIds", "DOI")),
        arxiv=arxiv,
        pmid=identifiers.pmid(text(dig(item, "externalIds", "PubMed"))),
    )


def _by_id(scheme: str, client: "Client", values: list[str]) -> Reply:
    reply = client.json("/paper/batch", _FIELDS, json={"ids": [f"{scheme}:{value}" for value in values]}, also=(400,))
    # It takes a batch in which it knows no id for a bad request.
    unknown = str(dig(reply, "error")).startswith("No valid paper ids")
    return Reply([] if unknown else services.records(client, convert, filter(None, client.listed(reply))))


def _search(client: "Client", cited: Reference) -> list[Record]:
    reply = client.json("/paper/search/match", _FIELDS | {"query": services.title(cited)}, also=(404,))
    missed = dig(reply, "error") == "Title match not found"
    return services.records(client, convert, [] if missed else client.listed(reply, "data"))


SERVICE = Service(
    Endpoint("semantic-scholar", "https://api.semanticscholar.org/graph/v1", key_as="x-api-key: "),
    {"doi": ById(500, partial(_by_id, "DOI")), "arxiv": ById(500, partial(_by_id, "ARXIV"))},
    _search,
)
