"""The ways to change a graph. Each works on a draft, which becomes current only when it is whole."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from pyoxigraph import Store

from kg_verify import workers
from kg_verify.facts import discovery
from kg_verify.facts.loading import FactLoad, kind_of
from kg_verify.graph import copying, generations, journal, rdf, reader
from kg_verify.graph.generations import Locked
from kg_verify.graph.reviews import Reviews
from kg_verify.graph.writer import DraftWriter, Writer
from kg_verify.ingest import checkpoints, files
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.ingest.loading import Given, Load
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.pipeline import forget_ledger
from kg_verify.model import KgVerifyError, LoadReport, Progress
from kg_verify.shared.opening import is_shared, opened

# Deleting a record costs several times as much as copying one.
_DELETED_IN_PLACE = 0.1


class WriteFailed(KgVerifyError):
    """The disk was at fault, and not the input."""


@contextmanager
def _explained(root: Path) -> Iterator[None]:
    try:
        yield
    # Tantivy reports a full disk as a ValueError.
    except (OSError, sqlite3.OperationalError, ValueError) as error:
        raise WriteFailed(f"The graph at {root} is unchanged, since the write failed: {error}") from error


@contextmanager
def locked(root: Path) -> Iterator[Locked]:
    with _explained(root), generations.locked(root) as graph:
        yield graph


def _locked_if_there(root: Path) -> AbstractContextManager[Locked]:
    if not root.is_dir():
        raise KgVerifyError(f"There is no graph at {root}.")
    return locked(root)


@contextmanager
def writing(
    graph: Locked, task: str, scheduler: str | None = None, *, empty: bool = False, final: bool = False
) -> Iterator[tuple[Writer, Checkpoints]]:
    """The first line of `task` names the write. All of it tells whether an interrupted one can be resumed."""
    with ExitStack() as stack:
        cluster = stack.enter_context(workers.cluster(scheduler)) if scheduler else None
        if is_shared(graph.root):
            from kg_verify.shared import writer as shared

            saved = stack.enter_context(closing(Checkpoints(graph.root, secrets.token_hex())))
            stack.callback(checkpoints.discard, graph.root)
            writer = stack.enter_context(shared.writing(graph.root, task.partition("\n")[0], saved.scratch))
        else:
            writer, saved = stack.enter_context(_drafting(graph, f"{task} {bool(cluster)}", empty=empty, final=final))
        writer.cluster = cluster
        yield writer, saved


@contextmanager
def _drafting(graph: Locked, task: str, *, empty: bool, final: bool) -> Iterator[tuple[Writer, Checkpoints]]:
    """A writer on a draft: where this task was interrupted, else the current generation or, if asked, nothing."""
    root, finished = graph.root, False
    try:
        with (
            _explained(root),
            closing(Checkpoints(root, f"{task}\n{graph.current}")) as saved,
            graph.draft(None if empty else saved.draft or graph.current) as folder,
        ):
            with closing(DraftWriter(folder, saved.scratch)) as writer:
                yield writer, saved
                if remembered := journal.existing(root):
                    with closing(remembered):
                        copying.fold(remembered, writer)
                copying.fold_decisions(Reviews(root), writer)
                writer.commit()
                changed = writer.written or writer.facts.changed or empty
            if changed:
                # RocksDB removes the logs of what it has flushed only when it is next opened.
                Store(folder / "store")
                graph.publish(folder, final=final)
            finished = True
    finally:
        if finished or not checkpoints.interrupted(root):
            checkpoints.discard(root)


def load(
    root: Path, paths: Sequence[Path], options: LoadOptions, scheduler: str | None, progress: Progress | None
) -> LoadReport:
    given = [Given.of(path) for path in paths]
    task = f"load {[str(path.resolve()) for path in paths]}\n{[item[1:] for item in given]} {options}"
    with locked(root) as graph, writing(graph, task, scheduler) as (writer, saved):
        kinds = {
            path: {
                file: kind
                for file in files.listing(path)
                if (kind := kind_of(file, text=options.text, named=file == path))
            }
            for path in paths
        }
        snapshots = Load(writer, saved, options, progress).run(
            given, {file for found in kinds.values() for file in found}
        )
        facts = FactLoad(writer, options, progress)
        for path in filter(kinds.get, paths):
            facts.run(path, kinds[path])
        for snapshot in snapshots if options.text else ():
            facts.abstracts(snapshot)
        if writer.report.documents or (options.authority is not None and writer.facts.has_documents):
            discovery.update(writer)
        return writer.report


def _delete(source: str, writer: Writer) -> None:
    # A write to a shared graph that was cut off may have left records of a snapshot that it never described.
    held = writer.facts.snapshots(source)
    for snapshot in [*held, rdf.snapshot_iri(source, held)]:
        for subjects in reader.subjects_of(writer.store, snapshot):
            writer.remove(subjects)
        writer.settle()
        writer.facts.withdraw(snapshot)
    writer.facts.delete([rdf.iri("source", source)])


def drop(root: Path, source: str, *, purge: bool) -> int:
    """Returns how many records were removed."""
    with _locked_if_there(root) as graph, opened(root) as old:
        counts = {iri: count for iri, count in old.counts().items() if old.snapshots[iri].source == source}
        if not counts and source not in old.unfinished:
            names = ", ".join(sorted({snapshot.source for snapshot in old.held().values()}))
            raise KgVerifyError(f"The graph has no source named {source!r}. It has: {names or 'none'}.")
        if old.journal:
            old.journal.forget(source)
        anew = not is_shared(root) and (purge or sum(counts.values()) > _DELETED_IN_PLACE * len(old.index))
        with writing(graph, f"drop {source}\n", empty=anew, final=purge) as (writer, _):
            if not anew:
                _delete(source, writer)
            elif old.folder and writer.folder:
                copying.all_but(source, old, writer)
                generations.share(old.folder / generations.NOTES, writer.folder / generations.NOTES)
            if writer.folder:
                forget_ledger(writer.folder, source)
            discovery.update(writer)
    # Until now, this process was itself a reader of the old generation.
    with locked(root):
        return sum(counts.values())


def roll_back(root: Path) -> None:
    if is_shared(root):
        raise KgVerifyError("A shared graph has no generations to go back to. Drop the source, or load its older dump.")
    with _locked_if_there(root) as graph:
        graph.roll_back()
