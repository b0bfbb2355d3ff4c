"""Writes a change into a BibTeX or biblatex entry."""

import re
from collections import Counter
from functools import partial

from kg_verify.model import Reference
from kg_verify.readers.bibliography import bibtex, bibtex_syntax
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry
from kg_verify.verify.fixing import preprint_mentions, words
from kg_verify.verify.fixing.amendments import Amendment, Author, CannotFix
from kg_verify.verify.fixing.formats import editable
from kg_verify.verify.fixing.formats.editable import Edit, EditableEntry
from kg_verify.verify.fixing.name_style import NameStyle
from kg_verify.verify.references import bibtex_output, presentable

# A work's field, and the BibTeX fields that may hold it. A new value goes into the first.
_PLACES = {"year": ("year", "date"), "issue": ("number", "issue"), "arxiv": ("eprint",)}
_VENUE_FIELDS = (*bibtex.VENUE_FIELDS, "howpublished")
# What describes where a work appeared, or the catalogue entry for that.
_OF_THE_CATALOGUE = ("bibsource", "biburl")
_OF_THE_VENUE = frozenset(
    {*bibtex.VENUE_FIELDS, *_OF_THE_CATALOGUE, "acmid", "address", "article-number", "articleno", "booksubtitle",
     "chapter", "day", "edition", "editor", "eid", "eventdate", "institution", "isbn", "issn", "issue", "issue_date",
     "location", "month", "number", "numpages", "organization", "publisher", "pubstate", "school", "series",
     "shortjournal", "timestamp", "venue"}
)  # fmt: skip
_OF_THE_PREPRINT = frozenset(
    {"archiveprefix", "arxiv", "arxivid", "eprint", "eprintclass", "eprinttype", "primaryclass", "version"}
)
_MAY_NAME_PREPRINT = ("ee", "howpublished", "note", "pdf")
# Styles print these as they are, and so they take no TeX escapes.
_VERBATIM = ("doi", "ee", "eprint", "pdf")
_ANNOTATED = re.compile(r"(?:\A|;)\s*+(\d+)")
_FIELD_NAME = re.compile(r"%[^\r\n]*+|([^\s=,{}%]++)(\s*+=)?")
_SEPARATOR = len(" and ")


