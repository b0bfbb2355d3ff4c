"""Graphs of each format, built from their frozen descriptions by the libraries alone. Never edit those: add a format."""

import json
import sqlite3
from contextlib import closing

import pyoxigraph
import pytest
import tantivy

import kg_verify
from tests.conftest import CASES, cli, crossref, dblp, entry, paper

TIDAL = "Tidal sensors at scale"


def thaw(space, format):
    described = json.loads((CASES / f"format-{format}.json").read_text(encoding="utf-8"))
    for name, content in described.get("files", {}).items():
        data = bytes.fromhex(content) if isinstance(content, str) else json.dumps(content)
        space.write(data, f"graph/generation-1/files/{name}")
    for name in ("index", "notes"):
        (space.graph / "generation-1" / name).mkdir(parents=True)
    space.write("", "graph/generation-1/readers.lock")
    space.write(json.dumps(described["pointer"]), "graph/current.json")
    store = pyoxigraph.Store(space.graph / "generation-1" / "store")
    store.load("\n".join(described["quads"]), pyoxigraph.RdfFormat.N_QUADS)
    store.flush()
    schema = tantivy.SchemaBuilder()
    schema.add_bytes_field("label", stored=True)
    schema.add_integer_field("key", indexed=True)
    schema.add_text_field("words", stored=True, tokenizer_name="whitespace", index_option="freq")
    schema.add_text_field("prose", tokenizer_name="en_stem", index_option="freq")
    writer = tantivy.Index(schema.build(), str(space.graph / "generation-1" / "index")).writer(num_threads=1)
    for document in described["index"]:
        writer.add_json(json.dumps(document))
    writer.commit()
    writer.wait_merging_threads()
    for name in ("journal.sqlite", "reviews.sqlite"):
        with closing(sqlite3.connect(space.graph / name)) as db:
            db.executescript("\n".join(described[name]))
    del store
    return space


@pytest.fixture
def frozen(space):
    return thaw(space, 1)


@pytest.mark.parametrize("written_to", [False, True])
@pytest.mark.parametrize(("format", "records"), [(1, 3), (2, 4)])
def test_it_opens_whole(space, format, records, written_to):
    frozen = thaw(space, format)
    if written_to:
        frozen.load(crossref("10.5001/z", "Buoy clocks"))
    expected = {
        entry(TIDAL, booktitle="NeurIPS"): "verified",
        entry("", "", booktitle="", doi="10.5001/a"): "verified",
        entry(f"{TIDAL} today", booktitle="NeurIPS"): "mismatch",
        entry("An invented study of nothing", "Al Bo", booktitle="NeurIPS"): "not_found",
        entry("Harbour fog forecasts", journal=""): "retracted",
        entry("Sea walls", "Mara Quill", journal="Coasts", year=2020): "verified",
    }
    assert {text: frozen.check(text).verdict for text in expected} == expected
    assert frozen.check(entry(TIDAL, booktitle="NeurIPS", year=2017)).review.by == "Ines"
    assert frozen.check(entry(TIDAL, booktitle="NeurIPS", pages="50-60")).not_compared == ["pages"]
    with frozen.open() as graph:
        claims = graph.claim("Jane Doe founded Acme. Acme is based in Ulm.", passages=False)
        assert [claim.verdict for claim in claims] == ["supported", "refuted"]
        assert graph.status().records == records + written_to


def test_format_2_keeps_people_terms_and_fetched_entities(space):
    with thaw(space, 2).open() as graph:
        [person] = graph.why("0000-0002-1825-0097").people
        assert (person.name, person.affiliations) == ("Mara Quill", ["Harbour Institute"])
        claims = graph.claim(
            "Bo Lin is the CEO of Globex. Bo Lin was the CEO of Globex. Ilse Varnholt was born in 1931."
        )
        assert [claim.verdict for claim in claims] == ["refuted", "supported", "supported"]


def lacking(space):
    return [source.name for source in space.status().sources if any(one.lacks_people for one in source.snapshots)]


def authors_in(space):
    with space.open() as graph:
        return sorted(
            row["person"] for row in graph.select("SELECT DISTINCT ?person { ?record dcterms:creator ?person }")
        )


def test_a_source_lacks_people_until_it_is_loaded_again(frozen):
    assert (lacking(frozen), authors_in(frozen)) == (["crossref", "dblp"], [])
    assert "Load it again" in cli("status", "--graph", frozen.graph).stdout
    with frozen.open() as graph:
        assert [len(person.works) for person in graph.why("Mara Quill").people] == [1, 1, 1]
    frozen.load(dblp(paper("a", TIDAL, venue="NeurIPS", pages="1-9", ee="https://doi.org/10.5001/a")))
    assert lacking(frozen) == ["crossref"]
    assert "urn:kg-verify:person:dblp:Mara_Quill" in authors_in(frozen)
    assert json.loads((frozen.graph / "current.json").read_text())["format"] == 2
    kg_verify.rollback(graph=frozen.graph)
    assert lacking(frozen) == ["crossref", "dblp"]


def test_a_write_adds_the_ontology_and_one_node_a_venue_but_invents_no_people(frozen):
    kg_verify.drop("crossref", graph=frozen.graph, purge=True)
    assert lacking(frozen) == ["dblp"] and not any(":dblp:" in person for person in authors_in(frozen))
    with frozen.open() as graph:
        assert [one.records for one in graph.why("NIPS").venues[0].holdings] == [1]
        assert list(graph.select("SELECT ?label { <urn:kg-verify:relation:author> rdfs:label ?label }"))
