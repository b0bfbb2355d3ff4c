"""What the shape of a table shows: that a column has one value a row, that its lists are whole, or what it lists."""

import re
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.store.facts import Document, Documents

# Fewer rows may have a shape by chance.
_LEAST_ROWS = 20
# A column sorts its rows into classes if it has few values, and each has several rows on average.
_MOST_CLASSES = 20
_LEAST_ROWS_A_CLASS = 5
# A symbol or a code is this short, and one row's alone.
_LONGEST_CODE = 4
# The share of a column's pairs that have to be given both ways round.
_MUTUAL = 0.95
# The share of a column's rows that may have two different values, for its values to count as excluding each other.
_SELDOM = 0.01
# Words in the name of a file that do not narrow what it lists.
_FILLERS = {"all", "list", "of", "the", "table", "data", "world"}


class Shape(NamedTuple):
    # Each row has one value, which is one of a few.
    classes: bool = False
    # Each row has one value, which is short and which no other row has.
    codes: bool = False
    # If a row lists another, that one lists it too. A list that was cut short would break this.
    mutual: bool = False
    one_each: bool = False
    # The values are a few. Some rows have two, so a second is not left out, but hardly any do.
    seldom_two: bool = False


_SHAPES: WeakKeyDictionary[Documents, dict[tuple[str, str], Shape]] = WeakKeyDictionary()


def _shape(store: Documents, property: str, document: str) -> Shape:
    cells = store.column(property, document)
    rows = {fact.subject for fact in cells}
    if len(rows) < _LEAST_ROWS:
        return Shape()
    values = Counter(fact.object if fact.literal else facts.local_name(fact.object) for fact in cells)
    one_each = len(rows) == len(cells)
    few = 1 < len(values) <= min(_MOST_CLASSES, len(rows) / _LEAST_ROWS_A_CLASS)
    own_codes = len(values) == len(cells) and max(map(len, values)) <= _LONGEST_CODE
    pairs = {(fact.subject, fact.object) for fact in cells}
    both_ways = sum((value, row) in pairs for row, value in pairs)
    mutual = both_ways >= _MUTUAL * len(pairs)
    seldom_two = few and 0 < len(pairs) - len(rows) <= _SELDOM * len(rows)
    return Shape(one_each and few, one_each and own_codes, mutual, one_each, seldom_two)


def shape(store: Documents, vote: Vote[Stated]) -> Shape:
    """Of the column that a vote is from. Only a table has one."""
    fact = vote.witness.fact
    if vote.witness.sentence or vote.witness.onward or not facts.is_heading(fact.property):
        return Shape()
    known, column = _SHAPES.setdefault(store, {}), (fact.property, store.file_of(vote.witness.document))
    if column not in known:
        known[column] = _shape(store, *column)
    return known[column]


def has_value(store: Documents, vote: Vote[Stated], value: Referent) -> bool:
    """Whether some row of the vote's column has this value."""
    cells = store.column(vote.witness.fact.property, store.file_of(vote.witness.document))
    return any(fact.object in value.iris for fact in cells)


def rules_out(store: Documents, vote: Vote[Stated], claimed: Referent, written: str) -> bool:
    """Whether a row's one class or code excludes another of the same sort.

    A relation of the ontology that may have several values is not taken for single: a table with one discoverer for
    each element leaves out the second of a pair.
    """
    relation = vote.witness.relation
    if relation.name != "type" and ":" not in relation.name:
        return False
    found = shape(store, vote)
    if found.codes:
        stated = vote.value.name if vote.witness.fact.literal else facts.local_name(vote.witness.fact.object)
        return len(written) <= _LONGEST_CODE and written.casefold() != stated.casefold()
    ours, theirs = sameness.words(claimed.name), sameness.words(vote.value.name)
    return found.classes and not (ours <= theirs or theirs <= ours) and has_value(store, vote, claimed)


def title_words(document: Document) -> set[str]:
    """The words of its file's name that say what it lists: `country` for "all_countries.csv"."""
    name = re.split(r"[/\\]", document.name)[-1].partition(".")[0]
    return sameness.words(name) - _FILLERS
