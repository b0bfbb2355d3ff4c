"""Truth discovery: how often each voice gives the value that wins, and which voices copy each other's errors."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import log
from typing import TYPE_CHECKING, NamedTuple

from kg_verify.graph import rdf
from kg_verify.graph.documents import Document, Documents
from kg_verify.link.entities import Thing
from kg_verify.normalise import names
from kg_verify.normalise.relations import Relation
from kg_verify.resolve import votes
from kg_verify.resolve.votes import Pool, Vote

if TYPE_CHECKING:
    from kg_verify.resolve.facts import Stated

_ROUNDS = 8
# The stated authority counts as this many observations.
_PRIOR = 10
# How many wrong values there are to choose from.
_WRONG_VALUES = 10
# Two voices are one if they share this many losing values, and this share of either's.
_SHARED_ERRORS, _SHARED_SHARE = 5, 0.7
# What a list gains from one that it only adds to.
_PARTIAL = 0.9

Item = list["Vote[Stated]"]


class Record(NamedTuple):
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


def member(thing: Thing) -> str:
    """Lists of people are compared by family name, since sources shorten the rest in every way."""
    return names.family_name(thing.name)


def whole_lists(found: Item) -> "list[Pool[Stated]]":
    """A pool for each list that some voice gives, the heaviest first. A list that is cut short backs the longer ones."""
    by_voice = defaultdict(list)
    for vote in found:
        by_voice[vote.witness.document.voice].append(vote)
    pools = votes.pools(each[0]._replace(value=frozenset(member(v.value) for v in each)) for each in by_voice.values())
    weighed = []
    for pool in pools:
        shorter = sum(other.weight for other in pools if other.votes[0].value < pool.votes[0].value)
        weighed.append(pool._replace(weight=pool.weight + _PARTIAL * min(shorter, 2 * pool.weight)))
    return sorted(weighed, key=lambda pool: -pool.weight)


def _ranked(item: Item) -> "list[Pool[Stated]]":
    if "ListProperty" in item[0].witness.relation.traits:
        return whole_lists(item)
    return sorted(votes.pools(item), key=lambda pool: -pool.weight)


def _origins(errors: Counter[str], shared: Counter[tuple[str, str]]) -> dict[str, str]:
    origins = {voice: voice for voice in errors}
    for (first, second), count in sorted(shared.items()):
        if count >= max(_SHARED_ERRORS, _SHARED_SHARE * max(errors[first], errors[second])):
            old, new = origins[second], origins[first]
            origins = {voice: new if origin == old else origin for voice, origin in origins.items()}
    return origins


def _observed(items: list[Item]) -> tuple[Counter[str], Counter[str], Counter[tuple[str, str]]]:
    """Each voice's wins and losses, and how many losing values each two voices share."""
    right, wrong, shared = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for item in items:
        first, *others = _ranked(item)
        # A close call shows nothing of either side.
        if others and others[0].weight >= 0.9 * first.weight:
            continue
        winners = {vote.witness.document.voice for vote in first.votes}
        right.update(winners)
        for pool in others:
            losers = sorted({vote.witness.document.voice for vote in pool.votes} - winners)
            wrong.update(losers)
            shared.update(combinations(losers[:60], 2))
    return right, wrong, shared


def estimate(relation: str, items: list[Item]) -> Iterator[Record]:
    """From the votes on each subject's value of one relation, as their stated authority weighs them."""
    stated = {vote.witness.document.voice: vote.authority for item in items for vote in item}
    weighed, origins, found = items, dict[str, str](), stated
    for _ in range(_ROUNDS):
        right, wrong, shared = _observed(weighed)
        found = {
            voice: (right[voice] + _PRIOR * prior) / (right[voice] + wrong[voice] + _PRIOR)
            for voice, prior in stated.items()
        }
        origins = _origins(wrong, shared)
        factors = {voice: _factor(found[voice], prior) for voice, prior in stated.items()}

        def again(
            vote: "Vote[Stated]", factors: dict[str, float] = factors, origins: dict[str, str] = origins
        ) -> "Vote[Stated]":
            witness, voice = vote.witness, vote.witness.document.voice
            return vote._replace(
                witness=witness._replace(
                    confidence=witness.confidence * factors[voice], origin=origins.get(voice, voice)
                )
            )

        weighed = [list(map(again, item)) for item in items]
    return (Record(voice, relation, found[voice], origins.get(voice, voice)) for voice in sorted(stated))
