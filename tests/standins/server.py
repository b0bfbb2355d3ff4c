"""The HTTP side: one server, with each service under a path of its own."""

import hashlib
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

CHALLENGE = (
    "<!doctype html><html><head><title>Making sure you're not a bot!</title></head><body>anubis_challenge</body></html>"
)


class Request(NamedTuple):
    time: float
    method: str
    service: str
    path: str
    query: dict
    headers: dict
    body: bytes


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()
    # Drops the connection after so many bytes.
    cut: int | None = None


FAULTS = {
    "time-out": lambda request: time.sleep(2) or Reply(""),
    "403": lambda request: Reply("Forbidden", 403),
    "429": lambda request: Reply({"message": "Too Many Requests"}, 429),
    "500": lambda request: Reply("Internal error", 500),
    "503": lambda request: Reply(CHALLENGE, 503),
    "404": lambda request: Reply(CHALLENGE, 404),
    "page": lambda request: Reply(CHALLENGE, headers=(("Content-Type", "text/html"),)),
    "empty": lambda request: Reply(""),
    "other json": lambda request: Reply({"status": "maintenance"}),
    "cut": lambda request: Reply('{"message": {"items": []}}', cut=5),
}


def file(request, data, cut=None):
    """A static file, with ranges."""
    tag = f'"{hashlib.sha1(data).hexdigest()}"'
    if request.headers.get("If-Range") == tag:
        start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(data):
            return Reply("", 416)
        span = f"bytes {start}-{len(data) - 1}/{len(data)}"
        return Reply(data[start:], 206, (("ETag", tag), ("Content-Range", span)), cut)
    return Reply(data, 200, (("ETag", tag),), cut)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        _, service, path = (*url.path.split("/", 2), "")[:3]
        query = dict(parse_qsl(url.query) + parse_qsl(body.decode()))
        request = Request(time.monotonic(), self.command, service, unquote(path), query, dict(self.headers), body)
        self.server.log.append(request)
        reply = self.server.routes.get(service, FAULTS["404"])(request)
        data = reply.body if isinstance(reply.body, bytes | str) else json.dumps(reply.body)
        data = data.encode() if isinstance(data, str) else data
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in (("Content-Length", len(data)), *reply.headers):
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(data[: reply.cut])
        self.close_connection = reply.cut is not None

    do_HEAD = do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a service's name to a function from a request to a reply."""

    block_on_close = False
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.log = {}, []
        self.host = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, address):
        with suppress(ConnectionError):
            raise

    def url(self, path):
        return f"http://{self.host}/{path}"

    def asked(self, service):
        return [request for request in self.log if request.service == service]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
