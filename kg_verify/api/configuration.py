"""Where the graph is, and which settings and project configuration apply."""

import os
from collections.abc import Iterator
from pathlib import Path

from kg_verify.net import settings_file
from kg_verify.store import opening
from kg_verify.verify.papers.inputs import is_config

StrPath = str | os.PathLike[str]


def graph_folder(folder: StrPath | None = None) -> Path:
    """The folder given, else KG_VERIFY_GRAPH, else one in the user's data folder."""
    if chosen := folder or os.environ.get("KG_VERIFY_GRAPH"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("kg-verify", appauthor=False) / "graph"


def is_shared(folder: StrPath | None = None) -> bool:
    """Whether the graph is on servers, and so has no generations."""
    return opening.is_shared(graph_folder(folder))


def online_by_default() -> bool:
    """Whether the user's settings switch live look-ups on."""
    if not settings_file.expected():
        return False
    from kg_verify.net import settings

    return settings.read().online


def _configs(start: Path) -> Iterator[Path]:
    """The project configurations from a folder upwards."""
    files = (folder / name for folder in (start, *start.parents) for name in ("kg-verify.toml", "pyproject.toml"))
    return filter(is_config, files)


def project_config(*inputs: StrPath) -> Path | None:
    """From the working folder upwards, and never from one of the inputs: a submission must not accept itself."""
    given = [Path(os.path.realpath(path)) for path in inputs]
    return next((file for file in _configs(Path.cwd()) if not any(map(file.parent.is_relative_to, given))), None)


def own_config(path: StrPath) -> Path | None:
    """For files that the user edits, and so owns: from the working folder upwards, else from the path upwards."""
    return project_config() or next(_configs(Path(os.path.abspath(path))), None)
