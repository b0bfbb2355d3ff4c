"""Which words a wrong guess at a file's encoding could have changed."""

import re
import unicodedata
from functools import lru_cache

from kg_verify.normalise.text import fold

# Quotation marks that come in a pair are what they seem. A lone one may be a misread letter.
_QUOTATION = re.compile("“([^“”]*)”")


def doubtful_words(text: str) -> list[str]:
    """The words that have signs outside ASCII. A no-break space is such a sign, and does not end a word."""
    return [word for word in re.split(r"[ \t\r\n]+", _QUOTATION.sub(r"\1", text)) if not word.isascii()]


@lru_cache(maxsize=256)
def _remains(written: str) -> frozenset[str]:
    """What reading may leave of the doubtful words.

    A misread letter can be any sign, which a reader may drop, or take for a space or a digit.
    So "Sánchez" may end as "S nchez", "Søgaard" as "Sgaard", and "Michał" as "Micha3".
    """
    found: set[str] = set()
    for word in doubtful_words(written):
        spellings = (unicodedata.normalize("NFKC", word), *(re.sub(r"[^\0-\x7f]", gap, word) for gap in ("", " ")))
        found.update(fold(" ".join(spellings)).split())
    return frozenset(found)


def is_doubtful(value: str | None, written: str = "") -> bool:
    """Whether a value may hold a misread letter. `written` is the text that it was read out of, if that is known."""
    if not value:
        return False
    return bool(doubtful_words(value)) or not _remains(written).isdisjoint(fold(value).split())


def advice(guess: str) -> str:
    """What to say in place of a flag that may come from a wrong guess."""
    return f"A file's encoding was guessed to be {guess}, which may be at fault. Name it with --encoding."
