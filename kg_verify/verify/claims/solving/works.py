"""Statements about the records' works and their authors."""

from kg_verify.language.statements import Statement
from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader


def parts(statements: list[Statement], reader: Reader, knowledge: GraphKnowledge) -> dict[int, ClaimPart]:
    """The verdicts on those of the statements that the records alone decide, by their place in the list."""
    return {}
