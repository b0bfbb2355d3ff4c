"""Facts that hold at a time, and lists that are complete for one relation."""

import random
from datetime import date
from itertools import pairwise

import pyoxigraph
import pytest

from kg_verify.reports import claim_text, prov_o
from tests.conftest import Workspace
from tests.test_facts import needs_model

PREFIXES = """@prefix : <http://example.org/> . @prefix kgv: <urn:kg-verify:vocab#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix wd: <http://www.wikidata.org/entity/> .
"""
TERMS = {"start": "validFrom", "end": "validUntil", "at": "pointInTime", "rank": "rank", "reference": "reference"}
YEAR = date.today().year


def fact(triple, **qualifiers):
    subject, predicate, value = triple.split()
    added = "".join(f'; kgv:{TERMS[name]} "{text}"' for name, text in qualifiers.items())
    return f"{triple} . [] rdf:subject {subject}; rdf:predicate {predicate}; rdf:object {value} {added} .\n"


def verdicts(space, *claims):
    with space.open() as graph:
        return [graph.claim_whole(claim).verdict for claim in claims]


HISTORY = PREFIXES + "".join(
    [
        fact(":Vexa :ceo :Al_Roe", start="1990-03-01", end="2000-01-13"),
        fact(":Vexa :ceo :Bo_Lin", start="2000-01-13", end="2014-02-04", reference="https://example.org/report"),
        fact(":Vexa :ceo :Cy_Orr", start="2014-02-04", rank="preferred"),
        fact(":Vexa :ceo :Kit_Moss", start=YEAR + 5),
        fact(":Oxo :ceo :Ed_Paz", start=2001, end=2009),
        fact(":Pell :ceo :Fay_Ito", start=2015),
        fact(":Pell :ceo :Gil_Ames", start=2020),
        fact(":Vexa :employees 900", at=2015),
        fact(":Vexa :employees 1400", at=YEAR - 1),
        fact(":Oxo :employees 70", at=1995),
        fact(":Brell :country :Germany", start=1871, end=1945),
        fact(":Brell :country :Poland", start=1945),
        fact(":Di_Fox :team :Rovers", start=1990, end=1994),
        fact(":Di_Fox :team :Rovers", start=1998, end=1999),
        fact(":Di_Fox :team :Albion", start=1994, end=1998),
        fact(":Di_Fox :award :Orrin_Medal", at=2003),
        fact(":Di_Fox :education :Kell_College", start=1984, end=1988),
        ":Bo_Lin :birthPlace :Bonn . :Cy_Orr :birthPlace :Pune . :Vexa :foundingDate 1990 ; :founder :Al_Roe .",
    ]
)
CASES = {
    "supported": [
        "Cy Orr is the CEO of Vexa.",
        "Bo Lin was the CEO of Vexa.",
        "Bo Lin is not the CEO of Vexa.",
        "Bo Lin is a former CEO of Vexa.",
        "Bo Lin was the CEO of Vexa in 2014.",
        "From 2000 to 2014, Bo Lin was the CEO of Vexa.",
        "Bo Lin was the CEO of Vexa from 2000–2014.",
        "Cy Orr has been the CEO of Vexa since 2014.",
        "Cy Orr became the CEO of Vexa in 2014.",
        "As of 2020, Cy Orr is the CEO of Vexa.",
        "The CEO of Vexa was born in Pune.",
        "The CEO of Vexa in 2005 was born in Bonn.",
        "Al Roe founded Vexa in 1990.",
        "Fay Ito is the CEO of Pell.",
        "Vexa has 1,400 employees.",
        "Vexa had 900 employees in 2015.",
        "Brell was in Germany in 1900.",
        "Di Fox played for Rovers from 1990 to 1994 and for Albion from 1994 to 1998.",
        "Di Fox is a winner of the Orrin Medal.",
        "Di Fox won the Orrin Medal in 2003.",
        "Di Fox is a graduate of Kell College.",
        "Di Fox graduated from Kell College in 1988.",
    ],
    "refuted": [
        "Bo Lin is the CEO of Vexa.",
        "Kit Moss is the CEO of Vexa.",
        "Cy Orr was the CEO of Vexa in January 2014.",
        "Bo Lin was the CEO of Vexa from 1995 to 2014.",
        "Bo Lin has been the CEO of Vexa since 2000.",
        "Vexa has 900 employees.",
        "Vexa had 1,400 employees in 2015.",
        "Brell is in Germany.",
        "Cy Orr became the CEO of Vexa in 2020.",
        "Vexa was founded between 1950 and 1960.",
        "Di Fox played for Rovers in 1996.",
        "Di Fox joined Rovers in 1992.",
        "Di Fox won the Orrin Medal in 2005.",
    ],
    "unknown": [
        "Ed Paz is the CEO of Oxo.",
        "Zed Quin is the CEO of Oxo.",
        "Kit Moss was the CEO of Vexa.",
        "Cy Orr is the former CEO of Vexa.",
        "Bo Lin was the CEO of Vexa from 2003 to 2010.",
        "Bo Lin was the CEO of Vexa before 1995.",
        "Vexa had 1,100 employees in 2018.",
        "Oxo has 500 employees.",
        "Di Fox plays for Rovers.",
        "Di Fox won the Orrin Medal in 2004.",
    ],
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("history"))
    space.load(space.write(HISTORY, "history.ttl"))
    with space.open() as graph:
        yield graph


