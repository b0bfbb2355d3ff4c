"""The rules that decide which work is cited, and the tolerances for titles and authors, against files of pairs.

A pair has a `known` record and a `cited` reference. Each states only how it differs: the record from `USUAL`, and the
reference from the record. It expects a `rule`, or the `findings` on titles and authors.
"""

import tomllib

import pytest

from kg_verify.verify.references import matching
from kg_verify.verify.references.fields import authors, title
from tests.conftest import CASES, Workspace, arxiv, cli, dblp, entry, paper

USUAL = {
    "title": "Detecting Vulnerabilities in Tidal Sensor Firmware",
    "authors": "Mara Quill, Tobias Renn, Ines Valcor",
    "venue": "ICSE",
    "year": 2021,
}
FILES = sorted([*CASES.glob("matching/*.toml"), *CASES.glob("tolerances/*.toml")])
PAIRS = {
    f"{file.stem}-{number}": pair
    for file in FILES
    for number, pair in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["pair"], 1)
}
THRESHOLDS = [
    (module, name)
    for module in (matching, authors, title)
    for name, value in vars(module).items()
    if name.isupper() and type(value) in (int, float) and name != "_SHOWN"
]


def load(space, known):
    fields = USUAL | known
    if number := fields.pop("arxiv", None):
        space.load(arxiv(number, fields["title"], fields["authors"]))
        return
    options = {name: fields.pop(name) for name in ("complete", "authority", "as_of") if name in fields}
    if "doi" in fields:
        fields["ee"] = f"https://doi.org/{fields.pop('doi')}"
    beside = [paper(f"other{n}", **USUAL | other) for n, other in enumerate(fields.pop("beside", []))]
    space.load(dblp(paper("known", **fields), *beside).encode("ascii", "xmlcharrefreplace"), **options)


def citation(pair):
    known, cited = pair.get("known", {}), pair.get("cited", {})
    if "text" in cited:
        return cited["text"]
    fields = USUAL | {name: value for name, value in known.items() if name in USUAL} | cited
    return entry(author=fields.pop("authors").replace(", ", " and "), booktitle=fields.pop("venue"), **fields)


@pytest.fixture(scope="module")
def graph_of(tmp_path_factory):
    graphs = {}

    def graph(pair):
        known = repr(pair.get("known"))
        if known not in graphs:
            space = Workspace(tmp_path_factory.mktemp("pair"))
            load(space, pair.get("known", {}))
            graphs[known] = space.open()
        return graphs[known]

    yield graph
    for opened in graphs.values():
        opened.close()


def outcome(pair, graph):
    [result] = graph.check_references([citation(pair)])
    if "rule" in pair:
        return result.match and result.match.rule
    return sorted(found.code for found in result.findings if found.field in ("title", "authors"))


def expected(pair):
    return pair["rule"] if "rule" in pair else pair["findings"]


pytestmark = pytest.mark.xdist_group("matching")


@pytest.mark.parametrize("name", PAIRS)
def test_pair(graph_of, name):
    assert outcome(PAIRS[name], graph_of(PAIRS[name])) == expected(PAIRS[name])


@pytest.mark.parametrize("rule", [rule.name for rule in matching.RULES])
def test_each_rule_has_pairs_on_both_sides(rule):
    rules = {pair["rule"] for name, pair in PAIRS.items() if name.rpartition("-")[0] == rule}
    assert rule in rules and len(rules) > 1


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("module", "name"), THRESHOLDS, ids=[name for _, name in THRESHOLDS])
def test_moving_a_threshold_fails_a_pair(graph_of, monkeypatch, module, name, direction):
    value = getattr(module, name)
    monkeypatch.setattr(module, name, value + direction * (1 if isinstance(value, int) else 0.1))
    assert any(outcome(pair, graph_of(pair)) != expected(pair) for pair in PAIRS.values())


def test_why_gives_the_rule_and_its_reason(space):
    load(space, {})
    cited = "Mara Quill, Tobias Renn, Ines Valcor. 2022. {}. In Proceedings of the Conference on Harbour Robots."
    same = cli("why", "--graph", space.graph, cited.format(USUAL["title"])).stdout
    other = cli(
        "why", "--graph", space.graph, cited.format("Detecting Faults in Tidal Sensor Firmware"), status=1
    ).stdout
    assert "Taken for this work, by the rule title-and-authors: The title and several of the authors agree." in same
    assert "Not taken for the nearest work, by the rule sibling:" in other


