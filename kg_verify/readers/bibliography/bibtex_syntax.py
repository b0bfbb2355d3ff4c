"""BibTeX's syntax: entries, fields and their positions. A damaged entry ends where the next one starts."""

import re
from collections.abc import Iterator

from msgspec import Struct

# An entry starts a line, or follows the one before it. Anywhere else an @ is most often text, or commented out.
_HEADER = re.compile(r"(?:^|(?<=[\r}\ufeff]))[ \t\xa0]*@[ \t]*([A-Za-z][\w-]*)\s*([{(])", re.M)
# A key may hold a TeX accent in braces: "t{\o}nnes2017".
_KEY = re.compile(r"\s*+((?:[^,={}\r\n]++|\{(?:[^,={}\r\n]|\{\\?\w?\})*+\})*+)\s*+(?:,|(?=[})]))")
_GAP = r"(?:[\s,]|%[^\r\n]*+)*+"
_FIELD = re.compile(_GAP + r"([^\s=,{}\"#%()@]+)\s*=\s*")
_END = re.compile(_GAP + r"[})]")
_BARE = re.compile(r"[^\s,#{}\")]*")
_JOIN = re.compile(r"\s*+#\s*")
_FLAT = re.compile(r"\{[^{}]*\}")
_DELIMITER = re.compile(r'[{}]|(?<!\\)"')
_CROSSREF = re.compile(r"\b(?:crossref|xdata)\s*=\s*[{\"]\s*([^{}\"]+?)\s*[}\"]", re.I)
# What may stand between entries, and looks like one.
_STRAY = re.compile(
    r"""
      (?P<comment> (?: % | ^[ \t]*(?:\#|//|@comment\b) ) [^\r\n]*+ )
    | (?P<header>
          (?: @[A-Za-z]{2,20} [ \t]*+ \{                               # "@article{" after other text
            | (?:^|(?<=[\r}])) [ \t]*+ [^\s{}%=]{0,20}+ [ \t]*+ \{     # "article{", "@{"
            | ^[ \t]*+ @[A-Za-z]{2,20}+ (?=[ \t])                      # "@article" with no brace
          ) \s*+ (?P<key> (?:[^\s,=%{}]|\{[^\s,{}]*+\}){1,200}+ ) \s*+ ,
      ) (?= \s*+ [A-Za-z][\w-]*+ \s*+ = )
    | ^[ \t]*+ (?= [A-Za-z][\w-]*+ [ \t]*+ = [ \t]*+ [{"] )            # A field of no entry
    """,
    re.I | re.M | re.VERBOSE,
)
_COMMENTED_HEADER = re.compile(r"@\w+\s*[{(]|\w\s?\{[^\s,]{1,200},")
_NO_HEADER = "its first line, with the type and the key, is missing"
_SHORTEST_STRAY = 15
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
    name, repeated = "", set()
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
        elif value != entry.fields[name]:
            repeated.add(name)
        at = end
    if closed := _END.match(text, at, limit):
        entry.end = closed.end()
        if {"title", "author"} <= repeated:
            entry.problem = "it has two titles and two lists of authors, as if it had run into the next entry"
    else:
        entry.problem = (
            f"a brace, quote or comma is missing or extra {f'in or after `{name}`' if name else 'after the key'}"
        )


def _stray_at(text: str, mark: re.Match[str], limit: int, macros: dict[str, str]) -> BibEntry:
    header = (mark["header"] or "").strip()
    kind = re.match(r"\W*(\w*)", header.partition("{")[0])
    start = mark.end() - len(mark[0].lstrip())
    entry = BibEntry(kind[1].lower() if kind else "", mark["key"] or "", 0, start, limit)
    _read_fields(text, mark.end(), limit, macros, entry)
    if not header:
        entry.problem = entry.problem or _NO_HEADER
    elif "@" not in header:
        entry.problem = "the `@` before it is missing, so BibTeX takes it for a comment"
    elif not _HEADER.match(header):
        entry.problem = "it does not begin with `@type{`"
    return entry


