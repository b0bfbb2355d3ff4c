"""The neural models, each loaded when it is first needed."""

import logging
import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_verify.model import KgVerifyError

Array = NDArray[np.float32]
DEFAULTS = {
    "embedder": "sentence-transformers/all-MiniLM-L6-v2",
    "reranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "entailment": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
}
# It takes three times as long, so it reads only what the first leaves in doubt.
_REFEREE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_LIBRARY = "sentence_transformers"


class Entailment(NamedTuple):
    """The model's own probabilities, which are far from calibrated."""

    entails: float
    contradicts: float


def name(role: str) -> str:
    return os.environ.get(f"KG_VERIFY_{role.upper()}") or DEFAULTS.get(role, _REFEREE)


def require() -> None:
    if not find_spec(_LIBRARY):
        raise KgVerifyError("Attribution needs the attribution extra: pip install '.[attribution]'")


def at_hand() -> bool:
    """Whether they can run without a download."""
    if not find_spec(_LIBRARY):
        return False
    from huggingface_hub import try_to_load_from_cache

    names = (model for model in map(name, DEFAULTS) if not Path(model).is_dir())
    try:
        return all(isinstance(try_to_load_from_cache(model, "config.json"), str) for model in names)
    except ValueError:  # Neither a folder nor a name.
        return False


@cache
def _loaded(role: str, model: str) -> Any:
    require()
    import sentence_transformers
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = sentence_transformers.SentenceTransformer if role == "embedder" else sentence_transformers.CrossEncoder
    # Three times as fast where the processor has it, and far slower where it does not.
    halved = not torch.cuda.is_available() and torch.cpu.get_capabilities().get("avx512_bf16")
    settings = {"dtype": torch.bfloat16 if halved else torch.float32}
    # The hub hears nothing once a model is on disk.
    for local in (True, False):
        try:
            return kind(model, local_files_only=local, model_kwargs=settings)
        except Exception as error:  # The hub and the loaders each have errors of many kinds.
            failure = error
    raise KgVerifyError(
        f"The model {model} could not be loaded ({type(failure).__name__})."
        f" Set KG_VERIFY_{role.upper()} to a model on the Hugging Face hub, or to a folder that holds one."
    ) from failure


@cache
def _available(referee: str) -> bool:
    try:
        _loaded("referee", referee)
    except KgVerifyError as error:
        if referee != _REFEREE:
            raise
        logging.getLogger("kg_verify").warning("%s Going on without it, as the value `none` does.", error)
        return False
    return True


def has_referee() -> bool:
    """The default one goes only with the default entailment model, since it reads only English."""
    fits = name("referee") != _REFEREE or name("entailment") == DEFAULTS["entailment"]
    return fits and name("referee") != "none" and _available(name("referee"))


def embed(texts: Sequence[str]) -> Array:
    """Vectors of length one."""
    model = _loaded("embedder", name("embedder"))
    return np.asarray(model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False), np.float32)


def _scores(role: str, pairs: Sequence[tuple[str, str]], on_processor: int) -> Array:
    model = _loaded(role, name(role))
    size = on_processor if model.device.type == "cpu" else 32
    found = model.predict(list(pairs), batch_size=size, activation_fn=lambda raw: raw, show_progress_bar=False)
    return np.asarray(found, np.float32).reshape(len(pairs), -1)


def rerank(sentence: str, passages: Sequence[str]) -> Array:
    return _scores("reranker", [(sentence, passage) for passage in passages], 8)[:, -1]


def entail(pairs: Sequence[tuple[str, str]], role: str = "entailment") -> list[Entailment]:
    """One pass for each (premise, hypothesis)."""
    config = _loaded(role, name(role)).model.config
    columns = {label.lower()[:6]: column for column, label in config.id2label.items()}
    if "entail" not in columns or "contra" not in columns:
        raise KgVerifyError(f"The model {name(role)} has no labels for entailment and contradiction.")
    odds = np.exp(_scores(role, pairs, 1))
    shares = odds / odds.sum(axis=1, keepdims=True)
    return [Entailment(float(row[columns["entail"]]), float(row[columns["contra"]])) for row in shares]
