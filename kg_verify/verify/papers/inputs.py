"""Turns the paths that a user gives into single inputs: the files in folders and archives."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kg_verify.files import archives
from kg_verify.files.archives import ArchiveWalker
from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper
from kg_verify.readers import signatures
from kg_verify.verify.papers import listing
from kg_verify.verify.papers.projects import COMPILED, PaperInput, Projects

OTHER_KIND = "no kind of paper or list"
_ARCHIVES = {".zip", ".tar", ".gz", ".tgz"}
# What macOS and Word leave beside a document, under a name like its own.
_SIDE_FILE = b"\x00\x05\x16\x07"
_LOCK_FILE = "~$"
_MOST_LOCK_BYTES = 200


class InputStep(NamedTuple):
    """An input, or a `Paper` that says why there is none, and the projects of the folder that it is in."""

    item: PaperInput | Paper
    projects: Projects | None = None

    @property
    def is_ready(self) -> bool:
        """What a file of a folder is, is known only once the sources there are read."""
        return isinstance(self.item, Paper) or self.item.is_source or not (self.projects and self.projects.waiting)

    @property
    def counts(self) -> bool:
        """Whether it is likely to be read by itself."""
        if isinstance(self.item, Paper) or self.item.reason:
            return False
        return self.item.is_source or self.item.path.suffix.lower() != ".tex"


def head_of(path: Path) -> bytes:
    """A regular file's first bytes. If there are none to be had, its reader will say why."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as stream:
        return stream.read(1024)


def _is_archive(path: Path) -> bool:
    if not head_of(path):
        return False
    with path.open("rb") as stream:
        return archives.is_archive(stream)


def is_config(file: Path) -> bool:
    """Whether it is a file that may list accepted entries."""
    if file.name == "pyproject.toml" and head_of(file):
        return b"tool.kg-verify" in file.read_bytes()
    return file.name == "kg-verify.toml" and os.path.isfile(file)


def _has_no_suffix(file: Path) -> bool:
    """As "thesis", or "2101.01234v2"."""
    return not re.fullmatch(r"\.[^\W\d].*|\.7z", file.suffix) and not file.name.startswith(".")


def _reason_to_pass(file: Path, *, alone: bool) -> str:
    """Why a regular file is not read, if it is not. `alone` says that an archive holds nothing else."""
    head = head_of(file)
    if is_config(file):
        return "configuration inside an input, which counts only if --config names it"
    if head.startswith(_SIDE_FILE) or (file.name.startswith(_LOCK_FILE) and len(head) < _MOST_LOCK_BYTES):
        return OTHER_KIND
    known = file.suffix.lower() in signatures.SUFFIXES | _ARCHIVES
    return "" if known or alone or _has_no_suffix(file) or head.startswith(b"%PDF-") else OTHER_KIND


class InputFinder:
    """Archives are unpacked into the folder that `scratch` gives, which has to outlive the inputs."""

    def __init__(self, scratch: Callable[[], Path], encoding: str | None) -> None:
        self._scratch, self._encoding = scratch, encoding

    def steps(self, path: Path, given: set[Path]) -> Iterator[InputStep]:
        """The inputs in one of the paths that were `given`."""
        if os.path.isdir(path) or _is_archive(path):
            yield from self._entered(path, str(path), None, 0)
        elif path.suffix.lower() in signatures.SOURCE_SUFFIXES and os.path.isfile(path):
            beside = [path.with_suffix(suffix) for suffix in COMPILED]
            compiled = [file for file in beside if os.path.isfile(file) and not file.is_symlink() and file not in given]
            items = [PaperInput(path, str(path), is_source=True), *(PaperInput(file, str(file)) for file in compiled)]
            projects = Projects(path.parent, items, named=True)
            yield from (InputStep(item, projects) for item in items)
        else:
            yield InputStep(PaperInput(path, str(path)))

    def _entered(self, path: Path, name: str, walker: ArchiveWalker | None, depth: int) -> Iterator[InputStep]:
        """The inputs in a folder or an archive. `walker` is that of the archive that it came out of, if any."""
        try:
            folder = path
            if not path.is_dir():
                walker = walker or ArchiveWalker(path, name)
                folder = Path(tempfile.mkdtemp(dir=self._scratch()))
                failures, links = walker.unpack(path, name, folder, depth)
                yield from (InputStep(Paper(name, error=failure)) for failure in failures)
                yield from (InputStep(Paper(link, passed_over=True, notes=["a link in an archive"])) for link in links)
                depth += 1
            yield from self._in_folder(folder, name, walker, depth)
        except KgVerifyError as error:
            yield InputStep(Paper(name, error=str(error)))
        except OSError as error:
            yield InputStep(Paper(name, error=f"{name}: {error.strerror}."))

    def _is_source(self, file: Path) -> bool:
        """Of LaTeX's files, only a whole document is one."""
        if file.suffix.lower() == ".tex":
            from kg_verify.readers.documents import latex

            with suppress(KgVerifyError):  # Its reader will say why.
                return latex.is_main(InputFile.read(file, "", self._encoding).text)
        return file.suffix.lower() in signatures.SOURCE_SUFFIXES

    def _in_folder(self, folder: Path, name: str, walker: ArchiveWalker | None, depth: int) -> Iterator[InputStep]:
        contents, items = listing.contents(folder), []
        for file, reason, failure in contents:
            shown = (name / file.relative_to(folder)).as_posix()
            if failure:
                yield InputStep(Paper(shown, error=f"{shown}: {failure}."))
                continue
            reason = reason or _reason_to_pass(file, alone=bool(depth) and len(contents) == 1)
            items.append(PaperInput(file, shown, folder, not reason and self._is_source(file), reason))
        projects = Projects(folder, items)
        # Sources come first, since what they include is no paper of its own.
        # Of the compiled copies, the PDF comes before the .bbl file, since it is what readers see.
        for item in sorted(items, key=lambda item: (not item.is_source, item.path.suffix == ".bbl")):
            file = item.path
            if not item.reason and (file.suffix.lower() in _ARCHIVES or (_has_no_suffix(file) and _is_archive(file))):
                yield from self._entered(file, item.name, walker, depth)
            else:
                yield InputStep(item, projects)
