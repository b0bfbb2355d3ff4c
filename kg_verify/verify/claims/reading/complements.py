"""Attaches a noun group that follows a verb, a preposition or a comma."""

from dataclasses import replace

from kg_verify.language import generic_nouns
from kg_verify.language.senses import DIRECT
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import DATES_FROM, GOES_WITH, IS_CALLED, IS_IN, WORKS_WITH, Wording
from kg_verify.verify.claims.parts import UNCLEAR_DENIAL
from kg_verify.verify.claims.reading import attachments, dating, predicates
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup

NARROWED = "The sentence may mean only a part of what the graph counts."
OTHER_OFFICE = "Another office may be meant."
_OF_THE_NOUN = "The phrase may belong to the noun before it."
_NAMING = ("called", "named", "titled")


def _is_light(verb: Token, group: NounGroup, under: Predicate, outline: Outline) -> bool:
    """Whether the verb says no more than "is" does before this object."""
    described = under.subjects[0].is_description
    if under.kind == "active":
        return described and verb.word.startswith("includ")  # "Its founders include Ann."
    return (described and verb.word in _NAMING) or predicates.says_what_it_is(verb, "", outline.lexicon)


def attach_object(outline: Outline, group: NounGroup, under: Predicate) -> None:
    verb, lexicon = under.verbs[-1] if under.verbs else None, outline.lexicon
    names_relation = (
        bool(group.noun) and lexicon.is_noun(group.words[-1:]) and not generic_nouns.is_generic(group.words)
    )
    if verb and names_relation and predicates.is_one_of(verb, predicates.LIKE_HAS):
        predicates.absorb_verb(under, like_has=True)
    elif verb and _is_light(verb, group, under, outline):
        predicates.absorb_verb(under)
    if under.kind == "has":
        outline.have(under.subjects, group, under)
    elif under.kind == "is":
        outline.equate(under.subjects[0], group, under)
    elif group.is_date and predicates.takes_date(under, lexicon):
        outline.by_verbs(under, "in", group)
    else:
        outline.by_verbs(under, DIRECT if under.kind == "passive" else "", group)
        under.object = group


def _names_successor(under: Predicate, outline: Outline) -> bool:
    meanings = (side for made in under.made for side in made.wording.meanings(outline.lexicon))
    return any(relation.name == "successor" for relation, _ in meanings)


def _after_as(outline: Outline, group: NounGroup, under: Predicate | None, before: list[Attachment]) -> bool:
    held = before[-1] if before else None
    if held and held.filler and held.wording == HAS:  # "has Lima as its capital"
        outline.found.remove(held)
        group.owner = group.owner or held.anchor
        outline.equate(held.filler, group, held.predicate)
        return True
    if under and under.object and group.is_description and group.owner:  # "uses the yen as its currency"
        outline.equate(group, under.object, Predicate(tense=under.tense, negated=under.negated))
        return True
    if under and under.object and group.is_description and _names_successor(under, outline):
        for made in under.made:
            made.doubt = OTHER_OFFICE
        for holder in (under.subjects[0], under.object):
            outline.equate(holder, group, Predicate(tense="past"))
        return True
    if not under or under.object:
        return False
    if group.is_description and any(predicates.says_what_it_is(verb, "as", outline.lexicon) for verb in under.verbs):
        predicates.absorb_verb(under)
    if under.kind == "is":
        outline.equate(under.subjects[0], group, under)
    return under.kind == "is"


def _compare(outline: Outline, group: NounGroup, degree: Token, under: Predicate) -> None:
    if outline.last and outline.last.head and outline.last.head.kind == "superlative":
        return  # "the largest after Peru"
    if degree.kind == "comparative" and not (under.made and degree.word.endswith("longer than")):
        wording = predicates.wording(under.verbs[-1], "") if under.verbs else EQUALS
        outline.add([Attempt(under.subjects[0], wording)], group, under, *under.verbs[-1:]).degree = degree
    elif under.made:
        under.made[-1].compared_with = degree, group
    else:
        for made in outline.by_verbs(under, "in", group):
            made.degree = degree


def compare_members(outline: Outline, same: Token, under: Predicate) -> None:
    """ "Ann and Bo were born in the same year" compares Ann with Bo."""
    members = under.subjects[0].members
    if len(members) == 2 and not under.made:
        under.subjects = members[:1]
        _compare(outline, members[1], same, under)


def attach_mutual(outline: Outline, under: Predicate) -> None:
    """ "Ann and Bo married" says it of each other."""
    members = under.subjects[0].members if under.verbs and not under.made else []
    for preposition in ("with", "to", "") if len(members) == 2 else ():
        meanings = predicates.wording(under.verbs[-1], preposition).meanings(outline.lexicon)
        if not under.made and any("SymmetricProperty" in relation.traits for relation, _ in meanings):
            under.subjects = members[:1]
            outline.by_verbs(under, preposition, members[1])


def _rate_by(outline: Outline, number: NounGroup, rater: Token) -> None:
    """ "Scores 8.1 on Filmly" gives its Filmly score."""
    for made in [made for made in outline.found if made.filler is number]:
        nouns = [number.words] if number.noun else [(one.label,) for one, _ in made.wording.meanings(outline.lexicon)]
        made.attempts += [Attempt(made.anchor, Wording((*rater.word.split(), *noun))) for noun in nouns]
        made.spare.append(rater)


