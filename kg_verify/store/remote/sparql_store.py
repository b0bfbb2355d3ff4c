"""A SPARQL 1.1 store, in the place of the embedded one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg_verify.model import KgVerifyError
from kg_verify.store import rdf
from kg_verify.store.remote import sparql_client
from kg_verify.store.remote.gathering import Gathering
from kg_verify.store.remote.servers import StoreConfig
from kg_verify.store.remote.sparql_client import Refused, SparqlClient

# Not every store has a default graph of its own, so what the embedded one keeps there is in this graph.
RECORDS = rdf.iri("records")
_IN_RECORDS = {"default-graph-uri": RECORDS}
_OURS = f'FILTER STRSTARTS(STR(?g), "{rdf.BASE}")'
_PER_REQUEST = 100
_QUADS = 50_000
_STRINGS = r'"(?:[^"\\\n]|\\.)*"|<[^<>\s]*>'
_BOOLEAN_COLUMNS = re.compile(r"\?(?:literal|outward)\b")


def _outside_strings(pattern: str, replacement: str, query: str) -> str:
    return re.sub(rf"({_STRINGS})|{pattern}", lambda found: found[1] or found.expand(replacement), query)


def _names_graphs(query: str) -> bool:
    return "GRAPH ?" in re.sub(_STRINGS, "", query)


def _columns(query: str) -> list[str]:
    head = sparql_client.parts(query)[1].partition("WHERE")[0]
    return re.findall(r"\?\w+", re.sub(r"\(.*? AS (\?\w+)\)", r"\1", head))


class RemoteStore:
    def __init__(self, config: StoreConfig, gathering: Gathering | None = None) -> None:
        self.client, self._gathering = SparqlClient(config), gathering or Gathering()

    @cached_property
    def _has_lateral(self) -> bool:
        try:
            self.client.ask("ASK { VALUES ?a { 1 } LATERAL { BIND (?a AS ?b) } }", {})
        except Refused:
            return False
        return True

    def _portable(self, query: str) -> str:
        """Oxigraph needs LATERAL to use its indexes. Other stores plan a plain join well, and lose only its limits."""
        if "LATERAL" not in query or self._has_lateral:
            return query
        unlimited = _outside_strings(r"SELECT \* WHERE (\{.*\}) LIMIT \d+", r"\2", query)
        return _outside_strings("LATERAL ", "", unlimited)

    def _select(self, query: str) -> Iterator[list[Any]]:
        rows = self.client.select(self._portable(query), {} if _names_graphs(query) else _IN_RECORDS)
        # Some stores give 1 and 0.
        truths = [place for place, name in enumerate(_columns(query)) if _BOOLEAN_COLUMNS.match(name)]
        for row in rows:
            for place in truths:
                row[place] = Literal(row[place].value in ("true", "1"))
            yield row

    def _together(self, queries: list[str]) -> list[list[list[Any]]]:
        """Queries that differ only in their values are sent as one."""
        alike, answers = defaultdict(list), [list[list[Any]]() for _ in queries]
        for place, query in enumerate(queries):
            alike[sparql_client.parts(query)[0]].append(place)
        for prologue, places in alike.items():
            columns = " ".join(_columns(queries[places[0]]))
            for start in range(0, len(places), _PER_REQUEST):
                branches = (
                    f"{{ {{ {sparql_client.parts(queries[n])[1]} }} BIND ({n} AS ?asked) }}"
                    for n in places[start : start + _PER_REQUEST]
                )
                for place, *row in self._select(
                    f"{prologue}SELECT ?asked {columns} WHERE {{ {' UNION '.join(branches)} }}"
                ):
                    answers[int(place.value)].append(row)
        return answers

    def query(self, query: str, /) -> Any:
        """Rows of terms."""
        return self._gathering.ask(self._together, [query])[0] if self._gathering.active else self._select(query)

    def update(self, update: str, /) -> None:
        prologue, body = sparql_client.parts(update)
        self.client.update(f"{prologue}WITH <{RECORDS}> {body}")

    def _matching(self, pattern: tuple[Any, Any, Any], graph: Any, limit: str) -> Iterator[Quad]:
        terms = " ".join(str(term) if term else name for term, name in zip(pattern, ("?s", "?p", "?o"), strict=True))
        named = NamedNode(RECORDS) if isinstance(graph, DefaultGraph) else graph
        where = f"GRAPH {named} {{ {terms} }}" if named else f"GRAPH ?g {{ {terms} }} {_OURS}"
        columns = [name for term, name in zip((*pattern, named), ("?s", "?p", "?o", "?g"), strict=True) if not term]
        for row in self.client.select(f"SELECT {' '.join(columns) or '(1 AS ?n)'} WHERE {{ {where} }}{limit}", {}):
            found = iter(row)
            *triple, place = (term or next(found) for term in (*pattern, named))
            yield Quad(triple[0], triple[1], triple[2], None if place.value == RECORDS else place)

    def quads_for_pattern(self, subject: Any, predicate: Any, value: Any, graph: Any = None, /) -> Iterator[Quad]:
        """Most callers only ask whether there is one, so the rest are fetched when the second is wanted."""
        for first in list(self._matching((subject, predicate, value), graph, " LIMIT 1")):
            yield first
            yield from (quad for quad in self._matching((subject, predicate, value), graph, "") if quad != first)

    def __contains__(self, quad: Quad, /) -> bool:
        return any(self.quads_for_pattern(quad.subject, quad.predicate, quad.object, quad.graph_name))

    def __iter__(self) -> Iterator[Quad]:
        return self._matching((None, None, None), None, "")

    def extend(self, quads: Iterable[Quad], /) -> None:
        by_graph = defaultdict(list)
        for quad in quads:
            by_graph[getattr(quad.graph_name, "value", RECORDS)].append(f"{quad.triple} .\n")
        for graph, lines in by_graph.items():
            for start in range(0, len(lines), _QUADS):
                self.client.add(graph, "".join(lines[start : start + _QUADS]).encode())

    bulk_extend = extend

    def remove(self, quad: Quad, /) -> None:
        self.client.update(
            f"DELETE DATA {{ GRAPH <{getattr(quad.graph_name, 'value', RECORDS)}> {{ {quad.triple} }} }}"
        )

    def remove_graph(self, graph: NamedNode, /) -> None:
        self.client.update(f"DROP SILENT GRAPH {graph}")


class _Constructed:
    def __init__(self, triples: bytes) -> None:
        self._triples = triples

    def serialize(self, output: Any, format: RdfFormat) -> None:
        pyoxigraph.serialize(
            (quad.triple for quad in pyoxigraph.parse(self._triples, RdfFormat.TURTLE)), output, format
        )


class ForUsers:
    """Runs a user's own query, once it has been found to be standard SPARQL that only reads."""

    def __init__(self, store: RemoteStore) -> None:
        self._client = store.client

    def query(self, query: str, prefixes: dict[str, str], default_graph: Iterable[NamedNode] = (), **_: bool) -> Any:
        constructs = isinstance(Store().query(query, prefixes=prefixes), QueryTriples)
        declared = "".join(
            f"PREFIX {name}: <{iri}>\n"
            for name, iri in prefixes.items()
            if not re.search(rf"(?i)prefix\s+{name}:", query)
        )
        graphs = [graph.value for graph in default_graph]
        dataset: dict[str, Any] = {"default-graph-uri": graphs} if graphs else {"union-default-graph": ""}
        answer = self._client.whole(
            self._client.ask(declared + query, dataset, "text/turtle" if constructs else sparql_client.RESULTS)
        )
        try:
            return (
                _Constructed(answer) if constructs else pyoxigraph.parse_query_results(answer, QueryResultsFormat.JSON)
            )
        except SyntaxError as error:
            raise KgVerifyError(f"The store's answer cannot be read: {error}") from error
