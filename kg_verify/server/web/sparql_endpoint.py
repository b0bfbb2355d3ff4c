"""The query operation of the SPARQL 1.1 Protocol."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg_verify.api.page_parts import MEDIA_TYPES
from kg_verify.api.request_models import SparqlRequest
from kg_verify.model import KgVerifyError
from kg_verify.server.web import forms

_NAMES = {media.partition(";")[0]: name for name, media in MEDIA_TYPES.items()}


def _formats(accept: str) -> str:
    """The wanted ones first, and then one for each kind of answer."""
    offers = [(part.partition(";")[0].strip(), re.search(r"q=([01](?:\.\d+)?)", part)) for part in accept.split(",")]
    ordered = sorted(offers, key=lambda offer: -float(offer[1][1] if offer[1] else 1))
    return ",".join([*(_NAMES[media] for media, _ in ordered if media in _NAMES), "json", "turtle"])


async def _sparql(request: Request) -> Response:
    given, kind = request.query_params.multi_items(), request.headers.get("content-type", "").partition(";")[0]
    if request.method == "POST" and kind in ("application/sparql-query", "application/sparql-update"):
        given.append((kind.rpartition("-")[2], (await request.body()).decode(errors="replace")))
    elif request.method == "POST":
        async with forms.form(request) as fields:
            given += [(name, value) for name, value in fields.multi_items() if isinstance(value, str)]
    names = [name for name, _ in given]
    if "update" in names:
        raise HTTPException(403, "The endpoint is read-only.")
    if names.count("query") != 1 or "named-graph-uri" in names:
        raise KgVerifyError("Give one `query`, and name any graphs in it, or with `default-graph-uri`.")
    graphs = [value for name, value in given if name == "default-graph-uri"]
    format = _formats(request.headers.get("accept", ""))
    asked = SparqlRequest.parse({"query": dict(given)["query"], "format": format, "graphs": graphs})
    answer = await forms.service(request).call("sparql", asked)
    return Response(answer.body, media_type=MEDIA_TYPES[answer.format])


ROUTES = [Route("/sparql", _sparql, methods=["GET", "POST"])]
