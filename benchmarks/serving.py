"""Sixteen clients check references over HTTP for a minute, while the graph is refreshed again and again."""

import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import requests

import kg_verify
from benchmarks import datasets, fullsize, peers
from benchmarks.processes import KG_VERIFY, resident, served

CLIENTS, SECONDS, LIST = 16, 60, 50


@contextmanager
def _refreshing(graph, counts):
    stop = threading.Event()

    def run():
        for dump in cycle([fullsize.changed(peers.corpus_xml()), peers.corpus_xml()]):
            if stop.is_set():
                return
            command = ["rollback"] if dump == peers.corpus_xml() else ["refresh", "--from", dump]
            counts[
                "writes"
                if subprocess.run([*KG_VERIFY, *command, "--graph", graph], capture_output=True).returncode == 0
                else "failed writes"
            ] += 1

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def main():
    texts = [text for name in datasets.SETS for text, _ in datasets.citations(name)]
    lists = [texts[start : start + LIST] for start in range(0, len(texts) - LIST, LIST)]
    with tempfile.TemporaryDirectory(dir=datasets.WORK) as folder:
        graph, counts = Path(folder, "graph"), Counter()
        kg_verify.load(peers.corpus_xml(), graph=graph, options=kg_verify.LoadOptions(complete=True))
        with kg_verify.open_graph(graph) as opened:
            # The clients go round the lists several times too, and so find the caches warm.
            start = time.perf_counter()
            alone = sum(len(list(opened.check_references(one))) for one in lists * 8) / (time.perf_counter() - start)
        with (
            served("--graph", graph) as (url, process),
            _refreshing(graph, counts),
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            end = time.perf_counter() + SECONDS

            def client(number):
                session, statuses = requests.Session(), Counter()
                for one in cycle(lists[number::CLIENTS]):
                    if time.perf_counter() > end:
                        return statuses
                    statuses[session.post(f"{url}/api/check", json={"references": one}).status_code] += 1
                return statuses

            answers, memory = pool.map(client, range(CLIENTS)), []
            while time.perf_counter() + 9 < end:
                time.sleep(9.9)
                memory.append(resident(process.pid) // 10**6)
            counts += sum(answers, Counter())
            rate = counts[200] * LIST / (time.perf_counter() - end + SECONDS)
    print(
        f"{dict(counts)}; {rate:.0f} references a second, {rate / alone:.0%} of the library's {alone:.0f} on an idle machine; MB: {memory}"
    )


if __name__ == "__main__":
    main()
