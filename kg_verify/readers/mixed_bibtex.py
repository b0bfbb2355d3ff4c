"""Text with BibTeX entries in it: a .bib file, or an answer that also cites in prose."""

from kg_verify.model import Reference
from kg_verify.readers.bibliography import bibtex


def read(text: str, name: str) -> list[Reference]:
    return list(bibtex.read(text))
