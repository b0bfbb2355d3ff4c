"""Shows a store to rdflib as a graph that it can read, without copying it into memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.store import Store

from kg_verify.model import KgVerifyError
from kg_verify.store import internals, queries, rdf
from kg_verify.store.queries import Term, Triples

# A load gives each blank node an IRI that begins so.
_BLANK = rdf.iri("blank")
_STRING = rdf.expand("xsd:string")
_KEPT_SUBJECTS = 20_000
# For each of a subject's properties, its values, each with the graphs that state it. The default graph is "".
Description = dict[rdflib.URIRef, dict[rdflib.term.Identifier, list[str]]]


def shown(term: Any) -> rdflib.term.Identifier:
    """A term of Oxigraph's as one of rdflib's."""
    if isinstance(term, Literal):
        plain = term.language or term.datatype.value == _STRING
        datatype = None if plain else term.datatype.value
        return rdflib.Literal(term.value, lang=term.language, datatype=datatype, normalize=False)
    if isinstance(term, BlankNode) or term.value.startswith(_BLANK):
        return rdflib.BNode(term.value.removeprefix(_BLANK))
    return rdflib.URIRef(term.value)


def stored(term: rdflib.term.Node) -> Term:
    if isinstance(term, rdflib.Literal):
        datatype = NamedNode(str(term.datatype)) if term.datatype else None
        return Literal(str(term), language=term.language, datatype=datatype)
    return NamedNode(f"{_BLANK}{term}" if isinstance(term, rdflib.BNode) else str(term))


def _refuse_connections(part: object) -> None:
    # rdflib would fetch the address after either keyword.
    if getattr(part, "name", "") in ("ServiceGraphPattern", "DatasetClause"):
        raise KgVerifyError("A query in the shapes uses SERVICE or FROM, which is refused.")


class RdflibView(Store):
    """The union of the graphs that `includes` takes, without the internal keys."""

    def __init__(self, store: Triples, includes: Callable[[str], bool]) -> None:
        super().__init__()
        self._store, self._includes = store, includes
        self._described: dict[rdflib.term.Node, Description] = {}
        self._harmless: set[str] = set()

    def fetch(self, subjects: Iterable[rdflib.term.Node]) -> None:
        """Reads many subjects at once, which is quicker than as they are asked for."""
        if len(self._described) > _KEPT_SUBJECTS:
            self._described.clear()
        missing = (one for one in subjects if one not in self._described)
        wanted = {stored(one): one for one in missing if not isinstance(one, rdflib.Literal)}
        if not wanted:
            return
        self._described.update((one, {}) for one in wanted.values())
        rows: list[Any] = [(*row, "") for row in self._store.query(queries.text("records", record=wanted))]
        for *triple, graph in self._store.query(queries.text("stated-of", subject=wanted)):
            rows.append((*triple, graph.value))
        for subject, predicate, value, graph in rows:
            if self._includes(graph) and predicate.value not in internals.KEYS:
                values = self._described[wanted[subject]].setdefault(rdflib.URIRef(predicate.value), {})
                values.setdefault(shown(value), []).append(graph)

    def description(self, subject: rdflib.term.Node) -> Description:
        if subject not in self._described:
            self.fetch([subject])
        return self._described.get(subject, {})

    def quads(self, predicate: Any, value: Any) -> Iterator[tuple[Any, Any, Any, str]]:
        """Those that match, where None matches all. A triple comes once for each graph that states it."""
        pattern = (None if term is None else stored(term) for term in (predicate, value))
        for quad in self._store.quads_for_pattern(None, *pattern):
            graph = getattr(quad.graph_name, "value", "")
            if self._includes(graph) and quad.predicate.value not in internals.KEYS:
                yield shown(quad.subject), shown(quad.predicate), shown(quad.object), graph

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        subject, predicate, value = triple_pattern
        if subject is None:
            for triple in dict.fromkeys(quad[:3] for quad in self.quads(predicate, value)):
                yield triple, iter(())
            return
        said = self.description(subject)
        for name in said if predicate is None else [predicate]:
            for one in said.get(name, ()):
                if value is None or one == value:
                    yield (subject, name, one), iter(())

    def __len__(self, context: Any = None) -> int:
        """Only tells whether there are any triples, which is all that is asked."""
        return int(any(self.quads(None, None)))

    def query(self, query: Any, *_: Any, **__: Any) -> Any:
        """Sees each query as it is to be run, and then leaves it to rdflib."""
        if query not in self._harmless:
            traverse(parseQuery(query), visitPre=_refuse_connections)
            self._harmless.add(query)
        raise NotImplementedError
