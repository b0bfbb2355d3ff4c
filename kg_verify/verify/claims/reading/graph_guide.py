"""What the graph has for a sentence's entities, as far as the reader needs it to choose a relation."""

from functools import cached_property, lru_cache

from kg_verify.language.relations import Relation
from kg_verify.language.wordings import Side
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store import facts, queries

_CACHED = 1 << 13
# So many values are followed from one entity.
_MOST_VALUES = 40


class GraphGuide:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self.lexicon = knowledge, knowledge.lexicon
        self.sides = lru_cache(_CACHED)(self._sides)
        self.between = lru_cache(_CACHED)(self._between)

    @cached_property
    def all_sides(self) -> list[Side]:
        return [(relation, False) for relation in sorted(self.lexicon.stated(), key=lambda relation: relation.name)]

    def _sides_of(self, iri: str, outward: bool) -> list[Side]:
        return [(relation, outward == backward) for relation, backward in self.lexicon.homes(iri)]

    def _sides(self, thing: Referent) -> list[Side]:
        """The relations that it has, and those that it is a value of, which are swapped."""
        properties = self.knowledge.store.properties(thing.iris) if thing.iris else []
        return list(dict.fromkeys(side for iri, outward in properties for side in self._sides_of(iri, outward)))

    def _between(self, one: Referent, other: Referent) -> list[Side]:
        """The relations by which the other is a value of the one."""
        if not (one.iris and other.iris):
            return []
        ends = {"entity": facts.nodes(one.iris), "other": facts.nodes(other.iris)}
        rows = queries.select(self.knowledge.store.store, "properties-between", **ends)
        return [side for iri, outward in sorted(rows) for side in self._sides_of(iri, outward == "true")]

    def _values(self, thing: Referent, side: Side) -> list[Referent]:
        relation, swapped = side
        return [vote.value for vote in self.knowledge.gather(thing, relation.name, swapped).votes]

    def some_values(self, things: list[Referent], side: Side) -> list[Referent]:
        found: dict[Referent, None] = {}
        for value in (value for thing in things for value in self._values(thing, side)):
            found[value] = None
            if len(found) == _MOST_VALUES:
                break
        return list(found)

    def has(self, thing: Referent, relation: Relation, like: Referent | None) -> bool:
        """Whether it has a value that could be compared with this one."""
        values = self._values(thing, (relation, False))
        return any(like is None or bool(value.value) == bool(like.value) for value in values)

    def holds(self, thing: Referent, relation: Relation, goal: Referent) -> bool:
        """Whether any source gives the value, or one from which it follows, for any time."""
        if not fact_votes.fits(relation, goal):
            return False
        votes = self.knowledge.gather(thing, relation.name).votes
        if any(sameness.matches(goal, vote.value, relation) for vote in votes):
            return True
        following = [] if goal.value else self.knowledge.implied(votes, self.knowledge.along(relation))[len(votes) :]
        return any(sameness.matches(goal, vote.value, relation) for vote in following)
