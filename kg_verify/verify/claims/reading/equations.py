"""Sorts out what "is" and "has" say: which description they fill, or else which relation they stand for."""

from collections import defaultdict
from dataclasses import replace

from kg_verify.language import word_forms
from kg_verify.language.relations import Lexicon
from kg_verify.language.wordings import IS_A, IS_CALLED, IS_FROM, MEASURES, NATIONALITY, Wording
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import predicates
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt, Footing
from kg_verify.verify.claims.reading.complements import NARROWED
from kg_verify.verify.claims.reading.word_groups import NounGroup, words_in

# The relations whose values are words such as "French".
_OF_PEOPLES = {"language", "nationality", "demonym", "ethnic-group"}
_BEING_THERE = {word_forms.stem(verb) for verb in ("live", "reside", "work", "study")}


def is_demonym(group: NounGroup) -> bool:
    return group.head is not None and not group.noun and entity_names.country_of(group.head.text) is not None


def is_owned(group: NounGroup, lexicon: Lexicon) -> bool:
    """As "Peru's capital" and "the Peruvian capital" are."""
    named = any(not token.value for token in group.modifiers)
    return bool(group.owner) or (named and (lexicon.is_noun(group.words) or lexicon.is_noun(group.words[-1:])))


class Equations:
    def __init__(self, found: list[Attachment], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # For a description, the attachments that say what it is. Each has that as its filler.
        self.filling: dict[NounGroup, list[Attachment]] = defaultdict(list)
        # For a noun group, the attachment that says that something has it.
        self.having: dict[NounGroup, Attachment] = {}
        # Those that name a relation.
        self.others: list[Attachment] = []
        for made in found:
            if made.wording == HAS and made.filler and not made.degree:
                self._has(made, made.filler)
        for made in found:
            if made.filler and self._locates(made):
                self._fill(made.anchor, made, made.filler)
            elif made.degree or made.wording not in (EQUALS, HAS):
                self._other(made)
            elif made.wording == EQUALS and made.filler:
                self._is(made, made.anchor, made.filler)

    def _locates(self, made: Attachment) -> bool:
        """ "Its headquarters are in Ulm" says what they are."""
        left = made.anchor
        if made.wording.words not in (("is",), ("located",)) or made.wording.preposition not in ("in", "at"):
            return False
        meanings = Wording(left.words).meanings(self._lexicon) if left.is_description and left.owner else []
        return any(relation.range == "Place" for relation, _ in meanings)

    def _by_noun(self, made: Attachment, value: NounGroup) -> None:
        """ "Has 500 employees", "is 2 m tall"."""
        wordings = [Wording(words_in([*value.modifiers, *value.noun])), Wording(value.words)]
        ways = [way._replace(wording=wording) for way in made.attempts for wording in dict.fromkeys(wordings)]
        doubt = NARROWED if value.amount and value.head else made.doubt  # "500 inhabitants under 18"
        self.others.append(replace(made, attempts=ways, cue=value.noun, describes=value, doubt=doubt))

    def _other(self, made: Attachment) -> None:
        value, counted = made.filler, made.anchor
        if value and counted.amount and counted.noun and word_forms.stem("".join(made.wording.words)) in _BEING_THERE:
            # "500 people live in Ulm" gives Ulm's people.
            ways = [Attempt(value, Wording(counted.words))]
            made = replace(made, attempts=ways, filler=counted, cue=[*made.cue, *counted.noun])
        elif value and value.is_value and value.noun:  # "employs 500 people", "covers an area of 5 km²"
            # After "has scored" the number is all its goals, but after "hired" it is not all its employees.
            verbs = predicates.TOTALLING if value.amount or made.wording.preposition == "" else predicates.PLACING
            is_light = predicates.stem_of(" ".join(made.wording.words)) in verbs
            footing: Footing = "sure" if is_light and made.wording.preposition in ("", "to", "in") else "possible"
            by_noun = [Attempt(made.anchor, Wording(value.words), footing)]
            made = replace(made, attempts=[*made.attempts, *by_noun], spare=[*made.spare, *value.noun])
        self.others.append(made)

    def _has(self, made: Attachment, held: NounGroup) -> None:
        if held.is_value and held.noun:
            self._by_noun(made, held)
        elif held.noun:
            held.owner = made.anchor
            self.having[held] = made
        else:
            self.others.append(made)

    def _is_value_of(self, left: NounGroup, right: NounGroup) -> bool:
        """Whether the right side says who or what the left one is, and not what it is like."""
        is_kind = right.is_indefinite and not right.is_value
        if not left.is_description or not left.noun or is_kind or is_owned(right, self._lexicon):
            return False
        if is_demonym(right):
            meanings = Wording(left.words).meanings(self._lexicon) or Wording(left.words[-1:]).meanings(self._lexicon)
            return any(relation.name in _OF_PEOPLES for relation, _ in meanings)
        return right.head is not None or is_owned(left, self._lexicon)

    def _fill(self, described: NounGroup, made: Attachment, value: NounGroup) -> None:
        self.filling[described].append(made)
        if not made.predicate.negated and not described.stands_for:
            described.stand_for(value)

    def _is(self, made: Attachment, left: NounGroup, right: NounGroup) -> None:
        if right.is_value and right.noun:
            self._by_noun(made, right)
        elif self._is_value_of(left, right):
            self._fill(left, made, right)
        elif right.noun and not right.head:
            self.filling[right].append(replace(made, filler=left))
            right.stand_for(left)
        elif right.is_measure:
            self.others.append(replace(made, attempts=[Attempt(left, MEASURES, "possible")]))
        elif is_demonym(right):
            self.others.append(replace(made, attempts=[Attempt(left, NATIONALITY), Attempt(left, IS_FROM)]))
        else:
            kind = replace(made, attempts=[Attempt(left, IS_A)])
            named = replace(made, attempts=[Attempt(left, IS_CALLED, "possible")], otherwise=[kind])
            self.others.append(kind if right.is_indefinite else named)
