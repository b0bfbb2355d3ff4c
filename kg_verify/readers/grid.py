"""Tables as spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator

from kg_verify.model import KgVerifyError

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

_MOST_TITLE_LINES = 200
# Web of Science puts whole reference lists into one cell.
csv.field_size_limit(1 << 24)


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\W\d_]", "", cell.lower()) for cell in cells]


def from_text(text: str, name: str, is_header: IsHeader) -> Iterator[Row]:
    """(line, cells) from the header on; nothing if there is none."""
    lines = io.StringIO(text, newline=None).readlines()
    splits = ((line, max(",;\t|", key=line.count)) for line in lines[:_MOST_TITLE_LINES])
    headers = ((i, sign) for i, (line, sign) in enumerate(splits) if is_header(_names(line.split(sign))))
    top, separator = next(headers, (0, ""))
    if not separator:
        return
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
