"""People, works, notices and venues as nodes, and who is one person."""

import json
import random

import pytest

import kg_verify
from tests.conftest import ROOT, Workspace, arxiv, cli, crossref, dblp, entry, openalex, paper

ANN, BEA = "0000-0002-1825-0097", "0000-0001-5109-3700"
TIDAL, FOG, BUOY = "Tidal sensors at scale", "Harbour fog forecasts", "Clocks for drifting buoys"


def signed(doi, title, *people, **fields):
    """A Crossref record whose people are (name, ORCID, affiliation)."""
    record = json.loads(crossref(doi, title, ", ".join(name for name, _, _ in people), **fields))
    for author, (_, orcid, place) in zip(record["author"], people, strict=True):
        author |= {"ORCID": f"http://orcid.org/{orcid}"} if orcid else {}
        author["affiliation"] = [{"name": place}] if place else []
    return json.dumps(record) + "\n"


def profiled(number, title, *people, **fields):
    """An OpenAlex record whose people are (name, number, ORCID)."""
    authorships = [
        {"raw_author_name": name, "author": {"id": f"https://openalex.org/A{id}", "orcid": orcid}}
        for name, id, orcid in people
    ]
    return openalex(number, title, authorships=authorships, **fields)


def pasted(space, name, old="", new=""):
    query = (ROOT / "queries" / f"{name}.rq").read_text(encoding="utf-8").replace(old, new)
    with space.open() as graph:
        return list(graph.select(query))


def people(space, query):
    with space.open() as graph:
        return graph.why(query).people


def titles(found):
    return sorted((person.identified, sorted(work.title for work in person.works)) for person in found)


def test_one_name_finds_a_persons_works_and_co_authors_in_any_spelling(space):
    space.load(crossref("10.5001/a", TIDAL), dblp(paper("b", FOG, "Mara Quill, Ines Valcor")))
    works = pasted(space, "works-of-person", "Kaiming He", "Mara Quill")
    assert sorted(row["title"] for row in works) == [FOG, TIDAL]
    together = pasted(space, "co-authors", "Kaiming He", "Mara Quill")
    assert [row["coauthor"] for row in together] == ["Ines Valcor", "Tobias Renn"]
    for name in ("Mara Quill", "Quill, Mara", "mara quill", "Mára Quill"):
        assert titles(people(space, name)) == [(False, [TIDAL]), (True, [FOG])]


@pytest.mark.parametrize(
    "authors",
    ["Quill, Mara and van der Bo, Al and Cy Do", "King, Jr, Al and {Tide, Fog and Co} and Do, Cy", "{Tide Group}"],
)
def test_authors_keep_their_order_however_they_are_written(space, authors):
    space.load(entry(TIDAL, authors))
    rows = pasted(space, "authors-in-order", "Deep Residual Learning for Image Recognition", TIDAL)
    expected = {"Q": "Quill Bo Do", "K": "Jr Co Do", "{": "Group"}[authors[0]].split()
    assert [(row["position"], row["name"].split()[-1]) for row in rows] == list(enumerate(expected, 1))


def test_namesakes_on_one_work_keep_their_order(space):
    space.load(dblp(paper("a", TIDAL, "Wei Wang 0002, Al Bo, Wei Wang 0001")))
    rows = pasted(space, "authors-in-order", "Deep Residual Learning for Image Recognition", TIDAL)
    assert [row["person"][-2:] for row in rows] == ["02", "Bo", "01"]


@pytest.mark.parametrize("seed", range(4))
def test_authors_keep_their_order(space, seed):
    listed = random.Random(seed).sample(["Al Bo", "Al Bone", "Ål Bo", "Cy Al Bo", "Di_Eh X", "Wei Wang 0002"], 5)
    space.load(dblp(paper("a", TIDAL, ", ".join(listed).replace("Å", "&#197;"))))
    rows = pasted(space, "authors-in-order", "Deep Residual Learning for Image Recognition", TIDAL)
    expected = [(at, name.removesuffix(" 0002")) for at, name in enumerate(listed, 1)]
    assert [(row["position"], row["name"]) for row in rows] == expected


