"""A correction as a diff that `patch` and `git apply` take."""

import codecs
import difflib
import re

from kg_verify.model import Correction
from kg_verify.reports.terminal import safe


def unified(correction: Correction, *, printable: bool) -> bytes:
    """In the file's own encoding, unless it is for a terminal."""
    mark = "\ufeff" if correction.mark == codecs.BOM_UTF8 else ""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", mark + text) for text in (correction.before, correction.after))
    lines = difflib.unified_diff(before, after, correction.path, correction.path)
    text = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    if printable:
        return "\n".join(map(safe, text.split("\n"))).encode()
    return text.encode("utf-8" if correction.encoding.startswith("utf") else correction.encoding, "replace")
