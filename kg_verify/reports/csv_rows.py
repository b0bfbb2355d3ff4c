"""Results as CSV, one row a reference."""

import csv
import io
from collections.abc import Iterable, Iterator

from kg_verify.model import Paper, Result
from kg_verify.normalise import authors
from kg_verify.reports import summary

_HEADER = [
    "file",
    "key",
    "line",
    "page",
    "verdict",
    "confidence",
    "accepted",
    "title",
    "authors",
    "year",
    "venue",
    "doi",
    "findings",
    "sources",
    "as_of",
    "support",
    "not_compared",
]


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that begins as a formula does."""
    text = " ".join(("" if value is None else str(value)).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def _row(result: Result) -> list[object]:
    cited = result.reference
    findings = (
        f"{f.severity} {f.code}: {f.message}" + (f" Expected: {f.expected}" if f.expected else "")
        for f in result.findings
    )
    sources = [
        *(result.work.sources if result.work else ()),
        *(source for f in result.findings for source in f.sources),
    ]
    return [
        result.file, result.key, cited.line, cited.page, result.verdict, result.confidence, result.accepted,
        cited.title or cited.raw, authors.display(cited.authors), cited.year, cited.venue, cited.doi,
        " | ".join(findings), " ".join(dict.fromkeys(source.url or source.name for source in sources)),
        summary.as_of({source.name: source.date for source in sources}),
        " | ".join(f"{sentence.verdict}: {sentence.text}" for sentence in result.support),
        ", ".join(result.not_compared),
    ]  # fmt: skip


def _written(rows: Iterable[Iterable[object]]) -> str:
    output = io.StringIO()
    # Every cell is quoted, so that none splits where a spreadsheet expects semicolons.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def report(papers: Iterable[Paper]) -> Iterator[str]:
    # Excel needs the mark to read UTF-8.
    yield "\ufeff" + ",".join(_HEADER) + "\r\n"
    for paper in papers:
        if problem := paper.error or paper.shortfall:
            yield _written([map({"file": paper.file, "findings": problem}.get, _HEADER)])
        yield _written(map(_row, paper.results))
