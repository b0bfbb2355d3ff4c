"""Tells a file's kind by its content."""

import re

LATEX = re.compile(r"\\(?:document(?:class|style)|bibliography|addbibresource)\s*[\[{]")
# The files of a folder that are read. One that the user names is read whatever its suffix.
SUFFIXES = {
    ".pdf", ".docx", ".doc", ".txt", ".md", ".ris", ".nbib", ".xml", ".nxml", ".json", ".jsonl", ".csv",
    ".tsv", ".xlsx", ".png", ".jpg", ".jpeg", ".tex", ".bib", ".bbl",
}  # fmt: skip
PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


def is_pdf(head: bytes) -> bool:
    return b"%PDF-" in head[:1024]


def is_office(head: bytes) -> bool:
    """Word and Excel files are zip files. Other archives are unpacked before a reader sees them."""
    return head.startswith(b"PK\x03\x04")


def needs_native_code(head: bytes) -> bool:
    """Whether a file that starts so is read by a library that a bad one can hang or crash."""
    return is_pdf(head) or head.startswith(PICTURES)
