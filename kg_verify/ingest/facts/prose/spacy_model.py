"""spaCy's English pipeline, and the dictionary that comes with it."""

import os
import re
from functools import cache
from importlib.util import find_spec
from typing import Any

from kg_verify.model import KgVerifyError

MODEL = "en_core_web_sm"
_PREPOSITIONS = ("unlike", "despite", "like", "according", "following")


@cache
def pipeline() -> Any:
    if not find_spec("spacy"):
        raise KgVerifyError("Reading prose needs the text extra: pip install '.[text]'")
    import spacy

    place = os.environ.get("KG_VERIFY_SPACY_MODEL") or (MODEL if find_spec(MODEL) else "")
    try:
        if not place:
            from huggingface_hub import snapshot_download

            place = snapshot_download(f"spacy/{MODEL}", ignore_patterns="*.whl")
        return spacy.load(place)
    except Exception as error:  # The hub and spaCy each have errors of many kinds.
        raise KgVerifyError(
            f"spaCy's English pipeline could not be loaded ({type(error).__name__})."
            f" Set KG_VERIFY_SPACY_MODEL to a folder that holds {MODEL}."
        ) from error


@cache
def _dictionary() -> frozenset[str]:
    lookups = pipeline().get_pipe("lemmatizer").lookups
    tables = [lookups.get_table(name) for name in ("lemma_index", "lemma_exc")]
    return frozenset(word for table in tables for part in ("noun", "verb", "adj", "adv") for word in table[part])


def is_common(word: str) -> bool:
    """Whether the lemmatizer's dictionary has a word, or has it without its ending."""
    word = word.lower()
    stems = [word.removesuffix(ending) for ending in ("", "s", "d", "ed", "ing")]
    stems += [re.sub("ing$", "e", word), re.sub("ies$", "y", word)]
    return not _dictionary().isdisjoint(stems)


def is_small(word: str) -> bool:
    """Whether a word only does a job in the grammar."""
    return word.lower() in pipeline().Defaults.stop_words or word.lower() in _PREPOSITIONS
