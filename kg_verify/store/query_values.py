"""Python values into a user's query, and out of its rows."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryResultsFormat, QuerySolutions, parse_query_results

from kg_verify.model import Iri, KgVerifyError
from kg_verify.store import rdf
from kg_verify.store.snapshots import typed

_TOKEN = re.compile(
    r"""
      "{3} (?:\\.|[^\\])*? "{3} | '{3} (?:\\.|[^\\])*? '{3}   # long strings
    | " (?:\\.|[^"\\\n])* " | ' (?:\\.|[^'\\\n])* '           # short ones
    | < (?![$?]) [^<>"\s]* >                                  # IRIs
    | \\. | \# [^\n\r]*                                       # an escape in a name; a comment
    | \$ (?P<name>\w+)
    """,
    re.VERBOSE | re.DOTALL,
)
_INTEGERS = ("integer", "long", "int", "short", "byte", "nonNegativeInteger", "positiveInteger")
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_INTEGERS, int),
    "decimal": Decimal,
    "double": float,
    "float": float,
    "boolean": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    "date": date.fromisoformat,
    "dateTime": datetime.fromisoformat,
}


def _term(value: object) -> NamedNode | Literal:
    if isinstance(value, Iri):
        return NamedNode(value)
    if type(value) is str or isinstance(value, bool | int | float):
        return Literal(value)
    if isinstance(value, Decimal):
        return typed(f"{value:f}", "xsd:decimal")
    if isinstance(value, date):
        return typed(value.isoformat(), "xsd:dateTime" if isinstance(value, datetime) else "xsd:date")
    import rdflib

    from kg_verify.store.rdflib_view import stored

    if isinstance(value, rdflib.URIRef | rdflib.Literal):
        return stored(value)
    if isinstance(value, str):
        return Literal(value)
    raise ValueError(f"a {type(value).__name__} is no RDF term")


def _written(name: str, value: object) -> str:
    several = value if isinstance(value, list | tuple | set | frozenset) else [value]
    try:
        # The spaces keep a term from running into what stands beside it.
        return f" {' '.join(str(_term(one)) for one in several)} "
    except ValueError as error:
        raise KgVerifyError(f"The value of ${name} cannot be put into a query: {error}.") from error


def filled(query: str, values: Mapping[str, object]) -> str:
    """With a term for each `$name` outside strings, IRIs and comments. A list gives several, as VALUES takes them."""
    if not values:
        return query
    names = {token["name"] for token in _TOKEN.finditer(query)} - {None}
    # A misspelt name would be a variable, which matches everything.
    for name in sorted(names ^ values.keys()):
        raise KgVerifyError(f"${name} has no value." if name in names else f"The query has no ${name}.")
    written = {name: _written(name, value) for name, value in values.items()}
    return _TOKEN.sub(lambda token: written.get(token["name"], token[0]), query)


def _value(term: object) -> object:
    if isinstance(term, NamedNode):
        return Iri(term.value)
    if not isinstance(term, Literal):
        return None if term is None else str(term)
    try:
        return _READERS.get(term.datatype.value.removeprefix(rdf.PREFIXES["xsd"]), str)(term.value)
    except (ValueError, KeyError, ArithmeticError):  # Such as a date before the year 1.
        return term.value


def rows(answer: bytes) -> list[dict[str, Any]]:
    """Of an answer in JSON. That of a query for triples is in Turtle."""
    solutions = parse_query_results(answer, QueryResultsFormat.JSON) if answer.startswith(b"{") else None
    if not isinstance(solutions, QuerySolutions):
        raise KgVerifyError("`select` takes a SELECT query. For ASK, CONSTRUCT and DESCRIBE, use `sparql`.")
    names = [variable.value for variable in solutions.variables]
    return [dict(zip(names, map(_value, row), strict=True)) for row in solutions]
