"""Finds the one node that a name, an IRI, an identifier or a title means."""

from contextlib import suppress

from pyoxigraph import Literal, NamedNode

from kg_verify.link import candidates, persons
from kg_verify.link.graph_linker import RecordReferent
from kg_verify.link.graph_nodes import VENUES, GraphNodes, JoinedNode
from kg_verify.model import KgVerifyError
from kg_verify.normalise import entity_names
from kg_verify.store import internals, keys
from kg_verify.verify.references.why import as_name

_MOST_LISTED = 10


def _is_known(nodes: GraphNodes, iri: str) -> bool:
    node, store = NamedNode(iri), nodes.reader.store
    return any(store.quads_for_pattern(node, None, None)) or any(store.quads_for_pattern(None, None, node))


def _by_iri(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    iri = text.strip("<>")
    with suppress(ValueError):
        if _is_known(nodes, iri) and not internals.is_bookkeeping(iri):
            return [nodes.joined(iri)]
    return []


def _works(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    named = as_name(text)
    if named.title:
        return [nodes.joined(hit.iri) for hit in nodes.near.with_key(keys.of_title(named.title), [])]
    return [nodes.joined(iri) for iri in candidates.seeds(nodes.near, named)]


def _people(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    """Nodes that are only the name go with the one person who is known to bear it."""
    found = [one.person for one in persons.find(nodes.near, text)]
    identified = [nodes.of_person(person) for person in found if person.identified]
    if len(identified) > 1:
        return identified
    # A graph of format 1 has people with no nodes.
    iris = {signer.node for person in found for signer in person.signers if _is_known(nodes, signer.node)}
    if not iris:
        return []
    first = identified[0] if identified else nodes.joined(min(iris))
    return [nodes.keep(JoinedNode(first.node, first.iris | iris))]


def _venues(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    labels = ("skos:prefLabel", "skos:altLabel", "rdfs:label")
    iris = {iri for name in labels for iri in nodes.having(name, [Literal(text)])}
    return [nodes.joined(iri) for iri in sorted(iris) if iri.startswith(VENUES)]


def _by_name(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    """Main names come before aliases, and those before short forms and other spellings."""
    found = [*_works(nodes, text), *_people(nodes, text), *_venues(nodes, text)]
    entities = []
    if nodes.documents.present:
        # An entity that is one of those found is no second meaning. The path shows the join.
        joined = {link.entity for one in found for link in nodes.links_from(one)}
        entities = [
            one for one in nodes.linker.candidates(text) if not isinstance(one, RecordReferent) and one not in joined
        ]
    key = entity_names.key(text)
    main = [one for one in entities if entity_names.key(one.name) == key]
    whole = main or [one for one in entities if key in one.keys]
    return found + [nodes.joined(min(one.iris)) for one in (whole if whole or found else entities)]


def one_named(nodes: GraphNodes, text: str) -> JoinedNode:
    text = text.encode(errors="replace").decode().strip()
    found = set(_by_iri(nodes, text) or _by_name(nodes, text)) if any(map(str.isalnum, text)) else set()
    if not found:
        raise KgVerifyError(f"The graph holds no work, person, venue or entity called “{text}”.")
    if len(found) > 1:
        listed = sorted(f"  {one.node.name} ({one.node.kind}) {one.node.iri}" for one in found)[:_MOST_LISTED]
        heading = f"“{text}” is ambiguous: {len(found)} nodes fit. Give the IRI of one."
        raise KgVerifyError("\n".join([heading, *listed]))
    return found.pop()
