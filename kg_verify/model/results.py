"""A reference, and the verdict on it."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType, field

from kg_verify.model.attributions import Attribution
from kg_verify.model.claims import Review
from kg_verify.model.gaps import Gaps
from kg_verify.model.records import Source, WorkType

Verdict = Literal["verified", "mismatch", "not_found", "retracted", "unverifiable"]
FLAGGED: frozenset[Verdict] = frozenset({"mismatch", "not_found", "retracted"})
# From this confidence of OCR on, words are as they stand on the page but for a letter here and there.
OCR_SURE = 0.8

# error: does not look like a slip of the pen; warning: a slip; note: not charged to the author.
Severity = Literal["error", "warning", "note"]


class Reference(Struct):
    """A citation as it was written. `problem` says why it could not be read."""

    file: str = ""
    key: str = ""
    line: int | None = None
    # In a PDF or a picture: the page, from 1, and left, top, right and bottom as shares of it.
    page: int | None = None
    box: tuple[float, float, float, float] | None = None
    # Where the text was recognised from a picture: the least confidence in any of its words, from 0 to 1.
    ocr: float | None = None
    raw: str = ""
    # None for free text, whose fields are a reading that the judge may revise.
    type: WorkType | None = None
    title: str | None = None
    authors: list[str] = []
    year: int | None = None
    # What stands for the year where none could be read: "in press", "20116".
    unread_year: str | None = None
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    article_number: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    url: str | None = None
    # Fields such as `note`, `howpublished` and `publisher`, by their names in BibTeX.
    other_fields: dict[str, str] = {}
    remarks: list[str] = []
    problem: str | None = None
    # The encoding of its file, where that was a guess. Its letters outside ASCII may then be misread.
    guessed_encoding: str | UnsetType = UNSET


class Finding(Struct):
    """One thing to say of one field. The codes are listed in docs/verdicts.md."""

    field: str
    code: str
    severity: Severity
    message: str
    cited: str | None = None
    expected: str | None = None
    sources: list[Source] = []


class Work(Struct):
    """The resolved values of one version of a work."""

    type: WorkType
    title: str | None
    authors: list[str]
    year: int | None
    venue: str | None
    volume: str | None
    pages: str | None
    doi: str | None
    arxiv: str | None
    pmid: str | None
    sources: list[Source]
    # It has a default because older stored decisions lack it.
    issue: str | None = None


class MatchReason(Struct, frozen=True):
    """The rule by which the nearest work was taken for the cited one, or for another."""

    rule: str
    same_work: bool
    reason: str


class Result(Struct):
    """The verdict on one reference."""

    file: str
    key: str
    verdict: Verdict
    confidence: float
    reference: Reference
    work: Work | None
    findings: list[Finding]
    compared: list[str]
    not_compared: list[str]
    features: dict[str, float]
    # The reason, where the project's configuration accepts the entry as it is.
    accepted: str | None = None
    # On request: each sentence that cites the work, held against the work's text.
    support: list[Attribution] = []
    review: Review | None = None
    # None if the graph has no work that resembles the reference.
    match: MatchReason | None = None

    @property
    def flagged(self) -> bool:
        contradicted = any(sentence.verdict == "refuted" for sentence in self.support)
        return (self.verdict in FLAGGED or contradicted) and self.accepted is None


class Paper(Struct):
    """One input of a batch: its references and, if they were checked, their results; or why it could not be read."""

    file: str
    references: list[Reference] = []
    results: list[Result] = []
    error: str | None = None
    # Whether it is a file in a folder that is no kind of paper or list.
    passed_over: bool = False
    # Its running text, where its citing sentences are wanted.
    text: str = ""
    # Why its list looks longer than what was read, and where reading stopped.
    shortfall: str | None = None
    # What there is to say of the list as a whole, such as a citation that has no entry.
    notes: list[str] = []
    gaps: Gaps = field(default_factory=Gaps)

    def all_references(self) -> list[Reference]:
        """Its references, whether they have been checked or not."""
        return self.references or [result.reference for result in self.results]

    def unread_rest(self) -> list[Reference]:
        """The shortfall as an unreadable reference, for callers who see references and no papers."""
        return [Reference(self.file, "rest", problem=self.shortfall)] if self.shortfall else []


class Estimate(Struct):
    """What an online check is about to ask: at least so many requests, in so long as the services' limits allow."""

    references: int
    requests: int
    least_seconds: int
    most_seconds: int
