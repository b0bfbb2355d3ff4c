"""Settles each attachment against the graph. What one shows of a description guides the choice for the next."""

from dataclasses import replace
from typing import NamedTuple

from kg_verify.language import generic_nouns
from kg_verify.language.tokens import Token
from kg_verify.language.word_classes import LASTING
from kg_verify.language.wordings import DATES_FROM, IS_A
from kg_verify.verify.claims.reading import adverbials, comparing, word_groups
from kg_verify.verify.claims.reading.attachments import Attachment, Attempt, Predicate, attempts
from kg_verify.verify.claims.reading.degrees import Degree
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.referents import Referents, is_unresolved
from kg_verify.verify.claims.reading.relation_choice import Choice, RelationChooser
from kg_verify.verify.claims.reading.word_groups import NounGroup
from kg_verify.verify.claims.solving import offices

_MOST_ATTACHMENTS = 60
_PAIRS = "It is not clear which belongs to which."
_SUM = "It may be their sum."
_OTHER_NAME = "The office may have another name."


class Grounded(NamedTuple):
    made: Attachment
    choice: Choice


def _for_each_member(made: Attachment, words: set[str]) -> list[Attachment]:
    """One attachment for each member of a list that is its anchor or its filler. `words` are the sentence's."""
    ends = [end.meant for end in (made.anchor, made.filler) if end]
    listed = next((end for end in ends if end.members), None)
    if not listed:
        return [made]
    members, doubt = listed.members, made.doubt
    is_amount = made.filler is not None and made.filler.is_amount
    if "respectively" in words and made.list_length == len(members):
        members = [members[made.place]]
    elif made.list_length > 1:
        doubt = _PAIRS
    elif is_amount and words.isdisjoint(("each", "both", "all", "apiece")):
        doubt = _SUM

    def with_member(one: Attachment, member: NounGroup) -> Attachment:
        ways = [way._replace(anchor=member) if way.anchor.meant is listed else way for way in one.attempts]
        filler = member if one.filler and one.filler.meant is listed else one.filler
        otherwise = [with_member(other, member) for other in one.otherwise]
        return replace(one, attempts=ways, filler=filler, doubt=doubt, otherwise=otherwise)

    return [
        each for member in members for each in _for_each_member(with_member(made, member), words - {"respectively"})
    ]


