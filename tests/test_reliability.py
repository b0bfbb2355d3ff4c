"""Estimates of reliability after small loads into a larger graph, which do not weigh all its facts again."""

import shutil

import pyoxigraph
import pytest

import kg_verify
from kg_verify.resolve import reliability
from tests.conftest import Workspace

PEOPLE = 400
SINGLE = "<urn:kg-verify:property:shoe> a <http://www.w3.org/2002/07/owl#FunctionalProperty> .\n"


def table(space, name, rows, column="birth year"):
    lines = [f"name,source,{column}", *(f"Person {person},{voice},{value}" for person, voice, value in rows)]
    return space.write("\n".join(lines), f"{name}.csv")


def estimates(space):
    store = pyoxigraph.Store()
    store.load(b"".join(line for line in space.triples() if b":reliability:" in line), pyoxigraph.RdfFormat.N_QUADS)
    query = "SELECT ?voice ?figure ?origin { [] kgv:ofVoice ?voice ; kgv:reliability ?figure ; kgv:origin ?origin }"
    rows = store.query(query, prefixes={"kgv": "urn:kg-verify:vocab#"})
    return {voice.value: (float(figure.value), origin.value) for voice, figure, origin in rows}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("crowd"))
    space.load(table(space, "crowd", [(n, voice, 1500 + n) for n in range(PEOPLE) for voice in "abcd"]))
    return space


@pytest.fixture
def crowd(space, loaded):
    shutil.copytree(loaded.folder, space.folder, dirs_exist_ok=True)
    return space


@pytest.fixture
def weighed(monkeypatch):
    """How many votes each estimate has read."""
    counts, estimate = [], reliability.estimate

    def counting(relation, items, *rest):
        counts.append(sum(map(len, items)))
        return estimate(relation, items, *rest)

    monkeypatch.setattr(reliability, "estimate", counting)
    return counts


def test_a_small_load_reads_only_its_own_subjects(crowd, weighed):
    crowd.load(table(crowd, "one", [(1, "newcomer", 1400)]))
    crowd.load(table(crowd, "more", [(2, "a", 1400)]))
    assert sum(weighed) == 5
    assert estimates(crowd)["newcomer"][0] < 0.8


def test_a_small_voice_is_estimated_replaced_and_dropped(crowd, weighed):
    before = estimates(crowd)
    crowd.load(table(crowd, "small", [(n, "x", 1000 + n) for n in range(5)]))
    assert estimates(crowd) == before | {"x": (0.5333, "x")}
    crowd.load(table(crowd, "small", [(n, "x", 1500 + n) for n in range(5)]))
    assert estimates(crowd) == before | {"x": (0.8667, "x")}
    kg_verify.drop("small.csv", graph=crowd.graph)
    assert estimates(crowd) == before
    assert max(weighed) < PEOPLE


def test_a_voice_loses_by_what_others_say_later(crowd):
    strangers = range(PEOPLE, PEOPLE + 10)
    crowd.load(table(crowd, "early", [(n, "x", 1000) for n in strangers]))
    assert "x" not in estimates(crowd)
    crowd.load(table(crowd, "late", [(n, voice, 1900) for n in strangers for voice in "yz"]))
    assert estimates(crowd)["x"][0] == 0.4
    kg_verify.drop("late.csv", graph=crowd.graph)
    assert "x" not in estimates(crowd)


def test_a_copy_is_found_and_forgotten(crowd):
    for voice in "xy":
        crowd.load(table(crowd, voice, [(n, voice, 1000 + n) for n in range(6)]))
    assert estimates(crowd)["y"][1] == "x"
    kg_verify.drop("x.csv", graph=crowd.graph)
    assert estimates(crowd)["y"][1] == "y"


def test_a_relation_that_is_declared_single_valued_later(crowd):
    sides = [("x", "Oxford"), ("y", "Oxford"), ("z", "Loafer")]
    crowd.load(table(crowd, "shoes", [(n, voice, shoe) for n in range(3) for voice, shoe in sides], "shoe"))
    assert "z" not in estimates(crowd)
    crowd.load(crowd.write(SINGLE, "schema.ttl"))
    assert estimates(crowd)["z"][0] < 0.8 < estimates(crowd)["x"][0]


def test_many_small_loads_end_near_one_large_load(crowd, tmp_path):
    parts = [[(n, "a", 1000) for n in range(PEOPLE + start, PEOPLE + start + 8)] for start in range(0, 40, 8)]
    parts = [part + [(n, voice, 1900) for n, _, _ in part for voice in "bc"] for part in parts]
    for number, part in enumerate(parts):
        crowd.load(table(crowd, f"part-{number}", part))
    at_once = Workspace(tmp_path / "at-once")
    at_once.load(*sorted(crowd.folder.glob("*.csv")))
    assert estimates(at_once)["a"][0] < 0.92
    for voice, (figure, _) in estimates(at_once).items():
        assert estimates(crowd)[voice][0] == pytest.approx(figure, abs=0.05)


def test_a_crowd_is_sampled(space, weighed):
    space.load(table(space, "crowd", [(0, f"voice {n}", 1900 + (n % 5 == 0)) for n in range(3100)]))
    space.load(table(space, "two", [(0, "right", 1900), (0, "wrong", 1901)]))
    found = estimates(space)
    assert (found["right"][0], found["wrong"][0]) == (found["voice 1"][0], found["voice 0"][0]) == (0.8182, 0.7273)
    assert weighed[-1] < 300