def test_dblps_namesakes_stay_apart_even_through_a_source_that_mixes_them(space):
    space.load(
        dblp(paper("a", TIDAL, "Wei Wang 0001, Al Bo"), paper("b", FOG, "Wei Wang 0002, Cy Do")),
        arxiv("2101.00001", TIDAL, "Wei Wang, Al Bo") + arxiv("2101.00002", BUOY, "Wei Wang"),
        profiled(1, TIDAL, ("Wei Wang", 77777, None), ("Al Bo", 11111, None))
        + profiled(2, FOG, ("Wei Wang", 77777, None), ("Cy Do", 22222, None)),
    )
    assert titles(people(space, "Wei Wang")) == [(False, [BUOY]), (True, [FOG]), (True, [TIDAL])]
    assert titles(people(space, "Wei Wang 0002")) == [(True, [FOG])]


def test_people_are_joined_by_an_identifier_or_a_shared_work(space):
    space.load(
        signed("10.5001/a", TIDAL, ("Mara Quill", ANN, "Harbour Institute"))
        + signed("10.5001/x", "Sea walls", ("Mara Quill", BEA, "")),
        profiled(1, FOG, ("M. Quill-Renn", 12345, f"https://orcid.org/{ANN}")),
        dblp(paper("a", TIDAL, "Mara Quill", ee="https://doi.org/10.5001/a"), paper("c", BUOY, "Mara Quill")),
    )
    for query in (ANN, f"https://orcid.org/{ANN}", "A12345", "urn:kg-verify:person:dblp:Mara_Quill"):
        [found] = people(space, query)
        assert titles([found]) == [(True, [BUOY, FOG, TIDAL])]
        assert (found.identifiers, found.affiliations) == (["openalex:A12345", f"orcid:{ANN}"], ["Harbour Institute"])
    assert len(people(space, "Mara Quill")) == 2


def test_a_name_alone_joins_nobody_across_sources(space):
    space.load(crossref("10.5001/a", TIDAL), arxiv("2101.00001", FOG))
    assert titles(people(space, "Mara Quill")) == [(False, [FOG]), (False, [TIDAL])]
    assert "several people" in cli("why", "Mara Quill", "--graph", space.graph).stdout


@pytest.mark.parametrize("seed", range(5))
def test_replacing_and_dropping_records_leaves_the_nodes_of_a_fresh_load(tmp_path, seed):
    chance = random.Random(seed)
    pool = [("Mara Quill", ANN), ("M. Quill", ANN), ("Mara Quill", ""), ("Al Bo", BEA), ("Al Bo", "")]
    journals = ["Journal of Coastal Computing", "J. Coast. Comput.", "Journal of Coastal Composites", "ICSE"]

    def record(number, day):
        team = [(*person, chance.choice(["", "Ulm", "Oslo"])) for person in chance.sample(pool, 2)]
        notices = [{"type": "retraction", "DOI": f"10.5001/n{chance.randrange(2)}"}] * chance.randrange(2)
        when = {"date-time": f"2024-0{day}-01T00:00:00Z"}
        return signed(
            f"10.5001/{number}",
            f"Work {number}",
            *team,
            venue=chance.choice(journals),
            indexed=when,
            updated_by=notices,
        )

    changed, fresh = Workspace(tmp_path / "a"), Workspace(tmp_path / "b")
    first, second = [record(n, 1) for n in range(40)], [record(n, 2) for n in range(38)]
    changed.load("".join(first), arxiv("2101.00001", FOG))
    changed.load("".join(second))
    kg_verify.drop("arxiv", graph=changed.graph)
    fresh.load("".join(second + first[38:]))

    def nodes(space):
        return [line for line in space.triples() if b":snapshot:" not in line and b":source:" not in line]

    assert nodes(changed) == nodes(fresh)


