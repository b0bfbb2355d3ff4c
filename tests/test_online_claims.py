"""Claims with --online, against a stand-in for Wikidata's API."""

import random
import socket
import sqlite3
from contextlib import closing
from itertools import product

import pytest
import requests

import kg_verify
from kg_verify.store.live_records import EXPIRY, FILE
from tests.conftest import cli, rows, serving
from tests.standins import wikidata
from tests.standins.server import FAULTS, Reply
from tests.wikidata_files import amount, dump, entity, item, statement, time

BORN = "Ilse Varnholt was born in 1931."
WRONG = "Ilse Varnholt was born in 1940."
CHAIN = "Ilse Varnholt was born in Austria."


def person(number, name, year, *more, **fields):
    return entity(f"Q{number}", name, statement("P569", time(f"+{year}-03-04")), *more, **fields)


def ilse(year=1931, modified="2025-02-03"):
    said = [("P19", "Q20"), ("P108", "Q30"), ("P99001", "Q31")]
    statements = [statement(name, item(value)) for name, value in said]
    return person(10, "Ilse Varnholt", year, *statements, aliases=["Ilse Oberg"], modified=f"{modified}T10:00:00Z")


WORLD = [
    entity("Q20", "Tessenau", statement("P131", item("Q21"))),
    entity("Q21", "Marbruck", statement("P17", item("Q22"))),
    entity("Q22", "Austria"),
    entity("Q23", "Dornwick"),
    entity("Q30", "Quillon Works", statement("P112", item("Q11"))),
    entity("Q31", "Old Brindle"),
    entity("Q32", "Song of the Marsh", statement("P50", item("Q10"))),
    entity("P99001", "mascot"),
    person(11, "Odo Prenn", 1890),
    person(12, "Ilse Varnholt-Meer", 1940),
]


@pytest.fixture
def route(server):
    return wikidata.serve(server, ilse(), *WORLD)


def claim(space, text, online=True):
    with space.open(online) as graph:
        return graph.claim_whole(text)


def searched(server):
    return [request.query["search"] for request in server.log if "search" in request.query]


def age(space):
    with closing(sqlite3.connect(space.graph / FILE)) as db, db:
        for table in ("entities", "entity_searches"):
            db.execute(f"UPDATE {table} SET time = time - ?", (EXPIRY + 1,))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (BORN, "supported"),
        (WRONG, "refuted"),
        (CHAIN, "supported"),
        ("Ilse Oberg was born in Tessenau.", "supported"),
        ("Ilse Varnholt was born in Dornwick.", "refuted"),
        ("Ilse Varnholt was not born in 1940.", "supported"),
        ("The founder of Quillon Works was born in 1890.", "supported"),
        ("The founder of Quillon Works was born in 1900.", "refuted"),
        ("Ilse Varnholt's mascot is Old Brindle.", "supported"),
        ("Song of the Marsh was written by Ilse Varnholt.", "supported"),
        ("Nobody Atall was born in 1931.", "unknown"),
    ],
)
def test_a_claim_needs_no_graph_and_is_asked_once(space, server, route, text, verdict):
    first = claim(space, text)
    assert first.verdict == verdict
    assert server.log
    server.log.clear()
    assert claim(space, text) == claim(space, text, online=False) == first
    assert not server.log


def test_the_command_with_the_sample_and_the_user_s_default(server, route):
    assert "unknown" in cli("claim", "--sample", BORN).stdout
    server.configure(online=True)
    assert "unknown" in cli("claim", "--sample", "--offline", BORN).stdout
    assert not server.log
    [row] = rows(cli("claim", "--sample", "--format", "jsonl", WRONG, status=1))
    [evidence] = row["evidence"]
    assert (evidence["source"], evidence["date"]) == ("wikidata-live", "2025-02-03")
    assert evidence["url"] == "https://www.wikidata.org/wiki/Q10"


def test_an_online_server(space, route):
    with serving("--graph", space.graph, "--online") as url:
        [row] = requests.post(f"{url}/api/claim", json={"text": WRONG}, timeout=60).json()
    assert row["verdict"] == "refuted"


def test_only_the_names_of_open_sentences_are_sent(space, server, route):
    server.configure(email="ann@example.org")
    space.load(space.write(dump(person(90, "Hanne Secret", 1950)), "own.json"))
    claim(space, f"Hanne Secret was born in 1950. {CHAIN} ODO PRENN OWES US MONEY. The merger is off.")
    assert searched(server) == ["Ilse Varnholt", "Austria"]
    assert not any("born" in str(request) for request in server.log)
    assert all("mailto:ann@example.org" in one.headers["User-Agent"] and one.query["maxlag"] for one in server.log)
    claim(space, "Nobody Atall is in Austria.")
    assert b"atall" not in (space.graph / FILE).read_bytes().lower()


