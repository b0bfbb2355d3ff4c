"""Chooses the relation that an attachment's words mean, among those that the graph has for its entities."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from kg_verify.language import property_names, relations
from kg_verify.language.relations import Relation
from kg_verify.language.wordings import DATES_FROM, GOES_WITH, Side, Wording
from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes
from kg_verify.verify.claims.reading.attachments import HAS, Attachment, Attempt
from kg_verify.verify.claims.reading.chunks import NounGroup
from kg_verify.verify.claims.reading.graph_guide import GraphGuide

# What the graph has: this very value, other values of the relation, or none.
Backing = Literal["value", "relation", "nothing"]
# What each noun group may be. Empty for one that the graph has not shown yet.
Things = Callable[[NounGroup], list[Referent]]

# So many of a name's bearers guide the choice.
_MOST_BEARERS = 6
# After any other preposition, a verb may mean something else: "born near Ulm".
_PLAIN_PREPOSITIONS = {None, "", relations.DIRECT, "in", "at", "on", "of", "to", "for", "with", "by", "from", "as"}
# The wordings that say only that two things have to do with each other.
_VAGUE = (GOES_WITH, HAS, Wording(("is",), "with"), Wording(("is",), "at"), Wording(("is",), "on"))
_ORIGINS = ("release-date", "founding-date", "completion-date", "opening-date", "discovery-date")


class Choice(NamedTuple):
    attempt: Attempt
    side: Side
    backing: Backing
    # The wording's words that the relation does not account for.
    unmatched: tuple[str, ...] = ()
    # Other relations that fit as well.
    rivals: tuple[Side, ...] = ()
    # Whether the wording says more than the relation, as "mayor" does of "head of government".
    wider: bool = False


class RelationChooser:
    def __init__(self, guide: GraphGuide, things: Things) -> None:
        self._guide, self._lexicon, self._things = guide, guide.lexicon, things

    def _ends(self, anchor: NounGroup, filler: NounGroup | None, swapped: bool) -> tuple[list[Referent], ...]:
        """The relation's subjects and values."""
        ends = self._things(anchor)[:_MOST_BEARERS], self._things(filler)[:_MOST_BEARERS] if filler else []
        return ends[::-1] if swapped else ends

    def _fits(self, side: Side, anchor: NounGroup, filler: NounGroup | None) -> bool:
        """Whether the types allow it. A number before a noun may count the values of any relation."""
        relation, swapped = side
        subjects, values = self._ends(anchor, filler, swapped)
        if filler and filler.amount and filler.noun and not relation.range:
            return True
        if any(subject.value for subject in subjects):
            return False
        if not values and filler and filler.is_description and relation.range == "Date":
            return not filler.noun or relations.is_time(filler.words) or filler.owner is not None
        return not values or any(fact_votes.fits(relation, value) for value in values)

    def _backing(self, side: Side, anchor: NounGroup, filler: NounGroup | None) -> Backing:
        relation, swapped = side
        subjects, values = self._ends(anchor, filler, swapped)
        guide, counted = self._guide, bool(filler and filler.amount and filler.noun)
        if not any(subject.iris for subject in subjects):
            linked = [value for value in values if value.iris]
            found = [one for value in linked for one in guide.values(value, (relation, True))[:1]]
            return (
                "relation"
                if found or (values and not subjects and not linked and self._in_graph(relation))
                else "nothing"
            )
        if any(guide.holds(subject, relation, value) for subject in subjects for value in values):
            return "value"
        like = values[0] if values and not counted else None
        return "relation" if any(guide.has(subject, relation, like) for subject in subjects) else "nothing"

    def _in_graph(self, relation: Relation) -> bool:
        return bool(self._lexicon.uses(relation.name))

    def _meanings(self, wording: Wording) -> list[Side]:
        if wording == DATES_FROM:
            return [(self._lexicon.relation(name), False) for name in _ORIGINS]
        return wording.meanings(self._lexicon)

    def _by_ontology(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        for side in self._meanings(attempt.wording):
            if self._fits(side, attempt.anchor, filler):
                yield Choice(attempt, side, self._backing(side, attempt.anchor, filler))

    def _own_sides(self, anchor: NounGroup, filler: NounGroup | None) -> list[Side]:
        """Those that the graph has for the anchor, or if that is not known, for the filler."""
        anchors, fillers = self._ends(anchor, filler, False)
        if any(thing.iris for thing in anchors):
            return list(dict.fromkeys(side for thing in anchors for side in self._guide.sides(thing)))
        return [(relation, not swapped) for thing in fillers for relation, swapped in self._guide.sides(thing)]

    def _by_label(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        """By a property's own name: "melt" for "melting point", "imdb rating" for "rating"."""
        wording, lexicon = attempt.wording, self._lexicon
        if wording.preposition not in _PLAIN_PREPOSITIONS:
            return
        meant = {relation for relation, _ in self._meanings(wording)}
        for side in self._own_sides(attempt.anchor, filler):
            relation, swapped = side
            likeness = property_names.compare(wording, relation, lexicon) if relation not in meant else None
            if likeness and self._fits(side, attempt.anchor, filler):
                backing = self._backing(side, attempt.anchor, filler)
                if backing == "value" and not (swapped and (wording.is_noun or wording.preposition == "by")):
                    yield Choice(attempt, side, backing, likeness.unmatched)
                elif backing == "relation" and not swapped and (likeness.close or not self._is_named(filler)):
                    yield Choice(attempt, side, backing, likeness.unmatched)

    def _is_named(self, filler: NounGroup | None) -> bool:
        return filler is not None and not filler.meant.is_description

    def _by_any_link(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        anchors, fillers = self._ends(attempt.anchor, filler, False)
        for side in (side for one in anchors for other in fillers for side in self._guide.between(one, other)):
            yield Choice(attempt, side, "value")

    def _by_wider(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        """An office that the graph has only under a wider name."""
        for relation, swapped in self._meanings(attempt.wording):
            for name in self._lexicon.wider(relation.name) if "ChangingProperty" in relation.traits else ():
                side = (self._lexicon.relation(name), swapped)
                if fact_votes.single(side[0]):
                    yield Choice(attempt, side, self._backing(side, attempt.anchor, filler), wider=True)

    def _filler_suits(self, choice: Choice, filler: NounGroup | None) -> bool:
        """Whether the filler is a value of the relation for anything."""
        relation, swapped = choice.side
        things = self._things(filler)[:_MOST_BEARERS] if filler else []
        return any((relation, not swapped) in self._guide.sides(thing) for thing in things)

    def _best(self, choices: list[Choice], filler: NounGroup | None) -> Choice | None:
        choices = sorted(choices, key=lambda choice: len(choice.unmatched))
        if held := [choice for choice in choices if choice.backing == "value"]:
            return held[0]
        had = [choice for choice in choices if choice.backing == "relation"]
        had = [choice for choice in had if len(choice.unmatched) == len(had[0].unmatched)]
        if len(had) > 1:
            had = [choice for choice in had if self._filler_suits(choice, filler)] or had
        return had[0]._replace(rivals=tuple(choice.side for choice in had[1:])) if had else None

    def _for_attempt(self, attempt: Attempt, filler: NounGroup | None) -> Choice | None:
        """Each further way to find a relation is tried only while the graph has not borne one out."""
        found = self._best(list(self._by_ontology(attempt, filler)), filler)
        if found and (found.backing == "value" or fact_votes.single(found.side[0]) or not self._is_named(filler)):
            if not (attempt.wording in _VAGUE and found.backing != "value"):
                return found
        ways = [self._by_any_link] if attempt.wording in _VAGUE else [self._by_label, self._by_wider]
        for way in ways:
            other = self._best(list(way(attempt, filler)), filler)
            if other and (other.backing == "value" or not found):
                return other
        return None if attempt.wording in _VAGUE and self._is_named(filler) else found

    def choose(self, attachment: Attachment) -> Choice | None:
        """The first way to read it that the graph has something for. Failing that, what the words alone say."""
        filler, passed = attachment.filler, None
        for attempt in attachment.attempts:
            # What the graph gives a likelier anchor is not looked for at a less likely one.
            if passed and passed.attempt.wording == attempt.wording:
                continue
            found = self._for_attempt(attempt, filler)
            if found and found.backing == "value":
                return found
            if found and not passed and (attempt.sure or not self._is_named(filler)):
                passed = found
        if passed:
            return passed
        for attempt in attachment.attempts:
            meant = list(self._by_ontology(attempt, filler)) if attempt.sure and attempt.wording not in _VAGUE else []
            if meant:
                return meant[0]._replace(rivals=tuple(choice.side for choice in meant[1:]))
        return None
