"""The answer to `why` in PROV-O: each value was derived from statements, which are attributed to sources."""

from collections.abc import Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from kg_verify.model import Explanation
from kg_verify.store import rdf

_Node = NamedNode | BlankNode


def _about(node: _Node, **facts: object) -> Iterator[Triple]:
    for name, value in facts.items():
        if value is not None:
            term = (
                value
                if isinstance(value, NamedNode | BlankNode)
                else Literal(value if isinstance(value, float) else str(value))
            )
            yield Triple(node, NamedNode(rdf.expand(name.replace("_", ":"))), term)


def _entity(node: _Node, **facts: object) -> Iterator[Triple]:
    return _about(node, rdf_type=NamedNode(rdf.expand("prov:Entity")), **facts)


def _statement(value: _Node, source: str, **facts: object) -> Iterator[Triple]:
    node, agent = BlankNode(), NamedNode(rdf.iri("source", source))
    yield from _about(value, prov_wasDerivedFrom=node)
    yield from _entity(node, prov_wasAttributedTo=agent, **facts)
    yield from _about(agent, rdf_type=NamedNode(rdf.expand("prov:Agent")), rdfs_label=source)


def _triples(explanation: Explanation) -> Iterator[Triple]:
    for version in (version for work in explanation.works for version in work.versions):
        subject = NamedNode(version.work.sources[0].record)
        for field, alternatives in version.fields.items():
            for rank, value in enumerate(alternatives):
                standing = "outweighed" if not value.credible else "credible" if rank else "resolved"
                yield from _entity(
                    node := BlankNode(),
                    dcterms_subject=subject,
                    rdfs_label=field,
                    prov_value=value.value,
                    kgv_standing=standing,
                    kgv_weight=value.weight,
                )
                for said in value.statements:
                    origin = NamedNode(said.source.record)
                    yield from _statement(
                        node,
                        said.source.name,
                        prov_value=said.value,
                        kgv_weight=said.weight,
                        dcterms_date=said.source.date or None,
                        prov_hadPrimarySource=origin,
                    )
    for entity in explanation.entities:
        for relation, values in entity.properties.items():
            for one in values:
                yield from _entity(
                    node := BlankNode(),
                    dcterms_subject=NamedNode(entity.iris[0]),
                    rdfs_label=relation,
                    prov_value=one.value,
                    kgv_standing=one.standing,
                    kgv_weight=one.weight,
                )
                for e in one.evidence:
                    yield from _statement(
                        node,
                        e.source,
                        prov_value=e.object,
                        kgv_weight=e.weight,
                        dcterms_date=e.date,
                        dcterms_source=e.document,
                        kgv_sentence=e.sentence,
                    )


def turtle(explanation: Explanation) -> bytes:
    return serialize(dict.fromkeys(_triples(explanation)), format=RdfFormat.TURTLE, prefixes=rdf.PREFIXES) or b""
