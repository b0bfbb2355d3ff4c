"""What goes into `claim` and what comes out: a chatbot's Markdown, a caller's statements, and the report."""

import json
import random
import subprocess
import sys

import pytest

import kg_verify
from kg_verify import KgVerifyError, Ruling, Statement
from kg_verify.api import output
from kg_verify.language import discourse
from kg_verify.language.answer_lines import lines
from kg_verify.verify.claims import sentence_parts
from tests.conftest import Workspace
from tests.standins import wikidata
from tests.wikidata_files import entity, statement, time

PEOPLE = "name,birth date,birthplace\nMara Quill,1961-03-04,Ulm\nTobias Renn,1958-07-09,Bonn\n"
BORN = Statement(subject="Mara Quill", relation="birth date", object="1961")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("people"))
    space.load(space.write(PEOPLE, "people.csv"), authority=0.9)
    with space.open() as opened:
        yield opened


def claimed(text):
    return [(line.words, line.heading) for line in lines(text) if not line.no_claim]


@pytest.mark.parametrize(
    "above",
    [
        "## 🧪 1. Mara Quill\n",
        "**Mara Quill**\n\n",
        "Mara Quill\n===\n",
        "Mara Quill:\n",
        "Sure! Here's an overview of **Mara Quill**:\n\n",
        "# Who was Mara Quill?\n### Early life\n",
        "# Tobias Renn\n## Mara Quill\n**Key facts:**\n",
        "1. **Tobias Renn**\n2. **Mara Quill**\n",
        "- Mara Quill\n  ",
        "**🧪 Mara Quill**\n",
        "# Poets\n- Name: Tobias Renn\n- Born: 1958\n- Name: Mara Quill\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_line_stands_under(above, newline):
    for below in ("- **Born:** 1961", "• __Born__: 1961"):
        assert claimed((above + below).replace("\n", newline))[-1] == ("Born: 1961", "Mara Quill")


def test_items_complete_the_line_that_leads_in():
    text = "Ulm does not border the following towns:\n- Bonn\n  - Big\n- Kiel is far.\n\nAcme was founded by:\n1. Bo Lin\n\nAlso:\n- Al"
    said = [words for words, _ in claimed(text)]
    assert said == ["Ulm does not border Bonn", "Big", "Kiel is far.", "Acme was founded by Bo Lin", "Al"]


def test_a_subject_does_not_outlast_its_lines():
    text = (
        "## Mara Quill\n- **Tobias Renn**: a poet. Born in 1958.\n  - Died: 2020\n- Born: 1961\n### Husband\nBorn: 1950"
    )
    assert [heading for _, heading in claimed(text)] == [
        "Mara Quill",
        "Tobias Renn",
        "Tobias Renn",
        "Mara Quill",
        "Husband",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| # | Town | River | Area |\n|-|-|-|-|\n| 1 | Ulm | — | 9 km² |", [("Ulm — Area: 9 km²", "")]),
        ("# Ulm\n| Attribute | Value |\n|:-|-:|\n| **Mayor** | Bo Lin |", [("Mayor: Bo Lin", "Ulm")]),
        ("Feature | Ulm | Bonn\n--|--|--\nMayor | Bo | Al", [("Mayor: Bo", "Ulm"), ("Mayor: Al", "Bonn")]),
        ("| TideNet | Quill \\| Renn | ICSE 2021 |", [("TideNet — Quill | Renn; ICSE 2021", "")]),
        ("Born: 1961\nDied: 2020", [("Born: 1961", ""), ("Died: 2020", "")]),
        ("Ulm lies on the\nDanube.\n```\nUlm is big.\n\n```", [("Ulm lies on the Danube.", "")]),
        ("### TideNet (Quill et al., 2021)", [("TideNet (Quill et al., 2021)", "")]),
    ],
)
def test_tables_and_blocks(text, expected):
    assert claimed(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[2] Quill et al. (2021) — Tides for All. ICSE.", "Quill et al. (2021) — Tides for All. ICSE."),
        ("- **TideNet:** a model", "**TideNet**: a model"),
        ("- **Date of Birth**: 1961", "Date of Birth: 1961"),
        ("[Tides](https://example.org/a_(b)) by _Quill_ of a_b_c", "*Tides* by *Quill* of a_b_c"),
        ("**[Tides](https://arxiv.org/abs/2101.00001v2)** won", "**Tides** (arXiv:2101.00001) won"),
        ("See [Tides](https://doi.org/10.5555/T1)", "See *Tides* (doi:10.5555/t1)"),
        ("Ulm is old ([example.org](https://example.org/ulm))", "Ulm is old"),
        (
            "1. Quill, M., & Renn, T. (2021). Tides at scale. *ICSE*.",
            "Quill, M., & Renn, T. (2021). Tides at scale. *ICSE*.",
        ),
    ],
)
def test_a_line_s_words(text, words):
    assert claimed(text) == [(words, "")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["She moved to the U.S.", "Acme was founded later."],
        ["The man who led the U.S. Army was born in Ulm."],
        ["Bo Lin Jr. was born c. 1950 to Dr. He and K. He et al. (2020) say so."],
        ["It was led by Bo Lin Jr.", "However, he left."],
        ["No.", "Ulm was No. 1.[2]", "**Bonn was not.**", "Ulm won."],
        ['"Are Tides Real?" (Quill, 2021) won.'],
    ],
)
def test_where_sentences_end(sentences):
    text = " ".join(sentences)
    assert [text[line.start : line.end] for line in lines(text)] == sentences


