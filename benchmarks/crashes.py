"""Kills loads and refreshes at random moments, or fills their disk, while a reader keeps checking the graph."""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import kg_verify

# Checkpoints come often, so that kills also fall inside them.
WRITER = [
    sys.executable,
    "-c",
    "import kg_verify.ingest.checkpoints as c, kg_verify.cli as m; c.SECONDS = 0.3; m.main()",
]
_PROBES = 20


def _dump(path, edition, size):
    """Every record's pages give the edition away, and each edition has one record more."""
    records = (
        f'<article mdate="{2000 + edition // 300}-{edition // 25 % 12 + 1:02}-{edition % 25 + 1:02}" key="k{n}"><author>Mara Quill</author>'
        f"<title>Study number {n} of tides</title><pages>{edition + 1}</pages><year>2020</year><journal>Tides</journal></article>\n"
        for n in range(size + edition)
    )
    path.write_text(f"<dblp>\n{''.join(records)}</dblp>\n")


def edition_of(graph, size):
    """Fails unless the store and the index are wholly of one edition."""
    with kg_verify.open_graph(graph) as opened:
        cited = [
            f"@article{{k, title={{Study number {n} of tides}}, author={{Mara Quill}}, year=2020}}"
            for n in range(0, size, size // _PROBES)
        ]
        [pages] = {result.work.pages for result in opened.check_references(cited)}
        assert opened.status().records == size + int(pages) - 1
    return int(pages) - 1


def survive(graph, dump, rounds, size, hinder):
    """Counts how the writes ended. `hinder` runs a command, and is told how long an unhindered one takes."""
    rng, outcomes, stop = random.Random(0), Counter(), threading.Event()

    def write(edition):
        if not dump.exists() or f"<pages>{edition + 1}<" not in dump.read_text()[:300]:
            _dump(dump, edition, size)
        return [*WRITER, *(["load"] if edition % 2 else ["refresh", "--from"]), dump, "--graph", graph]

    def read():
        while not stop.wait(0.05):
            try:
                edition_of(graph, size)
                outcomes["reads"] += 1
            except Exception as error:
                outcomes[f"failed read: {error!r}"] += 1

    subprocess.run(write(0), check=True, capture_output=True)
    start = time.perf_counter()
    subprocess.run(write(1), check=True, capture_output=True)
    seconds, edition, reader = time.perf_counter() - start, 1, threading.Thread(target=read)
    reader.start()
    try:
        for _ in range(rounds):
            hinder(write(edition + 1), seconds, rng)
            before, edition = edition, edition_of(graph, size)
            outcomes[{before: "old", before + 1: "new"}[edition]] += 1
        subprocess.run(write(edition + 1), check=True, capture_output=True)
        assert edition_of(graph, size) == edition + 1
    finally:
        stop.set()
        reader.join()
    return outcomes


def kill(command, seconds, rng):
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=rng.uniform(0.05, 0.8) * seconds)


def starved(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0 or (done.returncode == 2 and "is unchanged" in done.stderr), done.stderr
    assert "Traceback" not in done.stderr, done.stderr


def _fill(folder):
    def hinder(command, _, rng):
        with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
            ballast.write(bytes(max(0, shutil.disk_usage(folder).free - int(10 ** rng.uniform(3, 8)))))
            starved(command)

    return hinder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--small-disk", type=Path, help="an empty file system of about 500 MB to fill, in place of kills"
    )
    disk = parser.parse_args().small_disk
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir=disk) as home:
        rounds, hinder = (30, _fill(disk)) if disk else (100, kill)
        print(dict(survive(Path(home, "graph"), Path(folder, "dump.xml"), rounds, 20_000, hinder)))


if __name__ == "__main__":
    main()
