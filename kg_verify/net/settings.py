"""The user's own settings: a TOML file, overridden by the environment. A project's or a paper's files never count."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from kg_verify.files import toml
from kg_verify.model import KgVerifyError


class ServiceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    url: str = ""
    key: str = ""
    enabled: bool = True
    rate: Annotated[float, Meta(gt=0)] | None = None
    concurrency: Annotated[int, Meta(ge=1, le=32)] | None = None
    daily: Annotated[int, Meta(ge=0)] | None = None

    def __repr__(self) -> str:
        return "ServiceSettings(…)"


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    online: bool = False
    email: str = ""
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 20
    # Hosts, as "name:port", whose pages may be fetched although they are not public.
    trusted_hosts: tuple[str, ...] = ()
    services: dict[str, ServiceSettings] = {}

    def of(self, name: str) -> ServiceSettings:
        stem = f"KG_VERIFY_{name.upper().replace('-', '_')}_"
        given = self.services.get(name, ServiceSettings())
        url, key = (os.environ.get(stem + field.upper()) or getattr(given, field) for field in ("url", "key"))
        return replace(given, url=url.strip(), key=key.strip())

    def expect(self, names: Collection[str]) -> None:
        """A misspelt name would leave on a service that the user meant to switch off."""
        if unknown := set(self.services) - set(names):
            raise KgVerifyError(
                f"{file()}: there is no service {min(unknown)!r}. They are: {', '.join(sorted(names))}."
            )


def file() -> Path:
    if chosen := os.environ.get("KG_VERIFY_SETTINGS"):
        return Path(chosen).expanduser()
    from platformdirs import user_config_path

    return user_config_path("kg-verify", appauthor=False) / "settings.toml"


def read() -> Settings:
    path = file()
    found = toml.read(path, Settings) if path.exists() or os.environ.get("KG_VERIFY_SETTINGS") else Settings()
    return replace(found, email=(os.environ.get("KG_VERIFY_EMAIL") or found.email).strip())
