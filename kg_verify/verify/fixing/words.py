"""Changes single words of a text, and keeps the markup, case and spacing of the others."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kg_verify.normalise import tex, titles
from kg_verify.normalise.text import STOP_WORDS, fold, plain
from kg_verify.normalise.titles import Likeness
from kg_verify.verify.fixing.amendments import CannotFix
from kg_verify.verify.references import bibtex_output

# Maths and accents may have spaces in them: "$n \log n$", "\v Zofia".
_WORD = re.compile(r"(?:\$[^$]{1,200}\$|\\[Hbcdkruv] |[^\s])+")
_NAME_WORD = re.compile(r"(?:\\[Hbcdkruv] |\\.|[^\s,~.-])+")
# What opens a group or a quotation before a word: "\emph{", "<i>", "(".
_OPENING = re.compile(r"\\[a-zA-Z]{2,}\{|<\w+>|[{(\[“‘\"`]")
_CLOSING = re.compile(r"(?:</\w{1,10}>|''|[})\]”’\",.:;?!])\Z")
_PUNCTUATION = '()[]“”‘’",.:;?!'
_MATHS = re.compile(r"[$^_\\]|<su[bp]>")
# No title has more, and comparing takes quadratic time.
_MOST_WORDS = 200
# Short words that differ by a letter are often two words, as "Carl" and "Carol" are.
_SHORTEST_SLIP = 5


class Markup(NamedTuple):
    """How a format's text is read, and how a name and the words of a title are written in it."""

    read: Callable[[str], str]
    name: Callable[[str], str]
    title: Callable[[str], str]


PLAIN = Markup(plain, str, str)


def in_tex(*, ascii_only: bool) -> Markup:
    return Markup(
        tex.detex,
        lambda text: tex.escape(text, ascii_only=ascii_only),
        lambda text: bibtex_output.title_words(text, ascii_only=ascii_only),
    )


class WordDifference(NamedTuple):
    """The cited words from `start` to `end`, and those that the source has in their place."""

    start: int
    end: int
    old: list[str]
    new: list[str]


def is_typing_slip(wrong: str, right: str) -> bool:
    """As "Kaimng" and "Kaimnig" are. Another ending or another letter makes another name: "Roberta", "Frances"."""
    if min(len(wrong), len(right)) < _SHORTEST_SLIP or OSA.distance(wrong, right) > 1:
        return False
    other_letter = len(wrong) == len(right) and sorted(wrong) != sorted(right)
    return (wrong[0], wrong[-1]) == (right[0], right[-1]) and not other_letter


def worded(text: str) -> list[str]:
    return [word for word in text.split() if titles.key(word)]


def _differences(cited: list[str], known: list[str]) -> list[WordDifference]:
    if max(len(cited), len(known)) > _MOST_WORDS:
        raise CannotFix("The title is too long to be corrected word by word.")
    matcher = SequenceMatcher(None, list(map(titles.key, cited)), list(map(titles.key, known)), autojunk=False)
    found = (
        WordDifference(start, end, cited[start:end], known[first:last])
        for step, start, end, first, last in matcher.get_opcodes()
        if step != "equal"
    )
    # Hyphens and British spellings are no mistakes.
    return [one for one in found if titles.compare(" ".join(one.old), " ".join(one.new)) is not Likeness.SAME]


def differences(cited: str, known: str) -> list[WordDifference]:
    return _differences(worded(cited), worded(known))


def _core(text: str, start: int, end: int) -> tuple[int, int]:
    """The part of a stretch of words that can be replaced: without punctuation, and groups that reach beyond it."""
    while opening := _OPENING.match(text, start, end):
        # The braces of "{B}ayes" and "{\"O}zil" are part of the word.
        closed = text.count("{", start, end) <= text.count("}", start, end)
        if opening[0].endswith("{") and closed and re.search(r"\}[\w{\\-]", text[start:end]):
            break
        start = opening.end()
    while closing := _CLOSING.search(text, max(start, end - 15), end):
        if closing[0] == "}" and text.count("{", start, end) >= text.count("}", start, end):
            break
        end = closing.start()
    depth = 0
    for char in text[start:end]:
        depth += (char == "{") - (char == "}")
        if depth < 0:
            break
    if depth or _MATHS.search(re.sub(r"\\[`'^\"~=.&%a-zA-Z]", "", text[start:end])):
        raise CannotFix("The wrong words have maths or markup in them.")
    return start, end


