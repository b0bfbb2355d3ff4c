"""Europe PMC's search."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kg_verify.model import OTHERS, Notice, Record, Reference
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import text, venue
from kg_verify.online import services
from kg_verify.online.services import HITS, Service

from .pubmed import plain_title, short_name

if TYPE_CHECKING:
    from kg_verify.net.client import Client


def convert(item: dict[str, Any]) -> Iterator[Record]:
    preprint, kinds = item.get("source") == "PPR", text(item.get("pubType")).lower()
    people = [name.strip() for name in text(item.get("authorString")).removesuffix(".").split(",") if name.strip()]
    yield Record(
        f"{item['source']}/{item['id']}",
        "preprint" if preprint else "article",
        plain_title(text(item.get("title"))),
        authors=tuple(OTHERS if name == "et al" else short_name(name) for name in people),
        year=identifiers.year(text(item.get("pubYear"))),
        other_years=tuple(filter(None, [identifiers.year(text(item.get("firstPublicationDate")))])),
        venue=venue(text(item.get("journalTitle")), issns=text(item.get("journalIssn")).split(";")),
        volume=text(item.get("journalVolume")),
        issue=text(item.get("issue")),
        pages=text(item.get("pageInfo")),
        doi=text(item.get("doi")),
        pmid=identifiers.pmid(text(item.get("pmid"))),
        notices=(Notice("", "retraction"),) if "retracted publication" in kinds else (),
    )


def _search(client: "Client", cited: Reference) -> list[Record]:
    query = {"query": f'TITLE:"{services.title(cited)}"', "format": "json", "resultType": "lite", "pageSize": HITS}
    return services.records(client, convert, client.listed(client.json("/search", query), "resultList", "result"))


SERVICE = Service(
    Endpoint("europe-pmc", "https://www.ebi.ac.uk/europepmc/webservices/rest", Limits(5, 2)), search=_search
)
