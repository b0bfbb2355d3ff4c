"""PubMed: baseline and update files, efetch replies, and the summaries of the live service."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lxml.etree import _Element as Element

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import XmlElements
from kg_verify.model import OTHERS, Deleted, Notice, NoticeKind, Record, Signature
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import content, day, dig, person, signature, text, venue
from kg_verify.online import services
from kg_verify.online.services import ById, Reply, Service

if TYPE_CHECKING:
    from kg_verify.net.client import Client

_NOTICES: dict[str, NoticeKind] = {
    "RetractionIn": "retraction",
    "ExpressionOfConcernIn": "concern",
    "ErratumIn": "correction",
}


def plain_title(title: str) -> str:
    """Without the closing stop, and the brackets that mark a translation."""
    title = title.removesuffix(".")
    return title[1:-1] if title.startswith("[") and title.endswith("]") else title


def short_name(name: str) -> str:
    """From MEDLINE's "Walker-Smith JA". What has no initials is a group."""
    match = re.fullmatch(r"(.+) ([^\W\da-z]{1,4})(?: (?:Jr|Sr|\d\w\w|II|III))?", name)
    return person(match[1], " ".join(match[2])) if match else f"{{{name}}}"


def _name(author: Element) -> str:
    if group := content(author.find("CollectiveName")):
        return f"{{{group}}}"
    return person(
        content(author.find("LastName")), content(author.find("ForeName")) or content(author.find("Initials"))
    )


def _signature(author: Element) -> Signature:
    places = map(content, author.iterfind("AffiliationInfo/Affiliation"))
    return signature(content(author.find("Identifier[@Source='ORCID']")), places)


def _notices(citation: Element) -> Iterator[Notice]:
    kinds = set()
    for link in citation.iterfind("CommentsCorrectionsList/CommentsCorrections"):
        if kind := _NOTICES.get(link.get("RefType", "")):
            kinds.add(kind)
            yield Notice("", kind, identifiers.doi(content(link.find("RefSource"))))
    if "retraction" not in kinds and citation.find(".//PublicationType[.='Retracted Publication']") is not None:
        yield Notice("", "retraction")


def _cited(element: Element) -> Iterator[str]:
    for cited in element.iterfind("PubmedData/ReferenceList//ArticleId"):
        if cited.get("IdType") == "pubmed":
            yield f"https://pubmed.ncbi.nlm.nih.gov/{content(cited)}"
        elif cited.get("IdType") == "doi" and (doi := identifiers.doi(content(cited))):
            yield identifiers.doi_url(doi)


def convert(element: Element) -> Iterator[Record | Deleted]:
    if element.tag == "DeleteCitation":
        yield from (Deleted(content(pmid)) for pmid in element)
        return
    citation = element[0]
    # A book's fields lie where an article has them, one level up.
    article = next(citation.iterfind("Article"), citation)

    def at(path: str, start: Element = article) -> str:
        return content(start.find(path))

    title = plain_title(at("ArticleTitle") or at("Book/BookTitle"))
    valid = [author for author in article.iterfind("AuthorList/Author") if author.get("ValidYN") != "N"]
    people = list(map(_name, valid))
    revised = "-".join(at(f"DateRevised/{part}", citation) for part in ("Year", "Month", "Day"))
    yield Record(
        at("PMID", citation),
        "chapter" if article is citation else "article",
        title,
        other_titles=(at("VernacularTitle").removesuffix("."),),
        authors=(*people, OTHERS) if article.find("AuthorList[@CompleteYN='N']") is not None else tuple(people),
        year=identifiers.year(at(".//PubDate/Year") or at(".//PubDate/MedlineDate")),
        other_years=tuple(
            year for date in article.iterfind("ArticleDate/Year") if (year := identifiers.year(content(date)))
        ),
        venue=venue(
            at("Journal/Title") or at("Book/BookTitle"),
            at("Journal/ISOAbbreviation"),
            at("MedlineJournalInfo/MedlineTA", citation),
            issns=[at("Journal/ISSN"), at("MedlineJournalInfo/ISSNLinking", citation)],
        ),
        volume=at("Journal/JournalIssue/Volume"),
        issue=at("Journal/JournalIssue/Issue"),
        pages=at("Pagination/MedlinePgn"),
        doi=at("PubmedData/ArticleIdList/ArticleId[@IdType='doi']", element) or at("ELocationID[@EIdType='doi']"),
        pmid=identifiers.pmid(at("PMID", citation)),
        notices=tuple(_notices(citation)),
        cites=tuple(_cited(element)),
        abstract=" ".join(content(part) for part in article.iterfind("Abstract/AbstractText")),
        modified=day(revised),
        signatures=tuple(map(_signature, valid)),
    )


FORMATS = [
    Format(
        "pubmed",
        (r"\A\s*<", r"<PubmedArticleSet[\s>]"),
        XmlElements("PubmedArticle", "PubmedBookArticle", "DeleteCitation"),
        convert,
    )
]


def _from_summary(item: dict[str, Any]) -> Iterator[Record]:
    ids = {found["idtype"]: text(found["value"]) for found in item.get("articleids") or ()}
    yield Record(
        text(item["uid"]),
        "article",
        plain_title(text(item.get("title"))),
        authors=tuple(short_name(text(author["name"])) for author in item.get("authors") or ()),
        year=identifiers.year(text(item.get("pubdate"))),
        other_years=tuple(filter(None, [identifiers.year(text(item.get("epubdate")))])),
        venue=venue(text(item.get("fulljournalname")), text(item.get("source")), issns=[text(item.get("issn"))]),
        volume=text(item.get("volume")),
        issue=text(item.get("issue")),
        pages=text(item.get("pages")),
        doi=ids.get("doi", ""),
        pmid=identifiers.pmid(text(item["uid"])),
        notices=(Notice("", "retraction"),) if "Retracted Publication" in (item.get("pubtype") or ()) else (),
    )


def _by_pmid(client: "Client", pmids: list[str]) -> Reply:
    reply = client.json(
        "/esummary.fcgi", {"db": "pubmed", "retmode": "json", "tool": "kg-verify", "id": ",".join(pmids)}
    )
    items = {str(uid): dig(reply, "result", uid) for uid in client.listed(reply, "result", "uids")}
    client.understood(all(isinstance(item, dict) for item in items.values()))
    found = {uid: item for uid, item in items.items() if "error" not in item}
    return Reply(services.records(client, _from_summary, found.values()), frozenset(found))


_API = Endpoint(
    "pubmed", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils", Limits(3), with_key=Limits(10), key_as="api_key=",
    email_as="email",
)  # fmt: skip
SERVICE = Service(_API, {"pmid": ById(200, _by_pmid)})
