"""Author lists: reading one from text, and lining one up with another."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg_verify.model import OTHERS
from kg_verify.normalise import names
from kg_verify.normalise.names import Match
from kg_verify.normalise.text import fold

_ET_AL = re.compile(
    r"\bet\.?\s*al\b\.?|(?:\band|&)\s+(?:\d+\s+)?(?:others|colleagues)\b|\bu\.\s?a\.|(?:\.\s?){3}|…|等\.?\s*$", re.I
)
_ROLE = re.compile(r"\((?:eds?|editors?|hrsg)\.?\)|,\s*(?:eds?\.|editors?\b)", re.I)
_SEPARATOR = re.compile(r"\s*(?:[;；，、&·]|(?<![^\s,.])(?:and|AND|et|und)\s)\s*")
_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:[a-z]?\.|\b|(?=[A-Z]))[\s.‐-]*(?:-[a-z]\.?)?){1,4}")
_HAS_INITIAL = re.compile(r"(?<![^\s.-])[^\W\d_a-z](?![^\s.-])|(?<=[a-z] )[A-Z]{2,3}$")
_STOPPED = re.compile(r"\w\w\.")
_AROUND = ' :()[]*"“”'
_NEARBY = 12


@lru_cache(maxsize=1 << 14)
def _only_initials(part: str) -> bool:
    bare = " ".join(word for word in part.split() if word not in names.PARTICLES)
    if " " in bare and re.search(r"[A-Z]{2}", bare):  # "KIM R"
        return False
    return bool(_INITIALS.fullmatch(bare)) and sum(map(str.isalpha, bare)) <= 4 and bare.isascii() | ("." in bare)


@lru_cache(maxsize=1 << 14)
def _one_word(part: str) -> bool:
    return sum(word.lower() not in names.PARTICLES and len(word.strip(".")) > 1 for word in part.split()) == 1


def _names(parts: list[str], inverted: Callable[[int], bool]) -> list[str]:
    """Names from comma-separated parts. `inverted` says, by position, which names may be "Family, Given"."""
    found: list[str] = []
    open_family = False
    for part in parts:
        if found and fold(part) in names.SUFFIXES:
            continue
        family = open_family and inverted(len(found)) and not _HAS_INITIAL.search(found[-1])
        halves = family and (_one_word(found[-1]) or _one_word(part))
        if halves or (open_family and _only_initials(part)):
            found[-1] += f", {part}"
            open_family = False
        else:
            found.append(part)
            open_family = True
    return found


def readings(text: str) -> list[list[str]]:
    """The ways to read a list of names, the likeliest first. Commas part names as well as the halves of one."""
    text, cut = _ET_AL.subn(";", _ROLE.sub("", text))
    runs = [[part for piece in run.split(",") if fold(part := piece.strip(_AROUND))] for run in _SEPARATOR.split(text)]
    if not (runs := [run for run in runs if run]):
        return []
    upright = [name for run in runs[1:] for name in _names(run, lambda _: False)]
    options = [[*_names(runs[0], lambda _: False), *upright], [*_names(runs[0], lambda at: at == 1), *upright]]
    inverted = [name for run in runs for name in _names(run, lambda _: True)]
    if 4 * sum("," not in name for name in inverted) <= len(inverted):
        options.append(inverted)
    if len(runs) > 1 and all(len(run) == 2 for run in runs):
        options.append([", ".join(run) for run in runs])
    if runs[0][0][:1] < "\u2e80":  # Few people have one name, except in Chinese, Japanese and Korean script.
        options.sort(
            key=lambda option: sum("," not in name and " " not in name and "." not in name[:-1] for name in option)
        )
    unique = dict.fromkeys(tuple(map(_without_stop, option)) for option in options)
    return [[*option, OTHERS] if cut else list(option) for option in unique]


def _without_stop(name: str) -> str:
    return name[:-1] if _STOPPED.match(name[-3:]) else name


def split(text: str) -> list[str]:
    """The likeliest reading of a list of names."""
    return next(iter(readings(text)), [])


def display(people: Sequence[str]) -> str:
    return ", ".join("et al." if name == OTHERS else names.display(name) for name in people)


class Alignment(NamedTuple):
    """How a cited list differs from a known one. Groups and what "et al." stands for are left out."""

    matched: int
    # Pairs of (cited, known).
    misspelt: list[tuple[str, str]]
    renamed: list[tuple[str, str]]
    invented: list[str]
    dropped: list[str]
    reordered: bool

    @property
    def differences(self) -> int:
        return len(self.misspelt) + len(self.renamed) + len(self.invented) + len(self.dropped) + self.reordered

    @property
    def recognised(self) -> int:
        return self.matched + len(self.misspelt) + len(self.renamed)

    @property
    def overlap(self) -> float:
        """The share of names that the lists have in common, from 0 to 1."""
        common = 2 * (self.matched + len(self.misspelt)) + len(self.renamed)
        return common / (2 * self.recognised + len(self.invented) + len(self.dropped) or 1)


def _pair(cited: list[str], known: list[str]) -> dict[int, tuple[int, Match]]:
    """For each cited position, the known position that it names."""
    places = {name: j for j, name in enumerate(known)}
    pairs = {i: (places.pop(name), Match.SAME) for i, name in enumerate(cited) if name in places}
    free = set(places.values())
    for i, name in enumerate(cited):
        if i in free and i not in pairs and names.match(name, known[i]) is Match.SAME:
            pairs[i] = (i, Match.SAME)
            free.remove(i)
    if len(pairs) == len(cited) or not free:
        return pairs
    # Comparing only names that share a word or a position keeps lists of thousands linear.
    by_word: dict[str, list[int]] = defaultdict(list)
    for j in sorted(free):
        for word in names.parse(known[j]).words:
            if len(word) > 1:
                by_word[word].append(j)
    for least in (Match.SAME, Match.MISSPELT, Match.NAMESAKE):
        expected = 0
        for i, name in enumerate(cited):
            if i not in pairs:
                options = free.intersection(
                    [expected, *(j for w in names.parse(name).words for j in by_word.get(w, ()))]
                )
                for j in sorted(options, key=lambda j: (j < expected, abs(j - expected)))[:_NEARBY]:
                    if (quality := names.match(name, known[j])) >= least:
                        pairs[i] = (j, quality)
                        free.remove(j)
                        break
            expected = pairs[i][0] + 1 if i in pairs else expected + 1
    return pairs


def _collective(name: str) -> bool:
    """In a record, a lone word in Latin letters is an organisation far more often than a person."""
    return names.parse(name).group or (name.isascii() and " " not in name)


def align(cited: Sequence[str], known: Sequence[str]) -> Alignment:
    return _align(tuple(cited), tuple(known))


@lru_cache(maxsize=1024)
def _align(cited_list: tuple[str, ...], known_list: tuple[str, ...]) -> Alignment:
    if cited_list == known_list:
        return Alignment(len(cited_list) - (OTHERS in cited_list), [], [], [], [], False)
    cited = [name for name in cited_list if name != OTHERS]
    known = list(dict.fromkeys(name for name in known_list if name != OTHERS))
    pairs = _pair(cited, known)
    order = [pairs[i][0] for i in sorted(pairs)]
    used = set(order)
    # A name that a work lists twice, or a citation repeats, is no stranger.
    named = {cited[i] for i in pairs}
    # A lone word that names none of the authors is their organisation.
    if not pairs and len(cited_list) == 1 and len(names.parse(cited_list[0]).words) == 1 < len(known):
        return Alignment(0, [], [], [], [], False)
    strangers = [
        (i, name)
        for i, name in enumerate(cited)
        if i not in pairs and name not in named and not names.parse(name).group
    ]
    missing = [(j, name) for j, name in enumerate(known) if j not in used and not _collective(name)]
    if OTHERS in known_list:
        strangers = [(i, name) for i, name in strangers if i < len(known)]
    if OTHERS in cited_list or any(names.parse(name).group for name in cited):
        # "Et al." and a group stand for anyone, except that a person who is cited first must come first.
        leads = bool(order) and not names.parse(cited[0]).group and not _collective(known[0])
        missing = [(j, name) for j, name in missing if j == 0 and leads]

    def having(quality: Match) -> list[tuple[str, str]]:
        return [(cited[i], known[j]) for i, (j, found) in sorted(pairs.items()) if found is quality]

    return Alignment(
        len(having(Match.SAME)),
        having(Match.MISSPELT),
        having(Match.NAMESAKE),
        [name for _, name in strangers],
        [name for _, name in missing],
        order != sorted(order),
    )
