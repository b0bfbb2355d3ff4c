"""Where the user's settings are. Unlike `settings`, this is quick to import."""

import os
from pathlib import Path


def path() -> Path:
    if chosen := os.environ.get("KG_VERIFY_SETTINGS"):
        return Path(chosen).expanduser()
    from platformdirs import user_config_path

    return user_config_path("kg-verify", appauthor=False) / "settings.toml"


def expected() -> bool:
    """Whether there is a file to read. One that the user has named has to be there."""
    return bool(os.environ.get("KG_VERIFY_SETTINGS")) or path().exists()
