"""Each loader's reading of its source, and its output against the shapes."""

import gzip
import json
import tarfile

import pyshacl
import pytest
import rdflib

import kg_verify
from benchmarks import datasets
from tests.conftest import CASES, ROOT, arxiv, crossref, dblp, entry, needs_data, openalex, paper

TITLE = "Salt in Tidal Sensors"
DATACITE = {
    "doi": "10.99999/A",
    "titles": [{"title": TITLE}],
    "creators": [{"familyName": "Quill", "givenName": "Mara"}],
    "publicationYear": 2021,
    "publisher": "Shore Data",
}
CSL = {
    "id": 1,
    "type": "book",
    "title": TITLE,
    "author": [{"literal": "Mara Quill"}],
    "issued": {"date-parts": [["2021"]]},
}
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"><entry>
<id>http://arxiv.org/abs/2104.00001v2</id><title>{TITLE}</title><author><name>Mara Quill</name></author>
<updated>2022-01-01T00:00:00Z</updated><arxiv:doi>10.99999/a</arxiv:doi></entry></feed>"""
OAI = f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><header status="deleted"/></record>
<record><header/><metadata><arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>2104.00001</id><title>{TITLE}</title>
<authors><author><keyname>Quill</keyname><forenames>Mara</forenames></author></authors></arXiv></metadata></record>
</ListRecords></OAI-PMH>"""
PUBMED = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal><ISSN>1234-5678</ISSN>
<JournalIssue><PubDate><MedlineDate>2021 Jan-Feb</MedlineDate></PubDate></JournalIssue><Title>Shore</Title></Journal>
<ArticleTitle>[<i>Salt</i> in Tidal Sensors].</ArticleTitle><Pagination><MedlinePgn>217-64</MedlinePgn></Pagination>
<AuthorList><Author><LastName>Quill</LastName><ForeName>Mara</ForeName></Author></AuthorList>
</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""
ACL = """<collection id="W21"><volume id="3"><meta><booktitle>Workshop on Shores</booktitle><year>2021</year></meta>
<frontmatter/><paper id="7"><title><fixed-case>S</fixed-case>alt in Tidal Sensors</title>
<author><first>Mara</first><last>Quill</last></author></paper></volume></collection>"""
TURTLE = f"""@prefix dblp: <https://dblp.org/rdf/schema#> .

<https://dblp.org/rec/a> dblp:title "{TITLE}." ; dblp:yearOfPublication "2021" ;
  dblp:hasSignature [ dblp:signatureDblpName "Mara Quill 0001" ; dblp:signatureOrdinal 1 ] .
"""
WATCH = f"Title,Author,OriginalPaperDate,OriginalPaperDOI,RetractionNature\n{TITLE},Mara Quill,1/2/2021,unavailable,Correction\n"
INVENTED = {
    "dblp": ("dblp", dblp(paper("a", TITLE, "Mara Quill 0002")), {"venue": "ICSE"}),
    "dblp turtle": ("dblp", TURTLE, {}),
    "crossref": (
        "crossref",
        crossref("10.99999/<A>", "&lt;i&gt;Salt&lt;/i&gt; in  Tidal Sensors", "Mara Quill"),
        {"doi": "10.99999/<a>"},
    ),
    "openalex": (
        "openalex",
        openalex(1, TITLE, "Mara Quill", primary_location=None, ids={"pmid": "x/7"}),
        {"pmid": "7"},
    ),
    "arxiv": (
        "arxiv",
        arxiv("2104.00001", "Salt in\n {T}idal Sensors", "Mara Quill (Shore Lab)"),
        {"arxiv": "2104.00001"},
    ),
    "arxiv atom": ("arxiv", ATOM, {"arxiv": "2104.00001", "doi": None}),
    "arxiv oai": ("arxiv", OAI, {"type": "preprint"}),
    "datacite": ("datacite", json.dumps({"data": [{"attributes": DATACITE}]}), {"doi": "10.99999/a"}),
    "pubmed": ("pubmed", PUBMED, {"pages": "217-264", "pmid": "7"}),
    "acl": ("acl", ACL, {"venue": "Workshop on Shores"}),
    "retraction watch": ("retraction-watch", WATCH, {"doi": None}),
    "bibtex": ("own", entry(TITLE, "Quill, Mara", url="https://example.org/a b[1]"), {"type": "paper"}),
    "csl": ("own", json.dumps([CSL]), {"type": "book"}),
}


