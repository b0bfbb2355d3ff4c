"""One table of operations: what each takes, what it gives, and how it is done."""

import io
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from kg_verify import api
from kg_verify.api import Graph
from kg_verify.api.request_models import (
    AttributeRequest,
    CheckRequest,
    ClaimRequest,
    ContextRequest,
    DecideRequest,
    EmptyRequest,
    FindRequest,
    FixRequest,
    ImportRequest,
    PathRequest,
    SparqlRequest,
    WhyRequest,
    WithdrawRequest,
)
from kg_verify.model import (
    Answer,
    Claim,
    Connection,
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


class DecideShown(NamedTuple):
    """A ruling on a result that a page of ours has shown."""

    shown: Result | Claim
    ruling: Ruling


class Imported(Struct):
    added: int
    problems: list[str]


class Fixed(Struct):
    text: str
    fixed: list[str]
    left: list[Result]
    reasons: list[str]
    upgraded: list[str]
    with_ids: list[str]


class Answered(Struct):
    format: str
    body: bytes


def _fix(graph: Graph, request: FixRequest) -> Fixed:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        (file := Path("references.bib")).write_bytes(request.text.encode())
        done = graph.fix(file, only=request.only, upgrade=request.upgrade, add_ids=request.add_ids)
    return Fixed(done.after, done.fixed, done.left, done.reasons, done.upgraded, done.with_ids)


def _attribute(graph: Graph, request: AttributeRequest) -> Answer:
    if len(texts := {source.id: source.text for source in request.sources}) < len(request.sources):
        raise KgVerifyError("Two sources have the same id.")
    return api.attribute(request.text, texts) if texts else graph.attribute(request.text)


def _decide(graph: Graph, request: DecideRequest) -> Decision:
    if sum(map(bool, (request.reference, request.claim, request.statements))) != 1:
        raise KgVerifyError("Give either a reference or a claim, as a text or as statements.")
    claim = request.claim or request.statements
    shown = graph.claim_whole(claim) if claim else next(graph.check_references([request.reference or ""]))
    return graph.decide(shown, request.ruling.as_ruling())


def _sparql(graph: Graph, request: SparqlRequest) -> Answered:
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
        CheckRequest, list[Result], lambda g, r: list(g.check_references(r.references)), "A verdict for each reference."
    ),
    "fix": Operation(FixRequest, Fixed, _fix, "The corrected text of a BibTeX, RIS or CSL-JSON file."),
    "cite": Operation(FindRequest, Found, lambda g, r: g.cite(r.query), "A checked entry for one work."),
    "find": Operation(FindRequest, list[Found], lambda g, r: g.find(r.query), "A work, and its correct BibTeX."),
    "claim": Operation(
        ClaimRequest,
        list[Claim],
        lambda g, r: list(g.claim(r.statements or r.text)),
        "A verdict by the graph for each sentence, or one for statements.",
    ),
    "attribute": Operation(AttributeRequest, Answer, _attribute, "The source sentences behind each sentence.", "slow"),
    "why": Operation(
        WhyRequest,
        Explanation,
        lambda g, r: g.why(r.query, r.relation),
        "What each source says of a work or an entity.",
    ),
    "context": Operation(
        ContextRequest, Context, lambda g, r: g.context(r.question, budget=r.budget), "Cited facts to put in a prompt."
    ),
    "path": Operation(
        PathRequest,
        Connection,
        lambda g, r: g.path(r.start, r.end, hops=r.hops, limit=r.limit),
        "The shortest paths between two things, with the sources of each step.",
        "query",
    ),
    "status": Operation(
        EmptyRequest, Status, lambda g, _: g.status(), "The graph's sources, dates and coverage.", "query"
    ),
    "decide": Operation(DecideRequest, Decision, _decide, "Record that a verdict is right or wrong."),
    "withdraw": Operation(WithdrawRequest, None, lambda g, r: g.withdraw(r.id), "Take a decision back."),
    "decisions": Operation(EmptyRequest, list[Decision], lambda g, _: g.decisions(), "All decisions, oldest first."),
    "import": Operation(
        ImportRequest, Imported, lambda g, r: Imported(*g.import_decisions(r.text)), "Take in exported decisions."
    ),
    "decide-shown": Operation(DecideShown, Decision, lambda g, r: g.decide(r.shown, r.ruling)),
    "sparql": Operation(SparqlRequest, Answered, _sparql, lane="query"),
    "check-uploads": Operation(uploads.Uploads, uploads.Checked, uploads.check, lane="slow"),
    "attribute-uploads": Operation(uploads.Uploads, Answer, uploads.attribute, lane="slow"),
}
