"""Tables of facts: a row an entity, or a row a subject, a predicate and an object."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from pyoxigraph import Literal, NamedNode

from kg_verify.files import archives, tables
from kg_verify.files.tables import Row
from kg_verify.ingest.facts.read_facts import FactFile, Problem, ReadFact, Reading
from kg_verify.language import relations
from kg_verify.model import OTHERS, KgVerifyError
from kg_verify.normalise import author_text, names, quantities
from kg_verify.readers import signatures
from kg_verify.store import facts, rdf
from kg_verify.store.queries import Term
from kg_verify.store.snapshots import typed

EXTENSIONS = (".csv", ".tsv", ".tab", ".xlsx")
_TRIPLE = (
    ("subject", "s", "head", "entity"),
    ("predicate", "p", "property", "relation", "attribute"),
    ("object", "o", "value", "tail"),
)
_NAME = ("name", "entity", "label", "subject")
_ALIAS = ("alias", "aliases", "aka", "also known as", "other names", "synonym", "synonyms")
_VOICE, _DATE = ("source", "src"), ("as of", "asof")
_ABSENT = {"", "-", "–", "?", "n/a", "na", "#n/a", "null", "none", "nan", "unknown", "not available"}
_LONGEST_NAME = 120
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})")
_DOTTED_DATE = re.compile(r"\d+\.\d+\.\d{4}")
_NUMBER = re.compile(r"-?[\d. \u00a0\u202f]+(?:,\d+)?")
_COMMA_DECIMAL = re.compile(r"-?\d+(?:[. \u00a0\u202f]\d{3})*,(?:\d{1,2}|\d{4,})|-?\d{1,3}(?:\.\d{3}){2,}")


def _entity(text: str) -> NamedNode:
    if re.fullmatch(r"<?https?://[\w/.:#%~(),-]+>?", text, re.A) and not re.search(r"%(?![0-9A-Fa-f]{2})|#.*#", text):
        return NamedNode(text.strip("<>"))
    return NamedNode(facts.entity_iri(" ".join(text.replace("_", " ").split())))


def term(text: str) -> Term:
    """A number or a date is typed, a name is an entity, and anything long is text."""
    if not (value := quantities.parse(text)):
        return _entity(text) if len(text) <= _LONGEST_NAME and any(map(str.isalnum, text)) else Literal(text)
    if value.kind == "date" and not value.bound and not value.swappable:
        iso = "-".join(f"{int(part):02}" for part in value.parts)
        return typed(iso, "xsd:date" if len(value.parts) == 3 else "xsd:gYearMonth")
    plain = re.fullmatch(r"-?[1-9][\d,]*(\.\d*[1-9])?", text)
    return typed(text.replace(",", ""), "xsd:decimal" if plain[1] else "xsd:integer") if plain else Literal(text)


def _iso_dates(column: list[tuple[int, str]], name: str, heading: str) -> dict[str, str]:
    """Dates such as 03/04/2020 in ISO form. A number over 12 somewhere in the column tells the day from the month."""
    dates = [(line, match) for line, cell in column if (match := _SLASHED.fullmatch(cell))]
    day_first = any(int(match[1]) > 12 for _, match in dates)
    month_first = any(int(match[2]) > 12 for _, match in dates)
    found = {}
    for line, match in dates:
        first, second, year = match.groups()
        if day_first == month_first and int(first) != int(second):
            raise KgVerifyError(
                f"{name}:{line}: “{match[0]}” under “{heading}” may have its day or its month first."
                " Write it as YYYY-MM-DD."
            )
        month, day = (second, first) if day_first else (first, second)
        found[match[0]] = f"{year}-{month:0>2}-{day:0>2}"
    return found


def _serial_dates(cells: list[str], heading: str) -> dict[str, str]:
    """A spreadsheet's counts of days, where a column of dates has lost its format."""
    lexicon = relations.built_in()
    meant = [relation for relation, _ in lexicon.named(heading)] + lexicon.evoked(heading.lower())
    if not any(relation.range == "Date" for relation in meant):
        return {}
    return {cell: str(date(1899, 12, 30) + timedelta(int(cell))) for cell in cells if re.fullmatch(r"[1-6]\d{4}", cell)}


