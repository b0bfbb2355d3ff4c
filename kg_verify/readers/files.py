"""Chooses the reader for a file, by its content."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers import bibtex, freetext
from kg_verify.readers.decoding import decode

MAX_BYTES = 64 << 20
_BIBTEX = re.compile(r"(?:^|\r)[ \t]*@[ \t]*[A-Za-z][\w-]*\s*[{(]", re.M)
_LINE_END = re.compile(r"\r\n?|\n")


def content(path: Path) -> bytes:
    """A file's bytes, or standard input's for "-"."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise KgVerifyError(f"{path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise KgVerifyError(f"{path}: the file is larger than {MAX_BYTES >> 20} MB. Split it.")
    return data


class _Row(msgspec.Struct):
    text: str
    id: str | int | None = None


def _rows(text: str) -> Iterator[Reference]:
    for number, line in enumerate(_LINE_END.split(text), 1):
        if line.strip():
            try:
                row = msgspec.json.decode(line, type=_Row)
            except (msgspec.DecodeError, RecursionError) as error:
                named = re.search(r'"id"\s*:\s*"?([^",}]+)', line)
                found = Reference(
                    key=named[1] if named else "", raw=line, problem=f'expected {{"id", "text"}}: {error}'
                )
            else:
                found = read_one(row.text)
                found.key = "" if row.id is None else str(row.id)
            found.key, found.line = found.key or f"line-{number}", number
            yield found


def read_one(text: str) -> Reference:
    """One reference, written out or as a BibTeX entry."""
    return (_BIBTEX.match(text.lstrip()) and next(bibtex.read(text), None)) or freetext.read(text)


def read_text(text: str, name: str) -> Iterator[Reference]:
    if text.lstrip().startswith("{") and '"text"' in text:
        found = _rows(text)
    elif _BIBTEX.search(text):
        found = bibtex.read(text)
    else:
        raise KgVerifyError(f'{name}: found no references. Expected BibTeX, or JSON Lines of {{"id", "text"}}.')
    cited = None
    for cited in found:
        cited.file = name
        yield cited
    if cited is None:
        raise KgVerifyError(f"{name}: found no references.")


def read(path: Path) -> Iterator[Reference]:
    return read_text(decode(content(path), str(path)), str(path))
