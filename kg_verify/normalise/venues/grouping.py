"""Sorts the ways in which sources name venues into one group for each venue."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from kg_verify.model import Venue
from kg_verify.normalise.venues.likeness import same_name, surely_same
from kg_verify.normalise.venues.naming import Identity, identify, identify_venue
from kg_verify.normalise.venues.seed_venues import seeds
from kg_verify.normalise.venues.venue_words import VenuePhrase, same_phrase

# With more venues than this under one key, no abbreviation stands for just one of them.
_MOST_COMPARED = 100


class VenueGroup(NamedTuple):
    # The same for the same members, and different for any other group.
    key: str
    label: str
    members: list[Venue]


def _stem(phrase: VenuePhrase) -> str:
    """What a name and its abbreviations have in common."""
    if len(phrase.words) == 1:
        return phrase.words[0]
    return " ".join("j" if word == "journal" else word[:2] for word in phrase.words)


@lru_cache(maxsize=8192)
def _own_issns(venue: Venue) -> tuple[str, ...]:
    """A book or a meeting's volume bears the ISSN of its series, which is among its names and is not like the first."""
    identity = identify(venue.name)
    others = [identify(name) for name in venue.aliases if name.count(" ") > 1]
    in_series = others and identity.kind != "Journal" and not any(same_name(identity, other) for other in others)
    return () if in_series or identify_venue(venue).kind == "Conference" else venue.issns


def _seed_key(identity: Identity) -> str:
    return " ".join(filter(None, (*identity.ids[:1], identity.track)))


def _is_seed(identity: Identity) -> bool:
    """A workshop that only names its host is a venue of its own."""
    return bool(identity.ids) and identity.track != "workshop"


def keys(venue: Venue) -> list[str]:
    """Venues that share none of these are never in one group."""
    identity = identify_venue(venue)
    named = [f"={_seed_key(identity)}"] if _is_seed(identity) else [f"~{_stem(one)}" for one in identity.phrases]
    return sorted({*(named or [_spelling(venue)]), *_own_issns(venue)})


def _spelling(venue: Venue) -> str:
    """The same for names that differ only in a year, an ordinal or small words."""
    identity = identify_venue(venue)
    if _is_seed(identity):
        return _seed_key(identity)
    if not identity.phrases:
        return f"~{venue.name}"
    phrase = identity.phrases[0]
    return "~" + " ".join([*phrase.words, *sorted({phrase.meeting, identity.track} - {""})])


def _fullness(venue: Venue) -> tuple[bool, bool, int, str, tuple[str, ...], tuple[str, ...]]:
    """Orders venues: a seed is the fullest, then one with an ISSN, then the one that is spelled out most."""
    return (
        _is_seed(identify_venue(venue)),
        bool(venue.issns),
        len(_spelling(venue)),
        venue.name,
        venue.issns,
        venue.aliases,
    )


class _VenueGroups:
    def __init__(self, venues: Collection[Venue]) -> None:
        self._of = {venue: [venue] for venue in venues}

    def of(self, venue: Venue) -> list[Venue]:
        return self._of[venue]

    def distinct(self, venues: Collection[Venue]) -> list[list[Venue]]:
        return list({id(self._of[venue]): self._of[venue] for venue in venues}.values())

    def join(self, venues: Collection[Venue]) -> None:
        largest, *others = sorted(self.distinct(venues), key=len, reverse=True)
        for group in others:
            largest += group
            self._of.update((venue, largest) for venue in group)


def _registered(group: list[Venue]) -> bool:
    return any(map(_own_issns, group))


def _abbreviates(short: Venue, full: Venue) -> bool:
    """All of the short name must be one of the other's. Two workshops may have just their host's acronym in common."""
    ours, theirs = identify_venue(short), identify_venue(full)
    if (ours.track != theirs.track and not ours.opaque) or not ours.phrases or _fullness(short) >= _fullness(full):
        return False
    phrase, names = ours.phrases[0], theirs.phrases
    # A meeting's name may be followed by anything. A journal's followed by more is another journal's.
    if theirs.kind != "Conference" and len(phrase.words) > 1:
        names = tuple(first for name in (full.name, *full.aliases) for first in identify(name).phrases[:1])
    # A journal and a meeting may have the same words.
    for name in (name for name in names if bool(name.meeting) == bool(phrase.meeting)):
        # Without full stops a word is only cut, not contracted: "Biology" is not short for "Biotechnology".
        if same_phrase(phrase, name) and ("." in short.name or all(map(str.startswith, name.words, phrase.words))):
            return surely_same(ours, theirs)
    return False


def _only_add_to(short: Venue, fuller: list[Venue]) -> bool:
    """Whether they are a meeting's name, each with its own acronym, place or subtitle."""
    phrase = identify_venue(short).phrases[0]
    spelled_out = len(phrase.words) > 1 and phrase.meeting not in ("", "proceedings")
    return spelled_out and all(phrase in identify_venue(one).phrases[:2] for one in fuller)


def _sole_meanings(groups: _VenueGroups, by_key: dict[str, list[Venue]]) -> Iterator[list[Venue]]:
    """Each venue without an ISSN, with the one venue that its name can be short for."""
    meant: dict[Venue, set[Venue]] = defaultdict(set)
    for key, venues in by_key.items():
        if key.startswith("~") and 1 < len(groups.distinct(venues)) <= _MOST_COMPARED:
            spellings = {
                (id(groups.of(venue)), identify_venue(venue)): venue for venue in sorted(venues, key=_fullness)
            }
            for short in spellings.values():
                if not _registered(groups.of(short)):
                    fuller = (full for full in spellings.values() if groups.of(full) is not groups.of(short))
                    meant[short].update(full for full in fuller if _abbreviates(short, full))
    for short, fuller_names in meant.items():
        # "Mach. Learn. Res." is short for "Machine Learn. Research" too, which is no second meaning.
        fullest = [one for one in fuller_names if not meant.get(one)]
        if len(groups.distinct(fullest)) == 1 or _only_add_to(short, fullest):
            yield [short, *fullest]


def _named(members: list[Venue]) -> VenueGroup:
    uses = Counter(map(_spelling, members))
    best = max(members, key=lambda one: (_fullness(one)[:2], uses[_spelling(one)], _fullness(one)))
    identity = identify_venue(best)
    if not _is_seed(identity):
        issn = min((issn for venue in members for issn in _own_issns(venue)), default="")
        return VenueGroup(issn or _spelling(best), best.name, members)
    label = seeds().label(identity.ids[0])
    return VenueGroup(_seed_key(identity), f"{label} ({identity.track})" if identity.track else label, members)


def grouped(venues: Collection[Venue]) -> list[VenueGroup]:
    """The venues must include all that share a key with one of them. Their order does not matter."""
    groups = _VenueGroups(venues)
    by_key: dict[str, list[Venue]] = defaultdict(list)
    by_spelling: dict[str, list[Venue]] = defaultdict(list)
    for venue in venues:
        by_spelling[_spelling(venue)].append(venue)
        for key in keys(venue):
            by_key[key].append(venue)
    for key, sharing in by_key.items():
        if not key.startswith("~"):
            groups.join(sharing)
    for alike in by_spelling.values():
        # Two journals may have one name, and then the name alone is neither's.
        bare = [venue for venue in alike if not _registered(groups.of(venue))]
        is_ambiguous = sum(map(_registered, groups.distinct(alike))) > 1
        if joined := bare if is_ambiguous else alike:
            groups.join(joined)
    for same in list(_sole_meanings(groups, by_key)):
        groups.join(same)
    return [_named(members) for members in groups.distinct(venues)]
