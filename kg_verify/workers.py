"""Worker processes. Unlike multiprocessing, loky neither forks threads nor runs the caller's script again."""

import gc
import logging
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from kg_verify.model import KgVerifyError

T = TypeVar("T")
_log = logging.getLogger("kg_verify")


def spare_collections() -> None:
    """For our own processes. At the default threshold, collecting takes a tenth of the time and finds little."""
    gc.freeze()
    gc.set_threshold(50_000)


def log_for_debugging() -> None:
    """Logs to standard error, in this process and the workers that it starts.

    Other libraries' logs stay off, since they show addresses, which may hold keys.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(name)s: %(message)s"))
    _log.handlers = [handler]
    _log.setLevel(logging.DEBUG)


def _follow(parent: int, debug: bool) -> None:
    """Ends this worker when its parent is killed, which would otherwise leave it waiting for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    spare_collections()
    if debug:
        log_for_debugging()
    # Ctrl-C reaches the whole group, and is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def worker_count(most: int) -> int:
    """How many workers this machine has room for."""
    import loky

    return int(min(loky.cpu_count(), most))


def pool(size: int) -> Any:
    """An executor, to be ended with `shutdown(kill_workers=True)`."""
    import loky

    return loky.ProcessPoolExecutor(size, initializer=_follow, initargs=(os.getpid(), _log.level == logging.DEBUG))


class Killable:
    """Runs each call in a pool of one process, since a pool whose process is killed fails all its work."""

    def __init__(self, size: int, timeout: float) -> None:
        self._timeout, self._threads = timeout, ThreadPoolExecutor(size)
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()
        self._all: set[Any] = set()

    def _run(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            one = self._idle.get_nowait()
        except queue.Empty:
            self._all.add(one := pool(1))
        try:
            result: T = one.submit(function, *arguments).result(self._timeout)
        except (TimeoutError, BrokenExecutor):
            one.shutdown(kill_workers=True)
            self._all.discard(one)
            raise
        finally:
            if one in self._all:
                self._idle.put(one)
        return result

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """It ends in TimeoutError if the call takes too long, and in BrokenExecutor if it crashes."""
        return self._threads.submit(self._run, function, arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for one in list(self._all):
            one.shutdown(kill_workers=True)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """An executor on Dask's workers. The scheduler hands a lost worker's tasks to another."""
    try:
        import distributed
    except ImportError:
        raise KgVerifyError("--scheduler needs the cluster extra: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KgVerifyError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=300)
            executor = client.get_executor(pure=False)
            executor.size = sum(client.nthreads().values())
            yield executor
        except (distributed.KilledWorker, distributed.comm.CommClosedError, TimeoutError, CancelledError) as error:
            raise KgVerifyError(f"The cluster at {address} could not do the work: {error}") from error
