"""Loads the corpus as one DBLP XML file, beside citecheck's build: time, disk and memory."""

import tempfile
from pathlib import Path

import kg_verify
from benchmarks import peers
from benchmarks.processes import KG_VERIFY, watched


def load(dump, folder):
    """(seconds, peak bytes of memory, bytes on disk a record)."""
    seconds, peak = watched([*KG_VERIFY, "load", "--complete", "--graph", folder, dump])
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