def _plain_numbers(cells: list[str]) -> dict[str, str]:
    """Numbers without their grouping, and with a decimal point where the column has decimal commas."""
    found = {}
    decimal_comma = any(map(_COMMA_DECIMAL.fullmatch, cells))
    for cell in cells:
        if re.fullmatch(r"\d{1,3}(?:[ '\u00a0\u202f]\d{3})+", cell):
            found[cell] = re.sub(r"\D", "", cell)
        elif decimal_comma and _NUMBER.fullmatch(cell) and not _DOTTED_DATE.fullmatch(cell):
            found[cell] = re.sub(r"[. \u00a0\u202f]", "", cell).replace(",", ".")
    return found


def _localised(column: list[tuple[int, str]], name: str, heading: str) -> dict[str, str]:
    """The standard spelling of those of a column's cells that follow a local habit."""
    cells = [cell for _, cell in column]
    return _iso_dates(column, name, heading) | _serial_dates(cells, heading) | _plain_numbers(cells)


def _values(cell: str, heading: str) -> Iterator[Term]:
    """A cell may hold several, and its heading may give their unit."""
    noun, unit = re.fullmatch(r"(?s)(.*?)(?:\s*[(\[](.*)[)\]])?", heading).groups("")  # type: ignore[union-attr]
    meant = relations.built_in().meanings(relations.noun_sense(relations.words_of(noun).split()))
    if any("ListProperty" in relation.traits for relation, _ in meant) and cell.lower() not in _ABSENT:
        parts = [
            names.display(name)
            for name in author_text.split(cell.replace("/", ";").replace("_", " "))
            if name != OTHERS
        ]
    else:
        parts = (
            [part.strip() for part in re.split(r"[;|](?= |[^\W\d])", cell)]
            if len(cell) <= 4 * _LONGEST_NAME
            else [cell]
        )
    for part in parts:
        if part.lower() not in _ABSENT:
            measured = f"{part} {unit}"
            yield Literal(measured) if unit and quantities.parse(part) and quantities.parse(measured) else term(part)


def _property(heading: str) -> NamedNode:
    if heading.startswith(("http://", "https://", "<http")):
        return _entity(heading)
    return NamedNode(facts.property_iri(re.sub(r"\s*[(\[].*[)\]]$", "", heading)))


def _is_triples(rows: list[Row]) -> bool:
    """Whether three columns have no header: the first row's middle cell is a predicate like the others'."""
    middles = [cells[1] for _, cells in rows[:5000] if len(cells) == 3]
    if len(rows[0][1]) != 3 or not middles:
        return False
    known = sum(bool(relations.built_in().named(middle)) for middle in middles[1:50])
    return Counter(middles)[middles[0]] > 1 or known > len(middles[1:50]) / 2


def _column(header: list[str], wanted: tuple[str, ...]) -> int | None:
    return next(
        (at for name in wanted for at, heading in enumerate(header) if relations.words_of(heading) == name), None
    )


