"""The words that no statement accounts for."""

import re
from typing import NamedTuple

from kg_verify.language.statements import name_of
from kg_verify.language.tokens import Token
from kg_verify.normalise import quantities
from kg_verify.verify.claims.reading import adverbials
from kg_verify.verify.claims.reading.draft import Draft, Said

# Kinds of token that claim something. A word of any other kind only joins or decorates them.
_CONTENT = {"word", "verb", "adverb", "pronoun", "possessive", "value", "time", "same", "comparative", "superlative"}
_CONTENT |= {"name", "participle", "work", "person", "venue"}
# These may turn the meaning of the rest round.
_SCOPE = {"not", "hedge"}
_NEW_CLAUSE = re.compile(r";|\b(?:and|but|which|who|while|al?though)\b")
_JUDGING = re.compile(
    r"\b(?:or|if|unless|true|so|case|correct|right|wrong(?:ly)?|incorrect(?:ly)?|false(?:ly)?|untrue|myth|hoax|"
    r"misconception|mistaken(?:ly)?|rumou?r|doubt\w*|den(?:y|ie[sd]))\b"
)


class Leftover(NamedTuple):
    words: str
    # The sentence up to them.
    before: str


def _left(draft: Draft) -> list[Token]:
    return [token for token in draft.tokens if not token.used and token.kind in _CONTENT | _SCOPE]


def unchecked(draft: Draft) -> list[Leftover]:
    """Runs of them, with the small words between."""
    left, runs = set(_left(draft)), list[list[Token]]([[]])
    for token in draft.tokens:
        if token in left:
            runs[-1].append(token)
        elif runs[-1] and (token.used or not token.word):
            runs.append([])
    return [Leftover(draft.text[run[0].start : run[-1].end], draft.text[: run[0].start]) for run in runs if run]


def _reaches(token: Token, said: Said, draft: Draft) -> bool:
    """A later clause leaves an earlier one alone, unless it judges it: "…, but that is not true"."""
    is_later = _NEW_CLAUSE.search(draft.text, said.end, token.start) is not None
    return not is_later or _JUDGING.search(draft.text, token.start) is not None


def unsettling(draft: Draft, said: Said) -> str:
    """A word that is left over and may change what a statement says."""
    scoped = (token for token in _left(draft) if token.kind in _SCOPE and not said.aside)
    return next((token.text for token in scoped if _reaches(token, said, draft)), "")


def _opening_phrase_end(draft: Draft) -> int:
    """Where a phrase such as "With tax," ends, if the sentence starts with one."""
    first = draft.tokens[0]
    opens = first.kind == "preposition" or first.word.endswith("ing")
    return next((token.end for token in draft.tokens if token.kind == ","), 0) if opens else 0


def narrowing(draft: Draft, said: Said) -> str:
    """A word that is left over beside a number or a rank, which may then be of only a part: "21 goals last season"."""
    statement = said.statement
    if statement.comparison and statement.comparison.among:
        return next((token.text for token in _left(draft)), "")
    figure = statement.amount if statement.measure == "count" else name_of(statement.object)
    value, at = quantities.parse(figure), draft.text.rfind(figure, 0, said.end)
    if not value or value.kind != "number" or adverbials.is_date(Token("value", figure, 0, 0, value)) or at < 0:
        return ""
    for token in _left(draft):
        between = draft.text[min(token.end, at + len(figure)) : max(token.start, at)]
        is_apart = ", " in between and token.end > _opening_phrase_end(draft)
        if not (_NEW_CLAUSE.search(between) or is_apart):
            return token.text
    return ""