class Grounder:
    def __init__(self, guide: GraphGuide, referents: Referents, degrees: dict[Token, Degree]) -> None:
        self._guide, self._referents, self._degrees = guide, referents, degrees
        self._chooser = RelationChooser(guide, referents)
        self._pending: list[Attachment] = []
        # Which of its possible subjects each predicate has turned out to have.
        self._subjects: dict[Predicate, NounGroup] = {}
        self.found: list[Grounded] = []
        # The names whose tie to the rest has no word of its own, and was not found: "a film by director Bo Lin".
        self.unrelated: list[Token] = []
        self._years: dict[NounGroup, Token] = {}

    def _ways(self, made: Attachment) -> list[Attempt]:
        ways = [way for way in made.attempts if not is_unresolved(way.anchor)]
        if ways and ways[0].anchor.alternative:
            way = ways[0]
            either = [way.anchor, replace(way.anchor, stands_for=way.anchor.alternative)]
            ways = [*attempts(either, way.wording, ambiguous=True), *ways[1:]]
        subject = self._subjects.get(made.predicate)
        if not subject:
            return ways
        rivals = set(made.predicate.subjects) - {subject}
        kept = [way for way in ways if way.anchor not in rivals or way.wording != made.wording]
        return [way._replace(footing="sure") if way.footing == "likely" else way for way in kept]

    def _choose(self, made: Attachment) -> Choice | None:
        ways = self._ways(made)
        if not ways or (made.filler and is_unresolved(made.filler)):
            return None
        if made.degree:
            return comparing.choose(made, self._degrees.get(made.degree), self._chooser, self._guide.lexicon)
        if made.wording == IS_A:
            return self._chooser.choose_kind(ways[0], made.filler)
        return self._chooser.choose(ways, made.filler)

    def _stands(self, made: Attachment, choice: Choice) -> bool:
        """Whether it is kept although the graph lacks its relation, as "Acme's auditor is Bo" is."""
        group = made.describes
        if not (group and group.owner):
            return False
        if generic_nouns.is_generic(group.words):  # "The country of Ulm is Germany", but "Ulm is a town of Germany".
            return group.is_definite and not group.head
        is_office = offices.is_office(self._guide.knowledge, choice.side[0])
        return not (is_office and self._holds_office(made.filler))

    def _holds_office(self, person: NounGroup | None) -> bool:
        """A table of presidents gives each an office, and may not name their country."""
        office = (self._guide.lexicon.relation("office"), False)
        return bool(self._guide.some_values(self._referents.things(person), office))

    def _bind(self, made: Attachment, choice: Choice) -> None:
        anchor, filler, things = choice.attempt.anchor, made.filler, self._referents.things
        if not filler or made.predicate.negated or made.degree or choice.attempt.wording == IS_A:
            return
        known, described = (filler, anchor) if things(filler) else (anchor, filler)
        if not things(described):
            sides = [(relation, swapped != (known is filler)) for relation, swapped in (choice.side, *choice.rivals)]
            self._referents.bind(
                described, [one for side in sides for one in self._guide.some_values(things(known), side)]
            )

    def _keep(self, made: Attachment, choice: Choice) -> None:
        anchor = choice.attempt.anchor
        self.found.append(Grounded(made, choice))
        self._bind(made, choice)
        if choice.backing == "value" and anchor in made.predicate.subjects:
            self._subjects.setdefault(made.predicate, anchor)
        # Once "a mayor in Ulm" is Ulm's mayor, "in Ulm" says no more.
        said = [one for one in self._pending if one.anchor is made.describes and one.filler is anchor]
        self._pending = [one for one in self._pending if one.describes or one not in said]
        self._pending += made.follow_ups
        noun = [token for token in made.cue if token.word in " ".join(choice.attempt.wording.words)]
        if choice.wider and choice.backing == "value" and made.filler and noun and not made.identifies:
            # Who is its head of government is its mayor only if something says that they are a mayor.
            ways, past = [Attempt(made.filler, IS_A)], Predicate(tense="past")
            self._pending.append(Attachment(ways, word_groups.as_name(noun), past, doubt=_OTHER_NAME))

    def _settle(self, made: Attachment) -> None:
        choice = self._choose(made)
        if choice and choice.wider and choice.backing != "value" and self._holds_office(made.filler):
            choice = None
        if choice and (choice.backing != "nothing" or not made.otherwise or self._stands(made, choice)):
            self._keep(made, choice)
        elif made.wording == DATES_FROM and made.filler and made.filler.head:
            self._years[made.anchor.meant] = made.filler.head
        elif made.otherwise:
            self._pending[:0] = made.otherwise
        elif made.filler and made.filler.head and not made.cue:
            self.unrelated.append(made.filler.head)

    def year_of(self, made: Attachment, choice: Choice) -> Token | None:
        """One that dates what is said of a thing, since the graph has none for the thing: "won the 1933 prize"."""
        group, relation = made.describes, choice.side[0]
        own = next(filter(adverbials.is_date, group.modifiers), None) if group else None
        if group and own and (relation.range == "Number" or not LASTING.isdisjoint(group.words)):
            return own  # "its 2023 revenue", "the 1933 winner"
        if choice.attempt.wording == IS_A or relation.range:
            return None
        ends = [end.meant for end in (choice.attempt.anchor, made.filler) if end]
        return next((self._years[end] for end in ends if end in self._years), None)

    def _is_ready(self, made: Attachment) -> bool:
        """Whether the graph knows one of its ends, so that it can guide the choice."""
        return made.wording != IS_A and any(map(self._referents.is_linked, (made.anchor, made.filler)))

    def ground(self, found: list[Attachment], words: set[str]) -> None:
        self._pending = [one for made in found[:_MOST_ATTACHMENTS] for one in _for_each_member(made, words)]
        while self._pending and len(self.found) < _MOST_ATTACHMENTS:
            made = next(filter(self._is_ready, self._pending), self._pending[0])
            self._pending.remove(made)
            self._settle(made)
