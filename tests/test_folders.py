"""Every file of a folder is checked, is part of a paper, or is named."""

import io
import os
import signal
import sqlite3
import subprocess
import sys
import tarfile
import time

import pytest

import kg_verify
from tests import documents
from tests.conftest import COMMAND, cli, dblp, entry, paper, rows
from tests.documents import PROSE, TITLES, Typesetter, references

MAIN = "\\documentclass{article}\\begin{document}With 12 runs \\cite{k}, see the submission. %s\\bibliography{%s}"
WRONG = entry("Random Forests", "Leo Breiman", journal="Machine Learning", year=1990)
linux = pytest.mark.skipif(sys.platform != "linux", reason="the signals and permissions are Linux's")


def written(space, files, form="folder"):
    if form == "zip":
        return space.write(documents.zipped(files), "all.zip")
    for name, content in files.items():
        space.write(content, f"all/{name}")
    return space.folder / "all"


def outcomes(path):
    """By each file's name: how many references it gave, or "error", or "passed"."""
    return {
        item.file.removeprefix(f"{path}/"): "passed" if item.passed_over else len(item.references) or "error"
        for item in kg_verify.extract_papers(path)
    }


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_no_paper_is_skipped_for_its_name_or_place(space, form):
    names = ["12.pdf", "imran/thesis.pdf", "figures/submission.pdf", "Requirements engineering.pdf", "LICENSE.pdf"]
    names += [".drafts/.a.pdf", "2101.01234v2", "paper.final", "included.pdf", "other/main.pdf"]
    files = dict.fromkeys(names, documents.pdf(references(2)))
    files |= {"main.tex": MAIN % ("\\includegraphics{included}", "refs"), "refs.bib": WRONG, "carol/mine.bib": WRONG}
    files |= {"README.md": "# References\n\n" + references(1)[0], "requirements.txt": references(1)[0]}
    once = dict.fromkeys(["main.tex", "carol/mine.bib", "README.md", "requirements.txt"], 1)
    assert outcomes(written(space, files, form)) == dict.fromkeys(names, 2) | once


INCIDENTAL = {
    "README.md": "# Tides\n\n1. Install it from https://a.example/tides\n2. Run it\n\nCopyright (c) 2021 Mara Quill",
    "LICENSE": "Copyright 2021 Mara Quill.\n\n1. You may copy it.\n\n2. You may not sell it.",
    "requirements.txt": "numpy==1.26\ngit+https://a.example/tides.git",
    "settings.json": '{"rate": 0.1}',
    "results.jsonl": '{"step": 1}\n{"step": 2}',
    "broken.json": '{"rate": ',
    "data.csv": "x,y\n1,2",
    "letter.tex": "\\documentclass{letter}\\begin{document}Dear editor\\end{document}",
    "old/chapter.tex": "As Quill showed in 2021 \\cite{k}, tides turn.",
    "strings.bib": '@string{icse = "ICSE"}',
    "plots/used.png": b"\x89PNG",
    "plots/used.pdf": b"%PDF-1.4",
    "plots/unused.pdf": Typesetter().paragraph("Time in seconds").done(),
    "._paper.pdf": b"\x00\x05\x16\x07",
    "~$paper.docx": "Mara",
    "run.py": "print()",
}


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_what_merely_lies_in_a_project_is_named_and_fails_nothing(space, form):
    figure = "\\graphicspath{{plots/}}\\includegraphics[width=3cm]{used}"
    files = INCIDENTAL | {"main.tex": MAIN % (figure, "refs"), "refs.bib": WRONG, ".git/HEAD": "main"}
    done = cli("extract", written(space, files, form))
    assert len(rows(done)) == 1 and f"Passed over {len(INCIDENTAL) + 1} files" in done.stderr
    assert all(name.rpartition("/")[2] in done.stderr for name in [*INCIDENTAL, ".git"])


def test_a_paper_whose_references_are_not_found_still_fails(space):
    unread = {
        "Requirements engineering.pdf": Typesetter().paragraph(PROSE * 20).done(),
        "cut.json": '[{"title": "Tides", "author": [',
        "essay.txt": "Tides turn [1]. Fog lifts [2]. Buoys drift [3].",
        "b/main.tex": "\\documentclass{article}\\begin{document}\\cite{a}",
    }
    files = unread | {"main.tex": MAIN % ("", "refs"), "refs.bib": WRONG}
    assert outcomes(written(space, files)) == dict.fromkeys(unread, "error") | {"main.tex": 1}


def test_a_bibliography_that_nothing_is_cited_from_is_checked_whole(space):
    files = {"main.tex": "\\documentclass{article}\\bibliography{refs}", "refs.bib": WRONG}
    assert outcomes(written(space, files)) == {"main.tex": "passed", "refs.bib": 1}


def test_a_document_may_leave_its_class_and_bibliography_to_other_files(space):
    files = {"main.tex": "\\begin{document}\\cite{k}\\input{end}", "end.tex": "\\bibliography{refs}", "refs.bib": WRONG}
    files["README.md"] = "Begin so:\n\n```latex\n\\documentclass{own}\n\\bibliography{yours}\n```\n"
    assert outcomes(written(space, files)) == {"main.tex": 1, "README.md": "passed"}


