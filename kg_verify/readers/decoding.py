"""Bytes to text, for files that people save themselves."""

from charset_normalizer import from_bytes

from kg_verify.model import KgVerifyError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def decoded(data: bytes, name: str) -> tuple[str, str]:
    """A file's text, with its line ends as they are, and the encoding that it was saved in."""
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if best is None or "\0" in (text := str(best)):
        raise KgVerifyError(f"{name}: not a text file in a known encoding. Save it as UTF-8.")
    return text, "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


def decode(data: bytes, name: str) -> str:
    return decoded(data, name)[0]
