"""Comparatives and superlatives: "ten years older than", "the most populous country in Africa"."""

from typing import Literal, NamedTuple

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading.draft import Draft

# Whether each word means more.
_COMPARATIVES = {"more": True, "less": False, "fewer": False, "better": True, "worse": False}
_SUPERLATIVES = {"most": True, "least": False, "fewest": False, "best": True, "worst": False}
_INTENSIFIERS = {"much", "far", "slightly", "somewhat", "considerably", "significantly", "substantially"}
_EVERYWHERE = {"world", "earth", "planet"}
# In tokens, between a comparative and its "than".
_FARTHEST_THAN = 5


class Degree(NamedTuple):
    kind: Literal["comparative", "superlative", "same"]
    # False for "less" and "fewest". What an adjective such as "old" means depends on the relation.
    more: bool
    adjective: str
    # What is compared, or for a superlative possibly what kind of thing.
    noun: tuple[str, ...]
    by: str = ""
    # For a superlative: "of any element", "in Africa".
    among: str = ""
    within: str = ""
    # "By area".
    respect: tuple[str, ...] = ()


def _plain_form(word: str, ending: str, lexicon: Lexicon) -> str:
    """ "Big" for "bigger", if the ontology has the adjective."""
    if not word.endswith(ending):
        return ""
    root = word.removesuffix(ending)
    return next((form for form in (root, f"{root}e", root[:-1], f"{root[:-1]}y") if lexicon.graded(form)), "")


def _graded(tokens: list[Token], at: int, ending: str, lexicon: Lexicon) -> tuple[bool, str, int] | None:
    """Whether the words here mean more, their adjective, and where they end."""
    word, signs = tokens[at].word, _COMPARATIVES if ending == "er" else _SUPERLATIVES
    if word in signs:
        following = "".join(token.word for token in tokens[at + 1 : at + 2])
        return (signs[word], following, at + 2) if lexicon.graded(following) else (signs[word], "", at + 1)
    adjective = _plain_form(word, ending, lexicon)
    return (True, adjective, at + 1) if adjective else None


def _is_part_of_noun(tokens: list[Token], at: int) -> bool:
    """A name is so before a word: "IMDb rating"."""
    kinds = [token.kind for token in tokens[at : at + 2]]
    return kinds[0] == "word" or kinds == ["name", "word"]


def _words_from(tokens: list[Token], at: int) -> tuple[tuple[str, ...], int]:
    end = at
    while end < len(tokens) and tokens[end].word != "than" and _is_part_of_noun(tokens, end):
        end += 1
    return tuple(word for token in tokens[at:end] for word in token.word.split()), end


def _word_at(tokens: list[Token], at: int) -> str:
    return tokens[at].word if 0 <= at < len(tokens) else ""


def _comparative(tokens: list[Token], at: int, lexicon: Lexicon) -> tuple[int, int, Degree] | None:
    graded = _graded(tokens, at, "er", lexicon)
    than = next((i for i in range(at + 1, at + _FARTHEST_THAN + 2) if _word_at(tokens, i) == "than"), None)
    if not graded or than is None:
        return None
    more, adjective, end = graded
    between = [token for token in tokens[end:than] if token.kind not in ("preposition", "the")]
    noun = tuple(word for token in between for word in token.word.split())
    first, by = at, ""
    if at and tokens[at - 1].value:
        first, by = at - 1, tokens[at - 1].text
    elif _word_at(tokens, at - 1) in _INTENSIFIERS:
        first = at - 1
    if first and tokens[first - 1].kind == "a":
        first -= 1
    return first, than, _with_respect(tokens, than, Degree("comparative", more, adjective, noun, by))


def _superlative(tokens: list[Token], at: int, lexicon: Lexicon) -> tuple[int, int, Degree] | None:
    graded = _graded(tokens, at, "est", lexicon)
    if not graded or not at or tokens[at - 1].kind not in ("the", "'s"):
        return None
    noun, end = _words_from(tokens, graded[2])
    # "The largest city" may be a relation of its own. "One of the largest" ranks nothing.
    if not noun or lexicon.is_noun([tokens[at].word, *noun]) or _word_at(tokens, at - 2) in ("of", "among"):
        return None
    found, first = Degree("superlative", graded[0], graded[1], noun), at - 1
    if tokens[first].kind == "'s":
        owner = tokens[first - 1]
        found = found._replace(within="" if owner.word in _EVERYWHERE else owner.text)
        first -= 2 if first > 1 and tokens[first - 2].kind == "the" else 1
    while _word_at(tokens, end) in ("in", "on", "of", "among", "by"):
        word, after = tokens[end].word, end + 1
        while _word_at(tokens, after) in ("the", "any", "all"):
            after += 1
        words, words_end = _words_from(tokens, after)
        if _word_at(tokens, after) in _EVERYWHERE:
            end = after + 1
        elif word == "in" and after < len(tokens) and tokens[after].kind == "name":
            found, end = found._replace(within=tokens[after].text), after + 1
        elif word == "by" and words:
            found, end = found._replace(respect=words), words_end
        elif word in ("of", "among") and words:
            found, end = found._replace(among=" ".join(words)), words_end
        else:
            break
    return first, end - 1, found


def _same_date(tokens: list[Token], at: int) -> tuple[int, int, Degree] | None:
    """ "In the same year as"."""
    words = [_word_at(tokens, place) for place in range(at - 2, at + 3)]
    if words[0] not in ("in", "on") or words[1:3] != ["the", "same"] or words[3] not in ("year", "month", "day"):
        return None
    return at - 2, at + 1 + (words[4] == "as"), Degree("same", True, "", (words[3],))


def _with_respect(tokens: list[Token], at: int, degree: Degree) -> Degree:
    """Takes in the "by area" of "larger than Peru by area", and of "By area, it is larger"."""
    by = next((place for place in range(at + 1, at + _FARTHEST_THAN) if _word_at(tokens, place) == "by"), None)
    by = 0 if by is None and tokens[0].word == "by" else by
    words, end = _words_from(tokens, by + 1) if by is not None and not degree.noun else ((), 0)
    for token in tokens[by:end] if words else ():
        token.used = True
    return degree._replace(respect=words)


def join(draft: Draft, lexicon: Lexicon) -> dict[Token, Degree]:
    """Makes a token of each, whose kind is the Degree's."""
    found: dict[Token, Degree] = {}
    at = 0
    while at < len(draft.tokens):
        tokens, read = draft.tokens, None
        if tokens[at].kind == "word" and not tokens[at].used:
            read = _comparative(tokens, at, lexicon) or _superlative(tokens, at, lexicon) or _same_date(tokens, at)
        if read:
            at, last, degree = read
            found[draft.join(tokens[at].start, tokens[last].end, degree.kind)] = degree
        at += 1
    return found
