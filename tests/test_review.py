"""Decisions, and learning from them."""

import io
import random

import pytest

import kg_verify
from kg_verify import KgVerifyError, Ruling
from kg_verify.store.embedded import generations
from tests import documents
from tests.conftest import CASES, cli, codes, crossref, dblp, entry, paper, rows

TITLE = "Tidal sensors at scale"
WRONG_YEAR = entry(TITLE, year=2017)


def ruling(right=False, **more):
    return Ruling(right=right, reason="I have the printed copy.", by="Ines", **more)


def decide(space, reference, *arguments, **more):
    with space.open() as graph:
        return graph.decide(next(graph.check_references([reference])), ruling(*arguments, **more))


@pytest.fixture
def held(space):
    space.load(dblp(paper("a", TITLE), paper("b", "Harbour fog forecasts")))
    return space


def test_a_decision_settles_the_same_reference_visibly(held):
    decision = decide(held, WRONG_YEAR)
    result = held.check(entry(TITLE.upper(), year=2017, key="other"))
    assert (result.verdict, result.flagged, result.review.was, result.review.id) == (
        "verified",
        False,
        "mismatch",
        decision.id,
    )
    assert "Ines decided" in result.findings[0].message and result.findings[0].sources[0].name == "reviews"
    assert (decision.shown.verdict, held.status().decisions) == ("mismatch", 1)


@pytest.mark.parametrize(
    "near",
    [
        entry(TITLE, year=2016),
        entry(TITLE + " II", year=2017),
        entry(TITLE, "Mara Quill", year=2017),
        entry(TITLE, year=2017, doi="10.5001/x"),
    ],
)
def test_and_no_near_miss(held, near):
    decide(held, WRONG_YEAR)
    assert held.check(near).review is None


def test_a_later_retraction_is_not_hidden(space):
    space.load(crossref("10.5001/a", TITLE))
    decide(space, cited := entry(TITLE, journal="Journal of Coastal Computing"), True)
    space.load(
        crossref(
            "10.5001/n",
            "Notice",
            update_to=[{"type": "retraction", "DOI": "10.5001/a", "updated": {"date-time": "2024-02-01T00:00:00Z"}}],
        )
    )
    assert space.check(cited).verdict == "retracted"


def test_a_right_value_is_shown_and_fixed(held):
    decide(held, entry(TITLE), values={"year": "2022"})
    assert (held.check(entry(TITLE)).verdict, held.check(entry(TITLE)).work.year) == ("mismatch", 2022)
    with held.open() as graph:
        assert graph.fix(held.write(entry(TITLE))).after == entry(TITLE, year=2022)


def test_the_right_record(held):
    decide(held, "Quill, M. Fog. Unpublished.", verdict="verified", record="Harbour fog forecasts")
    assert held.check("Quill, M. Fog. Unpublished.").work.title == "Harbour fog forecasts"


@pytest.mark.parametrize(
    ("reference", "more", "message"),
    [
        (entry("Unknown to all", "Al Bo"), {}, "say which is right"),
        (WRONG_YEAR, {"verdict": "supported"}, "say which is right"),
        (entry(TITLE), {"values": {"colour": "red"}}, "no field"),
        (entry(TITLE), {"values": {"year": "soon"}}, "four digits"),
        (WRONG_YEAR, {"record": "10.5001/none"}, "no record"),
    ],
)
def test_decisions_that_make_no_sense(held, reference, more, message):
    with pytest.raises(KgVerifyError, match=message):
        decide(held, reference, **more)


def test_never_lost(held):
    """Not while a write holds the lock, nor by a rollback or a drop. A write makes it visible to queries."""
    with generations.locked(held.graph):
        decide(held, WRONG_YEAR)
    held.load(crossref("10.5001/c", "Sea walls"))
    with held.open() as graph:
        graph.sparql("SELECT ?who { ?d a kgv:Decision ; kgv:reviewer ?who }", answer := io.BytesIO())
    assert b"Ines" in answer.getvalue()
    kg_verify.rollback(graph=held.graph)
    kg_verify.drop("dblp", graph=held.graph)
    assert held.check(WRONG_YEAR).review


def test_claims(space):
    space.load(CASES / "companies.csv")
    with space.open() as graph:
        graph.decide(graph.claim_whole("Acme Corp is based in Ulm."), ruling(values={"value": "Bonn"}))
        same, other = graph.claim("Acme Corp is based in  Ulm. Acme Corp is not based in Ulm.")
        assert (same.verdict, same.parts[0].expected, same.evidence[0].source, other.review) == (
            "refuted",
            "Bonn",
            "reviews",
            None,
        )
        graph.decide([*graph.claim("Acme Corp has a founder. It was founded in 1990.")][1], ruling())
        assert [*graph.claim("Beta Labs has a founder. It was founded in 1990.")][1].review is None


