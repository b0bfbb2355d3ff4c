"""Sentences held against the passages of their sources."""

from typing import Literal

from msgspec import Struct

from kg_verify.model.claims import ClaimVerdict, Stance

Tier = Literal["high", "medium", "low"]


def tier(confidence: float) -> Tier:
    return "high" if confidence > 0.8 else "medium" if confidence >= 0.5 else "low"


class Passage(Struct):
    """A sentence of a source, with offsets in characters into the source's text."""

    source: str
    start: int
    end: int
    text: str
    stance: Stance


class Clause(Struct):
    text: str
    verdict: ClaimVerdict
    reason: str = ""


class Citation(Struct):
    """What one source says of a sentence, and how far it can be relied on. `confidence` is the product of `parts`."""

    source: str
    verdict: ClaimVerdict
    confidence: float
    tier: Tier
    parts: dict[str, float]
    # What lowers the confidence most.
    reason: str
    # The sentence's own marker for the source, if it has one.
    marker: str | None = None
    title: str | None = None
    url: str | None = None


class Attribution(Struct):
    """The verdict on a sentence, or on a row of a file, by its sources. `problem` says why a row could not be read."""

    key: str
    text: str
    verdict: ClaimVerdict
    confidence: float
    evidence: list[Passage] = []
    clauses: list[Clause] = []
    citations: list[Citation] = []
    # Where the sentence has markers: the verdict by the cited sources alone, and any other source that does better.
    as_cited: ClaimVerdict | None = None
    better: str | None = None
    # Markers that name no source at hand.
    unresolved: list[str] = []
    start: int = 0
    end: int = 0
    problem: str | None = None

    @property
    def flagged(self) -> bool:
        return self.verdict in ("refuted", "disputed") or self.as_cited not in (None, "supported")


class Answer(Struct):
    """An answer's sentences. `rate` is the share that is supported, and `cited` the answer with citations added."""

    key: str
    sentences: list[Attribution]
    rate: float
    cited: str
    problem: str | None = None
