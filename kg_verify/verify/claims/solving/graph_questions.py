"""A statement as a question to the graph: the relations that it may mean, its time, and what its terms stand for."""

from typing import NamedTuple

from kg_verify.language import relations
from kg_verify.language.relations import Lexicon, Relation
from kg_verify.language.statements import Statement, Term, name_of
from kg_verify.language.word_classes import LASTING
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.normalise import quantities
from kg_verify.resolve.timing import Timespan, When

# What each name and variable stands for. None is for a description that nothing fits.
Bound = dict[Term, Referent | None]

_IS_A = ("type", "is a", "is an", relations.RELATION + "type")
_AGE = ("age", relations.RELATION + "age")


class Meaning(NamedTuple):
    relation: Relation
    # Whether the statement's object has the relation, and its subject is the value.
    swapped: bool

    def reversed(self) -> "Meaning":
        return Meaning(self.relation, not self.swapped)


class Asked(NamedTuple):
    # Its place among the statements.
    number: int
    statement: Statement
    meanings: tuple[Meaning, ...]
    when: When
    # The noun that the subject is said to be, for "is a".
    noun: str
    # The names and variables that have to stand for something.
    terms: tuple[Term, ...]

    @property
    def is_age_now(self) -> bool:
        return self.statement.relation in _AGE

    @property
    def is_measured(self) -> bool:
        """Whether it is about a figure or a position, and not only about a value."""
        statement = self.statement
        return bool(statement.measure != "value" or statement.comparison or statement.position) or self.is_age_now

    def means(self, name: str) -> bool:
        return any(meaning.relation.name == name for meaning in self.meanings)


def _when(statement: Statement, lasting: bool, setting: str) -> When:
    past = statement.tense != "present"
    ended = statement.tense == "former"
    start, end = statement.start, statement.end
    if statement.at:
        return When(past or lasting, Timespan(at=statement.at, ended=ended))
    if past and bool(start) != bool(end):
        return When(True, Timespan(at=start or end, event="start" if start else "end"))
    if start or end or ended:
        return When(past or lasting, Timespan(start, end, ended=ended))
    if statement.identifies and setting:
        return When(past, Timespan(at=setting))
    return When(past or lasting)


def _asked(number: int, statement: Statement, lexicon: Lexicon, setting: str) -> Asked:
    meanings = tuple(Meaning(*meaning) for meaning in lexicon.named(statement.relation))
    value = quantities.parse(name_of(statement.object))
    if value and value.dated and ":" not in statement.relation:  # "founded" for "founded in"
        dated = (Meaning(*meaning) for meaning in lexicon.named(f"{statement.relation} in"))
        meanings += tuple(one for one in dated if one.relation.range == "Date" and one not in meanings)
    if statement.relation in _AGE:
        meanings = (Meaning(lexicon.relation("birth-date"), False),)
    has_noun = statement.relation in _IS_A and not name_of(statement.object).startswith("?")
    noun = name_of(statement.object) if has_noun else ""
    words = sameness.words(noun or statement.relation)
    # A noun that only picks something out may be from any time.
    lasting = not LASTING.isdisjoint(words) or "former" in words or (statement.identifies and bool(noun))
    than = statement.comparison.than if statement.comparison else None
    terms = (statement.subject, None if noun else statement.object, than)
    when = _when(statement, lasting, "" if noun else setting)
    return Asked(number, statement, meanings, when, noun, tuple(dict.fromkeys(term for term in terms if term)))


def questions(statements: dict[int, Statement], lexicon: Lexicon) -> list[Asked]:
    """A description is of the time that the rest names: "In 2010, the mayor of Ulm lived in Bonn"."""
    setting = next((one.at for one in statements.values() if one.at and not one.identifies), "")
    return [_asked(number, statement, lexicon, setting) for number, statement in statements.items()]
