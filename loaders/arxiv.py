"""arXiv: the Kaggle dump, the API's Atom feeds and OAI-PMH harvests."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml.etree import _Element as Element

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems, XmlElements
from kg_verify.model import Notice, Record
from kg_verify.normalise import authors, identifiers
from kg_verify.normalise.tex import detex
from kg_verify.normalise.values import content, day, person, text, venue

_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_WITHDRAWN = re.compile(
    r"^\W*withdrawn\b|\b(?:paper|article|manuscript|submission|preprint) (?:has been|is|was) withdrawn", re.I
)


def _split(line: str) -> list[str]:
    """arXiv's author line is "Given Family" throughout, so a comma always parts two names."""
    parts = re.split(r",|;|\band\s|:", _AFFILIATION.sub("", detex(line)))
    return [name for part in parts if part.strip() not in ("Jr", "Jr.", "II", "III") for name in _named(part.strip())]


def _named(part: str) -> list[str]:
    return authors.split(part) if "et al" in part else [part] if any(map(str.isalpha, part)) else []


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


def from_oai(record: Element) -> Iterator[Record]:
    if (item := record.find("{*}metadata/*")) is None:  # A deleted record.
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
FORMATS = [
    Format("arxiv", (r"\A\s*[\[{]", _ID, r'"authors(?:_parsed)?"\s*:'), JsonItems(), from_json),
    Format("arxiv", (r"\A\s*<", r"<feed\s", r"arxiv\.org/"), XmlElements("entry"), from_atom),
    Format("arxiv", (r"\A\s*<", r"<OAI-PMH\s", r"arXiv"), XmlElements("record"), from_oai),
]
