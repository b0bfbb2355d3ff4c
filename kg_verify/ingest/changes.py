"""The two ways to change a graph. Each works on a draft, which becomes current only when it is whole."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from kg_verify.graph import generations, rebuild
from kg_verify.graph.reader import Reader, opened
from kg_verify.graph.writer import Writer
from kg_verify.ingest.options import LoadOptions, Progress
from kg_verify.ingest.pipeline import Load
from kg_verify.model import KgVerifyError, LoadReport


def _scratch(file: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(file)
    connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")
    return connection


@contextmanager
def _writing(root: Path, report: LoadReport, *, empty: bool = False) -> Iterator[tuple[Writer, sqlite3.Connection]]:
    try:
        with generations.draft(root, empty=empty) as folder:
            with closing(_scratch(folder / "scratch")) as scratch, closing(Writer(folder, scratch, report)) as writer:
                yield writer, scratch
                writer.commit()
            (folder / "scratch").unlink()
            if writer.changed or empty:
                generations.publish(folder)
    # Tantivy reports a full disk as a ValueError.
    except (OSError, sqlite3.OperationalError, ValueError) as error:
        raise KgVerifyError(f"The graph at {root} is unchanged, since the write failed: {error}") from error


def load(root: Path, paths: Sequence[Path], options: LoadOptions, progress: Progress | None) -> LoadReport:
    report = LoadReport()
    with _writing(root, report) as (writer, scratch):
        Load(writer, scratch, report, options, progress).run(paths)
    return report


def load_in_memory(paths: Sequence[Path], options: LoadOptions) -> Reader:
    report = LoadReport()
    with closing(_scratch(":memory:")) as scratch, closing(Writer(None, scratch, report)) as writer:
        Load(writer, scratch, report, options, None).run(paths)
        writer.commit()
        return Reader(writer.store, writer.index)


def drop(root: Path, source: str) -> int:
    """Returns how many records were removed."""
    generations.pin(root)[1].close()
    report = LoadReport()
    with _writing(root, report, empty=True) as (writer, _), opened(root) as reader:
        names = sorted({snapshot.source for snapshot in reader.snapshots.values()})
        if source not in names:
            raise KgVerifyError(f"The graph has no source named {source!r}. It has: {', '.join(names) or 'none'}.")
        rebuild.copy_without(source, reader, writer)
        return len(reader.index) - report.added
