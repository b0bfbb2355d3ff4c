"""Tables as spreadsheets save them: any separator, a title above the header, empty rows, any order."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from statistics import median

from kg_verify.model import KgVerifyError

# The line that it starts on, and its cells.
Row = tuple[int, list[str]]
# Knows a header by its names, which are in lower case and letters only.
IsHeader = Callable[[list[str]], bool]

_SEPARATORS = "\t;,|"
_MOST_TITLE_LINES = 200
# Above the header of a lone column, more lines than this are its rows.
_LONGEST_TITLE = 3
# Web of Science puts whole reference lists into one cell.
csv.field_size_limit(1 << 24)


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\W\d_]", "", cell.lower()) for cell in cells]


def as_typed(cell: str) -> str:
    """A spreadsheet turns 12 into 12.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _has_digit(cells: list[str]) -> bool:
    return bool(re.search(r"\d", "".join(cells)))


def _header_place(rows: list[list[str]], is_header: IsHeader | None) -> int | None:
    """Without `is_header`, the header is the first row that fills over half as many cells as most rows do."""
    if is_header:
        return next((place for place, cells in enumerate(rows) if is_header(_names(cells))), None)
    widths = list(map(_filled, rows))
    usual = median([width for width in widths if width] or [0])
    for place, width in enumerate(widths):
        if width > max(1, usual / 2) and not rows[place][0].lstrip().startswith("# "):
            return place
    return None


def _split(line: str, separator: str) -> list[str]:
    """One line's cells, roughly. Unlike the csv module, this is not led astray by a title with an open quotation."""
    return re.sub(r'"([^"]*)"', lambda quoted: quoted[1].replace(separator, " "), line).split(separator)


def _layout(lines: list[str], is_header: IsHeader | None) -> tuple[str, int] | None:
    """The separator and the header's place: of those that give a header, the one under which most rows fit."""
    merits = {}
    for separator in _SEPARATORS:
        rows = [_split(line, separator) for line in lines[:_MOST_TITLE_LINES]]
        top = _header_place(rows, is_header)
        if top is not None:
            width = len(rows[top])
            fitting = sum(min(width, 2) <= len(cells) <= width for cells in rows[top:])
            merits[separator, top] = width > 1, fitting, width
    return max(merits, key=merits.__getitem__, default=None)


def _after_title(above: list[Row], header: list[str], below: list[list[str]]) -> list[Row]:
    """The rows above the header, from the first that is data. Unlike a title, that looks like the rows below."""
    if _filled(header) == 1:
        return above if len(above) > _LONGEST_TITLE else []
    usual, numbered = median(map(_filled, below or [header])), all(map(_has_digit, below))
    for place, (_, cells) in enumerate(above):
        alike = _filled(cells) > max(1, usual / 2) and (_has_digit(cells) or not numbered)
        # A work that lacks most fields still has a title of several words, and something beside it.
        sparse = _filled(cells) > 2 and any(len(cell.split()) > 2 for cell in cells)
        if alike or sparse:
            return above[place:]
    return []


def _with_rows_above(rows: Iterator[Row], above: list[Row]) -> Iterator[Row]:
    """Sorting a sheet along with its header leaves rows above that."""
    header, sample = next(rows), list(islice(rows, _MOST_TITLE_LINES))
    above = [(line, cells) for line, cells in above if any(cells) and not cells[0].startswith("#")]
    data = _after_title(above, header[1], [cells for _, cells in sample if any(cells)])
    return chain([header], data, sample, rows)


def _parsed(lines: list[str], first: int, name: str, separator: str, quote: str | None) -> Iterator[Row]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=quote)
    start = first
    try:
        for row in rows:
            yield start, [cell.strip() for cell in row]
            start = first + rows.line_num
    except csv.Error as error:
        raise KgVerifyError(f"{name}:{start}: not valid CSV ({error}).") from error


def from_text(text: str, name: str, is_header: IsHeader | None = None) -> Iterator[Row]:
    """The header, and then the rows. There are none if there is no header."""
    lines = io.StringIO(text, newline=None).readlines()
    layout = _layout(lines, is_header)
    if not layout:
        return iter(())
    separator, top = layout
    # Programs that write tabs seldom quote, so a title may begin with a quotation mark that never closes.
    regular = separator == "\t" and all(row.count("\t") == lines[top].count("\t") for row in lines[top:] if row.strip())
    unquoted = regular and not re.search(r'(?m)(?:^|\t)"(?:[^"\t]|"")*"(?:\t|\r?$)', text)
    parse = partial(_parsed, name=name, separator=separator, quote=None if unquoted else '"')
    rows = parse(lines[top:], top + 1)
    if not is_header:  # The header is then the first full row, so all above it is a title.
        return rows
    if "".join(lines[:top]).count('"') % 2:  # A title may open a quotation that it never closes.
        above = [row for number, line in enumerate(lines[:top], 1) for row in parse([line], number)]
    else:
        above = list(parse(lines[:top], 1))
    return _with_rows_above(rows, above)


def separator_of(text: str) -> str:
    """The one by which `from_text` parts the cells."""
    layout = _layout(list(islice(io.StringIO(text, newline=None), _MOST_TITLE_LINES)), None)
    return layout[0] if layout else ""


def sheets(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """The cells of each sheet of a workbook, by its name."""
    import openpyxl

    try:
        return {
            sheet.title: [["" if cell is None else str(cell).strip() for cell in row] for row in sheet.values]
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        }
    except (KeyError, ValueError, TypeError, SyntaxError) as error:
        raise KgVerifyError(f"{name}: not a valid Excel file ({error}).") from error


def from_sheet(cells: list[list[str]], is_header: IsHeader | None = None) -> list[Row]:
    """The header, and then the rows. There are none if there is no header."""
    top = _header_place(cells if is_header else cells[:_MOST_TITLE_LINES], is_header)
    if top is None:
        return []
    rows = enumerate(cells[top:], top + 1)
    return list(_with_rows_above(rows, list(enumerate(cells[:top], 1))) if is_header else rows)


def records(rows: Iterable[Row]) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row below the header by column name, in lower case and letters only; or what is wrong with the row."""
    header: list[str] = []
    for line, cells in rows:
        if not header:
            header = _names(cells)
        elif any(cells[len(header) :]):
            yield line, f"it has {len(cells)} cells under {len(header)} columns"
        elif re.search(r"\w", "".join(cells)) and _names(cells) != header:
            # Of two columns with one name, the first counts.
            yield line, dict(reversed(list(zip(header, cells, strict=False))))
