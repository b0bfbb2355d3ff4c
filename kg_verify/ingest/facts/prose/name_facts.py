"""The facts that the words around a name state: its life dates, the place that it lies in, and its descriptions."""

import re
from collections.abc import Iterator

from kg_verify.ingest.facts.prose import noun_facts
from kg_verify.ingest.facts.prose.known_wordings import is_office
from kg_verify.ingest.facts.prose.noun_phrases import (
    End,
    NounPhrases,
    Proposed,
    is_title,
    listed,
    names_after,
    proposals,
)
from kg_verify.ingest.facts.prose.spacy_model import is_common
from kg_verify.ingest.facts.prose.word_lists import PLACES
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import quantities

_IS_IN = "is in"
_DASH = re.compile(r" ?(?:[-–,]|to) ?")
_BORN = re.compile(r"\bborn (?:on |in |[^;]*; )?$")
_LONGEST_LIFE = 120


def _life_dates(end: End) -> Iterator[Proposed]:
    """From the brackets after a name: "(3 May 1861 – 4 June 1930)", "(born 1961)"."""
    word, aside = end.word, end.word.aside
    dates = [(start, stop, value.parts[0]) for start, stop, value in quantities.find(aside) if value.dated]
    wordings = []
    if len(dates) == 2 and _DASH.fullmatch(aside[dates[0][1] : dates[1][0]]):
        # Two dates may as well be a term of office, except after the first word of "… was a chemist".
        is_introduced = word.index <= 1 and word.is_subject and word.head and word.head.lemma == "be"
        if is_introduced and end.kind == "person" and 0 < dates[1][2] - dates[0][2] < _LONGEST_LIFE:
            wordings = ["born in", "died in"]
    elif dates and _BORN.search(aside[: dates[0][0]]):
        wordings = ["born in"]
    for wording, (start, stop, _) in zip(wordings, dates, strict=False):
        yield Proposed(end, wording, End(aside[start:stop], "date", word), word)


def _places(end: End) -> Iterator[Proposed]:
    """From "Austin, Texas" and "Lyon in France"."""
    word, inner = end.word, end
    for name in word.span.within if word.span else ():
        outer = End(name, "place", word)
        yield Proposed(inner, _IS_IN, outer, word)
        inner = outer
    whole = word.head.previous if word.head and word.preposition == "of" else None
    is_site = word.preposition in ("in", "at") or (whole and whole.lower in (*PLACES, "part"))
    if end.kind == "place" or is_site or (word.is_subject and end.kind != "person" and not is_common(word.text)):
        outers = [End(one.text, "place", one) for one in word.objects("in") if one.kind == "place"]
        yield from proposals([inner], _IS_IN, outers, word)


def _describes(noun: Word, name: Word) -> bool:
    """Whether a noun follows a name as its description, and not as the next member of a list."""
    first = min([noun, *noun.modifiers(), *noun.below("det", "poss")], key=lambda word: word.index)
    if noun.span or noun.tag == "NNS" or first.before_comma is not name or first.previous is name:
        return False
    if (name.role == "conj" or name.below("conj")) and noun.says("det") == {"the"}:
        return False
    return bool(noun.below("det", "poss") or noun.objects("of"))


def _descriptions(name: Word, ends: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    title = name.previous
    if (
        title
        and title in name.below("compound", "nmod")
        and title.is_noun
        and name.role != "compound"
        and is_title(title, name)
    ):
        # "Acme founder Ann Lee". "President Ann Lee" does not say of what.
        owners = phrases.things(*(one for one in name.below("compound", "nmod", "poss") if one is not title))
        if owners or title.below("compound", "poss") or not is_office(title.text):
            yield from noun_facts.described(ends, [title], name, phrases, owners)
    for noun in name.below("appos"):
        if _describes(noun, name) and not phrases.one(noun):
            # After "a set of tools", a list is one of tools.
            nouns = [noun] if noun.below("prep", "acl", "relcl") else noun_facts.descriptions(noun)
            yield from noun_facts.described(ends, nouns, name, phrases, [])
    if name.role == "appos" and name.head and name in names_after(name.head):
        names = [one for one in listed(name) if one.is_name] if name.head.tag == "NNS" else [name]
        yield from noun_facts.described(
            [end for one in names for end in phrases.one(one)], [name.head], name, phrases, []
        )


def of_name(name: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    ends = phrases.one(name)
    for end in ends:
        yield from _life_dates(end)
        yield from _places(end)
    yield from _descriptions(name, ends, phrases)
