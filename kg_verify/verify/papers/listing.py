"""Lists a folder. What is not entered, or is no regular file of the folder's own, comes with the reason."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_TOOL_FOLDERS = {".git", ".hg", ".svn", "__MACOSX", "__pycache__", "node_modules", ".ipynb_checkpoints"}
# By these files, Python's environments and caches say what they are.
_TOOL_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")


class Listed(NamedTuple):
    path: Path
    # Why it is passed over, if it is.
    reason: str = ""
    # Why it cannot be read, if it cannot.
    failure: str = ""


def _link_reason(link: Path, root: Path) -> str:
    if not os.path.exists(link):
        return "a broken link"
    if not link.resolve().is_relative_to(root):
        return "a link that leads out of the input"
    return "" if link.is_file() else "a link to a folder"


def _is_a_tools(folder: Path) -> bool:
    return folder.name in _TOOL_FOLDERS or any(os.path.exists(folder / mark) for mark in _TOOL_MARKS)


def _listed(root: Path) -> Iterator[Listed]:
    folders, resolved = [root], root.resolve()
    for folder in folders:
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            yield Listed(folder, failure=str(error.strerror))
            continue
        for entry in entries:
            path = folder / entry.name
            if entry.is_symlink():
                yield Listed(path, _link_reason(path, resolved))
            elif not entry.is_dir():
                yield Listed(path, "" if entry.is_file() else "not a regular file")
            elif _is_a_tools(path):
                yield Listed(path, "a folder of version control, installed packages or a cache")
            else:
                folders.append(path)


def contents(folder: Path) -> list[Listed]:
    return sorted(_listed(folder))


def files_in(folder: Path) -> list[Path]:
    """Without hidden files, and links that lead outside."""
    files = (found.path for found in contents(folder) if not found.reason and not found.failure)
    return [file for file in files if not any(part[0] == "." for part in file.relative_to(folder).parts)]
