"""Typst's Hayagriva files, and CSL items in YAML as Pandoc reads them."""

import re
from collections.abc import Iterator
from typing import Any

from kg_verify.files import yaml_values
from kg_verify.files.yaml_values import YamlMapping, as_list
from kg_verify.model import Reference
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import person
from kg_verify.readers import entries, entry_works
from kg_verify.readers.bibliography import csl

# Hayagriva tells what a work is by what it is part of.
_KIND_BY_PARENT = {"proceedings": "paper", "conference": "paper", "anthology": "chapter", "book": "chapter"}
_PANDOC_SPAN = re.compile(r"\[([^\[\]]*)\]\{\.[\w-]+\}")


def _text(value: Any) -> str:
    """A string, or the long form with `value`. Braces only protect capitals."""
    if isinstance(value, dict):
        value = value.get("value")
    return re.sub(r"(?<!\\)[{}]|\\(?=[{}$])", "", value) if isinstance(value, str) else ""


def _person(value: Any) -> str:
    if not isinstance(value, dict):
        return _text(value)
    return person(f"{_text(value.get('prefix'))} {_text(value.get('name'))}".strip(), _text(value.get("given-name")))


def _serial_numbers(entry: dict[str, Any]) -> dict[str, str]:
    """Older files have the DOI as a field of its own."""
    numbers = entry.get("serial-number")
    given = entry | numbers if isinstance(numbers, dict) else entry
    return {scheme: _text(given.get(scheme)) for scheme in ("doi", "pmid", "pmcid", "arxiv", "isbn", "issn")}


def _hayagriva(key: str, entry: Any) -> Reference:
    if not isinstance(entry, dict):
        return Reference(key=key, raw=str(entry)[:200], problem="it is not a Hayagriva entry")
    parent = next((parent for parent in as_list(entry.get("parent")) if isinstance(parent, dict)), {})
    inherited = parent | entry
    # A chapter without a title of its own is a place in its book.
    work, container = (entry, parent) if entry.get("title") or entry.get("author") else (inherited, {})
    numbers = _serial_numbers(entry)
    return entries.reference(
        key=key,
        kind=_KIND_BY_PARENT.get(_text(container.get("type")).lower(), _text(entry.get("type"))),
        title=_text(work.get("title")),
        people=map(_person, as_list(work.get("author") or work.get("editor"))),
        date=_text(inherited.get("date")),
        venue=_text(container.get("title")),
        volume=_text(parent.get("volume") or entry.get("volume")),
        pages=_text(inherited.get("page-range")),
        doi=numbers["doi"],
        pmid=numbers["pmid"],
        url=_text(entry.get("url")),
        arxiv=identifiers.arxiv(numbers["arxiv"], labelled=False),
        issue=_text(inherited.get("issue")),
        pmcid=numbers["pmcid"],
        note=_text(entry.get("note")),
        institution=_text(entry.get("organization")),
        publisher=_text(inherited.get("publisher")),
        address=_text(inherited.get("location")),
        edition=_text(inherited.get("edition")),
        isbn=numbers["isbn"],
        issn=numbers["issn"],
    )


def _csl(item: Any) -> Reference:
    if isinstance(item, str):
        return entry_works.read_one(item)
    if not isinstance(item, YamlMapping):
        return csl.reference(item)
    # Pandoc takes identifiers in lower case too, and writes spans round capitals that have to stay.
    fields = {name.upper() if name in ("doi", "url", "pmid", "pmcid") else name: value for name, value in item.items()}
    for name in ("title", "container-title"):
        if isinstance(fields.get(name), str):
            fields[name] = _PANDOC_SPAN.sub(r"\1", fields[name]).replace("*", "")
    cited = csl.reference(fields)
    cited.line = item.line
    return cited


def csl_items(items: Any) -> Iterator[Reference]:
    return map(_csl, as_list(items))


def _describes_works(document: Any) -> bool:
    """A file of settings has titles and types too, but not in one place."""
    if isinstance(document, dict) and not isinstance(document.get("references"), list):
        items, needed = list(document.values()), {"type"}
    else:
        items = as_list(document["references"] if isinstance(document, dict) else document)
        needed = {"type", "author", "issued"}
    mappings = (entry for entry in items if isinstance(entry, dict))
    return any(entry.keys() & needed and entry.keys() & {"title", "parent", "url", "DOI"} for entry in mappings)


def read(text: str, name: str) -> Iterator[Reference]:
    documents = yaml_values.documents(text, name)
    for document in documents if any(map(_describes_works, documents)) else ():
        if not isinstance(document, YamlMapping):
            yield from csl_items(document)
        elif isinstance(document.get("references"), list):
            yield from csl_items(document["references"])
        else:
            for key, entry, line in document.entries:
                cited = _hayagriva(key, entry)
                cited.line = line
                yield cited
