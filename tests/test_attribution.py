"""Attribution, with the real models."""

import json
import random
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

import kg_verify
from kg_verify import KgVerifyError
from kg_verify.readers.documents import marked_text
from kg_verify.verify.attribution import neural
from tests import documents
from tests.conftest import ROOT, cli, crossref, rows
from tests.test_facts import needs_model
from tests.test_reports import CHROMIUM

needs_models = pytest.mark.skipif(not neural.at_hand(), reason="the attribution extra or its models are not installed")
TIDES = (ROOT / "data" / "example-source.txt").read_text(encoding="utf-8")
SOIL = "Soil probes were buried in twelve vineyards near Orlo. Irrigation at night lowered water use by a fifth."
COPPER = "A copper coating reduced the fault rate by 35%."
NIGHT = "Irrigation at night lowered water use by a fifth."
SOURCES = {"tides": TIDES, "soil": SOIL}
DENIAL = "The copper coating did not reduce the fault rate."


def one(text, sources=SOURCES):
    [sentence] = kg_verify.attribute(text, sources).sentences
    return sentence


def rows_file(space, *given):
    return space.write("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in given), "rows.jsonl")


def with_rows(space, text, *sources):
    [answer] = kg_verify.attribute_file(rows_file(space, {"id": 1, "text": text, "sources": sources}))
    return answer.sentences[0]


@needs_models
class TestSentences:
    @pytest.mark.parametrize(
        ("text", "passage"),
        [
            (COPPER, COPPER),
            ("Coating the sensors with copper lowered the fault rate by 35 percent.", COPPER),
            ("Barnacles were the main cause of faults.", "Fouling by barnacles caused most of the faults."),
            ("Water use fell when the vineyards were irrigated at night.", NIGHT),
        ],
    )
    def test_supported_by_the_exact_sentence(self, text, passage):
        found = one(text)
        best = found.evidence[0]
        assert (found.verdict, best.text, SOURCES[best.source][best.start : best.end]) == (
            "supported",
            passage,
            passage,
        )

    @pytest.mark.parametrize(
        "text",
        [
            DENIAL,
            "A copper coating increased the fault rate by 35%.",
            "Water temperature affected the sensors' accuracy.",
        ],
    )
    def test_refuted(self, text):
        found = one(text)
        assert (found.verdict, found.evidence[0].stance, found.flagged) == ("refuted", "against", True)

    @pytest.mark.parametrize(
        ("text", "named"),
        [
            ("A copper coating reduced the fault rate by 53%.", "35%, not 53%"),
            ("The study was funded by the Gates Foundation.", "Gates Foundation"),
            ("The sensors were powered by solar panels from Siemens.", "Siemens"),
            ("The sensors were powered by 96 solar panels.", "96"),
        ],
    )
    def test_a_name_or_number_that_the_source_lacks(self, text, named):
        found = one(text)
        assert found.verdict != "supported" and named in found.clauses[0].reason

    def test_the_same_words_are_not_enough(self):
        assert one("Tobias Renn sued Mara Quill.", {"a": "Mara Quill sued Tobias Renn."}).verdict != "supported"

    def test_the_clause_without_support_is_shown(self):
        found = one("Barnacles caused most of the faults, and the data was sold to a shipping company.")
        assert [found.verdict, *(clause.verdict for clause in found.clauses)] == ["unknown", "supported", "unknown"]

    def test_two_sources_together(self):
        found = one("A copper coating reduced the fault rate, and irrigation at night lowered water use.")
        assert found.verdict == "supported" and {passage.text for passage in found.evidence} == {COPPER, NIGHT}

    def test_nothing_near(self):
        found = one("Mozart composed his last opera in Vienna.")
        assert (found.verdict, found.evidence, found.citations, found.flagged) == ("unknown", [], [], False)

    def test_a_pronoun_looks_back(self):
        answer = kg_verify.attribute(
            "The study lasted two years. It was funded by the Coastal Research Council.", SOURCES
        )
        assert answer.sentences[1].verdict == "supported"

    def test_english_models_do_not_judge_chinese(self):
        text = "铜涂层使故障率降低了35%。传感器由太阳能供电。"
        found = kg_verify.attribute(text, {"a": text}).sentences
        assert [(text[s.start : s.end], s.verdict) for s in found] == [
            ("铜涂层使故障率降低了35%。", "unknown"),
            ("传感器由太阳能供电。", "unknown"),
        ]
        assert "multilingual" in found[0].clauses[0].reason


@needs_models
class TestCitations:
    def test_sources_that_disagree(self, space):
        assert with_rows(space, COPPER, TIDES, DENIAL).verdict == "disputed"
        found = with_rows(space, COPPER, {"text": TIDES, "authority": 0.9}, {"text": DENIAL, "authority": 0.2})
        assert found.verdict == "supported" and found.citations[0].parts["agreement"] < 1

    def test_tiers(self, space):
        def best(*others, **standing):
            return with_rows(space, COPPER, {"text": TIDES, **standing}, *others).citations[0]

        reviewed, weak, retracted = best(peer_reviewed=True), best(authority=0.1, year=1980), best(retracted=True)
        assert [citation.tier for citation in (reviewed, weak, retracted)] == ["high", "medium", "low"]
        assert "retracted" in retracted.reason and "authority" in weak.reason
        assert best(f"In our trial, a{COPPER[1:]}").confidence > best().confidence

    @pytest.mark.parametrize(
        "marker", [" [2].", ".[2]", " [soil].", " [^2].", " [2](https://example.org/soil).", "【2】."]
    )
    def test_the_wrong_source_is_cited(self, marker):
        found = one(COPPER[:-1] + marker)
        assert (found.verdict, found.as_cited, found.better, found.flagged) == ("supported", "unknown", "tides", True)

    @pytest.mark.parametrize(
        "text",
        [
            f"{COPPER[:-1]} [1].",
            f"{COPPER[:-1]} [1-2].",
            f"{COPPER[:-1]} (Quill & Renn, 2021).",
            f"Quill et al. (2021) found that a{COPPER[1:]}",
            f"{COPPER[:-1]} [2].\n\nReferences\n\n[2] M. Quill and T. Renn. The Varn Harbour tide study. Coastal Computing, 2021.",
        ],
    )
    def test_the_right_source_is_cited(self, text):
        found = one(text)
        assert (found.as_cited, found.better, found.flagged) == ("supported", None, False)

    def test_a_marker_for_no_source_accuses_nobody(self):
        found = one(f"{COPPER[:-1]} [7] (Orlo, 1999).")
        assert (found.unresolved, found.as_cited, found.flagged) == (["[7]", "Orlo 1999"], None, False)

    def test_written_back(self):
        answer = kg_verify.attribute(
            f"# Findings\n\n- {COPPER}\n- Mozart agreed.\n- {NIGHT}\n- Any questions?\n", SOURCES
        )
        expected = f"# Findings\n\n- {COPPER[:-1]} [1].\n- Mozart agreed.\n- {NIGHT[:-1]} [2].\n- Any questions?\n\n[1] tides\n[2] soil\n"
        assert (answer.cited, answer.rate) == (expected, 0.667)
        again = kg_verify.attribute(answer.cited, dict(reversed(SOURCES.items())))
        assert again.cited == answer.cited and not any(sentence.flagged for sentence in again.sentences)


@needs_models
class TestFiles:
    @pytest.mark.parametrize(
        "saved",
        [
            str.encode,
            lambda text: text.replace("\n", "\r\n").encode("utf-16"),
            lambda text: f"<html><p>{text}</p></html>".encode(),
            documents.word,
        ],
    )
    def test_sources_as_people_save_them(self, space, saved):
        assert one(COPPER, [space.write(saved(TIDES))]).evidence[0].text == COPPER

    def test_a_document_is_encoded_once(self, space, monkeypatch):
        monkeypatch.setenv("KG_VERIFY_CACHE", str(space.folder))
        first = one(COPPER)
        stored = {file: file.stat().st_mtime_ns for file in space.folder.rglob("*.npy")}
        assert one(COPPER) == first and len(stored) == 2
        assert stored == {file: file.stat().st_mtime_ns for file in space.folder.rglob("*.npy")}
        next(iter(stored)).write_bytes(b"damaged")
        assert one(COPPER) == first

    def test_each_row_gives_one_row(self, space):
        sources = [{"id": "s", "text": TIDES}]
        given = [
            {"id": "a", "text": f"{COPPER} Mozart agreed.", "sources": sources},
            '{"id": "b", "text": ',
            {"id": 3, "text": COPPER, "sources": sources},
        ]
        given += [
            {"id": "d", "text": "", "sources": sources},
            {"id": "e", "text": COPPER, "sources": []},
            {"id": "f", "text": 5},
        ]
        done = cli("attribute", "--format", "jsonl", rows_file(space, *given), status=2)
        assert [(row["key"], row["verdict"] == "supported") for row in rows(done)] == [
            (key, key == "3") for key in "ab3def"
        ]
        assert "rows.jsonl:2:" in done.stderr and "rows.jsonl:6:" in done.stderr

    def test_a_folder_with_the_answer_and_a_broken_file(self, space):
        answer = space.write(f"{COPPER} Mozart composed operas. {DENIAL}", "all/answer.txt")
        space.write(TIDES, "all/tides.txt"), space.write(b"%PDF-1.4 cut", "all/broken.pdf")
        done = cli("attribute", answer, "--sources", answer.parent, space.write(SOIL), status=2)
        assert "broken.pdf" in done.stderr
        assert "3 sentences: 1 refuted, 1 unknown, 1 supported. Attribution rate: 33%" in done.stdout

    @pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
    def test_html_folds_the_low_tier(self, space):
        given = [
            {"text": COPPER, "sources": [{"id": "<b>x</b>", "text": TIDES, "retracted": gone}]}
            for gone in (True, False)
        ]
        report = space.write(cli("attribute", "--format", "html", rows_file(space, *given)).stdout, "report.html")
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            page.goto(report.as_uri())
            assert [quote.is_visible() for quote in page.locator("blockquote").all()] == [False, True]
            assert "<b>x</b>: The source is retracted" in page.locator("summary").inner_text()

    def test_a_model_that_cannot_be_loaded(self, space, monkeypatch):
        monkeypatch.setenv("KG_VERIFY_ENTAILMENT", str(space.folder))
        with pytest.raises(KgVerifyError, match="KG_VERIFY_ENTAILMENT"):
            one(COPPER)


ENTRIES = [
    "Mara Quill and Tobias Renn. The Varn Harbour tide study. Journal of Coastal Computing, 2021.",
    "Ines Valcor. Watering vineyards after dark. Journal of Coastal Computing, 2020.",
    "Peter Skarn. Clocks for drifting buoys. Journal of Coastal Computing, 2019.",
]


@pytest.fixture
def works(space):
    space.load(
        crossref("10.5001/tides", "The Varn Harbour tide study", abstract=TIDES.split("2021")[1])
        + crossref("10.5001/soil", "Watering vineyards after dark", "Ines Valcor", year=2020, abstract=SOIL)
        + crossref("10.5001/clocks", "Clocks for drifting buoys", "Peter Skarn", year=2019),
        abstracts=True,
    )
    return space


def support(space, paper, **options):
    with space.open() as graph:
        [checked] = graph.check_papers(paper, support=True, **options)
    return checked.results


@needs_models
class TestGraph:
    @pytest.mark.parametrize(
        "marks",
        [(" [1]", " [2]", " [3]"), (" (Quill and Renn, 2021)", " (Valcor 2020)", " (Skarn, 2019)"), ("1", "2", "3")],
    )
    def test_check_support(self, works, marks):
        body = "Most faults are caused by barnacles{0}, and irrigation at night saves water{1}. Frost damages young grapes{1}. Buoy clocks drift in winter{2}."
        listed = "".join(f"[{number}] {entry}\n" for number, entry in enumerate(ENTRIES, 1))
        results = support(works, works.write(f"{body.format(*marks)}\n\nReferences\n\n{listed}"))
        assert [[sentence.verdict for sentence in result.support] for result in results] == [
            ["supported"],
            ["supported", "unknown"],
            ["unknown"],
        ]
        assert {(result.verdict, result.flagged) for result in results} == {("verified", False)}

    def test_latex_with_a_full_text(self, works):
        items = "".join(
            f"\\bibitem{{{key}}} {entry}\n" for key, entry in zip(("quill_21", "valcor", "skarn"), ENTRIES, strict=True)
        )
        paper = works.write(
            f"\\documentclass{{article}}\\begin{{document}}\\section{{Intro}}\n{DENIAL[:-1]}~\\cite{{quill_21}}. \\citet{{skarn}} show that buoy clocks drift in winter.\n"
            f"\\begin{{thebibliography}}{{9}}\n{items}\\end{{thebibliography}}\n\\end{{document}}",
            "main.tex",
        )
        full = works.write("Clocks for drifting buoys\n\nThe clocks of buoys drift in winter.", "cited/download.txt")
        tides, _, clocks = support(works, paper, full_texts=[full.parent])
        assert (tides.verdict, tides.flagged, tides.findings[-1].code) == ("verified", True, "contradicted")
        assert [(sentence.verdict, sentence.evidence[0].source) for sentence in clocks.support] == [
            ("supported", str(full))
        ]

    def test_attribute_to_abstracts(self, works):
        with works.open() as graph:
            found, miscited = graph.attribute(f"{NIGHT} {COPPER[:-1]} [1].\n\n[1] {ENTRIES[1]}").sentences
        assert (found.verdict, found.evidence[0].source, found.citations[0].parts["peer_review"]) == (
            "supported",
            "10.5001/soil",
            1,
        )
        assert (miscited.as_cited, miscited.better) == ("unknown", "10.5001/tides")

    def test_a_retracted_abstract(self, works):
        notice = [{"type": "retraction", "DOI": "10.5001/soil", "updated": {"date-time": "2023-01-01T00:00:00Z"}}]
        works.load(crossref("10.5001/notice", "Retraction", update_to=notice))
        with works.open() as graph:
            assert graph.attribute(NIGHT).sentences[0].citations[0].tier == "low"
            assert graph.claim_whole(NIGHT).verdict == "unknown"

    def test_claim_falls_back_to_passages(self, works):
        with works.open() as graph:
            assert graph.claim_whole(COPPER, passages=False).verdict == "unknown"
            assert [claim.verdict for claim in graph.claim(f"{COPPER} {DENIAL} Mozart wrote operas.")] == [
                "supported",
                "refuted",
                "unknown",
            ]
            assert graph.claim_whole(COPPER).evidence[0].sentence == COPPER

    @needs_model
    def test_triples_and_passages_together(self, space):
        space.load(space.write("name,founder\nAcme,Jane Doe\n", "firms.csv"))
        space.load(space.write("Acme's pumps rarely clog in salt water.", "notes.txt"), text=True)
        with space.open() as graph:
            claim = graph.claim_whole("Acme was founded by Jane Doe, and its pumps seldom clog in salt water.")
        assert claim.verdict == "supported" and {evidence.source for evidence in claim.evidence} == {
            "firms.csv",
            "notes.txt",
        }

    def test_no_texts(self, space):
        with pytest.raises(KgVerifyError, match="Give --sources"):
            list(kg_verify.attribute_file(space.write(COPPER)))


def test_without_the_extra(space):
    hidden = "import sys; sys.modules['sentence_transformers'] = None; import kg_verify.cli as cli; cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", hidden, "attribute", space.write(COPPER), "--sources", space.write(TIDES)],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "") and "pip install '.[attribution]'" in done.stderr


def test_cutting_any_text_loses_no_word():
    from kg_verify.language import cutting, splitting
    from kg_verify.readers.documents import markers

    rng = random.Random(0)
    pieces = [
        "It was",
        " and ",
        ", which ",
        "; ",
        ": ",
        ". ",
        "\n",
        "\n\n",
        "[1]",
        " (Orlo, 1999)",
        "tides ",
        "rose ",
        "。",
        "，但",
        "潮",
        "x" * 400,
        " ",
        "(",
        '"',
    ]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randrange(1, 30)))
        spans = list(splitting.passages(text))
        assert all(0 < end - start <= 702 for start, end in spans)
        assert [c for start, end in spans for c in text[start:end] if c.isalpha()] == [c for c in text if c.isalpha()]
        for sentence in marked_text.sentences(text, markers.find(text, ())):
            assert all(written in sentence.words for written, _ in cutting.clauses(sentence.words))
