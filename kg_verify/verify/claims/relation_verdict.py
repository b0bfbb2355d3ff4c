"""The verdict on one relation between two things."""

import re
from collections import defaultdict
from math import prod
from typing import NamedTuple

from kg_verify.language import relations
from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.model import ClaimVerdict
from kg_verify.normalise import entity_names, quantities
from kg_verify.normalise.text import fold
from kg_verify.resolve import fact_votes
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import CLOSE_TO_WINNER, Pool, Vote, pooled
from kg_verify.store.authority import TO_CONTRADICT, TO_VERIFY
from kg_verify.verify.claims import parts

_RANK = ("unknown", "refuted", "disputed", "supported")
_WIDE = re.compile(
    r"(?i)\b(?:county|province|state|region|district|department|territory|empire|kingdom|republic|island)s?\b"
)


class Judged(NamedTuple):
    verdict: ClaimVerdict = "unknown"
    confidence: float = parts.UNDECIDED
    backing: tuple[Vote[Stated], ...] = ()
    against: tuple[Vote[Stated], ...] = ()
    # What the graph has instead, where that does not contradict the claim.
    beside: tuple[Vote[Stated], ...] = ()
    queries: tuple[str, ...] = ()
    reason: str = ""


def best(each: list[Judged]) -> Judged:
    """Of several meanings of the same words, the one that the graph says most for."""
    found = max(each, key=lambda one: (_RANK.index(one.verdict), bool(one.backing), bool(one.beside)), default=Judged())
    return found._replace(queries=found.queries or next((one.queries for one in each if one.queries), ()))


def words(name: str) -> set[str]:
    return set(map(relations.singular, relations.words_of(name).split()))


def _named(goal: Referent, value: Referent) -> bool:
    """Whether a name that is no entity's is the other's."""
    ours, theirs = (entity_names.country_of(thing.name) or thing.name for thing in (goal, value))
    if entity_names.key(ours) == entity_names.key(theirs):
        return not (goal.iris and value.iris) or (ours, theirs) != (goal.name, value.name)
    if goal.iris and value.iris:
        return False
    listed = [] if value.iris else re.split(r", (?:and )?| and |; ?", value.name)
    short = set() if goal.iris else {*entity_names.short_forms(theirs), entity_names.family_name(theirs)}
    plural = ours.islower() and words(ours) == words(theirs)
    return plural or not goal.keys.isdisjoint(
        {*value.keys, *short, *map(entity_names.key, listed), *entity_names.short_forms(theirs)}
    )


def matches(goal: Referent, value: Referent, relation: Relation) -> bool | None:
    """None where the two cannot be compared."""
    if goal.value and value.value:
        return quantities.agrees(goal.value, value.value)
    if not goal.iris.isdisjoint(value.iris) or _named(goal, value):
        return True
    if relation.range == "Place" and not goal.keys.isdisjoint(
        map(entity_names.key, entity_names.qualifiers(value.name))
    ):
        return True
    # A name that is part of the other may be the same thing, which is no ground for a refutation.
    ours, theirs = set(fold(goal.name).split()), set(fold(value.name).split())
    same_name = (
        ours <= theirs
        or theirs <= ours
        or any(entity_names.misspelt(a, b) for a in goal.keys for b in value.keys if a and b)
    )
    return (
        None
        if goal.value or value.value or (same_name and not (goal.iris and value.iris and ours != theirs))
        else False
    )


