"""Triples out of English prose, by spaCy's entities, dependencies and lemmas."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.facts import from_tables
from kg_verify.ingest.facts.prose import (
    clause_modality,
    clause_times,
    name_facts,
    source_sentences,
    spacy_parse,
    verb_facts,
    vetting,
)
from kg_verify.ingest.facts.prose.anaphora import Anaphora
from kg_verify.ingest.facts.prose.noun_phrases import NounPhrases, Proposed
from kg_verify.ingest.facts.prose.spacy_parse import Unparsed
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.language import splitting
from kg_verify.resolve.stated import changing
from kg_verify.store import facts, rdf
from kg_verify.store.facts import SourceSentence
from kg_verify.store.qualifiers import UNQUALIFIED, Qualifiers
from kg_verify.store.queries import Term

T = TypeVar("T")
_BATCH = 128
_ALIAS = NamedNode(rdf.expand("skos:altLabel"))
_ALIAS_CONFIDENCE = 0.8


class Extracted(NamedTuple):
    subject: NamedNode
    predicate: NamedNode
    object: Term
    sentence: SourceSentence
    qualifiers: Qualifiers


def _proposals(words: list[Word], phrases: NounPhrases) -> Iterator[Proposed]:
    # In a heading or a list, words that stand together say nothing of each other.
    if not any(word.is_verb for word in words) or words[0].text == "=":
        return
    for word in words:
        if word.is_name:
            yield from name_facts.of_name(word, phrases)
        elif word.is_verb and word.role not in ("aux", "auxpass", "amod"):
            yield from verb_facts.of_verb(word, phrases)


def _triples(words: list[Word], anaphora: Anaphora, text: str, start: int) -> Iterator[Extracted]:
    said = SourceSentence("stated", _ALIAS_CONFIDENCE, text, start, start + len(text))
    seen = set()
    for proposal in _proposals(words, NounPhrases(anaphora.read(words))):
        confidence = vetting.confidence(proposal)
        if confidence is None:
            continue
        subject, value = from_tables.term(proposal.subject.text), from_tables.term(proposal.object.text)
        predicate = NamedNode(facts.property_iri(proposal.wording))
        modality = clause_modality.modality(proposal, is_question=words[-1].text == "?")
        when = clause_times.qualifiers(proposal, words, changes=any(map(changing, vetting.meanings(proposal))))
        if isinstance(subject, NamedNode) and (subject, predicate, value, when) not in seen:
            seen.add((subject, predicate, value, when))
            yield Extracted(subject, predicate, value, said._replace(modality=modality, confidence=confidence), when)
    for thing, alias in anaphora.names.aliases:
        yield Extracted(NamedNode(facts.entity_iri(thing.name)), _ALIAS, Literal(alias), said, UNQUALIFIED)


def extract(texts: Iterable[tuple[str, T]]) -> Iterator[tuple[T, Extracted | int]]:
    """Each text's triples, and the offset of each sentence that is too long to be read."""

    def pieces() -> Iterator[tuple[Unparsed, int, T, Anaphora]]:
        for text, label in texts:
            anaphora = Anaphora()
            for start, end in source_sentences.sentences(text):
                sentence = "" if end - start > splitting.LONGEST_SENTENCE else re.sub(r"\s", " ", text[start:end])
                yield Unparsed(sentence, source_sentences.opens_with_name(text, start)), start, label, anaphora

    waiting = pieces()
    while batch := list(islice(waiting, _BATCH)):
        parsed = spacy_parse.parse([sentence for sentence, *_ in batch])
        for (sentence, start, label, anaphora), words in zip(batch, parsed, strict=True):
            if not sentence.text:
                yield label, start
            yield from ((label, triple) for triple in _triples(words, anaphora, sentence.text, start))
