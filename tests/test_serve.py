"""The JSON API, the SPARQL endpoint and the agent tools."""

import asyncio
import http.client
import subprocess
import sys
from pathlib import Path

import mcp
import pytest
import rdflib
import requests
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from tests import documents
from tests.conftest import COMMAND, ROOT, cli, dblp, entry, paper, serving

BREIMAN = "Breiman, L. (2003). Random forests. Machine Learning, 45, 5-32."
TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def url():
    with serving("--sample") as address:
        yield address


def post(url, name, status=200, **body):
    reply = requests.post(f"{url}/api/{name}", json=body)
    assert reply.status_code == status, reply.text
    return reply.json()


def test_operations(url):
    assert post(url, "check", references=[BREIMAN])[0]["findings"][0]["expected"] == "2001"
    assert post(url, "claim", text="Devlin introduced BERT at ICML in 2017.")[0]["verdict"] == "refuted"
    assert post(url, "find", query="10.1109/CVPR.2016.90")[0]["bibtex"].startswith("@inproceedings{he2016deep,")
    assert post(url, "why", query="Random forests")["works"][0]["versions"][0]["fields"]["year"][0]["value"] == "2001"
    assert "Devlin" in post(url, "context", question="Who wrote BERT?")["text"]
    assert (
        "year = {2001}"
        in post(url, "fix", text=entry("Random forests", "Leo Breiman", journal="Machine Learning"))["text"]
    )
    assert requests.get(f"{url}/api/status").json()["sources"][0]["name"] == "sample"
    assert "references[0]" in post(url, "check", 400, references=[1])["error"]


def test_uploads_are_named_as_given_and_not_kept(space, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := space.write("", "scratch/.keep").parent))
    secret = space.write(entry("A private manuscript"), "secret.bib")
    tex = f"\\documentclass{{article}}\\begin{{document}}\\cite{{k}}\\bibliography{{{secret}}}\\end{{document}}"
    with serving("--sample") as url:
        given = [
            ("../../a.txt", BREIMAN),
            ("-", BREIMAN),
            ("same.txt", BREIMAN),
            ("same.txt", "%PDF-1.4 cut"),
            (str(secret), BREIMAN),
        ]
        papers = requests.post(f"{url}/api/papers", files=[("files", one) for one in given]).json()
        assert [paper["file"] for paper in papers[:4]] == ["_._.._a.txt", "_", "same.txt", "same (2).txt"]
        assert [bool(paper["error"]) for paper in papers] == [False, False, False, True, False]
        assert (
            "private" not in str(papers) + requests.post(f"{url}/api/papers", files={"files": ("main.tex", tex)}).text
        )
        assert not list(scratch.rglob("*.txt"))
    assert [file.name for file in scratch.iterdir()] == [".keep"]


def test_a_body_past_the_limit(url):
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    connection.request("POST", "/api/check", headers={"Content-Length": str(1 << 30)})
    assert connection.getresponse().status == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(url, headers):
    assert requests.get(f"{url}/api/status", headers=headers).status_code == 403


def test_token():
    assert "KG_VERIFY_TOKEN" in cli("serve", "--sample", "--host", "0.0.0.0", status=2).stderr
    with serving("--sample", "--token", TOKEN) as url:
        assert {
            requests.get(url + path, headers={"Authorization": "Bearer é"}).status_code
            for path in ("/", "/sparql", "/api/decisions")
        } == {401}
        assert requests.get(f"{url}/api/status", headers={"Authorization": f"Bearer {TOKEN}"}).ok
        assert requests.Session().get(f"{url}/?token={TOKEN}").url == f"{url}/"


@pytest.mark.parametrize("options", [{}, {"method": "POST"}, {"method": "POST_FORM"}, {"returnFormat": "json"}])
def test_rdflib_store(url, options):
    graph = rdflib.Graph(SPARQLStore(f"{url}/sparql", **options))
    [record] = graph.subjects(rdflib.DCTERMS.title, rdflib.Literal("Random Forests"))
    assert [
        int(row.year) for row in graph.query(f"SELECT ?year {{ <{record}> <urn:kg-verify:vocab#year> ?year }}")
    ] == [2001]
    assert graph.query("ASK { ?s ?p ?o }").askAnswer


def test_triples_by_what_is_accepted(url):
    graph = rdflib.Graph(SPARQLStore(f"{url}/sparql"))
    assert len(graph.query("CONSTRUCT WHERE { ?s ?p ?o } LIMIT 3")) == 3
    reply = requests.get(
        f"{url}/sparql",
        {"query": "SELECT (1 AS ?n) {}"},
        headers={"Accept": "application/sparql-results+json;q=0.2, text/csv"},
    )
    assert (reply.text.split(), reply.headers["Content-Type"][:8]) == (["n", "1"], "text/csv")


