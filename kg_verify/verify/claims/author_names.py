"""Whom of a work's authors a claim means, where an identifier says more than the names do."""

from typing import NamedTuple

from kg_verify.link import person_joins, persons
from kg_verify.link.entity_joins import BY_NAME, EntityJoins
from kg_verify.link.identity import Cluster
from kg_verify.link.person_joins import Seat
from kg_verify.normalise import entity_names, names
from kg_verify.store.reader import Reader


class OtherName(NamedTuple):
    listed: str
    # The identifier that both names have.
    by: str


def _identified_seats(work: Cluster, reader: Reader) -> list[Seat]:
    every = {seat for seats in person_joins.seats(work, reader.snapshots).values() for seat in seats}
    found = [seat for seat in every if any(signer.identified for signer in seat)]
    return sorted(found, key=lambda seat: min(signer.node for signer in seat))


def listed_as(name: str, work: Cluster, reader: Reader, joins: EntityJoins | None) -> OtherName | None:
    """The author who has this name elsewhere: on another work with their ORCID, or as an entity of the facts."""
    for seat in _identified_seats(work, reader):
        listed = max(sorted(signer.name for signer in seat), key=len)
        for other, identifier in persons.names_by_identifier(reader, seat):
            if names.spelling(other) == names.spelling(name) and names.match(name, other) is names.Match.SAME:
                return OtherName(listed, identifier)
        for link in joins.of_person(seat) if joins else ():
            if link.by != BY_NAME and entity_names.key(name) in link.entity.keys:
                return OtherName(listed, link.by)
    return None


def has_namesake(name: str, work: Cluster) -> bool | None:
    """For DBLP's "Wei Wang 0002": whether that one is an author. None if the work's records number no such name."""
    plain = persons.without_number(name)
    ids = [one.id for record in work.records.values() for one in record.signatures]
    numbered = [one for one in ids if persons.without_number(one) != one and persons.without_number(one) == plain]
    return name in numbered if numbered else None
