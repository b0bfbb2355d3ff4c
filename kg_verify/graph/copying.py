"""Copies what is already kept into a draft: from another generation, from the journal, or from the reviews."""

from collections.abc import Collection
from itertools import islice

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, QueryTriples

from kg_verify.graph import documents, generations, journal, queries, rdf
from kg_verify.graph.facts import describe, typed
from kg_verify.graph.journal import Journal
from kg_verify.graph.reader import Reader
from kg_verify.graph.reviews import Reviews, text_of
from kg_verify.graph.writer import DraftWriter, Writer, prepare
from kg_verify.model import LoadReport, Record


def _add(records: Collection[tuple[str, Record]], writer: Writer) -> None:
    writer.add([prepare(subject, record) for subject, record in records], overrule=True)
    writer.facts.state_venues({record.venue for _, record in records if record.venue})


def all_but(source: str, reader: Reader, writer: Writer) -> None:
    for iri, snapshot in reader.snapshots.items():
        if snapshot.source == source:
            continue
        records = reader.records_of(iri)
        while batch := list(islice(records, 2000)):
            _add(batch, writer)
        facts = reader.store.query(queries.text("describe-snapshot", snapshot=[NamedNode(iri)]))
        assert isinstance(facts, QueryTriples)
        writer.facts.state(Quad(t.subject, t.predicate, t.object) for t in facts)
        for name in [*documents.of_snapshots(reader.store, [iri]), iri]:
            writer.facts.state(reader.store.quads_for_pattern(NamedNode(name), None, None, DefaultGraph()))
            writer.store.extend(reader.store.quads_for_pattern(None, None, None, NamedNode(name)))


def fold(remembered: Journal, writer: DraftWriter) -> None:
    """Copies what the journal has gained since the last write. The journal keeps it, so a rollback loses nothing."""
    assert writer.folder
    mark = writer.folder / generations.NOTES / "folded"
    report, writer.report = writer.report, LoadReport()
    for number, records in remembered.after(int(mark.read_text()) if mark.exists() else 0):
        _add(records.items(), writer)
        for iri in {record.snapshot for record in records.values()}:
            snapshot = journal.snapshot(iri)
            writer.facts.state_source(snapshot.source, None)
            writer.facts.state_snapshot(iri, snapshot)
        mark.unlink(missing_ok=True)
        mark.write_text(str(number))
    writer.facts.changed |= writer.written > 0
    writer.report = report


def fold_decisions(reviews: Reviews, writer: Writer) -> None:
    """Describes the decisions that stand, for queries. What was shown stays in their own file."""
    standing = {rdf.iri("decision", one.id): one for one in reviews.decisions() if not one.withdrawn}
    held = {row[0] for row in queries.select(writer.store, "decisions")}
    writer.facts.delete(held - standing.keys())
    for iri in standing.keys() - held:
        decision = standing[iri]
        said = {"kgv:about": text_of(decision.shown), "kgv:verdict": decision.verdict}
        said |= {"kgv:reviewer": decision.ruling.by, "rdfs:comment": decision.ruling.reason}
        facts = [(name, Literal(value)) for name, value in said.items()]
        writer.facts.state(
            describe(iri, "kgv:Decision", [*facts, ("prov:generatedAtTime", typed(decision.when, "xsd:dateTime"))])
        )
