"""Keeps out other sites' pages, and where there is a token, everyone without it."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "kg-verify-token"
_LOOPBACK = re.compile(r"(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?", re.I)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:;"
    " form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), (self._token or "").encode())

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        # Another site's name may have been made to lead here.
        if not self._token and not _LOOPBACK.fullmatch(host):
            return JSONResponse({"error": "The Host is not this machine."}, 403)
        foreign = headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}")
        # A link to the first page does nothing, so it may come from anywhere.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and request.scope["path"] != "/"
        if foreign or embedded:
            return JSONResponse({"error": "The request came from another site."}, 403)
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        if not self._token or self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE)):
            return None
        if not self._is_token(request.query_params.get("token")):
            message = "Open /?token=… once, or send the token as `Authorization: Bearer …`."
            return JSONResponse({"error": message}, 401, {"WWW-Authenticate": "Bearer"})
        response = RedirectResponse("/", 303)
        response.set_cookie(
            _COOKIE, self._token, httponly=True, samesite="lax", secure=request.scope["scheme"] == "https"
        )
        return response

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)
