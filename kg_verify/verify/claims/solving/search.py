"""Finds what the names and variables stand for, so that the graph bears out as many of the statements as it can."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.link.entities import Referent
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.verify.claims.parts import OTHER_TIME
from kg_verify.verify.claims.solving import judging, naming, values
from kg_verify.verify.claims.solving.asking import Asked, Bound
from kg_verify.verify.claims.solving.judged import Judged, borne_out

_MOST_CANDIDATES = 12
# How many verdicts are tried for the statements that are said together.
_BUDGET = 600
UNCLEAR_DENIAL = "It is not clear what is denied."


class Outcome(NamedTuple):
    asked: Asked
    judged: Judged
    bound: Bound
    # The entities that one of its names may mean, if there are several.
    candidates: tuple[Referent, ...] = ()


def _count(outcomes: Iterable[Outcome], verdict: str) -> int:
    return sum(outcome.judged.verdict == verdict for outcome in outcomes)


def _fit(outcomes: list[Outcome]) -> int:
    """How many of the descriptions hold."""
    return _count((one for one in outcomes if one.asked.statement.identifies), "supported")


def _promise(outcomes: list[Outcome]) -> tuple[int, ...]:
    """Of two namesakes that nothing is decided of, the one who had the value at another time is meant."""
    at_other_times = sum(outcome.judged.reason == OTHER_TIME for outcome in outcomes)
    return _fit(outcomes), _count(outcomes, "supported"), -_count(outcomes, "unknown"), at_other_times


def _undecided(outcomes: list[Outcome], term: Term, reason: str) -> list[Outcome]:
    """Withdraws the refutations that rest on one choice for a term."""
    return [
        one._replace(judged=one.judged.left_open(reason))
        if one.judged.verdict == "refuted" and (is_variable(term) or term in one.asked.terms)
        else one
        for one in outcomes
    ]


class Search:
    """For statements that are said together."""

    def __init__(self, knowledge: Knowledge, questions: list[Asked]) -> None:
        self._knowledge = knowledge
        self._budget = _BUDGET
        self._uses = Counter(term for asked in questions for term in asked.terms)
        self._identified = {term for asked in questions if asked.statement.identifies for term in asked.terms}
        self._typed = {asked.statement.subject for asked in questions if asked.noun}

    def _open(self, asked: Asked, bound: Bound) -> list[Term]:
        """A variable that is used once only says that there is such a thing, and needs no binding."""
        return [term for term in asked.terms if term not in bound and not (is_variable(term) and self._uses[term] == 1)]

    def _outcome(self, asked: Asked, bound: Bound) -> Outcome:
        self._budget -= 1
        judged = judging.judge(self._knowledge, asked, bound)
        some = [term for term in asked.terms if is_variable(term) and term in bound and term not in self._identified]
        if asked.statement.negated and judged.verdict != "unknown" and asked.statement.object in some:
            judged = Judged(queries=judged.queries, reason=UNCLEAR_DENIAL)
        return Outcome(asked, judged, bound)

    def _tried(self, tries: Iterator[list[Outcome]]) -> list[list[Outcome]]:
        """Up to the first that bears everything out."""
        each = []
        for outcomes in tries:
            each.append(outcomes)
            if _count(outcomes, "supported") == len(outcomes) or self._budget < 0:
                break
        return each

    def _by_name(self, name: Term, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """The rest of what is said settles a name. It refutes only if it does so for each bearer that is as likely."""
        things = naming.candidates(self._knowledge, name)
        if len(things) == 1:
            return self.solve(questions, bound | {name: things[0]})
        each = self._tried(self.solve(questions, bound | {name: thing}) for thing in things[:_MOST_CANDIDATES])
        chosen = max(each, key=_promise)
        rivals = [one for one in each if _count(one, "supported") == _count(chosen, "supported")]
        if len(each) < len(things) or not all(_count(one, "refuted") for one in rivals):
            chosen = _undecided(chosen, name, f"“{name_of(name)}” may be something else, of which it is true.")
        return [
            one._replace(candidates=one.candidates or tuple(things)) if name in one.asked.terms else one
            for one in chosen
        ]

    def _options(self, asked: Asked, variable: Term, bound: Bound) -> values.Found:
        statement = asked.statement
        backward = statement.subject == variable
        start = bound.get((statement.object if backward else statement.subject) or "")
        if not start:
            return values.Found([], False, ())
        meanings = [meaning.reversed() if backward else meaning for meaning in asked.meanings]
        # "The birthplace" is the stated one, but "a country" that one was born in may lie around it.
        onward = not statement.identifies or variable in self._typed
        return values.of(self._knowledge, start, meanings, asked.when, onward=onward)

    def _by_statement(self, asked: Asked, variable: Term, rest: list[Asked], bound: Bound) -> list[Outcome]:
        """Solves the rest for each thing that the statement fits. It is empty if there is none."""
        found = self._options(asked, variable, bound)
        options = found.by_value()
        if not options:
            return []
        self._budget -= 1

        def tries() -> Iterator[list[Outcome]]:
            for thing, votes in options.items():
                chosen = bound | {variable: thing}
                own = Outcome(asked, borne_out(votes)._replace(queries=found.queries), chosen)
                yield [own, *self.solve(rest, chosen)]

        each = self._tried(tries())
        chosen = max(each, key=_promise)
        rivals = [one for one in each if _fit(one) == _fit(chosen)]
        all_known = found.whole and len(each) == len(options) and asked.statement.identifies
        if all_known and all(_count(one, "refuted") for one in rivals):
            return chosen
        return _undecided(chosen, variable, "Something else may be meant, of which it is true.")

    def _can_bind(self, asked: Asked, bound: Bound) -> bool:
        """Whether the graph can be asked what the statement's one open term is."""
        statement = asked.statement
        plain = statement.measure == "value" and not (statement.comparison or statement.negated or asked.noun)
        return plain and len(self._open(asked, bound)) == 1 and any(term in bound for term in asked.terms)

    def _by_variable(self, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """Binds one variable, by the first statement that gives it candidates. Descriptions come first."""
        usable = [asked for asked in questions if self._can_bind(asked, bound)]
        usable.sort(key=lambda asked: (not asked.statement.identifies, asked.statement.subject not in bound))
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
