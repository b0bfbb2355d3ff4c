"""Walks files, folders and archives, and yields the plain streams in them. What a file is, is told by its bytes."""

import gzip
import io
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from kg_verify.files.archives import StrictHeader, hidden, reading
from kg_verify.model import KgVerifyError

HEAD = 1 << 16
MAX_NESTING = 4


class Member(NamedTuple):
    """One plain file. `name` shows the way to it, and `head` its first bytes, which `stream` still holds."""

    name: str
    stream: IO[bytes]
    head: bytes


class _Stream(io.RawIOBase):
    """Gives any reader the buffering that `peek` needs."""

    def __init__(self, source: IO[bytes], counted: Callable[[int], None] | None = None) -> None:
        self._source, self._counted = source, counted

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        if self._counted:
            self._counted(len(data))
        return len(data)


def _unpack(
    name: str, source: IO[bytes], depth: int, counted: Callable[[int], None] | None = None, only: str = ""
) -> Iterator[Member]:
    if depth > MAX_NESTING:
        raise KgVerifyError(f"{name}: archives are nested more than {MAX_NESTING} deep.")
    with reading(name):
        stream = io.BufferedReader(_Stream(source, counted), HEAD)
        head = stream.peek(HEAD)
        if head.startswith(b"\x1f\x8b"):
            yield from _unpack(name, cast(IO[bytes], gzip.GzipFile(fileobj=stream)), depth + 1, only=only)
        elif head[257:262] == b"ustar":
            with tarfile.open(fileobj=stream, mode="r|", tarinfo=StrictHeader) as archive:
                for item in archive:
                    wanted = item.isfile() and not hidden(item.name) and re.search(only, item.name)
                    if wanted and (inner := archive.extractfile(item)):
                        yield from _unpack(f"{name}/{item.name}", inner, depth + 1)
            while stream.read(HEAD):  # A gzip checksum comes last.
                pass
        elif head.startswith(b"PK\x03\x04"):
            if depth:
                raise KgVerifyError(
                    f"{name}: a zip file inside another archive cannot be streamed. Unpack the outer one."
                )
            with zipfile.ZipFile(source) as zipped:
                for info in zipped.infolist():
                    if info.flag_bits & 1:
                        raise KgVerifyError(f"{name}: the archive is encrypted.")
                    if not info.is_dir() and not hidden(info.filename):
                        with zipped.open(info) as inner:
                            yield from _unpack(f"{name}/{info.filename}", inner, depth + 1)
                    if counted:
                        counted(info.compress_size)
        else:
            yield Member(name, stream, head)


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


def members(file: Path, counted: Callable[[int], None] | None = None, only: str = "") -> Iterator[Member]:
    """The plain files in a file, each to be read before the next.

    `counted` hears of the bytes read from disk. `only` is a pattern for the names wanted from a tar file.
    """
    with file.open("rb") as source:
        yield from _unpack(str(file), source, 0, counted, only)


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
