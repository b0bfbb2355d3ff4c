"""Venue names: which entity a name stands for, and whether two names stand for the same one."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from kg_verify.files import bundled
from kg_verify.model import Venue
from kg_verify.normalise import journal_macros
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import STOP_WORDS, fold

_SEGMENT_BREAK = re.compile(
    r"""
      [,:;()\[\]@]
    | \s[-–—]+\s | [–—]   # A dash, but not a hyphen
    | \sand[ ]the\s       # Between the names of a joint meeting
    | (?<=[\w)]{7}) \.\s  # A full stop after a word too long to be an abbreviation: "Linguistics. "
    | (?<=\d) \.\s        # A full stop after a number: "2019. "
    """,
    re.VERBOSE,
)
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
_BROKEN_WORD = re.compile(r"(?<=[a-z])- ?(?=[a-z])")
_GLUED_YEAR = re.compile(rf"(?<=[a-z]{{3}})(?:{YEAR}|\d\d)\b")
_FILLER = STOP_WORDS | {"acm", "annu", "annual", "cvf", "ieee", "no", "pages", "pp", "rsj", "vol", "volume"}
_MEETINGS = {
    "conference": "conference", "conf": "conference", "conferences": "conference", "meeting": "conference",
    "symposium": "symposium", "symp": "symposium", "sympos": "symposium",
    "workshop": "workshop", "workshops": "workshop",
    "proceedings": "proceedings", "proc": "proceedings",
}  # fmt: skip
_MEETING_FILLER = frozenset({"international", "int", "intl", "internat", "poster", "oral", "spotlight", "track"})
_TRACKS = [
    ("findings", re.compile(r"\bfindings\b", re.I)),
    (
        "companion",
        re.compile(
            r"\b(?:companion|demo\w*|abstracts|tutorials?|student|industry|adjunct|datasets and benchmarks)\b", re.I
        ),
    ),
    ("workshop", re.compile(r"workshop|@|\b(?:CVPR|ICCV|ECCV|WACV|ICDM|ICML|ICLR)W\b", re.I)),
]
_TRACK_WORDS = frozenset({"findings", "companion", "extended", "abstracts", "adjunct", "demo", "demonstrations"})
_JOURNAL_WORDS = frozenset({"journal", "j", "transactions", "trans", "letters", "lett", "review", "rev"})
# An acronym that is set apart from the name: "(MobiSys)", ", SIGIR '19".
_SET_APART = re.compile(r"[(,:]\s*([A-Z]\w*[A-Z]\w+)(?=[\s'’]*\d|\))")
_TWO_CAPITALS = re.compile(r"[A-Z][a-z]*[A-Z]")
_MOST_SEGMENTS = 10
# How many segments one name may span, since names have commas of their own.
_LONGEST_RUN = 4
# The share of the shorter name's words that a name which resembles it must have.
_NEARLY_ALL = 0.75


class VenuePhrase(NamedTuple):
    """The words that tell a venue apart, and the kind of meeting that it calls itself, if any."""

    words: tuple[str, ...]
    meeting: str

    @property
    def initials(self) -> str:
        return "".join([word[0] for word in self.words])


class Identity(NamedTuple):
    """What a venue's names say. `ids` are seed venues: several for a joint meeting, none for an unseeded venue."""

    ids: tuple[str, ...]
    # Conference, Journal, Repository or Series; empty if the name does not say.
    kind: str
    # findings, companion or workshop; empty for the main track.
    track: str
    phrases: tuple[VenuePhrase, ...]
    # Whether it is only an acronym, and not one of the seeds'.
    opaque: bool

    @property
    def keys(self) -> tuple[str, ...]:
        """What the venue is filed under. Initials survive abbreviation."""
        return self.ids[:1] or tuple(dict.fromkeys(f"~{phrase.initials}" for phrase in self.phrases))


class VenueRelation(IntEnum):
    DIFFERENT = 0
    OTHER_TRACK = 1
    UNSURE = 2
    SAME = 3


def _phrase(words: list[str]) -> VenuePhrase:
    kinds = [_MEETINGS[word] for word in words if word in _MEETINGS]
    kept = [word for word in words if word not in _MEETINGS and word not in _TRACK_WORDS]
    if not kinds:
        return VenuePhrase(tuple(kept), "")
    meeting = next((kind for kind in kinds if kind != "proceedings"), "proceedings")
    return VenuePhrase(tuple(word for word in kept if word not in _MEETING_FILLER), meeting)


def _words(text: str) -> list[str]:
    words = _GLUED_YEAR.sub("", fold(text)).split()
    kept = [word for word in words if word not in _FILLER and not _NUMBER.fullmatch(word)]
    # A closing "a" is no article: it names a section, as in "Physical Review A".
    if words[-1:] == ["a"]:
        kept.append("a")
    return kept


