"""Bytes to text, for files that people save themselves."""

import sys
from pathlib import Path

from charset_normalizer import from_bytes

from kg_verify.model import KgVerifyError

MAX_BYTES = 256 << 20
MAX_TEXT_BYTES = 64 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def decoded(data: bytes, name: str) -> tuple[str, str]:
    """A file's text, with its line ends as they are, and the encoding that it was saved in."""
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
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