class _EntryEditor:
    def __init__(self, text: str, entry: BibEntry, cited: Reference, ascii_only: bool) -> None:
        self._text, self._entry, self._cited, self._ascii_only = text, entry, cited, ascii_only
        self._markup = words.in_tex(ascii_only=ascii_only)
        # New values without their delimiters, by field. None removes a field.
        self._values: dict[str, str | None] = {}
        self._renamed: dict[str, str] = {}

    def _place(self, *fields: str) -> str:
        """The first of these fields that the entry fills or has, and else the first."""
        held = [name for name in fields if name in self._entry.fields]
        return next((name for name in held if self._entry.fields[name]), held[0] if held else fields[0])

    def _literal(self, field: str) -> str | None:
        """A value as it is written. None if it is inherited, or uses a macro."""
        start, end = self._entry.spans.get(field, (0, 0))
        inner = self._text[start + 1 : end - 1]
        return inner if self._text[start] in '{"' and inner == self._entry.fields.get(field) else None

    def _own(self, field: str) -> str:
        if (value := self._literal(field)) is None:
            raise CannotFix(f"Its `{field}` comes from a macro or another entry, which others may share.")
        return value

    def _name(self, author: Author, written: list[str], style: NameStyle) -> str:
        if author.cited is not None:
            name = written[author.cited].strip()
            return words.respelt(name, *author.respelt, self._markup) if author.respelt else name
        if presentable.is_group(author.name):
            return f"{{{self._markup.name(author.name.strip('{}'))}}}"
        family, given = map(self._markup.name, style.parts(author.name))
        # Without a comma, BibTeX takes only the last word for the family name, unless one is in lower case.
        braced = style.after_family is None and " " in family and not family[0].islower()
        return style.joined(f"{{{family}}}" if braced else family, given)

    def _require_annotations_stay(self, field: str, authors: list[Author]) -> None:
        """biblatex marks people by their place in the list: `author+an = {3=highlight}`."""
        staying = {str(at + 1) for at, author in enumerate(authors) if author.cited == at}
        for name, value in self._entry.fields.items():
            if name.startswith(f"{field}+an") and not staying.issuperset(_ANNOTATED.findall(value)):
                raise CannotFix(f"Its `{name}` marks a name by its place in the list, which would change.")

    def _set_authors(self, authors: list[Author]) -> None:
        field = self._place("author", "editor")
        value = self._own(field)
        written = bibtex.split_names(value)
        if len(written) != len(self._cited.authors):
            raise CannotFix("Its names are not all parted by `and`.")
        self._require_annotations_stay(field, authors)
        # What stands before each name, so that line breaks stay.
        before, at, end = [], 0, 0
        for name in written:
            before.append(value[end : at + len(name) - len(name.lstrip())])
            at, end = at + len(name) + _SEPARATOR, at + len(name.rstrip())
        usual = Counter(before[1:] or [" and "]).most_common(1)[0][0]
        style = NameStyle.of(self._cited.authors)
        gaps = [before[0], *(before[author.cited] if author.cited else usual for author in authors[1:])]
        listed = (gap + self._name(author, written, style) for gap, author in zip(gaps, authors, strict=True))
        self._values[field] = "".join(listed) + value[end:]

    def _set_value(self, field: str, value: str | None, *, moved: bool) -> None:
        place = self._place(*_PLACES.get(field, (field,)))
        old = self._entry.fields.get(place, "")
        if value is not None:
            if (value := bibtex_output.written(field, value, ascii_only=self._ascii_only)) is None:
                raise CannotFix(f"The source's {field} cannot be written in BibTeX.")
            if field == "year" and not moved:
                value = editable.with_year(old, value)
            elif field == "pages" and (dash := re.search(r"\s?[-–]+\s?", old)):
                value = value.replace("--", dash[0])
        self._values[place] = value
        if field == "year" and place == "year" and "date" in self._entry.spans:
            self._values["date"] = value if moved else editable.with_year(self._entry.fields["date"], value or "")

    def _move(self, change: Amendment, venue: str) -> Edit | None:
        """Clears what described the old venue, and names the new one. Returns any edit to the entry's type."""
        assert change.moved_to
        entry = self._entry
        if entry.fields.keys() - entry.spans.keys():
            raise CannotFix("It inherits fields from another entry.")
        if any(field in _VENUE_FIELDS for field, _ in entry.undefined):
            raise CannotFix("Its venue is a macro that is defined elsewhere.")
        gone = set(_OF_THE_VENUE) if entry.fields.get("author") else set(_OF_THE_VENUE - {"editor"})
        if change.leaves_preprint:
            named = (name for name in _MAY_NAME_PREPRINT if name in entry.fields)
            gone |= _OF_THE_PREPRINT | {name for name in named if preprint_mentions.is_only_mention(entry.fields[name])}
        elif not any(map(entry.fields.get, bibtex.VENUE_FIELDS)):
            gone.add("howpublished")
        if "url" in change.values or not self._cited.url:
            gone.add("urldate")
        preprint_mentions.require_no_other_link(entry.fields.get(name, "") for name in gone - {*_OF_THE_CATALOGUE})
        self._values |= dict.fromkeys(gone)
        kind, wanted = bibtex_output.TYPES[change.moved_to]
        place = self._place(wanted, *(name for name in _VENUE_FIELDS if name in gone))
        self._values[place] = self._markup.name(venue)
        if place != wanted and (place, wanted) != ("journaltitle", "journal"):
            self._renamed[place] = wanted
            self._values.setdefault(wanted, None)
        written = re.compile(r"[\w-]+").search(self._text, entry.start)
        assert written
        return Edit(*written.span(), kind.upper() if written[0].isupper() else kind) if kind != entry.type else None

    def _name_span(self, field: str) -> tuple[int, int]:
        end = self._text.rindex("=", 0, self._entry.spans[field][0])
        while self._text[end - 1].isspace():
            end -= 1
        return end - len(field), end

    def _delimited(self, value: str, like: str) -> str:
        opening = self._text[self._entry.spans[like][0]]
        if opening == '"' and not re.search(r'(?<!\{\\)"', value):
            return f'"{value}"'
        return value if opening.isdigit() and value.isdigit() else f"{{{value}}}"

    def _removal(self, field: str) -> Edit:
        start, end = self._name_span(field)[0], self._entry.spans[field][1]
        rest = re.compile(r"(?:\s*+,)?[ \t]*+(?=([\r\n])?)").match(self._text, end)
        assert rest
        # A line that held nothing else goes too.
        indent = (rest[1] and editable.indent_before(self._text, start)) or ""
        return Edit(start - len(indent), rest.end(), "")

    def _addition(self, added: dict[str, str]) -> Edit:
        """After the last field that stays, and laid out as that is."""
        spans = self._entry.spans
        last = max((name for name in spans if self._values.get(name, "") is not None), key=spans.__getitem__)
        start, end = self._name_span(last)
        gap, equals = editable.indent_before(self._text, start) or " ", self._text[end : spans[last][0]]
        aligned = any(self._text.startswith("  ", self._name_span(name)[1]) for name in spans)
        width = len(last) + equals.index("=") - 1 if aligned else 0
        equals = " " + equals.lstrip() if aligned else equals
        like = "title" if "title" in spans else last
        fields = (f",{gap}{name.ljust(width)}{equals}{self._delimited(value, like)}" for name, value in added.items())
        return Edit(spans[last][1], spans[last][1], "".join(fields))

    def _require_single_fields(self) -> None:
        """BibTeX reads the first of a repeated field, and other programs read the last."""
        entry = self._entry
        blanks = (Edit(*span, " ") for span in entry.spans.values())
        rest = editable.applied(self._text, blanks, entry.start, entry.end)
        counts = Counter(name.lower() for name, equals in _FIELD_NAME.findall(rest) if equals)
        if repeated := sorted(name for name in self._values if counts[name] > 1):
            raise CannotFix(f"It has `{repeated[0]}` more than once.")

    def _edits(self) -> list[Edit]:
        entry, edits, added = self._entry, [], dict[str, str]()
        for field, value in self._values.items():
            if field not in entry.spans:
                if field in entry.fields:
                    raise CannotFix(f"Its `{field}` comes from another entry, which others may share.")
                added |= {} if value is None else {field: value}
            elif value is None:
                edits.append(self._removal(field))
            elif value != entry.fields[field]:
                edits.append(Edit(*entry.spans[field], self._delimited(value, field)))
        edits += [Edit(*self._name_span(field), name) for field, name in self._renamed.items()]
        return [*edits, self._addition(added)] if added else edits

    def edited(self, change: Amendment) -> str:
        values = dict(change.values)
        venue = values.pop("venue", None)
        retyped = self._move(change, venue) if venue and change.moved_to else None
        if venue and not change.moved_to:
            self._values[self._place(*_VENUE_FIELDS)] = self._markup.name(venue)
        if change.title:
            if "subtitle" in self._entry.fields:
                raise CannotFix("Its title is in two fields.")
            self._values["title"] = words.retitled(self._own("title"), change.title, self._markup)
        if change.authors:
            self._set_authors(change.authors)
        for field, value in values.items():
            self._set_value(field, value, moved=bool(change.moved_to))
        for field in self._entry.spans.keys() - self._values.keys() - {"file", "title", "author", "abstract"}:
            old = self._entry.fields[field]
            verbatim = field in _VERBATIM or "url" in field or "\\url" in old
            if (new := editable.with_identifiers(old, change, str if verbatim else self._markup.name)) != old:
                self._values[field] = new
        self._require_single_fields()
        edits = self._edits()
        return editable.applied(self._text, [retyped, *edits] if retyped else edits, self._entry.start, self._entry.end)


def _edited(
    text: str, entry: BibEntry, cited: Reference, ascii_only: bool, parents: set[str], change: Amendment
) -> str:
    if entry.key.lower() in parents:
        raise CannotFix("Other entries inherit its fields.")
    # An entry without letters outside ASCII gets none, since it may be for a BibTeX that cannot read them.
    return _EntryEditor(text, entry, cited, ascii_only or cited.raw.isascii()).edited(change)


def read(text: str, macros: dict[str, str], *, ascii_only: bool) -> list[EditableEntry]:
    """`macros` are the @string definitions of the files that a project reads before this one."""
    listed = list(bibtex_syntax.entries(text, dict(macros)))
    parents = {entry.fields["crossref"].strip().lower() for entry in listed if "crossref" in entry.fields}
    return [
        EditableEntry(
            cited, entry.start, entry.end, partial(_edited, text, entry, cited, ascii_only, parents), entry.fields.items
        )
        for entry, cited in zip(listed, bibtex.read(text, dict(macros)), strict=True)
    ]
