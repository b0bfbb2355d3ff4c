"""Rows from queries, paths, neighbourhoods and exports."""

import io
import random
from datetime import date
from decimal import Decimal

import networkx
import pytest
import rdflib

from kg_verify import KgVerifyError
from kg_verify.model import Iri
from tests.conftest import CASES, Workspace, cli, openalex, rows

PREFIXES = "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
CHAIN = "subject,predicate,object\nAnn Lee,employer,Acme\nAcme,owner,Globex\nBo Chen,employer,Globex\nCy Dunn,employer,Initech\n"
ORCID = "https://orcid.org/0000-0002-1825-0097"


def names(route):
    return [node.name for node in route.nodes]


def test_rows_are_python_values(sample):
    query = """SELECT * { VALUES (?iri ?text ?number ?share ?day ?yes ?none ?old) {
        (<urn:a> "Ulm"@de 3 1.5 "2020-02-03"^^xsd:date true UNDEF "-0044-03-15"^^xsd:date) } }"""
    [row] = sample.select(query)
    expected = {"iri": "urn:a", "text": "Ulm", "number": 3, "share": Decimal("1.5"), "day": date(2020, 2, 3)}
    assert row == expected | {"yes": True, "none": None, "old": "-0044-03-15"}
    assert (type(row["iri"]), type(row["text"])) == (Iri, str)


def test_a_value_stays_a_value(sample):
    chance = random.Random(1)
    pieces = ['"', "'", "\\", "\\u0022", "\n", "}", "#", "$one", "SERVICE <urn:a> {", '"""', "潮", " . "]
    texts = ["".join(chance.choices(pieces, k=5)) for _ in range(200)]
    given = [*texts, 7, -2.5, False, date(2001, 1, 1), Iri("urn:b")]
    query = 'SELECT ?x ?kept { VALUES ?x { $all } BIND ("$one" AS ?kept) FILTER (1<$one) } # $other'
    assert sample.select(query, {"all": given, "one": 2}) == [{"x": one, "kept": "$one"} for one in given]


@pytest.mark.parametrize(
    ("query", "values", "message"),
    [
        ("SELECT * { ?s ?p $o }", {"o": Iri("urn:a> } #")}, "cannot be put"),
        ("SELECT * { ?s ?p $o }", {"o": None}, "no RDF term"),
        ("SELECT * { ?s $p $o }", {"o": 1}, r"\$p has no value"),
        ("SELECT * { ?s ?p ?o }", {"o": 1}, r"has no \$o"),
        ("ASK { ?s ?p ?o }", {}, "takes a SELECT"),
        ("DELETE WHERE { ?s ?p ?o }", {}, "Not a valid"),
    ],
)
def test_refused_queries(sample, query, values, message):
    with pytest.raises(KgVerifyError, match=message):
        sample.select(query, values)


def test_select_connects_to_nothing_and_is_stopped(sample, server):
    with pytest.raises(KgVerifyError, match="SERVICE"):
        sample.select("SELECT * { SERVICE $at { ?s ?p ?o } }", {"at": Iri(server.url("any"))})
    assert not server.log
    with pytest.raises(KgVerifyError, match="stopped"):
        sample.select("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", timeout=0.5)


def test_a_path_over_two_sources(space):
    space.load(space.write(CHAIN, "staff.csv"), as_of=date(2020, 1, 2))
    space.load(space.write(f'{PREFIXES}:q1 rdfs:label "Bo Chen" ; :spouse :q2 . :q2 rdfs:label "Di Eng" .', "kin.ttl"))
    [found] = rows(cli("path", "--graph", space.graph, "--format", "jsonl", "ann lee", "http://example.org/q2"))
    [route] = found["paths"]
    assert [step["relation"] for step in route["steps"]] == ["employer", "owner", "employer", "spouse"]
    assert route["steps"][0]["origins"] == [{"source": "staff.csv", "document": "staff.csv", "date": "2020-01-02"}]
    assert route["steps"][3]["origins"][0]["source"] == "kin.ttl"
    assert (
        "No path of up to 3 hops"
        in cli("path", "--graph", space.graph, "--hops", 3, "Ann Lee", "Di Eng", status=1).stdout
    )
    with space.open() as graph:
        assert not graph.path("Ann Lee", "Cy Dunn").paths


def test_paths_are_as_short_as_networkx_finds_them(space):
    """Half of the links name their ends by other IRIs."""
    drawn, chance = networkx.gnm_random_graph(60, 75, seed=2), random.Random(2)
    lines = [f":{chance.choice('mn')}{a} :link :{chance.choice('mn')}{b} ." for a, b in drawn.edges]
    lines += [f":m{n} <http://www.w3.org/2002/07/owl#sameAs> :n{n} ." for n in drawn]
    space.load(space.write(PREFIXES + "\n".join(lines), "links.ttl"))
    with space.open() as graph:
        for _ in range(60):
            (a, b), hops = chance.sample(range(60), 2), chance.randint(1, 6)
            expected = networkx.single_source_shortest_path_length(drawn, a, hops).get(b)
            paths = graph.path(f"http://example.org/m{a}", f"http://example.org/n{b}", hops=hops).paths
            assert {len(route.steps) for route in paths} == {expected} - {None}, (a, b, hops)


