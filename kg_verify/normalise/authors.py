"""Lines up a cited list of authors with a known one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg_verify.model import OTHERS
from kg_verify.normalise import names
from kg_verify.normalise.names import Match

# In words, counting initials.
_LONGEST_NAME = 6
# How many known names are tried for one cited name.
_NEARBY = 12

# For each position in a cited list, the position in the known list that it names, and how well.
_Pairs = dict[int, tuple[int, Match]]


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


def _pair(cited: list[str], known: list[str]) -> _Pairs:
    """Pairs names that are spelled alike, then those with the same words or in the same position, and then the rest."""
    pairs: _Pairs = {}
    free = set(range(len(known)))
    _pair_equal(cited, known, pairs, free, str)
    if len(pairs) < len(cited) and free:
        _pair_equal(cited, known, pairs, free, lambda name: names.parse(name).words)
    for i, name in enumerate(cited):
        if i in free and i not in pairs and names.match(name, known[i]) is Match.SAME:
            pairs[i] = (i, Match.SAME)
            free.remove(i)
    if len(pairs) < len(cited) and free:
        _pair_rest(cited, known, pairs, free)
    return pairs


def _pair_equal(
    cited: list[str], known: list[str], pairs: _Pairs, free: set[int], key: Callable[[str], object]
) -> None:
    """Adds to `pairs` from the `free` known positions, for the names whose keys are equal."""
    places = {key(known[j]): j for j in sorted(free, reverse=True)}
    for i, name in enumerate(cited):
        if i not in pairs and key(name) in places:
            pairs[i] = (places.pop(key(name)), Match.SAME)
            free.remove(pairs[i][0])


def places(cited: Sequence[str], known: Sequence[str]) -> dict[int, int]:
    """For each position in a cited list, the position in the known list that it names, if any."""
    return {i: j for i, (j, _) in _pair(list(cited), list(known)).items() if cited[i] != OTHERS}


def _places_by_word(known: list[str], places: set[int]) -> dict[str, list[int]]:
    by_word = defaultdict(list)
    for j in sorted(places):
        for word in names.parse(known[j]).words:
            if len(word) > 1:
                by_word[word].append(j)
    return by_word


def _pair_rest(cited: list[str], known: list[str], pairs: _Pairs, free: set[int]) -> None:
    """Adds to `pairs` from the `free` known positions, the best matches first."""
    # Comparing only names that share a word or a position keeps lists of thousands linear.
    by_word = _places_by_word(known, free)
    for least in (Match.SAME, Match.MISSPELT, Match.NAMESAKE):
        # The known position after that of the previous cited name.
        expected = 0
        for i, name in enumerate(cited):
            if i not in pairs:
                sharing = [j for word in names.parse(name).words for j in by_word.get(word, ())]
                options = free.intersection([expected, *sharing])
                for j in sorted(options, key=lambda j: (j < expected, abs(j - expected)))[:_NEARBY]:
                    quality = names.match(name, known[j])
                    if quality >= least:
                        pairs[i] = (j, quality)
                        free.remove(j)
                        break
            expected = pairs[i][0] + 1 if i in pairs else expected + 1


def _collective(name: str) -> bool:
    """In a record, a lone word in Latin letters is an organisation far more often than a person."""
    return names.parse(name).group or (name.isascii() and " " not in name)


def names_nobody(people: Sequence[str]) -> bool:
    """Whether a record has only groups, or has run its people together without a separator."""
    run_together = len(people) == 1 and len(names.parse(people[0]).words) > _LONGEST_NAME
    return run_together or all(map(_collective, people))


def turned_round(cited: Sequence[str], known: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs of (cited, known) whose given and family names have changed places, while others in the list have not.

    A list may put every family name first. One that does so for only some would print "C. Gabriel" for Gabriel Clara.
    """
    turned, straight = [], False
    for ours, theirs in zip(cited, known, strict=False):
        if ours == theirs:
            straight = True
            continue
        our_words, their_words = names.parse(ours).words, names.parse(theirs).words
        if min(len(our_words), len(their_words)) < 2:
            continue
        if (our_words[0], our_words[-1]) == (their_words[0], their_words[-1]):
            straight = True
        elif (our_words[0], our_words[-1]) == (their_words[-1], their_words[0]) and len(our_words[-1]) > 1:
            turned.append((ours, theirs))
    return turned if straight else []


def align(cited: Sequence[str], known: Sequence[str]) -> Alignment:
    return _align(tuple(cited), tuple(known))


def _invented(cited: list[str], pairs: _Pairs, known_up_to: int) -> list[str]:
    """The cited people who match nobody, among the positions that the known list speaks for."""
    # By name and not by position, since a work may list a name twice, and a citation may repeat one.
    paired = {cited[i] for i in pairs}
    return [name for name in cited[:known_up_to] if name not in paired and not names.parse(name).group]


def _dropped(cited: list[str], known: list[str], pairs: _Pairs, et_al: bool) -> list[str]:
    """The known people whom the citation should name, and does not."""
    if len(pairs) == len(known):
        return []
    required = known
    groups = [names.parse(name).group for name in cited]
    # A lone word is a group's name where the work has it among several, as "OpenAI" is.
    if 0 in pairs and len(cited) == 1 and _collective(known[pairs[0][0]]):
        groups = [True]
    if et_al or any(groups):
        # "Et al." and a group stand for anyone, except that a person who is cited first must come first.
        person_first = bool(pairs) and not groups[0]
        required = known[:1] if person_first else []
    used = {j for j, _ in pairs.values()}
    return [name for j, name in enumerate(required) if j not in used and not _collective(name)]


@lru_cache(maxsize=1024)
def _align(cited_list: tuple[str, ...], known_list: tuple[str, ...]) -> Alignment:
    if cited_list == known_list:
        people = len(cited_list) - 1 if OTHERS in cited_list else len(cited_list)
        return Alignment(people, [], [], [], [], False)
    # Exports list a stray sign, such as ":", as a name.
    cited = [name for name in cited_list if name != OTHERS and any(map(str.isalnum, name))]
    known = list(dict.fromkeys(name for name in known_list if name != OTHERS))
    pairs = _pair(cited, known)
    # A lone word that names none of several authors is their organisation.
    if not pairs and len(known) > 1 and len(cited_list) == 1 and len(names.parse(cited_list[0]).words) == 1:
        return Alignment(0, [], [], [], [], False)
    by_quality: dict[Match, list[tuple[str, str]]] = defaultdict(list)
    order = []
    for i, (j, quality) in sorted(pairs.items()):
        by_quality[quality].append((cited[i], known[j]))
        order.append(j)
    return Alignment(
        matched=len(by_quality[Match.SAME]),
        misspelt=by_quality[Match.MISSPELT],
        renamed=by_quality[Match.NAMESAKE],
        invented=_invented(cited, pairs, known_up_to=len(known) if OTHERS in known_list else len(cited)),
        dropped=_dropped(cited, known, pairs, et_al=OTHERS in cited_list),
        reordered=order != sorted(order),
    )
