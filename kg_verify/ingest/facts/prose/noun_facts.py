"""The facts that nouns state: "Acme's founder, Ann Lee", "Ulm is a city", "a population of 8,100"."""

from collections.abc import Iterator

from kg_verify.ingest.facts.prose.known_wordings import has_range, is_office, is_relation
from kg_verify.ingest.facts.prose.noun_phrases import (
    End,
    NounPhrases,
    Proposed,
    as_written,
    is_vague,
    listed,
    plain_words,
    proposals,
)
from kg_verify.ingest.facts.prose.spacy_model import is_common, is_small
from kg_verify.ingest.facts.prose.word_lists import FORMER, LATER, PEOPLE, PLACES, RELATIONAL, UNREAL
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import entity_names

IS_A = "is a"
_MOST_NOUNS = 20


def relation_name(noun: Word) -> str:
    words = [word for word in plain_words(noun)[:-1] if word not in FORMER]
    if noun.lower in ("number", "code") and noun.previous and noun.previous.text.isupper():
        words = [noun.previous.lower]
    name = " ".join([*words, noun.lemma if noun.tag == "NNS" else noun.lower])
    # "date of birth", "number of employees".
    longer = (" ".join([name, "of", *plain_words(inner)]) for inner in noun.objects("of") if inner.is_noun)
    return next(filter(is_relation, longer), name)


def _owning_words(noun: Word) -> list[Word]:
    name = relation_name(noun)
    if " of " in name:
        first, *others = noun.objects("of")
        return noun.below("poss") or others or first.objects("of", "for", "in", "at")
    if words := noun.below("poss") or noun.objects("of"):
        return words
    if is_relation(name):
        words = noun.objects("in", "for", "at", "on", "to")[:1]
        if not words and not noun.is_indefinite:
            words = [one for one in noun.modifiers() if one.is_name]
        partners = [one for one in noun.below("conj") if one.is_noun and not one.below("det", "poss")]
        if not words and partners and not noun.below("prep"):
            words = _owning_words(partners[0])
    if not words and noun.role == "conj" and noun.head and not noun.below("det", "prep"):
        return noun.head.below("poss")
    return words


def owners_of(noun: Word, phrases: NounPhrases) -> list[End]:
    """Acme, in "Acme's CEO", "the CEO of Acme", "Acme CEO" and "founder and CEO of Acme"."""
    return [end for end in phrases.ends(*_owning_words(noun)) if not end.is_value]


def origin(end: End, adjective: Word, anchor: Word) -> list[Proposed]:
    """What a word such as "Polish" says."""
    country = entity_names.country_of(adjective.text)
    wording = "nationality" if end.thing and not end.thing.may_be_it else "is from"
    return [Proposed(end, wording, End(country, "place", adjective), anchor)] if country else []


def _is_kind(noun: Word) -> bool:
    """Whether a noun says by itself what something is, as "the only woman to win" and "a rival" do not."""
    if is_vague(noun) or noun.tag == "NNS" or noun.lemma in RELATIONAL or not is_common(noun.text.rpartition("-")[2]):
        return False
    if is_small(noun.text) or is_office(noun.lemma) or noun.below("poss") or noun.objects("of", "to", "for", "between"):
        return False
    return noun.is_indefinite or noun.role == "pobj" or not noun.below("relcl", "acl", "prep")


