"""Write transactions: lock the graph, change a copy of it, and switch to the copy atomically."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pyoxigraph import Store

from kg_verify import workers
from kg_verify.ingest import checkpoints
from kg_verify.ingest.checkpoints import Checkpoints
from kg_verify.model import KgVerifyError
from kg_verify.store import live_records
from kg_verify.store.embedded import copying, generations, soundness
from kg_verify.store.embedded.draft_writer import DraftWriter
from kg_verify.store.embedded.generations import Locked
from kg_verify.store.opening import is_shared
from kg_verify.store.reviews import Reviews
from kg_verify.store.writer import Writer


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


@contextmanager
def writing(
    graph: Locked, task: str, scheduler: str | None = None, *, empty: bool = False, final: bool = False
) -> Iterator[tuple[Writer, Checkpoints]]:
    """The first line of `task` names the write. All of it tells whether an interrupted one can be resumed."""
    with ExitStack() as stack:
        cluster = stack.enter_context(workers.cluster(scheduler)) if scheduler else None
        if is_shared(graph.root):
            from kg_verify.store.remote import remote_writer as shared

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
    if graph.current:
        soundness.opened(graph.current, before_writing=True)
    try:
        with (
            _explained(root),
            closing(Checkpoints(root, f"{task}\n{graph.current}")) as saved,
            graph.draft(None if empty else saved.draft or graph.current) as folder,
        ):
            with closing(DraftWriter(folder, saved.scratch)) as writer:
                yield writer, saved
                if remembered := live_records.existing(root):
                    with closing(remembered):
                        copying.fold(remembered, writer)
                copying.fold_decisions(Reviews(root), writer)
                writer.commit()
                changed = writer.written or writer.metadata.changed or empty
            if changed:
                # RocksDB removes the logs of what it has flushed only when it is next opened.
                Store(folder / "store")
                graph.publish(folder, final=final)
            finished = True
    finally:
        if finished or not checkpoints.interrupted(root):
            checkpoints.discard(root)
