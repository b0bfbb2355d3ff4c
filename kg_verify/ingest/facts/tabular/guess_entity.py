"""Guesses which columns say what a row is about: its name, its id, its other names, and where it comes from."""

import re

from kg_verify.ingest.facts.tabular import cell_terms, guess_subject
from kg_verify.ingest.facts.tabular.grid import ITEM_BREAK, MOSTLY, Grid, GridColumn, untitled
from kg_verify.ingest.facts.tabular.headings import Heading
from kg_verify.ingest.facts.tabular.table_mapping import TableMapping
from kg_verify.normalise import entity_names

TRIPLE = (
    ("subject", "s", "head", "entity"),
    ("predicate", "p", "property", "relation", "attribute"),
    ("object", "o", "value", "tail"),
)
NAME = ("name", "entity", "label", "subject")
_SOURCE = ("source", "src")
_OTHER_NAMES = re.compile(
    r"alias(?:es)?|aka|also known as|synonyms?|(?:other|alt|alternate|alternative) ?(?:name|spelling|label|title)s?"
)
# These stay facts too.
_FORMAL_NAMES = ("full-name", "former-name")
_GIVEN_NAME = re.compile(r"(?:first|given|fore) ?names?|name (?:first|given)")
_MIDDLE_NAME = re.compile(r"middle ?(?:name|initial)s?|name middle")
_FAMILY_NAME = re.compile(r"(?:last|family|sur) ?name|name (?:last|family)")
# A column with more rows than this to each value sorts the rows into kinds.
_ROWS_TO_A_KIND = 5
_MOST_LOOKED_AT = 400
_MOST_WORDS = 4


def titled(grid: Grid, wanted: tuple[str, ...]) -> str:
    """The column with the first of these headings that any has."""
    found = (column for name in wanted for column in grid.columns.values() if column.heading.text == name)
    return next((column.title for column in found), "")


def split_name(titles: list[str]) -> list[str]:
    """The columns of a person's name, if it is in parts."""
    headings = {title: Heading(title) for title in titles}
    # Of the objects within a row, only a "person" is taken for what the row is about.
    said = {title: heading.text.removeprefix("person ") for title, heading in headings.items()}
    given, middle, family = (
        [title for title in titles if part.fullmatch(said[title])] for part in (_GIVEN_NAME, _MIDDLE_NAME, _FAMILY_NAME)
    )
    return [given[0], *middle[:1], family[0]] if given and family else []


def _may_name(column: GridColumn) -> bool:
    if column.heading.is_id or lists_names(column) or column.filled < len(column.cells) / 2:
        return False
    return column.holds_names or (column.heading.is_own_name and not column.holds_numbers)


def _subject(grid: Grid, taken: set[str]) -> list[str]:
    free = [column for column in grid.columns.values() if column.title not in taken and column.values]
    named = next((column for column in free if column.title == titled(grid, NAME)), None)
    if named and named.heading.text in ("name", "entity"):
        return [named.title]
    candidates = list(filter(_may_name, free))
    if len(grid.lines) > _ROWS_TO_A_KIND:
        # What is the same in every row is the entity only if nothing else could be.
        candidates = [column for column in candidates if len(column.values) > 1] or candidates
    if split := split_name([column.title for column in free]):
        # Beside a person's names, "title" is Dr or Ms.
        whole = [one.title for one in candidates if one.heading.is_own_name and "name" in one.heading.text]
        return whole[:1] or split
    unnumbered = [column for column in free if not (column.heading.is_id or column.title == untitled(0))]
    first = next(iter(unnumbered or free or grid.columns.values()))
    if not candidates or (
        first.share(cell_terms.is_iri) >= MOSTLY and not any(map(guess_subject.says_name, candidates))
    ):
        ids = [column for column in grid.columns.values() if column.heading.is_id and column.holds_names]
        return [(ids or [first])[0].title]
    best = guess_subject.choose(grid, candidates, first)
    # Where each row has its source, many rows are about one entity.
    if len(best.values) * _ROWS_TO_A_KIND < best.filled and not (
        guess_subject.says_name(best) or titled(grid, _SOURCE)
    ):
        # Rows of measurements, each with its own day or id, are not about the kinds that they fall into.
        leading = next(iter(grid.columns.values()))
        holds_days = leading.holds_times and not leading.heading.is_id
        if len(leading.values) == len(grid.lines) and (holds_days or leading.holds_names):
            return [leading.title]
    return [best.title]


def lists_names(column: GridColumn) -> bool:
    return bool(_OTHER_NAMES.fullmatch(column.heading.text))


def is_formal_name(heading: Heading) -> bool:
    return heading.means(*_FORMAL_NAMES)


def _tells_apart(grid: Grid, title: str, mapping: TableMapping) -> bool:
    """Whether a column has about as many values as their rows have names. One called "ID" may hold kinds of id."""
    if not title:
        return False
    column = grid.columns[title]
    named = {name for name, cell in zip(names(grid, mapping), column.cells, strict=True) if cell}
    return len(column.values) >= MOSTLY * len(named)


def roles(grid: Grid, given: TableMapping) -> TableMapping:
    """Adds the columns that name a row's entity, and those that say where and when the row is from."""
    # In a list of links, the source is where a link starts.
    links = titled(grid, ("target", "destination", "dest", "dst")) and not titled(grid, NAME)
    origin = {"source": "" if links else titled(grid, _SOURCE), "as_of": titled(grid, ("as of", "asof"))}
    mapping = given.over(**{key: title for key, title in origin.items() if title not in given.titles()})
    subject, predicate, value = (titled(grid, wanted) for wanted in TRIPLE)
    if subject and predicate and value:
        mapping = mapping.over(predicate=predicate, object=value)
    if mapping.predicate:
        return mapping.over(subject=[subject or next(iter(grid.columns))])
    mapping = mapping.over(subject=_subject(grid, mapping.special()))
    free = [column for column in grid.columns.values() if column.title not in mapping.special()]
    identifier = titled(grid, ("id", "iri", "uri"))
    if identifier in mapping.special() or not _tells_apart(grid, identifier, mapping):
        identifier = ""
    other_names = [column.title for column in free if lists_names(column) or is_formal_name(column.heading)]
    first = next(iter(grid.columns.values()))
    # A table that begins with codes is also asked about by them.
    if first in free and first.heading.is_code and first.holds_names and len(first.values) == len(grid.lines):
        other_names.append(first.title)
    return mapping.over(id=identifier, other_names=other_names)


def names(grid: Grid, mapping: TableMapping) -> list[str]:
    """Each row's name. A film may be called "Unknown", so a capitalised word that stands once is a name."""
    parts = []
    for column in (grid.columns[title] for title in mapping.subject):
        blanked = set(column.written) - set(column.cells)
        kept = {cell for cell in blanked if cell.isalpha() and cell.istitle() and column.written.count(cell) == 1}
        parts.append(["" if cell in blanked and cell not in kept else cell for cell in column.written])
    return [" ".join(filter(None, row)).replace(ITEM_BREAK, ", ") for row in zip(*parts, strict=True)]


def are_inverted(row_names: list[str]) -> bool:
    """Whether they are people's names in the form "Doe, Jane", and not places' such as "Salem, Oregon"."""
    ends = [name.partition(", ")[2] * (name.count(" ") < _MOST_WORDS) for name in row_names[:_MOST_LOOKED_AT]]
    given = [end for end in ends if end[:1].isupper() and not end.isupper() and not entity_names.region(end)]
    return len(given) >= MOSTLY * len(ends)
