"""Runs the entailment model on a claim and its best passages. `classifier` turns the scores into a verdict."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kg_verify.language import cutting
from kg_verify.verify import logistic
from kg_verify.verify.attribution import lexical_features, neural
from kg_verify.verify.attribution.neural import Entailment
from kg_verify.verify.attribution.retrieval import PassageIndex, RetrievedSpan
from kg_verify.verify.attribution.texts import SourceText, Span

# In characters. The entailment model reads short premises best, and its cost grows faster than their length.
_WIDE, _NARROW = 1100, 450
_MOST_CLAUSES = 3
# The cosine from which a passage is worth a second opinion.
_NEAR = 0.6
# In sentences.
_ABSTRACT = 16


class Ranked(NamedTuple):
    span: Span
    nearness: list[float]
    features: dict[str, float]
    # The probability that it is evidence, for or against.
    relevance: float


class ClauseReading(NamedTuple):
    """A clause, or a whole claim, with what the model made of it and a premise."""

    written: str
    alone: str
    premise: list[Span]
    result: Entailment


class Reading(NamedTuple):
    claim: str
    ranked: list[Ranked]
    whole: ClauseReading
    # The clauses. A claim that has only one is read a second time, against its best passage.
    parts: list[ClauseReading]
    # What a larger model made of the whole, if it was asked.
    referee: Entailment | None = None

    @property
    def context(self) -> list[str]:
        """All that was looked at in the texts that the premise is from."""
        texts = {span.text for span in self.whole.premise}
        spans = [*self.whole.premise, *(one.span for one in self.ranked if one.span.text in texts)]
        around = [near for span in spans for near in span.text.spans[max(0, span.place - 1) : span.place + 2]]
        return [span.words for span in {*around, *(text.spans[0] for text in texts)}] + [text.title for text in texts]


def _ranked(claim: str, candidates: list[RetrievedSpan]) -> list[Ranked]:
    scores = neural.rerank(claim, [one.span.words for one in candidates]).tolist()
    # A word that few of the candidates have tells them apart.
    having = [lexical_features.of(one.span.words).words.keys() & lexical_features.of(claim).words for one in candidates]
    rarity = {word: 1 / math.sqrt(sum(word in words for words in having)) for word in set().union(*having)}
    found = []
    for (span, nearness), score, words in zip(candidates, scores, having, strict=True):
        features = {
            "reranker": score / 5,
            "behind_best": (max(scores) - score) / 5,
            "rare_words": sum(rarity[word] for word in sorted(words)) / (sum(sorted(rarity.values())) or 1),
            "word_pairs": lexical_features.pair_coverage(claim, [span.words]),
            "numbers": float(
                len(lexical_features.missing_numbers(claim, [span.words]))
                < len(lexical_features.missing_numbers(claim, []))
            ),
            "length": math.log(len(span.words)) / 5,
            "is_sentence": float(span.words.rstrip("\"”’')")[-1:] in ".!?。"),
            # An abstract opens with what was known before, and ends with what it found.
            "late_in_abstract": span.place / len(span.text.spans) - 0.5 if len(span.text.spans) <= _ABSTRACT else 0,
        }
        chance = logistic.chances(logistic.models("attribution")["passage"], features)["evidence"]
        found.append(Ranked(span, nearness, features, chance))
    return sorted(found, key=lambda one: -one.relevance)


def _premise(claim: str, ordered: Sequence[Span], room: int) -> list[Span]:
    """The best passage, those that add the most of the claim's words, and then more of the best one's text."""
    chosen, rest = [ordered[0]], list(ordered[1:])
    room -= len(ordered[0].words)
    while rest := [span for span in rest if len(span.words) <= room]:
        known = [span.words for span in chosen]
        lacking = len(lexical_features.missing_words(claim, known))
        gains = [lacking - len(lexical_features.missing_words(claim, [*known, span.words])) for span in rest]
        best = max(range(len(rest)), key=lambda place: gains[place] / (1 + place / 4))
        own = (span for span in rest if span.text is chosen[0].text)
        if not (span := rest[best] if gains[best] else next(own, None)):
            break
        chosen.append(span)
        rest.remove(span)
        room -= len(span.words)
    return chosen


def _written(premise: list[Span]) -> str:
    texts = list(dict.fromkeys(span.text for span in premise))
    return " ".join(span.words for span in sorted(premise, key=lambda span: (texts.index(span.text), span.place)))


def _parts(asked: list[tuple[str, str, list[Span]]]) -> list[ClauseReading]:
    pairs = [(_written(premise), alone) for _, alone, premise in asked]
    distinct = list(dict.fromkeys(pairs))
    results = dict(zip(distinct, neural.entail(distinct), strict=True))
    return [ClauseReading(*one, results[pair]) for one, pair in zip(asked, pairs, strict=True)]


def _clauses(claim: str) -> list[tuple[str, str]]:
    """Past the most that are read apart, the rest are read as one."""
    found = cutting.clauses(claim)
    if len(found) > _MOST_CLAUSES:
        written, alone = found[_MOST_CLAUSES - 1]
        rest = claim[claim.rindex(written) :]
        found[_MOST_CLAUSES - 1 :] = [(rest, alone[: max(0, alone.lower().find(written.lower()))] + rest)]
    return found if len(found) > 1 else []


def ranked(claim: str, passage_index: PassageIndex, within: Collection[SourceText] | None = None) -> list[Ranked]:
    candidates = passage_index.find([claim, *(alone for _, alone in _clauses(claim))], within)
    return _ranked(claim, candidates) if candidates else []


def read(claim: str, passage_index: PassageIndex, within: Collection[SourceText] | None = None) -> Reading | None:
    """None if there is no text to read."""
    if not (found := ranked(claim, passage_index, within)):
        return None
    spans, clauses = [one.span for one in found], _clauses(claim)
    asked = [(claim, claim, _premise(claim, spans, _WIDE))]
    for column, (written, alone) in enumerate(clauses, 1):
        merit = {one.span: one.nearness[column] + lexical_features.coverage(written, [one.span.words]) for one in found}
        asked.append((written, alone, _premise(alone, sorted(spans, key=lambda span: -merit[span]), _NARROW + 150)))
    whole, *parts = _parts(asked if clauses else [*asked, (claim, claim, _premise(claim, spans, _NARROW))])
    return Reading(claim, found, whole, parts)


def refereed(reading: Reading) -> Reading:
    return reading._replace(referee=neural.entail([(_written(reading.whole.premise), reading.claim)], "referee")[0])


def glance(claim: str, passage_index: PassageIndex, within: Collection[SourceText]) -> Reading | None:
    """A second opinion in one pass, from the text that comes nearest. None if none comes near."""
    if not (candidates := [one for one in passage_index.find([claim], within) if one.nearness[0] >= _NEAR]):
        return None
    best, *rest = _ranked(claim, candidates)
    found = [best, *(one for one in rest if one.span.text is best.span.text)]
    [whole] = _parts([(claim, claim, _premise(claim, [one.span for one in found], _NARROW))])
    return Reading(claim, found, whole, [whole])
