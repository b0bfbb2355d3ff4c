"""The facts of a table's rows, by a whole mapping."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.facts.read_facts import Problem, ReadFact
from kg_verify.ingest.facts.tabular import cell_terms, date_forms, guess_entity, row_entities
from kg_verify.ingest.facts.tabular.column_reader import ColumnReader
from kg_verify.ingest.facts.tabular.date_forms import UnclearValue
from kg_verify.ingest.facts.tabular.grid import untitled
from kg_verify.ingest.facts.tabular.table_plan import TablePlan
from kg_verify.normalise import entity_names
from kg_verify.store import facts, rdf
from kg_verify.store.facts import Qualifiers
from kg_verify.store.queries import Term

_LABEL, _ALIAS = NamedNode(rdf.expand("rdfs:label")), NamedNode(rdf.expand("skos:altLabel"))
_OFFICE = NamedNode(facts.property_iri("office"))
_STILL = re.compile(r"(?i)present|current(?:ly)?|incumbent|now|ongoing|today|in office|active|to date|.*\b9999\b.*")
# In place of an end, these say that there was one.
_ENDED = ("?", "unknown", "not known")

_Said = tuple[NamedNode, Term, Qualifiers | None]


class RowFacts:
    def __init__(self, plan: TablePlan, source: str) -> None:
        self._plan, self._grid, self._mapping = plan, plan.grid, plan.mapping
        mapping, names = plan.mapping, plan.names
        self._identified = row_entities.identified(plan.grid, mapping, names, source)
        self._entities = [self._identified.get(row) or cell_terms.entity(name) for row, name in enumerate(names)]
        links = bool(mapping.predicate) or any(node.value.startswith("http") for node in self._entities)
        bounds = (mapping.start, mapping.end)
        self._readers = {
            one.title: ColumnReader(one, mapping.columns[one.title], links=links, is_bound=one.title in bounds)
            for one in plan.columns
        }
        self._details: dict[str, list[ColumnReader]] = defaultdict(list)
        for reader in self._readers.values():
            for title in reader.mapping.qualifies:
                self._details[title].append(reader)
            if reader.mapping.refers_to:
                codes = zip(plan.grid.columns[reader.mapping.refers_to].cells, self._entities, names, strict=True)
                reader.referred = {code: node for code, node, name in codes if name}
        silent = mapping.special() | {untitled(place) for place in range(len(plan.grid.columns))}
        self._stating = [
            reader
            for title, reader in self._readers.items()
            if title not in mapping.ignore
            and not reader.mapping.qualifies
            and (title not in silent or reader.mapping.relation or reader.mapping.identifier)
        ]
        self._inverted = guess_entity.are_inverted(names)
        self._taken = set(map(entity_names.key, names)) if mapping.other_names and not mapping.predicate else set()

    def _cell(self, title: str, row: int) -> str:
        return self._grid.columns[title].cells[row] if title else ""

    def _time(self, title: str, text: str, row: int) -> str:
        return self._readers[title].time(text, self._grid.lines[row]) if text else ""

    def _when(self, row: int) -> Qualifiers | None:
        mapping = self._mapping
        if not (mapping.start or mapping.end or mapping.at):
            return None
        start, end, at = (self._cell(title, row) for title in (mapping.start, mapping.end, mapping.at))
        if mapping.start == mapping.end:
            start, end = date_forms.span(start) or (start, end)
        if _STILL.fullmatch(end):
            end = ""
        last = self._time(mapping.end, end, row)
        unknown = bool(mapping.end) and self._grid.columns[mapping.end].written[row].lower() in _ENDED
        moment = self._time(mapping.at, at, row)
        # Without its time, a fact of the past would be taken for one of today.
        ended = unknown or bool(end and not last) or bool(at and not moment)
        found = Qualifiers(self._time(mapping.start, start, row), last, moment, ended)
        return None if found == Qualifiers() else found

    def _qualifiers(self, reader: ColumnReader, row: int, when: Qualifiers | None) -> Qualifiers | None:
        if reader.mapping.year:
            when = Qualifiers(at=reader.mapping.year)
        others = tuple(
            (detail.predicate, value)
            for detail in self._details.get(reader.column.title, ())
            for value in detail.values(detail.column.cells[row], self._grid.lines[row])
            if detail.predicate
        )
        return (when or Qualifiers())._replace(others=others) if others else when

    def _other_names(self, reader: ColumnReader, cell: str, name: str) -> Iterator[_Said]:
        """One that is another row's name is left out, since it would make the two rows one entity."""
        for alias in reader.parts(cell):
            key = entity_names.key(alias)
            if alias != name and (key not in self._taken or key == entity_names.key(name)):
                yield _ALIAS, Literal(alias), None

    def _values(self, reader: ColumnReader, cell: str, row: int, when: Qualifiers | None) -> Iterator[_Said]:
        if when and when.at and reader.column.heading.owner.means("award"):
            # "Tide Prize 1903" is the Tide Prize, in 1903.
            year = when.at[:4]
            cell = cell.removesuffix(f" {year}").removeprefix(f"{year} ")
        qualifiers = self._qualifiers(reader, row, when)
        for predicate, value in map(reader.statement, reader.values(cell, self._grid.lines[row])):
            if predicate:
                yield predicate, value, qualifiers

    def _of_entity(self, row: int) -> Iterator[_Said]:
        mapping, name, when = self._mapping, self._plan.names[row], self._when(row)
        if row in self._identified:
            yield _LABEL, Literal(name), None
        if self._inverted and name.count(", ") == 1:
            yield _ALIAS, Literal(" ".join(reversed(name.split(", ")))), None
        for title in mapping.other_names:
            yield from self._other_names(self._readers[title], self._cell(title, row), name)
        if mapping.office:
            yield _OFFICE, cell_terms.entity(mapping.office), when
        for reader in self._stating:
            if cell := reader.column.cells[row]:
                yield from self._values(reader, cell, row, when if reader.column.title in mapping.dated else None)

    def _of_statement(self, row: int) -> Iterator[_Said]:
        title, cell = self._plan.statements[row]
        if title in self._mapping.other_names:
            yield from self._other_names(self._readers[title], cell, self._plan.names[row])
        elif cell and title not in self._mapping.ignore:
            yield from self._values(self._readers[title], cell, row, self._when(row))

    def _day(self, row: int) -> str:
        """The day that the row is as of. Raises UnclearValue."""
        written = self._cell(self._mapping.as_of, row)
        day = self._readers[self._mapping.as_of].day(written) if written else ""
        if written and not day:
            raise UnclearValue("is not a date")
        return f"{day}-01-01"[:10] if day else ""

    def read(self) -> Iterator[ReadFact | Problem]:
        mapping, columns = self._mapping, self._grid.columns
        said = self._of_statement if mapping.predicate else self._of_entity
        # An entity's fixed facts stand in each of its rows, and are given once.
        several = len(set(self._entities)) < len(self._entities)
        seen: set[ReadFact] = set()
        problems = list(self._grid.problems)
        for row, line in enumerate(self._grid.lines):
            if not self._plan.names[row]:
                problems.append(Problem(line, "it has no subject"))
                continue
            if mapping.predicate and not (self._plan.statements[row][0] and columns[mapping.object].written[row]):
                problems.append(Problem(line, "it has no predicate or no object"))
                continue
            try:
                day = self._day(row)
            except UnclearValue as error:
                problems.append(Problem(line, f"“{self._cell(mapping.as_of, row)}” {error}"))
                continue
            entity, voice = self._entities[row], self._cell(mapping.source, row)
            for predicate, value, qualifiers in said(row):
                fact = ReadFact(entity, predicate, value, voice, day, qualifiers)
                if not several:
                    yield fact
                elif fact not in seen:
                    seen.add(fact)
                    yield fact
        for reader in self._readers.values():
            problems += reader.problems()
        yield from sorted(problems)
