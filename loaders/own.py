"""A user's own BibTeX or CSL-JSON."""

from collections.abc import Iterator
from typing import Any

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import BibEntries, JsonItems
from kg_verify.model import Record
from kg_verify.normalise import titles
from kg_verify.normalise.tex import detex
from kg_verify.normalise.values import venue
from kg_verify.readers.bibliography import bibtex, csl
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry


def from_bibtex(entry: BibEntry) -> Iterator[Record]:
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


def from_csl(item: dict[str, Any]) -> Iterator[Record]:
    yield csl.exported(item)


FORMATS = [
    Format("own", (r"(?m)(?:^|\r)\s*@[A-Za-z]+\s*[{(]",), BibEntries(), from_bibtex),
    Format(
        "own",
        (r"\A\s*[\[{]", r'"(?:issued|container-title)"\s*:|"author"\s*:\s*\[|"type"\s*:\s*"(?:article|book|webpage)'),
        JsonItems("items", "references"),
        from_csl,
    ),
]
