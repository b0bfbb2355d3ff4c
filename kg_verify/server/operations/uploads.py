"""Work on files that were uploaded. The folder is the server's own, and results show only the files' names.

A worker does one thing at a time, so it can change its working folder.
"""

from contextlib import chdir, suppress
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
                if correction.fixed:
                    checked.corrected[place] = correction.content(), len(correction.fixed)


def check(graph: Graph, request: Uploads) -> Checked:
    def tell(*progress: object) -> None:
        Path(request.folder, PROGRESS).write_bytes(msgspec.json.encode(progress))

    # A LaTeX file comes with those that it includes.
    paths = ["."] if any(name.lower().endswith(".tex") for name in request.names) else request.names
    with chdir(Path(request.folder, FILES)):
        papers = list(graph.check_papers(*paths, progress=tell))
        for paper in (paper for paper in papers if paper.passed_over):
            paper.error = f"{paper.file}: passed over, since it is no kind of paper or list."
        checked = Checked(papers, graph.dates())
        if request.for_page:
            _add_for_page(graph, checked, request.names)
    return checked


def attribute(_: Graph, request: Uploads) -> Answer:
    with chdir(Path(request.folder, FILES)):
        return api.attribute(request.answer, request.names)
