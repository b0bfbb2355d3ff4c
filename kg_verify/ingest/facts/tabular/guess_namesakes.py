"""Guesses whether rows with one name are about one thing or about several."""

import re
from collections import defaultdict

from kg_verify.ingest.facts.tabular import cell_terms
from kg_verify.ingest.facts.tabular.grid import MOSTLY, Grid, GridColumn
from kg_verify.ingest.facts.tabular.table_mapping import TableMapping

# Namesakes are the exception: they need fewer than this share of rows to repeat a name.
_FEW_REPEATS = 0.4
# A table that sets sources or days side by side repeats more names than this.
_RARE_REPEATS = 0.05
_SERIAL_CODE = re.compile(r"[A-Za-z]+-?\d{3,}")


def repeated(names: list[str]) -> list[list[int]]:
    """The rows of each name that has several."""
    rows = defaultdict(list)
    for row, name in enumerate(names):
        rows[name].append(row)
    return [group for name, group in rows.items() if name and len(group) > 1]


def differs(column: GridColumn, rows: list[int]) -> bool:
    return len({column.cells[row] for row in rows} - {""}) > 1


def _identifies(column: GridColumn, names: list[str]) -> bool:
    """Whether it is the id of the named thing. One that is new in most of a name's rows may be an event's."""
    is_public = column.heading.text in cell_terms.IDENTIFYING
    if not (is_public or column.heading.is_id or column.share(_SERIAL_CODE.fullmatch) >= MOSTLY):
        return False
    pairs = {(code, name) for code, name in zip(column.cells, names, strict=True) if code}
    repeats, of_names = column.filled - len(pairs), column.filled - len({name for _, name in pairs})
    return len(pairs) == len(column.values) and (is_public or repeats >= max(1, of_names / 2))


def _telling(varying: list[GridColumn], groups: list[list[int]]) -> list[str]:
    """As few of the columns as tell all the rows apart."""
    found = []
    for column in sorted(varying, key=lambda one: -sum(differs(one, rows) for rows in groups)):
        if any(differs(column, rows) for rows in groups):
            found.append(column.title)
            groups = [rows for rows in groups if len({column.cells[row] for row in rows}) < len(rows)]
    return found


def ids_are_of_events(grid: Grid, mapping: TableMapping, names: list[str]) -> bool:
    """Whether rows with times have ids of their own, and another column has that of their entity."""
    others = (column for column in grid.columns.values() if column.title not in mapping.special())
    return bool(mapping.dated or mapping.office) and any(_identifies(column, names) for column in others)


def namesakes(grid: Grid, mapping: TableMapping, names: list[str]) -> list[str]:
    """The columns that tell apart different things with one name."""
    groups = repeated(names)
    if not groups or mapping.id or mapping.predicate:
        return []
    free = [column for column in grid.columns.values() if column.title not in mapping.special()]
    varying = [column for column in free if any(differs(column, rows) for rows in groups)]
    repeats = sum(len(rows) - 1 for rows in groups)
    identifier = next((column for column in free if _identifies(column, names)), None)
    if identifier:
        return [identifier.title] if identifier in varying else []
    # Rows that differ in few columns only list several values of one thing.
    unlike = len(varying) >= max(2, len(free) / 2)
    voices = [grid.columns[title] for title in (mapping.source, mapping.as_of) if title]
    disagreeing = any(differs(column, rows) for column in voices for rows in groups)
    if disagreeing and not (unlike and repeats < _RARE_REPEATS * len(names)):
        return []
    if dates := [column.title for column in varying if column.heading.is_fixed_date and column.holds_times]:
        return dates[:1]
    of_events = mapping.dated or mapping.office or any(column.heading.owner.means("award") for column in varying)
    if of_events or not unlike or repeats > max(1, _FEW_REPEATS * len(names)):
        return []
    return _telling(varying, groups)
