"""The graph against SHACL shapes."""

import json
import random

import pyshacl
import pytest
import rdflib

from kg_verify import KgVerifyError
from tests.conftest import cli, crossref, rows

PREFIXES = """@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
ONE_DOSE = (
    ":S sh:targetClass :Drug ; sh:property [ sh:path :dose ; sh:minCount 1 ; sh:maxCount 1 ; sh:maxInclusive 9 ] ."
)
SHAPES = """
:S a sh:NodeShape ; sh:targetClass :Drug ; sh:closed true ; sh:ignoredProperties (rdfs:label <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>) ;
  sh:property [ sh:path :dose ; sh:minCount 1 ; sh:maxCount 1 ; sh:datatype xsd:nonNegativeInteger ],
    [ sh:path :like ; sh:class :Drug ], [ sh:path [ sh:inversePath :like ] ; sh:maxCount 1 ],
    [ sh:path :box ; sh:nodeKind sh:BlankNode ; sh:node [ sh:property [ sh:path :size ; sh:in (1.0 2.0) ] ] ] .
:T sh:targetSubjectsOf rdfs:label ; sh:class :Drug .
:U sh:targetObjectsOf :like ; sh:sparql [ sh:select "SELECT $this { $this <http://example.org/like> $this }" ] .
"""


def turtle(space, text, name=None):
    return space.write(PREFIXES + text, name)


def test_the_same_violations_as_pyshacl_finds_in_the_file(space):
    chance, lines = random.Random(3), [":Pill rdfs:subClassOf :Drug ."]
    for number in range(600):
        said = [
            f"a :{chance.choice(['Drug', 'Pill', 'Pill', 'Pill', 'Pill', 'Drug', 'Food'])}",
            f'rdfs:label "D {number}"',
        ]
        said += [f':dose "{dose}"^^xsd:nonNegativeInteger' for dose in range(chance.choice([1, 1, 1, 0, 2]))]
        extras = [
            f":like :d{chance.randrange(600)}",
            f":like :d{number}",
            ":box [ :size 1.0 ]",
            ":box [ :size 3.0 ]",
            ":odd 1",
        ]
        lines.append(f":d{number} {' ; '.join(said + [one for one in extras if chance.random() < 0.05])} .")
    data, shapes = turtle(space, "\n".join(lines), "drugs.ttl"), turtle(space, SHAPES, "shapes.ttl")
    space.load(data)
    with space.open() as graph:
        done = graph.validate(shapes)
    report = pyshacl.validate(str(data), shacl_graph=str(shapes))[1]
    expected = [
        (str(report.value(one, rdflib.SH.focusNode)), report.value(one, rdflib.SH.sourceConstraintComponent).fragment)
        for one in report.objects(None, rdflib.SH.result)
    ]
    assert sorted((one.node, f"{one.constraint}ConstraintComponent") for one in done.violations) == sorted(expected)
    assert (len({kind for _, kind in expected}), done.nodes, done.unchecked) == (6, 600, [])


def test_sources_and_exit_statuses(space):
    space.load(turtle(space, ':a a :Drug ; rdfs:label "Tidex" ; :dose 5 .', "good.ttl"))
    space.load(turtle(space, ":a :dose 50 .", "bad.ttl"))
    command = ["validate", "--graph", space.graph, "--shapes", turtle(space, ONE_DOSE)]
    many, high = rows(cli(*command, "--format", "jsonl", status=1))
    assert (many["sources"], high["sources"]) == (["bad.ttl", "good.ttl"], ["bad.ttl"])
    assert (high["name"], high["path"], high["value"]) == ("Tidex", "http://example.org/dose", "50")
    assert "1 node checked, 0 violations" in cli(*command, "--source", "good.ttl").stdout
    assert "No node of the graph is a target" in cli(*command, "--source", "bad.ttl", status=2).stdout


def test_records_meet_the_bundled_shapes_whatever_facts_say(space, sample):
    space.load(
        crossref("10.5001/a", "Tides"), turtle(space, ":a a <http://purl.org/spar/fabio/Book> ; :odd 1 .", "b.ttl")
    )
    with space.open() as graph:
        assert graph.validate().conforms
        own = turtle(space, ":S sh:targetSubjectsOf <http://purl.org/ontology/bibo/doi> ; sh:class :Drug .")
        assert [(one.name, one.sources) for one in graph.validate(own).violations] == [("Tides", ["crossref"])]
    assert sample.validate().conforms


@pytest.mark.parametrize(
    ("shape", "reason"),
    [
        (':S sh:js [ sh:jsFunctionName "f" ] .', "JavaScript"),
        (":S sh:target [ a :Custom ] .", "custom targets"),
        (':T sh:targetClass :Drug ; sh:pattern "(" .', "could not be applied"),
    ],
)
def test_what_is_not_run_is_named(space, shape, reason):
    space.load(turtle(space, ":a a :Drug ; :dose 5 .", "a.ttl"))
    with space.open() as graph:
        done = graph.validate(turtle(space, f"{ONE_DOSE} {shape}"))
    assert (done.count, done.conforms, reason in done.unchecked[0]) == (0, False, True)


def test_shapes_connect_to_nothing(space, server):
    space.load(turtle(space, ":a a :Drug ; :dose 5 .", "a.ttl"))
    with space.open() as graph:
        assert (
            "not fetched"
            in graph.validate(turtle(space, f"{ONE_DOSE} :o owl:imports <{server.url('any')}> .")).unchecked[0]
        )
        for query in (
            f"{{ BIND (<{server.url('any')}> AS ?at) SERVICE?at {{ $this ?p ?o }} }}",
            f"FROM <{server.url('any')}> {{ $this ?p ?o }}",
        ):
            shapes = turtle(space, f':S sh:targetClass :Drug ; sh:sparql [ sh:select "SELECT $this {query}" ] .')
            with pytest.raises(KgVerifyError, match="SERVICE or FROM"):
                graph.validate(shapes)
        with pytest.raises(KgVerifyError, match="not valid JSON-LD"):
            graph.validate(space.write(json.dumps({"@context": server.url("any"), "@id": "urn:a"}), "shapes.jsonld"))
    assert not server.log


def test_bad_input(space, sample):
    with pytest.raises(KgVerifyError, match=r"bad.ttl:4: not valid Turtle"):
        sample.validate(turtle(space, ":S sh:path", "bad.ttl"))
    with pytest.raises(KgVerifyError, match="no source named 'other'"):
        sample.validate(sources=["other"])
