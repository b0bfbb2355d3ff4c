"""What a noun says of a thing: that it is someone's ("Peru's capital"), or what it is ("a French chemist")."""

import re
from dataclasses import replace

from kg_verify.language import generic_nouns
from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.language.word_classes import LASTING
from kg_verify.language.wordings import (
    DATES_FROM,
    GOES_WITH,
    IS_A,
    IS_FROM,
    IS_IN,
    MEASURES,
    NATIONALITY,
    WORKS_WITH,
    Wording,
)
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import adverbials, attachments, name_spans, word_groups
from kg_verify.verify.claims.reading.attachments import Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.equations import Equations
from kg_verify.verify.claims.reading.referents import is_unresolved
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
# They add nothing to the noun.
_IDLE = {"current", "present", "same", "total", "overall"}
# "A mayor in Ulm" and "an adviser to Bo" are owned as if by "of".
_OWNING = [WORKS_WITH, *(Wording(("is",), preposition) for preposition in ("in", "for", "to"))]
# So many earlier groups may own a noun that has no owner beside it.
_MOST_OWNERS = 3


def _position(word: str) -> int | None:
    if numbered := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word):
        return int(numbered[1])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else None


def _is_office(group: NounGroup, lexicon: Lexicon) -> bool:
    return name_spans.is_office(group.noun[-1].word.split(), lexicon)


def _seat(group: NounGroup) -> Token | None:
    """The Peru of "president of Peru", "Peru's president" and "the Peruvian president"."""
    regions = (one for one in group.modifiers if entity_names.is_region_or_demonym(one.text))
    names = [group.owner.meant.head] if group.owner else list(regions)
    return next((token for token in names if token and token.kind == "name"), None)


def _with_marks(group: NounGroup, made: Attachment, lexicon: Lexicon) -> tuple[list[Token], Attachment]:
    """The noun without "former" and "43rd", and the attachment with what those say."""
    made = replace(made, cue=list(made.cue))
    noun = []
    for token in group.noun:
        position = _position(token.word) if _is_office(group, lexicon) else None
        if token.word == "former" or token.word.startswith("ex "):
            made.predicate = replace(made.predicate, tense="former")
        if token.word.startswith("ex "):
            made.cue.append(token)
            noun.append(Token("word", token.text[len("ex-") :], token.start, token.end))
        elif token is not group.noun[-1] and (position or token.word in ("former", *_IDLE)):
            made.position = position or made.position
            made.cue.append(token)
        else:
            noun.append(token)
    return noun, made


def _of_modifier(token: Token, thing: NounGroup, link: Wording = GOES_WITH) -> Attachment:
    """What a name or a year before a noun says: "a French chemist", "the 1994 film"."""
    aside, other = Predicate(tense="past", aside=True), NounGroup(token)
    if adverbials.is_date(token):
        return Attachment([Attempt(thing, DATES_FROM, "likely")], other, aside)
    if token.value:
        return Attachment([Attempt(thing, MEASURES, "possible")], other, aside)
    ways = [Attempt(thing, link, "possible")]
    if entity_names.is_region_or_demonym(token.text):
        ways = [Attempt(thing, NATIONALITY), Attempt(thing, IS_FROM, "possible"), Attempt(thing, IS_IN, "possible")]
    return Attachment(ways, other, aside, otherwise=[Attachment([Attempt(thing, IS_A)], other, aside)])


