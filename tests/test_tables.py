"""Tables and JSON as they are published: what is read from them, the preview, and the mapping."""

import gzip
import json
import random
import re

import pytest

from kg_verify import KgVerifyError, LoadOptions, preview
from tests.conftest import ROOT, cli
from tests.test_claims import verdicts


@pytest.fixture
def read(space):
    def read(content, name="t.csv", mapping=None):
        options = LoadOptions(mapping=str(space.write(mapping, "mapping.toml")) if mapping else None)
        [found] = preview(space.write(content, name), options=options, entities=1000)
        return found

    return read


def said(found):
    """Each fact as "entity|relation|value", and then its qualifiers."""
    return [
        "|".join(
            [entity.name, fact.relation, fact.value, *(f"{key}={value}" for key, value in fact.qualifiers.items())]
        )
        for entity in found.entities
        for fact in entity.facts
        if fact.relation != "label"
    ]


def values(found, relation):
    return [fact.value for entity in found.entities for fact in entity.facts if fact.relation == relation]


def column(heading, *cells):
    return f"name,{heading}\n" + "".join(f'Thing {number},"{cell}"\n' for number, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("name;size;revenue\nA;12.500;1.234,5\nB;340;17,25", ["12500", "340"]),
        ('name,size,revenue\nA,12.500,"1.234,5"\nB,340,2', ["12500", "340"]),
        ("name;size;revenue\nA;12.500;1234.5\nB;340;2", ["12.500", "340"]),
        ("name;size\nA;12.500\nB;340", ["12500", "340"]),
        (column("size", "1.250", "500"), ["1.250", "500"]),
        (column("size", "1.008", "12"), ["1.008", "12"]),
        (column("size", "12,500", "1,234,567", "12,34,567"), ["12500", "1234567", "1234567"]),
        (column("size", "1 234,5 kg", "8,125 kg"), ["1234.5 kg", "8.125 kg"]),
        (column("size", "1,200; 3,400", "1.125; 2.5"), ["1200", "3400", "1.125", "2.5"]),
        (column("size", "1995, 1999", "1958"), ["1995", "1999", "1958"]),
        (column("size", "2008.0", "7.0"), ["2008", "7"]),
        (column("size", "$5.7M", "1.23E+12"), ["$5.7 million", "1.23 trillion"]),
        (column("size", "33,65", "12.5,-70"), ["33,65", "12.5,-70"]),
        (column("size", "5", "TBD", "n/a", "NA", "#REF!", "-999", "..", "Nil"), ["5"]),
        (column("size", "DE", "NA", "FR", "n/a"), ["DE", "NA", "FR"]),
        (column("size", "H", "Na", "Cl"), ["H", "Na", "Cl"]),
        (column("size", "03/04/2020", "25/12/2020 14:30", "1898-00-00"), ["2020-04-03", "2020-12-25", "1898"]),
        ("name,size,closed\nA,03/04/2020,12/25/2020", ["2020-03-04"]),
    ],
)
def test_values_follow_the_tables_own_convention(read, table, expected):
    found = read(table)
    assert (values(found, "size"), found.skipped) == (expected, [])


@pytest.mark.parametrize(
    ("cells", "kept", "message"),
    [
        (("1,250", "2.5", "2,5"), ["2.5", "2.5"], "“1,250” under “code” may have decimals"),
        (("03/04/2020", "25/12/2020", "12/25/2020"), ["2020-12-25"] * 2, "day or its month first"),
        (("03/04/2020", "25-12-2020"), ["2020-12-25"], "day or its month first"),
        (("01-Jan", "02-Mar", "2/13"), ["2/13"], "spreadsheet turned into a date.* 1 more"),
        (("9.78044E+12", "17"), ["17"], "cut short"),
        (("3/14/77", "17"), ["17"], "no century"),
        (("31/02/2020", "17"), ["17"], "no day of the calendar"),
    ],
)
def test_an_unclear_cell_is_named_and_left_out(read, cells, kept, message):
    found = read(column("code", *cells))
    [skipped] = found.skipped
    assert values(found, "code") == kept
    assert skipped.place.endswith("t.csv:2")
    assert re.search(message, skipped.reason)


