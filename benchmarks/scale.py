"""A graph's life beside the peers: load, check, refresh and drop. On the corpus, and with --full at DBLP's size."""

import argparse
import tempfile
from pathlib import Path

import kg_verify
from benchmarks import datasets, fullsize, peers, speed
from benchmarks.processes import KG_VERIFY, watched


def _disk(folder):
    """Files that generations share count once."""
    return sum({file.stat().st_ino: file.stat().st_size for file in Path(folder).rglob("*")}.values())


def _checking(interpreter, dump, folder, graph):
    for name in datasets.SETS[:3]:
        texts = [text for text, _ in datasets.citations(name)]
        ours, usual = (speed.rate(folder, texts, which) for which in (graph, datasets.graph()))
        line = f"  {name}: {ours:.0f}/CPU-s, {usual / ours:.2f}× the time on the benchmark graph"
        databases = {"hallucinator": peers.hallucinator_database(dump), "citecheck": Path(folder, "peer")}
        for peer in databases if texts[0].startswith("@") else ["hallucinator"]:
            # At full size the peers need minutes for a whole set.
            theirs = speed.peer_rate(interpreter, peer, databases[peer], folder, texts[::4])
            line += f"; {peer} {theirs:.0f}: {ours / theirs:.1f}×"
        print(line, flush=True)


def _life(interpreter, dump, folder):
    graph = Path(folder, "graph")
    theirs = peers.run(interpreter, "citecheck-build", dump, Path(folder, "peer"))
    seconds, peak = watched([*KG_VERIFY, "load", "--complete", "--graph", graph, dump])
    with kg_verify.open_graph(graph) as opened:
        records, loaded = opened.status().records, _disk(graph)
    print(f"{dump.name}: {records:,} records")
    print(f"  load: {seconds:.0f} s, {seconds / records * 1e6:.0f} µs a record, {peak / 1e9:.2f} GB of memory", end="")
    print(f"; citecheck {theirs:.0f} s: {seconds / theirs:.1f}×")
    parts = ", ".join(f"{part.name} {_disk(part) / records:.0f}" for part in sorted(graph.glob("*/*/")))
    print(
        f"  disk: {loaded / records:.0f} bytes a record ({parts}); citecheck {_disk(Path(folder, 'peer')) / records:.0f}"
    )
    _checking(interpreter, dump, folder, graph)
    seconds, peak = watched([*KG_VERIFY, "refresh", "--graph", graph, "--from", fullsize.changed(dump)])
    print(f"  refresh of 1%: {seconds:.1f} s, {theirs / seconds:.1f}× as fast as citecheck's rebuild", end="")
    print(f"; {peak / 1e9:.2f} GB of memory; {_disk(graph) / loaded - 1:.1%} more disk", flush=True)
    kg_verify.load(
        datasets.CORPUS / "acm-ieee.csl.jsonl.gz", graph=graph, options=kg_verify.LoadOptions(source="other")
    )
    for source in ("other", "dblp"):
        print(f"  drop {source}: {watched([*KG_VERIFY, 'drop', '--graph', graph, source])[0]:.1f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", help=peers.HELP)
    parser.add_argument("--full", action="store_true", help="also a synthetic dump of 8.8 million publications")
    arguments = parser.parse_args()
    for dump in [peers.corpus_xml(), *([fullsize.dump()] if arguments.full else [])]:
        with tempfile.TemporaryDirectory(dir=datasets.WORK) as folder:
            _life(arguments.peers, dump, folder)


if __name__ == "__main__":
    main()
