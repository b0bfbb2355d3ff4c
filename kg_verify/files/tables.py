"""Tables as spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import median

from kg_verify.model import KgVerifyError

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

_MOST_TITLE_LINES = 200
# Web of Science puts whole reference lists into one cell.
csv.field_size_limit(1 << 24)


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\W\d_]", "", cell.lower()) for cell in cells]


def as_typed(cell: str) -> str:
    """A spreadsheet turns 12 into 12.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def from_text(text: str, name: str, is_header: IsHeader) -> Iterator[Row]:
    """(line, cells) from the header on; nothing if there is none."""
    lines = io.StringIO(text, newline=None).readlines()
    splits = ((line, max(",;\t|", key=line.count)) for line in lines[:_MOST_TITLE_LINES])
    headers = ((i, sign) for i, (line, sign) in enumerate(splits) if is_header(_names(line.split(sign))))
    top, separator = next(headers, (0, ""))
    return _rows(text, lines, top, separator, name) if separator else iter(())


def widest(text: str, name: str) -> list[Row]:
    """All rows, of a table whose header is not known. The separator is the one that most lines have equally often."""
    lines = io.StringIO(text, newline=None).readlines()
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:_MOST_TITLE_LINES] if line.strip()]

    def regularity(sign: str) -> int:
        return max((often for count, often in Counter(line.count(sign) for line in sample).items() if count), default=0)

    return list(_rows(text, lines, 0, max("\t;,|", key=regularity), name))


def below_title(rows: list[Row]) -> list[Row]:
    """The rows that have cells, from the first that is more than half as wide as the widest near it."""
    filled = [(line, [cell.strip() for cell in cells]) for line, cells in rows if any(map(str.strip, cells))]
    widths = [sum(map(bool, cells)) for _, cells in filled[:_MOST_TITLE_LINES]]
    top = next(
        (
            at
            for at, width in enumerate(widths)
            if width > max(1, median(widths) / 2) and not filled[at][1][0].startswith("# ")
        ),
        len(filled),
    )
    return filled[top:]


def from_workbook(data: bytes, name: str) -> list[list[Row]]:
    """Each sheet's rows."""
    import openpyxl

    try:
        return [
            [(line, ["" if cell is None else str(cell) for cell in row]) for line, row in enumerate(sheet.values, 1)]
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        ]
    except (KeyError, ValueError, TypeError, SyntaxError) as error:
        raise KgVerifyError(f"{name}: not a valid Excel file ({error}).") from error


def _rows(text: str, lines: list[str], top: int, separator: str, name: str) -> Iterator[Row]:
    # Programs that write tabs seldom quote, so a title may begin with a quotation mark that never closes.
    regular = separator == "\t" and all(row.count("\t") == lines[top].count("\t") for row in lines[top:] if row.strip())
    unquoted = regular and not re.search(r'(?m)(?:^|\t)"(?:[^"\t]|"")*"(?:\t|$)', text)
    rows = csv.reader(lines[top:], delimiter=separator, skipinitialspace=True, quotechar=None if unquoted else '"')
    start = top + 1
    try:
        for row in rows:
            yield start, row
            start = top + rows.line_num + 1
    except csv.Error as error:
        raise KgVerifyError(f"{name}:{start}: not valid CSV ({error}).") from error


def records(rows: Iterable[Row], is_header: IsHeader) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row below the header by column name, in lower case and letters only; or what is wrong with the row."""
    header: list[str] = []
    for line, row in rows:
        cells = [cell.strip() for cell in row]
        if not header:
            header = _names(cells) if is_header(_names(cells)) else []
        elif any(cells[len(header) :]):
            yield line, f"it has {len(cells)} cells under {len(header)} columns"
        elif re.search(r"\w", "".join(cells)) and _names(cells) != header:
            # Of two columns with one name, the first counts.
            yield line, dict(reversed(list(zip(header, cells, strict=False))))
