"""Lays provenance out in three columns, from the sources on the left to the work or entity on the right."""

from typing import NamedTuple

from kg_verify.api.page_parts import record_name
from kg_verify.model import EntityProvenance, Provenance

BOX_WIDTH, BOX_HEIGHT = 230, 44
_ROW, _GAP, _MARGIN = 56, 70, 40
_MOST_ROWS = 24
_LETTERS = 28


class Box(NamedTuple):
    label: str
    detail: str
    won: bool = True


class Placed(NamedTuple):
    box: Box
    x: int
    y: int


class Curve(NamedTuple):
    path: str
    title: str
    won: bool


class Drawing(NamedTuple):
    width: int
    height: int
    boxes: list[Placed]
    lines: list[Curve]


def short(text: str) -> str:
    return text if len(text) <= _LETTERS else f"{text[: _LETTERS - 1]}…"


def _drawn(paths: list[tuple[Box, Box, Box]], links: list[tuple[Box, Box, str]]) -> Drawing:
    """`links` join boxes of the first column."""
    paths = list(dict.fromkeys(paths))[:_MOST_ROWS]
    columns = [list(dict.fromkeys(path[column] for path in paths)) for column in range(3)]
    rows = max(map(len, columns))
    placed = [
        {
            box: Placed(
                box,
                _MARGIN * bool(links) + 1 + column * (BOX_WIDTH + _GAP),
                1 + (2 * row + rows - len(boxes)) * _ROW // 2,
            )
            for row, box in enumerate(boxes)
        }
        for column, boxes in enumerate(columns)
    ]
    middle, lines = BOX_HEIGHT // 2, []
    for path in paths:
        for column in (0, 1):
            start, end = placed[column][path[column]], placed[column + 1][path[column + 1]]
            bend = end.x - _GAP // 2
            left, right = start.y + middle, end.y + middle
            curve = f"M{start.x + BOX_WIDTH},{left} C{bend},{left} {bend},{right} {end.x},{right}"
            lines.append(Curve(curve, "", path[1].won))
    for first, second, reason in (link for link in links if {*link[:2]} <= placed[0].keys()):
        top, bottom = placed[0][first].y + middle, placed[0][second].y + middle
        lines.append(Curve(f"M{_MARGIN},{top} C0,{top} 0,{bottom} {_MARGIN},{bottom}", reason, True))
    width = _MARGIN * bool(links) + 3 * BOX_WIDTH + 2 * _GAP + 2
    return Drawing(
        width, rows * _ROW, [one for column in placed for one in column.values()], list(dict.fromkeys(lines))
    )


def of_work(work: Provenance) -> Drawing:
    whole, records, paths = Box(work.versions[0].work.title or "Untitled", "the work"), {}, []
    for version in (one.work for one in work.versions):
        box = Box(version.venue or version.doi or version.type, f"{version.type} {version.year or ''}")
        for source in version.sources:
            records[source.record] = Box(source.name, record_name(source.record))
            paths.append((records[source.record], box, whole))
    return _drawn(
        paths,
        [
            (records[link.start], records[link.end], link.reason)
            for link in work.links
            if {link.start, link.end} <= records.keys()
        ],
    )


def of_entity(entity: EntityProvenance) -> Drawing:
    paths = [
        (
            Box(one.source, f"authority {one.authority:.2f}"),
            Box(value.value, f"{relation} · {value.standing}", value.standing == "resolved"),
            Box(entity.name, "the entity"),
        )
        for relation, values in entity.properties.items()
        for value in values[:4]
        for one in value.evidence[:4]
    ]
    return _drawn(paths, [])
