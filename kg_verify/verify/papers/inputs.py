"""Turns the paths that a user gives into single inputs: the files and LaTeX projects in folders and archives."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kg_verify.files import archives
from kg_verify.files.archives import ArchiveWalker
from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper
from kg_verify.readers import signatures
from kg_verify.readers.folder import InputFolder

_PICTURES = {".png", ".jpg", ".jpeg"}
_TEX = {".tex", ".bib", ".bbl"}
_ARCHIVES = {".zip", ".tar", ".gz", ".tgz"}
_ABOUT_THE_FOLDER = re.compile(r"\d*(?:readme|licen[cs]e|changelog|requirements)\b|~\$", re.I)


class PaperInput(NamedTuple):
    path: Path
    # How it is shown: the way to it from what the user gave.
    name: str
    # The folder that a LaTeX file may include others from.
    root: Path | None = None
    # The files that it is made of.
    parts: tuple[Path, ...] = ()


def files_in(folder: Path) -> list[Path]:
    """Without hidden files, and links that lead outside."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "__MACOSX"]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(file for file in found if file.is_file() and file.resolve().is_relative_to(folder.resolve()))


def _projects(
    folder: Path, name: str, files: list[Path], encoding: str | None
) -> tuple[list[PaperInput | Paper], set[Path]]:
    """The LaTeX projects, and the files that are theirs: sources, figures, data and the compiled paper."""
    from kg_verify.readers.documents import latex

    projects: list[PaperInput | Paper] = []
    owned: set[Path] = set()
    for main in (file for file in files if file.suffix.lower() == ".tex"):
        shown = (name / main.relative_to(folder)).as_posix()
        try:
            if not latex.is_main(InputFile.read(main, shown, encoding).text):
                continue
            source = "".join(latex.Project(main, InputFolder(folder, name, encoding)).texts.values())
        except KgVerifyError as error:
            projects.append(Paper(shown, error=str(error)))
            owned.add(main)
            continue
        beside = [file for file in files if file.is_relative_to(main.parent)]
        # A cover letter is a document too, and has no references to miss.
        if latex.has_references(source):
            projects.append(
                PaperInput(main, shown, folder, tuple(file for file in beside if file.suffix.lower() in _TEX))
            )
        owned.update(
            file
            for file in beside
            if file.suffix.lower() in _TEX | _PICTURES
            or file.stem == main.stem
            or file.stem in source
            or file.parent.name.lower().startswith(("fig", "im", "plot"))
        )
    return projects, owned if projects else set()


class InputFinder:
    """Archives are unpacked into the folder that `scratch` gives, which has to outlive the inputs."""

    def __init__(self, scratch: Callable[[], Path], encoding: str | None) -> None:
        self._scratch, self._encoding = scratch, encoding

    def inputs(self, paths: Sequence[Path]) -> Iterator[PaperInput | Paper]:
        """Each input, or a `Paper` that says why there is none."""
        for path in paths:
            if os.path.isdir(path) or _is_archive(path):
                yield from self._entered(path, str(path), None, 0)
            else:
                yield PaperInput(path, str(path), None, (path,))

    def _entered(self, path: Path, name: str, walker: ArchiveWalker | None, depth: int) -> Iterator[PaperInput | Paper]:
        """The inputs in a folder or an archive. `walker` is that of the archive that it came out of, if any."""
        empty = True
        try:
            folder = path
            if not path.is_dir():
                walker = walker or ArchiveWalker(path, name)
                folder = Path(tempfile.mkdtemp(dir=self._scratch()))
                for failure in walker.unpack(path, name, folder, depth):
                    yield Paper(name, error=failure)
                depth += 1
            for found in self._in_folder(folder, name, walker, depth):
                empty &= isinstance(found, Paper) and found.passed_over
                yield found
        except KgVerifyError as error:
            yield Paper(name, error=str(error))
        except OSError as error:
            yield Paper(name, error=f"{name}: {error.strerror}.")
        else:
            if empty:
                yield Paper(name, error=f"{name}: holds no paper and no reference list.")

    def _in_folder(
        self, folder: Path, name: str, walker: ArchiveWalker | None, depth: int
    ) -> Iterator[PaperInput | Paper]:
        files = files_in(folder)
        projects, owned = _projects(folder, name, files, self._encoding)
        yield from projects
        for file in (file for file in files if file not in owned):
            shown, suffix = (name / file.relative_to(folder)).as_posix(), file.suffix.lower()
            if suffix in _ARCHIVES:
                yield from self._entered(file, shown, walker, depth)
            elif (suffix in signatures.SUFFIXES or (depth and len(files) == 1)) and not _ABOUT_THE_FOLDER.match(
                file.name
            ):
                yield PaperInput(file, shown, folder, (file,))
            else:
                yield Paper(shown, passed_over=True)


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
