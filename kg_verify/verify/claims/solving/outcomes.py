"""A statement's verdict for one choice of what its terms stand for."""

from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.language.statements import Term
from kg_verify.link.entities import Referent
from kg_verify.model import ClaimVerdict
from kg_verify.verify.claims.solving.graph_questions import Asked, Bound
from kg_verify.verify.claims.solving.judged import Judged


class Outcome(NamedTuple):
    asked: Asked
    judged: Judged
    bound: Bound
    # The entities that one of its names may mean, if there are several.
    candidates: tuple[Referent, ...] = ()
    # Its variables that stand for one of several things, of none of which it is borne out.
    arbitrary: tuple[Term, ...] = ()

    @property
    def affirmed(self) -> ClaimVerdict:
        """For a denial, the verdict on what it denies."""
        return (self.judged.denied() if self.asked.statement.negated else self.judged).verdict

    def left_open(self, reason: str) -> "Outcome":
        return self._replace(judged=self.judged.left_open(reason))


def count(outcomes: Iterable[Outcome], verdict: ClaimVerdict) -> int:
    return sum(outcome.judged.verdict == verdict for outcome in outcomes)


def fit(outcomes: Iterable[Outcome]) -> int:
    """How many of the descriptions hold."""
    return count((one for one in outcomes if one.asked.statement.identifies), "supported")
