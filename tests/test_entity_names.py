"""Which entities a name means, and when two names or places are the same or differ."""

import random

import pytest

import kg_verify
from kg_verify.link.entities import unlinked
from kg_verify.link.sameness import matches
from kg_verify.normalise import quantities
from kg_verify.resolve import places

PEOPLE = """name,birth date,birth place,code
Odo Karl Brennik,1901-03-14,Tolvik,Cl
"Mira Vessel, née Doran",1867-05-21,Tolvik,UA
Sir Ivo Conrad Mörting,1845-07-27,Aldmere,Quill
Piet Anton Maria Louis van der Hulsk,1850-07-27,Aldmere,x
Tessa Ruth Quill,1913-07-14,Aldmere,d
Ned Alan Quill,1950-01-20,Aldmere,y
Josephine Ada O'Marr,1931-01-15,Aldmere,w
Thomas (Tam) Edric van 't Veld,1932-01-15,Aldmere,v
Abel Lund Tarn Jr.,1929-01-15,Aldmere,z
"""
ENTITIES = """
@prefix ex: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
ex:Q1 rdfs:label "Tessa Quill" ; skos:altLabel "Quill" ; ex:birthDate "1913-07-14" .
ex:Q2 rdfs:label "Ned Quill" ; ex:birthDate "1921-02-20" .
ex:Q3 rdfs:label "Chile" ; skos:altLabel "CL" .
ex:Q4 rdfs:label "Ukraine" ; skos:altLabel "UA" .
ex:Q5 rdfs:label "Dataworks" ; skos:altLabel "d" .
ex:Q6 rdfs:label "Tolvik" ; ex:population 900 .
ex:Q7 rdfs:label "Tolvik Republic" ; skos:altLabel "Tolvik" .
ex:Q8 rdfs:label "Harwell College" .
ex:Q9 rdfs:label "Kyiv" .
ex:Q10 rdfs:label "oboe" .
ex:Q11 rdfs:label "The Long Tide" ; ex:releaseDate "1999-05-02" .
ex:Q12 rdfs:label "Marrow (2008 film)" .
ex:Q13 rdfs:label "Sigurd Hallmark VIII" .
ex:Q14 rdfs:label "Orrinland" ; a ex:Province .
ex:Q15 rdfs:label "Vessholm" ; ex:country ex:Q3 .
"""


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    for name, text in (("people.csv", PEOPLE), ("entities.ttl", ENTITIES)):
        (folder / name).write_text(text, encoding="utf-8")
        kg_verify.load(folder / name, graph=folder / "graph")
    with kg_verify.open_graph(folder / "graph") as graph:
        yield graph._claims.knowledge


@pytest.mark.parametrize(
    ("written", "name", "secure"),
    [
        ("Odo Brennik", "Odo Karl Brennik", True),
        ("Odo K. Brennik", "Odo Karl Brennik", True),
        ("O. K. Brennik", "Odo Karl Brennik", False),
        ("Karl Brennik", "Odo Karl Brennik", False),
        ("Brennik", "Odo Karl Brennik", False),
        ("Odo Karl Brenik", "Odo Karl Brennik", False),
        ("Mira Vessel", "Mira Vessel, née Doran", True),
        ("Ivo Moerting", "Sir Ivo Conrad Mörting", True),
        ("Piet van der Hulsk", "Piet Anton Maria Louis van der Hulsk", True),
        ("Tessa B. Quill", "Tessa Quill", False),
        ("Abel Tarn Jr.", "Abel Lund Tarn Jr.", True),
        ("Abel Tarn", "Abel Lund Tarn Jr.", False),
        ("Josephine O'Marr", "Josephine Ada O'Marr", True),
        ("Tam van 't Veld", "Thomas (Tam) Edric van 't Veld", False),
        ("Tom van 't Veld", "Thomas (Tam) Edric van 't Veld", False),
        ("Harwell", "Harwell College", False),
        ("Kiev", "Kyiv", True),
        ("oboes", "oboe", True),
        ("Long Tide", "The Long Tide", True),
        ("The Long Tide (1999 film)", "The Long Tide", False),
        ("Marrow", "Marrow (2008 film)", False),
    ],
)
def test_forms_of_a_name(knowledge, written, name, secure):
    [found] = knowledge.linker.candidates(written)
    assert (found.name, knowledge.linker.is_secure(written, found)) == (name, secure)
    assert knowledge.linker.known([written]) or written == "Odo Karl Brenik"


