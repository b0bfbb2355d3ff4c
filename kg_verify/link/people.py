"""Asks the graph whether a name that a work's record lacks is another name of one of its authors."""

from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from pyoxigraph import Literal

from kg_verify.normalise import entity_names, names
from kg_verify.store import keys, queries
from kg_verify.store.reader import Reader

# How many of the records with a family name are looked at. Those with the work's other authors come first.
_RECORDS = 30
# A family name on more records than this is shared by many people, even within one laboratory.
_COMMON_FAMILY = 500


class Attestation(IntEnum):
    NONE = 0
    # Someone of that name writes with the same people, and may be a namesake.
    POSSIBLE = 1
    SURE = 2


class _Byline(NamedTuple):
    title: str
    spellings: set[str]


def _bylines(reader: Reader, name: str, team: list[str]) -> list[_Byline]:
    """The records with the name's family name that have one of the team's too, or whose work has another record."""
    families = set(keys.families(team))
    hits = reader.with_words([names.family_name(name)], _RECORDS, preferring=sorted(families))
    titles = Counter(hit.title for hit in hits)
    hits = [hit for hit in hits if titles[hit.title] > 1 or not families.isdisjoint(hit.families)]
    listed = reader.authors([hit.iri for hit in hits]) if hits else {}
    return [_Byline(hit.title, set(map(names.spelling, listed.get(hit.iri, ())))) for hit in hits]


def _is_common(reader: Reader, name: str) -> bool:
    family = names.family_name(name)
    return reader.index.frequencies([family])[family] > _COMMON_FAMILY


def _are_aliases(reader: Reader, *people: str) -> bool:
    """Whether the loaded facts give one entity all these names."""
    wanted = {entity_names.WHOLE + entity_names.key(names.display(name)) for name in people}
    rows = queries.select(reader.store, "entities-by-key", key=map(Literal, sorted(wanted)))
    return len(wanted) in Counter(entity for _, entity in rows).values()


def _works_with(bylines: list[_Byline], name: str, team: list[str], common: bool) -> set[str]:
    """The titles that the name has written with the team. A common name needs two of them, or could be anyone's."""
    spelling, others = names.spelling(name), set(map(names.spelling, team))
    needed = 2 if common else 1
    return {line.title for line in bylines if spelling in line.spellings and len(others & line.spellings) >= needed}


def works_with(reader: Reader, name: str, team: list[str]) -> int:
    """On how many works the name, spelled this way, stands beside some of the team."""
    return len(_works_with(_bylines(reader, name, team), name, team, _is_common(reader, name)))


def other_name(reader: Reader, cited: str, known: str, team: list[str]) -> Attestation:
    """Whether the person who is `known` on a work also goes by the `cited` name. `team` are its other authors."""
    ours, theirs = names.spelling(cited), names.spelling(known)
    if _are_aliases(reader, cited, known):
        return Attestation.SURE
    bylines = _bylines(reader, cited, team)
    if any({ours, theirs} <= line.spellings for line in bylines):  # They have written together, so they are two.
        return Attestation.NONE
    common = _is_common(reader, cited)
    ours_on, theirs_on = ({line.title for line in bylines if name in line.spellings} for name in (ours, theirs))
    if ours_on & theirs_on:  # Two sources list one work, each with one of the names.
        return Attestation.POSSIBLE if common else Attestation.SURE
    return Attestation.POSSIBLE if _works_with(bylines, cited, team, common) else Attestation.NONE
