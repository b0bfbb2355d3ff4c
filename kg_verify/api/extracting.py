"""The references in papers, without a graph."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_verify.api.configuration import StrPath
from kg_verify.files import decoding
from kg_verify.model import (
    KgVerifyError,
    Paper,
    Progress,
    Reference,
)
from kg_verify.verify.papers import runner


def readable(papers: Iterable[Paper]) -> Iterator[Paper]:
    for paper in papers:
        if paper.error:
            raise KgVerifyError(paper.error)
        yield paper


def extract(path: StrPath, *, encoding: str | None = None) -> Iterator[Reference]:
    """The references that `Graph.check` would check. Needs no graph."""
    papers = readable(extract_papers(path, encoding=encoding))
    return (cited for paper in papers for cited in (*paper.references, *paper.unread_rest()))


def extract_papers(
    *paths: StrPath, timeout: float = runner.TIMEOUT, progress: Progress | None = None, encoding: str | None = None
) -> Iterator[Paper]:
    """A `Paper` for each input in the paths, with its references or its error."""
    options = runner.ReadOptions(timeout, decoding.checked(encoding))
    return runner.papers([Path(path) for path in paths], None, options, None, progress)
