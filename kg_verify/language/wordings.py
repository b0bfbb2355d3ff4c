"""The words that a sentence has for a relation."""

from typing import NamedTuple

from kg_verify.language import relations, senses
from kg_verify.language.relations import Lexicon, Relation

# A relation, and whether its two sides are the other way round.
Side = tuple[Relation, bool]


class Wording(NamedTuple):
    """A noun's words; or a verb's, with its preposition or with "" for a direct object."""

    words: tuple[str, ...]
    preposition: str | None = None

    @property
    def is_noun(self) -> bool:
        return self.preposition is None

    def meanings(self, lexicon: Lexicon) -> list[Side]:
        if self.preposition is None:
            written = lexicon.meanings(senses.noun_sense(self.words))
            return written or lexicon.meanings(senses.noun_sense(relations.plain_words(" ".join(self.words))))
        sense, swapped = senses.verb_sense(self.words, self.preposition)
        return [(relation, swapped != other) for relation, other in lexicon.meanings(sense)]

    def __str__(self) -> str:
        if self.preposition == senses.DIRECT:
            return " ".join(("is", *self.words))
        return " ".join((*self.words, self.preposition or "")).strip()


IS_IN = Wording(("is",), "in")
IS_FROM = Wording(("is",), "from")
NATIONALITY = Wording(("nationality",))
IS_CALLED = Wording(("called",), senses.DIRECT)
# "A chemist", "landlocked".
IS_A = Wording(("a",), senses.DIRECT)
# "Ann Lee of Acme", "Acme's Ann Lee": it says only that the two have to do with each other.
GOES_WITH = Wording((), "of")
# "An engineer at Acme": so does this, but not by where someone was born or educated.
WORKS_WITH = Wording((), "at")
# "The 90-minute film", "is 2 m".
MEASURES = Wording(("measures",), "=")
# "The 1994 film".
DATES_FROM = Wording(("dates",), "from")
