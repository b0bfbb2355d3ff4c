"""CSV, TSV and Excel sheets from Zotero, Scopus, Web of Science, PubMed and people's own hands."""

import re
from collections.abc import Iterable, Iterator

from kg_verify.files import tables
from kg_verify.model import Reference
from kg_verify.normalise import author_text
from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers import entries, entry_works
from kg_verify.readers.layout.lines import dated, like_reference

# A field, and the columns that may hold it, the best first. Two-letter names are Web of Science's.
_COLUMNS = {
    "key": "citationkey citekey bibtexkey key id",
    "kind": "itemtype documenttype publicationtype referencetype type dt",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle paper titel titre ti",
    "people": "authors author authornames authorfullnames creators creator autor autoren auteurs af au",
    "date": "year publicationyear yearpublished pubyear jahr py date publicationdate published",
    "venue": "journal journalname journaltitle journalbook publicationtitle sourcetitle venue booktitle publication"
    " conference journalconference publishedin source so",
    "volume": "volume vol vl",
    "pages": "pages page startpage pagestart firstpage bp",
    "last_page": "endpage pageend lastpage ep",
    "doi": "doi itemdoi doilink di",
    "pmid": "pmid pubmedid pm",
    "url": "url link",
}
_NAMES = {field: columns.split() for field, columns in _COLUMNS.items()}
# The same for details, which do not tell a list of references from another table.
_DETAILS = {
    "issue": "issue issuenumber number is",
    "article_number": "articlenumber artno ar",
    "pmcid": "pmcid",
    "howpublished": "howpublished",
    "note": "note notes extra",
    "institution": "institution school university",
    "publisher": "publisher pu",
    "series": "series",
    "edition": "edition",
    "isbn": "isbn",
    "issn": "issn",
}
_WHOLE = ("reference", "citation", "fullreference", "fullcitation", "references")
# Inside one cell: a line end, and a year that stands between separators as a cell of its own would.
_SWALLOWED_ROW = re.compile(
    rf"\n(?:.*[,;\t])?{YEAR}[,;\t]|\n.*[,;\t]{YEAR}$|[,;\t]{YEAR}(?:[,;\t].{{0,2000}})?\n", re.M
)
_SCOPUS_ID = re.compile(r"\s*\(\d{5,}\)")


def _is_header(names: list[str]) -> bool:
    fields = {field for field, columns in _NAMES.items() if not set(columns).isdisjoint(names)}
    fields |= {"whole"} if not set(_WHOLE).isdisjoint(names) else set()
    return (len(fields) > 1 and not fields.isdisjoint({"title", "doi", "pmid", "whole"})) or names in (
        ["doi"],
        ["title"],
    )


def _reference(row: dict[str, str]) -> Reference:
    fields = {field: next((row[name] for name in names if row.get(name)), "") for field, names in _NAMES.items()}
    whole = next((row[name] for name in _WHOLE if row.get(name)), "")
    if swallowed := next(filter(_SWALLOWED_ROW.search, fields.values()), ""):
        return Reference(raw=swallowed[:200], problem="a quotation mark is not closed, so several rows ran together")
    if whole and not fields["title"]:
        cited = entry_works.read_one(whole)
        cited.key = fields["key"]
        return cited
    written = _SCOPUS_ID.sub("", fields.pop("people"))
    people = written.split(";") if ";" in written and "et al" not in written else author_text.split(written)
    for field, columns in _DETAILS.items():
        fields[field] = next((row[name] for name in columns.split() if row.get(name)), "")
    fields = {field: tables.as_typed(value) for field, value in fields.items()}
    cited = entries.reference(people=people, **fields)
    if not (cited.title or cited.doi or cited.pmid or cited.url):
        cited.raw, cited.problem = " ".join(reversed(row.values())).strip(), "the row has no title and no identifier"
    return cited


def _read(rows: Iterable[tables.Row]) -> Iterator[Reference]:
    for line, row in tables.records(rows):
        cited = Reference(problem=row) if isinstance(row, str) else _reference(row)
        cited.line = line
        yield cited


def from_text(text: str, name: str) -> Iterator[Reference]:
    return _read(tables.from_text(text, name, _is_header))


def _may_be_work(cells: list[str]) -> bool:
    return (
        any(len(cell.split()) > 3 for cell in cells)
        and any(map(dated, cells))
        and (any(cells[1:]) or like_reference(cells[0]))
    )


def from_workbook(data: bytes, name: str) -> Iterator[Reference]:
    """Every sheet that has a header. Another that seems to list works is reported."""
    for title, cells in tables.sheets(data, name).items():
        if rows := tables.from_sheet(cells, _is_header):
            yield from _read(rows)
            continue
        works = list(filter(_may_be_work, cells))
        if 2 * len(works) > sum(map(any, cells)):
            problem = f"the sheet “{title}” has no header row that names its columns, such as Title and Year"
            yield Reference(raw=" ".join(works[0]), problem=problem)