def test_citations_reach_a_retracted_work_by_any_of_its_identifiers(space):
    notice = [{"type": "retraction", "DOI": "10.5001/n", "updated": {"date-time": "2024-01-01T00:00:00Z"}}]
    space.load(
        crossref("10.5001/a", TIDAL, updated_by=notice) + crossref("10.5001/b", FOG, reference=[{"DOI": "10.5001/A"}]),
        openalex(1, TIDAL, doi="https://doi.org/10.5001/a")
        + openalex(2, BUOY, referenced_works=["https://openalex.org/W1"])
        + openalex(3, "Sea walls", referenced_works=["https://openalex.org/W2"]),
        citations=True,
    )
    assert sorted(row["title"] for row in pasted(space, "citing-retracted")) == [BUOY, FOG]


def test_a_preprint_leads_to_its_publication(space):
    space.load(arxiv("2101.00001", TIDAL, doi="10.5001/a"), crossref("10.5001/a", "Tidal sensors, at scale"))
    with space.open() as graph:
        [row] = graph.select("SELECT ?title { ?preprint dcterms:hasVersion/^kgv:work/dcterms:title ?title }")
    assert row["title"] == "Tidal sensors, at scale"


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (["CVPR", "2016 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)", "Proc. CVPR"], 1),
        (["Journal of Coastal Computing", "J. Coast. Comput.", "The journal of coastal computing"], 1),
        (["Journal of Coastal Computing", "J. Coast. Comp.", "Journal of Coastal Composites"], 3),
        (["3rd Workshop on Tidal Data (TIDE 2021)", "Proceedings of the First Workshop on Tidal Data", "TIDE"], 1),
        (["Coastal Cell", "Coastal Cell, Tissue and Organ Culture"], 2),
        (["Tidal Networks", "International Conference on Tidal Networks"], 2),
        (["CVPR", "CVPR Workshops"], 2),
    ],
)
def test_one_venue_is_one_node(space, names, groups):
    for number, name in enumerate(names):
        space.load(entry(f"Work {number}", key=f"k{number}", booktitle=name))
    with space.open() as graph:
        assert len(list(graph.select("SELECT DISTINCT ?one { ?r dcterms:isPartOf/kgv:canonicalVenue ?one }"))) == groups


def test_a_venue_by_any_name(space):
    space.load(dblp(paper("a", TIDAL, venue="CVPR"), paper("b", FOG, "Mara Quill", venue="CVPR", year=2020)))
    space.load(crossref("10.5001/c", BUOY, venue="IEEE Conference on Computer Vision and Pattern Recognition"))
    assert pasted(space, "prolific-authors")[0]["works"] == 2
    with space.open() as graph:
        [venue] = graph.why("Proc. IEEE Conf. Comput. Vis. Pattern Recognit.").venues
        assert [(one.source, one.records, one.years) for one in venue.holdings] == [
            ("crossref", 1, [2021]),
            ("dblp", 2, [2020, 2021]),
        ]
        assert "2 records" in graph.context("What is CVPR?").text


def test_a_short_title_or_a_part_of_one(sample):
    assert sample.why("BERT").works[0].versions[0].work.title.startswith("BERT: ")
    found = sample.why("residual learning")
    assert found.in_part and found.works[0].versions[0].work.year == 2016
    assert sample.find("residual learning") == [] and not sample.why("residual harbours").works
    assert "Mask R-CNN" in sample.context("What has Kaiming He written?").text


def test_the_ontology_is_in_the_store(sample):
    query = "SELECT ?label { ?relation kgv:inRecords ?property ; rdfs:label ?label }"
    assert {"author", "published in", "cites", "retracted"} <= {row["label"] for row in sample.select(query)}