@pytest.mark.parametrize(
    "written",
    ["Abel Lund Tarn Sr.", "Sigurd Hallmark VII", "Odo Fritz Brennik", "Ada Brennik", "Joseph O'Marr", "Tolvik Hilton"],
)
def test_names_of_others(knowledge, written):
    assert not knowledge.linker.candidates(written) and not knowledge.linker.known([written])


@pytest.mark.parametrize("text", ["Odo Brennik (1901–1980)", "President Odo Brennik", "Odo Brennik, born in May"])
def test_a_name_does_not_take_in_what_is_said_beside_it(knowledge, text):
    assert not knowledge.linker.known([text])


def test_a_film_of_another_year_is_a_name_of_nothing_in_the_graph(knowledge):
    name = "The Long Tide (1956 film)"
    assert knowledge.linker.known([name]) and not knowledge.linker.candidates(name)


def test_a_table_name_joins_the_person_with_its_birthday(knowledge):
    linker = knowledge.linker
    assert linker.candidates("Tessa Ruth Quill") == linker.candidates("Tessa Quill")
    assert linker.candidates("Ned Alan Quill") != linker.candidates("Ned Quill")


def test_a_label_counts_before_an_alias(knowledge):
    assert len(knowledge.linker.candidates("Tolvik")[0].iris) == 2


@pytest.mark.parametrize("cell", ["Cl", "UA", "Quill", "d"])
def test_a_short_cell_is_not_whatever_has_it_as_an_alias(knowledge, cell):
    assert knowledge.linker.literal(cell).name == cell


def test_a_family_name_that_several_have_is_not_secure(knowledge):
    people = [one for one in knowledge.linker.candidates("Quill") if one.name != "Quill"]
    assert people[0].name == "Tessa Quill" and not any(knowledge.linker.is_secure("Quill", one) for one in people)


def _outcome(knowledge, claimed, relation, stated):
    goal = (*knowledge.linker.candidates(claimed), unlinked(claimed, quantities.parse(claimed)))[0]
    value, relation = knowledge.linker.literal(stated), knowledge.lexicon.relation(relation)
    same = matches(goal, value, relation)
    return None if same is False and relation.range == "Place" and not places.apart(knowledge, goal, value) else same


@pytest.mark.parametrize(
    ("claimed", "stated", "outcome"),
    [
        ("Vermont", "Burlington, VT", True),
        ("Vermont", "Burlington", None),
        ("Utah", "Burlington, VT", False),
        ("Germany", "Bremen, DE", None),
        ("the United States", "Austin, Texas", True),
        ("Europe", "Portugal", True),
        ("Europe", "Peru", False),
        ("Europe", "Turkey", None),
        ("Scotland", "Leeds, England", False),
        ("Scotland", "United Kingdom", None),
        ("the UK", "Wales", True),
        ("Silesia", "Aldmere", None),
        ("Orrinland", "Aldmere", None),
        ("Duchy of Orm", "Aldmere", None),
        ("Western Europe", "Aldmere", None),
        ("Aldmere", "St Olaf's Hospital", None),
        ("Poland", "Prussia (Poland)", True),
        ("Germany", "Prussia (Poland)", None),
        ("Ljubljana", "Laibach (Ljubljana)", True),
        ("Madras", "Chennai", True),
        ("St. Petersburg", "Leningrad", True),
        ("New York", "New York City", True),
        ("New York City", "New York", None),
        ("Queens", "New York", None),
        ("Queens", "New York City", None),
        ("New York", "Queens", True),
        ("Italy", "Italian Social Republic", None),
        ("London", "Hampstead", None),
        ("Tashkent", "Toshkent", None),
        ("the 1870s", "Aldmere", None),
        ("Lyon", "Aldmere", False),
        ("Peru", "Aldmere", None),
        ("Peru", "Vessholm", False),
        ("Vessholm", "Peru", False),
        ("Niger", "Nigeria", False),
        ("Virginia", "West Virginia", False),
        ("Southern Asia", "Northern Asia", False),
        ("South Asia", "Southern Asia", True),
        ("Central Europe", "Eastern Europe", None),
    ],
)
def test_places(knowledge, claimed, stated, outcome):
    assert _outcome(knowledge, claimed, "birth-place", stated) is outcome


