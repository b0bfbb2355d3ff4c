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


class Context(Struct):
    """Facts for a prompt. `left_out` counts those that did not fit."""

    text: str
    facts: list[ContextFact]
    left_out: int
