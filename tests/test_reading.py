"""Sentences as people write them: what is understood, and what must never be refuted or supported."""

import json
import random
import unicodedata

import pytest

from tests.conftest import CASES, Workspace

SUPPORTED = [
    "Notably, Ada Quill, the celebrated chemist, was born in Ulm.",
    "Believe it or not, **Ada Quill** (1879–1955) was a German chemist.",
    "Born in 1879 in Ulm, Germany, Ada Quill won the 1921 Orrin Prize.",
    "Ada Quill (born March 14, 1879, Ulm; died April 18, 1955) was a chemist.",
    "The Ulm-born Ada Quill died in New Jersey.",
    "Ada Quill was born in the 1870s.",
    "Ada Quill is a native of Ulm.",
    "Ulm is where Ada Quill was born.",
    "It was Ada Quill who founded Vexa.",
    "Ada Quill died at 76.",
    "Ada Quill was 76 years old when she died.",
    "Bo Renn lived to be 77.",
    "Ada Quill was born in Ulm and Bo Renn in Oslo.",
    "Ada Quill and Bo Renn were born in Ulm and Oslo, respectively.",
    "The capitals of Alba and Borea are Tolm and Skarn, respectively.",
    "Ada Quill and Cy Dunn were born in the same year.",
    "Ada Quill is six years older than Bo Renn.",
    "Ada Quill was born before Bo Renn.",
    "Alba is larger than Borea, but Borea has more inhabitants than Alba.",
    "Alba borders two countries.",
    "Alba shares a border with Borea.",
    "Alba has Tolm as its capital, and uses the US dollar.",
    "About 520,000 people live in Alba.",
    "The capital of Alba is Tolm, and its area is 4,300 km².",
    "The capital of Ukraine is Kiev.",
    "Dag Holm led the government of Alba from 1998 to 2005.",
    "The head of Alba's government in 2000 was born in Borea's capital.",
    "Oxo supplies Vexa.",
    "Ada Quill's birthday is on 14 March 1879.",
    "Ada Quill was born in Ulm, not Oslo.",
    "The capital of Alba is not Skarn but Tolm.",
    "Alba and Borea share a border.",
    "Alba's population exceeds 500,000.",
    "Salt Harbour scores 8.1 on IMDb.",
    "Bo Renn was born later than Ada Quill.",
    "Vexa is a German company.",
    "Zelpra is a statin, and its maximum daily dose is 80 mg.",
    "Ada Quill is the mother of Ida Quill.",
    "Oxo was founded by Clara and Henry Bixby.",
    "## Ada Quill: Life and Work\n- **Born:** 1879",
    "Vexa has between 10,000 and 15,000 employees.",
    "Vexa was founded by Ada Quill. She was born in Ulm. It is based in Tolm.",
    "The 105-minute film Salt Harbour (1931) has an IMDb score of 8.1.",
    "Salt Harbour runs for an hour and 45 minutes.",
    "Zorium, symbol Zo, has the atomic number 118 and a melting point of 900 K.",
    "Salt Harbour has an IMDb score of 8.1/10.",
    "Salt Harbour is rated 8.1 out of 10.",
    "By area, Alba is larger than Borea.",
    "Zorium (Zo) has the atomic number 118.",
    "The company whose founder is Ada Quill is based in Tolm.",
    "If you like trivia, Ada Quill was born in Ulm.",
    "Zorium has a melting point of 900 K. Vexa is based in Tolm.",
    "Zelpra has a maximum daily dose of up to 80 mg.",
    "Salt Harbour is a film by Cy Dunn.",
    "Alba has an area of 4,300 km² (1,660 sq mi).",
    "Alba's population is a whopping 520,000.",
    "Zorium: symbol Zo, atomic number 118",
    "Ada Quill was born six years before Bo Renn.",
    "Salt Harbour, a Cy Dunn film, was released in 1931.",
    "Who founded Vexa? Ada Quill founded it.",
    "## Ada Quill\n- **Born:** 14 March 1879, Ulm\n- **Occupation:** chemist",
]
REFUTED = [
    "Sadly, the legendary Ada Quill was born in Oslo.",
    "Ada Quill (1869–1955) was a chemist.",
    "Ada Quill, who juggled teapots, was born in 1880.",
    "Ada Quill was born in 1880, and may have been a pilot.",
    "Ada Quill died at the age of 62.",
    "Ada Quill and Bo Renn were born in Oslo and Ulm, respectively.",
    "Bo Renn is older than Ada Quill.",
    "Borea covers more land than Alba.",
    "Alba has just one neighbour.",
    "Alba has its capital at Skarn.",
    "Dag Holm became Alba's head of government in 1994.",
    "The founder of Vexa was born in the capital of Borea.",
    "The 1941 film Salt Harbour was directed by Cy Dunn.",
    "The symbol of the element zorium is Zr.",
    "Ada Quill won the Orrin Prize in 1931.",
    "Ada Quill did not found Vexa.",
    "Skarn, the capital of Alba, is a port.",
    "**Capital of Alba:** Skarn",
    "Ada Quill was not born in Oslo but in Bonn.",
    "Salt Harbour is rated 6.1 on IMDb.",
    "Salt Harbour is rated 6.1 out of 10.",
    "Vexa is based in Tolm. It has 500 employees.",
    "Zorium's symbol is A.",
    "Ada Quill was born twenty years before Bo Renn.",
    "Bo Renn has scored over 50 goals.",
    "## Ada Quill\n- **Born:** 1879\n\n## Bo Renn\n- **Born:** 1879",
]
# Each may be true although the graph has something else, or says more than the graph does.
OPEN = [
    "It is a myth that Ada Quill was born in Oslo.",
    "It is a myth that Ada Quill was born in Ulm.",
    "Many people think that Skarn is the capital of Alba.",
    "Some say Ada Quill was born in Oslo.",
    "Ada Quill was born in Oslo, but that is not true.",
    "The idea that Ada Quill was born in Oslo is old.",
    "Vexa has yet to be founded.",
    "Vexa has 500 employees in Poland.",
    "In Poland, Vexa has 500 employees.",
    "Vexa has 500 part-time employees.",
    "Alba has 90,000 inhabitants under 18.",
    "Ada Quill and Bo Renn were born in Oslo and Ulm.",
    "Ida Quill is the daughter of Ada Quill.",
    "Bo Renn is the vice president of Vexa.",
    "Skarn is the financial capital of Alba.",
    "Skarn is near the capital of Alba.",
    "The capital of Alba is beautiful.",
    "Martin Vale Sr. was born in 1899.",
    "Ada Quill's father was born in Oslo.",
    "Ada Quill was born in March.",
    "Ada Quill died in her sleep.",
    "Ada Quill died at the Grand Hotel.",
    "Ada Quill died of a fall in Oslo.",
    "After moving to Oslo in 1891, Ada Quill died in 1955.",
    "Ada Quill did not win the Orrin Prize until 1921.",
    "Ada Quill did not win the Orrin Prize for her pills.",
    "Salt Harbour was released in Japan in 1935.",
    "The novel Salt Harbour was published in 1928.",
    "The novel Salt Harbour was published in 1931.",
    "Alba has a border with Tolm.",
    "Vexa supplies Oxo.",
    "Bo Renn has scored 12 own goals.",
    "Vexa hired 500 employees.",
    "The company is based in Tolm.",
    "Cy Dunn was the director.",
    "Vexa has a founder who is not Ada Quill.",
    "Bo Renn scored 3 goals last season.",
    "The maximum daily dose of Zelpra for children is 20 mg.",
    "Vexa hired 12,000 employees.",
    "Salt Harbour was published in English in 1935.",
    "Alba is the largest country in the world.",
    "Spouse: Bo Renn",
    "Vexa moved from Tolm.",
    "Vexa's investors were born in Ulm.",
    "Ada Quill (1921–1930) was a chemist.",
    "Ada Quill (1905–1955) was a chemist.",
    "Salt Harbour is rated 4 out of 5.",
    "Salt Harbour scores 81/100.",
    "Salt Harbour scores 6.1 on Filmly.",
    "Alba — Former capital: Skarn",
    "Old capital of Alba: Skarn",
    "Alba and Borea together have 9,000,000 inhabitants.",
    "Including tourists, Alba has 900,000 inhabitants.",
    "With its islands, Alba has an area of 5,300 km².",
    "The restored Salt Harbour was released in 1990.",
    "Bo Renn directed the original Salt Harbour.",
    "Salt Harbour is a remake of Low Water, a 1920 film.",
    "Ada Quill shared the Orrin Prize.",
    "Zelpra has a maximum daily dose of up to 200 mg.",
    "Ada Quill met Bo Renn. He was born in 1885.",
    "Ada Quill had an assistant. She was born in 1901.",
    "Salt Harbour was released again in 1950.",
    "Bo Renn's Salt Harbour was released in 1990.",
    "Salt Harbour is a 1965 song.",
    "Vexa has 700 employees who work from home.",
    "Vexa has a lab. The company was founded in 1990.",
    "Alba has no land borders.",
    "Ada Quill: born in Ulm, laureate in 1921.",
    "Ada Quill – born in Ulm, Orrin Prize in 1921",
    "Ada Quill is not a winner.",
    "Salt Harbour is a film by chemist Ada Quill.",
    "Salt Harbour (season 3) was released in 2017.",
    "Zorium has a mass number of 294.",
]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("reading"))
    space.load(CASES / "reading.ttl")
    with space.open() as opened:
        yield opened


