"""A neighbourhood as a graph of rdflib's or of networkx's."""

from typing import TYPE_CHECKING

import msgspec

from kg_verify.store import rdf
from kg_verify.verify.surroundings import Surroundings

if TYPE_CHECKING:
    import networkx
    import rdflib


def for_networkx(around: Surroundings) -> "networkx.MultiDiGraph[str]":
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph(centre=around.centre.iri, cut=around.cut)
    for one, hops in around.found.items():
        only_a_name = around.is_only_a_name(one)
        graph.add_node(one.node.iri, label=one.node.name, kind=one.node.kind, hops=hops, only_a_name=only_a_name)
    for step in around.steps():
        origins = msgspec.to_builtins(step.origins)
        graph.add_edge(step.subject.iri, step.object.iri, step.property, label=step.relation, origins=origins)
    return graph


def for_rdflib(around: Surroundings) -> "rdflib.Graph":
    """Each triple is also described as an rdf:Statement, which says where it is from."""
    from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, XSD, BNode, Graph, Literal, URIRef

    graph = Graph()
    for prefix, iri in rdf.PREFIXES.items():
        graph.bind(prefix, iri)
    for one in around.found:
        graph.add((URIRef(one.node.iri), RDFS.label, Literal(one.node.name)))
        for other in one.iris - {one.node.iri}:
            graph.add((URIRef(one.node.iri), OWL.sameAs, URIRef(other)))
    if around.cut:
        graph.add((URIRef(around.centre.iri), RDFS.comment, Literal("The limit has left some nodes out.")))
    for step in around.steps():
        triple = URIRef(step.subject.iri), URIRef(step.property), URIRef(step.object.iri)
        statement = BNode()
        graph.add(triple).add((triple[1], RDFS.label, Literal(step.relation))).add((statement, RDF.type, RDF.Statement))
        for part, term in zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True):
            graph.add((statement, part, term))
        for origin in step.origins:
            document = BNode(f"d{rdf.hex_digest(repr(origin))}")
            graph.add((statement, PROV.wasDerivedFrom, document)).add((document, RDFS.label, Literal(origin.document)))
            graph.add((document, DCTERMS.source, Literal(origin.source)))
            if origin.date:
                graph.add((document, DCTERMS.date, Literal(origin.date, datatype=XSD.date)))
    return graph
