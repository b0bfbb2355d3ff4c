"""The things that a variable may stand for, by one statement about it."""

from collections.abc import Collection, Iterator

from pyoxigraph import NamedNode

from kg_verify.language.statements import Term
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities
from kg_verify.resolve import timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.record_votes import MOST_VALUES, RECORD
from kg_verify.resolve.stated import single
from kg_verify.resolve.terms import Votes
from kg_verify.store import facts
from kg_verify.verify.claims.solving import amounts, held_values, offices, patterns, sexes, successions
from kg_verify.verify.claims.solving.graph_questions import Asked, Bound, Meaning
from kg_verify.verify.claims.solving.held_values import HeldValues
from kg_verify.verify.claims.solving.patterns import Hop

_MOST_WITH_VALUE = 200
_MOST_MEETING = 12


def _with_value(knowledge: Knowledge, value: Referent, meaning: Meaning, asked: Asked) -> HeldValues:
    """What has a number or a date as its value. No index has those, so the property's facts are read through."""
    votes: Votes = []
    whole = True
    for iri, uses in knowledge.lexicon.uses(meaning.relation.name).items() if value.value and meaning.swapped else ():
        cells = knowledge.store.column(iri)
        whole = whole and len(cells) < facts.MOST_OF_PROPERTY
        for fact in cells:
            known = quantities.parse(fact.object) if fact.literal else None
            if known and value.value and sameness.same_value(value.value, known, meaning.relation):
                votes.append(knowledge.vote(fact, knowledge.end(fact, backward=True), uses[0].relation))
            if len(votes) == _MOST_WITH_VALUE:
                return HeldValues(timing.sift(votes, asked.when, swapped=True).holding, False, ())
    return HeldValues(timing.sift(votes, asked.when, swapped=True).holding, whole, ())


def _of_sex(knowledge: Knowledge, start: Referent, meaning: Meaning, asked: Asked) -> Votes:
    """By the wider relation. A description also fits someone whose sex is not known."""
    relation, swapped = meaning
    either = Meaning(sexes.wider(knowledge.lexicon, relation), swapped)
    fitting = {relation.sex, ""} if asked.statement.identifies else {relation.sex}
    votes = held_values.of(knowledge, start, [either], asked.when).votes
    return [vote for vote in votes if sexes.of(knowledge, start if swapped else vote.value)[0] in fitting]


def _seated(votes: Votes, position: int) -> Iterator[Votes]:
    """Each record's author in that place. Only records keep their authors in order."""
    by_record: dict[str, Votes] = {}
    for vote in votes:
        if vote.witness.document.genre == RECORD:
            by_record.setdefault(vote.witness.document.iri, []).append(vote)
    for listed in by_record.values():
        if position > 0:
            yield listed[position - 1 : position]
        elif -len(listed) <= position < 0 and len(listed) < MOST_VALUES:
            yield [listed[position]]


def _in_position(knowledge: Knowledge, start: Referent, meanings: list[Meaning], asked: Asked) -> HeldValues:
    position = asked.statement.position or 0
    votes: Votes = []
    for relation, swapped in meanings:
        stated = knowledge.gather(start, relation.name, swapped).votes
        if relation.name == "author" and not swapped:
            votes += [vote for seated in _seated(stated, position) for vote in seated]
        else:
            stated = stated + offices.holders(knowledge, start, Meaning(relation, swapped))
            votes += [vote for vote in stated if amounts.position(knowledge, [vote], asked).verdict == "supported"]
    return HeldValues(votes, True, ())


def _hop(knowledge: Knowledge, asked: Asked, variable: Term, name: str) -> Hop | None:
    """For the way round that most of the relation's properties run."""
    sides = {side for relation, swapped in asked.meanings for side in knowledge.store.sides(relation.name, swapped)}
    inward = sum(backward for _, backward in sides) > len(sides) / 2
    properties = [iri for iri, backward in sides if backward == inward]
    is_subject = (asked.statement.subject == variable) != inward
    if not properties:
        return None
    return Hop("thing", properties, name) if is_subject else Hop(name, properties, "thing")


def meeting(knowledge: Knowledge, questions: list[Asked], variable: Term, bound: Bound) -> list[Referent]:
    """What all the statements are stated of, by one query that joins them. Each has one other term, which is bound."""
    hops: list[Hop] = []
    given: dict[str, Collection[str]] = {}
    for asked in questions:
        [other] = (bound[term] for term in asked.terms if term != variable)
        name = f"given{len(hops)}"
        if other and other.iris and (hop := _hop(knowledge, asked, variable, name)):
            hops.append(hop)
            given[name] = other.iris
    if len(hops) < 2:
        return []
    rows = knowledge.store.store.query(patterns.query(hops, given))
    # A remote store's rows have no names. The first columns are those of the first hop.
    column = hops[0].index("thing")
    iris = {row[column].value for row in rows if isinstance(row[column], NamedNode)}
    return list(map(knowledge.linker.entity, sorted(iris)[:_MOST_MEETING]))


def of(knowledge: Knowledge, asked: Asked, variable: Term, bound: Bound, *, onward: bool) -> HeldValues:
    """With `onward`, also what follows from the stated values, such as the country around a town."""
    statement = asked.statement
    backward = statement.subject == variable
    start = bound.get((statement.object if backward else statement.subject) or "")
    meanings = [meaning.reversed() if backward else meaning for meaning in asked.meanings]
    if not start:
        return HeldValues([], False, ())
    if statement.position:
        return _in_position(knowledge, start, meanings, asked)
    if start.value:
        each = [_with_value(knowledge, start, meaning, asked) for meaning in meanings]
        return HeldValues([vote for one in each for vote in one.votes], all(one.whole for one in each), ())
    found = held_values.of(knowledge, start, meanings, asked.when, onward=onward)
    if not found.votes:
        in_office = [vote for meaning in meanings for vote in offices.holders(knowledge, start, meaning)]
        next_to = [vote for meaning in meanings for vote in successions.neighbours(knowledge, start, meaning)]
        found = found._replace(votes=timing.sift(in_office, asked.when, swapped=True).holding + next_to)
    sexed = [meaning for meaning in meanings if meaning.relation.sex]
    # A stated mother is the mother. A stated daughter may have sisters who are only stated as children.
    wider = [vote for meaning in sexed for vote in _of_sex(knowledge, start, meaning, asked)]
    known = {vote.value for vote in found.votes}
    if known and all(single(meaning.relation) and not meaning.swapped for meaning in sexed):
        return found
    return found._replace(votes=found.votes + [vote for vote in wider if vote.value not in known])
