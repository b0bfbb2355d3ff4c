"""Work on files that were uploaded. The folder is the server's own, and results show only the files' names.

A worker does one thing at a time, so it can change its working folder.
"""

import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import msgspec

from kg_verify import api
from kg_verify.api import Graph
from kg_verify.model import Answer, KgVerifyError, Paper

FILES, PROGRESS = "files", "progress"
_MOST_CUTTINGS = 1000


class Uploads(msgspec.Struct):
    folder: str
    names: list[str]
    answer: str = ""
    # Whether the pictures and corrected files that a page shows are wanted.
    for_page: bool = False


class Checked(msgspec.Struct):
    papers: list[Paper]
    dates: dict[str, str]
    # By the paper's place, and then by the reference's text.
    cuttings: dict[int, dict[str, bytes]] = {}
    # By the paper's place: the .bib file's bytes, and how many entries were corrected.
    corrected: dict[int, tuple[bytes, int]] = {}


def _add_for_page(graph: Graph, checked: Checked, uploaded: list[str]) -> None:
    from kg_verify.api import page_parts

    for place, paper in enumerate(checked.papers):
        if paper.file not in uploaded:
            continue
        if any(result.reference.box for result in paper.results):
            room = _MOST_CUTTINGS - sum(map(len, checked.cuttings.values()))
            checked.cuttings[place] = page_parts.cuttings(paper, room)
        elif any(result.flagged and result.reference.raw.startswith("@") for result in paper.results):
            with suppress(KgVerifyError):  # The page then offers no corrected file.
                correction = graph.fix(paper.file)
                if correction.fixed and correction.path == paper.file:
                    checked.corrected[place] = correction.content(), len(correction.fixed)


@contextmanager
def _temporary_files_in(folder: str) -> Iterator[None]:
    """The server removes that folder, even if this worker is killed."""
    usual, tempfile.tempdir = tempfile.tempdir, folder
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _with_passed_over(papers: list[Paper]) -> list[Paper]:
    """A file of an unknown kind counts as unread. A project's figures and the like are only noted."""
    first = next(paper for paper in papers if not paper.passed_over)
    for paper in (paper for paper in papers if paper.passed_over):
        reason = paper.notes.pop()
        if reason == api.OTHER_KIND:
            paper.error = f"{paper.file}: passed over, since it is {reason}."
        else:
            first.notes.append(f"{paper.file} is passed over: {reason}.")
    return [paper for paper in papers if paper.error or not paper.passed_over]


def check(graph: Graph, request: Uploads) -> Checked:
    def tell(*progress: object) -> None:
        Path(request.folder, PROGRESS).write_bytes(msgspec.json.encode(progress))

    # A source comes with the files that it includes.
    together = len(request.names) > 1 and any(
        Path(name).suffix.lower() in api.SOURCE_SUFFIXES for name in request.names
    )
    with chdir(Path(request.folder, FILES)), _temporary_files_in(request.folder):
        papers = _with_passed_over(list(graph.check_papers(*(["."] if together else request.names), progress=tell)))
        checked = Checked(papers, graph.dates())
        if request.for_page:
            _add_for_page(graph, checked, request.names)
    return checked


def attribute(_: Graph, request: Uploads) -> Answer:
    with chdir(Path(request.folder, FILES)):
        return api.attribute(request.answer, request.names)
