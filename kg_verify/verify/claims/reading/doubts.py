"""When a reading is too unsure to accuse on. What the graph bears out is supported all the same."""

import calendar
import re

from kg_verify.language import generic_nouns
from kg_verify.language.wordings import IS_A, Wording
from kg_verify.resolve import terms
from kg_verify.verify.claims.parts import UNCLEAR_DENIAL
from kg_verify.verify.claims.reading import dating, predicates
from kg_verify.verify.claims.reading.attachments import Attachment
from kg_verify.verify.claims.reading.complements import NARROWED
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.grounding import Grounded
from kg_verify.verify.claims.reading.referents import Referents
from kg_verify.verify.claims.reading.relation_choice import Choice
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup
from kg_verify.verify.claims.solving import kinds

_OF_THE_CALENDAR = {*calendar.month_name, *calendar.day_name, "Easter", "Christmas"}
# After "the first president".
_AMONG_SOME = re.compile(r"(?: of (?:the )?(?:[A-Z][\w.]*+ ?)++)? ?(?:to|who|whose|with|born|ever|since|from [A-Z])\b")
_ONCE_MORE = re.compile(r"\b(?:again|also|too|later|subsequently|last|recently) *(?:\w+ed\b|in\b|\.|$)")
# After "700 students".
_SOME_OF_THEM = re.compile(r" (?:who|that|which|(?!according|including)[a-z]+(?:ing|ed))\b")
_CHOSEN = ("elected", "appointed")
# In years.
_YOUNGEST_IN_OFFICE, _SHORT_LIFE = 15, 20


