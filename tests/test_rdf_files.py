"""RDF and JSON-LD as they are published."""

import bz2
import json

import pytest

from kg_verify import KgVerifyError
from tests.test_claims import verdicts

E = "http://example.org/"
FILM = {
    "@type": "Movie",
    "name": "Salt Harbour",
    "director": "Ann Lee",
    "datePublished": "1998-04-02",
    "duration": "PT1H45M",
    "musicBy": {"@type": "Person", "name": "Bo Chen", "height": {"value": 1.96, "unitCode": "MTR"}},
    "productionCompany": {
        "name": "Acme",
        "address": {"@type": "PostalAddress", "addressLocality": "Elmford"},
        "employee": {"@type": "Role", "employee": {"name": "Cy Dunn"}, "startDate": "1990", "endDate": "1995"},
        "foundingLocation": {"@type": "Place"},
    },
}


def places(report):
    return [skipped.place.rpartition(":")[2] for skipped in report.skipped]


@pytest.mark.parametrize("bad", ['"x"@en_US', '"x"@muchtoolongatag', f"<{E}a b>", f"<{E}%zz>"])
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("t.nt", '<{e}a> <{e}p> "1" .\n<{e}a> <{e}p> {bad} .\n<{e}a> <{e}p> "@a_b" .\n'),
        ("t.ttl", '<{e}a> <{e}p> "1",\n  {bad} ;\n  <{e}q> "@a_b" .\n'),
    ],
)
def test_a_bad_term_costs_one_triple(space, name, layout, bad):
    report = space.load(space.write(layout.format(e=E, bad=bad), name))
    assert (report.facts, places(report)) == (2, ["2"])
    assert any(b'"@a_b"' in line for line in space.triples())


def test_a_broken_line_of_n_triples_costs_only_itself(space):
    lines = [f'<{E}a> <{E}p> "{number}" .\n' for number in range(5000)]
    lines[4321] = f'<{E}a> <{E}p> "unclosed .\n'
    report = space.load(space.write(bz2.compress("".join(lines).encode()), "t.nt.bz2"))
    assert (report.facts, places(report)) == (4999, ["4322"])


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:30] + bytes(20) + data[50:]])
def test_damaged_bzip2_is_named(space, damage):
    with pytest.raises(KgVerifyError, match=r"t.nt.bz2: .* damaged"):
        space.load(space.write(damage(bz2.compress(f'<{E}a> <{E}p> "1" .\n'.encode())), "t.nt.bz2"))


@pytest.mark.parametrize(
    "context",
    ["http://www.schema.org", "https://schema.org/docs/jsonldcontext.json", ["schema.org/", {"x": E}], {"@vocab": "https://schema.org"}],
)  # fmt: skip
def test_schema_org_needs_no_network(space, context):
    space.load(space.write(json.dumps({"@context": context, **FILM}), "film.json"))
    assert verdicts(space, "Salt Harbour was released in 1998.", "Salt Harbour was released in 1997.") == [
        "supported",
        "refuted",
    ]


def test_nested_nodes_and_texts_become_facts(space):
    page = f'<!-- film -->\n<script type="application/ld+json">{json.dumps({"@context": "https://schema.org/", **FILM})}</script>'
    space.load(space.write(page, "film.json"))
    true = (
        "Ann Lee directed Salt Harbour.",
        "Salt Harbour runs for 105 minutes.",
        "Salt Harbour was composed by Bo Chen.",
        "Bo Chen's height is 196 cm.",
        "Acme is located in Elmford.",
        "Cy Dunn worked for Acme.",
    )
    assert verdicts(space, *true) == ["supported"] * len(true)
    assert verdicts(space, "Cy Dunn works for Acme.", "Acme was founded in Oakby.") == ["unknown"] * 2


def test_a_bad_tag_in_json_ld_is_located(space):
    given = {"@context": "https://schema.org", "name": "Acme", "slogan": {"@value": "Onward", "@language": "en_US"}}
    report = space.load(space.write(json.dumps(given, indent=1), "t.jsonld"))
    assert (report.facts, places(report)) == (1, ["5"])


def test_another_remote_context_is_named(space):
    with pytest.raises(KgVerifyError, match=f"@context is at {E}context and nothing is fetched"):
        space.load(space.write(json.dumps({"@context": ["https://schema.org", f"{E}context"], **FILM}), "t.json"))