@pytest.mark.parametrize("seed", range(20))
def test_numbers_come_back_in_any_convention(read, seed):
    chance = random.Random(seed)
    numbers = [chance.randrange(10 ** chance.randint(1, 8)) for _ in range(12)]
    group, mark = chance.choice([(",", "."), (".", ","), (" ", ","), ("'", ".")])
    separator = chance.choice(",;\t")
    rows = [
        f'Thing {at}{separator}"{f"{n:,}".replace(",", group)}"{separator}"2{mark}5"' for at, n in enumerate(numbers)
    ]
    found = read("\n".join([separator.join(["name", "size", "share"]), *rows]))
    assert values(found, "size") == list(map(str, numbers))


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("genre", ("Crime, Drama", "Action, Crime"), ["Crime", "Drama", "Action", "Crime"]),
        ("languages", ("Dutch,Frisian", "Welsh"), ["Dutch", "Frisian", "Welsh"]),
        ("founder", ("Ann Lee, Bo Chen, Jr. and Cy Vik", "Di Ek"), ["Ann Lee", "Bo Chen, Jr.", "Cy Vik", "Di Ek"]),
        ("tags", ("['red', 'green']", "[]"), ["red", "green"]),
        ("country", ("France/Italy", "Peru"), ["France", "Italy", "Peru"]),
        ("notes", ("a; b", "c|d"), ["a", "b", "c", "d"]),
        *(
            (heading, cells, list(cells))
            for heading, cells in [
                ("born", ("Paris, France", "Lyon, France", "France")),
                ("offices", ("Paris, France", "Salem, Oregon")),
                ("directors", ("Doe, Jane", "James, Henry", "Lee, James")),
                ("owner", ("Acme, Inc.", "Beta Labs, Ltd")),
                ("notes", ("It rained for most of the day, and the match was put off until the spring.",)),
            ]
        ),
    ],
)
def test_lists(read, heading, cells, expected):
    assert values(read(column(heading, *cells)), heading) == expected


@pytest.mark.parametrize(
    ("heading", "fact"),
    [
        ("height (m)", "height|5.5 m"),
        ("area_km2", "area|5.5 km2"),
        ("revenue ($m)", "revenue|5.5 million USD"),
        ("population (in millions)", "population|5.5 million"),
        ("population (urban)", "population-urban|5.5"),
        ("population 2020", "population|5.5|at=2020"),
        ("temp_min", "temp-min|5.5"),
        ("revenue_m", "revenue-m|5.5"),
    ],
)
def test_headings(read, heading, fact):
    assert said(read(column(heading, "5.5"))) == [f"Thing 0|{fact}"]


