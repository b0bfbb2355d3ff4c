"""Whether two places are known to lie apart."""

import re
from collections import defaultdict
from typing import NamedTuple

from kg_verify.link import sameness
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names, general_names
from kg_verify.resolve.fact_votes import Knowledge

# Words in the name or the type of a place that is larger than a town.
_WIDE = re.compile(
    r"""(?ix) \b (?: count(?:y|ies) | countr(?:y|ies) | province | state | region | district | department | territory
    | republic | island | isle | oblast | canton | prefecture | governorate | voivodeship | peninsula | valley | coast
    | continent | mountain | ocean | sea | \w{3,}shire ) s? \b"""
)
# The land of such a state is now that of several others.
_HISTORICAL = re.compile(r"(?i)\b(?:empire|kingdom|duchy|principality|electorate|colony|mandate|reich|historical)\b")
_TOWN = re.compile(r"(?i)\b(?:city|town|village|capital|municipality|commune|settlement)\b")
# What lies inside a town.
_SITE = re.compile(
    r"""(?ix) \b (?: hospital | clinic | infirmary | cent(?:er|re) | palace | castle | house | hall | manor | hotel
    | abbey | church | cathedral | cemetery | prison | university | college | school | street | avenue | road | square
    | airport | station | stadium | building | tower | museum | arrondissement | borough ) \b"""
)
_PART = re.compile(r"(?i)(?:the )?((?:(?:north|south|east|west)(?:ern)?[ -]?|central )+)(?<=[ -])(.+)")
_OPPOSITES = (("north", "south"), ("east", "west"))
# The relations whose values are large places, and those whose values are towns.
_OF_WIDE, _OF_TOWNS = {"country", "state", "region", "nationality"}, {"city", "capital", "largest-city"}


class _Whereabouts(NamedTuple):
    # What the graph says that it lies in.
    wider: list[Referent]
    # The keys of the large places that it is or lies in, by their level. The states of each country are a level.
    levels: dict[str, set[str]]
    # Its own level, if it is a large place. Otherwise "town", or "site" for a building in a town that is not known.
    size: str


def _part(name: str) -> tuple[str, str]:
    """The direction and the whole of a place such as "Southern Africa". The direction is empty for any other."""
    match = _PART.fullmatch(name)
    if match and entity_names.region(match[2]) and not entity_names.region(name):
        return match[1].lower(), match[2]
    return "", name


def _size(knowledge: Knowledge, place: Referent, wider: list[Referent]) -> str:
    name = (*general_names.old_and_new(place.name), place.name)[0]
    large = entity_names.region(general_names.usual(entity_names.country_of(name) or name))
    if large:
        return large.level
    if _part(name)[0] or general_names.states_with_code(name):
        return "region"
    types = " ".join(vote.value.name for vote in knowledge.gather(place, "type").votes)
    inward = [iri for iri, outward in knowledge.store.properties(place.iris) if not outward] if place.iris else []
    value_of = {relation.name for iri in inward for relation, _ in knowledge.lexicon.homes(iri)}
    if _TOWN.search(types) or value_of & _OF_TOWNS:
        return "town"
    described = f"{name.partition(', ')[0]} {types}"
    if _HISTORICAL.search(described):
        return "historical"
    if _SITE.search(described):
        return "town" if any(not entity_names.region(one.name) for one in wider) else "site"
    return "region" if _WIDE.search(described) or value_of & _OF_WIDE else "town"


def _levels(names: list[str]) -> dict[str, set[str]]:
    # "CA" may be Canada as well, so a code tells a state from the others, and does not tell the country.
    coded = [state for name in names for state in general_names.states_with_code(name)]
    found = defaultdict(set)
    for name in general_names.enclosing(names) + coded:
        large = entity_names.region(name)
        if large and large.level == "state":
            found[f"state of {general_names.enclosing([name])[1]}"].add(large.key)
        elif large and large.level != "region":
            found[large.level].add(large.key)
    return found


def _described(knowledge: Knowledge, place: Referent) -> _Whereabouts:
    stated = knowledge.gather(place, "location").votes
    wider = [vote.value for vote in knowledge.implied(stated, "location")]
    size = _size(knowledge, place, wider)
    # "Prussia (Poland)" says where the spot is now. It is not to be told from Germany by that.
    if size == "historical" or (size == "region" and general_names.old_and_new(place.name)):
        return _Whereabouts(wider, {}, size)
    names = [name for one in (place, *wider) for name in sameness.names_around(one)]
    return _Whereabouts(wider, _levels([*names, _part(place.name)[1], entity_names.country_of(place.name) or ""]), size)


def _may_lie_in(knowledge: Knowledge, place: Referent, wider: list[Referent], other: Referent) -> bool:
    location = knowledge.lexicon.relation("location")
    cities = [unlinked(city) for city in general_names.cities_with_district(place.name.partition(", ")[0])]
    if any(sameness.matches(other, one, location) is not False for one in (place, *cities)):
        return True
    return any(one == other or entity_names.key(one.name) == entity_names.key(other.name) for one in wider)


def _are_opposite(claimed: str, stated: str) -> bool:
    """As Northern and Southern Africa are."""
    (ours, whole), (theirs, other) = _part(claimed), _part(stated)
    opposed = any((a in ours and b in theirs) or (b in ours and a in theirs) for a, b in _OPPOSITES)
    return opposed and entity_names.key(whole) == entity_names.key(other)


def apart(knowledge: Knowledge, claimed: Referent, stated: Referent) -> bool:
    """Whether neither place lies in the other. Two that nothing is known of are taken for towns."""
    if claimed.value or stated.value:
        return False
    ours, theirs = _described(knowledge, claimed), _described(knowledge, stated)
    if _may_lie_in(knowledge, claimed, ours.wider, stated) or _may_lie_in(knowledge, stated, theirs.wider, claimed):
        return False
    if ours.size == theirs.size == "town" or _are_opposite(claimed.name, stated.name):
        return True
    # A country rules out only a place that is known to be in another country, and so on.
    levels = ours.levels.keys() & theirs.levels.keys()
    wholes = [entity_names.region(_part(one.name)[1]) for one in (claimed, stated)]
    if not any(whole and whole.level == "continent" for whole in wholes):
        levels -= {"continent"}  # A country may have land overseas.
    return any(ours.levels[level].isdisjoint(theirs.levels[level]) for level in levels)
