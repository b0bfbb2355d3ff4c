"""Retraction Watch's CSV. A row is a record of the affected paper, with one notice."""

import re
from collections.abc import Iterator
from typing import Any

from kg_verify.files import tables
from kg_verify.ingest.dumps import Member
from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import TableRows
from kg_verify.model import Notice, NoticeKind, Record
from kg_verify.net.endpoints import Endpoint
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import day, text, venue
from kg_verify.refreshing import feeds
from kg_verify.refreshing.feeds import Feed

_NATURES: dict[str, NoticeKind] = {
    "retraction": "retraction",
    "expression of concern": "concern",
    "correction": "correction",
    "reinstatement": "reinstatement",
}
_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})[/.-](\d{4})")


class _Rows(TableRows):
    """The file is published month first. One that a spreadsheet saved day first gives itself away by a day above 12."""

    def parse(self, member: Member) -> Iterator[tuple[int, Any]]:
        rows = list(super().parse(member))
        cells = [row for _, row in rows if isinstance(row, dict)]
        dates = [
            m
            for row in cells
            for key in ("retractiondate", "originalpaperdate")
            if (m := _DATE.match(row.get(key, "")))
        ]
        day_first = any(int(match[1]) > 12 or match[2] == "." for match in dates)
        for row in cells:
            if match := _DATE.match(row.get("retractiondate", "")):
                month, day_of_month = (match[3], match[1]) if day_first else (match[1], match[3])
                row["retractiondate"] = f"{match[4]}-{month:0>2}-{day_of_month:0>2}"
        return iter(rows)


def convert(row: dict[str, str]) -> Iterator[Record]:
    nature, written = row.get("retractionnature", ""), row.get("retractiondate", "")
    if not (kind := _NATURES.get(nature.lower())):
        raise ValueError(f"RetractionNature {nature!r} is none of: {', '.join(_NATURES)}")
    when = day(written.replace("/", "-"))
    if written and not when:
        raise ValueError(f"RetractionDate {written!r} is not a date such as 12/31/2020 or 2020-12-31")
    doi = identifiers.doi(row.get("originalpaperdoi", ""))
    pmid = identifiers.pmid(row.get("originalpaperpubmedid", ""))
    title = text(row.get("title"))
    yield Record(
        tables.as_typed(row.get("recordid", "")) or f"{doi or pmid or title}#{kind}:{when}",
        "article",
        title,
        authors=tuple(text(name) for name in row.get("author", "").split(";")),
        year=identifiers.year(row.get("originalpaperdate", "")),
        venue=venue(text(row.get("journal"))),
        doi=doi,
        pmid=pmid,
        notices=(Notice(when, kind, identifiers.doi(row.get("retractiondoi", ""))),),
        modified=when,
    )


_SIGNS = (r"(?i)retraction[ _]?nature", r"(?i)original[ _]?paper[ _]?doi", r"\A\s*[^\s<{\[@]")
FORMATS = [Format("retraction-watch", _SIGNS, _Rows("retractionnature"), convert)]

_FILE = Endpoint(
    "retraction-watch-dump", "https://gitlab.com/crossref/retraction-watch-data/-/raw/main/retraction_watch.csv"
)
FEED = Feed((_FILE,), lambda need: feeds.replaced_file(need.client(_FILE), "retraction_watch.csv", 80_000))
