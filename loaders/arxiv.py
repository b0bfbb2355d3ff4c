"""arXiv: the Kaggle dump, the API's Atom feeds and OAI-PMH harvests."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from html import unescape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lxml.etree import _Element as Element

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems, XmlElements
from kg_verify.model import Deleted, KgVerifyError, Notice, Record, Reference
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.tex import detex
from kg_verify.normalise.values import content, day, person, text, venue
from kg_verify.online import services
from kg_verify.online.services import HITS, ById, Reply, Service
from kg_verify.refreshing import feeds
from kg_verify.refreshing.feeds import Feed, Need, Piece, Release

if TYPE_CHECKING:
    from kg_verify.net.client import Client
    from kg_verify.net.downloads import Downloader

_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_WITHDRAWN = re.compile(
    r"^\W*withdrawn\b|\b(?:paper|article|manuscript|submission|preprint) (?:has been|is|was) withdrawn", re.I
)


def _split(line: str) -> list[str]:
    """arXiv's author line is "Given Family" throughout, so a comma always parts two names."""
    parts = re.split(r",|;|\band\s|:", _AFFILIATION.sub("", detex(line)))
    return [name for part in parts if part.strip() not in ("Jr", "Jr.", "II", "III") for name in _named(part.strip())]


def _named(part: str) -> list[str]:
    return author_text.split(part) if "et al" in part else [part] if any(map(str.isalpha, part)) else []


def _record(
    identifier: str, title: str, people: Sequence[str], *, dates: Sequence[str], revisions: int, **stated: str
) -> Record:
    if not (arxiv := identifiers.arxiv(identifier, labelled=False)):
        raise ValueError(f"{identifier!r} is not an arXiv id")
    return Record(
        arxiv,
        "preprint",
        detex(title),
        authors=tuple(people),
        year=identifiers.arxiv_year(arxiv),
        other_years=tuple(year for date in dates if (year := identifiers.year(date))),
        venue=venue("arXiv"),
        arxiv=arxiv,
        revisions=revisions or None,
        versions=tuple(f"doi:{doi}" for word in stated["doi"].split() if (doi := identifiers.doi(word))),
        notices=(Notice("", "withdrawal"),) if _WITHDRAWN.search(stated["comment"]) else (),
        abstract=stated["abstract"],
        modified=day(stated["modified"]),
    )


def from_json(item: dict[str, Any]) -> Iterator[Record]:
    parsed = [person(detex(name[0]), detex(name[1])) for name in item.get("authors_parsed") or ()]
    versions = item.get("versions") or ()
    yield _record(
        item["id"],
        item["title"],
        parsed or _split(item.get("authors") or ""),
        dates=[version["created"] for version in versions],
        revisions=len(versions),
        doi=text(item.get("doi")),
        comment=text(item.get("comments")),
        abstract=text(item.get("abstract")),
        modified=text(item.get("update_date")),
    )


def from_atom(entry: Element) -> Iterator[Record]:
    link = content(entry.find("{*}id"))
    if "/api/errors" in link:
        return
    version = re.search(r"v(\d+)$", link)
    yield _record(
        link.partition("/abs/")[2],
        content(entry.find("{*}title")),
        [content(name) for name in entry.iterfind("{*}author/{*}name")],
        dates=[content(entry.find("{*}published")), content(entry.find("{*}updated"))],
        revisions=int(version[1]) if version else 0,
        doi=content(entry.find("{*}doi")),
        comment=content(entry.find("{*}comment")),
        abstract=content(entry.find("{*}summary")),
        modified=content(entry.find("{*}updated")),
    )


