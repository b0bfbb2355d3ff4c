"""The operations that change a graph."""

from collections.abc import Callable
from contextlib import ExitStack, nullcontext

from kg_verify.api.configuration import StrPath, graph_folder
from kg_verify.ingest.options import LoadOptions, RefreshOptions
from kg_verify.model import (
    LoadReport,
    Plan,
    Progress,
    Refreshed,
)
from kg_verify.model.repairs import Repaired


def load(
    *paths: StrPath,
    graph: StrPath | None = None,
    options: LoadOptions | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> LoadReport:
    """Loads files, folders, archives and Neo4j graphs: all of them, or on an error none. `scheduler` is Dask's."""
    from kg_verify.ingest import changes
    from kg_verify.ingest.dumps import place
    from kg_verify.ingest.facts import from_neo4j
    from kg_verify.net import bolt

    root, options = graph_folder(graph), options or LoadOptions()
    with ExitStack() as held:
        places = [
            held.enter_context(from_neo4j.as_file(str(path)) if bolt.is_address(path) else place(path))
            for path in paths
        ]
        return changes.load(root, places, options, scheduler, progress)


def refresh(
    *sources: str,
    graph: StrPath | None = None,
    path: StrPath | None = None,
    options: RefreshOptions | None = None,
    planned: Callable[[Plan], None] | None = None,
    finished: Callable[[Refreshed], None] | None = None,
    progress: Progress | None = None,
) -> list[Refreshed]:
    """Brings the named sources, or all that are loaded, up to date: by download, or from the dump at `path`.

    A source that fails is reported and left as it was. `planned` hears of a download before it starts.
    """
    from kg_verify.ingest.dumps import place
    from kg_verify.refreshing import run

    done = []
    with place(path) if path else nullcontext() as dump:
        for outcome in run.refresh(graph_folder(graph), sources, dump, options or RefreshOptions(), planned, progress):
            done.append(outcome)
            if finished:
                finished(outcome)
    return done


def drop(source: str, *, graph: StrPath | None = None, purge: bool = False) -> int:
    """Removes a source with its coverage, and returns how many records it had. `purge` leaves no way back."""
    from kg_verify.ingest import changes

    return changes.drop(graph_folder(graph), source, purge=purge)


def rollback(*, graph: StrPath | None = None) -> None:
    """Undoes the last load, refresh, drop or rollback."""
    from kg_verify.ingest import changes

    changes.roll_back(graph_folder(graph))


def repair(*, graph: StrPath | None = None, progress: Progress | None = None) -> Repaired:
    """Reads all of a graph's files, and rebuilds those that are damaged and derived. A healthy graph is not changed."""
    from kg_verify.ingest import repairing

    return repairing.repair(graph_folder(graph), progress)
