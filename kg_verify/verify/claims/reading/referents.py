"""What each noun group of a sentence is in a statement, and what it may be in the graph."""

from kg_verify.language import generic_nouns
from kg_verify.language.statements import Named, Term, is_variable, name_of
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.word_groups import NounGroup, words_in
from kg_verify.verify.claims.solving import sexes

# The kinds of token that stand for something else.
_STANDING_IN = ("pronoun", "possessive", "whose", "unnamed", "superlative")
# So many of a name's bearers, or of the things that a description fits, guide the reading.
_MOST_BEARERS = 8


def is_unresolved(group: NounGroup) -> bool:
    head = group.meant.head
    return head is not None and head.kind in _STANDING_IN


class Referents:
    def __init__(self, draft: Draft, guide: GraphGuide) -> None:
        self._draft, self._guide = draft, guide
        self._variables: dict[NounGroup, str] = {}
        self._things: dict[NounGroup, list[Referent]] = {}

    def term(self, group: NounGroup) -> Term:
        group = group.meant
        token = group.head or group.amount
        if token and not is_unresolved(group):
            # "The city of Ulm" is not the district.
            kind = words_in(group.idle)[-1:]
            is_place = token.kind == "name" and generic_nouns.is_kind_of_place(kind)
            return self._draft.terms.get(token, Named(name=token.text, about=kind[0]) if is_place else token.text)
        if group not in self._variables:
            self._variables[group] = self._draft.variable(group.words[-1] if group.words else "it")
        return self._variables[group]

    def _bearers(self, name: str) -> list[Referent]:
        """A word such as "French" may be the language or the country."""
        linker, country = self._guide.knowledge.linker, entity_names.country_of(name)
        return list(dict.fromkeys([*linker.candidates(name), *(linker.candidates(country) if country else ())]))

    def things(self, group: NounGroup | None) -> list[Referent]:
        """Empty for a description that the graph has not shown yet."""
        if not group:
            return []
        group, term = group.meant, self.term(group)
        token = group.head or group.amount
        if group not in self._things and token and not is_variable(term):
            found = [] if token.value else self._bearers(name_of(term))
            self.bind(group, found or [unlinked(name_of(term), token.value)])
        return self._things.get(group, [])

    def bind(self, group: NounGroup, things: list[Referent]) -> None:
        self._things[group.meant] = things[:_MOST_BEARERS]

    def is_linked(self, group: NounGroup | None) -> bool:
        return any(thing.iris for thing in self.things(group))

    def is_named(self, group: NounGroup | None) -> bool:
        return group is not None and not is_variable(self.term(group))

    def is_person(self, group: NounGroup) -> bool | None:
        """None if the graph does not show it."""
        sides = [side for thing in self.things(group)[:1] for side in self._guide.sides(thing)]
        own = [relation for relation, swapped in sides if not swapped]
        if any("person" in relation.subjects for relation in own):
            return True
        is_place = any(relation.range == "Place" and swapped for relation, swapped in sides)
        return False if is_place or any(relation.subjects or relation.range for relation in own) else None

    def sex(self, group: NounGroup) -> str:
        things = [thing for thing in self.things(group) if thing.iris]
        return sexes.of(self._guide.knowledge, things[0])[0] if len(things) == 1 else ""

    def is_place(self, group: NounGroup, *, surely: bool) -> bool:
        """`surely` asks for a country or a birthplace. Otherwise it is enough that anything lies in it."""
        things = self.things(group)
        if any(entity_names.region(name) for thing in things for name in (thing.name, thing.name.split()[-1])):
            return True
        sides = [side for thing in things for side in self._guide.sides(thing)]
        if surely:
            return any(relation.name in ("birth-place", "death-place") and swapped for relation, swapped in sides)
        if all(relation.name == "name" for relation, _ in sides):
            return True
        return any(relation.range == "Place" and (swapped or relation.level) for relation, swapped in sides)

    def is_of_another_kind(self, group: NounGroup) -> bool:
        """As the graph's film is for "the novel Jaws"."""
        family = generic_nouns.family_of(words_in(group.idle)[-1:]) if group.meant.head else None
        if not family:
            return False
        for thing in self.things(group):
            own = [relation for relation, swapped in self._guide.sides(thing) if not swapped]
            families = {generic_nouns.family_of([noun]) for relation in own for noun in relation.subjects} - {None}
            if family in families or not families:
                return False
        return True