class _Table:
    def __init__(self, rows: list[Row], name: str, scope: str) -> None:
        self._name, self._scope = name, scope
        headed = not _is_triples(rows)
        self._header, self._rows = (rows[0][1], rows[1:]) if headed else (["subject", "predicate", "object"], rows)
        places = [_column(self._header, wanted) for wanted in _TRIPLE]
        self._triple = [at for at in places if at is not None] if None not in places else []
        self._voice, self._date, self._id = (
            _column(self._header, wanted) for wanted in (_VOICE, _DATE, ("id", "iri", "uri"))
        )
        self._spelling: dict[str, dict[str, str]] = {}

    def _cell(self, cells: list[str], at: int | None) -> str:
        return cells[at] if at is not None and at < len(cells) else ""

    def _said(self, cells: list[str]) -> Iterator[tuple[str, str]]:
        """(heading, cell) for each of a row's statements."""
        if self._triple:
            yield self._cell(cells, self._triple[1]), self._cell(cells, self._triple[2])
            return
        special = (self._subject, self._voice, self._date, self._id)
        yield from (
            (heading, self._cell(cells, at)) for at, heading in enumerate(self._header) if at not in special and heading
        )

    @property
    def _subject(self) -> int:
        if self._triple:
            return self._triple[0]
        named = _column(self._header, _NAME)
        rest = (
            at
            for at, heading in enumerate(self._header)
            if at not in (self._voice, self._date) and not re.search(r"(?i)(?:^|[ _])id$|^#?$", heading)
        )
        return next(rest, 0) if named is None else named

    def _row(self, cells: list[str]) -> Iterator[ReadFact]:
        name, identifier = (
            self._cell(cells, self._subject),
            "" if self._triple or self._id == self._subject else self._cell(cells, self._id),
        )
        written = self._cell(cells, self._date)
        when = quantities.parse(self._spelling["as of"].get(written, written))
        day = "-".join(f"{int(part):02}" for part in (*when.parts, 1, 1)[:3]) if when and when.dated else ""
        if written and not day:
            raise ValueError(f"“{written}” is not a date")
        subject = (
            NamedNode(rdf.iri("row", self._scope, identifier))
            if identifier and "://" not in identifier
            else _entity(identifier or name)
        )
        voice = self._cell(cells, self._voice)
        if identifier:
            yield ReadFact(subject, NamedNode(rdf.expand("rdfs:label")), Literal(name), voice, day)
        for heading, cell in self._said(cells):
            if relations.words_of(heading) in _ALIAS:
                aliases = (alias.strip() for alias in re.split(r"[;|]", cell) if alias.strip().lower() not in _ABSENT)
                yield from (
                    ReadFact(subject, NamedNode(rdf.expand("skos:altLabel")), Literal(alias), voice, day)
                    for alias in aliases
                )
            elif relations.words_of(heading):
                spelt = self._spelling.get(heading, {}).get(cell, cell)
                yield from (
                    ReadFact(subject, _property(heading), value, voice, day) for value in _values(spelt, heading)
                )

    def cells(self) -> Iterator[ReadFact | Problem]:
        columns: dict[str, list[tuple[int, str]]] = {
            "as of": [(line, self._cell(cells, self._date)) for line, cells in self._rows]
        }
        for line, cells in self._rows if not self._triple else ():
            for heading, cell in self._said(cells):
                columns.setdefault(heading, []).append((line, cell))
        self._spelling = {heading: _localised(column, self._name, heading) for heading, column in columns.items()}
        for line, cells in self._rows:
            if any(cells[len(self._header) :]):
                yield Problem(line, f"it has {len(cells)} cells under {len(self._header)} columns")
            elif not self._cell(cells, self._subject) or (
                self._triple and not all(self._cell(cells, at) for at in self._triple)
            ):
                yield Problem(
                    line,
                    "it has no subject" if not self._cell(cells, self._subject) else "it has no predicate or no object",
                )
            elif cells != self._header:
                try:
                    yield from list(self._row(cells))
                except ValueError as error:
                    yield Problem(line, str(error))


def read(given: FactFile) -> Reading:
    file, scope = given.whole(), given.source
    if signatures.is_office(file.data):
        with archives.office(file.data, file.name):
            sheets = list(filter(None, map(tables.from_sheet, tables.sheets(file.data, file.name).values())))
    else:
        sheets = [list(tables.from_text(file.text, file.name))]
    if not any(sheets):
        raise KgVerifyError(f"{file.name}: the table has no two columns.")
    for rows in sheets:
        yield from _Table([(line, cells) for line, cells in rows if any(cells)], file.name, scope).cells()
    given.guessed_encoding = file.guessed_encoding
