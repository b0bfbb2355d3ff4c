"""Attribution that opens a graph only for an answer with no sources of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kg_verify.api.configuration import StrPath, graph_folder
from kg_verify.api.graph import open_graph
from kg_verify.api.source_texts import Sources, own_texts
from kg_verify.files.decoding import InputFile
from kg_verify.model import (
    Answer,
    KgVerifyError,
    Progress,
)

if TYPE_CHECKING:
    from kg_verify.verify.attribution.libraries import Library


def attribute(text: str, sources: Sources, *, encoding: str | None = None) -> Answer:
    """The passages behind each sentence of a text. `sources` are files and folders, or texts by their ids."""
    from kg_verify.verify.attribution import answers

    return answers.attribute(text, own_texts(sources, encoding=encoding))


def attribute_file(
    path: StrPath,
    sources: Sources = (),
    *,
    graph: StrPath | None = None,
    skipped: Callable[[str], None] | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
) -> Iterator[Answer]:
    """One answer for a document, and one for each row of JSON Lines. What has no sources is held against the graph.

    `skipped` hears of each file in a folder of sources that cannot be read; without it, such a file is an error.
    """
    from kg_verify.verify.attribution import answers

    with ExitStack() as held:

        @cache
        def library() -> "Library":
            if sources:
                return own_texts(sources, Path(path), skipped, progress, encoding)
            from kg_verify.verify.attribution.libraries import NO_TEXTS

            if not graph_folder(graph).exists():
                raise KgVerifyError(NO_TEXTS)
            return held.enter_context(open_graph(graph))._texts.required()

        yield from answers.in_file(InputFile.read(Path(path), encoding=encoding), library, progress)
