"""How a name that people use for a work, such as "ResNet", stands to a title."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from kg_verify.normalise import titles
from kg_verify.normalise.text import STOP_WORDS, terms

_SUBTITLE = re.compile(r"[:?!] | [-–—]+ |—")
# "Res" and "Net" of "ResNet", and "T" and "5" of "T5".
_PART = re.compile(r"[A-Z][a-z]+|[A-Z]|[a-z]+|\d+")
_ARTICLES = ("a", "an", "the")
_FEWEST_LETTERS = 3
# Of the letters of a nickname that has no word parts, a title's words must give this many in a row.
_FEWEST_INITIALS = 3


class NameFit(IntEnum):
    NONE = 0
    # The title has a part of it: "ResNet" and "Deep Residual Learning".
    PART = 1
    # Its words are in the title.
    INSIDE = 2
    # The title starts with it.
    START = 3
    # It abbreviates words of the title: "YOLO", "DenseNet".
    SPELLED = 4
    # It is all that stands before or after the title's colon.
    HEAD = 5
    TITLE = 6


@lru_cache(maxsize=1 << 12)
def words(text: str) -> tuple[str, ...]:
    return tuple(terms(titles.words(text)))


def telling(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=1 << 12)
def is_coined(word: str) -> bool:
    """Whether no ordinary word or name is written like this: "BERT", "word2vec", "SimCLR"."""
    return any(map(str.isalpha, word)) and any(
        piece[1:] != piece[1:].lower() or any(map(str.isdigit, piece)) for piece in re.split(r"[-\s]", word)
    )


@lru_cache(maxsize=1 << 12)
def _key(text: str) -> str:
    """PointNet++ is not PointNet."""
    found = words(text.replace("+", " plus "))
    return "".join(found[1:] if len(found) > 2 and found[0] in _ARTICLES else found)


@lru_cache(maxsize=1 << 10)
def parts(name: str) -> tuple[str, ...]:
    """What each word of a title would start with. "T5" is five words that start with a T."""
    if repeated := re.fullmatch(r"([A-Z])([2-9])", name):
        return (repeated[1].lower(),) * int(repeated[2])
    # A title spells out no later version of a name.
    if " " in name or not is_coined(name) or re.search(r"[vV]\d+$", name):
        return ()
    # A plural, or the size of a model, is no part of the name: "GANs", "ResNet-50".
    return tuple(part.lower() for part in _PART.findall(re.sub(r"(?<=[A-Z]{2})s$|-?[\d.]+\w?$", "", name)))


def _letters(name: str) -> tuple[str, ...]:
    """Small letters may be initials too, as in "DeiT"."""
    return tuple(name.lower()) if name.isalpha() and is_coined(name) and len(name) > _FEWEST_INITIALS else ()


def _spell(pieces: tuple[str, ...], title: tuple[str, ...], skips: int) -> int | None:
    """How many of the title's first words the pieces take up, if they start its words one after another."""
    if not pieces:
        return 0
    if not title:
        return None
    word, ways = title[0], []
    if word.startswith(pieces[0]):
        ways.append((pieces[1:], skips))
    if len(pieces) > 1 and word.startswith(pieces[0] + pieces[1]):
        ways.append((pieces[2:], skips))
    if word in STOP_WORDS:
        ways.append((pieces, skips))
    elif skips:
        ways.append((pieces, skips - 1))
    for rest, left in ways:
        if (taken := _spell(rest, title[1:], left)) is not None:
            return taken + 1
    return None


def spelled_out(pieces: tuple[str, ...], title: tuple[str, ...], *, loosely: bool = False) -> tuple[str, ...]:
    """The words of a title that the pieces stand for. Initials must be in a row, and longer parts may be apart."""
    if sum(map(len, pieces)) < _FEWEST_LETTERS or len(pieces) < 2:
        return ()
    skips = 2 if len(pieces[0]) >= _FEWEST_LETTERS else int(loosely)
    for at, word in enumerate(title):
        starts = word.startswith(pieces[0]) and not word.startswith("".join(pieces))
        if starts and (taken := _spell(pieces, title[at:], skips)):
            return title[at : at + taken]
    return ()


def _spells(name: str, title: tuple[str, ...]) -> bool:
    pieces = parts(name)
    # "Net" ends many a name whose title has no such word.
    if len(pieces) == 2 and pieces[1] == "net" and len(pieces[0]) >= _FEWEST_LETTERS:
        return any(word.startswith(pieces[0]) and not word.startswith("".join(pieces)) for word in title)
    return bool(spelled_out(pieces, title) or spelled_out(_letters(name), title))


def spells_head(name: str, title: str) -> bool:
    """Whether the name is the initials of all that stands before the title's colon, as YOLO is."""
    head = words(_SUBTITLE.split(title)[0])
    return bool(head) and spelled_out(parts(name), head) == head


def names_sequel(name: str, title: str) -> bool:
    """Whether the title gives its work a longer name that is made from this one: "Mip-NeRF", "BLIP-2"."""
    head, *subtitle = _SUBTITLE.split(title, maxsplit=1)
    ours, theirs = _key(name), _key(head)
    is_longer = ours in theirs and theirs.removesuffix("s") != ours.removesuffix("s")
    return bool(ours and subtitle) and is_longer and len(head.split()) <= len(name.split()) + 1


def _has_part(name: str, title: tuple[str, ...]) -> bool:
    pieces = parts(name)
    if not pieces:
        # "prioritized replay" may be the end of a longer phrase.
        last = telling(name)[-2:]
        return len(last) == 2 and titles.stems(" ".join(last)) <= titles.stems(" ".join(title))
    if len(pieces[0]) >= _FEWEST_LETTERS and any(word.startswith(pieces[0]) for word in title):
        return True
    if pieces[-1] == "net":
        return bool(spelled_out(pieces[:-1], title))
    if len(pieces) <= _FEWEST_INITIALS:
        return False
    return bool(
        spelled_out(pieces, title, loosely=True) or spelled_out(pieces[1:], title) or spelled_out(pieces[:-1], title)
    )


@lru_cache(maxsize=1 << 12)
def likeness(name: str, title: str) -> NameFit:
    """A title that is folded already has no colon, and so gives START for HEAD."""
    ours, theirs, key = words(name), words(title), _key(name)
    if not key:
        return NameFit.NONE
    if key == _key(title):
        return NameFit.TITLE
    head, *subtitle = _SUBTITLE.split(title, maxsplit=1)
    if subtitle and (key == _key(head) or (len(ours) > 2 and " " not in head and key == _key(subtitle[0]))):
        return NameFit.HEAD
    if _spells(name, theirs):
        return NameFit.SPELLED
    is_clipped = len(ours) > 1 and " ".join(theirs).startswith(" ".join(ours))  # "batch norm"
    if is_clipped or theirs[: len(ours)] == ours or (theirs[1 : len(ours) + 1] == ours and theirs[0] in _ARTICLES):
        return NameFit.START
    stems = titles.stems(" ".join(ours))
    if f" {' '.join(ours)} " in f" {' '.join(theirs)} " or (len(stems) > 1 and stems <= titles.stems(" ".join(theirs))):
        return NameFit.INSIDE
    return NameFit.PART if _has_part(name, theirs) else NameFit.NONE


def is_written_in(name: str, title: str) -> bool:
    """Whether the title has the name with the same capitals, as "LoRa" and "LoRA" are two things."""
    pieces = title.split(name) if name else []
    return any(not before[-1:].isalnum() and not after[:1].isalnum() for before, after in pairwise(pieces))
