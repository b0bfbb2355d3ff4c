"""What a source adds to a fact, as the triples of an rdf:Statement and back."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import pyoxigraph
from pyoxigraph import NamedNode

from kg_verify.store import rdf
from kg_verify.store.queries import Term

# Any other qualifier's property gets this prefix, so that no query for facts finds a statement as a subject.
QUALIFIER = rdf.iri("qualifier")
_REFERENCE, _ENDED = rdf.expand("kgv:reference"), rdf.expand("kgv:ended")
# The fields that are stored as text.
_TEXTS = {
    rdf.expand("kgv:validFrom"): "start",
    rdf.expand("kgv:validUntil"): "end",
    rdf.expand("kgv:pointInTime"): "at",
    rdf.expand("kgv:rank"): "rank",
}


class Qualifiers(NamedTuple):
    """What a source adds to a fact. Times are ISO 8601, as precise as is known: 2014, 2014-02 or 2014-02-04."""

    start: str = ""
    end: str = ""
    # The point in time at which it held or happened.
    at: str = ""
    # Whether it has ended at a time that is not known.
    ended: bool = False
    # "best" is for a source that gives only its best-ranked values, where others may be true as well.
    rank: Literal["preferred", "normal", "deprecated", "best"] = "normal"
    # Where the source says that it has the fact from: addresses, and the IRIs of works.
    references: tuple[str, ...] = ()
    # Any others, as (property, value): the field that a prize was given in.
    others: tuple[tuple[NamedNode, Term], ...] = ()


UNQUALIFIED = Qualifiers()


def _reference(address: str) -> Term:
    try:
        return NamedNode(address)
    except ValueError:
        return pyoxigraph.Literal(address)


def written(qualifiers: Qualifiers) -> Iterator[tuple[NamedNode, Term]]:
    """A statement's properties and values. What is as usual is left out."""
    for iri, field in _TEXTS.items():
        text = getattr(qualifiers, field)
        if text != getattr(UNQUALIFIED, field):
            yield NamedNode(iri), pyoxigraph.Literal(text)
    if qualifiers.ended:
        yield NamedNode(_ENDED), pyoxigraph.Literal(True)
    for address in qualifiers.references:
        yield NamedNode(_REFERENCE), _reference(address)
    for other, value in qualifiers.others:
        yield NamedNode(rdf.iri("qualifier", other.value)), value


def read(described: Mapping[str, list[Term]]) -> Qualifiers:
    """From all of a statement's values, by property."""
    fields: dict[str, Any] = {}
    references: list[str] = []
    others: list[tuple[NamedNode, Term]] = []
    for iri, values in sorted(described.items()):
        if iri in _TEXTS:
            fields[_TEXTS[iri]] = max(values, key=repr).value
        elif iri == _ENDED:
            fields["ended"] = True
        elif iri == _REFERENCE:
            references += [value.value for value in sorted(values, key=repr)]
        elif iri.startswith(QUALIFIER):
            others += [(NamedNode(rdf.last_name(iri)), value) for value in sorted(values, key=repr)]
    return Qualifiers(**fields, references=tuple(references), others=tuple(others))
