"""The lines of plain text or Markdown. A table's row becomes one line, with each cell after its column's name."""

import csv
import html
import json
import re
from collections.abc import Iterator
from itertools import pairwise

from kg_verify.normalise.text import line_breaks
from kg_verify.readers import freetext
from kg_verify.readers.informal import field_labels
from kg_verify.readers.layout.lines import Line, like_reference

_TABLE_RULE = re.compile(r"(?m)^[ >]*+\|?[ :]*+-++[ :]*+\|")
# Besides tables, only underlined headings and links that are defined elsewhere need a parser.
_SPANS_LINES = re.compile(r"(?m)^(?:={3,}+\s*$|\[[^\]^\n]{1,80}\]: *<?http)")
_SENTENCE_LINE = re.compile(r"(?m)^[^\t\n]{20,}[.:!?]\r?$")
_NO_TEXT = re.compile(r"[\s=_*─━—-]*|(?:```|~~~)\w*|\d{1,3}")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]{1,60}\*\*:?")
# A cell with a rank, a count or nothing to say.
_NO_FIELD = re.compile(r"(?i)n/?a|\W*\d{1,3}(?:[,.]\d+)*[km]?\W*")
_JSON_OBJECT = re.compile(r'\{\s*"[^{}]{1,5000}\}')
_QUOTE_MARKS = re.compile(r"\A(?:> ?)+")
_NAMED_LINK = re.compile(r"\[([^\[\]]{1,500})\]\[([^\[\]]{0,80})\]")
_PICTURE = re.compile(r"!\[[^\[\]]{0,200}\]\([^()]{0,500}\)")
_CONTENTS_LINE = re.compile(r"\s*(?:[-*+]|\d+\.) \[[^\[\]]*\]\(#[^()]*\)\s*")
_INNER_LINK = re.compile(r"\[([^\[\]]{0,500})\]\((?:#[^()]{0,500})?\)")
_INLINE_TAGS = [
    (re.compile(pattern, re.I), markdown)
    for pattern, markdown in (
        (r"""<a [^<>]{0,200}?href=["']([^"'<>]{1,500})["'][^<>]{0,200}>(.{1,500}?)</a>""", r"[\2](\1)"),
        (r"</?(?:b|strong)>", "**"),
        (r"</?(?:i|em|cite)>", "*"),
        (r"<br ?/?>", " | "),
        (r"<li>", "- "),
        (r"<sup>\[?(\d{1,3})\]?</sup>", r"[\1]"),
        (r"<(http[^<>\s]{1,500})>", r"\1"),
        (r"</?(?:details|summary|div|span|p|ul|ol|li|u|su[bp]|small|a|img|h\d|blockquote)\b[^<>]{0,500}>", ""),
    )
]


def _cells(line: str, delimiter: str) -> list[str]:
    quoted = delimiter != "\t" and len(line) < freetext.MAX_CHARACTERS
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if quoted else line.split(delimiter)
    return [cell.strip() for cell in cells]


def _delimiter(line: str) -> str:
    """What parts the cells of a table's header; empty for any other line."""
    for delimiter in "\t,;":
        if sum(bool(field_labels.fields(cell.strip(' "\r'))) for cell in line.split(delimiter)) > 1:
            return delimiter
    return ""


def has_table(text: str, name: str) -> bool:
    """Whether a text has a table of Markdown's, or one that was copied with the sentences around it."""
    if name.lower().endswith((".csv", ".tsv")):
        return False
    lines = text[:10_000].split("\n")
    fenced = any(above.startswith("```") and _delimiter(line) for above, line in pairwise(lines))
    copied = _delimiter(next((line for line in lines if "\t" in line), "")) and _SENTENCE_LINE.search(text)
    return bool(_TABLE_RULE.search(text) or fenced or copied)


def _delimited(lines: list[str]) -> Iterator[str]:
    """The lines, with the rows of a table that was copied from a page, or given as CSV, written out."""
    header: list[str] = []
    delimiter = ""
    for above, line in pairwise(["", *lines]):
        if delimiter and delimiter in line:
            yield _row(header, _cells(line, delimiter))
        else:
            delimiter = _delimiter(line) if "\t" in line or above.startswith("```") else ""
            header = _cells(line, delimiter) if delimiter else []
            yield "" if header else line.expandtabs()


