"""No load spoils another: a path replaces what came from it, and nothing else."""

import json
import os
import random
import shutil
from datetime import date

import pytest
from pyoxigraph import NamedNode, Store

import kg_verify
from kg_verify.ingest import checkpoints
from tests.conftest import Workspace, crossref, dblp, entry, paper

TITLES = {
    "a": "Measured salinity of northern fjords",
    "b": "A grammar of whistled mountain speech",
    "c": "Glacier acoustics under heavy snow",
    "d": "Pollen drift across inland deserts",
    "e": "Magnetic orientation in harbour crabs",
    "f": "Ceramic glazes of early river towns",
}
FIRMS = dict(zip(TITLES, ["Acme", "Boltworks", "Cindermill", "Dovetail", "Emberline", "Foxglove"], strict=True))
INVENTED = entry("An invented study of nothing", "Al Bo")
LISTING = {"complete": True, "as_of": date(2024, 1, 1)}


def bib(works):
    """The keys are by position, as an export's are."""
    return "".join(entry(TITLES[work], key=f"item{at}") for at, work in enumerate(works))


def dump(works):
    return "".join(crossref(f"10.99999/{work}", TITLES[work], venue="ICSE") for work in works)


def table(works):
    return "name,founder\n" + "".join(f"{FIRMS[work]},Jane Doe\n" for work in works)


def verified(space):
    with space.open() as graph:
        results = graph.check_references([entry(title) for title in TITLES.values()])
        return "".join(work for work, result in zip(TITLES, results, strict=True) if result.verdict == "verified")


def supported(space):
    with space.open() as graph:
        claims = {work: graph.claim(f"Jane Doe founded {firm}.", passages=False) for work, firm in FIRMS.items()}
    return "".join(work for work, [claim] in claims.items() if claim.verdict == "supported")


def sources(space):
    return {source.name: source.records for source in space.status().sources}


def unlist(space):
    """Leaves the graph as format 1 would: with no list of files, no paths and no seal."""
    generation = space.graph / f"generation-{json.loads((space.graph / 'current.json').read_text())['generation']}"
    shutil.rmtree(generation / "files")
    (generation / "seal.json").unlink()
    store = Store(generation / "store")
    for quad in list(store.quads_for_pattern(None, NamedNode("urn:kg-verify:vocab#path"), None)):
        store.remove(quad)
    store.flush()


KINDS = {"bib": (bib, verified), "jsonl": (dump, verified), "csv": (table, supported)}


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_holds_what_each_path_held_when_it_was_last_loaded(tmp_path, seed):
    rng, space = random.Random(seed), Workspace(tmp_path)
    extension = list(KINDS)[seed % 3]
    text, held = KINDS[extension]
    paths = [tmp_path / "in" / folder / f"{name}.{extension}" for folder in "pq" for name in "xy"]
    # What each path holds on disk; and in the graph, with the outermost path that it was loaded through.
    disk, model = {}, {}

    def load(given):
        files = sorted(path for path in disk if path.is_relative_to(given))
        space.load(given, authority=0.9, source=rng.choice([None, None, "shared"]))
        for file in files:
            moved = [old for old in sorted(model) if old not in disk and model[old][0] == disk[file]]
            via = given
            if file in model and given.is_relative_to(model[file][1]):
                via = model[file][1]
            elif file not in model and moved:
                old_via = model.pop(moved[0])[1]
                via = old_via if given.is_relative_to(old_via) else given
            model[file] = disk[file], via
        for old in [old for old in model if old not in disk and model[old][1].is_relative_to(given)]:
            del model[old]

    for _ in range(7):
        for _ in range(rng.randint(1, 2)):
            path, other = rng.sample(paths, 2)
            step = rng.choice(["write", "move", "copy", "delete"]) if path in disk else "write"
            if step == "write":
                disk[path] = rng.sample(sorted(TITLES), rng.randint(1, 2))
            elif step == "copy":
                disk[other] = disk[path]
            elif step == "move":
                disk[other] = disk.pop(path)
            elif len(disk) > 1:
                del disk[path]
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        for path, works in disk.items():
            space.write(text(works), path.relative_to(tmp_path))
        file = rng.choice(sorted(disk))
        load(rng.choice([file, file, file.parent, file.parent.parent]))
        assert held(space) == "".join(sorted({work for works, _ in model.values() for work in works}))


def test_two_files_with_one_name_have_their_own_records_authority_and_coverage(space):
    space.load(space.write(bib("ab"), "lab/refs.bib"), **LISTING)
    report = space.load(space.write(bib("cd"), "mine/refs.bib"))
    assert (sources(space), verified(space)) == ({"refs.bib": 2, "mine/refs.bib": 2}, "ab")
    assert "is the source mine/refs.bib" in report.remarks[0]
    assert [len(source.coverage) for source in space.status().sources if source.name != "refs.bib"] == [0]
    with pytest.raises(kg_verify.KgVerifyError, match="this file to keep both"):
        space.refresh(dump=space.write(bib("e"), "third/refs.bib"))


def test_coverage_goes_with_the_file_that_gave_it(space):
    def year(works, year):
        return space.write("".join(entry(TITLES[work], key=work, year=year) for work in works), f"icse/{year}.bib")

    folder = year("ab", 2020).parent
    year("cd", 2021)
    space.load(folder, source="icse", **LISTING)
    space.load(year("c", 2021))
    [source] = space.status().sources
    assert (source.name, source.records, [fact.year for fact in source.coverage]) == ("icse", 3, [2020])
    assert "--complete" in space.load(folder).remarks[0]
    assert space.status().sources[0].coverage == []


