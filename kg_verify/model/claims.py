"""The verdict on a claim, and its evidence."""

from typing import Literal

from msgspec import Struct

ClaimVerdict = Literal["supported", "refuted", "disputed", "unknown"]

# How a piece of evidence stands to a claim.
Stance = Literal["for", "against", "related"]


class Review(Struct):
    """The decision that settles a verdict. `was` is the verdict without it."""

    id: str
    by: str
    when: str
    reason: str
    was: str


class Evidence(Struct):
    """One statement of one source, as a citation. Several in a row are a path."""

    subject: str
    predicate: str
    object: str
    source: str
    stance: Stance
    document: str
    date: str
    authority: float
    weight: float
    # The IRIs of subject, predicate and object, where they have one.
    iris: list[str | None]
    url: str | None = None
    # For a fact from prose: its sentence, with offsets into the document's text, and how it is said there.
    sentence: str | None = None
    start: int | None = None
    end: int | None = None
    modality: str | None = None
    # When it holds, in ISO 8601 and as precisely as is known. `ended` is for an end whose date is not known.
    valid_from: str | None = None
    valid_until: str | None = None
    point_in_time: str | None = None
    ended: bool = False
    # "preferred" if the source prefers it to its other values, and "best" if it gives only those that it prefers.
    rank: str | None = None
    # Any other qualifiers, as (property, value), and where the source has the fact from.
    qualifiers: list[tuple[str, str]] = []
    references: list[str] = []

    @property
    def time(self) -> str:
        """In words: "from 2000 until 2014"."""
        if self.valid_from and not (self.valid_until or self.ended):
            words = [f"since {self.valid_from}"]
        else:
            ends = {"from": self.valid_from, "until": self.valid_until}
            words = [f"{word} {day}" for word, day in ends.items() if day]
        if self.point_in_time:
            words.append(f"in {self.point_in_time}")
        elif self.ended and not self.valid_until:
            words.append("(ended)" if words else "ended")
        return " ".join(words)

    @property
    def notes(self) -> str:
        """The time, the rank and the other qualifiers, in words."""
        return "; ".join(filter(None, (self.time, self.rank, *(f"{name}: {value}" for name, value in self.qualifiers))))


class ClaimPart(Struct):
    """One thing that a sentence claims, or words that were not understood."""

    text: str
    verdict: ClaimVerdict
    confidence: float
    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    negated: bool = False
    expected: str | None = None
    reason: str = ""
    # What an ambiguous name in it may mean.
    candidates: list[str] = []
    queries: list[str] = []
    evidence: list[Evidence] = []


class Claim(Struct):
    """The verdict on a sentence, or on a row of a file. `problem` says why a row could not be read."""

    key: str
    text: str
    verdict: ClaimVerdict
    confidence: float
    evidence: list[Evidence]
    parts: list[ClaimPart]
    start: int = 0
    end: int = 0
    problem: str | None = None
    review: Review | None = None


class ContextFact(Struct):
    subject: str
    predicate: str
    object: str
    disputed: bool
    sources: list[str]
    # Whether it no longer holds, and its time, rank and other qualifiers in words.
    former: bool = False
    notes: str = ""


class Context(Struct):
    """Facts for a prompt. `left_out` counts those that did not fit."""

    text: str
    facts: list[ContextFact]
    left_out: int
