"""Claims that reach from the records to the facts: titles in their words, and joins in their evidence."""

from dataclasses import replace

from kg_verify.language import old_tokens as tokens
from kg_verify.language.old_tokens import Token
from kg_verify.link import mentions
from kg_verify.link.entity_joins import BY_NAME, EntityLink
from kg_verify.link.graph_linker import RecordReferent
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import ClaimPart
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.record_votes import RECORD
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import fact_evidence
from kg_verify.verify.claims.old_solving import AtomVerdict
from kg_verify.verify.claims.parts import UNDECIDED

_QUOTES = "\"“”‘’'*"


def tokens_of(text: str, knowledge: Knowledge, reader: Reader) -> list[Token]:
    """A title of the records is one name, whatever words it has. So a quoted filler of its length stands in for it."""
    masked, titles = text, {}
    mentioned = mentions.titled(Neighbourhood(reader), text) if len(reader.index) else []
    for start, end, works, _ in mentioned:
        title = text[start:end].strip(_QUOTES)
        if works and not knowledge.linker.known([title]):
            masked = f'{masked[:start]}"{"X" * (end - start - 2)}"{masked[end:]}'
            titles[start] = titles[start + 1] = title
    found = tokens.tokens(masked, knowledge.lexicon, knowledge.linker.known)
    return [replace(token, text=titles[token.start]) if token.start in titles else token for token in found]


def _links(outcome: AtomVerdict) -> list[EntityLink]:
    """The joins between records and entities that the verdict on a statement rests on."""
    votes = [*outcome.judged.backing, *outcome.judged.against]
    ends = [outcome.bound.get(term) for term in (outcome.reading.subject, outcome.reading.object)]
    things = [thing for thing in (*ends, *(vote.value for vote in votes)) if isinstance(thing, RecordReferent)]
    stated = {iri for vote in votes for iri in (vote.witness.fact.subject, vote.witness.fact.object)}
    named = {iri for thing in ends if thing and not isinstance(thing, RecordReferent) for iri in thing.iris}
    used = [link for thing in things for link in thing.links if not link.entity.iris.isdisjoint(stated | named)]
    return list(dict.fromkeys([*used, *(link for vote in votes for link in vote.witness.links)]))


def show_joins(part: ClaimPart, outcome: AtomVerdict) -> None:
    """A join by name may be wrong, and records may lack a value, so neither is a ground for a refutation."""
    links = _links(outcome)
    if part.verdict == "unknown":
        return
    part.evidence[:0] = [
        fact_evidence.of_link(link, "for" if part.verdict == "supported" else "related") for link in links
    ]
    part.confidence = round(part.confidence * min(map(fact_evidence.link_weight, links), default=1), 3)
    if part.verdict == "refuted" or part.negated:
        if any(link.by == BY_NAME for link in links):
            _leave_open(part, "The records and the facts are joined only by a name.")
        elif any(vote.witness.document.genre == RECORD for vote in outcome.judged.against + outcome.judged.backing):
            _leave_open(part, "The records have other values, which do not rule this one out.")


def _leave_open(part: ClaimPart, reason: str) -> None:
    part.verdict, part.confidence, part.expected, part.reason = "unknown", UNDECIDED, None, reason
