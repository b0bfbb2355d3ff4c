"""Claims about publications as people write them: nicknames, citations, several works, and what must not be accused."""

import random

import pytest

import kg_verify
from kg_verify import Named, Statement
from tests.conftest import arxiv, dblp, entry, paper

TIDAL = "Tidal Sensors at Harbour Scale"
GULL = "GullNet: Sparse Routing over Estuaries"
FOG = "Forecasting Fog from Drifting Buoys"
RECORDS = dblp(
    paper("a", TIDAL, "Mara Quill, Tobias Renn, Ida Frost", "ICSE", 2019),
    paper("b", GULL, "Ola Vik, Mara Quill", "KDD", 2016),
    paper("c", FOG, "Ida Frost", "ICML", 2021),
    paper("d", "Salt Marsh Erosion Tracking with Kites", "Ada Marsh, Ola Vik", "KDD", 2018),
    paper("e", "WAVE: A Checklist for Dentists", "Al Bo", "ICSE", 2020),
    paper("f", "Reading Swell from Shore Cameras", "Cy Dorn, Al Bo", "ICML", 2020),
    paper("g", "Faster WAVE Inference", "Eli Stark", "KDD", 2017),
    paper("h", "Lessons from Deploying KelpGAN", "Uma Holt, Eli Stark", "KDD", 2018),
    paper("i", "Brain Signals of Divers", "Eli Stark", "ICML", 2019),
)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publications")
    files = {
        "dblp.xml": (RECORDS, {"complete": True}),
        "arxiv.jsonl": (arxiv("2106.00001", "Only a Preprint So Far"), {}),
        "weak.bib": (entry("Unvouched Notes on Sand Dunes", "Pia Lund"), {"authority": 0.3}),
    }
    for name, (text, options) in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        kg_verify.load(folder / name, graph=folder / "graph", options=kg_verify.LoadOptions(**options))
    with kg_verify.open_graph(folder / "graph") as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (f'Notably, "{TIDAL}" was presented at {{}} 2019.', "ICSE", "ICML"),
        ("GullNet (Vik et al., KDD {})", "2016", "2018"),
        ("GullNet ({} et al., 2016)", "Vik", "Quill"),
        ("SMET was proposed by Marsh and Vik in {}.", "2018", "2021"),
        ('"Tidal Sensors" was written by Mara Quill and {}.', "Ida Frost", "Ola Vik"),
        (f"{TIDAL} has {{}} authors.", "three", "five"),
        (f"{{}} is the senior author of *{TIDAL}*.", "Ida Frost", "Tobias Renn"),
        ("*{}* is a single-author paper.", FOG, TIDAL),
        (f'GullNet appeared {{}} "{FOG}".', "five years before", "after"),
        (f'GullNet preceded "{FOG}" by {{}} years.', "five", "two"),
        (f'GullNet and "{FOG}" appeared at {{}}, respectively.', "KDD and ICML", "ICML and KDD"),
        (f'Vik published GullNet in 2016, and Frost published "{FOG}" in {{}}.', "2021", "2016"),
        (f'"{TIDAL}" was not published at {{}}.', "ICML", "ICSE"),
        (f'Frost wrote "{FOG}". The paper appeared at {{}}.', "ICML", "KDD"),
        (f"- Quill, M., Renn, T., & Frost, I. ({{}}). {TIDAL.capitalize()}. *ICSE*.", "2019", "2015"),
        ("| Model | Authors | Venue |\n|---|---|---|\n| GullNet | Vik et al. | {} |", "KDD'16", "ICML'16"),
        ("## GullNet\n- **Authors:** Ola Vik, Mara Quill\n- **Year:** {}", "2016", "2019"),
        (f'"{FOG}" appeared at the {{}}.', "International Conference on Machine Learning", "ICSE"),
        ("(Dorn et al., {} 2020)", "ICML", "ICSE"),
        (f'Quill co-authored "{TIDAL}" with Tobias Renn and {{}}.', "one other", "nine others"),
        (f'"{TIDAL}" was written by a team of {{}}.', "three", "four"),
        (f'{{}} heads the author list of "{TIDAL}".', "Mara Quill", "Ida Frost"),
        (f'The author list of "{TIDAL}" begins with Mara Quill and ends with {{}}.', "Ida Frost", "Tobias Renn"),
        (f'Of GullNet and "{FOG}", GullNet is the {{}}.', "older", "newer"),
        (f'"{TIDAL}", a true classic, is by Quill, Renn and {{}}.', "Frost", "Vik"),
        (f"Frost, I. {FOG.capitalize()}. ICML, {{}}.", "2021", "2017"),
    ],
)
def test_one_wrong_detail_turns_the_verdict(graph, text, true, false):
    verdicts = [graph.claim_whole(text.format(detail)).verdict for detail in (true, false)]
    assert verdicts == ["supported", "refuted"]


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (f'"{TIDAL}" found its way into {{}} 2019.', "ICSE", "ICML"),
        (f'We owe "{TIDAL}" to Mara Quill and {{}}.', "Ida Frost", "Ola Vik"),
        ("{} et al.'s hard-won GullNet appeared at KDD 2016.", "Vik", "Frost"),
        (f'{{}}, best known for gull counts, also co-wrote "{TIDAL}".', "Ida Frost", "Ola Vik"),
        (f'The idea is not new: Quill et al. published "{TIDAL}" in {{}}.', "2019", "2014"),
        (f'Buoys drew interest after "{FOG}" came out in {{}}.', "2021", "2016"),
        ("Vik et al. introduced GullNet, a router for small boats, at {} 2016.", "KDD", "ICML"),
        ("GullNet is a much used router that Vik et al. presented at {} 2016.", "KDD", "ICML"),
        (f'"{TIDAL}" caused a stir when it appeared at {{}} 2019.', "ICSE", "ICML"),
        (f'Mara Quill and {{}} argue in "{TIDAL}" that buoys fail.', "Ida Frost", "Ola Vik"),
        ("GullNet is handy. It was published at {} 2016.", "KDD", "ICML"),
        (f'A gentle opener is "{TIDAL}" by {{}} et al.', "Quill", "Vik"),
    ],
)
def test_unknown_words_do_not_part_a_citation_from_its_work(graph, text, true, false):
    backed, refuted = (graph.claim_whole(text.format(detail)) for detail in (true, false))
    assert {part.verdict for part in backed.parts if part.relation} == {"supported"}
    assert (backed.verdict, refuted.verdict) == ("unknown", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        f'"{TIDAL}" was published by Elsevier.',
        f'"{TIDAL}" was written by Acme Brain.',
        f'"{TIDAL}" first appeared on arXiv in 2018.',
        f'"{TIDAL}" came out in 2018.',
        "WAVE (Dorn et al., ICML 2020) reads the sea.",
        "WAVE was presented at ICML 2020.",
        "KelpGAN was introduced by Holt and Stark at KDD 2015.",
        "**Bidirectional Swell Representations from Cameras** (Dorn et al., ICML 2020)",
        f'In 2024, "{TIDAL}" received a prize.',
        f'The code for "{TIDAL}" was released in 2022.',
        f'Vik et al. found a flaw in "{TIDAL}".',
        f'The authors of "{TIDAL}" published a sequel in 2022.',
        "Building on GullNet, Frost et al. proposed a better router in 2021.",
        "SMET improves on GullNet and was published in 2018.",
        "GullNet was extended by Ida Frost in 2021.",
        f'It is a myth that "{TIDAL}" appeared at ICML.',
        "Frost et al. shrank GullNet at ICML 2021.",
        "GullNet was everywhere in 2021.",
        "GullNet was released in 2012.",
        "GullNet, by Vik, followed at KDD 2016. fogCast added buoys (Frost, ICML 2021).",
        "The GullNet library dates from 2012.",
        f'After moving to Oslo in 2012, she led "{FOG}".',
        f'It was trained on "{TIDAL}" alone.',
        "GullNet (Vik and Quill, KDD 2016) is related. Frost et al. simplified it.",
        "GullNet (Vik et al., KDD 2016) is old. KelpGAN is better. Its first author is Uma Holt.",
        f'The first two authors of "{TIDAL}" are Quill and Renn.',
        f'Two authors of "{TIDAL}" founded firms.',
        f'"{TIDAL}" later appeared in TPAMI.',
        f'"{TIDAL}" is by Quill. At ICML 2021, Frost et al. found a flaw in its proof.',
        "GullNet was rejected from ICML 2015.",
        "Frost et al.'s smaller GullNet runs on buoys.",
        "Stark published Vik et al.'s GullNet paper.",
        "Wave was written by Ola Vik in 1931.",
    ],
)
def test_what_the_records_do_not_decide_is_left_open(graph, text):
    assert graph.claim_whole(text).verdict == "unknown"


