"""Archives that may be damaged or hostile."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from kg_verify.files.decoding import MAX_TEXT_BYTES
from kg_verify.model import KgVerifyError

MAX_NESTING = 3
MAX_MEMBERS = 100_000
# An archive may unpack to this many times its size, and always to MIN_EXPANSION bytes.
MAX_RATIO = 50
MIN_EXPANSION = 256 << 20


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns the many ways in which an archive can be broken into one message."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile, NotImplementedError) as error:
        raise KgVerifyError(f"{name}: the archive is truncated or damaged ({error}).") from error


@contextmanager
def office(source: IO[bytes], name: str) -> Iterator[zipfile.ZipFile]:
    """A Word or Excel file."""
    with reading(name), zipfile.ZipFile(source) as archive:
        if sum(item.file_size for item in archive.infolist() if item.filename.endswith(".xml")) > MAX_TEXT_BYTES:
            raise KgVerifyError(f"{name}: its text unpacks to more than {MAX_TEXT_BYTES >> 20} MB.")
        yield archive


class StrictHeader(tarfile.TarInfo):
    """tarfile takes an archive that is cut off at or inside a header for a whole one."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "StrictHeader":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise tarfile.ReadError(str(error)) from error


def hidden(name: str) -> bool:
    return any(part == "__MACOSX" or (part[:1] == "." and part.strip(".")) for part in name.split("/"))


def _members(file: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Regular files only, so that no link can point outside. An encrypted one has no stream."""
    with file.open("rb") as stream:
        magic = stream.read(2)
    if magic == b"PK":
        with zipfile.ZipFile(file) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, None if info.flag_bits & 1 else zipped.open(info)
    elif tarfile.is_tarfile(file):
        with tarfile.open(file, tarinfo=StrictHeader) as archive:
            yield from ((item.name, archive.extractfile(item)) for item in archive if item.isfile())
    else:
        with gzip.open(file) as inflated:
            yield file.name.removesuffix(".gz"), cast(IO[bytes], inflated)


class Budget:
    """What an archive may still unpack to, the archives inside it included."""

    def __init__(self, file: Path) -> None:
        self.limit = self.bytes = max(MIN_EXPANSION, MAX_RATIO * file.stat().st_size)
        self.members = MAX_MEMBERS

    def spend(self, name: str, size: int, members: int = 0) -> None:
        self.bytes, self.members = self.bytes - size, self.members - members
        if self.bytes < 0 or self.members < 0:
            raise KgVerifyError(
                f"{name}: the archive holds more than {self.limit >> 20:,} MB or {MAX_MEMBERS:,} files."
            )


def unpack(file: Path, name: str, folder: Path, budget: Budget) -> list[str]:
    """Unpacks into an empty folder, and returns a message for each member that could not be."""
    failures = []
    with reading(name):
        for member, stream in _members(file):
            budget.spend(name, 0, members=1)
            parts = [part for part in member.replace("\\", "/").split("/") if part not in ("", ".")]
            if hidden(member) or not parts:
                continue
            target = folder.joinpath(*parts)
            if stream is None or not target.resolve().is_relative_to(folder.resolve()) or target.exists():
                why = "it is encrypted" if stream is None else "its name is repeated, or leads out of the archive"
                failures.append(f"{name}/{member}: not read, since {why}.")
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as output:
                while data := stream.read(1 << 20):
                    budget.spend(name, len(data))
                    output.write(data)
    return failures
