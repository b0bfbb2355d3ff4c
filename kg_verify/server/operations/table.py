"""One table of operations: what each takes, what it gives, and how it is done. None takes the name of a file."""

import io
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from kg_verify import api
from kg_verify.api import Graph
from kg_verify.model import (
    Answer,
    Claim,
    Context,
    Decision,
    Explanation,
    Found,
    KgVerifyError,
    Result,
    Ruling,
    Status,
)
from kg_verify.server.operations import uploads

QUERY_SECONDS = 30
QUERY_BYTES = 20 << 20

# Slow work has workers of its own, so that it never holds up a check.
Lane = Literal["quick", "query", "slow"]
Line = Annotated[str, Meta(max_length=100_000)]
Prose = Annotated[str, Meta(max_length=1_000_000)]


class Request(Struct, forbid_unknown_fields=True):
    pass


class References(Request):
    references: Annotated[list[Line], Meta(max_length=10_000, description="Each written out, or a BibTeX entry.")]


class TextRequest(Request):
    text: Prose


class Lookup(Request):
    query: Annotated[Line, Meta(description="A DOI, an arXiv id, a title, a citation, or an entity's name.")]


class Why(Lookup):
    relation: Line | None = None


class Question(Request):
    question: Line
    budget: Annotated[int, Meta(ge=1, le=1_000_000)] = 2000


class GivenSource(Request):
    id: Line
    text: str


class Attribute(TextRequest):
    sources: Annotated[list[GivenSource], Meta(description="With none, the graph's texts.")] = []


class Decide(Request):
    """Give the text of a reference or of a claim."""

    ruling: Ruling
    reference: Line | None = None
    claim: Line | None = None


class DecideShown(Request):
    ruling: Ruling
    result: Result | None = None
    claim: Claim | None = None


class Withdraw(Request):
    id: Line


class Imported(Struct):
    added: int
    problems: list[str]


class Export(Request):
    text: Annotated[str, Meta(description="Decisions as JSON Lines.")]


class Fixed(Struct):
    text: str
    fixed: list[str]
    left: list[Result]


class Query(Request):
    query: Line
    format: str
    graphs: list[str] = []


class Answered(Struct):
    format: str
    body: bytes


def _fix(graph: Graph, request: TextRequest) -> Fixed:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        (file := Path("references.bib")).write_bytes(request.text.encode())
        correction = graph.fix(file)
    return Fixed(correction.after, correction.fixed, correction.left)


def _attribute(graph: Graph, request: Attribute) -> Answer:
    if len(texts := {source.id: source.text for source in request.sources}) < len(request.sources):
        raise KgVerifyError("Two sources have the same id.")
    return api.attribute(request.text, texts) if texts else graph.attribute(request.text)


def _decide(graph: Graph, request: Decide) -> Decision:
    if bool(request.reference) == bool(request.claim):
        raise KgVerifyError("Give either a reference or a claim.")
    shown = (
        graph.claim_whole(request.claim) if request.claim else next(graph.check_references([request.reference or ""]))
    )
    return graph.decide(shown, request.ruling)


def _decide_shown(graph: Graph, request: DecideShown) -> Decision:
    shown = request.result or request.claim
    assert shown
    return graph.decide(shown, request.ruling)


def _sparql(graph: Graph, request: Query) -> Answered:
    output = io.BytesIO()
    limits: dict[str, Any] = {"timeout": QUERY_SECONDS, "limit": QUERY_BYTES}
    return Answered(
        graph.sparql(request.query, output, format=request.format, graphs=request.graphs, **limits), output.getvalue()
    )


class Operation(NamedTuple):
    request: Any
    response: Any
    run: Callable[[Graph, Any], Any]
    # Those with a summary are in the JSON API.
    summary: str = ""
    lane: Lane = "quick"


OPERATIONS = {
    "check": Operation(
        References, list[Result], lambda g, r: list(g.check_references(r.references)), "A verdict for each reference."
    ),
    "fix": Operation(TextRequest, Fixed, _fix, "The corrected text of a .bib file."),
    "find": Operation(Lookup, list[Found], lambda g, r: g.find(r.query), "A work, and its correct BibTeX."),
    "claim": Operation(
        TextRequest, list[Claim], lambda g, r: list(g.claim(r.text)), "A verdict for each sentence, by the graph."
    ),
    "attribute": Operation(Attribute, Answer, _attribute, "The source sentences behind each sentence.", "slow"),
    "why": Operation(
        Why, Explanation, lambda g, r: g.why(r.query, r.relation), "What each source says of a work or an entity."
    ),
    "context": Operation(
        Question, Context, lambda g, r: g.context(r.question, budget=r.budget), "Cited facts to put in a prompt."
    ),
    "status": Operation(Request, Status, lambda g, _: g.status(), "The graph's sources, dates and coverage.", "query"),
    "decide": Operation(Decide, Decision, _decide, "Record that a verdict is right or wrong."),
    "withdraw": Operation(Withdraw, None, lambda g, r: g.withdraw(r.id), "Take a decision back."),
    "decisions": Operation(Request, list[Decision], lambda g, _: g.decisions(), "All decisions, oldest first."),
    "import": Operation(
        Export, Imported, lambda g, r: Imported(*g.import_decisions(r.text)), "Take in exported decisions."
    ),
    "decide-shown": Operation(DecideShown, Decision, _decide_shown),
    "sparql": Operation(Query, Answered, _sparql, lane="query"),
    "check-uploads": Operation(uploads.Uploads, uploads.Checked, uploads.check, lane="slow"),
    "attribute-uploads": Operation(uploads.Uploads, Answer, uploads.attribute, lane="slow"),
}
