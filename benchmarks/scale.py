"""Time, disk and memory of a load ten times the corpus. The dump is synthetic: ten copies, each with its own words."""

import gzip
import tempfile
from pathlib import Path

from benchmarks import datasets, loading, peers

COPIES = 10


def _write(path):
    with gzip.open(peers.corpus_xml()) as corpus:
        head, _, body = corpus.read().removesuffix(b"</dblp>\n").partition(b"<dblp>\n")
    with gzip.open(path, "wb", compresslevel=1) as output:
        output.write(head + b"<dblp>\n")
        for copy in range(COPIES):
            marked = body
            for place in (b'key="', b"<title>", b"<author>", b"<ee>https://doi.org/10."):
                marked = marked.replace(place, place + b"%d" % copy)
            output.write(marked)
        output.write(b"</dblp>\n")


def main():
    peers.corpus_xml()
    dump = datasets.made_once("tenfold.xml.gz", _write)
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak, disk = loading.load(dump, Path(folder, "graph"))
    print(f"load {seconds:.0f} s; {disk:,.0f} bytes a record on disk; peak memory {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
