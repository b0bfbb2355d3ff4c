"""Parses JSON and JSON Lines for facts. Numbers stay as they are written, and each object knows its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kg_verify.ingest.facts.read_facts import Problem
from kg_verify.model import KgVerifyError

MAX_DEPTH = 64
_TOKEN = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?|[{}\[\]\n]')
_FAILED = ("error", "failed", "fail", "failure")


class JsonObject(dict[str, Any]):
    line = 1


def _lines_of_objects(text: str, line: int, name: str) -> Iterator[int]:
    """The line that each object starts on, in the order in which they end, which is how the parser gives them."""
    opened = []
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in "{[":
            opened.append(line)
            if len(opened) > MAX_DEPTH:
                raise KgVerifyError(f"{name}:{line}: the JSON is nested more than {MAX_DEPTH} deep.")
        elif token in "}]" and opened:
            start = opened.pop()
            if token == "}":
                yield start


def _parse(text: str, line: int, name: str) -> Any:
    lines = iter(list(_lines_of_objects(text, line, name)))

    def located(pairs: list[tuple[str, Any]]) -> JsonObject:
        found = JsonObject(pairs)
        found.line = next(lines, line)
        return found

    return json.loads(
        text, object_pairs_hook=located, parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
    )


def _by_line(text: str, name: str) -> tuple[list[Any], list[Problem]]:
    items, problems = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                items.append(_parse(line, number, name))
        except json.JSONDecodeError as error:
            problems.append(Problem(number, f"it is not valid JSON ({error.msg})"))
    return items, problems


def _is_failure(value: Any) -> bool:
    """Whether it is what a service sends in place of data."""
    if not isinstance(value, dict):
        return False
    said = {key.lower(): item for key, item in value.items()}
    status = str(said.get("status") or said.get("statuscode") or said.get("code") or "").lower()
    refused = status in _FAILED or re.fullmatch(r"[45]\d\d", status) or said.get("success") is False
    return bool(refused or said.get("error") or said.get("errors"))


def parse(text: str, name: str) -> tuple[Any, list[Problem]]:
    """The value, which for JSON Lines is a list, and the lines that could not be read."""
    text = re.sub(r"\r\n?", "\n", text)
    try:
        value = _parse(text, 1, name)
    except json.JSONDecodeError as error:
        first = text.lstrip().partition("\n")[0].strip()
        items, problems = _by_line(text, name) if first.startswith("{") and first != "{" else ([], [])
        if sum(isinstance(item, dict) for item in items) < max(1, len(problems)):
            raise KgVerifyError(f"{name}:{error.lineno}: not valid JSON ({error.msg}).") from error
        return items, problems
    if _is_failure(value):
        raise KgVerifyError(f"{name}: the file is an error message, such as a failed download leaves.")
    return value, []
