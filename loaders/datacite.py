"""DataCite: the REST API's `dois` objects, singly, in pages or one a line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems
from kg_verify.model import Record, Signature, WorkType
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import day, dig, person, signature, text, venue
from kg_verify.online import services
from kg_verify.online.services import ById, Reply, Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client

_TYPES: dict[str, WorkType] = {
    "JournalArticle": "article",
    "ConferencePaper": "paper",
    "BookChapter": "chapter",
    "Book": "book",
    "ConferenceProceeding": "proceedings",
    "Dissertation": "thesis",
    "Report": "report",
    "Preprint": "preprint",
    "Dataset": "dataset",
}
_VERSION_RELATIONS = ("IsVersionOf", "HasVersion", "IsNewVersionOf", "IsPreviousVersionOf", "IsIdenticalTo")


def _name(creator: dict[str, Any]) -> str:
    name = text(creator.get("name"))
    if creator.get("nameType") == "Organizational" and name:
        return f"{{{name}}}"
    return person(text(creator["familyName"]), text(creator.get("givenName"))) if creator.get("familyName") else name


def _signature(creator: dict[str, Any]) -> Signature:
    """An affiliation is a name or an object, as the request asked."""
    ids = {str(dig(one, "nameIdentifierScheme")).upper(): one for one in creator.get("nameIdentifiers") or ()}
    given = creator.get("affiliation")
    places = [dig(one, "name") if isinstance(one, dict) else one for one in given] if isinstance(given, list) else []
    return signature(text(dig(ids, "ORCID", "nameIdentifier")), map(text, places))


def _related(item: dict[str, Any], relations: tuple[str, ...]) -> list[str]:
    links = (link for link in item.get("relatedIdentifiers") or () if link.get("relationType") in relations)
    return [doi for link in links if (doi := identifiers.doi(link.get("relatedIdentifier") or ""))]


def convert(item: dict[str, Any]) -> Iterator[Record]:
    doi = identifiers.doi(item.get("doi") or "")
    title, *others = [text(t.get("title")) for t in item.get("titles") or () if t.get("titleType") != "Subtitle"] or [
        ""
    ]
    publisher = dig(item, "publisher", "name") or item.get("publisher")
    yield Record(
        doi,
        _TYPES.get(dig(item, "types", "resourceTypeGeneral"), "other"),
        title,
        other_titles=tuple(others),
        authors=tuple(map(_name, item.get("creators") or ())),
        year=identifiers.year(text(item.get("publicationYear"))),
        venue=venue(text(dig(item, "container", "title") or publisher)),
        volume=text(dig(item, "container", "volume")),
        doi=doi,
        versions=tuple(map(identifiers.key, _related(item, _VERSION_RELATIONS))),
        cites=tuple(map(identifiers.doi_url, _related(item, ("Cites", "References")))),
        abstract=text(dig(item, "descriptions", 0, "description")),
        modified=day(item.get("updated")),
        signatures=tuple(map(_signature, item.get("creators") or ())),
    )


_SIGNS = (r"\A\s*[\[{]", r'"doi"\s*:\s*"10\.', r'"creators"\s*:')
FORMATS = [Format("datacite", _SIGNS, JsonItems("data", "attributes"), convert)]


def _by_doi(client: "Client", dois: list[str]) -> Reply:
    listed = ",".join(doi for doi in dois if "," not in doi)
    found = client.listed(client.json("/dois", {"ids": listed, "page[size]": len(dois)}), "data") if listed else []
    return Reply(services.records(client, convert, (dig(item, "attributes") for item in found)))


def _by_arxiv(client: "Client", ids: list[str]) -> Reply:
    return _by_doi(client, [f"10.48550/arxiv.{identifier}" for identifier in ids])


SERVICE = Service(
    Endpoint("datacite", "https://api.datacite.org", Limits(500 / 300), with_email=Limits(1000 / 300)),
    {"doi": ById(50, _by_doi), "arxiv": ById(50, _by_arxiv)},
)
