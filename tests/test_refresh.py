"""Refreshing from a dump on disk, rolling back, and going on after an interruption."""

import random
from datetime import date

import pytest

import kg_verify
from kg_verify import KgVerifyError
from kg_verify.ingest import checkpoints, framing
from tests.conftest import Workspace, cli, crossref, dblp, entry, paper


def papers(numbers, **fields):
    return [paper(f"k{n}", f"Study number {n} of tides", year=2015 + n % 5, **fields) for n in numbers]


def facts(space):
    return [line for line in space.triples() if b"generatedAtTime" not in line]


def counts(done):
    return done.report.added, done.report.replaced, done.report.removed


def titles(space):
    return sorted(line.split(b'"')[1].decode() for line in space.triples() if b"/title>" in line)


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_refreshes_equals_a_fresh_load(tmp_path, seed):
    rng, kept = random.Random(seed), Workspace(tmp_path / "kept")
    options = {"complete": True} | ({"years": (2016, 2018)} if seed % 2 else {})

    def made(key, step):
        venue, extra = (
            rng.choice(["ICSE", "ICML", f"Meeting {key}"]),
            {"ee": f"https://doi.org/10.9999{step}/{key}"} if rng.random() < 0.3 else {},
        )
        return paper(
            key,
            f"Study {key} {rng.random()}",
            venue=venue,
            year=rng.randrange(2015, 2020),
            mdate=f"202{step}-01-01",
            **extra,
        )

    held = {f"k{n}": made(f"k{n}", 0) for n in range(120)}
    for step in range(4):
        if step:
            for key in rng.sample(sorted(held), 3):
                del held[key]
            held |= {key: made(key, step) for key in [*rng.sample(sorted(held), 9), f"new{step}"]}
        damage = [
            '<www key="homepages/1"><title>Home Page</title></www>',
            "<article><title></article>" * (step == 2),
            held[min(held)] * (seed == 4),
        ]
        dump = kept.write(dblp(*rng.sample([*held.values(), *damage], len(held) + 3)), f"dump-{step}.xml")
        if step:
            assert kept.refresh(dump=dump).outcome == "refreshed"
        else:
            kept.load(dump, **options)
        fresh = Workspace(tmp_path / f"fresh{step}")
        fresh.load(dump, **options)
        assert [line for line in facts(kept) if b"#kind>" not in line] == [
            line for line in facts(fresh) if b"#kind>" not in line
        ]
        cited = [entry(f"Study k{n}") for n in range(0, 120, 10)]
        with kept.open() as ours, fresh.open() as theirs:
            assert list(ours.check_references(cited)) == list(theirs.check_references(cited))
            assert ours.status().records == theirs.status().records


def test_it_says_what_changed_and_can_be_rolled_back(space):
    space.load(dblp(*papers(range(50))), complete=True)
    before, gone = space.triples(), entry("Study number 0 of tides", year=2015)
    dump = space.write(dblp(*papers(range(2, 53)), paper("k1", "A Corrected Title", mdate="2025-02-03")))
    done = cli("refresh", "--from", dump, "--graph", space.graph)
    assert "dblp as of 2025-02-03: 3 records added, 1 changed, 1 removed, 48 unchanged." in done.stdout
    assert "as of 2025-02-03" in cli("status", "--graph", space.graph).stdout
    assert space.check(gone).verdict != "verified"
    after = space.triples()
    for expected in (before, after):
        cli("rollback", "--graph", space.graph)
        assert space.triples() == expected


def test_the_first_load_and_a_drop_can_be_rolled_back(space):
    with pytest.raises(KgVerifyError, match="no graph"):
        kg_verify.rollback(graph=space.graph)
    space.load(dblp(*papers(range(50))))
    kg_verify.rollback(graph=space.graph)
    with pytest.raises(KgVerifyError, match="no graph"):
        space.open()
    space.load(dblp(*papers(range(50))))
    alone = space.triples()
    space.load(crossref("10.99999/a", "A Small Source"), complete=True)
    both = space.triples()
    assert (kg_verify.drop("crossref", graph=space.graph), space.triples()) == (1, alone)
    kg_verify.rollback(graph=space.graph)
    assert space.triples() == both
    kg_verify.drop("crossref", graph=space.graph, purge=True)
    with pytest.raises(KgVerifyError, match="no write to roll back"):
        kg_verify.rollback(graph=space.graph)


@pytest.mark.parametrize(
    ("dump", "reason"),
    [
        (dblp(*papers(range(30))), "lacks 20 of the 50"),
        (dblp(), "holds no records"),
        (dblp(*papers(range(50), mdate="2020-01-01")), "older than the stored one"),
    ],
)
def test_an_implausible_dump_is_refused_unless_forced(space, dump, reason):
    space.load(dblp(*papers(range(50))))
    before, path = space.triples(), space.write(dump)
    assert reason in cli("refresh", "--from", path, "--graph", space.graph, status=2).stderr
    assert space.triples() == before
    assert space.refresh(dump=path, force=True).outcome == "refreshed"
    assert space.status().records == dump.count("<title>")


@pytest.mark.parametrize(
    ("dump", "reason"),
    [("<!doctype html><html>anubis_challenge", "web page"), (dblp(*papers(range(50)))[:-200], "truncated"), (crossref("10.99999/a", "A"), "not of dblp")],
)  # fmt: skip
def test_what_is_no_dump_of_the_source_is_refused(space, dump, reason):
    space.load(dblp(*papers(range(50))))
    before = space.triples()
    assert (
        reason
        in cli("refresh", "dblp", "--force", "--from", space.write(dump), "--graph", space.graph, status=2).stderr
    )
    assert space.triples() == before