def misjudged(graph, texts, verdict):
    return {text: found for text in texts if (found := graph.claim_whole(text).verdict) != verdict}


@pytest.mark.parametrize(("verdict", "texts"), [("supported", SUPPORTED), ("refuted", REFUTED), ("unknown", OPEN)])
def test_sentences(graph, verdict, texts):
    assert misjudged(graph, texts, verdict) == {}


def test_what_was_not_compared_is_listed(graph):
    claim = graph.claim_whole("Ada Quill, who juggled teapots, was born in Ulm during a thunderstorm.")
    assert (claim.verdict, claim.unchecked) == ("unknown", ["juggled teapots", "thunderstorm"])
    assert [part.object for part in claim.parts if part.verdict == "supported"] == ["Ulm"]


def test_words_after_a_fact_are_checked_against_its_qualifiers_and_its_source(space):
    prizes = "name,prize,year,motivation\nAda Quill,Orrin Prize,1921,for the discovery of zorium\n"
    space.load(space.write(prizes + "Bo Renn,Orrin Prize,1922,for his maps of the tides\n", "prizes.csv"))
    space.load(space.write("title,votes\nSalt Harbour,5200\nLow Water,310\n", "filmly_top.csv"))
    verdicts = {
        "Ada Quill won the Orrin Prize for her discovery of zorium.": "supported",
        "Ada Quill won the Orrin Prize for her maps of the tides.": "unknown",
        "Ada Quill won the Orrin Prize, and Bo Renn won it for the discovery of zorium.": "unknown",
        "Salt Harbour has 5,200 votes on Filmly.": "supported",
        "Salt Harbour has 310 votes on Filmly.": "refuted",
        "Salt Harbour has 310 votes on Cinebase.": "unknown",
    }
    with space.open() as opened:
        assert {text: opened.claim_whole(text).verdict for text in verdicts} == verdicts


