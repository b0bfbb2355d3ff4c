"""Turns "is", "has" and descriptions into attachments that name a relation: "Peru's capital is Lima", "a chemist"."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from kg_verify.language import relations
from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import DATES_FROM, GOES_WITH, IS_A, IS_CALLED, IS_FROM, IS_IN, Wording
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import adverbials, name_spans
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.chunks import NounGroup

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_FORMER = ("former", "ex")
# They add nothing to the noun.
_IDLE = {"current", "present", "one", "same", "total", "overall", "main"}
_OWNING_PREPOSITIONS = {"in", "for", "at", "on", "to", "of"}


def _position(word: str) -> int | None:
    if numbered := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word):
        return int(numbered[1])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else None


def as_name(words: list[Token], text: str) -> NounGroup:
    """A noun group whose name is these words."""
    start, end = min(token.start for token in words), max(token.end for token in words)
    return NounGroup(Token("name", text[start:end], start, end), stands_in_for=words)


class Describer:
    """For one sentence. `is_name` says whether the graph has something that is called so."""

    def __init__(self, text: str, lexicon: Lexicon, is_name: Callable[[str], bool], found: list[Attachment]) -> None:
        self._text, self._lexicon, self._is_name, self._found = text, lexicon, is_name, found
        # For a description: the attachments that say what it is, each with that as its filler.
        self._said: dict[NounGroup, list[Attachment]] = defaultdict(list)
        self._anchors = {made.anchor for made in found}

    def _is_noun(self, group: NounGroup) -> bool:
        return self._lexicon.is_noun(group.words[-1:]) or self._lexicon.is_noun(group.words)

    def _name_in_lower_case(self, group: NounGroup) -> None:
        """ "Cobalt", "the Danish krone" and "the element mercury" name something."""
        if not group.is_description or group.owner or relations.is_generic(group.words) or not group.noun:
            return
        whole = as_name([*group.modifiers, *group.noun], self._text)
        owned = bool(group.modifiers) and self._is_noun(group)
        if whole.head and self._is_name(whole.head.text) and not (owned and group.article):
            group.stands_for = whole
        elif len(group.noun) > 1 and relations.is_generic(group.words[:1]) and self._is_name(group.noun[-1].text):
            group.head = group.noun.pop()
        elif not owned and (not group.article or group not in self._anchors):
            group.stands_for = whole

    def _equation(self, made: Attachment, anchor: NounGroup, other: NounGroup) -> Iterator[Attachment]:
        left = anchor.meant
        if other.is_value and other.noun:  # "is 2 m tall"
            yield replace(made, attempts=[Attempt(anchor, Wording(other.words))], cue=other.noun)
        elif left.is_description and self._is_owned(left) and not other.owner and not self._is_kind(other):
            self._name_in_lower_case(other)
            self._said[left].append(made)
        elif other.noun and not other.head:
            self._said[other].append(replace(made, filler=anchor))
            other.stands_for = anchor
        elif left.is_description and not self._is_demonym(other):
            self._said[left].append(made)
        elif self._is_demonym(other):
            yield replace(made, attempts=[Attempt(anchor, Wording(("nationality",))), Attempt(anchor, IS_FROM)])
        else:
            kind = replace(made, attempts=[Attempt(anchor, IS_A)])
            indefinite = other.article is not None and other.article.kind == "a"
            yield kind if indefinite else replace(made, attempts=[Attempt(anchor, IS_CALLED, False)], otherwise=[kind])

    def _is_owned(self, group: NounGroup) -> bool:
        return bool(group.owner or (group.modifiers and self._is_noun(group)))

    def _is_demonym(self, group: NounGroup) -> bool:
        return bool(group.head and not group.noun and entity_names.country_of(group.head.text))

    def _is_kind(self, group: NounGroup) -> bool:
        indefinite = group.article is not None and group.article.kind != "the"
        return indefinite or self._is_owned(group) or self._is_demonym(group)

    def _having(self, made: Attachment, held: NounGroup) -> Iterator[Attachment]:
        if held.is_value and held.noun:
            attempts = [attempt._replace(wording=Wording(held.words)) for attempt in made.attempts]
            yield replace(made, attempts=attempts, cue=held.noun)
        elif held.noun:
            held.owner = made.anchor
            self._owners[held] = [attempt.anchor for attempt in made.attempts[1:]]
            self._held[held] = made
        else:
            yield made

    def _take_marks(self, group: NounGroup, made: Attachment) -> Attachment:
        """Takes "former" and "43rd" out of the noun, and puts them into the attachment."""
        noun, cue, predicate, position = [], list(made.cue), made.predicate, None
        for token in group.noun:
            former = token.word in _FORMER or token.word.startswith("ex ")
            office = name_spans.is_office(list(group.words[-1:]), self._lexicon) or self._is_office(group)
            if former:
                predicate = replace(predicate, tense="former")
            elif office and _position(token.word):
                position = _position(token.word)
            if token.word.startswith("ex "):
                token.word = token.word.removeprefix("ex ")
            if token is not group.noun[-1] and (token.word in (*_FORMER, *_IDLE) or (office and _position(token.word))):
                cue.append(token)
            else:
                noun.append(token)
        return replace(made, predicate=predicate, position=position, cue=cue, noun=noun)

    def _is_office(self, group: NounGroup) -> bool:
        return name_spans.is_office(group.noun[-1].word.split(), self._lexicon)

    def _modifier(self, token: Token, thing: NounGroup, aside: Predicate) -> Attachment:
        """What a name or a year before a noun says: "a French chemist", "the 1994 film"."""
        if adverbials.is_date(token):
            return Attachment([Attempt(thing, DATES_FROM)], NounGroup(token), aside, [])
        wordings = [GOES_WITH]
        if entity_names.country_of(token.text) or entity_names.region(token.text):
            wordings = [Wording(("nationality",)), IS_FROM, IS_IN]
        attempts = [Attempt(thing, wording, wording.is_noun) for wording in wordings]
        other = NounGroup(token)
        return Attachment(attempts, other, aside, [], otherwise=[Attachment([Attempt(thing, IS_A)], other, aside)])

    def _as_kind(self, group: NounGroup, made: Attachment, thing: NounGroup) -> list[Attachment]:
        """The noun says what the thing is, and each name beside it says something more."""
        aside = Predicate([], tense="past", aside=made.predicate.aside)
        found = [self._modifier(token, thing, aside) for token in group.modifiers]
        if group.owner and group not in self._held:
            found.append(self._modifier_group(group, thing, aside))
        if made.predicate.negated and found:
            return []
        kind = replace(made, attempts=[Attempt(thing, IS_A)], filler=as_name(made.noun, self._text))
        introduces = thing is group or made.predicate.aside
        if introduces and relations.is_generic([word for token in made.noun for word in token.word.split()]):
            for token in made.noun:
                token.used = True
            return found
        if self._is_office(group) and (group.owner or group.modifiers):
            kind.confirmed_by = found
        return [kind, *found]

    def _modifier_group(self, group: NounGroup, thing: NounGroup, aside: Predicate) -> Attachment:
        assert group.owner
        if self._is_office(group):
            return Attachment([Attempt(thing, Wording(("nationality",)), False)], group.owner, aside)
        return Attachment([Attempt(thing, GOES_WITH), Attempt(thing, IS_IN, False)], group.owner, aside)

    def _owners_of(self, group: NounGroup, others: list[NounGroup]) -> list[tuple[NounGroup, bool]]:
        """Each with whether it is surely meant."""
        if group.owner:
            return [(group.owner, True), *((other, False) for other in self._owners.get(group, ()))]
        generic = relations.is_generic(group.words)
        named = [(NounGroup(token), not generic) for token in group.modifiers if not token.value]
        after = [
            (made.filler, not generic)
            for made in self._found
            if made.anchor is group and made.filler and made.attempts[0].wording.preposition in _OWNING_PREPOSITIONS
            if made.attempts[0].wording.words == ("is",)
        ]
        return [*named, *after] or ([] if generic else [(other, False) for other in others])

    def _described(self, group: NounGroup, made: Attachment, others: list[NounGroup]) -> Iterator[Attachment]:
        """`made` has the thing that the noun is said of as its filler."""
        made, thing = self._take_marks(group, made), made.filler or group
        words = tuple(word for token in made.noun for word in token.word.split())
        owners = [(owner, sure) for owner, sure in self._owners_of(group, others) if owner.meant is not thing.meant]
        wordings = [Wording(words)]
        if names := [word for token in group.modifiers if not token.value for word in token.word.split()]:
            wordings += [Wording((*names, *words))] if group.owner else []
        attempts = [Attempt(owner, wording, sure) for owner, sure in owners for wording in reversed(wordings)]
        as_kind = self._as_kind(group, made, thing) if thing.meant is not group or not group.owner else []
        if held := self._held.get(group):
            name = as_name([*group.modifiers, *group.noun], self._text)
            as_kind = [replace(held, filler=group if group.head else name)]
        if not attempts or relations.is_generic(words) and not group.owner and not self._lexicon.is_noun(words):
            yield from as_kind
        else:
            yield replace(made, attempts=attempts, cue=[*made.cue, *made.noun], otherwise=as_kind, describes=group)

    def _collapse(self, group: NounGroup) -> None:
        """ "The head of Peru's government" is Peru's head of government."""
        owner = group.owner
        if owner and owner.is_description and self._lexicon.is_noun([*group.words, *owner.words]):
            outer = owner.owner or next((NounGroup(token) for token in owner.modifiers), None)
            if outer:
                joined = Token(
                    "word", " ".join([*group.words, "of", *owner.words]), group.noun[0].start, group.noun[-1].end
                )
                for token in [*group.noun, *owner.noun]:
                    token.used = True
                group.noun, group.owner, owner.noun = [joined], outer, []

    def attachments(self, groups: list[NounGroup], dated: dict[NounGroup, Token]) -> list[Attachment]:
        self._held: dict[NounGroup, Attachment] = {}
        self._owners: dict[NounGroup, list[NounGroup]] = {}
        kept: list[Attachment] = []
        for group in groups:
            self._collapse(group)
        for made in self._found:
            if made.filler and made.attempts[0].wording == HAS and not made.degree:
                kept += self._having(made, made.filler)
        for made in self._found:
            wording, filler = made.attempts[0].wording, made.filler
            if filler and wording == EQUALS and not made.degree:
                kept += self._equation(made, made.anchor, filler)
            elif filler and filler.is_value and filler.noun and wording != HAS:  # "employs 500 people"
                by_noun = [attempt._replace(wording=Wording(filler.words)) for attempt in made.attempts]
                kept.append(replace(made, attempts=[*made.attempts, *by_noun], spare=filler.noun))
            elif wording != HAS or made.degree:
                kept.append(made)
        described: list[Attachment] = []
        for at, group in enumerate(groups):
            if group not in self._said:
                self._name_in_lower_case(group)
            if not group.noun or group.is_value or (group.stands_for and group not in self._said):
                continue
            held = self._held.get(group)
            tense = next((made.predicate.tense for made in self._found if made.predicate.tense == "past"), "present")
            own = held or Attachment([], group, Predicate([], tense=tense, aside=group.head is not None))
            said = self._said.get(group) or [replace(own, filler=group, identifies=group.is_definite and not held)]
            if group in self._said and not group.stands_for and not said[0].predicate.negated:
                group.stands_for = said[0].filler
            others = [other for other in reversed(groups[:at]) if not other.is_value][:3] + groups[at + 1 : at + 3]
            for made in said:
                times = [*made.times, *(held.times if held and made is not held else ())]
                times += [dated[group]] if group in dated else []
                under = held.predicate if held else made.predicate
                described += self._described(
                    group, replace(made, times=list(dict.fromkeys(times)), predicate=under), others
                )
        return described + kept
