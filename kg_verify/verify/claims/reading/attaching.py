"""Goes through a sentence's chunks and keeps track of its clauses. A chunk that has no place is skipped."""

from dataclasses import replace
from typing import NamedTuple

from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import complements, dating, enumerations, owners, predicates
from kg_verify.verify.claims.reading.attachments import Attachment, Predicate
from kg_verify.verify.claims.reading.lookahead import JOINING, PAUSES, RELATIVE, Position
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import Chunk, NounGroup, VerbGroup

_REPORTED = "It may only be reported."
_PLACE_OR_VALUE = "It may only say where the value before it lies."


class _Paused(NamedTuple):
    predicate: Predicate | None
    waiting: NounGroup | None
    last: NounGroup | None
    outer: NounGroup | None
    filled: list[Attachment]


class _Attacher:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        # The predicate being read, and that of the main clause.
        self._predicate: Predicate | None = None
        self._main: Predicate | None = None
        # The subjects that wait for their verbs: the main clause's, and a relative clause's with its gap.
        self._waiting: NounGroup | None = None
        self._inner: NounGroup | None = None
        self._gap: tuple[NounGroup, str] | None = None
        self._before_bracket: _Paused | None = None
        # What is said of the next group in "in Ulm, not Bonn" and "not in Ulm but in Bonn".
        self._contrast: Predicate | None = None
        # The last group that stood after a comma, and was neither a value nor a place around another.
        self._remark: NounGroup | None = None
        # The "Capital" of "Capital: Lima".
        self._label: NounGroup | None = None
        # What stood before its predicate: "In 1990, …", "In Ulm, …".
        self._early_times: list[Token] = []
        self._early_phrases: list[tuple[str, NounGroup]] = []

    def _fill_gap(self, under: Predicate) -> None:
        if not under.gap:
            return
        group, preposition = under.gap
        if not preposition and under.made and (under.object or under.kind != "active"):
            # Nothing is left out of "the idea that Ann was born in Ulm", and it need not be true.
            for made in under.made:
                made.doubt = _REPORTED
            return
        if under.verbs:
            self._outline.by_verbs(under, preposition, group)
            return
        # "where the mayor is Bo", "where Bo is the mayor"
        ends = [under.subjects[0], *(made.filler for made in under.made[:1])]
        if described := next((end for end in ends if end and end.is_description and not end.owner), None):
            described.owner = group

    def _close(self, *, last: bool = False) -> None:
        """Ends a predicate, and gives it what it has waited for."""
        outline, under = self._outline, self._predicate
        if not under:
            return
        self._fill_gap(under)
        # In "was 59 years old when he died", the age waits for the next verb.
        is_due = (under is self._main or not self._waiting) and (last or bool(under.verbs or under.made))
        while is_due and self._early_times:
            dating.attach(outline, self._early_times.pop(0), under)
        while is_due and self._early_phrases:
            preposition, group = self._early_phrases.pop(0)
            for made in under.made:  # "In Poland, Acme has 500 employees."
                made.doubt = complements.NARROWED if made.filler and made.filler.is_value else made.doubt
            outline.by_verbs(under, preposition, group)
        complements.attach_mutual(outline, under)
        # "Has died" says that there is a date or a place of it.
        for preposition in ("in", "") if under.verbs else ():
            if not under.made and predicates.wording(under.verbs[-1], preposition).meanings(outline.lexicon):
                outline.by_verbs(under, preposition, None)
        self._predicate = None if under.gap else under
        under.gap = None

    def _time(self, token: Token, here: Position) -> None:
        outline, under = self._outline, self._predicate
        said, outer, filled = outline.adverbials[token], outline.outer, list(outline.filled)
        if self._before_bracket and not under:
            dating.attach_in_brackets(outline, token, self._before_bracket.filled)
        elif said.at_death and self._waiting and not under:
            dating.attach(outline, token, Predicate([self._waiting], tense="past"))
        elif outer and outer is self._waiting and not outer.head and not under:
            outline.dated[outer] = token
        elif not under and outline.groups and not outline.subjects:
            return  # It belongs to the phrase before it: "After moving to Ulm in 1891, …".
        elif under and self._remark and outline.last is self._remark and not here.kinds:
            return  # It belongs to the remark: "born in Ulm, laureate in 1921".
        elif not under or (here.precedes_object() and not under.made) or not (under.verbs or under.made):
            self._early_times.append(token)
        else:
            complements.attach_mutual(outline, under)
            dating.attach(outline, token, under)
        outline.filled = filled or outline.filled

    def _give_subjects(self, under: Predicate, before: Predicate | None, here: Position) -> None:
        outline, near = self._outline, self._outline.nearby()
        if self._inner:
            under.subjects, under.gap = [self._inner], self._gap
            self._inner = self._gap = None
        elif here.kinds & RELATIVE and near:
            # After "the capital of Peru", "which" may be either.
            under.subjects, under.ambiguous = near, outline.last is not outline.outer or "," in here.kinds
        elif self._waiting and not here.kinds & JOINING and not here.describes_subject():
            under.subjects, self._waiting, self._main = [self._waiting], None, under
        elif before and (here.kinds & {*JOINING, ";"} or here.follows_verb() or not here.is_participle()):
            main = self._main.subjects if self._main else []
            under.subjects = list(dict.fromkeys([*before.subjects, *main]))
            under.ambiguous = len(under.subjects) > 1
        else:
            # A participle belongs to a direct object before it. After a phrase, it may also go on about the subject.
            under.subjects = near or [outline.unnamed]
            under.ambiguous = len(near) > 1 and not (before and before.object is outline.last)

    def _verb(self, group: VerbGroup, here: Position) -> None:
        before, self._remark = self._predicate, None
        if not group.verb and here.ends_clause() and before and before.made:
            return  # The "does" of "than Peru does".
        if before and self._outline.filled and here.contrasts():
            self._contrast = replace(before, negated=not before.negated, marks=group.helpers, made=[])
            return
        if before and group.verb and here.follows_verb() and not before.made and here.kinds & JOINING:
            before.verbs.append(group.verb)
            return
        self._close()
        if here.is_verb_label():  # "Born: 1950"
            self._waiting, self._label = next(iter(self._outline.subjects), self._outline.unnamed), None
            self._outline.subjects = [self._waiting]
        under = predicates.of(group, participle=here.is_participle() and not here.kinds & RELATIVE)
        self._give_subjects(under, before, here)
        self._outline.has_past_verb |= under.tense != "present"
        described = under.gap[0] if under.gap else under.subjects[0]
        if under is not self._main and described.is_description and not here.kinds & (PAUSES | JOINING):
            under.restricts, under.ambiguous = described, False
        self._predicate = under

    def _new_subject(self, group: NounGroup) -> None:
        self._close()
        self._label = None
        if not self._outline.subjects:
            self._outline.unnamed.stand_for(group)
        self._outline.subjects.append(group)
        self._waiting, self._predicate, self._main = group, None, None

    def _next_in_list(self, group: NounGroup, here: Position) -> None:
        subject = self._inner or (None if self._predicate else self._waiting)
        enumerations.attach(self._outline, group, here, of_subjects=subject is self._outline.outer)

    def _open_relative(self, group: NounGroup, preposition: str | None, last: NounGroup) -> None:
        self._close()
        self._inner = group
        if group.owner and group.owner.head and group.owner.head.kind == "whose":
            nearest, *others = self._outline.nearby() or [last]
            group.owner.stand_for(nearest)
            group.owner.alternative = next(iter(others), None)
        elif preposition is not None:
            self._gap = last, preposition

    def _repeat_predicate(self, group: NounGroup, under: Predicate) -> None:
        """As in "Ann was born in Ulm and Bo in Bonn"."""
        self._new_subject(group)
        self._predicate = self._main = replace(under, subjects=[group], ambiguous=False, made=[], object=None)
        self._waiting = None

    def _is_new_subject(self, here: Position) -> bool:
        outline = self._outline
        if self._before_bracket:
            return False
        if ";" in here.kinds or not (outline.subjects or outline.found):
            return True
        if not outline.subjects and "," in here.kinds and (here.follows_time() or here.precedes_relative()):
            return True
        return not (self._waiting or self._inner) and here.opens_clause()

    def _noun(self, group: NounGroup, here: Position) -> None:
        outline, under, last, link = self._outline, self._predicate, self._outline.last, here.link
        joined, paused = bool(here.kinds & JOINING), bool(here.kinds & PAUSES)
        after_verb = here.follows_verb()
        if under and under.negated and here.kinds - {",", "preposition"} == {"but"} and not here.opens_clause():
            self._contrast = replace(under, negated=False, marks=[], made=[])
        if self._contrast:
            enumerations.attach_opposite(outline, group, self._contrast)
            self._contrast = None
            return
        if link and link.kind == "preposition" and owners.attach(outline, link.word, group, here):
            return
        if here.is_label():
            self._close()
            outline.subjects = outline.subjects or [outline.unnamed]
            self._predicate, self._waiting, self._label, group.owner = None, None, group, outline.subjects[0]
        elif link and link.kind == ":" and outline.outer and outline.outer.is_description and not after_verb:
            outline.filled = []
            outline.equate(outline.outer, group, Predicate())
        elif last and here.opens_relative() and (not after_verb or "where" in here.kinds):  # "Ulm is where…"
            self._open_relative(group, here.gap_preposition(), last)
        elif link and link.kind == "preposition" and not (outline.subjects or under) and link.word != "with":
            self._early_phrases.append((link.word, group))
        elif link and (link.kind in ("preposition", "comparative", "same") or (after_verb and link.kind == ":")):
            goes_on = after_verb or (joined and under is not None and bool(under.verbs))
            complements.attach_phrase(outline, link, group, under, after_verb=goes_on, paused=paused)
        elif under and after_verb and not here.kinds & {",", ";", "which", "where"}:
            outline.filled = []
            complements.attach_object(outline, group, under)
        elif self._is_new_subject(here):
            self._new_subject(group)
        elif joined and under and under.verbs and len(under.made) == 1 and here.precedes_like(under.made[0]):
            self._repeat_predicate(group, under)
        elif self._label and here.kinds == {","} and not (group.is_date or here.is_in_list()):
            self._next_in_list(group, here)
            for made in outline.filled:
                made.doubt = _PLACE_OR_VALUE
            return
        elif "and" in here.kinds or here.is_in_list():
            self._next_in_list(group, here)
            return
        elif paused and not joined:
            complements.attach_beside(outline, group, after_comma="," in here.kinds)
            self._remark = None if group.is_value or group.is_region else group
        outline.note(group)

    def _open_bracket(self) -> None:
        """What stands in brackets is about the group before them, and the clause goes on after them."""
        outline = self._outline
        self._before_bracket = _Paused(
            self._predicate, self._waiting, outline.last, outline.outer, list(outline.filled)
        )
        self._predicate = self._waiting = None

    def _close_bracket(self, paused: _Paused) -> None:
        self._close()
        outline, self._before_bracket = self._outline, None
        self._predicate, self._waiting, outline.last, outline.outer, outline.filled = paused

    def attach(self, chunks: list[Chunk]) -> None:
        between: list[Token] = []
        for at, chunk in enumerate(chunks):
            here = Position(chunks, at, between)
            if isinstance(chunk, NounGroup):
                self._noun(chunk, here)
            elif isinstance(chunk, VerbGroup):
                self._verb(chunk, here)
            elif chunk.kind == "time":
                self._time(chunk, here)
            elif chunk.kind == "same" and here.ends_clause() and self._predicate:
                complements.compare_members(self._outline, chunk, self._predicate)
            elif chunk.kind == "(" and not self._before_bracket:
                self._open_bracket()
            elif chunk.kind == ")" and self._before_bracket:
                self._close_bracket(self._before_bracket)
            between = [*between, chunk] if isinstance(chunk, Token) and chunk.kind not in ("time", ")") else []
        self._close(last=True)


def attach(chunks: list[Chunk], outline: Outline) -> None:
    _Attacher(outline).attach(chunks)
    for made in outline.found:
        made.list_length = 1 + max(other.place for other in made.predicate.made)
