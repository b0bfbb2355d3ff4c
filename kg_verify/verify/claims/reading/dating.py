"""Attaches an adverbial: as a value ("born in 1950"), or as the time at which something else held."""

from dataclasses import replace

from kg_verify.language.relations import Relation
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.normalise import quantities
from kg_verify.verify.claims.reading import predicates
from kg_verify.verify.claims.reading.adverbials import Adverbial
from kg_verify.verify.claims.reading.attachments import EQUALS, Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup

_OLDEST = 125
BIRTH, DEATH, _AGE = Wording(("birth", "date")), Wording(("death", "date")), Wording(("age",))


def _as_group(day: str, token: Token) -> NounGroup:
    return NounGroup(Token("value", day, token.start, token.end, quantities.parse(day)))


def _one_date(said: Adverbial, token: Token) -> str:
    """An event's date may be a range, but no term such as "since 1990"."""
    return token.text if said.start and token.word.startswith("between") else said.at


def _meanings(under: Predicate, preposition: str, outline: Outline) -> list[Relation]:
    return [relation for relation, _ in predicates.wording(under.verbs[-1], preposition).meanings(outline.lexicon)]


def _takes_length(under: Predicate, outline: Outline) -> bool:
    return any(relation.range == "Number" for relation in _meanings(under, "for", outline))


def _stands_alone(under: Predicate, outline: Outline) -> bool:
    """Whether the verb needs no object for a time to be that of its relation."""
    return any(relation.name in ("office", "spouse") for relation in _meanings(under, "", outline))


def _is_date_of(group: NounGroup, outline: Outline) -> bool:
    """As in "Its first flight was on 9 February 1969"."""
    meanings = Wording(group.words).meanings(outline.lexicon) if group.is_description and group.owner else []
    return any(relation.range == "Date" for relation, _ in meanings)


def attach(outline: Outline, token: Token, under: Predicate) -> None:
    said, dated = outline.adverbials[token], predicates.takes_date(under, outline.lexicon)
    is_value = bool(under.verbs) and (dated or not under.made)
    undated = [
        made for made in under.made if all(outline.adverbials[one].measure != said.measure for one in made.times)
    ]
    if said.measure == "age" and not under.verbs and not under.made:
        if said.at_death or under.tense == "present":
            wording = DEATH if said.at_death else _AGE
            outline.add([Attempt(under.subjects[0], wording)], None, under).times.append(token)
    elif said.at and under.kind == "is" and not under.made and _is_date_of(under.subjects[0], outline):
        outline.add([Attempt(under.subjects[0], EQUALS)], _as_group(said.at, token), under, token)
    elif is_value and said.measure == "age":
        for made in outline.by_verbs(under, "in", None):
            made.times.append(token)
    elif is_value and said.measure == "duration" and _takes_length(under, outline):  # "runs for two hours"
        for made in outline.by_verbs(under, "for", _as_group(said.amount, token)):
            made.cue.append(token)
    elif is_value and not dated and _stands_alone(under, outline):  # "served from 1961 to 1969"
        for made in outline.by_verbs(under, "", None):
            made.times.append(token)
    elif is_value and (day := _one_date(said, token)):
        for made in outline.by_verbs(under, "in", _as_group(day, token)):
            made.cue.append(token)
    elif undated:
        for made in undated:
            made.times.append(token)
    elif under.made:  # "in 1958 and again in 1970"
        outline.found.append(replace(under.made[-1], times=[token]))


def attach_age(outline: Outline, group: NounGroup, under: Predicate) -> bool:
    """After "died at", a small number is an age."""
    number = group.head if group.head and not group.noun else None
    if not (number and number.value and number.value.parts[0] < _OLDEST):
        return False
    if not predicates.takes_date(under, outline.lexicon):
        return False
    outline.adverbials[number] = Adverbial(measure="age", amount=number.text)
    attach(outline, number, under)
    return True


def _attach_life(outline: Outline, token: Token, person: NounGroup) -> None:
    """Two years in brackets after a name are those of a birth and a death."""
    said = outline.adverbials[token]
    for wording, day in ((BIRTH, said.start), (DEATH, said.end)):
        outline.add([Attempt(person, wording)], _as_group(day, token), Predicate(tense="past", aside=True), token)


def attach_in_brackets(outline: Outline, token: Token, before: list[Attachment]) -> None:
    """`before` is what was said of the group before the brackets: "won it (in 1903)", "CEO: Ann (since 2019)"."""
    said, named = outline.adverbials[token], outline.outer if outline.outer and outline.outer.head else None
    may_be_life = named is not None and bool(said.start and said.end)
    if named and may_be_life and not before:
        _attach_life(outline, token, named)
    for made in before:
        made.times.append(token)
        if may_be_life:
            made.doubt = "The years may be those of a life."
