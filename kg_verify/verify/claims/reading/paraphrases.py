"""Puts plainer tokens in the place of some: who "held the presidency" was president, and "exceeds" is "is over"."""

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import adverbials, predicates
from kg_verify.verify.claims.reading.draft import Draft

_EXCEEDING = {"exceeds": "is", "exceed": "are", "exceeded": "was", "tops": "is", "surpasses": "is"}


def _as_office(draft: Draft, first: Token, last: Token, verb: str, office: str) -> None:
    copula = draft.join(first.start, last.end, "be")
    copula.word = verb
    draft.tokens.insert(draft.tokens.index(copula) + 1, Token("word", office, first.start, last.end))


def _terms_of_office(draft: Draft, lexicon: Lexicon) -> None:
    tokens = list(draft.tokens)
    for first, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if first.kind == "'s" and (office := lexicon.office_of(second.word)) and third.word in predicates.OF_A_TERM:
            _as_office(draft, first, third, third.word, office)
        elif second.kind == "the" and (office := lexicon.office_of(third.word)) and first.word in ("held", "assumed"):
            _as_office(draft, first, third, first.word, office)


def _beside_numbers(draft: Draft) -> None:
    for before, token, number in zip(draft.tokens, draft.tokens[1:], draft.tokens[2:], strict=False):
        if not number.value:
            continue
        if number.word.startswith("up to "):  # "Up to 20 hours" says that it reaches them.
            draft.terms[number] = number.text[len("up to ") :]
            number.value = number.value._replace(bound="")
        elif token.word == "only":
            token.kind = "filler"
        elif token.word in _EXCEEDING and not number.value.bound:
            token.kind, token.word = "be", _EXCEEDING[token.word]
            number.value, draft.terms[number] = number.value._replace(bound=">"), f"more than {number.text}"
        elif token.word == "of" and before.kind == "name" and " " not in before.text and number.value.kind == "number":
            before.kind = "word"  # "a Metascore of 80"


def _gaps(draft: Draft) -> None:
    """ "Ten years before" becomes one preposition, if a name follows."""
    tokens = list(draft.tokens)
    for gap, order, other in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if adverbials.is_length_of_time(gap) and order.word in ("before", "after") and other.kind == "name":
            draft.join(gap.start, order.end, "preposition").word = order.word


def rewrite(draft: Draft, lexicon: Lexicon) -> None:
    _terms_of_office(draft, lexicon)
    _beside_numbers(draft)
    _gaps(draft)
