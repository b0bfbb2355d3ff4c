"""The texts that a caller gives to hold sentences against."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from kg_verify.api.configuration import StrPath
from kg_verify.model import Progress

if TYPE_CHECKING:
    from kg_verify.verify.attribution.libraries import Library

Sources = StrPath | Iterable[StrPath] | Mapping[str, str]


def own_texts(
    sources: Sources,
    answer: Path | None = None,
    skipped: Callable[[str], None] | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
) -> "Library":
    from kg_verify.verify.attribution import given_sources as given
    from kg_verify.verify.attribution import libraries

    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    read = given.read(
        listed if isinstance(listed, Mapping) else [Path(path) for path in listed], answer, skipped, encoding
    )
    return libraries.OwnTexts(read, progress)
