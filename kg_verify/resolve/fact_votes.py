"""Gathers what documents say of an entity's relation, as votes."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from kg_verify.language.relations import Relation, Use
from kg_verify.link.entities import Linker, Referent
from kg_verify.resolve import reliability, terms, timing, votes
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.stated import changing as changing
from kg_verify.resolve.stated import single as single
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.resolve.votes import Pool, Vote
from kg_verify.store.authority import TO_CONTRADICT
from kg_verify.store.facts import MOST, Documents, Fact, Qualified, query_text
from kg_verify.store.qualifiers import UNQUALIFIED

# Years in which a statement about something that changes loses half its weight.
_HALF_LIFE = 2
# What is left of a vote's weight after each step from a place to one that it lies in.
_STEP = 0.95
_MOST_STEPS = 4
_MOST_FOLLOWED = 25


class Gathered(NamedTuple):
    votes: list[Vote[Stated]]
    # Statements that deny a value, and those that only suggest one.
    denials: list[Vote[Stated]]
    queries: list[str]
    # Whether there were too many to fetch.
    cut: bool


def fits(relation: Relation, thing: Referent) -> bool:
    """One verb may give a place or a date, as "born in" does."""
    if relation.range == "Date":
        # A year long before Christ looks like any negative number.
        return bool(thing.value and (thing.value.dated or thing.value.parts[0] < 0))
    return relation.range == "" or bool(thing.value) == (relation.range == "Number")


def aged(found: list[Vote[Stated]]) -> list[Vote[Stated]]:
    days = {vote.witness.document.date for vote in found if changing(vote.witness.relation)} - {""}
    if len(days) < 2:
        return found
    newest = date.fromisoformat(max(days))

    def older(stated: Stated) -> Stated:
        if not (changing(stated.relation) and stated.document.date):
            return stated
        years = (newest - date.fromisoformat(stated.document.date)).days / 365
        return stated._replace(confidence=stated.confidence * 0.5 ** (years / _HALF_LIFE))

    return [vote._replace(witness=older(vote.witness)) for vote in found]


class Knowledge:
    """`learned` says whether voices are weighed by their record as well as by their stated authority."""

    def __init__(self, store: Documents, *, learned: bool = True) -> None:
        self.store, self.linker, self.lexicon, self._learned = store, Linker(store), store.lexicon, learned
        self._gathered = lru_cache(1 << 13)(self._gather)
        self._stating = lru_cache(None)(self._properties)

    def end(self, fact: Fact, *, backward: bool = False) -> Referent:
        if backward:
            return self.linker.entity(fact.subject)
        return self.linker.literal(fact.object) if fact.literal else self.linker.entity(fact.object)

    def vote(self, fact: Fact, value: Referent, relation: Relation, added: Qualified | None = None) -> Vote[Stated]:
        """`added` are the qualifiers, if they have been fetched with those of other facts."""
        document = self.store.document(fact.document)
        sentence = max(
            self.store.sentences(fact.subject).get(fact, ()),
            key=lambda s: (s.modality == "stated", s.confidence),
            default=None,
        )
        factor, origin = reliability.of(self.store, document, relation) if self._learned else (1, document.voice)
        confidence = factor * (sentence.confidence if sentence else 1)
        given = (self.store.qualified([fact]) if added is None else added).get(fact, ())
        upheld = tuple(term for term in given if term.rank != "deprecated") or (UNQUALIFIED,)
        stated = Stated(fact, document, sentence, relation, confidence, origin, terms=upheld)
        return Vote(value, stated, document.authority)

    def _votes(
        self, facts: list[Fact], uses: dict[str, list[Use]], start: Referent, swapped: bool, inward: bool
    ) -> Iterator[Vote[Stated]]:
        added = self.store.qualified(facts) if self.store.may_be_in_statements(start.iris, outward=not inward) else {}
        self.linker.expect([fact.subject if inward else fact.object for fact in facts if inward or not fact.literal])
        for fact in facts:
            for use in uses.get(fact.property, ()):
                if (use.backward != swapped) == inward:
                    value = self.end(fact, backward=inward)
                    # A number is nothing's subject, so "employees: 80" is not whom it employs.
                    if fits(use.relation, start if swapped else value) and not (swapped and value.value):
                        vote = self.vote(fact, value, use.relation, added)
                        if (fact.property, inward) in self.store.listed_in_full(fact.document):
                            vote = vote._replace(witness=vote.witness._replace(listed_in_full=True))
                        yield vote

    def _properties(self, relation: str, backward: bool) -> list[str]:
        return [iri for iri, each in self.lexicon.uses(relation).items() if any(u.backward == backward for u in each)]

    def _unsure(self, start: Referent, inward: bool) -> list[Fact]:
        """What sentences only deny or suggest of the thing, or with it as the value."""
        return [
            fact
            for iri in (self.store.spoken_of(start.iris) if inward else start.iris)
            for fact, said in self.store.sentences(iri).items()
            if all(one.modality != "stated" for one in said) and (not inward or fact.object in start.iris)
        ]

    def gather(self, start: Referent, relation: str, swapped: bool = False, goal: Referent | None = None) -> Gathered:
        """The relation's values for a thing; if `swapped`, the things that have it as a value. `goal` picks one."""
        # The cache would take a call that leaves an argument out for another one.
        return self._gathered(start, relation, swapped, goal)

    def _gather(self, start: Referent, relation: str, swapped: bool, goal: Referent | None) -> Gathered:
        uses, asked, cut = self.lexicon.uses(relation), [], False
        found: list[Vote[Stated]] = []
        denials: list[Vote[Stated]] = []
        for inward in (False, True):
            properties = self._stating(relation, inward != swapped)
            if not (properties and start.iris):
                continue
            near, far = ("object", "subject") if inward else ("subject", "object")
            name, ends = "facts-to" if inward else "facts-from", {near: start.iris}
            if goal:
                name, ends[far] = "facts-between", goal.iris
            if possible := self.store.may_have(start.iris, properties, outward=not inward):
                facts, query = self.store.facts(name, property=possible, **ends)
                cut |= len(facts) == MOST
                found += self._votes(facts, uses, start, swapped, inward)
            else:
                query = query_text(name, property=properties, **ends)
            asked.append(query)
            if unsure := self._unsure(start, inward):
                denials += self._votes(unsure, uses, start, swapped, inward)
        return Gathered(aged(found), denials, asked, cut)

    def whole_description(self, thing: Referent, relation: Relation, swapped: bool) -> Vote[Stated] | None:
        """A statement about the thing in a document that is complete, or is so for the relation, if there is one."""
        asked = self.store.sides(relation.name, swapped)
        properties = [iri for iri, outward in self.store.properties(thing.iris) if outward] if thing.iris else []
        for fact in self.store.facts("facts-from", subject=thing.iris, property=properties)[0] if properties else ():
            document = self.store.document(fact.document)
            complete = document.complete or (asked and asked <= self.store.listed_in_full(fact.document))
            if complete and document.authority >= TO_CONTRADICT:
                return self.vote(fact, thing, self.lexicon.relation(fact.property))
        return None

    def along(self, relation: Relation) -> str | None:
        """The relation by which a value implies further ones: who was born in Ulm was born in Germany."""
        if relation.range == "Place":
            return "location"
        return (
            relation.name
            if "TransitiveProperty" in relation.traits
            else "subclass"
            if relation.name == "type"
            else None
        )

    def _steps(self, start: Referent, along: str, when: When) -> list[Vote[Stated]]:
        """A step that gives no time is taken to hold at any."""
        found = self.gather(start, along).votes
        if not when.period:
            return timing.sift(found, when).holding
        always = [vote for vote in found if not terms.has_time(vote)]
        return always + timing.sift(found, when).holding

    def implied(self, stated: list[Vote[Stated]], along: str | None, when: When = PRESENT) -> list[Vote[Stated]]:
        """The votes, and those that follow from them by steps that hold at the time."""
        found, frontier = list(stated), stated
        seen = {(vote.witness.document.voice, vote.value) for vote in stated}
        for _ in range(_MOST_STEPS) if along else ():
            following = []
            for vote in frontier[:_MOST_FOLLOWED]:
                for step in credible(self._steps(vote.value, str(along), when))[:_MOST_FOLLOWED]:
                    if (mark := (vote.witness.document.voice, step.value)) not in seen:
                        seen.add(mark)
                        path = vote.witness._replace(
                            confidence=vote.witness.confidence * _STEP, onward=(*vote.witness.onward, step)
                        )
                        following.append(Vote(step.value, path, min(vote.authority, step.authority)))
            found, frontier = found + following, following
        return found


def rivals(found: list[Vote[Stated]]) -> list[Pool[Stated]]:
    """A pool for each value, the heaviest first."""
    return sorted(votes.pools(found), key=lambda pool: -pool.weight)


def credible(found: list[Vote[Stated]]) -> list[Vote[Stated]]:
    """The votes that are not outweighed. Only a relation with one value has losers, and no voice beats itself."""
    by_relation = defaultdict(list)
    for vote in found:
        by_relation[vote.witness.relation].append(vote)
    kept = []
    for relation, each in by_relation.items():
        if "ListProperty" in relation.traits:
            lists = reliability.whole_lists(each)
            standing = {name for pool in lists[:1] for name in pool.votes[0].value}
            kept += [vote for vote in each if reliability.member(vote.value) in standing]
        elif single(relation):
            pools = rivals(each)
            winners = {vote.witness.document.voice for vote in pools[0].votes}
            close = (
                p
                for p in pools
                if p.weight >= votes.CLOSE_TO_WINNER * pools[0].weight
                or winners <= {v.witness.document.voice for v in p.votes}
            )
            kept += [vote for pool in close for vote in pool.votes]
        else:
            kept += each
    return kept