def test_a_query_only_reads_and_is_limited(url, server):
    def error(**form):
        return requests.post(f"{url}/sparql", form).json()["error"]

    assert "read-only" in error(update="CLEAR ALL")
    assert "Not a valid" in error(query="CLEAR ALL") and "Not a valid" in error(query=f"LOAD <{server.url('web')}/a>")
    assert "SERVICE" in error(query=f"SELECT * {{ SERVICE <{server.url('web')}/a> {{ ?s ?p ?o }} }}")
    assert "Add a LIMIT" in error(query="SELECT * { ?a ?b ?c . ?d ?e ?f }")
    assert not server.log


def test_a_load_and_a_decision_show_without_a_restart(space):
    space.load(dblp(paper("a", "Tidal sensors")))
    with serving("--graph", space.graph) as url:
        cited = entry("Harbour fog forecasts", year=2017)
        assert post(url, "check", references=[cited])[0]["verdict"] == "unverifiable"
        space.load(dblp(paper("b", "Harbour fog forecasts")))
        assert post(url, "check", references=[cited])[0]["verdict"] == "mismatch"
        decision = post(url, "decide", reference=cited, ruling={"right": False, "reason": "Seen it", "by": "Ines"})
        assert post(url, "check", references=[cited])[0]["review"]["by"] == "Ines"
        post(url, "withdraw", id=decision["id"])
        assert requests.get(f"{url}/api/decisions").json()[0]["withdrawn"] and space.check(cited).verdict == "mismatch"


def test_schemathesis_finds_no_server_error(url, tmp_path):
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{url}/openapi.json",
        "--checks",
        checks,
        "--max-examples",
        "15",
        "--seed",
        "1",
    ]
    done = subprocess.run(
        [*command, "--phases", "coverage,fuzzing", "--exclude-path", "/api/attribute"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]


def test_statements_in_place_of_a_text(url):
    said = {"subject": {"name": "Random forests", "kind": "work"}, "relation": "publication date", "object": 2003}
    [claim] = post(url, "claim", statements=[said])
    assert (claim["verdict"], claim["parts"][0]["expected"]) == ("refuted", "2001")
    assert "either `text` or `statements`" in post(url, "claim", 400, text="Hello", statements=[said])["error"]
    assert (
        "`statements[0].subject`: it should be" in post(url, "claim", 400, statements=[said | {"subject": []}])["error"]
    )
    assert "at most 60" in post(url, "claim", 400, statements=[said] * 61)["error"]


def test_the_page_counts_only_claims(url):
    reply = requests.post(f"{url}/answer", files={"text": (None, "Hello!\n\n## <script>Tides\n\nBlorp wibbles.")})
    while "sentences are supported" not in reply.text:
        reply.raise_for_status()
        reply = requests.get(reply.url)
    assert "0 of 1 sentences" in reply.text and "No claim (heading): &lt;script&gt;Tides" in reply.text


def test_agent_tools():
    async def talk():
        async with mcp.Client(
            mcp.StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--sample"], cwd=ROOT)
        ) as client:
            tools = (await client.list_tools()).tools
            calls = {
                "check_references": {"references": [BREIMAN, documents.references(1)[0]]},
                "find_work": {"query": "Random forests"},
                "verify_claim": {"text": "Devlin introduced BERT at ICML in 2017."},
                "get_provenance": {"query": "10.1109/CVPR.2016.90"},
                "get_context": {"question": "Who wrote BERT?"},
                "find_path": {"start": "Leo Breiman", "end": "Machine Learning"},
            }
            assert (
                {tool.name for tool in tools if tool.annotations.read_only_hint}
                == {tool.name for tool in tools}
                == set(calls)
            )
            replies = [(await client.call_tool(*call)).structured_content for call in calls.items()]
            assert "Statement" in next(tool for tool in tools if tool.name == "verify_claim").input_schema["$defs"]
            work = {"name": "Random forests", "kind": "work"}
            said = [{"subject": work, "relation": "publication date", "object": year} for year in (2001, 2003)]
            [judged] = (await client.call_tool("verify_claim", {"statements": said})).structured_content["results"]
            assert judged["summary"] == "refuted; 1 of 2 parts supported"
            return replies, await client.call_tool("verify_claim", {"text": " "})

    (checked, found, claimed, why, context, path), refused = asyncio.run(talk())
    assert [result["verdict"] for result in checked["results"]] == ["mismatch", "unverifiable"]
    assert "year = {2001}" in found["results"][0]["bibtex"] and claimed["results"][0]["verdict"] == "refuted"
    assert why["works"][0]["versions"] and "Devlin" in context["text"]
    assert [step["relation"] for step in path["paths"][0]["steps"]] == ["author", "published in"]
    assert refused.is_error and "no claim" in refused.content[0].text
