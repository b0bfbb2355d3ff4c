"""Embeddings on disk, a file for each text, named by a hash of the model and the words."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from kg_verify.verify.attribution import neural
from kg_verify.verify.attribution.neural import Array

_BATCH = 512


def _file(passages: Sequence[str]) -> Path:
    words = "\n".join([neural.name("embedder"), *passages]).encode(errors="replace")
    folder = os.environ.get("KG_VERIFY_CACHE") or user_cache_path("kg-verify", appauthor=False)
    return Path(folder, "embeddings", f"{hashlib.sha256(words).hexdigest()}.npy")


def _store(file: Path, vectors: Array) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        np.save(draft, vectors.astype(np.float16))
    Path(draft.name).replace(file)


def of(passages: Sequence[str]) -> Array:
    """A file that cannot be read or written only costs time."""
    file = _file(passages)
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(file), np.float32)
    batches = [neural.embed(passages[start : start + _BATCH]) for start in range(0, len(passages), _BATCH)]
    # Rounded as the stored ones are, so that a second run gives the same result.
    vectors = np.concatenate(batches).astype(np.float16).astype(np.float32)
    with suppress(OSError):
        _store(file, vectors)
    return vectors
