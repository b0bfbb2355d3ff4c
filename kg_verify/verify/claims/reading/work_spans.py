"""A sentence about publications as typed spans: titles, other names, people, venues, years and the words between."""

from dataclasses import dataclass, field

from kg_verify.language.statements import Named
from kg_verify.language.tokens import Token
from kg_verify.normalise import names


@dataclass(eq=False)
class WorkSpan:
    # title, name, phrase, people, organisation, venue or year; a role of `work_words`; or the kind of its token.
    kind: str
    tokens: list[Token]
    text: str
    # Of people: each of them, and "et al" or "team" if there are others.
    people: list["WorkSpan"] = field(default_factory=list)
    others: str = ""
    # Of a number of authors or of years, or an author's position.
    number: str = ""
    # Of a pronoun: the work that it stands for.
    term: Named | None = None

    @property
    def word(self) -> str:
        return self.tokens[0].word if len(self.tokens) == 1 else ""


def joined(kind: str, spans: list[WorkSpan], sentence: str) -> WorkSpan:
    tokens = [token for span in spans for token in span.tokens]
    return WorkSpan(kind, tokens, sentence[tokens[0].start : tokens[-1].end])


def kind_at(spans: list[WorkSpan], at: int) -> str:
    return spans[at].kind if 0 <= at < len(spans) else ""


def word_at(spans: list[WorkSpan], at: int) -> str:
    return spans[at].word if 0 <= at < len(spans) else ""


def run_end(spans: list[WorkSpan], first: int) -> int:
    """The last of the capitalised words in a row, with any "van der" between them."""
    last = first
    for at in range(first + 1, len(spans)):
        if spans[at].tokens[0].quote != spans[first].tokens[0].quote:
            break
        if spans[at].kind == "name":
            last = at
        elif spans[at].text not in names.PARTICLES:
            break
    return last
