"""Whether two places are known to lie apart."""

import re

from kg_verify.link.entities import Referent
from kg_verify.link.sameness import placed_in
from kg_verify.normalise import entity_names
from kg_verify.resolve.fact_votes import Knowledge

# Words in the name of a place that is larger than a town.
_WIDE = re.compile(
    r"(?i)\b(?:county|province|state|region|district|department|territory|empire|kingdom|republic|island)s?\b"
)


def _levels(knowledge: Knowledge, place: Referent) -> tuple[set[str], list[Referent]]:
    """The levels of the large places that a place is or lies in, and all that it lies in."""
    stated = knowledge.gather(place, "location").votes
    wider = [vote.value for vote in knowledge.implied(stated, "location")]
    named = [name for thing in (place, *wider) for name in (thing.name, *entity_names.qualifiers(thing.name))]
    return {region.level for region in map(entity_names.region, named) if region}, wider


def apart(knowledge: Knowledge, claimed: Referent, stated: Referent) -> bool:
    """Whether neither place lies in the other. Two that nothing is known of are taken for towns."""
    claimed_levels, around_claimed = _levels(knowledge, claimed)
    stated_levels, _ = _levels(knowledge, stated)
    if stated in around_claimed or placed_in(claimed, stated):
        return False
    # A country rules out only a place that is known to be in some country, and so on. Regions overlap.
    if large := entity_names.region(claimed.name):
        return large.level != "region" and large.level in stated_levels
    if large := entity_names.region(stated.name):
        return large.level != "region" and large.level in claimed_levels
    return not (_WIDE.search(claimed.name) or _WIDE.search(stated.name))
