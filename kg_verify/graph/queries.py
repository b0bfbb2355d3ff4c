"""The named queries of queries/, and the one way that values get into them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kg_verify import bundled

Term = NamedNode | Literal

# Each file holds an example in its VALUES block, so that it can be pasted into an endpoint as it is.
_VALUES = re.compile(r"VALUES \?(\w+) \{[^}]*\}")


@cache
def _source(name: str) -> str:
    return bundled.path("queries", f"{name}.rq").read_text(encoding="utf-8")


def text(name: str, **values: Iterable[Term]) -> str:
    """A query, with each `VALUES ?x { … }` filled from the argument `x`."""
    return _VALUES.sub(lambda block: f"VALUES ?{block[1]} {{ {' '.join(map(str, values[block[1]]))} }}", _source(name))


def select(store: Store, name: str, **values: Iterable[Term]) -> Iterator[list[Any]]:
    """A query's rows, as strings, with None for what is unbound."""
    for row in cast(QuerySolutions, store.query(text(name, **values))):
        yield [term and term.value for term in cast(Any, row)]
