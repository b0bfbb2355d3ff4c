"""Runs each input in a worker that can be killed, so that one that hangs or crashes costs only itself."""

import gc
import queue
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from kg_verify import workers
from kg_verify.batch.inputs import Input
from kg_verify.graph import reader
from kg_verify.model import Paper
from kg_verify.references import checker

_MOST_WORKERS = 8


@cache
def _reader(generation: Path) -> reader.Reader:
    return reader.at(generation)


def _work(read: Callable[[Input], Paper], item: Input, generation: Path | None) -> Paper:
    paper = read(item)
    if generation:
        paper.results, paper.references = list(checker.check(paper.references, _reader(generation))), []
    # A closed PDF is kept by a reference cycle, and is large.
    gc.collect(1)
    return paper


class Workers:
    """A pool of one process each, since a pool whose process is killed fails all its work."""

    def __init__(self, generation: Path | None, timeout: float) -> None:
        self._generation, self._timeout = generation, timeout
        self.size = workers.count(_MOST_WORKERS)
        self._threads = ThreadPoolExecutor(self.size)
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()
        self._all: list[Any] = []

    def _run(self, read: Callable[[Input], Paper], item: Input) -> Paper:
        try:
            pool = self._idle.get_nowait()
        except queue.Empty:
            self._all.append(pool := workers.pool(1))
        try:
            paper: Paper = pool.submit(_work, read, item, self._generation).result(self._timeout)
        except (TimeoutError, BrokenExecutor) as error:
            pool.shutdown(kill_workers=True)
            slow = f"gave up after {self._timeout:g} seconds. Raise --timeout to allow more"
            return Paper(
                item.name, error=f"{item.name}: {slow if isinstance(error, TimeoutError) else 'it crashed its reader'}."
            )
        self._idle.put(pool)
        return paper

    def submit(self, read: Callable[[Input], Paper], item: Input) -> Future[Paper]:
        return self._threads.submit(self._run, read, item)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for pool in self._all:
            pool.shutdown(kill_workers=True)
