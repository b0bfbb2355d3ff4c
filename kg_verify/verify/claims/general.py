"""A sentence held against the loaded facts."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from kg_verify.language import periods, tokens
from kg_verify.language.logic import Term
from kg_verify.language.tokens import Token
from kg_verify.model import ClaimPart, Evidence, Stance
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.store.qualifiers import Qualifiers
from kg_verify.verify.claims import solving
from kg_verify.verify.claims.parts import not_understood, withdraw
from kg_verify.verify.claims.solving import AtomVerdict

_MOST_ATOMS = 60
_MOST_SHOWN = 10


def _in_words(knowledge: Knowledge, iri: str) -> str:
    """A thing's name if it has been loaded with one, and else its address."""
    try:
        thing = knowledge.linker.entity(iri)
    except ValueError:  # A reference need not be an IRI.
        return iri
    return f"{thing.name} <{iri}>" if thing.name != facts.local_name(iri) else iri


def _cited(knowledge: Knowledge, vote: Vote[Stated], term: Qualifiers, stance: Stance) -> Evidence:
    fact, document, said = vote.witness.fact, vote.witness.document, vote.witness.sentence
    own_voice = document.voice in (document.name, document.source)
    found = Evidence(
        knowledge.linker.entity(fact.subject).name,
        knowledge.lexicon.label(fact.property),
        fact.object if fact.literal else knowledge.end(fact).name,
        document.source,
        stance,
        document.name if own_voice else f"{document.name}: {document.voice}",
        document.date,
        document.authority,
        round(vote.weight, 3),
        [fact.subject, fact.property, None if fact.literal else fact.object],
        valid_from=term.start or None,
        valid_until=term.end or None,
        point_in_time=term.at or None,
        ended=term.ended,
        rank=None if term.rank == "normal" else term.rank,
        references=[_in_words(knowledge, iri) for iri in term.references],
    )
    for other, value in term.others:
        name = knowledge.linker.entity(value.value).name if isinstance(value, NamedNode) else value.value
        found.qualifiers.append((knowledge.lexicon.label(other.value) or facts.local_name(other.value), name))
    if said:
        found.sentence, found.start, found.end, found.modality = said.text, said.start, said.end, said.modality
    return found


def evidence(knowledge: Knowledge, votes: Iterable[Vote[Stated]], stance: Stance) -> Iterator[Evidence]:
    """Each vote's statement, once for each of its terms, followed by those that lead on from it."""
    for vote in votes:
        for step in (vote, *vote.witness.onward):
            yield from (_cited(knowledge, step, term, stance) for term in step.witness.terms)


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
        [one for votes, stance in sides for one in evidence(knowledge, votes, stance)],
    )


class General:
    """Reads one answer, in which a pronoun may look back to an earlier sentence."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._topic: Token | None = None

    def parts(self, text: str) -> list[ClaimPart]:
        knowledge = self._knowledge
        found_tokens = tokens.tokens(text, knowledge.lexicon, knowledge.linker.known)
        logic = periods.parse(found_tokens, knowledge.lexicon, self._topic)
        self._topic = logic.topic
        if not 0 < len(logic.atoms) <= _MOST_ATOMS:
            return [not_understood(text)]
        outcomes = solving.solve(knowledge, logic.atoms)
        found = [_part(knowledge, text, outcome) for outcome in outcomes]
        # Words after a statement may still limit it: "was not in Paris until 1990", "in Paris or Rome".
        limited = any(
            text[start:end].lower().partition(" ")[0] in ("or", "if", "unless", "until", "except")
            for start, end in logic.unread
        )
        doubted = [part for part, outcome in zip(found, outcomes, strict=True) if limited or outcome.atom.doubtful]
        withdraw(doubted, "Other words of the sentence were not understood.")
        return found + [not_understood(text[start:end]) for start, end in logic.unread]
