"""The words that no statement accounts for."""

from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading.draft import Draft

# Kinds of token that claim something. A word of any other kind only joins or decorates them.
_CONTENT = {"word", "verb", "adverb", "pronoun", "possessive", "value", "time", "same", "comparative", "superlative"}
_CONTENT |= {"name", "participle", "work", "person", "venue"}
# These may turn the meaning of the rest round.
_SCOPE = {"not", "hedge"}


def _left(draft: Draft) -> list[Token]:
    return [token for token in draft.tokens if not token.used and token.kind in _CONTENT | _SCOPE]


def unchecked(draft: Draft) -> list[str]:
    """Runs of them, with the small words between."""
    left, runs = set(_left(draft)), list[list[Token]]([[]])
    for token in draft.tokens:
        if token in left:
            runs[-1].append(token)
        elif runs[-1] and (token.used or not token.word):
            runs.append([])
    return [draft.text[run[0].start : run[-1].end] for run in runs if run]


def unsettling(draft: Draft) -> str:
    """A word that may change what the statements say, if one is left."""
    return next((token.text for token in _left(draft) if token.kind in _SCOPE), "")
