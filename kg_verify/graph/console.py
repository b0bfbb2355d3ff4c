"""Runs a user's own SPARQL query: read-only, offline, and in a process that can be killed."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg_verify.graph.rdf import PREFIXES
from kg_verify.model import KgVerifyError

TABLE_FORMATS = {
    "tsv": QueryResultsFormat.TSV,
    "csv": QueryResultsFormat.CSV,
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
}
GRAPH_FORMATS = {"turtle": RdfFormat.TURTLE, "ntriples": RdfFormat.N_TRIPLES}
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([4-7][0-9A-Fa-f])")


def _run(store: Store, query: str, format: str, output: BinaryIO) -> None:
    # Oxigraph's own parser decides whether SERVICE is a keyword here: if it is, misspelling it breaks the query.
    spelled_out = _ESCAPED_LETTER.sub(lambda m: char if (char := chr(int(m[1], 16))).isalpha() else m[0], query)
    if "service" in spelled_out.lower():
        try:
            Store().query(re.sub(r"(?i)(serv)i(ce)", r"\1x\2", spelled_out), prefixes=PREFIXES)
        except SyntaxError as error:
            raise KgVerifyError(f"The query is not valid, or uses SERVICE, which is refused: {error}") from error
    try:
        results = store.query(query, prefixes=PREFIXES, use_default_graph_as_union=True)
    except SyntaxError as error:
        raise KgVerifyError(f"Not a valid SELECT, ASK, CONSTRUCT or DESCRIBE query: {error}") from error
    if isinstance(results, QueryTriples):
        if format and format not in GRAPH_FORMATS:
            raise KgVerifyError(f"This query gives triples. Choose one of: {', '.join(GRAPH_FORMATS)}.")
        results.serialize(output, GRAPH_FORMATS[format or "turtle"])
    else:
        if format and format not in TABLE_FORMATS:
            raise KgVerifyError(f"This query gives a table. Choose one of: {', '.join(TABLE_FORMATS)}.")
        results.serialize(output, TABLE_FORMATS[format or "tsv"])


def run(store: Store | Path, query: str, format: str, timeout: float, output: BinaryIO) -> None:
    """Writes the answer. A store on disk is named by its folder; one in memory is copied over."""
    data = b"" if isinstance(store, Path) else store.dump(format=RdfFormat.N_QUADS) or b""
    encoded = query.encode(errors="replace")
    # -P keeps the working folder, which may hold a submitted paper's files, off the import path.
    command = [
        sys.executable,
        "-P",
        "-m",
        __name__,
        str(store) if isinstance(store, Path) else "",
        format,
        str(len(encoded)),
    ]
    # The answer is spooled, so that a query that is stopped leaves no half of one in the output.
    with tempfile.TemporaryFile() as answer:
        try:
            child = subprocess.run(
                command, input=encoded + data, stdout=answer, stderr=subprocess.PIPE, timeout=timeout
            )
        except subprocess.TimeoutExpired:
            raise KgVerifyError(
                f"The query was stopped after {timeout:g} seconds. Raise --timeout to allow more."
            ) from None
        if child.returncode:
            raise KgVerifyError(
                child.stderr.decode(errors="replace").strip() or "The query is too large or too deeply nested."
            )
        answer.seek(0)
        shutil.copyfileobj(answer, output)


def _main(folder: str, format: str, size: str) -> None:
    query = sys.stdin.buffer.read(int(size)).decode()
    store = Store.read_only(folder) if folder else Store()
    if not folder:
        store.load(sys.stdin.buffer.read(), RdfFormat.N_QUADS)
    try:
        _run(store, query, format, sys.stdout.buffer)
    except (KgVerifyError, OSError, RuntimeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
