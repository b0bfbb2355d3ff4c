"""Which of an entity's many names are loaded."""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal

from kg_verify.ingest.facts.wikidata.literals import text_literal
from kg_verify.ingest.facts.wikidata.wikibase import WikiEntity

# Wikidata's code for a name that is the same in many languages.
_MULTIPLE = "mul"
# For an entity with no label in a wanted language: the first of these that it has, or else any.
_FALLBACKS = ("en", "en-gb", "en-us", "en-ca", "fr", "de", "es", "it", "nl", "pt", "sv", "pl")


def wanted(languages: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*(code.lower() for code in languages or ["en"]), _MULTIPLE]))


def fallback_order(language: str) -> tuple[int, str]:
    return _FALLBACKS.index(language) if language in _FALLBACKS else len(_FALLBACKS), language


def has_words(text: str) -> bool:
    """A country's flag is among its names."""
    return any(map(str.isalnum, text))


def labels(entity: WikiEntity, languages: Sequence[str]) -> Iterator[Literal]:
    """Each text once, the English one first."""
    chosen = [code for code in languages if code in entity.labels]
    if entity.labels and not chosen:
        chosen = [min(entity.labels, key=fallback_order)]
    seen = set()
    for code in sorted(chosen, key=lambda code: (code != "en", code != _MULTIPLE)):
        text = entity.labels[code]
        # A name with no language is shown as readily as an English one.
        stands_for_english = code == _MULTIPLE and "en" not in chosen
        if text not in seen:
            yield text_literal(text, "" if stands_for_english else code)
        seen.add(text)


def aliases(entity: WikiEntity, languages: Sequence[str]) -> Iterator[Literal]:
    for code in languages:
        for text in entity.aliases.get(code, ()):
            if has_words(text):
                yield text_literal(text, code)