def test_a_listing_takes_over_all_earlier_loads(space):
    first = space.write(dblp(*papers(range(50))))
    space.load(first, years=(2015, 2015))
    space.load(dblp(*papers(range(51))), years=(2016, 2016))
    assert counts(space.refresh(dump=dblp(*papers(range(1, 57))))) == (4, 0, 1)
    [source] = space.status().sources
    assert (source.records, len(source.snapshots)) == (23, 1)
    assert "with --year 2015-2015 or --year 2016-2016" in cli("status", "--graph", space.graph).stdout


def test_a_load_between_refreshes_is_not_overlooked(space):
    dump = space.write(dblp(*papers(range(50))))
    space.refresh(dump=dump)
    before = facts(space)
    space.load(dblp(paper("k1", "Edited", mdate="2024-01-01"), paper("extra", "Extra")))
    assert (counts(space.refresh(dump=dump)), facts(space)) == ((0, 1, 1), before)


def test_filters_are_remembered_until_others_are_given(space):
    dump = space.write(dblp(*papers(range(50))))
    assert counts(space.refresh(dump=dump, years=(2015, 2016))) == (20, 0, 0)
    assert counts(space.refresh(dump=dump, abstracts=True)) == (0, 0, 0)
    assert counts(space.refresh(dump=dump, years=(2016, 2018))) == (20, 0, 10)
    assert counts(space.refresh(dump=dump, unfiltered=True)) == (20, 0, 0)
    assert "name the sources" in cli("refresh", "--year", "2020", "--graph", space.graph, status=2).stderr


def test_a_file_is_refreshed_under_the_source_that_it_was_loaded_as(space):
    space.load(space.write(entry("First"), "lab/refs.bib"), mine := space.write(entry("Second"), "mine/refs.bib"))
    space.write(entry("Third"), "mine/refs.bib")
    assert (space.refresh(dump=mine).source, titles(space)) == ("mine/refs.bib", ["First", "Third"])


def test_ones_own_list(space):
    space.load(space.write(entry("First", key="a") + entry("Second", key="b"), "mine.bib"), authority=0.9)
    assert counts(
        space.refresh(dump=space.write(entry("First, Revised", key="a") + entry("Third", key="c"), "mine.bib"))
    ) == (1, 1, 1)
    assert space.check(entry("Third")).verdict == "verified"


def test_some_changes_remove_nothing_else_and_do_not_redate_the_rest(space):
    space.refresh(
        dump=crossref("10.99999/a", "Kept") + crossref("10.99999/b", "Duplicate") + crossref("10.99999/c", "Duplicate")
    )
    merged = crossref("10.99999/c", "Duplicate", aliases=["10.99999/B"], indexed={"date-time": "2026-01-01T00:00:00Z"})
    done = space.refresh(dump=merged)
    assert (counts(done), done.date, titles(space)) == ((0, 1, 1), "2024-01-01", ["Duplicate", "Kept"])
    assert (
        space.check(entry("Duplicate", journal="Journal of Coastal Computing", doi="10.99999/b")).verdict == "verified"
    )


def test_pubmeds_deletions(space):
    def article(pmid):
        return f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Work {pmid}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"

    space.load(f"<PubmedArticleSet>{article(1)}{article(2)}</PubmedArticleSet>")
    update = f"<PubmedArticleSet>{article(3)}{article(4)}<DeleteCitation><PMID>1</PMID><PMID>3</PMID><PMID>9</PMID></DeleteCitation></PubmedArticleSet>"
    assert (space.load(update).removed, titles(space)) == (2, ["Work 2", "Work 4"])


@pytest.mark.parametrize("refreshing", [False, True])
def test_an_interrupted_write_goes_on(tmp_path, monkeypatch, refreshing):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    monkeypatch.setattr(framing, "CHUNK_BYTES", 8000)
    stopped, straight = Workspace(tmp_path / "a"), Workspace(tmp_path / "b")
    dump = stopped.write(dblp(*papers(range(5, 200)), *papers(range(200, 400), pages="1-9", mdate="2025-01-01")))
    for space in (stopped, straight) if refreshing else ():
        space.load(dblp(*papers(range(300))), complete=True)

    def write(space, progress=None):
        if refreshing:
            return kg_verify.refresh(graph=space.graph, path=dump, progress=progress)[0].report
        return kg_verify.load(
            dump,
            graph=space.graph,
            options=kg_verify.LoadOptions(complete=True, as_of=date(2025, 6, 1)),
            progress=progress,
        )

    steps = []

    def interrupt(*step):
        steps.append(int(step[2].split()[-2]))
        if len(steps) in (3, 7):
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            write(stopped, interrupt)
    resumed, expected = write(stopped, interrupt), write(straight)
    assert resumed.resumed
    assert steps[:-1] == sorted(set(steps)), "no chunk is written twice, and the last one holds no record"
    resumed.resumed = False
    assert (resumed, facts(stopped)) == (expected, facts(straight))
    assert counts(stopped.refresh(dump=dump)) == (0, 0, 0)
    assert not (stopped.graph / "unfinished").exists()


def test_an_interrupted_load_of_a_file_that_has_changed_starts_anew(space, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    dump = space.write(dblp(*papers(range(20))), "dump.xml")
    with pytest.raises(ZeroDivisionError):
        kg_verify.load(dump, graph=space.graph, progress=lambda *_: 1 / 0)
    report = space.load(space.write(dblp(*papers(range(20, 25))), "dump.xml"))
    assert (report.resumed, space.status().records) == (False, 5)
