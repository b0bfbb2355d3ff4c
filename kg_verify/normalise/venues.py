"""Venue names: which entity a name stands for, and whether two names stand for the same one."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from kg_verify.files import bundled
from kg_verify.model import Venue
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
_MOST_SEGMENTS = 10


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
    meeting = next((kind for kind in kinds if kind != "proceedings"), kinds[0] if kinds else "")
    kept = (w for w in words if w not in _MEETINGS and w not in _TRACK_WORDS and not (meeting and w in _MEETING_FILLER))
    return VenuePhrase(tuple(kept), meeting)


def _words(text: str) -> list[str]:
    words = _GLUED_YEAR.sub("", fold(text)).split()
    # A closing letter names a section, as in "Physical Review A".
    return [
        w
        for i, w in enumerate(words, 1)
        if (w not in _FILLER or (w, i) == ("a", len(words))) and not _NUMBER.fullmatch(w)
    ]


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
        """The venue that a phrase names. "Machine Learning" is a journal, and also part of many meetings' names."""
        # "Proceedings of the ACM on Management of Data" is a journal, though it could pass for the conference.
        for label, venue in sorted(
            self.names.get(phrase.initials, ()), key=lambda name: name[0].meeting != phrase.meeting
        ):
            if not _same_phrase(phrase, label):
                continue
            if self.kind(venue) == "Conference":
                if phrase.meeting == "workshop" and label.meeting != "workshop" and len(label.words) < 4:
                    continue
                if phrase.meeting or len(phrase.words) > 2 or (whole and not label.meeting):
                    return venue
            elif bool(phrase.meeting) <= bool(label.meeting) and (whole or len(phrase.words) > 2):
                return venue
        return None

    def abbreviated(self, words: tuple[str, ...]) -> list[str]:
        """The venues of a phrase that is nothing but acronyms."""
        joined = "".join(words)
        if venue := self.acronyms.get(joined) or (len(joined) > 4 and self.acronyms.get(joined.removesuffix("w"))):
            return [venue]
        return [self.acronyms[word] for word in words] if all(word in self.acronyms for word in words) else []


@cache
def seeds() -> Seeds:
    return Seeds()


def _seeded(segments: list[list[str]], track: str) -> list[str]:
    """Seed venues named by any run of segments: a meeting's name counts most, then an acronym, then a bare name."""
    known = seeds()
    meetings, acronyms, bare = list[str](), list[str](), list[str]()
    for start in range(len(segments)):
        for end in range(min(len(segments), start + 4), start, -1):
            phrase = _phrase([word for segment in segments[start:end] for word in segment])
            if venue := known.named(phrase, end - start == len(segments)):
                (meetings if phrase.meeting not in ("", "proceedings") else bare).append(venue)
        words = _phrase(segments[start]).words
        if start == 0 or len("".join(words)) > 2:  # Two letters further on are a state or a country.
            acronyms += known.abbreviated(words)
        if track == "workshop":
            acronyms += [known.acronyms[word] for word in words if len(word) > 2 and word in known.acronyms]
    found = (
        meetings + [venue for venue in acronyms if known.kind(venue) == "Conference"] if meetings else acronyms + bare
    )
    if not meetings and acronyms and known.kind(acronyms[0]) == "Conference":
        found = acronyms
    # A series or a preprint server may be named beside the venue proper.
    return [venue for venue in found if known.kind(venue) in ("Conference", "Journal")] or found


def _identify(name: str) -> Identity:
    segments = [words for part in _SEGMENT_BREAK.split(name) if (words := _words(part))][:_MOST_SEGMENTS]
    track = next((track for track, pattern in _TRACKS if pattern.search(name)), "")
    whole = _phrase([word for segment in segments for word in segment])
    if not whole.words and "IEEE" in name:  # "Proceedings of the IEEE"
        whole = VenuePhrase(("ieee", "proceedings"), "")
    ids = tuple(dict.fromkeys(_seeded(segments, track)))
    if not ids and whole.words[:1] and (venue := seeds().acronyms.get(whole.words[0])):
        ids = (venue,) if seeds().kind(venue) == "Repository" else ()  # "arXiv preprint arXiv:…"
    # Places, dates and publishers follow the name, and an acronym stands apart from it.
    parts = [_phrase(segment) for segment in segments]
    phrases = [
        whole,
        *(p for i, p in enumerate(parts) if len(parts) > 1 and (p.meeting or (i == 0 and len(p.words) > 1))),
    ]
    phrases += [
        VenuePhrase((word.lower(),), "") for word in re.findall(r"[(,:]\s*([A-Z]\w*[A-Z]\w+)(?=[\s'’]*\d|\))", name)
    ]
    opaque = not ids and len(whole.words) == 1 and bool(re.search(r"[A-Z][a-z]*[A-Z]", name))
    journal = not {"journal", "j", "transactions", "trans", "letters", "lett", "review", "rev"}.isdisjoint(whole.words)
    kind = seeds().kind(ids[0]) if ids else "Journal" if journal else "Conference" if whole.meeting else ""
    return Identity(ids, kind, track, tuple(phrase for phrase in phrases if phrase.words), opaque)


@lru_cache(maxsize=8192)
def identify(name: str) -> Identity:
    # A hyphen may be the name's own, or left from the end of a line.
    return _merged([_identify(form) for form in dict.fromkeys((name, _BROKEN_WORD.sub("", name)))])


@lru_cache(maxsize=8192)
def identify_venue(venue: Venue) -> Identity:
    """One identity from all the names that a source gives a venue."""
    return _merged([identify(name) for name in (venue.name, *venue.aliases)])


def _merged(every: list[Identity]) -> Identity:
    best = min(every, key=lambda identity: (identity.kind == "Series", not identity.ids))
    ids = best.ids and tuple(dict.fromkeys(i for identity in every if identity.kind == best.kind for i in identity.ids))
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


def _resembles(ours: Identity, theirs: Identity) -> bool:
    """Whether one name has nearly all the words of the other, as after a renaming or a careless citation."""
    labels = list(theirs.phrases)
    for venue in theirs.ids:
        labels += [
            _phrase(_words(label)) for label in seeds().venues[venue]["prefLabel"] + seeds().venues[venue]["acronym"]
        ]
    for a in ours.phrases:
        for b in labels:
            few, many = sorted((a.words, b.words), key=len)
            common = sum(any(w.startswith(x) or x.startswith(w) for x in many if len(x) > 2) for w in few if len(w) > 2)
            if common >= 0.75 * len(few) and (common > 2 or len(b.words) == 1 or len(many) <= common + 1):
                return True
    return False


def relate(cited: Identity, known: Identity) -> VenueRelation:
    if cited.kind == "Series" and known.kind not in ("Repository", "Journal"):
        return VenueRelation.SAME
    if _named_alike(cited, known):
        tracks = {cited.track, known.track}
        # An unseeded workshop is its own venue, whether or not a name says "workshop".
        if len(tracks) == 1 or "companion" in tracks or not (cited.ids and known.ids):
            return VenueRelation.SAME
        return VenueRelation.OTHER_TRACK
    if (cited.ids and known.ids and known.kind != "Series") or "Repository" in (cited.kind, known.kind):
        return VenueRelation.DIFFERENT
    if (
        known.kind == "Series"
        or cited.opaque
        or (known.opaque and not cited.ids)
        or cited.track == known.track == "workshop"
    ):
        return VenueRelation.UNSURE
    return VenueRelation.UNSURE if _resembles(cited, known) else VenueRelation.DIFFERENT