def test_what_a_work_is_said_to_show_stays_unchecked(graph):
    claim = graph.claim_whole("GullNet (Vik et al., 2016) halves the cost of routing.")
    assert [part.verdict for part in claim.parts] == ["supported", "supported", "unknown"]
    assert claim.unchecked == ["halves the cost of routing"]


def test_a_weak_source_is_named_as_such(graph):
    [part] = graph.claim_whole('Pia Lund wrote "Unvouched Notes on Sand Dunes".').parts
    assert (part.verdict, "little authority" in part.reason, len(part.evidence)) == ("unknown", True, 1)


def test_each_query_returns_the_evidence(graph):
    parts = graph.claim_whole("Ola Vik presented GullNet at KDD in 2016.").parts
    assert [part.relation for part in parts] == ["author", "venue", "year"]
    for part in parts:
        assert part.object in [str(row[part.relation]) for row in graph.select(part.queries[0])]


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"subject": TIDAL, "relation": "written by", "object": "Ida Frost"}, "supported"),
        ({"subject": "Ola Vik", "relation": "wrote", "object": TIDAL}, "refuted"),
        ({"subject": TIDAL, "relation": "author", "object": "Acme Research"}, "unknown"),
        ({"subject": TIDAL, "relation": "published in", "object": "ICSE 2019"}, "supported"),
        ({"subject": TIDAL, "relation": "published in", "object": "ICSE 2017"}, "refuted"),
        ({"subject": TIDAL, "relation": "author", "measure": "count", "amount": "more than 2"}, "supported"),
        ({"subject": Named(name="SMET", authors=("Marsh",)), "relation": "year", "object": "2012"}, "refuted"),
    ],
)
def test_a_callers_statements(graph, fields, verdict):
    assert graph.claim_whole(Statement(**fields)).verdict == verdict


