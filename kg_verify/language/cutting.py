"""Cuts any English sentence into clauses that can stand alone, by its punctuation and its small words."""

import re

from kg_verify.language.splitting import LONGEST_SENTENCE, QUOTED
from kg_verify.language.word_forms import is_irregular

_AUXILIARIES = "is|are|was|were|has|have|had|can|could|may|might|will|would|should|must|does|do|did"
# Where one clause may end and the next begin.
_JOINT = re.compile(
    r"""
      (?P<hard> [;；][ ]? | :[ ] | ，(?:但是?|而且?|并且?|且) )                           # "; ", ": ", "，但是"
    | (?: ,[ ] | [ ][–—][ ] ) (?P<relative>which|who)\b [ ]?                              # ", which ", " – who "
    | ,[ ] (?P<soft>and|but|yet|so|while|whereas|although|though|because|where|when) [ ]  # ", although "
    | (?<!,)[ ] (?P<bare>and|but|while|whereas|because) [ ]                               # " but "
    | ,[ ] (?:thereby[ ]|thus[ ])?                                                        # ", " or ", thereby "
      (?=
        (?P<participle> (?!during|including|according|having|being) [a-z]{2,}ing ) [ ]    # before "reducing ",
        (?! (?:and|or|on|in|at|from)\b )                                                  # but not "reading and"
      )
    """,
    re.VERBOSE,
)
_OPENING = re.compile(r"(?:(?:In|On|At|By|For|After|Before|During|According|As|However|[A-Z][a-z]+ly)\b[^,]{0,60}, )?")
_PRONOUN = re.compile(r"(?:It|He|She|They)\b(?! is (?:\w+ )?\w+ (?:to|that)\b)")
_DETERMINER = re.compile(r"the|an?|it|its|he|his|she|her|they|their|this|these|there|we|you")
_ENCLOSED = re.compile(rf"\([^()]*\)|{QUOTED.pattern}")
# What follows a condition holds only under it.
_CONDITION = re.compile(r"(?i)(?:\w+, )?(?:if|once|when|unless|in (?:cases|instances))\b")
_SHORTEST = 3


def _is_verb(word: str) -> bool:
    return word.islower() and (bool(re.fullmatch(rf"{_AUXILIARIES}|\w{{2,}}[^e]ed", word)) or is_irregular(word))


def _may_be_verb(word: str) -> bool:
    return _is_verb(word) or bool(re.fullmatch(r"[a-z]{2,}[^su]s", word))


def subject(sentence: str) -> str:
    """The words before the first verb, or else before a word that may be one; nothing if they are too many."""
    words = _OPENING.sub("", sentence, count=1).split()[:9]
    sure = (place for place, word in enumerate(words) if place and _is_verb(word))
    likely = (place for place, word in enumerate(words) if place and _may_be_verb(word))
    return " ".join(words[: next(sure, 0) or next(likely, 0)]).partition(",")[0]


def with_antecedent(sentence: str, previous: str) -> str:
    """A sentence that begins with a pronoun is about the subject of the one before."""
    pronoun, topic = _PRONOUN.match(sentence), subject(previous)
    return topic[0].upper() + topic[1:] + sentence[pronoun.end() :] if pronoun and topic else sentence


def _standing_alone(joint: re.Match[str], before: str, piece: str, topic: str) -> str | None:
    """None where the joint is only between two items of a list."""
    words = re.sub(r"^(?:also|then|later|often|now|\w+ly) ", "", piece).split() or [""]
    if joint["hard"]:
        return piece
    if not any(map(_may_be_verb, before.split()[1:])):
        return None
    if joint["relative"]:
        name = re.search(r"[A-Z][\w'’-]*(?: [A-Z][\w'’-]*)*$", before)
        return f"{name[0] if name else 'It'} {piece}"
    if joint["participle"]:
        return f"{topic} is {piece}"
    if _is_verb(words[0]):
        return f"{topic} {piece}"
    if (joint["soft"] or joint["bare"]) not in ("and", "but"):
        return piece
    begins = joint["soft"] or _DETERMINER.fullmatch(words[0])
    return piece if begins and any(map(_is_verb, words[1:7])) else None


def clauses(sentence: str) -> list[tuple[str, str]]:
    """Each as it is written, and as a sentence of its own."""
    enclosed = {place for found in _ENCLOSED.finditer(sentence) for place in range(*found.span())}
    joints = [joint for joint in _JOINT.finditer(sentence) if joint.start() not in enclosed]
    topic, found, start, prefix = subject(sentence) or "It", [], 0, ""
    for joint in () if _CONDITION.match(sentence) or len(sentence) > LONGEST_SENTENCE else joints:
        before, rest = sentence[start : joint.start()], sentence[joint.end() :]
        if min(len(before.split()), len(rest.split())) < _SHORTEST and joint[0][0] not in "；，":
            continue
        if rest and (alone := _standing_alone(joint, before, rest, topic)):
            found.append((before, prefix + before))
            start, prefix = joint.end(), alone.removesuffix(rest)
    found.append((sentence[start:], prefix + sentence[start:]))
    return [(written, f"{alone[:1].upper()}{alone[1:].rstrip('.。,')}.") for written, alone in found]
