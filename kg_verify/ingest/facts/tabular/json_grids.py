"""Finds the tables in JSON. A nested object's keys become columns, and a nested list of objects a table of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kg_verify.ingest.facts.tabular import guess_entity
from kg_verify.ingest.facts.tabular.grid import ITEM_BREAK, Grid, columns_of
from kg_verify.ingest.facts.tabular.headings import Heading
from kg_verify.ingest.facts.tabular.json_values import JsonObject
from kg_verify.model import KgVerifyError

MAX_CELLS = 50_000_000
# These only wrap a row's own keys, as in GeoJSON and JSON:API.
_WRAPPERS = ("properties", "attributes", "fields")
# Beside "value", these say what kind of value it is.
_OF_A_VALUE = {"value", "unit", "units", "type", "datatype", "xml:lang", "language"}
_HEADERS, _ROWS = ("columns", "fields", "header", "headers"), ("data", "rows", "values")
# Objects are maps, whose keys are data, if they have so many keys in all, and each has under this share of them.
_MANY_KEYS, _FEW_OF_THEM = 8, 0.2
_LEAST_PAIRS = 3
_OF_A_TIE = ("type", "office", "occupation", "membership", "education")
_ABOUT_THE_FILE = ("meta", "metadata", "crs")


class _JsonRow(NamedTuple):
    line: int
    values: dict[str, Any]


def _text(value: Any) -> str:
    """A plain value, or a list of them, as a cell."""
    if isinstance(value, list):
        return ITEM_BREAK.join(filter(None, (_text(item) for item in value if not isinstance(item, list))))
    if isinstance(value, dict):
        return (
            f"{_text(value['value'])} {_text(value.get('unit') or value.get('units'))}".strip()
            if _is_value(value)
            else ""
        )
    if isinstance(value, bool):
        return str(value).lower()
    # A lone half of a surrogate pair cannot be stored.
    return (value or "").strip().encode(errors="replace").decode()


def _is_value(value: dict[str, Any]) -> bool:
    return "value" in value and value.keys() <= _OF_A_VALUE and not isinstance(value["value"], dict)


def _is_object(value: Any) -> bool:
    return isinstance(value, dict) and not _is_value(value)


def _name_keys(keys: list[str]) -> list[str]:
    """Those that hold an object's own name."""
    named = sorted((key for key in keys if Heading(key).is_own_name), key=lambda key: "name" not in key.lower())
    return named[:1] or guess_entity.split_name(keys)


def _keys(objects: list[dict[str, Any]]) -> list[str]:
    return list({key: None for one in objects for key in one})


def _rows(objects: list[Any]) -> list[_JsonRow]:
    return [_JsonRow(one.line, one) for one in objects if isinstance(one, JsonObject)]


def _keyed_rows(value: dict[str, Any]) -> list[_JsonRow]:
    return [_JsonRow(one.line, {"key": key, **one}) for key, one in value.items() if isinstance(one, JsonObject)]


def _entries(value: Any) -> dict[str, Any]:
    """A list such as [{"Ulm": {…}}, {"Porto": {…}}] as one object. Empty for anything else."""
    if not isinstance(value, list) or not all(isinstance(one, dict) and len(one) == 1 for one in value):
        return {}
    found = {key: inner for one in value for key, inner in one.items() if _is_object(inner) or _lists_objects(inner)}
    return found if len(found) == len(value) and not any(key.islower() for key in found) else {}


def _is_keyed(value: dict[str, Any]) -> bool:
    """Whether its keys are the names of objects that are alike."""
    objects = [one for one in value.values() if isinstance(one, dict)]
    if len(objects) < max(2, 0.8 * len(value)):
        return False
    counts = Counter(key for one in objects for key in one)
    return max(counts.values(), default=0) > max(1, len(objects) / 2)


@lru_cache(1024)
def _within(path: str, key: str) -> str:
    """A nested key's heading. "awards.prize" is just the prize."""
    same = set(Heading(path).relations) & set(Heading(key).relations)
    return key if same or not path else f"{path}.{key}"


@lru_cache(1024)
def _is_relation(key: str) -> bool:
    return key not in _WRAPPERS and bool(Heading(key).relations)


@lru_cache(1024)
def _is_lasting(key: str) -> bool:
    """Whether a key tells of a nested object itself. A role or a start tells of its tie to the row."""
    heading = Heading(key)
    return (_is_relation(key) or heading.is_fixed_date) and not (heading.dates_a_row or heading.means(*_OF_A_TIE))


