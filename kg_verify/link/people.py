"""Asks the graph whether a name that a work's record lacks is another name of one of its authors."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from pyoxigraph import Literal

from kg_verify.normalise import entity_names, names
from kg_verify.store import keys, queries
from kg_verify.store.reader import Reader

# How many of the records with a family name are looked at. Those with the work's other authors come first.
_RECORDS = 60
# A family name on more records than this is shared by many people, even within one laboratory.
_COMMON_FAMILY = 500


class Attestation(IntEnum):
    NONE = 0
    # Someone of that name writes with the same people, and may be a namesake.
    POSSIBLE = 1
    SURE = 2


class _Byline(NamedTuple):
    title: str
    # Those of its authors who have the family name in question.
    namesakes: list[str]
    # How many of the team it has.
    colleagues: int


class _Family:
    """The records with one family name. Of a common one, only those with a family name of the team too."""

    def __init__(self, reader: Reader, name: str, team: Sequence[str]) -> None:
        family, families = names.family_name(name), set(keys.families(team))
        self.common = reader.index.frequencies([family])[family] > _COMMON_FAMILY
        hits = reader.with_words([family], _RECORDS, preferring=sorted(families))
        hits = [hit for hit in hits if not self.common or not families.isdisjoint(hit.families)]
        listed = reader.authors([hit.iri for hit in hits]) if hits else {}
        spellings = set(map(names.spelling, team))
        self.bylines = []
        for hit in hits:
            people = listed.get(hit.iri, ())
            namesakes = [person for person in people if names.family_name(person) == family]
            self.bylines.append(_Byline(hit.title, namesakes, len(spellings.intersection(map(names.spelling, people)))))

    def naming(self, name: str) -> list[_Byline]:
        """The bylines that have the name as it is written. An initial will do only for a rare family name."""
        initial = len(names.parse(name).words[0]) == 1 and not self.common

        def is_named(person: str) -> bool:
            written_alike = initial or names.spelling(person) == names.spelling(name)
            return written_alike and names.match(name, person) is names.Match.SAME

        return [byline for byline in self.bylines if any(map(is_named, byline.namesakes))]

    def joins(self, first: str, second: str) -> bool:
        """Whether somebody is listed with both people's given names, as "Tobias (Sam) Renn" is."""
        ours, theirs = names.parse(first).words, names.parse(second).words
        if ours[0] in theirs or theirs[0] in ours or min(len(ours[0]), len(theirs[0])) == 1:
            return False
        listed = (names.parse(person).words for byline in self.bylines for person in byline.namesakes)
        return any(ours[0] in words and theirs[0] in words for words in listed)

    def with_team(self, name: str) -> set[str]:
        """The titles that the name has written with the team. A common name needs two of them to be one person's."""
        needed = 2 if self.common else 1
        return {byline.title for byline in self.naming(name) if byline.colleagues >= needed}


def _are_aliases(reader: Reader, *people: str) -> bool:
    """Whether the loaded facts give one entity all these names."""
    wanted = {entity_names.WHOLE + entity_names.key(names.display(name)) for name in people}
    rows = queries.select(reader.store, "entities-by-key", key=map(Literal, sorted(wanted)))
    return len(wanted) in Counter(entity for _, entity in rows).values()


def works_with(reader: Reader, name: str, team: Sequence[str]) -> int:
    """On how many works the name, spelled this way, stands beside some of the team."""
    return len(_Family(reader, name, team).with_team(name))


def other_name(reader: Reader, cited: str, known: str, team: Sequence[str]) -> Attestation:
    """Whether the person who is `known` on a work also goes by the `cited` name. `team` are its other authors."""
    if _are_aliases(reader, cited, known):
        return Attestation.SURE
    family = _Family(reader, cited, team)
    ours, theirs = family.naming(cited), family.naming(known)
    if any(byline in theirs for byline in ours):  # They have written together, so they are two.
        return Attestation.NONE
    on_one_work = {byline.title for byline in ours} & {byline.title for byline in theirs}
    if on_one_work or (family.joins(cited, known) and not family.common):
        return Attestation.POSSIBLE if family.common else Attestation.SURE
    return Attestation.POSSIBLE if family.with_team(cited) else Attestation.NONE
