"""The user's own settings: a TOML file, overridden by the environment. A project's or a paper's files never count."""

import os
from collections.abc import Collection

from pydantic import Field

from kg_verify.files.validation import Written
from kg_verify.model import KgVerifyError
from kg_verify.net import settings_file


class ServiceSettings(Written):
    # Neither is ever shown, since an address may hold a password too.
    url: str = Field(default="", repr=False)
    key: str = Field(default="", repr=False)
    enabled: bool = True
    rate: float | None = Field(default=None, gt=0)
    concurrency: int | None = Field(default=None, ge=1, le=32)
    daily: int | None = Field(default=None, ge=0)


class Settings(Written):
    online: bool = False
    email: str = ""
    timeout: float = Field(default=20, gt=0, le=3600)
    # Hosts, as "name:port", whose pages may be fetched although they are not public.
    trusted_hosts: list[str] = Field(default=[])
    services: dict[str, ServiceSettings] = Field(default={})

    def of(self, name: str) -> ServiceSettings:
        stem = f"KG_VERIFY_{name.upper().replace('-', '_')}_"
        given = self.services.get(name, ServiceSettings())
        url, key = (os.environ.get(stem + field.upper()) or getattr(given, field) for field in ("url", "key"))
        return given.model_copy(update={"url": url.strip(), "key": key.strip()})

    def expect(self, names: Collection[str]) -> None:
        """A misspelt name would leave on a service that the user meant to switch off."""
        if unknown := set(self.services) - set(names):
            raise KgVerifyError(
                f"{settings_file.path()}: there is no service {min(unknown)!r}. They are: {', '.join(sorted(names))}."
            )


def read() -> Settings:
    found = Settings.from_toml(settings_file.path()) if settings_file.expected() else Settings()
    return found.model_copy(update={"email": (os.environ.get("KG_VERIFY_EMAIL") or found.email).strip()})
