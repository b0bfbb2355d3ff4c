"""Truth discovery: how often each voice gives the value that wins, and which voices copy each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from math import log
from typing import NamedTuple

from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.normalise import names
from kg_verify.resolve import votes
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Pool, Vote
from kg_verify.store import rdf
from kg_verify.store.facts import Document, Documents

_ROUNDS = 8
# The stated authority counts as this many observations.
_PRIOR = 10
# How many wrong values there are to choose from.
_WRONG_VALUES = 10
# Two voices are one if they agree on this share of the contested values that either gives, and on so many rare ones.
_ALIKE, _RARE_SHARED = 0.9, 4
_MOST_COMPARED = 200
# What a list gains from one that it only adds to.
_PARTIAL = 0.9

Item = list[Vote[Stated]]


class TrackRecord(NamedTuple):
    voice: str
    relation: str
    reliability: float
    origin: str


def iri(voice: str, relation: str) -> str:
    return rdf.iri("reliability", rdf.hex_digest(f"{voice}\n{relation}"))


def _factor(reliability: float, stated: float) -> float:
    def strength(chance: float) -> float:
        chance = min(max(chance, 0.12), 0.99)
        return log(_WRONG_VALUES * chance / (1 - chance))

    return strength(reliability) / strength(stated)


def of(store: Documents, document: Document, relation: Relation) -> tuple[float, str]:
    """What a document's authority is multiplied by, and the origin of its statements."""
    facts = store.described(iri(document.voice, relation.name)) if store.has_reliability else {}
    if not facts:
        return 1, document.voice
    return _factor(float(facts["reliability"]), document.authority), facts["origin"]


def member(thing: Referent) -> str:
    """Lists of people are compared by family name, since sources shorten the rest in every way."""
    return names.family_name(thing.name)


def whole_lists(found: Item) -> list[Pool[Stated]]:
    """A pool for each list that some voice gives, the heaviest first. One that is cut short backs longer ones."""
    by_voice = defaultdict(list)
    for vote in found:
        by_voice[vote.witness.document.voice].append(vote)
    pools = votes.pools(each[0]._replace(value=frozenset(member(v.value) for v in each)) for each in by_voice.values())
    weighed = []
    for pool in pools:
        shorter = sum(other.weight for other in pools if other.votes[0].value < pool.votes[0].value)
        weighed.append(pool._replace(weight=pool.weight + _PARTIAL * min(shorter, 2 * pool.weight)))
    return sorted(weighed, key=lambda pool: -pool.weight)


def _ranked(item: Item) -> list[Pool[Stated]]:
    if "ListProperty" in item[0].witness.relation.traits:
        return whole_lists(item)
    return sorted(votes.pools(item), key=lambda pool: -pool.weight)


def _voices(pool: Pool[Stated]) -> set[str]:
    return {vote.witness.document.voice for vote in pool.votes}


def copies(items: Iterable[Item]) -> dict[str, str]:
    """The origin of each voice that has a copy. Agreeing with the majority shows nothing: being right explains it."""
    contests = [sorted(map(_voices, pools), key=len, reverse=True) for pools in map(_ranked, items) if len(pools) > 1]
    given = Counter(voice for sides in contests for voices in sides for voice in voices)
    # Pairs are many, so only the voices that have enough rare values are paired.
    rarely = Counter(voice for sides in contests for voices in sides[1:] for voice in voices)
    suspects = {voice for voice, count in rarely.items() if count >= _RARE_SHARED}
    agreed, rare = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for sides in contests:
        for rank, voices in enumerate(sides):
            pairs = list(combinations(sorted(voices & suspects)[:_MOST_COMPARED], 2))
            agreed.update(pairs)
            rare.update(pairs if rank else ())
    origins: dict[str, str] = {}
    for pair, count in sorted(rare.items()):
        if count >= _RARE_SHARED and agreed[pair] >= _ALIKE * max(map(given.__getitem__, pair)):
            new, old = (origins.setdefault(voice, voice) for voice in pair)
            origins = {voice: new if origin == old else origin for voice, origin in origins.items()}
    return origins


def _observed(items: Iterable[Item]) -> tuple[Counter[str], Counter[str]]:
    """Each voice's wins and losses."""
    right, wrong = Counter[str](), Counter[str]()
    for first, *others in map(_ranked, items):
        # A close call shows nothing of either side.
        if not others or others[0].weight < 0.9 * first.weight:
            right.update(_voices(first))
            wrong.update(set().union(*map(_voices, others)) - _voices(first))
    return right, wrong


def _reweighed(item: Item, reliabilities: dict[str, float], origins: dict[str, str]) -> Item:
    def again(stated: Stated, authority: float) -> Stated:
        voice = stated.document.voice
        confidence = stated.confidence * _factor(reliabilities[voice], authority)
        return stated._replace(confidence=confidence, origin=origins.get(voice, voice))

    return [vote._replace(witness=again(vote.witness, vote.authority)) for vote in item]


def estimate(
    relation: str, items: list[Item], origins: dict[str, str], settled: Mapping[str, float | None] = {}
) -> Iterator[TrackRecord]:
    """From the votes on each subject's value of one relation, as their stated authority weighs them.

    The `settled` voices are not estimated. They keep the reliability that is given, or else their authority.
    """
    stated = {vote.witness.document.voice: vote.authority for item in items for vote in item}
    found = {voice: settled.get(voice) or prior for voice, prior in stated.items()}
    unsettled = sorted(stated.keys() - settled.keys())
    for _ in range(_ROUNDS):
        right, wrong = _observed(_reweighed(item, found, origins) for item in items)
        revised = {v: (right[v] + _PRIOR * stated[v]) / (right[v] + wrong[v] + _PRIOR) for v in unsettled}
        if revised.items() <= found.items():
            break
        found |= revised
    return (TrackRecord(voice, relation, found[voice], origins.get(voice, voice)) for voice in unsettled)
