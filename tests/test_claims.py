"""Claims against loaded facts."""

import json
import random
from datetime import date

import pyoxigraph
import pytest

import kg_verify
from tests.conftest import CASES, Workspace, cli, rows

CLAIMS = [line.split("\t") for line in (CASES / "claims.tsv").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    found = Workspace(tmp_path_factory.mktemp("world"))
    found.load(CASES / "companies.csv", CASES / "world.ttl")
    return found


@pytest.fixture(scope="module")
def graph(world):
    with world.open() as opened:
        yield opened


@pytest.mark.parametrize(("verdict", "text"), CLAIMS)
def test_cases(graph, verdict, text):
    assert graph.claim_whole(text).verdict == verdict


def test_each_part_has_its_verdict_query_and_path(graph, tmp_path):
    [claim] = graph.claim("Jane Doe was born in Poland in 1950 with great fanfare indeed, alas.")
    place, year, *rest = claim.parts
    assert [(e.subject, e.object, e.source, e.stance) for e in place.evidence] == [
        ("Jane Doe", "Warsaw", "world.ttl", "for"),
        ("Warsaw", "Poland", "world.ttl", "for"),
    ]
    assert (claim.verdict, year.verdict, year.expected, {part.verdict for part in rest}) == (
        "refuted",
        "refuted",
        "1961-03-15",
        {"unknown"},
    )
    with (tmp_path / "answer").open("wb") as output:
        graph.sparql(place.queries[0], output)
    assert "Warsaw" in (tmp_path / "answer").read_text()


def test_confidence_decays_along_a_path(graph):
    near, far, farther = (
        graph.claim_whole(f"Jane Doe was born in {place}.").confidence for place in ("Warsaw", "Poland", "Europe")
    )
    assert near > far >= farther > 0.5


def test_an_ambiguous_name_is_reported(graph):
    [part] = graph.claim_whole("The mayor of Springfield is Bo Chen.").parts
    assert (part.verdict, part.evidence[0].iris[0], len(part.candidates)) == ("supported", "http://example.org/S2", 2)


def test_an_answer_is_cut_into_sentences(graph):
    answer = "## Acme Corp. today\n\n- **Acme** was founded in 1990 [1]. Its CEO is Dr. Ida Frost!\n- Beta Labs makes\n  Zapril\n"
    found = list(graph.claim(answer))
    assert [claim.verdict for claim in found] == ["unknown", "supported", "refuted", "supported"]
    assert [answer[claim.start : claim.end] for claim in found] == [claim.text for claim in found]


def test_shuffled_words_never_crash_and_added_words_are_never_supported(graph):
    rng = random.Random(0)
    every = [word for _, text in CLAIMS for word in text.split()] + list("\"'(),;-*\0")
    for _ in range(1500):
        text = " ".join(rng.choices(every, k=rng.randrange(1, 14)))
        assert graph.claim_whole(text).parts, text
    for text in (text for verdict, text in CLAIMS if verdict == "supported"):
        for extra in ("zorbled", "zorb", "77"):
            words = text.split()
            words.insert(rng.randrange(len(words)), extra)
            assert graph.claim_whole(" ".join(words)).verdict != "supported", words


def test_rows_in_and_out(world):
    lines = [
        {"id": "a", "text": "Acme has a CEO. It was founded in 1990."},
        {"id": 7, "text": "Acme has no CEO"},
        {"id": "b"},
        {"id": "c", "text": ""},
    ]
    done = cli(
        "claim",
        "--graph",
        world.graph,
        "--format",
        "jsonl",
        "--file",
        "-",
        input="\n".join(map(json.dumps, lines)) + "\n{broken\n",
        status=2,
    )
    assert [(row["key"], row["verdict"]) for row in rows(done)] == [
        ("a", "supported"),
        ("7", "refuted"),
        ("b", "unknown"),
        ("c", "unknown"),
        ("5", "unknown"),
    ]
    assert {"subject", "predicate", "object", "source"} <= set(rows(done)[0]["evidence"][0])
    assert "expected: Ola Vik" in cli("claim", "--graph", world.graph, "Acme's CEO is Ida Frost", status=1).stdout
    assert "no claim" in cli("claim", "--graph", world.graph, " ", status=2).stderr


def says(space, source, row, **options):
    space.load(space.write(f"subject,predicate,object\n{row}\n", f"{source}.csv"), source=source, **options)


def verdicts(space, *texts):
    with space.open() as opened:
        return [opened.claim_whole(text, passages=False).verdict for text in texts]


BORN = ("Ann Lee was born in Oslo.", "Ann Lee was born in Bergen.")


@pytest.mark.parametrize(
    ("oslo", "bergen", "expected"),
    [
        ([0.9], [0.5], ["supported", "refuted"]),
        ([0.8], [0.8], ["disputed", "disputed"]),
        ([0.9], [0.7, 0.7], ["refuted", "supported"]),
        ([0.5], [], ["supported", "unknown"]),
        ([0.5, 0.5], [], ["supported", "refuted"]),
        ([0.3], [], ["unknown", "unknown"]),
    ],
)
def test_authority_and_agreement(space, oslo, bergen, expected):
    for town, authorities in (("Oslo", oslo), ("Bergen", bergen)):
        for number, authority in enumerate(authorities):
            says(space, f"{town}{number}", f"Ann Lee,birthplace,{town}", authority=authority)
    assert verdicts(space, *BORN) == expected


def test_a_wider_relation_does_not_revive_a_loser(space):
    says(space, "good", "Acme,CEO,Ann Lee", authority=0.95)
    says(space, "poor", "Acme,CEO,Bo Chen", authority=0.5)
    assert verdicts(space, "Bo Chen leads Acme.", "Ann Lee leads Acme.") == ["refuted", "supported"]


def test_recency_counts_only_for_what_changes(space):
    says(space, "old", "Acme,CEO,Bo Chen\nAnn Lee,birthplace,Oslo", as_of=date(2015, 1, 1), authority=0.9)
    says(space, "new", "Acme,CEO,Ann Lee\nAnn Lee,birthplace,Bergen", as_of=date(2025, 1, 1))
    found = verdicts(
        space, "Ann Lee is the CEO of Acme.", "Bo Chen is the CEO of Acme.", "Bo Chen was the CEO of Acme.", BORN[0]
    )
    assert found == ["supported", "refuted", "supported", "disputed"]


def test_a_complete_list_refutes_by_omission(space):
    says(space, "register", "Acme,founder,Ann Lee", complete=True)
    assert verdicts(space, "Bo Chen founded Acme.", "Acme has no subsidiary.") == ["refuted", "supported"]


def test_voices_are_weighed_by_their_record_and_copiers_count_once(space):
    lines = ["name,source,birth year"]
    for n in range(30):
        lines += [f"Person {n},{voice},{1900 + n}" for voice in ("a", "b", "c", "d")]
        lines += [f"Person {n},{voice},{1800 + n if n % 2 else 1900 + n}" for voice in ("x", "y", "z")]
    lines += ["Ann Lee,a,1950", *(f"Ann Lee,{voice},1960" for voice in "xyz")]
    space.load(space.write("\n".join(lines), "people.csv"))
    assert verdicts(space, "Ann Lee was born in 1950.", "Ann Lee was born in 1960.") == ["supported", "refuted"]


def test_why_shows_winners_and_losers(space):
    says(space, "good", "Ann Lee,born in,Oslo", authority=0.9)
    says(space, "poor", "Ann Lee,birthplace,Bergen", authority=0.5)
    tree = cli("why", "--graph", space.graph, "ann lee").stdout
    assert tree.index("Oslo  (resolved") < tree.index("Bergen  (outweighed") < tree.index("poor")
    [answer] = rows(cli("why", "--graph", space.graph, "--format", "jsonl", "Ann Lee", "place of birth"))
    assert [value["standing"] for value in answer["entities"][0]["properties"]["birth place"]] == [
        "resolved",
        "outweighed",
    ]
    store = pyoxigraph.Store()
    store.load(cli("why", "--graph", space.graph, "--format", "prov", "Ann Lee").stdout, pyoxigraph.RdfFormat.TURTLE)
    query = "SELECT ?v ?who { [] prov:value ?v ; prov:wasDerivedFrom/prov:wasAttributedTo/rdfs:label ?who } ORDER BY ?v"
    prefixes = {"prov": "http://www.w3.org/ns/prov#", "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
    assert [(v.value, who.value) for v, who in store.query(query, prefixes=prefixes)] == [
        ("Bergen", "poor"),
        ("Oslo", "good"),
    ]
    assert "Bergen" not in cli("context", "--graph", space.graph, "Where was Ann Lee born?").stdout


@pytest.mark.parametrize("budget", [10, 120, 250, 5000])
def test_context_keeps_to_its_budget_and_leads_with_what_is_asked(graph, budget):
    found = graph.context("Where was the CEO of Acme born?", budget=budget)
    assert len(found.text) <= budget
    assert [fact.object for fact in found.facts[:2]] == (["Ola Vik", "Oslo"] if budget > 10 else [])
    assert bool(found.left_out) == (budget < 5000)


def test_dropping_and_reloading(space):
    says(space, "kept", "Ann Lee,birthplace,Oslo")
    alone = space.triples()
    for purge in (False, True):
        says(space, "other", "Ann Lee,birthplace,Bergen")
        kg_verify.drop("other", graph=space.graph, purge=purge)
        assert space.triples() == alone
    says(space, "kept", "Ann Lee,birthplace,Oslo")
    assert space.triples() == alone
    says(space, "kept", "Ann Lee,birthplace,Bergen")
    assert verdicts(space, *BORN) == ["refuted", "supported"]