def _kinds(end: End, noun: Word, anchor: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    """From "a Polish chemist at Acme" or "a town in Peru"."""
    if noun.lemma in PEOPLE and not (end.thing and end.thing.may_be_person):
        return
    # "A pump and valve maker" is no pump.
    shares_head = any(one.below("compound") and not one.below("det") for one in noun.below("conj"))
    if shares_head and end.kind != "person":
        return
    if end.thing and len(end.thing.nouns) < _MOST_NOUNS:
        end.thing.nouns.add(noun.lemma)
    for word in noun.below("amod"):
        yield from origin(end, word, anchor)
    if not _is_kind(noun):
        return
    yield Proposed(end, IS_A, End(" ".join(plain_words(noun)), "common", noun), anchor)
    if end.kind == "person":
        yield from proposals([end], f"is {relation_name(noun)} at", phrases.things(*noun.objects("at")), anchor)
    elif noun.role in ("attr", "appos"):
        for preposition in ("in", "from"):
            places = [one for one in phrases.named(*noun.objects(preposition)) if one.kind == "place"]
            yield from proposals([end], f"is {preposition}", places, anchor)


def _relates(owner: End, noun: Word, end: End) -> bool:
    """Whether a noun with its owner says all that there is to say, as "its plan for Ulm" does not."""
    if end.is_value and any(not one.is_value for link in end.word.below("prep") for one in link.below("pobj")):
        return False
    # "The fourth largest city" is not the largest.
    if any(word.previous and word.previous.lower in LATER for word in noun.modifiers()):
        return False
    if is_relation(relation_name(noun)):
        return True
    if is_vague(noun) or len(noun.below("poss", "prep")) > 1 or not (end.is_value or is_common(noun.text)):
        return False
    # "Peru's airline Acme" is only one in Peru.
    return not (noun.below("poss") and entity_names.region(owner.text) and not end.is_value)


def described(
    ends: list[End], nouns: list[Word], anchor: Word, phrases: NounPhrases, around: list[End]
) -> Iterator[Proposed]:
    """What follows from things' being what nouns say. `around` are the owners for a noun that has none of its own."""
    for noun in nouns:
        if not noun.is_noun or UNREAL & noun.says("amod") or "no" in noun.says("det"):
            continue
        name = relation_name(noun)
        owners = owners_of(noun, phrases) or (around if is_relation(name) else [])
        if noun.lemma in PLACES and not noun.is_subject and not noun.below("poss") and not has_range(name, ""):
            # To be "a city of Peru" is to lie in Peru.
            yield from proposals(ends, "is in", [owner for owner in owners if owner.kind == "place"], anchor)
            owners = []
        for end in ends:
            if name == "part":
                yield from proposals([end], "is part of", owners, anchor)
            elif name == "home" and not noun.is_subject and not noun.below("poss"):
                yield from proposals(owners, "is in", [end], anchor)
            elif owners:
                yield from proposals((owner for owner in owners if _relates(owner, noun, end)), name, [end], anchor)
            elif not end.is_value and (noun.is_indefinite or not noun.is_subject):
                yield from _kinds(end, noun, anchor, phrases)
            if not end.is_value and noun.role in ("attr", "appos"):
                yield from possessed([end], noun.objects("with"), anchor, phrases)


def descriptions(word: Word) -> list[Word]:
    """The nouns of a list. "One of the founders" is a founder."""
    return listed(next(iter(word.objects("of")), word) if word.lower == "one" else word)


def _list_members(word: Word) -> list[Word]:
    """The parser may hang each member of "a mass of 3 kg, a length of 2 m and…" on any word of the one before."""
    below = [word]
    for one in below:
        below += [child for child in one.children if not child.is_verb]
    return [word, *(one for one in below[1:] if one.role in ("conj", "appos") and one.is_noun)]


def is_partial(noun: Word, verb: Word) -> bool:
    """Whether a number is limited to a place: "500 employees in Poland" are not all of them."""
    return any(one.kind != "date" for word in (noun, verb) for one in word.objects("in", "at", "outside"))


def _had(owners: list[End], noun: Word, anchor: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    name = relation_name(noun)
    if is_vague(noun) and not is_relation(name):
        return
    if has_range(name, "Place") and noun.below("poss"):
        yield from proposals(
            owners, name, phrases.things(*noun.objects("in", "at"), *anchor.objects("in", "at")), anchor
        )
    following = [word for word in noun.below("appos", "nummod") if word.span and word.previous is noun]
    yield from proposals(owners, name, phrases.named(*following), anchor)
    if is_partial(noun, anchor):
        return
    values = [word for word in noun.objects("of") if word.is_value or (word.is_name and is_relation(name))]
    yield from proposals(owners, name, phrases.named(*values), anchor)
    counts = [as_written(word) for word in noun.below("nummod") if word.kind == "number" and word.index < noun.index]
    counts = [count for count in counts if "-" not in count.text]
    if not noun.objects("of") and len(plain_words(noun)) > len(noun.modifiers()):
        yield from proposals(owners, " ".join(plain_words(noun)), counts[:1], anchor)


def possessed(owners: list[End], had: list[Word], anchor: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    """What "has" or "with" gives: "600 students", "a population of 8,100", "its seat in Ulm", "Ulm as its seat"."""
    for word in (member for first in had for member in _list_members(first)):
        if word.is_noun:
            yield from _had(owners, word, anchor, phrases)
            continue
        for role in word.objects("as") + anchor.objects("as"):
            if role.is_noun:
                yield from proposals(owners, relation_name(role), phrases.named(word), anchor)
