"""Cells that hold several values, and whether a column's commas part values or belong to one."""

import re

from kg_verify.ingest.facts.tabular import no_values
from kg_verify.ingest.facts.tabular.cell_terms import LONGEST_NAME
from kg_verify.ingest.facts.tabular.grid import ITEM_BREAK, MOSTLY, GridColumn
from kg_verify.language import word_forms
from kg_verify.model import OTHERS
from kg_verify.normalise import author_text, entity_names, names

# Stands for ";" and "|", which part values in any column that is not prose.
USUAL = ";"
_USUAL = re.compile(r"[;|](?= |[^\W\d])")
_LONGEST_LIST = 4 * LONGEST_NAME
_TIGHT_COMMA = re.compile(r",(?=[^\s\d])")
# A comma outside brackets, and not before the end of a name such as "Acme, Inc."
_COMMA = re.compile(
    r"(?i),(?![^()]{0,200}\))(?! ?(?:jr|sr|ii|iii|inc|ltd|llc|plc|co|ph\.?d|née|the)\b\.?(?:,| and |$))"
)
_LISTED_NUMBERS = re.compile(r"\d+(?:, \d+)+")
_QUOTED = r"""'([^']*)'|"([^"]*)\""""
# As a program prints a list: ['a', 'b']
_PRINTED = re.compile(rf"\[(?:(?:{_QUOTED})(?:, ?)?)*\]")
_PLACE_WORDS = {"address", "location", "place", "city", "town", "hometown", "birthplace", "venue", "headquarters"}
_MOST_WORDS_IN_ITEM = 5
_MOST_LOOKED_AT = 400
# In a list, an item may come first or later. This share of a column's lists must have such an item.
_REORDERED = 0.25


def _by_commas(cell: str) -> list[str]:
    *first, last = (part.strip() for part in _COMMA.split(cell))
    # "A, B and C" ends in two items, but "A, Trinidad and Tobago" in one.
    whole = not first or entity_names.region(last)
    return [part for part in (*first, *([last] if whole else re.split(r"(?:^| )and ", last, maxsplit=1))) if part]


def _is_full_name(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper() and not entity_names.region(text)


def _is_plural(column: GridColumn) -> bool:
    return word_forms.singular(column.heading.last) != column.heading.last


def _names_places(column: GridColumn) -> bool:
    return not _PLACE_WORDS.isdisjoint(column.heading.words)


def _are_inverted_names(lists: list[list[str]], column: GridColumn) -> bool:
    """Whether nearly every cell is two capitalised parts, as "Doe, Jane" is."""
    pairs = sum(len(parts) == 2 and all(part[:1].isupper() and not part.isupper() for part in parts) for parts in lists)
    of_people = column.heading.means("creator", "leader", "cast", "name") or not column.heading.relations
    return of_people and pairs >= MOSTLY * min(len(column.values), _MOST_LOOKED_AT)


def _are_lists(lists: list[list[str]], column: GridColumn) -> bool:
    """Whether cells with ", " are lists, unlike "Paris, France", "Doe, Jane" and sentences."""
    heading, items = column.heading, [item for parts in lists for item in parts]
    if sum(item.count(" ") < _MOST_WORDS_IN_ITEM for item in items) < MOSTLY * len(items):
        return False
    levels = {region.level if region else "" for region in map(entity_names.region, items)}
    if len(levels) == 1 and "" not in levels:
        return True
    plural = _is_plural(column)
    if _names_places(column) or (heading.means("location", "origin", "name") and not plural):
        return False
    placed = [entity_names.region(parts[-1]) and not entity_names.region(parts[0]) for parts in lists]
    if sum(map(bool, placed)) > len(lists) / 2:
        return False
    if _are_inverted_names(lists, column) and sum(map(_is_full_name, items)) < MOSTLY * len(items):
        return False
    reordered = {parts[0] for parts in lists} & {item for parts in lists for item in parts[1:]}
    if sum(not reordered.isdisjoint(parts) for parts in lists) >= _REORDERED * len(lists) and len(lists) > 1:
        return True
    if sum(map(_is_full_name, items)) >= MOSTLY * len(items):
        return plural or bool(heading.relations)
    return plural or heading.means("genre", "language", "ingredient")


def separator(column: GridColumn) -> str:
    """What parts the values in a column's cells."""
    if any(ITEM_BREAK in value for value in column.values) or column.holds_addresses:
        return USUAL
    several = [value for value in column.sample if not value.isdecimal()]
    if several and all(map(_LISTED_NUMBERS.fullmatch, several)):
        return ", "
    with_commas = [value for value in column.values if "," in value and any(map(str.isalpha, value))][:_MOST_LOOKED_AT]
    tight = sum(bool(_TIGHT_COMMA.search(value)) for value in with_commas)
    lists = [parts for parts in map(_by_commas, with_commas) if len(parts) > 1]
    if lists and tight > len(with_commas) / 2:
        return USUAL if _names_places(column) or _are_inverted_names(lists, column) else ","
    slashed = [value.split("/") for value in column.sample if "/" in value]
    if slashed and not lists and all(entity_names.region(part) for parts in slashed for part in parts):
        return "/"
    usual = sum(bool(_USUAL.search(value)) for value in column.sample)
    if len(lists) > usual and not (column.holds_times or lists_authors(column)) and _are_lists(lists, column):
        return ", "
    sentences = column.holds_prose and column.share(lambda value: value.rstrip('"”').endswith(".") or ", " in value)
    return "" if sentences > 1 / 2 and usual < len(column.sample) / 2 and not lists_authors(column) else USUAL


def lists_authors(column: GridColumn) -> bool:
    return any("ListProperty" in relation.traits for relation in column.heading.relations)


def _parts(cell: str, mark: str, authors: bool) -> list[str]:
    if ITEM_BREAK in cell:
        return cell.split(ITEM_BREAK)
    if mark and _PRINTED.fullmatch(cell):
        return [single or double for single, double in re.findall(_QUOTED, cell)]
    if mark == USUAL and authors:
        people = author_text.split(cell.replace("/", ";").replace("_", " "))
        return [names.display(name) for name in people if name != OTHERS]
    if mark == USUAL:
        return _USUAL.split(cell) if len(cell) <= _LONGEST_LIST else [cell]
    if mark == ", ":
        return _by_commas(cell)
    if mark == ",":
        # Beside commas without a space, one with a space is part of a name.
        return re.split(r",(?! )", cell)
    return cell.split(mark) if mark else [cell]


def split(cell: str, mark: str, *, authors: bool = False) -> list[str]:
    parts = [part.strip() for part in _parts(cell, mark, authors)]
    if parts == [cell]:
        return parts
    return [part for part in parts if part == "NA" or not no_values.is_marker(part)]
