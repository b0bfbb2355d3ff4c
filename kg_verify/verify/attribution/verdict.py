"""One verdict on a sentence, from the sources that it cites and from the others."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.model import Attribution, Citation, ClaimVerdict, Clause, Passage, Stance
from kg_verify.normalise.text import fold
from kg_verify.resolve import verdict_rule, votes
from kg_verify.verify.attribution import citations, classifier, entailment, neural
from kg_verify.verify.attribution.classifier import Opinion
from kg_verify.verify.attribution.retrieval import PassageIndex
from kg_verify.verify.attribution.texts import SourceText
from kg_verify.verify.claims.parts import UNDECIDED

STANCES: dict[ClaimVerdict, Stance] = {"supported": "for", "refuted": "against", "unknown": "related"}
_MOST_MARKERS = 3
# How much more confidence makes another source better than a cited one that supports the claim.
_CLEARLY_BETTER = 0.15
# Latin letters and their accents end at this character.
_LAST_LATIN = "\u036f"


class Voice(NamedTuple):
    confidence: float
    origin: str


def vote(opinion: Opinion) -> votes.Vote[Voice]:
    text = opinion.texts[0]
    return votes.Vote(
        opinion.verdict, Voice(opinion.confidence * citations.STANDING[text.status], text.origin), text.authority
    )


def sides(cast: Sequence[votes.Vote[Voice]]) -> tuple[votes.Pool[Voice], votes.Pool[Voice]]:
    """The votes for the claim, and those against it."""
    ours, theirs = ([one for one in cast if one.value == verdict] for verdict in ("supported", "refuted"))
    return votes.pooled(ours), votes.pooled(theirs)


def undecided(claim: str, reason: str) -> Attribution:
    return Attribution("", claim, "unknown", UNDECIDED, clauses=[Clause(claim, "unknown", reason)])


def unreadable(claim: str) -> str | None:
    if len(claim) > LONGEST_SENTENCE:
        return f"It is longer than {LONGEST_SENTENCE:,} characters."
    letters = [letter for letter in claim if letter.isalpha()]
    if not letters:
        return None if fold(claim) else "It has no words."
    other_script = sum(letter > _LAST_LATIN for letter in letters) > len(letters) / 2
    if other_script and neural.name("entailment") == neural.DEFAULTS["entailment"]:
        return "The default models read only English. docs/attribution.md names multilingual ones."
    return None


def opinions(claim: str, passage_index: PassageIndex, cited: Sequence[SourceText] = ()) -> list[Opinion]:
    """The first is by the cited texts, or by all if none is cited."""
    first = entailment.read(claim, passage_index, cited or None)
    if not first:
        return []
    found = [classifier.opinion(first, main=True)]
    heard = {*found[0].texts}
    readings = [entailment.glance(claim, passage_index, [text]) for text in cited[:_MOST_MARKERS] if text not in heard]
    if others := [text for text in passage_index.texts if text not in heard and text not in cited]:
        look = entailment.read if cited and found[0].verdict != "supported" else entailment.glance
        readings.append(look(claim, passage_index, others))
    return found + [classifier.opinion(one) for one in readings if one]


def _passages(shown: list[Opinion]) -> list[Passage]:
    return [
        Passage(span.text.name, span.start, span.end, span.text.content[span.start : span.end], STANCES[one.verdict])
        for one in shown
        for span in one.evidence
    ]


def _citations(heard: list[Opinion], cited: dict[SourceText, str]) -> list[Citation]:
    """One for each text that is cited or that decides the claim, the most reliable first."""
    # Reversed, so that the first opinion on a text is the one that stays.
    by_text = {text: one for one in reversed(heard) for text in one.texts if one.verdict != "unknown" or text in cited}
    silent = Opinion("unknown", {"supported": 0, "unknown": 1}, [], [])
    listed = [
        citations.citation(text, by_text.get(text, silent), heard, cited.get(text)) for text in {**cited, **by_text}
    ]
    return sorted(listed, key=lambda one: -one.confidence)


def _better_source(listed: list[Citation], as_cited: ClaimVerdict) -> str | None:
    """A source that is not cited, and supports the claim better than those that are."""
    best = listed[0]
    if best.marker or best.verdict != "supported":
        return None
    best_cited = max(one.confidence for one in listed if one.marker)
    if as_cited != "supported" or best.confidence - best_cited > _CLEARLY_BETTER:
        return best.source
    return None


def attribution(claim: str, passage_index: PassageIndex, cited: dict[SourceText, str]) -> Attribution:
    """`cited` gives each cited text's marker."""
    cited = {text: marker for text, marker in cited.items() if text.spans}
    if reason := unreadable(claim):
        return undecided(claim, reason)
    heard = opinions(claim, passage_index, list(cited))
    if not heard:
        return undecided(claim, "There is no text to hold it against.")
    decided = [one for one in heard if one.verdict != "unknown"]
    # The question is what these sources say, so none is too weak to be heard.
    verdict = verdict_rule.by_weight(*sides(list(map(vote, decided))))
    shown = sorted(decided, key=lambda one: one.verdict != verdict) or heard[:1]
    if verdict == "disputed":
        confidence = min(one.confidence for one in decided)
        clauses = [Clause(claim, verdict, "The sources disagree.")]
    else:
        confidence = shown[0].confidence
        clauses = shown[0].clauses
    listed = _citations(heard, cited)
    found = Attribution("", claim, verdict, round(confidence, 3), _passages(shown), clauses, listed)
    if cited:
        found.as_cited = heard[0].verdict
        found.better = _better_source(listed, found.as_cited)
    return found
