"""Text for display (`plain`) and text for comparison (`fold`)."""

import html
import re
import unicodedata
from collections.abc import Callable

from anyascii import anyascii

# The HTML, JATS and MathML tags that publishers leave in titles. Anything else in angle brackets is text.
_TAG_NAMES = (
    "i", "b", "u", "p", "em", "strong", "su[bp]", "inf", "tt", "sc", "scp", "br", "span", "font", "italic", "bold",
    "small", "title", "math", "m[inos]", "mrow", "msu[bp]", "inline-formula", "tex-math", "formula", "tex", "ovl",
)  # fmt: skip
_TAG = re.compile(
    rf"""
    </?
    (?: [a-z]+:[\w-]+ | {"|".join(_TAG_NAMES)} )  # Any name with a prefix, as in "mml:mi", or a known one
    (?: \s[^<>]{{0,300}} )?                       # Attributes
    /?>
    """,
    re.I | re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
OTHER_SCRIPT = re.compile(f"[Ѐ-ӿ{_UNSPACED}]+")
# A PDF leaves accents beside their letters, and apostrophes do not part words.
SILENT = "'`’‘ʼ´¨˜ˆˇ˘˙˚¸˝¯\u00ad\u200b\ufeff"
_MOST_GAPS = 5
_ASCII = bytes(ord(chr(c).lower()) if c < 128 and chr(c).isalnum() else 32 for c in range(256))


def plain(text: str) -> str:
    """Text without HTML or JATS markup, on one line."""
    for _ in range(2):  # Publishers often escape twice.
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _TAG.sub("", text)
    return " ".join(text.split())


class _Translation(dict[int, str]):
    """A translation table that works out each character once."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        char = chr(code)
        silent = char in SILENT or unicodedata.category(char) == "Mn"
        self[code] = "" if silent else self._convert(char)
        return self[code]


def _latin(char: str) -> str:
    if not char.isalnum():
        return " "
    return "".join(filter(str.isalnum, anyascii(char))).lower()


def _comparable(char: str) -> str:
    if UNSPACED_RUN.match(char) and char.isalnum():
        return char
    # Greek letters are spelled out, as authors do who cannot type them.
    words = unicodedata.name(unicodedata.normalize("NFKD", char)[0], "").split()
    if words[:1] == ["GREEK"] and "LETTER" in words:
        return words[-1].lower().replace("lamda", "lambda")
    return _latin(char)


_LATIN, _COMPARABLE = _Translation(_latin), _Translation(_comparable)


def fold(text: str, *, romanise: bool = False) -> str:
    """Lower-case words without accents or punctuation. Scripts written without spaces stay, unless romanised."""
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII, b"'`").decode().split())
    return " ".join(unicodedata.normalize("NFC", text).translate(_LATIN if romanise else _COMPARABLE).split())


def one_in_latin(first: str, second: str) -> bool:
    """Whether one text is in Latin letters and the other is not, so that it may be its translation."""

    def foreign(text: str) -> bool:
        return not text.isascii() and sum(map(len, OTHER_SCRIPT.findall(text))) > len(text) / 3

    return foreign(first) != foreign(second)


def fills_gaps(read: str, known: str) -> bool:
    """Whether a text is the known one but for a few unprintable signs, which a PDF gives for ligatures such as "ft"."""
    if read.isprintable():
        return False
    pieces = "".join(char if char.isprintable() else "\0" for char in read).split("\0", _MOST_GAPS)
    pattern = "[a-z]{2,3}".join(re.escape(fold(piece).replace(" ", "")) for piece in pieces)
    return bool(re.fullmatch(pattern, fold(known).replace(" ", "")))


def fold_char(char: str) -> str:
    """What `fold` makes of one character: letters, a space or nothing."""
    return _COMPARABLE[ord(char)]


def terms(folded: str) -> list[str]:
    """Search terms: words, and overlapping pairs of characters where a script has no spaces."""
    if folded.isascii():
        return folded.split()
    return UNSPACED_RUN.sub(_pairs, folded).split()


def _pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[i : i + 2] for i in range(max(1, len(run) - 1)))} "


STOP_WORDS = frozenset(
    {"a", "an", "and", "are", "as", "at", "by", "for", "from", "in", "is", "of", "on", "the", "to", "via", "with"}
)


def line_breaks(text: str) -> str:
    """What takes the place of removed text, so that later lines keep their numbers."""
    return "\n" * text.count("\n")


def as_seen(text: str) -> str:
    """With each accent joined to its letter, and without a terminal's colour codes."""
    return unicodedata.normalize("NFC", re.sub(r"\x1b\[[\d;]*m", "", text))
