"""Completes a user's mapping with guesses, so that it says all about how a table is read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kg_verify.ingest.facts.tabular import guess_entity, guess_namesakes, guess_times, year_columns
from kg_verify.ingest.facts.tabular.grid import MOSTLY, Grid, GridColumn
from kg_verify.ingest.facts.tabular.guess_columns import ColumnGuesser
from kg_verify.ingest.facts.tabular.table_mapping import TableMapping
from kg_verify.model import KgVerifyError
from kg_verify.normalise import entity_names

_MOST_LISTED = 30


@dataclass
class TablePlan:
    grid: Grid
    mapping: TableMapping
    # Each row's name.
    names: list[str]
    # The columns that hold values. A table of statements has one for each predicate.
    columns: list[GridColumn]
    # Of a table of statements: each row's predicate and object.
    statements: list[tuple[str, str]]
    # What the user should know of the guesses.
    remarks: list[str]


def _by_predicate(grid: Grid, mapping: TableMapping) -> tuple[list[GridColumn], list[tuple[str, str]]]:
    predicates = grid.columns[mapping.predicate].written
    objects = defaultdict(list)
    for predicate, cell in zip(predicates, grid.columns[mapping.object].written, strict=True):
        objects[predicate].append(cell)
    columns = [GridColumn(predicate, cells) for predicate, cells in objects.items()]
    remaining = {column.title: iter(column.cells) for column in columns}
    return columns, [(predicate, next(remaining[predicate])) for predicate in predicates]


def _check(grid: Grid, given: TableMapping, place: str) -> None:
    predicate = given.predicate or guess_entity.titled(grid, guess_entity.TRIPLE[1])
    predicates = set(grid.columns[predicate].values) if predicate in grid.columns else set()
    of_rows = given.special() - {*given.ignore, *given.other_names} | set(given.namesakes)
    if unknown := (given.titles() - predicates | of_rows) - grid.columns.keys():
        titles = ", ".join(f"“{title}”" for title in list(grid.columns)[:_MOST_LISTED])
        raise KgVerifyError(f"{place}: the mapping names a column “{min(unknown)}”, but the columns are {titles}.")
    if "subject" in given.model_fields_set and not given.subject:
        raise KgVerifyError(f"{place}: the mapping's `subject` names no column.")
    if bool(given.predicate) != bool(given.object):
        raise KgVerifyError(f"{place}: the mapping needs both `predicate` and `object`, or neither.")
    for title, column in given.columns.items():
        if column.year and not re.fullmatch(r"\d{4}", column.year):
            raise KgVerifyError(f"{place}: the mapping's `year` for “{title}” should have four digits.")


def _remarks(grid: Grid, given: TableMapping, mapping: TableMapping, guesser: ColumnGuesser) -> Iterator[str]:
    named = mapping.subject == [guess_entity.titled(grid, guess_entity.NAME)]
    if not (given.subject or named or mapping.predicate):
        titles = " with ".join(f"“{title}”" for title in mapping.subject)
        yield f"{titles} was taken for the entity. `load --preview` shows the facts, and --mapping changes the guess."
    years = [title for title, column in mapping.columns.items() if year_columns.year_of(title) and not column.year]
    if years:
        yield (
            f"“{years[0]}” is a year, and its heading does not say what was measured. A mapping is needed for each such"
            f' column: put, for example, relation = "population" under [columns."{years[0]}"].'
        )
    for title, number in guesser.by_separator.items():
        yield (
            f"“{number}” under “{title}” was read with “,” as the decimal mark, since the file has semicolons."
            ' If that is wrong, put decimal = "." in a mapping.'
        )


def names_nothing(plan: TablePlan) -> bool:
    """Whether the subject is a column of measurements, for want of any other."""
    column = plan.grid.columns[plan.mapping.subject[0]]
    measured = column.holds_numbers and not column.holds_times and not column.heading.is_own_name
    return measured and not plan.mapping.predicate and len(column.values) < MOSTLY * column.filled


def plan(grid: Grid, given: TableMapping, place: str) -> TablePlan:
    grid, given = year_columns.as_statements(grid, given)
    _check(grid, given, place)
    mapping = guess_entity.roles(grid, given)
    names = guess_entity.names(grid, mapping)
    keys = [entity_names.key(name) or name for name in names]
    without_id = guess_times.times(grid, mapping.model_copy(update={"id": ""}), keys)
    if not mapping.id or (not given.id and guess_namesakes.ids_are_of_events(grid, without_id, keys)):
        mapping = without_id
    else:
        mapping = guess_times.times(grid, mapping, keys)
    mapping = mapping.over(namesakes=guess_namesakes.namesakes(grid, mapping, keys))
    columns, statements = list(grid.columns.values()), list[tuple[str, str]]()
    if mapping.predicate:
        of_predicates, statements = _by_predicate(grid, mapping)
        mapping = mapping.over(other_names=[one.title for one in of_predicates if guess_entity.lists_names(one)])
        times = (mapping.as_of, mapping.start, mapping.end, mapping.at)
        columns = [column for column in columns if column.title in times] + of_predicates
    guesser = ColumnGuesser(grid, mapping, columns)
    mapping = mapping.model_copy(update={"columns": {column.title: guesser.guess(column) for column in columns}})
    return TablePlan(grid, mapping, names, columns, statements, list(_remarks(grid, given, mapping, guesser)))
