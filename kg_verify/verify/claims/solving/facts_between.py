"""The verdict on a statement that relates two things."""

from kg_verify.language.statements import is_variable, name_of
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve import terms, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.timing import PRESENT
from kg_verify.verify.claims.solving import (
    continents,
    name_meanings,
    offices,
    omissions,
    other_times,
    sexes,
    successions,
    table_shapes,
)
from kg_verify.verify.claims.solving.graph_questions import Asked, Meaning
from kg_verify.verify.claims.solving.judged import Judged, best, borne_out, contradicted
from kg_verify.verify.claims.solving.relation_verdict import RelationJudge

_ONE_ENTITY = Judged("supported", reason="Both are names of one entity.")


def stated(knowledge: Knowledge, subject: Referent, meaning: Meaning, value: Referent) -> Votes:
    """The statements, of any time, of this very fact."""
    relation, swapped = meaning
    start, goal = (value, subject) if swapped else (subject, value)
    if relation.sex:
        relation = sexes.wider(knowledge.lexicon, relation)
    votes = knowledge.gather(start, relation.name).votes
    same = [vote for vote in votes if sameness.matches(goal, vote.value, relation)]
    return same + offices.held(knowledge, subject, meaning, value)


def _by_time(knowledge: Knowledge, start: Referent, meaning: Meaning, goal: Referent, asked: Asked) -> Judged:
    period, relation = asked.when.period, meaning.relation
    if not period:
        return Judged()
    own = knowledge.gather(start, relation.name).votes
    same = stated(knowledge, start, meaning, goal)
    # A value that is known only by its id may be the claimed one, unless its document has that under another id.
    naming = {vote.witness.document.iri for vote in same if vote.value.identified}
    dated = [vote for vote in own if terms.has_time(vote) and vote.witness.document.iri not in naming]
    perhaps = [vote for vote in dated if sameness.matches(goal, vote.value, relation) is None]
    if other_times.may_fit(perhaps, period):
        return Judged()
    if relation.name == "population" and period.at and goal.value:
        return other_times.by_count_in_year(own, goal.value, period)
    if relation.name == "award" and period.at and not same:
        return other_times.by_other_winners(knowledge, own, goal, period)
    return other_times.judge(knowledge, same, period)


def _by_column(knowledge: Knowledge, goal: Referent, found: Judged, written: str) -> Judged:
    """`found` has what the graph gives instead."""
    if found.reason or goal.value or not written or written.startswith("?"):
        return Judged()
    against = [vote for vote in found.beside if table_shapes.rules_out(knowledge.store, vote, goal, written)]
    if len(against) < len(found.beside):
        return Judged()
    return contradicted(against, "The table has one value for each of its rows." if against else "")


def _one_way(knowledge: Knowledge, start: Referent, meaning: Meaning, goal: Referent, asked: Asked) -> Judged:
    """Whether `start` has the relation with the value `goal`, whichever way round the statement has them."""
    judge, relation, statement = RelationJudge(knowledge), meaning.relation, asked.statement
    found = judge.judge(start, relation, goal, asked.when)
    if not start.iris:  # The graph may have it only as text.
        return best([found, judge.reverse(goal, relation, start, asked.when)])
    if found.verdict != "unknown" or found.backing:
        return found
    if relation.sex:
        either = Meaning(sexes.wider(knowledge.lexicon, relation), meaning.swapped)
        wider = _one_way(knowledge, start, either, goal, asked)
        return best([sexes.narrowed(knowledge, wider, goal, relation.sex, presumed=statement.identifies), found])
    forward = Meaning(relation, False)
    in_office = timing.sift(offices.held(knowledge, start, forward, goal), asked.when).holding
    each = [found, borne_out(in_office), _by_time(knowledge, start, forward, goal, asked)]
    if relation.name == "successor":
        each.append(successions.judge(knowledge, start, goal, asked.when))
    written = name_of(statement.subject if meaning.swapped else statement.object)
    if asked.when == PRESENT:
        each += [_by_column(knowledge, goal, found, written), continents.judge(knowledge, start, relation, goal)]
    omitted = Judged() if found.reason else omissions.judge(knowledge, start, relation, goal, asked.when)
    if omitted.verdict == "refuted" and (is_variable(written) or not name_meanings.is_guess(knowledge, written, goal)):
        each.append(omitted)
    return best(each)


def judge(knowledge: Knowledge, subject: Referent, value: Referent, asked: Asked) -> Judged:
    """By whichever of the relation's meanings the graph says most for."""
    each = []
    for meaning in asked.meanings:
        start, goal = (value, subject) if meaning.swapped else (subject, value)
        each.append(_one_way(knowledge, start, meaning, goal, asked))
    found = best(each)
    if found.verdict != "supported" and asked.means("name") and subject.iris & value.iris and not asked.when.period:
        return _ONE_ENTITY
    return found
