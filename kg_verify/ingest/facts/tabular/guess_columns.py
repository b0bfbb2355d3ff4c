"""Guesses how each column's cells are to be read."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from kg_verify.ingest.facts.tabular import cell_lists, cell_terms, date_forms, guess_entity, number_forms, year_columns
from kg_verify.ingest.facts.tabular.grid import MOSTLY, Grid, GridColumn
from kg_verify.ingest.facts.tabular.headings import Heading
from kg_verify.ingest.facts.tabular.table_mapping import ColumnMapping, TableMapping
from kg_verify.language import relations, word_forms

_NUMBERED = re.compile(r"(.*[^\W\d_])[ _.#-]*(\d\d?)")
# Their numbers count the parts of one value, or levels.
_NOT_LISTS = {"address", "line", "street", "level", "admin", "iso", "alpha", "code"}
_IDENTIFIER_WORDS = {"orcid": {"orcid"}, "doi": {"doi"}, "wikidata": {"wikidata", "qid", "wd"}}
_LINK_WORDS = {"id", "i", "d", "identifier", "url", "uri", "iri", "link", "item", "entity", "q", "same", "as"}
# Relations between things of one kind. Under any other heading, a number is not taken for the id of a row.
_AMONG_ROWS = ("parent", "child", "spouse", "sibling", "manager", "leader", "advisor", "successor", "border")
# A row has one of these. Of the others it may have several, so a small number may say how many.
_NOT_COUNTED = ("parent", "spouse", "manager", "leader", "advisor", "successor")
_SMALL_NUMBER = re.compile(r"\d\d?")
_REFERRING = 0.9
# Under these headings, 0 and 1 are no counts: "is capital", "landlocked".
_ASKS = re.compile(r"(?:is|has|was|can) .+|\w{3,}(?:ed|ent|ive|able)")
# Things that are counted have no decimals.
_COUNTS = ("population", "employees", "students", "members", "pages")


def _only(found: Collection[str]) -> str:
    return next(iter(found)) if len(found) == 1 else ""


def _with_digits(column: GridColumn) -> list[str]:
    """Those of its values that may be numbers or dates, also where a cell lists several."""
    values = (value for value in column.values if re.search(r"\d[.,/-]\d", value))
    return [item for value in values for item in cell_lists.split(value, cell_lists.USUAL)]


def _answers_yes_or_no(column: GridColumn) -> bool:
    said = {value.lower() for value in column.values}
    if not said or not said <= cell_terms.ANSWERS.keys():
        return False
    if said <= {"0", "1"}:
        return bool(_ASKS.fullmatch(column.heading.last))
    # "NO" may be Norway, and "N" north.
    return len(said) > 1 or bool(said & {"true", "false", "yes"}) or column.values[0] in ("No", "no")


def _may_count(column: GridColumn) -> bool:
    """Whether it has a small number in each cell, under a heading such as "children"."""
    heading = column.heading
    if heading.is_id or heading.text == "reports to" or not all(map(_SMALL_NUMBER.fullmatch, column.sample)):
        return False
    return word_forms.singular(heading.last) != heading.last or not heading.means(*_NOT_COUNTED)


class ColumnGuesser:
    """`columns` are those that hold values: the grid's own, or one for each predicate of a table of statements."""

    def __init__(self, grid: Grid, mapping: TableMapping, columns: Collection[GridColumn]) -> None:
        self._grid, self._mapping, self._columns = grid, mapping, columns
        self._special = mapping.special()
        self._marks = {one: number_forms.marks_shown(one.values) for one in columns if one.holds_numbers}
        self._orders = {one: date_forms.orders_shown(_with_digits(one)) for one in columns}
        self._table_marks = set[str]().union(*self._marks.values())
        self._table_orders = {order for shown in self._orders.values() for each in shown.values() for order in each}
        numbered = (_NUMBERED.fullmatch(one.title) for one in columns if not one.holds_numbers)
        self._numbered = Counter(match[1] for match in numbered if match)
        self._firsts = {match[1] for one in columns if (match := _NUMBERED.fullmatch(one.title)) and int(match[2]) == 1}
        # The columns whose numbers are read by little but the file's semicolons, each with such a number.
        self.by_separator: dict[str, str] = {}

    def _decimal(self, column: GridColumn) -> str:
        """Empty where nothing depends on it, and where it cannot be told."""
        items = _with_digits(column)
        unclear = next(filter(number_forms.is_ambiguous, items), "")
        if not unclear:
            return ""
        if self._mapping.decimal:
            return self._mapping.decimal
        if own := self._marks.get(column) or number_forms.marks_shown(items):
            return _only(own)
        if not self._grid.separator:
            return "."
        if self._table_marks:
            return _only(self._table_marks)
        separator, grouped = self._grid.separator, number_forms.looks_grouped(column.values)
        if column.heading.means(*_COUNTS) and not column.heading.bracket:
            if "," in unclear:
                return "."
            return "," if separator == ";" else ""
        if separator == ";" and grouped:
            self.by_separator[column.title] = unclear
            return ","
        return "." if separator == "," or not (separator == ";" or grouped) else ""

    def _dates(self, column: GridColumn) -> str:
        shown = list(self._orders[column].values())
        if self._mapping.dates or not shown:
            return self._mapping.dates
        if len(shown) > 1 and not all(shown):
            return ""
        return _only(set[str]().union(*shown) or self._table_orders)

    def _identifier(self, column: GridColumn) -> str:
        """The kind of identifier that it holds for the row's own entity, and not for an author or a source."""
        subject = {word for title in self._mapping.subject for word in Heading(title).words}
        words = set(re.sub(r"wiki data|orc id", lambda name: name[0].replace(" ", ""), column.heading.text).split())
        for kind, names in _IDENTIFIER_WORDS.items():
            if words - names - _LINK_WORDS - subject - ({"paper", "article", "work"} if kind == "doi" else set()):
                continue
            said = words & names or column.share(lambda value: bool(re.search(r"(?:orcid|doi|wikidata)\.org/", value)))
            if said and any(cell_terms.identifier(kind, value) for value in column.sample):
                return kind
        return ""

    @cached_property
    def _keys(self) -> dict[GridColumn, set[str]]:
        """The columns that have a code or an id of its own for each row."""
        rows = len(self._grid.lines)
        unique = (one for one in self._columns if len(one.values) == one.filled >= MOSTLY * rows)
        return {
            one: set(one.values)
            for one in unique
            if one.title not in self._mapping.subject
            and (one.heading.is_id or one.title == "key" or (one.holds_codes and one.holds_names))
        }

    def _refers_to(self, column: GridColumn, separator: str) -> str:
        if self._mapping.predicate or column.title in self._special or _may_count(column):
            return ""
        among_rows = column.heading.owner.means(*_AMONG_ROWS) or column.heading.owner.text == "reports to"
        items = {item for value in column.sample for item in cell_lists.split(value, separator)}
        if not items or (not among_rows and (len(items) < 2 or any(map(number_forms.is_number, items)))):
            return ""
        for key, codes in self._keys.items():
            if len(items & codes) >= _REFERRING * len(items):
                own = sum(cell == code for cell, code in zip(column.cells, key.cells, strict=True) if cell)
                if own < column.filled / 2:
                    return key.title
        return ""

    def _relation(self, column: GridColumn) -> str:
        """Empty where it is the heading."""
        numbered = _NUMBERED.fullmatch(column.title)
        if numbered and self._numbered[numbered[1]] > 1 and numbered[1] in self._firsts:
            return numbered[1] if _NOT_LISTS.isdisjoint(Heading(numbered[1]).words) else ""
        if column.title in self._mapping.other_names:
            return column.title if guess_entity.is_formal_name(column.heading) or column.heading.is_code else ""
        owner = column.heading.owner
        if (
            column.heading.words[-1:] == ["name"]
            and relations.built_in().is_noun(owner.words)
            and not column.heading.relations
        ):
            return owner.text
        return column.heading.plainer

    def guess(self, column: GridColumn) -> ColumnMapping:
        given = self._mapping.columns.get(column.title, ColumnMapping())
        mapping = given.over(decimal=given.decimal or self._decimal(column), dates=self._dates(column))
        if given.decimal:
            self.by_separator.pop(column.title, None)
        mapping = mapping.over(identifier=self._identifier(column))
        if column.title in self._special and column.title not in self._mapping.other_names:
            return mapping
        mapping = mapping.over(separator=cell_lists.separator(column), yes_no=_answers_yes_or_no(column))
        mapping = mapping.over(refers_to=self._refers_to(column, mapping.separator))
        if mapping.refers_to and column.heading.is_id:
            return mapping.over(relation=column.heading.owner.text)
        if year := year_columns.year_of(column.title):
            return mapping.over(year=year if mapping.relation else "")
        if not column.heading.is_iri and column.share(number_forms.is_number) >= 1 / 2:
            relation, unit, year = column.heading.of_numbers()
            relation = "" if relation == column.heading.noun else relation
            return mapping.over(relation=relation or column.heading.plainer, unit=unit, year=year)
        return mapping.over(relation=self._relation(column))
