"""The named queries of queries/, and the one way that values get into them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Protocol

from pyoxigraph import Literal, NamedNode, Quad

from kg_verify.files import bundled

Term = NamedNode | Literal


class Triples(Protocol):
    """What is asked of a store. Oxigraph's own is one, and so is one that is reached over HTTP."""

    def query(self, query: str, /) -> Any: ...
    def update(self, update: str, /) -> None: ...
    def quads_for_pattern(self, subject: Any, predicate: Any, value: Any, graph: Any = None, /) -> Iterator[Quad]: ...
    def extend(self, quads: Iterable[Quad], /) -> None: ...
    def bulk_extend(self, quads: Iterable[Quad], /) -> None: ...
    def remove(self, quad: Quad, /) -> None: ...
    def remove_graph(self, graph: NamedNode, /) -> None: ...
    def __contains__(self, quad: Quad, /) -> bool: ...
    def __iter__(self) -> Iterator[Quad]: ...


# Each file holds an example in the place of its values, so that it can be pasted into an endpoint as it is.
_PLACE = re.compile(r'VALUES \?(\w+) \{[^}]*\}|^(.* )"\w+" \. # each \?(\w+)\n', re.M)


@cache
def _pieces(name: str) -> list[str]:
    """The text before the first place; and for each place, its three groups and the text after it."""
    return _PLACE.split(bundled.path("queries", f"{name}.rq").read_text(encoding="utf-8"))


def text(name: str, **values: Iterable[Term]) -> str:
    """A query, with each `VALUES ?x { … }` filled from the argument `x`, and each line marked `each ?x` repeated."""
    pieces = _pieces(name)
    query = pieces[0]
    for at in range(1, len(pieces), 4):
        listed, line, repeated, after = pieces[at : at + 4]
        if listed:
            query += f"VALUES ?{listed} {{ {' '.join(map(str, values[listed]))} }}{after}"
        else:
            query += "".join(f"{line}{value} .\n" for value in values[repeated]) + after
    return query


def rows(store: Triples, query: str) -> Iterator[list[Any]]:
    """A query's rows, as strings, with None for what is unbound."""
    for row in store.query(query):
        yield [term and term.value for term in row]


def select(store: Triples, name: str, **values: Iterable[Term]) -> Iterator[list[Any]]:
    return rows(store, text(name, **values))


def values_of(store: Triples, iri: str) -> defaultdict[str, list[str]]:
    """All that the default graph says of a node, by property."""
    found = defaultdict(list)
    for predicate, value in select(store, "describe", subject=[NamedNode(iri)]):
        found[predicate].append(value)
    return found