@pytest.mark.parametrize(("verdict", "text"), [(verdict, text) for verdict in CASES for text in CASES[verdict]])
def test_a_claim_is_judged_at_its_time(history, verdict, text):
    assert history.claim_whole(text).verdict == verdict


def test_evidence_shows_the_term(history):
    claim = history.claim_whole("Bo Lin is the CEO of Vexa.")
    assert [(one.stance, one.object, one.notes, one.references) for one in claim.evidence] == [
        ("against", "Cy Orr", "since 2014-02-04; preferred", []),
        ("related", "Bo Lin", "from 2000-01-13 until 2014-02-04", ["https://example.org/report"]),
    ]
    assert "from 2000-01-13 until 2014-02-04" in "\n".join(claim_text.lines(claim))


def test_why_and_context_tell_former_values_from_current_ones(history):
    explanation = history.why("Vexa", "ceo")
    assert [(one.value, one.standing) for one in explanation.entities[0].properties["ceo"]] == [
        ("Cy Orr", "resolved"),
        ("Kit Moss", "future"),
        ("Bo Lin", "former"),
        ("Al Roe", "former"),
    ]
    triples = pyoxigraph.parse(prov_o.turtle(explanation), pyoxigraph.RdfFormat.TURTLE)
    assert {one.object.value for one in triples if one.predicate.value.endswith("validUntil")} == {
        "2000-01-13",
        "2014-02-04",
    }
    assert history.context("Who is the CEO of Vexa?").text.splitlines()[:2] == [
        "Vexa | ceo | Cy Orr (since 2014-02-04; preferred) [1]",
        "Vexa | ceo | Bo Lin (former; from 2000-01-13 until 2014-02-04) [2]",
    ]


def test_of_successive_holders_each_year_supports_its_own_and_refutes_the_others(space):
    years = sorted(random.Random(0).sample(range(1900, 2020), 6))
    terms = dict(zip(["Al Roe", "Bo Lin", "Cy Orr", "Di Fox", "Ed Paz"], pairwise(years), strict=True))
    stated = (
        fact(f":Ulm :mayor :{name.replace(' ', '_')}", start=start, end=end) for name, (start, end) in terms.items()
    )
    space.load(space.write(PREFIXES + "".join(stated), "mayors.ttl"))
    with space.open() as graph:
        for year in range(1895, 2025, 3):
            for name, (start, end) in terms.items():
                verdict = graph.claim_whole(f"{name} was the mayor of Ulm in {year}.").verdict
                assert (verdict == "supported") == (start <= year <= end), (name, year)
                if year < years[-1] and year not in years:
                    assert verdict != "unknown", (name, year)
                elif year > years[-1]:
                    # The source ends before that year, in which anyone may have come back.
                    assert verdict == "unknown", (name, year)


def test_another_source_can_end_a_term(space):
    space.load(space.write(PREFIXES + fact(":Oxo :ceo :Ed_Paz", start=2001), "old.ttl"))
    assert verdicts(space, "Ed Paz is the CEO of Oxo.") == ["supported"]
    space.load(space.write(PREFIXES + fact(":Oxo :ceo :Ed_Paz", start=2001, end=2009), "new.ttl"))
    assert verdicts(space, "Ed Paz is the CEO of Oxo.", "Ed Paz was the CEO of Oxo.") == ["unknown", "supported"]


