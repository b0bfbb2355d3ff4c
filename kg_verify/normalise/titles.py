"""Titles: case, markup, spacing and spelling do not matter; a changed word does."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from kg_verify.normalise.tex import detex
from kg_verify.normalise.text import OTHER_SCRIPT, STOP_WORDS, fills_gaps, fold, terms

_PART_BREAK = re.compile(r"[:：?!]\s*|\.\s+|\s[-–—]+\s|—+|\s(?=\([^()]*\)\W*$)")
_NUMBERED_PART = re.compile(r"\b(?:part|vol|volume) (?:\d+|[ivx]+)\b|^(?:\d|[ivx]+)\b")
# What a work calls itself when it is about another work, whose title it repeats: "Erratum to: …".
_FOLLOW_UPS = (
    "errat(?:um|a)", "corrigendum", "(?:author |publisher )?correction", "retraction(?: note| notice)?", "addendum",
    "comments?", "reply", "response", "(?:book )?review", "expression of concern", "supplementary materials?",
)  # fmt: skip
_ABOUT_ANOTHER = re.compile(rf"(?:{'|'.join(_FOLLOW_UPS)})(?: (?:to|on|of|for))?")
_ARTICLE = re.compile(
    r"(?:an?|the|(?:technical|research) note|brief communication|(?:guest )?editorial|short paper) ", re.I
)
_STATUS_PREFIX = re.compile(r"(retracted(?: article| chapter)?|withdrawn)\s*:\s*", re.I)
_SPELLINGS = [
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=\w\w)([iy])s(?=(?:e[ds]?|ers?|ing|ations?|ab\w+)\b)", r"\1z"),
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w[tb])re(?=s?\b)", "er"),
        (r"(?<=\w\w)ll(?=(?:ing|ed|ers?)\b)", "l"),
        (r"(?<=\w)[ao]e(?=\w\w)", "e"),
        (r"(?<=log)ue(?=s?\b)", ""),
        (r"(?<=en)ce(?=s?\b)", "se"),
        (r"\bgrey", "gray"),
        (r"\bartefact", "artifact"),
        (r"\bprogramme", "program"),
        (r"\bversus\b", "vs"),
        (r"\bvarepsilon", "epsilon"),
        (r"\bell(?= ?\w{1,2}\b)", "l"),
    )
]


class Likeness(IntEnum):
    DIFFERENT = 0
    MISSPELT = 1
    SHORTENED = 2
    SAME = 3


@lru_cache(maxsize=8192)
def words(title: str) -> str:
    return fold(title.replace("&", " and "))


def key(title: str) -> str:
    """Equal for titles that differ only in case, accents, punctuation and spacing."""
    return words(title).replace(" ", "")


@lru_cache(maxsize=4096)
def _spelled(title: str) -> str:
    text = words(title)
    for pattern, american in _SPELLINGS:
        text = pattern.sub(american, text)
    return text.replace(" ", "")


def split_status(title: str) -> tuple[str, str]:
    """(title, status), for a title that its publisher prefixed with "RETRACTED:" or "WITHDRAWN:"."""
    match = _STATUS_PREFIX.match(title)
    return (title[match.end() :], match[1].lower()) if match else (title, "")


def _translations(title: str) -> list[str]:
    """The halves of a title that is given in Latin letters and in another script: "Saline soils [盐土]"."""
    if title.isascii():
        return []
    foreign = list(OTHER_SCRIPT.finditer(title))
    if sum(len(run[0]) for run in foreign) < 4:
        return []
    start, end = foreign[0].start(), foreign[-1].end()
    latin = max(title[:start], title[end:], key=len)
    if len(words(latin).split()) < 3 or len(words(title[:start] + title[end:])) > len(words(latin)) + 8:
        return []
    return [latin, title.replace(latin, "")]


def short_forms(title: str) -> list[str]:
    """The title without its subtitle or translation, and without a leading article, label or name."""
    forms = [title[article.end() :]] if (article := _ARTICLE.match(title)) else []
    forms += _translations(title)
    for gap in islice(_PART_BREAK.finditer(title), 6):
        head, tail = title[: gap.start()], title[gap.end() :]
        # An erratum or Part II is another work, so those words are never optional.
        if not words(tail) or _ABOUT_ANOTHER.fullmatch(words(head)):
            break
        if not _NUMBERED_PART.search(words(tail)) and not _ABOUT_ANOTHER.fullmatch(words(tail)):
            forms.append(head)
        if len(words(head).split()) <= 2 and len(terms(words(tail))) >= 4:
            forms.append(tail)
    return forms


def compare(cited: str, known: str) -> Likeness:
    ours, theirs = key(cited), key(known)
    # Some sources leave TeX in their titles.
    if ours == theirs or ("\\" in known and ours == key(detex(known))):
        return Likeness.SAME
    if any(key(form) == ours for form in short_forms(known)) or any(key(form) == theirs for form in short_forms(cited)):
        return Likeness.SHORTENED
    if fuzz.ratio(ours, theirs) < 85:
        return Likeness.DIFFERENT
    if _spelled(cited) == _spelled(known) or fills_gaps(cited, known):
        return Likeness.SAME
    slip = OSA.distance(ours, theirs) == 1 and len(ours) > 15 and numbers(cited) == numbers(known)
    return Likeness.MISSPELT if slip else Likeness.DIFFERENT


def same_name(ours: str, theirs: str) -> bool:
    """Whether both titles begin with one name before a colon: "BERT: …". "BERT++" is another."""
    if ":" not in ours or ":" not in theirs:
        return False
    our_name, their_name = ours.partition(":")[0], theirs.partition(":")[0]
    return key(our_name) == key(their_name) and our_name.count("+") == their_name.count("+")


def renamed(ours: str, theirs: str) -> bool:
    """Whether two titles differ only in a one-word name before the colon, as when a system gets a new one."""
    (our_name, _, our_rest), (their_name, _, their_rest) = ours.partition(":"), theirs.partition(":")
    one_word = len(our_name.split()) == len(their_name.split()) == 1
    return one_word and len(stems(words(our_rest))) >= 4 and key(our_rest) == key(their_rest)


def numbers(title: str) -> list[str]:
    """The numbers that stand as words. They tell the parts and years of a series apart."""
    return re.findall(r"\b(?:\d+|[ivx]+)\b", words(title))


@lru_cache(maxsize=8192)
def stems(folded: str) -> frozenset[str]:
    """Content words, cut short so that "scale" meets "scaling"."""
    return frozenset(word[:4] for word in terms(folded) if word not in STOP_WORDS)


def overlap(ours: str, theirs: str) -> float:
    """The share of content words that two folded titles have in common, or of letters if that is nearly all."""
    first, second = stems(ours), stems(theirs)
    letters = fuzz.ratio(ours.replace(" ", ""), theirs.replace(" ", ""), score_cutoff=90) / 100
    return max(letters, 2 * len(first & second) / (len(first) + len(second) or 1))


def contains(ours: str, theirs: str) -> bool:
    """Whether one folded title is the other with something before or after it, but for a few letters."""
    ours, theirs = ours.replace(" ", ""), theirs.replace(" ", "")
    return min(len(ours), len(theirs)) >= 15 and bool(fuzz.partial_ratio(ours, theirs, score_cutoff=92))