@pytest.mark.parametrize(
    ("claimed", "relation", "stated", "outcome"),
    [
        ("the US dollar", "currency", "USD", True),
        ("the peso", "currency", "Mexican peso", True),
        ("the yen", "currency", "JPY", True),
        ("the euro", "currency", "CHF", False),
        ("the Swiss franc", "currency", "USD", False),
        ("Canadian dollar", "currency", "USD", False),
        ("Lucerne", "capital", "Bern", False),
        ("Ag", "abbreviation", "Au", False),
        ("Tide Prize", "award", "The Tide Prize in Physics", True),
        ("Tide Prizes", "award", "Tide Peace Prize", True),
        ("Tide Prize for Physics", "award", "The Tide Prize in Physics", True),
        ("Tide Prize in Chemistry", "award", "The Tide Prize in Physics", False),
        ("Tide Prize", "award", "Mock Tide Prize", None),
        ("Peace Prize", "award", "The Tide Peace Prize", True),
        ("Physics Prize", "award", "The Tide Prize in Physics", True),
        ("Peace Prize", "award", "The Tide Prize in Physics", False),
        ("around 300 °C", "melting point", "302.9", None),
        ("around 900 °C", "melting point", "302.9", False),
        ("4.2 million km²", "area", "4210000", True),
        ("4.2 million square miles", "area", "4210000", None),
        ("97 minutes", "runtime", "97", True),
        ("97 hours", "runtime", "97", None),
        ("610 m", "elevation", "610", True),
        ("610 km", "elevation", "610", None),
        ("610 feet", "elevation", "610", None),
        ("610 feet", "elevation in feet", "610", True),
        ("610 m", "length", "610", None),
        ("$6 million", "revenue", "6000000", True),
        ("€6 million", "revenue", "6000000", None),
        ("Tide Award for Best Actor", "award", "Tide Award for Best Supporting Actor", None),
        ("comedy", "genre", "romantic comedy", True),
        ("fiction", "genre", "science fiction", None),
        ("president", "office", "vice president", None),
        ("Leiden", "education", "Leiden University", True),
        ("Leiden University", "education", "University of Leiden", True),
        ("Leiden College", "education", "Leiden University", False),
        ("Democrat", "party", "Democratic", True),
        ("Republican Party", "party", "Republican", True),
        ("Una Marsh", "director", "Una Belle Marsh", True),
        ("Una Marsh Sr.", "director", "Una Marsh Jr.", False),
        ("Una Marsh", "discoverer", "unknown, before 3000 BC", None),
        ("International Tide Fund", "owner", "ITF", None),
    ],
)
def test_values(knowledge, claimed, relation, stated, outcome):
    assert _outcome(knowledge, claimed, relation, stated) is outcome


def test_a_town_does_not_refute_the_country_that_its_row_may_give(tmp_path):
    (tmp_path / "born.csv").write_text(
        "name,birth city,birth country\nUna Marsh,Radom (Poland),Russian Empire (Poland)\n"
    )
    kg_verify.load(tmp_path / "born.csv", graph=tmp_path / "graph")
    with kg_verify.open_graph(tmp_path / "graph") as graph:
        verdicts = [graph.claim_whole(f"Una Marsh was born in {place}.").verdict for place in ("Russia", "Peru")]
    assert verdicts == ["unknown", "refuted"]


def test_any_name_is_looked_up_and_is_never_apart_from_itself(knowledge):
    rng = random.Random(0)
    pieces = ["Odo", "Quill", "van", "Jr.", ",", "(", ")", "The", "of", "Prize", "North", "Europe", "NY", "é", "'", "."]
    for _ in range(400):
        name, other = (" ".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(2))
        knowledge.linker.known([name, other])
        _outcome(knowledge, name, "birth-place", other)
        assert matches(unlinked(name), unlinked(name), knowledge.lexicon.relation("location"))