def test_filters_add_up_also_after_an_edit(space):
    def write(keys):
        return space.write(dblp(*(paper(key, TITLES[key], year=2020 + (key > "b")) for key in keys)), "dblp.xml")

    space.load(write("abcd"), years=(2020, 2020), complete=True)
    space.load(write("abcd"), years=(2021, 2021))
    assert (space.status().records, len(space.status().sources[0].coverage)) == (4, 1)
    assert space.load(write("acd"), years=(2021, 2021)).removed == 1


def test_an_edit_of_the_same_size_far_into_a_file_is_noticed(space):
    padding = "% filler\n" * 1_000_000
    space.load(space.write(entry(TITLES["a"]) + padding + entry("Salt maps", key="z"), "x.bib"), **LISTING)
    report = space.load(space.write(entry(TITLES["a"]) + padding + entry("Salt mops", key="y"), "x.bib"), complete=True)
    assert (report.added, report.removed, space.check(INVENTED).verdict) == (1, 1, "unverifiable")


def test_a_moved_file_is_recognised_or_named(space):
    space.load(old := space.write(table("a"), "p/c.csv"))
    old.parent.rename(space.folder / "q")
    assert "has moved" in space.load(space.folder / "q/c.csv").remarks[0]
    (space.folder / "q").rename(space.folder / "r")
    said = " ".join(space.load(new := space.write(table("b"), "r/c.csv")).remarks)
    assert str(new) in said and str(space.folder / "q/c.csv") in said


def test_a_changed_mapping_file_counts_as_changed_contents(space):
    file, mapping = space.write(table("a"), "c.csv"), space.write("# one\n", "m.toml")
    space.load(file, mapping=str(mapping))
    assert space.load(file, mapping=str(mapping)).documents == 0
    space.write("# two\n", "m.toml")
    assert space.load(file, mapping=str(mapping)).documents == 1


@pytest.mark.parametrize("extension", KINDS)
def test_a_snapshot_with_no_path_is_replaced_by_its_file_and_not_by_a_namesake(space, extension):
    text, held = KINDS[extension]
    space.load(space.write(text("abc"), f"p/x.{extension}"), authority=0.9)
    unlist(space)
    space.load(space.write(text("ef"), f"q/x.{extension}"), authority=0.9)
    space.load(space.write(text("abd"), f"p/x.{extension}"), source="x.bib" if extension == "bib" else None)
    assert held(space) == "abdef"


@pytest.mark.parametrize(
    ("works", "authority", "held", "kept_apart"),
    [("abd", None, "abc", True), ("abcd", None, "abc", True), ("abd", 0.9, "abcd", True), ("abcd", 0.9, "abcd", False)],
)
def test_a_guess_at_a_snapshot_with_no_path_loses_nothing_and_lends_no_trust(space, works, authority, held, kept_apart):
    space.load(space.write(bib("abc"), "lab/x.bib"), authority=0.9)
    unlist(space)
    report = space.load(space.write(bib(works), "student/x.bib"), authority=authority)
    assert (verified(space), "--source x.bib" in report.remarks[0]) == (held, kept_apart)


@pytest.mark.parametrize("forthcoming", [0, 1, 3])
def test_forthcoming_records_do_not_close_a_year(space, forthcoming):
    sizes = {2021: 8, 2022: 8, 2023: 5, 2024: forthcoming}
    space.load(
        "".join(entry(f"Study {year} {n}", key=f"{year}-{n}", year=year) for year in sizes for n in range(sizes[year])),
        complete=True,
    )
    assert space.status().sources[0].snapshots[0].date == "2023-01-01"


def test_many_records_of_a_new_year_close_the_last(space):
    records = (entry(f"Study {n}", key=n, year=2023 + (n < 50)) for n in range(200))
    assert space.load("".join(records), complete=True).covered == 1


@pytest.mark.parametrize("misdated", ["2025-05-05", "2099-01-01"])
@pytest.mark.parametrize("refreshing", [False, True])
def test_a_misdated_record_does_not_date_a_dump(space, misdated, refreshing):
    records = dblp(*(paper(n, f"Study {n}", mdate="2023-06-01") for n in range(9)), paper("z", "Odd", mdate=misdated))
    space.refresh(dump=records) if refreshing else space.load(records)
    assert space.status().sources[0].snapshots[0].date == "2023-06-01"


def test_a_files_time_is_no_date_of_its_facts(space):
    new, old = space.write("name,ceo\nAcme,New Chief\n", "new.csv"), space.write("name,ceo\nAcme,Old Boss\n", "old.csv")
    os.utime(new, (1e9, 1e9))
    space.load(new, old)
    with space.open() as graph:
        [claim] = graph.claim("New Chief is the CEO of Acme.", passages=False)
    assert claim.verdict != "refuted"


def test_an_interrupted_load_of_an_edited_folder_goes_on(space, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    space.write(bib("ab"), "in/p/refs.bib")
    space.load(space.write(bib("cd"), "in/q/refs.bib").parent.parent, authority=0.9)
    space.write(bib("a"), "in/p/refs.bib")
    space.write(bib("de"), "in/q/refs.bib")
    with pytest.raises(ZeroDivisionError):
        kg_verify.load(space.folder / "in", graph=space.graph, progress=lambda *_: 1 / 0)
    assert space.load(space.folder / "in").resumed
    assert (sources(space), verified(space)) == ({"refs.bib": 1, "q/refs.bib": 2}, "ade")


def test_a_record_stays_while_any_dump_has_it(space):
    space.load(space.write(dump("abc"), "january.jsonl"))
    space.load(space.write(dump("bcd"), "february.jsonl"))
    space.load(space.write(dump("e"), "january.jsonl"))
    assert verified(space) == "bcde"
    space.load(space.write(dump("c"), "february.jsonl"))
    assert verified(space) == "ce"
