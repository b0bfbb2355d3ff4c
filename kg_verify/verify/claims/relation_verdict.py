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
from kg_verify.resolve import fact_votes, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.resolve.votes import CLOSE_TO_WINNER, Pool, Vote, pooled
from kg_verify.store import facts
from kg_verify.store.authority import TO_CONTRADICT, TO_VERIFY
from kg_verify.verify.claims import parts

_RANK = ("unknown", "refuted", "disputed", "supported")
# The weight from which several weak sources that agree can contradict, as one alone cannot.
_TO_CONTRADICT_TOGETHER = 0.9
_UNDATED = "Sources differ, and it is not known which is newer. Load them with --as-of to settle it."
# "King Philippe" may be Philippe of Belgium.
_TITLES = {
    "king",
    "queen",
    "prince",
    "princess",
    "emperor",
    "empress",
    "pope",
    "president",
    "sir",
    "dame",
    "lord",
    "saint",
}
# Words in the name of a place that is larger than a town.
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
    """Whether the two are the same by their names. That cannot make two of the graph's entities one."""
    ours = entity_names.country_of(goal.name) or goal.name
    theirs = entity_names.country_of(value.name) or value.name
    same_key = entity_names.key(ours) == entity_names.key(theirs)
    if goal.iris and value.iris:
        # Except that "French" stands for France, even if both are entities.
        return same_key and (ours, theirs) != (goal.name, value.name)
    plural = ours.islower() and words(ours) == words(theirs)
    if same_key or plural:
        return True
    keys: set[str | None] = {*value.keys, *entity_names.short_forms(theirs)}
    if not value.iris:  # A text may list several: "Ann, Bob and Cy".
        keys.update(map(entity_names.key, re.split(r", (?:and )?| and |; ?", value.name)))
    if not goal.iris:
        keys.add(entity_names.family_name(theirs))
    return not goal.keys.isdisjoint(keys)


def _placed_in(place: Referent, wider: Referent) -> bool:
    """Whether a place's name says that it lies in the other, as "Wheeler, Texas" does."""
    return not wider.keys.isdisjoint(map(entity_names.key, entity_names.qualifiers(place.name)))


def _may_be_same(goal: Referent, value: Referent) -> bool:
    """Whether one name is part of the other, or a misspelling of it. Two entities need the very same words."""
    ours, theirs = set(fold(goal.name).split()), set(fold(value.name).split())
    if goal.iris and value.iris:
        return ours == theirs
    if (ours - _TITLES or ours) <= theirs or theirs <= ours:
        return True
    return any(entity_names.misspelt(a, b) for a in goal.keys for b in value.keys if a and b)


def _unnamed(thing: Referent) -> bool:
    """Whether it is known only by an identifier, so that it may have any name."""
    return any(thing.name == facts.local_name(iri) and facts.is_identifier(iri) for iri in thing.iris)


def matches(goal: Referent, value: Referent, relation: Relation) -> bool | None:
    """None where the two cannot be compared, or may be the same thing. That is no ground for a refutation."""
    if goal.value and value.value:
        return quantities.agrees(goal.value, value.value)
    if not goal.iris.isdisjoint(value.iris) or _named(goal, value):
        return True
    if relation.range == "Place" and _placed_in(value, goal):
        return True
    if goal.value or value.value or _may_be_same(goal, value) or _unnamed(value):
        return None
    return False


def _matching(votes: list[Vote[Stated]], goal: Referent, claimed: Relation) -> list[Vote[Stated]]:
    return [vote for vote in votes if matches(goal, vote.value, claimed)]


def _negated(vote: Vote[Stated]) -> bool:
    sentence = vote.witness.sentence
    return sentence is not None and sentence.modality == "negated"


def _may_be_newer(ours: list[Vote[Stated]], theirs: list[Vote[Stated]]) -> bool:
    """Whether, for lack of dates, the lighter side's value of something that changes may be the later one."""
    credible = [vote.witness for vote in ours if vote.authority >= TO_CONTRADICT]
    rivals_dated = any(vote.witness.document.date for vote in theirs)
    return any(fact_votes.changing(one.relation) and not (one.document.date and rivals_dated) for one in credible)


