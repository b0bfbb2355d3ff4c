"""Wikidata's JSON and RDF."""

import bz2
import gzip
import json
import random
from datetime import date, timedelta

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from benchmarks.datasets import DATA
from kg_verify import KgVerifyError, LoadOptions
from kg_verify.files import bundled
from kg_verify.ingest.facts import from_wikidata
from kg_verify.ingest.facts.read_facts import FactFile, ReadFact
from kg_verify.ingest.facts.wikidata import calendars
from kg_verify.ingest.facts.wikidata.entity_json import facts_of_json
from kg_verify.normalise import wikidata_terms
from tests.conftest import needs_data
from tests.test_claims import verdicts
from tests.wikidata_files import WD, amount, dump, entity, item, statement, time, turtle

ADA = entity(
    "Q901",
    {"de": "Ada Quille", "en": "Ada Quill"},
    statement("P31", item("Q5")),
    statement("P19", item("Q902"), source="https://example.org/ada"),
    statement("P19", item("Q903"), "deprecated"),
    statement("P569", time("+1871-03-00", 10)),
    statement("P570", "somevalue"),
    statement("P2048", amount("+1.7", "Q11573")),
    statement("P108", item("Q904"), P580=time("+1899-00-00", 9), P582="somevalue", P39=item("Q905")),
    statement("P40", "novalue"),
    statement("P496", "0000-0002-1825-0097"),
    statement("P214", "4711"),
    statement("P910", item("Q906")),
    aliases=["A. Q. Penn", "🖋"],
    modified="2024-05-06T07:08:09Z",
)
ADA_RDF = turtle("""
data:Q901 a schema:Dataset ; schema:about wd:Q901 ; schema:dateModified "2024-05-06T07:08:09Z"^^xsd:dateTime .
<https://en.wikipedia.org/wiki/Ada_Quill> a schema:Article ; schema:about wd:Q901 ; schema:name "Ada Quill"@en .
wd:Q901 a wikibase:Item ; rdfs:label "Ada Quille"@de, "Ada Quill"@en, "Ada"@zh-classical ; schema:name "Ada Quill"@en ;
    skos:altLabel "A. Q. Penn"@en, "🖋"@en ; schema:description "writer"@en ;
    wdt:P31 wd:Q5 ; wdt:P19 wd:Q902 ; wdt:P569 "1871-03-01T00:00:00Z"^^xsd:dateTime ; wdt:P214 "4711" ;
    p:P31 s:Q901-a ; p:P19 s:Q901-b, s:q901-c ; p:P569 s:Q901-d ; p:P570 s:Q901-e ; p:P2048 s:Q901-f ;
    p:P108 s:Q901-g ; p:P40 s:Q901-h ; p:P496 s:Q901-i ; p:P214 s:Q901-j ; p:P910 s:Q901-k .
s:Q901-a a wikibase:Statement ; wikibase:rank wikibase:NormalRank ; ps:P31 wd:Q5 .
s:Q901-b ps:P19 wd:Q902 ; prov:wasDerivedFrom ref:r .
s:q901-c ps:P19 wd:Q903 ; wikibase:rank wikibase:DeprecatedRank .
s:Q901-d ps:P569 "1871-03-01T00:00:00Z"^^xsd:dateTime ; psv:P569 v:born .
s:Q901-e ps:P570 [] .
s:Q901-f ps:P2048 +1.7 ; psv:P2048 v:height .
s:Q901-g ps:P108 wd:Q904 ; pq:P580 "1899-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P580 v:start ; pq:P39 wd:Q905 ;
    pq:P582 <http://www.wikidata.org/.well-known/genid/1> .
s:Q901-h a wdno:P40 . s:Q901-i ps:P496 "0000-0002-1825-0097" . s:Q901-j ps:P214 "4711" . s:Q901-k ps:P910 wd:Q906 .
wdno:P40 a owl:Class ; owl:complementOf [ a owl:Restriction ; owl:onProperty wdt:P40 ; owl:someValuesFrom owl:Thing ] .
ref:r pr:P854 <https://example.org/ada> .
v:born wikibase:timeValue "1871-03-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 10 .
v:start wikibase:timeValue "1899-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 .
v:height wikibase:quantityAmount +1.7 ; wikibase:quantityUnit wd:Q11573 .
""")
TOWNS = [entity("Q902", "Elmford"), entity("Q903", "Oakby")]