@pytest.mark.parametrize(
    ("table", "entities"),
    [
        ("rank,poster,Film_Title,director\n1,http://example.org/a.jpg,Tide,Ann Lee\n2,http://example.org/b.jpg,Ebb,Bo Chen", ["Tide", "Ebb"]),
        ("code,country,capital\nAA,Alba,Ulm\nBB,Borea,Porto", ["Alba", "Borea"]),
        ("company,ceo\nAcme,Ann Lee\nAcme,Bo Chen\nBeta,Cy Vik", ["Acme", "Beta"]),
        ("winner,award,country\nAnn Lee,Tide Prize,France\nBo Ray,Ebb Medal,Chile", ["Ann Lee", "Bo Ray"]),
        ("year,category,award,winner,country\n1990,Verse,Tide,Ann Lee,Peru\n1991,Drama,Tide,Bo Ray,Chile\n1995,Drama,Ebb,Ann Lee,Peru", ["Ann Lee", "Bo Ray"]),
        ("rank,player,team,country\n1,Ann Lee,Lions,France\n2,Bo Ray,Bears,Chile", ["Ann Lee", "Bo Ray"]),
        ("season,champion,runner-up\n2018,Lions,Bears\n2019,Wolves,Lions", ["Lions", "Wolves"]),
        ("make,model,doors\nAcme,Sprite,3\nAcme,Titan,5\nBolt,Dart,5", ["Sprite", "Titan", "Dart"]),
        ("flight,from,to\nZX100,Lyon,Graz\nZX200,Oslo,Rome", ["ZX100", "ZX200"]),
        ("album,artist,label\nTide,Ann Lee,Acme\nEbb,Bo Ray,Beta", ["Tide", "Ebb"]),
        ("employee,title,age\nAnn Lee,Clerk,30\nBo Ray,Cook,40", ["Ann Lee", "Bo Ray"]),
        ("author,title,pages\nAnn Lee,Tide,30\nBo Ray,Ebb,40", ["Tide", "Ebb"]),
        ("country,city,population\nPeru,Ulm,5\nPeru,Porto,6\nChile,Graz,7", ["Ulm", "Porto", "Graz"]),
        ("city,state,population\nSalem,Ohio,5\nSalem,Utah,6\nUlm,Iowa,7", ["Salem", "Salem", "Ulm"]),
        (",mpg,kind\nAlto,21,van\nBora,22,van", ["Alto", "Bora"]),
        ("title,first_name,last_name,age\nDr,Ann,Lee,40\nMr,Bo,Chen,50", ["Ann Lee", "Bo Chen"]),
        ("first_name,last_name,full_name,age\nJo,Ek,Jo Ek,40\nJo,Ek,Jo Q. Ek,50", ["Jo Ek", "Jo Q. Ek"]),
        ("title,year\nUnknown,2011\nTide,2012", ["Unknown", "Tide"]),
    ],
)  # fmt: skip
def test_the_entity_is_guessed_and_named(read, table, entities):
    found = read(table)
    assert [entity.name for entity in found.entities] == entities
    assert ["was taken for the entity" in remark for remark in found.remarks] == [True]


