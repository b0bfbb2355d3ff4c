"""Crossref: the public data file in all its shapes, and the REST API's replies."""

from collections.abc import Iterator
from typing import Any

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems
from kg_verify.model import Notice, NoticeKind, Record
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import day, dig
from kg_verify.readers import csl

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


def convert(item: dict[str, Any]) -> Iterator[Record]:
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
    yield record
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
