"""Loading RDF, tables and prose."""

import gzip
import io
import os
import re

import openpyxl
import pyoxigraph
import pytest

from kg_verify import KgVerifyError
from tests import documents
from tests.conftest import ROOT, cli, crossref
from tests.test_claims import verdicts

needs_model = pytest.mark.skipif(
    not os.environ.get("KG_VERIFY_SPACY_MODEL"), reason="KG_VERIFY_SPACY_MODEL names no English pipeline"
)
TURTLE = '<http://example.org/Acme> <http://example.org/founder> [ <http://www.w3.org/2000/01/rdf-schema#label> "Zoë Doe" ] .'
TABLE = "name,founded,height (m),founder\nAcme,25/03/1990,1234.5,Zoë Doe\nBeta,01/02/2004,7,Li Wei\n"
STATED = (
    "Acme was founded by Zoë Doe on March 25, 1990.",
    "Acme is 1,234.5 metres high.",
    "Beta was founded on 1 February 2004.",
)


@pytest.mark.parametrize("name", ["TURTLE", "N_TRIPLES", "N_QUADS", "TRIG", "RDF_XML", "JSON_LD"])
@pytest.mark.parametrize("saved", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_rdf_syntaxes(space, name, saved):
    format = getattr(pyoxigraph.RdfFormat, name)
    graph = pyoxigraph.NamedNode("http://example.org/g") if format.supports_datasets else None
    quads = [pyoxigraph.Quad(*quad.triple, graph) for quad in pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE)]
    assert space.load(saved(pyoxigraph.serialize(quads, format=format))).facts == 2
    assert verdicts(space, "Zoe Doe founded Acme.") == ["supported"]


def workbook(text):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for line in ["Companies", "", *text.splitlines()]:
        book.active.append(line.split(","))
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", TABLE),
        ("t.csv", ("Our companies;;;\r\n\r\n" + TABLE.upper().replace("(M)", "(m)").replace(",", ";").replace("1234.5", "1.234,5").replace("\n", "\r\n;;;\r\n")).encode("cp1252")),
        ("t.tsv.gz", gzip.compress(TABLE.replace(",", "\t").encode("utf-16"))),
        ("t.xlsx", workbook(TABLE)),
        ("t.csv", TABLE.replace("25/03/1990", "1990/03/25").replace("01/02/2004", "38018")),
        ("t.csv", "Subject,Predicate,Object\nAcme,foundingDate,25 March 1990\nAcme,founded by,Zoë Doe\nAcme,height,1234.5 m\nBeta,founded,2004-02-01"),
        ("t.tsv", "Acme\tfoundingDate\t1990-03-25\nAcme\tfounder\tZoë_Doe\nAcme\theight\t1234.5 m\nBeta\tfoundingDate\t2004-02-01"),
    ],
)  # fmt: skip
def test_tables_as_people_save_them(space, name, content):
    assert space.load(space.write(content, name)).malformed == 0
    assert verdicts(space, *STATED) == ["supported"] * 3


def test_ids_tell_namesakes_apart_and_bad_rows_are_located(space):
    report = space.load(
        space.write(
            "id,name,mayor,population\n1,Salem,Ann Lee,5\n2,Salem,Bo Chen,9\n3,,X,1\n4,Ulm,Y,2,extra\n", "t.csv"
        )
    )
    assert [skipped.place.rpartition(":")[2] for skipped in report.skipped] == ["4", "5"]
    assert verdicts(space, *(f"Salem, whose mayor is Ann Lee, has a population of {n}." for n in (5, 9))) == [
        "supported",
        "refuted",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "name,founded\nAcme,01/02/1990\n", r"t.csv:2: .* day or its month first"),
        ("t.csv", "just one column\nAcme\n", "no two columns"),
        ("t.ttl", f"{TURTLE}\n<http://example.org/a> oops .", r"t.ttl:2: not valid"),
        ("t.rdf", '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>', "refused"),
        ("t.txt", "Acme was founded in 1990.", "--text"),
    ],
)  # fmt: skip
def test_what_cannot_be_read_fails_the_load(space, name, content, message):
    with pytest.raises(KgVerifyError, match=message):
        space.load(space.write(content, name))


def test_a_remote_context_is_not_fetched(space, server):
    with pytest.raises(KgVerifyError, match="not valid"):
        space.load(space.write(f'{{"@context": "{server.url("context")}", "@id": "urn:a", "name": "A"}}', "t.jsonld"))
    assert not server.log


def test_the_documented_way_to_add_a_relation(space):
    schema = re.search(r"```turtle\n(.*?)```", (ROOT / "docs/facts.md").read_text(encoding="utf-8"), re.S)[1]
    space.load(space.write(schema, "schema.ttl"), space.write("name,auditor,founder\nAcme,Ann Lee,Bo Chen\n", "t.csv"))
    assert verdicts(
        space, "Ann Lee checks Acme.", "Acme's accountant is Bo Chen.", "Acme was dreamt up by Bo Chen."
    ) == ["supported", "refuted", "supported"]


