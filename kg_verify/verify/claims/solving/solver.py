"""From statements to their verdicts."""

from kg_verify.language.statements import Statement
from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.parts import not_understood
from kg_verify.verify.claims.solving import works


def solve(statements: list[Statement], reader: Reader, knowledge: GraphKnowledge) -> list[ClaimPart]:
    """A part for each statement, in their order. They are said together, so a name or a variable means one thing."""
    of_works = works.parts(statements, reader, knowledge)
    return [of_works.get(at) or not_understood(one.relation) for at, one in enumerate(statements)]
