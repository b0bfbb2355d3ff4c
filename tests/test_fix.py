"""Correcting a .bib file."""

import subprocess

import pytest

from tests.conftest import cli, crossref, entry

BEFORE = """% My references
@string{conf = "CVPR"}

@InProceedings{ mine ,
    Title="Deep Residual Learning for Image Recognition",  % the classic
    author   = {He, Kaiming and Sun, Jian},
    booktitle = conf, year = 2015,
    note = {café}
}
"""
AFTER = BEFORE.replace("2015", "2016").replace(
    "He, Kaiming and Sun, Jian", "He, Kaiming and Zhang, Xiangyu and Ren, Shaoqing and Sun, Jian"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_write_changes_only_the_wrong_values(sample, space, encoding, newline):
    path = space.write(BEFORE.replace("\n", newline).encode(encoding))
    path.chmod(0o640)
    assert sample.fix(path, write=True).fixed == ["mine"]
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (AFTER.replace("\n", newline).encode(encoding), 0o640)


def test_diff_applies_and_leaves_the_file_alone(space, monkeypatch):
    path = space.write(BEFORE, "refs.bib")
    monkeypatch.chdir(space.folder)
    diff = cli("fix", "--sample", "refs.bib", status=1).stdout
    assert path.read_text(encoding="utf-8") == BEFORE
    subprocess.run(["git", "apply", "-p0"], input=diff.encode(), check=True)
    assert path.read_text(encoding="utf-8") == AFTER
    assert cli("fix", "--sample", "refs.bib").stdout == ""


@pytest.mark.parametrize(
    "cited",
    [
        entry(
            "Federated Pruning of Tidal Models",
            "Kaiming He and others",
            booktitle="CVPR",
            year=2016,
            doi="10.1109/CVPR.2016.90",
        ),
        entry("Deep Residual Learning for Image Recognition", "Paul Anders", booktitle="ICLR", year=2017),
        entry("Stability of Rope Bridges under Load", "Dan Torv", year=2099),
    ],
)
def test_never_swaps_in_another_work(sample, space, cited):
    correction = sample.fix(space.write(cited))
    assert (correction.after, [result.key for result in correction.left]) == (cited, ["k"])


def test_a_record_cannot_put_tex_into_the_file(space):
    people = "Jörg Müller, Eve Marsh%#"
    space.load(crossref("10.99999/a", "Salt in Tidal Sensors", people))
    space.load(crossref("10.99999/b", "Fog over Harbour Cranes", "Jörg Müller, Eve \\input{secret}"))
    cited = (
        entry(title, "Jorg Muller", journal="Journal of Coastal Computing")
        for title in ("Salt in Tidal Sensors", "Fog over Harbour Cranes")
    )
    with space.open() as graph:
        after = graph.fix(space.write("".join(cited))).after
    assert r"Jorg Muller and Eve Marsh\%\#" in after and "input" not in after
