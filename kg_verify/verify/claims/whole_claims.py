"""The verdict on a sentence from those on its parts, and on a text from those on its sentences."""

from kg_verify.model import Claim, ClaimPart
from kg_verify.verify.claims import verdict_confidence
from kg_verify.verify.claims.parts import UNCHECKED, not_understood, worst

_NO_CLAIM = {
    "greeting": "It is a greeting, or a remark on the conversation.",
    "heading": "It is a heading.",
    "question": "It is a question.",
    "opinion": "It is an opinion.",
    "code": "It is code.",
}


def of_parts(text: str, parts: list[ClaimPart]) -> Claim:
    """It gives each statement's part its confidence. A part that passages decide has its own."""
    for part in parts:
        if part.relation is not None:
            part.confidence = verdict_confidence.of_part(part, text, parts)
    return _together(text, parts)


def _together(text: str, parts: list[ClaimPart]) -> Claim:
    if all(part.reason == UNCHECKED for part in parts):
        return unread(text, "This was not understood.")
    verdict = worst(part.verdict for part in parts)
    deciding = [part.confidence for part in parts if part.verdict == verdict]
    sure = verdict_confidence.of_all(deciding) if verdict == "supported" else max(deciding)
    evidence = [one for part in sorted(parts, key=lambda part: part.verdict != verdict) for one in part.evidence]
    unchecked = [part.text for part in parts if part.reason == UNCHECKED]
    return Claim("", text, verdict, sure, evidence, parts, 0, len(text), unchecked=unchecked)


def unread(text: str, reason: str) -> Claim:
    claim = of_parts(text, [not_understood(text, reason)])
    claim.unchecked = [text] if text else []
    return claim


def failed(text: str, problem: str) -> Claim:
    claim = unread(text, problem)
    claim.problem = problem
    return claim


def no_claim(text: str, why: str) -> Claim:
    claim = of_parts(text, [not_understood(text, _NO_CLAIM[why])])
    claim.no_claim = why
    return claim


def of_sentences(text: str, sentences: list[Claim]) -> Claim:
    """Those that claim nothing do not count."""
    claims = [one for one in sentences if not one.no_claim]
    if sentences and not claims:
        return no_claim(text, sentences[0].no_claim)
    whole = _together(text, [part for claim in claims for part in claim.parts])
    if claims:
        whole.unchecked = [words for claim in claims for words in claim.unchecked]
        whole.problem = next((claim.problem for claim in claims if claim.problem), None)
    return whole