def verdict(space, text):
    with space.open() as graph:
        return graph.claim_whole(text)


def test_an_authors_employer_by_an_unambiguous_name(space):
    space.load(dblp(paper("a", TIDAL)))
    assert verdict(space, f'An author of "{TIDAL}" works for Acme.').verdict == "unknown"
    space.load(space.write("name,employer\nMara Quill,Acme\nAl Bo,Globex\n", "staff.csv"), complete=True)
    for text in (f'An author of "{TIDAL}" works for Acme.', f"An author of {TIDAL} works for Acme."):
        claim = verdict(space, text)
        assert claim.verdict == "supported"
        assert [(one.predicate, one.qualifiers) for one in claim.evidence] == [
            ("author", []),
            ("same as", [("by", "name")]),
            ("employer", []),
        ]
    assert verdict(space, f'An author of "{TIDAL}" works for Globex.').verdict == "unknown"
    assert verdict(space, f'Al Bo wrote "{TIDAL}".').verdict == "refuted"


@pytest.mark.parametrize(
    ("team", "staff"),
    [
        ("Mara Quill 0002", "name,employer\nMara Quill,Acme\n"),
        ("Al Bo", "id,name,employer\n1,Mara Quill,Acme\n2,Mara Quill,Globex\n"),
    ],
)
def test_an_ambiguous_name_joins_nobody(space, team, staff):
    space.load(dblp(paper("a", TIDAL, "Mara Quill 0001"), paper("b", FOG, team)), space.write(staff, "staff.csv"))
    assert verdict(space, f'An author of "{TIDAL}" works for Acme.').verdict == "unknown"


PREFIXES = "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"


@pytest.mark.parametrize(
    ("name", "facts", "expected"),
    [
        ("a.csv", f"name,orcid,employer\nM. Q. Renn,{ANN},Acme\n", "supported"),
        ("a.csv", f"name,orcid,employer\nMara Quill,{BEA},Acme\n", "unknown"),
        ("a.ttl", f"{PREFIXES}<https://orcid.org/{ANN}> :employer :Acme .", "supported"),
        ("a.ttl", f"{PREFIXES}:p7 owl:sameAs <https://orcid.org/{ANN}> ; :employer :Acme .", "supported"),
        ("a.ttl", f'{PREFIXES}:p7 <http://www.wikidata.org/prop/direct/P496> "{ANN}" ; :employer :Acme .', "supported"),
        ("a.ttl", f"{PREFIXES}:p7 :supervisor <https://orcid.org/{ANN}> ; :employer :Acme .", "unknown"),
    ],
)
def test_a_person_is_joined_to_an_entity_by_orcid(space, name, facts, expected):
    space.load(signed("10.5001/a", TIDAL, ("Mara Quill", ANN, "")), space.write(facts, name))
    claim = verdict(space, f'An author of "{TIDAL}" works for Acme.')
    assert claim.verdict == expected
    if expected == "supported":
        assert [("by", f"ORCID {ANN}")] in [one.qualifiers for one in claim.evidence]
        assert verdict(space, "Mara Quill works for Acme.").verdict == "supported"


def test_a_person_is_joined_to_an_entity_that_is_said_to_be_the_same(space):
    facts = f"{PREFIXES}:p7 owl:sameAs <urn:kg-verify:person:dblp:Wei_Wang_0002> ; :employer :Acme ."
    space.load(dblp(paper("a", TIDAL, "Wei Wang 0001"), paper("b", FOG, "Wei Wang 0002")), space.write(facts, "a.ttl"))
    verdicts = [verdict(space, f'An author of "{title}" works for Acme.').verdict for title in (TIDAL, FOG)]
    assert verdicts == ["unknown", "supported"]