def from_oai(record: Element) -> Iterator[Record | Deleted]:
    if (item := record.find("{*}metadata/*")) is None:
        if record.find("{*}header[@status='deleted']") is not None:
            yield Deleted(content(record.find("{*}header/{*}identifier")).rpartition(":")[2])
        return
    parsed = [
        person(content(name.find("{*}keyname")), content(name.find("{*}forenames")))
        for name in item.iterfind("{*}authors/{*}author")
    ]
    yield _record(
        content(item.find("{*}id")),
        content(item.find("{*}title")),
        parsed or _split(content(item.find("{*}authors"))),
        dates=[content(date) for tag in ("date", "created", "updated") for date in item.iterfind(f".//{{*}}{tag}")],
        revisions=len(item.findall("{*}version")),
        doi=content(item.find("{*}doi")),
        comment=content(item.find("{*}comments")),
        abstract=content(item.find("{*}abstract")),
        modified=content(record.find("{*}header/{*}datestamp")),
    )


_ID = r'"id"\s*:\s*"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\\?/\d{7})(?:v\d+)?"'
_ATOM = Format("arxiv", (r"\A\s*<", r"<feed\s", r"arxiv\.org/"), XmlElements("entry"), from_atom)
FORMATS = [
    Format("arxiv", (r"\A\s*[\[{]", _ID, r'"authors(?:_parsed)?"\s*:'), JsonItems(), from_json),
    _ATOM,
    Format("arxiv", (r"\A\s*<", r"<OAI-PMH\s", r"arXiv"), XmlElements("record"), from_oai),
]

_POLITE = Limits(1 / 3)
_OAI = Endpoint("arxiv-harvest", "https://oaipmh.arxiv.org/oai", _POLITE)
_PREPRINTS = 3_000_000


def _token(page: bytes) -> str:
    found = re.search(rb"<resumptionToken[^>]*(?<!/)>([^<]*)", page)
    return unescape(found[1].decode()).strip() if found else ""


def _harvest(client: "Downloader", since: date | None, folder: Path) -> Path:
    # arXivRaw has the number of versions, which tells whether a title may have changed.
    first = {"metadataPrefix": "arXivRaw"} | ({"from": str(since)} if since else {})

    def page(token: str) -> bytes:
        query = {"verb": "ListRecords"} | ({"resumptionToken": token} if token else first)
        body = client.fetch("", query, headers={"Accept": "application/xml"})
        if b'code="badResumptionToken"' in body:
            raise KgVerifyError("arXiv's place in the harvest has expired. Run the refresh again to start it anew.")
        client.understood(b"</OAI-PMH>" in body and (b"<ListRecords" in body or b'code="noRecordsMatch"' in body))
        return body

    return client.harvest(folder, page, _token)


def _latest(need: Need) -> Release:
    since, today = need.since and need.since - feeds.OVERLAP, feeds.today()
    piece = Piece(partial(_harvest, need.client(_OAI), since))
    return Release(f"until {today}", "harvest", today, [piece], None if since else _PREPRINTS)


FEED = Feed((_OAI,), _latest, vast=True)


def _query(client: "Client", **query: object) -> list[Record]:
    body = client.fetch("/query", query, headers={"Accept": "application/atom+xml"})
    client.understood(b"<feed" in body and b"/api/errors" not in body)
    entries = services.items(client, _ATOM, body)
    # An unknown id has also been seen to give an entry with nothing in it.
    return services.records(client, from_atom, [entry for entry in entries if content(entry.find("{*}title"))])


def _by_id(client: "Client", ids: list[str]) -> Reply:
    return Reply(_query(client, id_list=",".join(ids), max_results=len(ids)))


def _by_version(client: "Client", ids: list[str]) -> Reply:
    found = _by_id(client, ids).records
    for record in found:
        # Only the latest version says whether the preprint is withdrawn.
        record.id, record.notices = f"{record.arxiv}v{record.revisions}", ()
    return Reply(found)


def _search(client: "Client", cited: Reference) -> list[Record]:
    return _query(client, search_query=f'ti:"{services.title(cited)}"', max_results=HITS)


SERVICE = Service(
    Endpoint("arxiv", "https://export.arxiv.org/api", _POLITE),
    {"arxiv": ById(50, _by_id), "arxiv-version": ById(50, _by_version)},
    _search,
)
