"""A sentence held against the loaded facts."""

from collections.abc import Iterable

from kg_verify.language import periods
from kg_verify.language.logic import Term
from kg_verify.language.old_tokens import Token
from kg_verify.model import ClaimPart, Stance
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import fact_evidence, joined_parts
from kg_verify.verify.claims import old_solving as solving
from kg_verify.verify.claims.old_solving import AtomVerdict
from kg_verify.verify.claims.parts import not_understood, withdraw

_MOST_ATOMS = 60
_MOST_SHOWN = 10


def _name(outcome: AtomVerdict, term: Term) -> str:
    thing = outcome.bound.get(term)
    return thing.name if thing else term.text or "something"


def _reason(outcome: AtomVerdict) -> str:
    judged, subject = outcome.judged, outcome.reading.subject
    if judged.reason or judged.verdict != "unknown":
        return judged.reason
    thing = outcome.bound.get(subject)
    if isinstance(subject, Token) and thing and not thing.iris:
        return f"The graph has nothing called “{subject.text}”."
    if any(vote.witness.sentence and vote.witness.sentence.modality != "stated" for vote in judged.beside):
        return "A source only suggests or reports it."
    return "The graph has other values, which do not rule this one out." if judged.beside else "The graph does not say."


def _part(knowledge: Knowledge, text: str, outcome: AtomVerdict) -> ClaimPart:
    atom, reading, judged = outcome.atom, outcome.reading, outcome.judged
    sides: list[tuple[Iterable[Vote[Stated]], Stance]] = [
        (judged.backing[:_MOST_SHOWN], "for"),
        (judged.against[:_MOST_SHOWN], "against"),
    ]
    if judged.verdict == "unknown":
        sides.append((judged.beside, "related"))
    else:
        # The claimed value's own term shows why it does not count.
        sides.append(([vote for vote in judged.beside if judged.reason and terms.has_time(vote)], "related"))
    instead = () if atom.negated or judged.verdict == "supported" else judged.against
    return ClaimPart(
        text[atom.start : atom.end],
        judged.verdict,
        round(judged.confidence, 3),
        _name(outcome, reading.subject),
        str(reading.wording),
        _name(outcome, reading.object),
        atom.negated,
        next(
            (
                vote.value.name
                for vote in instead
                if not vote.witness.sentence or vote.witness.sentence.modality == "stated"
            ),
            None,
        ),
        _reason(outcome),
        [f"{thing.name} <{thing.identity}>" for thing in outcome.candidates[:_MOST_SHOWN]],
        list(dict.fromkeys(judged.queries)),
        [one for votes, stance in sides for one in fact_evidence.evidence(knowledge, votes, stance)],
    )


class General:
    """Reads one answer, in which a pronoun may look back to an earlier sentence."""

    def __init__(self, knowledge: Knowledge, reader: Reader) -> None:
        self._knowledge, self._reader = knowledge, reader
        self._topic: Token | None = None

    def parts(self, text: str) -> list[ClaimPart]:
        knowledge = self._knowledge
        logic = periods.parse(joined_parts.tokens_of(text, knowledge, self._reader), knowledge.lexicon, self._topic)
        self._topic = logic.topic
        if not 0 < len(logic.atoms) <= _MOST_ATOMS:
            return [not_understood(text)]
        outcomes = solving.solve(knowledge, logic.atoms)
        found = [_part(knowledge, text, outcome) for outcome in outcomes]
        for part, outcome in zip(found, outcomes, strict=True):
            joined_parts.show_joins(part, outcome)
        # Words after a statement may still limit it: "was not in Paris until 1990", "in Paris or Rome".
        limited = any(
            text[start:end].lower().partition(" ")[0] in ("or", "if", "unless", "until", "except")
            for start, end in logic.unread
        )
        doubted = [part for part, outcome in zip(found, outcomes, strict=True) if limited or outcome.atom.doubtful]
        withdraw(doubted, "Other words of the sentence were not understood.")
        return found + [not_understood(text[start:end]) for start, end in logic.unread]
