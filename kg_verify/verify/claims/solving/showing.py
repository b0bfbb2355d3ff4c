"""An outcome as the part of a claim that a caller gets."""

from collections.abc import Iterable

from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.model import ClaimPart, Stance
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.verify.claims import fact_evidence
from kg_verify.verify.claims.parts import UNDECIDED
from kg_verify.verify.claims.solving import evidence_queries, joins
from kg_verify.verify.claims.solving.outcomes import Outcome

_MOST_SHOWN = 10


def _name(outcome: Outcome, term: Term | None) -> str:
    thing = outcome.bound.get(term) if term and term not in outcome.arbitrary else None
    if thing:
        return thing.name
    return "something" if is_variable(term) or not term else name_of(term)


def _object(outcome: Outcome) -> str:
    """With the amount, the position or the comparison that is claimed."""
    statement, comparison = outcome.asked.statement, outcome.asked.statement.comparison
    words = [outcome.asked.noun or _name(outcome, statement.object)] if statement.object else []
    if statement.measure != "value":
        words.append(f"{statement.measure} {statement.amount}".strip())
    if statement.position:
        words.append(f"number {statement.position}")
    if comparison and comparison.than:
        link = "as" if comparison.order == "same" else "than"
        words.append(f"{comparison.by} {comparison.order} {link} {_name(outcome, comparison.than)}".strip())
    elif comparison:
        words.append(
            f"{comparison.order} of any {comparison.among} {comparison.within and 'in'} {comparison.within}".strip()
        )
    return ", ".join(words) or "something"


def _is_asserted(vote: Vote[Stated]) -> bool:
    return not vote.witness.sentence or vote.witness.sentence.modality == "stated"


def _reason(outcome: Outcome) -> str:
    judged, subject = outcome.judged, outcome.asked.statement.subject
    if judged.reason or judged.verdict != "unknown":
        return judged.reason
    thing = outcome.bound.get(subject)
    if thing and not thing.iris and not is_variable(subject):
        return f"The graph has nothing called “{name_of(subject)}”."
    if not all(map(_is_asserted, judged.beside)):
        return "A source only suggests or reports it."
    if not judged.beside:
        return "The graph does not say."
    return "The graph has other values, which do not rule this one out unless they are loaded with --complete-for."


def _expected(outcome: Outcome) -> str | None:
    judged = outcome.judged
    is_arbitrary = any(term in outcome.arbitrary for term in outcome.asked.terms)
    if outcome.asked.statement.negated or judged.verdict == "supported" or is_arbitrary:
        return None
    if judged.expected is not None:
        return judged.expected or None
    return next((vote.value.name for vote in judged.against if _is_asserted(vote)), None)


def part(knowledge: Knowledge, outcome: Outcome, joined: list[str]) -> ClaimPart:
    """`joined` has the query for the chain that it is a part of."""
    asked, judged, statement = outcome.asked, outcome.judged, outcome.asked.statement
    related = list(judged.beside)
    if judged.verdict != "unknown":
        # The claimed value's own term shows why it does not count.
        related = [vote for vote in related if judged.reason and terms.has_time(vote)]
    sides: list[tuple[Iterable[Vote[Stated]], Stance]] = [
        (judged.backing[:_MOST_SHOWN], "for"),
        (judged.against[:_MOST_SHOWN], "against"),
        (related, "related"),
    ]
    shown = [vote for votes, _ in sides for vote in votes]
    by_iri = ":" in statement.relation and asked.meanings
    relation = asked.meanings[0].relation.label if by_iri else statement.relation
    subject, value = _name(outcome, statement.subject), _object(outcome)
    found = ClaimPart(
        " | ".join((subject, f"not {relation}" if statement.negated else relation, value)),
        judged.verdict,
        UNDECIDED,
        subject,
        relation,
        value,
        statement.negated,
        _expected(outcome),
        _reason(outcome),
        [f"{thing.name} <{thing.identity}>" for thing in outcome.candidates[:_MOST_SHOWN]],
        list(dict.fromkeys([*joined, *(evidence_queries.of_votes(shown) or judged.queries)])),
        [one for votes, stance in sides for one in fact_evidence.evidence(knowledge, votes, stance)],
    )
    joins.show(found, outcome)
    return found
