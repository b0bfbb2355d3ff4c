"""Statements held against facts: chains, comparisons, counts, times, and the queries that give their evidence."""

import io
import json
import random
import re
from collections import Counter
from itertools import product

import pyoxigraph
import pytest

from kg_verify import Statement
from tests.conftest import Workspace, dblp, paper
from tests.test_people import TIDAL
from tests.test_times import PREFIXES, YEAR, fact

PEOPLE = """name,sex,birth date,death date,birth place
Ada Rell,female,1901-06-10,1963-06-09,Tolm
Bo Lind,male,1915-02-01,1990-03-01,Varo
Cy Orr,,1915,1980,Tolm
Di Fox,female,1980-01-02,,Varo
"""
PRIZES = """name,prize,year
Ada Rell,Tide Prize in Physics,1930
Ada Rell,Tide Prize in Chemistry,1941
Bo Lind,Tide Prize in Chemistry,1930
Bo Lind,Tide Prize in Chemistry,1960
Cy Orr,Tide Prize in Physics,1920
Di Fox,Tide Prize in Physics,2010
"""
PRESIDENTS = """name,order,start,end
Eli Marsh,1,1950-03-04,1954-03-04
Fay Ito,2,1954-03-04,1966-01-10
Eli Marsh,3,1966-01-10,1970-01-10
Gil Ames,4,1970-01-10,1990-01-10
"""
NAMES = [
    "".join(parts).title() for parts in product(("bar", "cor", "dun", "fel", "gim"), ("ite", "ane", "ox", "ul", "ym"))
]
MINERALS = "name,symbol,lustre,hardness,landlocked,discoverer\n" + "".join(
    f"{name},{name[0]}{name[3]},{('Glassy', 'Dull', 'Pearly')[at % 3]},{at + 1}.5,{('yes', 'no')[at % 2]},Finder {name}\n"
    for at, name in enumerate(NAMES)
)
FILMS = "title,release date,director,star\n" + "".join(
    f"Film {name},{1950 + at},Ann {NAMES[at // 2]}son,Bob {name}berg\n" for at, name in enumerate(NAMES)
)
MUSEUMS = "name,director\n" + "".join(f"{name} Museum,Cy {name}ton\n" for name in NAMES)
# They lie in a ring.
LANDS = "name,borders\n" + "".join(
    f"{name}land,{NAMES[(at + step) % len(NAMES)]}land\n" for at, name in enumerate(NAMES) for step in (-1, 1)
)
MEDALS = "name,prize\nBarite Barite,Orb Medal for Art\n" + "".join(
    f"{first} {last},Orb Medal for {('Law', 'Art')[at % 2]}\n" for at, first in enumerate(NAMES) for last in NAMES[:5]
)
COUNTRIES = "name,region,subregion\nGhana,Africa,Western Africa\nTurkey,Asia,Western Asia\nUrals,Asia,\n"
FACTS = (
    PREFIXES
    + """
:Vexa :founder :Ada_Rell, :Bo_Lind . :Oxo :founder :Ada_Rell . :Oxo :employees 80 . :Vexa :employees 900 .
:Tolm :country :Norway . :Varo :country :Peru . :Ada_Rell :child :Di_Fox, :Cy_Orr, :Bo_Lind .
:Tolm :elevation "300 m" . :Varo :elevation "2 km" . :Tolm a :Town . :Varo a :Town .
:Bo_Lind :party :Democratic_Party .
:m1 rdfs:label "Sela" ; :capital :Tolm . :m2 rdfs:label "Sela Territory" ; <http://www.w3.org/2004/02/skos/core#altLabel> "Sela" .
:Bariteland :borders :Grey_Sea . :Jo_Bariteson :employer :Oxo . :Neon a :noble_gas .
:Ada_Rell :burialPlace :Hill_Cemetery . :Bo_Lind :burialPlace :Vale_Cemetery .
:j1 rdfs:label "Jo Park" ; :birthPlace :Tolm . :j2 rdfs:label "Jo Park" ; :employer :Oxo .
"""
    + fact(":Norway :memberOf :Sea_League", start="1973-01-01")
    + fact(":Tolm :population 5000", at="2018-12-31")
    + fact(":Peru :memberOf :Sea_League", start="1973-01-01")
    + fact(":Di_Fox :almaMater :Orrin_College", start=2001, end=2004)
)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("statements"))
    files = {"people.csv": PEOPLE, "prizes.csv": PRIZES, "norway_presidents.csv": PRESIDENTS, "minerals.csv": MINERALS}
    files |= {"a.csv": FILMS, "b.csv": MUSEUMS, "c.csv": LANDS, "d.csv": MEDALS, "e.csv": COUNTRIES}
    space.load(*(space.write(text, name) for name, text in (files | {"facts.ttl": FACTS}).items()))
    with space.open() as opened:
        yield opened