def test_a_name_can_show_what_a_narrower_noun_says(space):
    facts = (
        "name,located in,member of,ingredient\nTolm,Norway,,\nSkarn,Marlby,,\nBo Renn,,Tide Party,\nFizzol,,,tomatoes\n"
    )
    space.load(space.write(facts, "things.csv"))
    with space.open() as opened:
        texts = [
            "The country of Tolm is Norway.",
            "Bo Renn's party is the Tide Party.",
            "Tomato is an ingredient of Fizzol.",
        ]
        assert misjudged(opened, texts, "supported") == {}
        assert misjudged(opened, ["The country of Skarn is Marlby."], "unknown") == {}


def test_a_table_of_terms_shows_who_followed_whom(space):
    terms = ["Ada Quill,1990-01-01,1994-05-01", "Bo Renn,1994-05-02,2002-01-01", "Cy Dunn,2002-01-01,2005-01-01"]
    space.load(
        space.write("\n".join(["name,start date,end date", *terms, "Dag Holm,2009-01-01,2012-01-01"]), "mayors.csv")
    )
    verdicts = {
        "Bo Renn succeeded Ada Quill as mayor.": "supported",
        "Cy Dunn succeeded Bo Renn in 2002.": "supported",
        "Cy Dunn's predecessor was Bo Renn.": "supported",
        "Ada Quill's successor was a mayor.": "supported",
        "Bo Renn was mayor for longer than Ada Quill.": "supported",
        "Cy Dunn served longer than Ada Quill.": "refuted",
        "Cy Dunn succeeded Ada Quill.": "refuted",
        "Cy Dunn succeeded Bo Renn in 1994.": "unknown",
        "Dag Holm succeeded Cy Dunn.": "unknown",
        "Ida Frost succeeded Ada Quill.": "unknown",
    }
    with space.open() as opened:
        assert {text: opened.claim_whole(text).verdict for text in verdicts} == verdicts


