"""One SPARQL query for several facts that lead from one to the next."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pyoxigraph import NamedNode

from kg_verify.store.facts import MOST


class Hop(NamedTuple):
    """A triple pattern. Its ends are the names of SPARQL variables."""

    subject: str
    properties: Collection[str]
    object: str


def variable(words: str) -> str:
    """Only letters and digits of a user's text get into a query."""
    return "_".join(re.findall(r"[A-Za-z0-9]+", words))[:40] or "x"


def _listed(iris: Iterable[str]) -> str:
    return " ".join(str(NamedNode(iri)) for iri in sorted(iris))


def query(hops: list[Hop], given: dict[str, Collection[str]]) -> str:
    """`given` has the IRIs of the ends that are known. Each hop is asked for the rows of those before it."""
    lines, columns = [], []
    for number, (subject, properties, value) in enumerate(hops, 1):
        fresh = [end for end in dict.fromkeys((subject, value)) if end not in columns]
        lines += [f"VALUES ?{end} {{ {_listed(given[end])} }}" for end in fresh if end in given]
        lines.append(f"VALUES ?property{number} {{ {_listed(properties)} }}")
        lines.append(f"LATERAL {{ GRAPH ?document{number} {{ ?{subject} ?property{number} ?{value} }} }}")
        columns += [subject, f"property{number}", value, f"document{number}"]
    selected = " ".join(f"?{name}" for name in dict.fromkeys(columns))
    body = "".join(f"  {line}\n" for line in lines)
    return f"SELECT {selected} WHERE {{\n{body}}}\nLIMIT {MOST}\n"
