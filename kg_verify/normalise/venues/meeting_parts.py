"""The papers that a meeting publishes apart from its proceedings, from ontology/venue-parts.ttl."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from kg_verify.files import bundled


class MeetingPart(NamedTuple):
    """Some of a meeting's papers, which are published apart from its proceedings."""

    # What sources call the volume or journal that holds them.
    names: list[str]
    # If a citation always names the part, its acronym.
    acronyms: list[str]
    # If the part has a subject of its own, how words of its titles begin.
    subject: list[str]
    years: range


def _part(facts: bundled.Description) -> MeetingPart:
    first, last = facts["firstYear"] or ["0"], facts["lastYear"] or ["9999"]
    years = range(int(first[0]), int(last[0]) + 1)
    return MeetingPart(facts["prefLabel"] + facts["altLabel"], facts["acronym"], facts["titleWord"], years)


@cache
def _by_host() -> dict[str, list[MeetingPart]]:
    found = defaultdict(list)
    for facts in bundled.descriptions("venue-parts.ttl").values():
        for host in facts["partOf"]:
            found[host].append(_part(facts))
    return dict(found)


def parts_of(venue: str, year: int) -> list[MeetingPart]:
    return [part for part in _by_host().get(venue, ()) if year in part.years]
