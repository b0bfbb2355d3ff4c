"""Loads the corpus as one DBLP XML file, beside citecheck's build: time, disk and memory. Linux only."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import kg_verify
from benchmarks import peers


def _resident(pid):
    """Bytes in memory, of a process and all below it."""
    with suppress(OSError):
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return 4096 * int(Path(f"/proc/{pid}/statm").read_text().split()[1]) + sum(map(_resident, children))
    return 0


def load(dump, folder):
    """(seconds, peak bytes of memory, bytes on disk a record)."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        [sys.executable, "-m", "kg_verify", "load", "--complete", "--graph", folder, dump]
    ) as process:
        while process.poll() is None:
            peak = max(peak, _resident(process.pid))
            time.sleep(0.25)
    seconds = time.perf_counter() - start
    with kg_verify.open_graph(folder) as graph:
        records = graph.status().records
    return seconds, peak, sum(file.stat().st_size for file in Path(folder).rglob("*")) / records


def main():
    interpreter, dump = peers.python(__doc__), peers.corpus_xml()
    with tempfile.TemporaryDirectory() as folder:
        theirs = peers.run(interpreter, "citecheck-build", dump, folder)
        seconds, peak, disk = load(dump, Path(folder, "graph"))
    print(f"load {seconds:.1f} s, citecheck {theirs:.1f} s: {seconds / theirs:.1f}×")
    print(f"{disk:,.0f} bytes a record on disk; peak memory {peak / 1e9:.2f} GB, workers included")


if __name__ == "__main__":
    main()
