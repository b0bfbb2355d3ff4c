"""The words that tell a venue apart, and whether two lists of them are the same but for abbreviation."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import STOP_WORDS, fold

# A word that only counts a venue's meetings or volumes.
_NUMBER = re.compile(
    r"""
      \d+ (?:st|nd|rd|th|d)?                            # "2019", "33rd"
    | (?:twen|thir|for|fif|six|seven) t(?:y|ieth) \w*   # "thirty", "fortieth", "twentyfirst"
    | first | second | third
    | [xv][xvi]* | i[ixv]+                              # "xiv", "iii"
    | (?: four|fif|six|seven|eigh|nin|ten|eleven|twelf  # "fourth" to "twelfth"
        | (?:thir|four|fif|six|seven|eigh|nine)teen     # "thirteenth" to "nineteenth"
      ) th
    """,
    re.VERBOSE,
)
_GLUED_YEAR = re.compile(rf"(?<=[a-z]{{3}})(?:{YEAR}|\d\d)\b")
_FILLER = STOP_WORDS | {"acm", "annu", "annual", "cvf", "ieee", "no", "pages", "pp", "rsj", "vol", "volume"}
_MEETINGS = {
    "conference": "conference", "conf": "conference", "conferences": "conference", "meeting": "conference",
    "symposium": "symposium", "symp": "symposium", "sympos": "symposium",
    "workshop": "workshop", "workshops": "workshop",
    "proceedings": "proceedings", "proc": "proceedings", "procs": "proceedings",
}  # fmt: skip
_MEETING_FILLER = frozenset({"international", "int", "intl", "internat", "poster", "oral", "spotlight", "track"})
_TRACK_WORDS = frozenset({"findings", "companion", "extended", "abstracts", "adjunct", "demo", "demonstrations"})
# A word this long is still itself with one letter lost: "Artifical".
_LONG_WORD = 9
_VOWELS = frozenset("aeiouy")


class VenuePhrase(NamedTuple):
    """The words that tell a venue apart, and the kind of meeting that it calls itself, if any."""

    words: tuple[str, ...]
    meeting: str

    @property
    def initials(self) -> str:
        return "".join([word[0] for word in self.words])


def phrase_of(words: list[str]) -> VenuePhrase:
    kinds = [_MEETINGS[word] for word in words if word in _MEETINGS]
    kept = [word for word in words if word not in _MEETINGS and word not in _TRACK_WORDS]
    if not kinds:
        return VenuePhrase(tuple(kept), "")
    meeting = next((kind for kind in kinds if kind != "proceedings"), "proceedings")
    return VenuePhrase(tuple(word for word in kept if word not in _MEETING_FILLER), meeting)


def words_of(text: str) -> list[str]:
    words = _GLUED_YEAR.sub("", fold(text)).split()
    kept = [word for word in words if word not in _FILLER and not _NUMBER.fullmatch(word)]
    # A closing "a" is no article: it names a section, as in "Physical Review A".
    if words[-1:] == ["a"]:
        kept.append("a")
    return kept


def _shortens(short: str, full: str) -> bool:
    """ISO 4 cuts a word's end off, or contracts it to its last letter or its consonants: "natl", "jpn"."""
    if full.startswith(short):
        return True
    letters = iter(full)
    return (
        2 < len(short) < len(full) - 2
        and short[0] == full[0]
        and (short[-1] == full[-1] or _VOWELS.isdisjoint(short))
        and all(letter in letters for letter in short)
    )


def same_word(ours: str, theirs: str) -> bool:
    short, full = sorted((ours, theirs), key=len)
    return _shortens(short, full) or (len(short) >= _LONG_WORD and Indel.distance(short, full) == 1)


def same_phrase(ours: VenuePhrase, theirs: VenuePhrase) -> bool:
    if len(ours.words) != len(theirs.words) or {ours.meeting, theirs.meeting} == {"conference", "symposium"}:
        return False
    if len(ours.words) == 1:
        return ours.words == theirs.words
    return all(map(same_word, ours.words, theirs.words))


def other_conjunction(ours: str, theirs: str) -> bool:
    """Whether two names differ only in a small word that each spells out: "Training and Care", "Training for Care"."""
    first, second = fold(ours).split(), fold(theirs).split()
    if len(first) != len(second):
        return False
    differing = [{a, b} for a, b in zip(first, second, strict=True) if a != b]
    return bool(differing) and all(pair <= STOP_WORDS for pair in differing)


def is_number(word: str) -> bool:
    """Whether a folded word only counts a venue's meetings or volumes."""
    return bool(_NUMBER.fullmatch(word))
