"""Chooses the column that names a row's entity. It is the first, unless there is strong evidence for another."""

import re

from kg_verify.ingest.facts.tabular.grid import ITEM_BREAK, MOSTLY, Grid, GridColumn
from kg_verify.ingest.facts.tabular.headings import NAME_WORDS

_GLUED_NAME = re.compile(r"(?!file|path|host|nick|sur)[a-z]+name")
# The ontology has these as relations, but a table is as often about them. The widest is first.
_KINDS_OF_PLACE = ("country", "region", "state", "city", "location")
# These may also be a person's job and a record's label.
_LOOSE_NAMES = {"title", "label"}
# What a column gains or loses as the subject. It starts with its number of values, as a share of the most that any has.
_FIRST, _CALLED_NAME, _CALLED_OWN_NAME, _NAMES_A_HOLDER = 0.6, 0.7, 0.4, 0.3
_NAMES_A_VALUE, _CALLED_CODE, _LOOKS_LIKE_CODE, _LOWER_CASE, _LISTS = -0.7, -1.2, -0.5, -0.3, -1
# A column may sort the rows into kinds if it has this many rows to each value.
_ROWS_TO_A_KIND = 1.5


def says_name(column: GridColumn) -> bool:
    return bool(NAME_WORDS.intersection(column.heading.words) or _GLUED_NAME.fullmatch(column.heading.text))


def _place_rank(column: GridColumn) -> int | None:
    """Higher for a narrower kind of place."""
    names = {relation.name for relation in column.heading.owner.relations}
    return next((rank for rank, kind in enumerate(_KINDS_OF_PLACE) if kind in names), None)


def _names_a_value(column: GridColumn) -> bool:
    """Whether its heading says what something else has, as "director" does."""
    owner = column.heading.owner
    return bool(owner.relations) and not owner.names_a_holder and _place_rank(column) is None


def _has_lists(column: GridColumn) -> bool:
    return any(ITEM_BREAK in value for value in column.sample)


def _is_distinct(column: GridColumn) -> bool:
    return len(column.values) >= MOSTLY * len(column.cells)


def _merit(column: GridColumn, most_values: int, first: bool) -> float:
    heading = column.heading
    signs = (
        (first, _FIRST),
        (says_name(column), _CALLED_NAME),
        (heading.is_own_name, _CALLED_OWN_NAME),
        (heading.owner.names_a_holder, _NAMES_A_HOLDER),
        (_names_a_value(column), _NAMES_A_VALUE),
        (heading.is_code, _CALLED_CODE),
        (column.holds_codes and not heading.is_code, _LOOKS_LIKE_CODE),
        (column.share(str.islower) > 1 / 2, _LOWER_CASE),
        (_has_lists(column), _LISTS),
    )
    gaps = 1 - column.filled / len(column.cells)
    return len(column.values) / most_values - 2 * gaps + sum(weight for shown, weight in signs if shown)


def _best(candidates: list[GridColumn]) -> GridColumn:
    most = max(len(column.values) for column in candidates)
    return max(candidates, key=lambda column: _merit(column, most, column is candidates[0]))


def _holds_kinds(grid: Grid, first: GridColumn) -> bool:
    """Whether its values repeat, and not because an entity has a row for each time or source."""
    if len(first.values) * _ROWS_TO_A_KIND > first.filled or len(grid.columns) <= 2:
        return False
    if first.heading.means("type", "award"):
        return True
    times = (column for column in grid.columns.values() if column.holds_times and column.heading.dates_a_row)
    by_time = any(len(set(zip(first.cells, time.cells, strict=True))) == len(first.cells) for time in times)
    return not by_time and not any(column.heading.text in ("source", "as of") for column in grid.columns.values())


def _may_be_sorted_by(column: GridColumn, first: GridColumn) -> bool:
    """Cities are sorted by country, but states are not by city, nor countries by player."""
    own, other = _place_rank(column), _place_rank(first)
    if own is None:
        return not first.heading.owner.names_a_holder
    return first.heading.means("type") if other is None else own > other


def _displaces(column: GridColumn, first: GridColumn, *, kinds: bool, beside: bool) -> bool:
    """Whether there is strong evidence for a later column."""
    heading = column.heading
    if first.heading.is_own_name or heading.is_code:
        return False
    if heading.is_own_name and _LOOSE_NAMES.isdisjoint(heading.words):
        return True
    if not _is_distinct(column) or (_names_a_value(column) and not heading.is_own_name):
        return False
    if first.heading.is_code:
        return says_name(column) or (beside and not column.holds_codes)
    if says_name(column) and (first.holds_codes or _names_a_value(first) or first.heading.text == "artist"):
        return heading.text != "label" or first.holds_codes
    return kinds and _may_be_sorted_by(column, first)


def choose(grid: Grid, candidates: list[GridColumn], leading: GridColumn) -> GridColumn:
    """`candidates` hold names, and `leading` is the first column that is no id."""
    first, *later = candidates
    # After a year or a rank, the first column of names is as often a category, a prize, or a player's team.
    sorts = first.heading.means("type", "award") and not first.heading.names_a_holder
    has_holder = _names_a_value(first) and any(column.heading.names_a_holder for column in later)
    if _has_lists(first) or (first is not leading and (sorts or has_holder)):
        return _best(candidates)
    kinds = _holds_kinds(grid, first)
    beside = next((column for column in later if not (column.heading.is_code or column.holds_codes)), None)
    rivals = [column for column in later if _displaces(column, first, kinds=kinds, beside=column is beside)]
    return _best(rivals) if rivals else first
