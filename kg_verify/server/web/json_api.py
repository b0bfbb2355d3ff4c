"""The operations as JSON over HTTP, and their OpenAPI description."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg_verify.model import Claim, KgVerifyError, Paper, Result
from kg_verify.server.operations import table
from kg_verify.server.operations.table import OPERATIONS
from kg_verify.server.web import forms

_JSON = "application/json"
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
    return "GET" if _PUBLIC[name].request is table.Request else "POST"


def _handler(name: str) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        try:
            asked = msgspec.json.decode(
                await request.body() if request.method == "POST" else b"{}", type=_PUBLIC[name].request
            )
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise KgVerifyError(f"{error}.") from error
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


@cache
def _description() -> dict[str, Any]:
    rows: list[tuple[str, str, Any, Any]] = [
        *(
            (name, one.summary, one.request if _method(name) == "POST" else None, one.response)
            for name, one in _PUBLIC.items()
        ),
        ("papers", "Verdicts for papers, lists and archives.", _FILES, list[Paper]),
        (
            "queue",
            "The disputed and low-confidence results that this server has given, and nobody has decided.",
            None,
            Waiting,
        ),
    ]
    kinds = [Failure, *(kind for row in rows for kind in row[2:] if kind is not _FILES)]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")

    def content(kind: Any) -> dict[str, Any]:
        media, schema = ("multipart/form-data", kind) if kind is _FILES else (_JSON, schemas[kinds.index(kind)])
        return {"content": {media: {"schema": schema}}}

    paths = {}
    for name, summary, asked, given in rows:
        responses = {
            "200": {"description": summary, **content(given)},
            "default": {"description": "Why not.", **content(Failure)},
        }
        body = {"requestBody": {"required": True, **content(asked)}} if asked else {}
        paths[f"/api/{name}"] = {
            "post" if asked else "get": {"operationId": name, "summary": summary, "responses": responses, **body}
        }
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
