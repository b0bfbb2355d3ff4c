"""Tells verbs from nouns by the lexicon and by a word's neighbours, since `claim` has no tagger."""

from kg_verify.language import relations, word_forms
from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token

_ARTICLES = ("a", "the")
# A word after one of these belongs to a noun group.
_BEFORE_NOUN = (*_ARTICLES, "possessive", "'s", "whose", "comparative")
_AFTER_PARTICIPLE = (*_ARTICLES, "preposition", "time", "name", "comparative")
_BEFORE_CLAUSE = ("and", "but", ";", ",", "which", "where", "whose")
_NOUN_ENDINGS = ("ment", "ments", "tion", "tions", "ity", "ance", "ence", "ative", "al", "ant", "ator")
_NOTHING = Token("", "", 0, 0)


def is_past_form(word: str) -> bool:
    return word.endswith("ed") or (word_forms.is_irregular(word) and not word.endswith("s"))


def _is_verb(before: Token, token: Token, after: Token, wanted: bool, lexicon: Lexicon) -> bool:
    """`wanted` says that the clause has no verb yet."""
    words = token.word.split()
    # The stemmer takes "government" for "govern".
    known, past = lexicon.is_verb(words) and not words[0].endswith(_NOUN_ENDINGS), is_past_form(words[0])
    only_verb = known and not lexicon.is_noun(words)
    progressive = words[0].endswith("ing") and (known or after.kind != "word")
    if before.kind == "preposition":
        is_infinitive = before.word == "to" and relations.built_in().is_verb(words)
        if before.word == "in" and after.kind == "word":  # "in broadcasting revenue"
            return False
        return known and (is_infinitive or progressive) and after.kind not in ("", ".", "preposition")
    if before.kind in _BEFORE_NOUN:
        return False
    if before.kind == "verb":  # "The firm that Ann founded makes pills."
        return only_verb and (past or words[0].endswith("s")) and after.kind in ("name", "preposition", *_ARTICLES)
    if before.kind == "value":
        return (past and after.kind != "word") or (wanted and only_verb)
    if before.kind == "have":
        return past and after.kind != "word"
    if before.kind in ("do", "pronoun", "which"):
        return after.kind not in ("be", "'s")
    if before.kind in ("be", "not") and before.word != "no":
        # "Next to" and "famous for" work as verbs. "Landlocked" alone is an adjective.
        is_adjective = after.kind != "preposition" and not relations.built_in().is_verb(words)
        acts = (
            known and not is_adjective and (past or (only_verb and after.kind == "preposition") or before.kind == "not")
        )
        return acts or ((past or progressive) and after.kind in _AFTER_PARTICIPLE)
    if past:
        return known or after.kind != "word" or (wanted and before.kind != "")
    if after.kind == ":" and before.kind in ("", ";", "—", "–"):
        return only_verb
    if after.kind in ("be", "have", "'s", "", ".", ":", ",", ")") or after.word == "of":
        ends_clause = wanted and before.kind in ("name", "word") and after.kind in (".", ",")
        return only_verb and (after.word == "of" or ends_clause)
    if progressive and before.kind:
        return known or before.kind != "word"
    if before.kind in ("and", "but", ","):
        takes_object = after.kind in ("name", "value", *_ARTICLES) or (known and after.kind == "preposition")
        return only_verb or (words[0].endswith("s") and takes_object)
    finite = words[0].endswith("s") or only_verb or (known and after.kind == "preposition")
    return bool(before.kind) and finite and (wanted or only_verb)


def _governs(tokens: list[Token], at: int) -> bool:
    """Whether a verb leads to another or to a clause, which it may call into doubt: "hopes to buy", "wrote that"."""
    following = tokens[at + 1 : at + 3]
    if len(following) < 2:
        return False
    first, second = following
    return (first.word == "to" and second.kind in ("verb", "have", "be")) or (
        first.word == "that" and second.kind != "word"
    )


def mark(tokens: list[Token], lexicon: Lexicon) -> None:
    """Gives verbs the kind `verb`, or `hedge`."""
    wanted = True
    for before, token, after in zip([_NOTHING, *tokens], tokens, [*tokens[1:], _NOTHING], strict=False):
        if token.kind == "word" and token.word and _is_verb(before, token, after, wanted, lexicon):
            token.kind = "verb"
        if token.kind in ("verb", "be", "have", "do"):
            wanted = False
        elif token.kind in _BEFORE_CLAUSE:
            wanted = True
    for at, token in enumerate(tokens):
        if token.kind == "verb" and _governs(tokens, at):
            token.kind = "hedge"
            tokens[at + 1].kind = "filler"