def _in_title_case(words: list[str]) -> bool:
    later = [word for word in words[1:] if word.lower() not in STOP_WORDS]
    return 2 * sum(word[:1].isupper() for word in later) > len(later)


def _cased(difference: WordDifference, cited: list[str], known: list[str]) -> str:
    """The new words in the case of the cited title."""
    words = " ".join(difference.new).strip(_PUNCTUATION).split()
    old = "".join(difference.old).lstrip(_PUNCTUATION)
    capital = old[:1].isupper() if old else difference.start == 0
    if "".join(cited).isupper():
        return " ".join(words).upper()
    if _in_title_case(cited) and not _in_title_case(known):
        words = [word.capitalize() if word.islower() and word not in STOP_WORDS else word for word in words]
    elif _in_title_case(known) and not _in_title_case(cited):
        words = [word.lower() if word.istitle() else word for word in words]
    text = " ".join(words)
    return text[:1].upper() + text[1:] if capital and words and words[0].islower() else text


def _braced_alike(new: str, text: str, left: int, right: int) -> str:
    """The new words with the braces of the old: round a first capital, and not twice round a whole word."""
    if re.match(r"\{[A-Z]\}", text[left:right]) and new[0].isupper():
        return f"{{{new[0]}}}{new[1:]}"
    enclosed = text[left - 1 : left] + text[right : right + 1] == "{}"
    return new[1:-1] if enclosed and re.fullmatch(r"\{\w+\}", new) else new


def _narrowed(text: str, span: tuple[int, int], new: str, markup: Markup) -> tuple[tuple[int, int], str]:
    """A compound such as "self-supervised" and its replacement, without the parts that they have in common."""
    start, end = span
    ours, theirs = text[start:end].split("-"), new.split("-")
    while min(len(ours), len(theirs)) > 1 and titles.key(markup.read(ours[0])) == titles.key(theirs[0]):
        start, theirs = start + len(ours.pop(0)) + 1, theirs[1:]
    while min(len(ours), len(theirs)) > 1 and titles.key(markup.read(ours[-1])) == titles.key(theirs[-1]):
        end, theirs = end - len(ours.pop()) - 1, theirs[:-1]
    return (start, end), "-".join(theirs)


def _spliced(text: str, spans: list[tuple[int, int]], difference: WordDifference, new: str) -> str:
    start, end = difference.start, difference.end
    if start == end == len(spans):
        at = _core(text, *spans[-1])[1]
        return f"{text[:at]} {new}{text[at:]}"
    if start == end:
        at = spans[start][0]
        return f"{text[:at]}{new} {text[at:]}"
    left, right = _core(text, spans[start][0], spans[end - 1][1])
    if new:
        return text[:left] + _braced_alike(new, text, left, right) + text[right:]
    if left == spans[start][0] and start:
        return text[:left].rstrip() + text[right:]
    if right == spans[end - 1][1]:
        return text[:left] + text[right:].lstrip()
    raise CannotFix("The wrong words have maths or markup in them.")


def retitled(text: str, title: str, markup: Markup) -> str:
    """A title as it is written, with the words of `title` where it has others."""
    spans = [word.span() for word in _WORD.finditer(text) if titles.key(markup.read(word[0]))]
    cited, known = [markup.read(text[start:end]) for start, end in spans], worded(title)
    for difference in reversed(_differences(cited, known)):
        if _MATHS.search("".join(difference.new)):
            raise CannotFix("The source has maths in the title, which it may have garbled.")
        if len(difference.old) == len(difference.new) == 1:
            at = difference.start
            spans[at], new = _narrowed(text, spans[at], difference.new[0], markup)
            difference = difference._replace(old=[markup.read(text[slice(*spans[at])])], new=[new])
        text = _spliced(text, spans, difference, markup.title(_cased(difference, cited, known)))
    return text


def respelt(text: str, wrong: str, right: str, markup: Markup) -> str:
    """A name as it is written, with `right` for the word that folds to `wrong`."""
    for word in _NAME_WORD.finditer(text):
        if fold(written := markup.read(word[0]), romanise=True) == wrong:
            start, end = _core(text, *word.span())
            return text[:start] + markup.name(right.upper() if written.isupper() else right) + text[end:]
    return text
