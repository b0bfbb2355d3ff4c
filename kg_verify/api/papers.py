"""Reading what callers give: papers for their references, and sources for their text."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from kg_verify.api.places import Sources, StrPath
from kg_verify.batch import runner
from kg_verify.model import (
    KgVerifyError,
    Paper,
    Progress,
    Reference,
)

if TYPE_CHECKING:
    from kg_verify.attribution.libraries import Library


def readable(papers: Iterable[Paper]) -> Iterator[Paper]:
    for paper in papers:
        if paper.error:
            raise KgVerifyError(paper.error)
        yield paper


def extract(path: StrPath) -> Iterator[Reference]:
    """The references that `Graph.check` would check. Needs no graph."""
    return (cited for paper in readable(extract_papers(path)) for cited in paper.references)


def extract_papers(
    *paths: StrPath, timeout: float = runner.TIMEOUT, progress: Progress | None = None
) -> Iterator[Paper]:
    """A `Paper` for each input in the paths, with its references or its error."""
    return runner.papers([Path(path) for path in paths], None, timeout, None, progress)


def own_texts(
    sources: Sources,
    answer: Path | None = None,
    skipped: Callable[[str], None] | None = None,
    progress: Progress | None = None,
) -> "Library":
    from kg_verify.attribution import libraries
    from kg_verify.attribution import sources as given

    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    read = given.read(listed if isinstance(listed, Mapping) else [Path(path) for path in listed], answer, skipped)
    return libraries.OwnTexts(read, progress)
