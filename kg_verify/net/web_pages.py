"""Fetches an address that a document or a search result gave, which must not lead into the user's own network."""

import http.client
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit, urlunsplit

import requests
import urllib3

from kg_verify.net.client import Client, user_agent
from kg_verify.net.endpoints import Unavailable
from kg_verify.net.settings import Settings

# A page's metadata is in its head, so the rest is left unread.
MAX_BYTES = 1 << 20
_REDIRECTS = 5
_NAT64 = ip_network("64:ff9b::/96")


class Page(NamedTuple):
    url: str
    body: bytes
    encoding: str | None


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These stand for an IPv4 address.
        inner = ip_address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if inner:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _connect(host: str, port: int, settings: Settings, timeout: float) -> socket.socket:
    """Connects to an address that was checked, since a name may give another the second time that it is resolved."""
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if f"{host}:{port}" not in settings.trusted_hosts and not all(map(is_public, addresses)):
        raise Unavailable(host, "its address is not a public one, so it was not fetched")
    return socket.create_connection((min(addresses, key=lambda address: ":" in address), port), timeout)


def _cut(watched: socket.socket) -> None:
    with suppress(OSError):
        watched.shutdown(socket.SHUT_RDWR)


def _get(url: str, accept: str, settings: Settings, deadline: float) -> Page | str | None:
    """The page, or where it has moved to, or None if there is none."""
    parts = urlsplit(urllib3.util.parse_url(url).url)
    host, secure = parts.hostname or "", parts.scheme == "https"
    if not host or parts.scheme not in ("http", "https"):
        return None
    port, left = parts.port or (443 if secure else 80), max(deadline - time.monotonic(), 0.001)
    with closing(http.client.HTTPConnection(host, port)) as connection:
        connection.default_port = 443 if secure else 80
        connection.sock = _connect(host, port, settings, left)
        # A socket's own timeout starts again with each byte.
        with connection.sock.dup() as watched:
            timer = threading.Timer(left, _cut, (watched,))
            timer.start()
            try:
                if secure:
                    context = ssl.create_default_context(cafile=requests.utils.DEFAULT_CA_BUNDLE_PATH)
                    connection.sock = context.wrap_socket(connection.sock, server_hostname=host)
                target = urlunsplit(("", "", parts.path or "/", parts.query, ""))
                connection.request("GET", target, headers={"User-Agent": user_agent(), "Accept": accept})
                with connection.getresponse() as reply:
                    if reply.status in (301, 302, 303, 307, 308):
                        return urljoin(url, reply.headers.get("Location", ""))
                    if reply.status not in (200, 404, 410):
                        raise Unavailable(host, f"it answered with status {reply.status}")
                    wanted = reply.status == 200 and reply.headers.get_content_maintype() in ("text", "application")
                    page = Page(url, reply.read(MAX_BYTES), reply.headers.get_content_charset()) if wanted else None
            finally:
                timer.cancel()
    if time.monotonic() > deadline:
        raise TimeoutError
    return page


def fetch(url: str, client: Client, accept: str = "text/html") -> Page | None:
    """The start of a page, or None if there is no such page. The user's address and keys are not sent."""
    client.wait()
    deadline, host = time.monotonic() + client.settings.timeout, ""
    try:
        for _ in range(_REDIRECTS + 1):
            if (host := urlsplit(url).netloc) in client.silent:
                raise TimeoutError
            if not isinstance(found := _get(url, accept, client.settings, deadline), str):
                return found
            url = found
    except (OSError, http.client.HTTPException) as error:
        if late := isinstance(error, TimeoutError) or time.monotonic() > deadline:
            client.silent.add(host)
        raise Unavailable(client.name, "it did not answer in time" if late else "the connection failed") from None
    except ValueError:  # No address at all.
        return None
    raise Unavailable(client.name, "it redirects too often")
