"""The \\bib entries of the amsrefs package."""

import re
from collections.abc import Iterator

from kg_verify.model import OTHERS, Reference
from kg_verify.readers import tex_syntax
from kg_verify.readers.bibliography import bibtex
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry

# \bib{key}{article}{…}. With a star, it is only there for others to refer to.
ENTRY = re.compile(r"\\bib(?P<star>\*?)\s*\{(?P<key>[^{}#]*)\}\s*\{(?P<type>\w+)[\w.]*\}\s*(?=\{)")
_FIELD = re.compile(r"[\s,]*+([\w-]+)\s*=\s*(?:(?=\{)|([^,{}]*))")
# The attributes of the field before: author={Quill, Mara}*{inverted={yes}}.
_ATTRIBUTES = re.compile(r"\s*\*\s*(?=\{)")


def _fields(text: str) -> tuple[dict[str, str], bool]:
    """The fields, with repeated names joined as in BibTeX, and whether they are all of the text."""
    ends, at = tex_syntax.group_ends(text), 0
    values: dict[str, list[str]] = {}
    while field := _FIELD.match(text, at):
        at = ends.get(field.end(), field.end())
        values.setdefault(field[1].lower(), []).append(field[2] or text[field.end() + 1 : at - 1])
        if attributes := _ATTRIBUTES.match(text, at):
            at = ends.get(attributes.end(), at)
    fields = {name: given[0] for name, given in values.items()}
    for role in values.keys() & {"author", "editor"}:
        fields[role] = " and ".join(values[role] + [OTHERS] * ("etal" in values))
    return fields, not text[at:].strip(", \t\n")


def _as_bibtex(fields: dict[str, str], others: dict[str, dict[str, str]]) -> dict[str, str]:
    """A book or conference is given by its own fields, by the key of another entry, or by its title."""
    for name in ("book", "conference", "xref"):
        written = fields.get(name, "")
        whole = others.get(written) or _fields(written)[0]
        title = whole.get("title", "") if whole or name == "xref" else written
        inherited = {"booktitle": title, "date": whole.get("date", "")}
        fields = {name: value for name, value in inherited.items() if value} | fields
    if "pages" in fields:
        fields["pages"] = re.sub(r"\\ndash\s*", "--", fields["pages"])
    return fields


def read(text: str) -> Iterator[tuple[int, Reference]]:
    """Each entry with its offset. The text has no comments."""
    marks = list(ENTRY.finditer(text))
    ends = tex_syntax.group_ends(text) if marks else {}
    others: dict[str, dict[str, str]] = {}
    for mark, limit in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        end, key = min(ends.get(mark.end(), limit), limit), mark["key"].strip()
        fields, whole = _fields(text[mark.end() + 1 : end - 1])
        others[key] = fields = _as_bibtex(fields, others)
        if mark["star"]:
            continue
        in_book = mark["type"] == "article" and "booktitle" in fields and "journal" not in fields
        cited = bibtex.reference(BibEntry("inproceedings" if in_book else mark["type"], key, 0, 0, 0, fields))
        cited.raw = text[mark.start() : end].strip()
        if not whole:
            cited.problem = "a brace or comma is missing or extra"
        yield mark.start(), cited
