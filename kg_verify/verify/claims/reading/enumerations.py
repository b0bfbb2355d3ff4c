"""Attaches a further member of a list. Subjects and owners make one group, and objects repeat what was said."""

from dataclasses import replace

from kg_verify.verify.claims.reading.attachments import Predicate
from kg_verify.verify.claims.reading.lookahead import Position
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup


def _add_member(outline: Outline, listed: NounGroup, member: NounGroup) -> None:
    if not listed.members:
        listed.members.append(replace(listed, members=[]))
        listed.noun, listed.modifiers, listed.owner = [], [], None
        outline.groups.append(listed.members[0])
    listed.members.append(member)
    outline.note(member, is_outer=False)


def attach(outline: Outline, group: NounGroup, here: Position, *, of_subjects: bool) -> None:
    last = outline.last
    listed = next((one for one in outline.groups if last in one.members), last)
    of_owners = listed is not outline.outer and not (group.noun and (group.article or here.precedes("of")))
    if listed and (of_subjects or of_owners):
        _add_member(outline, listed, group)
        return
    before, outline.filled = outline.filled, []
    for made in before:
        outline.keep(replace(made, filler=group, times=[], place=made.place + 1))
    if last and last.is_description and not last.owner and not group.article and here.precedes("of"):
        outline.shares_owner = last
    outline.note(group)


def attach_opposite(outline: Outline, group: NounGroup, under: Predicate) -> None:
    """Says the opposite of what was said of the last group, if both are names or both are values."""
    before, outline.filled = outline.filled, []
    for made in before:
        if made.filler and made.filler.head and group.head and made.filler.is_value == group.is_value:
            outline.keep(replace(made, filler=group, predicate=under))
    outline.note(group)
