"""Estimates each voice's reliability from all the facts that are loaded, and stores it for the resolver."""

from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes, reliability
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.reliability import Item
from kg_verify.store import rdf, reader
from kg_verify.store.facts import Documents
from kg_verify.store.queries import Term
from kg_verify.store.snapshots import describe, typed
from kg_verify.store.writer import Writer


def _items(knowledge: Knowledge, relation: str) -> list[Item]:
    """The votes on each subject that several voices speak of."""
    uses = knowledge.lexicon.uses(relation)
    forward = {
        iri: use.relation
        for iri, each in uses.items()
        for use in each
        if use.relation.name == relation and not use.backward
    }
    found: dict[Referent, Item] = defaultdict(list)
    for fact in knowledge.store.facts("facts-of-property", property=forward)[0] if forward else ():
        if fact_votes.fits(forward[fact.property], value := knowledge.end(fact)):
            found[knowledge.linker.entity(fact.subject)].append(knowledge.vote(fact, value, forward[fact.property]))
    return [fact_votes.aged(item) for item in found.values() if len({vote.witness.document.voice for vote in item}) > 1]


def _records(store: Documents) -> Iterator[reliability.TrackRecord]:
    voices = {quad.object for quad in store.store.quads_for_pattern(None, NamedNode(rdf.expand("kgv:voice")), None)}
    # Between two voices, the data cannot say which is right.
    if len(voices) < 3:
        return
    knowledge = Knowledge(store, learned=False)
    contestable = (
        one.name for one in knowledge.lexicon.stated() if fact_votes.single(one) or "ListProperty" in one.traits
    )
    items = {relation: _items(knowledge, relation) for relation in sorted(contestable)}
    origins = reliability.copies(item for each in items.values() for item in each)
    for relation, each in items.items():
        yield from reliability.estimate(relation, each, origins)


def update(writer: Writer) -> None:
    old = writer.store.quads_for_pattern(None, NamedNode(rdf.expand("kgv:reliability")), None)
    writer.metadata.delete([str(quad.subject.value) for quad in old if isinstance(quad.subject, NamedNode)])
    quads = []
    for record in _records(Documents(writer.store, reader.snapshots_in(writer.store))):
        said: list[tuple[str, Term]] = [
            ("kgv:ofVoice", Literal(record.voice)),
            ("kgv:ofRelation", Literal(record.relation)),
            ("kgv:reliability", typed(f"{record.reliability:.4f}", "xsd:decimal")),
            ("kgv:origin", Literal(record.origin)),
        ]
        quads += describe(reliability.iri(record.voice, record.relation), "kgv:Reliability", said)
    writer.metadata.state(quads)
