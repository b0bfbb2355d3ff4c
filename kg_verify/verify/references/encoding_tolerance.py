"""Keeps letters that a guess at an encoding may have got wrong from being charged to the author.

The guess may be about the file that the reference is in, or about a file that a source was loaded from.
"""

from collections.abc import Mapping
from typing import NamedTuple

from kg_verify.model import Finding, Reference, Work
from kg_verify.normalise import authors, misreading, names, titles
from kg_verify.verify.references.codes import finding

# These say that the title is in no listing, or is not that of the identifier's work.
_ABOUT_IDENTITY = ("not-listed", "identifier-of-other-work")
# With this many other content words, a title is found in spite of one that is misread.
_ENOUGH_WORDS = 5


class _Doubts(NamedTuple):
    """Which words may be misread, among the cited ones and among a source's."""

    cited: Reference
    source_guessed: bool

    def in_cited(self, text: str | None) -> bool:
        return bool(self.cited.guessed_encoding) and misreading.is_doubtful(text, self.cited.raw)

    def in_source(self, text: str | None) -> bool:
        return self.source_guessed and misreading.is_doubtful(text)

    def in_either(self, text: str | None) -> bool:
        """For a cited value whose counterpart in the source was not found, and so cannot be looked at."""
        return self.in_cited(text) or self.in_source(text)


def _may_be_cut_wrongly(cited: Reference) -> bool:
    """In free text, a misread sign after the names may be a quotation mark, and so move the ends of the title."""
    if cited.type is not None or not cited.guessed_encoding:
        return False
    people = titles.key(" ".join(cited.authors))
    words = (word for word in misreading.doubtful_words(cited.raw) if any(map(str.isalpha, word)))
    return any(titles.key(word) not in people for word in words)


def _identity_stands(cited: Reference, doubts: _Doubts, *, near_miss: bool) -> bool:
    """Whether the work would have been recognised in spite of the doubtful words."""
    if doubts.in_either(cited.venue):
        return False
    words = (cited.title or "").split()
    sure = [word for word in words if not doubts.in_either(word)]
    if len(sure) == len(words) and not any(map(doubts.in_either, cited.authors)):
        return True
    if near_miss or not sure or len(words) - len(sure) > 1:
        return False
    return len(sure) == len(words) or len(titles.stems(titles.words(" ".join(sure)))) >= _ENOUGH_WORDS


def _title_stands(cited: str, known: str, doubts: _Doubts) -> bool:
    """It does if a word that cannot be misread is missing from the other title."""
    if doubts.in_cited(cited):
        return any(titles.key(word) not in titles.key(known) for word in cited.split() if not doubts.in_either(word))
    if doubts.in_source(known):
        return any(titles.key(word) not in titles.key(cited) for word in known.split() if word.isascii())
    return True


def _authors_stand(cited: list[str], known: list[str], doubts: _Doubts) -> bool:
    """They do if a name that cannot be misread is wrong, and no misread name could stand for it."""
    if not any(map(doubts.in_cited, cited)) and not any(map(doubts.in_source, known)):
        return True
    found = authors.align(cited, known)
    for ours, theirs in found.misspelt + found.renamed:
        if not doubts.in_cited(ours) and not doubts.in_source(theirs):
            return True
    # A misread letter may also have split a list at other places, which leaves pieces of the right names.
    pieces = {word for name in known for word in names.parse(name).words}
    invented = [doubts.in_cited(name) or pieces.issuperset(names.parse(name).words) for name in found.invented]
    dropped = [doubts.in_source(name) for name in found.dropped]
    surely_invented = not all(invented) and not any(dropped)
    surely_dropped = not all(dropped) and not any(invented)
    return surely_invented or surely_dropped or (found.reordered and not invented and not dropped)


def _stands(found: Finding, cited: Reference, work: Work | None, doubts: _Doubts, *, near_miss: bool) -> bool:
    if (found.field in ("title", "venue") or found.code in _ABOUT_IDENTITY) and _may_be_cut_wrongly(cited):
        return False
    if found.code in _ABOUT_IDENTITY:
        return _identity_stands(cited, doubts, near_miss=near_miss)
    if found.field == "title":
        return _title_stands(found.cited or "", found.expected or "", doubts)
    if found.field == "authors" and work:
        return _authors_stand(cited.authors, work.authors, doubts)
    return not doubts.in_cited(found.cited) and not doubts.in_source(found.expected)


def discount(
    findings: list[Finding], cited: Reference, work: Work | None, guessed_sources: Mapping[str, str]
) -> list[Finding]:
    """Turns each flag that misread letters could explain into a note. `guessed_sources` has encodings by source."""
    near_miss = any(found.code == "similar-work" for found in findings)
    kept = []
    for found in findings:
        source_guess = next(filter(None, (guessed_sources.get(source.name) for source in found.sources)), "")
        guess = cited.guessed_encoding or source_guess
        if guess and found.severity != "note":
            doubts = _Doubts(cited, source_guessed=bool(source_guess))
            if not _stands(found, cited, work, doubts, near_miss=near_miss):
                message = f"{found.message} {misreading.advice(guess)}"
                found = finding(found.field, "unconfirmed", message, found.cited, found.expected, found.sources)
        kept.append(found)
    return kept
