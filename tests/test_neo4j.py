"""The mirror, and a user's property graph as facts: over Bolt, against ArcadeDB."""

import re

import pytest

import kg_verify
from benchmarks import servers
from kg_verify.net import bolt
from tests.conftest import CASES, ROOT, arxiv, cli, crossref, dblp, paper

pytestmark = [
    pytest.mark.skipif(not servers.INSTALLED, reason="the servers of .ci/servers are not installed"),
    pytest.mark.xdist_group("bolt"),
]
RETRACTION = [{"type": "retraction", "DOI": "10.5001/a", "updated": {"date-time": "2024-01-01T00:00:00Z"}}]


@pytest.fixture(scope="module")
def address():
    with servers.arcadedb() as found:
        yield found


@pytest.fixture
def cypher(address, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", servers.PASSWORD)
    with bolt.session(address) as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        yield lambda query, **values: sorted(map(tuple, session.run(query, values).values()))


@pytest.fixture
def held(space):
    space.load(
        crossref("10.5001/a", "Tidal sensors", updated_by=RETRACTION)
        + crossref("10.5001/b", "Fog '}) DETACH DELETE n //", "Ines Valcor", reference=[{"DOI": "10.5001/A"}]),
        dblp(paper("a", "Tidal sensors", year=2020, ee="https://doi.org/10.5001/a")),
        arxiv("2001.00001", "Tidal sensors"),
        CASES / "companies.csv",
        citations=True,
    )
    return space


def mirror(space, address):
    with space.open() as graph:
        return graph.mirror(address)


def test_the_documented_questions(held, address, cypher):
    assert " 0 changed, 0 removed" in cli("export", "--neo4j", address, "--graph", held.graph).stdout
    queries = re.findall(r"```cypher\n(.*?)\n```", (ROOT / "docs" / "neo4j.md").read_text(encoding="utf-8"), re.S)
    wrote, together, citing, said, claimed = (
        cypher(query, name="Mara Quill", doi="10.5001/a", entity="Beta Labs") for query in queries
    )
    assert (wrote, together, citing) == (
        [("Tidal sensors",)] * 2,
        [("Tobias Renn",)],
        [("Fog '}) DETACH DELETE n //",)],
    )
    assert said == [("crossref", 2021), ("dblp", 2020)] and ("founder", "Ola Vik", "companies.csv") in claimed
    assert cypher("MATCH (a:Work)-[:PREPRINT_OF]->(b:Work) RETURN a.arxiv, b.doi") == [("2001.00001", "10.5001/a")]


def test_later_runs_send_only_changes_and_spare_the_users_own(held, address, cypher):
    cypher("CREATE (:Person {name: 'Mara Quill'})-[:WROTE]->(:Work {title: 'Mine'})")
    first = mirror(held, address)
    relationships = cypher("MATCH ()-[r]->() RETURN count(r)")
    assert (mirror(held, address).unchanged, cypher("MATCH ()-[r]->() RETURN count(r)")) == (first.added, relationships)
    cypher(
        "MATCH (a:Work {title: 'Mine'}), (b:Entity {name: 'Beta Labs'}), (c:Work {doi: '10.5001/b'}) CREATE (a)-[:ABOUT]->(b), (c)-[:CITES]->(a) SET c.note = 'read'"
    )
    held.load(crossref("10.5001/b", "Fog at sea", "Nadia Orlo", indexed={"date-time": "2024-06-01T00:00:00Z"}))
    kg_verify.drop("companies.csv", graph=held.graph)
    later = mirror(held, address)
    assert (later.added, later.changed, later.kept) == (1, 3, 1)
    assert cypher(
        "MATCH (p:Person)-[:WROTE]->(w:Work {doi: '10.5001/b'})-[:CITES]->(o) RETURN p.name, w.title, w.note, o.title"
    ) == [("Nadia Orlo", "Fog at sea", "read", "Mine")]
    assert cypher("MATCH (:Person)-[:WROTE]->(:Work {title: 'Mine'})-[:ABOUT]->(e) RETURN e.removed") == [(True,)]
    assert cypher("MATCH (n) WHERE n:Claim OR n.name = 'Ines Valcor' RETURN count(n)") == [(0,)]


def test_a_users_graph_as_facts(held, address, cypher):
    def verdicts(*texts):
        with held.open() as graph:
            return [graph.claim_whole(text).verdict for text in texts]

    mirror(held, address)
    cypher(
        "CREATE (:Company {name: 'Orbit Works', employees: 40, aliases: ['Orbitco']})-[:FOUNDED_BY]->(:Person {name: 'Una Berg'})-[:BORN_IN]->(:City {name: 'Oslo'})"
    )
    assert kg_verify.load(address, graph=held.graph).facts == 10
    assert verdicts(
        "The founder of Orbitco was born in Oslo.", "Orbit Works has 40 employees.", "Orbit Works has 90 employees."
    ) == ["supported", "supported", "refuted"]
    cypher("MATCH (c:Company) SET c.employees = 90")
    cli("load", address, "--graph", held.graph)
    assert verdicts("Orbit Works has 90 employees.") == ["supported"]


def test_failures(address, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-this-one")
    assert "NEO4J_PASSWORD" in cli("export", "--sample", "--neo4j", address, status=2).stderr
    assert (
        "secret" not in cli("export", "--sample", "--neo4j", address.replace("root@", "root:secret@"), status=2).stderr
    )
    with servers.reserved_port() as closed:
        assert "failed" in cli("load", f"bolt://127.0.0.1:{closed}", status=2).stderr
