"""Tells a file's kind by its content."""

import re

LATEX = re.compile(r"\\(?:document(?:class|style)|bibliography|addbibresource)\s*[\[{]")
PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


def needs_native_code(head: bytes) -> bool:
    """Whether a file that starts so is read by a library that a bad one can hang or crash."""
    return b"%PDF-" in head[:1024] or head.startswith(PICTURES)
