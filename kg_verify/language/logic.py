"""What a sentence says: statements about names, values and things that it only describes."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg_verify.language import relations
from kg_verify.language.old_tokens import Token
from kg_verify.language.relations import Sense


@dataclass(eq=False)
class Variable:
    """Something that is described, and not named."""

    text: str
    # Whether the sentence takes it to be the only one: "the founder of Acme".
    definite: bool = False
    # The noun after "has", which may also name what is had: "has olive oil".
    noun: Token | None = None
    # What the sentence says that it is.
    equals: "list[Term]" = field(default_factory=list)


Term = Token | Variable


class Wording(NamedTuple):
    """The words for a relation: a noun's, or a verb's with its preposition."""

    words: tuple[str, ...]
    preposition: str | None = None

    @property
    def sense(self) -> tuple[Sense, bool]:
        """With whether its sides are swapped."""
        if self.preposition is None:
            return relations.noun_sense(self.words), False
        return relations.verb_sense(self.words, self.preposition)

    def __str__(self) -> str:
        if self.preposition == relations.DIRECT:
            return " ".join(("is", *self.words))
        return " ".join((*self.words, self.preposition or "")).strip()


IS_A = Wording(("a",), relations.DIRECT)
IS = Wording(("is",), "")
IS_IN = Wording(("is",), "in")


class Triple(NamedTuple):
    subject: Term
    wording: Wording
    object: Term


class Period(NamedTuple):
    """When something is said to be so, with dates as they are written."""

    start: str = ""
    end: str = ""
    at: str = ""
    # Whether it is said to be over, as "former" says.
    ended: bool = False
    # Which end of the term `at` is, if the verb says so: "became" gives its start.
    event: Literal["", "start", "end"] = ""


@dataclass(eq=False)
class Atom:
    """One thing that is said. Where the grammar leaves it open, there are several readings, the likeliest first."""

    readings: list[Triple]
    start: int
    end: int
    negated: bool = False
    past: bool = False
    # Whether words before it were not understood, which may change what it says.
    doubtful: bool = False
    # Whether it only picks out what the sentence is about.
    describing: bool = False
    period: Period | None = None


class Logic(NamedTuple):
    atoms: list[Atom]
    # The offsets of what was not understood.
    unread: list[tuple[int, int]]
    # What a pronoun in the next sentence stands for.
    topic: Token | None
