"""What every reader of a file of facts takes, and what it gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode

from kg_verify.files import decoding
from kg_verify.files.decoding import InputFile
from kg_verify.ingest import dumps
from kg_verify.ingest.options import LoadOptions
from kg_verify.store.facts import Qualifiers
from kg_verify.store.queries import Term


@dataclass
class FactFile:
    path: Path
    # The name of its source, within which a table's ids are unique.
    source: str
    # Unique to this file in this load, for blank nodes and relative IRIs.
    scope: str
    options: LoadOptions
    # Once it has been read: the encoding, if that is a guess.
    guessed_encoding: str = ""
    # Once it has been read: how each of its tables was, as TOML.
    mappings: list[str] = field(default_factory=list)

    def whole(self) -> InputFile:
        encoding = self.options.encoding
        if self.path.suffix.lower() != ".gz":
            return InputFile.read(self.path, encoding=encoding)
        data = b"".join(member.stream.read(decoding.MAX_TEXT_BYTES + 1) for member in dumps.members(self.path))
        return InputFile(data, str(self.path), encoding)


class ReadFact(NamedTuple):
    subject: NamedNode
    predicate: NamedNode
    value: Term
    # Who says it and on which day, where the file tells.
    voice: str = ""
    date: str = ""
    qualifiers: Qualifiers | None = None


class Problem(NamedTuple):
    """A row, an entity or a triple that is left out."""

    line: int
    reason: str


class Remark(NamedTuple):
    """What the user should know of how a file was read."""

    text: str


class FilteredOut(NamedTuple):
    """How many entities the load's filters have left out since the last such count."""

    entities: int


Reading = Iterator[ReadFact | Problem | Remark | FilteredOut]
