"""Finds what the names and variables stand for, so that the graph bears out as many of the statements as it can."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kg_verify.language.statements import Term, is_variable
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.parts import UNCLEAR_DENIAL
from kg_verify.verify.claims.solving import judging, name_meanings, namesakes, variable_options
from kg_verify.verify.claims.solving.graph_questions import Asked, Bound
from kg_verify.verify.claims.solving.judged import Judged, borne_out
from kg_verify.verify.claims.solving.outcomes import Outcome, count, fit

_MOST_CANDIDATES = 12
# Among more things that fit a statement, only a joined query can find the one that is meant.
_MOST_OPTIONS = 60
# How many verdicts are tried for the statements that are said together.
_BUDGET = 600
# So many more are then given to the choices that have been made.
_RESERVE = 600
# What it counts for to read through all of a property's facts.
_SCAN = 100
_MOST_JOINED = 4
_TOO_MUCH = Judged(reason="Too much has to be looked up for these statements together. Give fewer at a time.")


def _promise(outcomes: list[Outcome]) -> tuple[int, ...]:
    return fit(outcomes), count(outcomes, "supported"), -count(outcomes, "unknown")


class Search:
    """For statements that are said together."""

    def __init__(self, reader: Reader, knowledge: GraphKnowledge, questions: list[Asked]) -> None:
        self._reader, self._knowledge = reader, knowledge
        self._budget = _BUDGET
        self._uses = Counter(term for asked in questions for term in asked.terms)
        self._identified = {term for asked in questions if asked.statement.identifies for term in asked.terms}
        self._typed = {asked.statement.subject for asked in questions if asked.noun}

    def _open(self, asked: Asked, bound: Bound) -> list[Term]:
        """A variable that is used once only says that there is such a thing, and needs no binding."""
        return [term for term in asked.terms if term not in bound and not (is_variable(term) and self._uses[term] == 1)]

    def _outcome(self, asked: Asked, bound: Bound) -> Outcome:
        comparison = asked.statement.comparison
        self._budget -= _SCAN if comparison and comparison.among else 1
        if self._budget < -_RESERVE:
            return Outcome(asked, _TOO_MUCH, bound)
        judged = judging.judge(self._knowledge, asked, bound)
        some = [term for term in asked.terms if is_variable(term) and term in bound and term not in self._identified]
        if asked.statement.negated and judged.verdict != "unknown" and asked.statement.object in some:
            judged = Judged(queries=judged.queries, reason=UNCLEAR_DENIAL)
        return Outcome(asked, judged, bound)

    def _tried(self, tries: Iterator[list[Outcome]], *, of_name: bool = False) -> list[list[Outcome]]:
        """Up to the first that bears everything out. A denial may still be meant of a name's later bearer."""
        each = []
        for outcomes in tries:
            each.append(outcomes)
            go_on = of_name and any(one.asked.statement.negated for one in outcomes)
            if (not go_on and count(outcomes, "supported") == len(outcomes)) or self._budget < 0:
                break
        return each

    def _by_name(self, name: Term, questions: list[Asked], bound: Bound) -> list[Outcome]:
        works, secure = name_meanings.works(self._reader, self._knowledge, name)
        things = works or name_meanings.candidates(self._knowledge, name)
        tries = (self.solve(questions, bound | {name: thing}) for thing in things[:_MOST_CANDIDATES])
        each = self._tried(tries, of_name=True)
        untried: list[namesakes.Tried] = [(thing, []) for thing in things[len(each) :]]
        chosen = namesakes.settled(
            self._knowledge, name, [*zip(things, each, strict=False), *untried], secure=secure or not works
        )
        if len(things) == 1:
            return chosen
        return [
            one._replace(candidates=one.candidates or tuple(things)) if name in one.asked.terms else one
            for one in chosen
        ]

    def _by_statement(self, asked: Asked, variable: Term, rest: list[Asked], bound: Bound) -> list[Outcome]:
        """Solves the rest for each thing that the statement fits. It is empty if there is none."""
        # "The birthplace" is the stated one, but "a country" that one was born in may lie around it.
        onward = not asked.statement.identifies or variable in self._typed
        has_value = any(thing and thing.value for thing in map(bound.get, asked.terms))
        self._budget -= _SCAN if has_value else 1
        if self._budget < -_RESERVE:
            return []
        found = variable_options.of(self._knowledge, asked, variable, bound, onward=onward)
        things = found.by_value()
        if not things:
            return []

        def tries() -> Iterator[list[Outcome]]:
            for thing, votes in things.items():
                chosen = bound | {variable: thing}
                own = Outcome(asked, borne_out(votes)._replace(queries=found.queries), chosen)
                yield [own, *self.solve(rest, chosen)]

        each = self._tried(islice(tries(), _MOST_OPTIONS))
        chosen = max(each, key=_promise)
        rivals = [one for one in each if fit(one) == fit(chosen)]
        all_known = found.whole and len(each) == len(things) and asked.statement.identifies
        if all_known and all(count(one, "refuted") for one in rivals):
            return chosen
        reason = "Something else may be meant, of which it is true."
        chosen = [one.left_open(reason) if one.judged.verdict == "refuted" else one for one in chosen]
        if len(rivals) == 1:
            return chosen
        return [
            one._replace(arbitrary=(*one.arbitrary, variable)) if one.judged.verdict == "unknown" else one
            for one in chosen
        ]

    def _can_bind(self, asked: Asked, bound: Bound) -> bool:
        """Whether the graph can be asked what the statement's one open term is."""
        statement = asked.statement
        plain = statement.measure == "value" and not (
            statement.comparison or statement.negated or asked.noun or asked.is_age_now
        )
        return plain and len(self._open(asked, bound)) == 1 and any(term in bound for term in asked.terms)

    def _by_join(self, usable: list[Asked], questions: list[Asked], bound: Bound) -> list[Outcome]:
        """Where several statements are about one variable, a query finds what fits them all among any number."""
        [variable] = self._open(usable[0], bound)
        joinable = [asked for asked in usable if variable in asked.terms and not asked.statement.position]
        things = variable_options.meeting(self._knowledge, joinable[:_MOST_JOINED], variable, bound)
        for outcomes in self._tried(self.solve(questions, bound | {variable: thing}) for thing in things):
            if count(outcomes, "supported") == len(outcomes):
                return outcomes
        return []

    def _by_variable(self, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """Binds one variable, by the first statement that gives it candidates. Descriptions come first."""
        usable = [asked for asked in questions if self._can_bind(asked, bound)]
        usable.sort(key=lambda asked: (not asked.statement.identifies, asked.statement.subject not in bound))
        if len(usable) > 1 and self._budget > 0 and (found := self._by_join(usable, questions, bound)):
            return found
        for asked in usable:
            [variable] = self._open(asked, bound)
            rest = [other for other in questions if other is not asked]
            if found := self._by_statement(asked, variable, rest, bound):
                return found
            if asked.statement.identifies:
                return self.solve(questions, bound | {variable: None})
        return self.solve(questions, bound | {term: None for asked in questions for term in self._open(asked, bound)})

    def solve(self, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """Judges the statements that have no open term, and then binds a name, or failing that a variable."""
        outcomes = [self._outcome(asked, bound) for asked in questions if not self._open(asked, bound)]
        waiting = [asked for asked in questions if self._open(asked, bound)]
        if not waiting:
            return outcomes
        names = [term for asked in waiting for term in self._open(asked, bound) if not is_variable(term)]
        return outcomes + (self._by_name(names[0], waiting, bound) if names else self._by_variable(waiting, bound))
