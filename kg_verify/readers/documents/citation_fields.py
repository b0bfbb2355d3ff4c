"""The works that Zotero, Mendeley and EndNote store in a word processor's citations."""

import base64
import re
from collections.abc import Container, Iterable, Iterator
from json import JSONDecodeError, JSONDecoder

from msgspec.structs import replace

from kg_verify.files import xml
from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers.bibliography import csl, xml_lists

# The code of a field, or the name of a section, that holds the printed list.
BIBLIOGRAPHY = re.compile(
    r"""
      ZOTERO_BIBL | CSL_BIBLIOGRAPHY | MENDELEY_BIBLIOGRAPHY | EN\.REFLIST | CitaviBibliography | JabRef_bib
    | ^\s*BIBLIOGRAPHY\b  # Word's own
    | ^refs$              # Pandoc's
    """,
    re.VERBOSE,
)
_MENDELEY_CITE = "MENDELEY_CITATION_v3_"
_BOOKMARK_PIECE = re.compile(r"((?:ZOTERO_BREF|Mendeley_Bookmark)_\w+)_(\d{1,6})")


def decoded(data: str) -> str:
    """Base 64. If it is damaged, nothing."""
    try:
        return base64.b64decode(data + "==").decode(errors="replace")
    except ValueError:
        return ""


def _damaged(code: str) -> Reference:
    return Reference(raw=code[:200], problem="a citation field is damaged or holds no data")


def _csl(code: str) -> list[Reference]:
    try:
        citation = JSONDecoder(strict=False).raw_decode(code, max(0, code.find("{")))[0]
        items = [item.get("itemData") for item in citation["citationItems"]]
    except (JSONDecodeError, AttributeError, KeyError, TypeError, RecursionError):
        return [_damaged(code)]
    return [csl.reference(item) if item else _damaged(code) for item in items]


def _endnote(code: str) -> Iterator[Reference]:
    for rest in code.split("<record>")[1:]:
        record = f"<record>{rest.partition('</record>')[0]}</record>"
        try:
            yield xml_lists.endnote(xml.parse(record.encode(), ""))
        except KgVerifyError:
            yield _damaged(record)


def cited_works(code: str) -> list[Reference]:
    """Without keys, since a manager's own mean nothing to a reader."""
    found = []
    if code.startswith(_MENDELEY_CITE):
        found = _csl(decoded(code.removeprefix(_MENDELEY_CITE)) or code)
    elif "CSL_CITATION" in code:
        found = _csl(code)
    elif "EN.CITE" in code:
        found = list(_endnote(code))
    return [replace(cited, key="") for cited in found]


def in_properties(properties: Iterable[tuple[str, str]], bookmarks: Container[str]) -> Iterator[Reference]:
    """A citation that is a bookmark has its code in the document's properties, cut into numbered pieces."""
    codes: dict[str, dict[int, str]] = {}
    for name, value in properties:
        if (piece := _BOOKMARK_PIECE.fullmatch(name)) and piece[1] in bookmarks:
            codes.setdefault(piece[1], {})[int(piece[2])] = value
    for pieces in codes.values():
        yield from cited_works("".join(pieces[number] for number in sorted(pieces)))
