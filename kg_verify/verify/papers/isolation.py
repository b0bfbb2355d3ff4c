"""Runs each input in a worker that can be killed, so that one that hangs or crashes costs only itself."""

import gc
import tempfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache
from pathlib import Path

from kg_verify import workers
from kg_verify.model import Paper
from kg_verify.store import reader
from kg_verify.store.embedded import generation_reader
from kg_verify.verify.papers.projects import InputReading, PaperInput
from kg_verify.verify.references import checker

_MOST_WORKERS = 8


@cache
def _reader(generation: Path) -> reader.Reader:
    return generation_reader.at(generation)


def _work(
    read: Callable[[PaperInput], InputReading], item: PaperInput, generation: Path | None, scratch: Path
) -> InputReading:
    # A worker that is killed cannot remove its files, such as the pages that OCR is given.
    tempfile.tempdir = str(scratch)
    reading = read(item)
    paper = reading.paper
    if generation:
        paper.results, paper.references = list(checker.check(paper.references, _reader(generation))), []
    # A closed PDF is kept by a reference cycle, and is large.
    gc.collect(1)
    return reading


class Workers(workers.Killable):
    def __init__(self, generation: Path | None, timeout: float, scratch: Path) -> None:
        super().__init__(workers.worker_count(_MOST_WORKERS), timeout)
        self._generation, self._scratch = generation, scratch

    def start(self, read: Callable[[PaperInput], InputReading], item: PaperInput) -> Callable[[], InputReading]:
        """Returns what waits for the paper."""
        future = self.submit(_work, read, item, self._generation, self._scratch)

        def reading() -> InputReading:
            try:
                return future.result()
            except TimeoutError:
                reason = f"gave up after {self._timeout:g} seconds. Raise --timeout to allow more"
            except BrokenExecutor:
                reason = "it crashed its reader"
            return InputReading(Paper(item.name, error=f"{item.name}: {reason}."))

        return reading
