"""The probability that a claim's verdict is right: a logistic model, fitted by training/claim_confidence.py."""

from math import log
from typing import NamedTuple

from kg_verify.model import ClaimPart, Evidence, Stance
from kg_verify.normalise.text import fold
from kg_verify.store.facts import SAME_AS
from kg_verify.verify import logistic
from kg_verify.verify.claims.parts import UNCHECKED, UNDECIDED, chance

# A decided verdict leans its own way, and none is certain.
_LEAST, _MOST = 0.51, 0.995
# What a statement weighs if its source was loaded with no authority of its own.
_USUAL_WEIGHT = 0.8


class _Chain(NamedTuple):
    """A statement, and how many further ones lead on from its value, as from a town to its country."""

    first: Evidence
    steps: int


def _is_join(one: Evidence) -> bool:
    return one.iris[1:2] == [SAME_AS]


def _chains(part: ClaimPart, stance: Stance) -> list[_Chain]:
    """The heaviest first."""
    found: list[_Chain] = []
    passed: list[str] = []
    for one in part.evidence:
        if one.stance != stance or _is_join(one):
            continue
        if passed[-1:] == [one.subject] and one.object not in passed:
            found[-1] = _Chain(found[-1].first, found[-1].steps + 1)
            passed.append(one.object)
        else:
            found.append(_Chain(one, 0))
            passed = [one.subject, one.object]
    return sorted(found, key=lambda chain: (-chain.first.weight, chain.steps))


def _of_evidence(part: ClaimPart) -> dict[str, float]:
    ours, theirs = _chains(part, "for"), _chains(part, "against")
    if part.verdict == "refuted":
        ours, theirs = theirs, ours
    if not ours:
        return {}
    heaviest, steps = ours[0]
    return {
        "weight": heaviest.weight - _USUAL_WEIGHT,
        "opposing_weight": theirs[0].first.weight if theirs else 0,
        "several_sources": len({chain.first.source for chain in ours}) > 1,
        "steps": steps,
        "from_prose": bool(heaviest.sentence),
        # A record's field has no property.
        "of_work": not any(heaviest.iris[1:]),
    }


def features(part: ClaimPart, sentence: str, parts: list[ClaimPart]) -> dict[str, float]:
    """Of a supported or refuted part, among all `parts` of its sentence. Those that are zero are left out."""
    found = _of_evidence(part) | {
        "refuted": part.verdict == "refuted",
        "negated": part.negated,
        "ambiguous_name": bool(part.candidates),
        "named_otherwise": fold(part.subject or "") not in fold(sentence),
        "joined_by_name": any(_is_join(one) and one.weight < 1 for one in part.evidence),
        "unchecked_words": any(one.reason == UNCHECKED for one in parts),
        "open_parts": any(one.verdict == "unknown" and one.reason != UNCHECKED for one in parts),
    }
    return {name: float(value) for name, value in found.items() if value}


def of_number(count: int) -> dict[str, float]:
    """The feature of a claim with so many supported parts. They share names and sources, and so mostly err together."""
    return {"more_parts": log(count)}


def _bounded(probability: float) -> float:
    return round(min(_MOST, max(_LEAST, probability)), 3)


def of_part(part: ClaimPart, sentence: str, parts: list[ClaimPart]) -> float:
    if part.verdict == "unknown":
        return UNDECIDED
    if part.verdict == "disputed":
        # That the lighter side is more than a slip. No labels say when a dispute is real, so this is not fitted.
        sides = (_chains(part, "for"), _chains(part, "against"))
        return _bounded(chance(min(side[0].first.weight if side else 0 for side in sides)))
    score = logistic.log_odds(logistic.models("claim_confidence"), features(part, sentence, parts))
    return _bounded(logistic.probability(score))


def of_all(confidences: list[float]) -> float:
    """That several supported parts are all right."""
    weakest = min(confidences)
    if len(confidences) == 1:
        return weakest
    model = logistic.models("claim_confidence")
    shift = sum(model[name] * value for name, value in of_number(len(confidences)).items())
    return min(weakest, _bounded(logistic.shifted(weakest, shift)))
