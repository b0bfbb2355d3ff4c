"""Finds the copies of a year in an entry, so that none of a wrong one outlasts its correction."""

import re
from collections.abc import Iterable

from kg_verify.model import Reference, Result
from kg_verify.normalise.identifiers import WHOLE_YEAR

# Fields of any format in which such a number is not the year of publication: text, other numbers, the user's dates.
_UNDATED = frozenset(
    {"ab", "abstract", "accessed", "acmid", "an", "annotation", "annote", "citation-key", "creationdate", "date-added",
     "date-modified", "ep", "file", "groups", "id", "is", "isbn", "issn", "issue", "key", "keyword", "keywords", "kw",
     "l1", "modificationdate", "n2", "number", "original-date", "origdate", "page", "pages", "pmid", "shorttitle", "sn",
     "sp", "subtitle", "t1", "ti", "timestamp", "title", "urldate", "y2"}
)  # fmt: skip


def copies(year: int) -> re.Pattern[str]:
    """As in "CVPR 2018", "CVPR '18", "CVPR18" and "AAAI-18"."""
    before_short = r"(?<=['’‘])|(?<=['’‘] )|(?<=[A-Za-z]{3})|(?<=[A-Z]{3}-)"
    return re.compile(rf"(?<!\d){year}(?!\d)|(?:{before_short}){year % 100:02}(?![^\W_])")


def field_with_copy(cited: Reference, after: Result, fields: Iterable[tuple[str, str]]) -> str | None:
    """The first of an edited entry's fields that still has a year which the edit replaced."""
    edited, work = after.reference, after.work
    assert work
    gone_from_venue = {*WHOLE_YEAR.findall(cited.venue or "")} - {*WHOLE_YEAR.findall(edited.venue or "")}
    years = {year for year in (*map(int, gone_from_venue), cited.year) if year and year != edited.year}
    # The work's own DOI, link or volume may have another year in it.
    values = [work.venue, work.doi, work.arxiv, work.volume, *(source.url for source in work.sources)]
    own = [value.lower() for value in values if value]
    for name, value in fields if years else ():
        held = [known for known in own if known in value.lower()]
        for pattern in map(copies, years) if name.lower() not in _UNDATED else ():
            if pattern.search(value) and not any(map(pattern.search, held)):
                return name
    return None
