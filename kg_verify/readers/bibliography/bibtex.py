"""What BibTeX and biblatex entries mean."""

import re
from collections.abc import Iterator

from kg_verify.model import OTHERS, Reference, WorkType
from kg_verify.normalise import author_text, identifiers, venues
from kg_verify.normalise.tex import detex
from kg_verify.readers import details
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
# "Renn TJ", and not "Renn III".
_ENDS_IN_INITIALS = re.compile(r"[a-z] (?!I[IV])[A-Z]{1,3}\Z")
_ONLY_ADDRESS = re.compile(r"\s*\\url\s*\{([^{}\s]+)\}\s*")
_NAME_PART = re.compile(r"(family|given|prefix)\s*=\s*([^,]*)")


def split_names(field: str) -> list[str]:
    """Cuts at each "and" that is outside braces."""
    found = []
    depth = start = 0
    for mark in _AND.finditer(field):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        elif depth == 0:
            found.append(field[start : mark.start()])
            start = mark.end()
    return [*found, field[start:]]


def _is_list(name: str) -> bool:
    """Whether what stands for one name is several, typed with commas or the like in place of "and"."""
    pieces = name.split(",")
    if len(pieces) > 3 or re.search(r";|，|\bet\.? al\b| & |\.\.\.|…", name):
        return True
    if len(pieces) > 1 and all(map(_ENDS_IN_INITIALS.search, pieces)):
        return True
    # "King, Jr., Martin Luther" has three pieces too, but not three full names.
    return len(pieces) == 3 and all(" " in piece.strip() for piece in pieces)


def people(field: str) -> list[str]:
    found = []
    for written in map(str.strip, split_names(field)):
        name = detex(written)
        # biblatex's long form: "family=Berg, given=Jan, prefix=van den".
        parts = dict(_NAME_PART.findall(name)) if "=" in name else None
        if parts:
            name = f"{parts.get('prefix', '')} {parts.get('family', '')}, {parts.get('given', '')}".strip(", ")
        if name.lower().strip(".") in (OTHERS, "et al") or name in ("...", "…"):
            found.append(OTHERS)
        elif written[:1] == "{" and _WHOLLY_BRACED.fullmatch(written) and name.count(",") < 2:
            found.append(f"{{{name}}}")
        elif _is_list(name):
            found += author_text.split(name)
        elif name.strip(", "):
            found.append(name.strip(", "))
    return found


def _first(entry: BibEntry, *names: str) -> str:
    """The text of the first of these fields that has any."""
    for name in names:
        if name in entry.fields:
            text = detex(entry.fields[name])
            if text:
                return text
    return ""


def _venue_in_macro(entry: BibEntry) -> str:
    """A macro that another file defines, if it is named for a known venue: `booktitle = CVPR`."""
    macros = (macro for field, macro in entry.undefined if field in VENUE_FIELDS and len(macro) > 2)
    return next((macro for macro in macros if macro.lower() in venues.seeds().acronyms), "")


def _title_and_venue(entry: BibEntry) -> tuple[str, str]:
    title = _first(entry, "title")
    venue = _first(entry, *VENUE_FIELDS) or _venue_in_macro(entry)
    # In BibTeX's @inbook, `title` is the book's, and `chapter` is a number or the chapter's title.
    if entry.type == "inbook" and not venue:
        chapter = _first(entry, "chapter")
        if re.search("[a-z]{3}", chapter):
            title, venue = chapter, title
    if subtitle := _first(entry, "subtitle"):
        title = f"{title}: {subtitle}"
    return title, venue


def _identifiers(entry: BibEntry, venue: str, url: str) -> tuple[str, str, str]:
    """The DOI, the arXiv id and the PMID, from whichever fields hold them."""
    written_doi = entry.fields.get("doi", "").strip()
    doi, arxiv = identifiers.split_doi(identifiers.doi(written_doi) or identifiers.doi_in_url(url))
    if not doi and not identifiers.arxiv(written_doi):
        doi = written_doi  # What is no DOI at all stays as written, to be reported.
    archive = _first(entry, "eprinttype", "archiveprefix").lower()
    if not arxiv and archive in ("", "arxiv"):
        arxiv = identifiers.arxiv(_first(entry, "eprint", "arxivid", "arxiv"), labelled=False)
    if not arxiv:
        elsewhere = [venue, url, written_doi, _first(entry, "volume"), _first(entry, "note", "howpublished")]
        arxiv = identifiers.arxiv(" ".join(elsewhere))
    pmid = identifiers.pmid(_first(entry, "eprint" if archive == "pubmed" else "pmid"))
    return doi, arxiv, pmid


def _details(entry: BibEntry) -> dict[str, str]:
    found = {name: _first(entry, name) for name in details.OTHER_FIELDS if name in entry.fields}
    # Without authors, the editors were read in their place.
    if not entry.fields.get("author"):
        found.pop("editor", None)
    # TeX's markup for an address leaves no text.
    for name in ("howpublished", "note"):
        if address := _ONLY_ADDRESS.fullmatch(entry.fields.get(name, "")):
            found[name] = address[1].replace("\\", "")
    return found | {
        "issue": _first(entry, "number", "issue"),
        "article_number": _first(entry, "articleno", "article-number", "eid"),
        "pmcid": _first(entry, "pmcid", "pmc"),
        "address": _first(entry, "address", "location"),
    }


def _macro_remarks(entry: BibEntry) -> list[str]:
    return [
        f"`{field}` uses the macro `{macro}`, which this file does not define."
        for field, macro in entry.undefined
        if field in ("title", "author", "year", *VENUE_FIELDS)
    ]


def reference(entry: BibEntry) -> Reference:
    title, venue = _title_and_venue(entry)
    url = entry.fields.get("url", "").strip().replace("\\", "")
    doi, arxiv, pmid = _identifiers(entry, venue, url)
    if not venue and arxiv and entry.type not in ("inproceedings", "incollection", "book"):
        venue = "arXiv"
    cited = Reference(
        key=entry.key,
        line=entry.line,
        type=_TYPES.get(entry.type, "other"),
        title=title or None,
        authors=people(entry.fields.get("author") or entry.fields.get("editor", "")),
        year=identifiers.year(_first(entry, "year", "date")),
        venue=venue or None,
        volume=_first(entry, "volume") or None,
        pages=identifiers.pages(_first(entry, "pages")) or None,
        doi=doi or None,
        arxiv=arxiv or None,
        pmid=pmid or None,
        url=url or None,
        remarks=_macro_remarks(entry),
        problem=entry.problem or None,
    )
    details.add_given(cited, _first(entry, "year", "date"), _details(entry))
    # A second field for the venue or the date was not read above.
    for name, read_first in (("booktitle", "journal"), ("date", "year")):
        if name in entry.fields and _first(entry, read_first) and _first(entry, name) not in ("", venue):
            cited.other_fields[name] = _first(entry, name)[: details.LONGEST_VALUE]
    return cited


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
