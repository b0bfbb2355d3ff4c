"""The TOML files that people write by hand."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from kg_verify.files.decoding import read_text
from kg_verify.model import KgVerifyError

T = TypeVar("T")


def read(file: Path, shape: type[T], *table: str) -> T:
    """The whole file, or the table at that path of keys."""
    try:
        found = tomllib.loads(read_text(file, str(file)))
        for key in table:
            found = msgspec.convert(found, dict).get(key, {})
        return msgspec.convert(found, shape)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise KgVerifyError(f"{file}: {error}.") from error
