"""Bytes to text, for every reader and loader."""

import codecs
import io
import logging
import sys
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import chardetng_py

from kg_verify.model import KgVerifyError

MAX_BYTES = 256 << 20
MAX_TEXT_BYTES = 64 << 20
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# The detector names encodings as browsers do, and Python's codecs of those names hold fewer characters.
_CODECS = {"Big5": "big5hkscs", "EUC-KR": "cp949", "GBK": "gb18030", "Shift_JIS": "cp932", "windows-874": "cp874"}
_log = logging.getLogger(__name__)


class Encoding(NamedTuple):
    # Python's name for it.
    name: str
    # The byte order mark that the file begins with, if any.
    mark: bytes = b""
    guessed: bool = False

    @property
    def guess(self) -> str:
        """The name if it is a guess, and else nothing."""
        return self.name if self.guessed else ""

    @property
    def errors(self) -> str:
        """A byte that does not fit a guess is no more doubtful than the others, so it does not stop the reading."""
        return "replace" if self.guessed else "strict"


def checked(named: str | None) -> str | None:
    """Python's name for the encoding that a user has named."""
    if not named:
        return None
    try:
        "".encode(named)
        return codecs.lookup(named).name
    except (LookupError, ValueError):
        raise KgVerifyError(f"There is no encoding {named!r}. Examples are cp1250, latin1 and shift_jis.") from None


def encoding_of(data: bytes, named: str | None = None) -> Encoding:
    """A byte order mark decides, then valid UTF-8, then the user's word. Without any of these, it is a guess."""
    for mark, name in _MARKS.items():
        if data.startswith(mark):
            return Encoding(name, mark)
    detected = chardetng_py.detect(data, allow_utf8=True)
    # Plain ASCII passes for UTF-8, and says nothing against the user's word.
    if detected == "UTF-8" and not (named and data.isascii()):
        return Encoding("utf-8")
    if named:
        return Encoding(codecs.lookup(named).name)
    return Encoding(codecs.lookup(_CODECS.get(detected, detected)).name, guessed=True)


def decode(data: bytes, name: str, named: str | None = None) -> tuple[str, Encoding]:
    """A file's text, with its line ends as they are, and its encoding."""
    encoding = encoding_of(data, named)
    _log.debug("%s is read as %s", name, encoding)
    data = data.removeprefix(encoding.mark)
    try:
        text = data.decode(encoding.name, encoding.errors)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise KgVerifyError(f"{name}:{line}: the text is not {encoding.name}.") from error
    if "\0" in text:
        raise KgVerifyError(f"{name}: not a text file in a known encoding. Name one with --encoding.")
    return text, encoding


class Recoded(io.RawIOBase):
    """A stream of text in another encoding, as UTF-8."""

    def __init__(self, stream: IO[bytes], name: str, encoding: Encoding) -> None:
        self._text = io.TextIOWrapper(stream, encoding.name, encoding.errors, newline="")
        self._name, self._pending = name, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            self._pending = self._pending or self._text.read(len(buffer)).encode()
        except UnicodeError as error:
            raise KgVerifyError(f"{self._name}: the text is not {self._text.encoding}.") from error
        data, self._pending = self._pending[: len(buffer)], self._pending[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)


class InputFile:
    """The bytes of a user's file, the name that it is shown by, and the encoding that the user named for it."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self.data, self.name, self.encoding = data, name, checked(encoding)
        # Once it has been read as text: the encoding, if that was a guess.
        self.guessed_encoding = ""
        self._text: str | None = None

    @classmethod
    def read(cls, path: Path, name: str = "", encoding: str | None = None) -> Self:
        """A file, or standard input for "-"."""
        is_stdin = str(path) == "-"
        name = name or ("standard input" if is_stdin else str(path))
        too_large = KgVerifyError(f"{name}: the file is larger than {MAX_BYTES >> 20} MB. Split it.")
        try:
            if not is_stdin and path.stat().st_size > MAX_BYTES:
                raise too_large
            with sys.stdin.buffer if is_stdin else path.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise KgVerifyError(f"{name}: {error.strerror}.") from error
        if len(data) > MAX_BYTES:
            raise too_large
        return cls(data, name, encoding)

    @property
    def text(self) -> str:
        """With one kind of line end."""
        if self._text is None:
            if len(self.data) > MAX_TEXT_BYTES:
                raise KgVerifyError(f"{self.name}: the text is longer than {MAX_TEXT_BYTES >> 20} MB. Split it.")
            text, encoding = decode(self.data, self.name, self.encoding)
            self._text = text.replace("\r\n", "\n").replace("\r", "\n")
            self.guessed_encoding = encoding.guess
        return self._text
