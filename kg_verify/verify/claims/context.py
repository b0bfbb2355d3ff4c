"""The resolved facts that bear on a question, with their sources, to put into a prompt."""

from collections.abc import Iterator
from itertools import product

from kg_verify.language.relations import Relation
from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.link.entities import Referent
from kg_verify.model import Context, ContextFact, Evidence, KgVerifyError
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store.authority import TO_VERIFY
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import entity_values, record_context
from kg_verify.verify.claims.reading import name_spans

_HOPS = 3
_MOST_VALUES = 8
_MOST_FORMER = 3
_MOST_FOLLOWED = 6
# The ranks of facts, in the order in which they get room: those that the question asks for, those of works, an
# entity's other facts, and those that have it as their value.
_ASKED, _OF_WORK, _OUTWARD, _INWARD = range(4)


def _cited(one: Evidence) -> str:
    named = f"{one.source}, {one.date or 'undated'}"
    return f"{named}, citing {one.references[0]}" if one.references else named


def _facts(
    knowledge: Knowledge, thing: Referent, relation: Relation, swapped: bool, *, narrow: bool
) -> Iterator[ContextFact]:
    found = entity_values.values(knowledge, thing, relation, swapped, narrow=narrow)
    shown = [value for value in found if value.standing in ("resolved", "disputed")]
    former = [value for value in found if value.standing == "former" and value.evidence[0].authority >= TO_VERIFY]
    for value in (shown + former[:_MOST_FORMER])[:_MOST_VALUES]:
        first = value.evidence[0]
        # The times of all of a value's terms are given, in the order of their weight.
        notes = dict.fromkeys(one.notes for one in value.evidence if one.notes)
        yield ContextFact(
            first.subject,
            first.predicate,
            first.object,
            value.standing == "disputed",
            list(dict.fromkeys(map(_cited, value.evidence)))[:3],
            value.standing == "former",
            ", and ".join(list(notes)[:3]),
        )


def _along(knowledge: Knowledge, things: list[Referent], asked: list[Relation]) -> Iterator[ContextFact]:
    """The facts that the asked relations lead to from the things. Only the things themselves are followed backward."""
    frontier = things
    seen = set(things)
    for _ in range(_HOPS):
        following = []
        for thing, relation, swapped in product(frontier[: _MOST_FOLLOWED * 2], asked, (False, True)):
            votes = knowledge.gather(thing, relation.name, swapped).votes
            if votes and (thing in things or not swapped):
                yield from _facts(knowledge, thing, relation, swapped, narrow=False)
                following += [vote.value for vote in votes[:_MOST_FOLLOWED] if vote.value not in seen]
        frontier = list(dict.fromkeys(following))
        seen.update(frontier)


def _of_entities(knowledge: Knowledge, question: str) -> Iterator[tuple[int, ContextFact]]:
    """Each with a rank: first the relations that the question names, along up to three hops, and then the rest."""
    things: list[Referent] = []
    asked: dict[str, Relation] = {}
    for token in name_spans.of_text(question, knowledge.lexicon, knowledge.linker.known):
        if token.kind == "name":
            things += knowledge.linker.candidates(token.text)[:3]
        elif token.kind == "word":
            for word in token.word.split():
                asked |= {relation.name: relation for relation in knowledge.lexicon.evoked(word)}
    for fact in _along(knowledge, things, list(asked.values())):
        yield _ASKED, fact
    for thing in things:
        for relation, swapped in entity_values.relations_of(knowledge, thing):
            rank = _INWARD if swapped else _OUTWARD
            for fact in _facts(knowledge, thing, relation, swapped, narrow=True):
                yield rank, fact


def _written(facts: list[ContextFact]) -> str:
    """A line for each fact, and then a numbered line for each source."""
    sources = dict.fromkeys(source for fact in facts for source in fact.sources)
    numbers = {source: number for number, source in enumerate(sources, 1)}
    lines = []
    for fact in facts:
        marks = [mark for mark, applies in (("disputed", fact.disputed), ("former", fact.former)) if applies]
        notes = "; ".join(filter(None, (*marks, fact.notes)))
        remark = f" ({notes})" if notes else ""
        markers = "".join(f"[{numbers[source]}]" for source in fact.sources)
        lines.append(f"{fact.subject} | {fact.predicate} | {fact.object}{remark} {markers}")
    lines += [f"[{number}] {source}" for source, number in numbers.items()]
    return "\n".join(" ".join(line.split()) for line in lines)


def context(reader: Reader, knowledge: Knowledge, question: str, budget: int) -> Context:
    """`budget` is the most characters that the text may have."""
    if len(question) > LONGEST_SENTENCE:
        raise KgVerifyError(f"A question may have {LONGEST_SENTENCE:,} characters.")
    ranked = list(_of_entities(knowledge, question)) if knowledge.store.present else []
    ranked += [(_OF_WORK, fact) for fact in record_context.facts(reader, question, linked=bool(ranked))]
    distinct = {
        (fact.subject, fact.predicate, fact.object, fact.former): fact
        for _, fact in sorted(ranked, key=lambda pair: pair[0])
    }
    kept: list[ContextFact] = []
    for fact in distinct.values():
        if len(_written([*kept, fact])) > budget:
            break
        kept.append(fact)
    return Context(_written(kept), kept, len(distinct) - len(kept))
