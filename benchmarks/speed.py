"""References per CPU-second beside hallucinator, a miss against a hit, and the start-up of a small check."""

import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import kg_verify
from benchmarks import datasets, peers
from benchmarks.processes import KG_VERIFY, medians, timed
from kg_verify.normalise import names

CHECK = [*KG_VERIFY, "check", "--exit-zero"]


def _saved(folder, texts):
    path = Path(folder, "references")
    bibtex = texts[0].startswith("@")
    path.write_text(
        "".join(texts if bibtex else (json.dumps({"text": text}) + "\n" for text in texts)), encoding="utf-8"
    )
    return path


def rate(folder, texts, graph):
    """Of a new process, so start-up, reading and writing all count."""
    return len(texts) / timed([*CHECK, "--format", "jsonl", "--graph", graph, _saved(folder, texts)])[0]


def peer_rate(interpreter, peer, database, folder, texts):
    """Of its calls alone. BibTeX entries are given to it parsed."""
    if texts[0].startswith("@"):
        read = kg_verify.extract(_saved(folder, texts))
        texts = [[cited.title or "", [names.display(name) for name in cited.authors]] for cited in read]
    Path(folder, "peer.json").write_text(json.dumps(texts), encoding="utf-8")
    return peers.run(interpreter, f"{peer}-rate", database, Path(folder, "peer.json"))


def _hit_and_miss(texts):
    """Median CPU seconds of references checked one at a time, by whether the work was found."""
    costs = {True: [], False: []}
    with kg_verify.open_graph(datasets.graph()) as graph:
        for text in texts:
            start = time.process_time()
            [result] = graph.check_references([text])
            costs[result.work is not None].append(time.process_time() - start)
    return median(costs[True]), median(costs[False])


def main():
    interpreter = peers.python(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for name in datasets.SETS:
            texts = [text for text, _ in datasets.citations(name)]
            ours, theirs = medians(
                partial(rate, folder, texts, datasets.graph()),
                partial(peer_rate, interpreter, "hallucinator", peers.hallucinator_database(), folder, texts),
            )
            hit, miss = _hit_and_miss(texts)
            print(
                f"{name:22} {ours:5.0f}/CPU-s, hallucinator {theirs:4.0f}: {ours / theirs:4.1f}×;"
                f" a miss costs {miss / hit:.1f}× a hit ({hit * 1000:.2f} ms)"
            )
        small = _saved(folder, [text for text, _ in datasets.citations("hallmark-dev")[:50]])
        whole, imports = medians(
            lambda: timed([*CHECK, "--graph", datasets.graph(), small])[1],
            lambda: timed([sys.executable, "-c", "import pydantic, pyoxigraph, tantivy"])[1],
            runs=15,
        )
        print(
            f"50 entries, whole process: {whole:.3f} s, importing the libraries {imports:.3f} s: {whole / imports:.1f}×"
        )


if __name__ == "__main__":
    main()
