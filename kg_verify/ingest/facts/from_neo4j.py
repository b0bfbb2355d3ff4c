"""A user's own property graph as RDF, which is then loaded like any other."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kg_verify.ingest.facts import from_tables
from kg_verify.ingest.loaded_files import DATABASE
from kg_verify.language.word_forms import words_of
from kg_verify.model import KgVerifyError
from kg_verify.net import bolt
from kg_verify.net.bolt import OURS
from kg_verify.store import facts, rdf

_NAMES = ("name", "title", "label", "id")
_ALIASES = ("alias", "aliases", "synonyms")
# A longer list is an embedding or the like, and states nothing.
_MOST_VALUES = 100


def _of_node(node: NamedNode, labels: list[str], properties: dict[str, Any]) -> Iterator[Triple]:
    given = {name.lower(): name for name in properties}
    if naming := next((given[name] for name in _NAMES if name in given), None):
        yield Triple(node, NamedNode(rdf.expand("rdfs:label")), Literal(str(properties.pop(naming))))
    for name, held in [*properties.items(), ("is a", [words_of(label) for label in labels])]:
        values = held if isinstance(held, list) else [held]
        for value in values if len(values) <= _MOST_VALUES and words_of(name) else ():
            text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
            if name.lower() in _ALIASES:
                yield Triple(node, NamedNode(rdf.expand("skos:altLabel")), Literal(text))
            elif text and not isinstance(value, bytes | bytearray | dict):
                yield Triple(node, NamedNode(facts.property_iri(name)), from_tables.term(text))


def _triples(session: Any, name: str) -> Iterator[Triple]:
    """Without the mirror's own nodes, which would only echo the graph."""

    def node(id: str) -> NamedNode:
        return NamedNode(rdf.iri("row", name, id))

    for id, labels, properties in session.run(
        f"MATCH (n) WHERE n.{OURS} IS NULL RETURN elementId(n), labels(n), properties(n)"
    ):
        yield from _of_node(node(id), labels, properties)
    query = f"MATCH (a)-[r]->(b) WHERE a.{OURS} IS NULL AND b.{OURS} IS NULL RETURN elementId(a), type(r), elementId(b)"
    for start, type, end in session.run(query):
        yield Triple(node(start), NamedNode(facts.property_iri(type)), node(end))


@contextmanager
def as_file(address: str) -> Iterator[Path]:
    """The file is named for the database, so that a later load replaces this one."""
    with tempfile.TemporaryDirectory(prefix="kg-verify-") as folder:
        with bolt.session(address) as session:
            parts = urlsplit(address)
            name = "-".join(
                filter(None, (parts.hostname, str(parts.port or ""), parts.path.strip("/").replace("/", "-")))
            )
            serialize(_triples(session, name), file := Path(folder, name + DATABASE), RdfFormat.N_TRIPLES)
        if not file.stat().st_size:
            raise KgVerifyError(f"The database at {parts.hostname} has no nodes of its own.")
        yield file
