"""Reads and checks any number of inputs, in their order, holding only a few at a time."""

import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper, Progress, unexpected
from kg_verify.readers import dispatch, signatures
from kg_verify.readers.folder import InputFolder
from kg_verify.store.reader import Reader
from kg_verify.verify.papers.inputs import InputFinder, PaperInput, head_of
from kg_verify.verify.references import checker

if TYPE_CHECKING:
    from kg_verify.verify.papers.isolation import Workers
    from kg_verify.verify.papers.resume import ResumeFile

TIMEOUT = 300

# Up to this many text files are quicker without workers.
_FEW = 8
# How many inputs are started before the one that is waited for.
_AHEAD = 32
_log = logging.getLogger(__name__)


class ReadOptions(NamedTuple):
    # When to give up on one file, in seconds.
    timeout: float = TIMEOUT
    encoding: str | None = None
    # Whether each paper's running text is wanted too.
    with_text: bool = False


def _read(item: PaperInput, options: ReadOptions) -> Paper:
    try:
        file = InputFile.read(item.path, item.name, options.encoding)
        folder = InputFolder.around(file, item.path, item.root)
        paper = dispatch.read(file, item.path, folder)
        if options.with_text:
            from kg_verify.readers.documents import bodies

            paper.text = bodies.read(file, item.path, folder)
        return paper
    except KgVerifyError as error:
        return Paper(item.name, error=str(error))
    except Exception as error:  # A bug that one file meets is reported as a bug, and the other files are still read.
        _log.debug("Reading %s failed", item.name, exc_info=True)
        return Paper(item.name, error=f"{item.name}: {unexpected(error)}")


class _Batch:
    """One run. What it opens as it goes is closed with `stack`."""

    def __init__(self, stack: ExitStack, reader: Reader | None, options: ReadOptions, resume: Path | None) -> None:
        self._stack, self._reader, self._options = stack, reader, options
        self._finished: ResumeFile | None = None
        if resume and reader:
            from kg_verify.verify.papers import resume as resuming

            context = f"{reader.state} {options.with_text} {options.encoding}"
            self._finished = stack.enter_context(closing(resuming.ResumeFile(resume, context)))

    @cached_property
    def scratch(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="kg-verify-")))

    @cached_property
    def _workers(self) -> "Workers":
        from kg_verify.verify.papers.isolation import Workers

        generation = self._reader.folder if self._reader else None
        return self._stack.enter_context(closing(Workers(generation, self._options.timeout)))

    def _finish(self, read: Callable[[], Paper], identity: bytes | None) -> Paper:
        paper = read()
        if self._reader and paper.references:
            paper.results, paper.references = list(checker.check(paper.references, self._reader)), []
        if self._finished and identity and not paper.error:
            self._finished.put(identity, paper)
        return paper

    def start(self, item: PaperInput | Paper, *, many: bool) -> Callable[[], Paper]:
        """Starts on an input, in a worker if that is safer or quicker. Returns what waits for its paper."""
        if isinstance(item, Paper):
            return lambda: item
        identity = None
        if self._finished and item.path.is_file():
            identity = self._finished.identify(item)
            if done := self._finished.get(identity):
                return lambda: done
        read, head = partial(_read, options=self._options), head_of(item.path)
        if head and (many or signatures.needs_native_code(head)):
            return partial(self._finish, self._workers.start(read, item), identity)
        return partial(self._finish, partial(read, item), identity)


def papers(
    paths: Sequence[Path], reader: Reader | None, options: ReadOptions, resume: Path | None, progress: Progress | None
) -> Iterator[Paper]:
    """A paper for each input: with results if there is a graph to check against, and else with references."""
    with ExitStack() as stack:
        batch = _Batch(stack, reader, options, resume)
        inputs = list(InputFinder(lambda: batch.scratch, options.encoding).inputs(paths))
        start = partial(batch.start, many=len(inputs) > _FEW)
        started = deque(map(start, inputs[:_AHEAD]))
        for number in range(len(inputs)):
            if number + _AHEAD < len(inputs):
                started.append(start(inputs[number + _AHEAD]))
            yield started.popleft()()
            if progress:
                progress(number + 1, len(inputs), f"{number + 1:,} of {len(inputs):,} papers")
