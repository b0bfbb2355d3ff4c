"""The operations as JSON over HTTP, and their OpenAPI description."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from pydantic.json_schema import models_json_schema
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg_verify.api.request_models import EmptyRequest
from kg_verify.model import Claim, Paper, Result
from kg_verify.server.operations.table import OPERATIONS
from kg_verify.server.web import forms

_JSON = "application/json"
_COMPONENTS = "#/components/schemas/"
_PUBLIC = {name: operation for name, operation in OPERATIONS.items() if operation.summary}
_FILES = {
    "type": "object",
    "properties": {"files": {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}},
    "required": ["files"],
}


class Waiting(msgspec.Struct):
    """The least sure first."""

    references: list[Result]
    claims: list[Claim]


class Failure(msgspec.Struct):
    error: str


def _reply(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type=_JSON)


def _method(name: str) -> str:
    return "GET" if _PUBLIC[name].request is EmptyRequest else "POST"


def _handler(name: str) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        asked = _PUBLIC[name].request.parse(await request.body() if request.method == "POST" else {})
        return Response(await forms.service(request).json(name, asked), media_type=_JSON)

    return handle


async def _papers(request: Request) -> Response:
    async with forms.form(request) as fields:
        folder, given = await forms.saved(fields, "")
    with folder:
        return _reply((await forms.service(request).call("check-uploads", given)).papers)


async def _queue(request: Request) -> Response:
    waiting = forms.service(request).queue.listed()
    return _reply(
        Waiting([one for one in waiting if isinstance(one, Result)], [one for one in waiting if isinstance(one, Claim)])
    )


def _schemas() -> tuple[dict[Any, Any], dict[str, Any]]:
    """The schema of each type of request and reply, and the components that those refer to."""
    requests = list(dict.fromkeys(operation.request for operation in _PUBLIC.values()))
    replies = [Failure, Waiting, list[Paper], *(operation.response for operation in _PUBLIC.values())]
    of_requests, defined = models_json_schema(
        [(kind, "validation") for kind in requests], ref_template=_COMPONENTS + "{model}"
    )
    of_replies, components = msgspec.json.schema_components(replies, ref_template=_COMPONENTS + "{name}")
    schemas = {kind: schema for (kind, _), schema in of_requests.items()} | dict(zip(replies, of_replies, strict=True))
    return schemas, components | defined["$defs"]


@cache
def _description() -> dict[str, Any]:
    schemas, components = _schemas()

    def in_json(kind: Any) -> dict[str, Any]:
        return {_JSON: {"schema": schemas[kind]}}

    def path(name: str, summary: str, body: dict[str, Any] | None, reply: Any) -> dict[str, Any]:
        responses = {
            "200": {"description": summary, "content": in_json(reply)},
            "413": {"description": "The body is too large.", "content": {"text/plain": {}, **in_json(Failure)}},
            "default": {"description": "Why not.", "content": in_json(Failure)},
        }
        operation = {"operationId": name, "summary": summary, "responses": responses}
        return (
            {"post": operation | {"requestBody": {"required": True, "content": body}}} if body else {"get": operation}
        )

    paths = {
        f"/api/{name}": path(name, one.summary, in_json(one.request) if _method(name) == "POST" else None, one.response)
        for name, one in _PUBLIC.items()
    }
    files = {"multipart/form-data": {"schema": _FILES}}
    paths["/api/papers"] = path("papers", "Verdicts for papers, lists and archives.", files, list[Paper])
    waiting = "The disputed and low-confidence results that this server has given, and nobody has decided."
    paths["/api/queue"] = path("queue", waiting, None, Waiting)
    return {
        "openapi": "3.1.0",
        "info": {"title": "kg-verify", "version": version("kg-verify")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{}, {"token": []}],
    }


async def _openapi(_: Request) -> Response:
    return _reply(_description())


ROUTES = [
    *(Route(f"/api/{name}", _handler(name), methods=[_method(name)]) for name in _PUBLIC),
    Route("/api/papers", _papers, methods=["POST"]),
    Route("/api/queue", _queue),
    Route("/openapi.json", _openapi),
]
