"""Writes each settled attachment as a Statement, and marks the words that it accounts for."""

from collections import Counter
from typing import Any

from kg_verify.language import generic_nouns, property_names, word_forms
from kg_verify.language.statements import Statement, Term, is_variable
from kg_verify.language.tokens import Token
from kg_verify.language.word_classes import LASTING
from kg_verify.language.wordings import IS_A, Wording
from kg_verify.verify.claims.reading import adverbials, comparing, predicates
from kg_verify.verify.claims.reading.attachments import Attachment
from kg_verify.verify.claims.reading.complements import NARROWED
from kg_verify.verify.claims.reading.degrees import Degree
from kg_verify.verify.claims.reading.doubts import ReadingDoubts
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.grounding import Grounded, Grounder
from kg_verify.verify.claims.reading.referents import Referents
from kg_verify.verify.claims.reading.relation_choice import Choice
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup, words_in


def _own_tokens(group: NounGroup | None) -> list[Token]:
    """Those that name it. Its noun is accounted for by an attachment of its own."""
    if not group:
        return []
    own = [token for token in (group.head or group.amount, group.denial) if token and token.end]
    # A pronoun or a description is accounted for together with the name that the sentence gives it.
    return [*own, *group.made_of, *group.idle, *([] if group.noun and group.head else _own_tokens(group.stands_for))]


def _is_denied(made: Attachment) -> bool:
    """By its verb, or by a "no" before its noun."""
    group = made.describes or made.filler
    return made.predicate.negated != bool(group and group.denial)


