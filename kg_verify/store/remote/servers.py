"""Where a shared graph's servers are. Passwords come from the environment, so that the file can be passed around."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from kg_verify.files import toml
from kg_verify.model import KgVerifyError
from kg_verify.store.embedded import generations

Address = Annotated[str, Meta(pattern=r"^https?://[^@/]+(/|$)")]


class StoreConfig(Struct, frozen=True, forbid_unknown_fields=True):
    query: Address
    update: Address
    # The Graph Store protocol's.
    data: Address
    user: str = ""
    auth: Literal["basic", "digest"] = "basic"


class IndexConfig(Struct, frozen=True, forbid_unknown_fields=True):
    hosts: Annotated[tuple[Address, ...], Meta(min_length=1)]
    name: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]*$")] = "kg-verify"
    user: str = ""
    shards: Annotated[int, Meta(ge=1)] = 1


class Servers(Struct, frozen=True, forbid_unknown_fields=True):
    store: StoreConfig
    index: IndexConfig


def read(root: Path) -> Servers:
    file = root / generations.SHARED
    if generations.current(root):
        raise KgVerifyError(f"{root} holds a graph of its own. Put {file.name} in an empty folder.")
    return toml.read(file, Servers)
