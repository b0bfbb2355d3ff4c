"""Results as SARIF 2.1.0, for code scanning and editors. Verified references with nothing to note are left out."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from kg_verify.model import Finding, Paper, Result
from kg_verify.reports.overview import Overview
from kg_verify.reports.summary import Dates


def _location(file: str, line: int | None) -> dict[str, Any]:
    uri = Path(file).as_uri() if Path(file).is_absolute() else quote(Path(file).as_posix(), errors="replace")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}} | ({"region": {"startLine": line}} if line else {})}


def _message(text: str) -> dict[str, str]:
    """In a message, brackets would make a link."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _result(result: Result, found: Finding) -> dict[str, Any]:
    compared = f" Cited: {found.cited}. Expected: {found.expected}." if found.cited and found.expected else ""
    properties = {"key": result.key, "verdict": result.verdict, "page": result.reference.page, "sources": found.sources}
    return {
        "ruleId": found.code,
        "level": found.severity,
        "message": _message(f"{result.key}: {found.message}{compared}"),
        "locations": [_location(result.file, result.reference.line)],
        "suppressions": [] if result.accepted is None else [{"kind": "external", "justification": result.accepted}],
        "properties": properties,
    }


def _notification(level: str, text: str, paper: Paper) -> dict[str, Any]:
    return {"level": level, "message": _message(text), "locations": [_location(paper.file, None)]}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def report(papers: Iterable[Paper], dates: Dates) -> Iterator[str]:
    yield '{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":['
    rules: dict[str, None] = {}
    failures, notes, overview = [], [], Overview()
    for paper in papers:
        overview.add(paper)
        if problem := paper.error or paper.shortfall:
            failures.append(_notification("error", problem, paper))
        notes += [_notification("note", note, paper) for note in paper.notes]
        for result in paper.results:
            for found in result.findings:
                yield ("," if rules else "") + "\n" + _json(_result(result, found))
                rules[found.code] = None
    if unchecked := overview.on_retractions():
        notes.append({"level": "note", "message": _message(unchecked)})
    tool = {"driver": {"name": "kg-verify", "rules": [{"id": code} for code in rules]}}
    invocation: dict[str, Any] = {"executionSuccessful": not failures, "toolExecutionNotifications": failures + notes}
    invocation["properties"] = {"snapshots": dates()}
    yield f'\n],"tool":{_json(tool)},"invocations":[{_json(invocation)}]}}]}}\n'