def _shortens(short: str, full: str) -> bool:
    """ISO 4 cuts a word's end off, or contracts it and keeps its last letter: "natl"."""
    if full.startswith(short):
        return True
    letters = iter(full)
    return (
        2 < len(short) < len(full) - 2
        and (short[0], short[-1]) == (full[0], full[-1])
        and all(letter in letters for letter in short)
    )


def _same_phrase(ours: VenuePhrase, theirs: VenuePhrase) -> bool:
    if len(ours.words) != len(theirs.words) or {ours.meeting, theirs.meeting} == {"conference", "symposium"}:
        return False
    if len(ours.words) == 1:
        return ours.words == theirs.words
    return all(_shortens(*sorted(pair, key=len)) for pair in zip(ours.words, theirs.words, strict=True))


class Seeds:
    """The venues of ontology/venues.ttl."""

    def __init__(self) -> None:
        self.venues = bundled.descriptions("venues.ttl")
        self.acronyms: dict[str, str] = {}
        self.names: dict[str, list[tuple[VenuePhrase, str]]] = defaultdict(list)
        for venue, facts in self.venues.items():
            for acronym in facts["acronym"]:
                self.acronyms[fold(acronym).replace(" ", "")] = venue
            for label in facts["prefLabel"] + facts["altLabel"]:
                phrase = _phrase(_words(label))
                self.names[phrase.initials].append((phrase, venue))

    def kind(self, venue: str) -> str:
        return self.venues[venue]["type"][0]

    def label(self, venue: str) -> str:
        return self.venues[venue]["prefLabel"][0]

    def year_shift(self, venue: str) -> int:
        return sum(map(int, self.venues[venue]["yearShift"]))

    def named(self, phrase: VenuePhrase, whole: bool) -> str | None:
        """The venue that a phrase names. `whole` says that the phrase is all of the name, and not a part of it."""
        labels = self.names.get(phrase.initials, ())
        # Labels for the same kind of meeting come first: "Proceedings of the ACM on Management of Data" is a
        # journal, though it could pass for the conference.
        for label, venue in sorted(labels, key=lambda name: name[0].meeting != phrase.meeting):
            if _same_phrase(phrase, label) and self._stands_for(phrase, label, venue, whole):
                return venue
        return None

    def _stands_for(self, phrase: VenuePhrase, label: VenuePhrase, venue: str, whole: bool) -> bool:
        """The same words are not enough: "Machine Learning" is a journal, and also part of many meetings' names."""
        distinctive = len(phrase.words) > 2
        if self.kind(venue) != "Conference":
            if phrase.meeting and not label.meeting:
                return False
            return whole or distinctive
        # Any workshop may share a short topic with a conference.
        if phrase.meeting == "workshop" and label.meeting != "workshop" and len(label.words) < 4:
            return False
        return bool(phrase.meeting) or distinctive or (whole and not label.meeting)

    def abbreviated(self, words: tuple[str, ...]) -> list[str]:
        """The venues of a phrase that is nothing but acronyms."""
        joined = "".join(words)
        venue = self.acronyms.get(joined)
        if not venue and len(joined) > 4:  # "CVPRW" is CVPR's workshops.
            venue = self.acronyms.get(joined.removesuffix("w"))
        if venue:
            return [venue]
        return [self.acronyms[word] for word in words] if all(word in self.acronyms for word in words) else []


@cache
def seeds() -> Seeds:
    return Seeds()


def _seeds_by_name(segments: list[list[str]]) -> tuple[list[str], list[str]]:
    """The seed venues that any run of segments names: with a word such as "conference", and without one."""
    meetings: list[str] = []
    bare: list[str] = []
    for start in range(len(segments)):
        for end in range(min(len(segments), start + _LONGEST_RUN), start, -1):
            phrase = _phrase([word for segment in segments[start:end] for word in segment])
            venue = seeds().named(phrase, whole=end - start == len(segments))
            if not venue:
                continue
            if phrase.meeting in ("", "proceedings"):
                bare.append(venue)
            else:
                meetings.append(venue)
    return meetings, bare


def _seeds_by_acronym(parts: list[VenuePhrase], track: str) -> list[str]:
    known = seeds()
    found = []
    for i, part in enumerate(parts):
        if i == 0 or len("".join(part.words)) > 2:  # Two letters further on are a state or a country.
            found += known.abbreviated(part.words)
        if track == "workshop":  # Its host's acronym stands among other words.
            found += [known.acronyms[word] for word in part.words if len(word) > 2 and word in known.acronyms]
    return found


def _seeded(segments: list[list[str]], parts: list[VenuePhrase], track: str) -> list[str]:
    """The seed venues in a name. A meeting's name counts most, then an acronym, then a bare name."""
    known = seeds()
    meetings, bare = _seeds_by_name(segments)
    acronyms = _seeds_by_acronym(parts, track)
    if meetings:
        found = meetings + [venue for venue in acronyms if known.kind(venue) == "Conference"]
    elif acronyms and known.kind(acronyms[0]) == "Conference":
        found = acronyms
    else:
        found = acronyms + bare
    # A series or a preprint server may be named beside the venue proper.
    return [venue for venue in found if known.kind(venue) in ("Conference", "Journal")] or found


