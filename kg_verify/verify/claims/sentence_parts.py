"""The parts of a sentence that has been read: a verdict on each statement, and the words that were not checked."""

from kg_verify.language.statements import is_variable
from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import evidence_words
from kg_verify.verify.claims.parts import UNCHECKED, leave_open, not_understood
from kg_verify.verify.claims.reading.complements import NARROWED, OTHER_OFFICE
from kg_verify.verify.claims.reading.draft import Said
from kg_verify.verify.claims.reading.leftovers import Leftover
from kg_verify.verify.claims.reading.sentences import ReadSentence
from kg_verify.verify.claims.solving import solver


def _is_frame(left: Leftover, part: ClaimPart) -> bool:
    deciding = [one for one in part.evidence if one.stance != "related"]
    return any(evidence_words.frames(one, left.words, left.before) for one in deciding)


def _is_stated(left: Leftover, part: ClaimPart, said: Said) -> bool:
    """Only words that go on from the statement's own are about the same thing."""
    between = left.before[said.end :]
    goes_on = said.end <= len(left.before) and "," not in between and not evidence_words.content_words(between)
    backing = [one for one in part.evidence if one.stance == "for"] if goes_on and not part.negated else []
    return any(evidence_words.states(one, left.words) for one in backing)


def _may_be_another_work(parts: list[ClaimPart], unchecked: list[Leftover]) -> bool:
    """The graph has not confirmed a kind, a maker or a publisher: "Dune is a 2021 film", "Ace published it in 1967"."""
    names = [left for left in unchecked if not left.words.islower() or left.before.endswith("(")]
    return bool(names) or any(part.verdict == "unknown" for part in parts)


def _leave_strangers_open(parts: list[ClaimPart], said: list[Said]) -> None:
    """Something was released in 2012, but that does not bear out "a 3D version was"."""
    pairs = [(part, one.statement) for part, one in zip(parts, said, strict=True)]
    kinds = [one.subject for part, one in pairs if part.relation == "type" and part.verdict == "unknown"]
    picking = [one for part, one in pairs if one.identifies and part.relation != "type"]
    described = [term for one in picking for term in (one.subject, one.object)]
    strangers = {term for term in kinds if is_variable(term) and term not in described}
    for part, one in pairs:
        if part.verdict == "supported" and not strangers.isdisjoint((one.subject, one.object)):
            leave_open(part, "The graph has this of something that is not known to be what is meant.")


def _doubt(part: ClaimPart, said: Said, unchecked: list[Leftover], parts: list[ClaimPart]) -> str:
    """Why the reading is too unsure for the part's verdict, if it is."""
    if part.negated and part.verdict != "supported" and unchecked and not said.aside:
        return "What is denied may be in the words that were not checked."
    if part.verdict == "refuted" and part.relation == "release date" and _may_be_another_work(parts, unchecked):
        return "Another edition, or another work of this name, may be meant."
    if said.doubt == NARROWED and unchecked and all(_is_frame(left, part) for left in unchecked):
        return ""
    if (
        said.doubt == OTHER_OFFICE
        and not unchecked
        and all(one.verdict == "supported" for one in parts if one is not part)
    ):
        return ""  # Both held the office that is named.
    return said.doubt if part.verdict != "supported" or part.negated else ""


def _is_accounted_for(left: Leftover, parts: list[ClaimPart], said: list[Said]) -> bool:
    for part, one in zip(parts, said, strict=True):
        if part.verdict == "supported" and _is_stated(left, part, one):
            part.reason = f"{part.reason} The source also has “{left.words}”.".strip()
            return True
    return any(part.verdict != "unknown" and _is_frame(left, part) for part in parts)


def of(sentence: ReadSentence, reader: Reader, knowledge: GraphKnowledge) -> list[ClaimPart]:
    parts = solver.solve([said.statement for said in sentence.said], reader, knowledge)
    for part, said, unsettling in zip(parts, sentence.said, sentence.unsettling, strict=True):
        part.text = said.words
        doubt = (
            f"“{unsettling}” may change what is claimed."
            if unsettling
            else _doubt(part, said, sentence.unchecked, parts)
        )
        if doubt and part.verdict != "unknown":
            leave_open(part, doubt)
    _leave_strangers_open(parts, sentence.said)
    unchecked = [left for left in sentence.unchecked if not _is_accounted_for(left, parts, sentence.said)]
    return parts + [not_understood(left.words, UNCHECKED) for left in unchecked]
