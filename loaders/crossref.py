"""Crossref: the public data file in all its shapes, and the REST API's replies."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems
from kg_verify.ingest.options import Selection
from kg_verify.model import Deleted, KgVerifyError, Notice, NoticeKind, Record, Reference
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import day, dig
from kg_verify.online import services
from kg_verify.online.services import HITS, ById, Reply, Service
from kg_verify.readers.bibliography import csl
from kg_verify.refreshing import feeds
from kg_verify.refreshing.feeds import Feed, Need, Piece, Release

if TYPE_CHECKING:
    from kg_verify.net.client import Client
    from kg_verify.net.downloads import Downloader

_NOTICES: dict[str, NoticeKind] = {
    "retraction": "retraction",
    "withdrawal": "withdrawal",
    "removal": "withdrawal",
    "expression_of_concern": "concern",
    "partial_retraction": "concern",
    "correction": "correction",
    "erratum": "correction",
    "corrigendum": "correction",
    "reinstatement": "reinstatement",
}
_VERSION_RELATIONS = ("is-preprint-of", "has-preprint", "is-version-of", "has-version")


def _updates(item: dict[str, Any], key: str) -> Iterator[tuple[str, NoticeKind, str]]:
    for update in item.get(key) or ():
        if kind := _NOTICES.get(str(update.get("type")).lower().replace("-", "_")):
            yield day(dig(update, "updated", "date-time")), kind, identifiers.doi(update.get("DOI") or "")


def convert(item: dict[str, Any]) -> Iterator[Record | Deleted]:
    if not (doi := identifiers.doi(item.get("DOI") or "")):
        raise ValueError("the record has no DOI")
    record = csl.record(doi, item)
    record.modified = day(dig(item, "indexed", "date-time") or dig(item, "deposited", "date-time"))
    record.notices = tuple(Notice(*update) for update in _updates(item, "updated-by"))
    record.versions = tuple(
        identifiers.key(other)
        for relation in _VERSION_RELATIONS
        for link in dig(item, "relation", relation) or ()
        if (other := identifiers.doi(link.get("id") or ""))
    )
    record.cites = tuple(
        identifiers.doi_url(cited["DOI"].lower()) for cited in item.get("reference") or () if cited.get("DOI")
    )
    # A duplicate was merged into this record, and its DOI still leads here.
    merged = [alias for given in item.get("aliases") or () if (alias := identifiers.doi(given)) not in ("", doi)]
    record.versions += tuple(map(identifiers.key, merged))
    yield record
    yield from map(Deleted, merged)
    # A notice speaks of another work, whose own record may be absent or older than the notice.
    for date, kind, target in _updates(item, "update-to"):
        if target:
            yield Record(
                f"{doi}#{kind}:{target}", doi=target, notices=(Notice(date, kind, doi),), modified=record.modified
            )


_SIGNS = (
    r"\A\s*[\[{]",
    r'"DOI"\s*:|"message-type"\s*:',
    r'"(?:indexed|deposited)"\s*:\s*\{|"message-type"\s*:\s*"work',
)
FORMATS = [Format("crossref", _SIGNS, JsonItems("message", "items"), convert)]

_API = Endpoint(
    "crossref", "https://api.crossref.org", with_email=Limits(3, 3), with_key=Limits(150, 8),
    key_as="Crossref-Plus-API-Token: Bearer ", email_as="mailto",
)  # fmt: skip
_ROWS = 1000


def _narrowing(selection: Selection) -> list[str]:
    """Filters of the API's that let through all that the selection keeps; none if there are no such."""
    if all(options.doi_prefixes for options in selection):
        return sorted({f"prefix:{p.partition('/')[0]}" for options in selection for p in options.doi_prefixes})
    names = {name for options in selection for name in options.venues or ("",)}
    return sorted(f"issn:{name}" for name in names) if all(re.fullmatch(r"\d{4}-\d{3}[\dX]", n) for n in names) else []


def _cursor(page: bytes) -> str:
    message = msgspec.json.decode(page)["message"]
    # The last page may carry a cursor as well.
    return str(message["next-cursor"]) if len(message["items"]) >= _ROWS else ""


def _harvest(client: "Downloader", filters: list[str], folder: Path) -> Path:
    def page(cursor: str) -> bytes:
        reply = client.json("/works", {"filter": ",".join(filters), "rows": _ROWS, "cursor": cursor or "*"})
        found = client.listed(reply, "message", "items")
        client.understood(len(found) < _ROWS or dig(reply, "message", "next-cursor"))
        return msgspec.json.encode({"message-type": "work-list", "message": reply["message"]})

    return client.harvest(folder, page, _cursor)


def _latest(need: Need) -> Release:
    """What was indexed until yesterday, since today is not over. Without a filter that is a million records a day."""
    narrowing, last = _narrowing(need.selection), feeds.today() - timedelta(1)
    if not (need.since or narrowing):
        raise KgVerifyError(
            "Crossref's public data file comes only by torrent or paid S3. Get it at https://doi.org/10.13003/nggf-vt1j"
            " and run `kg-verify refresh crossref --from FOLDER`, or harvest a part with --doi-prefix or --venue ISSN."
        )
    windows = [[*([f"from-index-date:{need.since - feeds.OVERLAP}"] if need.since else []), f"until-index-date:{last}"]]
    if need.since and not narrowing:
        days = (need.since - feeds.OVERLAP + timedelta(n) for n in range((last - need.since + feeds.OVERLAP).days + 1))
        windows = [[f"from-index-date:{one}", f"until-index-date:{one}"] for one in days]
    client = need.client(_API)
    pieces = [Piece(partial(_harvest, client, window + narrowing)) for window in windows]
    return Release(f"until {last}", "harvest", max(last, need.since or last), pieces, grows=not narrowing)


FEED = Feed((_API,), _latest, vast=True)

_FIELDS = (
    "DOI,type,title,subtitle,author,editor,container-title,short-container-title,ISSN,issued,published-print,"
    "published-online,volume,issue,page,article-number,event,relation,updated-by,update-to,indexed,abstract"
)


def _works(client: "Client", query: dict[str, object]) -> list[Record]:
    reply = client.json("/works", query | {"select": _FIELDS})
    return services.records(client, convert, client.listed(reply, "message", "items"))


def _by_doi(client: "Client", dois: list[str]) -> Reply:
    # A comma would end the filter, and doi.org answers for such a DOI.
    listed = ",".join(f"doi:{doi}" for doi in dois if "," not in doi)
    return Reply(_works(client, {"filter": listed, "rows": len(dois)}) if listed else [])


def _search(client: "Client", cited: Reference) -> list[Record]:
    return _works(client, {"query.bibliographic": services.citation(cited), "rows": 2 * HITS})


def _venues(client: "Client", name: str) -> list[Record]:
    return _works(client, {"query.container-title": name[:400], "rows": 20})


SERVICE = Service(_API, {"doi": ById(50, _by_doi)}, _search, _venues)