@pytest.mark.parametrize(
    ("table", "count"),
    [
        ("title,year,director\nTide,1990,Ann Lee\nTide,2015,Bo Chen\nEbb,2001,Cy Vik", 3),
        ("name,born,prize,year\nJo Ek,1900,Tide Prize,1950\nJo Ek,1960,Ebb Prize,1999", 2),
        ("name,born,prize,year\nJo Ek,1900,Tide Prize,1950\nJo Ek,1900,Ebb Prize,1960", 1),
        ("name,released\nTide,1990\nTide,2015\nTIDE,2020", 3),
        ("name,ID,age\nAnn Lee,Passport,1\nBo Chen,Passport,2\nCy Vik,Card,3", 3),
        ("name,country\nLong River,Peru\nLong River,Chile\nShort River,Peru", 2),
        ("name,founded,ceo,source\nAcme,1990,Ann Lee,a\nAcme,1991,Bo Chen,b", 1),
        ("row_id,player_id,name,team\n1,7,Jo Ek,Ulm\n2,7,Jo Ek,Porto\n3,8,Al Vik,Ulm", 2),
    ],
)
def test_namesakes(read, table, count):
    assert read(table).entity_count == count


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "year,category,prize,full_name,birth_city\n1903,Optics,Tide Prize 1903,Ann Lee,Ulm\n1911,Botany,Tide Prize 1911,Ann Lee,Ulm",
            ["Ann Lee|prize|Tide Prize|at=1903|category=Optics", "Ann Lee|birth-place|Ulm", "Ann Lee|prize|Tide Prize|at=1911|category=Botany"],
        ),
        (
            "company,ceo,from,to,founded\nAcme,Ann Lee,2000,2014-02-04,1975\nAcme,Bo Chen,Feb 2014,present,1975",
            ["Acme|ceo|Ann Lee|start=2000|end=2014-02-04", "Acme|founded|1975", "Acme|ceo|Bo Chen|start=2014-02"],
        ),
        ("mayor,term,party\nAnn Lee,1998–02,Greens", ["Ann Lee|office|Mayor|start=1998|end=2002", "Ann Lee|term|1998–02", "Ann Lee|party|Greens"]),
        ("name,position,start,end\nAnn Lee,Dean,1990,?\nBo Chen,Chair,1991,1992", ["Ann Lee|position|Dean|start=1990|end=unknown", "Ann Lee|start|1990", "Bo Chen|position|Chair|start=1991|end=1992", "Bo Chen|start|1991", "Bo Chen|end|1992"]),
        ("town,year,population,state\nUlm,2000,5,Ohio\nUlm,2010,7,Ohio", ["Ulm|population|5|at=2000", "Ulm|state|Ohio", "Ulm|population|7|at=2010"]),
        ("name,start,end,winner\nTide Cup,1990,1991,Ulm", ["Tide Cup|start|1990", "Tide Cup|end|1991", "Tide Cup|winner|Ulm"]),
        ("subject,predicate,object,start,end\nAcme,ceo,Ann Lee,2000,2014", ["Acme|ceo|Ann Lee|start=2000|end=2014"]),
        ("name,Star1,Star2\nTide,Ann Lee,Bo Chen", ["Tide|star|Ann Lee", "Tide|star|Bo Chen"]),
        ('name,iso,borders\nAlba,ALA,"BOR,CYR"\nBorea,BOR,ALA\nCyra,CYR,', ["Alba|iso|ALA", "Alba|borders|Borea", "Alba|borders|Cyra", "Borea|iso|BOR", "Borea|borders|Alba", "Cyra|iso|CYR"]),
        ("id,name,manager_id,office_id\n1,Ann Lee,,2\n2,Bo Chen,1,1", ["Ann Lee|office-id|2", "Bo Chen|manager|Ann Lee", "Bo Chen|office-id|1"]),
        ("name,other names\nAlba,Borea; Albion\nBorea,North", ["Alba|altLabel|Albion", "Borea|altLabel|North"]),
        ('name,age\n"Doe, Jane",40', ["Doe, Jane|altLabel|Jane Doe", "Doe, Jane|age|40"]),
        ("name,height\n,[m]\nAlba,2\nBorea,3\nTotal,5", ["Alba|height|2 m", "Borea|height|3 m"]),
        ("company,ceo,start,end\nAcme,Ann Lee,36954,41968", ["Acme|ceo|Ann Lee|start=2001-03-04|end=2014-11-25", "Acme|start|2001-03-04", "Acme|end|2014-11-25"]),
        ('company,ceo,start date,end date\nAcme,Ann Lee,"2,001","2,011"', ["Acme|ceo|Ann Lee|start=2001|end=2011"]),
        ("name,leader,start date\nTide Dam,Ann Lee,2001", ["Tide Dam|leader|Ann Lee|start=2001", "Tide Dam|start-date|2001"]),
        ("name,leader,budget,start,end\nDam,Ann Lee,5,2001,2004", ["Dam|leader|Ann Lee", "Dam|budget|5", "Dam|start|2001", "Dam|end|2004"]),
        ("id,name,children,parent\n1,Ann Lee,2,\n2,Bo Ray,1,1", ["Ann Lee|children|2", "Bo Ray|children|1", "Bo Ray|parent|Ann Lee"]),
        ('Town,Population[1],Height[m],part\nAlden[a] †,"1,204[2][note 3]",5,row[1]', ["Alden|population|1204", "Alden|height|5 m", "Alden|part|row[1]"]),
        ("Acme,country code,NA\nAcme,founder,NA\nAcme,ceo,Ann Lee", ["Acme|country-code|NA", "Acme|ceo|Ann Lee"]),
        ("name,owner\nSalt &amp; Sea,Ek &amp; Vik", ["Salt & Sea|owner|Ek & Vik"]),
    ],
)  # fmt: skip
def test_facts_of_rows(read, table, expected):
    assert said(read(table)) == expected


