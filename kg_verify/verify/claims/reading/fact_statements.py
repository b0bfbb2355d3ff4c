"""What a sentence says of anything but publications. The graph settles what each attachment means."""

from collections import Counter
from dataclasses import replace
from typing import Any

from kg_verify.language import property_names
from kg_verify.language.statements import Statement, Term, is_variable, name_of
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import DATES_FROM, IS_A, Wording
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import adverbials, chunks, comparing, degrees, name_spans, predicates, pronouns
from kg_verify.verify.claims.reading.attaching import NARROWED, Attacher
from kg_verify.verify.claims.reading.attachments import Attachment, Attempt
from kg_verify.verify.claims.reading.chunks import NounGroup
from kg_verify.verify.claims.reading.describing import Describer, as_name
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.relation_choice import Choice, RelationChooser

_MOST_ATTACHMENTS = 60
_PAIRS = "It is not clear which belongs to which."
_MODIFIED = "The relation's name has words that were not understood."
_SEVERAL = "The words may mean several relations."


def _with_groups(groups: list[NounGroup]) -> list[NounGroup]:
    """With their owners and members, each after those that it depends on."""
    found: dict[NounGroup, None] = {}
    for group in groups:
        inner = [*([group.owner] if group.owner else []), *group.members]
        found |= dict.fromkeys([*_with_groups([one for one in inner if one not in groups]), group])
    return list(found)


