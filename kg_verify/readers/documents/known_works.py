"""Tells which entries of a printed list are works of its source, whatever the style that they are printed in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.model import OTHERS, Reference
from kg_verify.normalise.tex import detex
from kg_verify.normalise.text import STOP_WORDS, fold, terms

# A style adds words of its own, such as "accessed", and a misread line loses some.
_MOST_NEW = 0.25
# A word that more entries have, such as "proceedings", does not help to find one.
_COMMON = 50
_CANDIDATES = 5
# What a .bib entry holds and no style prints.
_UNPRINTED = re.compile(r"(?im)^\s*(?:abstract|keywords|annote|file)\s*=.*")


class _Wording(NamedTuple):
    words: set[str]
    # The text without spaces, so that it holds abbreviations and the halves of a hyphenated word.
    letters: str
    title: str

    def new_share(self, words: set[str]) -> float:
        new = [word for word in words - self.words if word.isdigit() or word not in self.letters]
        return len(new) / max(len(words), 1)

    def differs_from(self, cited: Reference, *, titled: bool) -> bool:
        """Whether it has another title, other authors or another year. `titled` says that it holds this title."""
        # What was taken for its title may be something else, beside the real one.
        title = "" if titled and self.title not in _letters(cited.title or "") else cited.title or ""
        return (
            self.new_share(_words(title)) >= _MOST_NEW
            or self.new_share(_words(" ".join(cited.authors)) - {OTHERS}) > 2 * _MOST_NEW
            or bool(cited.year and str(cited.year) not in self.letters)
        )


def _folded(text: str) -> str:
    """Without the letters of ligatures, which some PDFs lose."""
    return re.sub("f+[il]|ff", "", fold(text))


def _words(text: str) -> set[str]:
    return {
        word for word in terms(_folded(text)) if len(word) > 2 or not (word.isascii() and word.isalpha())
    } - STOP_WORDS


def _letters(text: str) -> str:
    return _folded(text).replace(" ", "")


def _wording(cited: Reference) -> _Wording:
    fields = (*cited.authors, cited.title, cited.venue, cited.year, cited.volume, cited.pages, cited.doi, cited.arxiv)
    text = " ".join([detex(_UNPRINTED.sub("", cited.raw)), *map(str, filter(None, fields))])
    return _Wording(_words(text), _letters(text), _letters(cited.title or ""))


class KnownWorks:
    def __init__(self, references: Iterable[Reference]) -> None:
        self._entries: list[_Wording] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        for wording in map(_wording, references):
            for word in wording.words:
                self._places[word].append(len(self._entries))
            self._entries.append(wording)

    def _candidates(self, words: set[str]) -> list[_Wording]:
        places = (self._places.get(word, []) for word in sorted(words))
        shared = Counter(place for found in places if len(found) <= _COMMON for place in found)
        return [self._entries[place] for place, _ in shared.most_common(_CANDIDATES)]

    def has(self, cited: Reference) -> bool:
        """It has a known entry's title, or hardly a word that this entry lacks, and nothing in it speaks against it."""
        words, letters = _words(cited.raw), _letters(cited.raw)
        for known in self._candidates(words):
            titled = bool(known.title) and known.title in letters
            if (titled or known.new_share(words) <= _MOST_NEW) and not known.differs_from(cited, titled=titled):
                return True
        return False

    def others(self, references: Iterable[Reference]) -> list[Reference]:
        return [cited for cited in references if not self.has(cited)]
