"""Text from scans, photos and screenshots, by Tesseract. It is the `ocr` extra."""

import io
import os
import re
import shutil
from importlib.util import find_spec
from itertools import groupby
from statistics import median
from typing import Any

from kg_verify.model import OCR_SURE, KgVerifyError, Paper
from kg_verify.readers.documents import completeness
from kg_verify.readers.layout.columns import even_out_sizes
from kg_verify.readers.layout.lines import Line

# The longer side of a page in pixels, which is about 300 to the inch.
SIDE = 3300
MAX_PIXELS = 80_000_000
# The longer side of a page in points, which is what layout is measured in.
_POINTS = 800
# Signs that no word has inside it: "qua1ity", "ana~ysis", "met|hod".
_GARBLED = re.compile(r"[a-z]{2}[\d~|!^§£€$]+[a-z]{2}|[\ufffd■•]\w")
_LOOSE_LABEL = re.compile(r"[\[(]?\d{1,3}[\]).]$|\. ")


def confidence_in_layer(text: str) -> float:
    """A scan's own text layer does not say how sure its OCR was, so that is judged by how its words look."""
    # One garbled word does not keep a work from being found by the others.
    return 0 if len(_GARBLED.findall(text)) > 1 else OCR_SURE


def is_installed() -> bool:
    return bool(find_spec("pytesseract") and find_spec("PIL") and shutil.which("tesseract"))


def require(name: str) -> None:
    if not is_installed():
        raise KgVerifyError(
            f"{name}: reading a picture or a scan needs the `ocr` extra (in kg-verify's folder: pip install '.[ocr]')"
            " and the Tesseract program."
        )


def _recognise(picture: Any, page: int, name: str, column: tuple[int, int] | None = None) -> list[Line]:
    """The lines of a page in Tesseract's own order, or those of one column from top to bottom."""
    import pytesseract

    start = column[0] if column else 0
    part = picture.crop((start, 0, column[1], picture.height)) if column else picture
    # Its threads only slow it down beside other work.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    try:
        table = pytesseract.image_to_data(part, output_type="dict", config="--psm 6" if column else "")
    except pytesseract.TesseractError as error:
        raise KgVerifyError(f"{name}: Tesseract failed: {error}") from error
    words = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    found, scale = [], _POINTS / max(picture.size)
    inked = (word for word in words if str(word["text"]).strip())
    for _, group in groupby(inked, key=lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        row = list(group)
        left, right = start + row[0]["left"], start + row[-1]["left"] + row[-1]["width"]
        top, bottom = median(word["top"] for word in row), median(word["top"] + word["height"] for word in row)
        box = left / picture.width, top / picture.height, right / picture.width, bottom / picture.height
        line = Line(" ".join(str(word["text"]) for word in row), left * scale, right * scale, page=page, box=box)
        line.size, line.baseline = 1.2 * (bottom - top) * scale, (top + bottom) / 2 * scale
        line.ocr = max(0, min(float(word["conf"]) for word in row)) / 100
        found.append(line)
    return found


def _columns(found: list[Line], scale: float) -> list[tuple[int, int]]:
    """Where the columns of running text are, in pixels, with room for labels at their left."""
    long = [line for line in found if len(line.text) > 25]
    width = median([line.right - line.left for line in long] or [0])
    spans: list[list[float]] = []
    for line in sorted(
        (line for line in long if 0.6 < (line.right - line.left) / width < 1.25), key=lambda line: line.left
    ):
        if spans and line.left < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], line.right)
        else:
            spans.append([max(line.left - 2.6 * line.size, spans[-1][1] + 2 if spans else 0), line.right])
    return [(int(left / scale), int((right + 2) / scale)) for left, right in spans]


def lines(picture: Any, page: int, name: str) -> list[Line]:
    found = _recognise(picture, page, name)
    # Tesseract takes a list's labels for a column or for specks. Told where the columns are, it keeps them in line.
    if sum(bool(_LOOSE_LABEL.match(line.text)) for line in found) > 1:
        columns = _columns(found, _POINTS / max(picture.size))
        found = [line for column in columns for line in _recognise(picture, page, name, column)] or found
    even_out_sizes(found)
    return found


class _Picture:
    def __init__(self, found: list[Line]) -> None:
        self._lines = found
        self.texts = ["\n".join(line.text for line in found)]

    def lines(self, page: int) -> list[Line]:
        return self._lines


def picture_lines(data: bytes, name: str) -> list[Line]:
    require(name)
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data)) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError(f"it has more than {MAX_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise KgVerifyError(f"{name}: the picture cannot be read ({error}).") from error
    picture = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("L")
    # A screen's letters are too small for Tesseract.
    picture = ImageOps.scale(picture, min(3, SIDE / max(picture.size)))
    return lines(picture, 1, name)


def read(data: bytes, name: str) -> Paper:
    return completeness.checked_reading(_Picture(picture_lines(data, name)), name)
