"""Holds a claim that the triples leave open against the graph's passages, and weighs the two together."""

from kg_verify.attribution import models, weighing
from kg_verify.attribution.judge import Opinion
from kg_verify.attribution.libraries import GraphTexts
from kg_verify.attribution.shelf import Shelf
from kg_verify.attribution.texts import Span, Text
from kg_verify.attribution.weighing import Voice
from kg_verify.graph import authority
from kg_verify.model import ClaimPart, Evidence
from kg_verify.resolve.votes import Vote


def _evidence(span: Span, opinion: Opinion) -> Evidence:
    text, stance = span.text, weighing.STANCES[opinion.verdict]
    weight, year = round(weighing.vote(opinion).weight, 3), str(text.year or "")
    said = text.content[span.start : span.end]
    return Evidence(
        text.title or text.name, "says", span.words, text.source, stance, text.name, year, text.authority, weight,
        [None] * 3, text.url, said, span.start, span.end, "stated",
    )  # fmt: skip


def _in_doubt(part: ClaimPart) -> bool:
    """Whether the triples show what the entailment model would miss: a namesake, or that it is only hearsay."""
    return bool(part.candidates) or any(one.modality in ("hedged", "reported") for one in part.evidence)


def revised(sentence: str, parts: list[ClaimPart], graph: GraphTexts) -> list[ClaimPart]:
    """The parts that the triples support, and one for what the passages make of the rest."""
    settled, open_ = ([part for part in parts if (part.verdict == "supported") == way] for way in (True, False))
    if any(map(_in_doubt, open_)) or weighing.unreadable(sentence):
        return parts
    if not (texts := [text for text in graph.near(sentence) if text.status != "retracted"]) or not models.at_hand():
        return parts
    # What the triples support is read along with the passages, so that each can supply a part of the sentence.
    stated = (f"{part.subject} {'not ' * part.negated}{part.relation} {part.object}." for part in settled)
    facts = Text("", "\n\n".join(stated))
    heard = [
        one._replace(evidence=spans)
        for one in weighing.opinions(sentence, Shelf([*texts, facts]))
        if one.verdict != "unknown" and (spans := [span for span in one.evidence if span.text is not facts])
    ]
    if not heard:
        return parts
    triples = [one for part in open_ for one in part.evidence if one.stance == "against"]
    cast = [Vote("refuted", Voice(one.weight / (one.authority or 1), one.document), one.authority) for one in triples]
    verdict, _ = weighing.settle([*map(weighing.vote, heard), *cast])
    backing = [one for one in heard if verdict in (one.verdict, "disputed")]
    trust = sum({one.texts[0].origin: one.texts[0].authority for one in backing}.values())
    if trust < (authority.TO_VERIFY if verdict == "supported" else authority.TO_CONTRADICT):
        return parts
    evidence = [_evidence(span, one) for one in heard for span in one.evidence] + triples
    reason = next((clause.reason for clause in backing[0].clauses if clause.reason and verdict == "refuted"), "")
    confidence = round(backing[0].confidence, 3)
    return [*settled, ClaimPart(sentence, verdict, confidence, reason=reason or "By the passages.", evidence=evidence)]
