"""Reference lists on pages: typeset, scanned and photographed."""

import shutil

import pytest

import kg_verify
from benchmarks import extraction
from kg_verify.files.decoding import InputFile
from kg_verify.readers import dispatch
from tests import documents
from tests.conftest import cli, dblp, needs_data, paper
from tests.documents import PROSE, TITLES, Typesetter, references

needs_ocr = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def read(space, document):
    """In this process, which saves starting a worker for each."""
    return dispatch.read(InputFile(document, "paper.pdf"), space.write(document)).references


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize(
    "style",
    [{"label": "[{}] "}, {"label": "{}. "}, {"label": "{} "}, {}, {"hang": 0, "space": 5}, {"hang": -10}],
    ids=str,
)
def test_layouts_across_columns_pages_and_running_heads(space, columns, style):
    document = Typesetter(columns).paragraph(PROSE).heading("7 References").entries(references(35), **style).done()
    found = read(space, document)
    assert [" ".join(cited.raw.split()) for cited in found] == references(35)
    assert [cited.title for cited in found] == TITLES


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_a_running_head_with_no_space_below_it(space, label):
    setter = Typesetter(height=520, head_gap=12).paragraph(PROSE * 3).heading("References")
    found = read(space, setter.entries(references(35), label).done())
    assert [" ".join(cited.raw.split()) for cited in found] == references(35)


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_line_numbers_of_a_review_copy(space, label):
    document = (
        Typesetter(line_numbers=True).paragraph(PROSE * 3).heading("References").entries(references(20), label).done()
    )
    assert [" ".join(cited.raw.split()) for cited in read(space, document)] == references(20)


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_appendix_is_not_read_as_references(space, label):
    setter = Typesetter().heading("References").entries(references(12), label).heading("A Kiln Details")
    setter.entries([f"Kiln {n} was fired in 2019 at Northmoor Works, Bay {n}." for n in range(40)], "{}. ")
    assert len(read(space, setter.done())) == 12


def test_caption_is_no_heading_and_every_list_is_read(space):
    setter = Typesetter().paragraph("Table 2: References per year").paragraph(PROSE)
    setter.heading("References").entries(references(5), "[{}] ").heading("Appendix").paragraph(PROSE)
    setter.heading("Supplementary References").entries(references(9)[5:], "[{}] ")
    assert [(cited.key, cited.title) for cited in read(space, setter.done())] == list(
        zip("123451234", TITLES, strict=False)
    )


def test_numbering_is_the_papers_own_and_gaps_are_reported(space):
    texts = [
        "[1] https://example.org/tides",
        "[2] https://example.org/fog",
        f"[3] {references(1)[0]}",
        f"[6] {references(2)[1]}",
    ]
    found = read(space, Typesetter().heading("References").entries(texts).done())
    assert [(cited.key, cited.remarks) for cited in found[2:]] == [
        ("3", []),
        ("6", ["The list's numbering jumps from 3 to 6."]),
    ]


def test_page_and_position(space):
    first, *_, last = read(space, documents.pdf(references(35)))
    assert (first.page, last.page) == (1, 3)
    assert first.box == pytest.approx((0.1, 0.28, 0.76, 0.33), abs=0.02)


def test_dashes_back_references_and_wrapped_dois(space, hard):
    texts = [
        "Ida Marlin and Ove Tressel. Counting herons is hard, let's go sampling! In KDD, 2020. 2, 5",
        "——, 'Do lighthouses need consensus?' in PODC, 2018. (Cited on page 4)",
        "Mara Quill, Tobias Renn, and Ines Valcor. Detecting vulnerabilities in tidal sensor firmware. In ICSE, 2021. doi:10.99999/ tide/s1-021-x",
    ]
    with hard.open() as graph:
        results = list(graph.check(space.write(documents.pdf(texts))))
    assert [(result.verdict, result.findings) for result in results] == [("verified", [])] * 3
    assert results[2].reference.doi == "10.99999/tide/s1-021-x"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (Typesetter().paragraph(PROSE * 4).done(), "found no references"),
        (documents.pdf(references(3), encrypt="secret"), "is encrypted"),
        (documents.pdf(references(3))[:600], "is damaged"),
    ],
    ids=["no list", "encrypted", "truncated"],
)
def test_unreadable_pdf_is_an_error(space, document, message):
    assert message in cli("check", "--sample", "--exit-zero", space.write(document), status=2).stderr


@needs_ocr
@pytest.mark.parametrize("format", ["PNG", "JPEG", "PDF"])
def test_pictures_and_scans(space, format):
    found = list(kg_verify.extract(space.write(documents.picture(documents.pdf(references(8)), format))))
    assert [(cited.key, cited.title, cited.ocr is None) for cited in found] == [
        (str(n + 1), TITLES[n], False) for n in range(8)
    ]


@needs_ocr
def test_what_ocr_could_have_misread_is_no_mismatch(space):
    space.load(dblp(paper("a", TITLES[0]), paper("b", TITLES[1])))
    texts = [
        f"Mara Quill and Tobias Renn. {TITLES[0].replace('tidal', 'tidai')}. In ICSE, 2027.",
        f"Paul Anders and Rita Boll. {TITLES[1]}. In ICSE, 2021.",
    ]
    with space.open() as graph:
        results = graph.check(space.write(documents.picture(documents.pdf(texts), "PNG")))
        assert [result.verdict for result in results] == ["unverifiable", "mismatch"]


def test_without_ocr_the_extra_is_named(space, monkeypatch):
    monkeypatch.setenv("PATH", "")
    scan = space.write(documents.picture(documents.pdf(references(3)), "PDF"))
    assert "`ocr` extra" in cli("extract", scan, status=2).stderr


@needs_data
def test_real_papers():
    counts = [0, 0, 0]
    for file, _, gold in extraction.papers():
        missed, spurious = extraction.compare(
            gold, [(cited.title, cited.raw) for cited in dispatch.read(InputFile.read(file), file).references]
        )
        counts = [total + len(items) for total, items in zip(counts, (gold, missed, spurious), strict=True)]
    assert (counts[1] / counts[0] <= 0.03, counts[2] / counts[0] <= 0.02) == (True, True)
