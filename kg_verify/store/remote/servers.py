"""Where a shared graph's servers are. Passwords come from the environment, so that the file can be passed around."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from kg_verify.files.validation import Written
from kg_verify.model import KgVerifyError
from kg_verify.store.embedded import generations


def _address(given: str) -> str:
    if not re.match(r"https?://[^@/]+(/|$)", given):
        raise ValueError("it should be an http or https address, without a user or a password")
    return given


Address = Annotated[str, AfterValidator(_address)]


class StoreConfig(Written):
    query: Address
    update: Address
    # The Graph Store protocol's.
    data: Address
    user: str = ""
    auth: Literal["basic", "digest"] = "basic"


class IndexConfig(Written):
    hosts: tuple[Address, ...] = Field(min_length=1, strict=False)
    name: str = Field(default="kg-verify", pattern=r"^[a-z0-9][a-z0-9_-]*$")
    user: str = ""
    shards: int = Field(default=1, ge=1)


class Servers(Written):
    store: StoreConfig
    index: IndexConfig


def read(root: Path) -> Servers:
    file = root / generations.SHARED
    if generations.current(root):
        raise KgVerifyError(f"{root} holds a graph of its own. Put {file.name} in an empty folder.")
    return Servers.from_toml(file)
