"""Google Scholar through SerpApi, as a way to find pages."""

from typing import TYPE_CHECKING

from kg_verify.model import Reference
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise.values import dig
from kg_verify.online import services
from kg_verify.online.services import Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client


def _pages(client: "Client", cited: Reference) -> list[str]:
    query = {"engine": "google_scholar", "q": f"{services.title(cited)} {services.first_author(cited)}", "num": 10}
    reply = client.json("/search.json", query)
    if dig(reply, "search_metadata", "status") == "Success" and "returned any results" in str(dig(reply, "error")):
        return []
    # A result with no link was only ever seen in a list of references.
    return [link for result in client.listed(reply, "organic_results") if isinstance(link := dig(result, "link"), str)]


# The searches cost money, so a day's budget is a part of the free month's.
_API = Endpoint("serpapi", "https://serpapi.com", Limits(1, 1, 50), key_as="api_key=", needs_key=True)
SERVICE = Service(_API, pages=_pages, loader="web")