def test_offline_no_socket_is_made(space, route, monkeypatch):
    claim(space, BORN)
    monkeypatch.setattr(socket, "socket", None)
    assert claim(space, "Odo Prenn was born in 1890.", online=False).verdict == "unknown"


def test_a_pronoun_gets_what_it_needs(space, route):
    with space.open(online=True) as graph:
        found = [one.verdict for one in graph.claim(f"{BORN} She was born in Austria. She was born in 1940.")]
    assert found == ["supported", "supported", "refuted"]


@pytest.mark.parametrize("seed", range(5))
def test_what_is_true_of_any_namesake_is_never_refuted(space, server, seed):
    chance = random.Random(seed)
    years = chance.sample(range(1800, 1990), [2, 3, 7, 8, 60][seed])
    wikidata.serve(server, *(person(100 + at, "Jon Marl", year) for at, year in enumerate(years)))
    for year in (years[0], years[-1], chance.choice(years)):
        assert claim(space, f"Jon Marl was born in {year}.").verdict != "refuted"
    assert claim(space, "Jon Marl was born in 1700.").verdict == ("refuted" if len(years) <= 7 else "unknown")


def test_a_disambiguation_page_is_no_namesake(space, server):
    page = entity("Q13", "Ilse Varnholt", descriptions={"en": {"value": "Wikimedia disambiguation page"}})
    wikidata.serve(server, ilse(), page)
    assert claim(space, WRONG).verdict == "refuted"


def test_an_entity_that_came_by_the_way_is_not_the_only_one_of_its_name(space, server):
    wikidata.serve(server, *WORLD, person(14, "Odo Prenn", 1955))
    claim(space, "The founder of Quillon Works was born in 1890.")
    for text in ("Odo Prenn was born in 1955.", "Prenn was born in 1955.", "Odo Prenn was not born in 1955."):
        assert claim(space, text, online=False).verdict == "unknown"
    assert claim(space, "Odo Prenn was born in 1955.").verdict == "supported"
    assert claim(space, "Prenn was born in 1801.").verdict == "unknown"


def test_a_place_that_was_only_named_refutes_nothing(space, route):
    claim(space, "Ilse Varnholt works for Quillon Works.")
    assert claim(space, "Ilse Varnholt was born in Marbruck.", online=False).verdict == "unknown"
    assert claim(space, "Ilse Varnholt was born in Marbruck.").verdict == "supported"


def test_an_unlisted_unit_is_named_and_not_compared(space, server):
    measures = [statement(name, amount("+12", "Q77")) for name in ("P2044", "P99002")]
    wikidata.serve(server, entity("Q20", "Tessenau", *measures), entity("Q77", "foot"), entity("P99002", "wall height"))
    found = claim(space, "Tessenau has an elevation of 300 metres.")
    assert found.verdict == "unknown"
    with space.open() as graph:
        assert "12 foot (Q77)" in graph.context("Tessenau").text


def test_a_redirect_leads_to_its_entity(space, server):
    wikidata.serve(
        server, person(10, "Ilse Varnholt", 1931, statement("P19", item("Q29"))), *WORLD, redirects={"Q29": "Q20"}
    )
    assert claim(space, CHAIN).verdict == "supported"


@pytest.mark.parametrize(("loaded_on", "year"), [("2020-01-01", 1931), ("2026-01-01", 1940)])
def test_the_newer_copy_of_an_entity_counts(space, route, loaded_on, year):
    space.load(space.write(dump(ilse(1940, loaded_on)), "ilse.json"))
    assert claim(space, CHAIN).verdict == "supported"
    for claimed in (1931, 1940):
        found = claim(space, f"Ilse Varnholt was born in {claimed}.")
        assert (found.verdict, len(found.evidence)) == ("supported" if claimed == year else "refuted", 1)


def test_fetched_facts_join_a_table_s(space, route):
    space.load(space.write("subject,predicate,object\nBrack Mills,founder,Ilse Varnholt\n", "firms.csv"))
    claim(space, BORN)
    found = claim(space, "The founder of Brack Mills was born in 1931.", online=False)
    assert found.verdict == "supported"
    assert {one.source for one in found.evidence} == {"firms.csv", "wikidata-live"}


def test_answers_expire(space, server, route):
    claim(space, f"{BORN} Jon Marl was born in 1900.")
    wikidata.serve(server, ilse(1940), person(15, "Jon Marl", 1900))
    age(space)
    assert claim(space, BORN, online=False).verdict == "supported"
    assert claim(space, BORN).verdict == "refuted"
    assert claim(space, "Jon Marl was born in 1900.").verdict == "supported"


