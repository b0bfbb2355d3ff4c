"""A table's cells by column, whether it came from text, a sheet or JSON, and what each column holds."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kg_verify.ingest.facts.read_facts import Problem
from kg_verify.ingest.facts.tabular import date_forms, no_values, number_forms
from kg_verify.ingest.facts.tabular.cell_terms import LONGEST_NAME
from kg_verify.ingest.facts.tabular.headings import Heading

# Stands between the items of a JSON list, within one cell.
ITEM_BREAK = "\x1f"
# A column is of a kind if this share of its values are.
MOSTLY = 0.8
_SAMPLE = 400
_MOST_WORDS_IN_NAME = 12
_YES_OR_NO = {"true", "false", "yes", "no", "y", "n", "t", "f"}
_CODE = re.compile(r"[A-Z]{1,5}|[A-Z][a-z]?|\S*\d\S*")
_CLOCK = re.compile(r"(?i)\d\d?(?::\d\d| ?[ap]\.?m\b)")
_ADDRESS = re.compile(
    r"(?i)<?(?:https?://|www\.)\S+|\S+@\S+\.\w+|\S+\.(?:jpe?g|png|gif|svg|webp|pdf|html?|txt|csv|json|xml|mp[34])"
)


@dataclass(eq=False)
class GridColumn:
    # As written, and made unique within the table.
    title: str
    written: list[str]
    # Whether the table writes "NA" where a value is missing.
    na_is_missing: bool = False

    @cached_property
    def heading(self) -> Heading:
        return Heading(self.title)

    @cached_property
    def cells(self) -> list[str]:
        """With nothing in place of "n/a" and its like."""
        absent = no_values.among(Counter(self.written), self.heading.text, na_is_missing=self.na_is_missing)
        return ["" if cell in absent else cell for cell in self.written]

    @cached_property
    def values(self) -> list[str]:
        """Each once."""
        return [cell for cell in dict.fromkeys(self.cells) if cell]

    @cached_property
    def sample(self) -> list[str]:
        return self.values[:: len(self.values) // _SAMPLE + 1]

    @cached_property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.sample) / max(1, len(self.sample))

    @cached_property
    def holds_numbers(self) -> bool:
        return self.share(number_forms.is_number) >= MOSTLY

    @cached_property
    def holds_times(self) -> bool:
        return self.reads_as_times(counts_days=self.heading.means_date)

    def reads_as_times(self, *, counts_days: bool) -> bool:
        """Dates or years. A word such as "present" may stand among them."""
        with_digits = [value for value in self.sample if re.search(r"\d", value)]
        times = sum(date_forms.is_time(value, counts_days=counts_days) for value in with_digits)
        return times >= MOSTLY * len(with_digits) and times >= max(1, len(self.sample) / 3)

    @cached_property
    def holds_prose(self) -> bool:
        return self.share(lambda value: len(value) > LONGEST_NAME or value.count(" ") >= _MOST_WORDS_IN_NAME) > 1 / 2

    @cached_property
    def holds_codes(self) -> bool:
        return self.share(_CODE.fullmatch) >= MOSTLY

    @cached_property
    def holds_addresses(self) -> bool:
        return self.share(_ADDRESS.fullmatch) > 1 / 2

    @cached_property
    def holds_names(self) -> bool:
        worded = self.share(lambda value: any(map(str.isalpha, value)) and value.lower() not in _YES_OR_NO) > 1 / 2
        worded = worded and self.share(_CLOCK.match) < 1 / 2
        return worded and not (self.holds_numbers or self.holds_times or self.holds_prose or self.holds_addresses)


@dataclass
class Grid:
    # That of its sheet, or its path in JSON.
    name: str
    # The line that each row starts on.
    lines: list[int]
    columns: dict[str, GridColumn]
    # Empty for a sheet and for JSON, which have one way to write a number.
    separator: str = ""
    problems: list[Problem] = field(default_factory=list)
    # Its name, or else its file's without the extension.
    topic: str = ""


def untitled(place: int) -> str:
    return f"column {place + 1}"


def _unescaped(cell: str) -> str:
    """Tables that were scraped from web pages have "&amp;" for "&"."""
    return re.sub(r"&(?:[a-zA-Z]{2,8}|#\d{2,5});", lambda found: html.unescape(found[0]), cell).strip()


def columns_of(titled: Iterable[tuple[str, list[str]]]) -> dict[str, GridColumn]:
    """A second column "height" is called "height #2"."""
    found: dict[str, GridColumn] = {}
    seen: Counter[str] = Counter()
    for place, (written, cells) in enumerate(titled):
        title = " ".join(written.split()) or untitled(place)
        seen[title] += 1
        if seen[title] > 1:
            title = f"{title} #{seen[title]}"
        found[title] = GridColumn(title, [_unescaped(cell) if "&" in cell else cell for cell in cells])
    na_is_missing = any(no_values.writes_na(column.written) for column in found.values())
    for column in found.values():
        column.na_is_missing = na_is_missing
    return found