def _row(header: list[str], cells: list[str]) -> str:
    """If a column holds the works, a cell under a name that is no field's is left out, unless it has fields."""
    from kg_verify.readers.informal import part_finder, work_mentions

    if not any(cells[1:]) and len(header) > 1:
        return cells[0]
    named = [bool(field_labels.fields(name)) for name in header]
    has_works = any("work" in field_labels.fields(name) for name in header)
    kept, more, apart = [], [], []
    for name, known, cell in zip(header, named, cells, strict=False):
        locates = {"volume", "pages"}.intersection(field_labels.fields(name))
        if re.search(r"\w", cell) and (locates or not _NO_FIELD.fullmatch(cell)):
            if known:
                kept.append(f"{name}: {cell}")
            elif not has_works or field_labels.may_hold_fields(name):
                kept.append(cell)
            elif any(mention.cites and mention.has("title") for mention in work_mentions.mentions(cell[:2000])):
                apart.append(cell)
            elif any(part.kind not in ("words", "address") for part in part_finder.cut(_without_html(cell[:2000]))):
                more.append(cell)
    return "\n".join(f"| {row}" for row in [" | ".join(kept + more), *apart])


def _as_row(found: re.Match[str]) -> str:
    """A JSON object that describes a work, as a row on the first of its lines."""
    try:
        fields = json.loads(found[0])
    except (ValueError, RecursionError):
        return found[0]
    if not any("work" in field_labels.fields(name) for name in fields):
        return found[0]
    cells = [", ".join(map(str, value)) if isinstance(value, list) else str(value or "") for value in fields.values()]
    return _row(list(fields), [" ".join(cell.split()) for cell in cells]) + line_breaks(found[0])


def _written_out(rows: dict[int, list[str]]) -> dict[int, str]:
    """The new text of a table's lines. Its fields are named in the first row, or else in the first column."""
    (top, header), *body = rows.items()
    names = [cells[0].strip("*_: ") for cells in rows.values()]
    if sum(bool(field_labels.fields(name)) for name in names[1:]) > 1:
        columns = list(zip(*rows.values(), strict=False))[1:]
        filled = [at for at, cells in rows.items() if any(cells[1:])]
        return dict.fromkeys([*filled, top + 1], "") | {top: "\n".join(_row(names, list(cells)) for cells in columns)}
    names = [name.strip("*_: ") for name in header]
    return {top: "", top + 1: ""} | {at: _row(names, cells) for at, cells in body}


def _parsed(lines: list[str]) -> list[str]:
    """The same lines, with what spans several of them written out on each."""
    from markdown_it import MarkdownIt

    found: dict[str, dict[str, dict[str, str]]] = {}
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "code", "fence"])
    rows: dict[int, list[str]] = {}
    cells: list[str] = []
    for token in parser.parse("\n".join(lines), found):
        if token.type == "tr_open" and token.map:
            cells = rows[token.map[0]] = []
        elif token.type == "inline" and rows:
            cells.append(token.content)
        elif token.type == "table_close":
            for at, text in _written_out(rows).items():
                lines[at] = text
            rows = {}
        elif token.type == "heading_open" and token.markup == "=" and token.map:
            lines[token.map[1] - 2] = "# " + lines[token.map[1] - 2]
    targets = found.get("references", {})
    used = set()

    def written_out(link: re.Match[str]) -> str:
        name = (link[2] or link[1]).upper()
        if name not in targets or link[1].isdecimal():
            return link[0]
        used.add(name)
        return f"[{link[1]}]({targets[name]['href']})"

    lines = [_NAMED_LINK.sub(written_out, line) for line in lines]
    return ["" if line.lstrip("[").partition("]:")[0].upper() in used and "]:" in line else line for line in lines]


def _without_html(line: str) -> str:
    if "](" in line:
        line = "" if _CONTENTS_LINE.fullmatch(line) else _INNER_LINK.sub(r"\1", _PICTURE.sub("", line))
    line = line.replace("\\[", "[").replace("\\]", "]")
    if "<" in line:
        for tag, markdown in _INLINE_TAGS:
            line = tag.sub(markdown, line)
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), line)


def read(text: str) -> Iterator[Line]:
    # Numbers on every line are the margin's, unless every line is a whole reference.
    if sum(map(like_reference, text.split("\n"))) < 0.7 * text.count("\n"):
        text = freetext.without_line_numbers(text)
    lines = list(_delimited(re.split(r"\r\n?|\n", _JSON_OBJECT.sub(_as_row, text))))
    if _TABLE_RULE.search(text) or _SPANS_LINES.search(text):
        lines = _parsed(lines)
    gap = False
    numbered = ((number, written) for number, line in enumerate(lines, 1) for written in line.split("\n"))
    for number, written in numbered:
        written = _without_html(written)
        content = _QUOTE_MARKS.sub("", written.strip()).strip()
        # Rules, fences and a page number on a line of its own.
        if _NO_TEXT.fullmatch(content):
            gap = gap or not content.isdigit()
            continue
        left = len(written.rstrip()) - len(content)
        yield Line(
            content, left, left + len(content), gap=gap, heading=bool(_HEADING.fullmatch(content)), number=number
        )
        gap = False