def test_identifiers_are_kept_in_one_spelling(space):
    table = "name,ORCID iD,DOI,wikidata_id,employer_wikidata\nAnn Lee,https://orcid.org/0000-0002-1825-009x,https://doi.org/10.99999/AB,Q99999999999,Q7"
    space.load(space.write(table, "t.csv"))
    query = """ASK { GRAPH ?g { ?s <urn:kg-verify:vocab#orcid> "0000-0002-1825-009X" ; <urn:kg-verify:property:doi> "10.99999/ab" ;
        <http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q99999999999>
        FILTER NOT EXISTS { ?s ?p <http://www.wikidata.org/entity/Q7> } } }"""
    assert "true" in cli("sparql", "--graph", space.graph, query).stdout.lower()


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("Yes", "No"), ("true", "false")])
def test_a_no_refutes_a_claim(space, yes, no):
    space.load(space.write(f"name,landlocked,titles\nAlba,{no},0\nBorea,{yes},1\n", "t.csv"))
    claims = "Alba is landlocked.", "Borea is landlocked.", "Borea has 1 title."
    assert verdicts(space, *claims) == ["refuted", "supported", "supported"]


def test_two_tables_may_count_their_rows_from_one(space):
    space.write("id,name,founded\n1,Acme,1990\n", "all/firms.csv")
    space.write("id,name,founded\n1,Ulm,1850\n", "all/towns.csv")
    space.load(space.folder / "all")
    assert verdicts(space, "Acme was founded in 1850.") == ["refuted"]


ACME, BETA = {"name": "Acme", "staff": 1.008}, {"name": "Beta", "staff": 7}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([ACME, BETA]),
        json.dumps({"count": 2, "data": {"firms": [ACME, BETA]}}, indent=1),
        json.dumps({"Acme": {"staff": 1.008}, "Beta": {"staff": 7}}),
        json.dumps({"features": [{"properties": ACME}, {"properties": BETA}]}),
        json.dumps([["name", "staff"], ["Acme", 1.008], ["Beta", 7]]),
        json.dumps({"columns": ["name", "staff"], "data": [["Acme", 1.008], ["Beta", 7]]}),
        json.dumps({"name": ["Acme", "Beta"], "staff": [1.008, 7]}),
        json.dumps([{"Acme": {"staff": 1.008}}, {"Beta": {"staff": 7}}]),
        json.dumps({"meta": {"title": "Firms", "count": 2}, "firms": [ACME, BETA]}),
        json.dumps([{"page": 1}, [ACME, BETA]]),
        f"{json.dumps(ACME)}\r\n\r\n{json.dumps(BETA)}\r\n",
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_shapes_of_json(read, content, packed):
    found = read(gzip.compress(content.encode()), "t.json.gz") if packed else read(content, "t.json")
    assert said(found) == ["Acme|staff|1.008", "Beta|staff|7"]


def test_nested_json(read):
    person = {
        "name": "Ann Lee",
        "employer": {"name": "Acme", "city": "Ulm"},
        "height": {"value": 1.7, "unit": "m"},
        "languages": ["Welsh", "Old Norse, West"],
        "children": [{"name": "Bo Lee", "born": 1990}],
        "awards": [{"prize": "Tide Prize", "year": 2001}],
        "spouse": None,
    }
    assert said(read(json.dumps([person]), "t.json")) == [
        "Ann Lee|employer|Acme",
        "Ann Lee|employer-city|Ulm",
        "Ann Lee|height|1.7 m",
        "Ann Lee|languages|Welsh",
        "Ann Lee|languages|Old Norse, West",
        "Ann Lee|children|Bo Lee",
        "Ann Lee|prize|Tide Prize|at=2001",
        "Bo Lee|born|1990",
        "Acme|city|Ulm",
    ]


