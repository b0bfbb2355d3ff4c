"""Corrects a .bib file from the resolved records, changing nothing but the wrong values."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kg_verify.files.decoding import content, decoded
from kg_verify.model import FLAGGED, Correction, KgVerifyError, Reference, Result
from kg_verify.normalise import authors, titles
from kg_verify.readers import dispatch
from kg_verify.readers.bibliography import bibtex, bibtex_syntax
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


def _edits(
    entry: bibtex_syntax.BibEntry, result: Result, text: str, ascii_only: bool
) -> Iterator[tuple[int, int, str] | None]:
    """(start, end, new text) for each wrong field, and None for each that has to be left."""
    settled = _same_work(result)
    for found in result.findings:
        if found.severity == "note" and not (found.code == "identifier-form" and "\\" in entry.fields.get("doi", "")):
            continue
        # An inherited field is shared with other entries, and a subtitle would have to be split off again.
        place = next((name for name in _PLACES.get(found.field, ()) if entry.fields.get(name)), "")
        usable = settled and place in entry.spans and not (place == "title" and "subtitle" in entry.fields)
        value = bibtex_output.written(found.field, result.work, ascii_only) if usable and result.work else None
        if value is None:
            yield None
            continue
        start, end = entry.spans[place]
        quoted = text[start] == '"' and '"' not in value
        yield (
            start,
            end,
            f'"{value}"' if quoted else value if text[start].isdigit() and value.isdigit() else f"{{{value}}}",
        )


def correct(path: Path, check: Callable[[Iterable[Reference]], Iterator[Result]]) -> Correction:
    text, encoding = decoded(content(path, str(path)), str(path))
    listed = list(bibtex_syntax.entries(text))
    if not listed:
        raise KgVerifyError(f"{path}: found no BibTeX entries.")
    ascii_only = text.isascii() or not encoding.startswith("utf")
    pieces, copied, fixed, left = [], 0, [], []
    for entry, result in zip(listed, check(dispatch.labelled(bibtex.read(text), str(path))), strict=True):
        edits = list(_edits(entry, result, text, ascii_only))
        for start, end, value in sorted(set(filter(None, edits))):
            pieces += [text[copied:start], value]
            copied = end
        if any(edits):
            fixed.append(result.key)
        if result.reference.problem or (None in edits and result.verdict in FLAGGED):
            left.append(result)
    return Correction(str(path), encoding, text, "".join([*pieces, text[copied:]]), fixed, left)


def write(correction: Correction) -> None:
    """Replaces the file in one step, unless it has changed since it was read."""
    path = Path(correction.path).resolve()
    if correction.after == correction.before:
        return
    if decoded(content(path, str(path)), correction.path)[0] != correction.before:
        raise KgVerifyError(f"{correction.path} changed while it was being checked, and was left as it is.")
    try:
        data = correction.after.encode(correction.encoding)
    except UnicodeEncodeError as error:
        raise KgVerifyError(
            f"{correction.path}: a correction does not fit its encoding. Save the file as UTF-8."
        ) from error
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kg-verify-") as folder:
        with Path(folder, path.name).open("wb") as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
        shutil.copymode(path, draft.name)
        os.replace(draft.name, path)
