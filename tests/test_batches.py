"""Folders and archives."""

import gzip
import io
import os
import tarfile

import pytest

import kg_verify
from tests import documents
from tests.conftest import ROOT, cli, dblp, entry, paper, rows
from tests.documents import TITLES, references, zipped

EXAMPLE = (ROOT / "data/example.bib").read_text(encoding="utf-8")
GOOD = entry("Random Forests", "Leo Breiman", journal="Machine Learning", year=2001)


def errors(path, **options):
    return [item.error for item in kg_verify.extract_papers(path, **options) if item.error]


def test_bad_files_are_reported_and_the_rest_ranked(space):
    members = {
        "a/good.bib": GOOD,
        "b.zip": zipped({"refs.bib": EXAMPLE}),
        "c.pdf": documents.pdf(references(3), encrypt="secret"),
        "d.pdf": documents.pdf(references(3)),
        "e.zip": zipped({"refs.bib": GOOD})[:-9],
        "run.py": "print()",
    }
    done = cli("check", "--sample", space.write(zipped(members), "all.zip"), status=2)
    ranking = done.stdout.partition("by how much needs a look:\n")[2].splitlines()
    assert [line.partition("all.zip/")[2].partition(":")[0] for line in ranking[:5]] == [
        "b.zip/refs.bib",
        "c.pdf",
        "e.zip",
        "d.pdf",
        "a/good.bib",
    ]
    assert ranking[6].startswith("10 references")
    assert "c.pdf: the PDF is encrypted" in done.stderr and "Passed over 1 file" in done.stderr


def test_workers_give_the_same_results_in_the_same_order(space):
    space.load(dblp(*(paper(n, title) for n, title in enumerate(TITLES[:6]))), complete=True)
    paths = [space.write(entry(title), f"batch/{n:02}.bib") for n, title in enumerate(TITLES[:12])]
    with space.open() as graph:
        assert list(graph.check(space.folder / "batch")) == [result for path in paths for result in graph.check(path)]


def test_a_file_that_takes_too_long_is_given_up_on(space):
    slow = documents.Typesetter(3).heading("References").entries(references(35) * 400, "[{}] ").done()
    space.write(slow, "batch/a.pdf")
    space.write(GOOD, "batch/b.bib")
    done = cli("extract", "--timeout", 1, space.folder / "batch", status=2)
    assert "a.pdf: gave up after 1 seconds" in done.stderr
    assert [row["title"] for row in rows(done)] == ["Random Forests"]


def test_resuming_reuses_only_what_is_unchanged(space):
    space.load(dblp(paper("a", TITLES[0])))
    space.write(documents.pdf(references(1)), "batch/a.pdf")
    changing = space.write(entry(TITLES[0]), "batch/b.bib")

    def run(**options):
        with space.open() as graph:
            papers = graph.check_papers(space.folder / "batch", resume=space.folder / "state", **options)
            return [item.results[0].verdict if item.results else "gave up" for item in papers]

    first = run()
    # With no time allowed, a PDF can only come from the file of finished papers.
    assert run(timeout=0) == first
    changing.write_text(entry(TITLES[0], year=2015))
    assert (first[1], run(timeout=0)) == ("verified", [first[0], "mismatch"])
    space.load(dblp(paper("b", TITLES[1])))
    assert run(timeout=0)[0] == "gave up"


def test_resume_never_overwrites_another_file(space):
    path = space.write(GOOD)
    assert "cannot be used to resume" in cli("check", "--sample", "--resume", path, path, status=2).stderr
    assert path.read_text() == GOOD


def test_members_cannot_reach_outside(space):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        link = tarfile.TarInfo("link.bib")
        link.type, link.linkname = tarfile.SYMTYPE, str(space.write(GOOD))
        archive.addfile(link)
    assert "holds no paper" in errors(space.write(output.getvalue()))[0]
    escaping = space.write(zipped({"../" * 9 + f"{space.folder}/escaped.bib": GOOD, "ok.bib": GOOD}))
    assert ["leads out of the archive" in error for error in errors(escaping)] == [True]
    assert not (space.folder / "escaped.bib").exists()


def test_limits(space):
    nested = GOOD
    for name in ("a.bib", "a.zip", "b.zip", "c.zip", "d.zip"):
        nested = zipped({name: nested})
    assert "nested more than 4 deep" in errors(space.write(nested))[0]
    assert "holds more than 256 MB" in errors(space.write(gzip.compress(b"a" * (257 << 20), 1)))[0]
    huge = space.write(b"%PDF-")
    os.truncate(huge, 257 << 20)
    assert "larger than 256 MB" in errors(huge)[0]
    assert (
        "unpacks to more than"
        in errors(space.write(zipped({"[Content_Types].xml": "", "word/document.xml": bytes(65 << 20)})))[0]
    )


def test_an_empty_folder_is_not_all_clear(space):
    (space.folder / "empty").mkdir()
    with pytest.raises(kg_verify.KgVerifyError, match="holds no paper"):
        list(kg_verify.extract(space.folder / "empty"))
