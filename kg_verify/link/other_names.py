"""Asks the graph whether a name that a work's record lacks is another name of one of its authors."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from pyoxigraph import Literal

from kg_verify.normalise import entity_names, names
from kg_verify.store import keys, queries
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

# A family name on more records than this is shared by many people, even within one laboratory.
_COMMON_FAMILY = 500
# How many records with a family name are looked at: of all that have it, or of those with one of the team.
_RECORDS = 60
_TEAM_RECORDS = 16


class Attestation(IntEnum):
    NONE = 0
    # Someone of that name writes with the same people, and may be a namesake.
    POSSIBLE = 1
    SURE = 2


class _Byline(NamedTuple):
    title: str
    people: Sequence[str]


class _Family:
    """The records with one family name that have one of a team too. With `everyone`, all those of a rare name."""

    def __init__(self, reader: Reader, name: str, team: Sequence[str], *, everyone: bool) -> None:
        self._family, self._team = names.family_name(name), team
        families = [family for family in keys.families(team) if family != self._family]
        counts = reader.index.frequencies([self._family, *families])
        self.common = counts[self._family] > _COMMON_FAMILY
        hits: list[Hit] = []
        if self.common:
            # The rarest name says most, and the first and last authors are the likeliest to write with them again.
            rarest = sorted(families, key=counts.__getitem__)[:1]
            for colleague in dict.fromkeys([*rarest, *families[:1], *families[-1:]]):
                hits += reader.with_words([self._family, colleague], _TEAM_RECORDS, preferring=families)
        elif counts[self._family] or reader.live:
            hits = reader.with_words([self._family], _RECORDS if everyone else _TEAM_RECORDS, preferring=families)
        titles = {hit.iri: hit.title for hit in hits}
        listed = reader.authors(titles) if titles else {}
        self._bylines = [_Byline(titles[iri], people) for iri, people in listed.items()]

    def _namesakes(self, byline: _Byline) -> list[str]:
        return [person for person in byline.people if names.family_name(person) == self._family]

    def naming(self, name: str) -> list[_Byline]:
        """The bylines that have the name as it is written. An initial will do only for a rare family name."""
        initial = len(names.spelling(name).partition(" ")[0]) == 1 and not self.common

        def is_named(person: str) -> bool:
            written_alike = initial or names.spelling(person) == names.spelling(name)
            return written_alike and names.match(name, person) is names.Match.SAME

        return [byline for byline in self._bylines if any(map(is_named, self._namesakes(byline)))]

    def joins(self, first: str, second: str) -> bool:
        """Whether somebody is listed with both people's given names, as "Tobias (Sam) Renn" is."""
        ours, theirs = names.parse(first).words, names.parse(second).words
        if ours[0] in theirs or theirs[0] in ours or min(len(ours[0]), len(theirs[0])) == 1:
            return False
        listed = (names.parse(person).words for byline in self._bylines for person in self._namesakes(byline))
        return any(ours[0] in words and theirs[0] in words for words in listed)

    def with_team(self, name: str) -> set[str]:
        """The titles that the name has written with the team. A common name needs two of them to be one person's."""
        needed, team = 2 if self.common else 1, set(map(names.spelling, self._team))
        return {line.title for line in self.naming(name) if len(team & set(map(names.spelling, line.people))) >= needed}


def _are_aliases(reader: Reader, *people: str) -> bool:
    """Whether the loaded facts give one entity all these names."""
    wanted = {entity_names.WHOLE + entity_names.key(names.display(name)) for name in people}
    rows = queries.select(reader.store, "entities-by-key", key=map(Literal, sorted(wanted)))
    return len(wanted) in Counter(entity for _, entity in rows).values()


def works_with(reader: Reader, name: str, team: Sequence[str]) -> int:
    """On how many works the name, spelled this way, stands beside some of the team. It counts only the first few."""
    return len(_Family(reader, name, team, everyone=False).with_team(name))


def other_name(reader: Reader, cited: str, known: str, team: Sequence[str]) -> Attestation:
    """Whether the person who is `known` on a work also goes by the `cited` name. `team` are its other authors."""
    if _are_aliases(reader, cited, known):
        return Attestation.SURE
    family = _Family(reader, cited, team, everyone=names.match(cited, known) is not names.Match.MISSPELT)
    ours, theirs = family.naming(cited), family.naming(known)
    if any(byline in theirs for byline in ours):  # They have written together, so they are two.
        return Attestation.NONE
    on_one_work = {byline.title for byline in ours} & {byline.title for byline in theirs}
    if on_one_work or (family.joins(cited, known) and not family.common):
        return Attestation.POSSIBLE if family.common else Attestation.SURE
    return Attestation.POSSIBLE if family.with_team(cited) else Attestation.NONE
