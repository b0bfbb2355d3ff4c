"""A damaged graph is refused, loses nothing, and is mended where what is lost is derived."""

import shutil

import pytest

import kg_verify
from kg_verify import KgVerifyError, Repaired
from tests.conftest import Workspace, cli, crossref, dblp, entry, paper

TIDAL, SALT = "Tidal sensors at scale", "Salt marshes of the north"


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("healthy"))
    space.load(crossref("10.99999/a", SALT, venue="ICSE"))
    space.load(dblp(paper("a", TIDAL)), complete=True)
    return space


@pytest.fixture
def held(healthy, space):
    shutil.copytree(healthy.graph, space.graph)
    return space


def files(space):
    return {file: file.read_bytes() for file in space.graph.rglob("*") if file.is_file()}


def each(pattern, harm):
    def apply(graph):
        for path in list(graph.glob(pattern)):
            harm(path)

    return apply


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def scramble(path):
    path.write_bytes(b"?" * max(path.stat().st_size, 200))


def shorten(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def older_index(graph):
    shutil.rmtree(graph / "generation-2/index")
    shutil.copytree(graph / "generation-1/index", graph / "generation-2/index")


def unsealed(harm):
    return lambda graph: (each("*/seal.json", remove)(graph), harm(graph))


MENDABLE = {
    "no pointer": each("current.json", remove),
    "neither pointer": each("current.*", remove),
    "empty pointer": each("current.json", lambda path: path.write_text("")),
    "blank pointer": each("current.json", lambda path: path.write_text("{}")),
    "pointer to nothing": each("current.json", lambda path: path.write_text('{"format": 2, "generation": 9}')),
    "no lock": each("*/readers.lock", remove),
    "scrambled lock": each("*/readers.lock", scramble),
    "no index": each("*/index", remove),
    "no meta": each("generation-2/index/meta.json", remove),
    "short index": each("generation-2/index/*.idx", shorten),
    "scrambled index": each("generation-2/index/*.term", scramble),
    "older index": older_index,
    "older index, unsealed": unsealed(older_index),
    "scrambled index, unsealed": unsealed(each("generation-2/index/*.term", scramble)),
}


@pytest.mark.parametrize("name", MENDABLE)
def test_damage_is_refused_and_mended(held, name):
    MENDABLE[name](held.graph)
    stores = {file: data for file, data in files(held).items() if file.parent.name == "store"}
    for attempt in (held.open, lambda: held.load(entry("Other")), lambda: kg_verify.drop("dblp", graph=held.graph)):
        with pytest.raises(KgVerifyError, match="kg-verify repair"):
            attempt()
    done = kg_verify.repair(graph=held.graph)
    assert done.mended and not done.unmended
    assert stores.items() <= files(held).items()
    assert [held.check(entry(title)).verdict for title in (TIDAL, SALT)] == ["verified", "verified"]
    assert kg_verify.repair(graph=held.graph) == Repaired()


@pytest.mark.parametrize(("pattern", "harm"), [("*.sst", remove), ("*.sst", scramble), ("MANIFEST*", shorten)])
def test_a_damaged_store_is_named_and_can_be_rolled_back(held, pattern, harm):
    each(f"generation-2/store/{pattern}", harm)(held.graph)
    with pytest.raises(KgVerifyError, match="is damaged"):
        held.open()
    assert "rollback" in kg_verify.repair(graph=held.graph).unmended[0]
    kg_verify.rollback(graph=held.graph)
    assert held.status().records == 1


def test_a_changed_block_is_found_with_no_seal(held):
    def change_the_start(path):
        path.write_bytes(b"?" * 40 + path.read_bytes()[40:])

    unsealed(each("generation-2/store/*.sst", change_the_start))(held.graph)
    with pytest.raises(KgVerifyError, match="is damaged"):
        held.open()
    assert kg_verify.repair(graph=held.graph).unmended


def test_a_healthy_graph_is_left_as_it_is(held):
    before = files(held)
    assert "healthy" in cli("repair", "--graph", held.graph).stdout
    assert files(held) == before


def test_a_lost_pointer_remembers_a_rollback(held):
    kg_verify.rollback(graph=held.graph)
    (held.graph / "current.json").unlink()
    kg_verify.repair(graph=held.graph)
    assert held.status().records == 1


def test_no_write_deletes_what_it_did_not_make(held):
    names = ["notes.txt", "generation-1/mine.txt", "generation-7/store/x", "generation-old/a", "unfinished/draft.tex"]
    mine = [held.write("mine", f"graph/{name}") for name in names]
    for number in range(2):
        held.load(crossref(f"10.99999/{number}", f"Study {number}"))
    assert all(file.exists() for file in mine) and not (held.graph / "generation-1/store").exists()
