"""Tables with a column for each year, as statistical offices publish them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kg_verify.ingest.facts.tabular import guess_entity
from kg_verify.ingest.facts.tabular.grid import Grid, GridColumn, columns_of
from kg_verify.ingest.facts.tabular.table_mapping import TableMapping

# "2019", "2019 [YR2019]", "Y2019"
_YEAR = re.compile(r"(?:[XY]|YR)?((?:1[6-9]|20)\d\d)(?: \[YR\1\])?")
_INDICATOR = re.compile(r"(?:indicator|series|variable|measure|metric)(?: name)?")
_OF_INDICATOR = re.compile(r"(?:indicator|series|variable|measure|metric) (?:code|id)")
_PREDICATE, _OBJECT, _AT = "predicate", "object", "year"


def year_of(title: str) -> str:
    found = _YEAR.fullmatch(title)
    return found[1] if found else ""


def _statements(grid: Grid, subject: GridColumn, indicator: GridColumn) -> Iterator[tuple[int, str, str, str, str]]:
    """Each with its line, subject, predicate, object and year."""
    years = {column: year_of(title) for title, column in grid.columns.items() if year_of(title)}
    others = [
        column
        for column in grid.columns.values()
        if column not in (subject, indicator, *years) and not _OF_INDICATOR.fullmatch(column.heading.text)
    ]
    for row, line in enumerate(grid.lines):
        name = subject.written[row]
        for column, year in years.items():
            if column.cells[row]:
                yield line, name, indicator.cells[row], column.cells[row], year
        yield from ((line, name, column.title, column.cells[row], "") for column in others if column.cells[row])


def as_statements(grid: Grid, given: TableMapping) -> tuple[Grid, TableMapping]:
    """Where a column says what each row measures, gives a table with a statement for each value and year."""
    indicator = next((one for one in grid.columns.values() if _INDICATOR.fullmatch(one.heading.text)), None)
    # A mapping that names other columns than the subject's is about the table as it stands.
    mapped = (given.special() | set(filter(year_of, given.columns))) - {*given.subject, _PREDICATE, _OBJECT, _AT}
    if not indicator or mapped or not any(map(year_of, grid.columns)):
        return grid, given
    named = {title: one for title, one in grid.columns.items() if one.holds_names and one is not indicator}
    subjects = [title for title, one in named.items() if not _OF_INDICATOR.fullmatch(one.heading.text)]
    if not subjects or len(given.subject) > 1:
        return grid, given
    rest = replace(grid, columns={title: named[title] for title in subjects})
    subject = grid.columns.get((given.subject or guess_entity.roles(rest, TableMapping()).subject)[0])
    if not subject or subject.title in (_PREDICATE, _OBJECT, _AT) or not _is_plain(grid, subject, indicator):
        return grid, given
    statements = list(_statements(grid, subject, indicator))
    titles = (subject.title, _PREDICATE, _OBJECT, _AT)
    columns = columns_of((title, [str(one[place]) for one in statements]) for place, title in enumerate(titles, 1))
    long = replace(grid, lines=[line for line, *_ in statements], columns=columns)
    return long, given.over(subject=[subject.title], predicate=_PREDICATE, object=_OBJECT, at=_AT)


def _is_plain(grid: Grid, subject: GridColumn, indicator: GridColumn) -> bool:
    """Whether no other column, such as a unit or a sex, says what the numbers are of."""
    pairs = set(zip(subject.written, indicator.written, strict=True))
    scaled = any(not {"unit", "units", "scale"}.isdisjoint(one.heading.words) for one in grid.columns.values())
    return len(pairs) == len(grid.lines) and not scaled
