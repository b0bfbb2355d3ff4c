"""Reads a preposition that completes the noun before it: "the capital of Peru", "a population of 500"."""

from kg_verify.language import generic_nouns
from kg_verify.verify.claims.reading.attachments import HAS, Predicate
from kg_verify.verify.claims.reading.lookahead import Position
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup


def _give_value(outline: Outline, described: NounGroup, value: NounGroup) -> None:
    described.head, value.stands_for = value.head or value.amount, described
    described.modifiers += value.modifiers
    for made in outline.filled:  # The "people" of "a population of 500 people".
        made.spare += value.noun
    value.noun = []


def _give_owner(outline: Outline, described: NounGroup, owner: NounGroup) -> None:
    described.owner = owner
    if outline.shares_owner:
        outline.shares_owner.owner, outline.shares_owner = owner, None


def attach(outline: Outline, preposition: str, group: NounGroup, here: Position) -> bool:
    """False if the phrase is no part of the last noun group."""
    last = outline.last
    if not last or not last.is_description or not last.noun or here.follows_verb():
        return False
    is_held = any(made.wording == HAS for made in outline.filled)
    if is_held and (preposition == "with" or (preposition == "at" and last.owner)):
        # "has a border with Peru", "has its capital at Lima"
        outline.filled = []
        outline.equate(last, group, Predicate())
        outline.note(group)
        return True
    # "The symbol for gold" is gold's symbol.
    owns = preposition == "of" or (
        preposition == "for" and last.is_definite and not generic_nouns.is_generic(last.words)
    )
    if preposition == "of" and group.is_value:
        _give_value(outline, last, group)
    elif preposition == "of" and generic_nouns.is_kind_of_place(last.words) and group.head and here.names_the_place():
        last.head, group.stands_for = group.head, last
    elif owns and not last.owner:
        _give_owner(outline, last, group)
    else:
        return False
    outline.note(group, is_outer=False)
    return True
