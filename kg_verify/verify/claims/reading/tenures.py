"""Nouns for a term of office: who "held the presidency", or whose "presidency began", was president."""

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import predicates
from kg_verify.verify.claims.reading.draft import Draft


def _in_place_of(draft: Draft, first: Token, last: Token, verb: str, office: str) -> None:
    """Puts a past-tense "is" and the office where the words stood."""
    copula = draft.join(first.start, last.end, "be")
    copula.word = verb
    draft.tokens.insert(draft.tokens.index(copula) + 1, Token("word", office, first.start, last.end))


def rewrite(draft: Draft, lexicon: Lexicon) -> None:
    tokens = list(draft.tokens)
    for first, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if first.kind == "'s" and (office := lexicon.office_of(second.word)) and third.word in predicates.OF_A_TERM:
            _in_place_of(draft, first, third, third.word, office)
        elif second.kind == "the" and (office := lexicon.office_of(third.word)) and first.word in ("held", "assumed"):
            _in_place_of(draft, first, third, first.word, office)
