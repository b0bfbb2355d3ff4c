"""An entity as Wikidata's data model has it. JSON and RDF are both read into this."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg_verify.normalise.wikidata_terms import is_id

Rank = Literal["preferred", "normal", "deprecated"]
# Wikidata's numbers for how precise a time is.
MILLENNIUM, CENTURY, DECADE, YEAR, MONTH, DAY = range(6, 12)
JULIAN_CALENDAR = "Q1985786"
INSTANCE_OF = "P31"
AMOUNT = re.compile(r"[-+]?\d{1,200}(?:\.\d{1,200})?", re.ASCII)
# The number 1.
_NO_UNIT = "Q199"


class EntityId(NamedTuple):
    id: str


class WikiTime(NamedTuple):
    """In its own calendar. There is no year 0, so -384 is 384 BC."""

    year: int
    month: int
    day: int
    precision: int
    julian: bool = False


class WikiQuantity(NamedTuple):
    amount: str
    # The id of an item, or nothing.
    unit: str = ""
    upper_bound: str = ""

    @classmethod
    def of(cls, amount: str, unit: str = "", upper_bound: str = "") -> "WikiQuantity":
        for number in (amount, upper_bound or amount):
            if not AMOUNT.fullmatch(number):
                raise ValueError(f"{number[:40]!r} is no amount")
        return cls(amount, unit if is_id(unit) and unit != _NO_UNIT else "", upper_bound)


class WikiText(NamedTuple):
    """A string, an address, or with a language, a text."""

    text: str
    language: str = ""


class Absent(NamedTuple):
    """Stands for a value that is not known, for there being none, or for a kind of value that is not loaded."""

    why: Literal["unknown", "none", "unsupported"]


UNKNOWN, NO_VALUE, UNSUPPORTED = Absent("unknown"), Absent("none"), Absent("unsupported")
WikiValue = EntityId | WikiTime | WikiQuantity | WikiText | Absent
# A property's id, and a value.
Snak = tuple[str, WikiValue]


class WikiStatement(NamedTuple):
    property: str
    value: WikiValue
    rank: Rank = "normal"
    qualifiers: tuple[Snak, ...] = ()
    # The parts of all its references.
    references: tuple[Snak, ...] = ()
    # Whether it comes from a form that has lost the qualifiers.
    truthy: bool = False


@dataclass
class WikiEntity:
    id: str
    # By language.
    labels: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    statements: list[WikiStatement] = field(default_factory=list)
    # The time of its last edit, in ISO 8601.
    modified: str = ""
    # The ids that redirect to it, or that it redirects to.
    same: list[str] = field(default_factory=list)
    # Whether it is a property whose values are another site's identifiers.
    is_identifier: bool = False

    def pointed_to(self) -> Iterator[str]:
        """The ids in its statements, with their qualifiers, references and units."""
        for statement in self.statements:
            for _, value in ((statement.property, statement.value), *statement.qualifiers, *statement.references):
                if isinstance(value, EntityId):
                    yield value.id
                elif isinstance(value, WikiQuantity) and value.unit:
                    yield value.unit
