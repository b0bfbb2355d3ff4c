"""Guesses which columns give the time of a row's facts, and which facts those are."""

import re
from collections import defaultdict

from kg_verify.ingest.facts.tabular import date_forms
from kg_verify.ingest.facts.tabular.grid import MOSTLY, Grid, GridColumn
from kg_verify.ingest.facts.tabular.guess_namesakes import differs, repeated
from kg_verify.ingest.facts.tabular.headings import DATE_WORDS, Heading
from kg_verify.ingest.facts.tabular.table_mapping import ColumnMapping, TableMapping
from kg_verify.language import word_forms

_START = {"start", "started", "starting", "begin", "began", "beginning", "from", "since"}
_END = {"end", "ended", "ending", "to", "until", "till", "through", "finish", "stop"}
# These are said of the entity, so they are also facts of their own.
_ENTERED = re.compile(r"(?:took|assumed|entered) office|inaugurat(?:ed|ion)|appointed|joined|hired|accession")
_LEFT = re.compile(r"left(?: office)?|resigned|departed")
_PERIOD = {
    "term",
    "tenure",
    "reign",
    "office",
    "period",
    "valid",
    "effective",
    "service",
    "served",
    "contract",
    "years",
}
_FILLERS = DATE_WORDS | {"time", "of", "in", "on", "at"}
_GLUED = re.compile(r"^(term|date|year|valid|)(start|begin|from|end|to)(date|year|time|)$")
# One is with these for a time.
_BODIES = {"company", "organisation", "organization", "institution", "firm", "department", "committee", "board"}
_OF_PROJECTS = ("leader", "lead", "manager", "director", "head")
# The finest first.
_POINTS = ("point in time", "date", "datetime", "timestamp", "day", "time", "month", "period", "year", "yr", "season")
_WORKS = {"title", "film", "movie", "book", "album", "song", "track", "game", "novel", "show", "paper"}
# Two words with this many first letters in common are taken for one: "president" and "presidency".
_STEM = 6
# A table is one of events if this share of its entities have rows at several times.
_RECURRING = 0.2
# A column of no known relation changes if it does for over this share of them. Fewer are slips, or namesakes.
_DIFFERING = 0.03
# Titles also repeat because works share them, so a table of works needs this many rows to a title.
_ROWS_TO_A_WORK = 3


def _is_fixed(column: GridColumn) -> bool:
    """Whether it says what holds once and for all, or identifies the entity."""
    heading = column.heading
    of_life = {"birth", "born", "death", "died", "gender"}.intersection(heading.words)
    return heading.is_fixed_date or heading.is_id or bool(of_life)


def _changes(column: GridColumn) -> bool:
    return any("ChangingProperty" in relation.traits for relation in column.heading.relations)


def _is_office(column: GridColumn) -> bool:
    return column.heading.means("office", "occupation") or column.heading.last in ("role", "job title")


def _is_head(column: GridColumn) -> bool:
    """Whether it names who heads a lasting body, as "ceo" does. A project too has a leader or a manager."""
    return column.heading.means("leader") and column.heading.last not in _OF_PROJECTS


