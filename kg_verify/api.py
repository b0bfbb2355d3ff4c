"""The public operations. What only some of them need is imported by those, since start-up time is part of a check."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from kg_verify import bundled
from kg_verify.batch import runner
from kg_verify.graph.reader import Reader, opened
from kg_verify.ingest.options import LoadOptions, Progress
from kg_verify.model import (
    Correction,
    Explanation,
    KgVerifyError,
    LoadReport,
    Paper,
    Reference,
    Result,
    SourceStatus,
    Status,
)
from kg_verify.readers import files
from kg_verify.references import checker

if TYPE_CHECKING:
    from kg_verify.reports.export import ExportFormat

StrPath = str | os.PathLike[str]


def graph_folder(folder: StrPath | None = None) -> Path:
    """The folder given, else KG_VERIFY_GRAPH, else one in the user's data folder."""
    if chosen := folder or os.environ.get("KG_VERIFY_GRAPH"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("kg-verify", appauthor=False) / "graph"


class Graph:
    """A graph as it was when it was opened. Get one from `open_graph` or `open_sample`, and close it or use `with`."""

    def __init__(self, source: AbstractContextManager[Reader]) -> None:
        self._held = ExitStack()
        self._reader = self._held.enter_context(source)

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self, path: StrPath) -> Iterator[Result]:
        """A result for each reference in a paper, a list, a folder or an archive. Raises at one that cannot be read."""
        return (result for paper in _readable(self.check_papers(path)) for result in paper.results)

    def check_papers(
        self,
        *paths: StrPath,
        config: StrPath | None = None,
        timeout: float = runner.TIMEOUT,
        resume: StrPath | None = None,
        progress: runner.Progress | None = None,
    ) -> Iterator[Paper]:
        """A `Paper` for each input in the paths, with its results or its error.

        `config` lists accepted entries. `resume` names a file that keeps finished papers for the next run.
        """
        papers = runner.papers(
            [Path(p) for p in paths], self._reader, timeout, Path(resume) if resume else None, progress
        )
        if config:
            from kg_verify.references import accepted

            return accepted.applied(Path(config), papers)
        return papers

    def check_references(self, references: Iterable[Reference | str]) -> Iterator[Result]:
        """A result for each reference. A string is one reference, written out or as a BibTeX entry."""
        given = [references] if isinstance(references, str) else references
        return checker.check((files.read_one(item) if isinstance(item, str) else item for item in given), self._reader)

    def fix(self, path: StrPath, *, write: bool = False) -> Correction:
        """The corrected text of a .bib file, which replaces the file if `write` is set."""
        from kg_verify.references import fix

        correction = fix.correct(Path(path), self._reader)
        if write:
            fix.write(correction)
        return correction

    def why(self, query: str) -> Explanation:
        """The provenance of the works with a DOI, an arXiv id or a title, or of the verdict on a whole citation."""
        from kg_verify.references.why import why

        return why(query, self._reader)

    def sparql(self, query: str, output: BinaryIO, *, format: str = "", timeout: float = 60) -> None:
        """Writes a query's answer: tsv (the default), csv, json or xml for a table; turtle or ntriples for triples."""
        from kg_verify.graph import console

        folder = self._reader.folder
        console.run(folder / "store" if folder else self._reader.store, query, format, timeout, output)

    def status(self) -> Status:
        reader = self._reader
        counts, coverage = reader.counts(), reader.all_coverage()
        sources = [
            SourceStatus(
                name,
                sum(counts[iri] for iri, snapshot in reader.snapshots.items() if snapshot.source == name),
                [snapshot for snapshot in reader.snapshots.values() if snapshot.source == name],
                [fact for fact in coverage if fact.source == name],
            )
            for name in sorted({snapshot.source for snapshot in reader.snapshots.values()})
        ]
        return Status(str(reader.folder.parent) if reader.folder else None, len(reader.index), sources)

    def export(self, output: BinaryIO, format: "ExportFormat" = "nquads") -> None:
        from kg_verify.reports.export import export

        export(self._reader, output, format)


def open_graph(folder: StrPath | None = None) -> Graph:
    """Opens a graph for reading. It never waits for a load, and never sees half of one."""
    return Graph(opened(graph_folder(folder)))


def open_sample() -> Graph:
    """Opens the bundled sample, which is built in memory and touches no graph of the user's."""
    from kg_verify.ingest import changes

    options = LoadOptions(source="sample", authority=0.8)
    return Graph(
        nullcontext(
            changes.load_in_memory(
                [bundled.path("data", name) for name in ("sample.bib", "sample-notices.csv")], options
            )
        )
    )


def _readable(papers: Iterable[Paper]) -> Iterator[Paper]:
    for paper in papers:
        if paper.error:
            raise KgVerifyError(paper.error)
        yield paper


def extract(path: StrPath) -> Iterator[Reference]:
    """The references that `Graph.check` would check. Needs no graph."""
    return (cited for paper in _readable(extract_papers(path)) for cited in paper.references)


def extract_papers(
    *paths: StrPath, timeout: float = runner.TIMEOUT, progress: runner.Progress | None = None
) -> Iterator[Paper]:
    """A `Paper` for each input in the paths, with its references or its error."""
    return runner.papers([Path(path) for path in paths], None, timeout, None, progress)


def load(
    *paths: StrPath, graph: StrPath | None = None, options: LoadOptions | None = None, progress: Progress | None = None
) -> LoadReport:
    """Loads files, folders and archives into a graph: all of them, or on an error none."""
    from kg_verify.ingest import changes

    return changes.load(graph_folder(graph), [Path(path) for path in paths], options or LoadOptions(), progress)


def drop(source: str, *, graph: StrPath | None = None) -> int:
    """Removes a source with its coverage, and returns how many records it had."""
    from kg_verify.ingest import changes

    return changes.drop(graph_folder(graph), source)
