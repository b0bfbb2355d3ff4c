"""Parses sentences with spaCy. Each name or value is first replaced by one plain word, which parses far better."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import Any, NamedTuple

from kg_verify.ingest.facts.prose import sentence_spans
from kg_verify.ingest.facts.prose.capitalised_names import WORD, Labelled, NameFinder, NameSpan
from kg_verify.ingest.facts.prose.known_wordings import is_office
from kg_verify.ingest.facts.prose.spacy_model import pipeline
from kg_verify.ingest.facts.prose.word_lists import FIRMS, HONORIFICS, PLACES, SECTIONS
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import entity_names
from kg_verify.normalise.text import as_seen

_STAND_INS = {"person": "John", "place": "London", "date": "1990", "number": "500"}
_OTHER_STAND_IN = "Microsoft"
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "*": " ", "—": ",", "`": " "})
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]")
# What brackets hold is read with the sentence if it is a clause about the word before: "(owned by Acme)".
_PARTICIPLE = r"(?:[a-z]+ )?(?:[a-z]+ed|known|led|built|made|written) (?:by|in|as|to)"
_CLAUSE = re.compile(rf"\((?:{_PARTICIPLE}|which|who|part of|an?) [^()]*\)")
# "(km)" after a number is its unit.
_UNIT = re.compile(r"(?<=\d )\([a-zA-Z ]{1,25}\)")


class Unparsed(NamedTuple):
    text: str
    # Whether its first word has a capital inside other sentences too.
    opens_with_name: bool


def _without_asides(sentence: str) -> tuple[str, dict[int, str]]:
    """The sentence without its brackets, and what each held, by the offset at which it stood."""
    sentence = as_seen(sentence)
    sentence = " ".join(dropwhile(lambda word: word.rstrip(":") in SECTIONS, sentence.translate(_PLAIN_MARKS).split()))
    text, asides, at = "", dict[int, str](), 0
    for found in _BRACKETED.finditer(sentence):
        if _UNIT.match(sentence, found.start()):
            continue
        text += sentence[at : found.start()].rstrip()
        at = found.end()
        if _CLAUSE.fullmatch(found[0]):
            text = f"{text.rstrip(',')}, {found[0][1:-1]}{',' if sentence.startswith(' ', at) else ''}"
        else:
            asides.setdefault(len(text), found[0][1:-1])
    return text + sentence[at:], asides


def _words(text: str, asides: dict[int, str], spans: list[NameSpan]) -> list[Word]:
    def plain(start: int, end: int) -> Iterator[Word]:
        for word in WORD.finditer(text, start, end):
            if word[0] not in '"()' and word[0].rstrip(".") not in HONORIFICS:
                yield Word(word[0], aside=asides.get(word.end(), ""))

    words, at = list[Word](), 0
    for span in spans:
        words += [*plain(at, span.start), Word(span.text, span, asides.get(span.end, ""))]
        at = span.end
    words += plain(at, len(text))
    for before, after in pairwise(words):
        before.following, after.previous, after.index = after, before, before.index + 1
    return words


def _plain(word: str) -> str:
    """ "Co-founded" is parsed as "founded", and "the City" as "the city"."""
    return word.lower() if word.lower() in PLACES | FIRMS else word.removeprefix("co-")


def _masked(words: list[Word]) -> Any:
    """A document for the parser, in which a new tree starts only after a semicolon."""
    from spacy.tokens import Doc

    shown = [_STAND_INS.get(word.kind, _OTHER_STAND_IN) if word.span else _plain(word.text) for word in words]
    starts = [word.previous is None or word.previous.text == ";" for word in words]
    return Doc(pipeline().vocab, words=shown, sent_starts=starts)


def _copy_tree(parsed: Any, words: list[Word]) -> None:
    for word, token in zip(words, parsed, strict=True):
        word.tag, word.role = token.tag_, token.dep_
        word.lemma = "" if word.span else token.lemma_.lower()
        if token.head.i != token.i:
            word.head = words[token.head.i]
            word.head.children.append(word)


def _mend(word: Word) -> None:
    """Corrects the commonest slips with names."""
    before, head = word.previous, word.head
    if before is None and word.is_noun and word.tag == "NNP" and word.is_subject and not is_office(word.text):
        # Its capital did not show that the first word is a name.
        word.span = NameSpan(0, len(word.text), word.text, "name")
    elif word.is_name and word.role in ("npadvmod", "dobj") and before and before.is_noun and before.head is head:
        word.attach(before, "appos")
    elif word.is_name and word.role == "npadvmod" and head and head.index > word.index and not head.subjects():
        word.role = "nsubj"
    elif word.lower == "in" and any(entity_names.region(outer.text) for outer in word.below("pobj")):
        # "In Lyon, in France".
        inner = word.before_comma
        if inner and inner.kind == "place":
            word.attach(inner, "prep")


def parse(sentences: list[Unparsed]) -> list[list[Word]]:
    nlp = pipeline()
    cleaned = [_without_asides(sentence.text) for sentence in sentences]
    recognised = nlp.get_pipe("ner").pipe(nlp.make_doc(text) for text, _ in cleaned)
    found = []
    for sentence, (text, asides), doc in zip(sentences, cleaned, recognised, strict=True):
        labelled = [Labelled(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents]
        finder = NameFinder(text, labelled, opens_with_name=sentence.opens_with_name)
        found.append(_words(text, asides, sentence_spans.spans(text, finder)))
    for words, parsed in zip(found, nlp.pipe(map(_masked, found), disable=["ner"]), strict=True):
        _copy_tree(parsed, words)
        for word in words:
            _mend(word)
    return found
