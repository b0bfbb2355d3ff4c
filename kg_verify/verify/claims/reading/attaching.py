"""Goes through a sentence's chunks, and notes for each noun group what it may be said of. It skips what has no place."""

from dataclasses import replace

from kg_verify.language import relations
from kg_verify.language.relations import DIRECT, Lexicon
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import DATES_FROM, GOES_WITH, IS_IN, Wording
from kg_verify.normalise import quantities
from kg_verify.verify.claims.reading import adverbials, lookahead, predicates
from kg_verify.verify.claims.reading.adverbials import Adverbial
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt, Predicate
from kg_verify.verify.claims.reading.chunks import Chunk, NounGroup, VerbGroup

_PAUSES = {",", "(", "—", "–", "-", ":"}
_JOINING = {"and", "but"}
_RELATIVE = {"which", "where"}
_OLDEST = 125
_MOST_ANCHORS = 5
NARROWED = "The sentence may mean only a part of what the graph counts."


def _value(text: str, token: Token) -> NounGroup:
    """A date of a `time` token, as a noun group."""
    return NounGroup(Token("value", text, token.start, token.end, quantities.parse(text)))


class Attacher:
    def __init__(self, lexicon: Lexicon, times: dict[Token, Adverbial], adverbs: list[Token]) -> None:
        self._lexicon, self._times, self._adverbs = lexicon, times, adverbs
        self.found: list[Attachment] = []
        self.groups: list[NounGroup] = []
        # The subjects of main clauses, and the subject of a line that names none.
        self.subjects: list[NounGroup] = []
        self.unnamed = NounGroup(Token("heading", "", 0, 0))
        # The time of a description: "the mayor in 2010".
        self.dated: dict[NounGroup, Token] = {}
        self._predicate: Predicate | None = None
        self._main: Predicate | None = None
        # A subject that waits for its verb, and the gap of its relative clause.
        self._waiting: NounGroup | None = None
        self._inner: tuple[NounGroup, tuple[NounGroup, str] | None] | None = None
        # The last group that is no owner of another, and the attachment that it fills.
        self._outer: NounGroup | None = None
        self._filled: list[Attachment] = []
        self._fronted: list[Token] = []
        self._fronted_places: list[tuple[Token, NounGroup]] = []

    def _nearby(self) -> list[NounGroup]:
        """What a phrase may belong to, the nearest first."""
        near = [*self.groups[-1:], self._outer, *reversed(self.groups[-3:]), *self.subjects[-1:]]
        return list(dict.fromkeys(group for group in near if group and not group.is_value))[:_MOST_ANCHORS]

    def _add(self, attempts: list[Attempt], filler: NounGroup | None, under: Predicate, cue: list[Token]) -> Attachment:
        made = Attachment(attempts, filler, under, cue)
        if attempts:
            self.found.append(made)
            under.made.append(made)
            self._filled.append(made)
        return made

    def _by_verbs(self, under: Predicate, preposition: str, filler: NounGroup | None, more: list[Attempt]) -> None:
        anchors = under.subjects
        if preposition and under.object and not under.object.is_value:
            # After "founded Acme", it is Acme that was founded somewhere. After "met Bo", it is the subject who met.
            anchors = [under.object, *anchors]
        for verb in under.verbs:
            wording = predicates.wording(verb, preposition)
            attempts = [Attempt(anchor, wording, not place) for place, anchor in enumerate(anchors)]
            self._add([*attempts, *more], filler, under, [verb])

    def _equate(self, anchors: list[NounGroup], group: NounGroup, under: Predicate) -> None:
        self._add([Attempt(anchor, EQUALS) for anchor in anchors[:1]], group, under, [])

    def _have(self, owners: list[NounGroup], group: NounGroup, under: Predicate) -> None:
        self._add([Attempt(owner, HAS, not place) for place, owner in enumerate(owners)], group, under, [])

    def _object(self, group: NounGroup, under: Predicate) -> None:
        verb = under.verbs[-1] if under.verbs else None
        light = verb is not None and predicates.verb_stem(verb) in predicates.LIKE_HAS and bool(group.noun)
        listing = verb is not None and verb.word.startswith("includ") and under.subjects[0].is_description
        naming = verb is not None and under.kind == "passive" and under.subjects[0].is_description
        if verb and (light or listing or (naming and verb.word in ("called", "named"))):
            under.verbs, under.kind, under.marks = [], "has" if light else "is", [*under.marks, verb]
        if under.kind == "has":
            self._have(under.subjects, group, under)
        elif under.kind == "is":
            self._equate(under.subjects, group, under)
        elif verb and under.kind == "passive" and predicates.says_what_it_is(verb, "", self._lexicon):
            under.marks.append(verb)
            self._equate(under.subjects, group, under)
        elif verb and group.head and adverbials.is_date(group.head) and predicates.takes_date(verb, self._lexicon):
            self._by_verbs(under, "in", group, [])
        else:
            self._by_verbs(under, DIRECT if under.kind == "passive" else "", group, [])
            under.object = group

    def _after_as(self, group: NounGroup, under: Predicate) -> bool:
        verb = under.verbs[-1] if under.verbs else None
        if under.made and under.made[-1].filler and group.is_description:
            # "has Lima as its capital", "hired Bo as CEO"
            held = under.made[-1]
            if under.kind == "has" and held.filler:
                self.found.remove(held)
                group.owner = group.owner or under.subjects[0]
            self._equate([held.filler] if held.filler else [], group, under)
        elif under.kind == "is" and not under.made:
            self._equate(under.subjects, group, under)
        elif verb and group.is_description and predicates.says_what_it_is(verb, "as", self._lexicon):
            under.marks.append(verb)
            self._equate(under.subjects, group, under)
        else:
            return False
        return True

    def _age(self, group: NounGroup, preposition: Token, under: Predicate) -> bool:
        """ "Died at 27"."""
        value = group.head.value if group.head and not group.noun else None
        dated = any(predicates.takes_date(verb, self._lexicon) for verb in under.verbs)
        if not (group.head and value and dated and preposition.word == "at" and 0 < value.parts[0] < _OLDEST):
            return False
        self._times[group.head] = Adverbial(measure="age", amount=group.head.text)
        self._time(group.head, [])
        return True

    def _after_preposition(self, group: NounGroup, preposition: Token, between: set[str], first: bool) -> None:
        """`first` says that the preposition follows the verb itself."""
        word, under, last = preposition.word, self._predicate, self.groups[-1] if self.groups else None
        if preposition.kind == ":":
            word = "in"
        paused, near = bool(between & _PAUSES) and not first, self._nearby()
        beside = Wording(("is",), word) if word != "of" else GOES_WITH
        if not near and not under:
            if word == "with":
                self._have([self.unnamed], group, Predicate([]))
            else:
                self._fronted_places.append((preposition, group))
        elif under and (preposition.kind == "comparative" or word in ("before", "after")):
            self._compare(group, preposition, under)
        elif (
            under
            and not paused
            and (self._age(group, preposition, under) or (word == "as" and self._after_as(group, under)))
        ):
            pass
        elif first and under and under.verbs:
            self._by_verbs(under, word, group, [])
        elif first and under:
            self._add([Attempt(one, beside, not place) for place, one in enumerate(under.subjects)], group, under, [])
        elif word == "with":
            tense = under.tense if under else "present"
            owners = [*self.subjects[-1:], *near] if paused or (under and under.kind == "is") else near
            self._have(list(dict.fromkeys(owners)), group, Predicate([], tense=tense))
        elif last and last.is_value and not paused and not (last.head and adverbials.is_date(last.head)):
            # "500 employees in Poland" is not the number of all.
            for made in self.found:
                made.doubt = NARROWED if made.filler is last else made.doubt
        else:
            alone = not (under and under.verbs) or (paused and word == "from") or word == "of"
            nearby = [Attempt(one, beside, alone and not place) for place, one in enumerate(near)]
            if alone or not under:
                self._add(nearby, group, Predicate([], tense=under.tense if under else "present"), [])
            else:
                self._by_verbs(under, word, group, nearby)

    def _compare(self, group: NounGroup, degree: Token, under: Predicate) -> None:
        if degree.kind == "comparative":
            wording = predicates.wording(under.verbs[-1], "") if under.verbs else EQUALS
            self._add([Attempt(under.subjects[0], wording)], group, under, under.verbs[-1:]).degree = degree
        elif under.verbs and not under.made:
            self._by_verbs(under, "in", group, [])
            under.made[-1].degree = degree
        else:
            # "won it before Bo" compares the times at which both did.
            for made in under.made[-1:]:
                made.compared_with = degree, group

    def _time(self, token: Token, between: list[Token]) -> None:
        said, under = self._times[token], self._predicate
        last = self._outer
        if between and between[-1].kind == "(" and last and said.start and said.end and last.head:
            for noun, day in (("birth", said.start), ("death", said.end)):
                attempt = Attempt(last, Wording((noun, "date")))
                self._add([attempt], _value(day, token), Predicate([], tense="past"), [token])
        elif last and last is self._waiting and not last.head and not under:
            self.dated[last] = token
        elif not under or (under.kind in ("is", "has") and not under.made):
            self._fronted.append(token)
        else:
            self._date(token, under)

    def _date(self, token: Token, under: Predicate) -> None:
        said = self._times[token]
        dated = any(predicates.takes_date(verb, self._lexicon) for verb in under.verbs)
        undated = [made for made in under.made if all(self._times[t].measure != said.measure for t in made.times)]
        if under.verbs and said.measure == "age" and (dated or not under.made):
            self._by_verbs(under, "in", None, [])
            under.made[-1].times.append(token)
        elif under.verbs and (dated or not under.made) and (day := adverbials.as_one_date(said, token)):
            self._by_verbs(under, "in", _value(day, token), [])
            under.made[-1].cue.append(token)
        elif undated:
            for made in undated:
                made.times.append(token)
        elif under.made:  # "in 1958 and again in 1970"
            self.found.append(replace(under.made[-1], times=[token]))

    def _close(self) -> None:
        """Ends a predicate: gives it what stood before its subject, and what a relative clause left out."""
        under = self._predicate
        if not under:
            return
        if under.gap and (under.gap[1] or not under.object):
            (group, preposition), under.gap = under.gap, None
            if under.verbs:
                self._by_verbs(under, preposition, group, [])
            elif preposition and under.subjects[0].is_description and not under.subjects[0].owner:
                under.subjects[0].owner = group  # "where the mayor is Bo"
            elif under.made and (filler := under.made[-1].filler) and filler.is_description and not filler.owner:
                filler.owner = group  # "where Bo is the mayor"
        if under is self._main or under.verbs:
            for preposition_token, group in self._fronted_places if under is self._main else ():
                self._by_verbs(under, preposition_token.word, group, [])
            ages = [token for token in self._fronted if self._times[token].measure == "age"]
            waits = under.kind == "is" and not under.made
            for token in [] if waits else self._fronted if under is self._main else ages:
                self._date(token, under)
                self._fronted = [other for other in self._fronted if other is not token]
        if under.verbs and not under.made:
            # "has died" says that there is a date or a place of it.
            for preposition in ("in", ""):
                if predicates.wording(under.verbs[-1], preposition).meanings(self._lexicon) and not under.made:
                    self._by_verbs(under, preposition, None, [])

    def _verb(self, group: VerbGroup, between: list[Token], chunks: list[Chunk], at: int) -> None:
        kinds, before = {token.kind for token in between}, self._predicate
        if not group.verb and lookahead.ends_clause(chunks, at + 1) and before and before.made:
            return  # "than Peru does"
        after_verb = at > 0 and isinstance(chunks[at - 1 - len(between)], VerbGroup)
        if before and after_verb and group.verb and not before.made:
            if kinds & _JOINING or not before.verbs:
                before.verbs.append(group.verb)
                return
            if [verb.word for verb in before.verbs] in (["used"], ["went on"]):
                before.marks, before.verbs = [*before.marks, *before.verbs], []
        self._close()
        participle = not group.helpers and lookahead.is_participle(chunks, at) and not kinds & _RELATIVE
        near, gap, is_main = self._nearby(), None, False
        if self._inner:
            (subject, gap), self._inner = self._inner, None
            subjects = [subject]
        elif kinds & _RELATIVE and near:
            subjects = near
        elif participle and not near and not before:
            subjects = [self.unnamed]
        elif self._waiting and not (participle and lookahead.has_main_verb(chunks, at + 1)) and not kinds & _JOINING:
            subjects, self._waiting, is_main = [self._waiting], None, True
        elif before and (kinds & _JOINING or after_verb or not participle):
            earlier = [before.subjects, self._main.subjects if self._main else []]
            subjects = list(dict.fromkeys(earlier["," in kinds] + earlier[0] + earlier[1]))
        else:
            subjects = near or [self.unnamed]
        inherited = bool(before and before.kind == "passive" and kinds & _JOINING and participle)
        start, end = lookahead.extent(chunks, at)
        adverbs = [adverb for adverb in self._adverbs if start <= adverb.start < end]
        under = predicates.of(group, subjects, adverbs, participle=(participle and not is_main) or inherited)
        if before and after_verb and not before.made and not group.helpers:
            under.marks, under.negated, under.tense = before.marks, before.negated, before.tense
            if before.verbs:
                under.doubt = f"“{before.verbs[0].text}” may change what is claimed."
        under.gap = gap
        described = gap[0] if gap else subjects[0]
        under.described = described
        under.restricts = not is_main and described.is_description and not kinds & (_PAUSES | _JOINING)
        self._predicate, self._main = under, under if is_main else self._main

    def _new_subject(self, group: NounGroup) -> None:
        self._close()
        if not self.subjects and self.found and not (group.owner and group.owner is self.unnamed):
            self.unnamed.stands_for = group
        self.subjects.append(group)
        self._waiting, self._predicate, self._main = group, None, None

    def _listed(self, group: NounGroup) -> None:
        """Says of one more what was said of the last."""
        if self._waiting and self._waiting in (self._outer, self.groups[-1]) and not self._predicate:
            member = self.groups[-1]
            if member.members or any(member in other.members for other in self.groups):
                member = next(other for other in self.groups if other.members)
            else:
                member.members = [replace(member)]
            member.members.append(group)
            return
        for made in self._repeated:
            again = replace(made, filler=group, times=[], place=(made.place[0] + 1, 0), cue=list(made.cue))
            self.found.append(again)
            made.predicate.made.append(again)
            self._filled.append(again)

    def _beside(self, group: NounGroup, between: set[str]) -> None:
        """After a comma or a bracket: what the last thing is, where it lies, or when it is from."""
        outer, last, aside = self._outer, self.groups[-1], Predicate([], tense="past", aside=True)
        if not outer:
            return
        if group.head and adverbials.is_date(group.head) and not group.noun:
            self._add([Attempt(last if last.head else outer, DATES_FROM)], group, aside, [])
        elif not group.head or group.noun or not outer.head or group.is_value:
            self._equate([outer], group, aside)
        else:
            # "born in Ulm, Germany" is also born in Germany.
            again = [attempt for made in self._repeated for attempt in made.attempts[:1] if "," in between]
            near = [Attempt(last, IS_IN, False), Attempt(last, GOES_WITH, False)]
            under = self._repeated[0].predicate if again else aside
            if again and again[0].wording in (EQUALS, HAS):
                again, under = [], aside
            self._add([*again, *near], group, under, [])

    def _noun(self, group: NounGroup, between: list[Token], chunks: list[Chunk], at: int) -> None:
        kinds, link = {token.kind for token in between}, between[-1] if between else None
        after_verb = at > len(between) and isinstance(chunks[at - 1 - len(between)], VerbGroup)
        last, under = self.groups[-1] if self.groups else None, self._predicate
        self._repeated, self._filled = self._filled, []
        relative = lookahead.relative_opening(between, group)
        if lookahead.is_label(chunks, at):
            self._close()
            group.owner, self._predicate = self.subjects[0] if self.subjects else self.unnamed, None
        elif link and link.kind == ":" and last and not after_verb and last.is_description:
            self._equate([last], group, Predicate([]))
        elif relative is not None and last and not after_verb:
            self._close()
            if group.owner and group.owner.head and group.owner.head.kind == "whose":
                group.owner.stands_for = self._outer if last.is_value else last
                self._inner = (group, None)
            else:
                self._inner = (group, (last, relative))
        elif link and link.word == "of" and last and not after_verb and self._owns(last, group, chunks, at):
            self._filled = self._repeated
            self.groups.append(group)
            return
        elif link and (link.kind in ("preposition", "comparative") or (after_verb and link.kind == ":")):
            self._after_preposition(group, link, kinds, after_verb or bool(kinds & _JOINING and under and under.verbs))
        elif after_verb and under and not kinds & {",", ";", "which"}:
            self._object(group, under)
        elif not self.subjects or ";" in kinds or (not self._waiting and lookahead.opens_clause(chunks, at)):
            self._new_subject(group)
        elif kinds & _JOINING and under and lookahead.repeats_predicate(chunks, at, under):
            self._new_subject(group)
            self._predicate = self._main = replace(under, subjects=[group], made=[], object=None)
            self._waiting = None
        elif "but" not in kinds and ("and" in kinds or (kinds == {","} and lookahead.in_list(chunks, at))):
            self._listed(group)
        elif kinds & _PAUSES and last:
            self._beside(group, kinds)
        self.groups.append(group)
        self._outer = group

    def _owns(self, last: NounGroup, group: NounGroup, chunks: list[Chunk], at: int) -> bool:
        """Reads "of" after a noun: "the capital of Peru", "a population of 500", "the city of Ulm"."""
        if not last.noun or last.head:
            return False
        if group.is_value and not last.amount:
            last.head, group.stands_for = group.head or group.amount, last
            last.noun += group.noun
        elif relations.is_kind_of_place(last.words) and group.head and lookahead.names_the_place(chunks, at):
            last.head, group.stands_for = group.head, last
        elif last.owner or last.amount:
            return False
        else:
            last.owner = group
        return True

    def attach(self, chunks: list[Chunk]) -> None:
        between: list[Token] = []
        self._repeated: list[Attachment] = []
        for at, chunk in enumerate(chunks):
            if isinstance(chunk, NounGroup):
                self._noun(chunk, between, chunks, at)
            elif isinstance(chunk, VerbGroup):
                self._verb(chunk, between, chunks, at)
            elif chunk.kind == "time":
                filled = list(self._filled)
                self._time(chunk, between)
                self._filled = filled or self._filled
            else:
                between.append(chunk)
                continue
            between = []
        self._close()
        sizes = {id(made.predicate): made.place[0] + 1 for made in self.found if made.place[0]}
        for made in self.found:
            made.place = made.place[0], sizes.get(id(made.predicate), 1)
        for token in self._fronted:  # "is 45 years old"
            if self._times[token].measure == "age" and self._main and self._main.tense == "present":
                self._add([Attempt(self._main.subjects[0], Wording(("age",)))], None, self._main, []).times = [token]
