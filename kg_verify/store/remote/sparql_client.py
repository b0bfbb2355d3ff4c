"""Speaks the SPARQL 1.1 protocols to a store. Whatever is not a whole answer is an error."""

import os
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any, cast

import requests
from pyoxigraph import QueryResultsFormat, parse_query_results
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from kg_verify.model import KgVerifyError
from kg_verify.store.remote.servers import StoreConfig

_SECONDS = (10, 900)
RESULTS = "application/sparql-results+json"
_PROLOGUE = re.compile(r"(?:\s*(?:#.*|PREFIX .*))*\s*")
# Virtuoso says so, when it stops at its limit of rows or of time.
_CUT_AT, _CUT_SHORT = "X-SPARQL-MaxRows", "X-SQL-State"


class Refused(KgVerifyError):
    """The store is up, and would not take the request."""


def parts(query: str) -> tuple[str, str]:
    """Its declarations, and the rest."""
    prologue = _PROLOGUE.match(query)
    assert prologue
    return prologue[0], query[prologue.end() :]


class SparqlClient:
    def __init__(self, config: StoreConfig) -> None:
        self._config, self._session = config, requests.Session()
        if config.user:
            kind = HTTPDigestAuth if config.auth == "digest" else HTTPBasicAuth
            self._session.auth = kind(config.user, os.environ.get("KG_VERIFY_STORE_PASSWORD", ""))

    def _post(self, url: str, **request: Any) -> requests.Response:
        try:
            reply = self._session.post(url, timeout=_SECONDS, allow_redirects=False, **request)
        except requests.RequestException as error:
            raise KgVerifyError(f"The store at {url} does not answer ({type(error).__name__}).") from error
        if reply.status_code in (401, 403):
            raise KgVerifyError(f"The store at {url} wants a user, and the password in KG_VERIFY_STORE_PASSWORD.")
        if reply.status_code >= 300 or _CUT_SHORT in reply.headers:
            said = " ".join(reply.text[:300].split())
            raise (Refused if reply.status_code == 400 else KgVerifyError)(
                f"The store at {url} failed ({reply.status_code}): {said}"
            )
        return reply

    def ask(
        self, query: str, dataset: dict[str, Any], accept: str = RESULTS, *, stream: bool = False
    ) -> requests.Response:
        return self._post(
            self._config.query, data={"query": query, **dataset}, headers={"Accept": accept}, stream=stream
        )

    def _solutions(self, reply: requests.Response) -> Iterator[list[Any]]:
        reply.raw.decode_content = True
        try:
            with reply:
                solutions: Any = parse_query_results(cast(IO[bytes], reply.raw), QueryResultsFormat.JSON)
                yield from map(list, solutions)
        except Exception as error:  # The parser and the connection each have errors of several kinds.
            raise KgVerifyError(f"The answer of the store at {self._config.query} is broken: {error}") from error

    def select(self, query: str, dataset: dict[str, Any]) -> Iterator[list[Any]]:
        reply = self.ask(query, dataset, stream=True)
        if not (size := int(reply.headers.get(_CUT_AT, 0))):
            return self._solutions(reply)
        reply.close()
        # All pages are read before any is acted on, since a deletion would shift the rest.
        (prologue, body), rows = parts(query), list[list[Any]]()
        for start in count(0, size):
            rows += self._solutions(
                self.ask(f"{prologue}SELECT * {{ {{ {body} }} }} LIMIT {size} OFFSET {start}", dataset, stream=True)
            )
            if len(rows) < start + size:
                break
        return iter(rows)

    def whole(self, reply: requests.Response) -> bytes:
        if _CUT_AT in reply.headers:
            raise KgVerifyError(f"The store gives at most {reply.headers[_CUT_AT]} rows. Add a smaller LIMIT.")
        return reply.content

    def update(self, update: str) -> None:
        self._post(self._config.update, data={"update": update})

    def add(self, graph: str, triples: bytes) -> None:
        # N-Triples is Turtle, which more stores know by name.
        self._post(self._config.data, params={"graph": graph}, data=triples, headers={"Content-Type": "text/turtle"})
