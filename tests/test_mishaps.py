"""What goes wrong around a command, and input past a stated limit, each end in a message with nothing lost."""

import gzip
import os
import signal
import subprocess
import sys
import time

import pytest

import kg_verify
from kg_verify.store.embedded import generations
from tests import documents
from tests.conftest import COMMAND, cli, dblp, entry, paper

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the signals and limits are Linux's")
CITED = entry("Tidal sensors")


@pytest.fixture
def held(space):
    space.load(dblp(paper("a", "Tidal sensors")))
    return space


@pytest.mark.parametrize("write", [kg_verify.load, lambda path, graph: kg_verify.refresh(path=path, graph=graph)])
@pytest.mark.parametrize("failing", ["info", "ls", "_open"])
def test_an_object_store_that_fails(held, monkeypatch, write, failing):
    """The store is a folder, which fails as a store's own package does: with an error that is no OSError."""
    pytest.importorskip("upath", reason="the cluster extra is not installed")
    before, address = held.triples(), held.write(dblp(paper("b", "Salt marshes")), "dump/dblp.xml").parent.as_uri()

    def fail(*_, **__):
        raise RuntimeError("connection closed")

    monkeypatch.setattr(f"fsspec.implementations.local.LocalFileSystem.{failing}", fail)
    with pytest.raises(kg_verify.KgVerifyError, match=r"^file://.*dump: .*connection closed"):
        write(address, graph=held.graph)
    assert held.triples() == before


def test_ctrl_c_during_a_load(held):
    dump = held.write(dblp(*(paper(n, f"Study number {n} of tides") for n in range(150_000))))
    # A shell's background job inherits an ignored SIGINT.
    command = ["env", "--default-signal=INT", *COMMAND, "load", dump, "--graph", held.graph]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as load:
        while not (held.graph / "generation-2" / "store").exists():
            time.sleep(0.02)
        time.sleep(1)
        os.killpg(load.pid, signal.SIGINT)
        said = load.stderr.read()
    assert (load.returncode, said.strip()) == (2, "kg-verify: interrupted.")
    assert (held.status().records, held.check(CITED).verdict) == (1, "verified")


@pytest.mark.parametrize(
    "command", [["export"], ["check", "--all", "data/sample.bib"], ["check", "--format", "jsonl", "data/sample.bib"]]
)
def test_a_closed_pipe(command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *command, "--sample"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 2 and done.stderr.endswith("kg-verify: the output was closed before it was complete.\n")


def test_two_writers(held):
    with generations.locked(held.graph):
        assert "Another process is writing" in cli("load", held.write(CITED), "--graph", held.graph, status=2).stderr
    assert held.status().records == 1


def test_a_read_only_graph(held):
    bib = held.write(entry("Tidal sensors", year=2017), "a.bib")
    cli("review", "add", bib, "k", "--wrong", "--reason", "Seen", "--graph", held.graph)
    subprocess.run(["chmod", "-R", "a-w", held.graph], check=True)
    # Root can write anywhere, unless it gives that up.
    bound = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)

    def run(*arguments):
        return subprocess.run([*bound, *COMMAND, *arguments, "--graph", held.graph], capture_output=True, text=True)

    assert "1 verified" in run("check", bib).stdout
    for refused in (run("load", bib), run("drop", "dblp"), run("review", "add", CITED, "--right", "--reason", "Seen")):
        assert refused.returncode == 2 and str(held.graph) in refused.stderr and "Traceback" not in refused.stderr
    subprocess.run(["chmod", "-R", "u+w", held.graph], check=True)


def _sparse(space):
    os.truncate(file := space.write("@", "huge.bib"), 257 << 20)
    return file


def _nested(depth):
    return documents.zipped({"inner.zip": _nested(depth - 1)} if depth else {"a.bib": CITED})


def _pages(space):
    book = documents.Canvas(str(file := space.folder / "book.pdf"))
    for _ in range(3001):
        book.showPage()
    book.save()
    return file


def _includes(space):
    for number in range(2002):
        space.write(f"\\input{{{number + 1}}}", f"{number}.tex")
    return space.write("\\documentclass{article}\\begin{document}\\input{0}\\end{document}", "main.tex")


def _wrapped(space):
    data = CITED.encode()
    for _ in range(6):
        data = gzip.compress(data)
    return space.write(data, "a.gz")


LIMITS = {
    "file": ("check", _sparse, "larger than 256 MB"),
    "text": ("check", lambda space: space.write("a" * (65 << 20)), "longer than 64 MB"),
    "Word": ("check", lambda space: space.write(documents.word("a" * (65 << 20))), "64 MB"),
    "pages": ("check", _pages, "3,000 pages"),
    "reference": ("check", lambda space: space.write('{"text": "%s"}' % ("Quill, M. " * 3000)), "20,000"),
    "title": ("check", lambda space: space.write(entry("tide " * 2000)), "5,000"),
    "expansion": (
        "check",
        lambda space: space.write(documents.zipped({f"{n}.txt": bytes(90 << 20) for n in range(3)})),
        "holds more than 256 MB",
    ),
    "nesting": ("check", lambda space: space.write(_nested(4)), "4 deep"),
    "includes": ("check", _includes, "2,000 files"),
    "nested dump": ("load", _wrapped, "4 deep"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_past_a_limit(held, name):
    command, make, message = LIMITS[name]
    capped = ["prlimit", f"--data={1500 << 20}", "--cpu=15", *COMMAND, command, make(held), "--graph", held.graph]
    done = subprocess.run(capped, capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stdout + done.stderr and "Traceback" not in done.stderr
