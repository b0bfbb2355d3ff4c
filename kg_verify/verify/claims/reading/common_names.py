"""Noun groups that name something although they look like descriptions: "cobalt", "the Danish krone"."""

from kg_verify.language import generic_nouns
from kg_verify.language.wordings import Wording
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import equations, word_groups
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.word_groups import NounGroup


def _is_named_by_modifier(group: NounGroup, guide: GraphGuide) -> bool:
    """As "the Lazio region" is Lazio, and "the Lauraceae family" the Lauraceae."""
    name = group.modifiers[-1] if group.modifiers else None
    if not name or name.value or group.is_indefinite or entity_names.country_of(name.text):
        return False
    if generic_nouns.is_generic(group.words):
        return True
    as_value = {(relation, not swapped) for relation, swapped in Wording(group.words).meanings(guide.lexicon)}
    sides = {side for thing in guide.knowledge.linker.candidates(name.text)[:1] for side in guide.sides(thing)}
    return bool(sides & as_value) and not sides & {(relation, not swapped) for relation, swapped in as_value}


def settle(group: NounGroup, guide: GraphGuide, *, is_spoken_of: bool) -> None:
    """`is_spoken_of` says that more is said of it, as of "a firm" in "a firm that makes Zapril"."""
    if not group.is_description or not group.noun or group.owner or group.stands_for:
        return
    known, whole = guide.knowledge.linker.known, word_groups.as_name([*group.modifiers, *group.noun])
    is_owned, ends_generic = equations.is_owned(group, guide.lexicon), generic_nouns.is_generic(group.words[-1:])
    if group.is_indefinite and (is_spoken_of or ends_generic):
        return
    is_role = guide.lexicon.is_noun(group.words) and (is_spoken_of or bool(group.article))
    if (
        whole.head
        and not (is_owned or is_role)
        and not generic_nouns.is_generic(group.words)
        and known([whole.head.text])
    ):
        group.stands_for = whole
    elif _is_named_by_modifier(group, guide):
        group.head = group.modifiers.pop()
    elif len(group.noun) > 1 and generic_nouns.is_generic(group.words[:1]) and known([group.noun[-1].text]):
        group.head = group.noun.pop()  # "the element mercury"
    elif not (is_owned or ends_generic or (group.article and is_spoken_of)):
        group.stands_for = whole
