"""The verdict on one statement, once it is known what its terms stand for."""

from kg_verify.link.entities import Referent
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.verify.claims.solving import kinds, values
from kg_verify.verify.claims.solving.asking import Asked, Bound, Meaning
from kg_verify.verify.claims.solving.judged import Judged, best, borne_out, contradicted
from kg_verify.verify.claims.solving.relation_verdict import RelationJudge

_MOST_SHOWN = 5
_ONE_ENTITY = Judged("supported", 0.95, reason="Both are names of one entity.")
NOT_FOUND = Judged(reason="What it is said of was not found.")


def _between(knowledge: Knowledge, subject: Referent, value: Referent, asked: Asked) -> Judged:
    """By whichever of the relation's meanings the graph says most for."""
    judge = RelationJudge(knowledge)
    each = []
    for relation, swapped in asked.meanings:
        start, goal = (value, subject) if swapped else (subject, value)
        each.append(judge.judge(start, relation, goal, asked.when))
        if not start.iris:  # The graph may have it only as text.
            each.append(judge.reverse(goal, relation, start, asked.when))
    found = best(each)
    if found.verdict != "supported" and asked.means("name") and subject.iris & value.iris and not asked.when.period:
        return _ONE_ENTITY
    return found


def _has_some(knowledge: Knowledge, thing: Referent, meanings: list[Meaning], asked: Asked) -> Judged:
    found = values.of(knowledge, thing, meanings, asked.when)
    if found.votes:
        return borne_out(found.votes[:_MOST_SHOWN])._replace(queries=found.queries)
    stated = [vote for relation, swapped in meanings for vote in knowledge.gather(thing, relation.name, swapped).votes]
    if not (asked.when.period or any(map(terms.has_time, stated))):
        for meaning in meanings:
            if listed := knowledge.whole_description(thing, *meaning):
                judged = contradicted([listed], f"{listed.witness.document.source} is complete, and has none.")
                return judged._replace(against=(), queries=found.queries)
    return Judged(queries=found.queries)


def _affirmed(knowledge: Knowledge, asked: Asked, bound: Bound) -> Judged:
    statement = asked.statement
    if any(term in bound and not bound[term] for term in asked.terms):
        return NOT_FOUND
    subject, value = bound.get(statement.subject), bound.get(statement.object or "")
    if subject and asked.noun:
        return kinds.judge(knowledge, subject, asked)
    if statement.measure != "value" or statement.comparison or statement.position:
        return Judged()
    if not asked.meanings:
        return Judged(reason=f"No relation is known as “{statement.relation}”.")
    if subject and value:
        return _between(knowledge, subject, value, asked)
    if subject:
        return _has_some(knowledge, subject, list(asked.meanings), asked)
    if value:
        return _has_some(knowledge, value, [meaning.reversed() for meaning in asked.meanings], asked)
    return NOT_FOUND


def judge(knowledge: Knowledge, asked: Asked, bound: Bound) -> Judged:
    """A variable that is not in `bound` stands for anything at all."""
    found = _affirmed(knowledge, asked, bound)
    return found.denied() if asked.statement.negated else found