def said(subject, relation, value=None, **more):
    return {"subject": subject, "relation": relation, "object": value, **more}


def was(*terms, **more):
    return said(*terms, tense="past", **more)


def the(*terms, **more):
    return said(*terms, identifies=True, **more)


def compared(subject, relation, order, than, by="", precision="", value=None, **more):
    comparison = {"order": order, "than": than, "by": by, "precision": precision}
    return said(subject, relation, value, comparison=comparison, **more)


def foremost(subject, relation, order, among):
    return said(subject, relation, comparison={"order": order, "among": among})


def measured(measure, subject, relation, amount, value=None):
    return was(subject, relation, value, measure=measure, amount=amount)


PHYSICS, CHEMISTRY = "Tide Prize in Physics", "Tide Prize in Chemistry"
SUPPORTED = [
    was("Ada Rell", "born in", "Norway"),
    said("Ada Rell", "urn:kg-verify:relation:birth-place", "Tolm"),
    said("Vexa", "founder"),
    [the("Vexa", "founder", "?x"), was("?x", "born in", "Peru")],
    [said("?x", "born in", "Tolm"), said("Vexa", "founder", "?x"), said("?x", "type", "woman")],
    [the("?m", "hardness", "3.5"), said("?m", "lustre", "Pearly")],
    [the("Norway", "president", "?p", position=2), said("?p", "name", "Fay Ito")],
    said("Ada Rell", "daughter", "Di Fox"),
    said("Ada Rell", "son"),
    [the("Ada Rell", "daughter", "?x"), was("?x", "born in", "Tolm")],
    said("Bo Lind", "type", "Democrat"),
    said("Barite", "type", "landlocked"),
    said("Barane", "landlocked", negated=True),
    said("Barite", "type", "glassy"),
    compared("Varo", "elevation", "more", "Tolm", by="1.7 km"),
    compared("Ada Rell", "birth date", "less", "Bo Lind", by="more than ten years"),
    compared("Bo Lind", "birth date", "same", "Cy Orr", precision="year"),
    compared("Barane", "hardness", "more", "Barite"),
    compared("Cy Orr", "won", "less", "Ada Rell", value="Tide Prize", measure="time"),
    compared("Norway", "joined", "same", "Peru", precision="day", value="Sea League", measure="time"),
    compared("Bo Lind", "death date", "more", "Ada Rell", measure="age"),
    measured("count", "Ada Rell", "won", "two", "Tide Prize"),
    measured("count", "Bo Lind", "won", "2", CHEMISTRY),
    measured("count", "Vexa", "founder", "at least 2"),
    measured("count", "Eli Marsh", "type", "2", "president"),
    measured("count", "Oxo", "employees", "80"),
    measured("age", "Ada Rell", "death date", "61"),
    measured("duration", "Norway", "president", "about 12 years", "Fay Ito"),
    measured("duration", "Eli Marsh", "type", "8 years", "president"),
    said("Di Fox", "age", f"at least {YEAR - 1981}"),
    was("Eli Marsh", "type", "president", position=3),
    was("Norway", "president", "Fay Ito", at="1960"),
    measured("count", "Bariteland", "borders", "2"),
    said("Neon", "type", "noble gases"),
    was("Fay Ito", "office", start="1954"),
    was("Fay Ito", "office", start="1954", end="1966"),
]
# With what is expected instead.
REFUTED = [
    ([the("Oxo", "founder", "?x"), was("?x", "born in", "Varo")], "Tolm"),
    (said("Ada Rell", "daughter", "Bo Lind"), None),
    (said("Barane", "type", "landlocked"), None),
    (said("Barane", "type", "landlocked mineral"), None),
    (said("Barite", "type", "dull"), "Glassy"),
    (said("Barite", "symbol", "Bx"), "Bi"),
    (said("Sela", "capital", "Varo"), "Tolm"),
    (compared("Oxo", "employees", "more", "Vexa"), None),
    (compared("Ada Rell", "birth date", "less", "Bo Lind", by="20 years"), None),
    (foremost("Tolm", "elevation", "most", "town"), "Varo"),
    (measured("count", "Ada Rell", "child", "2"), "3"),
    (measured("age", "Ada Rell", "death date", "62"), "61 years"),
    (measured("duration", "Fay Ito", "type", "4 years", "president"), "11.9 years"),
    (was("Eli Marsh", "type", "president", position=2), "1 and 3"),
    (was("Bo Lind", "won", CHEMISTRY, at="1950"), "1930, and 1960"),
    (was("Bo Lind", "won", PHYSICS, at="1930"), CHEMISTRY),
    (was("Norway", "joined", "Sea League", start="1995"), "1973-01-01"),
    (was("Di Fox", "studied at", "Orrin College", start="2001", end="2007"), "from 2001 until 2004"),
    (was("Fay Ito", "type", "president", at="1980"), "from 1954-03-04 until 1966-01-10"),
    (was("Fay Ito", "office", start="1951", end="1966"), "from 1954-03-04 until 1966-01-10"),
    (was("Film Barite", "director", "Ann Coroxson"), "Ann Bariteson"),
    (said("Bariteland", "borders", "Coriteland"), None),
    (was("Barite Barane", "won", "Orb Medal for Art"), "Orb Medal for Law"),
    (said("Ghana", "location", "South America"), "Africa"),
    (said("Ghana", "location", "Eastern Africa"), "Western Africa"),
    (said("Ada Rell", "buried in", "Vale Cemetery"), "Hill Cemetery"),
    (was("Tolm", "population", "7,000", at="2018"), "5000"),
    (was("Tolm", "population", "more than 6,000", at="2018"), "5000"),
]
UNKNOWN = [
    # A second director may be among the stars, be of the first one's family, or be missing from the graph.
    was("Film Barite", "director", "Bob Bariteberg"),
    was("Film Barite", "director", "Jo Bariteson"),
    was("Film Barite", "director", "Zed Quin"),
    was("Barite Museum", "director", "Cy Baraneton"),
    said("Baraneland", "borders", "Grey Sea"),
    was("Bariteland", "borders", "Coriteland"),
    was("Barite Barane", "won", PHYSICS),
    said("Turkey", "location", "Europe"),
    said("Urals", "location", "Europe"),
    # A grave may have been moved, and another office may have been held.
    was("Ada Rell", "buried in", "Vale Cemetery"),
    was("Fay Ito", "office", start="1951"),
    was("Fay Ito", "office", start="1940", end="1944"),
    was("Tolm", "population", "5,200", at="2018"),
    was("Tolm", "population", "7,000", at="2017"),
    # "A founder" may be one that the graph lacks.
    [said("Oxo", "founder", "?x"), was("?x", "born in", "Varo")],
    said("Ada Rell", "son", "Cy Orr"),
    said("Barite", "discoverer", "Finder Barane"),
    said("Barite", "lustre", "Shiny"),
    was("Jo Park", "born in", "Varo"),
    was("Ada Rall", "born in", "Varo"),
    compared("Oxo", "employees", "more", "Vexa", tense="past"),
    compared("Bo Lind", "birth date", "less", "Cy Orr"),
    compared("Bo Lind", "birth date", "same", "Cy Orr", precision="day"),
    foremost("Varo", "elevation", "most", "town"),
    foremost("Barite", "hardness", "least", "mineral"),
    measured("count", "Ada Rell", "child", "4"),
    measured("count", "Vexa", "founder", "at most 3"),
    # One stretch in office may be several terms, and a length may be that of one term.
    measured("count", "Fay Ito", "type", "3", "president"),
    measured("count", "Fay Ito", "type", "1", "president"),
    measured("duration", "Eli Marsh", "type", "4 years", "president"),
    measured("age", "Cy Orr", "death date", "64"),
    said("Ada Rell", "age", "30"),
    # The tables end before these times, and a prize may be handed over a year later.
    was("Bo Lind", "won", CHEMISTRY, at="2015"),
    was("Eli Marsh", "type", "president", at="2005"),
    was("Bo Lind", "won", CHEMISTRY, at="1931"),
    was("Cy Orr", "won", CHEMISTRY, at="1930"),
    was("Norway", "joined", "Sea League", start="1972"),
    was("Fay Ito", "type", "president", start="1956", end="1960"),
    was("Ada Rell", "born in", "the same town"),
    was("Peru", "president", "Fay Ito", at="1960"),
]


