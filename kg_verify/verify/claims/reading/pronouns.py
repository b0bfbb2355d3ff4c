"""What a pronoun, "the company" or a line without a subject looks back to. "She" needs a person, and "it" a thing."""

import re
from functools import cached_property

from kg_verify.language import generic_nouns, word_forms
from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading import name_spans
from kg_verify.verify.claims.reading.attachments import EQUALS
from kg_verify.verify.claims.reading.draft import Draft, Topic
from kg_verify.verify.claims.reading.referents import Referents, is_unresolved
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup

_PERSONAL = {"he", "she", "him", "his", "her", "man", "woman", "person"}
_SEXES = dict.fromkeys(["he", "him", "his"], "male") | dict.fromkeys(["she", "her"], "female")
_PLURAL = {"they", "them", "their"}
_SPEAKERS = {"i", "we", "you"}
_SUBTITLE = re.compile(r"(?::| [-–—(]).*")
_NOBODY = Token("unnamed", "", 0, 0)
_REMEMBERED = 12


class Antecedents:
    def __init__(self, draft: Draft, outline: Outline, referents: Referents) -> None:
        self._draft, self._outline, self._referents = draft, outline, referents

    @cached_property
    def _heading(self) -> str:
        """The name that it opens with, if the graph does not know all of it: "Ann Lee: Life and Work"."""
        heading = self._draft.heading
        forms = [heading, _SUBTITLE.sub("", heading)] if heading else []
        return next((form for form in forms if self._referents.is_linked(self._named(form))), heading)

    def _named(self, term: Term) -> NounGroup:
        token = Token("name", name_of(term), 0, 0)
        self._draft.terms[token] = term
        return NounGroup(token)

    def _of_topic(self, topic: Topic) -> NounGroup:
        group = self._named(topic.term)
        group.rivals = [self._named(term) if term else NounGroup() for term in topic.beside]
        return group

    def _earlier(self) -> list[NounGroup]:
        """What earlier lines name, with their subjects first and the latest first; and then the heading."""
        topics = self._draft.topics[::-1]
        topics.sort(key=lambda topic: not topic.subject)
        return [self._of_topic(topic) for topic in (*topics, Topic(self._heading, "", True)) if topic.term]

    def _is_person(self, group: NounGroup) -> bool | None:
        if group.is_description and group.noun and name_spans.is_office(list(group.words), self._outline.lexicon):
            return True
        named = (made.filler for made in self._outline.found if made.wording == EQUALS and made.anchor is group)
        return self._referents.is_person(next(filter(None, named), group) if group.is_description else group)

    def _first_suitable(self, word: str, options: list[NounGroup]) -> NounGroup | None:
        for option in options:
            is_person = self._is_person(option)
            if word in _PLURAL and not is_person and not option.meant.is_description:
                return option
            is_of_kind = word not in _PLURAL and not option.meant.members and is_person in (None, word in _PERSONAL)
            if is_of_kind and (word not in _SEXES or self._referents.sex(option) in ("", _SEXES[word])):
                return option
        return None

    def _in_sentence(self, pronoun: NounGroup) -> list[NounGroup]:
        """The groups before it, with the subjects first and the nearest first."""
        outline = self._outline
        # In "Ann Lee is its CEO", it is not Ann Lee.
        equated = [
            made.anchor
            for made in outline.found
            if made.wording == EQUALS and made.filler and made.filler.owner is pronoun
        ]
        before = reversed(outline.groups[: outline.groups.index(pronoun)])
        usable = [one for one in before if not (one.is_value or one in equated or is_unresolved(one))]
        subjects = [*reversed(outline.subjects), *(subject.owner for subject in outline.subjects)]
        return sorted(usable, key=lambda one: subjects.index(one) if one in subjects else len(subjects))

    def _looks_back(self, group: NounGroup) -> bool:
        """As "the company" does, unless the sentence says which."""
        if not (group.is_description and group.is_definite) or group.owner or group.modifiers:
            return False
        if any(one.head and one.head.kind == "whose" and one.stands_for is group for one in self._outline.groups):
            return False
        for made in self._outline.found:
            is_named = made.wording == EQUALS and made.filler and made.filler.head and not made.filler.is_value
            if made.predicate.restricts is group or (
                made.anchor is group and (is_named or not made.predicate.subjects)
            ):
                return False
        return generic_nouns.is_generic(group.words)

    def resolve(self) -> None:
        outline = self._outline
        if not outline.unnamed.stands_for:
            options = [self._named(self._heading)] if self._heading else self._earlier()
            outline.unnamed.stands_for = next(iter(options), None)
        for group in outline.groups:
            if group.head and group.head.kind in ("pronoun", "possessive") and group.head.word not in _SPEAKERS:
                # "Born in Ulm, he…" has an unnamed subject that stands for the pronoun itself.
                options = [one for one in self._in_sentence(group) if one.meant is not group]
                group.stands_for = self._first_suitable(group.head.word, [*options, *self._earlier()])
                rivals = group.stands_for.rivals if group.stands_for else []
                rivals = rivals + [one for one in options if one.head and one.meant is not group.meant]
                group.rivals = [one for one in rivals if self._first_suitable(group.head.word, [one])]
                owner = group.stands_for.owner if group.stands_for else None
                group.alternative = owner and self._first_suitable(group.head.word, [owner])
            elif group in outline.subjects[:1] and self._looks_back(group):
                # With nothing to look back to, it is as open as a pronoun.
                group.stands_for = self._first_suitable(group.words[-1], self._earlier()) or NounGroup(_NOBODY)
                group.idle += group.noun
                group.rivals = group.stands_for.rivals

    def _is_new_thing(self, group: NounGroup) -> bool:
        """As "a charger" and "her husband" are, and "a laptop" that the subject is said to be is not."""
        if not (group.is_description and group.noun) or word_forms.singular(group.words[-1]) != group.words[-1]:
            return False
        is_figure = any(relation.range for relation, _ in Wording(group.words).meanings(self._outline.lexicon))
        is_said_of_another = group.meant is not group and not group.meant.made_of
        return not (is_figure or is_said_of_another) and bool(group.article or group.owner)

    def remember(self) -> None:
        """After "Acme's CEO is Bo", "it" is Acme and "he" is Bo."""
        outline, topics = self._outline, self._draft.topics
        main = [one for subject in outline.subjects[:1] for one in (subject.owner, subject) if one]
        named = {}
        for group in [*reversed(outline.groups), *main]:
            head, term = group.meant.head, self._referents.term(group)
            if head and head.kind == "name" and not (is_variable(term) or self._is_new_thing(group)):
                named[group] = term
        unnamed = ("",) if any(map(self._is_new_thing, [*outline.subjects, *outline.groups[-1:]])) else ()
        if unnamed and not named.keys() & set(main):
            topics[:] = [topic._replace(beside=unnamed) for topic in topics]
        for group in [*(one for one in named if one not in main), *(one for one in main if one in named)]:
            others = tuple(term for term in named.values() if term != named[group])
            topics.append(Topic(named[group], "", group in main, others + unnamed))
        del topics[:-_REMEMBERED]
