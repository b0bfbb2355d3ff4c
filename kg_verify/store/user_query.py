"""Runs a user's own SPARQL query: read-only, offline, and in a process that can be killed."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, QuerySolutions, RdfFormat, Store, serialize

from kg_verify.model import KgVerifyError
from kg_verify.store.opening import is_shared
from kg_verify.store.queries import Triples
from kg_verify.store.rdf import PREFIXES

_TABLE_FORMATS = {
    "tsv": QueryResultsFormat.TSV,
    "csv": QueryResultsFormat.CSV,
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
}
_GRAPH_FORMATS = {"turtle": RdfFormat.TURTLE, "ntriples": RdfFormat.N_TRIPLES, "rdfxml": RdfFormat.RDF_XML}
MEDIA_TYPES = {name: format.media_type for name, format in (_TABLE_FORMATS | _GRAPH_FORMATS).items()}
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([4-7][0-9A-Fa-f])")
# What a query with a limit may hold while it sorts or joins.
_MEMORY = 4 << 30


class UserQuery(msgspec.Struct):
    query: str
    # The first that suits the kind of answer is taken.
    formats: list[str]
    limit: int | None
    graphs: list[str]


class _Limited(io.RawIOBase):
    def __init__(self, limit: int | None) -> None:
        self._limit, self._written = limit, 0

    def write(self, data: Any) -> int:
        self._written += len(data)
        if self._limit and self._written > self._limit:
            raise KgVerifyError(f"The answer is larger than {self._limit:,} bytes. Add a LIMIT.")
        return sys.stdout.buffer.write(data)


def _run(store: Any, asked: UserQuery) -> str:
    # To detect SERVICE, we misspell it and parse again. If that fails it was a keyword, and the query is refused.
    spelled_out = _ESCAPED_LETTER.sub(lambda m: char if (char := chr(int(m[1], 16))).isalpha() else m[0], asked.query)
    if "service" in spelled_out.lower():
        try:
            Store().query(re.sub(r"(?i)(serv)i(ce)", r"\1x\2", spelled_out), prefixes=PREFIXES)
        except SyntaxError as error:
            raise KgVerifyError(f"The query is not valid, or uses SERVICE, which is refused: {error}") from error
    scope: dict[str, Any] = (
        {"default_graph": list(map(NamedNode, asked.graphs))} if asked.graphs else {"use_default_graph_as_union": True}
    )
    try:
        results: Any = store.query(asked.query, prefixes=PREFIXES, **scope)
    except SyntaxError as error:
        raise KgVerifyError(f"Not a valid SELECT, ASK, CONSTRUCT or DESCRIBE query: {error}") from error
    kind, formats = (
        ("triples", _GRAPH_FORMATS)
        if not isinstance(results, QuerySolutions | QueryBoolean)
        else ("a table", _TABLE_FORMATS)
    )
    if not (format := next((name or next(iter(formats)) for name in asked.formats if not name or name in formats), "")):
        raise KgVerifyError(f"This query gives {kind}. Choose one of: {', '.join(formats)}.")
    results.serialize(_Limited(asked.limit), formats[format])
    return format


def run(store: Triples | Path, asked: UserQuery, timeout: float, output: BinaryIO) -> str:
    """Writes the answer, and returns its format. A store on disk is named by its folder; one in memory is copied."""
    data = b"" if isinstance(store, Path) else serialize(iter(store), format=RdfFormat.N_QUADS) or b""
    asked.query = asked.query.encode(errors="replace").decode()
    # -P keeps the working folder, which may hold a submitted paper's files, off the import path.
    command = [sys.executable, "-P", "-m", __name__, str(store) if isinstance(store, Path) else ""]
    # The answer is spooled, so that a query that is stopped leaves no half of one in the output.
    with tempfile.TemporaryFile() as answer:
        try:
            given = msgspec.json.encode(asked) + b"\n" + data
            child = subprocess.run(command, input=given, stdout=answer, stderr=subprocess.PIPE, timeout=timeout)
        except subprocess.TimeoutExpired:
            raise KgVerifyError(f"The query was stopped after {timeout:g} seconds, which is its --timeout.") from None
        said = child.stderr.decode(errors="replace").strip()
        if child.returncode:
            raise KgVerifyError(said if child.returncode == 1 else "The query is too large or too deeply nested.")
        answer.seek(0)
        shutil.copyfileobj(answer, output)
    return said.rpartition("\n")[2]


def _store(folder: str) -> Any:
    if not folder:
        (store := Store()).load(sys.stdin.buffer.read(), RdfFormat.N_QUADS)
        return store
    if is_shared(Path(folder)):
        from kg_verify.store.remote import servers
        from kg_verify.store.remote import sparql_store as shared

        return shared.ForUsers(shared.RemoteStore(servers.read(Path(folder)).store))
    return Store.read_only(folder)


def _main(folder: str) -> None:
    asked = msgspec.json.decode(sys.stdin.buffer.readline(), type=UserQuery)
    if asked.limit and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    try:
        print(_run(_store(folder), asked), file=sys.stderr)
    except (KgVerifyError, OSError, RuntimeError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