def _after_verb(outline: Outline, group: NounGroup, preposition: str, under: Predicate) -> None:
    if under.verbs:
        outline.by_verbs(under, preposition, group)
    else:
        wording = GOES_WITH if preposition == "of" else Wording(("is",), preposition)
        outline.add(attachments.attempts(under.subjects, wording, ambiguous=under.ambiguous), group, under)


def _after_noun(outline: Outline, group: NounGroup, preposition: str, under: Predicate | None, paused: bool) -> None:
    near, last = outline.nearby(), outline.last
    beside = Predicate(tense=under.tense if under else "present")
    wording = GOES_WITH if preposition == "of" else Wording(("is",), preposition)
    if preposition in ("at", "on") and last and last.is_description and "student" not in last.words:
        wording = WORKS_WITH
    if preposition == "with":
        of_subject = paused or (under is not None and under.kind == "is")
        owners = list(dict.fromkeys([*outline.subjects[-1:] * of_subject, *near])) or [outline.unnamed]
        outline.have(owners, group, beside)
    elif (
        last and last.amount and last in outline.subjects and not under and preposition != "of"
    ):  # "There are 600 students at Kell."
        outline.have([group], last, beside)
    elif last and last.is_value and preposition == "on" and group.head and not group.is_value:
        _rate_by(outline, last, group.head)
    elif last and last.is_amount and not paused:  # "500 employees in Poland"
        for made in outline.found:
            made.doubt = NARROWED if made.filler is last else made.doubt
    elif under and under.verbs and preposition != "of" and not (paused and preposition == "from"):
        for made in outline.by_verbs(under, preposition, group, *attachments.possible(near, wording)):
            if last and last.is_description and last is not under.object and not paused:  # "died of a fall in Ulm"
                made.doubt = _OF_THE_NOUN
    else:
        for made in under.made if under and under.negated and not paused else ():  # "is not a town in Peru"
            made.doubt = UNCLEAR_DENIAL
        outline.add(attachments.attempts(near, wording), group, beside)


def _is_order(outline: Outline, preposition: str, group: NounGroup, under: Predicate) -> bool:
    """ "Was born after Ann" compares two times, but "was named after Ann" is a relation of its own."""
    if preposition not in ("before", "after") or not group.head or group.head.kind == "pronoun":
        return False
    meanings = (predicates.wording(verb, preposition).meanings(outline.lexicon) for verb in under.verbs)
    return not (under.kind == "passive" and any(meanings))


def attach_phrase(
    outline: Outline, preposition: Token, group: NounGroup, under: Predicate | None, *, after_verb: bool, paused: bool
) -> None:
    word = "in" if preposition.kind == ":" else preposition.word
    if word == "during":  # With a date it is an adverbial, and with anything else it cannot be checked.
        return
    before, outline.filled = outline.filled, []
    if under and (preposition.kind in ("comparative", "same") or _is_order(outline, word, group, under)):
        _compare(outline, group, preposition, under)
    elif (under and word == "at" and dating.attach_age(outline, group, under)) or (
        word == "as" and not paused and _after_as(outline, group, under, before)
    ):
        return
    elif under and after_verb:
        _after_verb(outline, group, word, under)
    else:
        _after_noun(outline, group, word, under, paused)


def attach_beside(outline: Outline, group: NounGroup, *, after_comma: bool) -> None:
    """After a comma or a bracket comes what the last thing is, where it lies, or when it is from."""
    outer, last, aside = outline.outer, outline.last, Predicate(tense="past", aside=True)
    before, outline.filled = outline.filled, []
    if not (outer and last):
        return
    if group.is_date and before and before[-1].predicate.verbs and after_comma:  # "Born: Ulm, 1879"
        outline.by_verbs(before[-1].predicate, "in", group)
    elif group.is_date:
        outline.add([Attempt(last if last.head else outer, DATES_FROM)], group, aside)
    elif before and not after_comma and group.is_measure and outer.is_measure:  # "1,572 km² (607 sq mi)"
        converted = replace(outer, head=group.head)
        outline.keep(replace(before[-1], filler=converted, doubt="It may measure something else."))
    elif group.head and group.noun and not (group.article or group.owner) and outer.head:  # "Gold, symbol Au, …"
        outline.have(outline.subjects[-1:] if outer.noun else [outer], group, aside)
    elif outer.is_value and outline.subjects and group.is_description:  # "Gold: number 79, metal"
        outline.equate(outline.subjects[-1], group, aside)
    elif last is not outer and last.head and outer.is_indefinite and group.is_indefinite:
        outline.equate(last, group, aside)  # "a remake of Jaws, a 1975 film"
    elif not (group.head and outer.head) or group.noun or group.is_value or group.is_indefinite:
        outline.equate(outer, group, aside)
    else:
        # Who was born in "Ulm, Germany" was born in Germany.
        repeated = [made for made in before if after_comma and made.wording not in (EQUALS, HAS)][:1]
        ways = [way for made in repeated for way in made.attempts if way.wording == made.wording]
        wordings = (IS_CALLED, IS_IN) if after_comma else (IS_CALLED, IS_IN, GOES_WITH, Wording(("symbol",)))
        ways += [Attempt(last, wording, "possible") for wording in wordings]
        made = outline.add(ways, group, repeated[0].predicate if repeated else aside)
        made.doubt = "" if group.is_region else "The name after the comma may be about something else."
