"""The attachments of one sentence, as they are gathered from left to right."""

from dataclasses import dataclass, field

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import attachments, predicates
from kg_verify.verify.claims.reading.adverbials import Adverbial
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.word_groups import NounGroup

_MOST_ANCHORS = 5


@dataclass
class Outline:
    lexicon: Lexicon
    adverbials: dict[Token, Adverbial]
    found: list[Attachment] = field(default_factory=list)
    groups: list[NounGroup] = field(default_factory=list)
    # Those of main clauses.
    subjects: list[NounGroup] = field(default_factory=list)
    # The subject of words that come before it, or of a line that names none: "Born in Ulm, …".
    unnamed: NounGroup = field(default_factory=lambda: NounGroup(Token("unnamed", "", 0, 0)))
    # The last group, and the last that is no owner of another. Neither is inside brackets that have closed.
    last: NounGroup | None = None
    outer: NounGroup | None = None
    # The attachments that it fills, which the next member of a list fills too.
    filled: list[Attachment] = field(default_factory=list)
    has_past_verb: bool = False
    # The "director" of "the director and producer of Jaws", which waits for the next owner.
    shares_owner: NounGroup | None = None
    # The time of a description: "the mayor in 2010".
    dated: dict[NounGroup, Token] = field(default_factory=dict)

    def note(self, group: NounGroup, *, is_outer: bool = True) -> None:
        self.groups.append(group)
        self.last = group
        self.outer = group if is_outer else self.outer

    def nearby(self) -> list[NounGroup]:
        """What a phrase may belong to, the nearest first."""
        near = [self.last, self.outer, *reversed(self.groups[-4:]), *self.subjects[-1:]]
        return list(dict.fromkeys(group for group in near if group and not group.is_value))[:_MOST_ANCHORS]

    def add(self, ways: list[Attempt], filler: NounGroup | None, under: Predicate, *cue: Token) -> Attachment:
        made = Attachment(ways, filler, under, list(cue))
        if ways:
            self.keep(made)
        return made

    def keep(self, made: Attachment) -> None:
        self.found.append(made)
        self.filled.append(made)
        made.predicate.made.append(made)

    def equate(self, anchor: NounGroup, group: NounGroup, under: Predicate) -> None:
        self.add([Attempt(anchor, EQUALS)], group, under)

    def have(self, owners: list[NounGroup], group: NounGroup, under: Predicate) -> None:
        self.add(attachments.attempts(owners, HAS, ambiguous=under.ambiguous), group, under)

    def by_verbs(
        self, under: Predicate, preposition: str, filler: NounGroup | None, *more: Attempt
    ) -> list[Attachment]:
        """An attachment for each of the predicate's verbs. `more` are less likely ways to read it."""
        found = []
        for verb in under.verbs:
            wording = predicates.wording(verb, preposition)
            ways = attachments.attempts(under.subjects, wording, ambiguous=under.ambiguous)
            if preposition and under.object and not under.object.is_value:
                # In "founded Acme in 1990", it is Acme that was founded then.
                ways = [Attempt(under.object, wording), *attachments.possible(under.subjects, wording)]
            found.append(self.add([*ways, *more], filler, under, verb))
        return found
