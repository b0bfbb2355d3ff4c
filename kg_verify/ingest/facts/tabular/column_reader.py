"""Turns a column's cells into values, by its mapping, and keeps account of those that it cannot read."""

import re
from collections.abc import Iterator, Mapping

from pyoxigraph import Literal, NamedNode

from kg_verify.files import tables
from kg_verify.ingest.facts.read_facts import Problem
from kg_verify.ingest.facts.tabular import cell_lists, cell_terms, date_forms, number_forms
from kg_verify.ingest.facts.tabular.date_forms import UnclearValue
from kg_verify.ingest.facts.tabular.grid import GridColumn
from kg_verify.ingest.facts.tabular.headings import Heading
from kg_verify.ingest.facts.tabular.table_mapping import ColumnMapping
from kg_verify.language import word_forms
from kg_verify.normalise import quantities
from kg_verify.store import facts
from kg_verify.store.queries import Term

_WITH_EXPONENT = re.compile(r"(?i)\d[.,]\d+e\+\d\d")
_CODE_HEADING = re.compile(r"\b(?:id|isbn|ean|upc|gtin|barcode|code|phone|account|serial)\d*\b")
_JOINED_NUMBERS = re.compile(r"-?[\d.]+(?:,-?[\d.]+)+")
_SHOWN = 60


def _property(name: str) -> NamedNode | None:
    if cell_terms.is_iri(name):
        return cell_terms.entity(name)
    return NamedNode(facts.property_iri(name)) if word_forms.words_of(name) else None


class ColumnReader:
    """`links` says whether an address is an entity, as it is in a table whose subjects are IRIs, or only text.

    `is_bound` says whether the column is a row's start or end.
    """

    def __init__(self, column: GridColumn, mapping: ColumnMapping, *, links: bool, is_bound: bool) -> None:
        self.column, self.mapping, self._links = column, mapping, links
        self.predicate = cell_terms.IDENTIFYING.get(mapping.identifier) or _property(
            mapping.relation or column.heading.noun
        )
        # The entities of the rows that its cells refer to.
        self.referred: Mapping[str, NamedNode] = {}
        self._counts_days = is_bound or column.heading.means_date or Heading(mapping.relation).means_date
        self._authors = cell_lists.lists_authors(column)
        self._has_numbers = column.share(number_forms.is_number) >= 1 / 2
        self._has_pairs = _holds_pairs(column)
        self._has_codes = bool(_CODE_HEADING.search(column.heading.text))
        # A program that keeps whole numbers as floats writes 2008.0.
        self._has_floats = all(value.endswith(".0") for value in column.values)
        self._read: dict[str, tuple[list[Term], list[tuple[str, str]]]] = {}
        # For each reason, the first line and text that it applies to, and how many it does.
        self._unclear: dict[str, tuple[int, str, int]] = {}

    def _standard(self, text: str) -> str:
        if not any(map(str.isdigit, text)):
            return text
        if self._has_codes and _WITH_EXPONENT.fullmatch(text):
            raise UnclearValue("looks like a long number that a spreadsheet cut short. Write all its digits")
        if self._has_floats:
            text = tables.as_typed(text)
        if (spelt := number_forms.with_scale_spelt(text)) != text:
            return spelt
        dated = date_forms.standard(text, self.mapping.dates, counts_days=self._counts_days)
        if dated != text or text.isdecimal():
            return dated
        if number_forms.is_ambiguous(text) and not self.mapping.decimal:
            raise UnclearValue(
                'may have decimals or thousands. Write it without grouping, or put decimal = "." or "," in a mapping'
            )
        return number_forms.standard(text, self.mapping.decimal) if self._has_numbers or self.mapping.decimal else text

    def _term(self, text: str) -> Term:
        if self.mapping.identifier:
            found = cell_terms.identifier(self.mapping.identifier, text)
            if found is None:
                raise UnclearValue(f"is no identifier of the kind “{self.mapping.identifier}”")
            return found
        if text in self.referred:
            return self.referred[text]
        if self.mapping.yes_no and text.lower() in cell_terms.ANSWERS:
            return Literal(cell_terms.ANSWERS[text.lower()])
        if "://" in text and not (self._links and cell_terms.is_iri(text)):
            return Literal(text)
        if self._has_pairs and _JOINED_NUMBERS.fullmatch(text):
            return Literal(text)
        text = self._standard(text)
        if self.mapping.unit and re.search(r"(?:\d|illion)$", text) and quantities.parse(text):
            measured = f"{text} {self.mapping.unit}"
            # A cell's own currency stands before the number.
            if text[0] in "$€£":
                measured = re.sub(r" [A-Z]{3}$", "", measured)
            return Literal(measured)
        return cell_terms.term(text)

    def _note(self, line: int, text: str, reason: str) -> None:
        first_line, first_text, count = self._unclear.get(reason, (line, text, 0))
        self._unclear[reason] = first_line, first_text, count + 1

    def parts(self, cell: str) -> list[str]:
        return cell_lists.split(cell, self.mapping.separator, authors=self._authors) if cell else []

    def values(self, cell: str, line: int) -> list[Term]:
        if cell not in self._read:
            terms, failures = self._read[cell] = [], []
            for part in self.parts(cell):
                try:
                    terms.append(self._term(part))
                except UnclearValue as error:
                    failures.append((part, str(error)))
        terms, failures = self._read[cell]
        for part, reason in failures:
            self._note(line, part, reason)
        return terms

    def statement(self, value: Term) -> tuple[NamedNode | None, Term]:
        """A "no" is stated under a relation of its own, since "landlocked: no" would show that it has the relation."""
        if self.mapping.yes_no and self.predicate and value == Literal(False):
            return _property(f"not {facts.local_name(self.predicate.value)}"), Literal(True)
        return self.predicate, value

    def day(self, text: str) -> str:
        """A time in ISO form, or nothing. Raises UnclearValue."""
        return date_forms.moment(date_forms.standard(text, self.mapping.dates, counts_days=True))

    def time(self, text: str, line: int) -> str:
        """As `day`. Of a time that cannot be read, the year is kept if it has just one."""
        try:
            found = self.day(text)
            if not found:
                raise UnclearValue("is not a date")
        except UnclearValue as error:
            self._note(line, text, str(error))
            years = re.findall(r"(?<!\d)\d{4}(?!\d)", text)
            return str(years[0]) if len(years) == 1 and not re.search(r"[A-Za-z]{2}", text) else ""
        return found

    def problems(self) -> Iterator[Problem]:
        for reason, (line, text, count) in self._unclear.items():
            more = f" The same goes for {count - 1:,} more in that column." if count > 1 else ""
            yield Problem(line, f"“{text[:_SHOWN]}” under “{self.column.title}” {reason}.{more}")


def _holds_pairs(column: GridColumn) -> bool:
    """Whether its commas part numbers, as in "12.5,-70" and "1,2,3". Then "33,65" is two as well."""
    joined = list(filter(_JOINED_NUMBERS.fullmatch, column.sample))
    return sum(not number_forms.is_number(value) for value in joined) > len(joined) / 10
