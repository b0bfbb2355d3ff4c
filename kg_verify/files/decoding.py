"""Bytes to text, for files that people save themselves."""

import math
import re
import sys
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from kg_verify.model import KgVerifyError

MAX_BYTES = 256 << 20
MAX_TEXT_BYTES = 64 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
# In GB18030 these bytes are a word, a sign or an accented letter. In Windows-1252 they are nonsense.
_CHINESE = re.compile(rb"[\xa1-\xfe]{4}|[\xa1\xa3\xa8][\xa1-\xfe]")


def _rank(reading: CharsetMatch) -> int:
    """The library's own order suits prose. It takes the lone accents of a list of names for Chinese."""
    if reading.encoding == "gb18030":
        return 1 if _CHINESE.search(reading.raw) else -1
    return 2 if reading.encoding == "utf_8" else 0


def decoded(data: bytes, name: str) -> tuple[str, str]:
    """A file's text, with its line ends as they are, and the encoding that it was saved in."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = max(readings, key=_rank, default=None)
    if best is None or "\0" in (found := str(best)):
        raise KgVerifyError(f"{name}: not a text file in a known encoding. Save it as UTF-8.")
    return found, "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


def decode(data: bytes, name: str) -> str:
    return decoded(data, name)[0]


def content(path: Path, name: str) -> bytes:
    """A file's bytes, or standard input's for "-"."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1) if str(path) == "-" or path.stat().st_size <= MAX_BYTES else None
    except OSError as error:
        raise KgVerifyError(f"{name}: {error.strerror}.") from error
    if data is None or len(data) > MAX_BYTES:
        raise KgVerifyError(f"{name}: the file is larger than {MAX_BYTES >> 20} MB. Split it.")
    return data


def text(data: bytes, name: str) -> str:
    """A paper's or a list's text, with one kind of line end."""
    if len(data) > MAX_TEXT_BYTES:
        raise KgVerifyError(f"{name}: the text is longer than {MAX_TEXT_BYTES >> 20} MB. Split it.")
    return decode(data, name).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, name: str) -> str:
    return text(content(path, name), name)
