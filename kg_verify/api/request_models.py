"""What a program or an agent may send over HTTP or MCP. None of it names a file."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from kg_verify.files.validation import Written
from kg_verify.language.statements import Statement
from kg_verify.model import ClaimVerdict, Ruling, Verdict
from kg_verify.verify.claims.given_statements import WithStatements

Line = Annotated[str, Field(max_length=100_000)]
Text = Annotated[str, Field(max_length=1_000_000)]
Statements = list[Statement]


class EmptyRequest(Written):
    pass


class CheckRequest(Written):
    references: list[Line] = Field(max_length=10_000, description="Each written out, or a BibTeX entry.")


class TextRequest(Written):
    text: Text


class ClaimRequest(WithStatements):
    """Give a text, or statements."""

    text: Text | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is not None) == bool(self.statements):
            raise ValueError("give either `text` or `statements`")
        return self


class FixRequest(TextRequest):
    only: list[Line] = Field(default=[], description="The keys of the entries that may change. With none, all may.")
    upgrade: bool = Field(default=False, description="Replace preprints by their publications.")
    add_ids: bool = Field(default=False, description="Add DOIs to verified entries.")


class FindRequest(Written):
    query: Line = Field(description="A DOI, an arXiv id, a title, a citation, or an entity's name.")


class WhyRequest(FindRequest):
    relation: Line | None = None


class PathRequest(Written):
    start: Line = Field(description="A name, an IRI, a DOI or a title.")
    end: Line
    hops: int = Field(default=4, ge=1, le=8)
    limit: int = Field(default=3, ge=1, le=100)


class ContextRequest(Written):
    question: Line
    budget: int = Field(default=2000, ge=1, le=1_000_000)


class GivenSource(Written):
    id: Line
    text: str


class AttributeRequest(TextRequest):
    sources: list[GivenSource] = Field(default=[], description="With none, the graph's texts.")


class GivenRuling(Written):
    """What a person says of a verdict. A wrong one is reversed, unless `verdict` says what it should be."""

    right: bool
    reason: str
    by: str
    verdict: Literal[Verdict, ClaimVerdict] | None = None
    values: dict[str, str] = Field(default={})
    record: str | None = None

    def as_ruling(self) -> Ruling:
        return Ruling(**self.model_dump())


class DecideRequest(WithStatements):
    """Give the text of a reference or of a claim, or a claim's statements."""

    ruling: GivenRuling
    reference: Line | None = None
    claim: Line | None = None


class WithdrawRequest(Written):
    id: Line


class ImportRequest(Written):
    text: str = Field(description="Decisions as JSON Lines.")


class SparqlRequest(Written):
    query: Line
    format: str
    graphs: list[str] = Field(default=[])