class JsonGrids:
    def __init__(self, file: str) -> None:
        self._file = file
        # The paths of lists of lists, such as a shape's coordinates.
        self.passed_over: list[str] = []

    def _flatten(self, path: str, values: list[Any], cells: dict[str, list[str]], lists: dict[str, list[Any]]) -> None:
        """Adds the columns of one key, which has a value in each row. Lists of objects are put aside."""
        objects = list(filter(_is_object, values))
        keys = _keys(objects)
        if path and len(keys) >= _MANY_KEYS and sum(map(len, objects)) < _FEW_OF_THEM * len(keys) * len(objects):
            values = [list(value.values()) if isinstance(value, dict) else value for value in values]
            keys = []
        if (len(cells) + len(keys)) * len(values) > MAX_CELLS:
            raise KgVerifyError(f"{self._file}: as a table it would have over {MAX_CELLS:,} cells. Split the file.")
        items = [item for value in values if isinstance(value, list) for item in value]
        if any(map(_is_object, items)):
            lists[path] = values
        elif any(isinstance(item, list) for item in items):
            self.passed_over.append(path)
        if path and any(texts := list(map(_text, values))):
            cells[path] = texts
        for key in keys:
            inner = [value.get(key) if isinstance(value, dict) else None for value in values]
            title = _text(key) or "_"
            step = f"{path}.{title}" if path and path not in _WRAPPERS else title
            # The name of a country's capital is its capital.
            is_name = key == "name" and path and path not in cells and path not in _WRAPPERS
            self._flatten(path if is_name else step, inner, cells, lists)

    def _table(self, name: str, rows: list[_JsonRow]) -> Iterator[Grid]:
        cells: dict[str, list[str]] = {}
        lists: dict[str, list[Any]] = {}
        self._flatten("", [row.values for row in rows], cells, lists)
        own = _name_keys(list(cells)) or [key for key in ("key",) if key in cells]
        plain, nested, handed_down = dict(cells), list[Grid](), False
        for path, values in lists.items():
            children = [_rows(value) if isinstance(value, list) else [] for value in values]
            theirs = _name_keys(_keys([child.values for each in children for child in each]))
            if theirs and own:
                named = (
                    [" ".join(_text(one.values.get(key)) for key in theirs).strip() for one in each]
                    for each in children
                )
                earlier = cells.get(path, [""] * len(rows))
                cells[path] = [_text([cell, *names]) for cell, names in zip(earlier, named, strict=True)]
            # Objects without names tell of their parent, and a parent without a name tells of its objects.
            inherited = [] if theirs and own else own or list(plain)
            handed_down |= not own
            prefix = "" if theirs or not own else path
            below = [
                _JsonRow(
                    child.line,
                    {key: plain[key][place] for key in inherited}
                    | {_within(prefix, key): value for key, value in child.values.items()},
                )
                for place, each in enumerate(children)
                for child in each
            ]
            nested += self._table(f"{name}.{path}".lstrip("."), below)
        if cells and not handed_down:
            nested += self._of_named_values(name, rows)
            yield Grid(name, [row.line for row in rows], columns_of(cells.items()))
        yield from nested

    def _of_named_values(self, name: str, rows: list[_JsonRow]) -> Iterator[Grid]:
        """A founder with a name and a place of birth is also an entity of its own."""
        inner = defaultdict(list)
        for row in rows:
            for key, value in row.values.items():
                if isinstance(value, JsonObject) and _text(value.get("name")) and _is_relation(key):
                    own = {title: one for title, one in value.items() if title == "name" or _is_lasting(title)}
                    if len(own) > 1:
                        inner[key].append(_JsonRow(value.line, own))
        for key, named in inner.items():
            yield from self._table(f"{name}.{_text(key)}".lstrip("."), named)

    def _of_lists(self, name: str, header: list[Any], rows: list[Any], line: int) -> Iterator[Grid]:
        titles = [_text(one.get("name") or one.get("id") if isinstance(one, dict) else one) for one in header]
        yield from self._table(name, [_JsonRow(line, dict(zip(titles, row, strict=False))) for row in rows])

    def _in_object(self, name: str, value: JsonObject) -> Iterator[Grid]:
        header, rows = (next((value[key] for key in keys if key in value), None) for keys in (_HEADERS, _ROWS))
        nested = any(isinstance(one, dict) or _lists_objects(one) for one in value.values())
        own = _name_keys(list(value))
        if isinstance(header, list) and _lists_lists(rows):
            yield from self._of_lists(name, header, rows or [], value.line)
        elif _is_keyed(value) and not own:
            yield from self._table(name, _keyed_rows(value))
        elif own and _lists_lists(list(value.values())) and len(set(map(len, value.values()))) == 1:
            yield from self._of_lists(name, list(value), list(zip(*value.values(), strict=True)), value.line)
        elif own:
            yield from self._table(name, _rows([value]))
        elif len(value) > 1 and all(map(_lists_objects, value.values())) and _are_alike(list(value.values())):
            grouped = [_JsonRow(row.line, row.values | {"group": key}) for key in value for row in _rows(value[key])]
            yield from self._table(name, grouped)
        elif nested:
            for key, one in value.items():
                if key not in _ABOUT_THE_FILE:
                    yield from self.find(one, f"{name}.{_text(key)}".lstrip("."))
        elif len(value) >= _LEAST_PAIRS and not any(key[:1].islower() for key in value):
            relation = name.rpartition(".")[2] or "value"
            pairs = [_JsonRow(value.line, {"key": key, relation: one}) for key, one in value.items()]
            yield from self._table(name, pairs)

    def find(self, value: Any, name: str = "") -> Iterator[Grid]:
        if isinstance(value, JsonObject):
            yield from self._in_object(name, value)
        elif _lists_objects(value) and any(map(_lists_objects, value)):
            # A page's description, and then its rows.
            for place, one in enumerate(value):
                yield from self.find(one, f"{name}.{place}".lstrip("."))
        elif entries := _entries(value):
            yield from self._table(name, _keyed_rows(entries))
            for key, one in entries.items():
                if isinstance(one, list):
                    yield from self.find(one, f"{name}.{_text(key)}".lstrip("."))
        elif _lists_objects(value):
            yield from self._table(name, _rows(value))
        elif _lists_lists(value) and all(isinstance(title, str) and title[:1].isalpha() for title in value[0]):
            yield from self._of_lists(name, value[0], value[1:], 1)


def _lists_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _lists_lists(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, list) for item in value)


def _are_alike(lists: list[list[Any]]) -> bool:
    return len({frozenset(_rows(items)[0].values) for items in lists}) == 1