def assert_conforms(space):
    data = rdflib.Graph().parse(data=b"".join(space.triples()), format="nt")
    conforms, _, report = pyshacl.validate(data, shacl_graph=str(ROOT / "ontology/shapes.ttl"))
    assert conforms, report[:3000]
    ours = {term for triple in data for term in triple if term.startswith("urn:kg-verify:vocab#")}
    assert ours <= set(rdflib.Graph().parse(ROOT / "ontology/vocabulary.ttl").subjects())


@pytest.mark.parametrize(("loader", "content", "fields"), INVENTED.values(), ids=INVENTED)
def test_invented_record(space, loader, content, fields):
    report = space.load(content, complete=True, authority=0.9)
    assert (report.added, report.malformed, space.status().sources[0].snapshots[0].loader) == (1, 0, loader)
    with space.open() as graph:
        work = graph.why(TITLE).works[0].versions[0].work
    assert (work.title, work.year, work.authors in (["Mara Quill"], ["Quill, Mara"])) == (TITLE, 2021, True)
    assert {name: getattr(work, name) for name in fields} == fields
    assert_conforms(space)


def test_coverage_conforms(space):
    assert space.load(CASES / "hard-cases-dblp.xml", complete=True).covered > 20
    assert_conforms(space)


def test_every_authority_has_its_reason():
    graph = rdflib.Graph().parse(ROOT / "ontology/authority.ttl")
    loaders = set(graph.subjects(rdflib.RDF.type))
    assert {str(loader).rpartition(":")[2] for loader in loaders} >= {loader for loader, _, _ in INVENTED.values()}
    assert loaders == set(graph.subjects(rdflib.RDFS.comment))


NATIVE = datasets.DATA / "records" / "native"


@needs_data
def test_every_real_shape_loads_whole(space):
    report = space.load(NATIVE, citations=True)
    assert (report.malformed, len(report.sources), [name[-8:] for name in report.passed_over]) == (0, 7, ["dblp.dtd"])
    assert report.added > 36_000


@needs_data
@pytest.mark.parametrize(
    "source", ["arxiv", "crossref", "datacite", "dblp", "openalex", "pubmed", "retraction-watch", "corpus"]
)
def test_real_records_conform(space, source):
    """The validator is slow, so long files are cut short and large ones that cannot be are left out."""
    paths = []
    for file in sorted((datasets.CORPUS if source == "corpus" else NATIVE / source).rglob("*.gz")):
        if ".tar" in file.name:
            with tarfile.open(file) as archive:
                paths += [space.write(archive.extractfile(archive.next()).read())]
        elif ".jsonl" in file.name or ".csv" in file.name or "gap" in file.name:
            with gzip.open(file) as lines:
                paths += [space.write(b"".join(line for line, _ in zip(lines, range(150), strict=False)))]
        elif file.stat().st_size < 250_000 and "datafile" not in file.name:
            paths += [file]
    assert space.load(*paths, complete=True, citations=True, abstracts=True).added > 100
    assert_conforms(space)


@needs_data
def test_sample_agrees_with_public_records(space):
    venues = ("NeurIPS", "ICML", "ICLR", "CVPR", "ICCV", "KDD", "ACL", "NAACL", "EMNLP", "JMLR", "Machine Learning")
    files = [file for file in datasets.CORPUS.glob("*.gz") if file.name.startswith(("acl", "dblp", "ml"))]
    space.load(*files, authority=0.9, years=(1990, 2022), venues=(*venues, "Neural Computation"))
    with space.open() as graph:
        found = [result for result in graph.check(ROOT / "data/sample.bib") if result.work]
    assert [(r.key, r.findings[0].message) for r in found if r.verdict in kg_verify.FLAGGED] == []
    assert len(found) >= 40
