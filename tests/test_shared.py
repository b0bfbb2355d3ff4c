"""One contract for the embedded graph and for shared ones, and loading on a cluster. The servers are real."""

import io
import json
import re
import secrets

import pytest
import requests
import urllib3

import kg_verify
from benchmarks import servers
from kg_verify import KgVerifyError, LoadOptions, Ruling
from tests import documents
from tests.conftest import CASES, Workspace, cli, crossref, dblp, entry, paper
from tests.test_facts import needs_model

pytestmark = [
    pytest.mark.skipif(not servers.INSTALLED, reason="the servers of .ci/servers are not installed"),
    pytest.mark.xdist_group("servers"),
]
HARD = [json.loads(line) for line in (CASES / "hard-cases.jsonl").read_text(encoding="utf-8").splitlines()]
LISTED = dblp(*(paper(n, title, venue="NeurIPS") for n, title in enumerate(documents.TITLES)))
INVENTED = entry("A wholly invented study of nothing", "Al Bo", booktitle="NeurIPS")


@pytest.fixture(scope="module")
def nodes():
    with servers.opensearch(2, brief=True) as found:
        yield found


@pytest.fixture(scope="module")
def stores():
    with servers.oxigraph() as oxigraph, servers.virtuoso(most_rows=200) as virtuoso:
        yield {"oxigraph": oxigraph, "virtuoso": virtuoso}


def shared(folder, store, nodes):
    space, login = Workspace(folder), requests.auth.HTTPDigestAuth("dba", "dba")
    listed = requests.get(
        store["query"], {"query": "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }"}, headers={"Accept": "text/csv"}
    )
    for graph in re.findall(r"urn:kg-verify:[^\s\"]+", listed.text):
        requests.post(store["update"], {"update": f"DROP SILENT GRAPH <{graph}>"}, auth=login).raise_for_status()
    servers.configure(space.graph, store, nodes, f"test-{secrets.token_hex(4)}")
    return space


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("KG_VERIFY_STORE_PASSWORD", "dba")


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def graph(request, tmp_path, stores, nodes):
    return Workspace(tmp_path) if request.param == "embedded" else shared(tmp_path, stores[request.param], nodes)


@pytest.fixture
def remote(tmp_path, stores, nodes):
    return shared(tmp_path, stores["oxigraph"], nodes)


def said(space):
    return [line for line in space.triples() if b"generatedAtTime" not in line]


def test_the_same_results(graph, hard):
    graph.load(CASES / "hard-cases-dblp.xml", complete=True)
    texts = [row.get("bibtex") or row["text"] for row in HARD]
    with graph.open() as ours, hard.open() as theirs:
        assert list(ours.check_references(texts)) == list(theirs.check_references(texts))
    assert said(graph) == said(hard)


def test_a_records_life(graph):
    awkward = 'Quotes " and \\ and GRAPH ?x LATERAL { } in Zürich 潮'
    assert graph.load(LISTED, crossref("10.5001/a<b>", awkward), complete=True).added == 36
    assert graph.load(LISTED).unchanged == 35
    assert (graph.check(INVENTED).verdict, graph.check(entry(awkward, journal="")).work.title) == ("not_found", awkward)
    newer = dblp(
        *(
            paper(n, title, venue="NeurIPS", year=2021 - 4 * (n == 1), mdate="2024-06-01" if n == 1 else "2024-01-01")
            for n, title in enumerate(documents.TITLES)
            if n
        )
    )
    report = graph.refresh(dump=newer).report
    assert (report.replaced, report.removed, report.unchanged) == (1, 1, 33)
    assert [graph.check(entry(title, booktitle="NeurIPS", year=2017)).verdict for title in documents.TITLES[1:3]] == [
        "verified",
        "mismatch",
    ]
    assert {source.name: source.records for source in graph.status().sources} == {"crossref": 1, "dblp": 34}
    assert kg_verify.drop("dblp", graph=graph.graph) == 34
    assert (graph.check(INVENTED).verdict, graph.status().records) == ("unverifiable", 1)
    assert graph.status().sources[0].coverage


def test_claims(graph):
    graph.load(CASES / "companies.csv", CASES / "world.ttl")
    graph.load(graph.write("source,name,headquarters\na,Delta,Ulm\nb,Delta,Ulm\nc,Delta,Bonn\n", "three.csv"))
    cases = [
        line.split("\t") for line in (CASES / "claims.tsv").read_text(encoding="utf-8").splitlines() if "\t" in line
    ]
    with graph.open() as opened:
        assert [[opened.claim_whole(text).verdict, text] for _, text in cases] == cases
        assert [value.value for value in opened.why("Delta").entities[0].properties["headquarters"]] == ["Ulm", "Bonn"]
        assert "Ola Vik" in opened.context("Who founded Beta Labs?").text


@needs_model
def test_prose(graph):
    graph.load(
        graph.write("Acme was founded by Jane Doe. Acme is not based in Ulm.", "notes.txt"),
        crossref("10.5001/a", "Tides", abstract="Beta Labs is based in Lyon."),
        text=True,
    )
    with graph.open() as opened:
        assert [
            claim.verdict
            for claim in opened.claim("Jane Doe founded Acme. Acme is based in Ulm. Beta Labs is based in Lyon.")
        ] == ["supported", "refuted", "supported"]