def test_command_line(held, tmp_path):
    graph, bib = ("--graph", held.graph), held.write(WRONG_YEAR, "a.bib")
    id = cli("review", "add", bib, "k", "--wrong", "--reason", "Seen it", "--by", "Ines", *graph).stdout.split()[0]
    assert "Ines decided" in cli("check", bib, *graph).stdout
    exported = cli("review", "export", *graph).stdout
    other = type(held)(tmp_path / "other")
    other.load(dblp(paper("a", TITLE)))
    done = cli(
        "review", "import", held.write(f"{{}}\n{exported}{exported}".encode("utf-16")), "--graph", other.graph, status=2
    )
    assert ":1: not a decision" in done.stderr and "1 decision added" in done.stdout and other.check(WRONG_YEAR).review
    cli("review", "withdraw", id, *graph)
    assert held.check(WRONG_YEAR).verdict == "mismatch" and "withdrawn" in cli("review", "list", *graph).stdout
    cli("review", "import", held.write(cli("review", "export", *graph).stdout), "--graph", other.graph)
    assert other.check(WRONG_YEAR).review is None


def test_queue(space):
    space.load(
        dblp(paper("a", TITLE, ee="https://doi.org/10.5001/a")), crossref("10.5001/a", TITLE, venue="ICSE", year=2017)
    )
    bib, graph = space.write(entry(TITLE, year=2017, key="early") + entry(TITLE, key="late")), ("--graph", space.graph)
    assert len(rows(cli("review", "queue", bib, "--format", "jsonl", *graph))) == 1
    cli("review", "queue", bib, "--ask", *graph, input="verified\nBoth years are printed.\n")
    assert "0 results" in cli("review", "queue", bib, *graph).stderr


WORKS = [f"{title} under {weather}" for weather in ("rain", "frost", "wind", "haze") for title in documents.TITLES]


@pytest.fixture
def corrupted(space):
    """A catalogue that is trusted, and has every second year wrong. Half of the citations have a wrong year too."""
    space.load(dblp(*(paper(n, title, ee=f"https://doi.org/10.5001/{n}") for n, title in enumerate(WORKS))))
    space.load(
        "".join(
            crossref(f"10.5001/{n}", title, venue="ICSE", year=2021 - 5 * (n % 2)) for n, title in enumerate(WORKS)
        ),
        source="shaky",
    )
    return space, [
        (entry(title, year=2021 - 5 * (n % 4 > 1)), "mismatch" if n % 4 > 1 else "verified")
        for n, title in enumerate(WORKS)
    ]


def errors(space, labelled):
    with space.open() as graph:
        return sum(
            result.verdict != truth
            for result, (_, truth) in zip(graph.check_references(t for t, _ in labelled), labelled, strict=True)
        )


def record(space, labelled):
    with space.open() as graph:
        for result, (_, truth) in zip(graph.check_references(text for text, _ in labelled), labelled, strict=True):
            graph.decide(result, ruling(result.verdict == truth, verdict=truth))


def test_learning_finds_the_corrupted_source_and_can_be_undone(corrupted):
    space, labelled = corrupted
    seen, unseen, graph = labelled[:80], labelled[80:], ("--graph", space.graph)
    assert "It takes 20" in cli("learn", *graph).stdout
    record(space, seen)
    assert "verified → mismatch" in cli("learn", "--dry-run", *graph).stdout and errors(space, unseen) == 15
    [learned] = rows(cli("learn", "--format", "jsonl", *graph))
    assert learned["adopted"] and {
        source: list(fields) for source, fields in learned["weights"]["authority"].items()
    } == {"shaky": ["year"]}
    assert errors(space, unseen) == 0 and "learned authority: year" in cli("status", *graph).stdout
    assert "Nothing was changed" in cli("learn", *graph).stdout
    cli("learn", "--undo", *graph)
    assert errors(space, unseen) == 15


@pytest.mark.parametrize("seed", range(3))
def test_random_decisions_are_not_adopted(corrupted, seed):
    (space, labelled), rng = corrupted, random.Random(seed)
    record(space, [(text, rng.choice(["verified", "mismatch"])) for text, _ in labelled])
    with space.open() as graph:
        assert not graph.learn().adopted


def test_bibtex_of_a_found_work_verifies(sample):
    for query in (
        "10.1109/CVPR.2016.90",
        "Attention is all you need",
        "Breiman, L. (2003). Random forests. Machine Learning.",
    ):
        for found in sample.find(query) or pytest.fail(query):
            [result] = sample.check_references([found.bibtex])
            assert result.verdict == "verified", codes(result)
