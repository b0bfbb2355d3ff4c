"""The sources that a user gives with an answer: files, folders, or rows of JSON Lines."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError
from kg_verify.readers.bibliography import json_lists
from kg_verify.readers.documents import prose
from kg_verify.verify.attribution.texts import SourceText
from kg_verify.verify.papers.listing import files_in

T = TypeVar("T")
MOST_CHARACTERS = 50_000_000
_STAMPED = re.compile(r"\W*(?:RETRACTED|WITHDRAWN)\b")


class SourceRow(msgspec.Struct):
    text: str
    id: str | int | None = None
    title: str | None = None
    url: str | None = None
    year: int | None = None
    authority: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    peer_reviewed: bool = False
    retracted: bool = False

    def named(self, place: int, guessed_encoding: str) -> SourceText:
        return SourceText(
            str(place if self.id is None else self.id),
            self.text,
            "peer-reviewed" if self.peer_reviewed else "document",
            self.authority,
            self.year,
            "retracted" if self.retracted else "",
            title=self.title or "",
            url=self.url,
            guessed_encoding=guessed_encoding,
        )


def from_rows(rows: Sequence[SourceRow | str], guessed_encoding: str = "") -> list[SourceText]:
    return [
        (SourceRow(row) if isinstance(row, str) else row).named(place, guessed_encoding)
        for place, row in enumerate(rows, 1)
    ]


def rows(text: str, name: str, kind: type[T]) -> Iterator[tuple[str, T | str]]:
    """Each row's id or else its number, with the row or what is wrong with it."""
    items: list[tuple[int, Any]]
    try:
        whole = msgspec.json.decode(text)
        items = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
    except (msgspec.DecodeError, RecursionError):
        items = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for place, (number, item) in enumerate(items, 1):
        named = re.search(r'"id"\s*:\s*"?([^",}]+)', item) if isinstance(item, str) else None
        key = named[1] if named else place
        try:
            row = msgspec.json.decode(item.rstrip(", ")) if isinstance(item, str) else item
            key = row["id"] if isinstance(row, dict) and row.get("id") is not None else place
            yield str(key), msgspec.convert(row, kind, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            yield str(key), f"{name}:{number}: {error}."


def _from_file(path: Path, encoding: str | None) -> Iterator[SourceText]:
    file = InputFile.read(path, str(path), encoding)
    if json_lists.are_rows(file.data):
        for place, (_, row) in enumerate(rows(file.text, file.name, SourceRow), 1):
            if isinstance(row, str):
                raise KgVerifyError(row)
            yield row.named(place, file.guessed_encoding)
    else:
        read = prose.read(file, markup=True)
        yield SourceText(
            file.name,
            read.text,
            read.genre,
            year=int(read.date[:4]) if read.date else None,
            status="retracted" if _STAMPED.match(read.text) else "",
            file=path,
            guessed_encoding=file.guessed_encoding,
        )


def _in_order(file: Path) -> list[str]:
    """2.txt before 10.txt, since a marker may name a source by its place."""
    return [part.zfill(20) for part in re.split(r"(\d+)", str(file))]


def _from_folder(
    folder: Path, answer: Path | None, skipped: Callable[[str], None] | None, encoding: str | None
) -> Iterator[SourceText]:
    for file in sorted(files_in(folder), key=_in_order):
        # An answer is no source for itself.
        if file.name.lower().endswith((*prose.EXTENSIONS, ".jsonl")) and not (
            answer and file.resolve() == answer.resolve()
        ):
            try:
                yield from _from_file(file, encoding)
            except KgVerifyError as error:
                if not skipped:
                    raise
                skipped(str(error))


def read(
    given: Sequence[Path] | Mapping[str, str],
    answer: Path | None,
    skipped: Callable[[str], None] | None,
    encoding: str | None,
) -> list[SourceText]:
    """`skipped` hears of a file in a folder that cannot be read."""
    if isinstance(given, Mapping):
        return from_rows([SourceRow(text, name) for name, text in given.items()])
    texts, size = [], 0
    for path in given:
        for text in _from_folder(path, answer, skipped, encoding) if path.is_dir() else _from_file(path, encoding):
            texts.append(text)
            if (size := size + len(text.content)) > MOST_CHARACTERS:
                raise KgVerifyError(f"{path}: the sources have over {MOST_CHARACTERS:,} characters. Give fewer.")
    if not any(text.spans for text in texts):
        raise KgVerifyError(f"{', '.join(map(str, given))}: found no text to use as a source.")
    return texts
