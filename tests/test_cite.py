"""Printing a checked entry."""

import json

import pytest

from benchmarks import generator
from kg_verify import KgVerifyError
from tests.conftest import arxiv, cli, crossref, dblp, paper

TIDE = "Tidal Memory of RNNs at 50% Salinity"


@pytest.fixture
def held(space):
    space.load(dblp(paper("a", TIDE, "Mara Quill 0002, Ines van Dorp", ee="https://doi.org/10.5001/a_b")))
    space.load(arxiv("2003.01234", TIDE, "Mara Quill, Ines van Dorp"))
    space.load(crossref("10.5001/1", "Editorial Notes") + crossref("10.5001/2", "Editorial Notes", "Al Bo"))
    return space


def test_a_title_gives_the_publication_and_an_arxiv_id_the_preprint(held):
    assert cli("cite", "--graph", held.graph, *TIDE.lower().split()).stdout == (
        "@inproceedings{quill2021tidal,\n  author = {Quill, Mara and van Dorp, Ines},\n"
        "  title = {Tidal Memory of {RNNs} at 50\\% Salinity},\n  booktitle = {ICSE},\n  year = {2021},\n"
        "  doi = {10.5001/a_b},\n}\n"
    )
    done = cli("cite", "--graph", held.graph, "https://arxiv.org/abs/2003.01234v2")
    assert done.stdout.startswith("@misc") and "published" in done.stderr


@pytest.mark.parametrize("format", ["bibtex", "csl"])
@pytest.mark.parametrize(
    "query", ["doi:10.5001/A_B", "2003.01234", "Bo, A. (2021). Editorial notes. J. Coastal Comput."]
)
def test_check_verifies_it(held, format, query):
    printed = cli("cite", "--graph", held.graph, "--format", format, query).stdout
    assert (
        json.loads(cli("check", "--graph", held.graph, "--format", "jsonl", "-", input=printed).stdout)["verdict"]
        == "verified"
    )


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("Editorial Notes", "2 works fit"),
        ("Kelp", "No work"),
        ("Tidal salinity Quill", "similar:\n  Tidal Memory"),
        (" ", "No work"),
    ],
)
def test_none_or_several(held, query, said):
    with held.open() as graph, pytest.raises(KgVerifyError, match=said):
        graph.cite(query)


def test_a_retraction_is_warned_of():
    done = cli("cite", "--sample", "10.1016/S0140-6736(97)11096-0", status=1)
    assert done.stdout.startswith("@article") and "retracted" in done.stderr


def test_every_work_of_the_sample_can_be_cited(sample):
    works = generator.works(generator.export(sample), 200, seed=0)
    items = [sample.cite(work.doi or work.title).csl for work in works]
    assert {result.verdict for result in sample.check_text(json.dumps(items))} <= {"verified", "retracted"}
