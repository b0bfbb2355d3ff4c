"""Joins a relation's name that an owner has split: "the head of Peru's government" is Peru's head of government."""

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup


def _owner_of(group: NounGroup | None) -> NounGroup | None:
    if not (group and group.is_description and group.noun):
        return None
    return group.owner or next(map(NounGroup, group.modifiers), None)


def _dissolve(group: NounGroup) -> list[Token]:
    """Its noun now belongs to another's."""
    noun, group.noun, group.modifiers, group.owner = group.noun, [], [], None
    return noun


def _join_nouns(group: NounGroup, lexicon: Lexicon) -> None:
    inner, owner = group.owner, _owner_of(group.owner)
    if inner and owner and group.noun and lexicon.is_noun([*group.words, *inner.words]):
        group.noun, group.owner = [*group.noun, *_dissolve(inner)], owner


def join(outline: Outline) -> None:
    for group in outline.groups:
        _join_nouns(group, outline.lexicon)
    for made in outline.found:  # "led the Peruvian government"
        inner, owner = made.filler, _owner_of(made.filler)
        if not (inner and owner and made.wording.preposition == ""):
            continue
        wording = Wording((*made.wording.words, "the", *inner.words), "of")
        if wording.meanings(outline.lexicon):
            made.attempts = [way._replace(wording=wording) for way in made.attempts]
            made.cue, made.filler = [*made.cue, *_dissolve(inner)], owner