class RelationJudge:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def _levels(self, place: Referent) -> tuple[set[str], list[Referent]]:
        """The levels of the large places that a place is or lies in, and all that it lies in."""
        gather = self._knowledge
        wider = [vote.value for vote in gather.implied(gather.gather(place, "location").votes, "location")]
        named = [name for thing in (place, *wider) for name in (thing.name, *entity_names.qualifiers(thing.name))]
        return {found.level for name in named if (found := entity_names.region(name))}, wider

    def _apart(self, claimed: Referent, stated: Referent) -> bool:
        """Whether neither place lies in the other. Two that nothing is known of are taken for towns."""
        (ours, above), (theirs, _) = self._levels(claimed), self._levels(stated)
        large, other = entity_names.region(claimed.name), entity_names.region(stated.name)
        if stated in above or not stated.keys.isdisjoint(map(entity_names.key, entity_names.qualifiers(claimed.name))):
            return False
        if known := large or other:
            return known.level != "region" and known.level in (theirs if large else ours)
        return not (_WIDE.search(claimed.name) or _WIDE.search(stated.name))

    def _excludes(self, vote: Vote[Stated], goal: Referent, claimed: Relation, backed: bool) -> bool:
        """Whether a vote for another value is one against this."""
        stated = vote.witness.relation
        large = entity_names.region(goal.name)
        fitting = stated.name == claimed.name or backed or bool(stated.level and large and large.level == stated.level)
        measured = bool(vote.value.value) and not (stated.range or stated.traits or vote.witness.sentence)
        if not fitting or not (fact_votes.single(stated) or measured or vote.witness.document.complete):
            return False
        return matches(goal, vote.value, claimed) is False and (
            stated.range != "Place" or backed or self._apart(goal, vote.value)
        )

    def _narrow(
        self, stated: list[Vote[Stated]], denials: list[Vote[Stated]], goal: Referent, claimed: Relation, past: bool
    ) -> Judged:
        """From the votes of one of the relations that imply the claimed one."""
        relation = (stated or denials)[0].witness.relation
        counted = fact_votes.credible(stated) if "ListProperty" in relation.traits else stated
        label = self._knowledge.lexicon.label
        counted = [vote for vote in counted if past or not label(vote.witness.fact.property).startswith("former")]
        backing = [vote for vote in counted if matches(goal, vote.value, claimed)]
        if not backing and not goal.value:
            implied = self._knowledge.implied(stated, self._knowledge.along(claimed))
            backing = [vote for vote in implied[len(stated) :] if matches(goal, vote.value, claimed)]
        voices = {vote.witness.document.voice for vote in backing}
        # What has changed since was still so once.
        others = (
            []
            if past and fact_votes.changing(relation)
            else [v for v in stated if v.witness.document.voice not in voices]
        )
        direct = any(not vote.witness.onward for vote in backing) and not entity_names.region(goal.name)
        opposed = fact_votes.rivals(
            [
                vote
                for vote in others
                if self._excludes(vote, goal, claimed, direct or (bool(backing) and relation.range != "Place"))
            ]
        )
        negated = [v for v in denials if v.witness.sentence and v.witness.sentence.modality == "negated"]
        denied = pooled(
            [vote for vote in negated if matches(goal, vote.value, claimed) and relation.name == claimed.name]
        )
        ours, theirs = pooled(backing), max([*opposed[:1], denied], key=lambda pool: pool.weight)
        suggested = [vote for vote in denials if vote not in negated and matches(goal, vote.value, claimed)]
        return _decided(ours, theirs)._replace(
            beside=tuple(suggested or fact_votes.credible(stated))[:5] if not ours.votes else ()
        )

    def judge(self, start: Referent, relation: Relation, goal: Referent, *, past: bool = False) -> Judged:
        if not fact_votes.fits(relation, goal) and not (relation.range == "Date" and goal.value):
            return Judged()
        found = self._knowledge.gather(start, relation.name)
        if found.cut and goal.iris:
            found = self._knowledge.gather(start, relation.name, False, goal)
        narrow: dict[str, tuple[list[Vote[Stated]], list[Vote[Stated]]]] = defaultdict(lambda: ([], []))
        for side, votes in enumerate((found.votes, found.denials)):
            for vote in votes:
                narrow[vote.witness.relation.name][side].append(vote)
        judged = best([self._narrow(*votes, goal, relation, past) for votes in narrow.values()])
        large = entity_names.region(entity_names.country_of(goal.name) or goal.name)
        if judged.verdict == "unknown" and large and large.level == relation.level:
            # What lies in France has France as its country.
            wider = (
                self.judge(start, self._knowledge.lexicon.relation(name), goal)
                for name in self._knowledge.lexicon.wider(relation.name)
            )
            return next(
                (one for one in wider if one.verdict == "supported"), judged._replace(queries=tuple(found.queries))
            )
        return judged._replace(queries=tuple(found.queries))

    def reverse(self, value: Referent, relation: Relation, name: Referent) -> Judged:
        """Whether something with a name that is no entity's has the value."""
        found = self._knowledge.gather(value, relation.name, True)
        backing = [vote for vote in found.votes if _named(name, vote.value)]
        return self.judge(backing[0].value, relation, value) if backing else Judged()


def chance(pool: Pool[Stated]) -> float:
    """That not all of a pool's independent voices are wrong."""
    heaviest = {vote.witness.origin: vote for vote in reversed(pool.votes)}
    return 1 - prod(1 - parts.chance(vote.weight) for vote in heaviest.values())


def _decided(ours: Pool[Stated], theirs: Pool[Stated]) -> Judged:
    sides = Judged(backing=tuple(ours.votes), against=tuple(theirs.votes))
    winner, loser = (ours, theirs) if ours.weight >= theirs.weight else (theirs, ours)
    if not winner.votes:
        return sides
    share = winner.weight**2 / (winner.weight**2 + loser.weight**2 or 1)
    if loser.weight >= CLOSE_TO_WINNER * winner.weight and min(ours.authority, theirs.authority) >= TO_VERIFY:
        return sides._replace(
            verdict="disputed", confidence=min(chance(ours), chance(theirs)), reason="Credible sources disagree."
        )
    # Several weak sources that agree can contradict, as one alone cannot.
    enough = (
        winner.authority >= TO_VERIFY
        if winner is ours
        else winner.authority >= TO_CONTRADICT or (winner.authority >= TO_VERIFY and winner.weight >= 0.9)
    )
    if not enough:
        return sides._replace(reason="Only a source of little authority speaks of it.")
    return sides._replace(verdict="supported" if winner is ours else "refuted", confidence=chance(winner) * share)