def test_nested_objects_answer_claims(space):
    founder = {"name": "Ann Lee", "birthPlace": "Oslo", "startDate": "1990"}
    firm = {"name": "Acme", "founder": founder, "headquarters": {"city": "Lyon", "country": "France"}}
    space.load(space.write(json.dumps([firm]), "t.json"))
    claims = "Acme is headquartered in Lyon.", "Ann Lee was born in Oslo.", "Ann Lee started in 1980."
    assert verdicts(space, *claims) == ["supported", "supported", "unknown"]


def test_a_leading_code_is_also_a_name(space):
    space.load(space.write("code,country,capital\nALB,Alba,Ulm\nBOR,Borea,Porto", "t.csv"))
    assert verdicts(space, "The capital of ALB is Ulm.", "The code of Alba is ALB.") == ["supported", "supported"]


@pytest.mark.parametrize(
    "table",
    [
        "name;weight (kg)\nAnvil;1.250\nNut;0",
        "name;weight (kg)\nAnvil;1,250\nNut;0",
        "name\tweight\nAnvil\t1.250\nNut\t340",
        "name,employees\nAcme,12.500\nBeta,340",
    ],
)
def test_a_separator_alone_does_not_settle_a_number(read, table):
    found = read(table)
    assert found.fact_count == 1
    assert "may have decimals or thousands" in found.skipped[0].reason


INDICATORS = """Country Name,Country Code,Indicator Name,Indicator Code,2019,2020
Alba,ALB,"Population, total",P.T,1064,1065
Alba,ALB,Area (km2),A.K,,180
"""


def test_a_column_for_each_year(space, read):
    space.load(space.write(INDICATORS, "t.csv"))
    claims = "Alba had a population of 1,065 in 2020.", "Alba had a population of 1,065 in 2019."
    assert verdicts(space, *claims) == ["supported", "refuted"]
    found = read(INDICATORS)
    assert "Alba|area|180 km2|at=2020" in said(found)
    assert said(read(INDICATORS, mapping=found.mapping)) == said(found)


def test_years_of_no_known_measure_ask_for_a_mapping(read):
    table = "name,2019\nAlba,5"
    assert "A mapping is needed" in read(table).remarks[0]
    mapped = read(table, mapping='columns.2019.relation = "population"')
    assert (said(mapped), mapped.remarks) == (["Alba|population|5|at=2019"], [])


def test_bad_json_rows_are_located(read):
    lines = read(f'{json.dumps(ACME)}\n{{"name": oops\n{{"staff": 3}}\n{json.dumps(BETA)}', "t.jsonl")
    listed = read(f'[\n{json.dumps(ACME)},\n{{\n"staff": 3}}]', "t.json")
    assert [one.place.rpartition(":")[2] for one in lines.skipped + listed.skipped] == ["2", "3", "3"]
    assert lines.entity_count == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", '{"message": "Not Found", "documentation_url": "x"}', "neither records"),
        ("t.json", '{"errors": [{"title": "Too many requests", "detail": "Wait"}]}', "failed download"),
        ("t.csv", '{"status": "error", "name": "Timeout", "message": "a, b"}', "failed download"),
        ("t.json", '[{"name": "Acme", "staff": 3},\n{"name": "Be', "t.json:2: not valid JSON"),
        ("t.json", '[{"title": "Tides", "authors": "Ann Lee", "venue": "ICSE"}]', "records in no known form"),
        ("t.json", "[" * 5000, "nested more than"),
        ("t.csv", "name,founded\n", "no facts"),
        ("t.csv", "name,founded\nAcme,TBD\n", "no facts"),
        ("t.csv", "5.1,3.5,setosa\n4.9,3.0,setosa\n", "Add a header"),
        ("t.csv", "x,y\n1,2\n1,3\n1,4\n", "names its rows"),
        ("t.ttl", "@prefix a: <http://example.org/> .", "no facts"),
    ],
)
def test_a_file_without_facts_fails_the_load(space, name, content, message):
    with pytest.raises(KgVerifyError, match=message):
        space.load(space.write(content, name))


