"""The folder around a document, from which it may include other files. No path leads out of it."""

from pathlib import Path
from typing import Self

from kg_verify.files.decoding import InputFile


class InputFolder:
    """`root` is the folder that the user gave, and `name` is how it is shown."""

    def __init__(self, root: Path, name: str, encoding: str | None) -> None:
        self._root, self._name, self._encoding = root.resolve(), name, encoding

    @classmethod
    def around(cls, file: InputFile, path: Path, root: Path | None = None) -> Self:
        """The folder of the file at `path`: `root`, or else the one that holds it."""
        root = root or path.parent
        depth = len(path.relative_to(root).parts)
        return cls(root, str(Path(file.name).parents[depth - 1]), file.encoding)

    def shown(self, file: Path) -> str:
        return (Path(self._name) / file.resolve().relative_to(self._root)).as_posix()

    def read(self, file: Path) -> InputFile:
        return InputFile.read(file, self.shown(file), self._encoding)

    def find(self, written: str, suffix: str, *beside: Path) -> Path | None:
        """The file that a document names, with or without its suffix, next to one of the files `beside`."""
        for neighbour in beside:
            for name in (written.strip() + suffix, written.strip()):
                file = (neighbour.parent / name).resolve()
                if file.is_relative_to(self._root) and file.is_file():
                    return file
        return None
