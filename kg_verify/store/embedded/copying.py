"""Copies what is already kept into a draft: from another generation, from the live records, or from the decisions."""

from collections.abc import Collection
from itertools import islice

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, QueryTriples

from kg_verify.model import LoadReport, Record
from kg_verify.store import facts, live_records, queries, rdf
from kg_verify.store.embedded import generations
from kg_verify.store.embedded.draft_writer import DraftWriter
from kg_verify.store.live_records import LiveRecords
from kg_verify.store.reader import Reader
from kg_verify.store.reviews import Reviews, text_of
from kg_verify.store.snapshots import describe, typed
from kg_verify.store.writer import Writer, prepare


def _add(records: Collection[tuple[str, Record]], writer: Writer, *, with_nodes: bool = True) -> None:
    writer.add([prepare(subject, record, with_nodes=with_nodes) for subject, record in records], overrule=True)
    writer.metadata.state_venues({record.venue for _, record in records if record.venue})


def all_but(source: str, reader: Reader, writer: Writer) -> None:
    for iri, snapshot in reader.snapshots.items():
        if snapshot.source == source:
            continue
        records = reader.records_of(iri)
        while batch := list(islice(records, 2000)):
            _add(batch, writer, with_nodes=not snapshot.lacks_people)
        described = reader.store.query(queries.text("describe-snapshot", snapshot=[NamedNode(iri)]))
        assert isinstance(described, QueryTriples)
        writer.metadata.state(Quad(t.subject, t.predicate, t.object) for t in described)
        for name in [*facts.of_snapshots(reader.store, [iri]), iri]:
            writer.metadata.state(reader.store.quads_for_pattern(NamedNode(name), None, None, DefaultGraph()))
            writer.store.extend(reader.store.quads_for_pattern(None, None, None, NamedNode(name)))


def fold(remembered: LiveRecords, writer: DraftWriter) -> None:
    """Copies the live records that are new since the last write. Their own file keeps them, for after a rollback."""
    assert writer.folder
    mark = writer.folder / generations.NOTES / "folded"
    report, writer.report = writer.report, LoadReport()
    for number, records in remembered.after(int(mark.read_text()) if mark.exists() else 0):
        _add(records.items(), writer)
        for iri in {record.snapshot for record in records.values()}:
            snapshot = live_records.snapshot(iri)
            writer.metadata.state_source(snapshot.source, None)
            writer.metadata.state_snapshot(iri, snapshot)
        mark.unlink(missing_ok=True)
        mark.write_text(str(number))
    writer.metadata.changed |= writer.written > 0
    writer.report = report


def fold_decisions(reviews: Reviews, writer: Writer) -> None:
    """Describes the decisions that stand, for queries. What was shown stays in their own file."""
    standing = {rdf.iri("decision", one.id): one for one in reviews.decisions() if not one.withdrawn}
    held = {row[0] for row in queries.select(writer.store, "decisions")}
    writer.metadata.delete(held - standing.keys())
    for iri in standing.keys() - held:
        decision = standing[iri]
        said = {"kgv:about": text_of(decision.shown), "kgv:verdict": decision.verdict}
        said |= {"kgv:reviewer": decision.ruling.by, "rdfs:comment": decision.ruling.reason}
        facts = [(name, Literal(value)) for name, value in said.items()]
        writer.metadata.state(
            describe(iri, "kgv:Decision", [*facts, ("prov:generatedAtTime", typed(decision.when, "xsd:dateTime"))])
        )
