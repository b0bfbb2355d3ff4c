"""Triples out of English prose. The grammar proposes them, and spaCy's tags and tree have to agree."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from pyoxigraph import NamedNode

from kg_verify.facts import tables
from kg_verify.graph import documents
from kg_verify.graph.documents import Modality, Sentence
from kg_verify.graph.queries import Term as Node
from kg_verify.model import KgVerifyError
from kg_verify.normalise import entities, relations
from kg_verify.readers.sentences import clauses, splitting, tokens
from kg_verify.readers.sentences.logic import IS, Atom
from kg_verify.readers.sentences.tokens import Token

T = TypeVar("T")
MODEL = "en_core_web_sm"
_REPORTING = re.compile(
    r"(?i)\b(?:according to|reportedly|allegedly|supposedly|purportedly|rumou?r(?:s|ed)?|den(?:y|ies|ied)"
    r"|said|says?|claim(?:s|ed)?|believ(?:es?|ed)|thought|thinks?|argu(?:es?|ed)|alleg(?:es?|ed)"
    r"|myth|hoax|false(?:ly)?|wrongly|mistakenly|untrue|not true|not the case)\b"
)
_TELLING = {
    "wrote",
    "writes",
    "reported",
    "reports",
    "told",
    "added",
    "noted",
    "stated",
    "states",
    "announced",
    "insisted",
}
_HEDGING = re.compile(
    r"\b(?:may|might|could|would|should|will|must|[Ii]f|[Uu]nless|[Ww]hether|[Pp]erhaps|[Mm]aybe|[Pp]ossibl[ye]|[Pp]robably"
    r"|(?:un)?likely|[Aa]pparently|[Pp]resumably|seem(?:s|ed)?|suggest(?:s|ed)?|unclear|almost|[Ss]uppose|[Ii]magine|or)\b|\?\W*$"
)
# Each doubt about a reading costs this share of its confidence.
_SURE, _DOUBT = 0.85, 0.9


class Extracted(NamedTuple):
    subject: NamedNode
    predicate: NamedNode
    object: Node
    sentence: Sentence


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


def _modality(atom: Atom, parsed: Any) -> Modality:
    inside = [word for word in parsed if atom.start <= word.idx < atom.end]
    # "..., Ann Lee wrote."
    quoted = any(word.dep_ in ("ccomp", "parataxis") and word.head.lower_ in _TELLING for word in inside)
    if quoted or _REPORTING.search(parsed.text):
        return "reported"
    # "plans to buy", "doubts that it bought".
    governed = any(
        word.dep_ in ("xcomp", "ccomp", "csubj")
        and word.head.idx < atom.start
        and word.head.pos_ == "VERB"
        and not relations.built_in().is_verb([word.head.lower_])
        for word in inside
    )
    if governed or atom.doubtful or _HEDGING.search(parsed.text):
        return "hedged"
    return "negated" if atom.negated else "stated"


def _names(parsed: Any) -> set[str]:
    """Names that capitals alone do not show: "107 Camilla", "Amatriciana sauce"."""
    found = set()
    for chunk in parsed.noun_chunks:
        words = [word for word in chunk if word.dep_ != "det"]
        numbered = len(words) > 1 and words[0].text.isdigit() and all(word.text[0].isupper() for word in words[1:])
        compound = (
            len(words) > 1
            and all(word.text[0].isupper() for word in words[:-1])
            and words[-1].is_lower
            and not (entities.country_of(words[0].text) or relations.built_in().is_noun([words[-1].text]))
            and (words[0].pos_ == "PROPN" or words[0].i > 0)
        )
        if numbered or compound:
            found.add(parsed[words[0].i : words[-1].i + 1].text)
    return found


class _Tree:
    """The dependency parse, as a second opinion on which two things a statement relates."""

    def __init__(self, parsed: Any, found: list[Token]) -> None:
        spans = ((token, parsed.char_span(token.start, token.end, alignment_mode="expand")) for token in found)
        self._spans = {token: span for token, span in spans if span is not None and len(span)}
        self._named = {word.i: token for token, span in self._spans.items() if token.kind == "name" for word in span}
        self._parsed = parsed

    def _heads(self, token: Token) -> list[Any]:
        own = [self._spans[token].root] if token in self._spans else []
        if token.text.islower() and not own:
            own = [
                word for word in self._parsed if word.idx + len(word) == token.end and word.pos_ in ("NOUN", "PROPN")
            ]
        return own

    def _through(self, start: Any, end: Any) -> set[Token]:
        """The names that the path between two words passes. Members of a list and appositions stand for each other."""
        up, down = [start, *start.ancestors], [end, *end.ancestors]
        top = next((word for word in up if word in down), None)
        if top is None:
            return set()
        sides = (up[: up.index(top) + 1], down[: down.index(top) + 1])
        steps = ((child, head) for side in sides for child, head in pairwise(side))
        return {
            self._named[head.i]
            for child, head in steps
            if head.i in self._named and child.dep_ not in ("conj", "appos")
        }

    def relates(self, subject: Token, value: Token) -> bool:
        ends = self._heads(value)
        # A pronoun or a description may stand for the subject.
        stand_ins = [
            word for word in self._parsed if word.dep_.startswith(("nsubj", "poss")) and word.i not in self._named
        ]
        starts = self._heads(subject) + (
            stand_ins if subject not in self._spans or self._spans[subject].root.dep_.startswith("nsubj") else []
        )
        return any(not self._through(start, end) - {subject, value} for start in starts for end in ends)


class _Reading:
    """One document, in which a pronoun or a family name looks back to what came before."""

    def __init__(self) -> None:
        self._topic: Token | None = None
        self._full_names: dict[str, str] = {}

    def _node(self, token: Token) -> Node:
        name = re.sub(r"^The ", "", token.text)
        if token.value or not name[0].isupper():
            return tables.term(name)
        name = self._full_names.get(entities.key(name), name)
        # A short name means the last to bear it, unless it stood alone first, as Pfizer may before Charles Pfizer.
        for key in filter(None, (entities.family_name(name), *entities.short_forms(name))):
            if self._full_names.get(key, name).count(" "):
                self._full_names[key] = name
        self._full_names.setdefault(entities.key(name), name)
        return tables.term(name)

    def sentence(self, parsed: Any, start: int) -> Iterator[Extracted]:
        text, lexicon = parsed.text, relations.built_in()
        found = tokens.tokens(text, lexicon, _names(parsed).intersection)
        verbs = {word.idx: word.pos_ in ("VERB", "AUX") for word in parsed}
        for token in (token for token in found if token.kind == "word"):
            # The tagger is trusted where the ontology does not know the word.
            known = lexicon.is_verb([token.word]) or lexicon.is_noun([token.word])
            token.verb = None if known else verbs.get(token.start)
        logic, tree = clauses.parse(found, lexicon, self._topic), _Tree(parsed, found)
        self._topic = logic.topic
        for atom in logic.atoms:
            first = atom.readings[0]
            alike = (one.subject for one in atom.readings if one[1:] == first[1:])
            subjects = [one for one in alike if isinstance(one, Token) and not one.value]
            if not isinstance(first.object, Token) or not (
                chosen := next((s for s in subjects if tree.relates(s, first.object)), None)
            ):
                continue
            subject, value = self._node(chosen), self._node(first.object)
            if isinstance(subject, NamedNode) and value != subject:
                confidence = _SURE * _DOUBT ** ((len(subjects) > 1) + bool(logic.unread))
                said = Sentence(_modality(atom, parsed), confidence, text, start, start + len(text))
                # A noun that names the relation says more than the verb: "lies in the state of Texas".
                named = [
                    one.wording
                    for one in atom.readings[1:]
                    if one.subject is chosen and one.wording.preposition is None
                ]
                for wording in (first.wording, *named[:1]):
                    name = "is a" if wording == IS else str(wording)
                    yield Extracted(subject, NamedNode(documents.property_iri(name)), value, said)


def extract(texts: Iterable[tuple[str, T]]) -> Iterator[tuple[T, Extracted | int]]:
    """Each text's triples, and the offset of each sentence that is too long to be read."""

    def pieces() -> Iterator[tuple[str, tuple[T, _Reading, int, bool]]]:
        for text, label in texts:
            reading = _Reading()
            for start, end in splitting.sentences(text):
                long = end - start > splitting.LONGEST_SENTENCE
                yield "" if long else re.sub(r"\s", " ", text[start:end]), (label, reading, start, long)

    for parsed, (label, reading, start, long) in pipeline().pipe(pieces(), as_tuples=True, batch_size=256):
        yield from [(label, start)] if long else ((label, found) for found in reading.sentence(parsed, start))