def test_a_preamble_is_part_of_its_document(space):
    files = {"a.tex": "\\documentclass{article}\\input{glyphtounicode}", "refs.bib": WRONG}
    files["main.tex"] = "\\input{a}\\begin{document}\\cite{k}\\bibliography{refs}"
    assert [row["problem"] for row in rows(cli("extract", written(space, files)))] == [None]


@linux
def test_links_and_unreadable_folders(space):
    folder = written(space, {"a.bib": WRONG, "locked/b.bib": WRONG})
    (folder / "out.bib").symlink_to(space.write(WRONG))
    (folder / "loop.bib").symlink_to("loop.bib")
    os.mkfifo(folder / "pipe.bib")
    (folder / "locked").chmod(0)
    # Root can read anywhere, unless it gives that up.
    bound = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    done = subprocess.run([*bound, *COMMAND, "extract", folder], capture_output=True, text=True)
    (folder / "locked").chmod(0o700)
    assert (done.returncode, len(rows(done))) == (2, 1)
    assert all(name in done.stderr for name in ("locked: Permission denied", "out.bib", "loop.bib", "pipe.bib"))


def test_a_link_in_an_archive_is_named(space):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        archive.add(space.write(WRONG), "a.bib")
        link = tarfile.TarInfo("b.bib")
        link.type, link.linkname = tarfile.SYMTYPE, "a.bib"
        archive.addfile(link)
    assert outcomes(space.write(output.getvalue())) == {"a.bib": 1, "b.bib": "passed"}


@pytest.mark.parametrize(("name", "table"), [("kg-verify.toml", "accept"), ("pyproject.toml", "tool.kg-verify.accept")])
def test_configuration_inside_an_input_is_not_read(space, monkeypatch, name, table):
    folder = written(space, {name: f'[[{table}]]\nkey = "k"\nreason = "Seen"', "paper/refs.bib": WRONG})
    monkeypatch.chdir(folder / "paper")
    assert "--config" in cli("check", "--sample", "..", status=1).stderr
    cli("check", "--sample", ".")
    monkeypatch.chdir(folder)
    assert "--config" in cli("check", "--sample", ".", status=1).stderr
    cli("check", "--sample", "--config", name, ".")
    cli("check", "--sample", "paper/refs.bib")


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_resuming_notices_any_file_that_a_paper_reads_or_looks_for(space, form):
    space.load(dblp(paper("a", TITLES[0]), paper("b", TITLES[1])))
    files = {"paper/main.tex": MAIN % ("\\usepackage{own}\\second", "../bib/refs")}

    def verdicts(changes):
        files.update(changes)
        with space.open() as graph:
            papers = graph.check_papers(written(space, files, form), resume=space.folder / "state")
            return [result.verdict for item in papers for result in item.results]

    second = entry(TITLES[1], key="second")
    assert verdicts({"bib/refs.bib": entry(TITLES[0]) + second}) == verdicts({}) == ["verified"]
    assert verdicts({"bib/refs.bib": entry(TITLES[0], "Nadia Orlo") + second}) == ["mismatch"]
    assert verdicts({"paper/own.sty": "\\def\\second{\\cite{second}}"}) == ["mismatch", "verified"]


def test_rows_of_an_earlier_layout_are_left_alone(space):
    state = space.folder / "state"
    with sqlite3.connect(state) as old:
        old.executescript("PRAGMA application_id = 0x6B677672; CREATE TABLE done (id PRIMARY KEY, paper)")
        old.execute("INSERT INTO done VALUES (?, ?)", (bytes(64), b"\x81\xa4file\xa1a"))
    old.close()
    cli("check", "--sample", "--resume", state, space.write(WRONG), status=1)


@linux
@pytest.mark.parametrize("name", ["TERM", "HUP"])
def test_a_signal_leaves_no_copy_and_no_worker(space, name):
    slow = Typesetter(3).heading("References").entries(references(35) * 100, "[{}] ").done()
    archive = written(space, {"0.pdf": documents.pdf(references(35))} | {f"{n}.pdf": slow for n in range(1, 30)}, "zip")
    (scratch := space.folder / "scratch").mkdir()
    command = ["env", "--default-signal", f"TMPDIR={scratch}", *COMMAND, "extract", archive]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as running:
        running.stdout.read(1)
        assert list(scratch.iterdir())
        start = time.monotonic()
        running.send_signal(number := signal.Signals[f"SIG{name}"])
        # The pipes close only when the workers have ended too.
        _, said = running.communicate()
    assert (running.returncode, said, list(scratch.iterdir())) == (128 + number, b"", [])
    assert time.monotonic() - start < 20


@linux
def test_a_signal_ends_a_server_that_waits_for_input(space):
    command = ["env", "--default-signal", f"TMPDIR={space.folder}", *COMMAND, "mcp", "--sample"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        running.stdin.flush()
        running.stdout.readline()
        running.terminate()
        assert (running.wait(30), list(space.folder.iterdir())) == (143, [])


def test_the_library_leaves_signals_to_its_caller(space):
    before = signal.getsignal(signal.SIGTERM)
    list(kg_verify.extract(written(space, {"a.pdf": documents.pdf(references(1))}, "zip")))
    assert signal.getsignal(signal.SIGTERM) is before
