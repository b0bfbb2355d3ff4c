"""Holds a claim that the triples leave open against the graph's passages, and weighs the two together."""

from kg_verify.model import ClaimPart, Evidence
from kg_verify.resolve import verdict_rule
from kg_verify.resolve.votes import Vote
from kg_verify.verify.attribution import neural
from kg_verify.verify.attribution.classifier import Opinion
from kg_verify.verify.attribution.libraries import GraphTexts
from kg_verify.verify.attribution.retrieval import PassageIndex
from kg_verify.verify.attribution.texts import SourceText, Span
from kg_verify.verify.attribution.verdict import STANCES, Voice, opinions, sides, unreadable, vote


def _evidence(span: Span, opinion: Opinion) -> Evidence:
    text = span.text
    return Evidence(
        subject=text.title or text.name,
        predicate="says",
        object=span.words,
        source=text.source,
        stance=STANCES[opinion.verdict],
        document=text.name,
        date=str(text.year or ""),
        authority=text.authority,
        weight=round(vote(opinion).weight, 3),
        iris=[None, None, None],
        url=text.url,
        sentence=text.content[span.start : span.end],
        start=span.start,
        end=span.end,
        modality="stated",
    )


def _in_doubt(part: ClaimPart) -> bool:
    """Whether the triples show what the entailment model would miss: a namesake, or that it is only hearsay."""
    return bool(part.candidates) or any(one.modality in ("hedged", "reported") for one in part.evidence)


def _as_sentence(part: ClaimPart) -> str:
    relation = f"not {part.relation}" if part.negated else part.relation
    return f"{part.subject} {relation} {part.object}."


def _heard(sentence: str, texts: list[SourceText], settled: list[ClaimPart]) -> list[Opinion]:
    """The opinions that decide the sentence, and have a passage to show for it."""
    # What the triples support is read along with the passages, so that each can supply a part of the sentence.
    facts = SourceText("", "\n\n".join(map(_as_sentence, settled)))
    heard = []
    for opinion in opinions(sentence, PassageIndex([*texts, facts])):
        spans = [span for span in opinion.evidence if span.text is not facts]
        if spans and opinion.verdict != "unknown":
            heard.append(opinion._replace(evidence=spans))
    return heard


def _vote_against(triple: Evidence) -> Vote[Voice]:
    confidence = triple.weight / (triple.authority or 1)
    return Vote("refuted", Voice(confidence, triple.document), triple.authority)


def _weighed(sentence: str, heard: list[Opinion], open_parts: list[ClaimPart]) -> ClaimPart | None:
    """The passages together with the triples that speak against the sentence. None if too little backs the result."""
    against = [one for part in open_parts for one in part.evidence if one.stance == "against"]
    verdict, _ = verdict_rule.decide(*sides([*map(vote, heard), *map(_vote_against, against)]))
    backing = [one for one in heard if verdict in (one.verdict, "disputed")]
    if not backing:
        return None
    reason = "By the passages."
    if verdict == "refuted":
        reason = next((clause.reason for clause in backing[0].clauses if clause.reason), reason)
    evidence = [_evidence(span, one) for one in heard for span in one.evidence] + against
    return ClaimPart(sentence, verdict, round(backing[0].confidence, 3), reason=reason, evidence=evidence)


def revised(sentence: str, parts: list[ClaimPart], graph: GraphTexts) -> list[ClaimPart]:
    """The parts that the triples support, and one for what the passages make of the rest."""
    settled = [part for part in parts if part.verdict == "supported"]
    open_parts = [part for part in parts if part.verdict != "supported"]
    if any(map(_in_doubt, open_parts)) or unreadable(sentence):
        return parts
    texts = [text for text in graph.near(sentence) if text.status != "retracted"]
    if not texts or not neural.at_hand():
        return parts
    heard = _heard(sentence, texts, settled)
    if not heard:
        return parts
    rest = _weighed(sentence, heard, open_parts)
    return [*settled, rest] if rest else parts
