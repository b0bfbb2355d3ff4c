"""From PDF to verdicts: papers per CPU-second beside hallucinator, and the memory of a batch ten times as large."""

import shutil
import tempfile
from pathlib import Path

from benchmarks import datasets, peers
from benchmarks.processes import KG_VERIFY, medians, timed, watched


def main():
    interpreter, files = peers.python(__doc__), sorted((datasets.DATA / "papers").glob("*.pdf"))
    check = [*KG_VERIFY, "check", "--exit-zero", "--graph", datasets.graph(), "--format", "jsonl"]
    ours, theirs = medians(
        lambda: len(files) / timed([*check, *files])[0],
        lambda: peers.run(interpreter, "hallucinator-papers", peers.hallucinator_database(), *files),
    )
    print(f"{ours:.1f} papers a CPU-second, hallucinator {theirs:.1f}: {ours / theirs:.1f}×")
    # Below a few hundred papers the workers' bounded caches are still filling.
    for copies in (5, 50):
        with tempfile.TemporaryDirectory() as folder:
            for copy in range(copies):
                for file in files:
                    shutil.copyfile(file, Path(folder, f"{copy}-{file.name}"))
            print(f"peak memory for {copies * len(files):,} papers: {watched([*check, folder])[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
