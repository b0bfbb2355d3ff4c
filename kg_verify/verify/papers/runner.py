"""Reads and checks any number of inputs, in their order, holding only a few at a time."""

import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper, Progress, unexpected
from kg_verify.readers import dispatch, signatures
from kg_verify.readers.folder import InputFolder
from kg_verify.readers.signatures import NO_REFERENCES
from kg_verify.store.reader import Reader
from kg_verify.verify.papers.inputs import InputFinder, InputStep, head_of
from kg_verify.verify.papers.projects import InputReading, PaperInput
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


def _paper(file: InputFile, item: PaperInput, folder: InputFolder, options: ReadOptions) -> Paper:
    paper = dispatch.read(file, item.path, folder)
    # What a source cites is never noise.
    if item.root and not folder.use.read:
        from kg_verify.verify.papers import incidental

        if incidental.is_noise(file, item.path, paper):
            raise KgVerifyError(f"{item.name}: {NO_REFERENCES}.")
    if options.with_text:
        from kg_verify.readers.documents import bodies

        paper.text = bodies.read(file, item.path, folder)
    return paper


def _read(item: PaperInput, options: ReadOptions) -> InputReading:
    try:
        file = InputFile.read(item.path, item.name, options.encoding)
        folder = InputFolder.around(file, item.path, item.root)
        try:
            return InputReading(_paper(file, item, folder, options), folder.use)
        except KgVerifyError as error:
            from kg_verify.verify.papers import incidental

            excuse = incidental.excuse(file, item.path, str(error)) if item.root else "nowhere"
            return InputReading(Paper(item.name, error=str(error)), folder.use, excuse)
    except KgVerifyError as error:
        return InputReading(Paper(item.name, error=str(error)))
    except Exception as error:  # A bug that one file meets is reported as a bug, and the other files are still read.
        _log.debug("Reading %s failed", item.name, exc_info=True)
        return InputReading(Paper(item.name, error=f"{item.name}: {unexpected(error)}"))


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
        return self._stack.enter_context(closing(Workers(generation, self._options.timeout, self.scratch)))

    def _finish(self, read: Callable[[], InputReading], identity: bytes | None) -> InputReading:
        reading = read()
        paper = reading.paper
        if self._reader and paper.references:
            paper.results, paper.references = list(checker.check(paper.references, self._reader)), []
        # Any other error may be gone next time.
        if self._finished and identity and (not paper.error or NO_REFERENCES in paper.error):
            self._finished.put(identity, reading)
        return reading

    def _start_reading(self, item: PaperInput, many: bool) -> Callable[[], InputReading]:
        """Starts on an input, in a worker if that is safer or quicker."""
        identity, head = None, head_of(item.path)
        if self._finished and head:
            identity = self._finished.identify(item)
            if done := self._finished.get(identity, item):
                return lambda: done
        read = partial(_read, options=self._options)
        if head and (many or signatures.needs_native_code(head)):
            return partial(self._finish, self._workers.start(read, item), identity)
        return partial(self._finish, partial(read, item), identity)

    def _start(self, step: InputStep, many: bool) -> Callable[[], list[Paper]]:
        """Returns what waits for the papers that there are to report after this step."""
        item, projects = step
        if isinstance(item, Paper):
            return lambda: [item]
        if projects and (settled := projects.without_reading(item)) is not None:
            return lambda: settled
        reading = self._start_reading(item, many)
        return lambda: projects.after_reading(item, reading()) if projects else [reading().paper]

    def run(self, steps: list[InputStep]) -> Iterator[list[Paper]]:
        """The papers of each step."""
        many = sum(step.counts for step in steps) > _FEW
        coming = deque(steps)
        started: deque[Callable[[], list[Paper]]] = deque()
        while coming or started:
            while coming and len(started) < _AHEAD and coming[0].is_ready:
                started.append(self._start(coming.popleft(), many))
            yield started.popleft()()


def papers(
    paths: Sequence[Path], reader: Reader | None, options: ReadOptions, resume: Path | None, progress: Progress | None
) -> Iterator[Paper]:
    """A paper for each input: with results if there is a graph to check against, and else with references."""
    with ExitStack() as stack:
        batch = _Batch(stack, reader, options, resume)
        finder, given = InputFinder(lambda: batch.scratch, options.encoding), set(paths)
        by_path = [list(finder.steps(path, given)) for path in paths]
        steps = list(chain.from_iterable(by_path))
        finished = enumerate(batch.run(steps), 1)
        for path, own in zip(paths, by_path, strict=True):
            empty = True
            for number, found in islice(finished, len(own)):
                empty &= all(paper.passed_over for paper in found)
                yield from found
                if progress:
                    progress(number, len(steps), f"{number:,} of {len(steps):,} files")
            if empty:
                yield Paper(str(path), error=f"{path}: holds no paper and no reference list.")