def test_shuffled_words_are_never_a_failure(graph):
    rng = random.Random(3)
    words = f'Vik et al. ( 2016 ) , and " {FOG} " * GullNet \'s first author of not at KDD before it ; cites .'.split()
    for _ in range(150):
        claim = graph.claim_whole(" ".join(rng.choices(words, k=rng.randint(1, 18))))
        assert not claim.problem, claim.text


def test_a_namesake_of_that_year_does_not_back_a_work_on_another_subject(space):
    users = [paper(f"u{at}", f"Kelp Mapping with KelpX at Site {at}", "Eli Stark", "KDD", 2021) for at in range(12)]
    others = [paper(f"o{at}", f"Notes on Harbour {at}", "Al Bo", "KDD", 2021) for at in range(30)]
    cited = [
        paper("a", "Mapping Kelp from Above", "Mara Quill", "KDD", 2019),
        paper("b", "Soft Robots", "Ola Vik", "ICSE", 2019),
    ]
    space.load(dblp(*users, *others, *cited))
    with space.open() as opened:
        claims = [opened.claim_whole(f"KelpX ({name} et al., 2019) is handy.") for name in ("Quill", "Vik")]
    assert [any(part.verdict == "supported" for part in claim.parts) for claim in claims] == [True, False]


def test_a_sequel_is_not_the_work_and_a_preprint_may_be_retitled(space):
    sequel = paper("s", "GullNet-2: Denser Routing", "Ola Vik, Mara Quill", "ICML", 2020)
    meeting = paper("m", "Kelp Generative Adversarial Networks", "Uma Holt, Eli Stark", "ICML", 2020)
    space.load(dblp(paper("b", GULL, "Ola Vik, Mara Quill", "KDD", 2016), sequel, meeting), complete=True)
    space.load(arxiv("2001.00001", "Kelp Generative Nets at Sea", "Uma Holt, Eli Stark"))
    texts = [
        "GullNet was introduced by Vik et al. at ICML 2020.",
        '"Kelp Generative Nets at Sea" appeared at ICML 2020.',
    ]
    with space.open() as opened:
        assert [opened.claim_whole(text).verdict for text in texts] == ["refuted", "unknown"]


def test_a_later_title_that_quotes_an_earlier_one_is_not_that_work(space):
    space.load(dblp(paper("a", "Still Asking: How Deep Are Harbours, Really?", "Mara Quill", "ICSE", 2025)))
    with space.open() as opened:
        assert opened.claim_whole('Quill et al. asked "How Deep Are Harbours, Really?" in 2015.').verdict == "unknown"
