"""CSL-JSON, and JSON Lines of {"id", "text"}."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers.bibliography import csl

ReadOne = Callable[[str], Reference]
# The keys under which an object may hold the list.
LISTS = ("items", "references")


def are_rows(data: bytes) -> bool:
    """Whether a file that may be prose is JSON Lines, in whatever encoding."""
    return bool(re.match(rb'\W*\{\s*"', data[:200].replace(b"\0", b"")))


def _item(value: Any, read_one: ReadOne) -> Reference:
    if isinstance(value, str):
        return read_one(value)
    if (
        isinstance(value, dict)
        and not {"title", "DOI", "author", "type", "URL"}.isdisjoint(value)
        and "text" not in value
    ):
        return csl.reference(value)
    text = value.get("text") if isinstance(value, dict) else None
    cited = read_one(text) if isinstance(text, str) else Reference(problem='expected {"id", "text"} or CSL-JSON')
    cited.key = str(value["id"]) if isinstance(value, dict) and value.get("id") is not None else ""
    return cited


def _lines(text: str, read_one: ReadOne) -> Iterator[Reference]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                cited = _item(msgspec.json.decode(line.rstrip(", ")), read_one)
            except (msgspec.DecodeError, RecursionError) as error:
                named = re.search(r'"id"\s*:\s*"?([^",}]+)', line)
                cited = Reference(key=named[1] if named else "", raw=line[:200], problem=str(error))
            cited.line = number
            yield cited


def read(text: str, name: str, read_one: ReadOne) -> Iterator[Reference]:
    text = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", text)
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if (
            text.lstrip().startswith("{")
            and re.search(r"(?m)^\s*\{.*\}[, ]*$", text)
            and not re.match(r"\s*.*[\[{]\s*\n", text)
        ):
            return _lines(text, read_one)
        raise KgVerifyError(f"{name}: not valid JSON ({error}).") from error
    if isinstance(document, dict):
        lists = [document[key] for key in LISTS if isinstance(document.get(key), list)]
        document = [value for listed in lists for value in listed] if lists else [document]
    return (_item(value, read_one) for value in document)