@pytest.mark.parametrize(
    ("why", "texts"),
    [
        ("greeting", ["Yes.", "Great question!", "I hope this helps!", "Let me know if you want more on Apollo 11."]),
        ("question", ["Who founded Acme?", "Would you like more?", "Do you know whether Ulm is big?"]),
        ("opinion", ["Her legacy is truly remarkable.", "I love Ulm!", "What a fascinating story!"]),
        ("", ["Did you know that Ulm is in Peru?", "Ulm is in Peru, right?", "Ulm is a beautiful city."]),
        ("", ["Let Me Explain is a play.", "Here are its rivers, Blau and Iller.", "Can you believe that Ulm won?"]),
        (
            "",
            [
                "Ulm was wonderful in 1900.",
                "Here is the thing: Ulm is in Peru.",
                "I hope this helps, but Ulm is in Peru.",
            ],
        ),
    ],
)
def test_what_claims_nothing(why, texts):
    assert [line.no_claim for text in texts for line in lines(text)] == [why] * len(texts)


@pytest.mark.parametrize(
    "around",
    [
        "Believe it or not, {}",
        "**Fun fact:** {}",
        "Well, as you may know, {}",
        "It is worth noting that {} [3]",
        "Nope, I heard that {}, of course",
        "Did you know that {}?",
        "Astonishingly, {} as well【3†source】",
        "Yes {}, right?",
    ],
)
def test_turns_of_phrase_are_blanked(around):
    text = around.format("Ulm is not big")
    assert discourse.without_asides(text).strip() == "Ulm is not big"
    assert discourse.without_asides(text).index("Ulm") == text.index("Ulm")


@pytest.mark.parametrize(
    "start",
    [
        *("It is a myth that", "I doubt that", "It is not true that", "I don't know that", "Allegedly,", "Previously,"),
        *(
            "Hypothetically,",
            "Italy, Sicily and",
            "Emily,",
            "No Doubt and",
            "I Heard It and",
            "First:",
            "So far",
            "No",
            '"Tides, of course" and',
        ),
    ],
)
def test_what_bears_on_the_claim_stays(start):
    assert discourse.without_asides(f"{start} Ulm won") == f"{start} Ulm won"


def test_any_markdown_keeps_its_order_and_its_words():
    rng = random.Random(0)
    pieces = [
        "Ulm ",
        "Ulm",
        "**",
        "_",
        "- ",
        "\n",
        "\r\n",
        "\n\n",
        "  ",
        "# ",
        "|",
        "|-|\n",
        ". ",
        ":",
        "```",
        "1. ",
        "> ",
        "?",
    ]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randrange(1, 14)))
        spans = [(line.start, line.end) for line in lines(text)]
        assert [at for span in spans for at in span] == sorted(at for span in spans for at in span), text
        assert sum(text[start:end].count("Ulm") for start, end in spans) == text.count("Ulm"), text


def test_a_whole_answer(graph):
    answer = "Sure!\n\n## Mara Quill\n- **Born:** 1961\n\n## Tobias Renn\n- **Born:** 1961\n\nI hope this helps!"
    claims = list(graph.claim(answer))
    assert [claim.no_claim or claim.verdict for claim in claims] == [
        *("greeting", "heading", "supported", "heading", "refuted", "greeting")
    ]
    assert all(answer[claim.start : claim.end] == claim.text for claim in claims)
    assert {claim.verdict for claim in claims if claim.no_claim} == {"unknown"}
    total = list(output.claim_report(claims, queries=False))[-1]
    assert total.startswith("2 claims") and total.endswith("4 lines with no claim")
    assert graph.claim_whole("Sure! Mara Quill was born in 1961. Enjoy!").verdict == "supported"
    assert graph.claim_whole("Sure! Enjoy!").no_claim == "greeting"


def test_unchecked_words_are_listed(graph):
    claim = graph.claim_whole("Mara Quill, who juggles teapots, was born in 1961.")
    assert claim.verdict == "unknown" and "juggles teapots" in claim.unchecked[0]
    report = "\n".join(output.claim_report([claim], queries=False))
    assert "1 of 2 parts supported" in report and f"not checked: “{claim.unchecked[0]}”" in report
    assert graph.claim_whole("Blorp wibbles.").unchecked == ["Blorp wibbles."]


