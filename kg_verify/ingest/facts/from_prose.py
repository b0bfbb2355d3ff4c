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
from kg_verify.language import clauses, relations, splitting, tokens
from kg_verify.language.logic import IS
from kg_verify.language.tokens import Token
from kg_verify.model import KgVerifyError
from kg_verify.normalise import entity_names
from kg_verify.store import facts
from kg_verify.store.facts import SourceSentence
from kg_verify.store.queries import Term as Node

T = TypeVar("T")
MODEL = "en_core_web_sm"
# Each doubt about a reading costs this share of its confidence.
_SURE, _DOUBT = 0.85, 0.9


class Extracted(NamedTuple):
    subject: NamedNode
    predicate: NamedNode
    object: Node
    sentence: SourceSentence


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
        # A short name means the last to bear it, unless it stood alone first, as Pfizer may before Charles Pfizer.
        for key in filter(None, (entity_names.family_name(name), *entity_names.short_forms(name))):
            if self._full_names.get(key, name).count(" "):
                self._full_names[key] = name
        self._full_names.setdefault(entity_names.key(name), name)
        return from_tables.term(name)

    def sentence(self, text: str, parse: Parse, start: int) -> Iterator[Extracted]:
        lexicon = relations.built_in()
        found = tokens.tokens(text, lexicon, parse.names().intersection)
        parse.note(found)
        for token in (token for token in found if token.kind == "word"):
            # The tagger is trusted where the ontology does not know the word.
            known = lexicon.is_verb([token.word]) or lexicon.is_noun([token.word])
            token.verb = None if known else parse.verbs.get(token.start)
        logic = clauses.parse(found, lexicon, self._topic)
        self._topic = logic.topic
        for atom in logic.atoms:
            first = atom.readings[0]
            alike = (one.subject for one in atom.readings if one[1:] == first[1:])
            subjects = [one for one in alike if isinstance(one, Token) and not one.value]
            if not isinstance(first.object, Token):
                continue
            if not (chosen := next((one for one in subjects if parse.relates(one, first.object)), None)):
                continue
            subject, value = self._node(chosen), self._node(first.object)
            if isinstance(subject, NamedNode) and value != subject:
                confidence = _SURE * _DOUBT ** ((len(subjects) > 1) + bool(logic.unread))
                said = SourceSentence(parse.modality(atom), confidence, text, start, start + len(text))
                # A noun that names the relation says more than the verb: "lies in the state of Texas".
                named = [
                    one.wording
                    for one in atom.readings[1:]
                    if one.subject is chosen and one.wording.preposition is None
                ]
                for wording in (first.wording, *named[:1]):
                    name = "is a" if wording == IS else str(wording)
                    yield Extracted(subject, NamedNode(facts.property_iri(name)), value, said)


def extract(texts: Iterable[tuple[str, T]]) -> Iterator[tuple[T, Extracted | int]]:
    """Each text's triples, and the offset of each sentence that is too long to be read."""

    def pieces() -> Iterator[tuple[str, tuple[T, _Reading, int, str]]]:
        for text, label in texts:
            reading = _Reading()
            for start, end in splitting.sentences(text):
                sentence = "" if end - start > splitting.LONGEST_SENTENCE else re.sub(r"\s", " ", text[start:end])
                yield sentence, (label, reading, start, sentence)

    for parsed, (label, reading, start, text) in pipeline().pipe(pieces(), as_tuples=True, batch_size=256):
        found = reading.sentence(text, Parse(parsed, text), start) if text else [start]
        yield from ((label, one) for one in found)
