"""A user's own BibTeX or CSL-JSON."""

from collections.abc import Iterator
from typing import Any

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import BibEntries, JsonItems
from kg_verify.ingest.mapping import text, venue
from kg_verify.model import Record
from kg_verify.normalise import identifiers, titles
from kg_verify.normalise.tex import detex
from kg_verify.readers import bibtex
from kg_verify.readers.bibtex_syntax import Entry

from . import csl


def from_bibtex(entry: Entry) -> Iterator[Record]:
    cited = bibtex.reference(entry)
    yield Record(
        entry.key or titles.key(cited.title or ""),
        cited.type or "other",
        cited.title or "",
        authors=tuple(cited.authors),
        year=cited.year,
        venue=venue(cited.venue or "", issns=entry.fields.get("issn", "").split(",")),
        volume=cited.volume or "",
        issue=detex(entry.fields.get("number", "")),
        pages=cited.pages or "",
        doi=cited.doi or "",
        arxiv=cited.arxiv or "",
        pmid=cited.pmid or "",
        url=cited.url or "",
        abstract=detex(entry.fields.get("abstract", "")),
    )


def _without_tex(value: Any) -> str:
    """CSL-JSON that was converted from BibTeX often keeps some of its markup."""
    found = text(value)
    return detex(found) if "{" in found or "\\" in found or "$" in found else found


def from_csl(item: dict[str, Any]) -> Iterator[Record]:
    record = csl.record(text(item.get("id") or item.get("DOI")), item, _without_tex)
    record.id = record.id or titles.key(record.title)
    record.url = str(item.get("URL") or "")
    record.doi = record.doi or identifiers.doi_in_url(record.url)
    record.arxiv = identifiers.arxiv(f"{record.url} {text(item.get('number'))}")
    yield record


FORMATS = [
    Format("own", (r"(?m)(?:^|\r)\s*@[A-Za-z]+\s*[{(]",), BibEntries(), from_bibtex),
    Format(
        "own",
        (r"\A\s*[\[{]", r'"(?:issued|container-title)"\s*:|"author"\s*:\s*\[|"type"\s*:\s*"(?:article|book|webpage)'),
        JsonItems("items", "references"),
        from_csl,
    ),
]