def _strays(text: str, at: int, limit: int, macros: dict[str, str]) -> Iterator[BibEntry]:
    """The entries in the text between two headers, except those that were commented out."""
    marks = list(_STRAY.finditer(text, at, limit))
    limits = [limit, *(mark.start() for mark in reversed(marks) if mark["header"])]
    commented = False
    for mark in marks:
        if mark["header"]:
            limits.pop()
        elif mark.start() < at:
            continue
        if mark["comment"]:
            # People often comment out only an entry's first line.
            commented |= bool(_COMMENTED_HEADER.search(mark["comment"]))
            continue
        entry = _stray_at(text, mark, limits[-1], macros)
        at = entry.end
        names_work = len(entry.fields) > 1 and not entry.fields.keys().isdisjoint(("title", "author"))
        headless = entry.problem == _NO_HEADER and text[entry.end - 1] == "}" and not commented
        if names_work and (mark["header"] or headless):
            yield entry


def _after_comment(text: str, opening: int, limit: int) -> int:
    try:
        return _closing(text, opening, limit) if text[opening] == "{" else limit
    except _Damage:
        return limit


def _block(text: str, header: re.Match[str], limit: int, macros: dict[str, str]) -> list[BibEntry]:
    """The entry at a header, and any others before the next header."""
    kind = header[1].lower()
    entry = BibEntry(kind, "", 0, text.index("@", header.start()), limit)
    if kind in ("comment", "preamble"):
        return list(_strays(text, _after_comment(text, header.end() - 1, limit), limit, macros))
    if kind == "string":
        _read_fields(text, header.end(), limit, macros, entry)
        macros.update(entry.fields)
        return list(_strays(text, entry.end, limit, macros))
    key = _KEY.match(text, header.end(), limit)
    entry.key = key[1].strip() if key else ""
    _read_fields(text, key.end() if key else header.end(), limit, macros, entry)
    if entry.problem:
        # The fields after the damage are its own.
        others = [other for other in _strays(text, header.end(), limit, macros) if other.key]
        entry.end = others[0].start if others else entry.end
        return [entry, *others]
    others = list(_strays(text, entry.end, limit, macros)) if limit - entry.end > _SHORTEST_STRAY else []
    if others and not others[0].key and not {"title", "author"} & entry.fields.keys() & others[0].fields.keys():
        entry.end, entry.problem = others.pop(0).end, "an extra brace closes it before its last fields"
    return [entry, *others]


def _scan(text: str, macros: dict[str, str], only: set[str] | None = None) -> Iterator[BibEntry]:
    """With `only`, entries under other keys may be left out."""
    header = _HEADER.search(text)
    yield from _strays(text, 0, header.start() if header else len(text), macros)
    while header:
        following = _HEADER.search(text, header.end())
        limit = following.start() if following else len(text)
        key = _KEY.match(text, header.end(), limit) if only else None
        if not only or header[1].lower() == "string" or (key and key[1].strip().lower() in only):
            yield from _block(text, header, limit, macros)
        header = following


def entries(text: str, macros: dict[str, str] | None = None) -> Iterator[BibEntry]:
    """Every entry in order, with the fields that it inherits through `crossref` or `xdata`.

    `macros` holds the @string definitions of files read before, and gains this one's.
    """
    macros = {} if macros is None else macros
    macros.update({month: month for month in _MONTHS} | macros)
    wanted = {key.strip().lower() for keys in _CROSSREF.findall(text) for key in keys.split(",")}
    parents = {entry.key.lower(): entry.fields for entry in _scan(text, dict(macros), wanted)} if wanted else {}
    line, counted = 1, 0
    newline = "\n" if "\n" in text else "\r"
    for entry in _scan(text, macros):
        line, counted = line + text.count(newline, counted, entry.start), entry.start
        entry.line = line
        if entry.type in ("xdata", "set"):
            continue
        for key in filter(None, f"{entry.fields.get('crossref', '')},{entry.fields.get('xdata', '')}".split(",")):
            parent = parents.get(key.strip().lower(), {})
            inherited = {name: value for name, value in parent.items() if name not in _NOT_INHERITED}
            if "title" in parent and entry.type != "article":
                inherited.setdefault("booktitle", parent["title"])
            entry.fields = inherited | entry.fields
        yield entry
