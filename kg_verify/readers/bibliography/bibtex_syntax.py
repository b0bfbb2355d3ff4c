"""BibTeX's syntax: entries, fields and their positions. A damaged entry ends where the next one starts."""

import re
from collections.abc import Iterator

from msgspec import Struct

# An entry starts a line, or follows the one before it. Anywhere else an @ is text, or commented out.
_HEADER = re.compile(r"(?:^|(?<=[\r}\ufeff]))[ \t\xa0]*@[ \t]*([A-Za-z][\w-]*)\s*([{(])", re.M)
_KEY = re.compile(r"\s*+([^,={}\r\n]*+)\s*+(?:,|(?=[})]))")
_GAP = r"(?:[\s,]|%[^\r\n]*+)*+"
_FIELD = re.compile(_GAP + r"([^\s=,{}\"#%()@]+)\s*=\s*")
_END = re.compile(_GAP + r"[})]")
_BARE = re.compile(r"[^\s,#{}\")]*")
_JOIN = re.compile(r"\s*+#\s*")
_FLAT = re.compile(r"\{[^{}]*\}")
_DELIMITER = re.compile(r'[{}]|(?<!\\)"')
_CROSSREF = re.compile(r"\b(?:crossref|xdata)\s*=\s*[{\"]\s*([^{}\"]+?)\s*[}\"]", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NOT_INHERITED = frozenset({"crossref", "doi", "eprint", "pages", "pmid", "subtitle", "title", "url"})


class BibEntry(Struct, gc=False):
    """An entry with its macros expanded. Spans are the offsets in the file of its own values, with delimiters."""

    type: str
    key: str
    line: int
    start: int
    end: int
    fields: dict[str, str] = {}
    spans: dict[str, tuple[int, int]] = {}
    # Pairs of (field, macro).
    undefined: list[tuple[str, str]] = []
    problem: str = ""


class _Damage(Exception):
    pass


def _closing(text: str, start: int, limit: int) -> int:
    """The offset after the brace or quote that closes the one at `start`."""
    if flat := _FLAT.match(text, start, limit):
        return flat.end()
    quoted = text[start] == '"'
    depth = 0 if quoted else 1
    for mark in _DELIMITER.finditer(text, start + 1, limit):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and (mark[0] == '"') == quoted:
            return mark.end()
        if depth < 0:
            break
    raise _Damage


def _read_fields(text: str, at: int, limit: int, macros: dict[str, str], entry: BibEntry) -> None:
    name = ""
    while field := _FIELD.match(text, at, limit):
        name, at, value = field[1].lower(), field.end(), ""
        while True:
            if text[at : at + 1] in ("{", '"'):
                try:
                    end = _closing(text, at, limit)
                except _Damage:
                    entry.problem = f"the value of `{name}` is never closed"
                    return
                value += text[at + 1 : end - 1]
            else:
                word = bare[0] if (bare := _BARE.match(text, at, limit)) else ""
                end = at + len(word)
                if word.lower() in macros or not word[:1].isalpha():
                    value += macros.get(word.lower(), word)
                else:
                    entry.undefined.append((name, word))
            if not (join := _JOIN.match(text, end, limit)):
                break
            at = join.end()
        if not entry.fields.get(name):  # BibTeX keeps the first of a repeated field.
            entry.fields[name], entry.spans[name] = value, (field.end(), end)
        at = end
    if closed := _END.match(text, at, limit):
        entry.end = closed.end()
    else:
        entry.problem = (
            f"a brace, quote or comma is missing or extra {f'in or after `{name}`' if name else 'after the key'}"
        )


def _scan(text: str, macros: dict[str, str], only: set[str] | None = None) -> Iterator[BibEntry]:
    line, counted = 1, 0
    newline = "\n" if "\n" in text else "\r"
    header = _HEADER.search(text)
    while header:
        following = _HEADER.search(text, header.end())
        limit = following.start() if following else len(text)
        kind, start = header[1].lower(), text.index("@", header.start())
        line, counted = line + text.count(newline, counted, start), start
        entry = BibEntry(kind, "", line, start, limit)
        if kind == "string":
            _read_fields(text, header.end(), limit, macros, entry)
            macros.update(entry.fields)
        elif kind not in ("comment", "preamble"):
            key = _KEY.match(text, header.end(), limit)
            entry.key = key[1].strip() if key else ""
            if only is None or entry.key.lower() in only:
                _read_fields(text, key.end() if key else header.end(), limit, macros, entry)
                yield entry
        header = following


def entries(text: str, macros: dict[str, str] | None = None) -> Iterator[BibEntry]:
    """Every entry in order, with the fields that it inherits through `crossref` or `xdata`.

    `macros` holds the @string definitions of files read before, and gains this one's.
    """
    macros = {} if macros is None else macros
    macros.update({month: month for month in _MONTHS} | macros)
    wanted = {key.strip().lower() for keys in _CROSSREF.findall(text) for key in keys.split(",")}
    parents = {entry.key.lower(): entry.fields for entry in _scan(text, dict(macros), wanted)} if wanted else {}
    for entry in _scan(text, macros):
        if entry.type in ("xdata", "set"):
            continue
        for key in filter(None, f"{entry.fields.get('crossref', '')},{entry.fields.get('xdata', '')}".split(",")):
            parent = parents.get(key.strip().lower(), {})
            inherited = {name: value for name, value in parent.items() if name not in _NOT_INHERITED}
            if "title" in parent and entry.type != "article":
                inherited.setdefault("booktitle", parent["title"])
            entry.fields = inherited | entry.fields
        yield entry
