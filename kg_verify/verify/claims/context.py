"""The resolved facts that bear on a question, with their sources, to put into a prompt."""

from collections.abc import Iterator

from kg_verify.language import relations, tokens
from kg_verify.language.relations import Relation
from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.link import candidates
from kg_verify.link.entities import Referent
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Context, ContextFact, KgVerifyError
from kg_verify.normalise import authors
from kg_verify.normalise.text import STOP_WORDS, fold, terms
from kg_verify.resolve import notices
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import entity_values, publication_words
from kg_verify.verify.claims.work_verdicts import ClaimedWork

_HOPS = 3
_MOST_VALUES = 8
_MOST_FOLLOWED = 6


def _facts(
    knowledge: Knowledge, thing: Referent, relation: Relation, swapped: bool, *, narrow: bool
) -> Iterator[ContextFact]:
    found = entity_values.values(knowledge, thing, relation, swapped, narrow=narrow)
    for value in [value for value in found if value.standing in ("resolved", "disputed")][:_MOST_VALUES]:
        first = value.evidence[0]
        sources = [f"{one.source}, {one.date}" for one in value.evidence]
        yield ContextFact(
            first.subject, first.predicate, first.object, value.standing == "disputed", list(dict.fromkeys(sources))[:3]
        )


def _of_entities(knowledge: Knowledge, question: str) -> Iterator[tuple[int, ContextFact]]:
    """Each with a rank: first the relations that the question names, along up to three hops, and then the rest."""
    found = tokens.tokens(question, knowledge.lexicon, knowledge.linker.known)
    things = [thing for token in found if token.kind == "name" for thing in knowledge.linker.candidates(token.text)[:3]]
    words = [word for token in found if token.kind == "word" for word in token.word.split()]
    asked = {relation.name: relation for word in words for relation in knowledge.lexicon.evoked(word)}
    frontier, seen = things, set(things)
    for _ in range(_HOPS):
        following = []
        for thing in frontier[: _MOST_FOLLOWED * 2]:
            for relation in asked.values():
                for swapped in (False, True):
                    if len(votes := knowledge.gather(thing, relation.name, swapped).votes) > 0 and (
                        thing in things or not swapped
                    ):
                        yield from ((0, fact) for fact in _facts(knowledge, thing, relation, swapped, narrow=False))
                        following += [vote.value for vote in votes[:_MOST_FOLLOWED] if vote.value not in seen]
        seen.update(frontier := list(dict.fromkeys(following)))
    for thing in things:
        for relation, swapped in entity_values.relations_of(knowledge, thing):
            yield from ((2 + swapped, fact) for fact in _facts(knowledge, thing, relation, swapped, narrow=True))


def _of_works(reader: Reader, question: str, linked: bool) -> Iterator[tuple[int, ContextFact]]:
    near = Neighbourhood(reader)
    clusters = [cluster for item in publication_words.read(question, near) for cluster in item.works[:3]]
    if not clusters and not linked:
        # A question about a topic gets the works whose titles have most of its words.
        words = {
            relations.singular(word)
            for word in terms(fold(question))
            if word not in STOP_WORDS and word not in tokens.CLASS_OF
        }
        hits = [
            hit.iri
            for hit in reader.search(terms(fold(question)), 5)
            if 2 * len(words & {*map(relations.singular, hit.title.split()), *hit.families}) >= len(words) > 1
        ]
        near.fetch(hits)
        clusters = candidates.clusters(near, hits)
    for work in (ClaimedWork(cluster, reader) for cluster in clusters):
        for version in work.versions[:3]:
            sources = list(
                dict.fromkeys(
                    " ".join(filter(None, (f"{w.source.name}, {w.source.date}", w.source.url)))
                    for w in version.witnesses
                )
            )[:2]
            known = version.work()
            people = authors.display(known.authors if len(known.authors) <= 10 else [*known.authors[:10], "others"])
            place = " ".join(
                str(part) for part in (known.venue, known.year, known.doi and f"(doi:{known.doi})") if part
            )
            said = [("status", found.message) for found in notices.findings(version) if found.severity == "error"]
            for relation, value in (*said, ("authors", people), ("published in", place)):
                if value:
                    yield 1, ContextFact(f"“{known.title}”", relation, value, False, sources)


def _written(facts: list[ContextFact]) -> str:
    numbers = {
        source: number for number, source in enumerate(dict.fromkeys(s for fact in facts for s in fact.sources), 1)
    }
    lines = [
        f"{fact.subject} | {fact.predicate} | {fact.object}{' (disputed)' * fact.disputed} "
        + "".join(f"[{numbers[source]}]" for source in fact.sources)
        for fact in facts
    ]
    return "\n".join(
        " ".join(line.split()) for line in [*lines, *(f"[{number}] {source}" for source, number in numbers.items())]
    )


def context(reader: Reader, knowledge: Knowledge, question: str, budget: int) -> Context:
    """`budget` is the most characters that the text may have."""
    if len(question) > LONGEST_SENTENCE:
        raise KgVerifyError(f"A question may have {LONGEST_SENTENCE:,} characters.")
    ranked = list(_of_entities(knowledge, question)) if knowledge.store.present else []
    ranked += _of_works(reader, question, bool(ranked))
    distinct = {
        (fact.subject, fact.predicate, fact.object): fact for _, fact in sorted(ranked, key=lambda pair: pair[0])
    }
    kept: list[ContextFact] = []
    for fact in distinct.values():
        if len(_written([*kept, fact])) > budget:
            break
        kept.append(fact)
    return Context(_written(kept), kept, len(distinct) - len(kept))
