"""The queries that give a verdict's evidence, with its documents."""

from collections.abc import Collection

from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.resolve.record_votes import RECORD
from kg_verify.resolve.terms import Votes
from kg_verify.store import facts, queries
from kg_verify.store.facts import Fact
from kg_verify.verify.claims.solving import patterns
from kg_verify.verify.claims.solving.outcomes import Outcome
from kg_verify.verify.claims.solving.patterns import Hop


def _facts(votes: Votes) -> list[Fact]:
    """Records are stored in another form, and have queries of their own."""
    steps = (step for vote in votes for step in (vote, *vote.witness.onward))
    return [step.witness.fact for step in steps if step.witness.document.genre != RECORD]


def of_votes(votes: Votes) -> list[str]:
    found = _facts(votes)
    ends = {"subject": {fact.subject for fact in found}, "property": {fact.property for fact in found}}
    if not found:
        return []
    return [queries.text("facts-from", **{name: facts.nodes(iris) for name, iris in ends.items()})]


def groups(outcomes: list[Outcome]) -> list[list[Outcome]]:
    """Those that share variables are together."""
    found: list[tuple[set[Term], list[Outcome]]] = []
    for outcome in outcomes:
        variables, members = set(filter(is_variable, outcome.asked.terms)), [outcome]
        for other in [group for group in found if group[0] & variables]:
            found.remove(other)
            variables, members = variables | other[0], other[1] + members
        found.append((variables, members))
    return [members for _, members in found]


class _Path:
    """The hops of a group's evidence. What a name stands for is given, and the rest is left for the query to find."""

    def __init__(self, outcomes: list[Outcome]) -> None:
        self._bound = {term: one.bound.get(term) for one in outcomes for term in one.asked.terms}
        self._names: dict[str, str] = {}
        self.hops: list[Hop] = []
        self.given: dict[str, Collection[str]] = {}

    def _end(self, iri: str) -> str:
        if iri not in self._names:
            term = next((term for term, thing in self._bound.items() if thing and iri in thing.iris), None)
            name = self._names[iri] = f"{patterns.variable(name_of(term) or 'value')}_{len(self._names) + 1}"
            # Where two documents have different IRIs for one thing, the second is given, as the linker joined them.
            thing = self._bound.get(term or "")
            is_twin = thing is not None and len(thing.iris & self._names.keys()) > 1
            if term and (is_twin or not is_variable(term)):
                self.given[name] = [iri]
        return self._names[iri]

    def add(self, fact: Fact) -> None:
        reached = fact.subject in self._names or (not fact.literal and fact.object in self._names)
        subject = self._end(fact.subject)
        value = f"literal_{len(self.hops) + 1}" if fact.literal else self._end(fact.object)
        if not (reached or subject in self.given or value in self.given):
            self.given[subject] = [fact.subject]
        self.hops.append(Hop(subject, [fact.property], value))


def joined(outcomes: list[Outcome]) -> list[str]:
    """The one query for a group's chain, with the places around a place as further hops. One hop needs none."""
    leading = [vote for one in outcomes for vote in (*one.judged.backing, *one.judged.against)[:1]]
    chain = list(dict.fromkeys(_facts(leading)))
    if len(chain) < 2:
        return []
    path = _Path(outcomes)
    for fact in chain:
        path.add(fact)
    return [patterns.query(path.hops, path.given)]
