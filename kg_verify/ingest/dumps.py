"""The files of a dump: in a folder, an archive or an object store."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import IO, cast

from kg_verify.files import decoding
from kg_verify.files.archives import HEAD, ArchiveWalker, hidden
from kg_verify.model import KgVerifyError

# The most that is held at once: one record, or a file in a syntax that has to be read whole.
MAX_BYTES = 256 << 20
_NOT_ASCII = bytes(range(128, 256))


@dataclass
class Member:
    """One plain file. `name` shows the way to it, and `head` is its first bytes, which `stream` still holds."""

    name: str
    stream: IO[bytes]
    head: bytes
    # The encoding that the user named.
    encoding: str | None = None
    # Once it is being read as text: the encoding, if that is a guess.
    guessed_encoding: str = ""

    def too_large(self) -> KgVerifyError:
        return KgVerifyError(
            f"{self.name}: more than {MAX_BYTES >> 20} MB would have to be read as one piece. Split the file."
        )

    @property
    def start(self) -> str:
        """The head's ASCII, which is all that tells a format. UTF-16 has zero bytes between the letters."""
        return self.head.replace(b"\0", b"").decode("ascii", "ignore")

    def text(self) -> str:
        """All of it, with its line ends as they are."""
        data = self.stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise self.too_large()
        text, encoding = decoding.decode(data, self.name, self.encoding)
        self.guessed_encoding = encoding.guess
        return text

    def in_utf8(self) -> IO[bytes]:
        """As a stream, for a file that may be too large to hold. Its encoding is told by its head."""
        # The head may end in the middle of a letter.
        encoding = decoding.encoding_of(self.head[:3] + self.head[3:].rstrip(_NOT_ASCII), self.encoding)
        self.guessed_encoding = encoding.guess
        self.stream.read(len(encoding.mark))
        if encoding.name == "utf-8":
            return self.stream
        return io.BufferedReader(decoding.Recoded(self.stream, self.name, encoding))


def listing(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(f for f in path.rglob("*") if f.is_file() and not hidden(f.relative_to(path).as_posix()))
    if not path.is_file():
        raise KgVerifyError(f"{path}: no such file or folder.")
    return [path]


def fingerprint(listed: Sequence[Path]) -> str:
    """Tells a second load of the same files from a new snapshot, without reading a whole dump twice."""
    digest = blake2b(digest_size=16)
    for file in listed:
        with file.open("rb") as stream:
            digest.update(b"%d" % file.stat().st_size + stream.read(max(4096, (8 << 20) // len(listed))))
    return digest.hexdigest()


def digest(listed: Sequence[Path]) -> str:
    """Of all the bytes, for files that people edit."""
    found = blake2b(digest_size=16)
    for file in listed:
        with file.open("rb") as stream:
            found.update(file_digest(stream, "blake2b").digest())
    return found.hexdigest()


def members(
    file: Path, encoding: str | None = None, counted: Callable[[int], None] | None = None, only: str = ""
) -> Iterator[Member]:
    """The plain files in a file, each to be read before the next. See `ArchiveWalker.streams`."""
    for name, stream in ArchiveWalker(file, str(file)).streams(counted, only):
        yield Member(name, stream, stream.peek(HEAD), encoding)


def _in_store(address: str) -> Path:
    try:
        from upath import UPath

        found = UPath(address)
        found.exists()
    except (ImportError, ValueError) as error:
        raise KgVerifyError(f"{address}: this needs the cluster extra and a package such as s3fs ({error}).") from error
    except OSError as error:
        raise KgVerifyError(f"{address}: the store cannot be read ({error}).") from error
    return cast(Path, found)


@contextmanager
def place(given: str | os.PathLike[str]) -> Iterator[Path]:
    """A path, or an address in an object store, which may fail at any time while it is in use."""
    if not (isinstance(given, str) and re.match(r"\w{2,}://", given)):
        yield Path(given)
        return
    try:
        yield _in_store(given)
    except (KgVerifyError, OSError):
        raise
    except Exception as error:  # Each store's package has errors of its own.
        raise KgVerifyError(f"{given}: loading from this store failed ({type(error).__name__}: {error}).") from error
