"""Drops a source by copying all the others: deleting in place is slow, and leaves the text on disk."""

from itertools import islice

from pyoxigraph import NamedNode, Quad, QueryTriples

from kg_verify.graph import queries
from kg_verify.graph.reader import Reader
from kg_verify.graph.writer import Writer, prepare


def copy_without(source: str, reader: Reader, writer: Writer) -> None:
    for iri, snapshot in reader.snapshots.items():
        if snapshot.source == source:
            continue
        records = reader.records_of(iri)
        while batch := list(islice(records, 2000)):
            writer.add([prepare(subject, record) for subject, record in batch])
            writer.state_venues({record.venue for _, record in batch if record.venue})
        facts = reader.store.query(queries.text("describe-snapshot", snapshot=[NamedNode(iri)]))
        assert isinstance(facts, QueryTriples)
        writer.state(Quad(t.subject, t.predicate, t.object) for t in facts)
