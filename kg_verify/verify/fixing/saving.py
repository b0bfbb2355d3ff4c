"""Writes corrected files."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kg_verify.files.decoding import InputFile
from kg_verify.model import Correction, KgVerifyError


def _replace(path: Path, data: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kg-verify-") as folder:
        with Path(folder, path.name).open("wb") as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
        shutil.copymode(path, draft.name)
        os.replace(draft.name, path)


def write(corrections: Iterable[Correction]) -> None:
    """Replaces each file in one step. None is written if one has changed since it was read, or cannot be encoded."""
    ready = []
    for correction in corrections:
        if correction.after != correction.before:
            path = Path(correction.path).resolve()
            if InputFile.read(path).data != correction.original:
                raise KgVerifyError(f"{correction.path} changed while it was being checked, and was left as it is.")
            ready.append((path, correction.content()))
    for path, data in ready:
        _replace(path, data)
