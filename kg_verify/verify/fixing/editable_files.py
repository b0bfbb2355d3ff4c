"""Finds the files that `fix` may edit in what the user gave, and reads their entries."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from kg_verify.files.decoding import InputFile, decode
from kg_verify.model import KgVerifyError
from kg_verify.readers import dispatch, signatures
from kg_verify.readers.bibliography import bibtex_syntax
from kg_verify.readers.documents import latex
from kg_verify.readers.folder import InputFolder
from kg_verify.verify.fixing.formats import bibtex_file, csl_file, ris_file
from kg_verify.verify.fixing.formats.editable import EditableEntry
from kg_verify.verify.papers import listing

_LIST_SUFFIXES = (".bib", ".ris", ".json")
_CSL_SIGN = re.compile(rb'"(?:issued|container-title)"\s*:')
_FORMATS = "`fix` edits BibTeX, RIS and CSL-JSON, and the bibliographies of a LaTeX project"


class ListFile:
    """A file of references, with its line ends and encoding as they are."""

    def __init__(self, file: InputFile, macros: dict[str, str] | None = None) -> None:
        self.file, self._macros = file, macros or {}
        self.text, self.encoding = decode(file.data, file.name, file.encoding)
        # The keys that a project cites. None if all entries count.
        self.cited_keys: set[str] | None = None

    def entries(self, text: str) -> list[EditableEntry]:
        """The entries of the file's text, before or after edits."""
        name = self.file.name
        ascii_only = self.text.isascii() or not self.encoding.name.startswith("utf")
        if dispatch.is_json(self.text):
            found = csl_file.read(text, name, ascii_only=ascii_only and ("\\u" in self.text or not self.text.isascii()))
        elif ris_file.is_ris(self.text) and not signatures.BIBTEX.search(self.text):
            found = ris_file.read(text)
        else:
            found = bibtex_file.read(text, self._macros, ascii_only=ascii_only)
        if not found:
            raise KgVerifyError(f"{name}: found no entries. {_FORMATS}.")
        list(dispatch.labelled((entry.reference for entry in found), name, self.encoding.guess))
        return found


def _bibliographies(source: Path, root: Path | None, encoding: str | None) -> Iterator[ListFile]:
    """The files that a LaTeX, Typst or Markdown source cites from."""
    file = InputFile.read(source, encoding=encoding)
    folder = InputFolder.around(file, source, root)
    references = dispatch.read(file, source, folder).references
    macros: dict[str, str] = {}
    for path in ((root or source.parent) / within for within in list(folder.use.read)):
        if path.suffix.lower() in _LIST_SUFFIXES:
            found = ListFile(folder.read(path), dict(macros))
            found.cited_keys = {cited.key for cited in references if cited.file == found.file.name}
            # One file may hold the @string macros of the next.
            list(bibtex_syntax.entries(found.text, macros))
            yield found


def _is_source(path: Path, encoding: str | None) -> bool:
    if path.suffix.lower() == ".tex":
        return latex.is_main(InputFile.read(path, encoding=encoding).text)
    return path.suffix.lower() in signatures.SOURCE_SUFFIXES


def _in_folder(folder: Path, encoding: str | None) -> Iterator[ListFile]:
    """As in a check, a list that nothing cites from counts whole."""
    files, cited_from = listing.files_in(folder), set()
    for path in files:
        with suppress(KgVerifyError):  # A source without references has nothing to correct.
            for found in _bibliographies(path, folder, encoding) if _is_source(path, encoding) else ():
                if found.cited_keys:
                    cited_from.add(os.path.realpath(found.file.name))
                    yield found
    for path in files:
        if path.suffix.lower() in _LIST_SUFFIXES and os.path.realpath(path) not in cited_from:
            file = InputFile.read(path, encoding=encoding)
            if path.suffix.lower() == ".json" and not _CSL_SIGN.search(file.data):
                continue
            found = ListFile(file)
            # A file of macros has no entries.
            if path.suffix.lower() != ".bib" or any(bibtex_syntax.entries(found.text)):
                yield found


def _in_path(path: Path, encoding: str | None) -> list[ListFile]:
    if os.path.isdir(path):
        found = list(_in_folder(path, encoding))
    elif path.suffix.lower() in signatures.SOURCE_SUFFIXES:
        found = [one for one in _bibliographies(path, None, encoding) if one.cited_keys]
        # It may hold BibTeX entries itself, as a chatbot's answer or a `filecontents` environment does.
        file = InputFile.read(path, encoding=encoding)
        found += [ListFile(file)] if not found and signatures.BIBTEX.search(file.text) else []
    else:
        file = InputFile.read(path, str(path), encoding)
        binary = signatures.needs_native_code(file.data) or signatures.is_office(file.data)
        found = [] if binary else [ListFile(file)]
    if not found:
        raise KgVerifyError(f"{path}: found no file to correct. {_FORMATS}.")
    return found


def find(paths: Iterable[Path], encoding: str | None) -> list[ListFile]:
    """Each file once, though several documents cite from it."""
    files: dict[str, ListFile] = {}
    for found in (found for path in paths for found in _in_path(path, encoding)):
        first = files.setdefault(os.path.realpath(found.file.name), found)
        if first.cited_keys is not None:
            first.cited_keys = None if found.cited_keys is None else first.cited_keys | found.cited_keys
    return list(files.values())
