"""What the store holds for its own use, and that says nothing of the world."""

from kg_verify.store import rdf

# Keys for look-ups, counts that only save time, and where a file lay on the user's machine.
KEYS = frozenset(rdf.expand(f"kgv:{name}") for name in ("key", "venueKey", "groupKey", "path", "signatures", "tally"))
ONTOLOGY = f"{rdf.BASE}ontology"
_BOOKKEEPING = tuple(
    map(rdf.iri, ("snapshot", "source", "loader", "document", "statement", "coverage", "reliability", "decision"))
)


def is_bookkeeping(iri: str) -> bool:
    """Whether a node only tells where statements came from, or what they are worth."""
    return iri.startswith(_BOOKKEEPING)
