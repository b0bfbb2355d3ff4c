"""Statements of facts, and the links that lead to them, as evidence."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pyoxigraph import NamedNode

from kg_verify.link.entity_joins import BY_NAME, EntityLink
from kg_verify.model import Evidence, Stance
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts, record_nodes
from kg_verify.store.qualifiers import Qualifiers

# The weight of a link that rests on a name.
_NAME_WEIGHT = 0.9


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
    subject, value = vote.witness.names or (
        knowledge.linker.entity(fact.subject).name,
        fact.object if fact.literal else knowledge.end(fact).name,
    )
    found = Evidence(
        subject,
        knowledge.lexicon.label(fact.property) or vote.witness.relation.label,
        value,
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
    for other, given in term.others:
        name = knowledge.linker.entity(given.value).name if isinstance(given, NamedNode) else given.value
        found.qualifiers.append((knowledge.lexicon.label(other.value) or facts.local_name(other.value), name))
    if said:
        found.sentence, found.start, found.end, found.modality = said.text, said.start, said.end, said.modality
    return found


def evidence(knowledge: Knowledge, votes: Iterable[Vote[Stated]], stance: Stance) -> Iterator[Evidence]:
    """Each vote's statement, once for each of its terms, followed by those that lead on from it."""
    for vote in votes:
        for step in (vote, *vote.witness.onward):
            yield from (_cited(knowledge, step, term, stance) for term in step.witness.terms)


def link_weight(link: EntityLink) -> float:
    return _NAME_WEIGHT if link.by == BY_NAME else 1.0


def of_link(link: EntityLink, stance: Stance) -> Evidence:
    """That a record's work or person is taken for an entity."""
    source, iris = unquote(record_nodes.source_of(link.iri)), [link.iri, facts.SAME_AS, str(link.entity.identity)]
    found = Evidence(
        link.name, "same as", link.entity.name, source, stance, source, "", 1.0, link_weight(link), [*iris]
    )
    found.qualifiers = [("by", link.by)]
    return found
