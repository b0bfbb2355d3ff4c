"""Chooses the reader for a file, by its content. Each reader is imported only for its files."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import UNSET

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.readers import entry_works, freetext, signatures
from kg_verify.readers.bibliography import bibtex
from kg_verify.readers.folder import InputFolder
from kg_verify.readers.signatures import NO_REFERENCES

_JSON = re.compile(r'(?:\s*+(?:#|//).*\n)*\s*(?:\{\s*"|\[\s*["{\]])')
# Markdown may begin with a tag too.
_XML = re.compile(
    r"\s*<(?:\?xml|!DOCTYPE|xml|records|article|pmc-articleset|book|back|ref-list|TEI|listBibl|(?:b:)?Sources)\b"
)
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.S)
_TWO_ITEMS = re.compile(r"(?m)^\[?1[\].)] .{20,}(?:\n.*){0,5}?\n\[?2[\].)] ")


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def read_one(text: str) -> Reference:
    """One reference, written out or as a BibTeX entry. Of a whole list, all but one would go unchecked."""
    entries = list(islice(bibtex.read(text), 2)) if signatures.BIBTEX.match(text.lstrip()) else []
    if len(entries) > 1 or (not entries and "\n" in text and _TWO_ITEMS.search(text[: freetext.MAX_CHARACTERS])):
        return Reference(raw=text[:200], problem="it holds several references, and each has to be given apart")
    return entries[0] if entries else entry_works.read_one(text)


def _from_xml(text: str, name: str) -> Paper:
    from kg_verify.files import xml
    from kg_verify.readers.bibliography import xml_lists
    from kg_verify.readers.documents import odt

    root = xml.parse_bare(text.lstrip().encode(), name, "utf-8")
    if root.find("body/text") is not None:
        return odt.read([root]).paper(name)
    return Paper(name, list(xml_lists.read(root)))


def _written_out(text: str, name: str) -> Paper:
    """The references in a text's own words, or as BibTeX entries among them."""
    if signatures.BIBTEX.search(text):
        from kg_verify.readers import mixed_bibtex

        return Paper(name, mixed_bibtex.read(text, name))
    from kg_verify.readers.layout import typed

    return typed.from_text(text, name)


def _by_key(file: InputFile, path: Path, folder: InputFolder | None) -> Paper | None:
    """A Typst or Markdown source's citations. None for any other text."""
    if signatures.is_typst(file.text, file.name):
        from kg_verify.readers.documents import keyed, typst

        return typst.read(keyed.KeyedText(file, path), folder)
    if signatures.may_cite_by_key(file.text, file.name):
        from kg_verify.readers.documents import keyed, markdown

        return markdown.read(keyed.KeyedText(file, path), folder, _written_out)
    return None


def _from_text(file: InputFile, path: Path, folder: InputFolder | None) -> Paper:
    """Without a `folder`, the text is in no file and can include none."""
    text, name = file.text, file.name
    folder = folder if path.is_file() else None
    if text[:20].lstrip().startswith("```") and (fenced := _FENCED.fullmatch(text)) and "\n```" not in fenced[1]:
        text = fenced[1]
    if is_json(text):
        from kg_verify.readers.bibliography import json_lists

        return Paper(name, list(json_lists.read(text, name, read_one)))
    if signatures.is_html(text, name):
        from kg_verify.readers.documents import web_page

        return web_page.read(web_page.as_declared(file) if file.guessed_encoding else text, name)
    if _XML.match(text):
        return _from_xml(text, name)
    if signatures.is_yaml(text, name):
        from kg_verify.readers.bibliography import yaml_lists

        # An answer's bullets may look like YAML.
        if listed := list(yaml_lists.read(text, name)):
            return Paper(name, listed)
    if paper := _by_key(file, path, folder):
        return paper
    if signatures.BIBTEX.search(text) and "\\begin{document}" not in text:
        return _written_out(text, name)
    if signatures.is_latex(text, name) and folder:
        from kg_verify.readers.documents.latex import Project

        return Project(path, folder).paper()
    from kg_verify.readers.bibliography import bbl

    if bbl.has_entries(text):
        from kg_verify.readers import mixed_bibtex

        return Paper(name, mixed_bibtex.with_prose(list(bbl.read(text)), bbl.around_items(text), name))
    from kg_verify.readers.bibliography import spreadsheets, tagged
    from kg_verify.readers.layout import markdown_lines

    listed = tagged.read(text)
    if not listed and not markdown_lines.has_table(text, name):
        listed = list(spreadsheets.from_text(text, name))
    return Paper(name, listed) if listed else _written_out(text, name)


def _from_office(data: bytes, name: str) -> Paper:
    from kg_verify.files import archives
    from kg_verify.readers.bibliography import spreadsheets
    from kg_verify.readers.documents import office

    with archives.office(data, name) as archive:
        if manuscript := office.read(archive, name):
            return manuscript.paper(name)
        is_workbook = "xl/workbook.xml" in archive.namelist()
        return Paper(name, list(spreadsheets.from_workbook(data, name)) if is_workbook else [])


def _paper(file: InputFile, path: Path, folder: InputFolder | None) -> Paper:
    data, name = file.data, file.name
    if data.startswith(signatures.PICTURES):
        from kg_verify.readers.documents import ocr

        return ocr.read(data, name)
    if signatures.is_pdf(data):
        from kg_verify.readers.documents import pdf

        return pdf.read(data, name)
    if signatures.is_office(data):
        return _from_office(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise KgVerifyError(f"{name}: the Office file is encrypted, or in the old format. Save it as .docx or .xlsx.")
    return _from_text(file, path, folder)


def labelled(references: Iterable[Reference], name: str, guessed_encoding: str) -> Iterator[Reference]:
    """Gives each reference its file, and its place in the list where it has no key."""
    count = 0
    for count, cited in enumerate(references, 1):
        if not cited.file:
            cited.file, cited.guessed_encoding = name, guessed_encoding or UNSET
        cited.key = cited.key or str(count)
        yield cited
    if not count:
        raise KgVerifyError(f"{name}: {NO_REFERENCES}.")


def read_text(text: str, name: str) -> list[Reference]:
    """The references in a text that is in no file."""
    paper = _from_text(InputFile(text.encode(errors="replace"), name), Path(), None)
    return [*labelled(paper.references, name, ""), *paper.unread_rest()]


def read(file: InputFile, path: Path, folder: InputFolder | None = None) -> Paper:
    """The references in the file at `path`, which may include others from `folder`."""
    paper = _paper(file, path, folder)
    paper.file, paper.references = file.name, list(labelled(paper.references, file.name, file.guessed_encoding))
    return paper
