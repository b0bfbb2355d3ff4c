"""Verdicts on who wrote a work, in which place, and how many they are."""

import re
from typing import NamedTuple

from kg_verify.link import person_joins, persons
from kg_verify.link.entity_joins import BY_NAME, EntityJoins
from kg_verify.link.identity import Cluster
from kg_verify.link.person_joins import Seat
from kg_verify.model import OTHERS
from kg_verify.normalise import entity_names, names
from kg_verify.normalise.names import Match
from kg_verify.normalise.text import fold
from kg_verify.resolve.votes import Vote
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.solving.work_verdicts import ClaimedWork, WorkVerdict, votes_on

# A source may have cut a longer author list than this without saying so.
_LONGEST_WHOLE_LIST = 90
_AMOUNT = re.compile(r"(more than|over|at least|fewer than|less than|under|at most)? ?(\d{1,6})")


class OtherName(NamedTuple):
    listed: str
    # The identifier that both names have.
    by: str


def _identified_seats(work: Cluster, reader: Reader) -> list[Seat]:
    every = {seat for seats in person_joins.seats(work, reader.snapshots).values() for seat in seats}
    found = [seat for seat in every if any(signer.identified for signer in seat)]
    return sorted(found, key=lambda seat: min(signer.node for signer in seat))


def _listed_as(name: str, work: Cluster, reader: Reader, joins: EntityJoins | None) -> OtherName | None:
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


def _has_namesake(name: str, work: Cluster) -> bool | None:
    """For DBLP's "Wei Wang 0002": whether that one is an author. None if the work's records number no such name."""
    plain = persons.without_number(name)
    ids = [one.id for record in work.records.values() for one in record.signatures]
    numbered = [one for one in ids if persons.without_number(one) != one and persons.without_number(one) == plain]
    return name in numbered if numbered else None


def _at(people: tuple[str, ...], position: int | None) -> tuple[str, ...]:
    if position is None:
        return people
    return people[position - 1 if position > 0 else position :][:1]


def _may_leave_out(people: tuple[str, ...], position: int | None) -> bool:
    """Whether an author list may be cut short before the position."""
    if position is None or position < 0:
        return OTHERS in people or len(people) > _LONGEST_WHOLE_LIST
    return OTHERS in people[:position]


def _by_name(work: ClaimedWork, person: str, position: int | None) -> WorkVerdict:
    def likeness(people: tuple[str, ...]) -> Match:
        listed = _at(people, position)
        return max((names.match(person, name) for name in listed if name != OTHERS), default=Match.DIFFERENT)

    votes = votes_on("authors", work.versions)
    cut = all(_may_leave_out(vote.value, position) for vote in votes)
    nearly = any(likeness(vote.value) is Match.MISSPELT for vote in votes)
    # A team's name stands for people whom the list does not give.
    team = any(names.parse(name).group for vote in votes for name in _at(vote.value, position)[:1])
    agreeing = [vote for vote in votes if likeness(vote.value) is Match.SAME]
    return work.weigh("authors", agreeing, work.versions, closed=not (cut or nearly or team))


def person(work: ClaimedWork, name: str, position: int | None, joins: EntityJoins | None) -> WorkVerdict:
    found = _by_name(work, name, position)
    if persons.without_number(name) != name and found.verdict == "supported":
        is_author = _has_namesake(name, work.cluster)
        return found if is_author else work.weigh("authors", [], work.versions, closed=is_author is False)
    other = _listed_as(name, work.cluster, work.reader, joins) if found.verdict == "refuted" else None
    if other:
        reason = f"{name} is listed as {other.listed}, by {other.by}."
        return _by_name(work, other.listed, position)._replace(reason=reason)
    return found


def organisation(work: ClaimedWork, name: str) -> WorkVerdict:
    """It may be an author, or where one works. Author lists do not name all of those, and cannot rule it out."""
    listed = _by_name(work, name, None)
    if listed.verdict == "supported":
        return listed
    employing = [
        Vote(place, vote.witness, vote.authority)
        for vote in votes_on("authors", work.versions)
        for signature in vote.witness.record.signatures
        for place in signature.affiliations
        if f" {fold(name)} " in f" {fold(place)} "
    ]
    if employing:
        return work.weigh("affiliation", employing, ())
    return WorkVerdict("unknown", [], reason=f"{name} may be no person, and so the list of authors cannot rule it out.")


def count(work: ClaimedWork, amount: str) -> WorkVerdict:
    """`amount` is a number, or a bound such as "more than 10"."""
    written = _AMOUNT.fullmatch(amount)
    if not written:
        return WorkVerdict("unknown", [], reason=f"“{amount}” is no exact number.")
    number, endless = int(written[2]), 10**6
    allowed = {
        None: range(number, number + 1),
        "more than": range(number + 1, endless),
        "over": range(number + 1, endless),
        "at least": range(number, endless),
        "at most": range(number + 1),
    }.get(written[1], range(number))
    votes = votes_on("authors", work.versions)
    whole = [v for v in votes if not _may_leave_out(v.value, None) and not any(names.parse(n).group for n in v.value)]
    agreeing = [vote for vote in whole if len(vote.value) in allowed]
    found = work.weigh("authors", agreeing, work.versions, closed=bool(whole))
    return found._replace(expected=str(len(whole[0].value))) if found.verdict == "refuted" else found
