"""A text that sentences are held against, and what is known of its standing."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from kg_verify.language import splitting
from kg_verify.model import Reference
from kg_verify.normalise.text import fold
from kg_verify.readers.documents import prose
from kg_verify.store import authority
from kg_verify.verify.attribution import vectors
from kg_verify.verify.attribution.neural import Array

Status = Literal["", "concern", "retracted"]
# A document says what it is within so many characters.
_HEAD = 1000


@dataclass(eq=False)
class SourceText:
    name: str
    content: str
    # A kind of document in ontology/authority.ttl.
    genre: str = "document"
    vouched: float | None = None
    year: int | None = None
    status: Status = ""
    # Texts with one voice are not independent.
    voice: str = ""
    title: str = ""
    url: str | None = None
    # What an author-year marker is looked for in, where that is not the start of the content.
    byline: str = ""
    # The graph's source that it is from, or the file that it was given as.
    source: str = ""
    file: Path | None = None
    guessed_encoding: str = ""

    @property
    def origin(self) -> str:
        return self.voice or self.name

    @property
    def labels(self) -> set[str]:
        """What a marker may call it."""
        return {self.name, self.file.name, self.file.stem} if self.file else {self.name}

    @cached_property
    def _head(self) -> str:
        return fold(f"{self.title} {self.url or ''} {self.byline or self.content[:_HEAD]}")

    def is_by(self, family: str, year: str) -> bool:
        """By its name, or by what it begins with."""
        named = fold(self.file.stem if self.file else self.name).replace(" ", "")
        family = fold(family).rpartition(" ")[2]
        return (family in named and year in named) or {family, year} <= {*self._head.split(), str(self.year)}

    def is_work(self, entry: Reference) -> bool:
        """By its name, or by the title or the address that it begins with."""
        written = set(re.findall(r"[^\s()<>\[\],]*[^\s()<>\[\],.]", entry.raw)) - {entry.key}
        named = any(
            label in (entry.key, entry.raw.strip()) or (label in written and not label.isalnum())
            for label in self.labels
        )
        marks = (fold(mark or "").replace(" ", "") for mark in (entry.title, entry.doi, entry.arxiv, entry.url))
        return named or any(
            mark in self._head.replace(" ", "") for mark in marks if len(mark) > (15 if mark.isalpha() else 8)
        )

    @property
    def authority(self) -> float:
        return authority.loader(self.genre).authority if self.vouched is None else self.vouched

    @cached_property
    def spans(self) -> list["Span"]:
        bare = prose.without_markup(self.content)
        found = [(start, end, " ".join(bare[start:end].split())) for start, end in splitting.passages(bare)]
        return [Span(self, place, *span) for place, span in enumerate(found)]

    @cached_property
    def vectors(self) -> Array:
        return vectors.of([span.words for span in self.spans])


class Span(NamedTuple):
    """A sentence of a text. `words` is on one line, and has no markup."""

    text: SourceText
    place: int
    start: int
    end: int
    words: str