def test_the_other_commands(graph):
    graph.load(LISTED, complete=True)
    where, bib = (
        ("--graph", graph.graph),
        graph.write(entry(documents.TITLES[0], booktitle="NeurIPS", year=2017), "a.bib"),
    )
    assert "+  year = {2021}" in cli("fix", bib, *where, status=1).stdout
    assert "35" in cli("sparql", "SELECT (COUNT(*) AS ?n) { ?r dcterms:title ?t ; kgv:year 2021 }", *where).stdout
    with graph.open() as opened:
        opened.sparql(
            "CONSTRUCT { ?r kgv:year 1 } { ?r kgv:year 2021 ; kgv:authors ?a }",
            triples := io.BytesIO(),
            format="ntriples",
        )
        assert triples.getvalue().count(b"\n") == 35
        for query in ("CLEAR ALL", "SELECT * { SERVICE <urn:x> { ?s ?p ?o } }"):
            with pytest.raises(KgVerifyError, match="valid"):
                opened.sparql(query, io.BytesIO())
        assert len(opened.find(documents.TITLES[0])) == 1
        assert next(opened.check(graph.write(documents.pdf(documents.references(3))))).work
        opened.decide(next(opened.check(bib)), Ruling(right=False, reason="Seen", by="Ines"))
        assert next(opened.check(bib)).verdict == "verified" and not opened.learn().adopted and not opened.stale
        graph.load(crossref("10.5001/a", "Tides"))
        assert opened.stale


def test_a_half_loaded_graph_accuses_nobody(remote):
    remote.load(LISTED, complete=True)
    more = remote.write(
        dblp(*(paper(f"m{n}", f"Study {n} of tides " + "x" * 500, venue="NeurIPS") for n in range(5000)))
    )

    def interrupt(*_):
        assert next(before.check_references([INVENTED])).verdict == "unverifiable"
        with pytest.raises(KgVerifyError, match="Another machine or folder"):
            other.load(LISTED)
        raise KeyboardInterrupt

    other = Workspace(remote.folder / "other")
    other.write((remote.graph / "shared.toml").read_text(), "graph/shared.toml")
    with remote.open() as before, pytest.raises(KeyboardInterrupt):
        assert next(before.check_references([INVENTED])).verdict == "not_found"
        kg_verify.load(more, graph=remote.graph, progress=interrupt)
    assert (remote.check(INVENTED).verdict, remote.status().unfinished) == ("unverifiable", ["dblp"])
    remote.load(more)
    assert (remote.check(INVENTED).verdict, remote.status().records) == ("not_found", 5035)


def test_round_trips_do_not_grow_with_the_list(remote, monkeypatch):
    remote.load(LISTED, complete=True)
    sent, send = [], urllib3.connectionpool.HTTPConnectionPool.urlopen
    monkeypatch.setattr(
        "urllib3.connectionpool.HTTPConnectionPool.urlopen",
        lambda *given, **named: sent.append(1) or send(*given, **named),
    )

    def trips(count):
        sent.clear()
        with remote.open() as opened:
            texts = [
                *documents.references(count),
                *(entry(f"Unknown study {n}", booktitle=f"Meeting {n}") for n in range(count)),
            ]
            assert len(list(opened.check_references(texts))) == 2 * count
        return len(sent)

    assert 0 < trips(35) <= trips(3) + 3


def test_a_server_that_is_down_is_an_error(remote, stores, nodes, server):
    remote.load(LISTED, complete=True)
    name = re.search(r'name = "(.*)"', (remote.graph / "shared.toml").read_text())[1]
    with servers.reserved_port() as closed:
        for store, hosts in (
            (stores["oxigraph"] | {"query": server.url("store")}, nodes),
            (stores["oxigraph"], [f"http://127.0.0.1:{closed}"]),
        ):
            servers.configure(remote.graph, store, hosts, name)
            assert re.search(
                "The (store|search index) at",
                cli("check", remote.write(INVENTED), "--graph", remote.graph, status=2).stderr,
            )


def test_a_wrong_password(tmp_path, stores, nodes, monkeypatch):
    monkeypatch.setenv("KG_VERIFY_STORE_PASSWORD", "not-this-one")
    with pytest.raises(KgVerifyError, match="KG_VERIFY_STORE_PASSWORD"):
        shared(tmp_path, stores["virtuoso"], nodes).load(LISTED)


@pytest.mark.parametrize("kind", ["embedded", "oxigraph"])
def test_a_cluster_that_loses_a_worker(kind, tmp_path, stores, nodes):
    local = Workspace(tmp_path / "local")
    for part in range(12):
        local.write(
            "".join(crossref(f"10.5001/{part * 250 + n}", f"Study {part * 250 + n}") for n in range(300)),
            f"dump/{part}.jsonl",
        )
    inputs = [local.folder / "dump", local.write(LISTED, "dblp.xml")]
    expected = local.load(*inputs)
    space = Workspace(tmp_path) if kind == "embedded" else shared(tmp_path, stores[kind], nodes)
    with servers.dask(2) as (address, workers):
        report = kg_verify.load(
            inputs[0].as_uri(),
            inputs[1],
            graph=space.graph,
            options=LoadOptions(),
            scheduler=address,
            progress=lambda *_: workers[0].kill(),
        )
        assert (report, said(space)) == (expected, said(local))
        assert space.refresh(dump=inputs[1], scheduler=address).report.unchanged == 35


def test_checking_survives_a_lost_node(remote, nodes):
    """This comes last, since the node stays lost."""
    remote.load(LISTED, complete=True)
    first, second = nodes
    requests.get(f"{second}/_cluster/health", {"wait_for_status": "green", "timeout": "60s"}).raise_for_status()
    nodes[first].kill()
    assert [remote.check(text).verdict for text in (INVENTED, entry(documents.TITLES[0], booktitle="NeurIPS"))] == [
        "not_found",
        "verified",
    ]