def as_lines(text):
    return serialize(parse(text.replace("zh-classical", "lzh"), RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES)


def shuffled(lines):
    listed = lines.splitlines(keepends=True)
    random.Random(1).shuffle(listed)
    return b"".join(listed)


def read(path, **options):
    found = from_wikidata.read(FactFile(path, "source", "scope", LoadOptions(**options)))
    return {fact for fact in found if isinstance(fact, ReadFact)}


def values(*statements):
    return [fact.value.value for fact in facts_of_json(entity("Q901", {}, *statements))]


def shown(space, name):
    with space.open() as graph:
        [found] = graph.why(name).entities
    return {relation: [one.value for one in each] for relation, each in found.properties.items()}


FORMS = {
    "bare.json": json.dumps(ADA, indent=2, sort_keys=True),
    "reply.json": json.dumps({"entities": {"Q901": ADA}, "success": 1}),
    "indented.json": json.dumps({"entities": {"Q901": ADA}}, indent=1),
    "list.json": json.dumps([ADA]),
    "lines.ndjson": json.dumps(ADA) + "\r\n\r\n",
    "cut.json": dump(ADA).replace("\n]", ","),
    "wide.json": dump(ADA).encode("utf-16"),
    "dump.json.gz": gzip.compress(dump(ADA).encode()),
    "dump.json.bz2": bz2.compress(dump(ADA).encode()),
    "full.ttl": ADA_RDF,
    "shuffled.nt.bz2": bz2.compress(shuffled(as_lines(ADA_RDF))),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_facts(space, name):
    path = space.write(FORMS[name], name)
    assert read(path) == set(facts_of_json(ADA))
    assert space.load(path).malformed == 0


def test_what_an_entity_becomes(space):
    space.load(dump(ADA, *TOWNS))
    found = shown(space, "A. Q. Penn")
    assert found["birth place"] == ["Elmford"]
    assert (found["birth date"], found["height"]) == (["1871-03"], ["1.7 metre"])
    assert found["ORCID iD"] == ["0000-0002-1825-0097"]
    assert not any(text in b"".join(space.triples()) for text in (b"4711", b"Q906", b"Quille"))
    facts = {fact.value.value: fact for fact in facts_of_json(ADA)}
    assert {(fact.voice, fact.date) for fact in facts.values()} == {("Wikidata", "2024-05-06")}
    assert facts[f"{WD}Q902"].qualifiers.references == ("https://example.org/ada",)
    term = facts[f"{WD}Q904"].qualifiers
    assert (term.start, term.ended, [value.value for _, value in term.others]) == ("1899", True, [f"{WD}Q905"])


@pytest.mark.parametrize("order", [1, -1])
def test_names_may_come_before_or_after(space, order):
    for content in [dump(ADA), turtle('wd:Q902 rdfs:label "Elmford"@en . wd:Q903 rdfs:label "Oakby"@mul .')][::order]:
        space.load(content)
    assert verdicts(space, "Ada Quill was born in Elmford.", "Ada Quill was born in Oakby.") == ["supported", "refuted"]


def test_a_value_with_no_name_refutes_nothing(space):
    peak = entity("Q910", "Mount Tarn", statement("P17", item("Q911")), statement("P17", item("Q912")))
    lost = entity("Q913", "Bo Lost", statement("P22", "somevalue"))
    report = space.load(dump(ADA, peak, lost, entity("Q911", "Nepal"), TOWNS[1]))
    assert "coordinates: 3. Values with no name in this file: 4." in report.remarks[0]
    claims = ("Ada Quill was born in Elmford.", "Ada Quill was born in Oakby.", "Mount Tarn is in China.")
    assert verdicts(space, *claims, "Bo Lost's father is Ada Quill.") == ["unknown"] * 4
    assert shown(space, "Ada Quill")["birth place"] == ["Q902"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (statement("P569", time("+00000001952-03-11")), ["1952-03-11"]),
        (statement("P569", time("+1952-01-01", 9)), ["1952"]),
        (statement("P569", time("+1875-00-00", 8)), ["1870s"]),
        (statement("P569", time("+1900-00-00", 7)), ["19th century"]),
        (statement("P569", time("+2001-00-00", 7)), ["21st century"]),
        (statement("P569", time("-0384-00-00", 9, julian=True)), ["384 BC"]),
        (statement("P569", time("+1452-04-15", julian=True)), ["1452-04-15"]),
        (statement("P569", time("+1828-08-28", julian=True)), ["1828-08-28", "1828-09-09"]),
        (statement("P569", time("+1500-00-00", 9), P1480=item("Q5727902")), ["about 1500"]),
        (statement("P2044", amount("+8848.86", "Q11573")), ["8848.86 metre"]),
        (statement("P2044", amount("+12", "Q999999")), ["12 Q999999"]),
        (statement("P1082", amount("+500", upperBound="+501")), ["500"]),
        (statement("P1082", amount("+500", upperBound="+550")), ["about 500"]),
        (statement("P2046", amount("+3", "Q712226"), P518=item("Q283")), ["3 square kilometre (in part)"]),
        (statement("P625", {"latitude": 1, "longitude": 2}), []),
    ],
)
def test_values(given, expected):
    assert values(given) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [("1952-03-11", "1952-03-11"), ("1952-01-01", "1952"), ("1952-03-01", "1952-03"), ("-0383-01-01", "384 BC"),
     ("1452-04-24", "1452-04"), ("1616-05-03", "1616"), ("1200-01-01", "12th century")],
)  # fmt: skip
def test_a_truthy_date_says_only_what_is_sure(space, written, expected):
    [fact] = read(space.write(turtle(f'wd:Q901 wdt:P569 "{written}T00:00:00Z"^^xsd:dateTime .')))
    assert fact.value.value == expected


