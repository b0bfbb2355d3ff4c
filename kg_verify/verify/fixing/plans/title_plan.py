"""Corrects a word or two of a title."""

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from kg_verify.normalise import titles
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.verify.fixing import words
from kg_verify.verify.fixing.amendments import Amendment, CannotFix
from kg_verify.verify.fixing.plans.grounds import Grounds
from kg_verify.verify.fixing.words import WordDifference
from kg_verify.verify.references.fields.title import is_typo

# With less overlap, such as one word of three, the author may have meant another work.
_CLOSE = 0.75
# More words are changed when a work is retitled than by a slip.
_MOST_WORDS = 2
# "Netowrks" and "Networks" are spellings of one word.
_SPELLING_DISTANCE = 2


def nearest_form(cited: str, known: str) -> str:
    """The known title, without the subtitle if the entry leaves that out."""
    return max([known, *titles.short_forms(known)], key=lambda form: fuzz.ratio(titles.key(cited), titles.key(form)))


def _is_in_other_titles(word: str, grounds: Grounds) -> bool:
    own = {witness.iri for version in grounds.versions for witness in version.witnesses}
    return any(hit.iri not in own for hit in grounds.reader.with_words(titles.words(word).split(), len(own) + 1))


def _may_be_source_slip(difference: WordDifference, grounds: Grounds) -> bool:
    """Of two spellings, one source's wins only if that is a word, and the cited one is not."""
    old, new = " ".join(difference.old), " ".join(difference.new)
    if not (old and new) or OSA.distance(titles.key(old), titles.key(new)) > _SPELLING_DISTANCE:
        return False
    # A common slip, such as "langauge", is in a few other titles too.
    ours, theirs = titles.words(old), titles.words(new)
    if words.is_typing_slip(ours, theirs) and " " not in ours + theirs:
        counts = grounds.reader.index.frequencies([ours, theirs])
        if is_typo(counts[ours], counts[theirs] - len(grounds.version.witnesses)):
            return False
    return _is_in_other_titles(old, grounds) or not _is_in_other_titles(new, grounds)


def _doubt(grounds: Grounds, found: list[WordDifference], length: int) -> str | None:
    old = [titles.key(word) for difference in found for word in difference.old]
    new = [titles.key(word) for difference in found for word in difference.new]
    at_an_end = any(not (one.old and one.new) and (one.start == 0 or one.end == length) for one in found)
    # Catalogues lose words and add articles, and keep the title under which a paper was submitted.
    reworded = len(new) < len(old) or not set(old).isdisjoint(new) or {*old, *new} <= STOP_WORDS
    if len(new) > _MOST_WORDS or at_an_end or reworded:
        return "The work may be known under both titles."
    if grounds.is_corroborated("title"):
        return None
    one_word = len(old) == len(new) == len(found) == 1
    if not (one_word or grounds.version.is_curated("title")) or any(_may_be_source_slip(one, grounds) for one in found):
        return "Only one source has that title, and it may be the one at fault."
    return None


def correct(grounds: Grounds, change: Amendment) -> None:
    change.doubts += grounds.doubts("title")
    cited = grounds.cited.title or ""
    change.title = known = nearest_form(cited, grounds.work.title or "")
    close = titles.overlap(titles.words(cited), titles.words(known)) >= _CLOSE
    if not close or titles.numbers(cited) != titles.numbers(known):
        raise CannotFix("The title differs so much that another work may be meant.")
    found = words.differences(cited, known)
    if doubt := _doubt(grounds, found, len(words.worded(cited))):
        change.doubts.append(doubt)
