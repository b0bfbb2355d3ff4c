"""Puts the pieces of text on a page together as lines, in the order of reading."""

from statistics import median

from kg_verify.readers.layout.lines import Line


def _continues(last: Line, piece: Line) -> bool:
    """Whether a piece is part of the line before. Accents, superscripts and labels come as pieces of their own."""
    size = max(piece.size, last.size)
    return abs(piece.baseline - last.baseline) < 0.6 * size and -2 * size < piece.left - last.right < 4 * last.size


def _append(last: Line, piece: Line) -> None:
    is_raised_label = last.text.isdigit() and last.size < 0.9 * piece.size
    space = " " if is_raised_label or piece.left - last.right > 0.1 * piece.size else ""
    if len(piece.text) > len(last.text):
        last.size, last.baseline, last.heading = piece.size, piece.baseline, piece.heading
    last.text += space + piece.text
    last.right = piece.right


def as_stored(pieces: list[Line]) -> list[Line]:
    """The lines in the order that the page holds them, which is nearly always the order of reading."""
    lines: list[Line] = []
    for piece in pieces:
        if lines and _continues(lines[-1], piece):
            _append(lines[-1], piece)
        else:
            lines.append(piece)
    return lines


def _top_to_bottom(pieces: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and piece.baseline - rows[-1][0].baseline < 0.5 * piece.size:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return as_stored([piece for row in rows for piece in sorted(row, key=lambda piece: piece.left)])


def by_position(pieces: list[Line]) -> list[Line]:
    """The lines from top to bottom: of the left half and then of the right, if the page has two columns."""
    long = [piece for piece in pieces if len(piece.text) > 25]
    if not long:
        return _top_to_bottom(pieces)
    middle = (min(piece.left for piece in long) + max(piece.right for piece in long)) / 2
    gutter = middle - median(piece.size for piece in long)
    if sum(piece.left > gutter for piece in long) < len(long) / 10:
        return _top_to_bottom(pieces)
    left, right = (
        [piece for piece in pieces if piece.left <= gutter],
        [piece for piece in pieces if piece.left > gutter],
    )
    return _top_to_bottom(left) + _top_to_bottom(right)


def even_out_sizes(lines: list[Line]) -> None:
    """For sizes that were estimated. They depend on a line's letters, so only a much larger one is another size."""
    usual = median([line.size for line in lines] or [0])
    for line in lines:
        line.size = usual if line.size < 1.5 * usual else line.size
