"""What a sentence's structure suggests before the graph is asked: which noun group is said of which, in what words."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.word_groups import NounGroup

# How firmly the position of the words points to an anchor. A `possible` one is taken only if the graph bears it out.
# Of several `likely` ones any may be meant, so a claim is false only if it is so of each.
Footing = Literal["sure", "likely", "possible"]

# "X is Y", also in an apposition, and "X has Y". They name no relation, and are turned into attachments that do.
EQUALS = Wording(("is",), "")
HAS = Wording(("has",), "")


class Attempt(NamedTuple):
    """One way to read an attachment."""

    anchor: NounGroup
    wording: Wording
    footing: Footing = "sure"


@dataclass(eq=False)
class Predicate:
    """A verb group, with what holds for all that is said under it."""

    # The likeliest first. It has none where there is no verb, as in an apposition.
    subjects: list[NounGroup] = field(default_factory=list)
    # Whether any of them may be meant.
    ambiguous: bool = False
    # Several share an object: "wrote and directed".
    verbs: list[Token] = field(default_factory=list)
    kind: Literal["is", "has", "active", "passive"] = "is"
    tense: Literal["present", "past", "former"] = "present"
    negated: bool = False
    # Words that are accounted for with it: "not", "formerly", "became".
    marks: list[Token] = field(default_factory=list)
    # The description that it picks out: "the firm that makes Zapril".
    restricts: NounGroup | None = None
    # Whether it is taken for granted, as an apposition is.
    aside: bool = False
    # What a relative clause leaves out, with its preposition: "the firm that Ann founded".
    gap: tuple[NounGroup, str] | None = None
    object: NounGroup | None = None
    made: "list[Attachment]" = field(default_factory=list)


@dataclass(eq=False)
class Attachment:
    """That the filler is a value of something. With no filler, that there is one."""

    attempts: list[Attempt]
    filler: NounGroup | None
    predicate: Predicate
    # The words for the relation.
    cue: list[Token] = field(default_factory=list)
    # Words that it accounts for if they belong to its relation: the "people" of "employs 500 people".
    spare: list[Token] = field(default_factory=list)
    # Tokens of the kind `time`.
    times: list[Token] = field(default_factory=list)
    # A comparative or a superlative, or the "before" of "born before Bo". The filler is what is compared with.
    degree: Token | None = None
    # For "won it before Bo did" and "was mayor longer than Bo": the word that compares, and the other.
    compared_with: tuple[Token, NounGroup] | None = None
    # The filler's place in a list, and the list's length.
    place: int = 0
    list_length: int = 1
    # The 43 of "the 43rd president".
    position: int | None = None
    # The noun group whose noun is its cue.
    describes: NounGroup | None = None
    identifies: bool = False
    # Why it may not accuse.
    doubt: str = ""
    # What is said besides if it stands.
    follow_ups: "list[Attachment]" = field(default_factory=list)
    # What is said instead if the graph has no such relation for the anchor.
    otherwise: "list[Attachment]" = field(default_factory=list)

    @property
    def anchor(self) -> NounGroup:
        return self.attempts[0].anchor

    def is_beside(self, other: "Attachment") -> bool:
        """Whether the two are members of one list."""
        return self.cue == other.cue and self.wording == other.wording and self.place != other.place

    @property
    def wording(self) -> Wording:
        return self.attempts[0].wording


def attempts(anchors: list[NounGroup], wording: Wording, *, ambiguous: bool = False) -> list[Attempt]:
    """For anchors that are given with the likeliest first."""
    if ambiguous:
        return [Attempt(anchor, wording, "likely") for anchor in anchors]
    return [Attempt(anchor, wording, "possible" if place else "sure") for place, anchor in enumerate(anchors)]


def possible(anchors: list[NounGroup], wording: Wording) -> list[Attempt]:
    return [Attempt(anchor, wording, "possible") for anchor in anchors]
