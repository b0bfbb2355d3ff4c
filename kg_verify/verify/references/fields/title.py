"""The check of the title."""

from functools import partial

from kg_verify.normalise import names, titles
from kg_verify.normalise.text import STOP_WORDS, one_in_latin
from kg_verify.normalise.titles import Likeness
from kg_verify.verify.references.fields import authors
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# A retitled preprint keeps some of its words. One that keeps nearly all may as well be cited with a word wrong.
_RETITLED = 0.4
_NEARLY_THE_SAME = 0.7
# In words. Listings lose a word of a long title, and hardly of a short one.
_LONG_TITLE = 8
# What is left of a footnote's mark at the end of a title.
_MARKS = (" 0", " 1")


def _same_people(pair: Pairing) -> bool:
    return all(found.severity == "note" for found in authors.author_list(pair) or ())


def _retitled(pair: Pairing, cited: str, known: str) -> FieldFindings:
    """A milder finding, if a revised preprint may have had the cited title, before its record was made or after."""
    if not (pair.revised and pair.case.preprint and _same_people(pair)):
        return None
    overlap = titles.overlap(titles.words(cited), titles.words(known))
    identified = pair.case.identifies(pair.version)
    if identified and _RETITLED <= overlap < _NEARLY_THE_SAME:
        return pair.say("title", "other-version", "The preprint with this id and these authors has another title too.")
    if overlap >= _RETITLED or (identified and overlap):
        return pair.say("title", "unconfirmed", "The graph has the preprint under another title. See its versions.")
    return None


def _without_articles(title: str) -> list[str]:
    return [word for word in title.split() if word not in ("a", "an", "the")]


def _has_word_more(ours: list[str], theirs: list[str]) -> bool:
    """A first word may change the subject, as "Conditional" does, and a small word is the citer's slip."""
    if len(theirs) < _LONG_TITLE:
        return False
    return any(ours[at] not in STOP_WORDS and ours[:at] + ours[at + 1 :] == theirs for at in range(1, len(ours)))


def _is_rearranged(ours: str, theirs: str) -> bool:
    """Whether our content words are all theirs, in another order."""
    our_words, their_words = (
        [word.removesuffix("s") for word in title.split() if word not in STOP_WORDS] for title in (ours, theirs)
    )
    remaining = iter(their_words)
    return set(our_words) <= set(their_words) and not all(word in remaining for word in our_words)


def _may_be_listed_wrongly(cited: str, known: str) -> bool:
    """Listings keep a submission's title, or lose words. Neither puts one word in place of another."""
    ours, theirs = titles.words(cited), titles.words(known)
    if (ours.endswith(_MARKS) and ours[:-2] == theirs) or _without_articles(ours) == _without_articles(theirs):
        return True
    if titles.numbers(cited) != titles.numbers(known):
        return titles.renamed(cited, known)
    return _has_word_more(ours.split(), theirs.split()) or _is_rearranged(ours, theirs) or titles.renamed(cited, known)


def is_typo(count: int, other_count: int) -> bool:
    """A spelling that is a hundred times rarer than the other, as "langauge" is, is no variant."""
    return count * 100 < other_count


def _is_typo_in_source(pair: Pairing, cited: str, known: str) -> bool:
    """Whether the titles differ by a slip in one word, which other works spell as it is cited.

    The source is then at fault if hardly another work has its spelling. One uncurated record may also have the plural
    for the singular.
    """
    ours, theirs = titles.words(cited).split(), titles.words(known).split()
    differing = [words for words in zip(ours, theirs, strict=False) if words[0] != words[1]]
    if len(ours) != len(theirs) or len(differing) != 1 or not names.is_slip(*differing[0]):
        return False
    [(our_word, their_word)] = differing
    counts = pair.case.reader.index.frequencies([our_word, their_word])
    our_count, their_count = counts[our_word], counts[their_word] - len(pair.version.witnesses)
    if not our_count or is_typo(our_count, their_count):
        return False
    plural = our_word.removesuffix("s") == their_word.removesuffix("s")
    return is_typo(their_count, our_count) or (plural and not pair.well_attested("title"))


def title(pair: Pairing) -> FieldFindings:
    cited, known = pair.cited.title or "", pair.version.value("title")
    say = partial(pair.say, "title")
    agreeing = pair.agrees("title", lambda other: titles.compare(cited, other) is Likeness.SAME)
    if agreeing is not None:
        return agreeing
    likeness = max(titles.compare(cited, vote.value) for vote in pair.version.credible("title"))
    if likeness is Likeness.SHORTENED:
        return say("title-shortened", "The titles differ only by a subtitle or a leading word.")
    if any(titles.compare(cited, other) >= Likeness.SHORTENED for other in pair.elsewhere("title")):
        return say("other-version", "The cited title is that of another version of the work.")
    if pair.stand_in or pair.cites_earlier_version:
        return say("unconfirmed", "The version that the graph holds has another title. See the cited one.")
    if all(one_in_latin(cited, vote.value) for vote in pair.version.credible("title")):
        return say("unconfirmed", "The source has the title in another script. See the work itself.")
    if retitled := _retitled(pair, cited, known):
        return retitled
    if _is_typo_in_source(pair, cited, known):
        return say("unconfirmed", "The source's title may have a typo. See the work itself.")
    if likeness is Likeness.MISSPELT:
        return say("title-misspelt", "The title differs by one letter.")
    doubtful = pair.provisional or (not pair.version.preprint and _may_be_listed_wrongly(cited, known))
    if doubtful and _same_people(pair):
        return say("unconfirmed", "The listed title differs, and may not be the paper's own. See the paper.")
    return say("title-differs", "The title is not the work's.")