@needs_model
def test_times_in_prose(space):
    text = (
        "Nora Quill was the CEO of Fennex from 2003 to 2011. Omar Dace became the CEO of Fennex in 2011. "
        "Paul Wren worked for Fennex until 2015. Ivy Shaw was the mayor of Marlby. Quorix, owned by Marlow Group, is "
        "headquartered in York. In 2010, Marlby had a population of 8,100. Pia Rand was not the CEO of Tarn in 2005."
    )
    space.load(space.write(text, "notes.txt"), text=True)
    expected = {
        "Nora Quill is the CEO of Fennex.": "refuted",
        "Nora Quill was the CEO of Fennex in 2005.": "supported",
        "Omar Dace has been the CEO of Fennex since 2011.": "supported",
        "Paul Wren works for Fennex.": "unknown",
        "Ivy Shaw is the mayor of Marlby.": "unknown",
        "Ivy Shaw was the mayor of Marlby.": "supported",
        "Marlow Group owns Quorix.": "supported",
        "Marlby had a population of 8,100 in 2010.": "supported",
    }
    assert verdicts(space, *expected) == list(expected.values())


COMPANIES = PREFIXES + ":Vexa :founder :Al_Roe ; :subsidiary :Oxo ; :award :Gold_Cup . :Tarn :award :Gold_Cup ."
UNLISTED = ("Bo Lin founded Vexa.", "Tarn has a founder.", "Zorg is a subsidiary of Vexa.", "Vexa won the Orrin Medal.")


@pytest.mark.parametrize("name", ["founder", "founded by", "co-founder", "http://example.org/founder"])
def test_complete_for_one_relation_by_any_name(space, name):
    assert not space.load(space.write(COMPANIES, "a.ttl"), complete_for=(name,)).remarks
    assert verdicts(space, *UNLISTED) == ["refuted", "refuted", "unknown", "unknown"]


def test_turtle_says_what_it_is_complete_for(space):
    space.load(space.write(COMPANIES + "[] kgv:completeFor :subsidiary .", "a.ttl"))
    assert verdicts(space, *UNLISTED) == ["unknown", "unknown", "refuted", "unknown"]


def test_completeness_that_has_no_effect_is_named(space):
    path = space.write(COMPANIES + ":Vexa kgv:completeFor :award .", "a.ttl")
    of_entity, misspelt = space.load(path, complete_for=("fonder",)).remarks
    assert "example.org/Vexa" in of_entity and "“fonder”" in misspelt and "nearest are: founder" in misspelt
    assert set(verdicts(space, *UNLISTED)) == {"unknown"}


def test_an_identifier_with_no_name_refutes_nothing_and_is_still_found(space):
    space.load(
        space.write(PREFIXES + ":Rollo :birthPlace wd:Q350 ; :award wd:Q77, :Gold_Cup .", "a.ttl"), complete=True
    )
    assert verdicts(space, "Rollo was born in Cambridge.", "Rollo won the Orrin Medal.") == ["unknown", "unknown"]
    with space.open() as graph:
        assert graph.why("Q350").entities[0].iris == ["http://www.wikidata.org/entity/Q350"]


def test_a_property_is_shown_by_its_english_label(space):
    labels = ", ".join(f'"Sponsor {language}"@{language}' for language in ("de", "fr", "nl", "sv", "af"))
    space.load(space.write(PREFIXES + f':Vexa :p1 :Oxo . :p1 rdfs:label {labels}, "backer"@en .', "a.ttl"))
    with space.open() as graph:
        assert graph.claim_whole("Oxo is a backer of Vexa.").evidence[0].predicate == "backer"


def test_an_old_count_does_not_refute_what_it_may_have_grown_to(space):
    year = date.today().year - 6
    space.load(space.write(f"town,year,population\nTolm,{year - 1},990000\nTolm,{year},1000000\n", "towns.csv"))
    with space.open() as graph:
        found = [graph.claim_whole(f"Tolm has {size} inhabitants.").verdict for size in ("1,040,000", "1,500,000")]
    assert found == ["unknown", "refuted"]
