"""The folder around a document, from which it may include other files. No path leads out of it."""

import os
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Self

from msgspec import UNSET, Struct

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Reference

_MOST_FILES = 2000
_FIGURE_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".PDF", ".PNG", ".JPG", "-eps-converted-to.pdf")


def check_file_count(count: int, main: str) -> None:
    """Refuses a project that includes too many files."""
    if count > _MOST_FILES:
        raise KgVerifyError(f"{main}: the project includes more than {_MOST_FILES:,} files.")


def located(references: Iterable[Reference], file: InputFile) -> list[Reference]:
    """Marks the references as coming from one of a project's files."""
    found = list(references)
    _ = file.text  # Decoding tells whether the encoding is a guess.
    for cited in found:
        cited.file, cited.guessed_encoding = file.name, file.guessed_encoding or UNSET
    return found


class FileUse(Struct):
    """What a document asked of its folder. Paths start at the folder, which may be another temporary one next time."""

    # Each path that was tried, and the file that it led to, if any.
    sought: dict[str, str | None] = {}
    # Each file that was read, and a digest of its bytes.
    read: dict[str, bytes] = {}
    figures: set[str] = set()


class InputFolder:
    """`root` is the folder that the user gave, and `name` is how it is shown."""

    def __init__(self, root: Path, name: str, encoding: str | None) -> None:
        self._root, self._name, self._encoding = root.resolve(), name, encoding
        self.use = FileUse()

    @classmethod
    def around(cls, file: InputFile, path: Path, root: Path | None = None) -> Self:
        """The folder of the file at `path`: `root`, or else the one that holds it."""
        root = root or path.parent
        depth = len(path.relative_to(root).parts)
        return cls(root, str(Path(file.name).parents[depth - 1]), file.encoding)

    def place(self, file: Path) -> Path:
        """A file's real path. A link that the user named may lead out of the folder, and then it stands for itself."""
        real = file.resolve()
        return real if real.is_relative_to(self._root) else file.parent.resolve() / file.name

    def _within(self, file: Path) -> str:
        return self.place(file).relative_to(self._root).as_posix()

    def shown(self, file: Path) -> str:
        return (Path(self._name) / self._within(file)).as_posix()

    def read(self, file: Path) -> InputFile:
        found = InputFile.read(file, self.shown(file), self._encoding)
        self.use.read.setdefault(self._within(file), blake2b(found.data).digest())
        return found

    def _target(self, path: str) -> str | None:
        """The file in the folder that a path leads to."""
        file = self._root / path
        return self._within(file) if os.path.isfile(file) and file.resolve().is_relative_to(self._root) else None

    def find(self, written: str, suffix: str, *beside: Path) -> Path | None:
        """The file that a document names, with or without its suffix, next to one of the files `beside`."""
        for neighbour in beside:
            start = os.path.relpath(neighbour.parent.resolve(), self._root)
            for name in (written.strip() + suffix, written.strip()):
                path = os.path.normpath(os.path.join(start, name))
                target = self.use.sought[path] = self._target(path)
                if target:
                    return self._root / target
        return None

    def note_figure(self, written: str, *beside: Path) -> None:
        """Notes the files that a document means by a figure's name, in whichever formats it is there."""
        for suffix in _FIGURE_SUFFIXES:
            if figure := self.find(written + suffix, "", *beside):
                self.use.figures.add(self._within(figure))

    def is_as_in(self, use: FileUse) -> bool:
        """Whether a document would find and read the same now."""
        if any(self._target(path) != target for path, target in use.sought.items()):
            return False
        try:
            for path in filter(self._target, use.read):
                self.read(self._root / path)
        except KgVerifyError:
            return False
        return self.use.read == use.read