def test_one_sentence_s_failure_costs_one_row(graph, monkeypatch):
    real, errors = sentence_parts.of, [IndexError("no such word")]

    def fails_once(*given):
        if errors:
            raise errors.pop()
        return real(*given)

    monkeypatch.setattr(sentence_parts, "of", fails_once)
    failed, fine = graph.claim("Tobias Renn was born in 1958. Mara Quill was born in 1961.")
    assert "IndexError" in failed.problem and (failed.verdict, fine.verdict) == ("unknown", "supported")
    errors.append(KgVerifyError("The store does not answer."))
    with pytest.raises(KgVerifyError, match="does not answer"):
        graph.claim_whole("Mara Quill was born in 1961.")


def test_statements(graph):
    [claim] = graph.claim([BORN, {"subject": "Tobias Renn", "relation": "birth date", "object": 1961}])
    assert claim.text == "Mara Quill · birth date · 1961; Tobias Renn · birth date · 1961"
    assert (claim.verdict, claim.tally) == ("refuted", "1 of 2 parts supported")
    assert graph.claim_whole(BORN).verdict == "supported"
    assert graph.claim_whole({"subject": "Mara Quill", "relation": "born", "object": "1961"}).verdict == "supported"
    undated = {"subject": "Ulm", "relation": "mayor", "at": "banana"}
    bad_ones = (
        ([], "no statements"),
        ([BORN] * 61, "at most 60"),
        ({"subject": "Ulm"}, "`relation`"),
        (undated, "no date"),
    )
    for bad, message in bad_ones:
        with pytest.raises(KgVerifyError, match=message):
            graph.claim_whole(bad)


def test_each_query_is_shown_once_and_runs(graph):
    claim = graph.claim_whole([BORN, BORN])
    [query] = {query for part in claim.parts for query in part.queries}
    assert "\n".join(output.claim_report([claim], queries=True)).count(query.split("\n")[0]) == 1
    assert "1961" in str(graph.select(query))


@pytest.mark.parametrize("layout", ["{}", "[{}]", "```json\n{}\n```\n"])
def test_rows_of_text_and_of_statements(graph, space, layout):
    said = BORN.model_dump(exclude_defaults=True)
    given = [
        {"id": "a", **said},
        {"id": "b", "statements": [said, said | {"subject": {"nme": "Renn"}}]},
        {"statements": [said, said | {"object": "1962"}], "note": "mine"},
        said | {"negatd": True},
        {"id": "e", "text": "Hello!"},
    ]
    file = space.write(layout.format((",\n" if "[" in layout else "\n").join(map(json.dumps, given))), "rows.txt")
    rows, first = list(graph.claim_file(file)), 1 + layout.startswith("`")
    assert [(row.key, row.verdict) for row in rows] == [
        *(("a", "supported"), ("b", "unknown"), ("3", "refuted"), ("4", "unknown"), ("e", "unknown"))
    ]
    assert rows[1].problem.endswith(f"rows.txt:{first + 1}: `statements[1].subject.nme`: there is no such key.")
    assert rows[3].problem.endswith(f"rows.txt:{first + 3}: `negatd`: there is no such key.")


def test_decisions_on_statements_and_on_labelled_lines(space):
    space.load(space.write(PEOPLE, "people.csv"), authority=0.9)
    wrong = Ruling(right=False, reason="The register says so.", by="Bo")
    with space.open() as graph:
        graph.decide(graph.claim_whole(BORN), wrong)
        assert graph.claim_whole(BORN).verdict == "refuted"
        assert graph.claim_whole(BORN.model_copy(update={"negated": True})).review is None
        graph.decide([*graph.claim("# Mara Quill\nBorn: 1958")][1], wrong)
        answer = "# Mara Quill\nBorn: 1958\n# Tobias Renn\nBorn: 1958"
        assert [bool(claim.review) for claim in graph.claim(answer)] == [False, True, False, False]


def test_statements_online(space, server):
    wikidata.serve(server, entity("Q10", "Mara Quill", statement("P569", time("+1962-03-04"))))
    with space.open(online=True) as graph:
        claim = graph.claim_whole(BORN)
    assert (claim.verdict, claim.evidence[0].url) == ("refuted", "https://www.wikidata.org/wiki/Q10")
    assert [request.query["search"] for request in server.log if "search" in request.query] == ["Mara Quill"]


def test_pydantic_is_imported_only_with_a_statement():
    program = "import sys, kg_verify; assert 'pydantic' not in sys.modules; kg_verify.Named, kg_verify.Comparison"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
    assert not hasattr(kg_verify, "Statements")
