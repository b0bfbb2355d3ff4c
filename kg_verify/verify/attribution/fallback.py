"""Holds a claim that the triples leave open against the graph's passages, and weighs the two together."""

from kg_verify.model import ClaimPart, Evidence
from kg_verify.resolve.votes import Vote
from kg_verify.store import authority
from kg_verify.verify.attribution import neural
from kg_verify.verify.attribution.classifier import Opinion
from kg_verify.verify.attribution.libraries import GraphTexts
from kg_verify.verify.attribution.retrieval import PassageIndex
from kg_verify.verify.attribution.texts import SourceText, Span
from kg_verify.verify.attribution.verdict import STANCES, Voice, opinions, settle, unreadable, vote


def _evidence(span: Span, opinion: Opinion) -> Evidence:
    text, stance = span.text, STANCES[opinion.verdict]
    weight, year = round(vote(opinion).weight, 3), str(text.year or "")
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
    if any(map(_in_doubt, open_)) or unreadable(sentence):
        return parts
    if not (texts := [text for text in graph.near(sentence) if text.status != "retracted"]) or not neural.at_hand():
        return parts
    # What the triples support is read along with the passages, so that each can supply a part of the sentence.
    stated = (f"{part.subject} {'not ' * part.negated}{part.relation} {part.object}." for part in settled)
    facts = SourceText("", "\n\n".join(stated))
    heard = [
        one._replace(evidence=spans)
        for one in opinions(sentence, PassageIndex([*texts, facts]))
        if one.verdict != "unknown" and (spans := [span for span in one.evidence if span.text is not facts])
    ]
    if not heard:
        return parts
    triples = [one for part in open_ for one in part.evidence if one.stance == "against"]
    cast = [Vote("refuted", Voice(one.weight / (one.authority or 1), one.document), one.authority) for one in triples]
    verdict, _ = settle([*map(vote, heard), *cast])
    backing = [one for one in heard if verdict in (one.verdict, "disputed")]
    trust = sum({one.texts[0].origin: one.texts[0].authority for one in backing}.values())
    if trust < (authority.TO_VERIFY if verdict == "supported" else authority.TO_CONTRADICT):
        return parts
    evidence = [_evidence(span, one) for one in heard for span in one.evidence] + triples
    reason = next((clause.reason for clause in backing[0].clauses if clause.reason and verdict == "refuted"), "")
    confidence = round(backing[0].confidence, 3)
    return [*settled, ClaimPart(sentence, verdict, confidence, reason=reason or "By the passages.", evidence=evidence)]
