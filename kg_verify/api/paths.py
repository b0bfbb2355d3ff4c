"""The paths that callers give."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]


def graph_folder(folder: StrPath | None = None) -> Path:
    """The folder given, else KG_VERIFY_GRAPH, else one in the user's data folder."""
    if chosen := folder or os.environ.get("KG_VERIFY_GRAPH"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("kg-verify", appauthor=False) / "graph"