class RelationJudge:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def _levels(self, place: Referent) -> tuple[set[str], list[Referent]]:
        """The levels of the large places that a place is or lies in, and all that it lies in."""
        stated = self._knowledge.gather(place, "location").votes
        wider = [vote.value for vote in self._knowledge.implied(stated, "location")]
        named = [name for thing in (place, *wider) for name in (thing.name, *entity_names.qualifiers(thing.name))]
        return {region.level for region in map(entity_names.region, named) if region}, wider

    def _apart(self, claimed: Referent, stated: Referent) -> bool:
        """Whether neither place lies in the other. Two that nothing is known of are taken for towns."""
        claimed_levels, around_claimed = self._levels(claimed)
        stated_levels, _ = self._levels(stated)
        if stated in around_claimed or _placed_in(claimed, stated):
            return False
        # A country rules out only a place that is known to be in some country, and so on. Regions overlap.
        if large := entity_names.region(claimed.name):
            return large.level != "region" and large.level in stated_levels
        if large := entity_names.region(stated.name):
            return large.level != "region" and large.level in claimed_levels
        return not (_WIDE.search(claimed.name) or _WIDE.search(stated.name))

    def _excludes(self, vote: Vote[Stated], goal: Referent, claimed: Relation, backed: bool) -> bool:
        """Whether a vote for another value is one against this. `backed`: others give the claimed one in its place."""
        stated = vote.witness.relation
        large = entity_names.region(goal.name)
        same_level = large is not None and bool(stated.level) and large.level == stated.level
        if not (stated.name == claimed.name or backed or same_level):
            return False
        # A number or a date in a table, under a property that nothing is known of, is taken to be the only one.
        measured = bool(vote.value.value) and not (stated.range or stated.traits or vote.witness.sentence)
        if not (fact_votes.single(stated) or measured or vote.witness.document.complete or vote.witness.listed_in_full):
            return False
        if matches(goal, vote.value, claimed) is not False:
            return False
        return stated.range != "Place" or backed or self._apart(goal, vote.value)

    def _backing(
        self, stated: list[Vote[Stated]], relation: Relation, goal: Referent, claimed: Relation, when: When
    ) -> list[Vote[Stated]]:
        """The votes for the claimed value, or failing that those from which it follows."""
        knowledge = self._knowledge
        counted = fact_votes.credible(stated) if "ListProperty" in relation.traits else stated
        if when == PRESENT:
            label = knowledge.lexicon.label
            counted = [vote for vote in counted if not label(vote.witness.fact.property).startswith("former")]
        backing = _matching(counted, goal, claimed)
        if backing or goal.value:
            return backing
        following = knowledge.implied(stated, knowledge.along(claimed), when)[len(stated) :]
        return _matching(following, goal, claimed)

    def _opposing(
        self,
        stated: list[Vote[Stated]],
        backing: list[Vote[Stated]],
        relation: Relation,
        goal: Referent,
        claimed: Relation,
    ) -> list[Vote[Stated]]:
        """The votes for values that exclude the claimed one, from sources that do not back it as well."""
        unnamed = [vote for vote in stated if _unnamed(vote.value)]
        voices = {vote.witness.document.voice for vote in backing + unnamed}
        others = [vote for vote in stated if vote.witness.document.voice not in voices]
        if relation.range == "Place":
            # A place that is only implied, or a large one, is no rival to the towns that others name.
            backed = any(not vote.witness.onward for vote in backing) and not entity_names.region(goal.name)
        else:
            backed = bool(backing)
        return [vote for vote in others if self._excludes(vote, goal, claimed, backed)]

    def _narrow(
        self, stated: list[Vote[Stated]], denials: list[Vote[Stated]], goal: Referent, claimed: Relation, when: When
    ) -> Judged:
        """The verdict from the votes of one of the relations that imply the claimed one."""
        relation = (stated or denials)[0].witness.relation
        sifted = timing.sift(stated, when)
        backing = self._backing(sifted.holding, relation, goal, claimed, when)
        opposing = self._opposing(sifted.excluding, backing, relation, goal, claimed)
        if not backing and _matching(sifted.possible, goal, claimed):
            opposing = []
        mentions = [] if when.period else _matching(denials, goal, claimed)
        denying = [vote for vote in mentions if _negated(vote) and relation.name == claimed.name]
        strongest = max([*fact_votes.rivals(opposing)[:1], pooled(denying)], key=lambda pool: pool.weight)
        judged = _decided(pooled(backing), strongest)
        if judged.verdict == "refuted" and strongest.votes != denying and _may_be_newer(backing, strongest.votes):
            confidence = min(chance(pooled(backing)), chance(strongest))
            return judged._replace(verdict="disputed", confidence=confidence, reason=_UNDATED)
        if backing:
            return judged
        suggesting = [vote for vote in mentions if not _negated(vote)]
        at_other_times = _matching(stated, goal, claimed) if "ListProperty" not in relation.traits else []
        if at_other_times:
            return judged._replace(beside=tuple(at_other_times[:5]), reason=judged.reason or parts.OTHER_TIME)
        return judged._replace(beside=tuple(suggesting or fact_votes.credible(stated))[:5])

    def _unlisted(self, start: Referent, relation: Relation, goal: Referent, when: When) -> Judged:
        """The verdict from a full list the other way round: of Acme's employees, for "Ann works for Acme"."""
        found = self._knowledge.gather(goal, relation.name, True)
        listed = [vote for vote in found.votes if vote.witness.listed_in_full]
        if found.cut or not listed:
            return Judged()
        sifted = timing.sift(listed, when, swapped=True)
        plain = relation._replace(range="")
        if any(matches(start, vote.value, plain) is not False for vote in sifted.holding + sifted.possible):
            return Judged()
        against = [vote for vote in sifted.excluding if vote.witness.relation.name == relation.name]
        return _decided(pooled([]), pooled(against))._replace(queries=tuple(found.queries))

    def judge(self, start: Referent, relation: Relation, goal: Referent, when: When = PRESENT) -> Judged:
        if not fact_votes.fits(relation, goal) and not (relation.range == "Date" and goal.value):
            return Judged()
        found = self._knowledge.gather(start, relation.name)
        if found.cut and goal.iris:
            found = self._knowledge.gather(start, relation.name, False, goal)
        narrow: dict[str, tuple[list[Vote[Stated]], list[Vote[Stated]]]] = defaultdict(lambda: ([], []))
        for vote in found.votes:
            narrow[vote.witness.relation.name][0].append(vote)
        for vote in found.denials:
            narrow[vote.witness.relation.name][1].append(vote)
        judged = best([self._narrow(stated, denials, goal, relation, when) for stated, denials in narrow.values()])
        if judged.verdict == "unknown" and not judged.backing and self._knowledge.store.has_full_lists:
            judged = best([judged, self._unlisted(start, relation, goal, when)])
        large = entity_names.region(entity_names.country_of(goal.name) or goal.name)
        if judged.verdict == "unknown" and large and large.level == relation.level:
            # What lies in France has France as its country.
            lexicon = self._knowledge.lexicon
            for name in lexicon.wider(relation.name):
                wider = self.judge(start, lexicon.relation(name), goal, when)
                if wider.verdict == "supported":
                    return wider
        return judged._replace(queries=tuple(found.queries))

    def reverse(self, value: Referent, relation: Relation, name: Referent, when: When) -> Judged:
        """Whether something with a name that is no entity's has the value."""
        found = self._knowledge.gather(value, relation.name, True)
        backing = [vote for vote in found.votes if _named(name, vote.value)]
        return self.judge(backing[0].value, relation, value, when) if backing else Judged()


def chance(pool: Pool[Stated]) -> float:
    """The probability that at least one of a pool's independent sources is right."""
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
    enough = winner.authority >= TO_VERIFY
    if winner is not ours:
        enough = winner.authority >= TO_CONTRADICT or (enough and winner.weight >= _TO_CONTRADICT_TOGETHER)
    if not enough:
        return sides._replace(reason="Only a source of little authority speaks of it.")
    return sides._replace(verdict="supported" if winner is ours else "refuted", confidence=chance(winner) * share)
