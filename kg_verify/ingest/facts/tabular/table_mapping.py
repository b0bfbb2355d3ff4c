"""How a table is to be read. A user writes some of it in TOML, and the rest is guessed."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from kg_verify.files.validation import Written
from kg_verify.ingest.facts.tabular.date_forms import DAY_FIRST, MONTH_FIRST


def _checked_order(order: str) -> str:
    directives = re.findall("%(.?)", order)
    is_pattern = directives and len(set(directives)) == len(directives) and set(directives) <= set("dmbByYHIMSpaAzfj")
    if order not in ("", DAY_FIRST, MONTH_FIRST) and not is_pattern:
        raise ValueError(f'it should be "{DAY_FIRST}", "{MONTH_FIRST}" or a pattern such as "%d/%m/%y"')
    return order


def _listed(titles: object) -> object:
    if isinstance(titles, str):
        return [titles] if titles else []
    return titles


Titles = Annotated[list[str], BeforeValidator(_listed)]
DateOrder = Annotated[str, AfterValidator(_checked_order)]
DecimalMark = Literal["", ".", ","]


class _Overridable(Written):
    def over(self, **guessed: Any) -> Self:
        """With the guessed values for the keys that are not set."""
        return self.model_copy(update={key: guessed[key] for key in guessed.keys() - self.model_fields_set})


class ColumnMapping(_Overridable):
    relation: str = ""
    unit: str = ""
    # The time at which all its values held, as in "population 2020".
    year: str = ""
    separator: str = ";"
    # The column in which its values are looked up, to find the rows that they stand for.
    refers_to: str = ""
    identifier: Literal["", "orcid", "doi", "wikidata"] = ""
    # Whether it answers yes or no.
    yes_no: bool = False
    # The columns whose facts it says more about. It then gives no fact of its own.
    qualifies: Titles = Field(default_factory=list)
    decimal: DecimalMark = ""
    dates: DateOrder = ""


class TableMapping(_Overridable):
    # Several are joined, as a given and a family name are.
    subject: Titles = Field(default_factory=list)
    id: str = ""
    # Rows with one name that differ in these columns are different entities.
    namesakes: Titles = Field(default_factory=list)
    other_names: Titles = Field(default_factory=list)
    # Both are set for a table with a statement in each row. `columns` is then by predicate.
    predicate: str = ""
    object: str = ""
    source: str = ""
    as_of: str = ""
    start: str = ""
    end: str = ""
    at: str = ""
    # The columns whose facts `start`, `end` and `at` are the time of.
    dated: Titles = Field(default_factory=list)
    # An office that each row's entity held at that time.
    office: str = ""
    ignore: Titles = Field(default_factory=list)
    decimal: DecimalMark = ""
    dates: DateOrder = ""
    columns: dict[str, ColumnMapping] = Field(default_factory=dict)

    def special(self) -> set[str]:
        """The columns that give no facts, unless they are given a relation."""
        single = (self.id, self.predicate, self.object, self.source, self.as_of, self.start, self.end, self.at)
        return {*self.subject, *self.other_names, *self.ignore, *single} - {""}

    def titles(self) -> set[str]:
        """All the columns that it names."""
        found = {*self.special(), *self.namesakes, *self.dated}
        for title, column in self.columns.items():
            found.update((title, column.refers_to, *column.qualifies))
        return found - {""}


class MappingFile(TableMapping):
    # By the name of a sheet, a path in JSON, or a file's name.
    tables: dict[str, TableMapping] = Field(default_factory=dict)


def _toml(value: object) -> str:
    # JSON's strings and lists are also TOML's, except that these characters have to be escaped.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text)


def as_toml(mapping: TableMapping, table: str = "") -> Iterator[str]:
    """Its lines, without what goes without saying. `table` names one of a file's several tables."""
    prefix = f"tables.{_toml(table)}." if table else ""
    if table:
        yield f"[{prefix[:-1]}]"
    for key, value in mapping.model_dump(exclude_defaults=True, exclude={"columns", "tables"}).items():
        yield f"{key} = {_toml(value[0] if key == 'subject' and len(value) == 1 else value)}"
    for title, column in mapping.columns.items():
        if keys := column.model_dump(exclude_defaults=True):
            yield ""
            yield f"[{prefix}columns.{_toml(title)}]"
            yield from (f"{key} = {_toml(value)}" for key, value in keys.items())
