"""The one walker of zip, tar, gzip and bzip2 files, which may be damaged or hostile. Their bytes tell their kind."""

import bz2
import gzip
import io
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from kg_verify.files.decoding import MAX_TEXT_BYTES
from kg_verify.model import KgVerifyError

# How much of a stream `peek` shows.
HEAD = 1 << 16
MAX_NESTING = 4
# An archive, with those inside it, may unpack to this many times its size, and always to MIN_EXPANSION bytes.
MAX_RATIO = 100
MIN_EXPANSION = 256 << 20
# It may hold one file for each kilobyte of its size, and always this many.
MIN_MEMBERS = 100_000
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP = b"\x1f\x8b"
# Text may begin with "BZh" too, so the mark of the first block, or of the end, has to follow.
_BZIP2 = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")

# A stream whose first bytes can be looked at without reading them.
Stream: TypeAlias = "io.BufferedReader[Any]"


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Turns the many ways in which an archive can be broken into one message."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile, NotImplementedError) as error:
        raise KgVerifyError(f"{name}: the archive is truncated or damaged ({error}).") from error


@contextmanager
def office(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """A Word or Excel file."""
    with _reading(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(item.file_size for item in archive.infolist() if item.filename.endswith(".xml")) > MAX_TEXT_BYTES:
            raise KgVerifyError(f"{name}: its text unpacks to more than {MAX_TEXT_BYTES >> 20} MB.")
        yield archive


def hidden(name: str) -> bool:
    return any(part == "__MACOSX" or (part[:1] == "." and part.strip(".")) for part in name.split("/"))


def plain_name(name: str) -> str:
    """A file's name without the extension of its compression."""
    return re.sub(r"(?i)\.(?:gz|bz2)$", "", name)


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def is_archive(stream: Stream) -> bool:
    """Word, Excel and OpenDocument files are zip files too, and do not count. A zip file's stream has to seek."""
    head = stream.peek(HEAD)
    if not head.startswith(_ZIP):
        return head.startswith(_GZIP) or bool(_BZIP2.match(head)) or _is_tar(head)
    try:
        with zipfile.ZipFile(stream) as archive:
            names = set(archive.namelist())
            return "[Content_Types].xml" not in names and not {"mimetype", "content.xml"} <= names
    except zipfile.BadZipFile:
        return True
    finally:
        stream.seek(0)


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes an archive that is cut off at or inside a header for a whole one."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_StrictHeader":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise tarfile.ReadError(str(error)) from error


class _Bzip2File(bz2.BZ2File):
    """bz2 reports damaged data with a bare OSError, which would pass for a failure of the disk."""

    def read(self, size: int | None = -1) -> bytes:
        try:
            return super().read(size)
        except OSError as error:
            if error.errno is None:
                raise EOFError(str(error)) from error
            raise


class _Metered(io.RawIOBase):
    """Tells `counted` of the bytes that are read, and names the archive if it turns out to be damaged."""

    def __init__(
        self, name: str, source: Any, counted: Callable[[int], None] | None = None, *, seekable: bool = False
    ) -> None:
        self._name, self._source, self._counted, self._seekable = name, source, counted, seekable

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._source.seek(offset, whence)) if self._seekable else super().seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        with _reading(self._name):
            data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        if self._counted:
            self._counted(len(data))
        return len(data)


@contextmanager
def _seekable_if_zip(stream: Stream) -> Iterator[Stream]:
    """A zip file's directory is at its end, so one that is inside another archive is copied to disk first."""
    if stream.seekable() or not stream.peek(HEAD).startswith(_ZIP):
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield io.BufferedReader(_Metered("", copy, seekable=True), HEAD)


class ArchiveWalker:
    """Walks one file and the archives inside it, which all draw on the same limits."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = file, name
        size = file.stat().st_size
        self._most_bytes = max(MIN_EXPANSION, MAX_RATIO * size)
        self._most_members = max(MIN_MEMBERS, size >> 10)
        self._bytes = self._members = 0
        self._links: list[str] = []

    def _spend(self, size: int, members: int = 0) -> None:
        self._bytes += size
        self._members += members
        if self._bytes > self._most_bytes or self._members > self._most_members:
            limits = f"{self._most_bytes >> 20:,} MB or {self._most_members:,} files"
            raise KgVerifyError(f"{self._name}: the archive holds more than {limits}.")

    def _metered(self, name: str, source: Any) -> Stream:
        return io.BufferedReader(_Metered(name, source, self._spend), HEAD)

    def _in_zip(self, name: str, stream: Stream) -> Iterator[tuple[str, "Stream | None"]]:
        with zipfile.ZipFile(stream) as archive:
            for info in archive.infolist():
                self._spend(0, members=1)
                if info.is_dir():
                    continue
                if info.flag_bits & 1:
                    yield info.filename, None
                    continue
                with archive.open(info) as member:
                    yield info.filename, self._metered(name, member)

    def _in_tar(self, name: str, stream: Stream) -> Iterator[tuple[str, "Stream | None"]]:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
            for item in archive:
                self._spend(0, members=1)
                if item.isfile():
                    yield item.name, self._metered(name, archive.extractfile(item))
                elif item.issym() or item.islnk():
                    self._links.append(f"{name}/{item.name}")
        while stream.read(HEAD):  # A gzip checksum comes last.
            pass

    def _members_of(self, name: str, stream: Stream, depth: int) -> Iterator[tuple[str, "Stream | None"]]:
        """One archive's regular files, and so no link that could point outside. A .tar.gz file is one archive.

        Each comes with its path in the archive, which is empty for the content of a gzip or bzip2 file.
        An encrypted one has no stream.
        """
        if depth >= MAX_NESTING:
            raise KgVerifyError(f"{name}: archives are nested more than {MAX_NESTING} deep.")
        with _reading(name):
            head = stream.peek(HEAD)
            if head.startswith(_ZIP):
                yield from self._in_zip(name, stream)
            elif _is_tar(head):
                yield from self._in_tar(name, stream)
            else:
                packed = gzip.GzipFile(fileobj=stream) if head.startswith(_GZIP) else _Bzip2File(stream)
                inflated = io.BufferedReader(_Metered(name, packed), HEAD)
                if _is_tar(inflated.peek(HEAD)):
                    yield from self._in_tar(name, inflated)
                else:
                    yield "", self._metered(name, inflated)

    def _streams(self, name: str, source: Stream, depth: int, only: str) -> Iterator[tuple[str, Stream]]:
        with _seekable_if_zip(source) as stream:
            if not is_archive(stream):
                yield name, stream
                return
            for path, member in self._members_of(name, stream, depth):
                if hidden(path):
                    continue
                if member is None:
                    raise KgVerifyError(f"{name}: the archive is encrypted.")
                if not path:
                    yield from self._streams(name, member, depth + 1, only)
                elif re.search(only, path):
                    yield from self._streams(f"{name}/{path}", member, depth + 1, "")

    def streams(self, counted: Callable[[int], None] | None = None, only: str = "") -> Iterator[tuple[str, Stream]]:
        """Each plain file at any depth, with the way to it. Each is to be read before the next.

        `counted` hears of the bytes read from disk. `only` is a pattern for the wanted paths in the outermost archive.
        """
        with self._file.open("rb") as source:
            metered = _Metered(self._name, source, counted, seekable=True)
            yield from self._streams(self._name, io.BufferedReader(metered, HEAD), 0, only)

    def unpack(self, archive: Path, name: str, folder: Path, depth: int) -> tuple[list[str], list[str]]:
        """Unpacks the file, or an archive that came out of it, into an empty folder.

        Returns a message for each member that could not be unpacked, and the names of the links, which are left out.
        """
        failures, self._links = [], []
        with archive.open("rb") as stream:
            for path, member in self._members_of(name, stream, depth):
                path = path or plain_name(archive.name)
                target = folder.joinpath(*path.replace("\\", "/").split("/"))
                if member is None:
                    failures.append(f"{name}/{path}: not read, since it is encrypted.")
                elif not target.resolve().is_relative_to(folder.resolve()) or target.exists():
                    failures.append(
                        f"{name}/{path}: not read, since its name is repeated, or leads out of the archive."
                    )
                else:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as output:
                        shutil.copyfileobj(member, output)
        return failures, self._links
