"""A shared graph beside the embedded one, on the same records: verdicts, round trips, rates and disk. All on one machine."""

import argparse
import os
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import requests
from urllib3.connectionpool import HTTPConnectionPool

import kg_verify
from benchmarks import datasets, servers

FILES = ("dblp.bib.gz", "ml-proceedings.csl.jsonl.gz")


def _load(name, graph, **options):
    start = time.perf_counter()
    paths = [datasets.CORPUS / file for file in FILES]
    records = kg_verify.load(*paths, graph=graph, options=kg_verify.LoadOptions(complete=True), **options).added
    print(f"{name}: {records:,} records loaded at {records / (time.perf_counter() - start):,.0f} a second", flush=True)
    return records


def _check(graph, texts):
    with mock.patch.object(
        HTTPConnectionPool, "urlopen", autospec=True, side_effect=HTTPConnectionPool.urlopen
    ) as sent:
        start = time.perf_counter()
        with kg_verify.open_graph(graph) as opened:
            verdicts = [result.verdict for result in opened.check_references(texts)]
        print(
            f"  {len(texts):,} references: {sent.call_count} round trips, {len(texts) / (time.perf_counter() - start):.0f} a second",
            flush=True,
        )
    return verdicts


def _triples(graph):
    """A digest of them, in any order and whenever they were loaded."""
    with kg_verify.open_graph(graph) as opened, tempfile.TemporaryFile() as output:
        opened.export(output)
        output.seek(0)
        return sum(hash(line) for line in output if b"generatedAtTime" not in line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", default=["oxigraph", "virtuoso"])
    os.environ["KG_VERIFY_STORE_PASSWORD"] = "dba"
    texts = [text for text, _ in datasets.citations("hallmark-dev")]
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=datasets.WORK)))
        records, expected = _load("embedded", root / "embedded"), _check(root / "embedded", texts)
        with servers.dask(2) as (address, workers):
            _load(
                "cluster",
                root / "cluster",
                scheduler=address,
                progress=lambda done, total, _: 2 * done > total and workers[0].kill(),
            )
        print(
            f"  the same triples with a worker killed midway: {_triples(root / 'cluster') == _triples(root / 'embedded')}"
        )
        nodes = stack.enter_context(servers.opensearch(2))
        for name in parser.parse_args().stores:
            servers.configure(graph := root / name, stack.enter_context(getattr(servers, name)()), nodes, name)
            _load(name, graph)
            for size in (10, 50, 200):
                _check(graph, texts[:size])
            print(
                f"  verdicts that differ: {Counter(pair for pair in zip(expected, _check(graph, texts), strict=True) if len({*pair}) > 1)}"
            )
            size = requests.get(f"{next(iter(nodes))}/{name}/_stats/store").json()["_all"]["primaries"]["store"][
                "size_in_bytes"
            ]
            print(f"  index: {size / records:.0f} bytes a record, without its replica")
        next(iter(nodes.values())).kill()
        print(f"the same verdicts with a node lost: {_check(graph, texts) == expected}")


if __name__ == "__main__":
    main()
