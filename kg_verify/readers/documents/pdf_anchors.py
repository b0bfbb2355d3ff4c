"""The places that a PDF's links to its references lead to. Typesetting programs leave one for each entry."""

import ctypes
import re
from collections import Counter, defaultdict
from typing import Any

from pypdfium2 import raw as pdfium

# PDFium searches for each destination from the start, so very many would take long.
_MOST_DESTINATIONS = 20_000
_LONGEST_NAME = 1024
_OF_AN_ENTRY = re.compile(
    r"""
      ^cite\.                                    # hyperref: "cite.smith2019"
    | (?: bib\w? | CR | ref(?:erence)? | ^[cB] | ^bb )
      [_-]? \d{1,4} (?=:\d+$|$)                  # Publishers: "bib0005", "link_CR12", "pone.0145778.ref012", "c12"
    """,
    re.I | re.VERBOSE,
)


def pages_of_entries(document: Any) -> list[Counter[int]]:
    """For each way of naming them, how many anchors each page has. Pages count from 1."""
    count = pdfium.FPDF_CountNamedDests(document)
    families: defaultdict[str, Counter[int]] = defaultdict(Counter)
    buffer = ctypes.create_string_buffer(_LONGEST_NAME)
    for index in range(count if count <= _MOST_DESTINATIONS else 0):
        size = ctypes.c_long(_LONGEST_NAME)
        destination = pdfium.FPDF_GetNamedDest(document, index, buffer, ctypes.byref(size))
        name = ctypes.string_at(buffer, max(0, size.value - 2)).decode("utf-16-le", "ignore")
        if destination and _OF_AN_ENTRY.search(name):
            # Elsevier's typesetter gives each entry a second anchor.
            family = "cite" if re.match(r"cite\.(?!TeXFolio)", name) else re.sub(r"\d+", "", name)
            families[family][pdfium.FPDFDest_GetDestPageIndex(document, destination) + 1] += 1
    return list(families.values())
