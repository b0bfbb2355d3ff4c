"""Load, drop and rollback, each as one write transaction."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from kg_verify.ingest.facts import truth_discovery
from kg_verify.ingest.facts.fact_files import kind_of
from kg_verify.ingest.facts.fact_load import FactLoad
from kg_verify.ingest.loaded_files import FileList
from kg_verify.ingest.loading import GivenPath, Load, offered_files
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.pipeline import forget_ledger
from kg_verify.ingest.placing import Placement
from kg_verify.ingest.transaction import locked, writing
from kg_verify.model import KgVerifyError, LoadReport, Progress
from kg_verify.store import rdf, reader
from kg_verify.store.embedded import copying, generations
from kg_verify.store.embedded.generations import Locked
from kg_verify.store.opening import is_shared, opened
from kg_verify.store.writer import Writer

# Deleting a record costs several times as much as copying one.
_DELETED_IN_PLACE = 0.1


def _locked_if_there(root: Path) -> AbstractContextManager[Locked]:
    if not root.is_dir():
        raise KgVerifyError(f"There is no graph at {root}.")
    return locked(root)


def load(
    root: Path, paths: Sequence[Path], options: LoadOptions, scheduler: str | None, progress: Progress | None
) -> LoadReport:
    given, offered = [GivenPath.of(path) for path in paths], offered_files(paths)
    contents = rdf.hex_digest(repr([(str(one.file), one.digest) for one in offered]))
    task = f"load {[str(path.resolve()) for path in paths]}\n{contents} {options}"
    with locked(root) as graph, writing(graph, task, scheduler) as (writer, saved):
        kinds = {one.file: kind_of(one.file, text=options.text, named=one.file == one.given) for one in offered}
        fact_kinds = {file: kind for file, kind in kinds.items() if kind}
        placement = Placement(writer, FileList(writer, root), offered, options)
        snapshots = Load(writer, saved, options, progress, placement).run(given, fact_kinds)
        facts = FactLoad(writer, options, progress, placement)
        removed_facts = facts.run(fact_kinds)
        for snapshot in snapshots if options.text else ():
            facts.abstracts(snapshot)
        placement.finish()
        reweighed = options.authority is not None and writer.metadata.has_documents
        if writer.report.documents or removed_facts or reweighed:
            truth_discovery.update(writer)
        return writer.report


def _delete(source: str, writer: Writer) -> None:
    # A write to a shared graph that was cut off may have left records of a snapshot that it never described.
    held = writer.metadata.snapshots(source)
    for snapshot in [*held, rdf.snapshot_iri(source, held)]:
        for subjects in reader.subjects_of(writer.store, snapshot):
            writer.remove(subjects)
        writer.settle()
        writer.metadata.withdraw(snapshot)
    writer.metadata.delete([rdf.iri("source", source)])


def drop(root: Path, source: str, *, purge: bool) -> int:
    """Returns how many records were removed."""
    with _locked_if_there(root) as graph, opened(root) as old:
        counts = {iri: count for iri, count in old.counts().items() if old.snapshots[iri].source == source}
        if not counts and source not in old.unfinished:
            names = ", ".join(sorted({snapshot.source for snapshot in old.held().values()}))
            raise KgVerifyError(f"The graph has no source named {source!r}. It has: {names or 'none'}.")
        if old.live:
            old.live.forget(source)
        anew = not is_shared(root) and (purge or sum(counts.values()) > _DELETED_IN_PLACE * len(old.index))
        with writing(graph, f"drop {source}\n", empty=anew, final=purge) as (writer, _):
            if not anew:
                _delete(source, writer)
            elif old.folder and writer.folder:
                copying.all_but(source, old, writer)
                generations.share_bookkeeping(old.folder, writer.folder)
            FileList(writer, root).forget(counts)
            if writer.folder:
                forget_ledger(writer.folder, source)
            truth_discovery.update(writer)
    # Until now, this process was itself a reader of the old generation.
    with locked(root):
        return sum(counts.values())


def roll_back(root: Path) -> None:
    if is_shared(root):
        raise KgVerifyError("A shared graph has no generations to go back to. Drop the source, or load its older dump.")
    with _locked_if_there(root) as graph:
        graph.roll_back()
