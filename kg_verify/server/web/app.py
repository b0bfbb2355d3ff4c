"""Builds the web application, and serves it on a socket."""

import ipaddress
import re
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kg_verify.model import KgVerifyError, unexpected
from kg_verify.server.operations.pool import Busy, OperationPool
from kg_verify.server.web import check_pages, explore_pages, json_api, rendering, review_pages, sparql_endpoint
from kg_verify.server.web.forms import MOST_BYTES
from kg_verify.server.web.guard import Guard
from kg_verify.server.web.jobs import PageJobs


@contextmanager
def listening(host: str, port: int, token: str | None) -> Iterator[tuple[socket.socket, str]]:
    """A socket, and the address of its page."""
    if token is not None and not re.fullmatch(r"[\w.~-]{16,}", token, re.ASCII):
        raise KgVerifyError("A token is 16 or more letters, digits and dashes.")
    try:
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not ipaddress.ip_address(place[0]).is_loopback and not token:
            raise KgVerifyError(f"Others can reach {host}. Set KG_VERIFY_TOKEN to a secret that they have to bring.")
        bound = socket.create_server(place, family=family)
    except OSError as error:
        raise KgVerifyError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    with bound:
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield bound, f"http://{f'[{host}]' if ':' in host else host}:{bound.getsockname()[1]}/"


async def _failed(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, KgVerifyError):
        status, message = 503 if isinstance(error, Busy) else 400, str(error)
    else:  # The server also logs it.
        status, message = 500, unexpected(error)
    if request.url.path.startswith(("/api/", "/sparql")):
        return JSONResponse({"error": message.encode(errors="replace").decode()}, status, headers)
    return rendering.page(request, "error.html", status, message=message)


def run(
    service: OperationPool, bound: socket.socket, token: str | None, ready: Callable[[], None], **facts: bool
) -> None:
    jobs = PageJobs(service)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        ready()
        yield
        await jobs.close()

    app = Starlette(
        routes=[
            *check_pages.ROUTES,
            *explore_pages.ROUTES,
            *review_pages.ROUTES,
            *json_api.ROUTES,
            *sparql_endpoint.ROUTES,
            *rendering.ROUTES,
        ],
        middleware=[Middleware(Guard, token), Middleware(RequestBodyLimitMiddleware, MOST_BYTES)],
        exception_handlers={KgVerifyError: _failed, HTTPException: _failed, Exception: _failed},
        lifespan=lifespan,
    )
    app.state.service, app.state.jobs, app.state.facts = service, jobs, facts
    # Addresses hold what people look up, so they are not logged.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=3
    )
    # The server raises the signal again when it has stopped, and the caller still has to clean up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([bound])
