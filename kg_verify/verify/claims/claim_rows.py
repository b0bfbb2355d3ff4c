"""A file of claims as JSON Lines or as a JSON array. Each row is a text, a statement or several statements."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from kg_verify.files.decoding import InputFile
from kg_verify.language.statements import Statement
from kg_verify.model import KgVerifyError
from kg_verify.readers.bibliography import json_lists
from kg_verify.verify.claims import given_statements

# A comment, or the fence that a model puts around JSON.
_NO_ROW = re.compile(r"(?m)^[ \t]*(?:#|//|```).*")
_FENCED = re.compile(rb"\W*?```jsonl?\s[^`]*```\s*")
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ROW_ON_A_LINE = re.compile(r"(?m)^[ \t]*\{.*\}[, \r]*$")
_OPENS_MANY_LINES = re.compile(r"\s*(?:\[|.*[\[{][ \r]*\n)")
_ID = re.compile(r'"id"\s*:\s*"?([^",}]+)')
_SHAPES = '{"id", "text"}, {"id", "statements"} or a statement'


class ClaimRow(NamedTuple):
    key: str
    text: str = ""
    statements: list[Statement] | None = None
    problem: str = ""


def are_rows(file: InputFile) -> bool:
    if json_lists.are_rows(file.data) or _FENCED.fullmatch(file.data):
        return True
    return file.name.lower().endswith(_SUFFIXES) and _NO_ROW.sub("", file.text).lstrip().startswith(("{", "["))


def _items(data: bytes) -> list[msgspec.Raw]:
    """The rows of a file that is one JSON value: a list, an object that holds the list, or a single row."""
    if data.lstrip().startswith(b"["):
        return msgspec.json.decode(data, type=list[msgspec.Raw])
    fields = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
    lists = [bytes(fields[key]) for key in (*json_lists.LISTS, "claims") if key in fields and "text" not in fields]
    rows = [row for listed in lists if listed.startswith(b"[") for row in _items(listed)]
    return rows or [msgspec.Raw(data.strip())]


def _written_rows(text: str, name: str) -> Iterator[tuple[int, str]]:
    """Each row's JSON, after the number of its first line."""
    data = text.encode(errors="replace")
    try:
        items = _items(data)
    except (msgspec.DecodeError, RecursionError) as error:
        if _OPENS_MANY_LINES.match(text) or not _ROW_ON_A_LINE.search(text):
            raise KgVerifyError(f"{name}: not valid JSON ({error}).") from error
        yield from ((number, line.rstrip(", \r")) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        return
    if not items:
        raise KgVerifyError(f"{name}: found no claims.")
    number, last = 1, -1
    for item in map(bytes, items):
        start = data.index(item, last + 1)
        number, last = number + data.count(b"\n", last + 1, start), start
        yield number, item.decode()


def _row(key: str, value: Any, place: str) -> ClaimRow:
    if isinstance(value, str):
        return ClaimRow(key, value)
    fields = {name: one for name, one in value.items() if one is not None} if isinstance(value, dict) else {}
    fields.pop("id", None)
    if "statements" in fields:
        if "text" in fields:
            raise KgVerifyError(f"{place}: give either `text` or `statements`.")
        return ClaimRow(key, statements=given_statements.checked(fields["statements"], place))
    if isinstance(fields.get("text"), str):
        return ClaimRow(key, fields["text"])
    if "subject" in fields or "relation" in fields:
        return ClaimRow(key, statements=given_statements.checked(fields, place))
    raise KgVerifyError(f"{place}: the row is not {_SHAPES}.")


def read(text: str, name: str) -> Iterator[ClaimRow]:
    """A row without an id has its number. One that cannot be read has a problem."""
    for count, (line, written) in enumerate(_written_rows(_NO_ROW.sub("", text), name), 1):
        key = str(count)
        try:
            value = msgspec.json.decode(written)
            if isinstance(value, dict) and value.get("id") not in (None, ""):
                key = str(value["id"])
            row = _row(key, value, f"{name}:{line}")
        except (msgspec.DecodeError, RecursionError) as error:
            named = _ID.search(written)
            row = ClaimRow(named[1] if named else key, problem=f"{name}:{line}: not valid JSON ({error}).")
        except KgVerifyError as error:
            row = ClaimRow(key, problem=str(error))
        yield row