def test_a_hub_is_not_the_only_answer(space):
    citizens = "".join(
        f"{name},nationality,Norway\n" for name in ["Ann Lee", "Bo Chen", *(f"P{n} Q" for n in range(500))]
    )
    space.load(space.write(CHAIN + citizens, "staff.csv"))
    with space.open() as graph:
        first, second = graph.path("Ann Lee", "Bo Chen").paths
        assert (names(first), first.hubs) == (["Ann Lee", "Acme", "Globex", "Bo Chen"], [])
        assert [hub.name for hub in second.hubs] == names(second)[1:2] == ["Norway"]
        assert names(graph.path("P7 Q", "Acme").paths[0]) == ["P7 Q", "Norway", "Ann Lee", "Acme"]
        around = graph.to_networkx("Ann Lee", hops=2, limit=10)
    assert (len(around), around.graph["cut"]) == (10, True)
    assert "Globex" in dict(around.nodes(data="label")).values()


def test_an_ambiguous_or_unknown_name_is_said(space):
    space.load(space.write(f'{PREFIXES}:a rdfs:label "Paris" ; :near :c . :b rdfs:label "Paris" .', "towns.ttl"))
    with space.open() as graph:
        with pytest.raises(KgVerifyError, match=r"(?s)ambiguous.*example.org/a.*example.org/b"):
            graph.path("Paris", "http://example.org/c")
        for name in ("Atlantis", "", "http://example.org/z", "10.5001/none", "\udc80"):
            with pytest.raises(KgVerifyError, match="holds no"):
                graph.to_rdflib(name)


def load_works(space):
    signed = [{"raw_author_name": "Ines Orlo", "author": {"orcid": ORCID}}, {"raw_author_name": "Wei Wang"}]
    cited = ["https://openalex.org/W4"]
    space.load(
        openalex(1, "Tidal sensors", venue="Tides", authorships=signed, doi="10.5001/a")
        + openalex(2, "Harbour fog", venue="Fogs", authorships=signed, doi="10.5001/b", referenced_works=cited)
        + openalex(3, "Sea walls", "Wei Wang", venue="Walls")
        + openalex(4, "Buoy clocks", "Al Bo", venue="Clocks"),
        citations=True,
    )


def test_a_step_by_name_alone_is_marked_and_comes_last(space):
    load_works(space)
    with space.open() as graph:
        sure, unsure = graph.path("10.5001/a", "Buoy clocks").paths
        assert names(sure) == ["Tidal sensors", "Ines Orlo", "Harbour fog", "Buoy clocks"]
        assert [step.by_name_alone for step in sure.steps + unsure.steps] == [False] * 3 + [True, True, False]
        assert sure.steps[2].relation == "cites"
        assert not graph.path("Wang, Wei", "Sea walls").paths[0].steps[0].by_name_alone
    assert "rests on a name alone" in cli("path", "--graph", space.graph, "Sea walls", "Orlo, Ines").stdout


def test_a_neighbourhood(space):
    load_works(space)
    with space.open() as graph:
        around, triples = graph.to_networkx("10.5001/b"), graph.to_rdflib("10.5001/b")
    labels = dict(around.nodes(data="label"))
    said = {(data["label"], labels[end], data["origins"][0]["source"]) for _, end, data in around.edges(data=True)}
    linked = [("author", "Ines Orlo"), ("author", "Wei Wang"), ("published in", "Fogs"), ("cites", "Buoy clocks")]
    assert (said, around.graph["cut"]) == ({(*pair, "openalex") for pair in linked}, False)
    query = (
        "SELECT * { [] rdf:predicate/rdfs:label ?a ; rdf:object/rdfs:label ?b ; prov:wasDerivedFrom/dcterms:source ?c }"
    )
    assert {tuple(str(row[name]) for name in "abc") for row in triples.query(query)} == said


@pytest.mark.parametrize(("format", "suffix"), [("nquads", "nq"), ("turtle", "ttl")])
def test_an_export_of_facts_loads_again(space, tmp_path, format, suffix):
    terms = space.write("subject,predicate,object,start,end\nHooli,ceo,Ann Lee,2000,2010\n", "terms.csv")
    space.load(CASES / "world.ttl", CASES / "companies.csv", terms)
    texts = [line.split("\t")[-1] for line in (CASES / "claims.tsv").read_text(encoding="utf-8").splitlines()]
    texts += ["Ann Lee is the CEO of Hooli.", "Ann Lee was the CEO of Hooli in 2005."]
    with space.open() as graph:
        graph.export(output := io.BytesIO(), format)
        before = {text: graph.claim_whole(text).verdict for text in texts}
    assert {"supported", "refuted"} <= set(before.values())
    assert str(tmp_path).encode() not in output.getvalue()
    parsed = rdflib.Dataset(default_union=True).parse(data=output.getvalue(), format=format)
    assert not {str(name).rpartition("#")[2] for name in parsed.predicates()} & {"key", "path", "tally"}
    again = Workspace(tmp_path / "again")
    again.load(again.write(output.getvalue(), f"export.{suffix}"))
    with again.open() as graph:
        assert {text: graph.claim_whole(text).verdict for text in texts} == before
