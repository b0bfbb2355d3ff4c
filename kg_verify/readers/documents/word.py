"""Word files: a reference manager's citation fields, or else the typed list."""

import re
import zipfile
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder

from lxml.etree import _Element as Element

from kg_verify.files import xml
from kg_verify.model import Reference
from kg_verify.normalise import titles
from kg_verify.readers.bibliography import csl, xml_lists
from kg_verify.readers.layout import typed
from kg_verify.readers.layout.lines import Line

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_HEADING_STYLE = re.compile(r"heading|berschrift|titre|t.?tulo", re.I)


def _instructions(root: Element) -> Iterator[str]:
    """The code of each field. Word cuts it into runs, and keeps deleted ones under another tag."""
    open_fields: list[list[str]] = []
    for element in root.iter(f"{_W}fldChar", f"{_W}instrText", f"{_W}fldSimple"):
        mark = element.get(f"{_W}fldCharType")
        if mark == "begin":
            open_fields.append([])
        elif open_fields and mark == "end":
            yield "".join(open_fields.pop())
        elif open_fields and element.text:
            open_fields[-1].append(element.text)
        yield element.get(f"{_W}instr", "")


def _cited(instruction: str, name: str) -> Iterator[Reference]:
    if "CSL_CITATION" in instruction:
        try:
            citation = JSONDecoder(strict=False).raw_decode(instruction, max(0, instruction.find("{")))[0]
            items = [item["itemData"] for item in citation["citationItems"]]
        except (JSONDecodeError, KeyError, TypeError, RecursionError):
            yield Reference(raw=instruction[:200], problem="a citation field is damaged or holds no data")
        else:
            yield from map(csl.reference, items)
    for record in re.findall(r"(?s)<record>.*?</record>", instruction if "EN.CITE" in instruction else ""):
        yield xml_lists.endnote(xml.parse(record.encode(), name))


def _lines(root: Element) -> Iterator[Line]:
    for paragraph in root.iter(f"{_W}p"):
        runs = paragraph.iterfind(f".//{_W}r/*")
        marks = {f"{_W}br": "\n", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}
        text = "".join(run.text or "" if run.tag == f"{_W}t" else marks.get(run.tag, "") for run in runs)
        style = paragraph.find(f"{_W}pPr/{_W}pStyle")
        heading = style is not None and bool(_HEADING_STYLE.search(style.get(f"{_W}val", "")))
        for number, line in enumerate(filter(str.strip, text.split("\n"))):
            yield Line(line.strip(), gap=not number, heading=heading)


def paragraphs(archive: zipfile.ZipFile, name: str) -> Iterator[Line]:
    return _lines(xml.parse(archive.read(_PARTS[0]), f"{name}/{_PARTS[0]}"))


def read(archive: zipfile.ZipFile, name: str) -> list[Reference]:
    parts = [xml.parse(archive.read(part), f"{name}/{part}") for part in _PARTS if part in archive.namelist()]
    distinct: dict[str, Reference] = {}
    for cited in (cited for part in parts for code in _instructions(part) for cited in _cited(code, name)):
        cited.key = ""
        distinct.setdefault(f"{titles.key(cited.title)} {cited.year}" if cited.title else cited.raw, cited)
    listed = typed.in_text(list(_lines(parts[0])), unheaded=not distinct)
    # Fields are the better copy. The list still counts for what was added to it by hand.
    known = [key for cited in distinct.values() if (key := titles.key(cited.title or ""))]
    return [*distinct.values(), *(cited for cited in listed if not any(key in titles.key(cited.raw) for key in known))]