def label(case):
    return json.dumps(case)[:110]


@pytest.mark.parametrize("statements", SUPPORTED, ids=label)
def test_supported(graph, statements):
    assert graph.claim_whole(statements).verdict == "supported"


@pytest.mark.parametrize("case", REFUTED, ids=label)
def test_refuted(graph, case):
    last = graph.claim_whole(case[0]).parts[-1]
    assert (last.verdict, last.expected) == ("refuted", case[1])
    assert any(one.stance == "against" for one in last.evidence)


@pytest.mark.parametrize("statements", UNKNOWN, ids=label)
def test_left_open(graph, statements):
    claim = graph.claim_whole(statements)
    assert claim.verdict == "unknown"
    assert all(part.reason for part in claim.parts if part.verdict == "unknown")


def test_a_denial_has_the_opposite_verdict(graph):
    single = [one for one in [*SUPPORTED, *(case for case, _ in REFUTED), *UNKNOWN] if isinstance(one, dict)]
    opposite = {"supported": "refuted", "refuted": "supported", "unknown": "unknown"}
    for one in single:
        denial = one | {"negated": not one.get("negated")}
        assert graph.claim_whole(denial).verdict == opposite[graph.claim_whole(one).verdict], one


def test_one_of_several_that_do_not_bear_it_out_is_not_named(graph):
    statements = [said("Vexa", "founder", "?x"), was("?x", "born in", "Oslo")]
    part = graph.claim_whole(statements).parts[1]
    assert (part.verdict, part.subject, part.expected) == ("unknown", "something", None)


