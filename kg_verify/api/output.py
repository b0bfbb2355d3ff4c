"""Results in each output format. A format that is slow to import is imported when it is asked for."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from kg_verify.model import Answer, Claim, Explanation, Paper, Result
from kg_verify.reports import check_text, claim_text, text_report
from kg_verify.reports.answer_text import report as answer_report
from kg_verify.reports.check_text import estimate
from kg_verify.reports.claim_text import report as claim_report
from kg_verify.reports.claim_text import summary as claim_summary
from kg_verify.reports.diff import unified as diff
from kg_verify.reports.exploring_text import connection, validation, violation
from kg_verify.reports.export import ExportFormat
from kg_verify.reports.fix_text import proposal
from kg_verify.reports.fix_text import report as fix_report
from kg_verify.reports.preview_text import preview_lines
from kg_verify.reports.review_text import decision, learned
from kg_verify.reports.status_text import load, mirrored, plan, refreshed, status
from kg_verify.reports.summary import Dates
from kg_verify.reports.terminal import count, safe
from kg_verify.reports.why_text import report as explanation
from kg_verify.verify.references.failing import FailOn

__all__ = [
    "CheckFormat",
    "ExportFormat",
    "answer_page",
    "answer_report",
    "check_report",
    "claim_report",
    "claim_summary",
    "connection",
    "count",
    "decision",
    "diff",
    "estimate",
    "explanation",
    "explanation_in_prov",
    "fix_report",
    "json_line",
    "learned",
    "load",
    "mirrored",
    "plan",
    "preview_lines",
    "proposal",
    "refreshed",
    "safe",
    "status",
    "validation",
    "verdict",
    "violation",
]

CheckFormat = Literal["text", "jsonl", "html", "csv", "sarif"]


def json_line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def check_report(
    papers: Iterable[Paper], format: CheckFormat, dates: Dates, *, everything: bool = False, fail_on: FailOn = "warning"
) -> Iterator[str]:
    """The report of a check, in pieces as the papers come. The text lists what fails, or `everything`."""
    if format == "text":
        return text_report.report(papers, dates, everything=everything, fail_on=fail_on)
    if format == "jsonl":
        return (json_line(result).decode() for paper in papers for result in paper.results)
    if format == "csv":
        from kg_verify.reports import csv_rows

        return csv_rows.report(papers)
    if format == "sarif":
        from kg_verify.reports import sarif

        return sarif.report(papers, dates)
    from kg_verify.reports import html

    return html.report(papers, dates)


def verdict(shown: Result | Claim) -> Iterator[str]:
    """The lines on one reference or claim, for a terminal."""
    return check_text.result_lines(shown) if isinstance(shown, Result) else claim_text.lines(shown)


def answer_page(answers: Iterable[Answer]) -> str:
    from kg_verify.reports import html

    return html.answers(list(answers))


def explanation_in_prov(found: Explanation) -> bytes:
    from kg_verify.reports import prov_o

    return prov_o.turtle(found)
