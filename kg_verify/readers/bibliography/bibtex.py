"""What BibTeX and biblatex entries mean."""

import re
from collections.abc import Iterator

from kg_verify.model import OTHERS, Reference, WorkType
from kg_verify.normalise import authors, identifiers
from kg_verify.normalise.tex import detex
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry, entries

_TYPES: dict[str, WorkType] = {
    "article": "article",
    "inproceedings": "paper",
    "conference": "paper",
    "incollection": "chapter",
    "inbook": "chapter",
    "book": "book",
    "collection": "book",
    "proceedings": "proceedings",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "thesis": "thesis",
    "techreport": "report",
    "report": "report",
    "dataset": "dataset",
}
VENUE_FIELDS = ("journal", "journaltitle", "booktitle", "eventtitle")
_AND = re.compile(r"[{}]|\sand\s", re.I)
_WHOLLY_BRACED = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
_NAME_PART = re.compile(r"(family|given|prefix)\s*=\s*([^,]*)")


def _split_names(field: str) -> list[str]:
    found, depth, start = [], 0, 0
    for mark in _AND.finditer(field):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and len(mark[0]) > 1:
            found.append(field[start : mark.start()])
            start = mark.end()
    return [*found, field[start:]]


def people(field: str) -> list[str]:
    found = []
    for written in map(str.strip, _split_names(field)):
        name = detex(written)
        if "=" in name and (parts := dict(_NAME_PART.findall(name))):
            name = f"{parts.get('prefix', '')} {parts.get('family', '')}, {parts.get('given', '')}".strip(", ")
        halves = name.split(",")
        if name.lower().strip(".") in (OTHERS, "et al"):
            found.append(OTHERS)
        elif written[:1] == "{" and _WHOLLY_BRACED.fullmatch(written) and len(halves) < 3:
            found.append(f"{{{name}}}")
        elif (
            len(halves) > 3
            or re.search(r";|，|\bet\.? al\b| & ", name)
            or (len(halves) == 3 and all(" " in h.strip() for h in halves))
        ):
            found += authors.split(name)  # A list typed with commas in place of "and".
        elif name.strip(", "):
            found.append(name.strip(", "))
    return found


def reference(entry: BibEntry) -> Reference:
    fields = entry.fields

    def first(*names: str) -> str:
        return next((text for name in names if name in fields and (text := detex(fields[name]))), "")

    title, venue = first("title"), first(*VENUE_FIELDS)
    if entry.type == "inbook" and not venue and re.search("[a-z]{3}", first("chapter")):
        title, venue = first("chapter"), title
    if subtitle := first("subtitle"):
        title = f"{title}: {subtitle}"
    url = fields.get("url", "").strip().replace("\\", "")
    written_doi = fields.get("doi", "").strip()
    doi, arxiv = identifiers.split_doi(identifiers.doi(written_doi) or identifiers.doi_in_url(url))
    archive = first("eprinttype", "archiveprefix").lower()
    if archive in ("", "arxiv"):
        arxiv = arxiv or identifiers.arxiv(first("eprint", "arxivid", "arxiv"), labelled=False)
    arxiv = arxiv or identifiers.arxiv(
        " ".join([venue, url, written_doi, first("volume"), first("note", "howpublished")])
    )
    if not venue and arxiv and entry.type not in ("inproceedings", "incollection", "book"):
        venue = "arXiv"
    return Reference(
        key=entry.key,
        line=entry.line,
        type=_TYPES.get(entry.type, "other"),
        title=title or None,
        authors=people(fields.get("author") or fields.get("editor", "")),
        year=identifiers.year(first("year", "date")),
        venue=venue or None,
        volume=first("volume") or None,
        pages=identifiers.pages(first("pages")) or None,
        # What is no DOI at all stays as written, to be reported.
        doi=doi or (None if identifiers.arxiv(written_doi) else written_doi or None),
        arxiv=arxiv or None,
        pmid=identifiers.pmid(first("eprint") if archive == "pubmed" else first("pmid")) or None,
        url=url or None,
        remarks=[
            f"`{field}` uses the macro `{macro}`, which this file does not define."
            for field, macro in entry.undefined
            if field in ("title", "author", "year", *VENUE_FIELDS)
        ],
        problem=entry.problem or None,
    )


def read(text: str, macros: dict[str, str] | None = None) -> Iterator[Reference]:
    first_lines: dict[str, int] = {}
    for entry in entries(text, macros):
        found = reference(entry)
        found.raw = text[entry.start : entry.end].strip()
        if not entry.key:
            found.key = f"line-{entry.line}"
            found.remarks.append("The entry has no key.")
        elif entry.key in first_lines:
            found.remarks.append(f"The key is also used on line {first_lines[entry.key]}.")
        first_lines.setdefault(entry.key, entry.line)
        yield found
