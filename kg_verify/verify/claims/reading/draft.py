"""A sentence while it is read: its tokens, and the statements that account for some of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from kg_verify.language import discourse, tokens
from kg_verify.language.statements import Named, Statement, Term
from kg_verify.language.tokens import Token


class Said(NamedTuple):
    statement: Statement
    # The sentence's words for it.
    words: str
    # Where they end.
    end: int
    # Whether it is taken for granted, as a citation in brackets is. A hedge elsewhere then leaves it alone.
    aside: bool = False
    # Why the reading is too unsure to accuse on. It may still be supported.
    doubt: str = ""


class Topic(NamedTuple):
    """Something that was named, and that a pronoun may stand for."""

    term: Term
    # person, work, or "" for anything else and for what is not known.
    kind: str
    # Whether it was a sentence's subject.
    subject: bool
    # The other things that its sentence had. One that has no name is "".
    beside: tuple[Term, ...] = ()


@dataclass
class Draft:
    text: str
    # What the line stands under.
    heading: str = ""
    # Those of the answer so far, the latest last. Readers add to it.
    topics: list[Topic] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tokens = tokens.tokens(discourse.without_asides(self.text))
        self.said: list[Said] = []
        # What a token that has been linked stands for.
        self.terms: dict[Token, Named | str] = {}
        self._numbers = count(1)

    def join(self, start: int, end: int, kind: str, term: Term | None = None) -> Token:
        """Puts one token in the place of those between the offsets."""
        inside = [at for at, token in enumerate(self.tokens) if start <= token.start < end]
        joined = Token(kind, self.text[start:end], start, end, quote=self.tokens[inside[0]].quote)
        self.tokens[inside[0] : inside[-1] + 1] = [joined]
        if term is not None:
            self.terms[joined] = term
        return joined

    def variable(self, noun: str) -> str:
        return f"?{'_'.join(noun.split())}{next(self._numbers)}"

    def say(self, statement: Statement, words: Iterable[Token], *, aside: bool = False, doubt: str = "") -> None:
        """`words` are all the tokens that the statement accounts for."""
        words = list(words)
        for token in words:
            token.used = True
        start, end = min(token.start for token in words), max(token.end for token in words)
        self.said.append(Said(statement, self.text[start:end], end, aside, doubt))