def test_a_work_is_joined_to_an_entity_by_doi(space):
    space.load(
        crossref("10.5001/a", TIDAL), space.write("name,doi,funder\nProject Neap,10.5001/A,Acme\n", "grants.csv")
    )
    assert verdict(space, f'The funder of "{TIDAL}" is Acme.').verdict == "supported"
    assert verdict(space, "The author of Project Neap is Tobias Renn.").verdict == "supported"
    with space.open() as graph:
        found = graph.why("10.5001/a")
    assert (found.works[0].same_as[0].by, found.entities[0].name) == ("DOI 10.5001/a", "Project Neap")


@pytest.mark.parametrize("ends", [(TIDAL, "Acme"), ("Acme", TIDAL)])
def test_a_path_from_a_work_to_an_entity_shows_the_join(space, ends):
    space.load(dblp(paper("a", TIDAL)), space.write("name,employer\nMara Quill,Acme\n", "staff.csv"))
    with space.open() as graph:
        steps = {step.relation: step.origins[0].document for step in graph.path(*ends).paths[0].steps}
        assert len(graph.path("Mara Quill", "Tobias Renn").paths[0].steps) == 2
    assert (sorted(steps), steps["same as"]) == (["author", "employer", "same as"], "joined by name")


def test_a_numbered_name_is_one_of_dblps_namesakes(space):
    space.load(dblp(paper("a", TIDAL, "Wei Wang 0001, Al Bo"), paper("b", FOG, "Wei Wang 0002, Cy Do")))
    expected = {
        f'Wei Wang 0001 wrote "{TIDAL}".': "supported",
        f'Wei Wang 0002 wrote "{TIDAL}".': "refuted",
        "Wei Wang 0001 and Al Bo have written together.": "supported",
        "Wei Wang 0001 and Cy Do have written together.": "unknown",
    }
    assert {text: verdict(space, text).verdict for text in expected} == expected


@pytest.mark.parametrize("in_facts", [True, False])
def test_another_name_with_an_authors_orcid_is_the_author(space, in_facts):
    table, record = f"name,orcid\nMara Hart,{ANN}\n", signed("10.5001/b", FOG, ("Mara Hart", ANN, ""))
    other = space.write(table, "staff.csv") if in_facts else record
    space.load(signed("10.5001/a", TIDAL, ("Mara Quill", ANN, ""), ("Al Bo", "", "")), other)
    expected = {"Mara Hart wrote": "supported", "Mara Hart did not write": "refuted", "Cy Hart wrote": "refuted"}
    assert {text: verdict(space, f'{text} "{TIDAL}".').verdict for text in expected} == expected
    assert TIDAL in [work.title for work in people(space, "Mara Hart")[0].works]


def test_a_name_in_two_places_joins_no_entity(space):
    records = signed("10.5001/a", TIDAL, ("Ivo Stark", "", "Oslo")) + signed(
        "10.5001/b", FOG, ("Ivo Stark", "", "Lima")
    )
    space.load(records, space.write("name,employer\nIvo Stark,Acme\n", "staff.csv"))
    assert verdict(space, f'An author of "{TIDAL}" works for Acme.').verdict == "unknown"


def test_a_name_finds_the_works_of_its_other_spellings(space):
    spellings = {TIDAL: "Mara Quill", FOG: "M Quill", BUOY: "Mara K Quill"}
    space.load(
        "".join(signed(f"10.5001/{n}", title, (name, ANN, "")) for n, (title, name) in enumerate(spellings.items()))
    )
    [found] = people(space, "Quill, Mara")
    assert (len(found.works), found.name.split()[0]) == (3, "Mara")


def test_a_name_that_a_work_lists_twice_is_two_people(space):
    space.load(crossref("10.5001/a", TIDAL, "Li Chen, Ola Fenn, Li Chen"))
    rows = pasted(space, "authors-in-order", "Deep Residual Learning for Image Recognition", TIDAL)
    assert [(row["position"], row["name"]) for row in rows] == [(1, "Li Chen"), (2, "Ola Fenn"), (3, "Li Chen")]
