"""The pages that look into the graph."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg_verify.api.request_models import EmptyRequest, SparqlRequest, WhyRequest
from kg_verify.model import KgVerifyError
from kg_verify.server.web import forms
from kg_verify.server.web.rendering import page

_MOST_ROWS = 1000
EXAMPLES = {
    "Some titles": "SELECT ?title ?year {\n  ?record dcterms:title ?title ; kgv:year ?year .\n}\nLIMIT 20",
    "Works of one year": "SELECT ?title {\n  ?record kgv:year 2017 ; dcterms:title ?title .\n}\nLIMIT 20",
    "Sources and dates": "SELECT ?source ?date {\n"
    "  ?snapshot kgv:asOf ?date ; prov:wasAttributedTo/rdfs:label ?source .\n}",
    "Loaded facts": "SELECT ?subject ?property ?value {\n  ?document kgv:voice ?voice .\n"
    "  GRAPH ?document { ?subject ?property ?value }\n}\nLIMIT 20",
}


async def _why(request: Request) -> Response:
    query = request.query_params.get("q", "").strip()
    found = query and await forms.service(request).call("why", WhyRequest.parse({"query": query}))
    return page(request, "why.html", query=query, found=found)


async def _graph(request: Request) -> Response:
    return page(request, "graph.html", held=await forms.service(request).call("status", EmptyRequest()))


async def _query(request: Request) -> Response:
    async with forms.form(request) as fields:
        query = forms.field(fields, "query") or EXAMPLES.get(request.query_params.get("example", ""), "")
    rows = triples = problem = None
    try:
        if query:
            asked = SparqlRequest.parse({"query": query, "format": "json,turtle"})
            answer = await forms.service(request).call("sparql", asked)
            rows, triples = (
                (msgspec.json.decode(answer.body), None) if answer.format == "json" else (None, answer.body.decode())
            )
    except KgVerifyError as error:
        problem = str(error)
    values = {"query": query, "table": rows, "triples": triples, "problem": problem, "most": _MOST_ROWS}
    return page(request, "query.html", 400 if problem else 200, examples=EXAMPLES, **values)


ROUTES = [Route("/why", _why), Route("/graph", _graph), Route("/query", _query, methods=["GET", "POST"])]