class _Times:
    def __init__(self, grid: Grid, mapping: TableMapping, row_names: list[str]) -> None:
        self._grid, self._mapping, self._names = grid, mapping, row_names
        self._given = mapping
        self._subject = grid.columns[mapping.subject[0]].heading
        ids = grid.columns[mapping.id].cells if mapping.id else row_names
        self._groups, self._entities = repeated(ids), len(set(ids))

    def _free(self) -> list[GridColumn]:
        special = self._mapping.special()
        return [column for column in self._grid.columns.values() if column.title not in special and column.values]

    def _sharing(self, words: set[str]) -> list[GridColumn]:
        """The columns of names whose headings have one of these words."""
        stems = {word[:_STEM] for word in words}
        named = (column for column in self._grid.columns.values() if column.holds_names)
        return [column for column in named if stems & {word[:_STEM] for word in column.heading.words}]

    def _bound(self, words: set[str], verb: re.Pattern[str]) -> str:
        for column in self._free():
            said = set(_GLUED.sub(r"\1 \2 \3", column.heading.last).split()) - _FILLERS
            rest = said - words - _PERIOD
            plain = said & words and (not rest or self._sharing(rest))
            as_verb = verb.fullmatch(" ".join(word for word in column.heading.words if word in said))
            if not (plain or as_verb):
                continue
            # A column of ends may hold nothing but "present".
            if column.reads_as_times(counts_days=True) or (words is _END and len(column.values) == 1):
                return column.title
        return ""

    def _span(self) -> str:
        for column in self._free():
            words = set(column.heading.words) - _FILLERS
            if words and words <= _PERIOD | {"dates"} and column.share(date_forms.span) >= MOSTLY:
                return column.title
        return ""

    def _point(self) -> str:
        timed = [column for column in self._free() if column.holds_times and not column.heading.is_fixed_date]
        for name in _POINTS:
            for column in timed:
                words = column.heading.last.split()
                of_award = name in words and any(word.startswith(("award", "prize", "ceremony")) for word in words)
                if column.heading.last == name or of_award:
                    return column.title
        return ""

    def _varies(self, column: GridColumn) -> bool:
        changed = sum(differs(column, rows) for rows in self._groups)
        return changed > (0 if column.heading.relations else _DIFFERING * len(self._groups))

    def _varying(self) -> list[GridColumn]:
        """The columns that differ between one entity's rows."""
        free = [column for column in self._free() if not _is_fixed(column)]
        varying = list(filter(self._varies, free))
        # Where "employer_name" does, "employer_city" does too.
        owners = {column.heading.owner.text for column in varying if column.heading.words[-1] == "name"}
        return [column for column in free if column in varying or column.heading.words[0] in owners]

    def _keep_as_facts(self, *titles: str) -> None:
        for title in filter(None, titles):
            self._set(title, relation=title)

    def _set(self, title: str, **guessed: object) -> None:
        columns = self._mapping.columns
        column = columns.get(title, ColumnMapping()).over(**guessed)
        self._mapping = self._mapping.model_copy(update={"columns": columns | {title: column}})

    def _office(self) -> str:
        """The office that the subject's heading names, or else the end of the table's own name."""
        words = Heading(self._grid.topic).words
        endings = [" ".join(words[-2:]), " ".join(words[-1:])]
        names = [self._subject.owner.text, *endings * (not self._subject.owner.words)]
        for name in map(word_forms.singular, names):
            heading = Heading(name)
            if heading.means("leader", "vice-president") and not any(
                column.heading.relations == heading.relations or _is_office(column) for column in self._free()
            ):
                return name.upper() if name == "ceo" else name.title()
        return ""

    def _leads_a_project(self, column: GridColumn) -> bool:
        """Whether it names a leader who stands apart from the row's times, which are then the entity's own."""
        if self._groups or self._given.start or column.heading.last not in _OF_PROJECTS or not self._mapping.start:
            return False
        titles = list(self._grid.columns)
        before = titles.index(self._mapping.start) - titles.index(column.title)
        return before > 1 and Heading(self._mapping.start).text in ("start", "start date")

    def _keep_bounds(self, held: list[GridColumn]) -> None:
        """Where each entity has one row, they may as well be its own start and end, as a project's are."""
        titles = [self._mapping.start, self._mapping.end]
        # A CEO's start date would be taken for the day on which the company started.
        if not (any(map(_is_head, held)) and any(Heading(title).means("start-date") for title in titles)):
            self._keep_as_facts(*titles)

    def _held_for_a_term(self) -> list[GridColumn]:
        mapping = self._mapping
        bounds = [self._grid.columns[title].heading for title in (mapping.start, mapping.end) if title]
        free = [column for column in self._free() if column.holds_names and not _is_fixed(column)]
        said = {word for heading in bounds for word in heading.words} - _START - _END - _FILLERS - _PERIOD
        if named := [column for column in self._sharing(said) if column in free]:
            return named
        self._mapping = mapping.over(office=self._office())
        held = [column for column in free if _is_office(column) or _changes(column)]
        held = [column for column in held if not self._leads_a_project(column)]
        if not self._mapping.office:
            held += [column for column in free if column.heading.means("membership", "spouse", "education")]
        if self._mapping.office or any(map(_is_office, held)):
            # Nobody joins a party on taking office. It is dated only if it varies between someone's terms.
            held = [column for column in held if not column.heading.means("party")]
        self._keep_as_facts(*(one.whole for one in bounds if _ENTERED.search(one.text) or _LEFT.search(one.text)))
        if not (self._groups or self._given.start or self._given.end):
            self._keep_bounds(held)
        if held or self._mapping.office:
            # Where an office is held is part of the office.
            unknown = [column for column in free if not column.heading.relations and not self._mapping.office]
            return held + self._varying() + unknown * any(map(_is_office, held))
        return self._varying() + [column for column in free if _BODIES.intersection(column.heading.words)]

    def _recurs(self, time: GridColumn) -> bool:
        if _WORKS.intersection(self._subject.words):
            return len(self._names) >= _ROWS_TO_A_WORK * self._entities
        return sum(differs(time, rows) for rows in self._groups) >= _RECURRING * self._entities

    def _held_at_a_point(self) -> list[GridColumn]:
        time = self._grid.columns[self._mapping.at]
        free = [column for column in self._free() if not _is_fixed(column)]
        awards = [column for column in free if column.heading.owner.means("award") and column.holds_names]
        if awards and not _WORKS.intersection(self._subject.words):
            award = awards[0]
            for column in free:
                detail = column.heading.means("type") or column.heading.last in ("motivation", "citation", "share")
                unasked = column.heading.means("occupation", "office")
                if column is not award and not unasked and (detail or award.heading.words[0] in column.heading.words):
                    self._set(column.title, qualifies=[award.title])
            return [award, *self._varying()]
        if self._recurs(time):
            measured = [column for column in free if column.holds_numbers and _changes(column)]
            self._add_dimensions(time)
            return self._varying() + measured + list(filter(_changes, free))
        self._keep_as_facts(time.title)
        return [] if _WORKS.intersection(self._subject.words) else list(filter(_changes, free))

    def _add_dimensions(self, time: GridColumn) -> None:
        """Where a country has a row for each year and sex, the sex says what the numbers are of."""
        rows = defaultdict(list)
        for row, pair in enumerate(zip(self._names, time.cells, strict=True)):
            rows[pair].append(row)
        if len(rows) > len(self._names) / 2:
            return
        varying = [one for one in self._varying() if any(differs(one, group) for group in rows.values())]
        numbers = [column.title for column in varying if column.holds_numbers]
        for column in varying:
            if numbers and not column.holds_numbers:
                self._set(column.title, qualifies=numbers)

    def guess(self) -> TableMapping:
        given, span = self._given, self._span()
        start = self._bound(_START, _ENTERED) or span
        end = self._bound(_END, _LEFT) or span
        if end and not (start or given.start or self._grid.columns[end].holds_times):
            end = ""
        if start and not (end or given.end) and self._recurs(self._grid.columns[start]):
            # Terms that follow one another have ended, though the table does not say when.
            given = given.over(at=start)
            start = ""
        self._mapping = given.over(start=start, end=end)
        is_term = self._mapping.start or self._mapping.end
        if not is_term:
            self._mapping = self._mapping.over(at=self._point())
        if self._given.predicate or not (is_term or self._mapping.at):
            return self._mapping
        held = self._held_for_a_term() if is_term else self._held_at_a_point()
        chosen = self._given.start or self._given.end or self._given.at
        if chosen and not (held or self._mapping.office):
            held = [column for column in self._free() if not _is_fixed(column)]
        details = {title for title, column in self._mapping.columns.items() if column.qualifies}
        dated = [column.title for column in self._free() if column in held and column.title not in details]
        mapping = self._mapping.over(dated=dated)
        return mapping if mapping.dated or mapping.office else self._given


def times(grid: Grid, mapping: TableMapping, row_names: list[str]) -> TableMapping:
    """Adds `start`, `end` or `at`, with the columns that they date. Times that date nothing are plain facts."""
    return _Times(grid, mapping, row_names).guess()
