"""Claims about publications."""

import pytest

import kg_verify
from benchmarks import bibliographic, generator
from tests.conftest import arxiv, crossref, dblp, entry, paper

ATTENTION = '"Attention Is All You Need"'


@pytest.mark.parametrize(
    ("verdict", "text"),
    [
        ("supported", "Devlin introduced BERT at NAACL in 2019."),
        ("supported", "BERT was proposed by Devlin et al. in 2018."),
        ("supported", f"Ashish Vaswani is the first author of {ATTENTION}."),
        ("supported", "Attention Is All You Need was published at NIPS 2017."),
        ("supported", "Vaswani et al. (2017) appeared at the Conference on Neural Information Processing Systems."),
        ("supported", f"Vaswani et al. (2017) wrote {ATTENTION}. It appeared at NeurIPS."),
        ("supported", "Kaiming He and Jian Sun have co-authored a paper."),
        ("supported", "He et al. published 10.1109/CVPR.2016.90 in 2016."),
        ("supported", f"Yann LeCun did not write {ATTENTION}."),
        ("supported", f"{ATTENTION} appeared at NeurIPS, not at ICML."),
        ("supported", f"arXiv:1706.03762 is a preprint of {ATTENTION}."),
        ("supported", "Wakefield et al. (1998) was retracted."),
        ("refuted", f"Noam Shazeer is the first author of {ATTENTION}."),
        ("refuted", f"Shazeer et al. wrote {ATTENTION}."),
        ("refuted", f"Ashish Vaswani is the sole author of {ATTENTION}."),
        ("refuted", f"Peter Vaswani wrote {ATTENTION}."),
        ("refuted", "LeCun introduced BERT."),
        ("refuted", "BERT appeared at NAACL in 2018."),
        ("refuted", "Wakefield et al. (1998) was never retracted."),
        ("refuted", f"arXiv:1810.04805 is a preprint of {ATTENTION}."),
        ("refuted", '"Random Forests" cites "Attention Is All You Need".'),
        ("unknown", "Vaswani et al. (2017) was published at ICML."),
        ("unknown", f"{ATTENTION} was retracted."),
        ("unknown", f"{ATTENTION} won the best paper award at NeurIPS."),
        ("unknown", f"Noam Shazeer criticised {ATTENTION}."),
        ("unknown", f"Noam Shazeer cited {ATTENTION}."),
        ("unknown", "Kaiming He and Leo Breiman have co-authored a paper."),
        ("unknown", 'Mara Quill wrote "Sparse Gulls for Estuary Routing".'),
        ("unknown", "Vaswani et al. (2017) introduced a cure for colds."),
    ],
)
def test_cases(sample, verdict, text):
    assert sample.claim_whole(text).verdict == verdict


def test_it_says_which_parts_are_wrong_and_who_says_so(sample):
    [claim] = sample.claim("Devlin introduced BERT at ICML in 2017")
    assert [(part.relation, part.verdict, part.expected) for part in claim.parts] == [
        ("author", "supported", None),
        ("venue", "refuted", "NAACL"),
        ("year", "refuted", "2019"),
    ]
    assert (claim.evidence[0].source, claim.evidence[0].stance, "SELECT" in claim.parts[1].queries[0]) == (
        "sample",
        "against",
        True,
    )


def test_citations_retractions_and_namesakes(space):
    space.load(
        crossref("10.99999/a", "Tide: Sensors at Sea", reference=[{"DOI": "10.99999/B"}])
        + crossref("10.99999/b", "Dunes in Winter", "Ola Vik"),
        dblp(
            paper("c", "Tide: A Parser", "Ida Frost", year=2015),
            paper("d", "Only a Proceedings Paper"),
            paper("e", "Wider DuneNet Layers", year=2016),
            paper("f", "DuneNet: A Late Namesake"),
        ),
        arxiv("2106.00001", "Only a Preprint So Far"),
        citations=True,
        complete=True,
    )
    expected = {
        '"Tide: Sensors at Sea" cites "Dunes in Winter".': "supported",
        '"Dunes in Winter" is cited by "Tide: Sensors at Sea".': "supported",
        '"Dunes in Winter" cites "Tide: Sensors at Sea".': "unknown",
        '"Dunes in Winter" has not been retracted.': "supported",
        "Frost introduced Tide in 2015.": "supported",
        "Frost introduced Tide in 2021.": "refuted",
        "Vik introduced DuneNet in 2015.": "unknown",
        '"Only a Preprint So Far" appeared at ICSE in 2021.': "refuted",
        '"Only a Preprint So Far" appeared at ICML in 2022.': "unknown",
        'Quill presented "Sparse Gulls for Estuary Routing" at ICSE 2021.': "refuted",
    }
    with space.open() as graph:
        assert {text: graph.claim_whole(text).verdict for text in expected} == expected
        assert len(graph.claim_whole("The Tide paper appeared in 2015.").parts[0].candidates) == 2


def test_generated_claims(sample):
    for _, text, true in bibliographic.claims(generator.export(sample), bibliographic.DEVELOPMENT, 150, seed=4):
        assert sample.claim_whole(text).verdict != ("refuted" if true else "supported"), text


def test_context_of_a_work(sample):
    assert "Jacob Devlin" in sample.context("Who wrote BERT?").text


@pytest.mark.parametrize("venue", ["CVPR", "the IEEE/CVF Conference on Computer Vision and Pattern Recognition"])
@pytest.mark.parametrize("phrasing", ['{} accepted "{}".', 'Kaiming He presented "{1}" at {0} in 2016.'])
def test_a_venues_name_is_not_cut_into_people(sample, venue, phrasing):
    assert (
        sample.claim_whole(phrasing.format(venue, "Deep Residual Learning for Image Recognition")).verdict
        == "supported"
    )


def test_a_list_of_references_is_one_unknown_row():
    said, listed = (
        'Breiman wrote "Random Forests".',
        "References\n1. Breiman, L. (2001). Random forests. Machine Learning, 45, 5-32.",
    )
    with kg_verify.open_sample() as graph:
        found = [(claim.text, claim.verdict) for claim in graph.claim(f"{said}\n\n{listed}\n\n{said}")]
    assert found == [(said, "supported"), (listed, "unknown"), (said, "supported")]


@pytest.mark.parametrize(("place", "verdict"), [("first", "refuted"), ("second", "unknown"), ("third", "unknown")])
def test_a_list_that_is_cut_short_rules_nobody_out_of_a_later_place(space, place, verdict):
    space.load(entry("Tidal Sensors at Scale", "Mara Quill and others"), authority=0.9)
    with space.open() as graph:
        assert graph.claim_whole(f'Ada Marsh is the {place} author of "Tidal Sensors at Scale".').verdict == verdict
