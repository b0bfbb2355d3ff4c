"""Corrects a .bib file from the resolved records, changing nothing but the wrong values."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kg_verify.files.decoding import Encoding, InputFile, decode
from kg_verify.model import FLAGGED, Correction, Finding, KgVerifyError, Reference, Result, Work
from kg_verify.normalise import authors, titles
from kg_verify.readers import dispatch
from kg_verify.readers.bibliography import bibtex, bibtex_syntax
from kg_verify.readers.bibliography.bibtex_syntax import BibEntry
from kg_verify.verify.references import bibtex_output

# A finding's field, and the BibTeX fields that may hold it.
_PLACES = {
    "title": ("title",),
    "authors": ("author", "editor"),
    "year": ("year", "date"),
    "venue": bibtex.VENUE_FIELDS,
    "volume": ("volume",),
    "pages": ("pages",),
    "doi": ("doi",),
    "arxiv": ("eprint",),
    "pmid": ("pmid",),
}


def _same_work(result: Result) -> bool:
    """Whether the author surely meant this work, so that a correction cannot swap in another."""
    cited, work = result.reference, result.work
    if result.review and work:
        return True
    if not work or not cited.title or not work.title:
        return False
    wrong = {found.field for found in result.findings if found.severity != "note"}
    if "title" in wrong:
        close = titles.overlap(titles.words(cited.title), titles.words(work.title)) >= 0.75
        numbered_alike = titles.numbers(cited.title) == titles.numbers(work.title)
        return close and numbered_alike and wrong == {"title"} and "authors" in result.compared
    if "authors" in wrong and authors.align(cited.authors, work.authors).overlap < 0.5:
        return wrong == {"authors"} and not {"venue", "doi", "arxiv"}.isdisjoint(result.compared)
    return True


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _Editor:
    """Works out the edits to one file's text."""

    def __init__(self, text: str, encoding: Encoding, guessed_sources: Container[str]) -> None:
        self._text, self._guessed, self._guessed_sources = text, encoding.guessed, guessed_sources
        self._ascii_only = text.isascii() or not encoding.name.startswith("utf")

    def _rests_on_a_guess(self, found: Finding, old: str, new: str) -> bool:
        """Whether the edit would remove or write letters that a guess at an encoding may have got wrong."""
        if self._guessed and not (old + new).isascii():
            return True
        from_guess = any(source.name in self._guessed_sources for source in found.sources)
        return from_guess and not (found.expected or "").isascii()

    def _edit(self, entry: BibEntry, work: Work, found: Finding) -> _Edit | None:
        place = next((name for name in _PLACES.get(found.field, ()) if entry.fields.get(name)), "")
        # An inherited field is shared with other entries, and a subtitle would have to be split off again.
        if place not in entry.spans or (place == "title" and "subtitle" in entry.fields):
            return None
        start, end = entry.spans[place]
        old, value = self._text[start:end], bibtex_output.written(found.field, work, self._ascii_only)
        if value is None or self._rests_on_a_guess(found, old, value):
            return None
        if old.startswith('"') and '"' not in value:
            return _Edit(start, end, f'"{value}"')
        if old[:1].isdigit() and value.isdigit():
            return _Edit(start, end, value)
        return _Edit(start, end, f"{{{value}}}")

    def edits(self, entry: BibEntry, result: Result) -> Iterator[_Edit | None]:
        """An edit for each wrong field, and None for each that has to be left."""
        work = result.work if _same_work(result) else None
        for found in result.findings:
            escaped_doi = found.code == "identifier-form" and "\\" in entry.fields.get("doi", "")
            if found.severity != "note" or escaped_doi:
                yield self._edit(entry, work, found) if work else None


def correct(
    file: InputFile, check: Callable[[Iterable[Reference]], Iterator[Result]], guessed_sources: Container[str]
) -> Correction:
    """`guessed_sources` are the graph's sources whose encoding was a guess."""
    text, encoding = decode(file.data, file.name, file.encoding)
    listed = list(bibtex_syntax.entries(text))
    if not listed:
        raise KgVerifyError(f"{file.name}: found no BibTeX entries.")
    editor = _Editor(text, encoding, guessed_sources)
    results = check(dispatch.labelled(bibtex.read(text), file.name, encoding.guess))
    pieces, copied, fixed, left = [], 0, [], []
    for entry, result in zip(listed, results, strict=True):
        edits = list(editor.edits(entry, result))
        for start, end, value in sorted(set(filter(None, edits))):
            pieces += [text[copied:start], value]
            copied = end
        if any(edits):
            fixed.append(result.key)
        if result.reference.problem or (None in edits and result.verdict in FLAGGED):
            left.append(result)
    after = "".join([*pieces, text[copied:]])
    return Correction(file.name, encoding.name, text, after, fixed, left, file.data, encoding.mark)


def write(correction: Correction) -> None:
    """Replaces the file in one step, unless it has changed since it was read."""
    path = Path(correction.path).resolve()
    if correction.after == correction.before:
        return
    if InputFile.read(path).data != correction.original:
        raise KgVerifyError(f"{correction.path} changed while it was being checked, and was left as it is.")
    data = correction.content()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kg-verify-") as folder:
        with Path(folder, path.name).open("wb") as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
        shutil.copymode(path, draft.name)
        os.replace(draft.name, path)
