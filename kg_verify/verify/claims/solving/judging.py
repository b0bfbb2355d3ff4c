"""The verdict on one statement, once it is known what its terms stand for."""

from kg_verify.language.generic_nouns import all_nouns
from kg_verify.language.statements import is_variable, name_of
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.verify.claims.parts import OTHER_TIME
from kg_verify.verify.claims.solving import (
    amounts,
    comparisons,
    facts_between,
    held_values,
    kinds,
    other_times,
    sexes,
    superlatives,
)
from kg_verify.verify.claims.solving.graph_questions import Asked, Bound, Meaning
from kg_verify.verify.claims.solving.judged import Judged, best, borne_out, contradicted
from kg_verify.verify.claims.solving.measuring import Measurer

_MOST_SHOWN = 5
_NOT_FOUND = Judged(reason="What it is said of was not found.")
_ONLY_A_WORD = Judged("supported", reason="The noun only stands for what is described, and is not checked.")


def _is_a(knowledge: Knowledge, thing: Referent, asked: Asked) -> Judged:
    statement, period = asked.statement, asked.when.period
    found = kinds.judge(knowledge, thing, asked.noun, asked.when, describing=statement.identifies)
    if found.verdict != "unknown":
        return found
    if statement.identifies and is_variable(statement.subject) and sameness.words(asked.noun) <= all_nouns():
        return _ONLY_A_WORD
    stated = kinds.stated(knowledge, thing, asked.noun)
    if stated and not found.reason:
        found = found._replace(beside=tuple(stated[:_MOST_SHOWN]), reason=OTHER_TIME)
    # A president of one thing may have been that of another at the claimed time, so the very words have to be given.
    exact = any(kinds.is_exactly(knowledge, vote, asked.noun) for vote in stated)
    return best([found, other_times.judge(knowledge, stated, period)]) if period and exact else found


def _has_none(knowledge: Knowledge, thing: Referent, meanings: list[Meaning], asked: Asked) -> Judged:
    stated = [vote for relation, swapped in meanings for vote in knowledge.gather(thing, relation.name, swapped).votes]
    if asked.when.period or any(map(terms.has_time, stated)):
        return Judged()
    for meaning in meanings:
        if listed := knowledge.whole_description(thing, *meaning):
            judged = contradicted([listed], f"{listed.witness.document.source} is complete, and has none.")
            return judged._replace(against=())
    return Judged()


def _has_some(knowledge: Knowledge, thing: Referent, meanings: list[Meaning], asked: Asked) -> Judged:
    """That it has some value. For a yes-or-no property, that the answer is yes."""
    for relation, _ in meanings:
        answer = kinds.by_answer(knowledge, thing, relation.label, asked.when) if ":" in relation.name else Judged()
        if answer.verdict != "unknown":
            return answer
    found = held_values.of(knowledge, thing, meanings, asked.when)
    if found.votes:
        return borne_out(found.votes[:_MOST_SHOWN])
    if asked.when.period and [(relation.name, swapped) for relation, swapped in meanings] == [("office", False)]:
        return other_times.of_some_term(knowledge, knowledge.gather(thing, "office").votes, asked.when.period)
    each = []
    for relation, swapped in meanings:
        if relation.sex:
            either = Meaning(sexes.wider(knowledge.lexicon, relation), swapped)
            for value, votes in held_values.of(knowledge, thing, [either], asked.when).by_value().items():
                person, presumed = thing if swapped else value, asked.statement.identifies
                each.append(sexes.narrowed(knowledge, borne_out(votes), person, relation.sex, presumed=presumed))
    # A son does not show that there is no daughter.
    if possible := [one for one in each if one.verdict != "refuted"]:
        return best(possible)
    return _has_none(knowledge, thing, meanings, asked)._replace(queries=found.queries)


def _measured(knowledge: Knowledge, subject: Referent, asked: Asked, meaning: Meaning, bound: Bound) -> Judged:
    statement, comparison = asked.statement, asked.statement.comparison
    target = bound.get(statement.object or "") if statement.object in asked.terms else None
    measurer = Measurer(knowledge, asked, meaning, target)
    if comparison and comparison.order in ("most", "least"):
        return superlatives.judge(knowledge, measurer, subject, asked)
    if comparison:
        other = bound.get(comparison.than or "")
        found = comparisons.judge(measurer, subject, other, comparison) if other else _NOT_FOUND
        undated_past = asked.when.past and not asked.when.period and statement.measure == "value"
        if undated_past and found.verdict == "refuted" and any(map(terms.replaceable, found.against)):
            return found.left_open("It may have been so at an earlier time.")
        return found
    if statement.measure == "time":
        return Judged(reason="A time is given as `at`, `start` or `end`, or is compared with another.")
    if statement.measure != "value" or asked.is_age_now:
        return amounts.judge(knowledge, measurer, subject, asked, statement.amount or name_of(statement.object))
    return amounts.position(knowledge, measurer.stated(subject), asked) if target or asked.noun else Judged()


def _affirmed(knowledge: Knowledge, asked: Asked, bound: Bound) -> Judged:
    statement = asked.statement
    if any(term in bound and not bound[term] for term in asked.terms):
        return _NOT_FOUND
    subject, value = bound.get(statement.subject), bound.get(statement.object or "")
    if not asked.meanings:
        answer = kinds.by_answer(knowledge, subject, statement.relation, asked.when) if subject else Judged()
        unknown = Judged(reason=f"No relation is known as “{statement.relation}”.")
        return unknown if statement.object or answer.verdict == "unknown" else answer
    if asked.is_measured:
        each = [_measured(knowledge, subject, asked, meaning, bound) for meaning in asked.meanings] if subject else []
        return best(each) if each else _NOT_FOUND
    if subject and asked.noun:
        return _is_a(knowledge, subject, asked)
    if subject and value:
        return facts_between.judge(knowledge, subject, value, asked)
    if subject:
        return _has_some(knowledge, subject, list(asked.meanings), asked)
    if value and not asked.noun:
        return _has_some(knowledge, value, [meaning.reversed() for meaning in asked.meanings], asked)
    return _NOT_FOUND


def judge(knowledge: Knowledge, asked: Asked, bound: Bound) -> Judged:
    """A variable that is not in `bound` stands for anything at all."""
    found = _affirmed(knowledge, asked, bound)
    return found.denied() if asked.statement.negated else found
