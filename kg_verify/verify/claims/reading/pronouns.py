"""What a pronoun, "the company" or a line without a subject looks back to. "She" needs a person, and "it" a thing."""

import re
from functools import cached_property

from kg_verify.language import generic_nouns
from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import name_spans
from kg_verify.verify.claims.reading.attachments import EQUALS
from kg_verify.verify.claims.reading.draft import Draft, Topic
from kg_verify.verify.claims.reading.referents import Referents, is_unresolved
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup

_PERSONAL = {"he", "she", "him", "his", "her", "man", "woman", "person"}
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

    def _earlier(self) -> list[NounGroup]:
        """What earlier lines name, with their subjects first and the latest first; and then the heading."""
        topics = self._draft.topics[::-1]
        topics.sort(key=lambda topic: not topic.subject)
        return [self._named(term) for term in (*(topic.term for topic in topics), self._heading) if term]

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
            if word not in _PLURAL and not option.meant.members and is_person in (None, word in _PERSONAL):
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
                owner = group.stands_for.owner if group.stands_for else None
                group.alternative = owner and self._first_suitable(group.head.word, [owner])
            elif group in outline.subjects[:1] and self._looks_back(group):
                # With nothing to look back to, it is as open as a pronoun.
                group.stands_for = self._first_suitable(group.words[-1], self._earlier()) or NounGroup(_NOBODY)
                group.idle += group.noun

    def remember(self) -> None:
        """After "Acme's CEO is Bo", "it" is Acme and "he" is Bo."""
        outline, topics = self._outline, self._draft.topics
        main = [one for subject in outline.subjects[:1] for one in (subject.owner, subject) if one]
        for group in [*reversed(outline.groups), *main]:
            head, term = group.meant.head, self._referents.term(group)
            if head and head.kind == "name" and not is_variable(term):
                topics.append(Topic(term, "", group in main))
        del topics[:-_REMEMBERED]