def test_the_calendars_convert_both_ways():
    chance = random.Random(2)
    for _ in range(500):
        day = date(200, 3, 1) + timedelta(chance.randrange(700_000))
        julian = calendars.of_rdf(day.isoformat(), 11, julian=True)
        assert calendars.in_gregorian(julian)[:3] == (day.year, day.month, day.day)
    assert calendars.of_rdf("1582-10-15", 11, julian=True)[:3] == (1582, 10, 5)


def test_a_truthy_country_is_the_present_one(space):
    space.load(turtle('wd:Q902 rdfs:label "Elmford"@en ; wdt:P17 wd:Q33 . wd:Q33 rdfs:label "Finland"@en .'))
    claims = ("Elmford is in Finland.", "Elmford is in Sweden.", "Elmford was in Sweden.")
    assert verdicts(space, *claims) == ["supported", "refuted", "unknown"]


@pytest.mark.parametrize(
    ("qualifiers", "verdict"),
    [({}, "refuted"), ({"P4155": item("Q1")}, "unknown"), ({"P2303": item("Q901")}, "unknown")],
)
def test_a_property_s_names_and_constraint(space, qualifiers, verdict):
    space.load(dump(entity("Q901", "Ada Quill", statement("P99001", item("Q902"))), *TOWNS))
    constraint = statement("P2302", item("Q19474404"), **qualifiers)
    space.load(dump(entity("P99001", "favourite haunt", constraint, aliases=["hideout", "birthplace"])))
    claims = ("Ada Quill's hideout is Elmford.", "Ada Quill's favourite haunt is Oakby.")
    assert verdicts(space, *claims, "Ada Quill's birthplace is Elmford.") == ["supported", verdict, "unknown"]
    assert shown(space, "Ada Quill") == {"favourite haunt": ["Elmford"]}


def test_a_label_comes_before_an_alias_and_a_code_is_no_word(space):
    old = entity("Q90", "Elm Province", aliases=["Elmford", "UP"])
    space.load(dump(old, entity("Q902", "Elmford", statement("P571", time("+1922-00-00", 9)))))
    assert verdicts(space, "Elmford was set up in 1922.") == ["supported"]
    with space.open() as graph:
        assert graph.why("Elmford").entities[0].name == "Elmford"


def test_an_alias_that_describes_is_read_as_a_description(space):
    land = entity("Q920", "Tarnland", statement("P36", item("Q902")))
    space.load(dump(land, entity("Q902", "Elmford", aliases=["capital of Tarnland"]), TOWNS[1]))
    claims = ("The capital of Tarnland is Elmford.", "The capital of Tarnland is Oakby.")
    assert verdicts(space, *claims) == ["supported", "refuted"]


@pytest.mark.parametrize(
    "redirect", [json.dumps({"entities": {"Q899": TOWNS[0]}}), turtle('wd:Q899 owl:sameAs wd:Q902 . wd:Q902 rdfs:label "Elmford"@en .')]
)  # fmt: skip
def test_a_redirect_is_the_same_entity(space, redirect):
    space.load(dump(entity("Q901", "Ada Quill", statement("P19", item("Q899")))), redirect)
    assert verdicts(space, "Ada Quill was born in Elmford.") == ["supported"]


