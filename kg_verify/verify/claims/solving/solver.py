"""From statements to their verdicts."""

from kg_verify.language.statements import Statement
from kg_verify.model import ClaimPart
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.parts import not_understood
from kg_verify.verify.claims.solving import evidence_queries, graph_questions, showing, works
from kg_verify.verify.claims.solving.search import Search

MOST_STATEMENTS = 60


def solve(statements: list[Statement], reader: Reader, knowledge: GraphKnowledge) -> list[ClaimPart]:
    """A part for each statement, in their order. They are said together, so a name or a variable means one thing."""
    if len(statements) > MOST_STATEMENTS:
        reason = f"More than {MOST_STATEMENTS} statements are made together."
        return [not_understood(one.relation, reason) for one in statements]
    found = works.parts(statements, reader, knowledge)
    rest = {number: one for number, one in enumerate(statements) if number not in found}
    questions = graph_questions.questions(rest, knowledge.lexicon) if rest else []
    for group in evidence_queries.groups(Search(reader, knowledge, questions).solve(questions, {})):
        joined = evidence_queries.joined(group)
        found |= {outcome.asked.number: showing.part(knowledge, outcome, joined) for outcome in group}
    return [found[number] for number in range(len(statements))]
