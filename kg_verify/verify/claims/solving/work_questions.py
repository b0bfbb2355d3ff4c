"""Which statements ask something of a work's records, and what they ask."""

import re
from typing import NamedTuple

from kg_verify.language.statements import Named, Statement, Term, is_variable, name_of
from kg_verify.normalise.identifiers import YEAR

# The names of each relation, with the work as its subject.
_RELATIONS = {
    "author": "author, authors, written by, authored by, co-authored by, by, introduced by, proposed by",
    "first author": "first author, lead author",
    "last author": "last author, senior author",
    "venue": "venue, published in, published at, appeared in, appeared at, presented at, accepted at, journal, "
    "conference",
    "year": "year, publication year, year of publication, publication date, published",
    "publisher": "publisher, published by",
    "status": "retracted",
    "cites": "cites, references",
    "preprint": "preprint, preprint of",
    "co-author": "co-author, coauthor, co-authored with, wrote a work with",
}
# And those that have the work as their object.
_TURNED = {
    "author": "wrote, authored, co-authored, author of, co-author of",
    "first author": "first author of, lead author of",
    "last author": "last author of, senior author of",
    "cites": "cited by",
}
_RELATION_OF = {name: relation for relation, words in _RELATIONS.items() for name in words.split(", ")}
_TURNED_OF = {name: relation for relation, words in _TURNED.items() for name in words.split(", ")}
_POSITIONS = {"first author": 1, "last author": -1}
_DATED_VENUE = re.compile(rf"(.*?),? ?\b({YEAR})")


class WorkQuestion(NamedTuple):
    statement: Statement
    work: Term
    # A key of _RELATIONS, or "author count" or "date order".
    relation: str
    value: Term | None
    position: int | None = None
    # The year that a venue is claimed for.
    year: int | None = None

    @property
    def text(self) -> str:
        return name_of(self.value)


def _of_place(statement: Statement, relation: str) -> WorkQuestion | None:
    """ "Published in" takes a venue, a year or both."""
    value, year = name_of(statement.object), statement.at
    if dated := _DATED_VENUE.fullmatch(value):
        if not dated[1]:
            return WorkQuestion(statement, statement.subject, "year", value)
        value, year = dated.groups()
    if relation == "year" or (year and not re.fullmatch(YEAR, year)):
        return None
    return WorkQuestion(statement, statement.subject, "venue", value, year=int(year) if year else None)


def question(statement: Statement) -> WorkQuestion | None:
    """None if it has a variable, another relation, or a time or measure that records do not have."""
    name = " ".join(statement.relation.lower().replace("_", " ").split())
    name = re.sub(r"^(?:is|was|has) (?:the |an? )?", "", name)
    work, value, comparison = statement.subject, statement.object, statement.comparison
    relation = _RELATION_OF.get(name)
    if name in _TURNED_OF and value:
        relation, work, value = _TURNED_OF[name], value, work
    if not relation or is_variable(work) or is_variable(value) or statement.start or statement.end:
        return None
    if comparison:
        dated = relation == "year" and comparison.order in ("more", "less", "same") and not is_variable(comparison.than)
        return WorkQuestion(statement, work, "date order", comparison.than) if dated and comparison.than else None
    if statement.measure != "value":
        counted = statement.measure == "count" and relation == "author" and not value
        return WorkQuestion(statement, work, "author count", statement.amount) if counted else None
    if value and relation in ("venue", "year"):
        return _of_place(statement, relation)
    if statement.at or (bool(value) == (relation == "status") and relation != "preprint"):
        return None
    if relation in _POSITIONS:
        return WorkQuestion(statement, work, "author", value, _POSITIONS[relation])
    return WorkQuestion(statement, work, relation, value, statement.position or None)


def with_cues(work: Term, asked: list[WorkQuestion]) -> Named:
    """A bare name takes its cues from what is said of it."""
    named = work if isinstance(work, Named) else Named(name=work)
    if named.authors or named.year or named.venue:
        return named
    affirmed = [one for one in asked if not one.statement.negated]
    people = sorted((one for one in affirmed if one.relation == "author"), key=lambda one: one.position != 1)
    places = [one for one in affirmed if one.relation == "venue"]
    years = [int(one.text) for one in affirmed if one.relation == "year"] + [one.year for one in places if one.year]
    cues = {
        "authors": tuple(one.text for one in people if not isinstance(one.value, Named) or one.value.kind == "person"),
        "venue": places[0].text if places else "",
        "year": years[0] if years else None,
    }
    return named.model_copy(update=cues)
