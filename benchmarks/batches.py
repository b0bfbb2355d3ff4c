"""From PDF to verdicts: papers per CPU-second beside hallucinator, and the memory of a batch ten times as large."""

import shutil
import tempfile
from pathlib import Path

from benchmarks import datasets, peers
from benchmarks.processes import KG_VERIFY, timed, watched


def main():
    interpreter, files = peers.python(__doc__), sorted((datasets.DATA / "papers").glob("*.pdf"))
    check = [*KG_VERIFY, "check", "--exit-zero", "--graph", datasets.graph(), "--format", "jsonl"]
    ours = len(files) / timed([*check, *files])[0]
    theirs = peers.run(interpreter, "hallucinator-papers", peers.hallucinator_database(), *files)
    print(f"{ours:.1f} papers a CPU-second, hallucinator {theirs:.1f}: {ours / theirs:.1f}×")
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(10):
            for file in files:
                shutil.copyfile(file, Path(folder, f"{copy}-{file.name}"))
        small, large = watched([*check, *files])[1], watched([*check, folder])[1]
    print(f"peak memory: {small / 1e6:.0f} MB for {len(files)} papers, {large / 1e6:.0f} MB for ten times as many")


if __name__ == "__main__":
    main()