@needs_model
@pytest.mark.parametrize(
    ("text", "claim", "verdict"),
    [
        ("Jane Doe founded Acme in 1990.", "Acme was founded in 1990 by Jane Doe.", "supported"),
        ("Acme was founded by Jane Doe and Li Wei.", "Li Wei is a founder of Acme.", "supported"),
        ("Ola Vik, the CEO of Acme, was born in Oslo.", "Acme's CEO is Ola Vik, whose birthplace is Oslo.", "supported"),
        ("Jane Doe is a chemist. She was born on 3 May 1961. Doe lives in Ulm.", "The chemist Jane Doe, born in May 1961, lives in Ulm.", "supported"),
        ("Acme employs 12,500 people.", "Acme has more than 12,000 employees.", "supported"),
        ("Zapril outsells Fizzol.", "Fizzol is outsold by Zapril.", "unknown"),
        ("Zapril displaced Fizzol.", "Fizzol was displaced by Zapril.", "supported"),
        ("Ann Lee won the Tide Prize in 1903. Bo Chen won the Tide Prize in 1911.", "Ann Lee won the Tide Prize in 1911.", "unknown"),
        ("Ann Lee won the Tide Prize in 1903.", "Ann Lee won the Tide Prize in 1903.", "supported"),
        ("Marie Curie discovered radium.", "Radium was discovered by Marie Curie.", "supported"),
        ("Pfizer was founded by Charles Pfizer. Pfizer makes Zapril.", "Charles Pfizer makes Zapril.", "unknown"),
        ("Acme Inc. was founded by Ann Lee. Acme makes Zapril.", "The founder of the company that makes Zapril is Ann Lee.", "supported"),
        ("Zapril displaced Fizzol.", "Fizzol displaced Zapril.", "unknown"),
        ("Acme did not acquire Beta Labs.", "Acme acquired Beta Labs.", "refuted"),
        ("Acme never acquired Beta Labs.", "Acme did not acquire Beta Labs.", "supported"),
        *((text, "Acme acquired Beta Labs.", "unknown") for text in (
            "Acme may have acquired Beta Labs.", "Acme reportedly acquired Beta Labs.", "Ann Lee said that Acme acquired Beta Labs.",
            "According to Ann Lee, Acme acquired Beta Labs.", "If Acme acquired Beta Labs, prices rose.", "Acme plans to acquire Beta Labs.",
            "Acme failed to acquire Beta Labs.", "Acme almost acquired Beta Labs.", "Acme acquired Beta Labs?", "It is not true that Acme acquired Beta Labs.",
            "Nobody doubts that Acme acquired Beta Labs.", "Neither Acme nor Gamma acquired Beta Labs.", "Acme acquired Beta Labs, Ann Lee wrote.",
            "Acme acquired Beta Labs' rival.", "Acme acquired Beta Labs shares.",
        )),
    ],
)  # fmt: skip
def test_prose(space, text, claim, verdict):
    space.load(space.write(text, "notes.txt"), text=True)
    assert verdicts(space, claim) == [verdict]


@needs_model
def test_a_triple_keeps_its_sentence_and_a_guess_is_no_triple(space):
    text = "# Notes\n\n[Source](http://example.org/a)\n\n- Acme is based in Ulm. It may own Beta Labs.\n"
    done = cli("load", "--text", "--graph", space.graph, space.write(text, "notes.md"))
    assert "1 fact from 1 document added" in done.stdout
    with space.open() as graph:
        [found] = graph.claim_whole("Acme is based in Ulm.").evidence
    assert (found.document, text[found.start : found.end], found.authority) == (
        "notes.md",
        "Acme is based in Ulm.",
        0.7,
    )
    assert "Beta" not in cli("sparql", "--graph", space.graph, "SELECT * { <urn:kg-verify:entity:Acme> ?p ?o }").stdout


@needs_model
def test_kinds_of_document(space):
    page = "<!doctype html><head><title>Beta was founded in 1800.</title></head><h1>News</h1><p>Acme was <b>founded</b> in 1990.<script>x</script></p>"
    space.write(page, "all/page.html")
    space.write(documents.word("History", "Beta was founded in 1991."), "all/letter.docx")
    space.write(
        documents.Typesetter().heading("doi:10.99999/a").paragraph("Gamma was founded in 1992.").done(), "all/paper.pdf"
    )
    space.write(b"%PDF-1.4 broken", "all/broken.pdf")
    space.write(crossref("10.99999/b", "A Study", abstract="Delta was founded in 1993."), "all/records.jsonl")
    report = space.load(space.folder / "all", text=True)
    assert (report.added, report.documents, report.malformed) == (1, 4, 1)
    with space.open() as graph:
        found = [
            graph.claim_whole(f"{name} was founded in {1990 + n}.")
            for n, name in enumerate(["Acme", "Beta", "Gamma", "Delta"])
        ]
    assert [(claim.verdict, claim.evidence[0].authority) for claim in found] == [
        ("supported", a) for a in (0.5, 0.7, 0.85, 0.85)
    ]
    space.load(crossref("10.99999/b", "A Study", abstract="Rewritten."))
    assert verdicts(space, "Delta was founded in 1993.") == ["unknown"]
