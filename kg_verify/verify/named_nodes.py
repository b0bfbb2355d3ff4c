"""Finds the one node that a name, an IRI, an identifier or a title means."""

from contextlib import suppress

from pyoxigraph import Literal, NamedNode

from kg_verify.link import candidates
from kg_verify.link.graph_nodes import PERSON, VENUES, GraphNodes, JoinedNode
from kg_verify.model import KgVerifyError
from kg_verify.normalise import entity_names, names
from kg_verify.store import internals, keys
from kg_verify.verify.references.why import as_name

_MOST_LISTED = 10


def _by_iri(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    with suppress(ValueError):
        node, store = NamedNode(text.strip("<>")), nodes.reader.store
        known = any(store.quads_for_pattern(node, None, None)) or any(store.quads_for_pattern(None, None, node))
        if known and not internals.is_bookkeeping(node.value):
            return [nodes.joined(node.value)]
    return []


def _works(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    named = as_name(text)
    if named.title:
        return [nodes.joined(hit.iri) for hit in nodes.near.with_key(keys.of_title(named.title), [])]
    return [nodes.joined(iri) for iri in candidates.seeds(nodes.near, named)]


def _people(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    """Nodes that are only the name go with the one person who is known to bear it."""
    spellings = map(Literal, sorted({names.display(text), names.display(text).title()}))
    iris = {iri for iri in nodes.having("foaf:name", spellings) if iri.startswith(PERSON)}
    identified = {nodes.joined(iri) for iri in iris if not nodes.is_only_a_name(iri)}
    if len(identified) > 1 or not iris:
        return list(identified)
    first = next(iter(identified), None) or nodes.joined(min(iris))
    return [nodes.keep(JoinedNode(first.node, first.iris | iris))]


def _venues(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    iris = {
        iri for name in ("skos:prefLabel", "skos:altLabel", "rdfs:label") for iri in nodes.having(name, [Literal(text)])
    }
    return [nodes.joined(iri) for iri in sorted(iris) if iri.startswith(VENUES)]


def _by_name(nodes: GraphNodes, text: str) -> list[JoinedNode]:
    """Whole names come before short forms and other spellings."""
    entities = nodes.linker.candidates(text) if nodes.documents.present else []
    whole = [one for one in entities if entity_names.key(text) in one.keys]
    found = [*_works(nodes, text), *_people(nodes, text), *_venues(nodes, text)]
    return found + [nodes.joined(min(one.iris)) for one in (whole if whole or found else entities)]


def one_named(nodes: GraphNodes, text: str) -> JoinedNode:
    text = text.encode(errors="replace").decode().strip()
    found = set(_by_iri(nodes, text) or _by_name(nodes, text)) if any(map(str.isalnum, text)) else set()
    if not found:
        raise KgVerifyError(f"The graph holds no work, person, venue or entity called “{text}”.")
    if len(found) > 1:
        listed = sorted(f"  {one.node.name} ({one.node.kind}) {one.node.iri}" for one in found)[:_MOST_LISTED]
        raise KgVerifyError(
            "\n".join([f"“{text}” is ambiguous: {len(found)} nodes fit. Give the IRI of one.", *listed])
        )
    return found.pop()