class _FactReader:
    def __init__(self, draft: Draft, guide: GraphGuide) -> None:
        self._draft, self._guide, self._linker = draft, guide, guide.knowledge.linker
        self._chooser = RelationChooser(guide, self._things)
        self._bound: dict[NounGroup, list[Referent]] = {}
        self._variables: dict[NounGroup, str] = {}
        self._pending: list[Attachment] = []
        self._chosen: list[tuple[Attachment, Choice]] = []
        name_spans.join(draft, guide.lexicon, self._linker.known)
        self._times = adverbials.join(draft)
        self._degrees = degrees.join(draft, guide.lexicon)

    def _term(self, group: NounGroup) -> Term:
        group = group.meant
        token = group.amount if group.is_value and not group.head else group.head
        if token and token.kind not in pronouns.KINDS:
            return self._draft.terms.get(token, token.text)
        if group not in self._variables:
            self._variables[group] = self._draft.variable(group.words[-1] if group.words else "it")
        return self._variables[group]

    def _things(self, group: NounGroup) -> list[Referent]:
        group = group.meant
        if group not in self._bound:
            term, token = self._term(group), group.head or group.amount
            if is_variable(term) or not token:
                return []
            name = name_of(term)
            found = [] if token.value else self._linker.candidates(entity_names.country_of(name) or name)
            self._bound[group] = found or [unlinked(name, token.value)]
        return self._bound[group]

    def _is_name(self, text: str) -> bool:
        return bool(self._linker.known([text]))

    def _each_member(self, made: Attachment) -> list[Attachment]:
        """One attachment for each member of a list that is its anchor or its filler."""
        filler, anchor = made.filler.meant if made.filler else None, made.anchor.meant
        listed = next((group for group in (anchor, filler) if group and group.members), None)
        if not listed:
            return [made]
        place, size = made.place
        members, doubt = listed.members, made.doubt
        if size == len(members) and any(token.word == "respectively" for token in self._draft.tokens):
            members = members[place : place + 1]
        elif size > 1:
            doubt = _PAIRS
        if listed is filler:
            otherwise = [one for other in made.otherwise for one in self._each_member(other)]
            each = [replace(made, filler=member, doubt=doubt, otherwise=[]) for member in members]
            each[0].otherwise = otherwise
            return each
        each = []
        for member in members:
            attempts = [one._replace(anchor=member) for one in made.attempts if one.anchor.meant is listed]
            each.append(replace(made, attempts=attempts, doubt=doubt))
        return each

    def _kind_choice(self, made: Attachment) -> Choice:
        return Choice(made.attempts[0], (self._guide.lexicon.relation("type"), False), "relation")

    def _bind(self, made: Attachment, choice: Choice) -> None:
        anchor, filler = choice.attempt.anchor.meant, made.filler.meant if made.filler else None
        if not filler or made.predicate.negated or choice.attempt.wording == IS_A:
            return
        sides = [choice.side, *choice.rivals]
        if not self._things(filler):
            self._bound[filler] = [one for side in sides for one in self._guide.some_values(self._things(anchor), side)]
        elif not self._things(anchor):
            backward = [(relation, not swapped) for relation, swapped in sides]
            self._bound[anchor] = [
                one for side in backward for one in self._guide.some_values(self._things(filler), side)
            ]

    def _drop_owner_phrase(self, made: Attachment, choice: Choice) -> None:
        """Once "a mayor in Ulm" is Ulm's mayor, "in Ulm" says no more."""
        self._pending = [
            other
            for other in self._pending
            if not (other.anchor is made.describes and other.filler is choice.attempt.anchor)
        ]

    def _settle(self, made: Attachment) -> None:
        if made.degree:
            choice = comparing.choose(made, self._degrees.get(made.degree), self._chooser, self._guide.lexicon)
        elif made.attempts[0].wording == IS_A:
            choice = self._kind_choice(made)
        else:
            choice = self._chooser.choose(made)
        if made.otherwise and (not choice or (choice.backing == "nothing" and not self._is_plain(made, choice))):
            self._pending[:0] = [one for other in made.otherwise for one in self._each_member(other)]
        elif choice:
            self._chosen.append((made, choice))
            self._bind(made, choice)
            self._drop_owner_phrase(made, choice)
            if choice.wider and made.filler and not made.identifies and not made.predicate.negated:
                kind = Attachment([Attempt(made.filler, IS_A)], as_name(made.noun, self._draft.text), made.predicate)
                self._pending.append(replace(kind, doubt=_SEVERAL, predicate=replace(made.predicate, tense="past")))
        elif made.attempts[0].wording == DATES_FROM and made.filler and made.filler.head:
            self._years.append((made.anchor.meant, made.filler.head))

    def _is_plain(self, made: Attachment, choice: Choice) -> bool:
        """Whether the noun can only name a relation of its owner, although the graph lacks that."""
        group = made.describes
        if not (group and group.owner):
            return not group and choice.attempt.wording.is_noun and False
        has_office = any(
            self._guide.values(thing, (self._guide.lexicon.relation("office"), False))
            for thing in self._things(made.filler or group)
        )
        return not has_office

    def _next(self) -> Attachment:
        """One with a named end comes first, since it shows what the descriptions in the others may be."""

        def known_ends(made: Attachment) -> int:
            if made.attempts[0].wording == IS_A:
                return 0
            ends = [made.anchor, *([made.filler] if made.filler else [])]
            return min(1, sum(any(thing.iris for thing in self._things(end)) for end in ends))

        found = max(self._pending, key=known_ends)
        self._pending.remove(found)
        return found

    def _time_fields(self, made: Attachment, choice: Choice, cue: list[Token]) -> dict[str, Any]:
        fields: dict[str, Any] = {"tense": made.predicate.tense}
        for token in made.times:
            fields |= {name: said for name, said in self._times[token]._asdict().items() if said not in ("", "value")}
        ends = {choice.attempt.anchor.meant, made.filler.meant if made.filler else None}
        for group, year in self._years:
            if group in ends and choice.attempt.wording != IS_A and choice.side[0].range != "Date":
                fields["at"] = year.text
                cue.append(year)
        verbs = {predicates.verb_stem(token) for token in [*made.cue, *made.predicate.marks]}
        # "Married Bo" is a wedding, and "was married to Bo" a marriage.
        wedding = choice.attempt.wording == Wording(("married",), "")
        if "at" in fields and (wedding or verbs & (predicates.STARTING | predicates.ENDING)):
            fields["end" if verbs & predicates.ENDING else "start"] = fields.pop("at")
            fields["tense"] = "past"
        elif "start" in fields and "end" not in fields:
            fields["tense"] = "present"
        if made.identifies and not made.times:
            # A description is of the time that the sentence names: "In 2010, the mayor of Ulm lived in Bonn".
            named = (self._times[token].at for other, _ in self._chosen for token in other.times)
            fields["at"] = next(filter(None, named), "") if "ChangingProperty" in choice.side[0].traits else ""
        return fields

    def _own_tokens(self, group: NounGroup | None) -> list[Token]:
        found = []
        while group:
            found += [token for token in (group.head, group.amount) if token and token.kind != "heading"]
            found += group.stands_in_for
            if group.article and group.article.kind == "not":
                found.append(group.article)
            group = group.stands_for if group.stands_for and group.stands_for.stands_in_for else None
        return found

    def _say(self, made: Attachment, choice: Choice, uses: Counter[Term]) -> None:
        (relation, swapped), anchor, filler = choice.side, choice.attempt.anchor, made.filler
        cue = [token for token in made.cue if token.word not in choice.unmatched]
        cue += [token for token in made.spare if property_names.belongs_to(token.word, relation, self._guide.lexicon)]
        if made.describes and choice.attempt.wording.is_noun:
            cue += [token for token in made.describes.modifiers if token.word in choice.attempt.wording.words]
        fields = self._time_fields(made, choice, cue)
        subject, value = self._term(anchor), self._term(filler) if filler else None
        article = (made.describes or filler or anchor).article
        fields["negated"] = made.predicate.negated != bool(filler and article and article.kind == "not")
        doubt = made.doubt or made.predicate.doubt or (_MODIFIED if choice.unmatched else "")
        if made.spare and any(token not in cue for token in made.spare):
            doubt = NARROWED
        counted = filler and filler.amount and (filler.head or filler.noun)
        if made.degree:
            fields |= comparing.fields(made, choice, self._degrees.get(made.degree), value)
            value = None
            cue.append(made.degree)
        elif filler and filler.amount and counted and (filler.head or not self._is_numeric(anchor, choice)):
            fields |= {"measure": "count", "amount": filler.amount.text}
            value = value if filler.head else None
        elif made.compared_with:
            fields |= comparing.of_times(made.compared_with[0], self._term(made.compared_with[1]))
            cue += [made.compared_with[0], *self._own_tokens(made.compared_with[1])]
        elif value is not None and is_variable(value) and uses[value] == 1 and not swapped:
            value = None
        if swapped and (value is not None or made.degree is None):
            subject, value = value or self._draft.variable("it"), subject
        names = relation.iri
        if (
            choice.rivals
            and (is_variable(subject) or is_variable(value) or choice.backing == "nothing")
            and not made.degree
        ):
            names = str(choice.attempt.wording)
            subject, value = (value or subject, subject) if swapped else (subject, value)
        elif choice.rivals:
            doubt = doubt or _SEVERAL
        if made.confirmed_by and not all(
            any(other is one and found.backing == "value" for other, found in self._chosen) for one in made.confirmed_by
        ):
            doubt = _SEVERAL
        restricts = (
            made.predicate.restricts
            and made.predicate.gap_or_subject.is_definite
            and made.predicate.made[:1] == [made]
            and not made.predicate.gap_or_subject.owner
        )
        identifies = (made.identifies or restricts) and (is_variable(subject) or is_variable(value))
        statement = Statement(
            subject=subject, relation=names, object=value, position=made.position, identifies=identifies, **fields
        )
        words = [*cue, *made.times, *made.predicate.marks, *self._own_tokens(anchor), *self._own_tokens(filler)]
        if words:
            self._draft.say(statement, words, aside=made.predicate.aside and not identifies, doubt=doubt)

    def _is_numeric(self, anchor: NounGroup, choice: Choice) -> bool:
        values = self._guide.some_values(self._things(anchor), choice.side)
        return any(value.value for value in values) if values else choice.side[0].range in ("Number", "Date")

    def read(self) -> None:
        draft, lexicon = self._draft, self._guide.lexicon
        self._years: list[tuple[NounGroup, Token]] = []
        attacher = Attacher(lexicon, self._times, [token for token in draft.tokens if token.kind == "adverb"])
        attacher.attach(chunks.of(draft, lexicon))
        groups = _with_groups(attacher.groups)
        finder = pronouns.Antecedents(draft, self._guide, self._things)
        finder.resolve(groups, attacher.subjects, attacher.unnamed, attacher.found)
        found = comparing.with_superlatives(attacher.found)
        found = Describer(draft.text, lexicon, self._is_name, found).attachments(groups, attacher.dated)
        self._pending = [one for made in found for one in self._each_member(made)][:_MOST_ATTACHMENTS]
        while self._pending and len(self._chosen) < _MOST_ATTACHMENTS:
            self._settle(self._next())
        self._chosen.sort(key=lambda pair: _start(pair[0]))
        ends = [end for made, choice in self._chosen for end in (choice.attempt.anchor, made.filler) if end]
        uses = Counter(map(self._term, ends))
        for made, choice in self._chosen:
            if not any(
                end and end.meant.head and end.meant.head.kind in pronouns.KINDS
                for end in (choice.attempt.anchor, made.filler)
            ):
                self._say(made, choice, uses)
        finder.remember(groups, attacher.subjects, self._term)


def _start(made: Attachment) -> int:
    tokens = [*made.cue, *filter(None, [made.filler and made.filler.head])]
    return max((token.start for token in tokens), default=0)


def read(draft: Draft, guide: GraphGuide) -> None:
    _FactReader(draft, guide).read()
