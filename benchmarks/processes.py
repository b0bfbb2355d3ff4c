"""Measures a whole command, its workers included. Linux only."""

import re
import resource
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

KG_VERIFY = [sys.executable, "-m", "kg_verify"]


def resident(pid):
    """Bytes in memory, of a process and all below it, without mapped files, which the system shares and evicts."""
    with suppress(OSError):
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        pages = Path(f"/proc/{pid}/statm").read_text().split()
        return 4096 * (int(pages[1]) - int(pages[2])) + sum(map(resident, children))
    return 0


def timed(command):
    """(CPU seconds, wall seconds)."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE)
    # Status 2 beside results means that some references could not be read, as in any real set.
    if done.returncode != 2 or not done.stdout:
        done.check_returncode()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, time.perf_counter() - start


def medians(*measures, runs=3):
    """The median of each measure. They take turns, so that a busy spell falls on all of them."""
    return [median(column) for column in zip(*([measure() for measure in measures] for _ in range(runs)), strict=True)]


def watched(command):
    """(wall seconds, peak bytes of memory)."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak


@contextmanager
def served(*arguments):
    """A running server's address and process."""
    with subprocess.Popen(
        [*KG_VERIFY, "serve", "--port", "0", *map(str, arguments)], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http://\S+:\d+", line := process.stderr.readline())[0], process
        finally:
            process.terminate()
        assert "Traceback" not in (said := line + process.stderr.read()), said