class ReadingDoubts:
    def __init__(
        self, text: str, outline: Outline, guide: GraphGuide, referents: Referents, found: list[Grounded]
    ) -> None:
        self._outline, self._guide, self._referents, self._found = outline, guide, referents, found
        self._text = text
        self._borne_out = {made for made, choice in found if choice.backing == "value"}

    def _of_words(self, made: Attachment, choice: Choice) -> str:
        if choice.unmatched:
            return "The relation's name has words that were not understood."
        described = made.describes
        if made.position and described and _AMONG_SOME.match(self._text, described.noun[-1].end):
            return "Only some of the holders may be counted."
        before_noun = described.modifiers if described and described.owner else []
        if any(not token.value and token.word not in choice.attempt.wording.words for token in before_noun):
            return NARROWED  # "Acme's EU revenue"
        if choice.rivals and choice.backing == "relation" and self._referents.is_named(made.filler):
            return "The words may mean several relations."
        return ""

    def _is_variant(self, group: NounGroup, choice: Choice) -> bool:
        """As "a used Pixo" is, and "the tablet Pixo" is not. Of a person, only the figures vary."""
        if not (group.head and group.noun) or group.is_value or group.owner or choice.attempt.wording == IS_A:
            return False
        if self._referents.is_person(group) and choice.side[0].range != "Number":
            return False
        if generic_nouns.is_generic(group.words[-1:]) or self._guide.lexicon.is_noun(group.words[-1:]):
            return False
        each = (kinds.judge(self._guide.knowledge, thing, group.words[-1]) for thing in self._referents.things(group))
        return all(one.verdict != "supported" for one in each)

    def _of_subject(self, made: Attachment, choice: Choice) -> str:
        ends = [end for end in (choice.attempt.anchor, made.filler) if end]
        if any(map(self._referents.is_of_another_kind, ends)):
            return "The graph's bearer of this name is of another kind."
        if any(self._is_variant(end, choice) for end in ends):
            return "Another version or state of it may be meant."
        if choice.unsure:
            return "It is not clear what this is said of."
        return ""

    def _names_a_place(self, filler: NounGroup, choice: Choice) -> bool:
        """ "Died in poverty", "born in March" and "died at the Ritz" name none that a town rules out."""
        name = filler.meant.head.text if filler.meant.head else ""
        if choice.attempt.wording.preposition not in ("in", "from", None) or name in _OF_THE_CALENDAR:
            return False
        if self._referents.is_linked(filler):
            return self._referents.is_place(filler, surely=filler.article is not None)
        return not (filler.meant.made_of or filler.article) or self._referents.is_place(filler, surely=True)

    def _of_value(self, made: Attachment, choice: Choice) -> str:
        filler, (relation, swapped) = made.filler, choice.side
        if not filler or choice.backing == "value" or not self._referents.is_named(filler):
            return ""
        if relation.range == "Place" and not swapped and not self._names_a_place(filler, choice):
            return "The value may be no place, or lie in one."
        if made.place and filler.meant.made_of and not self._referents.is_linked(filler):
            return "The words may be no member of the list."
        return ""

    def _of_scope(self, made: Attachment, choice: Choice) -> str:
        """ "Was released in Japan in 2011" is not about the first release. But people are born and die once."""
        relation = choice.side[0]
        if relation.range in ("Date", "Place") and "person" not in relation.subjects and _ONCE_MORE.search(self._text):
            return "It may be a further one."
        if relation.range not in ("Date", "Number") or "person" in relation.subjects or not made.predicate.verbs:
            return ""
        understood = [one.filler for one, other in self._found if other.backing == "value"]
        phrases = [one for one in made.predicate.made if one.filler is not made.filler and not one.is_beside(made)]
        if relation.name != predicates.BY_ONE_EMPLOYER:
            phrases = [one for one in phrases if not self._is_agent(one)]
        is_limited = any(one.filler not in understood for one in phrases)
        return "Another phrase may limit what is claimed." if is_limited else ""

    @staticmethod
    def _is_agent(made: Attachment) -> bool:
        return made.wording.preposition in ("by", "")

    def _needs_owner(self, noun: tuple[str, ...]) -> bool:
        """Who "is not a member" of one thing is one of another."""
        return any(swapped for _, swapped in Wording(noun).meanings(self._guide.lexicon))

    def _of_denial(self, made: Attachment, choice: Choice) -> str:
        """ "Was not founded in 1990 by Ann" is true if either is not so, and "not until 1990" says that it was."""
        under = made.predicate
        is_denied = under.negated or bool(made.filler and made.filler.denial)
        if is_denied and "land" in choice.attempt.wording.words and not self._referents.is_named(made.filler):
            return "Some sources count a border at sea."
        if not under.negated:
            return ""
        if choice.attempt.wording == IS_A and made.describes and self._needs_owner(made.describes.words):
            return "It is not clear of what."
        others = [one for one, _ in self._found if one.predicate is under and choice.attempt.wording != IS_A]
        is_partly_true = choice.backing == "value" and not self._borne_out.issuperset(others)
        times = [self._outline.adverbials[token] for token in made.times]
        is_until = any(time.end and not time.start for time in times)
        is_unclear = is_partly_true or is_until or under.restricts or (choice.wider and choice.backing == "value")
        return UNCLEAR_DENIAL if is_unclear else ""

    def _of_life(self, made: Attachment, choice: Choice) -> str:
        """Years in brackets after a name may be those of a reign, if they are few or start long after the birth."""
        years = [self._outline.adverbials[token] for token in made.cue if token.kind == "time"]
        if made.wording not in (dating.BIRTH, dating.DEATH) or not (years and years[0].start and years[0].end):
            return ""
        start, end = (terms.days(day).first[0] for day in (years[0].start, years[0].end))
        born = self._guide.lexicon.relation("birth-date"), False
        births = self._guide.some_values(self._referents.things(made.anchor), born)
        is_later = any(start - terms.days(birth.name).first[0] >= _YOUNGEST_IN_OFFICE for birth in births)
        return "The years may be those of a term of office." if is_later or end - start < _SHORT_LIFE else ""

    def _of_figure(self, made: Attachment, choice: Choice) -> str:
        value, under = made.filler, made.predicate
        if not (value and value.is_amount) or made.times or made.degree:
            return ""
        if any(token.word.startswith("up to") for token in (value.head, value.amount) if token):
            return "It gives only an upper limit."
        if value.amount and value.noun and _SOME_OF_THEM.match(self._text, value.noun[-1].end):
            return NARROWED
        # Nothing says of a table's own column that it never changes.
        is_former = under.tense == "past" and not (under.verbs or under.aside) and ":" in choice.side[0].name
        return "It may have been so at an earlier time." if is_former else ""

    @staticmethod
    def _of_start(made: Attachment, choice: Choice) -> str:
        is_chosen = any(token.word in _CHOSEN for token in (*made.cue, *made.predicate.marks))
        return "A term need not start when its holder is chosen." if is_chosen and made.times else ""

    def of(self, made: Attachment, choice: Choice) -> str:
        of_times = (self._of_life, self._of_start, self._of_figure)
        checks = (self._of_words, self._of_subject, self._of_value, self._of_scope, self._of_denial, *of_times)
        return made.doubt or next(filter(None, (check(made, choice) for check in checks)), "")
