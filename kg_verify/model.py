"""The values that pass between the layers, and out through the public API."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

Verdict = Literal["verified", "mismatch", "not_found", "retracted", "unverifiable"]
FLAGGED: frozenset[Verdict] = frozenset({"mismatch", "not_found", "retracted"})

# error: does not look like a slip of the pen; warning: a slip; note: not charged to the author.
Severity = Literal["error", "warning", "note"]

WorkType = Literal[
    "article", "paper", "chapter", "book", "proceedings", "thesis", "report", "preprint", "dataset", "other"
]
NoticeKind = Literal["retraction", "withdrawal", "concern", "correction", "reinstatement"]

ClaimVerdict = Literal["supported", "refuted", "disputed", "unknown"]
# How a piece of evidence stands to a claim.
Stance = Literal["for", "against", "related"]
Tier = Literal["high", "medium", "low"]

# Hears of how much is done, how much there is in all if that is known, and what is done in words.
Progress = Callable[[int, int | None, str], None]

# Ends an author list that is known to be cut short, as in BibTeX.
OTHERS = "others"


def tier(confidence: float) -> Tier:
    return "high" if confidence > 0.8 else "medium" if confidence >= 0.5 else "low"


class KgVerifyError(Exception):
    """A failure that the user can act on. The message is complete without a traceback."""


class Venue(Struct, frozen=True, cache_hash=True):
    """A journal, conference or book, as one source names it."""

    name: str
    aliases: tuple[str, ...] = ()
    issns: tuple[str, ...] = ()


class Notice(Struct, frozen=True, order=True):
    """An editorial event. The date is ISO 8601, or empty where the source gives none."""

    date: str
    kind: NoticeKind
    doi: str = ""


class Record(Struct, gc=False):
    """One source's statement about a work. Names are "Family, Given", or as printed; a group's is in braces."""

    id: str
    type: WorkType = "other"
    title: str = ""
    other_titles: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    year: int | None = None
    other_years: tuple[int, ...] = ()
    venue: Venue | None = None
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    url: str = ""
    revisions: int | None = None
    # Identifiers, such as "doi:10.1/x", of what the source calls other versions of the work.
    versions: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    cites: tuple[str, ...] = ()
    abstract: str = ""
    modified: str = ""
    # The IRI of the snapshot that the record came in; set when it is read from the graph.
    snapshot: str = ""

    @property
    def people(self) -> tuple[str, ...]:
        """Whom a citation of the work names first."""
        return self.authors or self.editors


class Deleted(Struct):
    """A source's word that it no longer has the record with this id."""

    id: str
    date: str = ""


class Snapshot(Struct, frozen=True):
    """One source's records as of one day."""

    source: str
    loader: str
    file: str
    date: str
    retrieved: str
    # Set where the user vouched for the source; otherwise the ontology's figure for the loader holds.
    authority: float | None = None
    # dump: all that the source has, which a refresh can bring up to date; live: replies to look-ups.
    kind: Literal["file", "dump", "live"] = "file"
    # Tells the data from other data: the source's name for it, or a fingerprint of the files.
    release: str = ""
    # The options that it was loaded with, as a JSON array.
    selection: str = ""
    # Authority by field, or for "all", where `learn` has changed it.
    learned: tuple[tuple[str, float], ...] = ()


class Coverage(Struct, frozen=True):
    """The fact that a source lists a venue's year in full."""

    source: str
    venue: str
    year: int
    records: int
    date: str
    snapshot: str
    # Set if all the DOIs among those records have one prefix.
    doi_prefix: str | None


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
    venue: str | None = None
    volume: str | None = None
    pages: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    pmid: str | None = None
    url: str | None = None
    remarks: list[str] = []
    problem: str | None = None


class Source(Struct, frozen=True):
    """Where a statement can be seen."""

    name: str
    record: str
    url: str | None
    date: str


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


class Review(Struct):
    """The decision that settles a verdict. `was` is the verdict without it."""

    id: str
    by: str
    when: str
    reason: str
    was: str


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


class Statement(Struct):
    """What one record says of one field, and what that weighs."""

    value: str
    source: Source
    authority: float
    weight: float


class Alternative(Struct):
    """Statements that give the same value, in whatever spelling."""

    value: str
    weight: float
    credible: bool
    statements: list[Statement]


class Link(Struct, frozen=True):
    """Why two records are taken to describe one work."""

    start: str
    end: str
    reason: str
    confidence: float


class VersionProvenance(Struct):
    """One version of a work, with each field's values, the winner first."""

    work: Work
    fields: dict[str, list[Alternative]]