def _leading_repository(whole: VenuePhrase) -> tuple[str, ...]:
    """The preprint server that a name begins with, as "arXiv preprint arXiv:…" does."""
    venue = seeds().acronyms.get(whole.words[0]) if whole.words else None
    return (venue,) if venue and seeds().kind(venue) == "Repository" else ()


def _phrases(name: str, whole: VenuePhrase, parts: list[VenuePhrase]) -> tuple[VenuePhrase, ...]:
    """What the venue may be called: the whole name, the parts that can stand alone, and its acronyms."""
    phrases = [whole]
    if len(parts) > 1:
        # Places, dates and publishers follow the name, so a later part counts only if it names a meeting.
        phrases += [part for i, part in enumerate(parts) if part.meeting or (i == 0 and len(part.words) > 1)]
    phrases += [VenuePhrase((acronym.lower(),), "") for acronym in _SET_APART.findall(name)]
    return tuple(phrase for phrase in phrases if phrase.words)


def _kind(ids: tuple[str, ...], whole: VenuePhrase) -> str:
    if ids:
        return seeds().kind(ids[0])
    if not _JOURNAL_WORDS.isdisjoint(whole.words):
        return "Journal"
    return "Conference" if whole.meeting else ""


def _identify(name: str) -> Identity:
    segments = [words for words in map(_words, _SEGMENT_BREAK.split(name)) if words][:_MOST_SEGMENTS]
    parts = [_phrase(segment) for segment in segments]
    whole = _phrase([word for segment in segments for word in segment])
    if not whole.words and "IEEE" in name:  # "Proceedings of the IEEE"
        whole = VenuePhrase(("ieee", "proceedings"), "")
    track = next((track for track, pattern in _TRACKS if pattern.search(name)), "")
    ids = tuple(dict.fromkeys(_seeded(segments, parts, track))) or _leading_repository(whole)
    opaque = not ids and len(whole.words) == 1 and bool(_TWO_CAPITALS.search(name))
    return Identity(ids, _kind(ids, whole), track, _phrases(name, whole, parts), opaque)


@lru_cache(maxsize=8192)
def identify(name: str) -> Identity:
    name = journal_macros.in_full(name)
    # A hyphen may be the name's own, or left from the end of a line.
    return _merged([_identify(form) for form in dict.fromkeys((name, _BROKEN_WORD.sub("", name)))])


@lru_cache(maxsize=8192)
def identify_venue(venue: Venue) -> Identity:
    """One identity from all the names that a source gives a venue."""
    return _merged([identify(name) for name in (venue.name, *venue.aliases)])


def _merged(every: list[Identity]) -> Identity:
    best = min(every, key=lambda identity: (identity.kind == "Series", not identity.ids))
    ids: tuple[str, ...] = ()
    if best.ids:
        ids = tuple(dict.fromkeys(i for identity in every if identity.kind == best.kind for i in identity.ids))
    track = next((identity.track for identity in every if identity.track), "")
    return Identity(
        ids,
        best.kind,
        track,
        tuple(dict.fromkeys(p for identity in every for p in identity.phrases)),
        all(i.opaque for i in every),
    )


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
    return any(_same_phrase(a, b) for a in ours.phrases for b in theirs.phrases)


def _named_alike(ours: Identity, theirs: Identity) -> bool:
    if ours.ids and theirs.ids:
        return same_name(ours, theirs)
    kinds_clash = {ours.kind, theirs.kind} == {"Conference", "Journal"}
    for a in ours.phrases:
        for b in theirs.phrases:
            if _same_phrase(a, b) and not kinds_clash:
                return True
            # A seed venue's acronyms are known, so none has to be guessed.
            if (not ours.ids and _acronym_of(a, b)) or (not theirs.ids and _acronym_of(b, a)):
                return True
    return False


def _nearly_same_words(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    few, many = sorted((ours, theirs), key=len)
    others = [word for word in many if len(word) > 2]
    common = sum(any(word.startswith(o) or o.startswith(word) for o in others) for word in few if len(word) > 2)
    if common < _NEARLY_ALL * len(few):
        return False
    # One or two words in common say little, unless there is hardly anything else.
    return common > 2 or len(theirs) == 1 or len(many) <= common + 1


def _resembles(ours: Identity, theirs: Identity) -> bool:
    """Whether one name has nearly all the words of the other, as after a renaming or a careless citation."""
    labels = list(theirs.phrases)
    for venue in theirs.ids:
        facts = seeds().venues[venue]
        labels += [_phrase(_words(label)) for label in facts["prefLabel"] + facts["acronym"]]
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
