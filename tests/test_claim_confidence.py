"""What a claim's confidence rises and falls with."""

import pytest

from tests.conftest import Workspace
from tests.test_statements import said, was
from tests.test_times import PREFIXES

AUTHORITIES = (0.5, 0.6, 0.8, 1.0)
PRIZES = [f"{name} Medal" for name in ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak")]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("confidence"))
    awards = ", ".join(":" + prize.replace(" ", "_") for prize in PRIZES)
    space.load(PREFIXES + f":Ada_Rell :birthPlace :Tolm ; :award {awards} . :Tolm :location :Varo_County .")
    for number, authority in enumerate(AUTHORITIES):
        space.load(space.write(PREFIXES + f":Firm{number} :founder :Bo_Lind .", f"{number}.ttl"), authority=authority)
    with space.open() as opened:
        yield opened


def test_it_rises_with_the_authority_of_the_source(graph):
    found = [graph.claim_whole(said(f"Firm{number}", "founder", "Bo Lind")) for number in range(len(AUTHORITIES))]
    assert {claim.verdict for claim in found} == {"supported"}
    confidences = [claim.confidence for claim in found]
    assert confidences == sorted(set(confidences)) and confidences[0] > 0.5 and confidences[-1] < 1


def test_it_falls_with_each_step(graph):
    near, far = (graph.claim_whole(was("Ada Rell", "born in", place)) for place in ("Tolm", "Varo County"))
    assert near.confidence > far.confidence > 0.5


def test_many_supported_parts_lower_it_only_a_little(graph):
    claim = graph.claim_whole([was("Ada Rell", "won", prize) for prize in PRIZES])
    assert claim.verdict == "supported"
    assert 0.9 < claim.confidence <= min(part.confidence for part in claim.parts)


def test_an_open_part_lowers_that_of_a_refutation(graph):
    wrong, unknown = was("Ada Rell", "born in", "Oslo"), was("Ada Rell", "died in", "Oslo")
    alone, beside = graph.claim_whole(wrong), graph.claim_whole([wrong, unknown])
    assert alone.verdict == beside.verdict == "refuted"
    assert alone.confidence > beside.confidence > 0.5
    assert graph.claim_whole(unknown).confidence == beside.parts[1].confidence == 0.5
