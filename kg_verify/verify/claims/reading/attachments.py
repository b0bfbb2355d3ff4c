"""What a sentence's structure suggests, before the graph is asked: which noun group is said of which, in what words."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.chunks import NounGroup

Tense = Literal["present", "past", "former"]


class Attempt(NamedTuple):
    """One way to read an attachment."""

    anchor: NounGroup
    wording: Wording
    # Whether the position of the words leaves no doubt. Any other way is taken only if the graph bears it out.
    sure: bool = True


@dataclass(eq=False)
class Predicate:
    """A verb group, with what holds for all that is said under it."""

    # The likeliest first.
    subjects: list[NounGroup]
    # Several share an object: "wrote and directed".
    verbs: list[Token] = field(default_factory=list)
    kind: Literal["is", "has", "active", "passive"] = "is"
    tense: Tense = "present"
    negated: bool = False
    # Its "not", "formerly" or "became".
    marks: list[Token] = field(default_factory=list)
    # Whether it says which one its subject is: "the firm that makes Zapril".
    restricts: bool = False
    # Whether it is taken for granted, as an apposition is.
    aside: bool = False
    doubt: str = ""
    # What a relative clause leaves out, with its preposition: "the firm that Ann founded".
    gap: tuple[NounGroup, str] | None = None
    object: NounGroup | None = None
    made: "list[Attachment]" = field(default_factory=list)
    # The description that it `restricts`.
    described: NounGroup | None = None

    @property
    def gap_or_subject(self) -> NounGroup:
        return self.described or self.subjects[0]


@dataclass(eq=False)
class Attachment:
    """That the filler is a value of something. With no filler, that there is one."""

    attempts: list[Attempt]
    filler: NounGroup | None
    predicate: Predicate
    # The words for the relation.
    cue: list[Token] = field(default_factory=list)
    # Tokens of the kind `time`.
    times: list[Token] = field(default_factory=list)
    # A comparative or a superlative, or "before", "after" or "same".
    degree: Token | None = None
    # The filler's place in a list, and the list's length.
    place: tuple[int, int] = (0, 1)
    position: int | None = None
    compared_with: tuple[Token, NounGroup] | None = None
    # The noun group whose noun it reads, and that noun.
    describes: NounGroup | None = None
    noun: list[Token] = field(default_factory=list)
    # Words that it accounts for if they belong to its relation: the "people" of "employs 500 people".
    spare: list[Token] = field(default_factory=list)
    # It may accuse only if the graph bears these out.
    confirmed_by: "list[Attachment]" = field(default_factory=list)
    identifies: bool = False
    doubt: str = ""
    # What is said instead if the graph has no such relation for the anchor.
    otherwise: "list[Attachment]" = field(default_factory=list)

    @property
    def anchor(self) -> NounGroup:
        return self.attempts[0].anchor


# "X is Y", also in an apposition. It is turned into other attachments, since it names no relation.
EQUALS = Wording(("is",), "")
HAS = Wording(("has",), "")
