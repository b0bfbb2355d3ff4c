"""Tells the files that merely lie in a folder, such as notes and figures, from papers that were not understood."""

import re
from pathlib import Path

from kg_verify.files.decoding import InputFile
from kg_verify.model import Paper, Reference
from kg_verify.readers import signatures
from kg_verify.readers.bibliography import bbl
from kg_verify.readers.layout.lines import heads_list, like_reference
from kg_verify.readers.signatures import NO_REFERENCES
from kg_verify.verify.papers.projects import Excuse

# LaTeX is not among them: of its files, only a whole document is a paper.
_PROSE = {".txt", ".typ", *signatures.MARKDOWN_SUFFIXES}
_ABOUT_THE_FOLDER = re.compile(r"(?:\d*readme.*|(?:licen[cs]e|copying|changelog|requirements)(?:[-_.]\w{1,7})?)", re.I)
_CITATION = re.compile(
    r"""
      \[@\w [^\[\]]{0,200}+ \] (?![(\[])    # [@quill2021], which is no link
    | \bet\ al\.,?\ \(?(?:19|20)\d\d        # Quill et al. (2021)
    | [a-z]\ \[\d{1,3}\][ .,]               # as in [3].
    """,
    re.VERBOSE,
)
_FEW_CITATIONS = 3
_PERSON = re.compile(r"\b[^\W\d_a-z][^\W\d_]")
_NOTICE = re.compile(r"(?i)\bcopyright\b|©")
_FIELDS = (re.compile(rb"(?i)\b(?:title|doi)\b"), re.compile(rb"(?i)\b(?:authors?|doi)\b"))
_HEAD = 1 << 20


def _has_list(text: str) -> bool:
    """Whether a heading such as "References" has a dated line soon after it."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return any(heads_list(line) and any(map(like_reference, lines[at + 1 : at + 4])) for at, line in enumerate(lines))


def _cites(text: str) -> bool:
    return _has_list(text) or len(_CITATION.findall(text)) >= _FEW_CITATIONS


def _may_be_a_work(cited: Reference) -> bool:
    if cited.doi or cited.arxiv or cited.pmid:
        return True
    if cited.type and cited.problem:  # A Python decorator starts as a BibTeX entry does.
        return not cited.raw.startswith("@") or "title" in cited.raw.lower()
    if cited.type:
        return bool(cited.title and (cited.authors or cited.year or len(cited.title.split()) > 3))
    return bool(cited.title and (cited.year or (cited.authors and cited.venue))) or bool(cited.authors and cited.year)


def _is_surely_a_work(cited: Reference) -> bool:
    if cited.type or cited.doi or cited.arxiv or cited.pmid:
        return _may_be_a_work(cited)
    named = bool(cited.authors and _PERSON.search(cited.authors[0]))
    placed = bool(cited.venue or cited.volume or cited.pages)
    return named and placed and bool(cited.year) and like_reference(cited.raw) and not _NOTICE.search(cited.raw)


def is_noise(file: InputFile, path: Path, paper: Paper) -> bool:
    """Whether all that was read as references is something else, such as the numbered clauses of a licence."""
    suffix, rows = path.suffix.lower(), paper.references
    if (
        any(map(_is_surely_a_work, rows))
        or suffix in signatures.OFFICE_SUFFIXES
        or file.data.startswith(signatures.PICTURES)
    ):
        return False
    if suffix in signatures.LIST_SUFFIXES:  # LaTeX's packages keep their settings in entries of this kind.
        return not any(cited.title or cited.authors or cited.url or cited.problem or not cited.type for cited in rows)
    if signatures.is_pdf(file.data):
        return _is_one_plain_page(file.data)
    if signatures.is_office(file.data):
        return True
    if bbl.has_entries(file.text) or _has_list(file.text):
        return False
    # What was written as a list or a paper has the benefit of the doubt.
    if suffix not in _PROSE | {".jsonl"} or _ABOUT_THE_FOLDER.fullmatch(path.stem):
        return True
    headed = any(heads_list(line.strip()) for line in file.text.split("\n"))
    return not (headed or paper.shortfall or any(map(_may_be_a_work, rows)))


def _is_one_plain_page(data: bytes) -> bool:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            return len(document) == 1 and not _has_list(document[0].get_textpage().get_text_range())
    except pypdfium2.PdfiumError:
        return False


def excuse(file: InputFile, path: Path, error: str) -> Excuse:
    """Where a file that ended in this error may be passed over."""
    suffix, is_empty = path.suffix.lower(), NO_REFERENCES in error
    if is_empty and _ABOUT_THE_FOLDER.fullmatch(path.stem):
        return "anywhere"
    if file.data.startswith(signatures.PICTURES):
        return "in a project"
    if signatures.is_pdf(file.data):
        return "in a project" if _is_one_plain_page(file.data) else "nowhere"
    if suffix in signatures.LIST_SUFFIXES:
        return "in a project" if is_empty else "nowhere"
    if suffix in signatures.OFFICE_SUFFIXES or suffix == ".pdf" or (suffix in _PROSE | {".tex"} and not is_empty):
        return "nowhere"
    if not is_empty:
        return "nowhere" if all(field.search(file.data, 0, _HEAD) for field in _FIELDS) else "anywhere"
    return "nowhere" if suffix in _PROSE and _cites(file.text) else "anywhere"