def test_a_complete_source_refutes_nothing_that_was_not_understood(space):
    space.load(CASES / "reading.ttl", complete=True)
    texts = [
        "Ada Quill admired Bo Renn.",
        "Ada Quill has a great sense of humour.",
        "Vexa is in trouble.",
        "Vexa was founded by accident.",
        "Ada Quill won many hearts.",
        "Alba is a lovely place to visit.",
    ]
    with space.open() as opened:
        assert misjudged(opened, texts, "unknown") == {}
        assert opened.claim_whole("Vexa was founded by Bo Renn.").verdict == "refuted"


def test_turns_of_phrase_change_no_verdict(graph):
    rng = random.Random(0)
    openings = ["Interestingly, ", "Fun fact: ", "Of course, ", "As you may know, ", "It is worth noting that "]
    for verdict, texts in (("supported", SUPPORTED), ("refuted", REFUTED)):
        plain = [text for text in texts if text.startswith(("Ada", "Alba", "Bo", "Vexa"))]
        assert misjudged(graph, [rng.choice(openings) + text for text in plain], verdict) == {}


def test_shuffled_sentences_cost_no_row(graph):
    rng = random.Random(0)
    words = [word for text in (*SUPPORTED, *REFUTED, *OPEN) for word in text.split()] + list("(),:;—")
    for _ in range(600):
        text = " ".join(rng.choices(words, k=rng.randrange(2, 20)))
        assert not graph.claim_whole(text).problem, text


def test_an_office_has_its_place_and_dates_nothing_else(space):
    table = """name,office,term start,term end,party,birthplace,death date
Ada Quill,Mayor of Tolm,1990-01-01,1994-05-01,Tide Party,Skarn,2010-03-01
Bo Renn,Mayor of Tolm,1994-05-01,2002-01-01,Salt Party,Ulm,
Bo Renn,Governor of Alba,2003-01-10,2011-01-10,Salt Party,Ulm,
Cy Dunn,Mayor of Tolm,2002-01-01,2006-01-01,Tide Party,Ulm,
"""
    space.load(space.write(table, "holders.csv"))
    verdicts = {
        "Ada Quill was Mayor of Tolm from 1990 to 1994.": "supported",
        "In 1992, the mayor of Tolm was Ada Quill.": "supported",
        "Bo Renn took office as Governor of Alba in 2003.": "supported",
        "Bo Renn was both Mayor of Tolm and Governor of Alba.": "supported",
        "Bo Renn succeeded Ada Quill as Mayor of Tolm.": "supported",
        "Ada Quill is dead.": "supported",
        "Ada Quill was elected Mayor of Tolm.": "unknown",
        "Ada Quill is still alive.": "refuted",
        "Ada Quill was Mayor of Tolm from 1991 to 1999.": "refuted",
        "Bo Renn stepped down as Governor of Alba in 2008.": "refuted",
        "Cy Dunn succeeded Ada Quill as mayor.": "refuted",
        "Cy Dunn succeeded Ada Quill as party chairman.": "unknown",
        "Ada Quill was Mayor of Skarn.": "unknown",
        "Skarn mayor Ada Quill died in 2010.": "unknown",
        "Ada Quill joined the Tide Party in 1970.": "unknown",
        "Ada Quill joined the Tide Party in 1990.": "unknown",
        "Bo Renn was elected Governor of Alba in November 2002.": "unknown",
        "Bo Renn is alive.": "unknown",
    }
    with space.open() as opened:
        assert {text: opened.claim_whole(text).verdict for text in verdicts} == verdicts


def test_a_role_is_not_placed_by_a_school_and_picks_among_namesakes(space):
    people = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Ida_Frost :occupation :engineer ; :almaMater :Kell_College ; :employer :Vexa .
