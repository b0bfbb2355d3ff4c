"""Finds what the names and variables stand for, so that the graph bears out as many of the statements as it can."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.link.entities import Referent
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.verify.claims.parts import OTHER_TIME
from kg_verify.verify.claims.solving import judging, naming, options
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


def _is_false_denial(outcome: Outcome) -> bool:
    return outcome.asked.statement.negated and outcome.judged.verdict == "refuted"


def _undecided(outcomes: list[Outcome], term: Term, reason: str) -> list[Outcome]:
    """Withdraws the refutations that rest on one choice for a term."""
    return [
        one._replace(judged=one.judged.left_open(reason))
        if one.judged.verdict == "refuted" and (is_variable(term) or term in one.asked.terms)
        else one
        for one in outcomes
    ]


def _if_secure(outcomes: list[Outcome], name: Term) -> list[Outcome]:
    """Nothing is held against a subject that was only guessed from a similar name."""
    for outcome in outcomes:
        statement, thing = outcome.asked.statement, outcome.bound.get(name)
        is_subject = name in outcome.asked.terms and (name != statement.object or is_variable(statement.subject))
        if is_subject and thing and naming.is_guess(name_of(name), thing):
            reason = f"The graph has no “{name_of(name)}”, only “{thing.name}”."
            return [_without_accusation(one, reason) for one in outcomes]
    return outcomes


def _without_accusation(outcome: Outcome, reason: str) -> Outcome:
    """A denial is supported by the refutation of what it denies."""
    accusing = "supported" if outcome.asked.statement.negated else ""
    if outcome.judged.verdict in ("refuted", accusing):
        return outcome._replace(judged=outcome.judged.left_open(reason))
    return outcome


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
        """Up to the first that bears everything out. A denial may still be false of a later one."""
        each = []
        for outcomes in tries:
            each.append(outcomes)
            affirmed = not any(one.asked.statement.negated for one in outcomes)
            if (affirmed and _count(outcomes, "supported") == len(outcomes)) or self._budget < 0:
                break
        return each

    def _is_passed_over(self, name: Term, meant: Referent, other: Referent, outcomes: list[Outcome]) -> bool:
        """Whether a namesake is too unlikely to stand in the way of a refutation."""
        undecided = [one.judged for one in outcomes if one.judged.verdict == "unknown"]
        shown = [vote.witness.fact for judged in undecided for vote in judged.beside + judged.backing + judged.against]
        if any(not other.iris.isdisjoint((fact.subject, fact.object)) for fact in shown):
            return False
        return naming.overshadows(self._knowledge, name_of(name), meant, other)

    def _settled(self, name: Term, things: list[Referent], each: list[list[Outcome]]) -> list[Outcome]:
        """`each` has the outcomes for as many of the things as were tried."""
        for outcomes in each:
            # "Did not study at Oxford" is false of someone who studied at anything that is called so.
            own = [one for one in outcomes if name in one.asked.terms]
            if all(_is_false_denial(one) and one.asked.statement.subject != name for one in own):
                return outcomes
        meant, chosen = max(zip(things, each, strict=False), key=lambda pair: _promise(pair[1]))
        reason = f"“{name_of(name)}” may be something else, of which it is true."
        denial_holds = any(one.asked.statement.negated and one.judged.verdict == "supported" for one in chosen)
        if denial_holds and chosen is not each[0] and any(map(_is_false_denial, each[0])):
            return _undecided(each[0], name, reason)
        if not _count(chosen, "refuted"):
            return chosen
        for other, outcomes in zip(things, each, strict=False):
            as_likely = _count(outcomes, "supported") == _count(chosen, "supported")
            if as_likely and not _count(outcomes, "refuted") and not self._is_passed_over(name, meant, other, outcomes):
                return _undecided(chosen, name, reason)
        untried = things[len(each) :]
        if all(naming.overshadows(self._knowledge, name_of(name), meant, other) for other in untried):
            return chosen
        return _undecided(chosen, name, reason)

    def _by_name(self, name: Term, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """The rest of what is said settles a name. It refutes only if it does so for each bearer that is as likely."""
        things = naming.candidates(self._knowledge, name)
        if len(things) == 1:
            return _if_secure(self.solve(questions, bound | {name: things[0]}), name)
        each = self._tried(self.solve(questions, bound | {name: thing}) for thing in things[:_MOST_CANDIDATES])
        chosen = _if_secure(self._settled(name, things, each), name)
        return [
            one._replace(candidates=one.candidates or tuple(things)) if name in one.asked.terms else one
            for one in chosen
        ]

    def _by_statement(self, asked: Asked, variable: Term, rest: list[Asked], bound: Bound) -> list[Outcome]:
        """Solves the rest for each thing that the statement fits. It is empty if there is none."""
        # "The birthplace" is the stated one, but "a country" that one was born in may lie around it.
        onward = not asked.statement.identifies or variable in self._typed
        found = options.of(self._knowledge, asked, variable, bound, onward=onward)
        things = found.by_value()
        if not things:
            return []
        self._budget -= 1

        def tries() -> Iterator[list[Outcome]]:
            for thing, votes in things.items():
                chosen = bound | {variable: thing}
                own = Outcome(asked, borne_out(votes)._replace(queries=found.queries), chosen)
                yield [own, *self.solve(rest, chosen)]

        each = self._tried(tries())
        chosen = max(each, key=_promise)
        rivals = [one for one in each if _fit(one) == _fit(chosen)]
        all_known = found.whole and len(each) == len(things) and asked.statement.identifies
        if all_known and all(_count(one, "refuted") for one in rivals):
            return chosen
        return _undecided(chosen, variable, "Something else may be meant, of which it is true.")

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
        things = options.meeting(self._knowledge, joinable, variable, bound)
        for outcomes in self._tried(self.solve(questions, bound | {variable: thing}) for thing in things):
            if _count(outcomes, "supported") == len(outcomes):
                return outcomes
        return []

    def _by_variable(self, questions: list[Asked], bound: Bound) -> list[Outcome]:
        """Binds one variable, by the first statement that gives it candidates. Descriptions come first."""
        usable = [asked for asked in questions if self._can_bind(asked, bound)]
        usable.sort(key=lambda asked: (not asked.statement.identifies, asked.statement.subject not in bound))
        if len(usable) > 1 and (found := self._by_join(usable, questions, bound)):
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
