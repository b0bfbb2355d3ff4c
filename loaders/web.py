"""What a web page says of itself in its metadata. Its text, which may merely cite a work, is never read."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from lxml import etree

from kg_verify.ingest.tidy import finish
from kg_verify.model import Record
from kg_verify.net.endpoints import Endpoint, Limits, Unavailable
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import dig, text, venue
from kg_verify.online.services import HITS, ById, Reply, Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client
    from kg_verify.net.web_pages import Page

_SCHOLARLY = {"ScholarlyArticle", "Book", "Thesis", "Report", "Dataset"}
_ANY = _SCHOLARLY | {"Article", "BlogPosting", "NewsArticle", "TechArticle", "SoftwareSourceCode"}
# A row a field: the names of its meta tags, the best first.
_TAGS = {
    "title": ("citation_title", "bepress_citation_title", "eprints.title", "dc.title", "dcterms.title"),
    "authors": ("citation_author", "bepress_citation_author", "eprints.creators_name", "dc.creator", "dcterms.creator"),
    "date": ("citation_publication_date", "citation_date", "citation_year", "dc.date", "dcterms.issued"),
    "venue": ("citation_journal_title", "citation_conference_title"),
    "volume": ("citation_volume",),
    "first": ("citation_firstpage",),
    "last": ("citation_lastpage",),
}
# Any page may have these, so they count only for the address that the reference itself gives.
_CASUAL_TAGS = {"title": ("og:title",), "authors": ("author",), "date": ("article:published_time",)}


def _linked_data(head: Any, types: set[str]) -> dict[str, list[str]]:
    for script in head.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            data = msgspec.json.decode(str(script))
            for item in data if isinstance(data, list) else dig(data, "@graph") or [data]:
                if text(dig(item, "@type")) in types:
                    people = item.get("author") or []
                    people = people if isinstance(people, list) else [people]
                    return {
                        "title": [text(item.get("headline") or item.get("name"))],
                        "authors": [text(dig(one, "name") if isinstance(one, dict) else one) for one in people],
                        "date": [text(item.get("datePublished"))],
                    }
    return {}


def _record(page: "Page", *, cited: bool) -> Iterator[Record]:
    head = etree.fromstring(page.body, etree.HTMLParser(encoding=page.encoding)) if page.body.strip() else None
    if head is None:
        return
    tags = defaultdict(list)
    for meta in head.iter("meta"):
        if value := text(meta.get("content")):
            tags[(meta.get("name") or meta.get("property") or "").lower()].append(value)

    def named(table: dict[str, Any]) -> dict[str, list[str]]:
        return {field: next(filter(None, map(tags.get, names)), []) for field, names in table.items()}

    readings = [named(_TAGS), _linked_data(head, _ANY if cited else _SCHOLARLY), named(_CASUAL_TAGS if cited else {})]
    # A title alone would confirm any authors. A page with several titles is a list of works.
    for fields in (found for found in readings if len(set(found.get("title", ()))) == 1 and any(found["authors"])):
        one = defaultdict(str, {field: values[0] for field, values in fields.items() if values})
        yield Record(
            page.url,
            title=one["title"],
            authors=tuple(fields["authors"]),
            year=identifiers.year(one["date"]),
            venue=venue(one["venue"]),
            volume=one["volume"],
            pages=one["first"] and f"{one['first']}-{one['last']}",
            url=page.url,
        )
        return


def _read(client: "Client", addresses: list[str], *, cited: bool) -> Reply:
    from kg_verify.net import web_pages

    found: list[Record] = []
    for address in addresses:
        try:
            page = web_pages.fetch(address, client)
        except Unavailable:
            if cited:
                raise
        else:
            with suppress(etree.LxmlError, LookupError, ValueError):
                found += map(finish, _record(page, cited=cited)) if page else ()
    return Reply(found)


_READERS = {"url": ById(1, partial(_read, cited=True)), "result": ById(HITS, partial(_read, cited=False))}
SERVICE = Service(Endpoint("web", "", Limits(5, 4)), _READERS)