def test_status_why_context_and_drop(space, server, route):
    claim(space, BORN)
    [source] = space.status().sources
    assert (source.name, source.records, source.documents > 1) == ("wikidata-live", 0, True)
    with space.open() as graph:
        assert "Tessenau" in graph.context("Where was Ilse Varnholt born?").text
        [explained] = graph.why("Ilse Varnholt").entities
        assert "Old Brindle" in str(explained)
        kg_verify.drop("wikidata-live", graph=space.graph)
        assert graph.claim_whole(BORN).verdict == "unknown"
    assert not space.status().sources
    assert b"varnholt" not in (space.graph / FILE).read_bytes().lower()
    server.log.clear()
    assert claim(space, BORN).verdict == "supported"
    assert searched(server) == ["Ilse Varnholt"]


def test_a_file_from_before_entities_is_read_without_a_change(space, server):
    space.open(online=True).close()
    before = (space.graph / FILE).read_bytes()
    assert claim(space, BORN, online=False).verdict == "unknown"
    assert (space.graph / FILE).read_bytes() == before


_DAMAGED = {
    "error": lambda request: wikidata.error("internal_api_error"),
    "lag": lambda request: wikidata.error("maxlag", ("Retry-After", "0")),
    "long lag": lambda request: wikidata.error("maxlag", ("Retry-After", "600")),
    "nothing": lambda request: Reply({"search": None, "entities": {}}),
    "numbers": lambda request: Reply({"search": [{"id": 5, "label": 5}], "entities": {"Q10": 5}}),
    "list": lambda request: Reply([]),
}


_FAILURES = [(fault, 0) for fault in FAULTS if fault != "time-out"] + list(product(_DAMAGED, (0, 1))) + [("500", 4)]


@pytest.mark.parametrize(("fault", "answered"), _FAILURES)
def test_a_failure_at_any_step_leaves_the_claim_open(space, server, route, fault, answered):
    failing = (FAULTS | _DAMAGED)[fault]
    server.routes["wikidata"] = lambda request: (route if len(server.log) <= answered else failing)(request)
    found = claim(space, WRONG)
    assert found.verdict == "unknown"
    assert "No answer from wikidata" in found.parts[0].reason
    assert not space.status().sources


def test_a_statement_that_cannot_be_read_is_a_failure(space, server):
    wikidata.serve(server, person(10, "Ilse Varnholt", 1931, statement("P569", {"time": "soon", "precision": 9})))
    assert "not in the expected form" in claim(space, WRONG).parts[0].reason


@pytest.mark.parametrize("busy", [_DAMAGED["lag"], lambda request: Reply("", 429, (("Retry-After", "0"),))])
def test_a_busy_service_is_asked_again(space, server, route, busy):
    server.routes["wikidata"] = lambda request: (busy if len(server.log) % 2 else route)(request)
    assert claim(space, BORN).verdict == "supported"


def test_settings(space, server, route, monkeypatch):
    server.configure(services={"wikidata": {"enabled": False}})
    assert claim(space, BORN).verdict == "unknown"
    assert not server.log
    server.configure(services={"wikidata": {"daily": 1}})
    assert "budget is spent" in claim(space, BORN).parts[0].reason
    server.configure(services={"wikidata": {"url": server.url("elsewhere")}})
    monkeypatch.setenv("KG_VERIFY_WIKIDATA_URL", server.url("wikidata"))
    assert claim(space, BORN).verdict == "supported"


def test_a_budget_cuts_every_run_at_the_same_place(space, server, monkeypatch):
    places = [
        statement(name, item(f"Q{name[1:]}0{at}")) for name in ("P131", "P276", "P706", "P361") for at in range(9)
    ]
    wikidata.serve(server, entity("Q20", "Tessenau", *places[:-4]), entity("Q23", "Tessenau", *places[4:]))
    for seed in "123":
        server.log.clear()
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        cli("claim", "--online", "--graph", space.graph, "Tessenau is in Austria.")
        assert bool(server.log) == (seed == "1")


def test_a_large_entity_stays_within_the_budget(space, server):
    values = [entity(f"Q{1000 + at}", f"Prize {at}") for at in range(1000)]
    prizes = (statement("P166", item(one["id"])) for one in values)
    wikidata.serve(server, person(10, "Ilse Varnholt", 1931, *prizes, statement("P19", item("Q20"))), *WORLD, *values)
    assert claim(space, CHAIN).verdict == "supported"
    assert len(server.log) <= 12