class Sayer:
    def __init__(
        self, draft: Draft, outline: Outline, guide: GraphGuide, referents: Referents, degrees: dict[Token, Degree]
    ) -> None:
        self._draft, self._outline, self._guide = draft, outline, guide
        self._referents, self._degrees = referents, degrees

    def _time(self, made: Attachment, choice: Choice, year: Token | None) -> dict[str, Any]:
        fields: dict[str, Any] = {"tense": made.predicate.tense} | ({"at": year.text} if year else {})
        if made.predicate.tense == "present" and not LASTING.isdisjoint(choice.attempt.wording.words):
            fields["tense"] = "past"
        for token in made.times:
            fields |= self._outline.adverbials[token].fields()
        verbs = [*made.cue, *made.predicate.marks]
        ends = any(predicates.is_one_of(verb, predicates.ENDING) for verb in verbs)
        # "Married Bo" is a wedding, and "was married to Bo" a marriage.
        starts = choice.attempt.wording == Wording(("married",), "")
        starts |= any(predicates.is_one_of(verb, predicates.STARTING) for verb in verbs)
        if "at" in fields and (starts or ends):
            fields["end" if ends else "start"], fields["tense"] = fields.pop("at"), "past"
        elif "at" not in fields and any(predicates.is_one_of(verb, predicates.LEAVING) for verb in verbs):
            fields["tense"] = "former"
        elif "start" in fields and "end" not in fields:
            fields["tense"] = "present"  # "has been since 2014"
        return fields

    def _counts(self, made: Attachment, choice: Choice) -> bool:
        """Whether the filler's number says how many values there are: "two languages", but not "500 employees"."""
        filler = made.filler
        if not (filler and filler.amount and (filler.head or filler.noun)) or (filler.head and filler.head.value):
            return False
        return filler.head is not None or not self._is_numeric(choice)

    def _is_numeric(self, choice: Choice) -> bool:
        values = self._guide.some_values(self._referents.things(choice.attempt.anchor), choice.side)
        return any(value.value for value in values) if values else choice.side[0].range in ("Number", "Date")

    def _object(self, made: Attachment, choice: Choice, uses: Counter[Term]) -> dict[str, Any]:
        """The object, or what is measured or compared in its place."""
        filler = made.filler
        value = self._referents.term(filler) if filler else None
        if made.degree:
            is_numeric = self._is_numeric(choice)
            return comparing.fields(made, choice, self._degrees.get(made.degree), value, is_numeric=is_numeric)
        if filler and filler.amount and self._counts(made, choice):
            return {"object": value if filler.head else None, "measure": "count", "amount": filler.amount.text}
        if made.compared_with:
            word, other = made.compared_with
            return {"object": value, **comparing.of_times(word, self._degrees.get(word), self._referents.term(other))}
        only_exists = value is not None and is_variable(value) and uses[value] == 1
        return {"object": None if only_exists else value}

    def _statement(self, made: Attachment, choice: Choice, fields: dict[str, Any]) -> Statement:
        (relation, swapped), anchor = choice.side, choice.attempt.anchor
        subject, value, name = self._referents.term(anchor), fields.pop("object", None), relation.iri
        has_variable = is_variable(subject) or is_variable(value)
        if choice.rivals and not made.degree and (has_variable or choice.backing == "nothing"):
            name = str(choice.attempt.wording)  # The solver tries each meaning.
        elif swapped and (value is not None or "measure" not in fields):
            subject, value = value or self._draft.variable("it"), subject
        elif swapped:
            name = str(choice.attempt.wording)
        restricted = made.predicate.restricts
        picks_out = bool(restricted and restricted.is_definite and not restricted.owner)
        identifies = has_variable and (made.identifies or (picks_out and made in made.predicate.made))
        return Statement(
            subject=subject,
            relation=name,
            object=value,
            negated=_is_denied(made),
            identifies=identifies,
            position=made.position,
            **fields,
        )

    def _words(self, made: Attachment, choice: Choice) -> list[Token]:
        # A verb is not accounted for if the relation was found by other words.
        by_other_words = choice.attempt.footing == "possible" and choice.attempt.wording != made.wording
        by_other_words &= not made.wording.is_noun
        unmatched = set(choice.unmatched)
        words = [] if by_other_words else [token for token in made.cue if unmatched.isdisjoint(token.word.split())]
        words += [*made.times, *made.predicate.marks, *_own_tokens(choice.attempt.anchor), *_own_tokens(made.filler)]
        if made.describes:
            words += [token for token in made.describes.modifiers if token.word in choice.attempt.wording.words]
            words += [token for token in _own_tokens(made.describes) if token.kind == "not"]
        if made.compared_with:
            words += [made.compared_with[0], *_own_tokens(made.compared_with[1])]
        return [*words, made.degree] if made.degree else words

    def _spare(self, made: Attachment, choice: Choice) -> list[Token]:
        """Those of the words beside a number that only repeat what it counts."""
        if self._counts(made, choice) and generic_nouns.is_generic(words_in(made.spare)):  # "borders five countries"
            return made.spare
        lexicon = self._guide.lexicon
        return [token for token in made.spare if property_names.belongs_to(token.word, choice.side[0], lexicon)]

    def _unaccounted(self, ends: list[NounGroup]) -> set[Token]:
        """Nouns that the statements do not do justice to.

        The graph's film is not "the novel Jaws", and one founder who was born in Ulm is not "its founders".
        """
        mistaken = [token for end in ends if self._referents.is_of_another_kind(end) for token in end.idle]
        plural = [
            end.noun[-1]
            for end in self._outline.subjects
            if end.noun and not self._referents.is_named(end) and word_forms.singular(end.words[-1]) != end.words[-1]
        ]
        return {*mistaken, *plural}

    def _unproved(self, found: list[Grounded]) -> set[Token]:
        """Words that say more than their relation: that someone was elected, or that a prize or a sum was shared."""
        prizes = [made for made, choice in found if choice.side[0].name == "award"]
        has_year = any(token.kind == "time" or adverbials.is_date(token) for token in self._draft.tokens)
        has_amount = any(made.filler and made.filler.is_amount for made, _ in found)
        may_be_apart = has_amount or (prizes and not (len(prizes) > 1 and has_year))
        words = ("elected", "shared", "together") if may_be_apart else ("elected",)
        unproved = {token for token in self._draft.tokens if token.word in words}
        for token in unproved:
            token.kind = "adverb"
        return unproved

    def say(self, grounder: Grounder) -> None:
        ends = [end for made, choice in grounder.found for end in (choice.attempt.anchor, made.filler) if end]
        uses, unaccounted = Counter(map(self._referents.term, ends)), self._unaccounted(ends)
        unaccounted |= self._unproved(grounder.found)
        doubts = ReadingDoubts(self._draft.text, self._outline, self._guide, self._referents, grounder.found)
        for made, choice in sorted(grounder.found, key=_place_in_sentence):
            year, spare = grounder.year_of(made, choice), self._spare(made, choice)
            time, what = self._time(made, choice, year), self._object(made, choice, uses)
            words = [*self._words(made, choice), *spare, *filter(None, [year])]
            if made.filler and made.filler.amount and "amount" in what:
                words.append(made.filler.amount)
            words = [token for token in words if token not in unaccounted]
            subject = self._referents.term(choice.attempt.anchor)
            if choice.attempt.wording == IS_A and is_variable(subject) and uses[subject] == 1:
                continue  # Nothing is said of the noun, so it stays unchecked.
            # A statement measures one thing, so "won two prizes at 40" is left unchecked.
            if words and time.keys().isdisjoint(what):
                doubt = NARROWED if spare != made.spare else doubts.of(made, choice)
                statement = self._statement(made, choice, time | what)
                self._draft.say(statement, words, aside=made.predicate.aside, doubt=doubt)


def _place_in_sentence(grounded: Grounded) -> int:
    made = grounded.made
    return max((token.start for token in [*made.cue, *_own_tokens(made.filler)]), default=0)
