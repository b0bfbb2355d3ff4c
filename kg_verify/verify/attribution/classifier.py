"""From a reading to a verdict: a fitted model over the entailment passes and the checks of words, names and numbers."""

import math
from itertools import groupby
from typing import NamedTuple

from kg_verify.model import ClaimVerdict, Clause
from kg_verify.normalise.text import UNSPACED_RUN
from kg_verify.verify import logistic
from kg_verify.verify.attribution import lexical_features, neural
from kg_verify.verify.attribution.entailment import ClauseReading, Reading, refereed
from kg_verify.verify.attribution.neural import Entailment
from kg_verify.verify.attribution.texts import SourceText, Span

_MOST_SHOWN = 4
# Below this cosine a passage is about something else.
_RELATED = 0.2
_IN_DOUBT = 0.75
_LEAST_ENTAILMENT = 0.05
# Under a third, so that it cannot be the likeliest of three.
_WITHOUT_GROUND = 0.33
_VERDICTS: tuple[ClaimVerdict, ...] = ("unknown", "supported", "refuted")


class Opinion(NamedTuple):
    verdict: ClaimVerdict
    chances: dict[str, float]
    clauses: list[Clause]
    # Best first.
    evidence: list[Span]

    @property
    def confidence(self) -> float:
        return self.chances[self.verdict]

    @property
    def texts(self) -> list[SourceText]:
        return list(dict.fromkeys(span.text for span in self.evidence))


def _log_odds(result: Entailment) -> tuple[float, float]:
    """Of entailment and of contradiction, each against the rest."""
    entails, contradicts = (math.log((share + 1e-3) / (1.001 - share)) / 5 for share in result)
    return entails, contradicts


def _words(part: ClauseReading) -> list[str]:
    return [span.words for span in part.premise]


def _rival(part: ClauseReading, context: list[str]) -> tuple[str, str] | None:
    """A number that is not in the source, and the one that stands in its place."""
    for number in lexical_features.missing_numbers(part.written, context):
        if rival := lexical_features.rival_number(number, part.written, part.premise[0].words):
            return number.written, rival.written
    return None


def features(reading: Reading) -> dict[str, float]:
    claim, whole, parts, context = reading.claim, reading.whole, reading.parts, reading.context
    ours, best = lexical_features.of(claim), lexical_features.of(whole.premise[0].words)
    entails, contradicts = _log_odds(whole.result)
    by_part = [_log_odds(part.result) for part in parts]
    missing = set(lexical_features.missing_words(claim, context))
    gaps = (len(list(run)) for absent, run in groupby(ours.words.values(), missing.__contains__) if absent)
    second = (
        zip(("referee_entails", "referee_contradicts"), _log_odds(reading.referee), strict=True)
        if reading.referee
        else ()
    )
    return dict(second) | {
        "entails": entails,
        "contradicts": contradicts,
        "weakest_part_entails": min(odds for odds, _ in by_part),
        "mean_part_entails": sum(odds for odds, _ in by_part) / len(parts),
        "part_contradicts": max(odds for _, odds in by_part),
        "clauses": len(parts) - 1,
        "nearness": max(one.nearness[0] for one in reading.ranked),
        "words_in_premise": lexical_features.coverage(claim, _words(whole)),
        "words_in_context": lexical_features.coverage(claim, context),
        "weakest_part_words": min(lexical_features.coverage(part.written, context) for part in parts),
        "word_pairs": lexical_features.pair_coverage(claim, _words(whole)),
        "missing_words": math.log1p(len(missing)),
        "longest_gap": math.log1p(max(gaps, default=0)),
        "missing_name_words": math.log1p(
            len(lexical_features.missing_words(" ".join(lexical_features.names(claim)), context))
        ),
        "missing_name": bool(lexical_features.missing_names(claim, context)),
        "missing_number": bool(lexical_features.missing_numbers(claim, context)),
        "other_number": any(_rival(part, context) for part in parts),
        "other_polarity": ours.negated != best.negated,
        "other_direction": ours.direction * best.direction < 0,
    }


def chances(reading: Reading) -> dict[str, float]:
    """However many words agree, support needs some entailment, and every number."""
    found = features(reading)
    odds = logistic.chances(logistic.models("attribution")["refereed" if reading.referee else "verdict"], found)
    entails = max(reading.whole.result.entails, min(part.result.entails for part in reading.parts))
    entails = max(entails, reading.referee.entails if reading.referee else 0)
    if entails < _LEAST_ENTAILMENT or found["missing_number"]:
        withheld = max(0, odds["supported"] - _WITHOUT_GROUND)
        odds["supported"], odds["unknown"] = odds["supported"] - withheld, odds["unknown"] + withheld
    return odds


def _reason(part: ClauseReading, verdict: ClaimVerdict, context: list[str]) -> str:
    if rival := _rival(part, context):
        return f"The source has {rival[1]}, not {rival[0]}."
    numbers = [number.written for number in lexical_features.missing_numbers(part.written, context)]
    if lacking := [*lexical_features.missing_names(part.written, context), *numbers]:
        return f"Not in the passages: {', '.join(lacking)}."
    if verdict == "refuted":
        return "The source says otherwise."
    # Chinese is compared in pairs of characters, which are no words to show.
    words = [word for word in lexical_features.missing_words(part.written, context) if not UNSPACED_RUN.match(word)]
    return f"Not in the passages: {', '.join(words[:8])}." if words else "The passages do not say this."


def _clauses(reading: Reading, verdict: ClaimVerdict) -> tuple[list[Clause], ClauseReading]:
    """With the one that decides. None of them is worse than the whole."""
    parts, context = reading.parts, reading.context
    own = [chances(reading._replace(claim=part.written, whole=part, parts=[part], referee=None)) for part in parts]
    deciding = max(zip(parts, own, strict=True), key=lambda pair: pair[1][verdict])[0]
    clauses = []
    for part, odds in zip(parts, own, strict=True):
        alone: ClaimVerdict = "supported" if odds["supported"] >= 0.5 else "unknown"
        found = verdict if verdict == "supported" or part is deciding else alone
        clauses.append(Clause(part.written, found, "" if found == "supported" else _reason(part, found, context)))
    return clauses, deciding


def _needed(reading: Reading) -> list[Span]:
    """The best passage, and the others that were read and add to it."""
    shown = [reading.whole.premise[0]]
    for span in [*(part.premise[0] for part in reading.parts), *reading.whole.premise]:
        before, after = (
            lexical_features.missing_words(reading.claim, [s.words for s in shown + more]) for more in ([], [span])
        )
        if len(before) - len(after) >= min(2, max(1, len(before) - 1)):
            shown.append(span)
    return shown[:_MOST_SHOWN]


def opinion(reading: Reading, *, main: bool = False) -> Opinion:
    """A sentence's main opinion goes to the referee if it is in doubt, or would accuse."""
    odds = chances(reading)
    if main and max(odds["supported"], odds["unknown"]) < _IN_DOUBT and neural.has_referee():
        odds = chances(reading := refereed(reading))
    verdict = max(_VERDICTS, key=odds.__getitem__)
    clauses, deciding = _clauses(reading, verdict)
    evidence = [deciding.premise[0]] if verdict == "refuted" else _needed(reading)
    related = verdict != "unknown" or max(one.nearness[0] for one in reading.ranked) >= _RELATED
    return Opinion(verdict, odds, clauses, evidence if related else [])
