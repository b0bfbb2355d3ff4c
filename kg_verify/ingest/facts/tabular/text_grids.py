"""The tables of a CSV file or a workbook."""

import re
from collections import Counter
from collections.abc import Iterator

from kg_verify.files import archives, tables
from kg_verify.files.decoding import InputFile
from kg_verify.files.tables import Row
from kg_verify.ingest.facts.read_facts import Problem
from kg_verify.ingest.facts.tabular.grid import Grid, columns_of
from kg_verify.ingest.facts.tabular.headings import Heading, unit_of
from kg_verify.language import relations
from kg_verify.model import KgVerifyError

_TOTAL = re.compile(r"(?i)(?:grand )?totals?:?|sum")

# "[2]", "[a]", "[note 1]", "†". After a space, a letter in brackets may be a unit.
_FOOTNOTE = re.compile(r"(?: ?\[(?:\d{1,3}|(?:note|nb|n) \d+|citation needed)\]|(?<! )\[[a-z]\]| ?[†‡])$")
# These brackets are no footnotes: "score[1]", "height[m]".
_INDEXED = re.compile(r"[a-z_][\w.]*(?:\[\w+\])+")
_MOST_FOOTNOTES = 10


def _without_footnotes(cell: str) -> str:
    if not cell.endswith(("]", "†", "‡")) or "://" in cell or _INDEXED.fullmatch(cell):
        return cell
    plain = cell
    for _ in range(_MOST_FOOTNOTES):
        plain = _FOOTNOTE.sub("", plain)
    return plain or cell


def _headings(written: list[str]) -> list[str]:
    """Without footnotes, unless the brackets hold a unit or tell two columns apart."""
    plain = [title if unit_of(Heading(title).bracket) else _without_footnotes(title) for title in written]
    counts = Counter(plain)
    return [short if counts[short] == 1 else title for short, title in zip(plain, written, strict=True)]


def _is_triples(rows: list[Row]) -> bool:
    """Whether three columns have no header: the first row's middle cell is a predicate like the others'."""
    middles = [cells[1] for _, cells in rows[:5000] if len(cells) == 3]
    if len(rows[0][1]) != 3 or not middles or Heading(rows[0][1][0]).is_own_name:
        return False
    known = sum(bool(relations.built_in().named(middle)) for middle in middles[1:50])
    return Counter(middles)[middles[0]] > 1 or known > len(middles[1:50]) / 2


def _gives_units(cells: list[str]) -> bool:
    """Whether a row below the header holds nothing but its columns' units."""
    return not cells[0] and all(unit_of(cell.strip("()[]")) for cell in cells if cell)


def _grid(rows: list[Row], file: str, name: str, separator: str) -> Grid:
    rows = [(line, cells) for line, cells in rows if any(cells)]
    if _is_triples(rows):
        header = ["subject", "predicate", "object"]
    else:
        (line, header), *rows = rows
        if sum(bool(re.fullmatch(r"-?\d+\.\d+", title)) for title in header) > 1:
            raise KgVerifyError(f"{file}:{line}: the first row holds numbers. Add a header that names the columns.")
    # R writes no heading above its rows' names.
    if rows and all(len(cells) == len(header) + 1 and cells[-1] for _, cells in rows) and len(rows) > 2:
        header = ["", *header]
    if rows and _gives_units(rows[0][1]):
        units = [*rows.pop(0)[1], *[""] * len(header)]
        header = [
            f"{title} ({unit.strip('()[]')})" if unit else title for title, unit in zip(header, units, strict=False)
        ]
    width, kept, problems = len(header), [], []
    if len(rows) > 2 and _TOTAL.fullmatch(next(filter(None, rows[-1][1]))) and not _TOTAL.fullmatch(rows[-2][1][0]):
        problems.append(Problem(rows.pop()[0], "it is the total of the other rows"))
    for line, cells in rows:
        if any(cells[width:]):
            problems.append(Problem(line, f"it has {len(cells)} cells under {width} columns"))
        elif cells != header:
            kept.append((line, cells + [""] * (width - len(cells))))
    columns = columns_of(
        (title, [_without_footnotes(cells[place]) for _, cells in kept])
        for place, title in enumerate(_headings(header))
    )
    return Grid(name, [line for line, _ in kept], columns, separator, problems)


def of_workbook(file: InputFile) -> Iterator[Grid]:
    with archives.office(file.data, file.name):
        sheets = tables.sheets(file.data, file.name)
    for name, cells in sheets.items():
        if rows := tables.from_sheet(cells):
            yield _grid(rows, file.name, name, "")


def of_text(file: InputFile) -> Iterator[Grid]:
    if rows := list(tables.from_text(file.text, file.name)):
        yield _grid(rows, file.name, "", tables.separator_of(file.text))
