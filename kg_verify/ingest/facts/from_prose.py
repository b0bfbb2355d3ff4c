"""Triples out of English prose. The grammar proposes them, and spaCy's tags and tree have to agree."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from pyoxigraph import NamedNode

from kg_verify.ingest.facts import from_tables
from kg_verify.ingest.facts.spacy_parse import Parse
from kg_verify.language import old_tokens as tokens
from kg_verify.language import periods, relations, splitting
from kg_verify.language.logic import IS, Atom, Period
from kg_verify.language.old_tokens import Token
from kg_verify.model import KgVerifyError
from kg_verify.normalise import dates, entity_names, quantities
from kg_verify.resolve.stated import changing
from kg_verify.store import facts
from kg_verify.store.facts import SourceSentence
from kg_verify.store.qualifiers import Qualifiers
from kg_verify.store.queries import Term as Node

T = TypeVar("T")
MODEL = "en_core_web_sm"
# A triple's confidence, and what it is multiplied by for each doubt about the reading.
_SURE = 0.85
_DOUBT = 0.9


class Extracted(NamedTuple):
    subject: NamedNode
    predicate: NamedNode
    object: Node
    sentence: SourceSentence
    qualifiers: Qualifiers


@cache
def pipeline() -> Any:
    if not find_spec("spacy"):
        raise KgVerifyError("Reading prose needs the text extra: pip install '.[text]'")
    import spacy

    place = os.environ.get("KG_VERIFY_SPACY_MODEL") or (MODEL if find_spec(MODEL) else "")
    try:
        if not place:
            from huggingface_hub import snapshot_download

            place = snapshot_download(f"spacy/{MODEL}", ignore_patterns="*.whl")
        return spacy.load(place, exclude=["ner", "lemmatizer"])
    except Exception as error:  # The hub and spaCy each have errors of many kinds.
        raise KgVerifyError(
            f"spaCy's English pipeline could not be loaded ({type(error).__name__})."
            f" Set KG_VERIFY_SPACY_MODEL to a folder that holds {MODEL}."
        ) from error


def _mark_verbs(found: list[Token], parse: Parse) -> None:
    """The tagger is trusted where the ontology does not know the word."""
    lexicon = relations.built_in()
    for token in found:
        if token.kind == "word":
            known = lexicon.is_verb([token.word]) or lexicon.is_noun([token.word])
            token.verb = None if known else parse.verbs.get(token.start)


def _subjects(atom: Atom) -> list[Token]:
    """The names that the grammar allows as the subject of the likeliest reading."""
    first = atom.readings[0]
    alike = (one.subject for one in atom.readings if (one.wording, one.object) == (first.wording, first.object))
    return [subject for subject in alike if isinstance(subject, Token) and not subject.value]


def _predicates(atom: Atom, subject: Token) -> list[NamedNode]:
    """The likeliest wording, and any noun that says more than it: "state" in "lies in the state of Texas"."""
    first, *others = atom.readings
    nouns = [one.wording for one in others if one.subject is subject and one.wording.preposition is None]
    names = ["is a" if wording == IS else str(wording) for wording in (first.wording, *nouns[:1])]
    return [NamedNode(facts.property_iri(name)) for name in names]


def _changes(atom: Atom) -> bool:
    meanings = relations.built_in().meanings(atom.readings[0].wording.sense[0])
    return any(changing(relation) for relation, _ in meanings)


def _iso(written: str) -> str:
    """A decade, or a bound such as "before 2010", stays as it is written."""
    value = quantities.parse(written)
    return dates.iso(value) if value and value.span == 1 and not value.bound else written


def _qualifiers(atom: Atom, target: Token, parse: Parse) -> Qualifiers:
    period = atom.period or Period()
    start, end, at = map(_iso, (period.start, period.end, period.at))
    verbs = parse.finite_past(atom) if atom.past and _changes(atom) else []
    if period.event == "start" or "became" in verbs:
        return Qualifiers(start or at, end)
    # A count from a given year is still the latest one until there is another.
    over = bool(verbs) and not (at and target.value)
    return Qualifiers(start, end, at, ended=(period.ended or over) and not end)


class _Reading:
    """One document, in which a pronoun or a family name looks back to what came before."""

    def __init__(self) -> None:
        self._topic: Token | None = None
        self._full_names: dict[str, str] = {}

    def _node(self, token: Token) -> Node:
        name = re.sub(r"^The ", "", token.text)
        if token.value or not name[0].isupper():
            return from_tables.term(name)
        name = self._full_names.get(entity_names.key(name), name)
        # A short name refers to the latest full name that has it, unless it was used by itself first: "Pfizer" stays
        # the company after "Charles Pfizer" is mentioned.
        for key in filter(None, (entity_names.family_name(name), *entity_names.short_forms(name))):
            if " " in self._full_names.get(key, name):
                self._full_names[key] = name
        self._full_names.setdefault(entity_names.key(name), name)
        return from_tables.term(name)

    def sentence(self, text: str, parse: Parse, start: int) -> Iterator[Extracted]:
        lexicon = relations.built_in()
        found = tokens.tokens(text, lexicon, parse.names().intersection)
        parse.note(found)
        _mark_verbs(found, parse)
        logic = periods.parse(found, lexicon, self._topic, _changes)
        self._topic = logic.topic
        for atom in logic.atoms:
            target = atom.readings[0].object
            if not isinstance(target, Token):
                continue
            subjects = _subjects(atom)
            chosen = next((one for one in subjects if parse.relates(one, target)), None)
            if chosen is None:
                continue
            subject, value = self._node(chosen), self._node(target)
            if isinstance(subject, NamedNode) and value != subject:
                doubts = [len(subjects) > 1, bool(logic.unread)]
                confidence = _SURE * _DOUBT ** doubts.count(True)
                modality = parse.modality(atom)
                # "Was not its CEO in 2010" does not deny that she ever was.
                modality = "hedged" if modality == "negated" and atom.period else modality
                said = SourceSentence(modality, confidence, text, start, start + len(text))
                for predicate in _predicates(atom, chosen):
                    yield Extracted(subject, predicate, value, said, _qualifiers(atom, target, parse))


def extract(texts: Iterable[tuple[str, T]]) -> Iterator[tuple[T, Extracted | int]]:
    """Each text's triples, and the offset of each sentence that is too long to be read."""

    def pieces() -> Iterator[tuple[str, tuple[T, _Reading, int, str]]]:
        for text, label in texts:
            reading = _Reading()
            for start, end in splitting.sentences(text):
                sentence = "" if end - start > splitting.LONGEST_SENTENCE else re.sub(r"\s", " ", text[start:end])
                yield sentence, (label, reading, start, sentence)

    for parsed, (label, reading, start, text) in pipeline().pipe(pieces(), as_tuples=True, batch_size=256):
        if not text:
            yield label, start
            continue
        for triple in reading.sentence(text, Parse(parsed, text), start):
            yield label, triple
