"""What truthy data can refute, and which references are worth keeping."""

import pytest

from kg_verify.ingest.facts.wikidata.entity_json import facts_of_json
from tests.test_claims import verdicts
from tests.wikidata_files import WD, dump, entity, item, snak, statement, time, turtle

TRUTHY = turtle("""
wd:Q902 rdfs:label "Elmland"@en ; wdt:P571 "1949-05-23T00:00:00Z"^^xsd:dateTime ; wdt:P36 wd:Q903 .
wd:Q903 rdfs:label "Oakby"@en .
wd:Q901 rdfs:label "Ada Quill"@en ; wdt:P569 "1871-03-04T00:00:00Z"^^xsd:dateTime ;
    wdt:P570 "1950-03-04T00:00:00Z"^^xsd:dateTime ; wdt:P19 wd:Q903 .
""")


def test_truthy_data_refutes_only_where_no_other_value_can_be_true(space):
    space.load(TRUTHY)
    expected = {
        "Elmland was founded in 1949.": "supported",
        "Elmland was not founded in 1949.": "refuted",
        "Elmland was founded in 1871.": "unknown",
        "Elmland was not founded in 1871.": "unknown",
        "The capital of Elmland is Firton.": "refuted",
        "Ada Quill was born in 1880.": "refuted",
        "Ada Quill died in 1960.": "refuted",
        "Ada Quill was born in Firton.": "refuted",
    }
    assert dict(zip(expected, verdicts(space, *expected), strict=True)) == expected


def test_truthy_data_refutes_the_founding_date_of_an_organisation(space):
    space.load(
        turtle("""wd:Q904 rdfs:label "Tarn College"@en ; wdt:P571 "1901-01-05T00:00:00Z"^^xsd:dateTime .
        wd:Q901 rdfs:label "Ada Quill"@en ; wdt:P69 wd:Q904 .""")
    )
    assert verdicts(space, "Tarn College was founded in 1801.") == ["refuted"]


def test_full_data_beside_truthy_data_still_refutes(space):
    dates = statement("P571", time("+1949-05-23"), "preferred"), statement("P571", time("+1871-01-18"))
    space.load(TRUTHY, space.write(dump(entity("Q902", "Elmland", *dates)), "full.json"))
    assert verdicts(space, "Elmland was founded in 1871.", "Elmland was founded in 1700.") == ["supported", "refuted"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (snak("P143", item("Q328")), ()),
        (snak("P4656", "https://en.wikipedia.org/w/index.php?oldid=1"), ()),
        (snak("P248", item("Q905")), (WD + "Q905",)),
    ],
)
def test_an_import_from_a_wikipedia_is_no_reference(given, kept):
    stated = statement("P19", item("Q903")) | {"references": [{"snaks": {given["property"]: [given]}}]}
    [fact] = facts_of_json(entity("Q901", {}, stated))
    assert fact.qualifiers.references == kept
