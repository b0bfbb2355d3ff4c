"""Readers, writers and crashes beside each other."""

import os
import resource
import subprocess
import time

import pytest

import kg_verify
from benchmarks import crashes
from kg_verify import KgVerifyError
from tests.conftest import COMMAND, cli, crossref, dblp, entry, paper

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"


def generations(space):
    return sorted(folder.name for folder in space.graph.glob("generation-*"))


def test_check_works_during_a_load_and_after_it_is_killed(space):
    space.load(dblp(paper("a", TIDE)))
    before = space.triples()
    large = space.write(dblp(*(paper(n, f"Study number {n} of tides") for n in range(150_000))))
    with subprocess.Popen([*COMMAND, "load", "--graph", space.graph, large]) as load:
        while not (space.graph / "generation-2" / "store").exists():
            assert load.poll() is None
            time.sleep(0.01)
        assert space.check(entry(TIDE)).verdict == "verified"
        with pytest.raises(KgVerifyError, match="Another process is writing"):
            space.load(crossref("10.99999/a", "Second Writer"))
        load.kill()
    assert space.triples() == before
    assert space.load(crossref("10.99999/a", "Afterwards")).added == 1
    assert generations(space) == ["generation-1", "generation-2"]


def test_an_open_graph_keeps_its_generation(space):
    space.load(dblp(paper("a", TIDE)))
    with space.open() as old:
        space.load(dblp(paper("a", "A New Title", mdate="2025-01-01")))
        space.load(crossref("10.99999/a", "Third"))
        assert generations(space) == ["generation-1", "generation-2", "generation-3"]
        assert next(old.check_references([entry(TIDE)])).verdict == "verified"
    space.load(crossref("10.99999/b", "Fourth"))
    assert generations(space) == ["generation-3", "generation-4"]


def test_drop_leaves_the_other_sources_as_they_were(space):
    space.load(
        crossref("10.99999/a", TIDE, ISSN=["1234-5678"], abstract="Salt"), entry(TIDE), complete=True, abstracts=True
    )
    before = space.triples()
    space.load(dblp(paper("a", "A Confidential Manuscript")), complete=True)
    assert kg_verify.drop("dblp", graph=space.graph, purge=True) == 1
    assert space.triples() == before
    assert not any(b"onfidential" in file.read_bytes() for file in space.graph.rglob("*") if file.is_file())
    with pytest.raises(KgVerifyError, match="no source named 'dblp'"):
        kg_verify.drop("dblp", graph=space.graph)


def test_newer_format_is_refused(space):
    space.load(dblp(paper("a", TIDE)))
    (space.graph / "current.json").write_text('{"format": 99, "generation": 1}')
    assert "format 99" in cli("status", "--graph", space.graph, status=2).stderr


def test_format_1_is_read_as_it_is_and_written_as_2(space):
    space.load(dblp(paper("a", TIDE)))
    pointer = space.write(old := '{"format": 1, "generation": 1, "previous": 0}', "graph/current.json")
    assert (space.check(entry(TIDE)).verdict, pointer.read_text()) == ("verified", old)
    space.load(crossref("10.99999/a", "Afterwards"))
    assert '"format":2' in pointer.read_text()


def test_a_folder_with_other_files_is_not_taken_over(space):
    space.write("mine", "graph/generation-1/notes.txt")
    with pytest.raises(KgVerifyError, match="holds other files"):
        space.load(dblp(paper("a", TIDE)))
    assert os.listdir(space.graph) == ["generation-1"]


def limit_files(command, _, rng):
    """Stands in for a full disk: a write past the limit fails."""
    most = int(10 ** rng.uniform(3, 6.5))
    crashes.starved(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)))


@pytest.mark.parametrize("hinder", [crashes.kill, limit_files])
def test_the_graph_is_always_the_old_one_or_the_new(space, hinder):
    outcomes = crashes.survive(space.graph, space.folder / "dump.xml", 8, 4000, hinder)
    assert {"old", "reads"} <= set(outcomes) <= {"old", "new", "reads"}
