"""A SearXNG instance of the user's, as a way to find pages."""

from typing import TYPE_CHECKING

from kg_verify.model import Reference
from kg_verify.net.endpoints import Endpoint, Unavailable
from kg_verify.normalise.values import dig
from kg_verify.online import services
from kg_verify.online.services import Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client


def _pages(client: "Client", cited: Reference) -> list[str]:
    reply = client.json("/search", {"q": f'"{services.title(cited)}" {services.first_author(cited)}', "format": "json"})
    found = [url for result in client.listed(reply, "results") if isinstance(url := dig(result, "url"), str)]
    if not found and dig(reply, "unresponsive_engines"):
        raise Unavailable(client.name, "its engines did not answer")
    return found


SERVICE = Service(Endpoint("searxng", "", needs_url=True), pages=_pages, loader="web")