:a rdfs:label "Ola Vik" ; :occupation :painter ; :birthDate "1948-02-01" .
:b rdfs:label "Ola Vik" ; :occupation :lawyer ; :birthDate "1982-06-01" .
:Vexa :revenue "€540 million" ; :titles 7 . :Oxo :titles 2 .
"""
    space.load(space.write(people, "people.ttl"))
    verdicts = {
        "Ida Frost is an engineer at Vexa.": "supported",
        "Vexa has more titles than Oxo.": "supported",
        "Ola Vik was born in 1995.": "refuted",
        "Ida Frost is an engineer at Kell College.": "unknown",
        "Ola Vik, the footballer, was born in 1995.": "unknown",
        "Vexa earns €120 million in broadcasting revenue.": "unknown",
    }
    with space.open() as opened:
        assert {text: opened.claim_whole(text).verdict for text in verdicts} == verdicts


def test_decomposed_accents_and_colour_codes_change_no_verdict(space):
    space.load(space.write("name,birthplace\nInés Käll,Zürich\n", "people.csv"))
    text = "Inés Käll was born in Zürich."
    with space.open() as opened:
        assert misjudged(opened, [unicodedata.normalize("NFD", text), f"\x1b[32m{text}\x1b[0m"], "supported") == {}


def test_a_row_for_each_year_gives_no_start_end_or_count_of_terms(space):
    years = [("2021", "Ada Quill", 88), ("2022", "Bo Renn", 104), ("2023", "Bo Renn", 126)]
    rows = [f"{firm},{year},{ceo},{revenue}" for firm in ("Vexa", "Oxo") for year, ceo, revenue in years]
    space.load(space.write("\n".join(["company,year,ceo,revenue ($m)", *rows]), "firms.csv"))
    verdicts = {
        "Bo Renn was the CEO of Vexa in 2023.": "supported",
        "Ada Quill is a former CEO of Vexa.": "supported",
        "Vexa's 2022 revenue was $104 million.": "supported",
        "In 2022, Vexa reported revenue of $126 million.": "refuted",
        "Bo Renn became the CEO of Vexa in 2023.": "unknown",
        "Bo Renn stepped down as CEO of Vexa.": "unknown",
        "Bo Renn is a former CEO of Vexa.": "unknown",
        "Bo Renn was CEO of Vexa twice.": "unknown",
    }
    with space.open() as opened:
        assert {text: opened.claim_whole(text).verdict for text in verdicts} == verdicts


def test_a_relative_with_a_longer_name_bears_nothing_out(space):
    people = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Q1 rdfs:label "Ola Vik" ; :birthDate "1735-02-01" .
:Q2 rdfs:label "Ola Tobias Vik" ; skos:altLabel "Ola Vik" ; :birthDate "1767-06-01" .
:Q3 rdfs:label "Cyrus Dunn" ; skos:altLabel "Cyrus Martin Dunn" ; :birthDate "1970-06-01" .
"""
    space.load(space.write(people, "people.ttl"))
    with space.open() as opened:
        assert misjudged(opened, ["Ola Vik was born in 1767.", "Martin Dunn was born in 1970."], "unknown") == {}
        assert misjudged(opened, ["Ola Vik was born in 1735.", "Ola Tobias Vik was born in 1767."], "supported") == {}


def test_what_is_nested_in_a_row_is_said_of_its_own_thing(space):
    author = {"name": "Ada Quill", "born": "1903-06-25", "birthPlace": "Ulm"}
    books = [
        {"title": title, "author": author, "published": "1945", "award": "Orrin Prize"}
        for title in ("Low Water", "Neap")
    ]
    space.load(space.write(json.dumps(books), "books.json"))
    texts = ["Neap is set in Ulm.", "Neap was born in 1903.", "Neap is a 1946 Orrin Prize winner."]
    with space.open() as opened:
        assert misjudged(opened, ["Ada Quill was born in Ulm in 1903."], "supported") == {}
        assert misjudged(opened, texts, "unknown") == {}
        assert opened.claim_whole("A 3D version was published in 1945.").tally.startswith("0 of")


def test_members_without_times_may_have_left(space):
    space.load(space.write("name,member of\nAlba,Tide Union\nBorea,Tide Union\nCorva,Tide Union\n", "states.csv"))
    with space.open() as opened:
        assert misjudged(opened, ["The Tide Union has two member states.", "Alba is not a member."], "unknown") == {}
