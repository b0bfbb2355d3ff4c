"""Turns templates into pages."""

import base64
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from kg_verify import api
from kg_verify.api import page_parts
from kg_verify.model import tier
from kg_verify.server.web import drawing

REVIEWER = "kg-verify-reviewer"


@cache
def _templates() -> jinja2.Environment:
    made = page_parts.templates(jinja2.PackageLoader(__package__))
    made.globals.update(drawing=drawing, fields=list(api.FIELDS))
    made.globals.update(subject_of=api.subject_of, text_of=api.text_of, tier=tier)
    made.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return made


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    common = {
        "path": request.url.path,
        "reviewer": unquote(request.cookies.get(REVIEWER, "")),
        **request.app.state.facts,
    }
    return HTMLResponse(_templates().get_template(template).render(common | values).encode(errors="replace"), status)


def download(content: bytes | str, name: str, kind: str) -> Response:
    return Response(
        content,
        media_type=kind,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"},
    )


async def _style(_: Request) -> Response:
    return Response(_templates().get_template("app.css").render(), media_type="text/css")


ROUTES = [Route("/style.css", _style)]