GERMAN = "Notiz,Chef,Firma,Von,Bis,Umsatz\nalt,Ann Lee,Acme,03/04/2001,01/02/2010,1.250\n"


def test_the_documented_mapping(read):
    mapping = re.search(r"```toml\n(.*?)```", (ROOT / "docs/tables.md").read_text(encoding="utf-8"), re.S)[1]
    found = read(GERMAN, mapping=mapping)
    assert said(found) == ["Acme|ceo|Ann Lee|start=2001-04-03|end=2010-02-01", "Acme|revenue|1250 million EUR"]
    assert found.remarks == []


def test_a_mapping_switches_guesses_off(read):
    table = 'name,source,tags,when\nAcme,Ulm,"a,b",3/4/77'
    mapping = 'source = ""\ndates = "%m/%d/%y"\ncolumns.tags.separator = ""'
    assert said(read(table, mapping=mapping)) == ["Acme|source|Ulm", "Acme|tags|a,b", "Acme|when|1977-03-04"]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ('subject = "Firm"', "names a column “Firm”, but the columns are “Notiz”"),
        ('subjekt = "Firma"', "`subjekt`: there is no such key"),
        ('dates = "dmy"', "day first"),
        ("subject = ", "mapping.toml"),
        ('predicate = "Chef"', "both `predicate` and `object`"),
        ('[tables.other]\nsubject = "Firma"\n[columns.Nope]\nunit = "m"', "“Nope”"),
    ],
)
def test_a_wrong_mapping_is_explained(read, mapping, message):
    with pytest.raises(KgVerifyError, match=message):
        read(GERMAN, mapping=mapping)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'year,"the ""prize""",category,who\n1903,"Tide\n[x]",Optics,Ann Lee\n1911,Ebb,Botany,Ann Lee'),
        ("t.json", json.dumps({"firms": [ACME, BETA], "towns": [{"town": "Ulm", "area_km2": 5}]})),
    ],
)
def test_a_preview_writes_nothing_and_is_a_mapping(space, read, name, content):
    printed = cli("load", "--preview", "--graph", space.graph, space.write(content, name)).stdout
    assert "Nothing was written" in printed
    assert not space.graph.exists()
    assert said(read(content, name, mapping=printed)) == said(read(content, name))


def test_a_preview_of_rdf(read):
    found = read("<http://example.org/Acme> <http://example.org/founder> <http://example.org/Ann_Lee> .", "t.nt")
    assert (said(found), found.mapping) == (["Acme|founder|Ann Lee"], "")


def test_another_mapping_loads_the_file_again(space):
    table = space.write("name,size\nAcme,5\n", "t.csv")
    for relation in ("population", "employees"):
        space.load(table, mapping=str(space.write(f'columns.size.relation = "{relation}"', "mapping.toml")))
    assert verdicts(space, "Acme has 5 employees.", "Acme has a population of 5.") == ["supported", "unknown"]


@pytest.mark.parametrize("header", ["row_id,src,ferry,departs,arrives", "row_id,deck,ferry,departs,arrives"])
def test_a_row_number_is_not_the_entity(space, header):
    rows = (f"{1000 + n},{n % 7},F-{n % 5}-OSL,7:1{n % 5} a.m.,8:{n:02} a.m.\n" for n in range(60))
    space.load(space.write(header + "\n" + "".join(rows), "ferries.csv"))
    with space.open() as graph:
        assert graph.why("F-3-OSL").entities[0].properties["departs"][0].value == "7:13 a.m."
