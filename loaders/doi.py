"""doi.org: whether a DOI exists, and the record of an agency that has no service of its own here."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import msgspec

from kg_verify.model import Record
from kg_verify.net.endpoints import Endpoint, Limits, Unavailable
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import dig
from kg_verify.online import services
from kg_verify.online.services import ById, Reply, Service
from kg_verify.readers.bibliography import csl

if TYPE_CHECKING:
    from kg_verify.net.client import Client

_CSL = "application/vnd.citationstyles.csl+json"
# The handle API's codes.
_EXISTS, _ABSENT = (1, 200), (100, 301)


def convert(item: dict[str, Any]) -> Iterator[Record]:
    yield csl.record(identifiers.doi(item["DOI"]), item)


def _handle(client: "Client", doi: str) -> bool:
    code = dig(client.json(f"/api/handles/{quote(doi)}", {"type": "URL"}, also=(400, 404)), "responseCode")
    client.understood(code in _EXISTS + _ABSENT)
    return code in _EXISTS


def _agencies(client: "Client", dois: list[str]) -> dict[str, str]:
    """The DOIs that exist, each with its agency where that is known."""
    # The path would be cut at a comma, or shortened at a dot segment.
    plain = [doi for doi in dois if "," not in doi and "/." not in doi]
    rows = client.listed(client.json(f"/doiRA/{','.join(map(quote, plain))}")) if plain else []
    said = {str(dig(row, "DOI")).lower(): row for row in rows}
    agencies = {
        doi: str(dig(said, doi, "RA") or "") for doi in dois if dig(said, doi, "status") != "DOI does not exist"
    }
    return {doi: agency for doi, agency in agencies.items() if agency or "/." in doi or _handle(client, doi)}


def _described(client: "Client", doi: str) -> Iterator[Record]:
    from kg_verify.net import web_pages

    # It redirects to wherever the registrant says.
    with suppress(Unavailable, msgspec.DecodeError, UnicodeError):
        page = web_pages.fetch(f"{client.url}/{quote(doi)}", client, _CSL)
        if page and isinstance(item := msgspec.json.decode(page.body), dict) and item.get("title"):
            yield from services.records(client, convert, [item | {"DOI": doi}])


def _by_doi(client: "Client", dois: list[str]) -> Reply:
    agencies = _agencies(client, dois)
    others = [doi for doi, agency in agencies.items() if agency not in ("Crossref", "DataCite")]
    return Reply([record for doi in others for record in _described(client, doi)], frozenset(agencies))


SERVICE = Service(Endpoint("doi", "https://doi.org", Limits(5)), {"doi": ById(25, _by_doi)})