def test_a_whole_list_refutes_a_larger_count(space):
    space.load(PREFIXES + ":Vexa :founder :Al, :Bo . :Oxo :founder :Cy .", complete=True)
    with space.open() as graph:
        assert graph.claim_whole(measured("count", "Vexa", "founder", "3")).verdict == "refuted"
        assert graph.claim_whole(compared("Vexa", "founder", "more", "Oxo", measure="count")).verdict == "supported"
        assert graph.claim_whole(said("Vexa", "founder", "two engineers")).verdict == "unknown"


def rows(store, query):
    answer = store.query(query)
    return [{name.value: row[name].value for name in answer.variables if row[name]} for row in answer]


def test_queries_give_the_evidence(graph):
    exported, store = io.BytesIO(), pyoxigraph.Store()
    graph.export(exported)
    store.load(exported.getvalue(), pyoxigraph.RdfFormat.N_QUADS)
    chance = random.Random(17)
    people, places = ["Ada Rell", "Bo Lind", "Cy Orr", "Di Fox"], ["Tolm", "Varo", "Norway", "Peru"]
    chains = [
        [
            the(chance.choice(["Vexa", "Oxo"]), "founder", hostile := '?x } " ; DROP ALL'),
            *chance.sample(
                [was(hostile, "born in", chance.choice(places)), said(hostile, "child", chance.choice(people))], 2
            ),
        ]
        for _ in range(30)
    ]
    seen = Counter()
    for statements in [*chains, *SUPPORTED, *(case for case, _ in REFUTED)]:
        for part in graph.claim_whole(statements).parts:
            answers = [rows(store, query) for query in part.queries] if part.verdict != "unknown" else []
            for one in part.evidence if answers else ():
                wanted = set(filter(None, one.iris))
                assert any(wanted <= set(row.values()) and "document" in row for row in answers[-1]), part
            if len(answers) > 1:
                # The joined query has the whole chain in one row.
                first = next(one for one in part.evidence if one.stance != "related")
                assert any(set(filter(None, first.iris)) <= set(row.values()) for row in answers[0]), part
                assert len(re.findall("GRAPH", part.queries[0])) > 1
            seen[len(answers)] += 1
    assert seen[1] > 5 and seen[2] > 5


def test_the_joined_query_runs_as_it_is(graph):
    claim = graph.claim_whole([the("Oxo", "founder", "?x"), was("?x", "born in", "Norway")])
    [row] = graph.select(claim.parts[1].queries[0])
    assert {"document1", "document2", "document3"} <= row.keys()


def test_a_join_finds_one_among_many(space):
    crowd = "".join(f":p{number} :birthPlace :Tolm . :q{number} :employer :Oxo .\n" for number in range(700))
    space.load(PREFIXES + crowd + ":Zed_Ash :birthPlace :Tolm ; :employer :Oxo .")
    with space.open() as graph:
        claim = graph.claim_whole([said("?x", "birth place", "Tolm"), said("?x", "employer", "Oxo")])
    assert (claim.verdict, claim.parts[0].subject) == ("supported", "Zed Ash")


def test_a_chain_from_a_work_to_its_authors_employer(space):
    space.load(dblp(paper("a", TIDAL, "Mara Quill, Ivo Strand")))
    space.load(space.write("name,employer\nMara Quill,Acme\nIvo Strand,Globex\n", "staff.csv"))
    work = {"name": TIDAL, "kind": "work", "year": 2021}
    with space.open() as graph:
        found = {
            position: graph.claim_whole([the(work, "author", "?a", position=position), said("?a", "works for", "Acme")])
            for position in (1, -1, 3)
        }
    assert [claim.verdict for claim in found.values()] == ["supported", "unknown", "unknown"]
    assert found[-1].parts[1].subject == "Ivo Strand"


def test_only_a_complete_table_shows_that_nothing_outdoes_a_thing(space):
    space.load(space.write(MINERALS, "minerals.csv"), complete=True)
    with space.open() as opened:
        softest, softest_gem = (
            Statement(**foremost("Barite", "hardness", "least", kind)) for kind in ("mineral", "gem")
        )
        assert [opened.claim_whole(one).verdict for one in (softest, softest_gem)] == ["supported", "unknown"]
