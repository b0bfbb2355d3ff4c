"""The verdict on a claim, and its evidence."""

from typing import Any, Literal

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
    """The verdict on a sentence, or on a row of a file. `problem` says why it could not be checked."""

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
    # The words that no part accounts for, or the whole text if none of it was understood.
    unchecked: list[str] = []
    # Why it claims nothing: "greeting", "heading", "question", "opinion" or "code". Its verdict is then `unknown`.
    no_claim: str = ""
    # The heading or the outer bullet that it stands under.
    heading: str = ""
    # The statements that were given in place of a text.
    statements: list[dict[str, Any]] = []

    @property
    def tally(self) -> str:
        """Such as "3 of 4 parts supported". It is empty where there is only one."""
        supported = sum(part.verdict == "supported" for part in self.parts)
        return f"{supported} of {len(self.parts)} parts supported" if len(self.parts) > 1 else ""

    @property
    def read_parts(self) -> list[ClaimPart]:
        """Without those that `unchecked` says all about."""
        if len(self.parts) == 1:
            return self.parts
        return [part for part in self.parts if part.relation or part.evidence or part.text not in self.unchecked]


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
