"""Writes a change into a RIS record, line by line."""

import re
from functools import partial
from itertools import accumulate, pairwise

from msgspec import Struct

from kg_verify.model import Reference, WorkType
from kg_verify.readers.bibliography import tagged
from kg_verify.verify.fixing import preprint_mentions, words
from kg_verify.verify.fixing.amendments import Amendment, Author, CannotFix
from kg_verify.verify.fixing.formats import editable
from kg_verify.verify.fixing.formats.editable import EditableEntry
from kg_verify.verify.fixing.name_style import NameStyle
from kg_verify.verify.references import presentable

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_TAGS = {field: tags.split() for field, tags in tagged.RIS.tags.items()}
_TYPES: dict[WorkType, str] = {"article": "JOUR", "paper": "CPAPER", "chapter": "CHAP"}
# Editors, series, conference, place, publisher, ISSN or ISBN, edition and the like.
_OF_THE_VENUE = ("A2", "A3", "C1", "C3", "C7", "CY", "ED", "ET", "J1", "M1", "PB", "PP", "SE", "SN", "T3")


class _RisField(Struct, eq=False):
    tag: str
    # The tag and its dash, as they are written.
    head: str
    # With the line breaks of a value that goes on over several lines.
    value: str
    # The line end, and any empty lines after it.
    tail: str


def _fields(text: str) -> list[_RisField]:
    found: list[_RisField] = []
    for line in _LINE.findall(text):
        content = line.rstrip()
        if match := tagged.RIS.line.match(content):
            start = match.start(2) if match[2] else len(content)
            found.append(_RisField(match[1].upper(), content[:start], content[start:], line[len(content) :]))
        elif found and content:
            found[-1].value += found[-1].tail + content
            found[-1].tail = line[len(content) :]
        elif found:
            found[-1].tail += line
    return found


class _RecordEditor:
    def __init__(self, text: str, cited: Reference) -> None:
        self._fields, self._cited = _fields(text), cited
        if [field.tag for field in self._fields[:1]] != ["TY"] or "ER" not in (field.tag for field in self._fields):
            raise CannotFix("It does not begin with a line `TY`, and end with a line `ER`.")

    def _with(self, tags: list[str]) -> list[_RisField]:
        """The lines of the first of these tags that has any."""
        found = ([field for field in self._fields if field.tag == tag and field.value] for tag in tags)
        return next(filter(None, found), [])

    def _new(self, tag: str, value: str) -> _RisField:
        first = self._fields[0]
        return _RisField(tag, re.sub("(?i)TY", tag, first.head), value, first.tail.lstrip(" \t"))

    def _remove(self, *tags: str) -> None:
        self._fields = [field for field in self._fields if field.tag not in tags]

    def _set(self, tags: list[str], value: str | None) -> None:
        if value is None:
            self._remove(*tags)
        elif held := self._with(tags):
            held[0].value = value
        else:
            end = next(at for at, field in enumerate(self._fields) if field.tag == "ER")
            self._fields.insert(end, self._new(tags[0], value))

    def _set_authors(self, authors: list[Author]) -> None:
        lines = self._with(_TAGS["people"])
        if len(lines) != len(self._cited.authors):
            raise CannotFix("Its names are not each on a line of their own.")
        style, listed = NameStyle.of(self._cited.authors), []
        for author in authors:
            if author.cited is None:
                group = presentable.is_group(author.name)
                name = author.name.strip("{}") if group else style.joined(*style.parts(author.name))
                listed.append(self._new(lines[0].tag, name))
            else:
                listed.append(line := lines[author.cited])
                line.value = words.respelt(line.value, *author.respelt, words.PLAIN) if author.respelt else line.value
        first, old = self._fields.index(lines[0]), set(lines)
        self._fields[first:] = [*listed, *(field for field in self._fields[first:] if field not in old)]

    def _set_year(self, year: str, *, moved: bool) -> None:
        dates = [field for field in self._fields if field.tag in _TAGS["date"] and re.search(r"\d{4}", field.value)]
        for field in dates:
            field.value = year if moved else editable.with_year(field.value, year)
        if not dates:
            self._set(_TAGS["date"], year)

    def _set_pages(self, pages: str | None) -> None:
        first, _, last = (pages or "").partition("-")
        in_one_line = any(re.search("[-–]", field.value) for field in self._with(_TAGS["pages"]))
        self._set(_TAGS["pages"], pages if in_one_line else first or None)
        self._set(_TAGS["last_page"], None if in_one_line else last or None)

    def _set_url(self, url: str | None) -> None:
        """Only the first link was checked, and the others stay."""
        links = self._with(_TAGS["url"])
        if links and len(links[0].value.split()) > 1:
            raise CannotFix("Its links are not each on a line `UR` of their own.")
        if url:
            self._set(_TAGS["url"], url)
        elif links:
            self._fields.remove(links[0])

    def _move(self, change: Amendment) -> None:
        assert change.moved_to
        kept = {field.tag for name in ("people", "title") for field in self._with(_TAGS[name])}
        kept |= {field.tag for field in self._with(_TAGS["venue"])} & {"T2"}
        gone = {*_OF_THE_VENUE, *_TAGS["venue"]}
        preprint_mentions.require_no_other_link(field.value for field in self._fields if field.tag in gone)
        self._remove(*gone - kept)
        if "url" in change.values or not self._cited.url:
            self._remove("Y2")  # When the link was visited.
        if change.leaves_preprint:
            named = (field for field in self._fields if field.tag in ("AN", "DB", "UR"))
            of_preprint = {field for field in named if preprint_mentions.is_only_mention(field.value)}
            self._fields = [field for field in self._fields if field not in of_preprint]
        if change.moved_to != self._cited.type:
            self._fields[0].value = _TYPES[change.moved_to]

    def edited(self, change: Amendment) -> str:
        for field in self._fields:
            if field.tag not in ("AB", "ID", "L1", "ER"):
                field.value = editable.with_identifiers(field.value, change)
        if "url" in change.values:
            self._set_url(change.values["url"])
        if change.moved_to:
            self._move(change)
        if change.title:
            title = self._with(_TAGS["title"])[0]
            title.value = words.retitled(title.value, change.title, words.PLAIN)
        if change.authors:
            self._set_authors(change.authors)
        for name, value in change.values.items():
            if name == "year" and value:
                self._set_year(value, moved=bool(change.moved_to))
            elif name == "pages":
                self._set_pages(value)
            elif name in _TAGS and name != "url":
                self._set(_TAGS[name], value and " ".join(value.split()))
        return "".join(field.head + field.value + field.tail for field in self._fields)


def _edited(text: str, cited: Reference, change: Amendment) -> str:
    return _RecordEditor(text, cited).edited(change)


def _values(text: str) -> list[tuple[str, str]]:
    return [(field.tag, field.value) for field in _fields(text)]


def is_ris(text: str) -> bool:
    return bool(re.search(r"(?i)(?:\A|[\r\n])[ \t]*TY[ \t]+[-–]\s", text))


def read(text: str) -> list[EditableEntry]:
    lines = _LINE.findall(text)
    offsets = [0, *accumulate(map(len, lines))]
    references = tagged.read("\n".join(line.rstrip("\r\n") for line in lines))
    # Exports that were joined into one file may each begin with a byte order mark.
    starts = [offsets[(cited.line or 1) - 1] for cited in references]
    starts = [start + text.startswith("\ufeff", start) for start in starts]
    return [
        EditableEntry(cited, start, end, partial(_edited, text[start:end], cited), partial(_values, text[start:end]))
        for cited, (start, end) in zip(references, pairwise([*starts, len(text)]), strict=True)
    ]
