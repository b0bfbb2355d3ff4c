"""A number, a date or a time of day."""

from typing import Literal, NamedTuple

# The bound of a range.
BETWEEN = "between"

# Year, month and day. The year before 1 is 0, as in ISO 8601.
Day = tuple[float, ...]


class Value(NamedTuple):
    kind: Literal["number", "date", "years", "time"]
    # A number as written; year, month and day as far as given; the first of the years; or minutes after midnight.
    parts: tuple[float, ...]
    # What the unit measures, and its size.
    unit: tuple[str, float] = ("", 1)
    # How far a number may be off, by rounding, or a year, by the way of counting.
    slack: float = 0
    # One of <, <=, > and >=; ~ for "about"; <~ and >~ for "just under" and "just over"; or BETWEEN.
    bound: str = ""
    # Whether a date's day and month may be the other way round.
    swappable: bool = False
    # Where the unit's scale starts, in the terms of its size.
    zero: float = 0
    # How many years it takes in: 10 for a decade.
    span: int = 1
    # Whether a date's first month or day may only fill the place of an unknown one, as in 1952-01-01T00:00:00Z.
    padded: bool = False
    # The parts of a range's upper end.
    until: tuple[float, ...] = ()

    @property
    def dated(self) -> bool:
        """Whether it is a date, or a number that can be a year."""
        plain = self.kind == "number" and not self.unit[0] and self.parts[0] % 1 == 0
        return self.kind in ("date", "years") or (plain and all(100 <= end < 3000 for end in self.parts + self.until))

    @property
    def canonical(self) -> tuple[object, ...]:
        sizes = (float(f"{part * self.unit[1] + self.zero:.12g}") for part in self.parts)
        return self.kind == "time", self.unit[0], self.span, *sizes, *self.until

    @property
    def days(self) -> tuple[Day, Day]:
        """The first and the last day of a date or of years. Every month is taken to have 31."""
        year, *rest = self.parts
        first = (year, *rest, 1, 1)[:3]
        year, *rest = self.until or self.parts
        return first, (year + self.span - 1, *rest, *(12, 31)[len(rest) :])
