"""Chooses the relation that an attachment's words mean, among those that the graph has for its entities."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kg_verify.language import generic_nouns, property_names, senses
from kg_verify.language.relations import Relation
from kg_verify.language.wordings import DATES_FROM, GOES_WITH, MEASURES, WORKS_WITH, Side, Wording
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names
from kg_verify.resolve import fact_votes
from kg_verify.verify.claims.reading.attachments import HAS, Attempt
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.referents import Referents
from kg_verify.verify.claims.reading.word_groups import NounGroup

# What the graph has: this very value, other values of the relation, or none.
Backing = Literal["value", "relation", "nothing"]

# After any other preposition, a verb may mean something else: "born near Ulm".
_PLAIN_PREPOSITIONS = {None, "", senses.DIRECT, "in", "at", "on", "of", "to", "for", "with", "by", "from", "as"}
# They say only that two things have to do with each other.
_VAGUE = (GOES_WITH, WORKS_WITH, HAS, Wording(("is",), "with"), Wording(("is",), "at"))
_OF_A_LIFE = ("birth-place", "death-place", "burial-place", "education")
# Where no word names the relation, the value's type leaves these.
_BY_TYPE = {
    DATES_FROM: ("release-date", "founding-date", "completion-date", "opening-date", "discovery-date"),
    MEASURES: ("runtime", "length", "height", "elevation", "area", "weight"),
}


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
    # Whether another anchor may be meant, of which the graph says nothing.
    unsure: bool = False


class RelationChooser:
    def __init__(self, guide: GraphGuide, referents: Referents) -> None:
        self._guide, self._lexicon, self._referents = guide, guide.lexicon, referents

    def _ends(
        self, anchor: NounGroup, filler: NounGroup | None, swapped: bool
    ) -> tuple[list[Referent], list[Referent]]:
        """The relation's subjects and values."""
        anchors, fillers = self._referents.things(anchor), self._referents.things(filler)
        return (fillers, anchors) if swapped else (anchors, fillers)

    def _fits(self, side: Side, anchor: NounGroup, filler: NounGroup | None) -> bool:
        """Whether the types allow it."""
        relation, swapped = side
        subjects, values = self._ends(anchor, filler, swapped)
        if filler and filler.amount and filler.noun and relation.range in ("", "Place"):
            return True  # The number counts its values.
        if any(subject.value for subject in subjects):
            return False
        if not values and filler and filler.noun and relation.range == "Date":
            return generic_nouns.is_time(filler.words) or filler.owner is not None
        return not values or any(fact_votes.fits(relation, value) for value in values)

    def _backing(self, side: Side, anchor: NounGroup, filler: NounGroup | None) -> Backing:
        (relation, swapped), guide = side, self._guide
        if relation.sex:  # The graph may have a daughter as a child.
            relation = self._lexicon.relation(self._lexicon.wider(relation.name)[0])
        subjects, values = self._ends(anchor, filler, swapped)
        if not subjects:
            linked = [value for value in values if value.iris]
            if linked:
                return "relation" if any((relation, True) in guide.sides(one) for one in linked) else "nothing"
            return "relation" if self._lexicon.uses(relation.name) else "nothing"
        if any(guide.holds(subject, relation, value) for subject in subjects for value in values):
            return "value"
        like = values[0] if values and not (filler and filler.amount and filler.noun) else None
        return "relation" if any(guide.has(subject, relation, like) for subject in subjects) else "nothing"

    def _meanings(self, wording: Wording) -> list[Side]:
        if wording in _BY_TYPE:
            return [(self._lexicon.relation(name), False) for name in _BY_TYPE[wording]]
        return wording.meanings(self._lexicon)

    def _by_ontology(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        for side in self._meanings(attempt.wording):
            if self._fits(side, attempt.anchor, filler):
                yield Choice(attempt, side, self._backing(side, attempt.anchor, filler))

    def _own_sides(self, anchor: NounGroup, filler: NounGroup | None) -> list[Side]:
        """Those that the graph has for the anchor; if that is not known, for the filler; or else at all."""
        anchors, fillers = self._ends(anchor, filler, False)
        if anchors:
            return list(dict.fromkeys(side for thing in anchors for side in self._guide.sides(thing)))
        if filler and filler.is_value:
            return self._guide.all_sides
        return [(relation, not swapped) for thing in fillers for relation, swapped in self._guide.sides(thing)]

    def _by_label(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        """By a property's own name: "melt" for "melting point", "imdb rating" for "rating"."""
        wording = attempt.wording
        meant = {relation for relation, _ in self._meanings(wording)}
        for side in self._own_sides(attempt.anchor, filler) if wording.preposition in _PLAIN_PREPOSITIONS else ():
            relation, swapped = side
            likeness = None if relation in meant else property_names.compare(wording, relation, self._lexicon)
            if not likeness or likeness.swapped != swapped or not self._fits(side, attempt.anchor, filler):
                continue
            backing = self._backing(side, attempt.anchor, filler)
            may_accuse = likeness.close or not self._referents.is_named(filler)
            if backing == "value" or (backing == "relation" and may_accuse and not swapped):
                yield Choice(attempt, side, backing, likeness.unmatched)

    def _by_any_link(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        anchors, fillers = self._ends(attempt.anchor, filler, False)
        for side in (side for one in anchors for other in fillers for side in self._guide.between(one, other)):
            if not (attempt.wording == WORKS_WITH and side[0].name in _OF_A_LIFE):
                yield Choice(attempt, side, "value")

    def _by_wider(self, attempt: Attempt, filler: NounGroup | None) -> Iterator[Choice]:
        """What the graph has only under a wider name: a party as something that one is a member of."""
        for relation, swapped in self._meanings(attempt.wording) if attempt.wording.is_noun else ():
            for wider in map(self._lexicon.relation, () if relation.sex else self._lexicon.wider(relation.name)):
                backing = self._backing((wider, swapped), attempt.anchor, filler)
                # Who is not its head of government is not its mayor.
                if backing == "value" or (fact_votes.single(wider) and fact_votes.changing(wider)):
                    # An occupation or a genre is what something is, and needs no check of its own.
                    says_more = wider.name != "type" and (swapped or not self._is_plainly(filler, relation))
                    yield Choice(attempt, (wider, swapped), backing, wider=says_more)

    def _is_plainly(self, filler: NounGroup | None, relation: Relation) -> bool:
        """Whether its name shows it to be what the relation's noun says, as for Greece and for the Whig Party."""
        names = [thing.name for thing in self._referents.things(filler)[:1]]
        is_of_level = any(region.level == relation.level for region in map(entity_names.region, names) if region)
        return is_of_level or any(name.lower().endswith(f" {relation.label}") for name in names)

    def _suits(self, choice: Choice, filler: NounGroup | None) -> bool:
        """Whether the filler is a value of the relation for anything."""
        relation, swapped = choice.side
        return any((relation, not swapped) in self._guide.sides(thing) for thing in self._referents.things(filler))

    def _best(self, choices: list[Choice], filler: NounGroup | None) -> Choice | None:
        choices.sort(key=lambda choice: len(choice.unmatched))
        if held := [choice for choice in choices if choice.backing == "value"]:
            return held[0]
        had = [choice for choice in choices if choice.backing == "relation"]
        had = [choice for choice in had if len(choice.unmatched) == len(had[0].unmatched)]
        if len(had) > 1:
            had = [choice for choice in had if self._suits(choice, filler)] or had
        if not had:
            return None
        if any(entity_names.region(thing.name) for thing in self._referents.things(filler)):
            # Whether it is "based in" a country is shown by its country as well as by its headquarters.
            had.sort(key=lambda choice: choice.side[0].name != "location")
        uses = self._lexicon.uses  # A wider name for the same properties is no rival.
        rivals = [one.side for one in had if uses(one.side[0].name).keys().isdisjoint(uses(had[0].side[0].name))]
        return had[0]._replace(rivals=tuple(rivals))

    def _for_attempt(self, attempt: Attempt, filler: NounGroup | None) -> Choice | None:
        """Each further way to find a relation is tried only while the graph has not borne one out."""
        found = self._best(list(self._by_ontology(attempt, filler)), filler)
        is_named = self._referents.is_named(filler)
        if found and (found.backing == "value" or not is_named):
            return found
        if attempt.wording in _VAGUE:
            return next(self._by_any_link(attempt, filler), None)
        if found and fact_votes.single(found.side[0]):
            return found
        for way in (self._by_label, self._by_wider):
            other = self._best(list(way(attempt, filler)), filler)
            if other and (other.backing == "value" or not found):
                return other
        return found

    def _may_have(self, attempt: Attempt, choice: Choice) -> bool:
        """A town was not born anywhere."""
        relation, swapped = choice.side
        of_people = "person" in relation.subjects and not swapped
        return self._referents.is_person(attempt.anchor) in (None, of_people)

    def _by_words_alone(self, ways: list[Attempt], filler: NounGroup | None) -> Choice | None:
        for attempt in ways:
            if attempt.footing == "possible" or attempt.wording in (*_VAGUE, *_BY_TYPE):
                continue
            # The ontology's own relations come before a graph's loose aliases.
            meant = sorted(self._by_ontology(attempt, filler), key=lambda choice: ":" in choice.side[0].name)
            if meant:
                return meant[0]._replace(rivals=tuple(choice.side for choice in meant[1:]))
        return None

    def choose_kind(self, attempt: Attempt, noun: NounGroup | None) -> Choice:
        """What something is, by its type, or by a property with a name such as "drug class"."""
        named = self._by_label(attempt._replace(wording=Wording(("type",))), noun)
        held = next((choice for choice in named if choice.backing == "value"), None)
        return Choice(attempt, held.side if held else (self._lexicon.relation("type"), False), "relation")

    def _may_hold_of_rival(self, choice: Choice, filler: NounGroup | None) -> bool:
        """Whether it may be true of something else that a pronoun can stand for."""
        for rival in choice.attempt.anchor.rivals:
            backing = self._backing(choice.side, rival, filler) if rival.head else "value"
            is_unknown = self._referents.is_person(rival) or not self._referents.is_linked(rival)
            if backing == "value" or (backing == "nothing" and is_unknown):
                return True
        return False

    def _is_role(self, attempt: Attempt, filler: NounGroup | None) -> bool:
        """As "the director" is of a film that was named earlier. It has no value that could bear the attempt out."""
        return attempt.wording.is_noun and not self._referents.is_named(filler)

    def choose(self, ways: list[Attempt], filler: NounGroup | None) -> Choice | None:
        """The first way that the graph bears out, or else has something for. Failing that, what the words say."""
        chosen, silent = None, []
        for attempt in ways:
            # What the graph gives a sure anchor is not looked for at another.
            if chosen and chosen.attempt.footing == "sure" and chosen.attempt.wording == attempt.wording:
                continue
            found = self._for_attempt(attempt, filler)
            if found and found.backing == "value":
                return found
            if not found:
                silent.append(attempt)
            elif not chosen and (attempt.footing != "possible" or self._is_role(attempt, filler)):
                chosen = found
        if not chosen:
            return self._by_words_alone(ways, filler)
        unsure = any(one.footing == "likely" and self._may_have(one, chosen) for one in silent)
        return chosen._replace(unsure=unsure or self._may_hold_of_rival(chosen, filler))
