"""Where the graph is, and which settings and project configuration apply."""

import os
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


def project_config(*inputs: StrPath) -> Path | None:
    """From the working folder upwards, and never from one of the inputs: a submission must not accept itself."""
    given = [Path(os.path.realpath(path)) for path in inputs]
    for folder in (Path.cwd(), *Path.cwd().parents):
        for file in (folder / "kg-verify.toml", folder / "pyproject.toml"):
            if is_config(file) and not any(map(folder.is_relative_to, given)):
                return file
    return None