class Provenance(Struct):
    """All that the graph says of one work."""

    versions: list[VersionProvenance]
    links: list[Link]
    notices: list[Finding]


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


class Ruling(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a person says of a verdict. A wrong one is reversed, unless `verdict` says what it should be."""

    right: bool
    reason: str
    by: str
    verdict: Verdict | ClaimVerdict | None = None
    # For a reference: the right values of fields, and an identifier or the title of the right record.
    values: dict[str, str] = {}
    record: str | None = None


class Decision(Struct):
    """A ruling as it is stored, with the result or the claim that was shown."""

    id: str
    when: str
    ruling: Ruling
    verdict: Verdict | ClaimVerdict
    result: Result | None = None
    claim: Claim | None = None
    # The record that the ruling names.
    work: Work | None = None
    withdrawn: str | None = None

    @property
    def shown(self) -> Result | Claim:
        shown = self.result or self.claim
        assert shown
        return shown


class Weights(Struct):
    """What `learn` has adopted."""

    # By source, and then by field or "all".
    authority: dict[str, dict[str, float]] = {}
    # What is added to the log-odds of a confidence, by verdict.
    calibration: dict[str, float] = {}


class Change(Struct):
    text: str
    before: str
    after: str
    decided: str


class Learned(Struct):
    """What `learn` found. Errors are counted on decisions left out of the fit, and an open verdict as half of one."""

    decisions: int
    errors_before: float
    errors_after: float
    weights: Weights
    changes: list[Change]
    better: bool
    adopted: bool
    reason: str


class Found(Struct):
    """A version of a work, and its BibTeX entry."""

    work: Work
    bibtex: str
    notices: list[Finding]


class EntityValue(Struct):
    value: str
    standing: Literal["resolved", "disputed", "outweighed", "weak"]
    weight: float
    evidence: list[Evidence]


class EntityProvenance(Struct):
    """All that the graph says of one entity, with each relation's values, the winner first."""

    name: str
    iris: list[str]
    properties: dict[str, list[EntityValue]]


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


class Explanation(Struct):
    """The answer to `why`. A whole citation also gets its result, and the log-odds that make up its confidence."""

    works: list[Provenance]
    result: Result | None = None
    log_odds: dict[str, float] = {}
    entities: list[EntityProvenance] = []


class Correction(Struct):
    """A .bib file before and after `fix`. `left` has the flagged entries that the evidence does not settle."""

    path: str
    encoding: str
    before: str
    after: str
    fixed: list[str]
    left: list[Result]


class Skipped(Struct):
    """A record or file that a load left out."""

    place: str
    reason: str


class LoadReport(Struct):
    """What a load did. `skipped` locates the first of the `malformed` records."""

    added: int = 0
    replaced: int = 0
    removed: int = 0
    unchanged: int = 0
    outdated: int = 0
    filtered: int = 0
    not_works: int = 0
    malformed: int = 0
    covered: int = 0
    documents: int = 0
    facts: int = 0
    # Statements in prose that are negated, hedged or reported, and so are kept but are not facts.
    unasserted: int = 0
    sources: list[str] = []
    skipped: list[Skipped] = []
    passed_over: list[str] = []
    # Whether it went on from where an interrupted load had got to.
    resumed: bool = False


class Plan(Struct):
    """What a refresh is about to fetch. Sizes are in bytes, and None where the source does not say."""

    source: str
    date: str
    parts: int
    download: int | None
    disk: int | None
    free: int


class Estimate(Struct):
    """What an online check is about to ask: at least so many requests, in so long as the services' limits allow."""

    references: int
    requests: int
    least_seconds: int
    most_seconds: int


class Refreshed(Struct):
    """How the refresh of one source ended. `report` is set for `refreshed`, and `reason` for `skipped` and `failed`."""

    source: str
    outcome: Literal["refreshed", "current", "planned", "skipped", "failed"]
    date: str | None = None
    plan: Plan | None = None
    report: LoadReport | None = None
    reason: str | None = None


class SourceStatus(Struct):
    """What the graph holds from one source."""

    name: str
    records: int
    snapshots: list[Snapshot]
    coverage: list[Coverage]
    documents: int


class Status(Struct):
    """What the graph holds. `path` is None for the sample."""

    path: str | None
    records: int
    sources: list[SourceStatus]
    decisions: int = 0
    # In a shared graph: the sources whose coverage does not count, since a write to them has not finished.
    unfinished: list[str] = []


class Mirrored(Struct):
    """How many nodes a mirror gained, changed and lost. `kept` were to go, but have relationships of the user's."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    kept: int = 0
