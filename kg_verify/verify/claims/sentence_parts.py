"""The parts of a sentence that has been read: a verdict on each statement, and the words that were not checked."""

from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.parts import UNCHECKED, leave_open, not_understood
from kg_verify.verify.claims.reading.sentences import ReadSentence
from kg_verify.verify.claims.solving import solver


def of(sentence: ReadSentence, reader: Reader, knowledge: GraphKnowledge) -> list[ClaimPart]:
    parts = solver.solve([said.statement for said in sentence.said], reader, knowledge)
    for part, said, unsettling in zip(parts, sentence.said, sentence.unsettling, strict=True):
        part.text = said.words
        if part.verdict == "unknown":
            continue
        if unsettling:
            leave_open(part, f"“{unsettling}” may change what is claimed.")
        elif part.negated and part.verdict != "supported" and sentence.unchecked and not said.aside:
            leave_open(part, "What is denied may be in the words that were not checked.")
        elif said.doubt and (part.verdict != "supported" or part.negated):
            leave_open(part, said.doubt)
    return parts + [not_understood(words, UNCHECKED) for words in sentence.unchecked]
