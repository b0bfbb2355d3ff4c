"""Which venue and track a name stands for."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg_verify.model import Venue
from kg_verify.normalise import journal_macros
from kg_verify.normalise.venues.seed_venues import seeds
from kg_verify.normalise.venues.venue_words import VenuePhrase, phrase_of, words_of

_SEGMENT_BREAK = re.compile(
    r"""
      [,:;()\[\]@]
    | \s[-–—]+\s | [–—]   # A dash, but not a hyphen
    | (?<=\d{4}) - (?=\d) # A hyphen between a year and a number: "COLING 2018-27th International"
    | \sand[ ]the\s       # Between the names of a joint meeting
    | (?<=[\w)]{7}) \.\s  # A full stop after a word too long to be an abbreviation: "Linguistics. "
    | (?<=\d) \.\s        # A full stop after a number: "2019. "
    """,
    re.VERBOSE,
)
# What goes on from "Conference on Machine Learning", and makes it another meeting: ", Optimization, and Data Science".
_LIST_OF_TOPICS = re.compile(
    r"""
    , (?: (?:\ [A-Za-z-]+){1,3} , ){0,3} (?:\ [A-Za-z-]+){0,3}
    \ (?:and|&) (?!\ the\b) (?:\ [A-Za-z-]+){1,4}
    """,
    re.VERBOSE,
)
_BROKEN_WORD = re.compile(r"(?<=[a-z])- ?(?=[a-z])")
_TRACKS = [
    ("findings", re.compile(r"\bfindings\b", re.I)),
    (
        "companion",
        re.compile(
            r"""\b(?: companion | demos? | demonstrations? | abstracts | tutorials? | student | industry | adjunct
                  | datasets?\ (?:and|&)\ benchmarks? | tiny\ papers? | blog\ ?posts? | doctoral | late.breaking )\b""",
            re.I | re.VERBOSE,
        ),
    ),
    ("workshop", re.compile(r"workshop|@|(?-i:[A-Z]{2}-W\b)", re.I)),
]
_JOURNAL_WORDS = frozenset({"journal", "j", "transactions", "trans", "letters", "lett", "review", "rev"})
# An acronym that is set apart from the name: "(MobiSys)", ", SIGIR '19".
_SET_APART = re.compile(r"[(,:]\s*([A-Z]\w*[A-Z]\w+)(?=[\s'’]*\d|\))")
_FIELDS_OF_STUDY = {
    "AI": "Artificial Intelligence", "HCI": "Human-Computer Interaction", "IR": "Information Retrieval",
    "ML": "Machine Learning", "MT": "Machine Translation", "NLP": "Natural Language Processing",
}  # fmt: skip
_INITIALISM = re.compile(r"(?<![\w.-])(?:[A-Z]{2,3}|[A-Z](?:\.[A-Z]){1,2}\.?)(?![\w-])")
# What a citation or an abbreviation leaves out of a catalogue's name for a journal.
_LEFT_OUT = re.compile(
    r"""
      \ \( (?: [^(),]{1,30} [,:] [^()]{1,40} | \d{4} ) \) $       # "Lancet (London, England)"
    | \ =\ .*                                                    # "Otolaryngologia polska = The Polish otolaryngology"
    | \b (?: [Pp]art | [Ss]ection | [Ss]eries ) (?=\ [A-Z]\b)    # "Section D"
    | ^ (?: Der | Die | Das | Les? | La ) [ ]
    | (?<=\ ) [dl]['’]
    | (?<=\ ) (?: d[aeiou]s? | de[lr] | della | e[nt]? | f[uü]r | fuer | l[ae]s? | und | van | voor | y ) (?=\ )
    """,
    re.VERBOSE,
)
_TWO_CAPITALS = re.compile(r"[A-Z][a-z]*[A-Z]")
_MOST_SEGMENTS = 10
# How many segments one name may span, since names have commas of their own.
_LONGEST_RUN = 4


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
    # Whether only a meeting could be called this. "Big Data" and "World Wide Web" are journals as well.
    meeting: bool

    @property
    def keys(self) -> tuple[str, ...]:
        """What the venue is filed under. Initials survive abbreviation."""
        return self.ids[:1] or self.initials

    @property
    def initials(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f"~{phrase.initials}" for phrase in self.phrases))


def _segments(name: str) -> list[list[str]]:
    return [words for words in map(words_of, _SEGMENT_BREAK.split(name)) if words][:_MOST_SEGMENTS]


def _without_commas(listed: re.Match[str]) -> str:
    """A list of topics is part of the name before it. A track, a series or a second meeting is not."""
    text = listed[0]
    apart = track_in(text) or phrase_of(words_of(text)).meeting or seeds().acronyms.keys() & words_of(text)
    return text if apart else text.replace(",", " ")


def _seeds_by_name(segments: list[list[str]]) -> tuple[list[str], list[str]]:
    """The seed venues that any run of segments names: with a word such as "conference", and without one."""
    meetings: list[str] = []
    bare: list[str] = []
    for start in range(len(segments)):
        for end in range(min(len(segments), start + _LONGEST_RUN), start, -1):
            phrase = phrase_of([word for segment in segments[start:end] for word in segment])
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


def _seeded(name: str, parts: list[VenuePhrase], track: str) -> list[str]:
    """The seed venues in a name. A meeting's name counts most, then an acronym, then a bare name."""
    known = seeds()
    meetings, bare = _seeds_by_name(_segments(_LIST_OF_TOPICS.sub(_without_commas, name)))
    acronyms = _seeds_by_acronym(parts, track)
    if meetings:
        found = meetings + [venue for venue in acronyms if known.kind(venue) == "Conference"]
    elif acronyms and known.kind(acronyms[0]) == "Conference":
        found = acronyms
    else:
        found = acronyms + bare
    # A series or a preprint server may be named beside the venue proper.
    return [venue for venue in found if known.kind(venue) in ("Conference", "Journal")] or found


def _whole_series(whole: VenuePhrase) -> tuple[str, ...]:
    """The series that all of a name stands for, though a part of it may be a journal's name."""
    venue = seeds().named(whole, whole=True) if whole.meeting else None
    return (venue,) if venue and seeds().kind(venue) == "Series" else ()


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


def track_in(text: str) -> str:
    """The track that a name or a remark speaks of, if any."""
    return next((track for track, pattern in _TRACKS if pattern.search(text)), "")


def _track(name: str, whole: VenuePhrase, parts: list[VenuePhrase]) -> str:
    track = track_in(name)
    if track == "workshop" and "workshops" not in name.lower() and any(map(seeds().was_workshop, [whole, *parts])):
        return ""
    return "workshop" if not track and any(map(seeds().workshops_host, whole.words)) else track


def _identify(name: str) -> Identity:
    segments = _segments(name)
    parts = [phrase_of(segment) for segment in segments]
    whole = phrase_of([word for segment in segments for word in segment])
    if not whole.words and "IEEE" in name:  # "Proceedings of the IEEE"
        whole = VenuePhrase(("ieee", "proceedings"), "")
    track = _track(name, whole, parts)
    ids = _whole_series(whole) or tuple(dict.fromkeys(_seeded(name, parts, track))) or _leading_repository(whole)
    opaque = not ids and len(whole.words) == 1 and bool(_TWO_CAPITALS.search(name))
    kind = _kind(ids, whole)
    meeting = kind == "Conference" and bool(whole.meeting or any(seeds().is_called(i, whole.words, name) for i in ids))
    return Identity(ids, kind, track, _phrases(name, whole, parts), opaque, meeting)


def _spelled_out(name: str) -> str:
    """The name with "A.I." and "MT" as the words that they stand for."""
    return _INITIALISM.sub(lambda found: _FIELDS_OF_STUDY.get(found[0].replace(".", ""), found[0]), name)


@lru_cache(maxsize=8192)
def identify(name: str) -> Identity:
    name = journal_macros.in_full(name)
    # A hyphen may be the name's own, or left from the end of a line.
    forms = [name, _BROKEN_WORD.sub("", name)]
    if " " in name:  # "AI" alone is an acronym like any other.
        forms.append(_spelled_out(name))
    found = [_identify(form) for form in dict.fromkeys(forms)]
    if not any(identity.ids for identity in found) and (short := _LEFT_OUT.sub(" ", name).strip()) not in ("", name):
        found.append(_identify(short))
    return _merged(found)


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
        any(i.meeting for i in every),
    )
