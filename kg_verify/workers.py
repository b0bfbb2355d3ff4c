"""Worker processes. Unlike multiprocessing, loky neither forks threads nor runs the caller's script again."""

import gc
import os
import signal
import threading
import time
from typing import Any


def spare_collections() -> None:
    """For our own processes. At the default threshold, collecting takes a tenth of the time and finds little."""
    gc.freeze()
    gc.set_threshold(50_000)


def _follow(parent: int) -> None:
    """Ends this worker when its parent is killed, which would otherwise leave it waiting for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    spare_collections()
    # Ctrl-C reaches the whole group, and is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def count(most: int) -> int:
    """How many workers this machine has room for."""
    import loky

    return int(min(loky.cpu_count(), most))


def pool(size: int) -> Any:
    """An executor, to be ended with `shutdown(kill_workers=True)`."""
    import loky

    return loky.ProcessPoolExecutor(size, initializer=_follow, initargs=(os.getpid(),))
