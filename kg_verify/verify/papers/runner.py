"""Reads and checks any number of inputs, in their order, holding only a few at a time."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg_verify.files import decoding
from kg_verify.model import KgVerifyError, Paper, Progress
from kg_verify.readers import dispatch, signatures
from kg_verify.store.reader import Reader
from kg_verify.verify.papers.inputs import PaperInput, Walk, head_of
from kg_verify.verify.references import checker

if TYPE_CHECKING:
    from kg_verify.verify.papers.isolation import Workers

TIMEOUT = 300

# Up to this many text files are quicker without workers.
_FEW = 8
_AHEAD = 32


def _read(item: PaperInput, with_text: bool) -> Paper:
    try:
        data = decoding.content(item.path, item.name)
        paper = Paper(item.name, dispatch.read(data, item.path, item.name, item.root))
        if with_text:
            from kg_verify.readers.documents import bodies

            paper.text = bodies.read(data, item.path, item.name, item.root)
        return paper
    except KgVerifyError as error:
        return Paper(item.name, error=str(error))
    except Exception as error:  # Whatever one file does to a reader, the others are still wanted.
        return Paper(item.name, error=f"{item.name}: cannot be read ({type(error).__name__}: {error}).")


def papers(
    paths: Sequence[Path],
    reader: Reader | None,
    timeout: float,
    resume: Path | None,
    progress: Progress | None,
    with_text: bool = False,
) -> Iterator[Paper]:
    """A paper for each input: with results if there is a graph to check against, and else with references."""
    with ExitStack() as stack:

        @cache
        def scratch() -> Path:
            return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kg-verify-")))

        @cache
        def workers() -> "Workers":
            from kg_verify.verify.papers.isolation import Workers

            return stack.enter_context(closing(Workers(reader.folder if reader else None, timeout)))

        journal = None
        if resume and reader:
            from kg_verify.verify.papers.resume import ResumeFile

            journal = stack.enter_context(closing(ResumeFile(resume, f"{reader.state} {with_text}")))
        inputs = list(Walk(scratch).inputs(paths))

        def start(item: PaperInput | Paper) -> Callable[[], Paper]:
            if isinstance(item, Paper):
                return lambda: item
            identity = journal.identify(item) if journal and item.path.is_file() else None
            if journal and identity and (done := journal.get(identity)):
                return lambda: done
            head = head_of(item.path)
            apart = bool(head) and (len(inputs) > _FEW or signatures.needs_native_code(head))
            started = workers().start(partial(_read, with_text=with_text), item) if apart else None

            def finish() -> Paper:
                paper = started() if started else _read(item, with_text)
                if reader and paper.references:
                    paper.results, paper.references = list(checker.check(paper.references, reader)), []
                if journal and identity and not paper.error:
                    journal.put(identity, paper)
                return paper

            return finish

        started = deque(map(start, inputs[:_AHEAD]))
        for number in range(len(inputs)):
            started.extend(map(start, inputs[number + _AHEAD : number + _AHEAD + 1]))
            yield started.popleft()()
            if progress:
                progress(number + 1, len(inputs), f"{number + 1:,} of {len(inputs):,} papers")
