"""What the chunks around one show of its place in the sentence."""

from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading.attachments import Predicate
from kg_verify.verify.claims.reading.chunks import Chunk, NounGroup, VerbGroup, is_past_form


def _kind(chunks: list[Chunk], at: int) -> str:
    """A token's kind, "noun", "verb", or nothing outside the sentence."""
    if not 0 <= at < len(chunks):
        return ""
    chunk = chunks[at]
    if isinstance(chunk, Token):
        return chunk.kind
    return "noun" if isinstance(chunk, NounGroup) else "verb"


def _word(chunks: list[Chunk], at: int) -> str:
    chunk = chunks[at] if 0 <= at < len(chunks) else None
    return chunk.word if isinstance(chunk, Token) else ""


def ends_clause(chunks: list[Chunk], at: int) -> bool:
    return _kind(chunks, at) in ("", ".", ",", ";", "!", ")")


def extent(chunks: list[Chunk], at: int) -> tuple[int, int]:
    """The offsets within which an adverb belongs to the verb group here."""
    group = chunks[at]
    assert isinstance(group, VerbGroup)
    own = [*group.helpers, *filter(None, [group.verb])]
    reach = len("previously ") + 1
    return own[0].start - reach, own[-1].end + 2


def is_participle(chunks: list[Chunk], at: int) -> bool:
    """Whether a verb with no helper may describe a noun: "founded by", "starring"."""
    group = chunks[at]
    if not isinstance(group, VerbGroup) or group.helpers or not group.verb:
        return False
    word = group.verb.word.split()[0]
    naming = word in ("called", "named", "nicknamed", "titled")
    return word.endswith("ing") or naming or (is_past_form(word) and _kind(chunks, at + 1) != "noun")


def has_main_verb(chunks: list[Chunk], start: int) -> bool:
    """Whether a verb from here on is neither joined to another nor in a relative clause."""
    for at in range(start, len(chunks)):
        if _kind(chunks, at) == "verb" and _kind(chunks, at - 1) not in ("and", "but", "which", "preposition"):
            opened = _kind(chunks, at - 1) == "noun" and _kind(chunks, at - 2) in ("and", "but", "where", "which", ";")
            listed = is_participle(chunks, at) and _kind(chunks, start - 2) != ","
            if not (opened or listed):
                return True
    return False


def _past_phrases(chunks: list[Chunk], at: int) -> int:
    """Where the noun group here ends, with its "of" phrases, its time and its brackets."""
    at += 1
    while True:
        if _word(chunks, at) in ("of", "in", "for", "at") and _kind(chunks, at + 1) == "noun":
            at += 2
        elif [_kind(chunks, at), _kind(chunks, at + 2)] == ["(", ")"]:
            at += 3
        else:
            return at


def opens_clause(chunks: list[Chunk], at: int) -> bool:
    """Whether the noun group here has a verb of its own."""
    end = _past_phrases(chunks, at)
    if _kind(chunks, end) != "verb":
        return False
    return not is_participle(chunks, end) or (
        _kind(chunks, at - 1) in ("and", "but") and _word(chunks, end + 1) != "by"
    )


def repeats_predicate(chunks: list[Chunk], at: int, predicate: Predicate) -> bool:
    """As in "Ann was born in Ulm and Bo in Bonn"."""
    return bool(predicate.verbs) and not predicate.object and _kind(chunks, at + 1) in ("preposition", "time")


def in_list(chunks: list[Chunk], at: int) -> bool:
    """Whether commas lead from the noun group here to an "and" with one more."""
    first, before = chunks[at], chunks[at - 2]
    if not (isinstance(first, NounGroup) and isinstance(before, NounGroup)):
        return False
    if first.is_description != before.is_description:
        return False
    while [_kind(chunks, at + 1), _kind(chunks, at + 2)] == [",", "noun"]:
        at += 2
    at += _kind(chunks, at + 1) == ","
    return [_kind(chunks, at + 1), _kind(chunks, at + 2)] == ["and", "noun"] and not (
        opens_clause(chunks, at + 2) and any(isinstance(chunk, VerbGroup) for chunk in chunks[:at])
    )


def is_label(chunks: list[Chunk], at: int) -> bool:
    """As in "Capital: Lima"."""
    group = chunks[at]
    described = isinstance(group, NounGroup) and group.is_description and not group.owner
    return described and _kind(chunks, at + 1) == ":" and _kind(chunks, at - 1) in ("", ";", "—")


def relative_opening(between: list[Token], group: NounGroup) -> str | None:
    """If the group is the subject of a relative clause: the preposition of what that leaves out."""
    if group.owner and group.owner.head and group.owner.head.kind == "whose":
        return ""
    if not between or between[-1].kind not in ("which", "where"):
        return None
    if between[-1].kind == "where":
        return "in"
    return between[-2].word if len(between) > 1 and between[-2].kind == "preposition" else ""


def names_the_place(chunks: list[Chunk], at: int) -> bool:
    """Whether "the city of X" is X, as it is unless it is said to be something else with a name."""
    verb, other = (chunks[place] if place < len(chunks) else None for place in (at + 1, at + 2))
    if isinstance(verb, VerbGroup) and not verb.verb and isinstance(other, NounGroup) and not other.noun:
        return False
    before = chunks[at - 3] if at > 2 else None
    return not (isinstance(before, VerbGroup) and not before.verb)