class _Describer:
    def __init__(self, outline: Outline, equations: Equations) -> None:
        self._outline, self._lexicon, self._equations = outline, outline.lexicon, equations

    def _is_spoken_of(self, group: NounGroup) -> bool:
        """Whether the sentence says more of it than that it is a value."""
        anchors = {way.anchor for made in self._outline.found for way in made.attempts if way.footing != "possible"}
        gaps = {made.predicate.restricts for made in self._outline.found}
        owners = {other.owner for other in self._outline.groups}
        return group in anchors | gaps | owners or bool(group.owner or group.modifiers)

    def _kind(self, noun: list[Token], made: Attachment, thing: NounGroup) -> list[Attachment]:
        """A generic noun that only introduces a name is not checked: "the company Acme"."""
        introduces = made.predicate.aside or (thing is made.describes and self._is_spoken_of(thing))
        if introduces and generic_nouns.is_generic(word_groups.words_in(noun)):
            for group in filter(None, (thing, made.describes)):
                group.idle += [*noun, *made.cue]
            return []
        kind = replace(made, attempts=[Attempt(thing, IS_A)], filler=word_groups.as_name(noun), identifies=False)
        if made.predicate.negated and len(noun) > 1 and generic_nouns.is_generic(word_groups.words_in(noun[-1:])):
            # "Is not a landlocked country" does not deny that it is a country.
            granted = Attachment(kind.attempts, word_groups.as_name(noun[-1:]), Predicate(tense="past", aside=True))
            return [replace(kind, filler=word_groups.as_name(noun[:-1])), granted]
        return [kind]

    def _as_kind(self, group: NounGroup, noun: list[Token], made: Attachment, thing: NounGroup) -> list[Attachment]:
        """The noun says what the thing is, and each name beside it says something more."""
        is_office = _is_office(group, self._lexicon)
        if is_office and (seat := _seat(group)):
            return self._office(group, noun, seat, made, thing)
        beside = [_of_modifier(token, thing, WORKS_WITH if is_office else GOES_WITH) for token in group.modifiers]
        if group.owner:
            ways = [*attachments.possible([thing], WORKS_WITH), *attachments.possible([thing], IS_IN)]
            beside.append(Attachment(ways, group.owner, Predicate(tense="past", aside=True)))
        if made.predicate.negated and beside:
            return []  # It is not clear which of them is denied.
        return [*self._kind(noun, made, thing), *beside]

    def _office(
        self, group: NounGroup, noun: list[Token], seat: Token, made: Attachment, thing: NounGroup
    ) -> list[Attachment]:
        """The place is a part of an office's name. Another town's mayors are counted apart."""
        title = word_groups.as_name([*noun, seat])
        assert title.head
        place = entity_names.country_of(seat.text) or seat.text
        title.head.text = f"{' '.join(token.text for token in noun)} of {place}"
        title.idle = [group.owner.head] if group.owner and group.owner.head else []
        beside = [_of_modifier(token, thing, WORKS_WITH) for token in group.modifiers if token is not seat]
        return [replace(made, attempts=[Attempt(thing, IS_A)], filler=title, identifies=False), *beside]

    def _owners(self, group: NounGroup, words: tuple[str, ...]) -> list[Attempt]:
        names = [token for token in group.modifiers if not token.value]
        # A name may be part of the noun: "an IMDb rating".
        wordings = [Wording((*word_groups.words_in(names), *words))] if names else []
        plain, groups = Wording(words), self._outline.groups
        if held := self._equations.having.get(group):
            return [way._replace(wording=wording) for way in held.attempts for wording in (*wordings, plain)]
        if group.owner and (self._lexicon.is_noun(words) or not generic_nouns.is_generic(words)):
            return [Attempt(group.owner, wording) for wording in (*wordings, plain)]
        if generic_nouns.is_generic(words):
            return []
        after = [made.filler for made in self._equations.others if made.anchor is group and made.wording in _OWNING]
        if beside := [*map(NounGroup, names), *filter(None, after)]:
            return [Attempt(owner, plain) for owner in beside]
        if group in self._outline.subjects and group.is_indefinite:
            return []
        at = groups.index(group)
        around = [*reversed(groups[:at]), *groups[at + 1 :], self._outline.unnamed]
        return attachments.possible([one for one in around if not one.is_value][:_MOST_OWNERS], plain)

    def _lacks_owner(self, group: NounGroup) -> bool:
        """ "Bo is the director" says more than that he is a director."""
        is_role = self._lexicon.is_noun(group.words) and not generic_nouns.is_generic(group.words)
        is_alone = group.is_definite and not (group.owner or group.head or group.modifiers)
        return is_role and is_alone and not _is_office(group, self._lexicon)

    def _described(self, group: NounGroup, made: Attachment) -> list[Attachment]:
        """The filler of `made` is the thing that the noun is said of."""
        thing = made.filler or group
        noun, made = _with_marks(group, replace(made, describes=group), self._lexicon)
        ways = [way for way in self._owners(group, word_groups.words_in(noun)) if way.anchor.meant is not thing.meant]
        if held := self._equations.having.get(group):  # "has olive oil"
            otherwise = [replace(held, filler=group if group.head else word_groups.as_name([*group.modifiers, *noun]))]
        elif (group.owner and is_unresolved(group.owner)) or self._lacks_owner(group):
            otherwise = []
        elif thing.meant is group and not group.head and group.owner and not generic_nouns.is_generic(group.words):
            otherwise = []  # "Ann's lawyer" is not anybody who has to do with her.
        else:
            otherwise = self._as_kind(group, noun, made, thing)
        if not ways:
            return otherwise
        # The year of "a 1966 Hugo winner" is that of the prize.
        dates = [
            _of_modifier(token, thing) for token in group.modifiers if token.value and group.words[-1] not in LASTING
        ]
        return [replace(made, attempts=ways, cue=[*made.cue, *noun], otherwise=otherwise, follow_ups=dates)]

    def _uses(self, group: NounGroup) -> list[Attachment]:
        """For each thing that the noun is said of, an attachment with that as its filler."""
        held, outline = self._equations.having.get(group), self._outline
        filling = self._equations.filling.get(group, [])
        if held:
            # In "has a subsidiary called Beta", the tense and any "not" are those of "has".
            named = [replace(held, filler=one.filler, cue=one.predicate.marks) for one in filling]
            is_denied = any(one.predicate.negated for one in filling)
            return [replace(held, filler=group)] if is_denied or not named else named
        # A description has no tense of its own, and takes the sentence's.
        under = Predicate(tense="past" if outline.has_past_verb else "present", aside=group.head is not None)
        aside = replace(under, aside=True)
        uses = [replace(made, predicate=aside) if made.predicate.aside else made for made in filling]
        uses = uses or [Attachment([], group, under, identifies=not group.is_indefinite)]
        dated = [outline.dated[group]] if group in outline.dated else []
        return [replace(made, times=[*made.times, *dated]) for made in uses]

    def of_group(self, group: NounGroup) -> list[Attachment]:
        is_settled = group.stands_for is not None and group not in self._equations.filling
        if group.is_value or is_settled:
            return []
        if not group.noun:
            beside = [_of_modifier(token, group) for token in group.modifiers]
            # "His Nobel Prize" says no more than the verb before it does.
            if group.owner and group.owner.stands_for in self._outline.subjects and group.owner.head:
                group.idle.append(group.owner.head)
            elif group.owner:
                beside.append(Attachment([Attempt(group, GOES_WITH, "possible")], group.owner, Predicate(aside=True)))
            return beside
        return [one for made in self._uses(group) for one in self._described(group, made)]


def _of_participles(group: NounGroup) -> list[Attachment]:
    """As in "the Ulm-born, prize-winning physicist"."""
    aside, found = Predicate(tense="past", aside=True), []
    for name, verb in group.participles:
        wording = Wording((verb.word,), "" if verb.word.endswith("ing") else "in")
        found.append(Attachment([Attempt(group, wording)], NounGroup(name), aside, [verb]))
    return found


def describe(outline: Outline, equations: Equations) -> list[Attachment]:
    describer = _Describer(outline, equations)
    return [made for group in outline.groups for made in (*describer.of_group(group), *_of_participles(group))]
