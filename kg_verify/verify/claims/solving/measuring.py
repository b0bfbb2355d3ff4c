"""The figures that a statement's measure is about."""

from kg_verify.language.statements import is_variable, name_of
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve import terms, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.timing import PRESENT
from kg_verify.resolve.votes import Vote
from kg_verify.store.authority import TO_VERIFY
from kg_verify.verify.claims.solving import counts, facts_between, figures, held_values, kinds, sexes
from kg_verify.verify.claims.solving.figures import Figure
from kg_verify.verify.claims.solving.graph_questions import Asked, Meaning


def _may_have_left(vote: Vote[Stated]) -> bool:
    """A list of members without times has the former ones too, unless it is said to be complete."""
    witness = vote.witness
    is_listed = witness.document.complete or witness.listed_in_full
    return witness.relation.name == "membership" and not (is_listed or terms.has_time(vote))


class Measurer:
    """For one meaning of a statement's relation. `target` is what its object stands for, if it has one."""

    def __init__(self, knowledge: Knowledge, asked: Asked, meaning: Meaning, target: Referent | None) -> None:
        self._knowledge, self._asked, self._meaning, self._target = knowledge, asked, meaning, target

    def stated(self, thing: Referent) -> Votes:
        """The credible statements, of any time, with the values that the object names: "Tide Prize" for any of them."""
        knowledge, asked, (relation, swapped) = self._knowledge, self._asked, self._meaning
        if asked.noun:
            found = kinds.stated(knowledge, thing, asked.noun)
        elif not self._target:
            found = knowledge.gather(thing, relation.name, swapped).votes
        else:
            found = facts_between.stated(knowledge, thing, self._meaning, self._target)
            if not is_variable(asked.statement.object):
                words = sameness.words(name_of(asked.statement.object))
                every = knowledge.gather(thing, relation.name, swapped).votes
                found += [vote for vote in every if words < sameness.words(vote.value.name) and vote not in found]
        return [vote for vote in found if vote.authority >= TO_VERIFY]

    def _counts(self, thing: Referent) -> list[Figure]:
        knowledge, asked, (relation, swapped) = self._knowledge, self._asked, self._meaning
        by_term = bool(self._target or asked.noun) or relation.name in ("office", "award")
        if relation.range == "Number":
            return figures.of_values(knowledge, thing, self._meaning, asked.when)
        if relation.sex and not swapped:
            either = Meaning(sexes.wider(knowledge.lexicon, relation), False)
            votes = held_values.of(knowledge, thing, [either], asked.when).votes
            fitting = [vote for vote in votes if sexes.of(knowledge, vote.value)[0] == relation.sex]
            all_known = all(sexes.of(knowledge, vote.value)[0] for vote in votes)
            return counts.figures(knowledge, fitting, by_term=False, cut=not all_known)
        votes = timing.sift(self.stated(thing), asked.when, swapped=swapped).holding
        if asked.when == PRESENT and any(map(_may_have_left, votes)):
            return []
        cut = knowledge.gather(thing, relation.name, swapped).cut
        return counts.figures(knowledge, votes, by_term=by_term, cut=cut)

    def _dates(self, thing: Referent, relation: str) -> list[Figure]:
        meaning = Meaning(self._knowledge.lexicon.relation(relation), False)
        return figures.of_values(self._knowledge, thing, meaning, PRESENT)

    def _times(self, thing: Referent) -> list[Figure]:
        if self._meaning.relation.range == "Date":
            return self._dates(thing, self._meaning.relation.name)
        stated = self.stated(thing)
        # Without an object, the time of one value need not be that of the one that is meant.
        return figures.of_starts(stated) if self._target or len({vote.value for vote in stated}) == 1 else []

    def _ages(self, thing: Referent) -> list[Figure]:
        births = self._dates(thing, "birth-date") or self._dates(thing, "founding-date")
        statement = self._asked.statement
        if not self._asked.is_age_now:
            events = self._times(thing)
        elif statement.at:
            events = list(filter(None, [figures.of_date(statement.at, [])]))
        else:
            alive = statement.tense == "present" and not self._dates(thing, "death-date")
            events = [figures.today()] if alive else []
        return [figures.between(birth, event) for birth in births for event in events]

    def figures(self, thing: Referent) -> list[Figure]:
        measure = self._asked.statement.measure
        if measure == "age" or self._asked.is_age_now:
            return self._ages(thing)
        if measure == "count":
            return self._counts(thing)
        if measure == "time":
            return self._times(thing)
        if measure == "duration":
            return figures.of_durations(self.stated(thing))[0]
        return figures.of_values(self._knowledge, thing, self._meaning, self._asked.when)
