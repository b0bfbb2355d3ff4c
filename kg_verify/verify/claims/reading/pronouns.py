"""What a pronoun, "the company" or a line without a subject looks back to. "She" needs a person, and "it" a thing."""

from collections.abc import Callable

from kg_verify.language import relations
from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.language.tokens import Token
from kg_verify.link.entities import Referent
from kg_verify.verify.claims.reading.attachments import EQUALS, Attachment
from kg_verify.verify.claims.reading.chunks import NounGroup
from kg_verify.verify.claims.reading.draft import Draft, Topic
from kg_verify.verify.claims.reading.graph_guide import GraphGuide

# The kinds of token that stand for something else.
KINDS = ("pronoun", "possessive", "whose", "heading")
_PERSONAL = {"he", "she", "him", "his", "her"}
_IMPERSONAL = {"it", "its"}
_REMEMBERED = 12


class Antecedents:
    def __init__(self, draft: Draft, guide: GraphGuide, things: Callable[[NounGroup], list[Referent]]) -> None:
        self._draft, self._guide, self._things = draft, guide, things

    def _is_person(self, group: NounGroup) -> bool | None:
        """None if the graph does not show it."""
        things = [thing for thing in self._things(group)[:1] if thing.iris]
        own = [relation for thing in things for relation, swapped in self._guide.sides(thing) if not swapped]
        kinds = {kind for relation in own for kind in relation.subjects}
        if "person" in kinds:
            return True
        return False if kinds or any(relation.range for relation in own) else None

    def _suits(self, word: str, group: NounGroup) -> bool:
        if word not in _PERSONAL | _IMPERSONAL:
            return True
        return not group.members and self._is_person(group) in (None, word in _PERSONAL)

    def _outside(self) -> list[NounGroup]:
        """The subjects of earlier lines, the latest first, and the heading."""
        draft = self._draft
        earlier = [topic.term for topic in sorted(reversed(draft.topics), key=lambda topic: not topic.subject)]
        return [self._named(term) for term in [*earlier[:_REMEMBERED], *filter(None, [draft.heading])]]

    def _named(self, term: Term) -> NounGroup:
        token = Token("name", name_of(term), 0, 0)
        self._draft.terms[token] = term
        return NounGroup(token)

    def _is_back_reference(self, group: NounGroup, found: list[Attachment]) -> bool:
        """As "the company" is, unless the sentence says which."""
        plain = group.is_description and group.is_definite and not (group.owner or group.modifiers)
        own = [made for made in found if made.anchor is group]
        told = any(
            made.predicate.restricts
            or not made.predicate.subjects
            or made.attempts[0].wording == EQUALS
            and made.filler
            and made.filler.head
            and not made.filler.is_value
            for made in own
        )
        return plain and relations.is_generic(group.words) and not told

    def resolve(
        self, groups: list[NounGroup], subjects: list[NounGroup], unnamed: NounGroup, found: list[Attachment]
    ) -> None:
        draft = self._draft
        if not unnamed.stands_for and (draft.heading or draft.topics):
            unnamed.stands_for = self._named(draft.heading) if draft.heading else self._outside()[0]
        for at, group in enumerate(groups):
            pronoun = group.head if group.head and group.head.kind in ("pronoun", "possessive") else None
            if pronoun:
                # In "Ann Lee is its CEO", it is not Ann Lee.
                equated = [
                    made.anchor
                    for made in found
                    if made.attempts[0].wording == EQUALS and made.filler and made.filler.owner is group
                ]
                before = [
                    one
                    for one in groups[:at]
                    if not one.is_value
                    and one not in equated
                    and not (one.head and one.head.kind in KINDS and not one.stands_for)
                ]
                before.sort(key=lambda one: (one not in subjects, -groups.index(one)))
                options = [*before, *self._outside()]
                group.stands_for = next((one for one in options if self._suits(pronoun.word, one.meant)), None)
            elif group in subjects[:1] and self._is_back_reference(group, found):
                word = "he" if group.words[-1] in ("man", "woman", "person") else "it"
                if earlier := next((one for one in self._outside() if self._suits(word, one)), None):
                    group.stands_for = earlier
                    for token in group.noun:
                        token.used = True

    def remember(self, groups: list[NounGroup], subjects: list[NounGroup], term: Callable[[NounGroup], Term]) -> None:
        # After "Acme's CEO is Bo", "it" is Acme and "he" is Bo.
        main = [one for subject in subjects[:1] for one in (subject.owner, subject) if one]
        for group in [*reversed(groups), *main]:
            head = group.meant.head
            if head and head.kind == "name" and not is_variable(term(group)):
                self._draft.topics.append(Topic(term(group), "", group in main))
        del self._draft.topics[:-_REMEMBERED]
