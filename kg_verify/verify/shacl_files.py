"""Reads files of SHACL shapes, and tells what in them will not be done. Nothing is fetched."""

import re
from collections.abc import Sequence
from pathlib import Path

import rdflib
from pyoxigraph import RdfFormat, Store
from rdflib import OWL, RDF, SH, XSD
from rdflib.collection import Collection

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError
from kg_verify.store import rdf
from kg_verify.store.rdflib_view import shown

_NOT_RUN = {
    "js": "JavaScript constraints",
    "jsFunctionName": "JavaScript functions",
    "target": "custom targets",
    "rule": "rules",
    "expression": "expressions",
}
_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
# The store keeps all of these as xsd:integer, so their bounds are checked in place of their names.
_INTEGERS: dict[object, tuple[int | None, int | None]] = {
    XSD.nonNegativeInteger: (0, None),
    XSD.positiveInteger: (1, None),
    XSD.nonPositiveInteger: (None, 0),
    XSD.negativeInteger: (None, -1),
    **{XSD[name]: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in _BITS.items()},
    **{XSD[f"unsigned{name.title()}"]: (0, 2**bits - 1) for name, bits in _BITS.items()},
}


def _as_stored(shapes: rdflib.Graph) -> None:
    """Asks for each datatype under the name that the store gives it."""
    for shape, datatype in list(shapes.subject_objects(SH.datatype)):
        if datatype == XSD.dateTimeStamp:
            shapes.set((shape, SH.datatype, XSD.dateTime))
        elif datatype in _INTEGERS:
            shapes.set((shape, SH.datatype, XSD.integer))
            for bound, limit in zip((SH.minInclusive, SH.maxInclusive), _INTEGERS[datatype], strict=True):
                if limit is not None:
                    shapes.add((shape, bound, rdflib.Literal(limit)))


def read(paths: Sequence[Path]) -> rdflib.Graph:
    # By way of a store, literals get the same form as those of the data.
    store, shapes = Store(), rdflib.Graph()
    for path in paths:
        extension = path.suffix.lstrip(".").lower().replace("owl", "rdf")
        format = RdfFormat.from_extension(extension) or RdfFormat.TURTLE
        text = InputFile.read(path).text
        if format == RdfFormat.RDF_XML and re.search(r"<!ENTITY[^>]*&", text):
            raise KgVerifyError(f"{path}: an XML entity is defined by another, which is refused.")
        try:
            store.load(text, format, base_iri=f"{rdf.iri('local', 'shapes')}/")
        except SyntaxError as error:
            raise KgVerifyError(f"{path}:{error.lineno or 1}: not valid {format.name} ({error.msg}).") from error
    for prefix, iri in rdf.PREFIXES.items():
        shapes.bind(prefix, iri)
    for quad in store:
        shapes.add((shown(quad.subject), shown(quad.predicate), shown(quad.object)))
    _as_stored(shapes)
    return shapes


def split(shapes: rdflib.Graph) -> dict[rdflib.term.Node, list[rdflib.term.Node]]:
    """For each node shape, the shapes that together say the same: its property shapes, and a new one for the rest.

    pySHACL takes a node shape's properties one node at a time. Given whole batches, they run several times as fast.
    """
    parts: dict[rdflib.term.Node, list[rdflib.term.Node]] = {}
    for shape in set(shapes.subjects(SH.property)) - set(shapes.subjects(SH.path)):
        properties, rest = list(shapes.objects(shape, SH.property)), rdflib.BNode()
        for name, value in list(shapes.predicate_objects(shape)):
            if name not in (SH.property, SH.ignoredProperties, RDF.type) and not str(name).startswith(f"{SH}target"):
                shapes.add((rest, name, value))
        shapes.add((rest, RDF.type, SH.NodeShape))
        if (shape, SH.closed, None) in shapes:
            allowed = [one for listed in shapes.objects(shape, SH.ignoredProperties) for one in shapes.items(listed)]
            allowed += [path for one in properties for path in shapes.objects(one, SH.path)]
            shapes.add((rest, SH.ignoredProperties, Collection(shapes, rdflib.BNode(), allowed).uri))
        parts[shape] = [rest, *properties]
    return parts


def left_out(shapes: rdflib.Graph) -> list[str]:
    given = {*shapes.subjects(RDF.type, OWL.Ontology), rdflib.URIRef(str(SH))}
    imports = sorted(str(iri) for iri in set(shapes.objects(None, OWL.imports)) - given)
    found = [f"The import of {iri} was not fetched. Give it as a further file of shapes." for iri in imports]
    for name, what in _NOT_RUN.items():
        if (None, rdflib.URIRef(f"{SH}{name}"), None) in shapes:
            found.append(f"The shapes have {what} (sh:{name}), which were not run.")
    return found
