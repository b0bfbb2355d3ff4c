"""What BibTeX and biber write for LaTeX: \\bibitem lists, amsrefs lists and biblatex's \\entry blocks."""

import re
from collections.abc import Iterator
from heapq import merge
from operator import itemgetter

from kg_verify.model import OTHERS, Reference
from kg_verify.normalise.tex import detex
from kg_verify.normalise.text import line_breaks
from kg_verify.readers import entry_works, tex_syntax
from kg_verify.readers.bibliography import amsrefs, bibtex
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_ITEM = re.compile(r"\\bibitem\s*(?:\[(?:[^{}\]]|" + _GROUP + r"){0,500}+\])?\s*\{(?P<key>[^{}]*)\}")
_NO_PROSE = re.compile(r"\\bibitem(?s:.*?)(?:\\end\{thebibliography\}|\Z)|(?m:^[ \t]*[\\{}].*)")
_ENTRY = re.compile(r"\\entry\{([^{}]*)\}\{(\w*)\}")
# Markup whose first argument is not printed.
_UNPRINTED = re.compile(
    r"\\(?:bib(?:info|field)|BibitemShut|natexlab|selectlanguage)\s*\{[^{}]*\}|\\penalty\s*-?\d+|\\[hv]skip[^\\]*\\relax"
)
_LINK = re.compile(
    r"\\(?:href(?:@noop)?|Eprint)\s*\{([^{}]*)\}|\\(?:url|path)\s*\{([^{}]*)\}|\\(?:doi|showDOI)\s*\{([^{}]*)\}"
)
_BIBER_MACROS = {
    r"\\bibrangedash\s*": "--",
    r"\\bibinitperiod\s*": ".",
    r"\\bib(?:namedelim\w|initdelim|rangessep)\s*": " ",
}


def _printed(tex: str) -> str:
    addresses = [
        next(filter(None, link), "").replace("\\doibase", "").replace("\\", "").strip() for link in _LINK.findall(tex)
    ]
    text = detex(re.sub(r"\\newblock\s*", " ", _UNPRINTED.sub("", _LINK.sub("", tex))))
    return " ".join([re.sub(r"(?:URL|doi:)\s*\.", "", text), *filter(None, addresses)])


def _items(text: str) -> Iterator[tuple[int, Reference]]:
    marks = list(_ITEM.finditer(text))
    previous = None
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        tex = text[mark.end() : end].partition("\\end{thebibliography}")[0]
        works = entry_works.read(
            _printed(tex.replace("\\bysame", "---")), mark["key"].replace("\n", "").strip(), previous
        )
        yield from ((mark.start(), cited) for cited in works)
        previous = works[-1]


def _biber_names(block: str, role: str) -> str:
    listed = re.search(rf"\\name\{{{role}\}}.*?(?=\\(?:name|list|strng|field)\{{|\Z)", block, re.S)
    people = []
    for name in re.split(r"\bhash=", listed[0])[1:] if listed else ():
        parts = dict(re.findall(r"\b(family|given|prefix)=" + _GROUP, name))
        people.append(f"{parts.get('prefix', '')} {parts.get('family', '')}, {parts.get('given', '')}".strip(", "))
    return " and ".join(people + [OTHERS] * (f"\\true{{more{role}}}" in block))


def _entries(text: str) -> Iterator[tuple[int, Reference]]:
    seen = set()
    marks = list(_ENTRY.finditer(text))
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        # biber writes the list once for each way that it is sorted.
        if mark[1] in seen:
            continue
        seen.add(mark[1])
        block = text[mark.end() : end]
        for macro, printed in _BIBER_MACROS.items():
            block = re.sub(macro, printed, block)
        fields = dict(re.findall(r"\\field\{(\w+)\}" + _GROUP, block))
        fields |= dict(re.findall(r"\\verb\{(\w+)\}\s*\\verb (\S+)", block))
        fields |= {role: _biber_names(block, role) for role in ("author", "editor")}
        cited = bibtex.reference(BibEntry(mark[2], mark[1], 0, 0, 0, fields))
        cited.raw = ". ".join(str(part) for part in (cited.title, cited.venue, cited.year) if part)
        yield mark.start(), cited


def has_entries(text: str) -> bool:
    return "\\bibitem" in text or "\\entry{" in text or bool(amsrefs.ENTRY.search(text))


def around_items(text: str) -> str:
    """The text with empty lines in place of its lists' items and of TeX's commands, which may cite in its own words."""
    if "\\bibitem" not in text:
        return ""
    return _NO_PROSE.sub(lambda found: line_breaks(found[0]), tex_syntax.without_comments(text))


def read(text: str) -> Iterator[Reference]:
    text = tex_syntax.without_comments(text)
    listed = _entries(text) if _ENTRY.search(text) else _items(text)
    line, counted = 1, 0
    for offset, cited in merge(listed, amsrefs.read(text), key=itemgetter(0)):
        line, counted = line + text.count("\n", counted, offset), offset
        cited.line = line
        yield cited
