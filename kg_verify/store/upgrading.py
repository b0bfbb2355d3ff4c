"""Brings a graph of any format up to this one, as a part of each write.

Format 2 only adds triples to format 1, so both are read alike. The ontology and the canonical venues are added here.
People cannot be, since format 1 did not keep who a name is. They come when a source is loaded again.
"""

from functools import cache

from pyoxigraph import Literal, NamedNode, Quad, parse

from kg_verify.files import bundled
from kg_verify.store import internals, queries, rdf, reader
from kg_verify.store.queries import Triples
from kg_verify.store.snapshots import HAS_PEOPLE, MetadataWriter

ONTOLOGY = NamedNode(internals.ONTOLOGY)
_FILES = ("vocabulary.ttl", "relations.ttl")


@cache
def _version() -> Quad:
    text = "".join(bundled.path("ontology", name).read_text(encoding="utf-8") for name in _FILES)
    return Quad(ONTOLOGY, NamedNode(rdf.expand("owl:versionInfo")), Literal(rdf.hex_digest(text)), ONTOLOGY)


def is_current(store: Triples) -> bool:
    return _version() in store


def state_ontology(store: Triples, metadata: MetadataWriter) -> None:
    """In place of an earlier release's. Its version is stated last, so a write that is cut off is done again."""
    store.remove_graph(ONTOLOGY)
    for name in _FILES:
        said = parse(path=bundled.path("ontology", name))
        store.extend(Quad(one.subject, one.predicate, one.object, ONTOLOGY) for one in said)
    metadata.state([_version()])


def note_people(store: Triples, metadata: MetadataWriter) -> None:
    """Marks the snapshots whose records have all been loaded again since format 1."""
    for iri, snapshot in reader.snapshots_in(store).items():
        node = NamedNode(iri)
        if snapshot.lacks_people and not list(queries.select(store, "record-without-people", snapshot=[node])):
            metadata.state([Quad(node, HAS_PEOPLE, Literal("true"))])
