"""Whether two names stand for the same venue."""

import re
from enum import IntEnum
from functools import lru_cache

from kg_verify.model import Venue
from kg_verify.normalise.venues.naming import Identity, identify
from kg_verify.normalise.venues.seed_venues import seeds
from kg_verify.normalise.venues.venue_words import VenuePhrase, phrase_of, same_phrase, same_word, words_of

# The share of the shorter name's words that a name which resembles it must have.
_NEARLY_ALL = 0.75


_ADDITION = re.compile(
    r"""
      (?: [:(] | \ [-–]\  ) (?P<subtitle> [^,:;()]{0,60} \ (?:and|in|&)\  [^,:;()]{1,60} )  # Places have no such word.
    | (?: \( | :\  ) (?P<acronym> [A-Z]{3}[A-Za-z-]{0,12} ) [\s\d'’]{0,6} (?: \) | \Z )
    """,
    re.VERBOSE,
)
# Words for the main track's own volumes.
_PAPERS = frozenset({"long", "short", "papers"})


class VenueRelation(IntEnum):
    DIFFERENT = 0
    OTHER_TRACK = 1
    UNSURE = 2
    SAME = 3


def _spells(acronym: str, words: tuple[str, ...], skips: int) -> bool:
    """Whether an acronym can be pieced together from the starts of the words, in order, as "MobiSys" can."""
    if not acronym or not words:
        return not acronym and len(words) <= skips
    if any(_spells(acronym[size:], words[1:], skips) for size in range(1, 6) if words[0][:size] == acronym[:size]):
        return True
    return skips > 0 and _spells(acronym, words[1:], skips - 1)


def _acronym_of(short: VenuePhrase, full: VenuePhrase) -> bool:
    if len(short.words) != 1 or not 2 < len(short.words[0]) <= 10 or not 1 < len(full.words) <= 10:
        return False
    acronym = short.words[0]
    # The words that a phrase leaves out ("International Conference on") often lend their letters.
    forms = {acronym, re.sub(r"^(?:i?[csw]|i)o?|o(?=..)|[csw]$", "", acronym), re.sub(r"^i?[csw]|^i", "", acronym)}
    return any(len(form) > 1 and _spells(form, full.words, len(full.words) // 2) for form in forms)


def same_name(ours: Identity, theirs: Identity) -> bool:
    """Whether two names are the same one, abbreviations aside."""
    if ours.ids or theirs.ids:
        return not set(ours.ids).isdisjoint(theirs.ids)
    return any(same_phrase(a, b) for a in ours.phrases for b in theirs.phrases)


def surely_same(ours: Identity, theirs: Identity) -> bool:
    """Whether they have the same name, and neither their acronyms, their full names nor a subtitle differ."""
    if ours.ids or theirs.ids:
        return same_name(ours, theirs)
    if {ours.kind, theirs.kind} == {"Conference", "Journal"}:
        return False
    if "Journal" in (ours.kind, theirs.kind):
        return any(same_phrase(ours.phrases[0], phrase) for phrase in theirs.phrases)
    acronyms = [{phrase.words for phrase in one.phrases if len(phrase.words) == 1} for one in (ours, theirs)]
    if all(acronyms) and acronyms[0].isdisjoint(acronyms[1]):
        return False
    in_full = [[phrase for phrase in one.phrases if len(phrase.words) > 1] for one in (ours, theirs)]
    if all(in_full):
        return any(same_phrase(a, b) for a in in_full[0] for b in in_full[1])
    return same_name(ours, theirs)


def unexplained(name: str, listed: Venue) -> str | None:
    """A subtitle or an acronym in a meeting's name that its listing lacks: "Software Engineering in Practice"."""
    known = {word for label in (listed.name, *listed.aliases) for word in words_of(label)} | _PAPERS
    known |= {word for venue in identify(name).ids for label in seeds().phrases[venue] for word in label.words}
    for found in _ADDITION.finditer(name):
        addition = found["subtitle"] or found["acronym"]
        phrase = phrase_of(words_of(addition))
        new = any(not any(same_word(word, other) for other in known) for word in phrase.words)
        if new and not phrase.meeting and not identify(addition).ids:
            return addition.strip()
    return None


def _named_alike(ours: Identity, theirs: Identity) -> bool:
    if ours.ids and theirs.ids:
        return same_name(ours, theirs)
    kinds_clash = {ours.kind, theirs.kind} == {"Conference", "Journal"}
    for a in ours.phrases:
        for b in theirs.phrases:
            if same_phrase(a, b) and not kinds_clash:
                return True
            # A seed venue's acronyms are known, so none has to be guessed.
            if (not ours.ids and _acronym_of(a, b)) or (not theirs.ids and _acronym_of(b, a)):
                return True
    return False


def _nearly_same_words(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    few, many = sorted((ours, theirs), key=len)
    others = [word for word in many if len(word) > 2]
    common = sum(any(same_word(word, other) for other in others) for word in few if len(word) > 2)
    if common < _NEARLY_ALL * len(few):
        return False
    # One or two words in common say little, unless there is hardly anything else.
    return common > 2 or len(theirs) == 1 or len(many) <= common + 1


@lru_cache(maxsize=8192)
def _resembles(ours: Identity, theirs: Identity) -> bool:
    """Whether one name has nearly all the words of the other, as after a renaming or a careless citation."""
    labels = [*theirs.phrases, *(label for venue in theirs.ids for label in seeds().phrases[venue])]
    return any(_nearly_same_words(phrase.words, label.words) for phrase in ours.phrases for label in labels)


def _too_vague(cited: Identity, known: Identity) -> bool:
    """Whether different names may still be one venue's: a series, an unknown acronym, or two workshops."""
    unknown_acronym = cited.opaque or (known.opaque and not cited.ids)
    return known.kind == "Series" or unknown_acronym or cited.track == known.track == "workshop"


def relate(cited: Identity, known: Identity) -> VenueRelation:
    if cited.kind == "Series" and known.kind not in ("Repository", "Journal"):
        return VenueRelation.SAME
    both_seeded = bool(cited.ids and known.ids)
    if _named_alike(cited, known):
        tracks = {cited.track, known.track}
        # An unseeded workshop is its own venue, whether or not a name says "workshop".
        if len(tracks) == 1 or "companion" in tracks or not both_seeded:
            return VenueRelation.SAME
        return VenueRelation.OTHER_TRACK
    if (both_seeded and known.kind != "Series") or "Repository" in (cited.kind, known.kind):
        return VenueRelation.DIFFERENT
    if _too_vague(cited, known) or _resembles(cited, known):
        return VenueRelation.UNSURE
    return VenueRelation.DIFFERENT