def test_languages(space):
    path = space.write(dump(ADA, entity("Q902", {"ru": "Вязово", "fr": "Ormeville"}), entity("Q903", {"ja": "樫"})))

    def labels(**options):
        return {fact.value.value for fact in read(path, **options) if fact.predicate.value.endswith("#label")}

    assert labels() == {"Ada Quill", "Ormeville", "樫"}
    assert labels(languages=("de", "ru")) == {"Ada Quille", "Вязово", "樫"}


_OTHERS = """wd:Q902 rdfs:label "Elmford"@en ; wdt:P31 wd:Q515 . wd:Q950 rdfs:label "Far Away"@en ; wdt:P31 wd:Q515 .
wd:P99001 rdfs:label "haunt"@en ."""
_CITY = statement("P31", item("Q515"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.json", dump(entity("Q902", "Elmford", _CITY), ADA, entity("Q950", "Far Away", _CITY), entity("P99001", "haunt"))),
        ("d.ttl", ADA_RDF + _OTHERS),
        ("d.nt", shuffled(as_lines(ADA_RDF + _OTHERS))),
    ],
    ids=["json", "turtle", "lines"],
)  # fmt: skip
def test_a_slice_keeps_instances_properties_and_the_names_of_values(space, name, content):
    path = space.write(content, name)
    rest = read(path, classes=("human",)) - set(facts_of_json(ADA))
    assert sorted(fact.value.value for fact in rest) == ["Elmford", "haunt"]
    assert read(path, classes=("Q5",)) >= set(facts_of_json(ADA))
    assert space.load(path, classes=("Q5",)).filtered == 2
    with pytest.raises(KgVerifyError, match="Unknown class 'wizard'"):
        space.load(path, classes=("wizard",))


def test_the_rest_api_and_simplified_entities():
    born = {"property": {"id": "P19", "data_type": "wikibase-item"}, "value": {"type": "value", "content": "Q902"}}
    for claims in ({"statements": {"P19": [born]}}, {"claims": {"P19": ["Q902"]}}):
        found = facts_of_json({"id": "Q901", "labels": {"en": "Ada Quill"}, **claims})
        assert [fact.value.value for fact in found] == ["Ada Quill", f"{WD}Q902"]


def test_an_empty_name_and_an_id_with_a_point_cost_nothing():
    given = entity("Q901", {"de": None, "en": "Ada Quill"}, statement("P19", {**item("Q902"), "numeric-id": 902.0}))
    assert [fact.value.value for fact in facts_of_json(given)] == ["Ada Quill", f"{WD}Q902"]


def test_a_bad_line_or_statement_costs_only_itself(space):
    odd = entity("Q904", "Odd", statement("P569", time("soon")), statement("P19", item("Q902")))
    lines = [json.dumps(one) for one in (TOWNS[0], {"id": "Q7", "missing": ""}, odd, [7], ADA)]
    report = space.load(space.write("\n".join([*lines, lines[0][:30]]), "d.json"))
    assert [skipped.place.rpartition(":")[2] for skipped in report.skipped] == ["2", "3", "4", "6"]
    assert verdicts(space, "Odd was born in Elmford.", "Ada Quill was born in Elmford.") == ["supported"] * 2


def test_other_triples_in_the_file_are_kept(space):
    space.load(turtle('wd:Q902 rdfs:label "Elmford"@en ; <urn:my:mayor> <urn:my:Ann_Lee> . <urn:my:Bo> <urn:my:birthPlace> wd:Q902 .'))  # fmt: skip
    assert verdicts(space, "Elmford's mayor is Ann Lee.", "Bo was born in Elmford.") == ["supported"] * 2


def test_the_alignment_names_only_relations_that_exist():
    known = bundled.descriptions("relations.ttl")
    for facts in wikidata_terms.properties().values():
        assert len(facts["label"]) == 1
        assert all(name in known for link in ("equivalentProperty", "inverseOf", "subPropertyOf") for name in facts.get(link, ()))  # fmt: skip


@needs_data
@pytest.mark.parametrize("entity_id", ["Q1", "Q42", "Q8413", "Q53713", "Q182397"])
def test_real_json_and_rdf_agree(entity_id):
    def own(path):
        found = read(DATA / "wild/facts" / path)
        return {fact for fact in found if fact.subject.value == WD + entity_id and "sameAs" not in fact.predicate.value}

    assert own(f"wikidata-json/{entity_id}.json") == own(f"wikidata-ttl/{entity_id}.ttl") != set()
