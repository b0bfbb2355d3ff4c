"""Open Library's search. A record is a book in all its editions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from kg_verify.model import Record, Reference
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import text
from kg_verify.online import services
from kg_verify.online.services import HITS, Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client


def convert(item: dict[str, Any]) -> Iterator[Record]:
    title, subtitle = text(item.get("title")), text(item.get("subtitle"))
    yield Record(
        item["key"].rpartition("/")[2],
        "book",
        f"{title}: {subtitle}" if subtitle else title,
        other_titles=(title,),
        authors=tuple(dict.fromkeys(map(text, item.get("author_name") or ()))),
        year=identifiers.year(text(item.get("first_publish_year"))),
        other_years=tuple(year for given in item.get("publish_year") or () if (year := identifiers.year(text(given)))),
    )


def _search(client: "Client", cited: Reference) -> list[Record]:
    # Its titles leave the subtitle out.
    main = replace(cited, title=(cited.title or "").partition(":")[0])
    query = {"title": services.title(main), "author": services.first_author(cited) or None, "limit": HITS}
    query["fields"] = "key,title,subtitle,author_name,first_publish_year,publish_year"
    return services.records(client, convert, client.listed(client.json("/search.json", query), "docs"))


SERVICE = Service(Endpoint("open-library", "https://openlibrary.org", with_email=Limits(3)), search=_search)
