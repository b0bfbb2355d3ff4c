"""The answer to `why` in PROV-O: each value was derived from statements, which are attributed to sources."""

from collections.abc import Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from kg_verify.model import Evidence, Explanation
from kg_verify.store import rdf

_Node = NamedNode | BlankNode


def _about(node: _Node, **facts: object) -> Iterator[Triple]:
    for name, value in facts.items():
        if value is not None:
            term = (
                value
                if isinstance(value, NamedNode | BlankNode | Literal)
                else Literal(value if isinstance(value, float) else str(value))
            )
            yield Triple(node, NamedNode(rdf.expand(name.replace("_", ":"))), term)


def _entity(node: _Node, **facts: object) -> Iterator[Triple]:
    return _about(node, rdf_type=NamedNode(rdf.expand("prov:Entity")), **facts)


def _statement(node: _Node, value: _Node, source: str, **facts: object) -> Iterator[Triple]:
    agent = NamedNode(rdf.iri("source", source))
    yield from _about(value, prov_wasDerivedFrom=node)
    yield from _entity(node, prov_wasAttributedTo=agent, **facts)
    yield from _about(agent, rdf_type=NamedNode(rdf.expand("prov:Agent")), rdfs_label=source)


def _evidence(value: _Node, one: Evidence) -> Iterator[Triple]:
    node = BlankNode()
    yield from _statement(
        node,
        value,
        one.source,
        prov_value=one.object,
        kgv_weight=one.weight,
        dcterms_date=one.date or None,
        dcterms_source=one.document,
        kgv_sentence=one.sentence,
        kgv_validFrom=one.valid_from,
        kgv_validUntil=one.valid_until,
        kgv_pointInTime=one.point_in_time,
        kgv_ended=Literal(True) if one.ended else None,
        kgv_rank=one.rank,
    )
    for reference in one.references:
        source = BlankNode()
        yield from _about(node, prov_hadPrimarySource=source)
        yield from _entity(source, rdfs_label=reference)
    for name, text in one.qualifiers:
        yield from _about(node, rdfs_comment=f"{name}: {text}")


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
                        BlankNode(),
                        node,
                        said.source.name,
                        prov_value=said.value,
                        kgv_weight=said.weight,
                        dcterms_date=said.source.date or None,
                        prov_hadPrimarySource=origin,
                    )
    for person in explanation.people:
        for work in person.works:
            yield from _entity(
                node := BlankNode(),
                dcterms_subject=NamedNode(person.iris[0]),
                rdfs_label="author of",
                prov_value=work.title,
            )
            for source in work.sources:
                yield from _statement(
                    BlankNode(),
                    node,
                    source.name,
                    dcterms_date=source.date or None,
                    prov_hadPrimarySource=NamedNode(source.record),
                )
    for venue in explanation.venues:
        for held in venue.holdings:
            yield from _entity(
                node := BlankNode(), dcterms_subject=NamedNode(venue.iri), rdfs_label="records", prov_value=held.records
            )
            yield from _statement(BlankNode(), node, held.source, dcterms_date=held.date or None)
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
                for cited in one.evidence:
                    yield from _evidence(node, cited)


def turtle(explanation: Explanation) -> bytes:
    return serialize(dict.fromkeys(_triples(explanation)), format=RdfFormat.TURTLE, prefixes=rdf.PREFIXES) or b""