def test_a_typo_that_a_few_works_share_is_still_the_sources(space):
    others = [{"title": f"Sensor Survey {number}"} for number in range(101)] + [{"title": "Senosr Survey"}]
    load(space, {"title": USUAL["title"].replace("Sensor", "Senosr"), "beside": others})
    assert space.check(citation({})).verdict == "unverifiable"


@pytest.mark.parametrize(("year", "verdict"), [(2022, "unverifiable"), (2020, "mismatch"), (2023, "mismatch")])
def test_a_meeting_that_is_named_with_its_year_may_be_printed_in_the_next(space, year, verdict):
    load(space, {})
    assert space.check(citation({"cited": {"venue": "ICSE 2021", "year": year}})).verdict == verdict


@pytest.mark.parametrize(
    ("cited", "verdict"),
    [
        ({}, "verified"),
        ({"journal": "Tides Climate Change", "pages": "492--506"}, "unverifiable"),
        ({"journal": "Tides: Science and Technology"}, "unverifiable"),
        ({"pages": "1--15"}, "verified"),
        ({"pages": "1--25"}, "unverifiable"),
        ({"pages": "491--506"}, "verified"),
        ({"pages": "92--506"}, "unverifiable"),
        ({"title": f"\\href{{https://example.org/a}}{{\\textcolor{{blue}}{{{USUAL['title']}}}}}"}, "verified"),
    ],
)
def test_details_of_an_article(space, cited, verdict):
    load(space, {"venue": "Tides", "journal": True, "pages": "492-506"})
    cited = {"kind": "article", "venue": "", "journal": "Tides"} | cited
    assert space.check(citation({"cited": cited})).verdict == verdict


@pytest.mark.parametrize(
    ("server", "verdict"), [("arXiv", "verified"), ("Preprint", "verified"), ("medRxiv", "unverifiable")]
)
def test_a_preprint_on_another_server(space, server, verdict):
    load(space, {"arxiv": "2104.00001"})
    assert space.check(citation({"cited": {"venue": server}})).verdict == verdict


@pytest.mark.parametrize(("venue", "verdict"), [("ICSE21", "verified"), ("ICSE18", "mismatch")])
def test_a_year_that_is_joined_to_an_acronym(space, venue, verdict):
    load(space, {})
    assert space.check(citation({"cited": {"venue": venue}})).verdict == verdict


def test_wrapped_markdown_keeps_its_authors(space):
    load(space, {})
    cited = f"- **{USUAL['title']}** by Mara\nQuill, Tobias Renn and\nInes Valcor (2021), *ICSE*"
    assert space.check(cited).verdict == "verified"


def test_an_alias_among_the_facts_is_another_name(space):
    load(space, {})
    cited = entry(USUAL["title"], "Mara Quill and Sam Renn and Ines Valcor")
    assert space.check(cited).verdict == "mismatch"
    labels = (
        '<http://www.w3.org/2000/01/rdf-schema#label> "Tobias Renn"; <http://www.w3.org/2004/02/skos/core#altLabel>'
    )
    space.load(space.write(f'<http://example.org/renn> {labels} "Sam Renn" .\n', "people.ttl"))
    result = space.check(cited)
    assert (result.verdict, [found.code for found in result.findings]) == ("verified", ["other-name"])


@pytest.mark.parametrize(
    ("cited_title", "published"),
    [(USUAL["title"], True), ("Patching Vulnerabilities in Tidal Sensor Networks", False)],
)
def test_only_the_same_work_is_named_as_the_publication(space, cited_title, published):
    load(space, {})
    result = space.check(entry(cited_title, USUAL["authors"].replace(", ", " and "), journal="CoRR"))
    assert any(found.code == "published" for found in result.findings) == published


@pytest.mark.parametrize(("ff", "ft"), [("\x1b", "ft"), ("ff", "\x89"), ("\ue09d", "\ue09d")])
def test_a_ligature_that_a_pdf_gives_as_a_code_is_no_error(space, ff, ft):
    load(space, {"title": "Drifting Buoys and Their Firmware", "authors": "Jeffrey Quill, Tobias Renn"})
    cited = f"Je{ff}rey Quill and Tobias Renn. 2021. Dri{ft}ing Buoys and Their Firmware. In ICSE."
    assert space.check(cited).verdict == "verified"
