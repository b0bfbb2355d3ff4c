"""Talks to one service within its limits, and turns every way of not answering into `Unavailable`."""

import logging
import re
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import msgspec
import requests
import urllib3

from kg_verify.net.endpoints import Endpoint, Limits, Unavailable
from kg_verify.net.settings import ServiceSettings, Settings

MAX_REPLY = 256 << 20
# Servers count by arrival, which varies a little.
_MARGIN = 1.1
_PASSING = {406, 429, 500, 502, 503, 504}
_REFUSALS = {401: "it refused the key", 403: "it refused us (403)"}
# A service that was given up is tried again by a run that starts this many seconds later.
_RESPITE = 600
_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html|head|body)", re.I | re.S
)
NOT_DATA = "it sent a web page, such as a bot challenge, in place of data"
_log = logging.getLogger(__name__)


def user_agent(email: str = "") -> str:
    return f"kg-verify/{version('kg-verify')}" + (f" (mailto:{quote(email, '@+')})" if email else "")


def is_page(start: bytes) -> bool:
    return bool(_PAGE.match(start[:2000]))


def _retry_after(reply: requests.Response) -> float | None:
    value = reply.headers.get("Retry-After", "").strip()
    with suppress(ValueError):
        return int(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    return None


def _limits(endpoint: Endpoint, given: ServiceSettings, email: str) -> Limits:
    """The user's own figures, else those that the service allows with a key, with an address, or to anyone."""
    usual = endpoint.limits
    if given.key and endpoint.with_key:
        usual = endpoint.with_key
    elif email and endpoint.with_email:
        usual = endpoint.with_email
    daily = usual.daily if given.daily is None else given.daily
    return Limits(given.rate or usual.rate, given.concurrency or usual.concurrency, daily)


class Client:
    """Threads may share one. A patient one is for dumps, where nothing else can be done meanwhile."""

    def __init__(self, endpoint: Endpoint, settings: Settings, *, patient: bool = False) -> None:
        given = settings.of(endpoint.name)
        self.name, self.settings = endpoint.name, settings
        self.url = (given.url or endpoint.url).rstrip("/")
        lacks_setup = (endpoint.needs_key and not given.key) or (endpoint.needs_url and not self.url)
        self.enabled = given.enabled and not lacks_setup
        self.limits = _limits(endpoint, given, settings.email)
        # Of the hosts that pages were fetched from, those that are given up.
        self.silent: set[str] = set()
        # What has been spent of the daily budget.
        self.spent, self._counting = 0, threading.Lock()
        # The seconds between requests, and when the next may start.
        self.interval = _MARGIN / self.limits.rate
        self._turn, self._lock = 0.0, threading.Lock()
        self._patient, self._busy_with_200 = patient, endpoint.busy_with_200
        self._tries, self._longest_wait = (6, 900) if patient else (3, 60)
        self._timeout = settings.timeout * (6 if patient else 1)
        # Failures in a row; and why and when the service was given up, if it was.
        self._failures, self._given_up, self._since = 0, "", 0.0
        self._stopped = threading.Event()
        self._session = requests.Session()
        self._parameters: dict[str, str] = {}
        self._keyed = bool(given.key and endpoint.key_as)
        self._introduce(endpoint, given.key, settings.email)

    def _introduce(self, endpoint: Endpoint, key: str, email: str) -> None:
        """Has every request carry our name, and the user's address and key as the service wants them."""
        self._session.headers["User-Agent"] = user_agent(email)
        if endpoint.email_as and email:
            self._parameters[endpoint.email_as] = email
        if self._keyed and endpoint.key_as.endswith("="):
            self._parameters[endpoint.key_as[:-1]] = key
        elif self._keyed:
            header, _, prefix = endpoint.key_as.partition(": ")
            self._session.headers[header] = prefix + key

    def close(self) -> None:
        self._stopped.set()
        self._session.close()

    def revive(self) -> None:
        self.silent.clear()
        if time.monotonic() > self._since + _RESPITE:
            self._failures, self._given_up = 0, ""

    def _give_up(self, reason: str) -> Unavailable:
        if not self._patient:
            self._given_up, self._since = reason, time.monotonic()
        return Unavailable(self.name, reason)

    def _fail(self, reason: str) -> Unavailable:
        """One failure may be the query's fault. Two in a row are the service's."""
        self._failures += 1
        return self._give_up(reason) if self._failures > 1 else Unavailable(self.name, reason)

    def count(self, cost: int) -> None:
        with self._counting:
            self.spent += cost

    def delay(self, seconds: float) -> None:
        self._turn = max(self._turn, time.monotonic() + seconds)

    def wait(self, cost: int = 1) -> None:
        with self._lock:
            while not self._given_up and (pause := self._turn - time.monotonic()) > 0:
                if self._stopped.wait(pause):
                    raise self._give_up("the run was stopped")
            if self._given_up:
                raise Unavailable(self.name, self._given_up)
            if self.limits.daily is not None and self.spent + cost > self.limits.daily:
                raise Unavailable(self.name, "today's budget is spent")
            self.count(cost)
            self.delay(self.interval)

    def _heed(self, headers: Mapping[str, str]) -> None:
        """A stricter limit in a reply outranks ours."""
        with suppress(KeyError, ValueError, ZeroDivisionError):
            stated = float(headers["x-rate-limit-interval"].removesuffix("s")) / float(headers["x-rate-limit-limit"])
            if self.interval < _MARGIN * stated < self._longest_wait:
                self.interval = _MARGIN * stated
                self.delay(self.interval)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        # These errors quote the address, which may hold a key.
        try:
            yield
        except (requests.Timeout, urllib3.exceptions.TimeoutError, TimeoutError):
            raise self._give_up("it did not answer in time") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError, UnicodeError):
            raise self._give_up("the connection failed") from None

    def open(
        self, method: str, path: str, *, cost: int = 1, also: Collection[int] = (), **options: Any
    ) -> requests.Response:
        """A reply with status 200 or one of `also`, whose body is still to be read."""
        options["params"] = {**options.get("params", {}), **self._parameters}
        # A redirect would carry a key to another host.
        options |= {"timeout": self._timeout, "stream": True, "allow_redirects": not self._keyed}
        for attempt in range(1, self._tries + 1):
            self.wait(cost)
            with self._connected():
                reply = self._session.request(method, self.url + path, **options)
            # Not the address, which may hold a key.
            _log.debug("%s answered a %s with status %d", self.name, method, reply.status_code)
            self._heed(reply.headers)
            status = reply.status_code
            if status == 200 and self._busy_with_200 and "Retry-After" in reply.headers:
                status = 429
            if status == 200 or status in also:
                return reply
            with reply, self._connected():
                said = reply.raw.read(2000, decode_content=True)
            if status in _REFUSALS:
                raise self._give_up(_REFUSALS[status])
            if status not in _PASSING:
                break
            pause = _retry_after(reply)
            if re.search(rb"daily_budget|Plan upgrade|run out of searches", said) or (pause or 0) > self._longest_wait:
                raise self._give_up(f"it asks us to come back much later ({status})")
            self.delay(self.interval * 2**attempt if pause is None else pause)
        raise self._fail("it limits our requests (429)" if status == 429 else f"it answered with status {status}")

    def blocks(self, reply: requests.Response) -> Iterator[bytes]:
        """A body as it arrives."""
        with reply, self._connected():
            while block := reply.raw.read1(1 << 20, decode_content=True):
                yield block
            reply.raw.read()  # Raises if the body was cut short.

    def fetch(self, path: str, params: Mapping[str, object] | None = None, **options: Any) -> bytes:
        """A reply's body, which is not a web page."""
        reply = self.open("POST" if {"json", "data"} & options.keys() else "GET", path, params=params or {}, **options)
        body, deadline = bytearray(), time.monotonic() + 2 * self._timeout
        for block in self.blocks(reply):
            body += block
            if len(body) > MAX_REPLY or time.monotonic() > deadline:
                reply.close()
                raise self._give_up("its reply did not end")
        if is_page(bytes(body[:2000])):
            raise self._give_up(NOT_DATA)
        return bytes(body)

    def understood(self, sound: object) -> None:
        """For callers to say whether a reply had the form that they expect."""
        if not sound:
            raise self._fail("its reply was not in the expected form")
        self._failures = 0

    def json(self, path: str, params: Mapping[str, object] | None = None, **options: Any) -> Any:
        try:
            return msgspec.json.decode(self.fetch(path, params, **options))
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return self.understood(False)

    def listed(self, reply: Any, *path: str) -> list[Any]:
        """The array at a path in a reply. Its absence is a fault, and not an empty answer."""
        for key in path:
            reply = reply.get(key) if isinstance(reply, dict) else None
        self.understood(isinstance(reply, list))
        return list(reply)
