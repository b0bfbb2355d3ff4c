"""Writes a change into an item of CSL-JSON."""

import json
import re
from functools import partial
from typing import Any

from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers.bibliography import json_lists
from kg_verify.readers.dispatch import read_one
from kg_verify.verify.fixing import preprint_mentions, words
from kg_verify.verify.fixing.amendments import Amendment, Author, CannotFix
from kg_verify.verify.fixing.formats import editable, json_spans
from kg_verify.verify.fixing.formats.editable import EditableEntry
from kg_verify.verify.fixing.name_style import NameStyle
from kg_verify.verify.references import csl_output, presentable

_DATES = ("issued", "published-print", "published-online")
_OF_THE_VENUE = (
    "ISBN", "ISSN", "article-number", "chapter-number", "collection-editor", "collection-number",
    "collection-title", "container-title-short", "edition", "event", "event-date", "event-place", "event-title",
    "genre", "journalAbbreviation", "number-of-pages", "page-first", "published-online", "published-print",
    "publisher", "publisher-place", "short-container-title",
)  # fmt: skip
_MAY_NAME_PREPRINT = ("archive", "number", "source")
_MAY_HOLD_IDENTIFIERS = ("DOI", "PMID", "URL", "container-title", "note", "number", "volume")
_NAME_PARTS = ("family", "given", "literal")


class _ItemEditor:
    def __init__(self, text: str, cited: Reference, ascii_only: bool) -> None:
        self._text, self._cited, self._ascii_only = text, cited, ascii_only
        self._item, self._written = json.loads(text), json_spans.written(text)
        # The text of new values, by key. None removes a key.
        self._values: dict[str, str | None] = {}

    def _json(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self._ascii_only)

    def _respelt(self, written: str, wrong: str, right: str) -> str:
        name = json.loads(written)
        if isinstance(name, str):
            return self._json(words.respelt(name, wrong, right, words.PLAIN))
        for part in _NAME_PARTS:
            if isinstance(old := name.get(part), str) and (new := words.respelt(old, wrong, right, words.PLAIN)) != old:
                return json_spans.with_values(written, {part: self._json(new)})
        return written

    def _added(self, name: str, style: NameStyle, like: str) -> str:
        """A new name, in the form and layout of another."""
        other = json.loads(like)
        parts = {"literal": name.strip("{}")}
        if not presentable.is_group(name):
            family, given = style.parts(name)
            split = isinstance(other, dict) and "family" in other
            parts = {"family": family, "given": given} if split else {"literal": style.joined(family, given)}
        if not isinstance(other, dict):
            return self._json(parts["literal"])
        if other.keys().isdisjoint(parts):
            return self._json(parts)
        return json_spans.with_values(
            like, dict.fromkeys(other) | {key: self._json(v) for key, v in parts.items() if v}
        )

    def _set_authors(self, authors: list[Author]) -> None:
        key = "author" if self._item.get("author") else "editor"
        text = self._written[key] if isinstance(self._item[key], list) else f"[{self._written[key]}]"
        written = [text[member.start : member.end] for member in json_spans.members(text)]
        if len(written) != len(self._cited.authors):
            raise CannotFix("Its list of names has empty items.")
        style, listed = NameStyle.of(self._cited.authors), []
        for author in authors:
            if author.cited is None:
                listed.append(self._added(author.name, style, written[0]))
            else:
                name = written[author.cited]
                listed.append(self._respelt(name, *author.respelt) if author.respelt else name)
        self._values[key] = json_spans.with_elements(text, listed)

    def _set_year(self, year: str, *, moved: bool) -> None:
        dated = [key for key in _DATES if re.search(r"\d{4}", self._written.get(key, ""))]
        has_month = len(re.findall(r"\d+", self._written.get("issued", ""))) > 1
        if moved:
            dated = [key for key in dated if key == "issued" and not has_month]
        if not dated:
            self._values["issued"] = self._json(csl_output.issued(int(year)))
        else:
            self._values |= {key: editable.with_year(self._written[key], year) for key in dated}

    def _move(self, change: Amendment) -> None:
        assert change.moved_to
        preprint_mentions.require_no_other_link(
            self._written.get(key, "") for key in (*_OF_THE_VENUE, "container-title")
        )
        self._values |= dict.fromkeys(_OF_THE_VENUE)
        if "url" in change.values or not self._cited.url:
            self._values["accessed"] = None
        self._values["type"] = self._json(csl_output.TYPES[change.moved_to])
        if self._item.get("author"):
            self._values["editor"] = None
        if change.leaves_preprint:
            named = (key for key in _MAY_NAME_PREPRINT if preprint_mentions.is_only_mention(str(self._item.get(key))))
            self._values |= dict.fromkeys(named)

    def edited(self, change: Amendment) -> str:
        item = self._item
        for key in _MAY_HOLD_IDENTIFIERS:
            if isinstance(old := item.get(key), str) and (new := editable.with_identifiers(old, change)) != old:
                self._values[key] = self._json(new)
        if change.moved_to:
            self._move(change)
        if change.title:
            if item.get("subtitle") or not isinstance(item["title"], str):
                raise CannotFix("Its title is in several parts.")
            self._values["title"] = self._json(words.retitled(item["title"], change.title, words.PLAIN))
        if change.authors:
            self._set_authors(change.authors)
        for field, value in change.values.items():
            if field == "year" and value:
                self._set_year(value, moved=bool(change.moved_to))
            elif key := csl_output.KEYS.get(field, ""):
                numeric = isinstance(item.get(key), int) and re.fullmatch(r"[1-9][0-9]*", value or "")
                self._values[key] = value if value is None or numeric else self._json(value)
        return json_spans.with_values(self._text, self._values)


def _edited(text: str, cited: Reference, ascii_only: bool, change: Amendment) -> str:
    if not text.startswith("{") or "text" in json_spans.written(text):
        raise CannotFix("It is text, and no item of CSL-JSON.")
    try:
        return _ItemEditor(text, cited, ascii_only).edited(change)
    except ValueError:
        raise CannotFix("It has a comment in it.") from None


def _fields(text: str) -> list[tuple[str, str]]:
    return [(key, json.dumps(value, ensure_ascii=False)) for key, value in json.loads(text).items()]


def _items(text: str) -> list[json_spans.JsonMember]:
    """The items of an array, of an object's lists, or of JSON Lines."""
    top = list(json_spans.values(text))
    if len(top) != 1:
        return top
    if isinstance(top[0].value, list):
        return json_spans.members(text, top[0].start)
    lists = [
        m for m in json_spans.members(text, top[0].start) if m.key in json_lists.LISTS and isinstance(m.value, list)
    ]
    lists.sort(key=lambda member: json_lists.LISTS.index(member.key))
    return [item for member in lists for item in json_spans.members(text, member.value_start)] if lists else top


def read(text: str, name: str, *, ascii_only: bool) -> list[EditableEntry]:
    references = list(json_lists.read(text.replace("\r\n", "\n").replace("\r", "\n"), name, read_one))
    try:
        pairs = list(zip(references, _items(text), strict=True))
    except (ValueError, RecursionError) as error:
        raise KgVerifyError(f"{name}: not valid JSON ({error}).") from error
    return [
        EditableEntry(
            cited, item.start, item.end, partial(_edited, written, cited, ascii_only), partial(_fields, written)
        )
        for cited, item in pairs
        for written in [text[item.start : item.end]]
    ]
